package hardware_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func TestRackServerHasWhatANetworkInstallNeeds(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	found, said := env.Lookup(serverType, named(simulator.RackServerName(1)))
	env.ExpectSuccess(said)
	doc := env.Doc(simulator.HardwarePath, simulator.RackServerName(1))
	for attribute, key := range map[string]string{
		"generation": "generation", "processor_count": "processorCount", "processor_core_count": "processorCoreCount",
		"memory_mb": "memoryMb", "mp_license_type": "mpLicenseType",
	} {
		if got := acctest.At(found, attribute); got != acctest.At(doc, key) || got == "null" {
			t.Errorf("%s is %s, and the server has %s", attribute, got, acctest.At(doc, key))
		}
	}
	mac := acctest.At(doc, "portMap.deviceSlots.0.physicalPorts.0.mac")
	if macs := fmt.Sprint(found["port_macs"]); !strings.Contains(mac, ":") || !strings.Contains(macs, mac) {
		t.Errorf("port_macs is %s, and the first port has %s", macs, mac)
	}
}

func TestAutoAssignPassesSmallServersOver(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	big := env.URI(simulator.HardwarePath, simulator.RackServerName(2))
	env.Sim.Edit(big, func(doc simulator.Document) {
		doc["processorCount"], doc["processorCoreCount"], doc["memoryMb"] = 2, 96, 4096*1024
	})
	needing := func(name, minimum string) string {
		return named(name) + acctest.Rack + "auto_assign = true\n" + minimum
	}
	env.ExpectError(env.Resource(profileType).Apply(needing("huge", "min_memory_gb = 4097")), "min_memory_gb")
	it := env.Resource(profileType)
	it.Converge(needing("big", "min_cores = 192\nmin_memory_gb = 4096"))
	env.Expect(env.Get(it.URI()), acctest.Want{"serverHardwareUri": big})
	env.ExpectError(env.Resource(profileType).Apply(needing("second", "min_cores = 192")), "min_cores")
}

func TestGracefulRestartShutsDownAndStarts(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	env.PowerOn(exampleBlade)
	pressed := presses(env)
	restart := fmt.Sprintf("server = %q\npower_state = \"On\"\npower_control = \"GracefulRestart\"", exampleBlade)
	env.ExpectWarning(env.Invoke("oneview_server_power", restart), "stops a running server")
	expectList(t, "power events", pressed(), "Off by MomentaryPress", "On by MomentaryPress")
}

func TestOneTimeBootOverHTTP(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	env.ExpectSuccess(env.Invoke("oneview_one_time_boot", fmt.Sprintf("server = %q\ndevice = \"uefihttp\"", exampleBlade)))
	if media := env.Sim.ILOMedia(env.URI(simulator.HardwarePath, exampleBlade)); media.BootOnce != "UefiHttp" {
		t.Errorf("the iLO has %+v", media)
	}
}
