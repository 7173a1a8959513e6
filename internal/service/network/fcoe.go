package network

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/lifecycle"
)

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

func fcoe() *lifecycle.Definition[fcoeModel] {
	vlanID := attrs.Count("VLAN ID. Changing it replaces the network.")
	vlanID.Required, vlanID.Optional, vlanID.Computed = true, false, false
	return &lifecycle.Definition[fcoeModel]{
		Name: "fcoe_network", Kind: FCoE, Links: bandwidthLinks, Harm: lifecycle.Harm[fcoeModel]{OfDestroy: removal[fcoeModel]},
		WireType: func(int) string { return "fcoe-networkV4" },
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

func fcoeDataSource() lifecycle.Differences {
	resource := fcoe().Schema.Attributes
	return lifecycle.Differences{
		Description: "Looks up a Fibre Channel over Ethernet network.",
		Drop:        []string{"vlanid", "fabricuri", "managedsanuri"},
		Attributes:  attrs.Map{"vlan_id": resource["vlanid"], "fabric_uri": resource["fabricuri"], "managed_san_uri": resource["managedsanuri"]},
		Ignored:     []string{"initial_scope_uris"},
	}
}
