package localstorage

import (
	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
)

// Resources lists the package's resources.
func Resources() []*lifecycle.Type {
	return []*lifecycle.Type{
		lifecycle.New(logicalJBOD()),
	}
}

// Actions lists the package's actions.
func Actions() []func() action.Action { return []func() action.Action{clearMetadataAction()} }

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{
		lookup.One(logicalJBOD(), lookup.Differences{
			Description: "Looks up a SAS logical JBOD, with its drives and the server profile that uses it.",
		}),
		lookup.Many(logicalJBOD(), logicalJBODList()),
		lookup.One(driveEnclosure(), lookup.Differences{
			Description: "Looks up a Synergy drive enclosure by name, serial number or URI, with its bays, its drives and which of them are free.",
		}),
		lookup.One(availableControllers(), lookup.Differences{
			Description: "Lists what a profile can ask of a server's storage controllers: their slots, families, modes and RAID levels, and their drives.",
		}),
		lookup.One(serverInventory(), lookup.Differences{
			Description: "Lists the storage controllers, drives and logical drives inside a server, as its iLO last reported them. It needs Gen10 or later.",
		}),
	}
}
