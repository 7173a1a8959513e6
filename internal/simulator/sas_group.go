package simulator

var sasGroupShape = record(resourceFields, scopeFields, bayMapFields(SASInterconnectTypesPath))

func (s *Simulator) serveSASGroups() {
	s.serveGroups(&crud{
		kind: kind{path: SASLogicalInterconnectGroupsPath, shape: sasGroupShape, types: map[int]string{0: "sas-logical-interconnect-groupV2"}},
		prepare: func(old, doc object) error {
			if old == nil {
				doc.fill(object{"enclosureType": synergyType, "interconnectBaySet": 1})
			}
			return checkBayMap(old, doc)
		},
	})
}
