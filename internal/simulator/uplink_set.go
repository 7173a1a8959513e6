package simulator

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
)

var (
	networkLists     = []string{"networkUris", "fcNetworkUris", "fcoeNetworkUris"}
	absoluteLocation = record(sections("locationEntries", enum("type", "Enclosure Bay Port"), texts("value")))

	uplinkSetShape = record(resourceFields, uplinkFields, link("logicalInterconnectUri", LogicalInterconnectsPath),
		links("networkUris", EthernetNetworksPath), links("fcNetworkUris", FCNetworksPath), links("fcoeNetworkUris", FCoENetworksPath),
		enum("connectionMode", "Auto Failover"), enum("manualLoginRedistributionState", "Supported NotSupported Distributed Distributing"),
		fields{"primaryPortLocation": absoluteLocation},
		sections("portConfigInfos", portFields, texts("portUri"), fields{"location": absoluteLocation},
			section("expectedNeighbor", texts("remoteChassisId remotePortId"))))
)

// serveUplinkSets cannot use serveCRUD: a name is unique only within its logical interconnect.
func (s *Simulator) serveUplinkSets() {
	k := &kind{path: UplinkSetsPath, shape: uplinkSetShape, types: map[int]string{
		0: "uplink-setV4", 1000: "uplink-setV5", 1200: "uplink-setV6", 1600: "uplink-setV7",
	}}
	s.serveReads(k)
	write := func(c *call) (reply, error) {
		doc, err := s.decodeResource(c, k)
		if err == nil {
			err = s.prepareUplinkSet(c.doc, doc)
		}
		if err != nil {
			return reply{}, err
		}
		return s.startOn(c, doc.text("logicalInterconnectUri"), writeName(c.doc), doc, func() { s.put(doc.uri(), doc) })
	}
	s.handle(http.MethodPost, k.path, write)
	s.handle(http.MethodPut, k.path+"/{id}", write)
	s.handle(http.MethodDelete, k.path+"/{id}", func(c *call) (reply, error) {
		if err := s.checkDelete(c, k); err != nil {
			return reply{}, err
		}
		if err := s.checkUplinkSetUnused(c.doc); err != nil {
			return reply{}, err
		}
		return s.startOn(c, c.doc.text("logicalInterconnectUri"), TaskDelete, c.doc, func() { s.drop(c.uri) })
	})
}

func (s *Simulator) checkUplinkSetUnused(set object) error {
	if !s.switches.RefuseDeleteInUse {
		return nil
	}
	carries := func(network string) bool { return slices.Contains(networksOf(set), network) }
	for _, frame := range s.linked(set, "logicalInterconnectUri").texts("enclosureUris") {
		for _, profile := range s.having(ProfilesPath, "enclosureUri", frame) {
			if slices.ContainsFunc(s.networksUsedBy(profile), carries) {
				return invalid("RESOURCE_IN_USE", "%s cannot be deleted because %s uses it.", mention(set), mention(profile))
			}
		}
	}
	return nil
}

func (s *Simulator) uplinkSetsOf(interconnect string) []object {
	return s.having(UplinkSetsPath, "logicalInterconnectUri", interconnect)
}

func networksOf(set object) (networks []string) {
	for _, key := range networkLists {
		networks = append(networks, set.texts(key)...)
	}
	return networks
}

func locationValue(location object, kind string) string {
	return find(location.objects("locationEntries"), "type", kind).text("value")
}

func locationAt(frame string, bay int, more ...object) object {
	return object{"locationEntries": append([]object{{"type": "Enclosure", "value": frame}, {"type": "Bay", "value": strconv.Itoa(bay)}}, more...)}
}

func portLabel(port object) string {
	at := port.child("location")
	return fmt.Sprintf("port %s of bay %s in %s", locationValue(at, "Port"), locationValue(at, "Bay"), locationValue(at, "Enclosure"))
}

func uplinkOf(set object) uplink {
	u := uplink{doc: set, networks: networksOf(set)}
	for _, port := range set.objects("portConfigInfos") {
		u.ports = append(u.ports, portLabel(port))
	}
	return u
}

func completeUplinkSet(doc object) object {
	completeUplink(doc, doc.objects("portConfigInfos"))
	return doc.fill(object{"description": nil, "fcNetworkUris": []any{}, "fcoeNetworkUris": []any{}, "portConfigInfos": []any{}, "primaryPortLocation": nil}).
		set(object{"state": "Active", "status": "OK", "reachability": "Reachable"})
}

func (s *Simulator) prepareUplinkSet(old, doc object) error {
	if err := keepFixed(old, doc, "logicalInterconnectUri", "networkType"); err != nil {
		return err
	}
	for _, key := range []string{"logicalInterconnectUri", "networkType", "connectionMode", "manualLoginRedistributionState"} {
		if !doc.has(key) {
			return invalid("CRM_INVALID_UPLINK_SET", "An uplink set needs a %s.", key)
		}
	}
	completeUplinkSet(doc)
	interconnect := s.linked(doc, "logicalInterconnectUri")
	for _, port := range doc.objects("portConfigInfos") {
		if !s.locatePort(interconnect, port) && !s.loaded[interconnect.uri()] {
			return invalid("CRM_INVALID_UPLINK_PORT", "%s has no such uplink port: %s.", mention(interconnect), cmp.Or(port.text("portUri"), portLabel(port)))
		}
	}
	var uplinks []uplink
	for _, other := range s.uplinkSetsOf(interconnect.uri()) {
		if other.uri() != doc.uri() {
			uplinks = append(uplinks, uplinkOf(other))
		}
	}
	return checkUplinks(append(uplinks, uplinkOf(doc)), interconnect.texts("internalNetworkUris"))
}

// locatePort gives a port both its location and its URI, from either.
func (s *Simulator) locatePort(interconnect, port object) (found bool) {
	for _, entry := range interconnect.child("interconnectMap").objects("interconnectMapEntries") {
		module, at := entry.text("interconnectUri"), entry.child("location")
		for _, info := range s.linked(entry, "permittedInterconnectTypeUri").objects("portInfos") {
			candidate := object{
				"portUri":  fmt.Sprintf("%s/ports/%s:%s", module, idOf(module), info.text("portName")),
				"location": object{"locationEntries": append(at.objects("locationEntries"), object{"type": "Port", "value": info["portName"]})},
			}
			byURI := locationValue(port.child("location"), "Port") == "" && port.text("portUri") == candidate.text("portUri")
			if info.flag("uplinkCapable") && (byURI || portLabel(port) == portLabel(candidate)) {
				port.set(candidate)
				return true
			}
		}
	}
	return false
}

// uplinkSetFrom makes what a logical interconnect gets from an uplink set of its group.
func (s *Simulator) uplinkSetFrom(interconnect, group, template object) object {
	doc := object{}.set(template.pick("name", "networkType", "ethernetNetworkType", "lacpTimer", "nativeNetworkUri", "fcMode", "loadBalancingMode")).set(object{
		"logicalInterconnectUri": interconnect.uri(), "connectionMode": template["mode"], "manualLoginRedistributionState": "NotSupported",
	})
	if template.text("networkType") == "FibreChannel" {
		doc["manualLoginRedistributionState"] = "Supported"
	}
	for i, collection := range []string{EthernetNetworksPath, FCNetworksPath, FCoENetworksPath} {
		doc.set(object{networkLists[i]: slices.DeleteFunc(template.texts("networkUris"), func(uri string) bool { return collectionOf(uri) != collection })})
	}
	ports := []object{}
	for _, logical := range template.objects("logicalPortConfigInfos") {
		at := placeOf(logical.child("logicalLocation"))
		name, _ := s.uplinkPortName(group, at)
		port := logical.pick("desiredSpeed", "desiredFecMode").set(object{
			"location": locationAt(frameAt(interconnect, at.frame), at.bay, object{"type": "Port", "value": name}),
		})
		s.locatePort(interconnect, port)
		if ports = append(ports, port); at == placeOf(template.child("primaryPort")) {
			doc.set(object{"primaryPortLocation": port["location"]})
		}
	}
	return completeUplinkSet(doc.set(object{"portConfigInfos": ports}))
}

// uplinkSettings spells what must agree between an uplink set and its group's.
func uplinkSettings(set object) string {
	var ports []string
	for _, port := range set.objects("portConfigInfos") {
		ports = append(ports, portLabel(port)+" "+port.text("desiredSpeed")+" "+cmp.Or(port.text("desiredFecMode"), "Auto"))
	}
	return string(encode([]any{
		set.pick("networkType", "ethernetNetworkType", "connectionMode", "lacpTimer", "nativeNetworkUri"), union(networksOf(set), nil), union(ports, nil),
	}))
}
