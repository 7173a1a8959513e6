// Package tenant lets tests that were written for the simulator run on a real
// appliance that other people use.
//
// Every request of a test passes through its [Tenant], which puts a prefix on the
// names of what the test makes, shows the owner's spares under the simulator's
// names, hides everything else, and refuses any write that could reach it. So
// safety does not rest on a test, or on the provider, being right.
package tenant

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// Appliance is a real appliance, and what its owner lends to the tests.
type Appliance struct {
	settings Settings
	client   *client.Client
	inventory
	// anyTenant matches the names of all that any run with this prefix has made.
	anyTenant *regexp.Regexp
}

// Connect finds the spares and stand-ins. It changes nothing.
func Connect(ctx context.Context, config client.Config, settings Settings) (*Appliance, error) {
	if !validPrefix.MatchString(settings.Prefix) {
		return nil, fmt.Errorf("%s is %q, and must be a letter and up to 11 more letters or digits", EnvPrefix, settings.Prefix)
	}
	c, err := client.New(config)
	if err != nil {
		return nil, err
	}
	for _, device := range settings.SpareDevices {
		c.KeepSecret(device.Password)
	}
	a := &Appliance{
		settings: settings, client: c,
		anyTenant: regexp.MustCompile(fmt.Sprintf("^%s-[0-9a-f]{%d}-", settings.Prefix, 2*tenantIDBytes)),
	}
	defer a.logOut(ctx)
	if _, err := c.APIVersion(ctx); err != nil {
		return nil, err
	}
	return a, a.takeInventory(ctx, simulator.DefaultFrames)
}

// WithFrames numbers the spares for a test that asks the simulator for so many frames.
func (a *Appliance) WithFrames(ctx context.Context, frames int) (*Appliance, error) {
	if frames <= a.configured {
		return a, nil
	}
	defer a.logOut(ctx)
	larger := *a
	return &larger, larger.takeInventory(ctx, frames)
}

// logOut leaves no session open between tests. The next request logs in again.
func (a *Appliance) logOut(ctx context.Context) { _ = a.client.Close(ctx) }

// CheckSpares fails if a spare server seems to be in use, or a lent file is missing.
func (a *Appliance) CheckSpares(ctx context.Context) error {
	defer a.logOut(ctx)
	for _, device := range a.settings.SpareDevices {
		if !slices.Contains(fileKinds, device.Kind) {
			continue
		}
		if _, err := os.Stat(device.Address); err != nil || !filepath.IsAbs(device.Address) {
			return fmt.Errorf("the %s in %s is %q, and must be the absolute path of a file", device.Kind, EnvSpareDevices, device.Address)
		}
	}
	for _, uri := range a.servers {
		server, err := a.client.Get(ctx, uri)
		if err != nil {
			return err
		}
		if profile := server.String("serverProfileUri"); profile != "" {
			return fmt.Errorf("the spare server %q has the profile %s. If an aborted run left it, run make sweep; if not, take the server out of %s",
				server.String("name"), profile, EnvSpareServers)
		}
		if state := server.String("powerState"); state != "Off" {
			return fmt.Errorf("the power of the spare server %q is %s. Turn it off, or take it out of %s", server.String("name"), state, EnvSpareServers)
		}
	}
	return nil
}

// cutPower is only for a spare server, or one that a test added.
func (a *Appliance) cutPower(ctx context.Context, uri string) error {
	server, err := a.client.Get(ctx, uri)
	if err != nil || server.String("powerState") == "Off" {
		return err
	}
	_, err = a.client.Write(ctx, client.Request{
		Method: "PUT", URI: uri + "/powerState", Body: jsondoc.Object{"powerState": "Off", "powerControl": "PressAndHold"},
	})
	return err
}

var _ simulator.Backend = (*Tenant)(nil)
