package fabric

import (
	"cmp"
	"net/http"
	"slices"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/hardware"
	"terraform-provider-oneview/internal/simulator/rest"
)

// TaskUpdateFromGroup names the task that brings a logical interconnect or enclosure into line.
const TaskUpdateFromGroup = "Update from group"

func (s *Family) serveLogicalInterconnects() {
	s.ServeReads(&core.Kind{
		Path:  rest.LogicalInterconnectsPath,
		Types: map[int]string{0: "logical-interconnectV5", 1600: "logical-interconnectV8"},
	})
	for _, collection := range []string{rest.LogicalInterconnectsPath, rest.SASLogicalInterconnectsPath} {
		s.Handle(http.MethodPut, collection+"/{id}/compliance", func(c *core.Call) (core.Reply, error) {
			return s.startOn(c, c.URI, TaskUpdateFromGroup, c.Doc, func() { s.followGroup(s.Docs[c.URI]) })
		})
	}
	for route, key := range map[string]string{
		"ethernetSettings": "ethernetSettings", "portFlapSettings": "portFlapProtection",
		"snmp-configuration": "snmpConfiguration", "igmpSettings": "igmpSettings",
		"qos-aggregated-configuration": "qosConfiguration", telemetryRoute: "telemetryConfiguration",
	} {
		s.Handle(http.MethodPut, rest.LogicalInterconnectsPath+"/{id}/"+route, func(c *core.Call) (core.Reply, error) {
			return s.putSection(c, key)
		})
	}
	s.Handle(http.MethodPut, rest.LogicalInterconnectsPath+"/{id}/internalNetworks", s.putInternalNetworks)
	s.Handle(http.MethodPut, rest.LogicalInterconnectsPath+"/{id}/port-monitor", s.putPortMonitor)
}

// telemetryRoute stands for the URI that the section reports.
const telemetryRoute = "telemetry-configurations/1"

func (s *Family) putInternalNetworks(c *core.Call) (core.Reply, error) {
	networks, err := s.Decode(c, core.Links("networks", rest.EthernetNetworksPath)["networks"])
	if err != nil {
		return core.Reply{}, err
	}
	changed := core.Object{"internalNetworkUris": networks}
	for _, set := range s.uplinkSetsOf(c.URI) {
		if len(core.Except(set.Texts("networkUris"), changed.Texts("internalNetworkUris"))) < len(set.Texts("networkUris")) {
			return core.Reply{}, core.Invalid("CRM_NETWORK_ALREADY_ASSIGNED", "%s carries one of the networks.",
				core.Mention(set))
		}
	}
	return s.startOn(c, c.URI, core.TaskUpdate, c.Doc, func() { s.Change(c.URI, changed) })
}

var (
	monitoredFields = core.Texts("portUri portMonitorConfigInfo")
	monitorShape    = core.Record(core.ResourceFields, core.Flags("enablePortMonitor"),
		core.Section("analyzerPort", monitoredFields), core.Sections("monitoredPorts", monitoredFields))
)

func (s *Family) putPortMonitor(c *core.Call) (core.Reply, error) {
	monitor, err := s.DecodeObject(c, monitorShape, c.Doc["portMonitor"])
	if err != nil {
		return core.Reply{}, err
	}
	if monitor.Flag("enablePortMonitor") && (!monitor.Has("analyzerPort") || len(monitor.Objects("monitoredPorts")) == 0) {
		return core.Reply{}, core.Invalid("CRM_INVALID_PORT_MONITOR", "Mirroring needs an analyzer port and a monitored port.")
	}
	return s.startOn(c, c.URI, core.TaskUpdate, c.Doc, func() { s.Change(c.URI, core.Object{"portMonitor": monitor}) })
}

func (s *Family) putSection(c *core.Call, key string) (core.Reply, error) {
	if c.Version < settingsSections[key].Since {
		return core.Reply{}, core.Refusal(http.StatusNotFound, "GENERIC_HTTP_404", "The path %s was not found.", c.Path)
	}
	settings, err := s.DecodeObject(c, settingsSections[key], c.Doc[key])
	if err != nil {
		return core.Reply{}, err
	}
	changed := core.Object{"uri": c.URI, key: settings}
	if err := checkSettings(changed); err != nil {
		return core.Reply{}, err
	}
	completeSection(changed, key)
	return s.startOn(c, c.URI, core.TaskUpdate, c.Doc, func() { s.Change(c.URI, changed) })
}

// startOn begins a task that changes a logical interconnect, which takes one at a time.
func (s *Family) startOn(
	c *core.Call, interconnect, name string, resource core.Object, apply func(),
) (core.Reply, error) {
	return s.Start(c, core.Job{
		Name: name, Resource: resource, AlsoLocks: []string{interconnect},
		Check: func() error { return s.checkInterconnectsIdle(interconnect) },
		Apply: func() error {
			s.activity.ChangeFabric(apply)
			s.reviewInterconnect(s.Docs[interconnect], s.groupOf(s.Docs[interconnect]))
			return nil
		},
	})
}

func (s *Family) checkInterconnectsIdle(uris ...string) error {
	for _, uri := range uris {
		if s.CheckIdle(uri) != nil {
			return core.Invalid("CRM_ONGOING_OPERATION_ON_LOGICAL_INTERCONNECT", "Another operation is under way on %s.",
				core.Mention(s.Docs[uri])).
				Advise("Wait for it to end and try again.")
		}
	}
	return nil
}

func isSAS(doc core.Object) bool {
	return slices.Contains([]string{
		rest.SASLogicalInterconnectsPath, rest.SASLogicalInterconnectGroupsPath,
	}, core.CollectionOf(doc.URI()))
}

func groupKey(doc core.Object) string {
	if isSAS(doc) {
		return "sasLogicalInterconnectGroupUri"
	}
	return "logicalInterconnectGroupUri"
}

func (s *Family) groupOf(interconnect core.Object) core.Object {
	return s.Linked(interconnect, groupKey(interconnect))
}

// frameAt turns an enclosure index into a URI. A group for any one frame may use -1.
func frameAt(interconnect core.Object, index int) string {
	frames := interconnect.Texts("enclosureUris")
	if max(index, 1) <= len(frames) {
		return frames[max(index, 1)-1]
	}
	return ""
}

// layoutFrom is the part of a logical interconnect that follows from its group's map.
// A loaded one keeps the modules that it has.
func (s *Family) layoutFrom(interconnect, group core.Object) core.Object {
	if s.Loaded[interconnect.URI()] {
		return nil
	}
	collection, modules, entries := rest.InterconnectsPath, []string{}, []core.Object{}
	if isSAS(group) {
		collection = rest.SASInterconnectsPath
	}
	for _, entry := range modulesOf(group) {
		at := placeOf(entry.Child("logicalLocation"))
		frame := frameAt(interconnect, at.frame)
		modules = append(modules, hardware.ModuleURI(collection, frame, at.bay))
		entries = append(entries, entry.Pick("enclosureIndex", "permittedInterconnectTypeUri", "logicalDownlinkUri").
			Set(core.Object{
				"interconnectUri": hardware.ModuleURI(collection, frame, at.bay), "location": locationAt(frame, at.bay),
			}))
	}
	slices.Sort(modules)
	slices.SortFunc(entries, func(a, b core.Object) int {
		return cmp.Compare(a.Text("interconnectUri"), b.Text("interconnectUri"))
	})
	if isSAS(group) {
		return core.Object{"sasInterconnectUris": modules}
	}
	return core.Object{"interconnects": modules, "interconnectMap": core.Object{"interconnectMapEntries": entries}}
}

// followGroup gives a logical interconnect all that its group has, and nothing else.
func (s *Family) followGroup(interconnect core.Object) {
	group := s.groupOf(interconnect)
	if group == nil {
		return
	}
	s.Change(interconnect.URI(), s.layoutFrom(interconnect, group))
	interconnect["consistencyStatus"] = "CONSISTENT"
	if isSAS(group) {
		return
	}
	interconnect.Set(group.Pick("internalNetworkUris", "enclosureType", "fabricUri")).Fill(core.Object{
		"portMonitor": core.Object{"type": "port-monitor", "enablePortMonitor": false, "monitoredPorts": []any{}},
	})
	for key := range settingsSections {
		completeSection(interconnect.Set(group.Pick(key)), key)
	}
	if !s.Loaded[interconnect.URI()] {
		s.configureModules(interconnect)
	}
	existing := s.uplinkSetsOf(interconnect.URI())
	for _, set := range existing {
		if core.Find(group.Objects("uplinkSets"), "name", set.Name()) == nil {
			s.Drop(set.URI())
		}
	}
	for _, template := range group.Objects("uplinkSets") {
		s.Put(cmp.Or(core.Find(existing, "name", template.Name()).URI(), core.NewURI(rest.UplinkSetsPath)),
			s.uplinkSetFrom(interconnect, group, template))
	}
}

// configureModules puts in each bay the module that the group asks for.
func (s *Family) configureModules(interconnect core.Object) {
	for _, entry := range interconnect.Child("interconnectMap").Objects("interconnectMapEntries") {
		at, moduleType, id := entry.Child("location"), s.Linked(entry,
			"permittedInterconnectTypeUri"), core.IDOf(entry.Text("interconnectUri"))
		frame, address := s.Docs[LocationValue(at, "Enclosure")], "fe80::"+id[:4]+":"+id[4:8]
		s.PutScoped(core.Object{
			"type": "InterconnectV7", "uri": entry["interconnectUri"],
			"name":        frame.Name() + ", interconnect " + LocationValue(at, "Bay"),
			"description": nil, "state": "Configured", "status": "OK", "powerState": "On", "roles": []any{"Interconnect"},
			"model": moduleType["name"], "productName": moduleType["name"], "interconnectTypeUri": moduleType["uri"],
			"interconnectLocation": at,
			"enclosureUri":         frame["uri"], "enclosureName": frame["name"], "enclosureType": hardware.SynergyType,
			"logicalInterconnectUri": interconnect.URI(),
			"hostName":               "VC" + id[:8], "interconnectMAC": "9A:5E:B0:" + id[:2] + ":" + id[2:4] + ":" + id[4:6],
			"interconnectIP":    address,
			"ipAddressList":     []core.Object{{"ipAddress": address, "ipAddressType": "Ipv6LinkLocal"}},
			"snmpConfiguration": interconnect["snmpConfiguration"],
		})
	}
}

func (s *Family) matchesGroup(interconnect, group core.Object) bool {
	for key, value := range s.layoutFrom(interconnect, group) {
		if string(core.Encode(value)) != string(core.Encode(interconnect[key])) {
			return false
		}
	}
	if isSAS(group) {
		return true
	}
	for key := range settingsSections {
		checked := cmp.Or(group.Child(key).Text("consistencyChecking"), exactMatch) == exactMatch
		if checked && !sameSettings(group.Child(key), interconnect.Child(key)) {
			return false
		}
	}
	sets := s.uplinkSetsOf(interconnect.URI())
	for _, template := range group.Objects("uplinkSets") {
		if uplinkSettings(core.Find(sets, "name", template.Name())) != uplinkSettings(s.uplinkSetFrom(interconnect, group,
			template)) {
			return false
		}
	}
	return len(sets) == len(group.Objects("uplinkSets")) &&
		slices.Equal(core.Union(group.Texts("internalNetworkUris"), nil),
			core.Union(interconnect.Texts("internalNetworkUris"), nil))
}

// reviewInterconnect works out whether a logical interconnect, and so its logical enclosure, is consistent.
func (s *Family) reviewInterconnect(interconnect, group core.Object) {
	status := "CONSISTENT"
	if group != nil && !s.matchesGroup(interconnect, group) {
		status = "NOT_CONSISTENT"
	}
	s.EnsureValues(interconnect.URI(), core.Object{"consistencyStatus": status})
	enclosure := s.Linked(s.Docs[frameAt(interconnect, 1)], "logicalEnclosureUri")
	s.reviewLogicalEnclosure(enclosure, s.Linked(enclosure, "enclosureGroupUri"))
}

// reviewMadeFrom follows an edit of an interconnect group, which changes nothing that was made from it.
func (s *Family) reviewMadeFrom(group core.Object) {
	for _, collection := range []string{rest.LogicalInterconnectsPath, rest.SASLogicalInterconnectsPath} {
		for _, interconnect := range s.MembersWith(collection, groupKey(group), group.URI()) {
			s.reviewInterconnect(interconnect, group)
		}
	}
}
