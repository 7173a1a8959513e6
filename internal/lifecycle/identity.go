package lifecycle

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

func (r *managed[M]) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = identityschema.Schema{Attributes: map[string]identityschema.Attribute{
		"uri": identityschema.StringAttribute{RequiredForImport: true, Description: "URI of the " + r.Kind.Noun + "."},
	}}
}

// setIdentity gives the collection for legacy state that has no URI yet, since
// the Framework wants an identity even for an object that is gone.
func (r *managed[M]) setIdentity(ctx context.Context, identity *tfsdk.ResourceIdentity, uri string, diags *diag.Diagnostics) {
	diags.Append(identity.SetAttribute(ctx, path.Root("uri"), cmp.Or(uri, r.Kind.Collection))...)
}

// importID returns what an import names, by its ID or by its identity.
func importID(ctx context.Context, req resource.ImportStateRequest, diags *diag.Diagnostics) string {
	if req.ID != "" || req.Identity.Raw.IsNull() {
		return req.ID
	}
	var uri types.String
	diags.Append(req.Identity.GetAttribute(ctx, path.Root("uri"), &uri)...)
	return uri.ValueString()
}
