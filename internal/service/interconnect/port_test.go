package interconnect_test

import (
	"fmt"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const portType = "oneview_interconnect_port"

// pluggedIn has a running server, and returns the module and the port of its one connection.
func pluggedIn(t *testing.T) (env *acctest.Env, module, downlink, network string) {
	t.Parallel()
	env = acctest.New(t, simulator.Options{Frames: 1})
	network = env.Ethernet("front", 10)
	env.ExpectSuccess(env.Resource("oneview_server_profile").Apply(
		fmt.Sprintf("name = \"web\"\nhardware_name = %q\npower_state = \"on\"", simulator.BladeName(1, 2)) +
			acctest.Block("connection_settings", acctest.Block("connections", "id = 1", fmt.Sprintf("network_uri = %q", network)))))
	profile := env.Doc(simulator.ProfilesPath, "web")
	const connection = "connectionSettings.connections.0."
	return env, acctest.At(profile, connection+"interconnectUri"), "d" + acctest.At(profile, connection+"interconnectPort"), network
}

func disabled(module, port string) string {
	return fmt.Sprintf("interconnect = %q\nport_name = %q\nenabled = false", module, port)
}

func TestDisablingAPortShowsWhomItCutsOff(t *testing.T) {
	env, module, downlink, network := pluggedIn(t)
	if said := env.Resource(portType).Converge(disabled(module, "D9")).Warnings(); said != "" || len(env.Sim.Activity().CutOff) > 0 {
		t.Errorf("a port that nobody uses has cut off %v, and warned: %s", env.Sim.Activity().CutOff, said)
	}
	env.ExpectError(env.Resource(portType).Apply(disabled(module, "Z1")), "has no such port", "Q1")

	env.Resource("oneview_uplink_set").Converge(fmt.Sprintf("name = \"core\"\nlogical_interconnect_uri = %q\nnetwork_uris = [%q]",
		env.Get(module).String("logicalInterconnectUri"), network) + acctest.Block("port_config_infos", "bay_number = 3", `port_number = "Q1"`))
	env.ExpectWarning(env.Resource(portType).Plan(disabled(module, "Q1")).Diagnostics, "cuts servers off", `"web"`)

	it := env.Resource(portType)
	plan := it.Plan(disabled(module, downlink))
	env.ExpectWarning(plan.Diagnostics, "cuts servers off", `"web"`)
	env.ExpectSuccess(plan.Apply())
	if cut := env.Sim.Activity().CutOff; len(cut) != 1 {
		t.Errorf("it has cut off %v", cut)
	}
	uri := it.URI()
	env.ExpectSuccess(it.Destroy())
	env.Expect(env.Get(uri), acctest.Want{"enabled": "false"})
}

func TestRemainingSettingsOfALogicalInterconnect(t *testing.T) {
	env, module, downlink, network := pluggedIn(t)
	portURI := func(name string) string {
		port := env.Resource(portType)
		port.Converge(fmt.Sprintf("interconnect = %q\nport_name = %q", module, name))
		return port.URI()
	}
	it, analyzer := env.Resource("oneview_logical_interconnect"), portURI("Q2")
	settings := fmt.Sprintf("name = %q\n", simulator.LogicalInterconnectName(1)) +
		acctest.Block("igmp_settings", "igmp_snooping = true") + acctest.Block("telemetry_configuration", "sample_count = 20") +
		acctest.Block("port_monitor", "enabled = true", fmt.Sprintf("analyzer_port_uri = %q", analyzer),
			acctest.Block("monitored_port", fmt.Sprintf("port_uri = %q", portURI(downlink))))
	it.Converge(settings + fmt.Sprintf("internal_network_uris = [%q]", network))
	env.Expect(env.Get(it.URI()), acctest.Want{
		"igmpSettings.enableIgmpSnooping": "true", "telemetryConfiguration.sampleCount": "20", "internalNetworkUris.0": network,
		"portMonitor.analyzerPort.portUri": analyzer, "portMonitor.monitoredPorts.0.portMonitorConfigInfo": "MonitoredBoth",
	})
	env.ExpectWarning(it.Converge(settings+"internal_network_uris = []"), "cuts servers off", `"web"`)
	env.Expect(env.Get(it.URI()), acctest.Want{"internalNetworkUris.#": "0"})
}
