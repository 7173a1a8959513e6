package hardware_test

import (
	"fmt"
	"net/http"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const c7000 = "host_name = \"" + newHost + "\"\nuser_name = \"admin\"\npassword = \"first-secret\"\n"

func request(path, value string) string {
	return fmt.Sprintf("name = \"Frame1\"\nop = \"replace\"\npath = %q\nvalue = %q\n", path, value)
}

func TestEnclosureIsAddedWithItsNameAndScopes(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it, scope := env.Resource(enclosureType), env.Scope("team")
	config := c7000 + "name = \"Row2\"\ninitial_scope_uris = [\"team\"]\n"
	it.Converge(config)
	env.Expect(env.Get("/rest/scopes/resources"+it.URI()), acctest.Want{"scopeUris.0": scope})
	env.Expect(it.State(), acctest.Want{"id": "Row2", "device_bays.#": "16", "device_bays.bay_number=2.device_uri": env.URI(simulator.HardwarePath, "Row2, bay 2")})
	env.ExpectError(it.Plan(c7000+`name = "Frame1"`).Diagnostics, "belongs to another enclosure")
	env.ExpectError(it.Plan(config+`licensing_intent = "OneView"`).Diagnostics, "cannot change it")
	env.ExpectError(it.Apply(config+fmt.Sprintf("enclosure_group_uri = %q", env.URI(simulator.EnclosureGroupsPath, simulator.EnclosureGroupName))), "is in no enclosure group")
}

func TestManagedEnclosureWithAProfileIsNotRemoved(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	group := env.URI(simulator.EnclosureGroupsPath, simulator.EnclosureGroupName)
	env.Sim.Edit(group, func(doc simulator.Document) { doc["enclosureTypeUri"] = "/rest/enclosure-types/c7000" })
	it := env.Resource(enclosureType)
	it.Converge(c7000 + fmt.Sprintf(`
		name                   = "Row2"
		enclosure_group_uri    = %q
		licensing_intent       = "Oneview"
		firmware_baseline_uri  = %q
		force_install_firmware = true
		update_firmware_on     = "enclosureonly"`, group, simulator.FirmwareURI))
	env.Expect(env.LastBody(http.MethodPost, simulator.EnclosuresPath), acctest.Want{"updateFirmwareOn": "EnclosureOnly", "forceInstallFirmware": "true"})
	env.Expect(it.State(), acctest.Want{"state": "Configured", "fw_baseline_uri": simulator.FirmwareURI})
	assignProfile(env, "Row2, bay 1")
	env.ExpectError(it.Destroy(), "would cut servers off", `"web", on "Row2, bay 1"`)
}

// The legacy provider's way to rename leaves the old name in the configuration.
func TestEnclosureRenamedByARequest(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it, writes := env.Resource(enclosureType), env.Writes()
	env.ExpectSuccess(it.Import("Frame1"))
	it.Converge(request("/name", "East"))
	it.Converge(named("East"))
	env.ExpectWarning(it.Destroy(), "stays on the appliance")
	acctest.ExpectWrites(t, writes(), "PATCH "+env.URI(simulator.EnclosuresPath, "East"))
}

func TestEFuseThroughTheEnclosureObeysThePowerRules(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it, blade := env.Resource(enclosureType), env.URI(simulator.HardwarePath, simulator.BladeName(1, 2))
	env.PowerOn(simulator.BladeName(1, 2))
	it.Converge(named("Frame1"))
	pressed, writes := presses(env), env.Writes()
	eFuse := request("devicebays/2/baypowerstate/", "e-fuse ")
	env.ExpectError(it.Plan(eFuse).Diagnostics, "would stop a running server", `power_off = "graceful"`)
	env.ExpectError(it.Plan(request("/deviceBays/13/bayPowerState", "E-Fuse")).Diagnostics, "no device bay 13")
	acctest.ExpectWrites(t, writes())

	env.Sim.IgnoreShutdown(blade, true)
	env.ExpectError(it.Apply(eFuse+`power_off = "graceful"`), "did not shut down", "The bay was left alone")
	expectList(t, "power events", pressed(), "Off by MomentaryPress")
	env.ExpectWarning(it.Converge(eFuse+`power_off = "force"`), "this change stops a running server")
	expectList(t, "power events", pressed(), "Off by MomentaryPress", "Off by PressAndHold", "On by MomentaryPress")
	writes()
	it.Converge(eFuse)
	expectList(t, "writes for the same request", writes())
}

func TestFailedEFuseStartsTheServerAgain(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it, config := env.Resource(enclosureType), request("/deviceBays/2/bayPowerState", "E-Fuse")+`power_off = "graceful"`
	env.PowerOn(simulator.BladeName(1, 2))
	it.Converge(named("Frame1"))
	pressed := presses(env)
	env.Sim.InjectTask(simulator.TaskFault{Name: simulator.TaskReset, State: "Error", Times: 1})
	env.ExpectError(it.Apply(config), "injected fault")
	expectList(t, "power events", pressed(), "Off by MomentaryPress", "On by MomentaryPress")

	env.Sim.Inject(simulator.Fault{Method: http.MethodPatch, Path: it.URI(), Drop: true, AfterEffect: true, Times: 1})
	env.ExpectError(it.Apply(config), "may have been carried out")
	expectList(t, "power events", pressed(), "Off by MomentaryPress", "On by MomentaryPress")
	it.ExpectNoChanges(config)
}
