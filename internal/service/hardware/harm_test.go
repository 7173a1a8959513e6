package hardware_test

import (
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func TestThePlanShowsTheHarm(t *testing.T) {
	t.Parallel()
	const stops, cutsOff = "this change stops a running server", "this change cuts servers off"
	blade := named(exampleBlade) + "\n"
	eFuse := request("/deviceBays/1/bayPowerState", "E-Fuse") + `power_off = "graceful"`
	for name, c := range map[string]struct {
		typeName, config, warning string
		stops                     int
	}{
		"start":        {serverType, blade + power("On", "MomentaryPress"), "", 0},
		"shutdown":     {serverType, blade + power("Off", "MomentaryPress"), stops, 1},
		"power cut":    {serverType, blade + power("Off", "PressAndHold"), stops, 1},
		"restart":      {serverType, blade + power("On", "ColdBoot"), stops, 1},
		"server off":   {serverType, named(simulator.BladeName(1, 2)) + "\n" + power("On", "Reset"), "", 0},
		"e-fuse":       {enclosureType, eFuse, stops, 1},
		"bay off":      {enclosureType, request("/deviceBays/2/bayPowerState", "E-Fuse"), "", 0},
		"interconnect": {enclosureType, request("/interconnectBays/3/bayPowerState", "Reset"), cutsOff, 0},
		"light":        {enclosureType, request("/uidState", "On"), "", 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			env := acctest.New(t)
			env.PowerOn(exampleBlade)
			plan := env.Resource(c.typeName).Plan(c.config)
			if c.warning != "" {
				env.ExpectWarning(plan.Diagnostics, c.warning, exampleBlade)
			} else if plan.Warnings() != "" {
				t.Errorf("a harmless plan warned:\n%s", plan.Warnings())
			}
			env.ExpectSuccess(plan.Apply())
			if got := env.Sim.Activity().Stops; len(got) != c.stops {
				t.Errorf("the stops were %v, want %d", got, c.stops)
			}
		})
	}
}

func TestBayThatMayServeOthersNeedsForce(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it, writes := env.Resource(enclosureType), env.Writes()
	env.Sim.Edit(env.URI(simulator.HardwarePath, exampleBlade), func(doc simulator.Document) { doc["powerState"] = "Unknown" })
	env.Sim.Edit(env.URI(simulator.EnclosuresPath, "Frame1"), func(doc simulator.Document) {
		bay := acctest.Inside(doc, "deviceBays.1")
		bay["deviceUri"], bay["coveredByDevice"] = "/rest/drive-enclosures/1", nil
	})
	for _, path := range []string{"/deviceBays/1/bayPowerState", "/deviceBays/2/bayPowerState"} {
		eFuse := request(path, "E-Fuse")
		env.ExpectError(it.Plan(eFuse+`power_off = "graceful"`).Diagnostics, "would stop a running server", `power_off = "force"`)
		env.ExpectWarning(it.Plan(eFuse+`power_off = "force"`).Diagnostics, "this change stops a running server")
	}
	acctest.ExpectWrites(t, writes())
}

func TestServerStartedAfterThePlanIsNotEFused(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it := env.Resource(enclosureType)
	it.Converge(named("Frame1"))
	plan := it.Plan(request("/deviceBays/1/bayPowerState", "E-Fuse"))
	env.PowerOn(exampleBlade)
	env.ExpectError(plan.Apply(), "would stop a running server")
	if stops := env.Sim.Activity().Stops; len(stops) > 0 {
		t.Errorf("the stops were %v", stops)
	}
}

func TestPowerTaskPassesItsWarningOn(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	env.Sim.InjectTask(simulator.TaskFault{Name: simulator.TaskPowerOn, State: "Warning", Message: "A fan has failed."})
	env.ExpectWarning(env.Resource(serverType).Apply(named(exampleBlade)+"\n"+power("On", "MomentaryPress")), "A fan has failed.")
}
