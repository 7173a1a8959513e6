package acctest

import (
	"fmt"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// Module returns the block that puts a Virtual Connect module in a bay of an interconnect group.
func Module(frame, bay int) string {
	return Block("interconnect_map_entry_template",
		fmt.Sprintf("enclosure_index = %d\nbay_number = %d\ninterconnect_type_name = %q", frame, bay, simulator.InterconnectTypeName))
}

// BayMapping returns the block that gives a bay of an enclosure group its interconnect group.
func BayMapping(bay int, group string) string {
	return Block("interconnect_bay_mappings", fmt.Sprintf("interconnect_bay = %d\nlogical_interconnect_group_name = %q", bay, group))
}

// AddUplinkSet gives the inventory's interconnect group an uplink set, as
// somebody outside Terraform. That puts every frame out of line.
func (e *Env) AddUplinkSet(name string) {
	e.t.Helper()
	e.Change(e.URI(simulator.InterconnectGroupsPath, simulator.InterconnectGroupName), func(doc jsondoc.Object) {
		doc.SetObjects("uplinkSets", append(doc.Objects("uplinkSets"),
			e.JSON(`{"name": %q, "networkType": "Ethernet", "mode": "Auto"}`, name)))
	})
}

// AddOwnUplinkSet gives a logical interconnect an uplink set that its group lacks.
func (e *Env) AddOwnUplinkSet(interconnect, name string) {
	e.t.Helper()
	e.Create(simulator.UplinkSetsPath, `{"name": %q, "logicalInterconnectUri": %q, "networkType": "Ethernet", "connectionMode": "Auto",
		"manualLoginRedistributionState": "NotSupported"}`, name, e.URI(simulator.LogicalInterconnectsPath, interconnect))
}
