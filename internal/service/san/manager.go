package san

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/service/inuse"
)

var (
	sanManagers  = client.Kind{Noun: "SAN manager", Collection: "/rest/fc-sans/device-managers", Unfiltered: true}
	sanProviders = client.Kind{Noun: "SAN provider", Collection: "/rest/fc-sans/providers", NameKey: "displayName"}

	managerHost = jsondoc.NewPath("connectionInfo[name=Host].value")
)

type managerModel struct {
	lifecycle.Base
	Provider    types.String `tfsdk:"provider_display_name"  ov:"providerDisplayName,fixed"`
	Description types.String `tfsdk:"description"            ov:"description"`
	Version     types.String `tfsdk:"device_manager_version" ov:"deviceManagerVersion,volatile"`

	Hostname types.String `tfsdk:"hostname"  ov:"connectionInfo[name=Host].value"`
	Port     types.Int64  `tfsdk:"port"      ov:"connectionInfo[name=Port].value"`
	Username types.String `tfsdk:"username"  ov:"connectionInfo[name=Username].value"`
	Password types.String `tfsdk:"password"  ov:"connectionInfo[name=Password].value"`
	UseSSL   types.Bool   `tfsdk:"use_ssl"   ov:"connectionInfo[name=UseSsl].value"`
	UseHTTPS types.Bool   `tfsdk:"use_https" ov:"connectionInfo[name=UseHttps].value"`

	SNMPPort         types.Int64  `tfsdk:"snmp_port"          ov:"connectionInfo[name=SnmpPort].value"`
	SNMPUsername     types.String `tfsdk:"snmp_username"      ov:"connectionInfo[name=SnmpUserName].value"`
	SNMPAuthLevel    types.String `tfsdk:"snmp_auth_level"    ov:"connectionInfo[name=SnmpAuthLevel].value"`
	SNMPAuthProtocol types.String `tfsdk:"snmp_auth_protocol" ov:"connectionInfo[name=SnmpAuthProtocol].value"`
	SNMPAuthPassword types.String `tfsdk:"snmp_auth_password" ov:"connectionInfo[name=SnmpAuthString].value"`
	SNMPPrivProtocol types.String `tfsdk:"snmp_priv_protocol" ov:"connectionInfo[name=SnmpPrivProtocol].value"`
	SNMPPrivPassword types.String `tfsdk:"snmp_priv_password" ov:"connectionInfo[name=SnmpPrivString].value"`
}

func sanManager() *lifecycle.Definition[managerModel] {
	return &lifecycle.Definition[managerModel]{
		Name: "san_manager", Kind: sanManagers, Schema: managerSchema(), Harm: inuse.Harm[managerModel](zonedBy),
		NameIn: func(m *managerModel) types.String { return m.Hostname }, Twins: managersAtAddress, Post: addManager,
	}
}

func sanManagerDataSource() func() datasource.DataSource {
	d := sanManager()
	d.NameIn = nil
	return lifecycle.NewDataSource(d, lifecycle.Differences{
		Description: "Looks up a SAN manager, which is named after its host.",
		Drop:        []string{"password", "snmp_auth_password", "snmp_priv_password"},
		Attributes:  attrs.Map{"name": attrs.ReadOnlyString("Name of the SAN manager.")},
	})
}

func managerSchema() schema.Schema {
	port := int64validator.Between(1, 65535)
	return schema.Schema{
		MarkdownDescription: "A SAN manager: a switch or management server through which OneView discovers and zones SANs. " +
			"Brocade's take `username` and `password`, and Cisco's and HPE's the `snmp_` arguments. The provider's defaults fill the rest.",
		Attributes: attrs.Join(metadata("category", "created", "modified", "etag", "state", "status"), attrs.Map{
			"provider_display_name": attrs.Required(attrs.Enum("Kind of manager. Changing it replaces the manager.",
				"Brocade FOS Switch", "Brocade Network Advisor", "Cisco", "HPE")),
			"hostname":           attrs.Required(attrs.Caseless("Address or host name of the manager.")),
			"username":           attrs.Trimmed("User that OneView logs in as."),
			"password":           attrs.Secret("Password of that user."),
			"use_https":          attrs.Bool("Whether a Brocade FOS switch is reached over HTTPS."),
			"use_ssl":            attrs.Bool("Whether Brocade Network Advisor is reached over TLS."),
			"port":               attrs.Int("Port of Brocade Network Advisor.", port),
			"snmp_port":          attrs.Int("SNMP port of the switch.", port),
			"snmp_username":      attrs.Trimmed("SNMPv3 user that OneView logs in as."),
			"snmp_auth_level":    attrs.Enum("SNMPv3 security level.", "NOAUTHNOPRIV", "AUTHNOPRIV", "AUTHPRIV"),
			"snmp_auth_protocol": attrs.Caseless("Authentication protocol, such as `SHA` or `MD5`."),
			"snmp_auth_password": attrs.Secret("Authentication password."),
			"snmp_priv_protocol": attrs.Caseless("Privacy protocol, such as `AES128`."),
			"snmp_priv_password": attrs.Secret("Privacy password."),

			"description":            attrs.ReadOnlyString("OneView's description of the manager."),
			"device_manager_version": attrs.ReadOnlyString("Software version of the manager."),
		}),
	}
}

func managersAtAddress(ctx context.Context, change *lifecycle.Change[managerModel]) ([]jsondoc.Object, error) {
	all, err := change.Client.Members(ctx, sanManagers)
	return slices.DeleteFunc(all, func(manager jsondoc.Object) bool {
		host, _ := managerHost.Text(manager, "")
		return !strings.EqualFold(host, strings.TrimSpace(change.Plan.Hostname.ValueString()))
	}), err
}

// addManager posts to the manager's provider, with the defaults that the provider requires.
func addManager(ctx context.Context, change *lifecycle.Change[managerModel]) (client.Result, error) {
	provider, err := change.Client.Find(ctx, sanProviders, change.Doc.String("providerDisplayName"))
	if err != nil {
		return client.Result{}, &lifecycle.ArgumentError{Argument: "provider_display_name", Err: err}
	}
	entries := change.Doc.Objects("connectionInfo")
	for _, field := range provider.Objects("defaultConnectionInfo") {
		isSet := slices.ContainsFunc(entries, func(entry jsondoc.Object) bool { return entry.String("name") == field.String("name") })
		if !isSet && field.Bool("required") && field["value"] != nil && field["value"] != "" {
			entries = append(entries, jsondoc.Object{"name": field["name"], "value": field["value"]})
		}
	}
	change.Doc.SetObjects("connectionInfo", entries)
	return change.Submit(ctx, client.Request{Method: http.MethodPost, URI: provider.String("uri") + "/device-managers", Body: change.Doc})
}
