package hypervisor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/access"
)

const detailType = "CertificateDetailV2"

type certificateModel struct {
	lifecycle.Base
	Description types.String `tfsdk:"description"        ov:"description,readonly"`
	Trust       types.List   `tfsdk:"certificate_status" ov:"-,volatile"`
	Alias       types.String `tfsdk:"alias_name"         ov:"-"`
	RemoteHost  types.String `tfsdk:"remote_ip"          ov:"-"`
	ForceLeaf   types.Bool   `tfsdk:"force_save_leaf"    ov:"-"`

	Details mapper.Blocks[certificateDetail] `tfsdk:"certificate_details" ov:"certificateDetails"`
}

type certificateInput = lifecycle.Input[*certificateModel]

func certificate() lifecycle.Resource[*certificateModel] {
	return lifecycle.Resource[*certificateModel]{
		Name: "server_certificate", Kind: oneview.ServerCertificates,
		Identity: lifecycle.Identity[*certificateModel]{ID: client.LastPart, Name: aliasIn, Unlisted: true},
		Validate: validateCertificate, Compare: compareAliases, Read: readCertificate,
		Build: lifecycle.Build[*certificateModel]{Complete: completeCertificates, Review: reviewCertificate},
		Store: lifecycle.Store[*certificateModel]{
			Create: postCertificate, Update: putCertificate, CheckDelete: keepDirectoryTrusted,
		},
		Schema: schema.Schema{
			MarkdownDescription: "A certificate in the appliance's trust store, by which it trusts a server such as a hypervisor manager. " +
				"While the appliance uses that server, destroying the certificate cuts it off.",
			Attributes: attrs.Join(lifecycle.Metadata("type", "category", "created", "modified", "etag", "state", "status"),
				attrs.Map{
					"id":                 attrs.ReadOnlyString("Alias of the certificate."),
					"name":               attrs.Trimmed("Name of the entry in the trust store."),
					"description":        attrs.ReadOnlyString("Description of the entry."),
					"certificate_status": trustColumns.Attribute("How far the appliance trusts it. There is one element."),
					"force_save_leaf": attrs.Switch("Trusts the certificate although the appliance does not trust the authority that issued it. " +
						"Check its fingerprint first."),
				}),
			Blocks: detailsBlock(),
		},
	}
}

// aliasIn returns the first alias, under which the appliance files the entry.
func aliasIn(m *certificateModel) types.String {
	for _, detail := range m.Details.Items {
		if !detail.Alias.IsNull() {
			return detail.Alias
		}
	}
	return types.StringNull()
}

func validateCertificate(config *certificateModel, diags *diag.Diagnostics) {
	where := path.Root("certificate_details")
	for i, detail := range config.Details.Items {
		if strings.Contains(detail.PEM.ValueString(), "PRIVATE KEY") {
			diags.AddAttributeError(where, "Private key in base64_data",
				"Give only the certificate. The appliance has no use for the server's private key.")
		}
		if alias := detail.Alias.ValueString(); i == 0 && strings.ContainsAny(alias, `/\?#%;`) {
			diags.AddAttributeError(where, "Invalid alias_name",
				`The alias becomes part of a URI, so it must not have any of / \ ? # % ; in it.`)
		}
	}
}

// compareAliases replaces an entry whose alias is no longer declared, since the alias is its URI.
func compareAliases(config, prior *certificateModel) (*certificateModel, []string) {
	kept := slices.ContainsFunc(config.Details.Items, func(detail certificateDetail) bool {
		return strings.EqualFold(strings.TrimSpace(detail.Alias.ValueString()), prior.ID.ValueString())
	})
	if kept || aliasIn(config).IsNull() {
		return config, nil
	}
	return config, []string{"certificate_details"}
}

func completeCertificates(_ context.Context, in certificateInput, req lifecycle.Request) (lifecycle.Request, error) {
	for _, detail := range req.Doc.Objects("certificateDetails") {
		if slices.ContainsFunc(in.Before.Objects("certificateDetails"), detail.Equal) {
			continue
		}
		// The rest describes the certificate that this one succeeds.
		maps.DeleteFunc(detail, func(key string, _ jsondoc.Value) bool {
			return !slices.Contains([]string{"aliasName", "base64Data", "type"}, key)
		})
		if detail.String("type") == "" {
			detail["type"] = detailType
		}
	}
	return req, nil
}

func reviewCertificate(_ context.Context, in certificateInput, req lifecycle.Request, _ *diag.Diagnostics) error {
	details := req.Doc.Objects("certificateDetails")
	named := len(details) > 0 && details[0].String("aliasName") != ""
	if in.Creating() && !named && !in.Undecided("certificate_details") {
		return &lifecycle.ArgumentError{Argument: "certificate_details", Err: errors.New(
			"a new certificate needs a certificate_details block with alias_name and base64_data")}
	}
	return nil
}

func leafHeader(m *certificateModel) http.Header {
	if m.ForceLeaf.ValueBool() {
		return http.Header{"Forcesaveleaf": {"true"}}
	}
	return nil
}

func postCertificate(ctx context.Context, in certificateInput, req lifecycle.Request) (client.Result, error) {
	return in.Submit(ctx, client.Request{
		Method: http.MethodPost, URI: oneview.ServerCertificates.Collection, Header: leafHeader(in.Plan), Body: req.Doc,
	})
}

func putCertificate(ctx context.Context, in certificateInput, req lifecycle.Request) error {
	return in.Write(ctx, client.Request{
		Method: http.MethodPut, URI: in.URI, Header: leafHeader(in.Plan), Body: req.Doc, ETag: in.Before.String("eTag"),
	})
}

func keepDirectoryTrusted(ctx context.Context, in certificateInput) error {
	return access.KeepTrust(ctx, in.Call, in.Before.Objects("certificateDetails")...)
}

func certificateDataSource() lookup.Differences {
	return lookup.Differences{
		Description: "Looks up a certificate in the appliance's trust store, or has the appliance fetch the one that a server presents. " +
			"Nothing vouches for a fetched one: check its fingerprint before you trust it.",
		Arguments: []string{"alias_name", "remote_ip"}, Drop: []string{"force_save_leaf"},
		Attributes: attrs.Map{
			"id":                            attrs.ReadOnlyString("The alias or the address by which it was found."),
			"alias_name":                    attrs.String("Alias or URI of a certificate in the trust store. It wins over `remote_ip`."),
			"remote_ip":                     attrs.String("Host name or IP address of a server, with a port if that is not 443."),
			"certificate_details.remote_ip": attrs.ReadOnlyString("The server from which it was fetched, if it was."),
		},
	}
}

// remoteHost is the server to fetch from, or "". It may have been typed as a URL.
func remoteHost(config *certificateModel) string {
	if strings.TrimSpace(config.Alias.ValueString()) != "" {
		return ""
	}
	host := strings.TrimSpace(config.RemoteHost.ValueString())
	if address, err := url.Parse(host); err == nil && address.Host != "" {
		return address.Host
	}
	return strings.TrimRight(host, "/")
}

func findCertificate(ctx context.Context, c *client.Client, config *certificateModel) (jsondoc.Object, error) {
	if host := remoteHost(config); host != "" {
		doc, err := c.Get(ctx, "/rest/certificates/https/remote/"+url.PathEscape(host))
		if err != nil {
			return nil, &lifecycle.ArgumentError{Argument: "remote_ip", Err: fmt.Errorf(
				"fetching the certificate of %q: %w", host, err)}
		}
		return doc, nil
	}
	if alias := config.Alias.ValueString(); strings.TrimSpace(alias) != "" {
		return c.FindShared(ctx, oneview.ServerCertificates, alias)
	}
	return nil, errors.New("set alias_name or remote_ip")
}

var trustColumns = attrs.Table{
	{Name: "chain_status", Path: "chainStatus", Description: "Whether its chain is valid."},
	{Name: "self_signed", Path: "selfsigned", Description: "Whether it is its own issuer.", Holds: attrs.Flag},
	{Name: "trusted", Path: "trusted", Description: "Whether the appliance trusts it.", Holds: attrs.Flag},
}

type certificateDetail struct {
	Alias types.String `tfsdk:"alias_name"                   ov:"aliasName,key"`
	PEM   types.String `tfsdk:"base64_data"                  ov:"base64Data"`
	Type  types.String `tfsdk:"type"                         ov:"type"`

	Chain           types.String `tfsdk:"cert_path"                    ov:"-,volatile"`
	RevocationLists types.String `tfsdk:"crl_distribution_end_points"  ov:"-,volatile"`
	RemoteHost      types.String `tfsdk:"remote_ip"                    ov:"-"`

	AlternativeName    types.String `tfsdk:"alternative_name"             ov:"alternativeName,readonly,volatile"`
	BasicConstraints   types.String `tfsdk:"basic_constraints"            ov:"basicConstraints,readonly,volatile"`
	Category           types.String `tfsdk:"category"                     ov:"category,readonly,volatile"`
	CommonName         types.String `tfsdk:"common_name"                  ov:"commonName,readonly,volatile"`
	ContactPerson      types.String `tfsdk:"contact_person"               ov:"contactPerson,readonly,volatile"`
	Country            types.String `tfsdk:"country"                      ov:"country,readonly,volatile"`
	Created            types.String `tfsdk:"created"                      ov:"created,readonly,volatile"`
	Description        types.String `tfsdk:"description"                  ov:"description,readonly,volatile"`
	DNQualifier        types.String `tfsdk:"dn_qualifier"                 ov:"dnQualifier,readonly,volatile"`
	Email              types.String `tfsdk:"email"                        ov:"email,readonly,volatile"`
	EnhancedKeyUsage   types.String `tfsdk:"enhanced_key_usage"           ov:"enhancedKeyUsage,readonly,volatile"`
	ETag               types.String `tfsdk:"etag"                         ov:"eTag,readonly,volatile"`
	ExpiresInDays      types.String `tfsdk:"expires_in_days"              ov:"expiresInDays,readonly,volatile"`
	GivenName          types.String `tfsdk:"given_name"                   ov:"givenName,readonly,volatile"`
	Initials           types.String `tfsdk:"initials"                     ov:"initials,readonly,volatile"`
	Issuer             types.String `tfsdk:"issuer"                       ov:"issuer,readonly,volatile"`
	KeyUsage           types.String `tfsdk:"key_usage"                    ov:"keyUsage,readonly,volatile"`
	Locality           types.String `tfsdk:"locality"                     ov:"locality,readonly,volatile"`
	LocationState      types.String `tfsdk:"location_state"               ov:"locationState,readonly,volatile"`
	Modified           types.String `tfsdk:"modified"                     ov:"modified,readonly,volatile"`
	Name               types.String `tfsdk:"name"                         ov:"name,readonly,volatile"`
	Organization       types.String `tfsdk:"organization"                 ov:"organization,readonly,volatile"`
	OrganizationalUnit types.String `tfsdk:"organizational_unit"          ov:"organizationalUnit,readonly,volatile"`
	PublicKey          types.String `tfsdk:"public_key"                   ov:"publicKey,readonly,volatile"`
	SerialNumber       types.String `tfsdk:"serial_number"                ov:"serialNumber,readonly,volatile"`
	SHA1               types.String `tfsdk:"sha1_fingerprint"             ov:"sha1Fingerprint,readonly,volatile"`
	SHA256             types.String `tfsdk:"sha256_fingerprint"           ov:"sha256Fingerprint,readonly,volatile"`
	SHA384             types.String `tfsdk:"sha384_fingerprint"           ov:"sha384Fingerprint,readonly,volatile"`
	SignatureAlgorithm types.String `tfsdk:"signature_algorithm"          ov:"signatureAlgorithm,readonly,volatile"`
	State              types.String `tfsdk:"state"                        ov:"state,readonly,volatile"`
	Status             types.String `tfsdk:"status"                       ov:"status,readonly,volatile"`
	Surname            types.String `tfsdk:"surname"                      ov:"surname,readonly,volatile"`
	URI                types.String `tfsdk:"uri"                          ov:"uri,readonly,volatile"`
	ValidFrom          types.String `tfsdk:"valid_from"                   ov:"validFrom,readonly,volatile"`
	ValidUntil         types.String `tfsdk:"valid_until"                  ov:"validUntil,readonly,volatile"`
	Version            types.String `tfsdk:"version"                      ov:"version,readonly,volatile"`
}

func detailsBlock() attrs.Blocks {
	return attrs.Blocks{"certificate_details": attrs.List("A certificate. It is known by `alias_name`. A new entry needs one.", attrs.Map{
		"alias_name":  attrs.Trimmed("Alias of the certificate. That of the first block is the entry's `id`, and changing it replaces the entry."),
		"base64_data": attrs.PEM("The certificate, in PEM form. A renewed one is put in place of the old."),
		"type":        attrs.Trimmed("Version of the certificate's JSON form. Default: `" + detailType + "`."),

		"cert_path":                   attrs.ReadOnlyString("The chain of its issuers, as JSON."),
		"crl_distribution_end_points": attrs.ReadOnlyString("Where its revocation lists are, separated by commas."),
		"alternative_name":            attrs.ReadOnlyString("Other names and addresses that it is valid for."),
		"basic_constraints":           attrs.ReadOnlyString("Whether it is a server's or an authority's."),
		"category":                    attrs.ReadOnlyString("OneView's category of the certificate."),
		"common_name":                 attrs.ReadOnlyString("Common name of the subject."),
		"contact_person":              attrs.ReadOnlyString("Contact person of the subject."),
		"country":                     attrs.ReadOnlyString("Country of the subject."),
		"created":                     attrs.ReadOnlyString("When the appliance stored it."),
		"description":                 attrs.ReadOnlyString("Description of the certificate."),
		"dn_qualifier":                attrs.ReadOnlyString("Qualifier of the subject's distinguished name."),
		"email":                       attrs.ReadOnlyString("Email address of the subject."),
		"enhanced_key_usage":          attrs.ReadOnlyString("Extended uses of its key, as object identifiers."),
		"etag":                        attrs.ReadOnlyString("Opaque value that changes whenever the certificate does."),
		"expires_in_days":             attrs.ReadOnlyString("Days until it expires."),
		"given_name":                  attrs.ReadOnlyString("Given name of the subject."),
		"initials":                    attrs.ReadOnlyString("Initials of the subject."),
		"issuer":                      attrs.ReadOnlyString("Who signed it."),
		"key_usage":                   attrs.ReadOnlyString("Uses of its key."),
		"locality":                    attrs.ReadOnlyString("Town of the subject."),
		"location_state":              attrs.ReadOnlyString("State or province of the subject."),
		"modified":                    attrs.ReadOnlyString("When the appliance last changed it."),
		"name":                        attrs.ReadOnlyString("Name of the certificate."),
		"organization":                attrs.ReadOnlyString("Organization of the subject."),
		"organizational_unit":         attrs.ReadOnlyString("Organizational unit of the subject."),
		"public_key":                  attrs.ReadOnlyString("Kind and size of its public key."),
		"serial_number":               attrs.ReadOnlyString("Serial number."),
		"sha1_fingerprint":            attrs.ReadOnlyString("SHA-1 fingerprint."),
		"sha256_fingerprint":          attrs.ReadOnlyString("SHA-256 fingerprint."),
		"sha384_fingerprint":          attrs.ReadOnlyString("SHA-384 fingerprint."),
		"signature_algorithm":         attrs.ReadOnlyString("Algorithm of its signature."),
		"state":                       attrs.ReadOnlyString("State of the certificate, as OneView reports it."),
		"status":                      attrs.ReadOnlyString("Health of the certificate."),
		"surname":                     attrs.ReadOnlyString("Surname of the subject."),
		"uri":                         attrs.ReadOnlyString("URI of the certificate, if it has one of its own."),
		"valid_from":                  attrs.ReadOnlyString("Start of its validity."),
		"valid_until":                 attrs.ReadOnlyString("End of its validity."),
		"version":                     attrs.ReadOnlyString("X.509 version."),
	}, nil)}
}

// readCertificate fills the attributes whose legacy types are not those of the document.
func readCertificate(
	_ context.Context, in lifecycle.Reading[*certificateModel], live *certificateModel,
) (_ *certificateModel, err error) {
	host := mapper.StringOrNull(remoteHost(in.Known))
	if !host.IsNull() {
		live.ID = host
	}
	for i, node := range in.Doc.Objects("certificateDetails") {
		detail := &live.Details.Items[i]
		detail.Chain, detail.RemoteHost = asJSON(node.Object("certPath")), host
		detail.RevocationLists = mapper.StringOrNull(strings.Join(node.Strings("crlDistributionEndPoints"), ","))
	}
	live.Trust, err = trustColumns.ReadOneAt(in.Doc, "certificateStatus")
	return live, err
}

// asJSON is for an object that the legacy schema has as a string.
func asJSON(object jsondoc.Object) types.String {
	text, err := json.Marshal(object)
	if err != nil || len(object) == 0 {
		return types.StringNull()
	}
	return types.StringValue(string(text))
}
