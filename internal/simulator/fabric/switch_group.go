package fabric

import (
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

// SwitchTypeNames are the switch types in the inventory.
var SwitchTypeNames = []string{"Arista 7060X", "Cisco Nexus 56xx"}

const maxStackedSwitches = 2

var switchGroupShape = core.Record(core.ResourceFields, core.ScopeFields, core.Texts("fabricUri"),
	core.Section("switchMapTemplate", core.Sections("switchMapEntryTemplates",
		core.Link("permittedSwitchTypeUri", rest.SwitchTypesPath),
		core.Section("logicalLocation", core.Sections("locationEntries", core.Integers("relativeValue"),
			core.Enum("type", "StackingMemberId"))))))

func (s *Family) serveSwitchGroups() {
	s.ServeReadOnly(rest.SwitchTypesPath)
	s.ServeCRUD(&core.CRUD{
		Kind: core.Kind{
			Path: rest.SwitchGroupsPath, Shape: switchGroupShape, Types: map[int]string{0: "logical-switch-groupV4"},
		},
		Prepare: prepareSwitchGroup,
	})
}

func (s *Family) addSwitchTypes() {
	for _, name := range SwitchTypeNames {
		s.Put(core.InventoryURI(rest.SwitchTypesPath, name), core.Object{"name": name})
	}
}

func switchesOf(group core.Object) []core.Object {
	return group.Child("switchMapTemplate").Objects("switchMapEntryTemplates")
}

func prepareSwitchGroup(old, doc core.Object) error {
	switches := switchesOf(doc)
	if len(switches) == 0 || len(switches) > maxStackedSwitches {
		return core.Invalid("CRM_INVALID_SWITCH_COUNT", "A logical switch group has from 1 to %d switches.",
			maxStackedSwitches)
	}
	switchType, numbers := append(switchesOf(old), switches...)[0].Text("permittedSwitchTypeUri"), map[int]bool{}
	for _, entry := range switches {
		if switchType == "" || entry.Text("permittedSwitchTypeUri") != switchType {
			return core.Invalid("CRM_INVALID_SWITCH_TYPE",
				"All switches need the same permittedSwitchTypeUri, which cannot be changed.")
		}
		location := core.Find(entry.Child("logicalLocation").Objects("locationEntries"), "type", "StackingMemberId")
		number := location.Number("relativeValue")
		if number < 1 || number > maxStackedSwitches || numbers[number] {
			return core.Invalid("CRM_INVALID_SWITCH_LOCATION", "Each switch needs a StackingMemberId of its own, from 1 to %d.",
				maxStackedSwitches)
		}
		numbers[number] = true
	}
	doc.Set(core.Object{
		"description": doc["description"], "fabricUri": old["fabricUri"], "state": "Active", "status": "OK",
	})
	return nil
}
