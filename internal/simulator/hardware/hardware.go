// Package hardware simulates servers, their types and power, frames and rack managers.
package hardware

import (
	"net/http"

	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/devices"
	"terraform-provider-oneview/internal/simulator/rest"
)

// Family holds servers, frames and rack managers.
type Family struct {
	*core.Engine
	activity *activity.Family
	devices  *devices.Family

	// AfterPowerOff is told the profile of a server that has gone off. The profiles set it.
	AfterPowerOff func(profileURI string)

	ignoresShutdown map[string]bool // by server URI
	Features        map[Feature][]string
}

// New adds the family to an engine.
func New(engine *core.Engine, activity *activity.Family, devices *devices.Family) *Family {
	s := &Family{Engine: engine, activity: activity, devices: devices}
	s.register()
	return s
}

func (s *Family) register() {
	s.ignoresShutdown = map[string]bool{}
	s.Features = map[Feature][]string{}
	s.ServeReads(&core.Kind{Path: rest.HardwarePath, PageSize: hardwarePageSize})
	s.ServeReadOnly(rest.HardwareTypesPath)
	s.Handle(http.MethodPut, rest.HardwarePath+"/{id}/powerState", s.setPower)
	s.serveHardwareControls()
	s.serveRackServers()
	s.serveEnclosures()
	s.serveRackManagers()
	s.servePlaces()
	s.Handle(http.MethodPut, rest.HardwareTypesPath+"/{id}", s.renameType)
}

// AddInventory adds what a new appliance has.
func (s *Family) AddInventory() {
	s.addHardwareTypes()
	for frame := 1; frame <= s.Options.Frames; frame++ {
		s.addFrame(frame)
		s.FillFrame(frame)
	}
	if s.Options.Frames > 0 {
		s.addFrame(s.Options.Frames + 1)
	}
	for n := 1; n <= s.Options.RackServers; n++ {
		s.addServer(RackServerName(n), RackTypeName, RackServerName(n), rackPlacement())
	}
	s.addGen11()
	for _, frame := range s.Members(rest.EnclosuresPath) {
		s.completeEnclosure(frame, "Synergy 12000 Frame", synergyInterconnectBays)
	}
	s.PutScoped(newRackManager(RackManagerAddress).Set(core.Object{"name": RackManagerName}))
}
