package firmware_test

import (
	"fmt"
	"testing"
	"time"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const (
	serverAction       = "oneview_server_firmware_update"
	interconnectAction = "oneview_logical_interconnect_firmware_update"
	mayStop            = "power_off = \"graceful\"\n"
)

var (
	rackServer = simulator.RackServerName(1)
	onServer   = fmt.Sprintf("server = %q\n", rackServer)
	ofBaseline = fmt.Sprintf("firmware_baseline_uri = %q\n", simulator.FirmwareURI)
)

// withAgent has a running server, whose agent takes a moment to install.
func withAgent(t *testing.T, mode string) (env *acctest.Env, serverURI string) {
	t.Parallel()
	env = acctest.New(t, simulator.Options{Frames: -1, BootTime: 200 * time.Millisecond})
	serverURI = env.URI(simulator.HardwarePath, rackServer)
	env.Sim.Edit(serverURI, func(doc simulator.Document) {
		doc["serverSettings"] = simulator.Document{"hpSmartUpdateToolStatus": simulator.Document{"mode": mode}}
	})
	env.PowerOn(rackServer)
	return env, serverURI
}

func expectFirmware(env *acctest.Env, want acctest.Want) {
	found, said := env.Lookup("oneview_server_firmware", onServer+ofBaseline)
	env.ExpectSuccess(said)
	env.Expect(found, want)
}

func expectStops(t *testing.T, env *acctest.Env, want int) {
	t.Helper()
	if stops := env.Sim.Activity().Stops; len(stops) != want {
		t.Errorf("the stops were %v, want %d", stops, want)
	}
}

func TestServerWithNoProfileFromCheckToProof(t *testing.T) {
	env, uri := withAgent(t, "AutoDeploy")
	version := env.Get(simulator.FirmwareURI).String("version")
	expectFirmware(env, acctest.Want{"update_required": "true", "updates.name=iLO.baseline_version": version, "components.#": "3"})
	env.ExpectError(env.Invoke(serverAction, onServer+ofBaseline), "would stop a running server")
	expectStops(t, env, 0)

	env.ExpectSuccess(env.Invoke(serverAction, onServer+ofBaseline+mayStop))
	expectStops(t, env, 1)
	env.Expect(env.Get(uri), acctest.Want{"powerState": "On"})
	expectFirmware(env, acctest.Want{"update_required": "false", "updates.#": "0", "components.name=iLO.version": version})
}

func TestActionSaysIfTheAgentOnlyStages(t *testing.T) {
	env, _ := withAgent(t, "AutoStage")
	said := env.Invoke(serverAction, onServer+ofBaseline+mayStop+`firmware_install_type = "FirmwareOnly"`)
	env.ExpectWarning(said, "its firmware is not active yet", "Staged")
}

func TestNoBaselineComparesNothing(t *testing.T) {
	env, _ := withAgent(t, "AutoDeploy")
	found, said := env.Lookup("oneview_server_firmware", onServer)
	env.ExpectSuccess(said)
	env.Expect(found, acctest.Want{"update_required": "null", "agent_mode": "AutoDeploy", "components.#": "3"})
}

func online(activation string) string {
	return acctest.Block("firmware", "manage_firmware = true", ofBaseline,
		`firmware_install_type = "FirmwareOnly"`, fmt.Sprintf("firmware_activation_type = %q", activation))
}

func TestOnlineInstallIsWaitedFor(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		mode, activation, state, problem string
		stops                            int
	}{
		"the agent restarts it": {"AutoDeployReboot", "Immediate", "Activated", "", 1},
		"we restart it":         {"AutoDeploy", "Immediate", "Activated", "", 1},
		"it is staged":          {"AutoStage", "NotScheduled", "Staged", "", 0},
		"it awaits a boot":      {"AutoDeploy", "NotScheduled", "InstalledPendingReboot", "", 0},
		"it fails":              {"AutoDeploy", "Immediate", "InstallFailed", "log of Smart Update Tools", 0},
	} {
		t.Run(name, func(t *testing.T) {
			env, uri := withAgent(t, c.mode)
			env.Sim.FailFirmwareInstalls(uri, c.problem != "")
			it := env.Resource("oneview_server_profile")
			profile := fmt.Sprintf("name = \"web\"\nhardware_name = %q\n", rackServer) + mayStop
			it.Converge(profile)
			before := len(env.Sim.Activity().Stops)
			if c.problem == "" {
				it.Converge(profile + online(c.activation))
				env.Expect(it.State(), acctest.Want{"firmware_install_state": c.state})
			} else {
				env.ExpectError(it.Apply(profile+online(c.activation)), c.state, c.problem)
			}
			expectStops(t, env, before+c.stops)
			expectFirmware(env, acctest.Want{"install_state": c.state, "update_required": fmt.Sprint(c.state != "Activated")})
			env.Expect(env.Get(uri), acctest.Want{"powerState": "On"})
			env.ExpectError(env.Invoke(serverAction, onServer+ofBaseline+mayStop), "Set the baseline in that profile")
		})
	}
}

func TestInterconnectFirmwareIsOrchestratedByDefault(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, simulator.Options{Frames: 1})
	env.ExpectSuccess(env.Resource("oneview_server_profile").Apply(
		fmt.Sprintf("name = \"web\"\nhardware_name = %q\npower_state = \"on\"", simulator.BladeName(1, 1)) +
			acctest.Block("connection_settings",
				acctest.Block("connections", "id = 1", fmt.Sprintf("network_uri = %q", env.Ethernet("front", 10)))) +
			acctest.Block("local_storage", acctest.JBOD(1, "data", 1, ""))))
	update := func(name string) string { return fmt.Sprintf("logical_interconnect = %q\n", name) + ofBaseline }
	ethernet, sas := update(simulator.LogicalInterconnectName(1)), update(env.Names(simulator.SASLogicalInterconnectsPath)[0])

	env.ExpectSuccess(env.Invoke(interconnectAction, ethernet))
	env.Expect(env.LastBody("PUT", simulator.LogicalInterconnectsPath), acctest.Want{"command": "Update", "sppUri": simulator.FirmwareURI})
	env.ExpectError(env.Invoke(interconnectAction, sas), "would cut servers off", `"web"`)
	env.ExpectSuccess(env.Invoke(interconnectAction, sas+`command = "Stage"`))
	env.Sim.Edit(env.URI(simulator.InterconnectGroupsPath, simulator.InterconnectGroupName), func(doc simulator.Document) {
		doc["redundancyType"] = "NonRedundantASide"
	})
	env.ExpectError(env.Invoke(interconnectAction, ethernet), "would cut servers off", `"web"`)
	if cut := env.Sim.Activity().CutOff; len(cut) > 0 {
		t.Errorf("they have cut off %v", cut)
	}
	env.ExpectWarning(env.Invoke(interconnectAction, ethernet+`update_mode = "Parallel"`), "cuts servers off", `"web"`)
	if len(env.Sim.Activity().CutOff) == 0 {
		t.Error("a parallel update has cut nothing off")
	}
}
