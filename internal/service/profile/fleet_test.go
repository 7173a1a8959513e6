package profile_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const pooled = "template = \"base\"\nauto_assign = true\n"

func editServer(env *acctest.Env, name string, values simulator.Document) {
	env.Sim.Edit(env.Sim.URI(simulator.HardwarePath, name), func(doc simulator.Document) {
		for key, value := range values {
			doc[key] = value
		}
	})
}

func TestServerByAnyOfItsNames(t *testing.T) {
	env := newEnv(t)
	server := env.Doc(simulator.HardwarePath, "Frame2, bay 7")
	for _, name := range []string{
		strings.ToLower(server.String("serialNumber")), simulator.BladeILOAddress(2, 7), acctest.At(server, "mpHostInfo.mpHostName"), server.String("uri"),
	} {
		it := env.Resource(profileType)
		it.Converge(fmt.Sprintf("name = \"web\"\nhardware_name = %q", name))
		env.Expect(it.State(), want{"hardware_uri": server.String("uri"), "hardware_name": name})
		it.ExpectNoChanges("name = \"web\"\nhardware_name = \"Frame2, bay 7\"")
		env.ExpectSuccess(it.Destroy())
	}
	editServer(env, bay1, simulator.Document{"serialNumber": server["serialNumber"]})
	env.ExpectError(env.Resource(profileType).Apply(fmt.Sprintf("name = \"web\"\nhardware_name = %q", server["serialNumber"])), "more than one server", bay1, "Frame2, bay 7")
}

func TestAutoAssignPicksAFitServerAndStays(t *testing.T) {
	env := newEnv(t)
	addTemplate(env, "")
	editServer(env, bay1, simulator.Document{"status": "Critical"})
	env.PowerOn("Frame1, bay 2")
	editServer(env, "Frame1, bay 3", simulator.Document{"maintenanceMode": true})
	it, config := env.Resource(profileType), "name = \"web\"\npower_state = \"on\"\n"+pooled
	it.Converge(config)
	env.Expect(it.State(), want{"hardware_name": "Frame1, bay 4"})

	editServer(env, bay1, simulator.Document{"status": "OK"})
	it.Converge(config + `hw_filter = ["position=9"]`)
	env.Expect(it.State(), want{"hardware_name": "Frame1, bay 4"})

	env.Send(http.MethodPut, it.State().String("hardware_uri")+"/powerState", jsondoc.Object{"powerState": "Off", "powerControl": "MomentaryPress"})
	env.Change(it.URI(), func(doc jsondoc.Object) {
		doc["serverHardwareUri"], doc["enclosureUri"], doc["enclosureBay"] = nil, nil, nil
	})
	it.Converge(config + `hw_filter = ["position=9"]`)
	env.Expect(it.State(), want{"hardware_name": "Frame1, bay 9"})
	env.Expect(env.Doc(simulator.HardwarePath, "Frame1, bay 9"), want{"powerState": "On"})
}

func TestAutoAssignObeysItsFilter(t *testing.T) {
	const exact, pattern = `hw_filter = ["name='frame2, BAY 5'"]`, `hw_filter = ["name matches 'Frame3%'"]`
	for _, ignored := range []bool{false, true} {
		t.Run(fmt.Sprint("filters ignored ", ignored), func(t *testing.T) {
			env := newEnv(t, simulator.Switches{IgnoreFilters: ignored})
			addTemplate(env, "")
			first, second := env.Resource(profileType), env.Resource(profileType)
			first.Converge("name = \"first\"\n" + pooled + exact)
			env.Expect(first.State(), want{"hardware_name": "Frame2, bay 5"})

			env.ExpectError(second.Apply("name = \"second\"\n"+pooled+exact), "No free server fits", "hw_filter")
			env.ExpectNames(profiles, "first")
			if diagnostics := second.Apply("name = \"second\"\n" + pooled + pattern); ignored {
				env.ExpectError(diagnostics, "ignores filters")
			} else {
				env.Expect(second.State(), want{"hardware_name": "Frame3, bay 1"})
			}
		})
	}
}

func TestPlacementArguments(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	env.ExpectWarning(it.Plan(web+`hw_filter = ["position=9"]`).Diagnostics, "hw_filter has no effect")
	env.ExpectError(it.Plan(`name = "web"`).Diagnostics, "Set hardware_name, template or server_hardware_type")
	env.ExpectError(it.Plan(web+pooled).Diagnostics, "auto_assign conflicts with hardware_name")
	env.ExpectError(it.Plan("name = \"web\"\nauto_assign = true").Diagnostics, "Set template or server_hardware_type")
}

func TestAutoAssignPicksAgainAfterALostRace(t *testing.T) {
	env := newEnv(t)
	addTemplate(env, "")
	env.Sim.Inject(simulator.Fault{Method: http.MethodPost, Path: profiles, Times: 1, Before: func(simulator.Request) {
		env.Create(profiles, `{"name": "rival", "serverHardwareUri": %q}`, env.URI(simulator.HardwarePath, bay1))
	}})
	it := env.Resource(profileType)
	it.Converge("name = \"web\"\n" + pooled)
	env.Expect(it.State(), want{"hardware_name": "Frame1, bay 2"})
}

func TestAccTwoProcessesShareOnePool(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, simulator.Options{Frames: 1, TaskTime: 300 * time.Millisecond})
	addTemplate(env, "")
	var clis []*acctest.CLI
	for _, team := range []string{"red", "blue"} {
		clis = append(clis, env.CLI(t, resourceBlock(profileType, "it", "count = 6\nname = \""+team+"-${count.index}\"\n"+pooled)))
	}
	// Neither starts until both have chosen, so that they do collide.
	var both sync.WaitGroup
	both.Add(len(clis))
	for _, team := range []string{"red", "blue"} {
		env.Sim.Inject(simulator.Fault{
			Method: http.MethodPost, Path: profiles, Times: 1, Before: func(simulator.Request) { both.Done(); both.Wait() },
			Match: func(r simulator.Request) bool { return strings.Contains(string(r.Body), `"`+team+"-") },
		})
	}
	var applies sync.WaitGroup
	for _, cli := range clis {
		applies.Go(func() {
			if errors := cli.Apply().Errors(); errors != "" {
				t.Error(errors)
			}
		})
	}
	applies.Wait()

	var servers []string
	for _, profile := range env.List(profiles) {
		servers = append(servers, profile.String("serverHardwareUri"))
	}
	if slices.Sort(servers); len(slices.Compact(servers)) != 12 || servers[0] == "" {
		t.Errorf("the profiles are on %q", servers)
	}
	clis[0].ExpectNoChanges()
}

func TestReplacingADeadBlade(t *testing.T) {
	env := newEnv(t)
	kit := connections(connection(1, "a", env.Ethernet("a", 10), ""), connection(2, "san", env.FibreChannel("san"), "")) +
		storage(raid) + newVolume(env, 1, "scratch", "is_permanent = false")
	it := env.Resource(profileType)
	it.Converge(running + kit)
	before, kept := it.State(), watchData(t, env)
	editServer(env, bay1, simulator.Document{"powerState": "Unknown", "status": "Critical", "mpHostInfo": nil})
	env.PowerOn("Frame3, bay 11")

	it.Converge(edited(running, bay1, "Frame3, bay 11") + `power_off = "graceful"` + kit)
	env.Expect(it.State(), want{
		"uri": before.String("uri"), "server_hardware_type": simulator.LargeBladeTypeName,
		"connection_macs": acctest.At(before, "connection_macs"), "connection_wwpns.san": acctest.At(before, "connection_wwpns.san"),
	})
	env.Expect(env.Doc(simulator.HardwarePath, "Frame3, bay 11"), want{"powerState": "On"})
	kept()
}

func TestMovedProfileLeavesItsOldServerOff(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	it.Converge(running)
	env.ExpectWarning(it.Converge(edited(running, "bay 1", "bay 2")+`power_off = "graceful"`), "stops a running server", "hardware_name")
	env.Expect(env.Doc(simulator.HardwarePath, bay1), want{"powerState": "Off"})
	env.Expect(env.Doc(simulator.HardwarePath, "Frame1, bay 2"), want{"powerState": "On"})
}

func TestForceDelete(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	it.Converge(web)
	editServer(env, bay1, simulator.Document{"powerState": "Unknown"})
	env.ExpectError(it.Destroy(), "force_delete = true")
	it.Converge(web + "force_delete = true")
	env.ExpectWarning(it.Destroy(), "its removal is forced")
	env.ExpectNames(profiles)
}

func TestPlanWarnsOnlyOfLikelyStops(t *testing.T) {
	env := newEnv(t)
	network := env.Ethernet("a", 10)
	it, wired := env.Resource(profileType), running+connections(connection(1, "a", network, ""))
	it.Converge(wired)
	if plan := it.Plan(running + `description = "edited"` + connections(connection(1, "b", network, `requested_mbps = "1000"`))); len(plan.Diagnostics) > 0 {
		t.Errorf("an online change gives: %s", plan.Warnings())
	}
	offline := wired + uefi + storage(raid)
	env.ExpectWarning(it.Plan(offline).Diagnostics, "may refuse this while the server is on", "boot_mode, local_storage", "power_off")
	env.ExpectError(it.Apply(offline), "The change to boot_mode, local_storage needs the server powered off", "power_off")
}

func TestAddressesOfInheritedConnections(t *testing.T) {
	env := newEnv(t)
	addTemplate(env, connections(connection(1, "front", env.Ethernet("a", 10), ""), connection(2, "", env.FibreChannel("san"), "")))
	it := env.Resource(profileType)
	it.Converge(web + `template = "base"`)
	doc := env.Get(it.URI())
	env.Expect(it.State(), want{
		"connection_macs.front": acctest.At(doc, connectionsAt+"id=1.mac"), "connection_wwpns.2": acctest.At(doc, connectionsAt+"id=2.wwpn"), "connection_wwpns.front": "absent",
	})
	env.Expect(it.Plan(web+`description = "edited"`).Planned(), want{"connection_macs.front": acctest.At(doc, connectionsAt+"id=1.mac")})
}
