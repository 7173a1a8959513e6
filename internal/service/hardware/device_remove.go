package hardware

import (
	"cmp"
	"context"
	"fmt"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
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

// checkNoProfiles keeps the chosen servers from being removed from under their profiles.
func checkNoProfiles(ctx context.Context, c *client.Client, chosen func(server jsondoc.Object) bool) error {
	servers, err := c.Members(ctx, Servers)
	if err != nil {
		return fmt.Errorf("looking for server profiles that use it: %w", err)
	}
	var users []string
	for _, server := range servers {
		if uri := server.String("serverProfileUri"); uri != "" && chosen(server) {
			// The URI will do, if the profile cannot be read.
			profile, _ := c.Get(ctx, uri)
			users = append(users, fmt.Sprintf("%q, on %q", cmp.Or(profile.String("name"), uri), Name(server)))
		}
	}
	if len(users) == 0 {
		return nil
	}
	return fmt.Errorf("these server profiles still use it:\n\n%s\n\nNothing was removed. Destroy, move or unassign them first", lifecycle.Bullets(users))
}
