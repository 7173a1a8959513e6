package simulator

import (
	"cmp"
	"slices"
	"strconv"
)

// loadStorage puts drives and data behind the loaded documents, which of selects by collection.
func (s *Simulator) loadStorage(of func(...string) []object, all map[string]object) {
	for _, enclosure := range of(DriveEnclosuresPath) {
		s.loadDrives(enclosure)
	}
	for _, volume := range of(VolumesPath) {
		s.volumeMarkers[volume.uri()] = newMarker()
	}
	// JBODs whose drives are known go first, so that no other is given them.
	for _, doc := range of(JBODsPath) {
		if listed := all[doc.uri()+"/drives"].objects("members"); len(listed) > 0 {
			s.loadJBOD(doc.uri(), s.listedDrives(doc, listed))
		}
	}
	for _, profile := range of(ProfilesPath) {
		s.loadProfileJBODs(profile)
		s.loadArrays(profile)
		s.loadVolumeOwner(profile)
	}
	for _, server := range of(HardwarePath) {
		s.loadOldArrays(server, all)
	}
	for _, doc := range of(JBODsPath) {
		if s.jbods[doc.uri()] == nil {
			s.loadJBOD(doc.uri(), s.likelyDrives(doc, ""))
		}
	}
	for _, attachment := range of(JBODAttachmentsPath) {
		if j := s.jbods[attachment.text("sasLogicalJBODUri")]; j != nil {
			j.attachment = attachment.uri()
		}
	}
	for _, profile := range of(ProfilesPath) {
		s.addMissingAttachments(profile)
	}
	for _, doc := range of(JBODsPath, VolumesPath, ProfilesPath) {
		s.labelData(doc.uri())
	}
}

func (s *Simulator) loadDrives(enclosure object) {
	location := drive{enclosure: enclosure.uri(), frame: enclosure.text("enclosureUri")}
	location.interconnect = inventoryURI(SASLogicalInterconnectsPath, location.frame)
	for _, interconnect := range s.members(SASLogicalInterconnectsPath) {
		if slices.Contains(interconnect.texts("driveEnclosureUris"), enclosure.uri()) {
			location.interconnect = interconnect.uri()
		}
	}
	for _, bay := range enclosure.objects("driveBays") {
		if doc := bay.child("drive"); doc != nil {
			location.bayURI = bay.uri()
			s.drives = append(s.drives, recordedDrive(location, doc))
		}
	}
}

func recordedDrive(d drive, doc object) *drive {
	capacity, _ := strconv.ParseFloat(scalar(doc["capacity"]), 64) // A failed drive may have none.
	d.id, d.recorded, d.capacityGB, d.technology = idOf(doc.uri()), doc, int(capacity), technologyOf(doc)
	return &d
}

func technologyOf(doc object) string { return doc.text("deviceInterface") + doc.text("driveMedia") }

func (s *Simulator) loadJBOD(uri string, drives []*drive) {
	for _, d := range drives {
		d.inUse = true
	}
	s.jbods[uri] = &jbod{drives: drives, marker: newMarker()}
}

func (s *Simulator) listedDrives(doc object, listed []object) []*drive {
	drives := make([]*drive, len(listed))
	for i, want := range listed {
		isIt := func(d *drive) bool {
			return d.recorded != nil && (d.recorded.uri() == want.uri() ||
				want.has("serialNumber") && d.recorded.text("serialNumber") == want.text("serialNumber"))
		}
		if at := slices.IndexFunc(s.drives, isIt); at >= 0 {
			drives[i] = s.drives[at]
			drives[i].recorded = want
		} else {
			drives[i] = recordedDrive(drive{interconnect: doc.text("sasLogicalInterconnectUri")}, want)
		}
	}
	return drives
}

// likelyDrives picks drives that fit a JBOD, in the frame if one is given. If
// no enclosure holds them, it makes them up.
func (s *Simulator) likelyDrives(doc object, frame string) []*drive {
	request := driveRequest{
		count: min(max(doc.number("numPhysicalDrives"), 1), maxJBODDrives), minGB: doc.number("minSizeGB"), maxGB: doc.number("maxSizeGB"),
		technology: technologyOf(doc.child("driveTechnology")),
	}
	interconnect := s.linked(doc, "sasLogicalInterconnectUri").uri()
	usable := func(d *drive) bool {
		return !d.inUse && selects(frame, d.frame) && selects(interconnect, d.interconnect)
	}
	if drives, err := s.pickDrives(request, usable); err == nil {
		return drives
	}
	drives := make([]*drive, request.count)
	for i := range drives {
		bayURI := doc.uri() + "/drive-bays/" + strconv.Itoa(i+1)
		drives[i] = &drive{
			id: inventoryID(bayURI), bay: i + 1, bayURI: bayURI, frame: frame, interconnect: interconnect,
			technology: request.technology, capacityGB: cmp.Or(request.minGB, request.maxGB),
		}
	}
	return drives
}

// maxJBODDrives is five full drive enclosures, the most that a frame holds.
const maxJBODDrives = 5 * DriveBays

func (s *Simulator) loadProfileJBODs(profile object) {
	for _, entry := range jbodsOf(profile) {
		deviceInterface, media := splitTechnology(entry.text("driveTechnology"))
		doc := s.standIn(JBODsPath, entry.text("sasLogicalJBODUri"), entry.pick("name", "description", "eraseData", "numPhysicalDrives").set(object{
			"minSizeGB": entry["driveMinSizeGB"], "maxSizeGB": entry["driveMaxSizeGB"], "state": "Configured",
			"driveTechnology": object{"deviceInterface": deviceInterface, "driveMedia": media},
		}))
		if collectionOf(doc.uri()) != JBODsPath {
			continue
		}
		if s.jbods[doc.uri()] == nil {
			s.loadJBOD(doc.uri(), s.likelyDrives(doc, profile.text("enclosureUri")))
		}
		j := s.jbods[doc.uri()]
		j.profile, j.persistent = profile.uri(), entry.flag("persistent")
		if j.raidLevel = raidLevelOn(profile, entry); j.raidLevel != "" {
			j.builtBy = profile.uri()
		}
	}
}

func (s *Simulator) addMissingAttachments(profile object) {
	for _, entry := range jbodsOf(profile) {
		if j := s.jbods[entry.text("sasLogicalJBODUri")]; j != nil && j.attachment == "" {
			s.putAttachment(j, entry, profile["serverHardwareUri"])
		}
	}
}

func (s *Simulator) loadArrays(profile object) {
	if !profile.has("serverHardwareUri") {
		return
	}
	for _, controller := range controllersOf(profile) {
		var arrays []array
		for _, logicalDrive := range controller.objects("logicalDrives") {
			if !isOnJBOD(logicalDrive) {
				arrays = append(arrays, array{definition: logicalDrive.clone(), marker: newMarker()})
			}
		}
		s.arrays[controllerAddress{profile.text("serverHardwareUri"), controller.text("deviceSlot")}] = arrays
	}
}

func (s *Simulator) loadVolumeOwner(profile object) {
	for _, attachment := range attachmentsOf(profile) {
		if volume := s.linked(attachment, "volumeUri"); volume["isPermanent"] == false && !volume.flag("isShareable") {
			s.volumeOwners[volume.uri()] = profile.uri()
		}
	}
}
