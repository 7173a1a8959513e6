// Package enclosure has enclosure groups, and the logical enclosures that are made from them.
package enclosure

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/lifecycle"
)

// Groups are the enclosure groups.
var Groups = client.Kind{Noun: "enclosure group", Collection: "/rest/enclosure-groups"}

// Resources lists the package's resources.
func Resources() []func() resource.Resource {
	return []func() resource.Resource{lifecycle.NewResource(group()), lifecycle.NewResource(logicalEnclosure())}
}

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{
		lifecycle.NewDataSource(group(), lifecycle.Differences{Description: "Looks up an enclosure group, the model for a set of frames and their interconnects."}),
		lifecycle.NewDataSource(logicalEnclosure(), logicalDifferences()),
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
