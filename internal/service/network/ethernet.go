package network

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/oneview"
)

var (
	ethernetTypes = []string{"Tagged", "Untagged", "Tunnel", "ImageStreamer"}
	purposes      = []string{"General", "Management", "VMMigration", "FaultTolerance", "ISCSI"}
)

type ethernetModel struct {
	common
	NetworkType    types.String `tfsdk:"ethernet_network_type" ov:"ethernetNetworkType,fixed"`
	VLANID         types.Int64  `tfsdk:"vlan_id"               ov:"vlanId,fixed"`
	Purpose        types.String `tfsdk:"purpose"               ov:"purpose"`
	SmartLink      types.Bool   `tfsdk:"smart_link"            ov:"smartLink"`
	PrivateNetwork types.Bool   `tfsdk:"private_network"       ov:"privateNetwork"`
	SubnetURI      types.String `tfsdk:"subnet_uri"            ov:"subnetUri"`
	FabricURI      types.String `tfsdk:"fabric_uri"            ov:"fabricUri,readonly"`
}

func ethernet() lifecycle.Resource[*ethernetModel] {
	return lifecycle.Resource[*ethernetModel]{
		Name:  "ethernet_network",
		Kind:  oneview.EthernetNetworks,
		Links: bandwidthLinks,
		Harm:  inUse[*ethernetModel](),
		Build: lifecycle.Build[*ethernetModel]{
			Complete: lifecycle.Needs[*ethernetModel](jsondoc.Object{
				"ethernetNetworkType": "Tagged", "purpose": "General", "smartLink": false, "privateNetwork": false,
			}),
			Review: reviewVLAN,
		},
		Schema: schema.Schema{
			MarkdownDescription: "An Ethernet network.",
			Attributes: attrs.Join(commonAttributes("scopesuri"), attrs.Map{
				"ethernet_network_type": attrs.Enum("How frames are tagged. Default: `Tagged`. Changing it replaces the network.", ethernetTypes...),
				"vlan_id":               attrs.Count("VLAN ID of a tagged network. Changing it replaces the network."),
				"purpose":               attrs.Enum("What the network is used for. Default: `General`.", purposes...),
				"smart_link":            attrs.Bool("Whether the servers' links go down when all of the network's uplinks do. Default: `false`."),
				"private_network":       attrs.Bool("Whether servers on the network are kept from talking to each other. Default: `false`."),
				"subnet_uri":            attrs.URI("URI of the network's IPv4 subnet.", "/rest/id-pools/ipv4/subnets"),
				"fabric_uri":            attrs.ReadOnlyString("URI of the fabric that the network belongs to."),
			}),
			Blocks: bandwidthBlock(),
		},
	}
}

func reviewVLAN(
	_ context.Context, in lifecycle.Input[*ethernetModel], req lifecycle.Request, _ *diag.Diagnostics,
) error {
	if in.Undecided("ethernet_network_type") || req.Doc.String("ethernetNetworkType") != "Tagged" {
		return nil
	}
	return in.Requires(in.Declared.VLANID, "vlan_id", "a new tagged network")
}

func ethernetList() lookup.Plural {
	return lookup.Plural{
		Name: "ethernet_networks", Description: "Lists Ethernet networks.",
		Filters: []lookup.Filter{
			lookup.ByNumber("vlan_id", "vlanId", "Keeps those with this VLAN ID."),
			lookup.ByEnum("purpose", "purpose", "Keeps those with this purpose.", purposes...),
			lookup.ByEnum("ethernet_network_type", "ethernetNetworkType", "Keeps those whose frames are tagged in this way.", ethernetTypes...),
		},
		Summary: []string{
			"vlan_id", "ethernet_network_type", "purpose", "smart_link", "private_network", "subnet_uri", "status",
		},
	}
}
