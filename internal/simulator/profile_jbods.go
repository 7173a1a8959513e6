package simulator

import "slices"

func jbodsOf(doc object) []object { return doc.child("localStorage").objects("sasLogicalJBODs") }

func driveRequestOf(entry object) driveRequest {
	return driveRequest{
		name: entry.name(), count: entry.number("numPhysicalDrives"), technology: entry.text("driveTechnology"),
		minGB: entry.number("driveMinSizeGB"), maxGB: entry.number("driveMaxSizeGB"),
	}
}

func (d *draft) prepareJBODs() error {
	entries := jbodsOf(d.doc)
	if err := assignIDs(entries, "logical JBOD"); err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.number("id") > len(entries) && (d.old == nil || !d.switches.AllowJBODIDGaps) {
			return invalid("InvalidSasLogicalJbodId", "The ids of the logical JBODs must run from 1 with no gaps.")
		}
		if err := d.prepareJBOD(entry); err != nil {
			return err
		}
	}
	for _, key := range []string{"name", "sasLogicalJBODUri"} {
		if value := duplicate(entries, key); value != "" {
			return invalid("DuplicateSasLogicalJbod", "Two logical JBODs have the %s %q.", key, value)
		}
	}
	if !d.isTemplate() {
		// An appliance does not list them in the order of their ids, so no client may rely on that.
		slices.SortFunc(entries, func(a, b object) int { return b.number("id") - a.number("id") })
		d.doc.child("localStorage").set(object{"sasLogicalJBODs": entries})
	}
	return nil
}

func (d *draft) prepareJBOD(entry object) error {
	entry.fill(object{"deviceSlot": mezzanineSlot, "persistent": false})
	if slot := entry.text("deviceSlot"); (d.isRack() || slot != mezzanineSlot) && !slices.Contains(d.learned(traitJBODSlot), slot) {
		return invalid("NoControllerForJbod", "%s has no controller in %s that can reach a drive enclosure.", mention(d.hardwareType), entry.text("deviceSlot"))
	}
	if existing := d.linked(entry, "sasLogicalJBODUri"); existing != nil {
		if err := d.prepareExistingJBOD(entry, existing); err != nil {
			return err
		}
	}
	entry.fill(object{"name": nil, "description": entry["description"], "eraseData": false, "driveMinSizeGB": nil, "driveMaxSizeGB": nil})
	if !d.isTemplate() {
		entry.fill(object{"sasLogicalJBODUri": nil})["status"] = "OK"
		if d.server == nil && d.oldServer != nil && !entry.flag("persistent") {
			entry["sasLogicalJBODUri"] = nil
		}
	}
	return driveRequestOf(entry).check()
}

func (d *draft) prepareExistingJBOD(entry, existing object) error {
	drives := d.jbods[existing.uri()].drives
	entry.fill(existing.pick("name", "eraseData")).fill(object{"numPhysicalDrives": len(drives)})
	kinds := object{"driveTechnology": drives[0].technology, "driveMinSizeGB": existing["minSizeGB"], "driveMaxSizeGB": existing["maxSizeGB"]}
	// What a profile left open stays so, or sending it back as it is would be a change.
	if was := find(jbodsOf(d.old), "sasLogicalJBODUri", existing.uri()); was != nil {
		kinds = was.pick("driveTechnology", "driveMinSizeGB", "driveMaxSizeGB")
	}
	entry.fill(kinds)
	if entry["description"] == nil {
		entry["description"] = existing["description"]
	}
	request, before := driveRequestOf(entry), driveRequestOf(find(jbodsOf(d.old), "sasLogicalJBODUri", existing.uri()))
	before.name = request.name
	if request != before && (request.count != len(drives) || !request.fits(drives[0])) {
		return invalid("SasLogicalJbodNotModifiable", "The number, size and technology of the drives of %s cannot be changed.", mention(existing)).
			advise("Remove the logical JBOD and add it again, which erases its data.")
	}
	return checkEraseData(existing, entry.flag("eraseData"))
}

// planJBODs checks the JBODs to attach, and picks drives for those to create, by id.
func (d *draft) planJBODs() (map[int][]*drive, error) {
	picked := map[int][]*drive{}
	free := d.drivesFreeAfterRelease()
	for _, entry := range slices.Backward(jbodsOf(d.doc)) {
		if entry.has("sasLogicalJBODUri") {
			if err := d.checkAttachable(entry.text("sasLogicalJBODUri")); err != nil {
				return nil, err
			}
			continue
		}
		if d.server == nil {
			continue
		}
		drives, err := d.pickDrives(driveRequestOf(entry), func(candidate *drive) bool { return free[candidate] })
		if err != nil {
			return nil, err
		}
		for _, taken := range drives {
			delete(free, taken)
		}
		picked[entry.number("id")] = drives
	}
	return picked, nil
}

// drivesFreeAfterRelease are the drives of the server's frame that are free, or
// that this write frees. Drives to be erased come free too late for it.
func (d *draft) drivesFreeAfterRelease() map[*drive]bool {
	free := map[*drive]bool{}
	if len(jbodsOf(d.doc)) == 0 {
		return free
	}
	var released []*drive
	for _, uri := range d.leavingJBODs(d.doc.uri(), jbodsOf(d.doc)) {
		if j := d.jbods[uri]; !j.persistent && !d.docs[uri].flag("eraseData") {
			released = append(released, j.drives...)
		}
	}
	for _, candidate := range d.drives {
		if candidate.frame == d.server.text("locationUri") && (!candidate.inUse || slices.Contains(released, candidate)) {
			free[candidate] = true
		}
	}
	return free
}

func (d *draft) checkAttachable(uri string) error {
	switch j := d.jbods[uri]; {
	case j == nil:
		return d.notFound(uri)
	case j.profile != "" && j.profile != d.doc.uri():
		return invalid("SasLogicalJbodInUse", "%s is already attached to %s.", mention(d.docs[uri]), mention(d.docs[j.profile]))
	case d.switches.JBODsStayInFrame && d.server != nil && j.drives[0].frame != d.server.text("locationUri"):
		return invalid("SasLogicalJbodUnreachable", "%s is not in the frame of %s.", mention(d.docs[uri]), mention(d.server))
	}
	return nil
}

func (d *draft) checkStorageHealth() error {
	check := func(items []object, key, flag string) error {
		for _, item := range items {
			if storage := d.linked(item, key); storage != nil && storage.text("status") != "OK" && !d.force.has(flag) {
				return invalid("StorageHealthNotOK", "The health of %s is %s.", mention(storage), storage.text("status")).
					advise("Resolve its alerts, or send the force flag " + flag + ".")
			}
		}
		return nil
	}
	if err := check(jbodsOf(d.doc), "sasLogicalJBODUri", "ignoreLSWarnings"); err != nil {
		return err
	}
	return check(attachmentsOf(d.doc), "volumeUri", "ignoreSANWarnings")
}

// leavingJBODs are those that a profile has and the entries lack.
func (s *Simulator) leavingJBODs(profile string, entries []object) []string {
	var uris []string
	for uri, j := range s.jbods {
		if j.profile == profile && find(entries, "sasLogicalJBODUri", uri) == nil {
			uris = append(uris, uri)
		}
	}
	return uris
}

func (s *Simulator) releaseJBODs(profile string, kept []object) {
	for _, uri := range s.leavingJBODs(profile, kept) {
		j := s.jbods[uri]
		s.drop(j.attachment)
		j.profile, j.attachment, j.builtBy = "", "", ""
		if !j.persistent {
			s.removeJBOD(uri)
		}
	}
}

func (d *draft) applyJBODs(picked map[int][]*drive) {
	d.releaseJBODs(d.doc.uri(), jbodsOf(d.doc))
	for _, entry := range slices.Backward(jbodsOf(d.doc)) {
		if drives, isNew := picked[entry.number("id")]; isNew {
			entry["sasLogicalJBODUri"] = newURI(JBODsPath)
			d.addJBOD(object{"uri": entry["sasLogicalJBODUri"], "minSizeGB": entry["driveMinSizeGB"], "maxSizeGB": entry["driveMaxSizeGB"]}, drives)
		}
		if j := d.jbods[entry.text("sasLogicalJBODUri")]; j != nil {
			d.buildOnJBOD(j, entry)
			d.attachJBOD(j, entry)
		}
	}
}

// buildOnJBOD wipes a JBOD whose logical drive is created, removed or initialised.
func (d *draft) buildOnJBOD(j *jbod, entry object) {
	if d.server == nil {
		return
	}
	controller := find(controllersOf(d.doc), "deviceSlot", entry["deviceSlot"])
	level := raidLevelOn(d.doc, entry)
	initialised := j.raidLevel != "" && controller != nil && d.wipes(controller)
	rebuilt := level != j.raidLevel && (level != "" || j.builtBy == d.doc.uri())
	if initialised || rebuilt {
		j.marker, j.raidLevel = newMarker(), level
	}
	j.builtBy = ""
	if level != "" {
		j.builtBy = d.doc.uri()
	}
}

// raidLevelOn is that of the logical drive that a profile builds on one of its JBODs, or "".
func raidLevelOn(profile, entry object) string {
	controller := find(controllersOf(profile), "deviceSlot", entry["deviceSlot"])
	return find(controller.objects("logicalDrives"), "sasLogicalJBODId", entry["id"]).text("raidLevel")
}

func (d *draft) attachJBOD(j *jbod, entry object) {
	uri := entry.text("sasLogicalJBODUri")
	if shared := entry.pick("name", "description", "eraseData"); !alike(shared, d.docs[uri].pick("name", "description", "eraseData")) {
		d.change(uri, shared)
	}
	j.profile, j.persistent = d.doc.uri(), entry.flag("persistent")
	d.putAttachment(j, entry, d.server["uri"])
}

func (s *Simulator) putAttachment(j *jbod, entry object, serverURI any) {
	if j.attachment == "" {
		j.attachment = newURI(JBODAttachmentsPath)
	}
	s.put(j.attachment, object{
		"type": "sas-logical-jbod-attachment", "name": entry["name"], "state": "Deployed", "status": "OK",
		"sasLogicalJBODUri": entry["sasLogicalJBODUri"], "serverProfileUri": j.profile, "serverHardwareUri": serverURI,
		"mezzSlotNumber": 1,
	})
}
