package provider_test

import (
	"fmt"
	"path"
	"reflect"

	"github.com/HewlettPackard/oneview-golang/ov"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func init() {
	sdkTypes["oneview_enclosure"], sdkTypes["oneview_rack_manager"] = reflect.TypeFor[ov.Enclosure](), reflect.TypeFor[ov.RackManager]()
	notInSDK["Enclosure.password"] = "the SDK has it in the struct of the request"

	// Hardware is named after a host name that it knows as its own.
	const host = "subject.example.com"
	contracts["oneview_server_hardware"] = contract{
		collection: simulator.HardwarePath, name: host, id: path.Base, lookupIDIsName: true,
		configs: func(env *acctest.Env) (string, string) {
			identity := fmt.Sprintf("hostname = %q\nusername = \"admin\"\nlicensing_intent = \"OneViewNoiLO\"\n", host)
			return identity + `password = "first-secret"`, identity + fmt.Sprintf(`
				password            = "second-secret"
				configuration_state = "Managed"
				uid_state           = "On"
				maintenance_mode    = true
				one_time_boot       = "Network"
				initial_scope_uris  = [%q]
				server_power_state {
					power_state = "Off"
				}`, env.Scope("team"))
		},
		first:      acctest.Want{"licensingIntent": "OneViewNoiLO", "uidState": "Off", "state": "NoProfileApplied"},
		second:     acctest.Want{"uidState": "On", "maintenanceMode": "true", "oneTimeBoot": "Network", "powerState": "Off"},
		drift:      func(doc simulator.Document) { doc["uidState"] = "Off" },
		unimported: []string{"hostname", "username", "password", "configuration_state", "server_power_state"},
	}
	contracts["oneview_enclosure"] = contract{
		collection: simulator.EnclosuresPath,
		configs: func(env *acctest.Env) (string, string) {
			const identity = "name = \"subject\"\nhost_name = \"192.0.2.80\"\nuser_name = \"admin\"\n"
			return identity + `password = "first-secret"`, identity + fmt.Sprintf(`
				password           = "second-secret"
				op                 = "replace"
				path               = "/rackName"
				value              = "Rack 7"
				initial_scope_uris = [%q]`, env.Scope("team"))
		},
		first:      acctest.Want{"enclosureType": "C7000", "state": "Monitored", "activeOaPreferredIP": "192.0.2.80"},
		second:     acctest.Want{"name": "subject", "rackName": "Rack 7"},
		drift:      func(doc simulator.Document) { doc["name"] = "subject, drifted" },
		unimported: []string{"host_name", "user_name", "password", "op", "path", "value"},
	}
	contracts["oneview_rack_manager"] = contract{
		collection: simulator.RackManagersPath, name: host, id: path.Base,
		configs: func(env *acctest.Env) (string, string) {
			identity := fmt.Sprintf("hostname = %q\nusername = \"admin\"\n", host)
			return identity + `password = "first-secret"`, identity + fmt.Sprintf("password = \"second-secret\"\ninitial_scope_uris = [%q]", env.Scope("team"))
		},
		first:      acctest.Want{"state": "Monitored"},
		second:     acctest.Want{"state": "Monitored"},
		unimported: []string{"hostname", "username", "password"},
		lookup:     func(uri string) string { return fmt.Sprintf("name = %q", uri) },
	}
}
