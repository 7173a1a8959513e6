package simulator

import (
	"maps"

	"github.com/google/uuid"
)

// disks is what physically exists behind the storage documents.
type disks struct {
	drives        []*drive
	jbods         map[string]*jbod // by URI
	arrays        map[controllerAddress][]array
	volumeMarkers map[string]string // by URI
	// volumeOwners gives the profile with which a non-permanent volume is deleted.
	volumeOwners map[string]string
	// labels describes every marker that there has been.
	labels map[string]string
}

func newDisks() disks {
	return disks{
		jbods:         map[string]*jbod{},
		arrays:        map[controllerAddress][]array{},
		volumeMarkers: map[string]string{},
		volumeOwners:  map[string]string{},
		labels:        map[string]string{},
	}
}

// jbod is a set of drives in a drive enclosure.
type jbod struct {
	drives []*drive
	marker string
	// raidLevel is that of the logical drive built on it, or empty for raw disks.
	raidLevel string
	// builtBy is the profile that lists that logical drive, and so can remove it.
	builtBy    string
	persistent bool
	// profile and attachment are URIs, and empty while no profile uses it.
	profile, attachment string
}

type controllerAddress struct{ server, slot string }

// array is a logical drive on the disks inside a server.
type array struct {
	definition object
	marker     string
	// abandoned is true while no profile lists it.
	abandoned bool
}

func newMarker() string { return uuid.NewString() }

// LogicalDriveKey is the key in [Simulator.DataMarkers] of a logical drive inside a server.
func LogicalDriveKey(serverURI, deviceSlot, name string) string {
	return serverURI + "/" + deviceSlot + "/" + name
}

// AddOldLogicalDrives puts mirrors that hold data, and that no profile lists,
// on a controller of a server. The deviceSlot is such as "Embedded".
func (s *Simulator) AddOldLogicalDrives(serverURI, deviceSlot string, names ...string) {
	s.lock()
	defer s.mu.Unlock()
	for _, name := range names {
		s.addOldArray(controllerAddress{serverURI, deviceSlot}, name, "RAID1", 2)
	}
}

func (s *Simulator) addOldArray(at controllerAddress, name, raidLevel string, drives int) {
	a := array{marker: newMarker(), abandoned: true, definition: object{}.set(object{
		"name": name, "raidLevel": raidLevel, "numPhysicalDrives": drives, "bootable": false, "accelerator": "Unmanaged",
		"numSpareDrives": nil, "driveTechnology": nil, "sasLogicalJBODId": nil,
	})}
	s.arrays[at] = append(s.arrays[at], a)
	s.labels[a.marker] = a.label(nil, s.docs[at.server], at.slot)
}

// DataMarkers maps each place that holds data to a unique marker, which
// vanishes or changes when that data is wiped. A JBOD, with any logical drive
// on it, and a SAN volume go by their URI. A logical drive inside a server goes
// by [LogicalDriveKey], so a rename moves its marker to another key.
func (s *Simulator) DataMarkers() map[string]string {
	if backend := s.options.Backend; backend != nil {
		return backend.DataMarkers()
	}
	s.lock()
	defer s.mu.Unlock()
	return s.markers()
}

func (s *Simulator) markers() map[string]string {
	markers := maps.Clone(s.volumeMarkers)
	for uri, j := range s.jbods {
		markers[uri] = j.marker
	}
	for at, arrays := range s.arrays {
		for _, a := range arrays {
			markers[LogicalDriveKey(at.server, at.slot, a.definition.name())] = a.marker
		}
	}
	return markers
}
