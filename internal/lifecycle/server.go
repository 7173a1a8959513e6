package lifecycle

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Server hands Terraform's calls for an instance straight to its Framework resource.
// The Framework's own server walks each value a dozen times, for defaults and plan
// modifiers that the engine does not use, and that costs more than the work itself.
type Server struct {
	*Type
	// Run is nil while the provider's configuration is unknown.
	Run *Run
}

// ReadResource refreshes an instance.
func (s Server) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) *tfprotov6.ReadResourceResponse {
	x := s.newExchange()
	out := resource.ReadResponse{State: x.state(req.CurrentState), Identity: x.identity}
	out.Private = openPrivate(ctx, out.Private, req.Private, &x.diags)
	if x.diags.HasError() {
		return &tfprotov6.ReadResourceResponse{NewState: req.CurrentState, Diagnostics: x.packDiagnostics(ctx, nil)}
	}
	x.Read(ctx, resource.ReadRequest{State: out.State, Private: out.Private}, &out)
	return &tfprotov6.ReadResourceResponse{
		NewState: x.pack(out.State.Raw), NewIdentity: x.packIdentity(req.CurrentIdentity),
		Private: packPrivate(ctx, out.Private), Diagnostics: x.packDiagnostics(ctx, out.Diagnostics),
	}
}

// PlanResourceChange plans an instance. It has no use for Terraform's proposal.
func (s Server) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) *tfprotov6.PlanResourceChangeResponse {
	x := s.newExchange()
	resp := &tfprotov6.PlanResourceChangeResponse{
		PlannedState: req.PriorState, PlannedPrivate: req.PriorPrivate, PlannedIdentity: req.PriorIdentity,
	}
	in := resource.ModifyPlanRequest{Config: tfsdk.Config(x.state(req.Config)), State: x.state(req.PriorState)}
	in.Private = openPrivate(ctx, in.Private, req.PriorPrivate, &x.diags)
	out := resource.ModifyPlanResponse{Plan: tfsdk.Plan(in.Config), Private: in.Private}
	if !x.diags.HasError() && !x.unchanged(ctx, in) {
		x.ModifyPlan(ctx, in, &out)
		resp.PlannedState, resp.PlannedPrivate = x.pack(out.Plan.Raw), packPrivate(ctx, out.Private)
	}
	for _, argument := range out.RequiresReplace {
		resp.RequiresReplace = append(resp.RequiresReplace, packPath(ctx, argument))
	}
	resp.Diagnostics = x.packDiagnostics(ctx, out.Diagnostics)
	return resp
}

// ApplyResourceChange creates, updates or deletes an instance.
func (s Server) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) *tfprotov6.ApplyResourceChangeResponse {
	x := s.newExchange()
	config, plan := tfsdk.Config(x.state(req.Config)), tfsdk.Plan(x.state(req.PlannedState))
	out := resource.UpdateResponse{State: x.state(req.PriorState), Identity: x.identity}
	out.Private = openPrivate(ctx, out.Private, req.PlannedPrivate, &x.diags)
	switch {
	case x.diags.HasError():
		return &tfprotov6.ApplyResourceChangeResponse{
			NewState: req.PriorState, Private: req.PlannedPrivate, Diagnostics: x.packDiagnostics(ctx, nil),
		}
	case out.State.Raw.IsNull():
		out.Private = openPrivate(ctx, out.Private, nil, &x.diags)
		x.Create(ctx, resource.CreateRequest{Config: config, Plan: plan}, (*resource.CreateResponse)(&out))
	case plan.Raw.IsNull():
		x.Delete(ctx, resource.DeleteRequest{State: out.State, Private: out.Private}, (*resource.DeleteResponse)(&out))
		if !out.Diagnostics.HasError() {
			out.State.Raw, out.Private = plan.Raw, nil
		}
	default:
		x.Update(ctx, resource.UpdateRequest{Config: config, Plan: plan, State: out.State, Private: out.Private}, &out)
	}
	return &tfprotov6.ApplyResourceChangeResponse{
		NewState: x.pack(out.State.Raw), NewIdentity: x.packIdentity(req.PlannedIdentity),
		Private: packPrivate(ctx, out.Private), Diagnostics: x.packDiagnostics(ctx, out.Diagnostics),
	}
}

// exchange translates one call between the protocol's types and the Framework's.
type exchange struct {
	*managed
	identity *tfsdk.ResourceIdentity
	diags    diag.Diagnostics
}

var identityType = tftypes.Object{AttributeTypes: map[string]tftypes.Type{"uri": tftypes.String}}

func (s Server) newExchange() *exchange {
	identity := &tfsdk.ResourceIdentity{Schema: s.identitySchema(), Raw: tftypes.NewValue(identityType, nil)}
	return &exchange{managed: &managed{s.Type, Configured{Run: s.Run}}, identity: identity}
}

func (x *exchange) state(packed *tfprotov6.DynamicValue) tfsdk.State {
	raw, err := packed.Unmarshal(x.mapper.TerraformType())
	if err != nil {
		x.diags.AddError("Invalid value in "+x.TypeName(), err.Error())
	}
	return tfsdk.State{Schema: x.bound, Raw: raw}
}

func (x *exchange) pack(raw tftypes.Value) *tfprotov6.DynamicValue {
	packed, err := tfprotov6.NewDynamicValue(raw.Type(), raw)
	if err != nil {
		x.diags.AddError(PanicSummary, err.Error())
	}
	return &packed
}

// packIdentity gives the one from before, unless the call has set another.
func (x *exchange) packIdentity(before *tfprotov6.ResourceIdentityData) *tfprotov6.ResourceIdentityData {
	if x.identity.Raw.IsNull() {
		return before
	}
	return &tfprotov6.ResourceIdentityData{IdentityData: x.pack(x.identity.Raw)}
}

// openPrivate takes a nil pointer for its type, which the Framework does not export.
func openPrivate[T any, P interface {
	*T
	privateState
}](ctx context.Context, _ P, packed wirePrivate, diags *diag.Diagnostics) P {
	private := P(new(T))
	value, problems := packed.GetKey(ctx, privateKey)
	diags.Append(problems...)
	diags.Append(private.SetKey(ctx, privateKey, value)...)
	return private
}

func packPrivate(ctx context.Context, private privateReader) []byte {
	value, _ := private.GetKey(ctx, privateKey) // The key is valid.
	if len(value) == 0 {
		return nil
	}
	packed, _ := json.Marshal(map[string][]byte{privateKey: value}) // Bytes always encode.
	return packed
}

func (x *exchange) packDiagnostics(ctx context.Context, diags diag.Diagnostics) (packed []*tfprotov6.Diagnostic) {
	for _, d := range slices.Concat(x.diags, diags) {
		one := &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityWarning, Summary: d.Summary(), Detail: d.Detail()}
		if d.Severity() == diag.SeverityError {
			one.Severity = tfprotov6.DiagnosticSeverityError
		}
		if placed, ok := d.(diag.DiagnosticWithPath); ok {
			one.Attribute = packPath(ctx, placed.Path())
		}
		packed = append(packed, one)
	}
	return packed
}

func packPath(ctx context.Context, where path.Path) *tftypes.AttributePath {
	packed := tftypes.NewAttributePath()
	for _, step := range where.Steps() {
		switch step := step.(type) {
		case path.PathStepAttributeName:
			packed = packed.WithAttributeName(string(step))
		case path.PathStepElementKeyInt:
			packed = packed.WithElementKeyInt(int(step))
		case path.PathStepElementKeyString:
			packed = packed.WithElementKeyString(string(step))
		case path.PathStepElementKeyValue:
			element, _ := step.ToTerraformValue(ctx) // It came from Terraform.
			packed = packed.WithElementKeyValue(element)
		}
	}
	return packed
}
