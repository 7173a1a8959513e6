package appliance

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/access"
)

type authorityModel struct {
	lifecycle.Base
	Alias      types.String `tfsdk:"alias_name"         ov:"certificateDetails.aliasName,fixed"`
	PEM        types.String `tfsdk:"certificate_pem"    ov:"certificateDetails.base64Data,fixed"`
	CommonName types.String `tfsdk:"common_name"        ov:"certificateDetails.commonName,readonly"`
	Issuer     types.String `tfsdk:"issuer"             ov:"certificateDetails.issuer,readonly"`
	SHA256     types.String `tfsdk:"sha256_fingerprint" ov:"certificateDetails.sha256Fingerprint,readonly"`
	ValidUntil types.String `tfsdk:"valid_until"        ov:"certificateDetails.validUntil,readonly"`
}

type authorityInput = lifecycle.Input[*authorityModel]

func authority() lifecycle.Resource[*authorityModel] {
	return lifecycle.Resource[*authorityModel]{
		Name: "certificate_authority", Kind: oneview.Authorities, Validate: validateAuthority,
		Identity: lifecycle.Identity[*authorityModel]{
			ID: client.LastPart, Name: func(m *authorityModel) types.String { return m.Alias },
		},
		Store: lifecycle.Store[*authorityModel]{
			Create: postAuthority,
			// Only a reply that lacks the alias or the certificate can differ from state.
			Update: func(context.Context, authorityInput, lifecycle.Request) error { return nil },
			CheckDelete: func(ctx context.Context, in authorityInput) error {
				inState := jsondoc.Object{"base64Data": in.Prior.PEM.ValueString()}
				return access.KeepTrust(ctx, in.Call, in.Before.Object("certificateDetails"), inState)
			},
		},
		Schema: schema.Schema{
			MarkdownDescription: "A root or intermediate authority in the appliance's trust store. The appliance trusts what it has signed, " +
				"such as the servers of a directory.\n\n" +
				"A plan is refused if it would remove or replace an authority behind the directory through which the provider logs in.",
			Attributes: attrs.Map{
				"id":                 attrs.ReadOnlyString("Alias of the authority."),
				"alias_name":         attrs.Name("Name of the authority in the trust store. Changing it replaces the entry."),
				"certificate_pem":    certificateAttribute("The authority's certificate, in PEM form. Give each one of a chain a resource of its own. Changing it replaces the entry."),
				"common_name":        attrs.ReadOnlyString("Common name of the authority."),
				"issuer":             attrs.ReadOnlyString("Who signed its certificate."),
				"sha256_fingerprint": attrs.ReadOnlyString("SHA-256 fingerprint of its certificate."),
				"valid_until":        attrs.ReadOnlyString("When its certificate expires."),
			},
		},
	}
}

func validateAuthority(config *authorityModel, diags *diag.Diagnostics) {
	if strings.ContainsAny(config.Alias.ValueString(), `/\?#%;`) {
		diags.AddAttributeError(path.Root("alias_name"), "Invalid alias_name",
			`The alias becomes part of a URI, so it must not have any of / \ ? # % ; in it.`)
	}
	chain, err := chainIn(config.PEM)
	switch {
	case len(chain) > 1:
		err = errors.New("holds several certificates. Give each authority a resource of its own")
	case len(chain) == 1 && !chain[0].IsCA && chain[0].BasicConstraintsValid:
		err = errors.New("is a server's certificate, and not an authority's. Use oneview_server_certificate for it")
	}
	reportCertificate(err, diags)
}

func postAuthority(ctx context.Context, in authorityInput, req lifecycle.Request) (client.Result, error) {
	member := req.Doc.Clone()
	member["type"], member.Object("certificateDetails")["type"] = "CertificateAuthorityInfo", "CertificateDetailV2"
	return in.Submit(ctx, client.Request{
		Method: http.MethodPost, URI: oneview.Authorities.Collection,
		Body: jsondoc.Object{"type": "CertificateAuthorityInfoCollection", "members": jsondoc.Array{member}},
	})
}
