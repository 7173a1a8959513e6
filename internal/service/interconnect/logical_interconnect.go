package interconnect

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
)

// sectionRoutes has the route below a logical interconnect that takes each section. It has no PUT of its own.
var sectionRoutes = map[string]string{
	"ethernetSettings": "/ethernetSettings", "portFlapProtection": "/portFlapSettings",
	"snmpConfiguration": "/snmp-configuration", "igmpSettings": "/igmpSettings", "portMonitor": "/port-monitor",
	"qosConfiguration": "/qos-aggregated-configuration",
}

// These are sent in ways of their own.
const telemetryKey, internalKey = "telemetryConfiguration", "internalNetworkUris"

type logicalModel struct {
	lifecycle.Base
	Following
	Description    types.String `tfsdk:"description"                    ov:"description,readonly"`
	GroupURI       types.String `tfsdk:"logical_interconnect_group_uri" ov:"logicalInterconnectGroupUri,readonly"`
	DomainURI      types.String `tfsdk:"fusion_domain_uri"              ov:"fusionDomainUri,readonly"`
	StackingHealth types.String `tfsdk:"stacking_health"                ov:"stackingHealth,readonly,volatile"`
	EnclosureURIs  types.Set    `tfsdk:"enclosure_uris"                 ov:"enclosureUris,readonly"`
	Modules        types.Set    `tfsdk:"interconnects"                  ov:"interconnects,readonly,volatile"`
	Internal       types.Set    `tfsdk:"internal_network_uris" ov:"internalNetworkUris"`

	IGMP      mapper.Block[igmpSettings]      `tfsdk:"igmp_settings" ov:"igmpSettings"`
	QoS       mapper.Block[qosSettings]       `tfsdk:"quality_of_service" ov:"qosConfiguration"`
	Telemetry mapper.Block[telemetrySettings] `tfsdk:"telemetry_configuration" ov:"telemetryConfiguration"`
	Monitor   mapper.Block[portMonitor]       `tfsdk:"port_monitor" ov:"portMonitor"`
	Ethernet  mapper.Block[ethernetSettings]  `tfsdk:"ethernet_settings"  ov:"ethernetSettings"`
	PortFlap  mapper.Block[portFlapSettings]  `tfsdk:"port_flap_settings" ov:"portFlapProtection"`
	SNMP      mapper.Block[snmpSettings]      `tfsdk:"snmp_configuration" ov:"snmpConfiguration"`
	Map       mapper.Block[moduleMap]         `tfsdk:"interconnect_map"   ov:"interconnectMap,readonly"`
}

type moduleMap struct {
	Entries mapper.Blocks[moduleMapEntry] `tfsdk:"interconnect_map_entries" ov:"interconnectMapEntries"`
}

type moduleMapEntry struct {
	EnclosureIndex types.Int64  `tfsdk:"enclosure_index"                 ov:"enclosureIndex"`
	ModuleURI      types.String `tfsdk:"interconnect_uri"                ov:"interconnectUri"`
	TypeURI        types.String `tfsdk:"permitted_interconnect_type_uri" ov:"permittedInterconnectTypeUri"`
	DownlinkURI    types.String `tfsdk:"logical_downlink_uri"            ov:"logicalDownlinkUri"`

	Location mapper.Block[location] `tfsdk:"location" ov:"location"`
}

type logicalInput = lifecycle.Input[*logicalModel]

func logicalInterconnect() lifecycle.Resource[*logicalModel] {
	return lifecycle.Resource[*logicalModel]{
		Name: "logical_interconnect", Kind: oneview.LogicalInterconnects, Schema: logicalSchema(),
		Timeout: UpdateTimeout, Validate: validateLogical, Compare: compareLogical,
		Identity: lifecycle.Identity[*logicalModel]{ID: client.LastPart},
		Build: lifecycle.Build[*logicalModel]{
			Declare: func(_ context.Context, _ logicalInput, declared *logicalModel) (*logicalModel, error) {
				declared.Name = types.StringNull() // It only finds the object, and may be a URI.
				return declared, nil
			},
			Complete: func(_ context.Context, in logicalInput, req lifecycle.Request) (lifecycle.Request, error) {
				completeSNMP(req.Base, req.Doc)
				completeQoS(req.Base, req.Doc)
				in.Declared.QoS.Get().dropClasses(req.Base, req.Doc)
				completeMonitor(req.Base.Object("portMonitor"), req.Doc.Object("portMonitor"))
				return req, nil
			},
			Review: func(ctx context.Context, in logicalInput, req lifecycle.Request, _ *diag.Diagnostics) error {
				return in.Plan.WarnOfUpdate(ctx, in.Change, req)
			},
		},
		Harm:  lifecycle.Harm[*logicalModel]{OfWrite: logicalImpact, Data: internalData},
		Store: lifecycle.Store[*logicalModel]{Adopt: adoptByName, Update: sendSections},
		Orders: func(_ context.Context, in logicalInput, _ lifecycle.Request) ([]lifecycle.Order, error) {
			return in.Plan.Orders(in.Change, cmp.Or(in.Prior, &logicalModel{}).Following), nil
		},
		Remedies: WhileBusy[*logicalModel](),
		Read: func(_ context.Context, in lifecycle.Reading[*logicalModel], live *logicalModel) (*logicalModel, error) {
			live.Consistent = Consistency(in.Doc)
			return live, nil
		},
	}
}

func logicalInterconnectLookup() func() datasource.DataSource {
	definition := logicalInterconnect()
	definition.Identity.ID = nil
	delete(definition.Schema.Attributes, "id")
	return lookup.One(definition, lookup.Differences{
		Description: "Looks up a logical interconnect: the Ethernet or Fibre Channel modules that a logical enclosure has from one group.",
		Drop:        append([]string{"snmp_configuration.snmp_users.user_credentials"}, FollowingArguments...),
	})
}

func logicalSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A logical interconnect: the Ethernet or Fibre Channel modules that a logical enclosure has from one group. " +
			"OneView makes and deletes it with the logical enclosure, so a create adopts the one that exists, and a destroy leaves it as it is. " +
			"Settings that differ from the group's put it out of line.",
		Attributes: attrs.Join(lifecycle.Metadata("etag", "state", "status"), FollowingAttributes(attrs.Choice(
			"A one-off order, carried out when this value is set or changed. `"+updateCompliance+"` updates it from its group. "+
				"The other value does nothing, since declared settings are always sent.", updateCompliance, "updatePortFlapSettings")), attrs.Map{
			"id": attrs.ReadOnlyString("The last part of its URI. Use `uri` to refer to it."),
			"name": attrs.Caseless("Name or URI of the logical interconnect to adopt. OneView names it after its logical enclosure and its group, " +
				"as in `Frame1-LIG-Ethernet`. One that is imported needs no name."),
			"type":                           attrs.IgnoredString("Version of the object's JSON form."),
			"category":                       attrs.IgnoredString("OneView's category of the object."),
			"description":                    attrs.IgnoredString("Its description."),
			"logical_interconnect_group_uri": attrs.IgnoredString("URI of the group that it was made from."),
			"fusion_domain_uri":              attrs.IgnoredString("URI of its domain."),
			"stacking_health":                attrs.IgnoredString("How well its modules are linked to each other."),
			"enclosure_uris":                 ignoredSet("URIs of the frames that it is in."),
			"interconnects":                  ignoredSet("URIs of its modules."),
			"internal_network_uris":          attrs.SetOf(attrs.URI("URIs of the networks that stay within its frames.", oneview.EthernetNetworks.Collection)),
		}),
		Blocks: attrs.Blocks{
			"ethernet_settings": ethernetSettingsBlock(), "port_flap_settings": portFlapBlock(),
			"snmp_configuration": snmpBlock(), "igmp_settings": igmpBlock(), "quality_of_service": qosBlock(),
			"telemetry_configuration": telemetryBlock(), "port_monitor": portMonitorBlock(),
			"interconnect_map": attrs.Single("Which module is in which bay. That comes from the group, so declaring it has no effect.", nil, attrs.Blocks{
				"interconnect_map_entries": attrs.List("One bay.", attrs.Map{
					"enclosure_index":                 unusedInt("Number of the frame."),
					"interconnect_uri":                attrs.UnusedString("URI of the module."),
					"permitted_interconnect_type_uri": attrs.UnusedString("URI of the type of module that belongs there."),
					"logical_downlink_uri":            attrs.UnusedString("URI of the module's logical downlink."),
				}, attrs.Blocks{"location": locationBlock()}),
			}),
		},
	}
}

func ignoredSet(description string) schema.SetAttribute {
	a := attrs.SetOf(attrs.String(description + attrs.IgnoredNote))
	a.Validators = append(a.Validators, attrs.Ignored{})
	return a
}

func unusedInt(description string) schema.Int64Attribute {
	a := attrs.IgnoredInt(description)
	a.Computed = false
	return a
}

func validateLogical(config *logicalModel, diags *diag.Diagnostics) {
	config.Validate(map[string]bool{
		"ethernet_settings":       len(config.Ethernet.Items) > 0,
		"port_flap_settings":      len(config.PortFlap.Items) > 0,
		"snmp_configuration":      len(config.SNMP.Items) > 0,
		"igmp_settings":           len(config.IGMP.Items) > 0,
		"quality_of_service":      len(config.QoS.Items) > 0,
		"telemetry_configuration": len(config.Telemetry.Items) > 0,
		"internal_network_uris":   !config.Internal.IsNull(),
	}, diags)
}

// isNamedBy reports whether a name, URI or id stands for the logical interconnect in state.
func (m *logicalModel) isNamedBy(typed string) bool {
	uri, _ := oneview.LogicalInterconnects.URI(typed)
	is := func(name types.String) bool {
		return strings.EqualFold(strings.TrimSpace(typed), strings.TrimSpace(name.ValueString()))
	}
	return uri == m.URI.ValueString() || is(m.Name) || is(m.ID)
}

func compareLogical(config, prior *logicalModel) (_ *logicalModel, replace []string) {
	config.Following = config.Planned(prior.Following)
	switch {
	case config.Name.IsNull() || prior.Name.IsNull():
	case mapper.Known(config.Name) && prior.isNamedBy(config.Name.ValueString()):
		config.Name = prior.Name
	default:
		replace = []string{"name"} // This lets one go and adopts another.
	}
	return config, replace
}

func logicalImpact(ctx context.Context, in logicalInput, req lifecycle.Request) (impact.Impact, error) {
	harm, err := internalEdit(ctx, in, req)
	if err != nil || !req.Gives(UpdateOrder) {
		return harm, err
	}
	fromGroup, err := UpdateImpact(ctx, inuse.For(in.Change), in.Before)
	return append(harm, fromGroup...), err
}

func adoptByName(ctx context.Context, in logicalInput) (string, error) {
	if in.Planning && !mapper.Known(in.Declared.Name) {
		return "", lifecycle.ErrNotKnownYet
	}
	if in.Declared.Name.IsNull() {
		return "", errors.New("OneView makes a logical interconnect with its logical enclosure. " +
			"Set name to the one to adopt, or import it")
	}
	doc, err := find(ctx, in.Client, "name", in.Declared.Name.ValueString(), oneview.LogicalInterconnects)
	return doc.String("uri"), err
}

func sendSections(ctx context.Context, in logicalInput, req lifecycle.Request) error {
	uris := map[string]string{telemetryKey: in.Before.Object(telemetryKey).String("uri")}
	for key, route := range sectionRoutes {
		uris[key] = in.URI + route
	}
	for _, key := range slices.Sorted(maps.Keys(uris)) {
		before, settings := in.Before.Object(key), req.Doc.Object(key)
		if settings.Equal(before) {
			continue
		}
		if !strings.HasPrefix(uris[key], in.URI+"/") {
			return errors.New("the appliance's reply does not say where its " + key + " is. Refresh it in OneView")
		}
		request := client.Request{Method: http.MethodPut, URI: uris[key], Body: settings, ETag: before.String("eTag")}
		if err := in.Write(ctx, request); err != nil {
			return err
		}
	}
	networks := req.Doc.Strings(internalKey)
	if slices.Equal(networks, in.Before.Strings(internalKey)) {
		return nil
	}
	request := client.Request{Method: http.MethodPut, URI: in.URI + "/internalNetworks", Body: jsondoc.Strings(networks)}
	return in.Write(ctx, request)
}
