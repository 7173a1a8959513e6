// Package interconnect has a frame's Ethernet, Fibre Channel and SAS
// interconnects, their groups and their uplinks.
package interconnect

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/lifecycle"
)

// The kinds that other packages refer to.
var (
	Groups            = client.Kind{Noun: "logical interconnect group", Collection: "/rest/logical-interconnect-groups"}
	SASGroups         = client.Kind{Noun: "SAS logical interconnect group", Collection: "/rest/sas-logical-interconnect-groups"}
	LogicalEnclosures = client.Kind{Noun: "logical enclosure", Collection: "/rest/logical-enclosures"}
)

var (
	moduleTypes             = client.Kind{Noun: "interconnect type", Collection: "/rest/interconnect-types"}
	sasModuleTypes          = client.Kind{Noun: "SAS interconnect type", Collection: "/rest/sas-interconnect-types"}
	logicalInterconnects    = client.Kind{Noun: "logical interconnect", Collection: "/rest/logical-interconnects", Aliases: legacyIDs}
	sasLogicalInterconnects = client.Kind{Noun: "SAS logical interconnect", Collection: "/rest/sas-logical-interconnects"}
	uplinkSets              = client.Kind{Noun: "uplink set", Collection: "/rest/uplink-sets"}
)

// Resources lists the package's resources.
func Resources() []func() resource.Resource {
	return []func() resource.Resource{
		lifecycle.NewResource(group()), lifecycle.NewResource(sasGroup()), lifecycle.NewResource(logicalInterconnect()), lifecycle.NewResource(uplinkSet()),
	}
}

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{
		groupLookup(), logicalInterconnectLookup(), uplinkSetLookup(), moduleLookup(), moduleTypeLookup(), relativeValue(),
		lifecycle.NewDataSource(sasGroup(), lifecycle.Differences{Description: "Looks up a SAS logical interconnect group."}),
		lifecycle.NewDataSource(sasLogicalInterconnect(), lifecycle.Differences{
			Description: "Looks up a SAS logical interconnect: the SAS modules of one frame, and the drive enclosures that they reach.",
		}),
	}
}
