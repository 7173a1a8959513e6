package provider_test

import (
	"fmt"
	"net/http"
	"path"
	"reflect"

	"github.com/HewlettPackard/oneview-golang/ov"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func init() {
	sdkTypes["oneview_server_firmware"] = nil

	sdkTypes["oneview_server_install"] = nil
	contracts["oneview_server_install"] = contract{
		collection: simulator.HardwarePath, adopts: true, name: simulator.RackServerName(1), id: path.Base,
		configs: func(env *acctest.Env) (string, string) {
			server := simulator.RackServerName(1)
			install := fmt.Sprintf("server = %q\nimage_url = \"https://images.example.com/os.iso\"\nready_address = %q",
				server, env.AddressAfterInstall(server))
			// An install that has failed is repeated only with these.
			install += "\nallow_data_loss = true\npower_off = \"graceful\""
			return install, install + slowCreate
		},
		first: acctest.Want{"powerState": "On"}, second: acctest.Want{"powerState": "On"},
		unimported: []string{"image_url", "ready_address", "timeouts", "allow_data_loss", "power_off"},
		boots:      true,
	}

	// The inventory has the same URIs in every simulator.
	sim := simulator.New(simulator.Options{Frames: 1})
	module := sim.URI(simulator.InterconnectsPath, "Frame1, interconnect 3")
	volume := sim.URI(simulator.VolumesPath, simulator.SharedVolumeName)

	sdkTypes["oneview_interconnect_port"] = reflect.TypeFor[ov.Port]()
	contracts["oneview_interconnect_port"] = contract{
		collection: module + "/ports", adopts: true, name: path.Base(module) + ":Q3", id: path.Base,
		configs: func(*acctest.Env) (string, string) {
			const port = "interconnect = \"Frame1, interconnect 3\"\nport_name = \"Q3\"\n"
			return port + "enabled = true", port + "enabled = false"
		},
		first: acctest.Want{"enabled": "true"}, second: acctest.Want{"enabled": "false"}, onlyAdopts: true,
		drift: func(doc simulator.Document) { doc["enabled"] = true },
		causeDrift: func(env *acctest.Env, uri string) {
			env.Send(http.MethodPut, path.Dir(uri), env.JSON(`{"type": "port", "portId": %q, "enabled": true}`, path.Base(uri)))
		},
	}

	sdkTypes["oneview_volume_snapshot"] = nil
	contracts["oneview_volume_snapshot"] = contract{
		collection: volume + "/snapshots", name: subject,
		configs: func(*acctest.Env) (string, string) {
			snapshot := fmt.Sprintf("name = \"subject\"\nvolume_uri = %q", volume)
			return snapshot, snapshot + slowCreate
		},
		first: acctest.Want{"name": subject}, second: acctest.Want{"name": subject},
		unimported: []string{"timeouts"},
	}
}
