package lifecycle

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/clock"
)

// managed is a definition as a Framework resource.
type managed[M Model] struct{ engine[M] }

// NewResource returns the factory of a definition's resource.
func NewResource[M Model](d *Definition[M]) func() resource.Resource {
	bound := newEngine(d, d.resourceSchema())
	return func() resource.Resource { return &managed[M]{bound} }
}

var _ interface {
	resource.ResourceWithConfigure
	resource.ResourceWithValidateConfig
	resource.ResourceWithModifyPlan
	resource.ResourceWithImportState
	resource.ResourceWithIdentity
} = (*managed[Base])(nil)

func (r *managed[M]) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.TypeName()
	// Legacy state may learn its URI only at a later read.
	resp.ResourceBehavior.MutableIdentity = true
}

func (r *managed[M]) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = r.schema
	r.reportBindError(&resp.Diagnostics)
}

func (r *managed[M]) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.configure(req.ProviderData)
}

func (r *managed[M]) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	config := r.load(ctx, req.Config.Raw, &resp.Diagnostics)
	if config == nil {
		return
	}
	for _, element := range r.mapper.Duplicates(config) {
		resp.Diagnostics.AddAttributeError(attributePath(element), "Duplicate block", element+" is declared more than once. Give each block a key of its own.")
	}
	if r.Validate != nil {
		r.Validate(config, &resp.Diagnostics)
	}
}

// load returns nil for a null value, and after an error.
func (e *engine[M]) load(ctx context.Context, raw tftypes.Value, diags *diag.Diagnostics) *M {
	model, err := e.mapper.FromTerraform(ctx, raw)
	if err != nil {
		diags.AddError("Invalid value in "+e.TypeName(), err.Error())
		return nil
	}
	return model
}

func (e *engine[M]) encode(ctx context.Context, model *M, target *tftypes.Value, diags *diag.Diagnostics) {
	raw, err := e.mapper.ToTerraform(ctx, model)
	if err != nil {
		diags.AddError(PanicSummary, err.Error())
		return
	}
	*target = raw
}

// record is where an operation leaves what it knows of its object.
type record struct {
	state    *tfsdk.State
	identity *tfsdk.ResourceIdentity
	private  privateState
}

func (r *managed[M]) save(ctx context.Context, model *M, m *memory, to record, diags *diag.Diagnostics) {
	base := baseOf(model)
	m.Endpoint, m.URI, m.Protected = r.client.Endpoint(), base.URI.ValueString(), base.DeletionProtection.ValueBool()
	m.Destroy = plannedDestroy{}
	r.encode(ctx, model, &to.state.Raw, diags)
	r.setIdentity(ctx, to.identity, m.URI, diags)
	m.store(ctx, to.private, diags)
}

type timeoutGetter func(context.Context, time.Duration) (time.Duration, diag.Diagnostics)

func limit(ctx context.Context, configured timeoutGetter, byDefault time.Duration, diags *diag.Diagnostics) (context.Context, context.CancelFunc) {
	duration, problems := configured(ctx, byDefault)
	diags.Append(problems...)
	return clock.WithLimit(client.WithGate(ctx), duration)
}

// afterwards is for finding out what an operation did, even once it has been
// interrupted or has run out of time.
func afterwards(ctx context.Context) (context.Context, context.CancelFunc) {
	patience := 2 * time.Minute
	if ctx.Err() != nil {
		patience = 10 * time.Second
	}
	return context.WithTimeout(context.WithoutCancel(ctx), patience)
}
