package network_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func TestNetworkInUseIsNotReplaced(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	bay := 0
	profileOn := func(name, network string) *acctest.Resource {
		bay++
		profile := env.Resource("oneview_server_profile")
		env.ExpectSuccess(profile.Apply(fmt.Sprintf("name = %q\nhardware_name = %q\n", name, simulator.BladeName(1, bay)) +
			acctest.Block("connection_settings", acctest.Block("connections", "id = 1", fmt.Sprintf("network_uri = %q", network)))))
		return profile
	}
	const before, after = "name = \"front\"\nvlan_id = 10", "name = \"front\"\nvlan_id = 11"
	network, set := env.Resource("oneview_ethernet_network"), env.Resource("oneview_network_set")
	network.Converge(before)
	setConfig := fmt.Sprintf("name = \"all\"\nnetwork_uris = [%q]", network.URI())
	set.Converge(setConfig)
	direct, throughSet := profileOn("direct", network.URI()), profileOn("through-set", set.URI())
	profileOn("elsewhere", env.Ethernet("back", 20))

	writes := env.Writes()
	tainted := *network
	tainted.Tainted = true
	env.ExpectError(tainted.Apply(before), "cut servers off", `"direct"`, "terraform untaint")
	for _, refusal := range []acctest.Diagnostics{network.Apply(after), network.PlanReplace(before).Apply()} {
		env.ExpectError(refusal, "Cannot replace", "front", "cut servers off", `"direct"`, `"through-set"`)
		if strings.Contains(refusal.Errors(), "elsewhere") {
			t.Errorf("the error lists a profile that does not use the network:\n%s", refusal.Errors())
		}
	}
	env.ExpectError(set.PlanReplace(setConfig).Apply(), "cut servers off", `"through-set"`)
	if got := writes(); len(got) > 0 {
		t.Errorf("the refused plans wrote %q", got)
	}

	env.ExpectSuccess(direct.Destroy())
	env.ExpectSuccess(throughSet.Destroy())
	network.Converge(after)
	env.Expect(env.Get(network.URI()), acctest.Want{"vlanId": "11"})
}
