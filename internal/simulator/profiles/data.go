package profiles

import (
	"fmt"
	"maps"

	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
	"terraform-provider-oneview/internal/simulator/storage"
	"terraform-provider-oneview/internal/simulator/view"
)

// labelData names the data that a resource holds now, for when it has gone.
func (s *Family) labelData(uri string) {
	doc := s.Docs[uri]
	j := s.storage.JBODs[uri]
	if j != nil {
		s.activity.Labels[j.Marker] = fmt.Sprintf("JBOD %q%s", doc.Name(), activity.OfProfile(s.Docs[j.Profile]))
	}
	marker := s.san.VolumeMarkers[uri]
	if doc.Has("storageVolumeUri") && marker != "" {
		s.activity.Labels[marker] = s.san.SnapshotLabel(doc)
	} else if marker != "" {
		s.activity.Labels[marker] = fmt.Sprintf("SAN volume %q%s", doc.Name(),
			activity.OfProfile(s.Docs[s.san.VolumeOwners[uri]]))
	}
	if core.CollectionOf(uri) == rest.ProfilesPath {
		s.labelProfileData(doc)
	}
}

func (s *Family) labelProfileData(profile core.Object) {
	server := s.Linked(profile, "serverHardwareUri")
	for _, controller := range view.ControllersOf(profile) {
		slot := controller.Text("deviceSlot")
		for _, a := range s.storage.Arrays[storage.ControllerAddress{Server: server.URI(), Slot: slot}] {
			if !a.Abandoned {
				s.activity.Labels[a.Marker] = a.Label(profile, server, slot)
			}
		}
	}
	for _, entry := range view.JBODsOf(profile) {
		if uri := entry.Text("sasLogicalJBODUri"); s.storage.JBODs[uri] != nil {
			s.labelData(uri)
		}
	}
	for _, attachment := range view.AttachmentsOf(profile) {
		if uri := attachment.Text("volumeUri"); core.CollectionOf(uri) == rest.VolumesPath {
			s.labelData(uri)
		}
	}
}

// DataMarkers maps each place that holds data to a unique marker, which
// vanishes or changes when that data is wiped. A JBOD, with any logical drive
// on it, and a SAN volume go by their URI. A logical drive inside a server goes
// by [LogicalDriveKey], so a rename moves its marker to another key.
func (s *Family) DataMarkers() map[string]string {
	backend := s.Options.Backend
	if backend != nil {
		return backend.DataMarkers()
	}
	s.LockFor("DataMarkers")
	defer s.Unlock()
	return s.Markers()
}

func (s *Family) Markers() map[string]string {
	markers := maps.Clone(s.san.VolumeMarkers)
	for uri, j := range s.storage.JBODs {
		markers[uri] = j.Marker
	}
	for at, arrays := range s.storage.Arrays {
		for _, a := range arrays {
			markers[storage.LogicalDriveKey(at.Server, at.Slot, a.Definition.Name())] = a.Marker
		}
	}
	return markers
}
