// Package fabric simulates logical enclosures, interconnects, uplink sets and their groups.
package fabric

import (
	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/hardware"
	"terraform-provider-oneview/internal/simulator/rest"
	"terraform-provider-oneview/internal/simulator/storage"
)

// Family is what lies behind the documents of logical enclosures and their interconnects.
type Family struct {
	*core.Engine
	activity *activity.Family
	hardware *hardware.Family
	storage  *storage.Family

	// builtFrames are those whose logical enclosure a client made. The others carry every network.
	builtFrames map[string]bool
}

// New adds the family to an engine.
func New(engine *core.Engine, activity *activity.Family, hardware *hardware.Family, storage *storage.Family) *Family {
	s := &Family{Engine: engine, activity: activity, hardware: hardware, storage: storage}
	s.register()
	return s
}

func (s *Family) register() {
	s.builtFrames = map[string]bool{}
	s.ServeReadOnly(rest.InterconnectTypesPath, rest.InterconnectsPath)
	s.serveInterconnectGroups()
	s.serveEnclosureGroups()
	s.serveLogicalEnclosures()
	s.serveLinkTopologies()
	s.serveLogicalInterconnects()
	s.serveUplinkSets()
	s.serveSASGroups()
	s.serveSwitchGroups()
	s.servePorts()
	s.serveOperations()
}

// AddInventory adds what a new appliance has.
func (s *Family) AddInventory() {
	s.addLogicalEnclosures()
	s.addSwitchTypes()
}
