package storage

import (
	"net/http"
	"slices"

	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
	"terraform-provider-oneview/internal/simulator/view"
)

var jbodShape = core.Record(core.ResourceFields, core.ScopeFields, core.Flags("eraseData"),
	core.Integers("numPhysicalDrives minSizeGB maxSizeGB"),
	core.TextLists("driveBayUris"), core.Links("driveEnclosureUris", rest.DriveEnclosuresPath),
	core.Section("driveTechnology", core.Enum("deviceInterface", "SAS SATA"), core.Enum("driveMedia", "HDD SSD")))

func (s *Family) serveJBODs() {
	k := &core.CRUD{
		Kind: core.Kind{
			Path: rest.JBODsPath, Shape: jbodShape, Types: map[int]string{0: "sas-logical-jbodV2", 1200: "sas-logical-jbodV4"},
			NotFoundCode: "DFRM_SAS_LOGICAL_JBOD_NOT_FOUND", DeleteNeedsETag: true,
			ReplyOnly: []string{
				"sasLogicalInterconnectUri", "logicalDriveBayUris", "clearMetaData", "stateReason", "refreshState",
			},
		},
		CheckUnused: s.checkJBODUnused,
		CleanUp:     func(doc core.Object) { s.removeJBOD(doc.URI()) },
	}
	s.ServeReads(&k.Kind)
	s.ServeReadOnly(rest.JBODAttachmentsPath)
	s.Handle(http.MethodPost, rest.JBODsPath, s.createJBOD)
	s.Handle(http.MethodPatch, rest.JBODsPath+"/{id}", s.patchJBOD)
	s.Handle(http.MethodDelete, rest.JBODsPath+"/{id}", func(c *core.Call) (core.Reply, error) { return s.Delete(c, k) })
	s.Handle(http.MethodGet, rest.JBODsPath+"/{id}/drives", func(c *core.Call) (core.Reply, error) {
		var drives []core.Object
		for _, d := range s.JBODs[c.URI].Drives {
			drives = append(drives, d.Document())
		}
		return core.ReplyOK(drives)
	})
}

func (s *Family) createJBOD(c *core.Call) (core.Reply, error) {
	doc, err := s.DecodeResource(c, s.Kinds[rest.JBODsPath])
	if err != nil {
		return core.Reply{}, err
	}
	var drives []*Drive
	plan := func() (err error) {
		err = s.CheckName(doc)
		if err == nil {
			drives, err = s.drivesForJBOD(doc)
		}
		return err
	}
	return s.Start(c, core.Job{Name: core.TaskCreate, Resource: doc, Check: plan, Apply: func() error {
		if err := plan(); err != nil {
			return err
		}
		s.AddJBOD(doc, drives)
		return nil
	}})
}

func (s *Family) drivesForJBOD(doc core.Object) ([]*Drive, error) {
	bays, enclosures, technology := doc.Texts("driveBayUris"), doc.Texts("driveEnclosureUris"), doc.Child(
		"driveTechnology")
	switch {
	case len(bays) > 0 && doc.Number("numPhysicalDrives") > 0:
		return nil, core.Invalid("DFRM_INVALID_REQUEST",
			"A logical JBOD takes either driveBayUris or a numPhysicalDrives, not both.")
	case len(bays) > 0:
		return s.drivesInBays(bays)
	case len(enclosures) == 0:
		return nil, core.Invalid("DFRM_INVALID_REQUEST", "A logical JBOD needs driveBayUris or driveEnclosureUris.")
	case s.Switches.RefuseShortJBODs && (!doc.Has("minSizeGB") || !doc.Has("maxSizeGB")):
		return nil, core.Invalid("DFRM_INVALID_REQUEST", "A logical JBOD needs a minSizeGB and a maxSizeGB.")
	}
	request := DriveRequest{
		Name: doc.Name(), Count: doc.Number("numPhysicalDrives"), MinGB: doc.Number("minSizeGB"),
		MaxGB:      doc.Number("maxSizeGB"),
		Technology: technology.Text("deviceInterface") + technology.Text("driveMedia"),
	}
	if err := request.Check(); err != nil {
		return nil, err
	}
	return s.PickDrives(request, func(d *Drive) bool { return !d.InUse && slices.Contains(enclosures, d.Enclosure) })
}

func (s *Family) drivesInBays(bays []string) ([]*Drive, error) {
	var drives []*Drive
	for _, bay := range bays {
		i := slices.IndexFunc(s.Drives, func(d *Drive) bool { return d.bayURI == bay })
		switch {
		case i < 0:
			return nil, core.Invalid("DFRM_DRIVE_NOT_FOUND", "There is no drive in the bay %s.", bay)
		case s.Drives[i].InUse || slices.Contains(drives, s.Drives[i]):
			return nil, core.Invalid("DFRM_DRIVE_NOT_AVAILABLE", "The drive in the bay %s is not available.", bay)
		case len(drives) > 0 && !s.Drives[i].groupsWith(drives[0]):
			return nil, core.Invalid("DFRM_DRIVES_NOT_ALIKE",
				"The drives of a logical JBOD must be alike, and on one SAS logical interconnect.")
		}
		drives = append(drives, s.Drives[i])
	}
	return drives, nil
}

// AddJBOD stores a JBOD. Its bays are named under the interconnect, not as they were sent.
func (s *Family) AddJBOD(doc core.Object, drives []*Drive) {
	first := drives[0]
	bays := make([]string, len(drives))
	for i, d := range drives {
		d.InUse = true
		bays[i] = d.Interconnect + "/logical-drive-bays/" + core.InventoryID(d.ID)
	}
	deviceInterface, media := SplitTechnology(first.Technology)
	doc.Remove("driveBayUris", "driveEnclosureUris")
	doc.Fill(core.Object{
		"description": doc["description"], "eraseData": false, "minSizeGB": first.capacityGB, "maxSizeGB": first.capacityGB,
	})
	s.PutScoped(doc.Set(core.Object{
		"numPhysicalDrives": len(drives), "driveTechnology": core.Object{
			"deviceInterface": deviceInterface, "driveMedia": media,
		},
		"sasLogicalInterconnectUri": first.Interconnect, "logicalDriveBayUris": bays, "clearMetaData": false,
		"state": "Configured", "stateReason": nil, "status": "OK", "refreshState": "NotRefreshing",
	}))
	s.JBODs[doc.URI()] = &JBOD{Drives: drives, Marker: activity.NewMarker()}
}

func (s *Family) removeJBOD(uri string) {
	for _, d := range s.JBODs[uri].Drives {
		d.InUse = false
	}
	delete(s.JBODs, uri)
	s.Forget(uri)
}

func (s *Family) checkJBODUnused(doc core.Object) error {
	j := s.JBODs[doc.URI()]
	switch {
	case j == nil:
		return s.NotFound(doc.URI())
	case j.Profile != "":
		return core.Invalid("DFRM_SAS_LOGICAL_JBOD_IN_USE", "%s cannot be deleted because %s uses it.", core.Mention(doc),
			core.Mention(s.Docs[j.Profile])).
			Advise("Remove it from the server profile and try again.")
	}
	return nil
}

func CheckEraseData(doc core.Object, erase bool) error {
	if erase && !doc.Flag("eraseData") {
		return core.Invalid("DFRM_ERASE_DATA_NOT_MODIFIABLE", "The eraseData of %s can only change from true to false.",
			core.Mention(doc))
	}
	return nil
}

func (s *Family) patchJBOD(c *core.Call) (core.Reply, error) {
	operations, err := s.BeginPatch(c)
	if err != nil {
		return core.Reply{}, err
	}
	changes, clears, err := readJBODPatch(operations)
	if err != nil {
		return core.Reply{}, err
	}
	check := func() error {
		_, renames := changes["name"]
		if renames && changes.Name() != c.Doc.Name() {
			if err := s.CheckName(core.Object{"uri": c.URI, "name": changes.Name()}); err != nil {
				return err
			}
		}
		return CheckEraseData(c.Doc, changes.Flag("eraseData"))
	}
	return s.Start(c, core.Job{Name: core.TaskUpdate, Resource: c.Doc, Check: check, Apply: func() error {
		return s.changeJBOD(c.URI, changes, clears)
	}})
}

// readJBODPatch takes a boolean also as a string, since HPE's clients differ.
func readJBODPatch(operations []core.Object) (changes core.Object, clears bool, err error) {
	changes = core.Object{}
	for _, operation := range operations {
		action, path := core.Replacement(operation), operation.Text("path")
		text, isText := operation["value"].(string)
		isTextField := path == "/name" || path == "/description"
		switch {
		case action == "/clearMetadata=true":
			clears = true
		case action == "/eraseData=true" || action == "/eraseData=false":
			changes["eraseData"] = action == "/eraseData=true"
		case action != "" && isText && isTextField:
			changes[path[1:]] = text
		default:
			return nil, false, core.UnsupportedPatch(operation)
		}
	}
	return changes, clears, nil
}

func (s *Family) changeJBOD(uri string, changes core.Object, clears bool) error {
	j := s.JBODs[uri]
	if j == nil {
		return s.NotFound(uri)
	}
	if clears {
		j.Marker, j.RAIDLevel = activity.NewMarker(), ""
	}
	s.Change(uri, changes)
	entry := core.Find(view.JBODsOf(s.Docs[j.Profile]), "sasLogicalJBODUri", uri)
	if entry != nil {
		entry.Set(changes)
		s.Change(j.Profile, nil)
		s.AfterProfileChange(s.Docs[j.Profile])
	}
	return nil
}

// LeavingJBODs are those that a profile has and the entries lack.
func (s *Family) LeavingJBODs(profile string, entries []core.Object) []string {
	var uris []string
	for uri, j := range s.JBODs {
		if j.Profile == profile && core.Find(entries, "sasLogicalJBODUri", uri) == nil {
			uris = append(uris, uri)
		}
	}
	return uris
}

func (s *Family) ReleaseJBODs(profile string, kept []core.Object) {
	for _, uri := range s.LeavingJBODs(profile, kept) {
		j := s.JBODs[uri]
		s.Drop(j.Attachment)
		j.Profile, j.Attachment, j.BuiltBy = "", "", ""
		if !j.Persistent {
			s.removeJBOD(uri)
		}
	}
}

func (s *Family) PutAttachment(j *JBOD, entry core.Object, serverURI any) {
	if j.Attachment == "" {
		j.Attachment = core.NewURI(rest.JBODAttachmentsPath)
	}
	s.Put(j.Attachment, core.Object{
		"type": "sas-logical-jbod-attachment", "name": entry["name"], "state": "Deployed", "status": "OK",
		"sasLogicalJBODUri": entry["sasLogicalJBODUri"], "serverProfileUri": j.Profile, "serverHardwareUri": serverURI,
		"mezzSlotNumber": 1,
	})
}
