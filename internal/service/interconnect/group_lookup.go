package interconnect

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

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
	for _, name := range []string{"fast_mac_cache_failover", "interconnect_utilization_alert", "network_loop_protection", "pause_flood_protection", "rich_tlv"} {
		added["interconnect_settings."+name] = attrs.ReadOnlyBool("The same as `enable_" + name + "`.")
	}
	ports := groupPortBlock().NestedObject.Attributes
	definition := &lifecycle.Definition[reportedGroup]{Name: "logical_interconnect_group", Kind: Groups, Schema: groupSchema(), Derive: deriveReportedGroup}
	return lifecycle.NewDataSource(definition, lifecycle.Differences{
		Description: "Looks up a logical interconnect group.", Attributes: added, Drop: []string{"snmp_configuration.snmp_users.user_credentials"},
		Blocks: attrs.Blocks{
			"uplink_set.ports": attrs.List("Each port of the uplink set.", ports, nil),
			"uplink_set." + portBlock: attrs.List("The ports of the uplink set in one bay, with the settings of the first.", attrs.Join(portLinkAttributes(), attrs.Map{
				"enclosure_num": ports["enclosure_num"], "bay_num": ports["bay_num"], "primary_port": ports["primary_port"],
				"port_num": attrs.IntSet("Numbers of the ports."),
			}), nil),
			"quality_of_service.qos_traffic_class": attrs.List("The classes of traffic.", attrs.Join(classAttributes(), attrs.Map{"name": attrs.String("Name of the class.")}), attrs.Blocks{
				"qos_classification_map": attrs.Single("The packets that belong to the class.", attrs.Map{
					"dot1p_class_map": attrs.IntSet("Their 802.1p priorities."),
					"dscp_class_map":  attrs.SetOf(attrs.String("Their DSCP values.")),
				}, nil),
			}),
		},
	})
}

func deriveReportedGroup(ctx context.Context, r *lifecycle.Reading[reportedGroup]) error {
	for i, set := range r.Doc.Objects(uplinksKey) {
		uplink := &r.Live.Uplinks.Items[i]
		if err := r.Live.describePorts(ctx, r.Client, set, uplink.Ports.Items); err != nil {
			return err
		}
		uplink.Bays.Items = byBay(uplink.Ports.Items)
	}
	return r.Live.nameTypes(ctx, r.Client, &r.Known.bayMap, false)
}

func byBay(ports []groupPort) (bays []portsOfBay) {
	for _, port := range ports {
		i := slices.IndexFunc(bays, func(bay portsOfBay) bool { return bay.Frame.Equal(port.Frame) && bay.Bay.Equal(port.Bay) })
		if i < 0 {
			i, bays = len(bays), append(bays, portsOfBay{Frame: port.Frame, Bay: port.Bay, Primary: port.Primary, Speed: port.Speed, FEC: port.FEC})
		}
		if mapper.Known(port.Number) {
			bays[i].Numbers = mapper.IntSet(append(mapper.Ints(bays[i].Numbers), port.Number.ValueInt64()))
		}
	}
	return bays
}
