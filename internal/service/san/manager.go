package san

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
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
	SNMPAuthProtocol types.String `tfsdk:"snmp_auth_protocol" ov:"connectionInfo[name=SnmpAuthProtocol].value,with=snmp_auth_level:AUTHNOPRIV|snmp_auth_level:AUTHPRIV"`
	SNMPAuthPassword types.String `tfsdk:"snmp_auth_password" ov:"connectionInfo[name=SnmpAuthString].value"`
	SNMPPrivProtocol types.String `tfsdk:"snmp_priv_protocol" ov:"connectionInfo[name=SnmpPrivProtocol].value,with=snmp_auth_level:AUTHPRIV"`
	SNMPPrivPassword types.String `tfsdk:"snmp_priv_password" ov:"connectionInfo[name=SnmpPrivString].value"`
}

type managerInput = lifecycle.Input[*managerModel]

func sanManager() lifecycle.Resource[*managerModel] {
	return lifecycle.Resource[*managerModel]{
		Name: "san_manager", Kind: oneview.SANManagers, Schema: managerSchema(), Harm: inuse.Harm[*managerModel](zonedBy),
		Identity: lifecycle.Identity[*managerModel]{
			Name: func(m *managerModel) types.String { return m.Hostname }, Existing: managersAtAddress,
		},
		Build: lifecycle.Build[*managerModel]{Review: reviewManager},
		Store: lifecycle.Store[*managerModel]{Create: addManager, Update: updateManager},
	}
}

func sanManagerDataSource() func() datasource.DataSource {
	d := sanManager()
	d.Identity.Name = nil
	return lookup.One(d, lookup.Differences{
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

func managersAtAddress(ctx context.Context, in managerInput) ([]jsondoc.Object, error) {
	all, err := in.Client.Members(ctx, oneview.SANManagers)
	return slices.DeleteFunc(all, func(manager jsondoc.Object) bool {
		host, _ := jsondoc.NewPath("connectionInfo[name=Host].value").Text(manager, "")
		return !is(in.Plan.Hostname, host)
	}), err
}

// reviewManager holds a new manager against what its provider says that it takes.
func reviewManager(ctx context.Context, in managerInput, req lifecycle.Request, _ *diag.Diagnostics) error {
	if !in.Creating() || in.Undecided("provider_display_name") {
		return nil
	}
	name := req.Doc.String("providerDisplayName")
	provider, err := in.Find(ctx, "provider_display_name", oneview.SANProviders, name)
	if err != nil {
		return err
	}
	fields := provider.Objects("defaultConnectionInfo")
	for _, entry := range req.Doc.Objects("connectionInfo") {
		if len(fields) > 0 && !slices.ContainsFunc(fields, named(entry.String("name"))) {
			in.Warn(entry.String("name")+" is not among its provider's settings",
				fmt.Sprintf("OneView may refuse or ignore it. %s takes %s.", name, quotedNames(fields)))
		}
	}
	for _, login := range []struct {
		field, argument string
		value           types.String
	}{
		{"Username", "username", in.Declared.Username}, {"Password", "password", in.Declared.Password},
		{"SnmpUserName", "snmp_username", in.Declared.SNMPUsername},
	} {
		i := slices.IndexFunc(fields, named(login.field))
		if i >= 0 && fields[i].Bool("required") && login.value.IsNull() {
			return in.Requires(login.value, login.argument, "a new "+name+" manager")
		}
	}
	return nil
}

// updateManager never sends back the empty text that a read gives for a secret. Another
// address or user gets the configured secrets, even write-only ones whose version is unchanged.
func updateManager(ctx context.Context, in managerInput, req lifecycle.Request) error {
	secrets := map[string]types.String{
		"Password": in.Secrets.Password, "SnmpAuthString": in.Secrets.SNMPAuthPassword,
		"SnmpPrivString": in.Secrets.SNMPPrivPassword,
	}
	plan, prior := in.Plan, cmp.Or(in.Prior, in.Plan)
	newLogin := differ(plan.Hostname, prior.Hostname) || !plan.Username.Equal(prior.Username) ||
		!plan.SNMPUsername.Equal(prior.SNMPUsername)
	req.Doc = req.Doc.Clone()
	var entries []jsondoc.Object
	for _, entry := range req.Doc.Objects("connectionInfo") {
		secret, isOurs := secrets[entry.String("name")]
		if newLogin && given(secret) {
			entry["value"] = secret.ValueString()
		}
		isSecret := isOurs || entry.String("valueFormat") == "SecuritySensitive"
		if !isSecret || entry.String("value") != "" {
			entries = append(entries, entry)
		}
	}
	req.Doc.SetObjects("connectionInfo", entries)
	return in.Put(ctx, req)
}

// addManager posts to the manager's provider, with the defaults that the provider requires.
func addManager(ctx context.Context, in managerInput, req lifecycle.Request) (client.Result, error) {
	provider, err := in.Find(ctx, "provider_display_name", oneview.SANProviders, req.Doc.String("providerDisplayName"))
	if err != nil {
		return client.Result{}, err
	}
	entries := req.Doc.Objects("connectionInfo")
	for _, field := range provider.Objects("defaultConnectionInfo") {
		isSet := slices.ContainsFunc(entries, named(field.String("name")))
		if !isSet && field.Bool("required") && field["value"] != nil && field["value"] != "" {
			entries = append(entries, jsondoc.Object{"name": field["name"], "value": field["value"]})
		}
	}
	req.Doc.SetObjects("connectionInfo", entries)
	uri := provider.String("uri") + "/device-managers"
	return in.Submit(ctx, client.Request{Method: http.MethodPost, URI: uri, Body: req.Doc})
}

// zonedBy is the rule for a SAN manager: the profiles with volumes, and a connection to one of its SANs.
func zonedBy(ctx context.Context, s inuse.Survey, manager string) (inuse.Test, error) {
	sans, err := s.Referring(ctx, oneview.ManagedSANs, "deviceManagerUri", manager)
	if err != nil {
		return nil, err
	}
	var networks []string
	for _, kind := range []client.Kind{oneview.FCNetworks, oneview.FCoENetworks} {
		uris, err := s.Referring(ctx, kind, "managedSanUri", sans...)
		if err != nil {
			return nil, err
		}
		networks = append(networks, uris...)
	}
	return func(user oneview.User) bool { return len(user.Attachments) > 0 && user.Connects(networks...) }, nil
}
