package provider_test

import (
	"fmt"
	"net/http"
	"reflect"
	"testing"

	"github.com/HewlettPackard/oneview-golang/ov"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func mount(uri string, top int) string {
	return acctest.Block("mount", fmt.Sprintf("device_uri = %q\ntop_u_slot = %d\nu_height = 2", uri, top))
}

func init() {
	sdkTypes["oneview_rack"] = nil
	contracts["oneview_rack"] = contract{
		collection: simulator.RacksPath,
		configs: func(env *acctest.Env) (string, string) {
			one := env.URI(simulator.HardwarePath, simulator.RackServerName(1))
			two := env.URI(simulator.HardwarePath, simulator.RackServerName(2))
			return `name = "subject"` + mount(one, 10), `
				name          = "subject"
				u_height      = 48
				serial_number = "R-0001"
				thermal_limit = 10000` + mount(two, 46) + mount(one, 12)
		},
		first:      acctest.Want{"rackMounts.0.topUSlot": "10"},
		second:     acctest.Want{"uHeight": "48", "serialNumber": "R-0001", "rackMounts.#": "2"},
		drift:      func(doc simulator.Document) { doc["thermalLimit"] = 5 },
		unimported: []string{"mount"},
	}

	sdkTypes["oneview_datacenter"] = nil
	contracts["oneview_datacenter"] = contract{
		collection: simulator.DataCentersPath,
		configs: func(env *acctest.Env) (string, string) {
			const room = "name = \"subject\"\nwidth = 5000\ndepth = 6000\n"
			rack := env.Create(simulator.RacksPath, `{"name": "R1"}`)
			return room, room + `
				currency               = "EUR"
				cost_per_kilowatt_hour = 0.1
				derating_type          = "Custom"
				derating_percentage    = 22.5` + acctest.Block("rack", fmt.Sprintf("rack_uri = %q\nx = 1000\ny = 609.6", rack))
		},
		first:  acctest.Want{"width": "5000"},
		second: acctest.Want{"costPerKilowattHour": "0.1", "deratingPercentage": "22.5", "contents.0.y": "609.6"},
		drift:  func(doc simulator.Document) { doc["costPerKilowattHour"] = 0.15 },
	}

	contracts["oneview_server_hardware_type"] = contract{
		collection: simulator.HardwareTypesPath, adopts: true, name: simulator.RackTypeName,
		configs: func(*acctest.Env) (string, string) {
			name := fmt.Sprintf("name = %q\n", simulator.RackTypeName)
			return name + `description = "Spare"`, name + `description = "Databases"`
		},
		first:  acctest.Want{"description": "Spare"},
		second: acctest.Want{"description": "Databases"},
		drift:  func(doc simulator.Document) { doc["description"] = "Other" },
	}

	sdkTypes["oneview_id_pool"] = reflect.TypeFor[ov.IdPool]()
	contracts["oneview_id_pool"] = contract{
		collection: simulator.IDPoolsPath, adopts: true, name: "VWWN",
		configs: func(*acctest.Env) (string, string) {
			return "pool_type = \"VWWN\"\nenabled = false", "pool_type = \"VWWN\"\nenabled = true"
		},
		first:  acctest.Want{"enabled": "false"},
		second: acctest.Want{"enabled": "true", "rangeUris.#": "1"},
		drift:  func(doc simulator.Document) { doc["enabled"] = false },
	}

	sdkTypes["oneview_id_range"] = reflect.TypeFor[ov.Ipv4Range]()
	contracts["oneview_id_range"] = contract{
		collection: simulator.MACRangesPath, name: "12:22:33:44:00:00",
		configs: func(*acctest.Env) (string, string) {
			const bounds = "start_address = \"12:22:33:44:00:00\"\nend_address = \"12:22:33:44:0F:FF\"\n"
			return bounds, bounds + "enabled = false"
		},
		first:  acctest.Want{"totalCount": "4096", "enabled": "true"},
		second: acctest.Want{"enabled": "false"},
		drift:  func(doc simulator.Document) { doc["enabled"] = true },
	}
}

func TestProfileTakesItsSerialNumberFromOurRange(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	ours := env.Resource("oneview_id_range")
	ours.Converge("start_address = \" vcu0000000\"\nend_address = \"vcu00000zz\"")
	generated := env.Resource("oneview_id_range")
	env.ExpectSuccess(generated.Import("VCG0000000"))
	generated.Converge("start_address = \"VCG0000000\"\nend_address = \"VCG000ZZZZ\"\nenabled = false")

	profile := env.Resource("oneview_server_profile")
	profile.Converge(fmt.Sprintf("name = \"web\"\nhardware_name = %q", simulator.BladeName(1, 3)))
	env.Expect(profile.State(), acctest.Want{"serial_number": "VCU0000000"})
	env.ExpectError(ours.Destroy(), "1 of its identifiers are allocated")
	env.Send(http.MethodDelete, profile.URI(), nil)
	env.ExpectSuccess(ours.Destroy())
}

func TestIDRangeAsTyped(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	bounds := func(start, end string) string { return fmt.Sprintf("start_address = %q\nend_address = %q", start, end) }
	it := env.Resource("oneview_id_range")
	env.ExpectError(it.Plan(bounds("12:22:33", "12:22:34")).Diagnostics, "not a MAC address")
	env.ExpectError(it.Plan(bounds("12:22:33:44:00:00", "VCU0000000")).Diagnostics, "same form")
	env.ExpectError(it.Plan(bounds("VCU0000100", "VCU0000000")).Diagnostics, "comes before")
	it.Converge(bounds("10-00-12-22-33-aa-00-00 ", "10:00:12:22:33:AA:00:ff"))
	env.Expect(env.Get(simulator.WWNPoolPath), acctest.Want{"rangeUris.1": it.URI()})
}

func TestHardwareTypeIsRenamedOnce(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	uri := env.URI(simulator.HardwareTypesPath, simulator.RackTypeName)
	rename := func(from string) string { return fmt.Sprintf("name = \"database\"\ndiscovered_name = %q", from) }
	for range 2 { // The second has lost its state.
		it := env.Resource("oneview_server_hardware_type")
		it.Converge(rename(simulator.RackTypeName))
		env.Expect(it.State(), acctest.Want{"uri": uri})
		env.Expect(env.Get(uri), acctest.Want{"name": "database"})
	}
	env.ExpectError(env.Resource("oneview_server_hardware_type").Apply(rename(simulator.BladeTypeName)), "has that name")
}
