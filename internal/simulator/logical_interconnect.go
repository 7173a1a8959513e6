package simulator

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
)

// TaskUpdateFromGroup names the task that brings a logical interconnect or enclosure into line.
const TaskUpdateFromGroup = "Update from group"

func (s *Simulator) serveLogicalInterconnects() {
	s.serveReads(&kind{path: LogicalInterconnectsPath, types: map[int]string{0: "logical-interconnectV5", 1600: "logical-interconnectV8"}})
	for _, collection := range []string{LogicalInterconnectsPath, SASLogicalInterconnectsPath} {
		s.handle(http.MethodPut, collection+"/{id}/compliance", func(c *call) (reply, error) {
			return s.startOn(c, c.uri, TaskUpdateFromGroup, c.doc, func() { s.followGroup(s.docs[c.uri]) })
		})
	}
	for route, key := range map[string]string{
		"ethernetSettings": "ethernetSettings", "portFlapSettings": "portFlapProtection", "snmp-configuration": "snmpConfiguration",
	} {
		s.handle(http.MethodPut, LogicalInterconnectsPath+"/{id}/"+route, func(c *call) (reply, error) { return s.putSection(c, key) })
	}
}

func (s *Simulator) putSection(c *call, key string) (reply, error) {
	if c.version < settingsSections[key].since {
		return reply{}, refusal(http.StatusNotFound, "GENERIC_HTTP_404", "The path %s was not found.", c.Path)
	}
	settings, err := s.decodeObject(c, settingsSections[key], c.doc[key])
	if err != nil {
		return reply{}, err
	}
	changed := object{"uri": c.uri, key: settings}
	if err := checkSettings(changed); err != nil {
		return reply{}, err
	}
	completeSection(changed, key)
	return s.startOn(c, c.uri, TaskUpdate, c.doc, func() { s.change(c.uri, changed) })
}

// startOn begins a task that changes a logical interconnect, which takes one at a time.
func (s *Simulator) startOn(c *call, interconnect, name string, resource object, apply func()) (reply, error) {
	return s.start(c, job{
		name: name, resource: resource, alsoLocks: []string{interconnect},
		check: func() error { return s.checkInterconnectsIdle(interconnect) },
		apply: func() error {
			s.changeFabric(apply)
			s.reviewInterconnect(s.docs[interconnect], s.groupOf(s.docs[interconnect]))
			return nil
		},
	})
}

func (s *Simulator) checkInterconnectsIdle(uris ...string) error {
	for _, uri := range uris {
		if s.checkIdle(uri) != nil {
			return invalid("CRM_ONGOING_OPERATION_ON_LOGICAL_INTERCONNECT", "Another operation is under way on %s.", mention(s.docs[uri])).
				advise("Wait for it to end and try again.")
		}
	}
	return nil
}

func isSAS(doc object) bool {
	return slices.Contains([]string{SASLogicalInterconnectsPath, SASLogicalInterconnectGroupsPath}, collectionOf(doc.uri()))
}

func groupKey(doc object) string {
	if isSAS(doc) {
		return "sasLogicalInterconnectGroupUri"
	}
	return "logicalInterconnectGroupUri"
}

func (s *Simulator) groupOf(interconnect object) object {
	return s.linked(interconnect, groupKey(interconnect))
}

// frameAt turns an enclosure index into a URI. A group for any one frame may use -1.
func frameAt(interconnect object, index int) string {
	if frames := interconnect.texts("enclosureUris"); max(index, 1) <= len(frames) {
		return frames[max(index, 1)-1]
	}
	return ""
}

func moduleURI(collection, frame string, bay int) string {
	return inventoryURI(collection, fmt.Sprint(frame, "/", bay))
}

// layoutFrom is the part of a logical interconnect that follows from its group's map.
// A loaded one keeps the modules that it has.
func (s *Simulator) layoutFrom(interconnect, group object) object {
	if s.loaded[interconnect.uri()] {
		return nil
	}
	collection, modules, entries := InterconnectsPath, []string{}, []object{}
	if isSAS(group) {
		collection = SASInterconnectsPath
	}
	for _, entry := range modulesOf(group) {
		at := placeOf(entry.child("logicalLocation"))
		frame := frameAt(interconnect, at.frame)
		modules = append(modules, moduleURI(collection, frame, at.bay))
		entries = append(entries, entry.pick("enclosureIndex", "permittedInterconnectTypeUri", "logicalDownlinkUri").set(object{
			"interconnectUri": moduleURI(collection, frame, at.bay), "location": locationAt(frame, at.bay),
		}))
	}
	slices.Sort(modules)
	slices.SortFunc(entries, func(a, b object) int { return cmp.Compare(a.text("interconnectUri"), b.text("interconnectUri")) })
	if isSAS(group) {
		return object{"sasInterconnectUris": modules}
	}
	return object{"interconnects": modules, "interconnectMap": object{"interconnectMapEntries": entries}}
}

// followGroup gives a logical interconnect all that its group has, and nothing else.
func (s *Simulator) followGroup(interconnect object) {
	group := s.groupOf(interconnect)
	if group == nil {
		return
	}
	s.change(interconnect.uri(), s.layoutFrom(interconnect, group))
	interconnect["consistencyStatus"] = "CONSISTENT"
	if isSAS(group) {
		return
	}
	interconnect.set(group.pick("internalNetworkUris", "enclosureType", "fabricUri"))
	for key := range settingsSections {
		completeSection(interconnect.set(group.pick(key)), key)
	}
	if !s.loaded[interconnect.uri()] {
		s.configureModules(interconnect)
	}
	existing := s.uplinkSetsOf(interconnect.uri())
	for _, set := range existing {
		if find(group.objects("uplinkSets"), "name", set.name()) == nil {
			s.drop(set.uri())
		}
	}
	for _, template := range group.objects("uplinkSets") {
		s.put(cmp.Or(find(existing, "name", template.name()).uri(), newURI(UplinkSetsPath)), s.uplinkSetFrom(interconnect, group, template))
	}
}

// configureModules puts in each bay the module that the group asks for.
func (s *Simulator) configureModules(interconnect object) {
	for _, entry := range interconnect.child("interconnectMap").objects("interconnectMapEntries") {
		at, moduleType, id := entry.child("location"), s.linked(entry, "permittedInterconnectTypeUri"), idOf(entry.text("interconnectUri"))
		frame, address := s.docs[locationValue(at, "Enclosure")], "fe80::"+id[:4]+":"+id[4:8]
		s.putScoped(object{
			"type": "InterconnectV7", "uri": entry["interconnectUri"], "name": frame.name() + ", interconnect " + locationValue(at, "Bay"),
			"description": nil, "state": "Configured", "status": "OK", "powerState": "On", "roles": []any{"Interconnect"},
			"model": moduleType["name"], "productName": moduleType["name"], "interconnectTypeUri": moduleType["uri"], "interconnectLocation": at,
			"enclosureUri": frame["uri"], "enclosureName": frame["name"], "enclosureType": synergyType, "logicalInterconnectUri": interconnect.uri(),
			"hostName": "VC" + id[:8], "interconnectMAC": "9A:5E:B0:" + id[:2] + ":" + id[2:4] + ":" + id[4:6], "interconnectIP": address,
			"ipAddressList": []object{{"ipAddress": address, "ipAddressType": "Ipv6LinkLocal"}}, "snmpConfiguration": interconnect["snmpConfiguration"],
		})
	}
}

func (s *Simulator) matchesGroup(interconnect, group object) bool {
	for key, value := range s.layoutFrom(interconnect, group) {
		if string(encode(value)) != string(encode(interconnect[key])) {
			return false
		}
	}
	if isSAS(group) {
		return true
	}
	for key := range settingsSections {
		checked := cmp.Or(group.child(key).text("consistencyChecking"), exactMatch) == exactMatch
		if checked && !sameSettings(group.child(key), interconnect.child(key)) {
			return false
		}
	}
	sets := s.uplinkSetsOf(interconnect.uri())
	for _, template := range group.objects("uplinkSets") {
		if uplinkSettings(find(sets, "name", template.name())) != uplinkSettings(s.uplinkSetFrom(interconnect, group, template)) {
			return false
		}
	}
	return len(sets) == len(group.objects("uplinkSets")) &&
		slices.Equal(union(group.texts("internalNetworkUris"), nil), union(interconnect.texts("internalNetworkUris"), nil))
}

// reviewInterconnect works out whether a logical interconnect, and so its logical enclosure, is consistent.
func (s *Simulator) reviewInterconnect(interconnect, group object) {
	status := "CONSISTENT"
	if group != nil && !s.matchesGroup(interconnect, group) {
		status = "NOT_CONSISTENT"
	}
	s.ensureValues(interconnect.uri(), object{"consistencyStatus": status})
	enclosure := s.linked(s.docs[frameAt(interconnect, 1)], "logicalEnclosureUri")
	s.reviewLogicalEnclosure(enclosure, s.linked(enclosure, "enclosureGroupUri"))
}

// reviewMadeFrom follows an edit of an interconnect group, which changes nothing that was made from it.
func (s *Simulator) reviewMadeFrom(group object) {
	for _, collection := range []string{LogicalInterconnectsPath, SASLogicalInterconnectsPath} {
		for _, interconnect := range s.having(collection, groupKey(group), group.uri()) {
			s.reviewInterconnect(interconnect, group)
		}
	}
}
