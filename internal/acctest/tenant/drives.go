package tenant

import (
	"cmp"
	"context"
	"net/http"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// A controller is one on which a test has built logical drives. They outlast
// their profile, and the provider would refuse to wipe them in the next test.
type controller struct{ server, slot string }

func (t *Tenant) noteDrives(profile jsondoc.Object) {
	server := profile.String("serverHardwareUri")
	if !t.isSpare(server) {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, entry := range objectsAt(profile, "localStorage", "controllers") {
		for _, drive := range entry.Objects("logicalDrives") {
			if drive["sasLogicalJBODId"] == nil {
				t.built[controller{server, cmp.Or(entry.String("deviceSlot"), "Embedded")}] = profile.String("type")
			}
		}
	}
}

// wipe applies a profile that initializes the controller, and deletes it again.
func (t *Tenant) wipe(ctx context.Context, c controller, profileType string) error {
	if err := t.checkFree(ctx, c.server); err != nil {
		return err
	}
	server, err := t.client.Get(ctx, c.server)
	if err != nil {
		return err
	}
	if err := t.cutPower(ctx, c.server); err != nil {
		return err
	}
	profile := jsondoc.Object{
		"type": profileType, "name": t.prefix + "wipe", "serverHardwareUri": c.server,
		"serverHardwareTypeUri": server["serverHardwareTypeUri"], "enclosureGroupUri": server["serverGroupUri"],
		"localStorage": jsondoc.Object{"controllers": jsondoc.Array{
			jsondoc.Object{"deviceSlot": c.slot, "mode": "Mixed", "initialize": true},
		}},
	}
	_, err = t.client.Write(ctx, client.Request{Method: http.MethodPost, URI: simulator.ProfilesPath, Body: profile})
	if err != nil {
		return err
	}
	return t.remove(ctx, t.isOwn, nil, func(string) {})
}
