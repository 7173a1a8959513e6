package fabric

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
	"terraform-provider-oneview/internal/simulator/view"
)

var (
	absoluteLocation = core.Record(core.Sections("locationEntries", core.Enum("type", "Enclosure Bay Port"),
		core.Texts("value")))
	uplinkSetShape = core.Record(core.ResourceFields, uplinkFields,
		core.Link("logicalInterconnectUri", rest.LogicalInterconnectsPath),
		core.Links("networkUris", rest.EthernetNetworksPath), core.Links("fcNetworkUris", rest.FCNetworksPath),
		core.Links("fcoeNetworkUris", rest.FCoENetworksPath),
		core.Enum("connectionMode", "Auto Failover"),
		core.Enum("manualLoginRedistributionState", "Supported NotSupported Distributed Distributing"),
		core.Fields{"primaryPortLocation": absoluteLocation},
		core.Sections("portConfigInfos", portFields, core.Texts("portUri"), core.Fields{"location": absoluteLocation},
			core.Section("expectedNeighbor", core.Texts("remoteChassisId remotePortId"))))
)

// serveUplinkSets cannot use ServeCRUD: a name is unique only within its logical interconnect.
func (s *Family) serveUplinkSets() {
	k := &core.Kind{Path: rest.UplinkSetsPath, Shape: uplinkSetShape, Types: map[int]string{
		0: "uplink-setV4", 1000: "uplink-setV5", 1200: "uplink-setV6", 1600: "uplink-setV7",
	}}
	s.ServeReads(k)
	write := func(c *core.Call) (core.Reply, error) {
		doc, err := s.DecodeResource(c, k)
		if err == nil {
			err = s.prepareUplinkSet(c.Doc, doc)
		}
		if err != nil {
			return core.Reply{}, err
		}
		return s.startOn(c, doc.Text("logicalInterconnectUri"), core.WriteName(c.Doc), doc, func() { s.Put(doc.URI(), doc) })
	}
	s.Handle(http.MethodPost, k.Path, write)
	s.Handle(http.MethodPut, k.Path+"/{id}", write)
	s.Handle(http.MethodDelete, k.Path+"/{id}", func(c *core.Call) (core.Reply, error) {
		if err := s.CheckDelete(c, k); err != nil {
			return core.Reply{}, err
		}
		if err := s.checkUplinkSetUnused(c.Doc); err != nil {
			return core.Reply{}, err
		}
		return s.startOn(c, c.Doc.Text("logicalInterconnectUri"), core.TaskDelete, c.Doc, func() { s.Drop(c.URI) })
	})
}

func (s *Family) checkUplinkSetUnused(set core.Object) error {
	if !s.Switches.RefuseDeleteInUse {
		return nil
	}
	carries := func(network string) bool { return slices.Contains(view.NetworksOf(set), network) }
	for _, frame := range s.Linked(set, "logicalInterconnectUri").Texts("enclosureUris") {
		for _, profile := range s.MembersWith(rest.ProfilesPath, "enclosureUri", frame) {
			if slices.ContainsFunc(s.activity.NetworksUsedBy(profile), carries) {
				return core.Invalid("RESOURCE_IN_USE", "%s cannot be deleted because %s uses it.", core.Mention(set),
					core.Mention(profile))
			}
		}
	}
	return nil
}

func (s *Family) uplinkSetsOf(interconnect string) []core.Object {
	return s.MembersWith(rest.UplinkSetsPath, "logicalInterconnectUri", interconnect)
}

func LocationValue(location core.Object, kind string) string {
	return core.Find(location.Objects("locationEntries"), "type", kind).Text("value")
}

func locationAt(frame string, bay int, more ...core.Object) core.Object {
	return core.Object{
		"locationEntries": append([]core.Object{
			{"type": "Enclosure", "value": frame}, {"type": "Bay", "value": strconv.Itoa(bay)},
		}, more...),
	}
}

func portLabel(port core.Object) string {
	at := port.Child("location")
	return fmt.Sprintf("port %s of bay %s in %s", LocationValue(at, "Port"), LocationValue(at, "Bay"),
		LocationValue(at, "Enclosure"))
}

func uplinkOf(set core.Object) uplink {
	u := uplink{doc: set, networks: view.NetworksOf(set)}
	for _, port := range set.Objects("portConfigInfos") {
		u.ports = append(u.ports, portLabel(port))
	}
	return u
}

func completeUplinkSet(doc core.Object) core.Object {
	completeUplink(doc, doc.Objects("portConfigInfos"))
	return doc.Fill(core.Object{
		"description": nil, "fcNetworkUris": []any{}, "fcoeNetworkUris": []any{}, "portConfigInfos": []any{},
		"primaryPortLocation": nil,
	}).
		Set(core.Object{"state": "Active", "status": "OK", "reachability": "Reachable"})
}

func (s *Family) prepareUplinkSet(old, doc core.Object) error {
	if err := core.KeepFixed(old, doc, "logicalInterconnectUri", "networkType"); err != nil {
		return err
	}
	for _, key := range []string{
		"logicalInterconnectUri", "networkType", "connectionMode", "manualLoginRedistributionState",
	} {
		if !doc.Has(key) {
			return core.Invalid("CRM_INVALID_UPLINK_SET", "An uplink set needs a %s.", key)
		}
	}
	completeUplinkSet(doc)
	interconnect := s.Linked(doc, "logicalInterconnectUri")
	for _, port := range doc.Objects("portConfigInfos") {
		if !s.locatePort(interconnect, port) && !s.Loaded[interconnect.URI()] {
			return core.Invalid("CRM_INVALID_UPLINK_PORT", "%s has no such uplink port: %s.", core.Mention(interconnect),
				cmp.Or(port.Text("portUri"), portLabel(port)))
		}
	}
	var uplinks []uplink
	for _, other := range s.uplinkSetsOf(interconnect.URI()) {
		if other.URI() != doc.URI() {
			uplinks = append(uplinks, uplinkOf(other))
		}
	}
	return s.checkUplinks(append(uplinks, uplinkOf(doc)), interconnect.Texts("internalNetworkUris"))
}

// locatePort gives a port both its location and its URI, from either.
func (s *Family) locatePort(interconnect, port core.Object) (found bool) {
	for _, entry := range interconnect.Child("interconnectMap").Objects("interconnectMapEntries") {
		module, at := entry.Text("interconnectUri"), entry.Child("location")
		for _, info := range s.Linked(entry, "permittedInterconnectTypeUri").Objects("portInfos") {
			candidate := core.Object{
				"portUri": fmt.Sprintf("%s/ports/%s:%s", module, core.IDOf(module), info.Text("portName")),
				"location": core.Object{
					"locationEntries": append(at.Objects("locationEntries"), core.Object{"type": "Port", "value": info["portName"]}),
				},
			}
			byURI := LocationValue(port.Child("location"), "Port") == "" && port.Text("portUri") == candidate.Text("portUri")
			matches := byURI || portLabel(port) == portLabel(candidate)
			if info.Flag("uplinkCapable") && matches {
				port.Set(candidate)
				return true
			}
		}
	}
	return false
}

// uplinkSetFrom makes what a logical interconnect gets from an uplink set of its group.
func (s *Family) uplinkSetFrom(interconnect, group, template core.Object) core.Object {
	doc := core.Object{}.Set(template.Pick("name", "networkType", "ethernetNetworkType", "lacpTimer", "nativeNetworkUri",
		"fcMode", "loadBalancingMode", "networkSetUris", "failoverType", "failoverActiveMemberThreshold",
		"failoverBandwidthThreshold", "lagPortBalance")).Set(core.Object{
		"logicalInterconnectUri": interconnect.URI(), "connectionMode": template["mode"],
		"manualLoginRedistributionState": "NotSupported",
	})
	if template.Text("networkType") == "FibreChannel" {
		doc["manualLoginRedistributionState"] = "Supported"
	}
	for i, collection := range []string{rest.EthernetNetworksPath, rest.FCNetworksPath, rest.FCoENetworksPath} {
		doc.Set(core.Object{
			view.NetworkLists[i]: slices.DeleteFunc(template.Texts("networkUris"), func(uri string) bool {
				return core.CollectionOf(uri) != collection
			}),
		})
	}
	ports := []core.Object{}
	for _, logical := range template.Objects("logicalPortConfigInfos") {
		at := placeOf(logical.Child("logicalLocation"))
		name, _ := s.uplinkPortName(group, at)
		port := logical.Pick("desiredSpeed", "desiredFecMode").Set(core.Object{
			"location": locationAt(frameAt(interconnect, at.frame), at.bay, core.Object{"type": "Port", "value": name}),
		})
		s.locatePort(interconnect, port)
		ports = append(ports, port)
		if at == placeOf(template.Child("primaryPort")) {
			doc.Set(core.Object{"primaryPortLocation": port["location"]})
		}
	}
	return completeUplinkSet(doc.Set(core.Object{"portConfigInfos": ports}))
}

// uplinkSettings spells what must agree between an uplink set and its group's.
func uplinkSettings(set core.Object) string {
	var ports []string
	for _, port := range set.Objects("portConfigInfos") {
		ports = append(ports, portLabel(port)+" "+port.Text("desiredSpeed")+" "+cmp.Or(port.Text("desiredFecMode"), "Auto"))
	}
	return string(core.Encode([]any{
		set.Pick("networkType", "ethernetNetworkType", "connectionMode", "lacpTimer", "nativeNetworkUri"),
		core.Union(view.NetworksOf(set), nil), core.Union(set.Texts("networkSetUris"), nil), core.Union(ports, nil),
		set.Clone().Fill(failoverDefaults).Pick(slices.Collect(maps.Keys(failoverDefaults))...),
	}))
}
