package provider_test

import (
	"fmt"
	"maps"
	"net/http"
	"path"
	"reflect"

	"github.com/HewlettPackard/oneview-golang/ov"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const unsignedHotfix = "source = \"testdata/firmware/subject.rpm\"\n"

func init() {
	maps.Copy(sdkTypes, map[string]reflect.Type{
		"oneview_firmware_drivers": reflect.TypeFor[struct {
			ov.FirmwareDrivers
			ov.CustomServicePack
		}](),
		"oneview_firmware_bundle": reflect.TypeFor[ov.FirmwareDrivers](),
		"oneview_repository":      nil,
	})

	contracts["oneview_firmware_drivers"] = contract{
		collection: simulator.FirmwarePath, name: subject, id: path.Base, lookupIDIsName: true,
		configs: func(env *acctest.Env) (string, string) {
			pack := fmt.Sprintf("custom_baseline_name = \"subject\"\nbaseline_uri = %q\nhotfix_uris = [%q]\n", simulator.FirmwareURI, simulator.HotfixURI)
			return pack, pack + fmt.Sprintf("initial_scope_uris = [%q]", env.Create(simulator.ScopesPath, `{"name": "team"}`))
		},
		first:  acctest.Want{"parentBundle.version": simulator.FirmwareVersion},
		second: acctest.Want{"hotfixes.#": "1", "hotfixes.0.hotfixName": simulator.HotfixName},
	}
	contracts["oneview_firmware_bundle"] = contract{
		collection: simulator.FirmwarePath, name: subject, id: path.Base, unimported: []string{"source", "sha256", "signature_files"},
		configs: func(*acctest.Env) (string, string) {
			return unsignedHotfix, unsignedHotfix + `signature_files = ["testdata/firmware/subject.compsig"]`
		},
		first:  acctest.Want{"bundleType": "Hotfix", "resourceState": "AddFailed"},
		second: acctest.Want{"resourceState": "Created", "signatureFileName": "subject.compsig"},
		drift:  func(doc simulator.Document) { doc["resourceState"], doc["signatureFileName"] = "AddFailed", nil },
		causeDrift: func(env *acctest.Env, uri string) {
			env.Send(http.MethodDelete, uri, nil)
			env.ExpectSuccess(env.Resource("oneview_firmware_bundle").Apply(unsignedHotfix))
		},
	}
	contracts["oneview_repository"] = contract{
		collection: simulator.RepositoriesPath, unimported: []string{"user_name", "password"},
		configs: func(*acctest.Env) (string, string) {
			const place = "name = \"subject\"\nurl = \"http://files.example.com/spp\"\n"
			return place, place + "user_name = \"reader\"\npassword = \"reading-password\""
		},
		first:  acctest.Want{"repositoryUrl": "http://files.example.com/spp"},
		second: acctest.Want{"name": subject, "repositoryType": "FirmwareExternalRepo"},
		drift:  func(doc simulator.Document) { doc["name"] = "drifted" },
	}
}
