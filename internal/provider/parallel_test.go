package provider_test

import (
	"fmt"
	"strconv"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const (
	fleetSize = 60
	// Frame3 is passed over, since it has the odd blades.
	fleetFrames = fleetSize/simulator.BladesPerFrame + 1
)

// fleetPlace is where the profile with that number goes.
func fleetPlace(i int) (frame, bay int) {
	if frame = i/simulator.BladesPerFrame + 1; frame >= simulator.DefaultFrames {
		frame++
	}
	return frame, i%simulator.BladesPerFrame + 1
}

func newFleet(t *testing.T) *acctest.Env {
	t.Parallel()
	env := acctest.New(t, simulator.Options{Frames: fleetFrames})
	env.ExpectSuccess(env.Resource("oneview_server_profile_template").Apply(`name = "base"` + acctest.Blade + acctest.Block("local_storage", acctest.BootMirror)))
	return env
}

// fleetProfile takes expressions. The iLO's settings show whether profiles
// have written into the template's document, which they share.
func fleetProfile(name, server string) string {
	return fmt.Sprintf("name = %s\nhardware_name = %s\ntemplate = \"base\"\n", name, server) +
		iloSettingsBlock(acctest.Block("administrator_account", fmt.Sprintf(`password = "secret-of-${%s}"`, name)))
}

// expectOwnServer checks one profile, in state and on the appliance.
func expectOwnServer(t *testing.T, env *acctest.Env, i int, state jsondoc.Object) {
	t.Helper()
	name, uri := "web-"+strconv.Itoa(i), state.String("uri")
	server := env.Sim.URI(simulator.HardwarePath, simulator.BladeName(fleetPlace(i)))
	env.Expect(state, acctest.Want{"id": name, "hardware_uri": server, "ilo_ip": simulator.BladeILOAddress(fleetPlace(i))})
	env.Expect(env.Sim.Get(uri), acctest.Want{"name": name, "serverHardwareUri": server, "serialNumber": state.String("serial_number")})
	expectILOPasswords(t, env, uri, map[string]string{"Administrator": "secret-of-" + name})
}

func TestSixtyProfilesInOneProvider(t *testing.T) {
	env := newFleet(t)
	fleet := make([]*acctest.Resource, fleetSize)
	before := env.Sim.Logins()
	env.ExpectSuccess(env.Together(fleetSize, func(i int) acctest.Diagnostics {
		fleet[i] = env.Resource("oneview_server_profile")
		return fleet[i].Apply(fleetProfile(fmt.Sprintf(`"web-%d"`, i), strconv.Quote(simulator.BladeName(fleetPlace(i)))))
	}))
	expectLoginAttempts(t, env, before+1)
	for i, profile := range fleet {
		expectOwnServer(t, env, i, profile.State())
	}
	env.WithConsent(func() {
		env.ExpectSuccess(env.Together(fleetSize, func(i int) acctest.Diagnostics { return fleet[i].Destroy() }))
	})
	expectOpenSessions(t, env, 0)
	env.ExpectNames(simulator.ProfilesPath)
}

func TestAccSixtyProfilesAtOnce(t *testing.T) {
	env := newFleet(t)
	servers := ""
	for i := range fleetSize {
		servers += strconv.Quote(simulator.BladeName(fleetPlace(i))) + ", "
	}
	cli := env.CLI(t, acctest.Block(`resource "oneview_server_profile" "web"`,
		fmt.Sprintf("count = %d", fleetSize), fleetProfile(`"web-${count.index}"`, "["+servers+"][count.index]")))
	env.ExpectSuccess(cli.Apply(fmt.Sprintf("-parallelism=%d", fleetSize)))
	expectOpenSessions(t, env, 0)

	instances := env.JSON("%s", cli.Read("terraform.tfstate")).Objects("resources")[0].Objects("instances")
	if made := env.Sim.List(simulator.ProfilesPath); len(instances) != fleetSize || len(made) != fleetSize {
		t.Fatalf("state has %d profiles and the appliance %d, want %d", len(instances), len(made), fleetSize)
	}
	for _, instance := range instances {
		expectOwnServer(t, env, int(instance.Int("index_key")), instance.Object("attributes"))
	}
}
