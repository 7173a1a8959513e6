package simulator

// The collections of top-of-rack switches.
const (
	SwitchGroupsPath = "/rest/logical-switch-groups"
	SwitchTypesPath  = "/rest/switch-types"
)

// SwitchTypeNames are the switch types in the inventory.
var SwitchTypeNames = []string{"Arista 7060X", "Cisco Nexus 56xx"}

const maxStackedSwitches = 2

var switchGroupShape = record(resourceFields, scopeFields, texts("fabricUri"),
	section("switchMapTemplate", sections("switchMapEntryTemplates", link("permittedSwitchTypeUri", SwitchTypesPath),
		section("logicalLocation", sections("locationEntries", integers("relativeValue"), enum("type", "StackingMemberId"))))))

func (s *Simulator) serveSwitchGroups() {
	s.serveReadOnly(SwitchTypesPath)
	s.serveCRUD(&crud{
		kind:    kind{path: SwitchGroupsPath, shape: switchGroupShape, types: map[int]string{0: "logical-switch-groupV4"}},
		prepare: prepareSwitchGroup,
	})
}

func (s *Simulator) addSwitchTypes() {
	for _, name := range SwitchTypeNames {
		s.put(inventoryURI(SwitchTypesPath, name), object{"name": name})
	}
}

func switchesOf(group object) []object {
	return group.child("switchMapTemplate").objects("switchMapEntryTemplates")
}

func prepareSwitchGroup(old, doc object) error {
	switches := switchesOf(doc)
	if len(switches) == 0 || len(switches) > maxStackedSwitches {
		return invalid("CRM_INVALID_SWITCH_COUNT", "A logical switch group has from 1 to %d switches.", maxStackedSwitches)
	}
	switchType, numbers := append(switchesOf(old), switches...)[0].text("permittedSwitchTypeUri"), map[int]bool{}
	for _, entry := range switches {
		if switchType == "" || entry.text("permittedSwitchTypeUri") != switchType {
			return invalid("CRM_INVALID_SWITCH_TYPE", "All switches need the same permittedSwitchTypeUri, which cannot be changed.")
		}
		location := find(entry.child("logicalLocation").objects("locationEntries"), "type", "StackingMemberId")
		number := location.number("relativeValue")
		if number < 1 || number > maxStackedSwitches || numbers[number] {
			return invalid("CRM_INVALID_SWITCH_LOCATION", "Each switch needs a StackingMemberId of its own, from 1 to %d.", maxStackedSwitches)
		}
		numbers[number] = true
	}
	doc.set(object{"description": doc["description"], "fabricUri": old["fabricUri"], "state": "Active", "status": "OK"})
	return nil
}
