package hardware_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

// invoker runs actions through the real CLI.
type invoker struct {
	*acctest.Env
	t   *testing.T
	cli *acctest.CLI
}

func newInvoker(t *testing.T) invoker {
	t.Parallel()
	acctest.NeedsTerraform(t, "1.14")
	env := acctest.New(t)
	return invoker{env, t, env.CLI(t, "")}
}

func (i invoker) invoke(address string) acctest.Result {
	return i.cli.Run("apply", "-auto-approve", "-invoke=action."+address)
}

// succeeds invokes an action's example, and checks its progress messages.
func (i invoker) succeeds(typeName, label string, progress ...string) {
	i.t.Helper()
	i.cli.Configure(example(i.t, "actions/"+typeName+"/action.tf"))
	result := i.invoke(typeName + "." + label)
	if i.ExpectSuccess(result.Diagnostics); !acctest.Words(progress...).MatchString(strings.ReplaceAll(result.Output, `\"`, `"`)) {
		i.t.Errorf("the output does not say %q:\n%s", progress, result.Output)
	}
}

func (i invoker) plansAStop(typeName, label, server string) {
	i.t.Helper()
	i.cli.Configure(example(i.t, "actions/"+typeName+"/action.tf"))
	plan := i.cli.Run("plan", "-invoke=action."+typeName+"."+label)
	i.ExpectWarning(plan.Diagnostics, "this change stops a running server", server)
}

func (i invoker) fails(typeName, server, more string, phrases ...string) {
	i.t.Helper()
	i.cli.Configure(acctest.Block(fmt.Sprintf(`action %q "it"`, typeName), acctest.Block("config", fmt.Sprintf("server = %q", server), more)))
	i.ExpectError(i.invoke(typeName+".it").Diagnostics, phrases...)
}

var exampleBlade = simulator.BladeName(1, 1)

func TestAccServerPowerAction(t *testing.T) {
	i := newInvoker(t)
	i.PowerOn(exampleBlade)
	pressed := presses(i.Env)
	i.plansAStop("oneview_server_power", "stop", exampleBlade)
	i.succeeds("oneview_server_power", "stop", `Switching the power of "Frame1, bay 1"`, "has the power state Off")
	expectList(t, "power events", pressed(), "Off by MomentaryPress")
}

func TestAccFailuresOfAServerAreExplained(t *testing.T) {
	i := newInvoker(t)
	i.Sim.IgnoreShutdown(i.URI(simulator.HardwarePath, exampleBlade), true)
	i.PowerOn(exampleBlade)
	pressed := presses(i.Env)
	i.fails("oneview_server_power", " frame1, BAY 1", `power_state = "off"`, "Cannot switch server", "did not shut down", "PressAndHold")
	i.fails("oneview_ilo_reset", simulator.BladeWithoutILOName, "", "Cannot reset the iLO of server", "cannot reach")
	i.cli.Configure(fmt.Sprintf(`ephemeral "oneview_ilo_session" "it" { server = %q }`, simulator.BladeWithoutILOName))
	i.ExpectError(i.cli.Run("plan").Diagnostics, `iLO of "Frame3, bay 6"`, "cannot reach")
	i.Sim.InjectTask(simulator.TaskFault{Name: simulator.TaskRefresh, State: "Error"})
	i.fails("oneview_server_refresh", exampleBlade, "", `Cannot refresh server "Frame1, bay 1"`, "injected fault", "/rest/tasks/")
	expectList(t, "power events", pressed(), "Off by MomentaryPress")
}

func TestAccServerRefreshAction(t *testing.T) {
	i := newInvoker(t)
	writes := i.Writes()
	i.succeeds("oneview_server_refresh", "blade", `Refreshing "Frame1, bay 1"`, "has the iLO address "+simulator.BladeILOAddress(1, 1))
	acctest.ExpectWrites(t, writes(), "PUT "+i.URI(simulator.HardwarePath, exampleBlade)+"/refreshState")
}

func TestAccILOResetAction(t *testing.T) {
	i := newInvoker(t)
	i.PowerOn(exampleBlade)
	pressed := presses(i.Env)
	i.succeeds("oneview_ilo_reset", "blade", `Resetting the iLO of "Frame1, bay 1"`, "has the iLO address")
	i.Expect(i.Doc(simulator.HardwarePath, exampleBlade), acctest.Want{"mpState": "OK", "powerState": "On"})
	expectList(t, "power events", pressed())
}

func TestAccOneTimeBootAction(t *testing.T) {
	i := newInvoker(t)
	i.succeeds("oneview_one_time_boot", "installer", "Setting the next boot of", "has the one-time boot Network")
	i.Expect(i.Doc(simulator.HardwarePath, exampleBlade), acctest.Want{"oneTimeBoot": "Network", "powerState": "Off"})
	i.fails("oneview_one_time_boot", "Frame1, bay", `device = "usb"`, "Cannot set the next boot of server", `named "Frame1, bay"`)
}

func TestAccEFuseActionGivesTheBladeItsAddress(t *testing.T) {
	i := newInvoker(t)
	i.PowerOn(simulator.BladeWithoutILOName)
	_, warned := i.Lookup(serverType, named(simulator.BladeWithoutILOName))
	i.ExpectWarning(warned, "has no iLO address", "oneview_server_refresh", "oneview_bay_efuse", "oneview_enclosure", "/deviceBays/6/bayPowerState")

	pressed, writes := presses(i.Env), i.Writes()
	i.fails("oneview_bay_efuse", simulator.BladeWithoutILOName, "", "would stop a running server", `power_off = "graceful"`)
	i.fails("oneview_bay_efuse", simulator.RackServerName(1), "", "not a blade", "oneview_ilo_reset")
	acctest.ExpectWrites(t, writes())
	i.plansAStop("oneview_bay_efuse", "blade", simulator.BladeWithoutILOName)
	i.succeeds("oneview_bay_efuse", "blade", `E-fusing the bay of "Frame3, bay 6"`, "has the iLO address "+simulator.BladeILOAddress(3, 6))
	expectList(t, "power events", pressed(), "Off by MomentaryPress", "On by MomentaryPress")
	expectCured(t, i.Env)
}

func expectCured(t *testing.T, env *acctest.Env) {
	t.Helper()
	found, diagnostics := env.Lookup(serverType, named(simulator.BladeWithoutILOName))
	if env.Expect(found, acctest.Want{"mp_ip_address": simulator.BladeILOAddress(3, 6)}); len(diagnostics) > 0 {
		t.Errorf("after the e-fuse: %s%s", diagnostics.Errors(), diagnostics.Warnings())
	}
}
