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
	sdkTypes["oneview_id_pools_ipv4_subnets"] = reflect.TypeFor[ov.Ipv4Subnet]()
	contracts["oneview_id_pools_ipv4_subnets"] = contract{
		collection: simulator.SubnetsPath, name: "10.1.0.0", id: path.Base,
		lookup: func(uri string) string { return fmt.Sprintf("subnet_id = %q", path.Base(uri)) },
		configs: func(*acctest.Env) (string, string) {
			const identity = "network_id = \"10.1.0.0\"\nsubnet_mask = \"255.255.255.0\"\n"
			return identity + `gateway = "10.1.0.1"`, identity + `
				name        = "Management"
				gateway     = "10.1.0.254"
				domain      = "example.com"
				dns_servers = ["10.0.0.53", "10.0.0.54"]`
		},
		first:  acctest.Want{"subnetmask": "255.255.255.0", "gateway": "10.1.0.1"},
		second: acctest.Want{"name": "Management", "gateway": "10.1.0.254", "domain": "example.com", "dnsServers.#": "2"},
		drift:  func(doc simulator.Document) { doc["gateway"] = "10.1.0.2" },
	}

	sdkTypes["oneview_ipv4_range"] = reflect.TypeFor[ov.Ipv4Range]()
	contracts["oneview_ipv4_range"] = contract{
		collection: simulator.RangesPath, id: path.Base,
		lookup: func(uri string) string { return fmt.Sprintf("id = %q", path.Base(uri)) },
		configs: func(env *acctest.Env) (string, string) {
			subnet := env.Create(simulator.SubnetsPath, `{"networkId": "10.1.0.0", "subnetmask": "255.255.255.0"}`)
			run := func(start, end int) string {
				return acctest.Block("start_stop_fragments", fmt.Sprintf("start_address = \"10.1.0.%d\"\nend_address = \"10.1.0.%d\"", start, end))
			}
			identity := fmt.Sprintf("name = \"subject\"\nsubnet_uri = %q", subnet)
			return identity + run(10, 19), identity + run(10, 29) + run(50, 59) + "enabled = false"
		},
		first:  acctest.Want{"totalCount": "10", "enabled": "true"},
		second: acctest.Want{"startStopFragments.#": "2", "enabled": "false"},
		drift:  func(doc simulator.Document) { doc["enabled"] = true },
		causeDrift: func(env *acctest.Env, uri string) {
			env.Send(http.MethodPut, uri, env.JSON(`{"type": "Range", "enabled": true}`))
		},
	}
}
