// Package hardware has servers, their types and their power, and the enclosures,
// rack managers, racks and rooms that hold them.
package hardware

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
)

// Resources lists the package's resources.
func Resources() []*lifecycle.Type {
	return []*lifecycle.Type{
		lifecycle.New(managedServer()),
		lifecycle.New(managedEnclosure()),
		lifecycle.New(rackManager()),
		lifecycle.New(namedServerType()),
		lifecycle.New(rack()),
		lifecycle.New(dataCenter()),
	}
}

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{
		lookup.One(server(), lookup.Differences{
			Description: "Looks up a blade or rack server.", Ignored: []string{"initial_scope_uris"},
		}),
		lookup.Many(server(), serverList()),
		lookup.One(serverType(), lookup.Differences{
			Description: "Looks up a server hardware type: a server model with a given set of adapters.",
			Ignored:     []string{"platform"},
		}),
		lookup.One(managedEnclosure(), enclosureLookup()),
		lookup.One(rack(), lookup.Differences{Description: "Looks up a rack."}),
		lookup.One(dataCenter(), lookup.Differences{Description: "Looks up a data center."}),
		lookup.OneBy(rackManager(), findRackManager, rackManagerLookup()),
	}
}
