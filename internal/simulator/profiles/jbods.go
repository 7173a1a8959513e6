package profiles

import (
	"slices"

	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/hardware"
	"terraform-provider-oneview/internal/simulator/rest"
	"terraform-provider-oneview/internal/simulator/storage"
	"terraform-provider-oneview/internal/simulator/view"
)

func driveRequestOf(entry core.Object) storage.DriveRequest {
	return storage.DriveRequest{
		Name: entry.Name(), Count: entry.Number("numPhysicalDrives"), Technology: entry.Text("driveTechnology"),
		MinGB: entry.Number("driveMinSizeGB"), MaxGB: entry.Number("driveMaxSizeGB"),
	}
}

func (d *draft) prepareJBODs() error {
	entries := view.JBODsOf(d.doc)
	if err := assignIDs(entries, "logical JBOD"); err != nil {
		return err
	}
	for _, entry := range entries {
		refusesGaps := d.old == nil || !d.Switches.AllowJBODIDGaps
		if entry.Number("id") > len(entries) && refusesGaps {
			return core.Invalid("InvalidSasLogicalJbodId", "The ids of the logical JBODs must run from 1 with no gaps.")
		}
		if err := d.prepareJBOD(entry); err != nil {
			return err
		}
	}
	for _, key := range []string{"name", "sasLogicalJBODUri"} {
		value := core.Duplicate(entries, key)
		if value != "" {
			return core.Invalid("DuplicateSasLogicalJbod", "Two logical JBODs have the %s %q.", key, value)
		}
	}
	if !d.isTemplate() {
		// An appliance does not list them in the order of their ids, so no client may rely on that.
		slices.SortFunc(entries, func(a, b core.Object) int { return b.Number("id") - a.Number("id") })
		d.doc.Child("localStorage").Set(core.Object{"sasLogicalJBODs": entries})
	}
	return nil
}

func (d *draft) prepareJBOD(entry core.Object) error {
	entry.Fill(core.Object{"deviceSlot": storage.MezzanineSlot, "persistent": false})
	slot := entry.Text("deviceSlot")
	notMezzanine := d.isRack() || slot != storage.MezzanineSlot
	if notMezzanine && !slices.Contains(d.learned(hardware.FeatureJBODSlot), slot) {
		return core.Invalid("NoControllerForJbod", "%s has no controller in %s that can reach a drive enclosure.",
			core.Mention(d.hardwareType), entry.Text("deviceSlot"))
	}
	existing := d.Linked(entry, "sasLogicalJBODUri")
	if existing != nil {
		if err := d.prepareExistingJBOD(entry, existing); err != nil {
			return err
		}
	}
	entry.Fill(core.Object{
		"name": nil, "description": entry["description"], "eraseData": false, "driveMinSizeGB": nil, "driveMaxSizeGB": nil,
	})
	if !d.isTemplate() {
		entry.Fill(core.Object{"sasLogicalJBODUri": nil})["status"] = "OK"
		if d.server == nil && d.oldServer != nil && !entry.Flag("persistent") {
			entry["sasLogicalJBODUri"] = nil
		}
	}
	return driveRequestOf(entry).Check()
}

func (d *draft) prepareExistingJBOD(entry, existing core.Object) error {
	attaching := core.Find(view.JBODsOf(d.old), "sasLogicalJBODUri", existing.URI()) == nil
	if attaching && d.Switches.RefuseShortJBODs {
		err := core.RequireFields(entry, "name", "numPhysicalDrives", "driveTechnology", "driveMinSizeGB", "driveMaxSizeGB")
		if err != nil {
			return err
		}
	}
	drives := d.storage.JBODs[existing.URI()].Drives
	entry.Fill(existing.Pick("name", "eraseData")).Fill(core.Object{"numPhysicalDrives": len(drives)})
	kinds := core.Object{
		"driveTechnology": drives[0].Technology, "driveMinSizeGB": existing["minSizeGB"],
		"driveMaxSizeGB": existing["maxSizeGB"],
	}
	// What a profile left open stays so, or sending it back as it is would be a change.
	was := core.Find(view.JBODsOf(d.old), "sasLogicalJBODUri", existing.URI())
	if was != nil {
		kinds = was.Pick("driveTechnology", "driveMinSizeGB", "driveMaxSizeGB")
	}
	entry.Fill(kinds)
	if entry["description"] == nil {
		entry["description"] = existing["description"]
	}
	request, before := driveRequestOf(entry), driveRequestOf(core.Find(view.JBODsOf(d.old), "sasLogicalJBODUri",
		existing.URI()))
	before.Name = request.Name
	needsOtherDrives := request.Count != len(drives) || !request.Fits(drives[0])
	if request != before && needsOtherDrives {
		return core.Invalid("SasLogicalJbodNotModifiable",
			"The number, size and technology of the drives of %s cannot be changed.", core.Mention(existing)).
			Advise("Remove the logical JBOD and add it again, which erases its data.")
	}
	return storage.CheckEraseData(existing, entry.Flag("eraseData"))
}

// planJBODs checks the JBODs to attach, and picks drives for those to create, by id.
func (d *draft) planJBODs() (map[int][]*storage.Drive, error) {
	picked := map[int][]*storage.Drive{}
	free := d.drivesFreeAfterRelease()
	for _, entry := range slices.Backward(view.JBODsOf(d.doc)) {
		if entry.Has("sasLogicalJBODUri") {
			if err := d.checkAttachable(entry.Text("sasLogicalJBODUri")); err != nil {
				return nil, err
			}
			continue
		}
		if d.server == nil {
			continue
		}
		drives, err := d.storage.PickDrives(driveRequestOf(entry),
			func(candidate *storage.Drive) bool { return free[candidate] })
		if err != nil {
			return nil, err
		}
		for _, taken := range drives {
			delete(free, taken)
		}
		picked[entry.Number("id")] = drives
	}
	return picked, nil
}

// drivesFreeAfterRelease are the drives of the server's frame that are free, or
// that this write frees. Drives to be erased come free too late for it.
func (d *draft) drivesFreeAfterRelease() map[*storage.Drive]bool {
	free := map[*storage.Drive]bool{}
	if len(view.JBODsOf(d.doc)) == 0 {
		return free
	}
	var released []*storage.Drive
	for _, uri := range d.storage.LeavingJBODs(d.doc.URI(), view.JBODsOf(d.doc)) {
		j := d.storage.JBODs[uri]
		if !j.Persistent && !d.Docs[uri].Flag("eraseData") {
			released = append(released, j.Drives...)
		}
	}
	for _, candidate := range d.storage.Drives {
		isFree := !candidate.InUse || slices.Contains(released, candidate)
		if candidate.Frame == d.server.Text("locationUri") && isFree {
			free[candidate] = true
		}
	}
	return free
}

func (d *draft) checkAttachable(uri string) error {
	j := d.storage.JBODs[uri]
	switch {
	case j == nil:
		return d.NotFound(uri)
	case j.Profile != "" && j.Profile != d.doc.URI():
		return core.Invalid("SasLogicalJbodInUse", "%s is already attached to %s.", core.Mention(d.Docs[uri]),
			core.Mention(d.Docs[j.Profile]))
	case d.Switches.JBODsStayInFrame && d.server != nil && j.Drives[0].Frame != d.server.Text("locationUri"):
		return core.Invalid("SasLogicalJbodUnreachable", "%s is not in the frame of %s.", core.Mention(d.Docs[uri]),
			core.Mention(d.server))
	}
	return nil
}

func (d *draft) checkStorageHealth() error {
	check := func(items []core.Object, key, flag string) error {
		for _, item := range items {
			storage := d.Linked(item, key)
			if storage != nil && storage.Text("status") != "OK" && !d.force.has(flag) {
				return core.Invalid("StorageHealthNotOK", "The health of %s is %s.", core.Mention(storage), storage.Text("status")).
					Advise("Resolve its alerts, or send the force flag " + flag + ".")
			}
		}
		return nil
	}
	if err := check(view.JBODsOf(d.doc), "sasLogicalJBODUri", "ignoreLSWarnings"); err != nil {
		return err
	}
	return check(view.AttachmentsOf(d.doc), "volumeUri", "ignoreSANWarnings")
}

func (d *draft) applyJBODs(picked map[int][]*storage.Drive) {
	d.storage.ReleaseJBODs(d.doc.URI(), view.JBODsOf(d.doc))
	for _, entry := range slices.Backward(view.JBODsOf(d.doc)) {
		drives, isNew := picked[entry.Number("id")]
		if isNew {
			entry["sasLogicalJBODUri"] = core.NewURI(rest.JBODsPath)
			d.storage.AddJBOD(core.Object{
				"uri": entry["sasLogicalJBODUri"], "minSizeGB": entry["driveMinSizeGB"], "maxSizeGB": entry["driveMaxSizeGB"],
			}, drives)
		}
		j := d.storage.JBODs[entry.Text("sasLogicalJBODUri")]
		if j != nil {
			d.buildOnJBOD(j, entry)
			d.attachJBOD(j, entry)
		}
	}
}

// buildOnJBOD wipes a JBOD whose logical drive is created, removed or initialised.
func (d *draft) buildOnJBOD(j *storage.JBOD, entry core.Object) {
	if d.server == nil {
		return
	}
	controller := core.Find(view.ControllersOf(d.doc), "deviceSlot", entry["deviceSlot"])
	level := raidLevelOn(d.doc, entry)
	initialised := j.RAIDLevel != "" && controller != nil && d.wipes(controller)
	isOurs := level != "" || j.BuiltBy == d.doc.URI()
	rebuilt := level != j.RAIDLevel && isOurs
	if initialised || rebuilt {
		j.Marker, j.RAIDLevel = activity.NewMarker(), level
	}
	j.BuiltBy = ""
	if level != "" {
		j.BuiltBy = d.doc.URI()
	}
}

// raidLevelOn is that of the logical drive that a profile builds on one of its JBODs, or "".
func raidLevelOn(profile, entry core.Object) string {
	controller := core.Find(view.ControllersOf(profile), "deviceSlot", entry["deviceSlot"])
	return core.Find(controller.Objects("logicalDrives"), "sasLogicalJBODId", entry["id"]).Text("raidLevel")
}

func (d *draft) attachJBOD(j *storage.JBOD, entry core.Object) {
	uri := entry.Text("sasLogicalJBODUri")
	shared := entry.Pick("name", "description", "eraseData")
	if !core.Alike(shared, d.Docs[uri].Pick("name", "description", "eraseData")) {
		d.Change(uri, shared)
	}
	j.Profile, j.Persistent = d.doc.URI(), entry.Flag("persistent")
	d.storage.PutAttachment(j, entry, d.server["uri"])
}
