// Package storage simulates drive enclosures, JBODs and the logical drives inside servers.
package storage

import (
	"net/http"

	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/hardware"
	"terraform-provider-oneview/internal/simulator/rest"
)

// Family is what physically exists behind the documents of local storage.
type Family struct {
	*core.Engine
	activity *activity.Family
	hardware *hardware.Family

	// AfterProfileChange is told of a profile that an edit of its JBOD has changed. The profiles set it.
	AfterProfileChange func(profile core.Object)

	Drives []*Drive
	// Unreachable has, by frame URI, the drives that no SAS logical interconnect leads to.
	Unreachable map[string][]*Drive
	JBODs       map[string]*JBOD // by URI
	Arrays      map[ControllerAddress][]Array
}

// New adds the family to an engine.
func New(engine *core.Engine, activity *activity.Family, hardware *hardware.Family) *Family {
	s := &Family{Engine: engine, activity: activity, hardware: hardware}
	s.register()
	return s
}

func (s *Family) register() {
	s.Unreachable = map[string][]*Drive{}
	s.JBODs = map[string]*JBOD{}
	s.Arrays = map[ControllerAddress][]Array{}
	s.serveDriveEnclosures()
	s.serveJBODs()
	s.Handle(http.MethodGet, rest.HardwarePath+"/{id}/localStorage", s.smartStorageInventory)
	s.Handle(http.MethodGet, rest.HardwarePath+"/{id}/localStorageV2", s.redfishStorageInventory)
	s.Handle(http.MethodGet, rest.ProfilesPath+"/available-controllers", s.availableControllers)
}

// AddInventory adds what a new appliance has.
func (s *Family) AddInventory() {
	s.addSASType()
	for _, frame := range s.hardware.ConfiguredFrames() {
		s.AddDriveEnclosure(frame)
	}
}
