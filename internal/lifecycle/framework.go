package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// managed is a type as a Framework resource. Its methods only unpack a call, and pack the result.
type managed struct {
	*Type
	Configured
}

var _ interface {
	resource.ResourceWithConfigure
	resource.ResourceWithValidateConfig
	resource.ResourceWithModifyPlan
	resource.ResourceWithImportState
	resource.ResourceWithIdentity
} = (*managed)(nil)

// NewResource is the Framework's factory, for a type from [Type.Managed].
func (t *Type) NewResource() resource.Resource { return &managed{Type: t} }

func (r *managed) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.TypeName()
	// Legacy state may learn its URI only at a later read.
	resp.ResourceBehavior.MutableIdentity = true
}

func (r *managed) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = r.bound
	r.CheckBinding(&resp.Diagnostics)
}

func (r *managed) IdentitySchema(
	_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse,
) {
	resp.IdentitySchema = r.identitySchema()
}

func (t *Type) identitySchema() identityschema.Schema {
	return identityschema.Schema{Attributes: map[string]identityschema.Attribute{
		"uri": identityschema.StringAttribute{RequiredForImport: true, Description: "URI of the " + t.Kind.Noun + "."},
	}}
}

func (r *managed) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.Take(req.ProviderData)
}

func (r *managed) ValidateConfig(
	ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse,
) {
	config := r.Load(ctx, req.Config.Raw, &resp.Diagnostics)
	if config == nil {
		return
	}
	for _, element := range r.mapper.Duplicates(config) {
		detail := element + " is declared more than once. Give each block a key of its own."
		resp.Diagnostics.AddAttributeError(attributePath(element), "Duplicate block", detail)
	}
	for argument, reason := range r.mapper.Overruled(config) {
		detail := "It is not sent while " + reason + "."
		resp.Diagnostics.AddAttributeWarning(attributePath(argument), argument+" has no effect", detail)
	}
	if r.Validate != nil {
		r.Validate(config, &resp.Diagnostics)
	}
}

// attributePath leads to the block in which an element's path starts.
func attributePath(element string) path.Path {
	block, _, _ := strings.Cut(element, "[")
	names := strings.Split(block, ".")
	where := path.Root(names[0])
	for _, name := range names[1:] {
		where = where.AtListIndex(0).AtName(name)
	}
	return where
}

func (r *managed) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	diags := &resp.Diagnostics
	op := r.startWrite(ctx, "create", req.Config.Raw, req.Plan.Raw, nil, newMemory(), diags)
	if op == nil {
		return
	}
	ctx, done := begin(ctx, r.Run, baseOf(op.Plan).Timeouts.Create, r.timeout(), diags)
	defer done()

	// Whatever happens once the object exists, it must reach state.
	var state Model
	defer func() {
		if recovered := recover(); recovered != nil {
			diags.AddError(PanicSummary, op.Redact(PanicDetail(recovered)))
		}
		// An adopted object cannot be orphaned, and tainting it could only do harm.
		if op.URI == "" || (op.adopted && diags.HasError()) {
			return
		}
		if state == nil {
			state = op.unread(op.Plan)
		}
		op.memory.CreateFailed = diags.HasError()
		r.save(ctx, op.secrets.Conceal(state), op.memory, record{&resp.State, resp.Identity, resp.Private}, diags)
	}()

	err := op.adopt(ctx)
	if err == nil {
		state, err = op.apply(ctx)
	}
	if err != nil && op.URI != "" && !op.adopted {
		err = fmt.Errorf("%w\n\nThe %s exists as %s and is in state, marked as tainted: the next plan is to replace it. "+
			"To keep it instead, run \"terraform untaint\" on it", err, r.Kind.Noun, op.URI)
	}
	op.Fail("create", err)
}

func (r *managed) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	diags := &resp.Diagnostics
	prior := r.Load(ctx, req.State.Raw, diags)
	op := r.startWrite(ctx, "update", req.Config.Raw, req.Plan.Raw, prior, recall(ctx, req.Private, diags), diags)
	if op == nil {
		return
	}
	ctx, done := begin(ctx, r.Run, baseOf(op.Plan).Timeouts.Update, r.timeout(), diags)
	defer done()

	state, err := op.apply(ctx)
	if _, advised := errors.AsType[*ArgumentError](err); err != nil && !op.stored && op.sent && !advised {
		err = fmt.Errorf("%w\n\nState is as it was. Once OneView has finished, plan and apply again: "+
			"the plan shows what is left to do", err)
	}
	op.Fail("update", err)
	if op.stored {
		r.save(ctx, op.secrets.Conceal(state), op.memory, record{&resp.State, resp.Identity, resp.Private}, diags)
		return
	}
	// The next refresh shows whatever part of it was done, but not an order.
	r.Encode(ctx, op.withGivenOrders(prior), &resp.State.Raw, diags)
	if op.inDoubt {
		m := recall(ctx, req.Private, diags)
		m.InDoubt = true
		m.store(ctx, resp.Private, diags)
	}
}

// startWrite returns nil after an error. In its operation, write-only secrets look like any other.
func (r *managed) startWrite(
	ctx context.Context, verb string, rawConfig, rawPlan tftypes.Value, prior Model, m *memory, diags *diag.Diagnostics,
) *operation {
	config, plan := r.Load(ctx, rawConfig, diags), r.Load(ctx, rawPlan, diags)
	if diags.HasError() {
		return nil
	}
	op := r.newOperation(r.NewCall(r.Run, diags, prior, plan), prior, m)
	if r.Run == nil {
		op.Fail(verb, ErrUnconfigured)
		return nil
	}
	op.config, op.Consent = config, consentIn(baseOf(plan))
	op.secrets, _ = r.mapper.WriteOnly(ctx, rawConfig, plan, prior) // The configuration has just been read.
	op.Client.KeepSecret(op.secrets.Values()...)
	op.revealSecrets(r.Store.NeedsSecrets)
	return op
}

func (r *managed) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	diags := &resp.Diagnostics
	prior, m := r.Load(ctx, req.State.Raw, diags), recall(ctx, req.Private, diags)
	if diags.HasError() {
		return
	}
	op := r.newOperation(r.NewCall(r.Run, diags, prior), r.mapper.WithoutStandIns(prior), m)
	err := ErrUnconfigured
	if r.Run != nil {
		ctx, done := begin(ctx, r.Run, baseOf(prior).Timeouts.Delete, r.timeout(), diags)
		defer done()
		err = op.destroy(ctx)
	}
	if err == nil || errors.Is(err, ErrGone) {
		return
	}
	op.Fail(op.destroyVerb(), fmt.Errorf("%w\n\nIt stays in state", err))
	// Consent was for this run only.
	m.Destroy = plannedDestroy{}
	m.store(ctx, resp.Private, diags)
}

func (r *managed) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	diags := &resp.Diagnostics
	prior, m := r.Load(ctx, req.State.Raw, diags), recall(ctx, req.Private, diags)
	r.SetIdentity(ctx, resp.Identity, baseOf(prior).URI.ValueString(), diags)
	if diags.HasError() || r.Run == nil {
		return
	}
	ctx, done := begin(ctx, r.Run, baseOf(prior).Timeouts.Read, ReadTimeout, diags)
	defer done()

	call := r.NewCall(r.Run, diags, prior)
	state, err := r.refresh(ctx, call, prior, m)
	switch {
	case errors.Is(err, ErrGone):
		resp.State.RemoveResource(ctx)
		// Left in place, it would make the next create look like a replacement.
		(&memory{}).store(ctx, resp.Private, diags)
	case err != nil:
		call.Fail("read", fmt.Errorf("%w\n\nIts state is unchanged", err))
	default:
		r.save(ctx, state, m, record{&resp.State, resp.Identity, resp.Private}, diags)
		r.Run.ledger.refreshes(r.entry(m.URI), m)
	}
}

func (r *managed) ImportState(
	ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse,
) {
	diags, id := &resp.Diagnostics, types.StringValue(req.ID)
	if req.ID == "" && !req.Identity.Raw.IsNull() {
		diags.Append(req.Identity.GetAttribute(ctx, path.Root("uri"), &id)...)
	}
	NewCall(r.Run, diags, r.Kind.Noun, id.ValueString()).Do("import", func(call Call) error {
		doc, err := call.Client.FindShared(ctx, r.Kind, id.ValueString())
		if err != nil {
			return err
		}
		uri := doc.String("uri")
		diags.Append(resp.State.SetAttribute(ctx, path.Root("uri"), uri)...)
		diags.Append(resp.State.SetAttribute(ctx, path.Root("id"), r.idOf(doc))...)
		r.SetIdentity(ctx, resp.Identity, uri, diags)
		(&memory{Importing: true}).store(ctx, resp.Private, diags)
		return r.Run.ledger.imports(r.entry(uri))
	})
}

// ModifyPlan replaces the Framework's plan, which matches elements by index and
// would hand a removed connection's MAC address to its neighbour.
func (r *managed) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	diags := &resp.Diagnostics
	config, prior := r.Load(ctx, req.Config.Raw, diags), r.Load(ctx, req.State.Raw, diags)
	m := recall(ctx, req.Private, diags)
	if diags.HasError() {
		return
	}
	op := r.newOperation(r.NewCall(r.Run, diags, config, prior), prior, m)
	op.Planning = true
	if config == nil {
		err := op.planDestroy(ctx)
		op.Fail(op.destroyVerb(), err)
	} else {
		for _, argument := range op.planWrite(ctx, config) {
			resp.RequiresReplace.Append(path.Root(argument))
		}
		r.Encode(ctx, op.Plan, &resp.Plan.Raw, diags)
	}
	if m.Destroy != (plannedDestroy{}) {
		m.store(ctx, resp.Private, diags)
	}
}

// record is where an operation leaves what it knows of its object.
type record struct {
	state    *tfsdk.State
	identity *tfsdk.ResourceIdentity
	private  privateState
}

func (r *managed) save(ctx context.Context, model Model, m *memory, to record, diags *diag.Diagnostics) {
	base := baseOf(model)
	m.Endpoint, m.URI, m.Protected = r.Run.Client.Endpoint(), base.URI.ValueString(), base.DeletionProtection.ValueBool()
	m.Destroy = plannedDestroy{}
	r.Encode(ctx, model, &to.state.Raw, diags)
	r.SetIdentity(ctx, to.identity, m.URI, diags)
	m.store(ctx, to.private, diags)
}

// SetIdentity gives the collection for legacy state that has no URI yet, since
// the Framework wants an identity even for an object that is gone.
func (t *Type) SetIdentity(ctx context.Context, identity *tfsdk.ResourceIdentity, uri string, diags *diag.Diagnostics) {
	diags.Append(identity.SetAttribute(ctx, path.Root("uri"), cmp.Or(uri, t.Kind.Collection))...)
}
