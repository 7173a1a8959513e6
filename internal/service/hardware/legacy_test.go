package hardware_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// testdata/legacy/state.json is what release 11 of the legacy provider wrote for
// main.tf, against the simulator. This makes that simulator again.
func legacyAppliance(t *testing.T) (env *acctest.Env, rack string) {
	env = acctest.New(t)
	const add = `{"hostname": %q, "username": "admin", "password": "first-secret", "configurationState": %q, "licensingIntent": %q}`
	env.Create(simulator.HardwarePath, add, otherHost, "Monitored", "OneViewStandard")
	rack = env.Create(simulator.HardwarePath, add, newHost, "Managed", "OneView")
	env.Send(http.MethodPut, rack+"/powerState", jsondoc.Object{"powerState": "On", "powerControl": "MomentaryPress"})
	env.Send(http.MethodPatch, rack, jsondoc.Array{client.Replace("/uidState", "On")})
	env.Send(http.MethodPatch, rack, jsondoc.Array{client.Replace("/maintenanceMode", "true")})
	return env, rack
}

// The server has had its one-time boot, which the legacy provider took for drift.
func TestAccLegacyStateIsTakenOverWithNoWrite(t *testing.T) {
	t.Parallel()
	env, rack := legacyAppliance(t)
	env.Send(http.MethodPut, rack+"/powerState", jsondoc.Object{"powerState": "Off", "powerControl": "MomentaryPress"})
	files := acctest.Replay{Env: env, Config: acctest.ReadFile(t, "testdata/legacy/main.tf"), State: acctest.ReadFile(t, "testdata/legacy/state.json")}
	cli, writes := files.Relocated().Open(t), env.Writes()

	first := cli.Run("apply", "-auto-approve")
	env.ExpectWarning(first.Diagnostics, "one_time_boot is recorded and not sent")
	env.ExpectWarning(first.Diagnostics, "mp_hosts_and_ranges has had no effect")
	if want := map[string]string{"oneview_server_hardware.rack": "update"}; !maps.Equal(first.Actions, want) {
		t.Errorf("the first plan was %v, want %v", first.Actions, want)
	}
	cli.ExpectNoChanges()
	acctest.ExpectWrites(t, writes())
}

func TestLegacyStateFromBeforeTheOneTimeBoot(t *testing.T) {
	t.Parallel()
	env, rack := legacyAppliance(t)
	it, writes := env.Resource(serverType), env.Writes()
	for _, resource := range env.JSON("%s", acctest.ReadFile(t, "testdata/legacy/state.json")).Objects("resources") {
		if state := resource.Objects("instances")[0].Object("attributes"); state.String("uri") == rack {
			state["one_time_boot"] = "Network"
			encoded, _ := json.Marshal(state) // It has just been decoded.
			env.ExpectSuccess(it.Load(encoded))
		}
	}
	config := serverAt(newHost) + "configuration_state = \"Managed\"\n" + power("On", "MomentaryPress")
	it.ExpectNoChanges(config + `one_time_boot = "Network"`)
	env.ExpectSuccess(it.Refresh())
	it.Converge(config + `one_time_boot = "Usb"`)
	acctest.ExpectWrites(t, writes(), "PATCH "+rack)
}
