package fabric

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/hardware"
	"terraform-provider-oneview/internal/simulator/rest"
)

const (
	// A frame has three bay sets. Set n is the bays n and n+3.
	baySets = 3
	// anyFrame is the enclosure index of a Fibre Channel group, which serves each frame by itself.
	anyFrame = -1

	sectionTypeOptionalSince = 1600
	dcbxOverrideSince        = 3000
)

var (
	relativeLocation = core.Record(core.Sections("locationEntries", core.Enum("type", "Enclosure Bay Port"),
		core.Integers("relativeValue")))

	groupUplinkFields = core.Join(uplinkFields, core.Texts("name"), core.Enum("mode", "Auto Failover"),
		core.Enum("consistencyChecking", exactMatch),
		core.Links("networkUris", rest.EthernetNetworksPath, rest.FCNetworksPath, rest.FCoENetworksPath),
		core.Fields{"primaryPort": relativeLocation},
		core.Sections("logicalPortConfigInfos", portFields, core.Fields{"logicalLocation": relativeLocation}))

	interconnectGroupShape = core.Record(core.ResourceFields, core.ScopeFields, settingsSections,
		bayMapFields(rest.InterconnectTypesPath),
		core.Texts("downlinkSpeedMode fabricUri stackingHealth stackingMode"),
		core.Section("fcoeSettings", core.Texts("fcoeMode")), core.Fields{"ntpConfiguration": {}},
		core.Enum("redundancyType", "HighlyAvailable Redundant NonRedundantASide NonRedundantBSide"),
		core.Links("internalNetworkUris", rest.EthernetNetworksPath),
		core.Enum("consistencyCheckingForInternalNetworks", exactMatch),
		core.Sections("uplinkSets", groupUplinkFields))
)

// bayMapFields say which modules a group, SAS or not, has in which bays.
func bayMapFields(moduleTypes string) core.Fields {
	return core.Join(core.Texts("enclosureType"), core.Integers("interconnectBaySet"), core.Fields{
		"enclosureIndexes": core.ListOf(core.Shape{Is: core.JSONInteger}),
	},
		core.Section("interconnectMapTemplate",
			core.Sections("interconnectMapEntryTemplates", core.Integers("enclosureIndex"), core.Texts("logicalDownlinkUri"),
				core.Link("permittedInterconnectTypeUri", moduleTypes), core.Fields{"logicalLocation": relativeLocation})))
}

func (s *Family) serveInterconnectGroups() {
	s.serveGroups(&core.CRUD{
		Prepare: s.prepareInterconnectGroup,
		Kind: core.Kind{Path: rest.InterconnectGroupsPath, Shape: interconnectGroupShape, Types: map[int]string{
			0: "logical-interconnect-groupV5", 1000: "logical-interconnect-groupV6", 1200: "logical-interconnect-groupV7",
			1600: "logical-interconnect-groupV8",
		}},
	})
	create := s.Routes[http.MethodPost+" "+rest.InterconnectGroupsPath]
	s.Handle(http.MethodPost, rest.InterconnectGroupsPath, func(c *core.Call) (core.Reply, error) {
		if err := checkSectionTypes(c); err != nil {
			return core.Reply{}, err
		}
		return create(c)
	})
}

// serveGroups adds what both kinds of interconnect group share: those who use them.
func (s *Family) serveGroups(k *core.CRUD) {
	k.Commit = s.reviewMadeFrom
	k.CheckUnused = func(doc core.Object) error {
		return s.CheckUnused(doc, rest.EnclosureGroupsPath, rest.LogicalInterconnectsPath, rest.SASLogicalInterconnectsPath)
	}
	s.ServeCRUD(k)
}

// place is a bay or port, counted within a group.
type place struct{ frame, bay, port int }

func placeOf(location core.Object) place {
	value := func(kind string) int {
		return core.Find(location.Objects("locationEntries"), "type", kind).Number("relativeValue")
	}
	return place{value("Enclosure"), value("Bay"), value("Port")}
}

func (p place) String() string {
	return fmt.Sprintf("port %d of bay %d in enclosure %d", p.port, p.bay, p.frame)
}

// modulesOf returns the entries of a group's map whose bays are not empty.
func modulesOf(group core.Object) []core.Object {
	entries := group.Child("interconnectMapTemplate").Objects("interconnectMapEntryTemplates")
	return slices.DeleteFunc(entries, func(entry core.Object) bool { return !entry.Has("permittedInterconnectTypeUri") })
}

// spanOf is how many frames a group covers.
func spanOf(group core.Object) int {
	indexes, _ := group["enclosureIndexes"].([]any)
	return max(len(indexes), 1)
}

func checkBayMap(old, doc core.Object) error {
	if err := core.KeepFixed(old, doc, "enclosureType", "interconnectBaySet", "enclosureIndexes"); err != nil {
		return err
	}
	doc.Fill(core.Object{"description": nil, "enclosureIndexes": []any{1}}).
		Set(core.Object{"state": "Active", "status": "OK"})
	layout := doc.Ensure("interconnectMapTemplate").Fill(core.Object{"interconnectMapEntryTemplates": []any{}})
	indexes, _ := doc["enclosureIndexes"].([]any)
	set, taken := doc.Number("interconnectBaySet"), map[place]bool{}
	for _, entry := range layout.Objects("interconnectMapEntryTemplates") {
		entry.Fill(core.Object{"enclosureIndex": 1})
		at := placeOf(entry.Child("logicalLocation"))
		switch {
		case doc.Text("enclosureType") == hardware.SynergyType && at.bay != set && at.bay != set+baySets:
			return core.Invalid("CRM_INVALID_INTERCONNECT_BAY", "The bay %d is not in the interconnect bay set %d.", at.bay, set)
		case at.frame != entry.Number("enclosureIndex") || !slices.Contains(indexes, entry["enclosureIndex"]):
			return core.Invalid("CRM_INVALID_ENCLOSURE_INDEX",
				"The enclosure of bay %d must be its enclosureIndex, and one of the enclosureIndexes.", at.bay)
		case taken[at]:
			return core.Invalid("CRM_DUPLICATE_INTERCONNECT_BAY", "The bay %d of enclosure %d is given twice.", at.bay, at.frame)
		default:
			taken[at] = true
		}
	}
	return nil
}

func (s *Family) prepareInterconnectGroup(old, doc core.Object) error {
	if err := s.checkModuleTypes(doc.Clone().Fill(old.Pick("interconnectBaySet"))); err != nil {
		return err
	}
	if old == nil && doc.Has("interconnectBaySet") {
		doc.Fill(core.Object{"enclosureType": hardware.SynergyType})
	} else if old == nil {
		doc.Fill(core.Object{"enclosureType": "C7000"})
	}
	if err := cmp.Or(checkBayMap(old, doc), checkSettings(doc)); err != nil {
		return err
	}
	settings := doc.Child("ethernetSettings")
	if old != nil && settings != nil && !settings.Has("dependentResourceUri") {
		return core.Invalid("CRM_DEPENDENT_RESOURCE_URI_MISSING", "The ethernetSettings need their dependentResourceUri.")
	}
	doc.Fill(core.Object{
		"interconnectBaySet": nil, "redundancyType": nil, "downlinkSpeedMode": "NotApplicable",
		"internalNetworkUris": []any{}, "uplinkSets": []any{},
		"consistencyCheckingForInternalNetworks": exactMatch, "fabricUri": core.InventoryURI("/rest/fabrics", "default"),
	})
	for _, entry := range modulesOf(doc) {
		entry.Fill(core.Object{
			"logicalDownlinkUri": core.InventoryURI("/rest/logical-downlinks", entry.Text("permittedInterconnectTypeUri")),
		})
	}
	for key := range settingsSections {
		if !s.Loaded[doc.URI()] {
			completeSection(doc, key)
		}
	}
	var uplinks []uplink
	for _, set := range doc.Objects("uplinkSets") {
		u, err := s.prepareGroupUplink(doc, set)
		if err != nil {
			return err
		}
		uplinks = append(uplinks, u)
	}
	return s.checkUplinks(uplinks, doc.Texts("internalNetworkUris"))
}

// checkModuleTypes holds the modules of a group against its bay set and its frames.
func (s *Family) checkModuleTypes(group core.Object) error {
	for _, entry := range modulesOf(group) {
		name := s.Linked(entry, "permittedInterconnectTypeUri").Name()
		switch {
		case strings.Contains(name, "Synergy") && !group.Has("interconnectBaySet"):
			return core.Invalid("CRM_INTERCONNECT_BAY_SET_MISSING", "A group with a %s needs an interconnectBaySet.", name)
		case name == FCModuleTypeName && entry.Number("enclosureIndex") != anyFrame:
			return core.Invalid("CRM_INVALID_ENCLOSURE_INDEX", "The enclosureIndex of a %s must be %d.", name, anyFrame)
		}
	}
	return nil
}

// checkSectionTypes refuses settings with no type, in the API versions that need one for every object.
func checkSectionTypes(c *core.Call) error {
	var group core.Object
	if c.Version < sectionTypeOptionalSince {
		_ = json.Unmarshal(c.Body, &group) // A malformed body is refused later.
	}
	for _, key := range []string{"ethernetSettings", "igmpSettings"} {
		if settings := group.Child(key); settings != nil && !settings.Has("type") {
			return core.Invalid("MISSING_JSON_TYPE", "The %s need a type.", key)
		}
	}
	return nil
}

func (s *Family) prepareGroupUplink(group, set core.Object) (uplink, error) {
	if !set.Has("networkType") || !set.Has("mode") {
		return uplink{}, core.Invalid("CRM_INVALID_UPLINK_SET", "The uplink set %q needs a networkType and a mode.",
			set.Name())
	}
	completeUplink(set, set.Objects("logicalPortConfigInfos"))
	set.Fill(core.Object{"consistencyChecking": exactMatch, "primaryPort": nil, "logicalPortConfigInfos": []any{}})
	u := uplink{doc: set, networks: set.Texts("networkUris")}
	for _, port := range set.Objects("logicalPortConfigInfos") {
		at := placeOf(port.Child("logicalLocation"))
		name, listed := s.uplinkPortName(group, at)
		if name == "" && listed {
			return u, core.Invalid("CRM_INVALID_UPLINK_PORT", "The %s is not an uplink port.", at)
		}
		u.ports = append(u.ports, at.String())
	}
	primary := set.Child("primaryPort")
	if primary != nil && !slices.Contains(u.ports, placeOf(primary).String()) {
		return u, core.Invalid("CRM_INVALID_PRIMARY_PORT", "The primaryPort of the uplink set %q is not one of its ports.",
			set.Name())
	}
	return u, nil
}

// uplinkPortName is "" for what is no uplink port. Listed is false if the
// module's type is missing from a snapshot, so that nobody can tell.
func (s *Family) uplinkPortName(group core.Object, at place) (name string, listed bool) {
	for _, entry := range modulesOf(group) {
		if placeOf(entry.Child("logicalLocation")) == (place{frame: at.frame, bay: at.bay}) {
			moduleType := s.Linked(entry, "permittedInterconnectTypeUri")
			return uplinkPort(moduleType, "portNumber", at.port).Text("portName"), moduleType != nil
		}
	}
	return "", true
}

func uplinkPort(moduleType core.Object, key string, value any) core.Object {
	port := core.Find(moduleType.Objects("portInfos"), key, value)
	if port.Flag("uplinkCapable") {
		return port
	}
	return nil
}

var sasGroupShape = core.Record(core.ResourceFields, core.ScopeFields, bayMapFields(rest.SASInterconnectTypesPath))

func (s *Family) serveSASGroups() {
	s.serveGroups(&core.CRUD{
		Kind: core.Kind{
			Path: rest.SASLogicalInterconnectGroupsPath, Shape: sasGroupShape,
			Types: map[int]string{0: "sas-logical-interconnect-groupV2"},
		},
		Prepare: func(old, doc core.Object) error {
			if old == nil {
				doc.Fill(core.Object{"enclosureType": hardware.SynergyType, "interconnectBaySet": 1})
			}
			return checkBayMap(old, doc)
		},
	})
}
