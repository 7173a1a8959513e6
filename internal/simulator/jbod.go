package simulator

import (
	"net/http"
	"slices"
)

var jbodShape = record(resourceFields, scopeFields, flags("eraseData"), integers("numPhysicalDrives minSizeGB maxSizeGB"),
	textLists("driveBayUris"), links("driveEnclosureUris", DriveEnclosuresPath),
	section("driveTechnology", enum("deviceInterface", "SAS SATA"), enum("driveMedia", "HDD SSD")))

func (s *Simulator) serveJBODs() {
	k := &crud{
		kind: kind{
			path: JBODsPath, shape: jbodShape, types: map[int]string{0: "sas-logical-jbodV2", 1200: "sas-logical-jbodV4"},
			notFoundCode: "DFRM_SAS_LOGICAL_JBOD_NOT_FOUND", deleteNeedsETag: true,
			replyOnly: []string{"sasLogicalInterconnectUri", "logicalDriveBayUris", "clearMetaData", "stateReason", "refreshState"},
		},
		checkUnused: s.checkJBODUnused,
		cleanUp:     func(doc object) { s.removeJBOD(doc.uri()) },
	}
	s.serveReads(&k.kind)
	s.serveReadOnly(JBODAttachmentsPath)
	s.handle(http.MethodPost, JBODsPath, s.createJBOD)
	s.handle(http.MethodPatch, JBODsPath+"/{id}", s.patchJBOD)
	s.handle(http.MethodDelete, JBODsPath+"/{id}", func(c *call) (reply, error) { return s.delete(c, k) })
	s.handle(http.MethodGet, JBODsPath+"/{id}/drives", func(c *call) (reply, error) {
		var drives []object
		for _, d := range s.jbods[c.uri].drives {
			drives = append(drives, d.document())
		}
		return replyOK(drives)
	})
}

func (s *Simulator) createJBOD(c *call) (reply, error) {
	doc, err := s.decodeResource(c, s.kinds[JBODsPath])
	if err != nil {
		return reply{}, err
	}
	var drives []*drive
	plan := func() (err error) {
		if err = s.checkName(doc); err == nil {
			drives, err = s.drivesForJBOD(doc)
		}
		return err
	}
	return s.start(c, job{name: TaskCreate, resource: doc, check: plan, apply: func() error {
		if err := plan(); err != nil {
			return err
		}
		s.addJBOD(doc, drives)
		return nil
	}})
}

func (s *Simulator) drivesForJBOD(doc object) ([]*drive, error) {
	bays, enclosures, technology := doc.texts("driveBayUris"), doc.texts("driveEnclosureUris"), doc.child("driveTechnology")
	switch {
	case len(bays) > 0 && doc.number("numPhysicalDrives") > 0:
		return nil, invalid("DFRM_INVALID_REQUEST", "A logical JBOD takes either driveBayUris or a numPhysicalDrives, not both.")
	case len(bays) > 0:
		return s.drivesInBays(bays)
	case len(enclosures) == 0:
		return nil, invalid("DFRM_INVALID_REQUEST", "A logical JBOD needs driveBayUris or driveEnclosureUris.")
	}
	request := driveRequest{
		name: doc.name(), count: doc.number("numPhysicalDrives"), minGB: doc.number("minSizeGB"), maxGB: doc.number("maxSizeGB"),
		technology: technology.text("deviceInterface") + technology.text("driveMedia"),
	}
	if err := request.check(); err != nil {
		return nil, err
	}
	return s.pickDrives(request, func(d *drive) bool { return !d.inUse && slices.Contains(enclosures, d.enclosure) })
}

func (s *Simulator) drivesInBays(bays []string) ([]*drive, error) {
	var drives []*drive
	for _, bay := range bays {
		i := slices.IndexFunc(s.drives, func(d *drive) bool { return d.bayURI == bay })
		switch {
		case i < 0:
			return nil, invalid("DFRM_DRIVE_NOT_FOUND", "There is no drive in the bay %s.", bay)
		case s.drives[i].inUse || slices.Contains(drives, s.drives[i]):
			return nil, invalid("DFRM_DRIVE_NOT_AVAILABLE", "The drive in the bay %s is not available.", bay)
		case len(drives) > 0 && !s.drives[i].groupsWith(drives[0]):
			return nil, invalid("DFRM_DRIVES_NOT_ALIKE", "The drives of a logical JBOD must be alike, and on one SAS logical interconnect.")
		}
		drives = append(drives, s.drives[i])
	}
	return drives, nil
}

// addJBOD stores a JBOD. Its bays are named under the interconnect, not as they were sent.
func (s *Simulator) addJBOD(doc object, drives []*drive) {
	first := drives[0]
	bays := make([]string, len(drives))
	for i, d := range drives {
		d.inUse = true
		bays[i] = d.interconnect + "/logical-drive-bays/" + inventoryID(d.id)
	}
	deviceInterface, media := splitTechnology(first.technology)
	doc.remove("driveBayUris", "driveEnclosureUris")
	doc.fill(object{"description": doc["description"], "eraseData": false, "minSizeGB": first.capacityGB, "maxSizeGB": first.capacityGB})
	s.putScoped(doc.set(object{
		"numPhysicalDrives": len(drives), "driveTechnology": object{"deviceInterface": deviceInterface, "driveMedia": media},
		"sasLogicalInterconnectUri": first.interconnect, "logicalDriveBayUris": bays, "clearMetaData": false,
		"state": "Configured", "stateReason": nil, "status": "OK", "refreshState": "NotRefreshing",
	}))
	s.jbods[doc.uri()] = &jbod{drives: drives, marker: newMarker()}
}

func (s *Simulator) removeJBOD(uri string) {
	for _, d := range s.jbods[uri].drives {
		d.inUse = false
	}
	delete(s.jbods, uri)
	s.forget(uri)
}

func (s *Simulator) checkJBODUnused(doc object) error {
	switch j := s.jbods[doc.uri()]; {
	case j == nil:
		return s.notFound(doc.uri())
	case j.profile != "":
		return invalid("DFRM_SAS_LOGICAL_JBOD_IN_USE", "%s cannot be deleted because %s uses it.", mention(doc), mention(s.docs[j.profile])).
			advise("Remove it from the server profile and try again.")
	}
	return nil
}

func checkEraseData(doc object, erase bool) error {
	if erase && !doc.flag("eraseData") {
		return invalid("DFRM_ERASE_DATA_NOT_MODIFIABLE", "The eraseData of %s can only change from true to false.", mention(doc))
	}
	return nil
}

func (s *Simulator) patchJBOD(c *call) (reply, error) {
	operations, err := s.beginPatch(c)
	if err != nil {
		return reply{}, err
	}
	changes, clears, err := readJBODPatch(operations)
	if err != nil {
		return reply{}, err
	}
	check := func() error {
		if _, renames := changes["name"]; renames && changes.name() != c.doc.name() {
			if err := s.checkName(object{"uri": c.uri, "name": changes.name()}); err != nil {
				return err
			}
		}
		return checkEraseData(c.doc, changes.flag("eraseData"))
	}
	return s.start(c, job{name: TaskUpdate, resource: c.doc, check: check, apply: func() error {
		return s.changeJBOD(c.uri, changes, clears)
	}})
}

// readJBODPatch takes a boolean also as a string, since HPE's clients differ.
func readJBODPatch(operations []object) (changes object, clears bool, err error) {
	changes = object{}
	for _, operation := range operations {
		action, path := replacement(operation), operation.text("path")
		text, isText := operation["value"].(string)
		switch {
		case action == "/clearMetadata=true":
			clears = true
		case action == "/eraseData=true" || action == "/eraseData=false":
			changes["eraseData"] = action == "/eraseData=true"
		case action != "" && isText && (path == "/name" || path == "/description"):
			changes[path[1:]] = text
		default:
			return nil, false, unsupportedPatch(operation)
		}
	}
	return changes, clears, nil
}

func (s *Simulator) changeJBOD(uri string, changes object, clears bool) error {
	j := s.jbods[uri]
	if j == nil {
		return s.notFound(uri)
	}
	if clears {
		j.marker, j.raidLevel = newMarker(), ""
	}
	s.change(uri, changes)
	if entry := find(jbodsOf(s.docs[j.profile]), "sasLogicalJBODUri", uri); entry != nil {
		entry.set(changes)
		s.change(j.profile, nil)
		s.review(s.docs[j.profile])
	}
	return nil
}
