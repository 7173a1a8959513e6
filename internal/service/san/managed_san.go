package san

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

type managedSANModel struct {
	lifecycle.Base
	ManagerURI      types.String `tfsdk:"san_manager_uri"  ov:"deviceManagerUri"`
	ManagerName     types.String `tfsdk:"san_manager_name" ov:"deviceManagerName"`
	SANType         types.String `tfsdk:"san_type"         ov:"sanType"`
	Imported        types.Bool   `tfsdk:"imported"         ov:"imported"`
	PrincipalSwitch types.String `tfsdk:"principal_switch" ov:"principalSwitch"`
	ZoningState     types.String `tfsdk:"zoning_state"     ov:"zoningState"`
	ZoningPolicy    types.String `tfsdk:"zoning_policy"    ov:"sanPolicy.zoningPolicy"`

	Networks mapper.Blocks[associatedNetwork] `tfsdk:"associated_networks" ov:"associatedNetworks"`
}

type associatedNetwork struct {
	Name types.String `tfsdk:"name" ov:"name"`
	URI  types.String `tfsdk:"uri"  ov:"uri"`
}

func managedSANDataSource() func() datasource.DataSource {
	return lifecycle.NewDataSource(&lifecycle.Definition[managedSANModel]{
		Name: "managed_san", Kind: managedSANs,
		Schema: schema.Schema{
			Attributes: attrs.Join(metadata("category", "created", "modified", "etag", "state", "status"), attrs.Map{
				"name":             attrs.ReadOnlyString("Name of the SAN."),
				"san_manager_uri":  attrs.ReadOnlyString("URI of the SAN manager that discovered it."),
				"san_manager_name": attrs.ReadOnlyString("Name of that SAN manager."),
				"san_type":         attrs.ReadOnlyString("Kind of SAN, such as `Fabric`."),
				"imported":         attrs.ReadOnlyBool("Whether it comes from a SAN manager, and not from OneView itself."),
				"principal_switch": attrs.ReadOnlyString("WWN of its principal switch."),
				"zoning_state":     attrs.ReadOnlyString("Whether it is zoned."),
				"zoning_policy":    attrs.ReadOnlyString("How OneView zones it, such as `NoZoning` or `SingleInitiatorAllTargets`."),
			}),
			Blocks: attrs.Blocks{"associated_networks": attrs.List("The networks that are part of it.", attrs.Map{
				"name": attrs.ReadOnlyString("Name of the network."),
				"uri":  attrs.ReadOnlyString("URI of the network."),
			}, nil)},
		},
	}, lifecycle.Differences{Description: "Looks up a SAN that a SAN manager has discovered, for the `managed_san_uri` of a Fibre Channel or FCoE network."})
}
