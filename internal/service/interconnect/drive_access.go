package interconnect

import (
	"context"
	"fmt"
	"slices"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

var jbods = client.Kind{Noun: "SAS logical JBOD", Collection: "/rest/sas-logical-jbods"}

// CheckJBODsStay refuses to apply its group to a logical enclosure, if that takes the
// SAS logical interconnect from a frame that has JBODs. Their data would go with it.
func CheckJBODsStay(ctx context.Context, c *client.Client, enclosure jsondoc.Object) error {
	doomed, err := unmappedSAS(ctx, c, enclosure)
	var all []jsondoc.Object
	if err == nil && len(doomed) > 0 {
		all, err = c.Members(ctx, jbods)
	}
	if err != nil {
		return fmt.Errorf("checking that its JBODs would stay: %w", client.Aside(err))
	}
	var names []string
	for _, jbod := range all {
		if slices.Contains(doomed, jbod.String("sasLogicalInterconnectUri")) {
			names = append(names, fmt.Sprintf("%q", jbod.String("name")))
		}
	}
	if len(names) == 0 {
		return nil
	}
	slices.Sort(names)
	return fmt.Errorf("its enclosure group has no SAS logical interconnect group for the frames of these JBODs:\n\n%s\n\n"+
		"Nothing was changed. Put the bay mappings back, or delete the JBODs first", lifecycle.Bullets(names))
}

// unmappedSAS returns a logical enclosure's SAS logical interconnects that its group has no place for.
func unmappedSAS(ctx context.Context, c *client.Client, enclosure jsondoc.Object) (uris []string, _ error) {
	for _, uri := range enclosure.Strings("logicalInterconnectUris") {
		if _, isSAS := sasLogicalInterconnects.URI(uri); !isSAS {
			continue
		}
		interconnect, err := c.Get(ctx, uri)
		if err != nil {
			return nil, err
		}
		group, err := c.Get(ctx, enclosure.String("enclosureGroupUri"))
		if err != nil {
			return nil, err
		}
		frame := 1 + slices.IndexFunc(enclosure.Strings("enclosureUris"), func(frame string) bool {
			return slices.Contains(interconnect.Strings("enclosureUris"), frame)
		})
		if !slices.ContainsFunc(group.Objects("interconnectBayMappings"), func(mapping jsondoc.Object) bool {
			_, isSAS := SASGroups.URI(mapping.String("logicalInterconnectGroupUri"))
			index := mapping.Int("enclosureIndex")
			return isSAS && (index <= 0 || index == int64(frame))
		}) {
			uris = append(uris, uri)
		}
	}
	return uris, nil
}
