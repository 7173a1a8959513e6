package interconnect

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

const reachNote = "A change does not reach the logical interconnects that were made from it until they are updated from the group: " +
	"see `follow_group` on `oneview_logical_enclosure`."

// groupSettings is all of a group but its uplink sets, which its data source lays out differently.
type groupSettings struct {
	lifecycle.Base
	bayMap
	RedundancyType      types.String `tfsdk:"redundancy_type"                            ov:"redundancyType"`
	DownlinkSpeed       types.String `tfsdk:"downlink_speed_mode"                        ov:"downlinkSpeedMode"`
	FabricURI           types.String `tfsdk:"fabric_uri"                                 ov:"fabricUri"`
	InternalNetworks    types.Set    `tfsdk:"internal_network_uris"                      ov:"internalNetworkUris"`
	InternalConsistency types.String `tfsdk:"consistency_checking_for_internal_networks" ov:"consistencyCheckingForInternalNetworks"`

	Ethernet  mapper.Block[ethernetSettings]  `tfsdk:"interconnect_settings"   ov:"ethernetSettings"`
	IGMP      mapper.Block[igmpSettings]      `tfsdk:"igmp_settings"           ov:"igmpSettings"`
	PortFlap  mapper.Block[portFlapSettings]  `tfsdk:"port_flap_settings"      ov:"portFlapProtection"`
	Telemetry mapper.Block[telemetrySettings] `tfsdk:"telemetry_configuration" ov:"telemetryConfiguration"`
	SNMP      mapper.Block[snmpSettings]      `tfsdk:"snmp_configuration"      ov:"snmpConfiguration"`
	SFlow     mapper.Block[sflowSettings]     `tfsdk:"sflow_configuration"     ov:"sflowConfiguration"`
	QoS       mapper.Block[qosSettings]       `tfsdk:"quality_of_service"      ov:"qosConfiguration"`
}

type groupModel struct {
	groupSettings
	Uplinks mapper.Blocks[groupUplink] `tfsdk:"uplink_set" ov:"uplinkSets"`
}

type groupInput = lifecycle.Input[*groupModel]

func group() lifecycle.Resource[*groupModel] {
	return lifecycle.Resource[*groupModel]{
		Name: "logical_interconnect_group", Kind: oneview.InterconnectGroups, Schema: groupSchema(),
		References: typeReference(oneview.InterconnectTypes), Validate: validateGroup, Read: readGroup,
		Build: lifecycle.Build[*groupModel]{Declare: numberPorts, Complete: completeGroup},
		Harm:  lifecycle.Harm[*groupModel]{OfDestroy: groupRemoval, OfWrite: groupEdit, Data: groupData},
	}
}

func groupSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A logical interconnect group: the Ethernet or Fibre Channel modules of one or more frames, with their uplinks and settings. " + reachNote,
		Attributes: attrs.Join(lifecycle.Metadata("type"), bayMapAttributes(), attrs.Map{
			"enclosure_type":       attrs.Enum("Type of the frames."+replaces, synergyFrame, "C7000"),
			"interconnect_bay_set": baySetAttribute(" A new group gets that of its modules."),
			"redundancy_type": attrs.Enum("How the two sides of the bay set back each other up.",
				"HighlyAvailable", "Redundant", "NonRedundantASide", "NonRedundantBSide"),
			"downlink_speed_mode":   suchAs("Speed of the links to the servers", "SPEED_25GB", "SPEED_50GB"),
			"fabric_uri":            attrs.ReadOnlyString("URI of the fabric that the group is in."),
			"internal_network_uris": attrs.SetOf(attrs.URI("URIs of the networks that join the servers and have no uplink.", oneview.EthernetNetworks.Collection)),

			"consistency_checking_for_internal_networks": consistencyChecking("the internal networks"),
		}),
		Blocks: attrs.Blocks{
			entryBlock: mapEntryBlock("Virtual Connect SE 40Gb F8 Module for Synergy", attrs.Map{
				"logical_downlink_uri": attrs.ReadOnlyString("URI of the module's logical downlink."),
			}),
			uplinkBlock:               groupUplinkBlock(),
			"interconnect_settings":   ethernetSettingsBlock(),
			"igmp_settings":           igmpBlock(),
			"port_flap_settings":      portFlapBlock(),
			"telemetry_configuration": telemetryBlock(),
			"snmp_configuration":      snmpBlock(),
			"sflow_configuration":     sflowBlock(),
			"quality_of_service":      qosBlock(),
		},
	}
}

func validateGroup(config *groupModel, diags *diag.Diagnostics) {
	config.validate(diags)
	for i, uplink := range config.Uplinks.Items {
		uplink.validate(i, diags)
	}
}

func readGroup(ctx context.Context, in lifecycle.Reading[*groupModel], live *groupModel) (*groupModel, error) {
	for i, set := range in.Doc.Objects(uplinksKey) {
		uplink := &live.Uplinks.Items[i]
		if err := live.describePorts(ctx, in.Client, set, uplink.Ports.Items); err != nil {
			return nil, err
		}
		if err := uplink.hideMembers(ctx, in.Client.GetShared, in.Known.uplink(uplink.Name.ValueString())); err != nil {
			return nil, err
		}
	}
	live.dropEmptyBays(&in.Known.bayMap)
	return live, nil
}

func completeGroup(ctx context.Context, in groupInput, req lifecycle.Request) (lifecycle.Request, error) {
	base, doc := req.Base, req.Doc
	if in.Creating() {
		doc.Fill(jsondoc.Object{uplinksKey: jsondoc.Array{}, "internalNetworkUris": jsondoc.Array{}})
		if err := cmp.Or(typeSections(ctx, in.Client, doc), fitModules(ctx, in.Client.GetShared, doc)); err != nil {
			return req, err
		}
	}
	completeSNMP(base, doc)
	completeQoS(base, doc)
	in.Declared.QoS.Get().dropClasses(base, doc)
	completeBayMap(base, doc)
	for _, uplink := range in.Declared.Uplinks.Items {
		if err := uplink.complete(ctx, in, req); err != nil {
			return req, &lifecycle.ArgumentError{Argument: uplinkBlock, Err: fmt.Errorf("uplink set %s: %w", uplink.Name, err)}
		}
	}
	return req, nil
}

// The legacy data source has a layout of its own for ports and quality of
// service. It is kept, beside the resource's.

type reportedGroup struct {
	groupSettings
	Uplinks mapper.Blocks[reportedUplink] `tfsdk:"uplink_set" ov:"uplinkSets"`
}

type reportedUplink struct {
	uplinkSettings
	Ports mapper.Blocks[groupPort]  `tfsdk:"ports"               ov:"logicalPortConfigInfos"`
	Bays  mapper.Blocks[portsOfBay] `tfsdk:"logical_port_config" ov:"-"`
}

type portsOfBay struct {
	Frame   types.Int64 `tfsdk:"enclosure_num" ov:"-"`
	Bay     types.Int64 `tfsdk:"bay_num"       ov:"-"`
	Numbers types.Set   `tfsdk:"port_num"      ov:"-"`
	Primary types.Bool  `tfsdk:"primary_port"  ov:"-"`

	Speed types.String `tfsdk:"desired_speed"    ov:"-"`
	FEC   types.String `tfsdk:"desired_fec_mode" ov:"-"`
}

type flatQoS struct {
	ActiveType             types.String `tfsdk:"active_qos_config_type"       ov:"activeQosConfig.type"`
	ConfigType             types.String `tfsdk:"config_type"                  ov:"activeQosConfig.configType"`
	UplinkClassification   types.String `tfsdk:"uplink_classification_type"   ov:"activeQosConfig.uplinkClassificationType"`
	DownlinkClassification types.String `tfsdk:"downlink_classification_type" ov:"activeQosConfig.downlinkClassificationType"`

	Classes mapper.Blocks[flatClass] `tfsdk:"qos_traffic_class" ov:"activeQosConfig.qosTrafficClassifiers"`
}

type flatClass struct {
	Name         types.String `tfsdk:"name"               ov:"qosTrafficClass.className"`
	Enabled      types.Bool   `tfsdk:"enabled"            ov:"qosTrafficClass.enabled"`
	Share        types.String `tfsdk:"bandwidth_share"    ov:"qosTrafficClass.bandwidthShare"`
	MaxBandwidth types.Int64  `tfsdk:"max_bandwidth"      ov:"qosTrafficClass.maxBandwidth"`
	EgressDot1p  types.Int64  `tfsdk:"egress_dot1p_value" ov:"qosTrafficClass.egressDot1pValue"`
	RealTime     types.Bool   `tfsdk:"real_time"          ov:"qosTrafficClass.realTime"`

	Mapping mapper.Block[flatMapping] `tfsdk:"qos_classification_map" ov:"qosClassificationMapping"`
}

type flatMapping struct {
	Dot1p types.Set `tfsdk:"dot1p_class_map" ov:"dot1pClassMapping"`
	DSCP  types.Set `tfsdk:"dscp_class_map"  ov:"dscpClassMapping"`
}

func groupLookup() func() datasource.DataSource {
	added := attrs.Map{
		"sflow_configuration.enabled":               attrs.ReadOnlyBool("Whether traffic is sampled."),
		"quality_of_service.active_qos_config_type": attrs.ReadOnlyString("Version of the JSON form of the configuration that is in force."),
	}
	for name, attribute := range qosModeAttributes() {
		added["quality_of_service."+name] = attribute
	}
	for _, name := range []string{
		"fast_mac_cache_failover", "interconnect_utilization_alert", "network_loop_protection",
		"pause_flood_protection", "rich_tlv",
	} {
		added["interconnect_settings."+name] = attrs.ReadOnlyBool("The same as `enable_" + name + "`.")
	}
	ports := groupPortBlock().NestedObject.Attributes
	reported := lifecycle.Resource[*reportedGroup]{
		Name: "logical_interconnect_group", Kind: oneview.InterconnectGroups, Schema: groupSchema(),
		References: typeReference(oneview.InterconnectTypes), Read: readReportedGroup,
	}
	return lookup.One(reported, lookup.Differences{
		Description: "Looks up a logical interconnect group.", Attributes: added,
		Drop: []string{"snmp_configuration.snmp_users.user_credentials"},
		Blocks: attrs.Blocks{
			"uplink_set.ports": attrs.List("Each port of the uplink set.", ports, nil),
			"uplink_set." + portBlock: attrs.List("The ports of the uplink set in one bay, with the settings of the first.", attrs.Join(portLinkAttributes(), attrs.Map{
				"enclosure_num": ports["enclosure_num"], "bay_num": ports["bay_num"], "primary_port": ports["primary_port"],
				"port_num": attrs.IntSet("Numbers of the ports."),
			}), nil),
			"quality_of_service.qos_traffic_class": attrs.List("The classes of traffic.",
				attrs.Join(classAttributes(), attrs.Map{"name": attrs.String("Name of the class.")}), attrs.Blocks{
					"qos_classification_map": attrs.Single("The packets that belong to the class.", attrs.Map{
						"dot1p_class_map": attrs.IntSet("Their 802.1p priorities."),
						"dscp_class_map":  attrs.SetOf(attrs.String("Their DSCP values.")),
					}, nil),
				}),
		},
	})
}

func readReportedGroup(
	ctx context.Context, in lifecycle.Reading[*reportedGroup], live *reportedGroup,
) (*reportedGroup, error) {
	for i, set := range in.Doc.Objects(uplinksKey) {
		uplink := &live.Uplinks.Items[i]
		if err := live.describePorts(ctx, in.Client, set, uplink.Ports.Items); err != nil {
			return nil, err
		}
		uplink.Bays.Items = byBay(uplink.Ports.Items)
	}
	return live, nil
}

func byBay(ports []groupPort) (bays []portsOfBay) {
	for _, port := range ports {
		i := slices.IndexFunc(bays, func(b portsOfBay) bool { return b.Frame.Equal(port.Frame) && b.Bay.Equal(port.Bay) })
		if i < 0 {
			bay := portsOfBay{Frame: port.Frame, Bay: port.Bay, Primary: port.Primary, Speed: port.Speed, FEC: port.FEC}
			i, bays = len(bays), append(bays, bay)
		}
		if mapper.Known(port.Number) {
			bays[i].Numbers = mapper.IntSet(append(mapper.Ints(bays[i].Numbers), port.Number.ValueInt64()))
		}
	}
	return bays
}
