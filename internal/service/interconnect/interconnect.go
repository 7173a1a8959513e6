// Package interconnect has the SAS interconnects that join a Synergy frame's
// servers to its drive enclosures.
package interconnect

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-oneview/internal/lifecycle"
)

// Resources lists the package's resources.
func Resources() []func() resource.Resource {
	return []func() resource.Resource{lifecycle.NewResource(sasGroup())}
}

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{
		lifecycle.NewDataSource(sasGroup(), lifecycle.Differences{Description: "Looks up a SAS logical interconnect group."}),
		lifecycle.NewDataSource(sasLogicalInterconnect(), lifecycle.Differences{
			Description: "Looks up a SAS logical interconnect: the SAS modules of one frame, and the drive enclosures that they reach.",
		}),
	}
}
