package storage

import (
	"fmt"
	"slices"

	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/hardware"
	"terraform-provider-oneview/internal/simulator/view"
)

const MezzanineSlot = "Mezz 1"

var (
	BladeSlots = []string{"Embedded", MezzanineSlot}
	RackSlots  = []string{"Embedded", "Slot 1", "Slot 2", "Slot 3"}
)

// raidRule is the drive counts of a RAID level: least, then in steps. A step of zero allows no more.
type raidRule struct{ Least, step int }

var RAIDRules = map[string]raidRule{
	"RAID0": {1, 1}, "RAID1": {2, 0}, "RAID1ADM": {3, 0}, "RAID1Triple": {3, 0}, "RAID5": {3, 1}, "RAID6": {4, 1},
	"RAID10": {4, 2}, "RAID10ADM": {6, 3}, "RAID10Triple": {6, 3}, "RAID50": {6, 1}, "RAID60": {8, 1},
}

// JBOD is a set of drives in a drive enclosure.
type JBOD struct {
	Drives []*Drive
	Marker string
	// RAIDLevel is that of the logical drive built on it, or empty for raw disks.
	RAIDLevel string
	// BuiltBy is the profile that lists that logical drive, and so can remove it.
	BuiltBy    string
	Persistent bool
	// Profile and attachment are URIs, and empty while no profile uses it.
	Profile, Attachment string
}

type ControllerAddress struct{ Server, Slot string }

// Array is a logical drive on the disks inside a server.
type Array struct {
	Definition core.Object
	Marker     string
	// Abandoned is true while no profile lists it.
	Abandoned bool
	Placement
}

// Placement has the locations of a logical drive's disks, where they are known.
type Placement struct{ Drives, Spares []string }

// Locations has those of the spares too.
func (p Placement) Locations() []string { return slices.Concat(p.Drives, p.Spares) }

// LogicalDriveKey is the key in Simulator.DataMarkers of a logical drive inside a server.
func LogicalDriveKey(serverURI, deviceSlot, name string) string {
	return serverURI + "/" + deviceSlot + "/" + name
}

// AddOldLogicalDrives puts mirrors that hold data, and that no profile lists,
// on a controller of a server. The deviceSlot is such as "Embedded".
func (s *Family) AddOldLogicalDrives(serverURI, deviceSlot string, names ...string) {
	s.LockFor("AddOldLogicalDrives")
	defer s.Unlock()
	for _, name := range names {
		s.addOldArray(ControllerAddress{serverURI, deviceSlot}, name, "RAID1", 2)
	}
}

func (s *Family) addOldArray(at ControllerAddress, name, raidLevel string, drives int) {
	a := Array{Marker: activity.NewMarker(), Abandoned: true, Definition: core.Object{}.Set(core.Object{
		"name": name, "raidLevel": raidLevel, "numPhysicalDrives": drives, "bootable": false, "accelerator": "Unmanaged",
		"numSpareDrives": nil, "driveTechnology": nil, "sasLogicalJBODId": nil,
	})}
	controller, _ := s.ControllerAt(at)
	a.Drives = controller.Pick(drives, "", s.allocated(at))
	s.Arrays[at] = append(s.Arrays[at], a)
	s.activity.Labels[a.Marker] = a.Label(nil, s.Docs[at.Server], at.Slot)
}

func (a Array) Label(profile, server core.Object, slot string) string {
	return fmt.Sprintf("logical drive %q%s (%s, on %q)", a.Definition.Name(), activity.OfProfile(profile), slot,
		server.Name())
}

func (s *Family) SlotsOf(server core.Object) []string {
	learned := s.hardware.Features[hardware.Feature{
		HardwareType: server.Text("serverHardwareTypeUri"), What: hardware.FeatureSlot,
	}]
	if view.IsBlade(server) {
		return core.Union(BladeSlots, learned)
	}
	return core.Union(RackSlots, learned)
}

func (s *Family) AbandonArrays(server core.Object) {
	for _, slot := range s.SlotsOf(server) {
		at := ControllerAddress{server.URI(), slot}
		if s.Switches.WipeDrivesOnLeave {
			s.Arrays[at] = slices.DeleteFunc(s.Arrays[at], func(a Array) bool { return !a.Abandoned })
		}
		for i := range s.Arrays[at] {
			s.Arrays[at][i].Abandoned = true
		}
	}
}

func (r raidRule) Allows(count int) bool {
	isOnStep := count > r.Least && r.step > 0 && (count-r.Least)%r.step == 0
	return count == r.Least || isOnStep
}
