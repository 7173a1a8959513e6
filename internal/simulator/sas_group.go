package simulator

var sasGroupShape = record(resourceFields, scopeFields, texts("enclosureType"), integers("interconnectBaySet"),
	fields{"enclosureIndexes": listOf(shape{is: jsonInteger})},
	section("interconnectMapTemplate", sections("interconnectMapEntryTemplates",
		integers("enclosureIndex"), texts("logicalDownlinkUri"), link("permittedInterconnectTypeUri", SASInterconnectTypesPath),
		section("logicalLocation", sections("locationEntries", enum("type", "Enclosure Bay"), integers("relativeValue"))))))

func (s *Simulator) serveSASGroups() {
	s.serveCRUD(&crud{
		kind:    kind{path: SASLogicalInterconnectGroupsPath, shape: sasGroupShape, types: map[int]string{0: "sas-logical-interconnect-groupV2"}},
		prepare: prepareSASGroup,
		checkUnused: func(doc object) error {
			return s.checkUnused(doc, EnclosureGroupsPath, SASLogicalInterconnectsPath)
		},
	})
}

func prepareSASGroup(_, doc object) error {
	doc.fill(object{"description": nil, "enclosureType": "SY12000", "enclosureIndexes": []any{1}, "interconnectBaySet": 1})
	doc.set(object{"state": "Active", "status": "OK"})
	layout := doc.ensure("interconnectMapTemplate").fill(object{"interconnectMapEntryTemplates": []any{}})
	// A frame has three bay sets. Set n is the bays n and n+3.
	const baySets = 3
	set := doc.number("interconnectBaySet")
	for _, entry := range layout.objects("interconnectMapEntryTemplates") {
		entry.fill(object{"enclosureIndex": 1})
		bay := find(entry.child("logicalLocation").objects("locationEntries"), "type", "Bay").number("relativeValue")
		if bay != set && bay != set+baySets {
			return invalid("CRM_INVALID_INTERCONNECT_BAY", "The bay %d is not in the interconnect bay set %d.", bay, set)
		}
	}
	return nil
}
