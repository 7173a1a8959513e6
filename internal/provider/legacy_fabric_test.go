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
	env, cli := switchOver(t, acctest.Recording{Directory: "testdata/legacy-fabric"}, "oneview_logical_interconnect_group.lig", "oneview_enclosure_group.eg")
	env.Sim.Inject(simulator.Fault{Path: simulator.LogicalEnclosuresPath, Rewrite: func(doc simulator.Document) { doc["state"] = "Inconsistent" }})
	writes := env.Writes()

	cli.Configure(regexp.MustCompile(`(?s)# second.*# end`).ReplaceAllString(env.Config, ""))
	env.ExpectSuccess(cli.Apply())
	group := env.Doc(simulator.InterconnectGroupsPath, "lig")
	env.Expect(group, acctest.Want{
		"uplinkSets.0.logicalPortConfigInfos.#": "1", "uplinkSets.0.logicalPortConfigInfos.0.logicalLocation.locationEntries.type=Bay.relativeValue": "3",
	})
	if got := writes(); !slices.Equal(got, []string{"PUT " + group.String("uri")}) {
		t.Errorf("the writes were %q", got)
	}
}
