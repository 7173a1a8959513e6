package fabric

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
	"terraform-provider-oneview/internal/simulator/storage"
	"terraform-provider-oneview/internal/simulator/view"
)

var (
	logicalEnclosureParts = core.Join(core.Texts("name"), core.Links("enclosureUris", rest.EnclosuresPath),
		core.Link("enclosureGroupUri", rest.EnclosureGroupsPath))
	baselineFields = core.Join(core.Link("firmwareBaselineUri", rest.FirmwarePath),
		core.Flags("forceInstallFirmware"))
	firmwareOrderShape = core.Record(baselineFields,
		core.Flags("updateFirmwareOnUnmanagedInterconnect validateIfLIFirmwareUpdateIsNonDisruptive"),
		core.Enum("firmwareUpdateOn", "EnclosureOnly SharedInfrastructureOnly SharedInfrastructureAndServerProfiles"),
		core.Enum("logicalInterconnectUpdateMode", "Parallel Orchestrated"))

	newLogicalEnclosureShape = core.Record(logicalEnclosureParts, baselineFields,
		core.Links("initialScopeUris", rest.ScopesPath))
	logicalEnclosureShape = core.Record(core.ResourceFields, core.ScopeFields, logicalEnclosureParts, baselineFields,
		frameSettingsFields,
		core.Flags("deleteFailed"), core.Texts("scalingState"), core.TextLists("logicalInterconnectUris"),
		core.Fields{"firmware": firmwareOrderShape, "enclosures": {}, "ipv4Ranges": {}, "deploymentManagerSettings": {}})

	// inheritedKeys are what a logical enclosure takes from its group.
	inheritedKeys = []string{"powerMode", "ambientTemperatureMode", "ipAddressingMode"}
)

func (s *Family) serveLogicalEnclosures() {
	k := &core.Kind{Path: rest.LogicalEnclosuresPath, Shape: logicalEnclosureShape}
	s.ServeReads(k)
	s.Handle(http.MethodPost, k.Path, s.createLogicalEnclosure)
	s.Handle(http.MethodPut, k.Path+"/{id}", func(c *core.Call) (core.Reply, error) {
		return s.editLogicalEnclosure(c, k)
	})
	s.Handle(http.MethodPatch, k.Path+"/{id}", s.installEnclosureFirmware)
	s.Handle(http.MethodPut, k.Path+"/{id}/updateFromGroup", func(c *core.Call) (core.Reply, error) {
		if err := s.CheckIdle(c.URI); err != nil {
			return core.Reply{}, err
		}
		check := func() error { return s.checkJBODsStay(c.Doc, s.Linked(c.Doc, "enclosureGroupUri")) }
		return s.startOnEnclosure(c, TaskUpdateFromGroup, c.Doc, check, func() { s.followEnclosureGroup(s.Docs[c.URI]) })
	})
	s.Handle(http.MethodDelete, k.Path+"/{id}", func(c *core.Call) (core.Reply, error) {
		if err := s.CheckDelete(c, k); err != nil {
			return core.Reply{}, err
		}
		return s.startOnEnclosure(c, core.TaskDelete, c.Doc, func() error { return s.checkFramesUnused(c.Doc) }, func() {
			s.removeLogicalEnclosure(c.Doc)
		})
	})
}

// startOnEnclosure begins a task that has a logical enclosure's interconnects to itself.
// Check may be nil. It is repeated at the end, since other tasks may have run meanwhile.
func (s *Family) startOnEnclosure(
	c *core.Call, name string, enclosure core.Object, check func() error, apply func(),
) (core.Reply, error) {
	interconnects := c.Doc.Texts("logicalInterconnectUris")
	if check == nil {
		check = func() error { return nil }
	}
	return s.Start(c, core.Job{
		Name: name, Resource: enclosure, AlsoLocks: interconnects,
		Check: func() error { return cmp.Or(s.checkInterconnectsIdle(interconnects...), check()) },
		Apply: func() error {
			err := check()
			if err == nil {
				s.activity.ChangeFabric(apply)
			}
			return err
		},
	})
}

func (s *Family) createLogicalEnclosure(c *core.Call) (core.Reply, error) {
	doc, err := s.DecodeResource(c, &core.Kind{Path: rest.LogicalEnclosuresPath, Shape: newLogicalEnclosureShape})
	if err == nil {
		err = cmp.Or(s.CheckName(doc), s.checkCabling(doc.Texts("enclosureUris")))
	}
	if err != nil {
		return core.Reply{}, err
	}
	return s.startOnEnclosure(c, core.TaskCreate, doc, func() error { return s.checkFrames(doc) }, func() {
		s.addLogicalEnclosure(doc)
		for _, frame := range doc.Texts("enclosureUris") {
			s.builtFrames[frame] = true
		}
	})
}

func (s *Family) checkFrames(doc core.Object) error {
	group, frames := s.Linked(doc, "enclosureGroupUri"), doc.Texts("enclosureUris")
	if group == nil {
		return core.Invalid("MISSING_ENCLOSURE_GROUP", "An enclosureGroupUri is required.")
	}
	count := group.Number("enclosureCount")
	if len(core.Union(frames, nil)) != count || len(frames) != count {
		return core.Invalid("INVALID_ENCLOSURE_COUNT", "%s is for %d enclosures, and enclosureUris must name as many.",
			core.Mention(group), count)
	}
	for _, uri := range frames {
		other := s.Linked(s.Docs[uri], "logicalEnclosureUri")
		if other != nil && other.URI() != doc.URI() {
			return core.Invalid("ENCLOSURE_IN_USE", "%s is already in the logical enclosure %s.", core.Mention(s.Docs[uri]),
				core.Mention(other))
		}
	}
	return s.CheckName(doc)
}

func (s *Family) addLogicalEnclosure(request core.Object) {
	s.followEnclosureGroup(s.PutScoped(request.Pick("uri", "name", "enclosureUris", "enclosureGroupUri",
		"initialScopeUris").Set(core.Object{
		"type": "LogicalEnclosureV5", "description": "", "status": "OK", "scalingState": "NotScaling", "deleteFailed": false,
		"firmware": core.Object{
			"firmwareBaselineUri":           core.OrNull(request.Text("firmwareBaselineUri")),
			"forceInstallFirmware":          request.Flag("forceInstallFirmware"),
			"logicalInterconnectUpdateMode": "Parallel", "updateFirmwareOnUnmanagedInterconnect": false,
			"validateIfLIFirmwareUpdateIsNonDisruptive": false,
		},
	})))
}

// editLogicalEnclosure takes another group only together with more frames, which grows it.
func (s *Family) editLogicalEnclosure(c *core.Call, k *core.Kind) (core.Reply, error) {
	doc, err := s.DecodeResource(c, k)
	if err != nil {
		return core.Reply{}, err
	}
	had, frames := c.Doc.Texts("enclosureUris"), doc.Texts("enclosureUris")
	if len(frames) > len(had) && slices.Equal(frames[:len(had)], had) {
		check := func() error {
			return cmp.Or(s.checkFrames(doc),
				s.checkJBODsStay(c.Doc.Clone().Set(doc.Pick("enclosureUris")), s.Linked(doc, "enclosureGroupUri")))
		}
		return s.startOnEnclosure(c, core.TaskUpdate, c.Doc, check, func() {
			s.Change(c.URI, doc.Pick("name", "enclosureUris", "enclosureGroupUri"))
			s.followEnclosureGroup(s.Docs[c.URI])
		})
	}
	if err := cmp.Or(s.CheckName(doc), core.KeepFixed(c.Doc, doc, "enclosureGroupUri", "enclosureUris")); err != nil {
		return core.Reply{}, err
	}
	doc.Fill(c.Doc.Pick("powerMode", "ambientTemperatureMode"))
	return s.startOnEnclosure(c, core.TaskUpdate, c.Doc, func() error { return s.CheckName(doc) }, func() {
		s.Change(c.URI, doc.Pick("name", "powerMode", "ambientTemperatureMode"))
		s.reviewLogicalEnclosure(s.Docs[c.URI], s.Linked(doc, "enclosureGroupUri"))
	})
}

func (s *Family) installEnclosureFirmware(c *core.Call) (core.Reply, error) {
	operations, err := s.BeginPatch(c)
	if err != nil {
		return core.Reply{}, err
	}
	order := operations[0].Child("value")
	if len(operations) > 1 || operations[0].Text("op") != "replace" || operations[0].Text("path") != "/firmware" ||
		order == nil {
		return core.Reply{}, core.UnsupportedPatch(operations[len(operations)-1])
	}
	if err := (core.BodyCheck{Store: &s.Store, Version: c.Version}).Check("value", order, firmwareOrderShape,
		nil); err != nil {
		return core.Reply{}, err
	}
	if !order.Has("firmwareBaselineUri") {
		return core.Reply{}, core.Invalid("MISSING_FIRMWARE_BASELINE", "A firmwareBaselineUri is required.")
	}
	return s.startOnEnclosure(c, core.TaskUpdate, c.Doc, nil, func() {
		s.disruptFrames(c.Doc, order)
		delete(order, "firmwareUpdateOn")
		s.Change(c.URI, core.Object{"firmware": c.Doc.Child("firmware").Clone().Set(order)})
	})
}

// wantedInterconnects are the logical interconnects that a group gives a logical enclosure.
// An interconnect group for one frame gives one to each frame that it is mapped in.
func (s *Family) wantedInterconnects(enclosure, enclosureGroup core.Object) (wanted []core.Object) {
	frames := enclosure.Texts("enclosureUris")
	for _, mapping := range enclosureGroup.Objects("interconnectBayMappings") {
		group, collection := s.Linked(mapping, "logicalInterconnectGroupUri"), rest.LogicalInterconnectsPath
		if isSAS(group) {
			collection = rest.SASLogicalInterconnectsPath
		}
		for _, index := range framesOf(enclosureGroup, mapping) {
			name, span := enclosure.Name()+"-"+group.Name(), spanOf(group)
			if span > 1 {
				index = 1
			} else if len(frames) > 1 {
				name += fmt.Sprint("-", index)
			}
			uri := core.InventoryURI(collection, fmt.Sprint(enclosure.URI(), group.URI(), index))
			if group != nil && index+span-1 <= len(frames) && core.Find(wanted, "uri", uri) == nil {
				wanted = append(wanted, core.Object{
					"uri": uri, "name": name, groupKey(group): group.URI(), "enclosureUris": frames[index-1 : index-1+span],
				})
			}
		}
	}
	return wanted
}

// counterpart returns the logical interconnect that is in the place of a wanted one, or nil.
func (s *Family) counterpart(enclosure, wanted core.Object) core.Object {
	place := func(interconnect core.Object) string {
		group := s.groupOf(interconnect)
		return fmt.Sprint(isSAS(group), frameAt(interconnect, 1), group["interconnectBaySet"],
			group["redundancyType"] == "NonRedundantBSide")
	}
	var found core.Object
	for _, uri := range enclosure.Texts("logicalInterconnectUris") {
		existing := s.Docs[uri]
		isBetter := found == nil || s.groupOf(existing).URI() == s.groupOf(wanted).URI()
		if place(existing) == place(wanted) && isBetter {
			found = existing
		}
	}
	return found
}

// followEnclosureGroup makes, updates and removes logical interconnects as the group says.
func (s *Family) followEnclosureGroup(enclosure core.Object) {
	group, uris := s.Linked(enclosure, "enclosureGroupUri"), []string{}
	for _, frame := range enclosure.Texts("enclosureUris") {
		s.manageFrame(frame, enclosure)
	}
	for _, wanted := range s.wantedInterconnects(enclosure, group) {
		interconnect := s.counterpart(enclosure, wanted)
		if interconnect == nil || slices.Contains(uris, interconnect.URI()) {
			interconnect = s.addLogicalInterconnect(wanted)
		}
		s.followGroup(interconnect.Set(wanted.Pick(groupKey(wanted), "enclosureUris")))
		uris = append(uris, interconnect.URI())
	}
	for _, uri := range enclosure.Texts("logicalInterconnectUris") {
		if !slices.Contains(uris, uri) {
			s.removeLogicalInterconnect(s.Docs[uri])
		}
	}
	ranges := []core.Object{}
	for _, uri := range group.Texts("ipRangeUris") {
		subnet := s.Linked(s.Docs[uri], "subnetUri")
		ranges = append(ranges, subnet.Pick("gateway", "domain", "dnsServers").Set(core.Object{
			"name": s.Docs[uri]["name"], "ipRangeUri": uri, "subnetMask": subnet["subnetmask"],
		}))
	}
	s.Change(enclosure.URI(), group.Pick(inheritedKeys...).Set(core.Object{
		"logicalInterconnectUris": uris, "ipv4Ranges": ranges, "state": "Consistent",
	}))
}

func (s *Family) reviewLogicalEnclosure(enclosure, group core.Object) {
	wanted := s.wantedInterconnects(enclosure, group)
	consistent := len(wanted) == len(enclosure.Texts("logicalInterconnectUris")) &&
		core.Alike(enclosure.Pick(inheritedKeys...), group.Pick(inheritedKeys...))
	for _, interconnect := range wanted {
		existing := s.counterpart(enclosure, interconnect)
		consistent = consistent && s.groupOf(existing).URI() == s.groupOf(interconnect).URI() &&
			existing.Text("consistencyStatus") == "CONSISTENT"
	}
	var ranges []string
	for _, addresses := range enclosure.Objects("ipv4Ranges") {
		ranges = append(ranges, addresses.Text("ipRangeUri"))
	}
	state := "Inconsistent"
	if consistent && slices.Equal(core.Union(ranges, nil), core.Union(group.Texts("ipRangeUris"), nil)) {
		state = "Consistent"
	}
	s.EnsureValues(enclosure.URI(), core.Object{"state": state})
}

// checkFramesUnused keeps a logical enclosure that has profiles, even those being deleted, or JBODs.
func (s *Family) checkFramesUnused(enclosure core.Object) error {
	for _, part := range slices.Concat(enclosure.Texts("enclosureUris"), enclosure.Texts("logicalInterconnectUris")) {
		for _, user := range slices.Concat(s.MembersWith(rest.ProfilesPath, "enclosureUri", part),
			s.MembersWith(rest.JBODsPath, "sasLogicalInterconnectUri", part)) {
			return core.Invalid("RESOURCE_IN_USE", "%s cannot be deleted because %s uses it.", core.Mention(enclosure),
				core.Mention(user)).
				Advise("Delete or unassign the server profiles in its enclosures, delete its logical JBODs, and try again.")
		}
	}
	return nil
}

// checkJBODsStay refuses a group that takes away a SAS logical interconnect with JBODs.
func (s *Family) checkJBODsStay(enclosure, group core.Object) error {
	going := enclosure.Texts("logicalInterconnectUris")
	for _, wanted := range s.wantedInterconnects(enclosure, group) {
		going = core.Without(going, s.counterpart(enclosure, wanted).URI())
	}
	for _, uri := range going {
		for _, jbod := range s.MembersWith(rest.JBODsPath, "sasLogicalInterconnectUri", uri) {
			return core.Invalid("RESOURCE_IN_USE", "%s cannot be removed because %s uses it.", core.Mention(s.Docs[uri]),
				core.Mention(jbod))
		}
	}
	return nil
}

func (s *Family) removeLogicalEnclosure(enclosure core.Object) {
	for _, uri := range enclosure.Texts("logicalInterconnectUris") {
		s.removeLogicalInterconnect(s.Docs[uri])
	}
	for _, frame := range enclosure.Texts("enclosureUris") {
		s.manageFrame(frame, nil)
	}
	s.Forget(enclosure.URI())
}

// manageFrame puts a frame and its blades under a logical enclosure or, with none, leaves them monitored.
func (s *Family) manageFrame(uri string, enclosure core.Object) {
	group, frameState, bladeState := enclosure["enclosureGroupUri"], "Configured", "NoProfileApplied"
	if enclosure == nil {
		frameState, bladeState = "Monitored", "Monitored"
	}
	s.discoverSpareFrame(uri)
	s.EnsureValues(uri, core.Object{
		"logicalEnclosureUri": enclosure["uri"], "enclosureGroupUri": group, "state": frameState,
	})
	for _, bay := range s.Docs[uri].Objects("deviceBays") {
		blade := s.Linked(bay, "deviceUri")
		if core.CollectionOf(blade.URI()) != rest.HardwarePath || blade["serverGroupUri"] == group {
			continue
		}
		s.Change(blade.URI(), core.Object{"serverGroupUri": group})
		profile := s.Linked(blade, "serverProfileUri")
		if profile != nil {
			s.Change(profile.URI(), core.Object{"enclosureGroupUri": group})
		} else {
			blade["state"] = bladeState
		}
	}
}

// addLogicalInterconnect stores one that is still to follow its group. A SAS one leads to its frame's drives.
func (s *Family) addLogicalInterconnect(doc core.Object) core.Object {
	doc.Set(core.Object{"description": nil, "state": "Active", "status": "OK"})
	if !isSAS(doc) {
		return s.Put(doc.URI(), doc.Set(core.Object{"stackingHealth": "BiConnected"}))
	}
	frame := frameAt(doc, 1)
	var enclosures []string
	for _, d := range s.storage.Unreachable[frame] {
		d.Interconnect, enclosures = doc.URI(), append(enclosures, d.Enclosure)
	}
	s.storage.Drives = append(s.storage.Drives, s.storage.Unreachable[frame]...)
	delete(s.storage.Unreachable, frame)
	return s.PutScoped(doc.Set(core.Object{
		"type": "sas-logical-interconnectV2", "driveEnclosureUris": slices.Compact(enclosures),
	}))
}

func (s *Family) removeLogicalInterconnect(interconnect core.Object) {
	if interconnect == nil {
		return
	}
	for _, set := range s.uplinkSetsOf(interconnect.URI()) {
		s.Drop(set.URI())
	}
	for _, module := range interconnect.Texts("interconnects") {
		s.Change(module, core.Object{"logicalInterconnectUri": nil, "state": "Monitored"})
	}
	s.storage.Drives = slices.DeleteFunc(s.storage.Drives, func(d *storage.Drive) bool {
		if d.Interconnect == interconnect.URI() {
			s.storage.Unreachable[d.Frame] = append(s.storage.Unreachable[d.Frame], d)
		}
		return d.Interconnect == interconnect.URI()
	})
	s.Forget(interconnect.URI())
}

// disruptFrames does what a firmware update does to the running servers of a logical enclosure.
// What the order leaves out is taken at its worst.
func (s *Family) disruptFrames(enclosure, order core.Object) {
	const everything = "SharedInfrastructureAndServerProfiles"
	target := cmp.Or(order.Text("firmwareUpdateOn"), everything)
	allAtOnce := target != "EnclosureOnly" && order.Text("logicalInterconnectUpdateMode") != "Orchestrated"
	for _, frame := range enclosure.Texts("enclosureUris") {
		for _, blade := range s.hardware.BladesOf(frame) {
			if !view.IsRunning(blade) {
				continue
			}
			if allAtOnce {
				profile := s.Linked(blade, "serverProfileUri")
				s.activity.NoteCutOff(profile, activity.CutInterconnectFirmware, s.activity.NetworksUsedBy(profile)...)
			}
			if target == everything {
				s.activity.NoteStop(blade.URI(), activity.StopEnclosureFirmware)
			}
		}
	}
}
