// Package san has storage systems, pools, volumes and SAN managers.
package san

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
)

// deviceAttributes is the JSON key of what differs between families of arrays.
const deviceAttributes = "deviceSpecificAttributes"

// Resources lists the package's resources.
func Resources() []*lifecycle.Type {
	return []*lifecycle.Type{
		lifecycle.New(storageSystem()), lifecycle.New(storagePool()), lifecycle.New(volumeTemplate()),
		lifecycle.New(volume()), lifecycle.New(sanManager()),
	}
}

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{
		storageSystemDataSource(), storagePoolDataSource(), volumeDataSource(), attachmentDataSource(),
		sanManagerDataSource(), managedSANDataSource(),
		lookup.One(volumeTemplate(), lookup.Differences{Description: "Looks up a volume template, or the root template of a family of arrays."}),
	}
}

// metadata is [lifecycle.Metadata] for objects whose type is never sent.
func metadata(names ...string) attrs.Map {
	return attrs.Join(lifecycle.Metadata(names...), attrs.Map{"type": attrs.ReadOnlyString("Version of the object's JSON form.")})
}

// ignoredMetadata is for those that the legacy provider let users set.
func ignoredMetadata(names ...string) attrs.Map {
	all, ignored := metadata(names...), attrs.Map{}
	for _, name := range names {
		ignored[name] = attrs.IgnoredString(all[name].GetMarkdownDescription())
	}
	return ignored
}

func ignoredBool(description string) schema.BoolAttribute {
	a := attrs.Bool(description + attrs.IgnoredNote)
	a.Validators = []validator.Bool{attrs.Ignored{}}
	return a
}

// given reports whether an argument is known, and is not the "" that legacy configurations use for none.
func given(argument types.String) bool { return argument.ValueString() != "" }

// uriIn returns the URI in an argument, as the appliance spells it, or "".
func uriIn(kind client.Kind, argument types.String) string {
	uri, _ := kind.URI(argument.ValueString())
	return uri
}

// is reports whether an argument has a value, but for letter case and outer spaces.
func is(argument types.String, value string) bool {
	return given(argument) && strings.EqualFold(strings.TrimSpace(argument.ValueString()), strings.TrimSpace(value))
}

// differ is false while either is missing: a gap in a reply must never replace an object.
func differ(a, b types.String) bool { return given(a) && given(b) && !is(a, b.ValueString()) }

// warnIfOverruled warns of an argument whose other form has another value.
func warnIfOverruled(diags *diag.Diagnostics, name string, loser types.String, winnerName string, winner types.String) {
	if given(loser) && given(winner) && strings.TrimSpace(loser.ValueString()) != strings.TrimSpace(winner.ValueString()) {
		root, _, _ := strings.Cut(name, ".")
		diags.AddAttributeWarning(path.Root(root), "Argument with no effect",
			name+" differs from "+winnerName+", which wins. Remove one of them.")
	}
}

func poolIn(argument types.String) string { return uriIn(oneview.StoragePools, argument) }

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

func sanManager() lifecycle.Resource[*managerModel] {
	return lifecycle.Resource[*managerModel]{
		Name: "san_manager", Kind: oneview.SANManagers, Schema: managerSchema(), Harm: inuse.Harm[*managerModel](zonedBy),
		Identity: lifecycle.Identity[*managerModel]{
			Name: func(m *managerModel) types.String { return m.Hostname }, Existing: managersAtAddress,
		},
		Store: lifecycle.Store[*managerModel]{Create: addManager},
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

func managersAtAddress(ctx context.Context, in lifecycle.Input[*managerModel]) ([]jsondoc.Object, error) {
	all, err := in.Client.Members(ctx, oneview.SANManagers)
	return slices.DeleteFunc(all, func(manager jsondoc.Object) bool {
		host, _ := jsondoc.NewPath("connectionInfo[name=Host].value").Text(manager, "")
		return !is(in.Plan.Hostname, host)
	}), err
}

// addManager posts to the manager's provider, with the defaults that the provider requires.
func addManager(ctx context.Context, in lifecycle.Input[*managerModel], req lifecycle.Request) (client.Result, error) {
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

type managedSANModel struct {
	lifecycle.Base
	ManagerURI      types.String `tfsdk:"san_manager_uri"  ov:"deviceManagerUri"`
	ManagerName     types.String `tfsdk:"san_manager_name" ov:"deviceManagerName"`
	SANType         types.String `tfsdk:"san_type"         ov:"sanType"`
	Imported        types.Bool   `tfsdk:"imported"         ov:"imported"`
	PrincipalSwitch types.String `tfsdk:"principal_switch" ov:"principalSwitch"`
	ZoningState     types.String `tfsdk:"zoning_state"     ov:"zoningState"`
	ZoningPolicy    types.String `tfsdk:"zoning_policy"    ov:"sanPolicy.zoningPolicy"`

	Networks mapper.Blocks[associatedNetwork] `tfsdk:"associated_networks" ov:"associatedNetworks"`
}

type associatedNetwork struct {
	Name types.String `tfsdk:"name" ov:"name"`
	URI  types.String `tfsdk:"uri"  ov:"uri"`
}

func managedSANDataSource() func() datasource.DataSource {
	return lookup.One(lifecycle.Resource[*managedSANModel]{
		Name: "managed_san", Kind: oneview.ManagedSANs,
		Schema: schema.Schema{
			Attributes: attrs.Join(metadata("category", "created", "modified", "etag", "state", "status"), attrs.Map{
				"name":             attrs.ReadOnlyString("Name of the SAN."),
				"san_manager_uri":  attrs.ReadOnlyString("URI of the SAN manager that discovered it."),
				"san_manager_name": attrs.ReadOnlyString("Name of that SAN manager."),
				"san_type":         attrs.ReadOnlyString("Kind of SAN, such as `Fabric`."),
				"imported":         attrs.ReadOnlyBool("Whether it comes from a SAN manager, and not from OneView itself."),
				"principal_switch": attrs.ReadOnlyString("WWN of its principal switch."),
				"zoning_state":     attrs.ReadOnlyString("Whether it is zoned."),
				"zoning_policy":    attrs.ReadOnlyString("How OneView zones it, such as `NoZoning` or `SingleInitiatorAllTargets`."),
			}),
			Blocks: attrs.Blocks{"associated_networks": attrs.List("The networks that are part of it.", attrs.Map{
				"name": attrs.ReadOnlyString("Name of the network."),
				"uri":  attrs.ReadOnlyString("URI of the network."),
			}, nil)},
		},
	}, lookup.Differences{Description: "Looks up a SAN that a SAN manager has discovered, for the `managed_san_uri` of a Fibre Channel or FCoE network."})
}
