package network

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/oneview"
)

type fibreChannelModel struct {
	common
	FabricType              types.String `tfsdk:"fabric_type"               ov:"fabricType,fixed"`
	LinkStabilityTime       types.Int64  `tfsdk:"link_stability_time"       ov:"linkStabilityTime"`
	AutoLoginRedistribution types.Bool   `tfsdk:"auto_login_redistribution" ov:"autoLoginRedistribution"`
	ManagedSANURI           types.String `tfsdk:"managed_san_uri"           ov:"managedSanUri"`
}

func fibreChannel() lifecycle.Resource[*fibreChannelModel] {
	return lifecycle.Resource[*fibreChannelModel]{
		Name: "fc_network", Kind: oneview.FCNetworks, Links: bandwidthLinks, Harm: inUse[*fibreChannelModel](),
		Build: lifecycle.Build[*fibreChannelModel]{Complete: lifecycle.Needs[*fibreChannelModel](jsondoc.Object{
			"fabricType": "FabricAttach", "linkStabilityTime": jsondoc.Int(30), "autoLoginRedistribution": true,
		})},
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

type fcoeModel struct {
	common
	VLANID        types.Int64  `tfsdk:"vlanid"        ov:"vlanId,fixed"`
	FabricURI     types.String `tfsdk:"fabricuri"     ov:"fabricUri,readonly"`
	ManagedSANURI types.String `tfsdk:"managedsanuri" ov:"managedSanUri,readonly"`

	// The data source spells them with underscores.
	LookupVLANID        types.Int64  `tfsdk:"vlan_id"         ov:"vlanId"`
	LookupFabricURI     types.String `tfsdk:"fabric_uri"      ov:"fabricUri"`
	LookupManagedSANURI types.String `tfsdk:"managed_san_uri" ov:"managedSanUri"`
}

func fcoe() lifecycle.Resource[*fcoeModel] {
	vlanID := attrs.Count("VLAN ID. Changing it replaces the network.")
	vlanID.Required, vlanID.Optional, vlanID.Computed = true, false, false
	return lifecycle.Resource[*fcoeModel]{
		Name: "fcoe_network", Kind: oneview.FCoENetworks, Links: bandwidthLinks, Harm: inUse[*fcoeModel](),
		Schema: schema.Schema{
			MarkdownDescription: "A Fibre Channel over Ethernet network.",
			Attributes: attrs.Join(commonAttributes("scopesuri"), attrs.Map{
				"vlanid":        vlanID,
				"fabricuri":     attrs.ReadOnlyString("URI of the fabric that the network belongs to."),
				"managedsanuri": attrs.ReadOnlyString("URI of the managed SAN that the network is part of."),
			}),
			Blocks: bandwidthBlock(),
		},
	}
}

func fcoeDataSource() lookup.Differences {
	own := fcoe().Schema.Attributes
	return lookup.Differences{
		Description: "Looks up a Fibre Channel over Ethernet network.",
		Drop:        []string{"vlanid", "fabricuri", "managedsanuri"},
		Attributes: attrs.Map{
			"vlan_id": own["vlanid"], "fabric_uri": own["fabricuri"], "managed_san_uri": own["managedsanuri"],
		},
		Ignored: []string{"initial_scope_uris"},
	}
}
