package hardware

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

// Types are the server hardware types.
var Types = client.Kind{Noun: "server hardware type", Collection: "/rest/server-hardware-types"}

type serverTypeModel struct {
	lifecycle.Base
	Description types.String `tfsdk:"description" ov:"description"`
	Family      types.String `tfsdk:"family"      ov:"family"`
	Model       types.String `tfsdk:"model"       ov:"model"`
	Platform    types.String `tfsdk:"platform"    ov:"platform"`

	Storage mapper.Block[storageCapability] `tfsdk:"storage_capability" ov:"storageCapabilities"`
}

type storageCapability struct {
	ControllerModes   types.Set   `tfsdk:"controller_modes"   ov:"controllerModes"`
	DriveTechnologies types.Set   `tfsdk:"drive_technologies" ov:"driveTechnologies"`
	RAIDLevels        types.Set   `tfsdk:"raid_levels"        ov:"raidLevels"`
	MaximumDrives     types.Int64 `tfsdk:"maximum_drives"     ov:"maximumDrives"`
}

func serverType() *lifecycle.Definition[serverTypeModel] {
	return &lifecycle.Definition[serverTypeModel]{Name: "server_hardware_type", Kind: Types, Schema: schema.Schema{
		Attributes: attrs.Join(lifecycle.Metadata("category", "etag"), attrs.Map{
			"name":        attrs.Name("Name of the type."),
			"description": attrs.ReadOnlyString("Description of the type."),
			"family":      attrs.ReadOnlyString("System ROM family, such as `I42`."),
			"model":       attrs.ReadOnlyString("Product name."),
			"platform":    attrs.ReadOnlyString("Kind of server, such as `BladeServer` or `RackServer`."),
		}),
		Blocks: attrs.Blocks{"storage_capability": attrs.Single("What the embedded storage controller supports.", attrs.Map{
			"controller_modes":   attrs.SetOf(attrs.ReadOnlyString("Controller modes.")),
			"drive_technologies": attrs.SetOf(attrs.ReadOnlyString("Kinds of drive.")),
			"raid_levels":        attrs.SetOf(attrs.ReadOnlyString("RAID levels.")),
			"maximum_drives":     attrs.ReadOnlyInt("Most drives that the server holds."),
		}, nil)},
	}}
}
