package interconnect_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

// updateFromGroup invokes the action, and checks its progress messages.
func updateFromGroup(t *testing.T, env *acctest.Env, argument, name, progress string) acctest.Diagnostics {
	t.Helper()
	cli := env.CLI(t, acctest.Block(`action "oneview_update_from_group" "it"`, acctest.Block("config", fmt.Sprintf("%s = %q", argument, name))))
	result := cli.Run("apply", "-auto-approve", "-invoke=action.oneview_update_from_group.it")
	if !strings.Contains(result.Output, progress) {
		t.Errorf("the output lacks %q:\n%s", progress, result.Output)
	}
	return result.Diagnostics
}

func TestAccUpdateFromGroupAction(t *testing.T) {
	t.Parallel()
	acctest.NeedsTerraform(t, "1.14")
	env := acctest.New(t)
	group, enclosureGroup := env.Resource(ethernetGroupType), env.Resource("oneview_enclosure_group")
	env.ExpectSuccess(group.Apply(ethernetGroup))
	env.ExpectSuccess(enclosureGroup.Apply(`name = "eg"` + acctest.BayMapping(3, "lig") + acctest.BayMapping(1, simulator.SASLogicalInterconnectGroupName)))
	lab := env.Create(simulator.LogicalEnclosuresPath, `{"name": "lab", "enclosureUris": [%q], "enclosureGroupUri": %q}`,
		env.URI(simulator.EnclosuresPath, simulator.SpareFrameName), enclosureGroup.URI())
	env.ExpectSuccess(group.Apply(ethernetGroup + uplink("core")))
	env.AddOwnUplinkSet("lab-lig", "stray")

	writes := env.Writes()
	env.ExpectSuccess(updateFromGroup(t, env, "logical_enclosure", "LAB ", `Deleted the uplink set \"stray\"`))
	acctest.ExpectWrites(t, writes(), "PUT "+lab+"/updateFromGroup")
	env.ExpectNames(simulator.UplinkSetsPath, "core")

	env.ExpectSuccess(group.Apply(ethernetGroup + uplink("core") + uplink("backup")))
	interconnect, writes := env.URI(simulator.LogicalInterconnectsPath, "lab-lig"), env.Writes()
	env.ExpectSuccess(updateFromGroup(t, env, "logical_interconnect", interconnect, "has been updated from its group"))
	env.ExpectSuccess(updateFromGroup(t, env, "logical_interconnect", simulator.SASLogicalInterconnectName(2), "in line with its group already"))
	acctest.ExpectWrites(t, writes(), "PUT "+interconnect+"/compliance")

	env.ExpectError(updateFromGroup(t, env, "logical_enclosure", "Absent", ""), "Cannot update", `is named "Absent"`)
}

func TestAccUpdateFromGroupActionFails(t *testing.T) {
	t.Parallel()
	acctest.NeedsTerraform(t, "1.14")
	env := acctest.New(t)
	env.Sim.InjectTask(simulator.TaskFault{Name: simulator.TaskUpdateFromGroup, State: "Error", Message: "A module is off."})
	env.AddUplinkSet("core")
	env.ExpectError(updateFromGroup(t, env, "logical_enclosure", "Frame3", ""), "Cannot update", "Frame3", "A module is off.")
	env.Expect(env.Doc(simulator.LogicalEnclosuresPath, "Frame3"), acctest.Want{"state": "Inconsistent"})
}
