package fabric

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/hardware"
	"terraform-provider-oneview/internal/simulator/rest"
)

const maxFramesInGroup = 5

var (
	frameSettingsFields = core.Join(core.Enum("powerMode", "RedundantPowerFeed RedundantPowerSupply BasicPowerMode"),
		core.Texts("ambientTemperatureMode ipAddressingMode"))

	enclosureGroupShape = core.Record(core.ResourceFields, core.ScopeFields, frameSettingsFields,
		core.Texts("enclosureTypeUri ipv6AddressingMode stackingMode"),
		core.Integers("enclosureCount interconnectBayMappingCount portMappingCount"),
		core.Links("ipRangeUris", rest.RangesPath),
		core.TextLists("ipv6RangeUris associatedLogicalInterconnectGroups"), core.Fields{"osDeploymentSettings": {}},
		core.Sections("portMappings", core.Integers("interconnectBay midplanePort")),
		core.Sections("interconnectBayMappings", core.Integers("enclosureIndex interconnectBay"),
			core.Link("logicalInterconnectGroupUri", rest.InterconnectGroupsPath, rest.SASLogicalInterconnectGroupsPath)))
)

// serveEnclosureGroups answers every write at once, with no task.
func (s *Family) serveEnclosureGroups() {
	k := &core.Kind{Path: rest.EnclosureGroupsPath, Shape: enclosureGroupShape}
	s.ServeReads(k)
	// A create takes fewer fields than a read gives.
	created := &core.Kind{Path: k.Path, Shape: core.Record(k.Shape.Fields)}
	for _, key := range []string{"description", "stackingMode", "enclosureTypeUri"} {
		delete(created.Shape.Fields, key)
	}
	write := func(k *core.Kind, status int) core.Handler {
		return func(c *core.Call) (core.Reply, error) {
			doc, err := s.DecodeResource(c, k)
			if err == nil {
				err = core.FirstError(func() error { return s.CheckName(doc) }, func() error {
					return s.prepareEnclosureGroup(c.Doc, doc)
				})
			}
			if err != nil {
				return core.Reply{}, err
			}
			group := s.PutScoped(doc)
			for _, enclosure := range s.MembersWith(rest.LogicalEnclosuresPath, "enclosureGroupUri", group.URI()) {
				s.reviewLogicalEnclosure(enclosure, group)
			}
			return core.Reply{Status: status, Body: group}, nil
		}
	}
	s.Handle(http.MethodPost, k.Path, write(created, http.StatusCreated))
	s.Handle(http.MethodPut, k.Path+"/{id}", write(k, http.StatusOK))
	s.Handle(http.MethodDelete, k.Path+"/{id}", func(c *core.Call) (core.Reply, error) {
		unused := func() error {
			return s.CheckUnused(c.Doc, rest.LogicalEnclosuresPath, rest.EnclosuresPath, rest.ProfilesPath, rest.TemplatesPath)
		}
		if err := core.FirstError(func() error { return s.CheckDelete(c, k) }, unused); err != nil {
			return core.Reply{}, err
		}
		s.Forget(c.URI)
		return core.Reply{Status: http.StatusNoContent}, nil
	})
}

func (s *Family) prepareEnclosureGroup(old, doc core.Object) error {
	if err := core.KeepFixed(old, doc, "enclosureCount", "enclosureTypeUri"); err != nil {
		return err
	}
	doc.Fill(core.Object{"enclosureCount": 1, "interconnectBayMappings": []any{}, "portMappings": []any{}})
	var groups []string
	for _, mapping := range doc.Objects("interconnectBayMappings") {
		groups = append(groups, mapping.Text("logicalInterconnectGroupUri"))
		if s.Linked(mapping, "logicalInterconnectGroupUri").Text("enclosureType") == "C7000" {
			doc.Fill(core.Object{"enclosureTypeUri": "/rest/enclosure-types/c7000"})
		}
	}
	doc.Fill(core.Object{
		"type": "EnclosureGroupV8", "description": nil, "enclosureTypeUri": "/rest/enclosure-types/" + hardware.SynergyType,
		"stackingMode":     "Enclosure",
		"ipAddressingMode": "DHCP", "ipRangeUris": []any{}, "ipv6AddressingMode": "External", "ipv6RangeUris": []any{},
		"powerMode": "RedundantPowerFeed", "ambientTemperatureMode": "Standard",
	}).Set(core.Object{
		"state": "Normal", "status": "OK", "associatedLogicalInterconnectGroups": core.Without(core.Union(groups, nil), ""),
		"interconnectBayMappingCount": len(groups), "portMappingCount": len(doc.Objects("portMappings")),
	})
	count := doc.Number("enclosureCount")
	switch {
	case count < 1 || count > maxFramesInGroup:
		return core.Invalid("INVALID_ENCLOSURE_COUNT", "The enclosureCount must be from 1 to %d.", maxFramesInGroup)
	case strings.EqualFold(doc.Text("ipAddressingMode"), "IpPool") && len(doc.Texts("ipRangeUris")) == 0:
		return core.Invalid("INVALID_IP_RANGES", "The ipAddressingMode IpPool needs ipRangeUris.")
	}
	return cmp.Or(checkKeyed(doc, "portMappings", "midplanePort"), s.checkBayMappings(doc))
}

// framesOf lists the enclosure indexes that a mapping covers: its own, or all.
func framesOf(enclosureGroup, mapping core.Object) (indexes []int) {
	if index := mapping.Number("enclosureIndex"); index > 0 {
		return []int{index}
	}
	for index := range enclosureGroup.Number("enclosureCount") {
		indexes = append(indexes, index+1)
	}
	return indexes
}

func (s *Family) checkBayMappings(doc core.Object) error {
	taken, count := map[place]bool{}, doc.Number("enclosureCount")
	for _, mapping := range doc.Objects("interconnectBayMappings") {
		group, bay := s.Linked(mapping, "logicalInterconnectGroupUri"), mapping.Number("interconnectBay")
		inBay := func(entry core.Object) bool { return placeOf(entry.Child("logicalLocation")).bay == bay }
		switch {
		case group == nil:
			continue
		case group.Text("enclosureType") == hardware.SynergyType && !slices.ContainsFunc(modulesOf(group), inBay):
			return core.Invalid("INVALID_INTERCONNECT_BAY_MAPPING", "%s has no interconnect in bay %d.", core.Mention(group),
				bay)
		case spanOf(group) > count || mapping.Number("enclosureIndex") > count:
			return core.Invalid("INVALID_INTERCONNECT_BAY_MAPPING", "The mapping of bay %d to %s needs more than %d enclosures.",
				bay, core.Mention(group), count)
		}
		for _, frame := range framesOf(doc, mapping) {
			if taken[place{frame: frame, bay: bay}] {
				return core.Invalid("INVALID_INTERCONNECT_BAY_MAPPING", "The bay %d of enclosure %d is mapped twice.", bay, frame)
			}
			taken[place{frame: frame, bay: bay}] = true
		}
	}
	return nil
}
