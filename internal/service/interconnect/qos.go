package interconnect

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
)

type qosSettings struct {
	section
	Active mapper.Block[activeQoS] `tfsdk:"active_qos_config" ov:"activeQosConfig"`
	flatQoS
}

type activeQoS struct {
	section
	ConfigType             types.String `tfsdk:"config_type"                  ov:"configType,default=Passthrough"`
	UplinkClassification   types.String `tfsdk:"uplink_classification_type"   ov:"uplinkClassificationType,with=config_type:CustomNoFCoE|config_type:CustomWithFCoE"`
	DownlinkClassification types.String `tfsdk:"downlink_classification_type" ov:"downlinkClassificationType,with=config_type:CustomNoFCoE|config_type:CustomWithFCoE"`

	Classifiers mapper.Blocks[classifier] `tfsdk:"qos_traffic_classifiers" ov:"qosTrafficClassifiers"`
}

type classifier struct {
	Mapping mapper.Block[classMapping] `tfsdk:"qos_classification_mapping" ov:"qosClassificationMapping"`
	Class   mapper.Block[trafficClass] `tfsdk:"qos_traffic_class"          ov:"qosTrafficClass"`
}

type classMapping struct {
	Dot1p types.List `tfsdk:"dot1p_class_mapping" ov:"dot1pClassMapping"`
	DSCP  types.List `tfsdk:"dscp_class_mapping"  ov:"dscpClassMapping"`
}

type trafficClass struct {
	Name         types.String `tfsdk:"class_name"         ov:"className"`
	Enabled      types.Bool   `tfsdk:"enabled"            ov:"enabled"`
	Share        types.String `tfsdk:"bandwidth_share"    ov:"bandwidthShare"`
	MaxBandwidth types.Int64  `tfsdk:"max_bandwidth"      ov:"maxBandwidth"`
	EgressDot1p  types.Int64  `tfsdk:"egress_dot1p_value" ov:"egressDot1pValue"`
	RealTime     types.Bool   `tfsdk:"real_time"          ov:"realTime"`
	RoCE         types.Bool   `tfsdk:"roce"               ov:"roce"`

	DCBX mapper.Block[dcbxConfiguration] `tfsdk:"dcbx_configuration" ov:"dcbxConfiguration"`
}

type dcbxConfiguration struct {
	Protocol     types.String `tfsdk:"application_protocol"  ov:"applicationProtocol"`
	MinBandwidth types.String `tfsdk:"default_min_bandwidth" ov:"defaultMinimumBandwidth"`
	MaxBandwidth types.String `tfsdk:"default_max_bandwidth" ov:"defaultMaximumBandwidth"`
	CodePoint    types.String `tfsdk:"priority_code_point"   ov:"priorityCodePoint"`
	FlowControl  types.String `tfsdk:"priority_flow_control" ov:"priorityFlowControl"`

	Ports mapper.Blocks[etsPort] `tfsdk:"dcbx_ets_port" ov:"dcbxEtsPorts"`
}

type etsPort struct {
	EnclosureIndex types.Int64  `tfsdk:"enclosure_index" ov:"enclosureIndex,qualifier"`
	Bay            types.String `tfsdk:"bay_number"      ov:"bayNumber,qualifier"`
	Name           types.String `tfsdk:"port_name"       ov:"portName,key"`
	Module         types.String `tfsdk:"icm_name"        ov:"icmName"`
	MinBandwidth   types.String `tfsdk:"min_bandwidth"   ov:"minBandwidth"`
	MaxBandwidth   types.String `tfsdk:"max_bandwidth"   ov:"maxBandwidth"`
}

func qosBlock() schema.Block {
	const timestamps = "created modified etag"
	return attrs.Single("Quality of service.", sectionAttributes("consistency_checking "+timestamps, nil), attrs.Blocks{
		"active_qos_config": attrs.Single("The configuration that is in force.",
			sectionAttributes(timestamps, qosModeAttributes()), attrs.Blocks{
				"qos_traffic_classifiers": attrs.List("A class of traffic, and the packets that belong to it. It is known by its `class_name`.", nil, attrs.Blocks{
					"qos_traffic_class": trafficClassBlock(),
					"qos_classification_mapping": attrs.Single("The packets that belong to the class.", attrs.Map{
						"dot1p_class_mapping": attrs.IntList("Their 802.1p priorities."),
						"dscp_class_mapping":  attrs.ListOf(attrs.Trimmed("Their DSCP values, as OneView spells them.")),
					}, nil),
				}),
			}),
	})
}

func qosModeAttributes() attrs.Map {
	return attrs.Map{
		"config_type":                  suchAs("Kind of configuration", "Passthrough"),
		"uplink_classification_type":   attrs.Caseless("What decides the class of a packet from an uplink."),
		"downlink_classification_type": attrs.Caseless("What decides the class of a packet from a server."),
	}
}

func classAttributes() attrs.Map {
	return attrs.Map{
		"enabled":            attrs.Bool("Whether the class is in use."),
		"bandwidth_share":    attrs.Caseless("Percentage of the bandwidth that it is sure of."),
		"max_bandwidth":      attrs.Count("Percentage of the bandwidth that it may use at most."),
		"egress_dot1p_value": attrs.Count("The 802.1p priority that its packets leave with."),
		"real_time":          attrs.Bool("Whether it goes before all other classes."),
	}
}

func trafficClassBlock() schema.Block {
	return attrs.Single("What the class gets.", attrs.Join(classAttributes(), attrs.Map{
		"class_name": attrs.Trimmed("Name of the class."),
		"roce":       attrs.Bool("Whether it carries RDMA over Converged Ethernet."),
	}), attrs.Blocks{"dcbx_configuration": attrs.Single("What DCBX announces for the class.", attrs.Map{
		"application_protocol":  attrs.Caseless("The protocol that it is for."),
		"default_min_bandwidth": attrs.Trimmed("Least bandwidth of a port, as a percentage."),
		"default_max_bandwidth": attrs.Trimmed("Most bandwidth of a port, as a percentage."),
		"priority_code_point":   attrs.Trimmed("Its 802.1p priority."),
		"priority_flow_control": attrs.Caseless("Whether priority flow control is on, as OneView spells it."),
	}, attrs.Blocks{"dcbx_ets_port": attrs.List("A port with bandwidths of its own. It is known by `enclosure_index`, `bay_number` and `port_name`.", attrs.Map{
		"enclosure_index": attrs.Int("Number of the frame within the group."),
		"bay_number":      attrs.Digits("Number of the interconnect bay."),
		"port_name":       attrs.Caseless("Name of the port."),
		"icm_name":        attrs.String("Name of the module."),
		"min_bandwidth":   attrs.Trimmed("Its least bandwidth, as a percentage."),
		"max_bandwidth":   attrs.Trimmed("Its most bandwidth, as a percentage."),
	}, nil)})})
}

// completeQoS folds a class that is declared for the first time into the
// appliance's class of that name, which the mapper cannot match: the name is a level down.
func completeQoS(base, doc jsondoc.Object) {
	qos := doc.Object("qosConfiguration")
	if qos.Equal(base.Object("qosConfiguration")) {
		return
	}
	active := qos.Object("activeQosConfig")
	qos.Fill(jsondoc.Object{"type": "qos-aggregated-configuration"})
	active.Fill(jsondoc.Object{"type": "QosConfiguration"})
	nameOf := func(classifier jsondoc.Object) string {
		return classifier.Object("qosTrafficClass").String("className")
	}
	var folded []jsondoc.Object
	for _, classifier := range active.Objects("qosTrafficClassifiers") {
		i := slices.IndexFunc(folded, func(other jsondoc.Object) bool { return nameOf(other) == nameOf(classifier) })
		if i < 0 || nameOf(classifier) == "" {
			folded = append(folded, classifier)
			continue
		}
		for part := range classifier {
			maps.Copy(jsondoc.NewPath(part).Make(folded[i]), classifier.Object(part))
		}
	}
	if len(folded) > 0 {
		active.SetObjects("qosTrafficClassifiers", folded)
	}
}

// dropClasses takes the traffic classes away with the custom configuration, unless they are declared.
func (q qosSettings) dropClasses(base, doc jsondoc.Object) {
	was := base.Object("qosConfiguration").Object("activeQosConfig")
	is := doc.Object("qosConfiguration").Object("activeQosConfig")
	turnedOff := is.String("configType") == "Passthrough" && was.String("configType") != "Passthrough"
	if declared := q.Active.Get().Classifiers; turnedOff && len(declared.Items) == 0 && !declared.Unknown {
		is["qosTrafficClassifiers"] = jsondoc.Array{}
	}
}
