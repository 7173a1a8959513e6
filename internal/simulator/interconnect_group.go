package simulator

import (
	"cmp"
	"fmt"
	"slices"
)

const (
	// A frame has three bay sets. Set n is the bays n and n+3.
	baySets           = 3
	dcbxOverrideSince = 3000
)

var (
	relativeLocation = record(sections("locationEntries", enum("type", "Enclosure Bay Port"), integers("relativeValue")))

	groupUplinkFields = join(uplinkFields, texts("name"), enum("mode", "Auto Failover"), enum("consistencyChecking", exactMatch),
		links("networkUris", EthernetNetworksPath, FCNetworksPath, FCoENetworksPath), fields{"primaryPort": relativeLocation},
		sections("logicalPortConfigInfos", portFields, fields{"logicalLocation": relativeLocation}))

	interconnectGroupShape = record(resourceFields, scopeFields, settingsSections, bayMapFields(InterconnectTypesPath),
		texts("downlinkSpeedMode fabricUri stackingHealth stackingMode"), section("fcoeSettings", texts("fcoeMode")), fields{"ntpConfiguration": {}},
		enum("redundancyType", "HighlyAvailable Redundant NonRedundantASide NonRedundantBSide"),
		links("internalNetworkUris", EthernetNetworksPath), enum("consistencyCheckingForInternalNetworks", exactMatch),
		sections("uplinkSets", groupUplinkFields))
)

// bayMapFields say which modules a group, SAS or not, has in which bays.
func bayMapFields(moduleTypes string) fields {
	return join(texts("enclosureType"), integers("interconnectBaySet"), fields{"enclosureIndexes": listOf(shape{is: jsonInteger})},
		section("interconnectMapTemplate", sections("interconnectMapEntryTemplates", integers("enclosureIndex"), texts("logicalDownlinkUri"),
			link("permittedInterconnectTypeUri", moduleTypes), fields{"logicalLocation": relativeLocation})))
}

func (s *Simulator) serveInterconnectGroups() {
	s.serveGroups(&crud{prepare: s.prepareInterconnectGroup, kind: kind{path: InterconnectGroupsPath, shape: interconnectGroupShape, types: map[int]string{
		0: "logical-interconnect-groupV5", 1000: "logical-interconnect-groupV6", 1200: "logical-interconnect-groupV7", 1600: "logical-interconnect-groupV8",
	}}})
}

// serveGroups adds what both kinds of interconnect group share: those who use them.
func (s *Simulator) serveGroups(k *crud) {
	k.commit = s.reviewMadeFrom
	k.checkUnused = func(doc object) error {
		return s.checkUnused(doc, EnclosureGroupsPath, LogicalInterconnectsPath, SASLogicalInterconnectsPath)
	}
	s.serveCRUD(k)
}

// place is a bay or port, counted within a group.
type place struct{ frame, bay, port int }

func placeOf(location object) place {
	value := func(kind string) int {
		return find(location.objects("locationEntries"), "type", kind).number("relativeValue")
	}
	return place{value("Enclosure"), value("Bay"), value("Port")}
}

func (p place) String() string {
	return fmt.Sprintf("port %d of bay %d in enclosure %d", p.port, p.bay, p.frame)
}

// modulesOf returns the entries of a group's map whose bays are not empty.
func modulesOf(group object) []object {
	entries := group.child("interconnectMapTemplate").objects("interconnectMapEntryTemplates")
	return slices.DeleteFunc(entries, func(entry object) bool { return !entry.has("permittedInterconnectTypeUri") })
}

// spanOf is how many frames a group covers.
func spanOf(group object) int {
	indexes, _ := group["enclosureIndexes"].([]any)
	return max(len(indexes), 1)
}

func checkBayMap(old, doc object) error {
	if err := keepFixed(old, doc, "enclosureType", "interconnectBaySet", "enclosureIndexes"); err != nil {
		return err
	}
	doc.fill(object{"description": nil, "enclosureIndexes": []any{1}}).set(object{"state": "Active", "status": "OK"})
	layout := doc.ensure("interconnectMapTemplate").fill(object{"interconnectMapEntryTemplates": []any{}})
	indexes, _ := doc["enclosureIndexes"].([]any)
	set, taken := doc.number("interconnectBaySet"), map[place]bool{}
	for _, entry := range layout.objects("interconnectMapEntryTemplates") {
		entry.fill(object{"enclosureIndex": 1})
		switch at := placeOf(entry.child("logicalLocation")); {
		case doc.text("enclosureType") == synergyType && at.bay != set && at.bay != set+baySets:
			return invalid("CRM_INVALID_INTERCONNECT_BAY", "The bay %d is not in the interconnect bay set %d.", at.bay, set)
		case at.frame != entry.number("enclosureIndex") || !slices.Contains(indexes, entry["enclosureIndex"]):
			return invalid("CRM_INVALID_ENCLOSURE_INDEX", "The enclosure of bay %d must be its enclosureIndex, and one of the enclosureIndexes.", at.bay)
		case taken[at]:
			return invalid("CRM_DUPLICATE_INTERCONNECT_BAY", "The bay %d of enclosure %d is given twice.", at.bay, at.frame)
		default:
			taken[at] = true
		}
	}
	return nil
}

func (s *Simulator) prepareInterconnectGroup(old, doc object) error {
	if old == nil && doc.has("interconnectBaySet") {
		doc.fill(object{"enclosureType": synergyType})
	} else if old == nil {
		doc.fill(object{"enclosureType": "C7000"})
	}
	if err := cmp.Or(checkBayMap(old, doc), checkSettings(doc)); err != nil {
		return err
	}
	if settings := doc.child("ethernetSettings"); old != nil && settings != nil && !settings.has("dependentResourceUri") {
		return invalid("CRM_DEPENDENT_RESOURCE_URI_MISSING", "The ethernetSettings need their dependentResourceUri.")
	}
	doc.fill(object{
		"interconnectBaySet": nil, "redundancyType": nil, "downlinkSpeedMode": "NotApplicable", "internalNetworkUris": []any{}, "uplinkSets": []any{},
		"consistencyCheckingForInternalNetworks": exactMatch, "fabricUri": inventoryURI("/rest/fabrics", "default"),
	})
	for _, entry := range modulesOf(doc) {
		entry.fill(object{"logicalDownlinkUri": inventoryURI("/rest/logical-downlinks", entry.text("permittedInterconnectTypeUri"))})
	}
	for key := range settingsSections {
		if !s.loaded[doc.uri()] {
			completeSection(doc, key)
		}
	}
	var uplinks []uplink
	for _, set := range doc.objects("uplinkSets") {
		u, err := s.prepareGroupUplink(doc, set)
		if err != nil {
			return err
		}
		uplinks = append(uplinks, u)
	}
	return checkUplinks(uplinks, doc.texts("internalNetworkUris"))
}

func (s *Simulator) prepareGroupUplink(group, set object) (uplink, error) {
	if !set.has("networkType") || !set.has("mode") {
		return uplink{}, invalid("CRM_INVALID_UPLINK_SET", "The uplink set %q needs a networkType and a mode.", set.name())
	}
	completeUplink(set, set.objects("logicalPortConfigInfos"))
	set.fill(object{"consistencyChecking": exactMatch, "primaryPort": nil, "logicalPortConfigInfos": []any{}})
	u := uplink{doc: set, networks: set.texts("networkUris")}
	for _, port := range set.objects("logicalPortConfigInfos") {
		at := placeOf(port.child("logicalLocation"))
		if name, listed := s.uplinkPortName(group, at); name == "" && listed {
			return u, invalid("CRM_INVALID_UPLINK_PORT", "The %s is not an uplink port.", at)
		}
		u.ports = append(u.ports, at.String())
	}
	if primary := set.child("primaryPort"); primary != nil && !slices.Contains(u.ports, placeOf(primary).String()) {
		return u, invalid("CRM_INVALID_PRIMARY_PORT", "The primaryPort of the uplink set %q is not one of its ports.", set.name())
	}
	return u, nil
}

// uplinkPortName is "" for what is no uplink port. Listed is false if the
// module's type is missing from a snapshot, so that nobody can tell.
func (s *Simulator) uplinkPortName(group object, at place) (name string, listed bool) {
	for _, entry := range modulesOf(group) {
		if placeOf(entry.child("logicalLocation")) == (place{frame: at.frame, bay: at.bay}) {
			moduleType := s.linked(entry, "permittedInterconnectTypeUri")
			return uplinkPort(moduleType, "portNumber", at.port).text("portName"), moduleType != nil
		}
	}
	return "", true
}

func uplinkPort(moduleType object, key string, value any) object {
	if port := find(moduleType.objects("portInfos"), key, value); port.flag("uplinkCapable") {
		return port
	}
	return nil
}
