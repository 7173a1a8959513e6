package interconnect_test

import (
	"fmt"
	"path"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const logicalType = "oneview_logical_interconnect"

var frame1 = fmt.Sprintf("name = %q\n", simulator.LogicalInterconnectName(1))

func TestLogicalInterconnectIsAdoptedAndLetGo(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	uri, it := env.URI(simulator.LogicalInterconnectsPath, simulator.LogicalInterconnectName(1)), env.Resource(logicalType)
	env.AddUplinkSet("core")
	writes := env.Writes()
	env.ExpectError(it.Apply(""), "Set name")
	env.ExpectError(it.Apply(`name = "Frame1-LIG"`), `is named "Frame1-LIG"`)

	it.Converge(fmt.Sprintf("name = %q", uri+"/"))
	it.ExpectNoChanges(frame1)
	env.Expect(it.State(), acctest.Want{"uri": uri, "id": path.Base(uri), "consistent": "false"})
	it.Converge(fmt.Sprintf("name = %q", simulator.LogicalInterconnectName(2)))
	env.Expect(it.State(), acctest.Want{"uri": env.URI(simulator.LogicalInterconnectsPath, simulator.LogicalInterconnectName(2))})
	env.ExpectSuccess(it.Destroy())

	env.ExpectSuccess(it.Import(path.Base(uri)))
	it.ExpectNoChanges("")
	acctest.ExpectWrites(t, writes())
}

func TestLogicalInterconnectFollowsItsGroup(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it, config := env.Resource(logicalType), frame1+"follow_group = true"
	writes := env.Writes()
	it.Converge(config)
	acctest.ExpectWrites(t, writes())

	env.AddUplinkSet("core")
	env.AddOwnUplinkSet(simulator.LogicalInterconnectName(1), "stray")
	for _, managedOrAdopting := range []*acctest.Resource{it, env.Resource(logicalType)} {
		env.ExpectWarning(managedOrAdopting.Plan(config).Diagnostics, "will be updated from its group", "would be deleted", `"stray"`)
	}
	mend := env.Sim.InjectTask(simulator.TaskFault{State: "Error", Message: "A module is off."})
	env.ExpectError(it.Apply(config), "update from its group failed", "A module is off.")
	mend()

	writes()
	it.Converge(config)
	acctest.ExpectWrites(t, writes(), "PUT "+it.URI()+"/compliance")
	env.ExpectNames(simulator.UplinkSetsPath, "core")

	env.ExpectError(it.Apply(config+acctest.Block("port_flap_settings", "detection_interval = 30")), "port_flap_settings cannot be combined with follow_group")
}

func TestUpdateTypeIsCarriedOutOnce(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it, order := env.Resource(logicalType), frame1+`update_type = "updateComplianceById"`
	env.AddUplinkSet("first")
	it.Converge(order)
	env.AddUplinkSet("second")
	it.Converge(order + acctest.Block("timeouts", `update = "1h"`))
	env.ExpectNames(simulator.UplinkSetsPath, "first")
	it.Converge(frame1)
	it.Converge(order)
	env.ExpectNames(simulator.UplinkSetsPath, "first", "second")
}
