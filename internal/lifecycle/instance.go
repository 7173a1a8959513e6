package lifecycle

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// packed is what Terraform holds of an instance, in the protocol's types.
type packed struct {
	state    *tfprotov6.DynamicValue
	identity *tfprotov6.ResourceIdentityData
	private  []byte
}

// instance is one call for one resource instance.
type instance struct {
	*Type
	run   *Run
	diags diag.Diagnostics

	// packed goes back to Terraform as it came, but for what the call saves.
	packed
	prior  Model
	memory *memory
}

// instanceOf returns nil for a type that is not known, of which the Framework has the word.
func (s Server) instanceOf(typeName string) *instance {
	t := s.Named(typeName)
	if t == nil || t.mapper == nil {
		return nil
	}
	return &instance{Type: t, run: s.Run.Load()}
}

// open reports whether everything that the call was given could be read.
func (in *instance) open(ctx context.Context, held packed) bool {
	in.packed, in.prior, in.memory = held, in.load(ctx, held.state), recall(held.private, &in.diags)
	return !in.diags.HasError()
}

func (in *instance) unpack(value *tfprotov6.DynamicValue) tftypes.Value {
	raw, err := value.Unmarshal(in.mapper.TerraformType())
	if err != nil {
		in.diags.AddError("Invalid value in "+in.TypeName(), err.Error())
		return tftypes.NewValue(in.mapper.TerraformType(), nil)
	}
	return raw
}

// load returns nil for a null value, and after an error.
func (in *instance) load(ctx context.Context, value *tfprotov6.DynamicValue) Model {
	return in.Load(ctx, in.unpack(value), &in.diags)
}

// save records the object as it has just been seen.
func (in *instance) save(ctx context.Context, state Model) {
	base, m := baseOf(state), in.memory
	m.Endpoint, m.URI, m.Protected = in.run.Client.Endpoint(), base.URI.ValueString(), base.DeletionProtection.ValueBool()
	m.Destroy = plannedDestroy{}
	in.saveState(ctx, state)
	in.saveIdentity(m.URI)
	in.saveMemory(m)
}

// forget also drops the memory, which would make the next create look like a replacement.
func (in *instance) forget(ctx context.Context) {
	in.saveState(ctx, nil)
	in.saveMemory(&memory{})
}

// saveState leaves the state as it was, if the model cannot be encoded.
func (in *instance) saveState(ctx context.Context, state Model) {
	var value tfprotov6.DynamicValue
	raw, err := in.mapper.ToTerraform(ctx, state)
	if err == nil {
		value, err = tfprotov6.NewDynamicValue(raw.Type(), raw)
	}
	if err != nil {
		in.diags.AddError(PanicSummary, err.Error())
		return
	}
	in.state = &value
}

var identityType = tftypes.Object{AttributeTypes: map[string]tftypes.Type{"uri": tftypes.String}}

// saveIdentity gives the collection for legacy state that has no URI yet, since
// Terraform wants an identity even for an object that is gone.
func (in *instance) saveIdentity(uri string) {
	members := map[string]tftypes.Value{"uri": tftypes.NewValue(tftypes.String, cmp.Or(uri, in.Kind.Collection))}
	raw := tftypes.NewValue(identityType, members)
	value, _ := tfprotov6.NewDynamicValue(identityType, raw) // A string always encodes.
	in.identity = &tfprotov6.ResourceIdentityData{IdentityData: &value}
}

func (in *instance) saveMemory(m *memory) { in.private = m.pack() }

func (in *instance) packDiagnostics(ctx context.Context) (all []*tfprotov6.Diagnostic) {
	for _, d := range in.diags {
		one := &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityWarning, Summary: d.Summary(), Detail: d.Detail()}
		if d.Severity() == diag.SeverityError {
			one.Severity = tfprotov6.DiagnosticSeverityError
		}
		if placed, ok := d.(diag.DiagnosticWithPath); ok {
			one.Attribute = packPath(ctx, placed.Path())
		}
		all = append(all, one)
	}
	return all
}

func packPath(ctx context.Context, where path.Path) *tftypes.AttributePath {
	steps := tftypes.NewAttributePath()
	for _, step := range where.Steps() {
		switch step := step.(type) {
		case path.PathStepAttributeName:
			steps = steps.WithAttributeName(string(step))
		case path.PathStepElementKeyInt:
			steps = steps.WithElementKeyInt(int(step))
		case path.PathStepElementKeyString:
			steps = steps.WithElementKeyString(string(step))
		case path.PathStepElementKeyValue:
			element, _ := step.ToTerraformValue(ctx) // It came from Terraform.
			steps = steps.WithElementKeyValue(element)
		}
	}
	return steps
}
