package hypervisor

import (
	"context"
	"errors"
	"fmt"
	"maps"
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
	"terraform-provider-oneview/internal/mapper"
)

const remoteCertificates = "/rest/certificates/https/remote/"

var certificates = client.Kind{Noun: "server certificate", Collection: "/rest/certificates/servers", Addressed: true}

type certificateModel struct {
	lifecycle.Base
	Description types.String `tfsdk:"description"        ov:"description,readonly"`
	Trust       types.List   `tfsdk:"certificate_status" ov:"-,volatile"`
	Alias       types.String `tfsdk:"alias_name"         ov:"-"`
	RemoteHost  types.String `tfsdk:"remote_ip"          ov:"-"`

	Details mapper.Blocks[certificateDetail] `tfsdk:"certificate_details" ov:"certificateDetails"`
}

func certificate() *lifecycle.Definition[certificateModel] {
	return &lifecycle.Definition[certificateModel]{
		Name: "server_certificate", Kind: certificates, Unlisted: true, ID: client.LastPart, NameIn: aliasIn,
		Lookup: findCertificate, Validate: validateCertificate, Compare: compareAliases, Derive: describeCertificates, Complete: completeCertificates,
		WireType: func(int) string { return "CertificateInfoV2" },
		Schema: schema.Schema{
			MarkdownDescription: "A certificate in the appliance's trust store, by which it trusts a server such as a hypervisor manager. " +
				"While the appliance uses that server, destroying the certificate cuts it off.",
			Attributes: attrs.Join(lifecycle.Metadata("type", "category", "created", "modified", "etag", "state", "status"), attrs.Map{
				"id":                 attrs.ReadOnlyString("Alias of the certificate."),
				"name":               attrs.Trimmed("Name of the entry in the trust store."),
				"description":        attrs.ReadOnlyString("Description of the entry."),
				"certificate_status": trustStatus,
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
			diags.AddAttributeError(where, "Private key in base64_data", "Give only the certificate. The appliance has no use for the server's private key.")
		}
		if alias := detail.Alias.ValueString(); i == 0 && strings.ContainsAny(alias, `/\?#%;`) {
			diags.AddAttributeError(where, "Invalid alias_name", `The alias becomes part of a URI, so it must not have any of / \ ? # % ; in it.`)
		}
	}
}

// compareAliases replaces an entry whose alias is no longer declared, since the alias is its URI.
func compareAliases(config, prior *certificateModel) (replace []string) {
	kept := slices.ContainsFunc(config.Details.Items, func(detail certificateDetail) bool {
		return strings.EqualFold(strings.TrimSpace(detail.Alias.ValueString()), prior.ID.ValueString())
	})
	if kept || aliasIn(config).IsNull() {
		return nil
	}
	return []string{"certificate_details"}
}

func completeCertificates(_ context.Context, change *lifecycle.Change[certificateModel]) error {
	details := change.Doc.Objects("certificateDetails")
	if change.Creating() && (len(details) == 0 || details[0].String("aliasName") == "") {
		return &lifecycle.ArgumentError{Argument: "certificate_details", Err: errors.New("a new certificate needs a certificate_details block with alias_name and base64_data")}
	}
	for _, detail := range details {
		if slices.ContainsFunc(change.Before.Objects("certificateDetails"), detail.Equal) {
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
	return nil
}

func certificateDataSource() lifecycle.Differences {
	return lifecycle.Differences{
		Description: "Looks up a certificate in the appliance's trust store, or has the appliance fetch the one that a server presents. " +
			"Nothing vouches for a fetched one: check its fingerprint before you trust it.",
		Arguments: []string{"alias_name", "remote_ip"},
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
		doc, err := c.Get(ctx, remoteCertificates+url.PathEscape(host))
		if err != nil {
			return nil, &lifecycle.ArgumentError{Argument: "remote_ip", Err: fmt.Errorf("fetching the certificate of %q: %w", host, err)}
		}
		return doc, nil
	}
	if alias := config.Alias.ValueString(); strings.TrimSpace(alias) != "" {
		return c.FindShared(ctx, certificates, alias)
	}
	return nil, errors.New("set alias_name or remote_ip")
}
