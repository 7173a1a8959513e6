package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/action/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/action"
	actionschema "github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/mapper"
)

// Action is a one-off operation. Each field of M has the tag ov:"-".
type Action[M any] struct {
	// Name is the type's name after "oneview_".
	Name, Description string
	// Arguments are strings, numbers, booleans and sets, from package attrs. The
	// lifecycle adds timeouts.
	Arguments attrs.Map
	Timeout   time.Duration

	// A failure is headed: Cannot <Verb> <Noun> "<Subject>".
	Verb, Noun string
	Subject    func(*M) string
	// Impact is what the action would harm, or nil if it can harm nothing. It runs
	// in the plan and before Invoke. Consent is in allow_data_loss and power_off.
	Impact func(context.Context, *Call, *M) (impact.Impact, error)
	// Invoke gets the strings as the appliance spells them. Tasks report their own progress.
	Invoke func(context.Context, *Call, *M) error
}

type invoked[M any] struct {
	caller
	spec    Action[M]
	mapper  *mapper.Mapper[M]
	bindErr error
}

// NewAction returns the factory of an action.
func NewAction[M any](spec Action[M]) func() action.Action {
	spec.Timeout = cmp.Or(spec.Timeout, defaultTimeout)
	bound, err := mapper.Bind[M](schema.Schema{Attributes: spec.Arguments})
	return func() action.Action { return &invoked[M]{spec: spec, mapper: bound, bindErr: err} }
}

var _ interface {
	action.ActionWithConfigure
	action.ActionWithModifyPlan
} = (*invoked[Base])(nil)

func (a *invoked[M]) Metadata(_ context.Context, _ action.MetadataRequest, resp *action.MetadataResponse) {
	resp.TypeName = "oneview_" + a.spec.Name
}

func (a *invoked[M]) Schema(ctx context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	if a.bindErr != nil {
		resp.Diagnostics.AddError(PanicSummary, "The arguments and model of oneview_"+a.spec.Name+" disagree: "+a.bindErr.Error())
	}
	limit := timeouts.BlockWithOpts(ctx, timeouts.Opts{InvokeDescription: describeLimit("the action", a.spec.Timeout)})
	if described, ok := limit.(actionschema.SingleNestedBlock); ok {
		described.MarkdownDescription = timeoutsDescription
		limit = described
	}
	resp.Schema = actionschema.Schema{
		MarkdownDescription: a.spec.Description, Attributes: map[string]actionschema.Attribute{}, Blocks: map[string]actionschema.Block{"timeouts": limit},
	}
	for name, attribute := range a.spec.Arguments {
		resp.Schema.Attributes[name] = actionArgument(attribute)
	}
}

func actionArgument(attribute schema.Attribute) actionschema.Attribute {
	required, description := attribute.IsRequired(), attribute.GetMarkdownDescription()
	switch a := attribute.(type) {
	case schema.BoolAttribute:
		return actionschema.BoolAttribute{Required: required, Optional: !required, MarkdownDescription: description, Validators: a.Validators}
	case schema.Int64Attribute:
		return actionschema.Int64Attribute{Required: required, Optional: !required, MarkdownDescription: description, Validators: a.Validators}
	case schema.SetAttribute:
		return actionschema.SetAttribute{Required: required, Optional: !required, MarkdownDescription: description, Validators: a.Validators, ElementType: a.ElementType}
	}
	text, _ := attribute.(schema.StringAttribute)
	return actionschema.StringAttribute{Required: required, Optional: !required, MarkdownDescription: description, Validators: text.Validators}
}

func (a *invoked[M]) Configure(_ context.Context, req action.ConfigureRequest, _ *action.ConfigureResponse) {
	a.configure(req.ProviderData)
}

func (a *invoked[M]) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	diags := &resp.Diagnostics
	var limits timeouts.Value
	diags.Append(req.Config.GetAttribute(ctx, path.Root("timeouts"), &limits)...)
	config, err := a.mapper.FromTerraform(ctx, req.Config.Raw)
	if err != nil {
		diags.AddError("Invalid value in oneview_"+a.spec.Name, err.Error())
		return
	}
	ctx, cancel := limit(ctx, limits.Invoke, a.spec.Timeout, diags)
	defer cancel()
	if diags.HasError() {
		return
	}
	config = a.mapper.Spelt(config)
	a.call(a.spec.Verb, a.spec.Noun, a.spec.Subject(config), diags, func(call *Call) (err error) {
		// Terraform's server runs this after the call that the panic guard surrounds.
		defer func() {
			if recovered := recover(); recovered != nil {
				diags.AddError(PanicSummary, call.redact(PanicDetail(recovered)))
			}
		}()
		call.progress = func(message string) { resp.SendProgress(action.InvokeProgressEvent{Message: message}) }
		defer call.Run.Turns.Working()()
		if err := a.gate(ctx, call, config); err != nil {
			return err
		}
		return a.spec.Invoke(client.WithProgress(ctx, call.Progress), call, config)
	})
}

// ModifyPlan shows the action's impact, if its arguments are known.
func (a *invoked[M]) ModifyPlan(ctx context.Context, req action.ModifyPlanRequest, resp *action.ModifyPlanResponse) {
	config, err := a.mapper.FromTerraform(ctx, req.Config.Raw)
	if err != nil || a.run == nil || !req.Config.Raw.IsFullyKnown() {
		return
	}
	config = a.mapper.Spelt(config)
	a.call(a.spec.Verb, a.spec.Noun, a.spec.Subject(config), &resp.Diagnostics, func(call *Call) error {
		call.planning = true
		err := a.gate(ctx, call, config)
		if _, unmatched := errors.AsType[*client.LookupError](err); unmatched {
			return nil // The same apply may create it.
		}
		return err
	})
}

func (a *invoked[M]) gate(ctx context.Context, call *Call, config *M) error {
	if a.spec.Impact == nil {
		return pass(ctx, nil)
	}
	harm, err := a.spec.Impact(ctx, call, config)
	if err != nil {
		return err
	}
	if call.planning {
		// An earlier step of the apply may shut the server down.
		harm = harm.With(func(item *impact.Item) { item.Unsure = item.Unsure || item.Kind == impact.Stop })
	}
	dataLoss, _ := a.mapper.Value(config, "allow_data_loss").(types.Bool)
	powerOff, _ := a.mapper.Value(config, "power_off").(types.String)
	verdict := impact.JudgeWrite(harm, consentIn(&Base{AllowDataLoss: dataLoss, PowerOff: powerOff}))
	if call.planning && len(verdict.Refused) == 0 {
		call.showImpact(verdict, nil)
	}
	return pass(ctx, refuseWrite(verdict.Refused, nil))
}
