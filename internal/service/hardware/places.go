package hardware

import (
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

type rackModel struct {
	lifecycle.Base
	Model        types.String `tfsdk:"model"         ov:"model"`
	PartNumber   types.String `tfsdk:"part_number"   ov:"partNumber"`
	SerialNumber types.String `tfsdk:"serial_number" ov:"serialNumber"`
	UHeight      types.Int64  `tfsdk:"u_height"      ov:"uHeight"`
	Height       types.Int64  `tfsdk:"height"        ov:"height"`
	Width        types.Int64  `tfsdk:"width"         ov:"width"`
	Depth        types.Int64  `tfsdk:"depth"         ov:"depth"`
	ThermalLimit types.Int64  `tfsdk:"thermal_limit" ov:"thermalLimit"`

	Mounts mapper.Blocks[rackMount] `tfsdk:"mount" ov:"rackMounts"`
}

type rackMount struct {
	DeviceURI types.String `tfsdk:"device_uri" ov:"mountUri,key"`
	TopUSlot  types.Int64  `tfsdk:"top_u_slot" ov:"topUSlot"`
	UHeight   types.Int64  `tfsdk:"u_height"   ov:"uHeight"`
	Location  types.String `tfsdk:"location"   ov:"location,default=CenterFront"`
}

func rack() lifecycle.Resource[*rackModel] {
	return lifecycle.Resource[*rackModel]{
		Name: "rack", Kind: oneview.Racks,
		Schema: schema.Schema{
			MarkdownDescription: "A rack, and where devices are mounted in it. It is only a record: a destroy leaves the devices alone.",
			Attributes: attrs.Join(lifecycle.Metadata("etag"), attrs.Map{
				"name":          attrs.Name("Name, unique on the appliance. Renaming keeps the URI."),
				"model":         attrs.String("Product name."),
				"part_number":   attrs.String("Part number."),
				"serial_number": attrs.String("Serial number."),
				"u_height":      attrs.Count("Height in rack units."),
				"height":        attrs.Count("Height in millimetres."),
				"width":         attrs.Count("Width in millimetres."),
				"depth":         attrs.Count("Depth in millimetres."),
				"thermal_limit": attrs.Count("Most heat that its devices may give off, in watts."),
			}),
			Blocks: attrs.Blocks{"mount": attrs.List("A device in the rack. It is known by `device_uri`.", attrs.Map{
				"device_uri": attrs.Required(attrs.URI("URI of an enclosure, a rack server or another device.")),
				"top_u_slot": attrs.MandatoryInt(attrs.Count("Highest unit that it fills. The lowest in the rack is 1.")),
				"u_height":   attrs.MandatoryInt(attrs.Count("Its height in rack units.")),
				"location":   attrs.Trimmed("Side of the rack, such as `CenterFront`."),
			}, nil)},
		},
	}
}

type dataCenterModel struct {
	lifecycle.Base
	Width              types.Int64  `tfsdk:"width"                      ov:"width"`
	Depth              types.Int64  `tfsdk:"depth"                      ov:"depth"`
	Voltage            types.Int64  `tfsdk:"default_power_line_voltage" ov:"defaultPowerLineVoltage"`
	DeratingType       types.String `tfsdk:"derating_type"              ov:"deratingType"`
	DeratingPercentage types.Number `tfsdk:"derating_percentage"        ov:"deratingPercentage,follows=derating_type"`
	Currency           types.String `tfsdk:"currency"                   ov:"currency"`
	PowerCost          types.Number `tfsdk:"cost_per_kilowatt_hour"     ov:"costPerKilowattHour"`
	CoolingCapacity    types.Int64  `tfsdk:"cooling_capacity"           ov:"coolingCapacity"`
	CoolingMultiplier  types.Number `tfsdk:"cooling_multiplier"         ov:"coolingMultiplier"`

	Racks mapper.Blocks[placedRack] `tfsdk:"rack" ov:"contents"`
}

type placedRack struct {
	URI      types.String `tfsdk:"rack_uri" ov:"resourceUri,key"`
	X        types.Number `tfsdk:"x"        ov:"x"`
	Y        types.Number `tfsdk:"y"        ov:"y"`
	Rotation types.Number `tfsdk:"rotation" ov:"rotation"`
}

func dataCenter() lifecycle.Resource[*dataCenterModel] {
	const longestSide = 50_000
	side := func(name string) schema.Int64Attribute {
		return attrs.MandatoryInt(attrs.Int(name+" in millimetres, up to 50,000.", int64validator.Between(1, longestSide)))
	}
	return lifecycle.Resource[*dataCenterModel]{
		Name: "datacenter", Kind: oneview.DataCenters,
		Schema: schema.Schema{
			MarkdownDescription: "A room, and where racks stand in it. It is only a record: a destroy leaves the racks alone.",
			Attributes: attrs.Join(lifecycle.Metadata("etag"), attrs.Map{
				"name":                       attrs.Name("Name, unique on the appliance. Renaming keeps the URI."),
				"width":                      side("Width"),
				"depth":                      side("Depth"),
				"default_power_line_voltage": attrs.Count("Voltage of its power lines."),
				"derating_type":              attrs.Enum("How far below their rated power the circuits are run.", "NaJp", "Custom", "None"),
				"derating_percentage":        attrs.Decimal("That margin, from 20 to 100, with `derating_type = \"Custom\"`."),
				"currency":                   attrs.Trimmed("Currency of the cost, such as `USD`."),
				"cost_per_kilowatt_hour":     attrs.Decimal("Cost of energy."),
				"cooling_capacity":           attrs.Count("Most heat that can be removed, in kilowatts."),
				"cooling_multiplier":         attrs.Decimal("Ratio of the cost of cooling to that of power."),
			}),
			Blocks: attrs.Blocks{"rack": attrs.List("A rack in the room. It is known by `rack_uri`.", attrs.Map{
				"rack_uri": attrs.Required(attrs.URI("URI of the rack.", oneview.Racks.Collection)),
				"x":        attrs.Decimal("Its place along the width, in millimetres."),
				"y":        attrs.Decimal("Its place along the depth, in millimetres."),
				"rotation": attrs.Decimal("How far it is turned, in degrees."),
			}, nil)},
		},
	}
}
