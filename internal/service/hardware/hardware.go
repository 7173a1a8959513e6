// Package hardware has servers, their types and their power, and the enclosures
// and rack managers that hold them.
package hardware

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-oneview/internal/lifecycle"
)

// Resources lists the package's resources.
func Resources() []func() resource.Resource {
	return []func() resource.Resource{
		lifecycle.NewResource(managedServer()),
		lifecycle.NewResource(managedEnclosure()),
		lifecycle.NewResource(rackManager()),
	}
}

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{
		lifecycle.NewDataSource(server(), lifecycle.Differences{Description: "Looks up a blade or rack server.", Ignored: []string{"initial_scope_uris"}}),
		lifecycle.NewPlural(server(), serverList()),
		lifecycle.NewDataSource(serverType(), lifecycle.Differences{
			Description: "Looks up a server hardware type: a server model with a given set of adapters.", Ignored: []string{"platform"},
		}),
		lifecycle.NewDataSource(managedEnclosure(), enclosureLookup()),
		lifecycle.NewDataSource(rackManager(), rackManagerLookup()),
	}
}
