package interconnect_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func TestAccUpdateFromGroupAction(t *testing.T) {
	t.Parallel()
	acctest.NeedsTerraform(t, "1.14")
	env := acctest.New(t)
	env.AddUplinkSet("core")
	env.AddOwnUplinkSet(simulator.LogicalInterconnectName(1), "stray")
	cli, writes := env.CLI(t, ""), env.Writes()
	invoke := func(argument, name, progress string) acctest.Diagnostics {
		t.Helper()
		cli.Configure(acctest.Block(`action "oneview_update_from_group" "it"`, acctest.Block("config", fmt.Sprintf("%s = %q", argument, name))))
		result := cli.Run("apply", "-auto-approve", "-invoke=action.oneview_update_from_group.it")
		if !strings.Contains(result.Output, progress) {
			t.Errorf("the output lacks %q:\n%s", progress, result.Output)
		}
		return result.Diagnostics
	}

	env.ExpectSuccess(invoke("logical_enclosure", "frame1 ", `Deleted the uplink set \"stray\"`))
	expectWrites(t, writes, "PUT "+env.URI(simulator.LogicalEnclosuresPath, "Frame1")+"/updateFromGroup")
	env.ExpectNames(simulator.UplinkSetsPath, "core")

	second := env.URI(simulator.LogicalInterconnectsPath, simulator.LogicalInterconnectName(2))
	env.ExpectSuccess(invoke("logical_interconnect", second, "has been updated from its group"))
	env.ExpectSuccess(invoke("logical_interconnect", simulator.SASLogicalInterconnectName(2), "in line with its group already"))
	expectWrites(t, writes, "PUT "+second+"/compliance")

	env.ExpectError(invoke("logical_enclosure", "Frame9", ""), "Cannot update", `is named "Frame9"`)
	env.Sim.InjectTask(simulator.TaskFault{State: "Error", Message: "A module is off."})
	env.ExpectError(invoke("logical_enclosure", "Frame3", ""), "Cannot update", "Frame3", "A module is off.")
	env.Expect(env.Doc(simulator.LogicalEnclosuresPath, "Frame3"), acctest.Want{"state": "Inconsistent"})
}
