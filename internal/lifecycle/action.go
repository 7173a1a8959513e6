package lifecycle

import (
	"cmp"
	"context"
	"reflect"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/action/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/action"
	actionschema "github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
)

// Action is a one-off operation. M is a pointer to a model whose own fields have the tag ov:"-".
type Action[M Model] struct {
	// Name is the type's name after "oneview_".
	Name, Description string
	// Arguments are strings, numbers, booleans and sets, from package attrs. The engine adds timeouts.
	Arguments attrs.Map
	Timeout   time.Duration
	// A failure is headed: Cannot <Verb> <Noun> "<Subject>".
	Verb, Noun string
	Subject    func(M) string
	// Impact is what the action would harm, or nil if it can harm nothing. It runs
	// in the plan and before Invoke. Consent is in allow_data_loss and power_off.
	Impact func(context.Context, Call, M) (impact.Impact, error)
	// Invoke gets the strings as the appliance spells them. Tasks report their own progress.
	Invoke func(context.Context, Call, M) error
}

// NewAction returns the factory of an action.
func NewAction[M Model](a Action[M]) func() action.Action {
	spec := Action[Model]{
		Name: a.Name, Description: a.Description, Arguments: a.Arguments, Timeout: cmp.Or(a.Timeout, defaultTimeout),
		Verb: a.Verb, Noun: a.Noun, Subject: adaptGetter(a.Subject),
		Invoke: func(ctx context.Context, call Call, config Model) error { return a.Invoke(ctx, call, as[M](config)) },
	}
	if a.Impact != nil {
		spec.Impact = func(ctx context.Context, call Call, config Model) (impact.Impact, error) {
			return a.Impact(ctx, call, as[M](config))
		}
	}
	return newAction(reflect.TypeFor[M]().Elem(), spec)
}

type invoked struct {
	*Type
	Configured
	spec Action[Model]
}

var _ interface {
	action.ActionWithConfigure
	action.ActionWithModifyPlan
} = (*invoked)(nil)

func newAction(model reflect.Type, spec Action[Model]) func() action.Action {
	bound := newType(model, Resource[Model]{Name: spec.Name}).Bind(schema.Schema{Attributes: spec.Arguments})
	return func() action.Action { return &invoked{Type: bound, spec: spec} }
}

func (a *invoked) Metadata(_ context.Context, _ action.MetadataRequest, resp *action.MetadataResponse) {
	resp.TypeName = a.TypeName()
}

func (a *invoked) Schema(ctx context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	a.CheckBinding(&resp.Diagnostics)
	limit := timeouts.BlockWithOpts(ctx, timeouts.Opts{InvokeDescription: describeLimit("the action", a.spec.Timeout)})
	if described, ok := limit.(actionschema.SingleNestedBlock); ok {
		described.MarkdownDescription = timeoutsDescription
		limit = described
	}
	resp.Schema = actionschema.Schema{
		MarkdownDescription: a.spec.Description,
		Attributes:          map[string]actionschema.Attribute{},
		Blocks:              map[string]actionschema.Block{"timeouts": limit},
	}
	for name, attribute := range a.spec.Arguments {
		resp.Schema.Attributes[name] = actionArgument(attribute)
	}
}

func actionArgument(attribute schema.Attribute) actionschema.Attribute {
	required, about := attribute.IsRequired(), attribute.GetMarkdownDescription()
	switch a := attribute.(type) {
	case schema.BoolAttribute:
		return actionschema.BoolAttribute{
			Required: required, Optional: !required, MarkdownDescription: about, Validators: a.Validators,
		}
	case schema.Int64Attribute:
		return actionschema.Int64Attribute{
			Required: required, Optional: !required, MarkdownDescription: about, Validators: a.Validators,
		}
	case schema.SetAttribute:
		return actionschema.SetAttribute{
			Required: required, Optional: !required, MarkdownDescription: about, Validators: a.Validators,
			ElementType: a.ElementType,
		}
	}
	text, _ := attribute.(schema.StringAttribute)
	return actionschema.StringAttribute{
		Required: required, Optional: !required, MarkdownDescription: about, Validators: text.Validators,
		WriteOnly: text.Sensitive, // An action has no other way to keep a value out of the plan.
	}
}

func (a *invoked) Configure(_ context.Context, req action.ConfigureRequest, _ *action.ConfigureResponse) {
	a.Take(req.ProviderData)
}

// arguments also takes an action that has no config block.
func (a *invoked) arguments(ctx context.Context, config tftypes.Value, diags *diag.Diagnostics) Model {
	if model := a.Load(ctx, config, diags); model != nil {
		return a.mapper.Spelt(model)
	}
	return a.newModel()
}

// ModifyPlan shows the action's impact, if its arguments are known.
func (a *invoked) ModifyPlan(ctx context.Context, req action.ModifyPlanRequest, resp *action.ModifyPlanResponse) {
	config := a.arguments(ctx, req.Config.Raw, &resp.Diagnostics)
	if resp.Diagnostics.HasError() || a.Run == nil || !req.Config.Raw.IsFullyKnown() {
		return
	}
	call := NewCall(a.Run, &resp.Diagnostics, a.spec.Noun, a.spec.Subject(config))
	call.Planning = true
	// The same apply may create what it names.
	if err := a.gate(ctx, call, config); !isUnmatched(err) {
		call.Fail(a.spec.Verb, err)
	}
}

func (a *invoked) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	diags, redact := &resp.Diagnostics, func(text string) string { return text }
	// Terraform's server runs this after the call that the panic guard surrounds.
	defer func() {
		if recovered := recover(); recovered != nil {
			diags.AddError(PanicSummary, redact(PanicDetail(recovered)))
		}
	}()
	var limits timeouts.Value
	diags.Append(req.Config.GetAttribute(ctx, path.Root("timeouts"), &limits)...)
	config := a.arguments(ctx, req.Config.Raw, diags)
	if diags.HasError() {
		return
	}
	NewCall(a.Run, diags, a.spec.Noun, a.spec.Subject(config)).Do(a.spec.Verb, func(call Call) error {
		redact = call.Redact
		call.Client.KeepSecret(a.mapper.Secrets(config)...)
		ctx, done := begin(ctx, a.Run, limits.Invoke, a.spec.Timeout, diags)
		defer done()
		call.progress = func(message string) { resp.SendProgress(action.InvokeProgressEvent{Message: message}) }
		if err := a.gate(ctx, call, config); err != nil {
			return err
		}
		return a.spec.Invoke(client.WithProgress(ctx, call.Progress), call, config)
	})
}

func (a *invoked) gate(ctx context.Context, call Call, config Model) error {
	if a.spec.Impact == nil {
		return call.passWrite(ctx, nil, impact.Consent{}, nil)
	}
	harm, err := a.spec.Impact(ctx, call, config)
	if err != nil {
		return err
	}
	if call.Planning {
		// An earlier step of the apply may shut the server down.
		harm = harm.With(func(item *impact.Item) { item.Unsure = item.Unsure || item.Kind == impact.Stop })
	}
	return call.passWrite(ctx, harm, ConsentOf(config), nil)
}

// ConsentOf returns what an action's arguments allow.
func ConsentOf(config Model) impact.Consent { return consentIn(baseOf(config)) }

// actionUpdate lets an action update an object as its resource would, through the same
// steps and the same gate. It declares only what the plan has.
func (t *Type) actionUpdate(call Call, uri string, plan Model) *operation {
	prior := t.newModel()
	baseOf(prior).URI = types.StringValue(uri)
	op := t.newOperation(call, prior, newMemory())
	op.Plan, op.declared, op.Secrets, op.Consent = plan, plan, plan, ConsentOf(plan)
	op.forAction = true
	return op
}

// ImpactOfUpdate is what [Type.Update] would harm.
func (t *Type) ImpactOfUpdate(ctx context.Context, call Call, uri string, plan Model) (impact.Impact, error) {
	op := t.actionUpdate(call, uri, plan)
	if err := op.read(ctx); err != nil {
		return nil, err
	}
	if err := op.build(ctx); err != nil {
		return nil, err
	}
	return op.writeImpact(ctx)
}

// Update carries out, for an action, the update that a plan with no state would ask for.
func (t *Type) Update(ctx context.Context, call Call, uri string, plan Model) (err error) {
	op := t.actionUpdate(call, uri, plan)
	defer op.releaseTurn(&err)
	return op.write(ctx)
}
