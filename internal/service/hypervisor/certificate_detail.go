package hypervisor

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

const detailType = "CertificateDetailV2"

var trustStatus = reportedList("How far the appliance trusts it. There is one element.", attrs.Map{
	"chain_status": attrs.ReadOnlyString("Whether its chain is valid."),
	"self_signed":  attrs.ReadOnlyBool("Whether it is its own issuer."),
	"trusted":      attrs.ReadOnlyBool("Whether the appliance trusts it."),
})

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

// describeCertificates fills the attributes whose legacy types are not those of the document.
func describeCertificates(_ context.Context, reading *lifecycle.Reading[certificateModel]) error {
	live, host := reading.Live, mapper.StringOrNull(remoteHost(reading.Known))
	if !host.IsNull() {
		live.ID = host
	}
	for i, node := range reading.Doc.Objects("certificateDetails") {
		detail := &live.Details.Items[i]
		detail.Chain, detail.RemoteHost = asJSON(node.Object("certPath")), host
		detail.RevocationLists = mapper.StringOrNull(strings.Join(node.Strings("crlDistributionEndPoints"), ","))
	}
	var rows []map[string]attr.Value
	if status := reading.Doc.Object("certificateStatus"); status != nil {
		rows = append(rows, map[string]attr.Value{
			"chain_status": mapper.StringOrNull(status.String("chainStatus")),
			"self_signed":  boolOrNull(status["selfsigned"]), "trusted": boolOrNull(status["trusted"]),
		})
	}
	live.Trust = listOf(trustStatus, rows...)
	return nil
}

func boolOrNull(value jsondoc.Value) types.Bool {
	if flag, ok := value.(bool); ok {
		return types.BoolValue(flag)
	}
	return types.BoolNull()
}

// asJSON is for an object that the legacy schema has as a string.
func asJSON(object jsondoc.Object) types.String {
	text, err := json.Marshal(object)
	if err != nil || len(object) == 0 {
		return types.StringNull()
	}
	return types.StringValue(string(text))
}
