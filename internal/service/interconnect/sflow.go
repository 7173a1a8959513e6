package interconnect

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/mapper"
)

type sflowSettings struct {
	section
	// It is a string in the resource and a boolean in the data source.
	Enabled types.String `tfsdk:"enabled" ov:"enabled,bool,default=false"`

	Agents     mapper.Blocks[sflowAgent]     `tfsdk:"sflow_agents"     ov:"sflowAgents"`
	Collectors mapper.Blocks[sflowCollector] `tfsdk:"sflow_collectors" ov:"sflowCollectors"`
	Network    mapper.Block[sflowNetwork]    `tfsdk:"sflow_network"    ov:"sflowNetwork"`
	Ports      mapper.Blocks[sflowPort]      `tfsdk:"sflow_ports"      ov:"sflowPorts"`
}

type sflowAgent struct {
	EnclosureIndex types.Int64  `tfsdk:"enclosure_index" ov:"enclosureIndex,qualifier"`
	Bay            types.Int64  `tfsdk:"bay_number"      ov:"bayNumber,key,nonzero"`
	AddressMode    types.String `tfsdk:"ip_mode"         ov:"ipMode"`
	Address        types.String `tfsdk:"ip_addr"         ov:"ipAddr"`
	SubnetMask     types.String `tfsdk:"subnet_mask"     ov:"subnetMask"`
	Status         types.String `tfsdk:"status"          ov:"status"`
}

type sflowCollector struct {
	ID           types.Int64  `tfsdk:"collector_id"      ov:"collectorId,key,nonzero"`
	Name         types.String `tfsdk:"name"              ov:"name,key"`
	Enabled      types.Bool   `tfsdk:"collector_enabled" ov:"collectorEnabled"`
	Address      types.String `tfsdk:"ip_address"        ov:"ipAddress"`
	Port         types.Int64  `tfsdk:"port"              ov:"port"`
	DatagramSize types.Int64  `tfsdk:"max_datagram_size" ov:"maxDatagramSize"`
	HeaderSize   types.Int64  `tfsdk:"max_header_size"   ov:"maxHeaderSize"`
}

type sflowNetwork struct {
	URI    types.String `tfsdk:"uri"     ov:"uri"`
	Name   types.String `tfsdk:"name"    ov:"name"`
	VLANID types.Int64  `tfsdk:"vlan_id" ov:"vlanId"`
}

type sflowPort struct {
	EnclosureIndex types.Int64  `tfsdk:"enclosure_index" ov:"enclosureIndex,qualifier"`
	Bay            types.Int64  `tfsdk:"bay_number"      ov:"bayNumber,qualifier"`
	Name           types.String `tfsdk:"port_name"       ov:"portName,key"`
	Module         types.String `tfsdk:"icm_name"        ov:"icmName"`
	CollectorID    types.Int64  `tfsdk:"collector_id"    ov:"collectorId"`
}

func sflowBlock() schema.Block {
	enabled := attrs.Choice("Whether traffic is sampled.", "true", "false")
	enabled.Computed = true
	frame, bay := attrs.Int("Number of the frame within the group."), attrs.Count("Number of the interconnect bay.")
	return attrs.Single("Sampling of traffic with sFlow.", sectionAttributes("", attrs.Map{"enabled": enabled}), attrs.Blocks{
		"sflow_agents": attrs.List("The agent of one module. It is known by `enclosure_index` and `bay_number`.", attrs.Map{
			"enclosure_index": frame, "bay_number": bay,
			"ip_mode":     suchAs("Where its address comes from", "IpPool"),
			"ip_addr":     attrs.Trimmed("Its IP address."),
			"subnet_mask": attrs.Trimmed("Its subnet mask."),
			"status":      attrs.IgnoredString("Its health."),
		}, nil),
		"sflow_collectors": attrs.List("A receiver of samples. It is known by `collector_id`, or else by `name`.", attrs.Map{
			"collector_id":      attrs.Count("Number of the collector."),
			"name":              attrs.Trimmed("Name of the collector."),
			"collector_enabled": attrs.Bool("Whether it gets samples."),
			"ip_address":        attrs.Trimmed("Its IP address."),
			"port":              attrs.Count("Its UDP port."),
			"max_datagram_size": attrs.Count("Largest datagram that it is sent, in bytes."),
			"max_header_size":   attrs.Count("How much of a sampled packet it is sent, in bytes."),
		}, nil),
		"sflow_network": attrs.Single("The network on which samples are sent.", attrs.Map{
			"uri":     attrs.URI("URI of the network.", ethernetNetworks),
			"name":    attrs.Trimmed("Name of the network."),
			"vlan_id": attrs.Count("VLAN ID of the network."),
		}, nil),
		"sflow_ports": attrs.List("A port that is sampled. It is known by `enclosure_index`, `bay_number` and `port_name`.", attrs.Map{
			"enclosure_index": frame, "bay_number": bay,
			"port_name":    attrs.Caseless("Name of the port, such as `Q1`."),
			"icm_name":     attrs.String("Name of the module."),
			"collector_id": attrs.Count("Number of the collector that gets its samples."),
		}, nil),
	})
}
