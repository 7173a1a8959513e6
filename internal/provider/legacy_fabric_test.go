package provider_test

import (
	"regexp"
	"slices"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

// The fixture was made as testdata/legacy was. Its state holds an update_type,
// which may not be carried out again.
func TestAccLegacyFabricIsTakenOver(t *testing.T) {
	t.Parallel()
	const fixture = "testdata/legacy-fabric"
	env, cli := switchOver(t, fixture, "state.json", "oneview_logical_interconnect_group.lig", "oneview_enclosure_group.eg")
	env.Sim.Edit(env.URI(simulator.LogicalEnclosuresPath, "le"), func(doc simulator.Document) { doc["state"] = "Inconsistent" })
	writes := env.Writes()

	cli.Configure(regexp.MustCompile(`(?s)# second.*# end`).ReplaceAllString(legacyConfig(t, fixture), ""))
	env.ExpectSuccess(cli.Apply())
	group := env.Doc(simulator.InterconnectGroupsPath, "lig")
	env.Expect(group, acctest.Want{
		"uplinkSets.0.logicalPortConfigInfos.#": "1", "uplinkSets.0.logicalPortConfigInfos.0.logicalLocation.locationEntries.type=Bay.relativeValue": "3",
	})
	if got := writes(); !slices.Equal(got, []string{"PUT " + group.String("uri")}) {
		t.Errorf("the writes were %q", got)
	}
}
