package provider_test

import (
	"fmt"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func init() {
	contracts["oneview_sas_logical_jbod"] = contract{
		collection: simulator.JBODsPath,
		configs: func(env *acctest.Env) (string, string) {
			identity := fmt.Sprintf(`
				name                 = "subject"
				num_physical_drives  = 2
				min_size_gb          = 3840
				max_size_gb          = 3840
				drive_technology     = "SasSsd"
				drive_enclosure_uris = [%q]
				`, env.URI(simulator.DriveEnclosuresPath, simulator.DriveEnclosureName(1)))
			return identity + "erase_data = true", identity + fmt.Sprintf(`
				erase_data         = false
				description        = "Database"
				initial_scope_uris = [%q]`, env.Scope("team"))
		},
		first:  acctest.Want{"numPhysicalDrives": "2", "driveTechnology.deviceInterface": "SAS", "driveTechnology.driveMedia": "SSD", "eraseData": "true"},
		second: acctest.Want{"numPhysicalDrives": "2", "eraseData": "false", "description": "Database"},
		drift:  func(doc simulator.Document) { doc["description"] = "Scratch" },
	}
	contracts["oneview_sas_logical_interconnect_group"] = contract{
		collection: simulator.SASLogicalInterconnectGroupsPath,
		configs: func(env *acctest.Env) (string, string) {
			module := func(bay int) string {
				return acctest.Block("interconnect_map_entry_template",
					fmt.Sprintf("bay_number = %d\ninterconnect_type_name = %q", bay, simulator.SASInterconnectTypeName))
			}
			identity := "name = \"subject\"\ninterconnect_bay_set = 1" + module(1)
			return identity, identity + module(4) + fmt.Sprintf(`
				description        = "Redundant"
				enclosure_type     = "SY12000"
				enclosure_indexes  = [1]
				initial_scope_uris = [%q]`, env.Scope("team"))
		},
		first:  acctest.Want{"enclosureType": "SY12000", "enclosureIndexes.0": "1", "interconnectMapTemplate.interconnectMapEntryTemplates.#": "1"},
		second: acctest.Want{"description": "Redundant", "interconnectMapTemplate.interconnectMapEntryTemplates.#": "2"},
		drift: func(doc simulator.Document) {
			doc["interconnectMapTemplate"] = simulator.Document{"interconnectMapEntryTemplates": []any{}}
		},
	}
}
