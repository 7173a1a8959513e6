package hardware_test

import (
	"fmt"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const (
	serverType   = "oneview_server_hardware"
	hardwareType = "oneview_server_hardware_type"
)

func named(name string) string { return fmt.Sprintf("name = %q", name) }

func TestServerLookup(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	blade, rack := simulator.BladeName(1, 1), simulator.RackServerName(2)
	profile := env.Resource("oneview_server_profile")
	env.ExpectSuccess(profile.Apply(fmt.Sprintf("name = \"web\"\nhardware_name = %q\npower_state = \"on\"", blade)))
	for name, want := range map[string]acctest.Want{
		blade: {
			"mp_ip_address": simulator.BladeILOAddress(1, 1), "power_state": "On", "server_profile_uri": profile.URI(),
			"server_group_uri":         env.URI(simulator.EnclosureGroupsPath, simulator.EnclosureGroupName),
			"server_hardware_type_uri": env.URI(simulator.HardwareTypesPath, simulator.BladeTypeName),
		},
		rack: {"mp_ip_address": rack, "power_state": "Off", "server_profile_uri": "null", "location_uri": "null"},
	} {
		want["uri"] = env.URI(simulator.HardwarePath, name)
		found, diagnostics := env.Lookup(serverType, named(name))
		env.Expect(found, want)
		if len(diagnostics) > 0 {
			t.Errorf("%s: %s%s", name, diagnostics.Errors(), diagnostics.Warnings())
		}
	}
}

func TestBladeWithoutILOAddress(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	found, diagnostics := env.Lookup(serverType, named(simulator.BladeWithoutILOName))
	env.ExpectWarning(diagnostics, simulator.BladeWithoutILOName, "no iLO address", "Refresh", "e-fuse")
	env.Expect(found, acctest.Want{"mp_ip_address": "null", "uri": env.URI(simulator.HardwarePath, simulator.BladeWithoutILOName)})
}

func TestHardwareTypeLookup(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	found, diagnostics := env.Lookup(hardwareType, named(simulator.RackTypeName))
	env.ExpectSuccess(diagnostics)
	env.Expect(found, acctest.Want{
		"uri": env.URI(simulator.HardwareTypesPath, simulator.RackTypeName), "platform": "RackServer", "family": "U30",
		"storage_capability.0.maximum_drives": "24", "storage_capability.0.raid_levels.#": "6",
	})
}

func TestNoMatchIsAnError(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	for typeName, name := range map[string]string{serverType: "Frame1, bay", hardwareType: "SY 480"} {
		_, diagnostics := env.Lookup(typeName, named(name))
		env.ExpectError(diagnostics, fmt.Sprintf("named %q", name))
	}
}
