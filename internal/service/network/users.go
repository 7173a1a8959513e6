package network

import (
	"context"
	"slices"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

// connectedTo tells the profiles with a connection to a network, or to a set that holds it.
func connectedTo(ctx context.Context, c *client.Client, network jsondoc.Object) (func(profile jsondoc.Object) bool, error) {
	uris := []string{network.String("uri")}
	sets, err := c.Members(ctx, Set)
	for _, set := range sets {
		if slices.Contains(set.Strings("networkUris"), uris[0]) {
			uris = append(uris, set.String("uri"))
		}
	}
	return func(profile jsondoc.Object) bool {
		return slices.ContainsFunc(profile.Object("connectionSettings").Objects("connections"), func(connection jsondoc.Object) bool {
			return slices.Contains(uris, connection.String("networkUri"))
		})
	}, err
}
