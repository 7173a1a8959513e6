// Package provider has the provider's configuration, the list of all that it
// offers, and the panic guard.
package provider

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/service/addresspool"
	"terraform-provider-oneview/internal/service/appliance"
	"terraform-provider-oneview/internal/service/device"
	"terraform-provider-oneview/internal/service/enclosure"
	"terraform-provider-oneview/internal/service/firmware"
	"terraform-provider-oneview/internal/service/hardware"
	"terraform-provider-oneview/internal/service/hypervisor"
	"terraform-provider-oneview/internal/service/install"
	"terraform-provider-oneview/internal/service/interconnect"
	"terraform-provider-oneview/internal/service/localstorage"
	"terraform-provider-oneview/internal/service/network"
	"terraform-provider-oneview/internal/service/profile"
	"terraform-provider-oneview/internal/service/san"
	"terraform-provider-oneview/internal/service/scope"
)

// resources binds each to its schema when it is first wanted. Terraform starts the
// provider several times for a command, and all but the first use only a few types.
var resources = sync.OnceValue(func() map[string]func() *lifecycle.Type {
	all := slices.Concat(
		addresspool.Resources(),
		appliance.Resources(),
		enclosure.Resources(),
		firmware.Resources(),
		hardware.Resources(),
		hypervisor.Resources(),
		install.Resources(),
		interconnect.Resources(),
		localstorage.Resources(),
		network.Resources(),
		profile.Resources(),
		san.Resources(),
		scope.Resources(),
	)
	byName := map[string]func() *lifecycle.Type{}
	for _, t := range all {
		byName[t.TypeName()] = sync.OnceValue(t.Managed)
	}
	return byName
})

// resourceNamed returns nil for a name that is not known.
func resourceNamed(name string) *lifecycle.Type {
	if bound := resources()[name]; bound != nil {
		return bound()
	}
	return nil
}

// Resources lists every resource.
func Resources() (all []*lifecycle.Type) {
	for _, name := range slices.Sorted(maps.Keys(resources())) {
		all = append(all, resourceNamed(name))
	}
	return all
}

// DataSources lists every data source.
var DataSources = sync.OnceValue(func() []func() datasource.DataSource {
	return slices.Concat(
		addresspool.DataSources(),
		appliance.DataSources(),
		enclosure.DataSources(),
		firmware.DataSources(),
		hardware.DataSources(),
		hypervisor.DataSources(),
		interconnect.DataSources(),
		localstorage.DataSources(),
		network.DataSources(),
		profile.DataSources(),
		san.DataSources(),
		scope.DataSources(),
	)
})

// Actions lists every action.
var Actions = sync.OnceValue(func() []func() action.Action {
	return slices.Concat(
		appliance.Actions(),
		device.Actions(),
		firmware.Actions(),
		hardware.Actions(),
		install.Actions(),
		interconnect.Actions(),
		localstorage.Actions(),
		profile.Actions(),
	)
})

// Provider is the OneView provider.
type Provider struct {
	Version string
	// Patience is [client.Config.Patience]. Tests shorten it.
	Patience time.Duration
	// StallLimit stands in for [power.DefaultStallLimit], in tests.
	StallLimit time.Duration
	// Strict is [lifecycle.Run.Strict].
	Strict bool

	// run is that of the latest configuration.
	run atomic.Pointer[lifecycle.Run]

	mu      sync.Mutex
	clients []*client.Client
	changes sync.RWMutex
}

var _ interface {
	provider.ProviderWithActions
	provider.ProviderWithEphemeralResources
	provider.ProviderWithFunctions
	provider.ProviderWithListResources
} = (*Provider)(nil)

func (p *Provider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = "oneview", p.Version
}

func (p *Provider) Resources(context.Context) []func() resource.Resource {
	var factories []func() resource.Resource
	for _, t := range Resources() {
		factories = append(factories, t.NewResource)
	}
	return factories
}

func (p *Provider) DataSources(context.Context) []func() datasource.DataSource { return DataSources() }

func (p *Provider) Actions(context.Context) []func() action.Action { return Actions() }

func (p *Provider) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource {
	return append(hardware.EphemeralResources(), newSession)
}

func (p *Provider) ListResources(context.Context) []func() list.ListResource {
	return lookup.Lists(Resources())
}

func (p *Provider) Functions(context.Context) []func() function.Function {
	return slices.Concat(hardware.Functions(), localstorage.Functions())
}

// Close logs out of every session that the provider opened.
func (p *Provider) Close(ctx context.Context) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	var err error
	for _, c := range p.clients {
		err = errors.Join(err, c.Close(ctx))
	}
	p.clients = nil
	return err
}
