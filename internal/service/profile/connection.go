package profile

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

const (
	userDefined  = "UserDefined"
	fibreChannel = "FibreChannel"
	macBytes     = 6
	wwnBytes     = 8
)

type connectionSettings struct {
	ComplianceControl types.String `tfsdk:"compliance_control" ov:"complianceControl,assigned"`
	Manage            types.Bool   `tfsdk:"manage_connections" ov:"manageConnections,implied,default=true"`
	ReapplyState      types.String `tfsdk:"reapply_state"      ov:"reapplyState"`

	Connections mapper.Blocks[connection] `tfsdk:"connections" ov:"connections"`
}

type connection struct {
	ID            types.Int64  `tfsdk:"id"             ov:"id,key,nonzero"`
	Name          types.String `tfsdk:"name"           ov:"name,key"`
	FunctionType  types.String `tfsdk:"function_type"  ov:"functionType,fixed"`
	NetworkURI    types.String `tfsdk:"network_uri"    ov:"networkUri"`
	NetworkName   types.String `tfsdk:"network_name"   ov:"networkName,readonly,follows=network_uri"`
	PortID        types.String `tfsdk:"port_id"        ov:"portId"`
	RequestedMbps types.String `tfsdk:"requested_mbps" ov:"requestedMbps"`
	RequestedVFs  types.String `tfsdk:"requested_vfs"  ov:"requestedVFs,default=0|Auto"`
	LAGName       types.String `tfsdk:"lag_name"       ov:"lagName"`
	IsolatedTrunk types.Bool   `tfsdk:"isolated_trunk" ov:"isolatedTrunk"`
	MACType       types.String `tfsdk:"mac_type"       ov:"macType,fixed,default=Virtual|Physical"`
	MAC           types.String `tfsdk:"mac"            ov:"mac,fixed,assigned"`
	WWPNType      types.String `tfsdk:"wwpn_type"      ov:"wwpnType,fixed,default=Virtual|Physical"`
	WWNN          types.String `tfsdk:"wwnn"           ov:"wwnn,fixed,assigned"`
	WWPN          types.String `tfsdk:"wwpn"           ov:"wwpn,fixed,assigned"`

	Managed          types.Bool   `tfsdk:"managed"                ov:"managed"`
	AllocatedMbps    types.Int64  `tfsdk:"allocated_mbps"         ov:"allocatedMbps,follows=requested_mbps|network_uri|port_id"`
	AllocatedVFs     types.Int64  `tfsdk:"allocated_vfs"          ov:"allocatedVFs,follows=requested_vfs"`
	MaximumMbps      types.Int64  `tfsdk:"maximum_mbps"           ov:"maximumMbps,follows=network_uri"`
	InterconnectURI  types.String `tfsdk:"interconnect_uri"       ov:"interconnectUri,follows=port_id"`
	InterconnectPort types.Int64  `tfsdk:"interconnect_port"      ov:"interconnectPort,follows=port_id"`
	PrivateVLANType  types.String `tfsdk:"private_vlan_port_type" ov:"privateVlanPortType,follows=network_uri"`
	State            types.String `tfsdk:"state"                  ov:"state,volatile"`
	Status           types.String `tfsdk:"status"                 ov:"status,volatile"`

	Boot mapper.Block[connectionBoot] `tfsdk:"boot" ov:"boot"`
	IPv4 mapper.Block[ipv4]           `tfsdk:"ipv4" ov:"ipv4"`
}

type ipv4 struct {
	Source     types.String `tfsdk:"ip_address_source" ov:"ipAddressSource"`
	Address    types.String `tfsdk:"ip_address"        ov:"ipAddress,follows=ip_address_source"`
	SubnetMask types.String `tfsdk:"subnet_mask"       ov:"subnetMask,follows=ip_address_source"`
	Gateway    types.String `tfsdk:"gateway"           ov:"gateway,follows=ip_address_source"`
}

var networkCollections = []string{
	oneview.EthernetNetworks.Collection, oneview.NetworkSets.Collection, oneview.FCNetworks.Collection,
	oneview.FCoENetworks.Collection, "/rest/roce-networks",
}

func (v variant) connectionSettingsBlock() schema.Block {
	return attrs.Single("Network connections.",
		attrs.Join(v.compliance(), v.reapplyState(), attrs.If(v.template, attrs.Map{
			"manage_connections": attrs.Bool("Whether the template decides its profiles' connections. Declaring one implies it."),
		})), attrs.Blocks{
			"connections": attrs.List("A connection. It is known by `id`, or else by `name`: give it an `id`, so that it keeps its addresses when it is renamed. "+
				"`connections {}` alone removes all of them.", v.connectionAttributes(), attrs.Blocks{"boot": v.connectionBootBlock(), "ipv4": ipv4Block()}),
		})
}

func (v variant) connectionAttributes() attrs.Map {
	shared := attrs.Map{
		"id":   attrs.ElementID("Number of the connection. Unset, the appliance picks one."),
		"name": attrs.Trimmed("Name of the connection."),
		"function_type": attrs.Enum("What the server sees. Unset, it follows from the network. FCoE is `FibreChannel`. It cannot change.",
			"Ethernet", fibreChannel, "iSCSI"),
		"network_uri":    attrs.URI("URI of the network or network set.", networkCollections...),
		"port_id":        attrs.Spelt("Adapter port, such as `Mezz 3:1-a`. It also takes `Mezz 3:1`, `Auto` or `None`, which stay as typed.", attrs.Capitalised, isOnPort),
		"requested_mbps": attrs.Digits("Bandwidth to reserve, in Mb/s. Fibre Channel also takes `Auto`. Unset, it is the network's typical bandwidth.", "Auto"),
		"requested_vfs":  attrs.Digits("Number of SR-IOV virtual functions, or `Auto`.", "Auto"),
		"lag_name":       attrs.Trimmed("Link aggregation group, such as `LAG1`. Two connections with the same name are joined."),
		"isolated_trunk": attrs.Bool("Whether primary private VLAN tags are translated to the isolated VLAN's."),
	}
	if v.template {
		return attrs.Join(shared, attrs.Map{
			"mac_type":     attrs.UnusedString("Where the MAC address comes from, which only a profile's connection can say."),
			"network_name": attrs.UnusedString("Name of the network."),
		})
	}
	// The legacy provider calls it computed, but accepts it, and its own example sets it.
	managed := attrs.Bool("Whether OneView configures the connection." + attrs.IgnoredNote)
	managed.Validators = append(managed.Validators, attrs.Ignored{})
	return attrs.Join(shared, attrs.Map{
		"mac_type":               attrs.Enum("Where the MAC address comes from. Setting `mac` implies `UserDefined`. It cannot change.", "Virtual", "Physical", userDefined),
		"mac":                    attrs.Address("MAC address. It cannot change.", macBytes),
		"wwpn_type":              attrs.Enum("Where the WWNs come from. Setting `wwpn` or `wwnn` implies `UserDefined`. It cannot change.", "Virtual", "Physical", userDefined),
		"wwnn":                   attrs.Address("World wide node name. It cannot change.", wwnBytes),
		"wwpn":                   attrs.Address("World wide port name. It cannot change.", wwnBytes),
		"network_name":           attrs.ReadOnlyString("Name of the network, where the appliance reports it."),
		"managed":                managed,
		"allocated_mbps":         attrs.ReadOnlyInt("Bandwidth reserved, in Mb/s."),
		"allocated_vfs":          attrs.ReadOnlyInt("Number of virtual functions given."),
		"maximum_mbps":           attrs.ReadOnlyInt("Most bandwidth that it may use, in Mb/s."),
		"interconnect_uri":       attrs.ReadOnlyString("URI of the interconnect that it goes through."),
		"interconnect_port":      attrs.IgnoredInt("Downlink port on that interconnect."),
		"private_vlan_port_type": attrs.ReadOnlyString("Role of the port in a private VLAN."),
		"state":                  attrs.ReadOnlyString("Whether it is `Deployed` or only `Reserved`."),
		"status":                 attrs.ReadOnlyString("Health of the connection."),
	})
}

// isOnPort allows for the appliance resolving Auto, or a port, to one function.
func isOnPort(typed, reply string) bool {
	return typed == "Auto" && reply != "None" || strings.HasPrefix(reply, typed+"-")
}

func ipv4Block() schema.Block {
	return attrs.Single("IPv4 address for an iSCSI boot.", attrs.Map{
		"ip_address_source": attrs.Enum("Where the address comes from.", "DHCP", "SubnetPool", userDefined),
		"ip_address":        attrs.Trimmed("The address."),
		"subnet_mask":       attrs.Trimmed("Subnet mask."),
		"gateway":           attrs.Trimmed("Address of the gateway."),
	}, nil)
}
