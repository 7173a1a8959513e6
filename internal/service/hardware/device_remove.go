package hardware

import (
	"cmp"
	"context"
	"fmt"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

// letsGo reports whether a destroy leaves the hardware, and says so.
func (d device[M]) letsGo(change *lifecycle.Change[M], discovered bool) bool {
	switch {
	case discovered:
		change.Warn("it stays on the appliance", "OneView finds this kind of hardware by itself, so Terraform only stops managing it.")
	case len(accessOf(change.Prior).hosts) == 0:
		change.Warn("it stays on the appliance", "The resource has no "+d.hostArgument+", so Terraform only stops managing the hardware.")
	default:
		return false
	}
	return true
}

// removalImpact lists the profiles on the chosen servers. OneView does not remove
// hardware from under them, so no consent will do.
func removalImpact(ctx context.Context, c *client.Client, chosen func(oneview.Server) bool) (harm impact.Impact, _ error) {
	servers, err := serversWhere(ctx, c, chosen)
	if err != nil {
		return nil, fmt.Errorf("looking for server profiles that use it: %w", err)
	}
	for _, server := range servers {
		if server.ProfileURI == "" {
			continue
		}
		// The URI will do, if the profile cannot be read.
		profile, _ := c.Get(ctx, server.ProfileURI)
		harm = append(harm, impact.Item{
			Kind: impact.CutOff, What: fmt.Sprintf("server profile %q, on %q", cmp.Or(profile.String("name"), server.ProfileURI), server.Label()),
			Why: "OneView removes that server only once the profile has left it", Instead: "Destroy, move or unassign those profiles first",
		})
	}
	return harm, nil
}

func serversWhere(ctx context.Context, c *client.Client, chosen func(oneview.Server) bool) (servers []oneview.Server, _ error) {
	docs, err := c.Members(ctx, Servers)
	if err != nil {
		return nil, err
	}
	for _, doc := range docs {
		server, err := jsondoc.View[oneview.Server](doc)
		if err != nil {
			return nil, err
		}
		if chosen(server) {
			servers = append(servers, server)
		}
	}
	return servers, nil
}
