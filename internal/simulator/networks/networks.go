// Package networks simulates networks, network sets and IPv4 address pools.
package networks

import (
	"net/netip"

	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/fabric"
)

// Family holds networks, network sets and address pools.
type Family struct {
	*core.Engine
	activity *activity.Family
	fabric   *fabric.Family

	allocated map[string][]netip.Addr // by range URI
}

// New adds the family to an engine.
func New(engine *core.Engine, activity *activity.Family, fabric *fabric.Family) *Family {
	s := &Family{Engine: engine, activity: activity, fabric: fabric}
	s.register()
	return s
}

func (s *Family) register() {
	s.serveNetworks()
	s.serveAddressPools()
}

// AddInventory adds what a new appliance has.
func (s *Family) AddInventory() {
	s.Put(defaultTemplateURI, newConnectionTemplate(core.IDOf(defaultTemplateURI), DefaultBandwidth()))
}
