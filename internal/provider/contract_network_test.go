package provider_test

import (
	"fmt"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const bandwidthBlock = `
bandwidth {
  typical_bandwidth = 2000
  maximum_bandwidth = 8000
}`

func init() {
	contracts["oneview_ethernet_network"] = contract{
		collection: simulator.EthernetNetworksPath,
		configs: func(env *acctest.Env) (string, string) {
			const identity = "name = \"subject\"\nvlan_id = 100\n"
			return identity + "smart_link = true", identity + fmt.Sprintf(`
				ethernet_network_type = "Tagged"
				smart_link            = false
				private_network       = true
				purpose               = "Management"
				initial_scope_uris    = [%q]`, env.Scope("team")) + bandwidthBlock
		},
		first:  acctest.Want{"vlanId": "100", "smartLink": "true"},
		second: acctest.Want{"smartLink": "false", "privateNetwork": "true", "purpose": "Management"},
		drift:  func(doc simulator.Document) { doc["purpose"] = "General" },
	}
	contracts["oneview_fc_network"] = contract{
		collection: simulator.FCNetworksPath,
		configs: func(*acctest.Env) (string, string) {
			const identity = "name = \"subject\"\nfabric_type = \"FabricAttach\"\n"
			return identity, identity + "auto_login_redistribution = false\nlink_stability_time = 45" + bandwidthBlock
		},
		first:  acctest.Want{"fabricType": "FabricAttach", "autoLoginRedistribution": "true"},
		second: acctest.Want{"autoLoginRedistribution": "false", "linkStabilityTime": "45"},
		drift:  func(doc simulator.Document) { doc["autoLoginRedistribution"] = true },
	}
	contracts["oneview_fcoe_network"] = contract{
		collection: simulator.FCoENetworksPath,
		configs: func(env *acctest.Env) (string, string) {
			const identity = "name = \"subject\"\nvlanid = 300\n"
			return identity, identity + fmt.Sprintf("initial_scope_uris = [%q]", env.Scope("team")) + bandwidthBlock
		},
		first:  acctest.Want{"vlanId": "300"},
		second: acctest.Want{"vlanId": "300"},
		// All that its own document can change in place is the name.
		drift: func(doc simulator.Document) { doc["name"] = "SUBJECT" },
	}
	contracts["oneview_network_set"] = contract{
		collection: simulator.NetworkSetsPath,
		configs: func(env *acctest.Env) (string, string) {
			a, b := env.Ethernet("a", 10), env.Ethernet("b", 20)
			return fmt.Sprintf("name = \"subject\"\nnetwork_uris = [%q]", a),
				fmt.Sprintf("name = \"subject\"\nnetwork_uris = [%q, %q]\nnative_network_uri = %[2]q", a, b) + bandwidthBlock
		},
		first:  acctest.Want{"networkUris.#": "1", "nativeNetworkUri": "null"},
		second: acctest.Want{"networkUris.#": "2"},
		drift:  func(doc simulator.Document) { doc["networkUris"], doc["nativeNetworkUri"] = []any{}, nil },
	}
	contracts["oneview_scope"] = contract{
		collection: simulator.ScopesPath,
		configs: func(env *acctest.Env) (string, string) {
			return `name = "subject"`, fmt.Sprintf("name = \"subject\"\ndescription = \"Team A\"\nadded_resource_uris = [%q]", env.Ethernet("a", 10))
		},
		first:      acctest.Want{"name": subject},
		second:     acctest.Want{"description": "Team A"},
		drift:      func(doc simulator.Document) { doc["description"] = "Team B" },
		unimported: []string{"added_resource_uris"},
	}
}
