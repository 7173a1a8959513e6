package localstorage

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-oneview/internal/lifecycle"
)

// Resources lists the package's resources.
func Resources() []func() resource.Resource {
	return []func() resource.Resource{
		lifecycle.NewResource(logicalJBOD()),
		lifecycle.NewResource(profileStorage()),
	}
}

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{
		lifecycle.NewDataSource(logicalJBOD(), lifecycle.Differences{
			Description: "Looks up a SAS logical JBOD, with its drives and the server profile that uses it.",
		}),
		lifecycle.NewPlural(logicalJBOD(), logicalJBODList()),
		lifecycle.NewDataSource(driveEnclosure(), lifecycle.Differences{
			Description: "Looks up a Synergy drive enclosure by name, serial number or URI, with its bays, its drives and which of them are free.",
		}),
		lifecycle.NewDataSource(serverInventory(), lifecycle.Differences{
			Description: "Lists the storage controllers, drives and logical drives inside a server, as its iLO last reported them. It needs Gen10 or later.",
		}),
	}
}
