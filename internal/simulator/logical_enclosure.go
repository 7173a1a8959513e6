package simulator

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
)

var (
	logicalEnclosureParts = join(texts("name"), links("enclosureUris", EnclosuresPath), link("enclosureGroupUri", EnclosureGroupsPath))
	baselineFields        = join(link("firmwareBaselineUri", FirmwarePath), flags("forceInstallFirmware"))
	firmwareOrderShape    = record(baselineFields, flags("updateFirmwareOnUnmanagedInterconnect validateIfLIFirmwareUpdateIsNonDisruptive"),
		enum("firmwareUpdateOn", "EnclosureOnly SharedInfrastructureOnly SharedInfrastructureAndServerProfiles"),
		enum("logicalInterconnectUpdateMode", "Parallel Orchestrated"))

	newLogicalEnclosureShape = record(logicalEnclosureParts, baselineFields, links("initialScopeUris", ScopesPath))
	logicalEnclosureShape    = record(resourceFields, scopeFields, logicalEnclosureParts, baselineFields, frameSettingsFields,
		flags("deleteFailed"), texts("scalingState"), textLists("logicalInterconnectUris"),
		fields{"firmware": firmwareOrderShape, "enclosures": {}, "ipv4Ranges": {}, "deploymentManagerSettings": {}})

	// inheritedKeys are what a logical enclosure takes from its group.
	inheritedKeys = []string{"powerMode", "ambientTemperatureMode", "ipAddressingMode"}
)

func (s *Simulator) serveLogicalEnclosures() {
	k := &kind{path: LogicalEnclosuresPath, shape: logicalEnclosureShape}
	s.serveReads(k)
	s.handle(http.MethodPost, k.path, s.createLogicalEnclosure)
	s.handle(http.MethodPut, k.path+"/{id}", func(c *call) (reply, error) { return s.editLogicalEnclosure(c, k) })
	s.handle(http.MethodPatch, k.path+"/{id}", s.installEnclosureFirmware)
	s.handle(http.MethodPut, k.path+"/{id}/updateFromGroup", func(c *call) (reply, error) {
		if err := s.checkIdle(c.uri); err != nil {
			return reply{}, err
		}
		check := func() error { return s.checkJBODsStay(c.doc, s.linked(c.doc, "enclosureGroupUri")) }
		return s.startOnEnclosure(c, TaskUpdateFromGroup, c.doc, check, func() { s.followEnclosureGroup(s.docs[c.uri]) })
	})
	s.handle(http.MethodDelete, k.path+"/{id}", func(c *call) (reply, error) {
		if err := s.checkDelete(c, k); err != nil {
			return reply{}, err
		}
		return s.startOnEnclosure(c, TaskDelete, c.doc, func() error { return s.checkFramesUnused(c.doc) }, func() { s.dissolve(c.doc) })
	})
}

// startOnEnclosure begins a task that has a logical enclosure's interconnects to itself.
// Check may be nil. It is repeated at the end, since other tasks may have run meanwhile.
func (s *Simulator) startOnEnclosure(c *call, name string, enclosure object, check func() error, apply func()) (reply, error) {
	interconnects := c.doc.texts("logicalInterconnectUris")
	if check == nil {
		check = func() error { return nil }
	}
	return s.start(c, job{
		name: name, resource: enclosure, alsoLocks: interconnects,
		check: func() error { return cmp.Or(s.checkInterconnectsIdle(interconnects...), check()) },
		apply: func() error {
			err := check()
			if err == nil {
				s.changeFabric(apply)
			}
			return err
		},
	})
}

func (s *Simulator) createLogicalEnclosure(c *call) (reply, error) {
	doc, err := s.decodeResource(c, &kind{path: LogicalEnclosuresPath, shape: newLogicalEnclosureShape})
	if err == nil {
		err = s.checkName(doc)
	}
	if err != nil {
		return reply{}, err
	}
	return s.startOnEnclosure(c, TaskCreate, doc, func() error { return s.checkFrames(doc) }, func() {
		s.addLogicalEnclosure(doc)
		for _, frame := range doc.texts("enclosureUris") {
			s.builtFrames[frame] = true
		}
	})
}

func (s *Simulator) checkFrames(doc object) error {
	group, frames := s.linked(doc, "enclosureGroupUri"), doc.texts("enclosureUris")
	if group == nil {
		return invalid("MISSING_ENCLOSURE_GROUP", "An enclosureGroupUri is required.")
	}
	if count := group.number("enclosureCount"); len(union(frames, nil)) != count || len(frames) != count {
		return invalid("INVALID_ENCLOSURE_COUNT", "%s is for %d enclosures, and enclosureUris must name as many.", mention(group), count)
	}
	for _, uri := range frames {
		if other := s.linked(s.docs[uri], "logicalEnclosureUri"); other != nil && other.uri() != doc.uri() {
			return invalid("ENCLOSURE_IN_USE", "%s is already in the logical enclosure %s.", mention(s.docs[uri]), mention(other))
		}
	}
	return s.checkName(doc)
}

func (s *Simulator) addLogicalEnclosure(request object) {
	s.followEnclosureGroup(s.putScoped(request.pick("uri", "name", "enclosureUris", "enclosureGroupUri", "initialScopeUris").set(object{
		"type": "LogicalEnclosureV5", "description": "", "status": "OK", "scalingState": "NotScaling", "deleteFailed": false,
		"firmware": object{
			"firmwareBaselineUri": orNull(request.text("firmwareBaselineUri")), "forceInstallFirmware": request.flag("forceInstallFirmware"),
			"logicalInterconnectUpdateMode": "Parallel", "updateFirmwareOnUnmanagedInterconnect": false, "validateIfLIFirmwareUpdateIsNonDisruptive": false,
		},
	})))
}

// editLogicalEnclosure takes another group only together with more frames, which grows it.
func (s *Simulator) editLogicalEnclosure(c *call, k *kind) (reply, error) {
	doc, err := s.decodeResource(c, k)
	if err != nil {
		return reply{}, err
	}
	had, frames := c.doc.texts("enclosureUris"), doc.texts("enclosureUris")
	if len(frames) > len(had) && slices.Equal(frames[:len(had)], had) {
		check := func() error {
			return cmp.Or(s.checkFrames(doc), s.checkJBODsStay(c.doc.clone().set(doc.pick("enclosureUris")), s.linked(doc, "enclosureGroupUri")))
		}
		return s.startOnEnclosure(c, TaskUpdate, c.doc, check, func() {
			s.change(c.uri, doc.pick("name", "enclosureUris", "enclosureGroupUri"))
			s.followEnclosureGroup(s.docs[c.uri])
		})
	}
	if err := cmp.Or(s.checkName(doc), keepFixed(c.doc, doc, "enclosureGroupUri", "enclosureUris")); err != nil {
		return reply{}, err
	}
	doc.fill(c.doc.pick("powerMode", "ambientTemperatureMode"))
	return s.startOnEnclosure(c, TaskUpdate, c.doc, func() error { return s.checkName(doc) }, func() {
		s.change(c.uri, doc.pick("name", "powerMode", "ambientTemperatureMode"))
		s.reviewLogicalEnclosure(s.docs[c.uri], s.linked(doc, "enclosureGroupUri"))
	})
}

func (s *Simulator) installEnclosureFirmware(c *call) (reply, error) {
	operations, err := s.beginPatch(c)
	if err != nil {
		return reply{}, err
	}
	order := operations[0].child("value")
	if len(operations) > 1 || operations[0].text("op") != "replace" || operations[0].text("path") != "/firmware" || order == nil {
		return reply{}, unsupportedPatch(operations[len(operations)-1])
	}
	if err := (bodyCheck{store: &s.store, version: c.version}).check("value", order, firmwareOrderShape, nil); err != nil {
		return reply{}, err
	}
	if !order.has("firmwareBaselineUri") {
		return reply{}, invalid("MISSING_FIRMWARE_BASELINE", "A firmwareBaselineUri is required.")
	}
	return s.startOnEnclosure(c, TaskUpdate, c.doc, nil, func() {
		s.disruptFrames(c.doc, order)
		delete(order, "firmwareUpdateOn")
		s.change(c.uri, object{"firmware": c.doc.child("firmware").clone().set(order)})
	})
}

// wantedInterconnects are the logical interconnects that a group gives a logical enclosure.
// An interconnect group for one frame gives one to each frame that it is mapped in.
func (s *Simulator) wantedInterconnects(enclosure, enclosureGroup object) (wanted []object) {
	frames := enclosure.texts("enclosureUris")
	for _, mapping := range enclosureGroup.objects("interconnectBayMappings") {
		group, collection := s.linked(mapping, "logicalInterconnectGroupUri"), LogicalInterconnectsPath
		if isSAS(group) {
			collection = SASLogicalInterconnectsPath
		}
		for _, index := range framesOf(enclosureGroup, mapping) {
			name, span := enclosure.name()+"-"+group.name(), spanOf(group)
			if span > 1 {
				index = 1
			} else if len(frames) > 1 {
				name += fmt.Sprint("-", index)
			}
			uri := inventoryURI(collection, fmt.Sprint(enclosure.uri(), group.uri(), index))
			if group != nil && index+span-1 <= len(frames) && find(wanted, "uri", uri) == nil {
				wanted = append(wanted, object{"uri": uri, "name": name, groupKey(group): group.uri(), "enclosureUris": frames[index-1 : index-1+span]})
			}
		}
	}
	return wanted
}

// counterpart returns the logical interconnect that is in the place of a wanted one, or nil.
func (s *Simulator) counterpart(enclosure, wanted object) object {
	place := func(interconnect object) string {
		group := s.groupOf(interconnect)
		return fmt.Sprint(isSAS(group), frameAt(interconnect, 1), group["interconnectBaySet"], group["redundancyType"] == "NonRedundantBSide")
	}
	var found object
	for _, uri := range enclosure.texts("logicalInterconnectUris") {
		if existing := s.docs[uri]; place(existing) == place(wanted) && (found == nil || s.groupOf(existing).uri() == s.groupOf(wanted).uri()) {
			found = existing
		}
	}
	return found
}

// followEnclosureGroup makes, updates and removes logical interconnects as the group says.
func (s *Simulator) followEnclosureGroup(enclosure object) {
	group, uris := s.linked(enclosure, "enclosureGroupUri"), []string{}
	for _, frame := range enclosure.texts("enclosureUris") {
		s.manageFrame(frame, enclosure)
	}
	for _, wanted := range s.wantedInterconnects(enclosure, group) {
		interconnect := s.counterpart(enclosure, wanted)
		if interconnect == nil || slices.Contains(uris, interconnect.uri()) {
			interconnect = s.addLogicalInterconnect(wanted)
		}
		s.followGroup(interconnect.set(wanted.pick(groupKey(wanted), "enclosureUris")))
		uris = append(uris, interconnect.uri())
	}
	for _, uri := range enclosure.texts("logicalInterconnectUris") {
		if !slices.Contains(uris, uri) {
			s.removeLogicalInterconnect(s.docs[uri])
		}
	}
	ranges := []object{}
	for _, uri := range group.texts("ipRangeUris") {
		subnet := s.linked(s.docs[uri], "subnetUri")
		ranges = append(ranges, subnet.pick("gateway", "domain", "dnsServers").set(object{"name": s.docs[uri]["name"], "ipRangeUri": uri, "subnetMask": subnet["subnetmask"]}))
	}
	s.change(enclosure.uri(), group.pick(inheritedKeys...).set(object{"logicalInterconnectUris": uris, "ipv4Ranges": ranges, "state": "Consistent"}))
}

func (s *Simulator) reviewLogicalEnclosure(enclosure, group object) {
	wanted := s.wantedInterconnects(enclosure, group)
	consistent := len(wanted) == len(enclosure.texts("logicalInterconnectUris")) && alike(enclosure.pick(inheritedKeys...), group.pick(inheritedKeys...))
	for _, interconnect := range wanted {
		existing := s.counterpart(enclosure, interconnect)
		consistent = consistent && s.groupOf(existing).uri() == s.groupOf(interconnect).uri() && existing.text("consistencyStatus") == "CONSISTENT"
	}
	var ranges []string
	for _, addresses := range enclosure.objects("ipv4Ranges") {
		ranges = append(ranges, addresses.text("ipRangeUri"))
	}
	state := "Inconsistent"
	if consistent && slices.Equal(union(ranges, nil), union(group.texts("ipRangeUris"), nil)) {
		state = "Consistent"
	}
	s.ensureValues(enclosure.uri(), object{"state": state})
}

// checkFramesUnused keeps a logical enclosure that has profiles, even those being deleted, or JBODs.
func (s *Simulator) checkFramesUnused(enclosure object) error {
	for _, part := range slices.Concat(enclosure.texts("enclosureUris"), enclosure.texts("logicalInterconnectUris")) {
		for _, user := range slices.Concat(s.having(ProfilesPath, "enclosureUri", part), s.having(JBODsPath, "sasLogicalInterconnectUri", part)) {
			return invalid("RESOURCE_IN_USE", "%s cannot be deleted because %s uses it.", mention(enclosure), mention(user)).
				advise("Delete or unassign the server profiles in its enclosures, delete its logical JBODs, and try again.")
		}
	}
	return nil
}

// checkJBODsStay refuses a group that takes away a SAS logical interconnect with JBODs.
func (s *Simulator) checkJBODsStay(enclosure, group object) error {
	going := enclosure.texts("logicalInterconnectUris")
	for _, wanted := range s.wantedInterconnects(enclosure, group) {
		going = without(going, s.counterpart(enclosure, wanted).uri())
	}
	for _, uri := range going {
		for _, jbod := range s.having(JBODsPath, "sasLogicalInterconnectUri", uri) {
			return invalid("RESOURCE_IN_USE", "%s cannot be removed because %s uses it.", mention(s.docs[uri]), mention(jbod))
		}
	}
	return nil
}

func (s *Simulator) dissolve(enclosure object) {
	for _, uri := range enclosure.texts("logicalInterconnectUris") {
		s.removeLogicalInterconnect(s.docs[uri])
	}
	for _, frame := range enclosure.texts("enclosureUris") {
		s.manageFrame(frame, nil)
	}
	s.forget(enclosure.uri())
}
