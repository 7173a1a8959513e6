package network

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

type fibreChannelModel struct {
	common
	FabricType              types.String `tfsdk:"fabric_type"               ov:"fabricType,fixed"`
	LinkStabilityTime       types.Int64  `tfsdk:"link_stability_time"       ov:"linkStabilityTime"`
	AutoLoginRedistribution types.Bool   `tfsdk:"auto_login_redistribution" ov:"autoLoginRedistribution"`
	ManagedSANURI           types.String `tfsdk:"managed_san_uri"           ov:"managedSanUri"`
}

func fibreChannel() *lifecycle.Definition[fibreChannelModel] {
	return &lifecycle.Definition[fibreChannelModel]{
		Name: "fc_network", Kind: FibreChannel, Links: bandwidthLinks, Harm: lifecycle.Harm[fibreChannelModel]{OfDestroy: removal[fibreChannelModel]},
		WireType: func(int) string { return "fc-networkV4" },
		Complete: lifecycle.Needs[fibreChannelModel](jsondoc.Object{
			"fabricType": "FabricAttach", "linkStabilityTime": jsondoc.Int(30), "autoLoginRedistribution": true,
		}),
		Schema: schema.Schema{
			MarkdownDescription: "A Fibre Channel network.",
			Attributes: attrs.Join(commonAttributes("scopesuri"), attrs.Map{
				"fabric_type": attrs.Enum("Whether the uplinks go to a SAN switch or straight to an array. Default: `FabricAttach`. Changing it replaces the network.",
					"FabricAttach", "DirectAttach"),
				"link_stability_time":       attrs.Count("Seconds that a link must be up before logins are spread to it. Default: `30`."),
				"auto_login_redistribution": attrs.Bool("Whether logins are spread over the uplinks automatically. Default: `true`."),
				"managed_san_uri":           attrs.URI("URI of the managed SAN that the network is part of."),
			}),
			Blocks: bandwidthBlock(),
		},
	}
}
