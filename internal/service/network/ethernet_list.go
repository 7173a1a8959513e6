package network

import "terraform-provider-oneview/internal/lifecycle"

func ethernetList() lifecycle.Plural {
	return lifecycle.Plural{
		Name: "ethernet_networks", Description: "Lists Ethernet networks.",
		Filters: []lifecycle.Filter{
			lifecycle.ByNumber("vlan_id", "vlanId", "Keeps those with this VLAN ID."),
			lifecycle.ByEnum("purpose", "purpose", "Keeps those with this purpose.", purposes...),
			lifecycle.ByEnum("ethernet_network_type", "ethernetNetworkType", "Keeps those whose frames are tagged in this way.", ethernetTypes...),
		},
		Summary: []string{"vlan_id", "ethernet_network_type", "purpose", "smart_link", "private_network", "subnet_uri", "status"},
	}
}
