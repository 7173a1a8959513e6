package interconnect_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const (
	groupType = "oneview_sas_logical_interconnect_group"
	entries   = "interconnectMapTemplate.interconnectMapEntryTemplates"
	sasModule = simulator.SASInterconnectTypeName
)

func group(baySet int, typeName string, bays ...int) string {
	body := fmt.Sprintf("name = \"sas\"\ninterconnect_bay_set = %d\n", baySet)
	for _, bay := range bays {
		body += acctest.Block("interconnect_map_entry_template", fmt.Sprintf("bay_number = %d\ninterconnect_type_name = %q", bay, typeName))
	}
	return body
}

func TestSASGroupTakesATypeByNameOrURI(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	uri, it := env.URI(simulator.SASInterconnectTypesPath, sasModule), env.Resource(groupType)
	it.Converge(group(1, strings.ToLower(sasModule)+" ", 4))
	env.Expect(env.LastBody(http.MethodPost, simulator.SASLogicalInterconnectGroupsPath), acctest.Want{
		"enclosureType": "SY12000", "enclosureIndexes.0": "1", entries + ".0.permittedInterconnectTypeUri": uri, entries + ".0.enclosureIndex": "1",
		entries + ".0.logicalLocation.locationEntries.type=Bay.relativeValue":       "4",
		entries + ".0.logicalLocation.locationEntries.type=Enclosure.relativeValue": "1",
	})
	writes := env.Writes()
	it.Converge(group(1, uri+"/", 4))
	it.Converge(group(1, sasModule, 4))
	if got := writes(); len(got) > 0 {
		t.Errorf("another spelling wrote %q", got)
	}
	env.ExpectError(it.Apply(group(1, "Synergy 12Gb SAS Module", 4)), "No SAS interconnect type is named", sasModule)
}

func TestSASGroupChangesItsBays(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it := env.Resource(groupType)
	it.Converge(group(1, sasModule, 1, 4))
	uri := it.URI()
	it.Converge(group(1, sasModule, 4))
	env.Expect(env.Get(uri), acctest.Want{entries + ".#": "1", entries + ".0.logicalLocation.locationEntries.type=Bay.relativeValue": "4"})

	for _, config := range []string{group(2, sasModule, 2), group(1, sasModule, 4) + "enclosure_indexes = [2]"} {
		if plan := it.Plan(config); plan.Action != acctest.Replace {
			t.Errorf("the plan is %q for %s: %s", plan.Action, config, plan.Errors())
		}
	}
	env.ExpectError(it.Apply(group(1, sasModule, 2)), "Bay 2 is not in interconnect_bay_set 1", "1 and 4")
}

func TestSASGroupIgnoresAnEmptyBay(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it := env.Resource(groupType)
	it.Converge(group(1, sasModule, 1))
	env.Change(it.URI(), func(doc jsondoc.Object) {
		layout := doc.Object("interconnectMapTemplate")
		layout.SetObjects("interconnectMapEntryTemplates", append(layout.Objects("interconnectMapEntryTemplates"),
			env.JSON(`{"permittedInterconnectTypeUri": null, "logicalLocation": {"locationEntries": [{"type": "Enclosure", "relativeValue": 1}, {"type": "Bay", "relativeValue": 4}]}}`)))
	})
	it.ExpectNoChanges(group(1, sasModule, 1))
	it.Converge(group(1, sasModule, 1, 4))
	env.Expect(env.Get(it.URI()), acctest.Want{entries + ".#": "2"})
}

func TestSASGroupImportPlansCleanAndStaysWhileInUse(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it := env.Resource(groupType)
	env.ExpectSuccess(it.Import(simulator.SASLogicalInterconnectGroupName))
	it.ExpectNoChanges(strings.Replace(group(1, sasModule, 1, 4), "sas", simulator.SASLogicalInterconnectGroupName, 1))
	env.ExpectError(it.Destroy(), "Cannot destroy", "stays in state")

	env.Sim.Edit(it.URI(), func(doc simulator.Document) { doc["enclosureIndexes"] = jsondoc.Array{"one"} })
	env.ExpectError(it.Refresh(), "enclosureIndexes[0]")
}

func TestSASLogicalInterconnectLeadsToItsDriveEnclosures(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	found, diagnostics := env.Lookup("oneview_sas_logical_interconnect", fmt.Sprintf("name = %q", simulator.SASLogicalInterconnectName(2)))
	env.ExpectSuccess(diagnostics)
	env.Expect(found, acctest.Want{
		"drive_enclosure_uris.0":             env.URI(simulator.DriveEnclosuresPath, simulator.DriveEnclosureName(2)),
		"sas_logical_interconnect_group_uri": env.URI(simulator.SASLogicalInterconnectGroupsPath, simulator.SASLogicalInterconnectGroupName),
		"sas_interconnect_uris.#":            "2", "consistency_status": "CONSISTENT",
	})
}
