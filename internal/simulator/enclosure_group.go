package simulator

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
)

const maxFramesInGroup = 5

var (
	frameSettingsFields = join(enum("powerMode", "RedundantPowerFeed RedundantPowerSupply BasicPowerMode"), texts("ambientTemperatureMode ipAddressingMode"))

	enclosureGroupShape = record(resourceFields, scopeFields, frameSettingsFields, texts("enclosureTypeUri ipv6AddressingMode stackingMode"),
		integers("enclosureCount interconnectBayMappingCount portMappingCount"), links("ipRangeUris", RangesPath),
		textLists("ipv6RangeUris associatedLogicalInterconnectGroups"), fields{"osDeploymentSettings": {}},
		sections("portMappings", integers("interconnectBay midplanePort")),
		sections("interconnectBayMappings", integers("enclosureIndex interconnectBay"),
			link("logicalInterconnectGroupUri", InterconnectGroupsPath, SASLogicalInterconnectGroupsPath)))
)

// serveEnclosureGroups answers every write at once, with no task.
func (s *Simulator) serveEnclosureGroups() {
	k := &kind{path: EnclosureGroupsPath, shape: enclosureGroupShape}
	s.serveReads(k)
	write := func(status int) handler {
		return func(c *call) (reply, error) {
			doc, err := s.decodeResource(c, k)
			if err == nil {
				err = firstError(func() error { return s.checkName(doc) }, func() error { return s.prepareEnclosureGroup(c.doc, doc) })
			}
			if err != nil {
				return reply{}, err
			}
			group := s.putScoped(doc)
			for _, enclosure := range s.having(LogicalEnclosuresPath, "enclosureGroupUri", group.uri()) {
				s.reviewLogicalEnclosure(enclosure, group)
			}
			return reply{status: status, body: group}, nil
		}
	}
	s.handle(http.MethodPost, k.path, write(http.StatusCreated))
	s.handle(http.MethodPut, k.path+"/{id}", write(http.StatusOK))
	s.handle(http.MethodDelete, k.path+"/{id}", func(c *call) (reply, error) {
		unused := func() error {
			return s.checkUnused(c.doc, LogicalEnclosuresPath, EnclosuresPath, ProfilesPath, TemplatesPath)
		}
		if err := firstError(func() error { return s.checkDelete(c, k) }, unused); err != nil {
			return reply{}, err
		}
		s.forget(c.uri)
		return reply{status: http.StatusNoContent}, nil
	})
}

func (s *Simulator) prepareEnclosureGroup(old, doc object) error {
	if err := keepFixed(old, doc, "enclosureCount", "enclosureTypeUri"); err != nil {
		return err
	}
	doc.fill(object{"enclosureCount": 1, "interconnectBayMappings": []any{}, "portMappings": []any{}})
	var groups []string
	for _, mapping := range doc.objects("interconnectBayMappings") {
		groups = append(groups, mapping.text("logicalInterconnectGroupUri"))
		if s.linked(mapping, "logicalInterconnectGroupUri").text("enclosureType") == "C7000" {
			doc.fill(object{"enclosureTypeUri": "/rest/enclosure-types/c7000"})
		}
	}
	doc.fill(object{
		"type": "EnclosureGroupV8", "description": nil, "enclosureTypeUri": "/rest/enclosure-types/" + synergyType, "stackingMode": "Enclosure",
		"ipAddressingMode": "DHCP", "ipRangeUris": []any{}, "ipv6AddressingMode": "External", "ipv6RangeUris": []any{},
		"powerMode": "RedundantPowerFeed", "ambientTemperatureMode": "Standard",
	}).set(object{
		"state": "Normal", "status": "OK", "associatedLogicalInterconnectGroups": without(union(groups, nil), ""),
		"interconnectBayMappingCount": len(groups), "portMappingCount": len(doc.objects("portMappings")),
	})
	switch count := doc.number("enclosureCount"); {
	case count < 1 || count > maxFramesInGroup:
		return invalid("INVALID_ENCLOSURE_COUNT", "The enclosureCount must be from 1 to %d.", maxFramesInGroup)
	case strings.EqualFold(doc.text("ipAddressingMode"), "IpPool") && len(doc.texts("ipRangeUris")) == 0:
		return invalid("INVALID_IP_RANGES", "The ipAddressingMode IpPool needs ipRangeUris.")
	}
	return cmp.Or(checkKeyed(doc, "portMappings", "midplanePort"), s.checkBayMappings(doc))
}

// framesOf lists the enclosure indexes that a mapping covers: its own, or all.
func framesOf(enclosureGroup, mapping object) (indexes []int) {
	if index := mapping.number("enclosureIndex"); index > 0 {
		return []int{index}
	}
	for index := range enclosureGroup.number("enclosureCount") {
		indexes = append(indexes, index+1)
	}
	return indexes
}

func (s *Simulator) checkBayMappings(doc object) error {
	taken, count := map[place]bool{}, doc.number("enclosureCount")
	for _, mapping := range doc.objects("interconnectBayMappings") {
		group, bay := s.linked(mapping, "logicalInterconnectGroupUri"), mapping.number("interconnectBay")
		inBay := func(entry object) bool { return placeOf(entry.child("logicalLocation")).bay == bay }
		switch {
		case group == nil:
			continue
		case group.text("enclosureType") == synergyType && !slices.ContainsFunc(modulesOf(group), inBay):
			return invalid("INVALID_INTERCONNECT_BAY_MAPPING", "%s has no interconnect in bay %d.", mention(group), bay)
		case spanOf(group) > count || mapping.number("enclosureIndex") > count:
			return invalid("INVALID_INTERCONNECT_BAY_MAPPING", "The mapping of bay %d to %s needs more than %d enclosures.", bay, mention(group), count)
		}
		for _, frame := range framesOf(doc, mapping) {
			if taken[place{frame: frame, bay: bay}] {
				return invalid("INVALID_INTERCONNECT_BAY_MAPPING", "The bay %d of enclosure %d is mapped twice.", bay, frame)
			}
			taken[place{frame: frame, bay: bay}] = true
		}
	}
	return nil
}
