package hardware_test

import (
	"fmt"
	"net/http"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func TestEveryArgumentTakesEffectInTheFirstApply(t *testing.T) {
	t.Parallel()
	env := newAppliance(t)
	it, scope := env.Resource(serverType), env.Scope("team")
	it.Converge(serverAt(newHost) + fmt.Sprintf(`
		licensing_intent   = "oneviewnoilo"
		maintenance_mode   = true
		uid_state          = "on"
		one_time_boot      = "USB"
		initial_scope_uris = [%q]`, scope))
	env.Expect(env.Get(it.URI()), acctest.Want{"licensingIntent": "OneViewNoiLO", "maintenanceMode": "true", "uidState": "On", "oneTimeBoot": "Usb"})
	env.Expect(env.Get("/rest/scopes/resources"+it.URI()), acctest.Want{"scopeUris.0": scope})
	env.Expect(it.State(), acctest.Want{"mp_ip_address": newHost})

	monitored := env.Resource(serverType)
	monitored.Converge(serverAt(otherHost) + "configuration_state = \"monitored\"\n" + power("on", "momentarypress"))
	env.Expect(monitored.State(), acctest.Want{"state": "Monitored", "licensing_intent": "OneViewStandard", "power_state": "On"})
}

func TestOrdersAreGivenOnce(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it, blade, pressed := env.Resource(serverType), named(simulator.BladeName(1, 1))+"\n", presses(env)
	it.Converge(blade + "one_time_boot = \"Network\"\n" + power("On", "MomentaryPress"))
	env.Expect(env.Get(it.URI()), acctest.Want{"oneTimeBoot": "Normal"})
	restart := blade + "one_time_boot = \"Network\"\n" + power("On", "Reset")
	env.ExpectWarning(it.Converge(restart), "this change stops a running server", "restarts it")
	writes := env.Writes()
	it.Converge(restart + `uid_state = "On"`)
	acctest.ExpectWrites(t, writes(), "PATCH "+it.URI())

	env.Sim.IgnoreShutdown(it.URI(), true)
	for range 2 { // An order that failed is planned again.
		env.ExpectError(it.Apply(blade+power("Off", "MomentaryPress")), "did not shut down", "PressAndHold")
	}
	it.Converge(blade + power("Off", "PressAndHold"))
	expectList(t, "power events", pressed(), "On by MomentaryPress", "On by Reset", "Off by MomentaryPress", "Off by MomentaryPress", "Off by PressAndHold")

	env.PowerOn(simulator.BladeName(1, 1))
	it.ExpectNoChanges(blade + power("Off", "PressAndHold"))
	writes()
	env.ExpectWarning(it.Destroy(), "stays on the appliance")
	expectList(t, "writes of the destroy", writes())
}

func TestRestartWhoseReplyIsLostIsNotRepeated(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it, blade := env.Resource(serverType), named(simulator.BladeName(1, 1))+"\n"
	it.Converge(blade + power("On", "MomentaryPress"))
	pressed := presses(env)
	env.Sim.Inject(simulator.Fault{Method: http.MethodPut, Path: it.URI(), Drop: true, AfterEffect: true, Times: 1})
	env.ExpectError(it.Apply(blade+power("On", "Reset")), "may have been carried out")
	it.ExpectNoChanges(blade + power("On", "Reset"))
	expectList(t, "power events", pressed(), "On by Reset")
}

func TestServerRefusalsComeInThePlan(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it, blade := env.Resource(serverType), env.Resource(serverType)
	it.Converge(serverAt(newHost))
	blade.Converge(named(simulator.BladeName(1, 1)))
	for config, want := range map[string]string{
		serverAt(newHost) + `licensing_intent = "OneViewNoiLO"`: `licensing_intent is "OneView" on the appliance`,
		serverAt(newHost) + `configuration_state = "Monitored"`: `configuration_state is "Managed" on the appliance`,
		serverAt(newHost) + power("Off", "Reset"):               "does not go with",
		serverAt(simulator.RackServerName(1)):                   "belongs to another server",
		rangeOf("192.0.2.50-60"):                                "Write both addresses in full",
		rangeOf("192.0.2.1-192.0.9.1"):                          "more than 256 addresses",
	} {
		env.ExpectError(it.Plan(config).Diagnostics, want)
	}
	env.ExpectError(blade.Plan(named(simulator.BladeName(1, 2))).Diagnostics, "belongs to another server")
}

func TestServerWithAProfileIsNotRemoved(t *testing.T) {
	t.Parallel()
	env := newAppliance(t)
	it := env.Resource(serverType)
	it.Converge(rangeOf("192.0.2.50-192.0.2.52"))
	profile, writes := assignProfile(env, "192.0.2.52"), env.Writes()
	env.ExpectWarning(it.PlanDestroy().Diagnostics, "this change cuts servers off", `"web"`)
	env.ExpectWarning(it.Plan(rangeOf("192.0.2.50")).Diagnostics, "this change cuts servers off", `"web"`)
	env.ExpectError(it.DestroyWithConsent(), "would cut servers off", `"web"`, "unassign")
	env.ExpectError(it.Apply(rangeOf("192.0.2.50")), "would cut servers off", `"web"`)
	acctest.ExpectWrites(t, writes())
	env.ExpectSuccess(profile.Destroy())
	env.ExpectSuccess(it.Destroy())
	env.ExpectNames(simulator.HardwarePath)
}

func TestRangeGrowsShrinksAndIsRepaired(t *testing.T) {
	t.Parallel()
	env := newAppliance(t)
	it, scope := env.Resource(serverType), env.Scope("team")
	config := func(elements string) string {
		return fmt.Sprintf(`
			mp_hosts_and_ranges = [%s]
			username            = "admin"
			password_wo         = "first-secret"
			password_wo_version = 1
			uid_state           = "On"
			initial_scope_uris  = [%q]
			`, elements, scope) + power("On", "MomentaryPress")
	}
	expectServers := func(hosts ...string) {
		t.Helper()
		uris := it.State().Object("server_uris")
		if all := env.List(simulator.HardwarePath); len(all) != len(hosts) || len(uris) != len(hosts) {
			t.Fatalf("the appliance has %d servers and the state %v, want %q", len(all), uris, hosts)
		}
		for _, host := range hosts {
			env.Expect(env.Get(uris.String(host)), acctest.Want{"mpHostInfo.mpIpAddresses.1.address": host, "uidState": "On", "powerState": "On"})
			env.Expect(env.Get("/rest/scopes/resources"+uris.String(host)), acctest.Want{"scopeUris.0": scope})
		}
	}
	it.Converge(config(`"192.0.2.50 - 192.0.2.52"`))
	expectServers("192.0.2.50", "192.0.2.51", "192.0.2.52")

	changed := config(`"192.0.2.50-192.0.2.51", "192.0.2.60"`)
	env.ExpectWarning(it.Converge(changed), "servers are removed", "192.0.2.52")
	expectServers("192.0.2.50", "192.0.2.51", "192.0.2.60")

	uris := it.State().Object("server_uris")
	remove(env, uris.String("192.0.2.51"))
	env.Sim.Edit(uris.String("192.0.2.60"), func(doc simulator.Document) { doc["uidState"] = "Off" })
	it.Converge(changed)
	expectServers("192.0.2.50", "192.0.2.51", "192.0.2.60")
	env.ExpectError(it.Plan(config(`"192.0.2.60"`)).Diagnostics, "must stay in mp_hosts_and_ranges")
}

func TestRangeThatPartlyFailsLosesNoServer(t *testing.T) {
	t.Parallel()
	env := newAppliance(t)
	it, config := env.Resource(serverType), rangeOf("192.0.2.50-192.0.2.53")
	it.Converge(rangeOf(newHost))
	env.Sim.SetDevicePassword("192.0.2.52", "another")
	env.ExpectError(it.Apply(config), "Adding 192.0.2.52", "refused the user name or password")
	if uris := it.State().Object("server_uris"); len(uris) != 3 {
		t.Errorf("the state has %v", uris)
	}
	env.Sim.SetDevicePassword("192.0.2.52", "first-secret")
	writes := env.Writes()
	it.Converge(config)
	acctest.ExpectWrites(t, writes(), "POST "+simulator.HardwarePath)
	env.ExpectSuccess(it.Destroy())
	env.ExpectNames(simulator.HardwarePath)
}

// A killed run leaves its servers, and the import of one brings in the rest.
func TestRangeIsAdoptedThroughOneImport(t *testing.T) {
	t.Parallel()
	env := newAppliance(t)
	lost, it, config := env.Resource(serverType), env.Resource(serverType), rangeOf("192.0.2.50-192.0.2.52")
	lost.Converge(config)
	writes := env.Writes()
	env.ExpectError(it.Apply(config), "import {")
	env.ExpectSuccess(it.Import("192.0.2.51"))
	env.ExpectWarning(it.Converge(config), "takes over servers", "192.0.2.50", "192.0.2.52")
	acctest.ExpectWrites(t, writes())
	env.ExpectSuccess(it.Destroy())
	env.ExpectNames(simulator.HardwarePath)
}

func TestRangeKeepsItsServersWhenTheFirstIsGone(t *testing.T) {
	t.Parallel()
	for name, config := range map[string]string{
		"range":    rangeOf("192.0.2.50-192.0.2.52"),
		"hostname": rangeOf("192.0.2.51-192.0.2.52") + `hostname = "192.0.2.50"`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			env := newAppliance(t)
			it := env.Resource(serverType)
			it.Converge(config)
			remove(env, it.URI())
			writes := env.Writes()
			it.Converge(config)
			acctest.ExpectWrites(t, writes(), "POST "+simulator.HardwarePath)

			plan := it.PlanDestroy()
			remove(env, it.URI())
			env.ExpectSuccess(plan.Apply())
			env.ExpectNames(simulator.HardwarePath)

			it.Converge(config)
			for _, server := range env.List(simulator.HardwarePath) {
				if env.ExpectSuccess(it.Refresh()); it.State() == nil {
					t.Fatal("the range left state while it had a server")
				}
				remove(env, server.String("uri"))
			}
			if env.ExpectSuccess(it.Refresh()); it.State() != nil {
				t.Error("the range is in state with no server")
			}
		})
	}
}

func TestLicenceIsUpgradedInPlace(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, simulator.Options{Frames: 1})
	it, config := env.Resource(serverType), rangeOf("192.0.2.50-192.0.2.51")
	it.Converge(config + `licensing_intent = "OneViewNoiLO"`)
	servers, writes := it.State().Object("server_uris"), env.Writes()
	it.Converge(config + `licensing_intent = "oneview"`)
	acctest.ExpectWrites(t, writes(), "PATCH "+servers.String("192.0.2.50"), "PATCH "+servers.String("192.0.2.51"))
	for host := range servers {
		env.Expect(env.Get(servers.String(host)), acctest.Want{"licensingIntent": "OneView"})
	}
}
