package tenant

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"path"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// A controller is one on which a test has built logical drives. They outlast
// their profile, and the provider would refuse to wipe them in the next test.
type controller struct{ server, slot string }

func (t *Tenant) noteDrives(profile jsondoc.Object) {
	server := profile.String("serverHardwareUri")
	if !t.isSpare(server) && !t.knowsAsOwn(server) {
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

// wipeBeforeRemoval is the last chance for a server that the test added. One that
// still has a profile is left for the appliance to refuse.
func (t *Tenant) wipeBeforeRemoval(ctx context.Context, r request) error {
	if r.method != http.MethodDelete || path.Dir(r.path) != simulator.HardwarePath {
		return nil
	}
	t.mu.Lock()
	built := maps.Clone(t.built)
	t.mu.Unlock()
	for c, profileType := range built {
		if c.server != r.path {
			continue
		}
		server, err := t.client.Get(ctx, c.server)
		if err != nil || server.String("serverProfileUri") != "" {
			return err
		}
		if err := t.wipe(ctx, c, profileType); err != nil {
			return err
		}
		r.header.Set("If-Match", "*") // The wipe has moved its eTag.
	}
	return nil
}

// wipeAll comes before the servers that the test added are removed.
func (t *Tenant) wipeAll(ctx context.Context) error {
	errs := []error{t.removeProfiles(ctx, func(profile jsondoc.Object) bool {
		t.noteDrives(profile)
		return profile.String("serverHardwareUri") != ""
	})}
	for c, profileType := range maps.Clone(t.built) {
		errs = append(errs, t.wipe(ctx, c, profileType))
	}
	return errors.Join(errs...)
}

// removeProfiles deletes those of the test's that are chosen.
func (t *Tenant) removeProfiles(ctx context.Context, chosen func(jsondoc.Object) bool) error {
	k, _ := kindOf(simulator.ProfilesPath)
	profiles, err := t.leftovers(ctx, k, t.isOwn)
	errs := []error{err}
	mayStop := func(server string) bool { return t.isSpare(server) || t.knowsAsOwn(server) }
	for _, profile := range profiles {
		if chosen(profile) {
			errs = append(errs, t.delete(ctx, k, profile, mayStop))
		}
	}
	return errors.Join(errs...)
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
		"type": profileType, "name": t.prefix + "wipe-" + path.Base(c.server), "serverHardwareUri": c.server,
		"serverHardwareTypeUri": server["serverHardwareTypeUri"], "enclosureGroupUri": server["serverGroupUri"],
		"localStorage": jsondoc.Object{"controllers": jsondoc.Array{
			jsondoc.Object{"deviceSlot": c.slot, "mode": "Mixed", "initialize": true},
		}},
	}
	_, err = t.client.Write(ctx, client.Request{Method: http.MethodPost, URI: simulator.ProfilesPath, Body: profile})
	if err != nil {
		return err
	}
	t.mu.Lock()
	delete(t.built, c)
	t.mu.Unlock()
	return t.removeProfiles(ctx, func(profile jsondoc.Object) bool {
		return profile.String("serverHardwareUri") == c.server
	})
}
