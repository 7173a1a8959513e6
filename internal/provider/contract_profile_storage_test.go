package provider_test

import (
	"fmt"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func init() {
	contracts["oneview_server_profile_local_storage"] = contract{
		collection: simulator.ProfilesPath, adopts: true,
		configs: func(env *acctest.Env) (string, string) {
			profile := env.Create(simulator.ProfilesPath, `{"name": "subject", "serverHardwareUri": %q}`, env.URI(simulator.HardwarePath, "Frame1, bay 1"))
			first := fmt.Sprintf("server_profile_uri = %q", profile) + acctest.JBOD(1, "data", 2, "")
			return first, first + acctest.JBOD(2, "logs", 4, "") + acctest.Block("controller", `device_slot = "Mezz 1"`, `drive_write_cache = "Enabled"`,
				acctest.Block("logical_drives", "sas_logical_jbod_id = 2", `raid_level = "RAID10"`))
		},
		first:  acctest.Want{"localStorage.sasLogicalJBODs.#": "1"},
		second: acctest.Want{"localStorage.sasLogicalJBODs.#": "2", "localStorage.controllers.0.driveWriteCache": "Enabled"},
		drift: func(doc simulator.Document) {
			storage, _ := doc["localStorage"].(simulator.Document)
			controllers, _ := storage["controllers"].([]any)
			controller, _ := controllers[0].(simulator.Document)
			controller["driveWriteCache"] = "Disabled"
		},
	}
}
