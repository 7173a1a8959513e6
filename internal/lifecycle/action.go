package lifecycle

import (
	"cmp"
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/action/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/action"
	actionschema "github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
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

var _ action.ActionWithConfigure = (*invoked[Base])(nil)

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
		return a.spec.Invoke(client.WithProgress(ctx, call.Progress), call, config)
	})
}
