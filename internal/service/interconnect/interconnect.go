// Package interconnect has a frame's Ethernet, Fibre Channel and SAS
// interconnects, their groups and their uplinks.
package interconnect

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
)

// Resources lists the package's resources.
func Resources() []*lifecycle.Type {
	return []*lifecycle.Type{
		lifecycle.New(group()), lifecycle.New(sasGroup()), lifecycle.New(logicalInterconnect()), lifecycle.New(uplinkSet()),
		lifecycle.New(port()),
	}
}

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{
		groupLookup(), logicalInterconnectLookup(), uplinkSetLookup(), moduleLookup(), moduleTypeLookup(), relativeValue(),
		lookup.One(sasGroup(), lookup.Differences{Description: "Looks up a SAS logical interconnect group."}),
		lookup.One(sasLogicalInterconnect(), lookup.Differences{
			Description: "Looks up a SAS logical interconnect: the SAS modules of one frame, and the drive enclosures that they reach.",
		}),
	}
}

// find looks up what an argument names, and blames that for an error.
func find(ctx context.Context, c *client.Client, argument, typed string, kinds ...client.Kind) (jsondoc.Object, error) {
	doc, err := lifecycle.FindAmong(ctx, c, typed, kinds...)
	if err != nil {
		return nil, &lifecycle.ArgumentError{Argument: argument, Err: err}
	}
	return doc, nil
}
