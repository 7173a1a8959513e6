package hypervisor

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/mapper"
)

type virtualSwitch struct {
	Name        types.String `tfsdk:"name"                ov:"name,key"`
	Type        types.String `tfsdk:"virtual_switch_type" ov:"virtualSwitchType"`
	Version     types.String `tfsdk:"version"             ov:"version"`
	NetworkURIs types.List   `tfsdk:"network_uris"        ov:"networkUris"`
	Action      types.String `tfsdk:"action"              ov:"action"`

	PortGroups mapper.Blocks[portGroup]    `tfsdk:"virtual_switch_port_groups" ov:"virtualSwitchPortGroups"`
	Uplinks    mapper.Blocks[switchUplink] `tfsdk:"virtual_switch_uplinks"     ov:"virtualSwitchUplinks"`
}

type portGroup struct {
	Name        types.String `tfsdk:"name"         ov:"name,key"`
	VLAN        types.String `tfsdk:"vlan"         ov:"vlan"`
	NetworkURIs types.List   `tfsdk:"network_uris" ov:"networkUris"`
	Action      types.String `tfsdk:"action"       ov:"action"`

	Ports mapper.Blocks[kernelPort] `tfsdk:"virtual_switch_ports" ov:"virtualSwitchPorts"`
}

type kernelPort struct {
	Purposes types.List   `tfsdk:"virtual_port_purpose" ov:"virtualPortPurpose"`
	DHCP     types.Bool   `tfsdk:"dhcp"                 ov:"dhcp"`
	Address  types.String `tfsdk:"ip_address"           ov:"ipAddress"`
	Mask     types.String `tfsdk:"subnet_mask"          ov:"subnetMask"`
	Action   types.String `tfsdk:"action"               ov:"action"`
}

type switchUplink struct {
	Name   types.String `tfsdk:"name"   ov:"name,key"`
	Active types.Bool   `tfsdk:"active" ov:"active"`
	MAC    types.String `tfsdk:"mac"    ov:"mac"`
	NIC    types.String `tfsdk:"vmnic"  ov:"vmnic"`
	Action types.String `tfsdk:"action" ov:"action"`
}

func actionAttribute() schema.StringAttribute {
	return attrs.Caseless("What OneView is to do with it, which is `NONE` in all of HPE's samples.")
}

func virtualSwitchesBlock() schema.ListNestedBlock {
	networks := attrs.ListOf(attrs.URI("URIs of the networks and network sets that it carries."))
	ports := attrs.List("A port of the hosts themselves.", attrs.Map{
		"virtual_port_purpose": attrs.ListOf(attrs.Caseless("What the port is used for, such as `Management`.")),
		"dhcp":                 attrs.Bool("Whether it gets its address by DHCP."),
		"ip_address":           attrs.Trimmed("Its address."),
		"subnet_mask":          attrs.Trimmed("Its subnet mask."),
		"action":               actionAttribute(),
	}, nil)
	return attrs.List("A virtual switch on each host. It is known by `name`.", attrs.Map{
		"name":                attrs.Trimmed("Name of the switch."),
		"virtual_switch_type": attrs.Enum("Kind of switch.", switchTypes...),
		"version":             attrs.Trimmed("Version of a distributed switch."),
		"network_uris":        networks,
		"action":              actionAttribute(),
	}, attrs.Blocks{
		"virtual_switch_port_groups": attrs.List("A port group. It is known by `name`.", attrs.Map{
			"name":         attrs.Trimmed("Name of the port group."),
			"vlan":         attrs.Trimmed("Its VLAN ID, or `0` for none."),
			"network_uris": networks,
			"action":       actionAttribute(),
		}, attrs.Blocks{"virtual_switch_ports": ports}),
		"virtual_switch_uplinks": attrs.List("An uplink. It is known by `name`.", attrs.Map{
			"name":   attrs.Caseless("Port of the server, such as `Mezz 3:1-c`."),
			"active": attrs.Bool("Whether the uplink is active."),
			"mac":    attrs.Caseless("MAC address of the port."),
			"vmnic":  attrs.Trimmed("The hypervisor's name for the port."),
			"action": actionAttribute(),
		}, nil),
	})
}
