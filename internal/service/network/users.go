package network

import (
	"context"
	"slices"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
)

// connectedTo tells the profiles with a connection to a network, or to a set that holds it.
func connectedTo(ctx context.Context, c *client.Client, network jsondoc.Object) (inuse.Test, error) {
	uris := []string{network.String("uri")}
	sets, err := c.Members(ctx, Set)
	for _, set := range sets {
		if slices.Contains(set.Strings("networkUris"), uris[0]) {
			uris = append(uris, set.String("uri"))
		}
	}
	return func(profile oneview.Profile) bool {
		return slices.ContainsFunc(profile.Connections, func(connection oneview.Connection) bool {
			return slices.Contains(uris, connection.NetworkURI)
		})
	}, err
}
