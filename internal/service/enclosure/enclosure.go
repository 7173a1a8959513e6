// Package enclosure has enclosure groups, and the logical enclosures that are made from them.
package enclosure

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
)

// Resources lists the package's resources.
func Resources() []*lifecycle.Type {
	return []*lifecycle.Type{lifecycle.New(group()), lifecycle.New(logicalEnclosure())}
}

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{
		lookup.One(group(), lookup.Differences{
			Description: "Looks up an enclosure group, the model for a set of frames and their interconnects.",
		}),
		lookup.One(logicalEnclosure(), logicalDifferences()),
	}
}

// environment is what a logical enclosure takes from its group, and may have otherwise.
type environment struct {
	PowerMode   types.String `tfsdk:"power_mode"               ov:"powerMode"`
	Temperature types.String `tfsdk:"ambient_temperature_mode" ov:"ambientTemperatureMode"`
}

func environmentAttributes() attrs.Map {
	return attrs.Map{
		"power_mode":               attrs.Enum("Power redundancy of the frames.", "RedundantPowerFeed", "RedundantPowerSupply", "BasicPowerMode"),
		"ambient_temperature_mode": attrs.Caseless("Temperature range that the frames run in, such as `Standard`."),
	}
}
