package simulator

import "slices"

// manageFrame puts a frame and its blades under a logical enclosure or, with none, leaves them monitored.
func (s *Simulator) manageFrame(uri string, enclosure object) {
	group, frameState, bladeState := enclosure["enclosureGroupUri"], "Configured", "NoProfileApplied"
	if enclosure == nil {
		frameState, bladeState = "Monitored", "Monitored"
	}
	s.discoverSpareFrame(uri)
	s.ensureValues(uri, object{"logicalEnclosureUri": enclosure["uri"], "enclosureGroupUri": group, "state": frameState})
	for _, bay := range s.docs[uri].objects("deviceBays") {
		blade := s.linked(bay, "deviceUri")
		if collectionOf(blade.uri()) != HardwarePath || blade["serverGroupUri"] == group {
			continue
		}
		s.change(blade.uri(), object{"serverGroupUri": group})
		if profile := s.linked(blade, "serverProfileUri"); profile != nil {
			s.change(profile.uri(), object{"enclosureGroupUri": group})
		} else {
			blade["state"] = bladeState
		}
	}
}

// addLogicalInterconnect stores one that is still to follow its group. A SAS one leads to its frame's drives.
func (s *Simulator) addLogicalInterconnect(doc object) object {
	doc.set(object{"description": nil, "state": "Active", "status": "OK"})
	if !isSAS(doc) {
		return s.put(doc.uri(), doc.set(object{"stackingHealth": "BiConnected"}))
	}
	frame := frameAt(doc, 1)
	var enclosures []string
	for _, d := range s.unreachable[frame] {
		d.interconnect, enclosures = doc.uri(), append(enclosures, d.enclosure)
	}
	s.drives = append(s.drives, s.unreachable[frame]...)
	delete(s.unreachable, frame)
	return s.putScoped(doc.set(object{"type": "sas-logical-interconnectV2", "driveEnclosureUris": slices.Compact(enclosures)}))
}

func (s *Simulator) removeLogicalInterconnect(interconnect object) {
	if interconnect == nil {
		return
	}
	for _, set := range s.uplinkSetsOf(interconnect.uri()) {
		s.drop(set.uri())
	}
	for _, module := range interconnect.texts("interconnects") {
		s.change(module, object{"logicalInterconnectUri": nil, "state": "Monitored"})
	}
	s.drives = slices.DeleteFunc(s.drives, func(d *drive) bool {
		if d.interconnect == interconnect.uri() {
			s.unreachable[d.frame] = append(s.unreachable[d.frame], d)
		}
		return d.interconnect == interconnect.uri()
	})
	s.forget(interconnect.uri())
}
