package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// managed is a type as a Framework resource, for its schema, its messages about a configuration and its import.
type managed struct {
	*Type
	Configured
}

var _ interface {
	resource.ResourceWithConfigure
	resource.ResourceWithValidateConfig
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
	r.validate(r.Load(ctx, req.Config.Raw, &resp.Diagnostics), &resp.Diagnostics)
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
		diags.Append(resp.Identity.SetAttribute(ctx, path.Root("uri"), uri)...)
		diags.Append(resp.Private.SetKey(ctx, privateKey, (&memory{Importing: true}).encode())...)
		return r.Run.ledger.imports(r.entry(uri))
	})
}

// The Framework asks for the four methods below, whose calls [Server] takes before they reach it.
var notServedHere = diag.NewErrorDiagnostic(PanicSummary, "A call for a resource instance has passed the engine by.")

func (*managed) Create(_ context.Context, _ resource.CreateRequest, resp *resource.CreateResponse) {
	resp.Diagnostics.Append(notServedHere)
}

func (*managed) Read(_ context.Context, _ resource.ReadRequest, resp *resource.ReadResponse) {
	resp.Diagnostics.Append(notServedHere)
}

func (*managed) Update(_ context.Context, _ resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.Diagnostics.Append(notServedHere)
}

func (*managed) Delete(_ context.Context, _ resource.DeleteRequest, resp *resource.DeleteResponse) {
	resp.Diagnostics.Append(notServedHere)
}
