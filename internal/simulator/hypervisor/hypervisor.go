// Package hypervisor simulates hypervisor managers and cluster profiles.
package hypervisor

import (
	"terraform-provider-oneview/internal/simulator/appliance"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/devices"
)

// Family holds hypervisor managers and their clusters.
type Family struct {
	*core.Engine
	devices   *devices.Family
	appliance *appliance.Family

	managerPasswords map[string]string // by hypervisor manager URI
}

// New adds the family to an engine.
func New(engine *core.Engine, devices *devices.Family, appliance *appliance.Family) *Family {
	s := &Family{Engine: engine, devices: devices, appliance: appliance}
	s.register()
	return s
}

func (s *Family) register() {
	s.managerPasswords = map[string]string{}
	s.serveHypervisorManagers()
	s.serveClusterProfiles()
}
