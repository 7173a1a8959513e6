package addresspool_test

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

type want = acctest.Want

const subnetConfig = `
	name        = "lab"
	network_id  = "10.1.0.0"
	subnet_mask = "255.255.255.0"
`

// usedPool is a subnet that a network uses, with a range of ten addresses.
func usedPool(t *testing.T) (env *acctest.Env, subnet, addresses *acctest.Resource, rangeConfig string) {
	t.Parallel()
	env = acctest.New(t)
	subnet, addresses = env.Resource("oneview_id_pools_ipv4_subnets"), env.Resource("oneview_ipv4_range")
	subnet.Converge(subnetConfig)
	rangeConfig = fmt.Sprintf("subnet_uri = %q", subnet.URI()) + acctest.Block("start_stop_fragments", `start_address = " 10.1.0.10"`, `end_address = "10.1.0.19 "`)
	addresses.Converge(rangeConfig)
	env.Create(simulator.EthernetNetworksPath, `{"name": "lan", "vlanId": 5, "subnetUri": %q}`, subnet.URI())
	return env, subnet, addresses, rangeConfig
}

func TestOrdersAreGivenOnce(t *testing.T) {
	env, subnet, addresses, config := usedPool(t)
	env.ExpectWarning(subnet.Converge(subnetConfig+"allocator_count = 2"), "addresses were allocated", "10.1.0.10", "10.1.0.11")
	subnet.Converge(subnetConfig + "allocator_count = 2\ndomain = \"example.com\"")
	env.Expect(env.Get(addresses.URI()), want{"allocatedIdCount": "2"})

	addresses.Converge(config + "allocator_count = 3\ncollector_id_list = [\"10.1.0.10 \"]")
	env.Expect(addresses.State(), want{"allocated_id_count": "4", "free_id_count": "6"})
}

func TestRefusedOrderIsGivenAgain(t *testing.T) {
	env, _, addresses, config := usedPool(t)
	config += "allocator_count = 2\n"
	env.ExpectError(addresses.Apply(config+"enabled = false"), "cannot supply 2 addresses")
	addresses.Converge(config + "enabled = true")
	env.Expect(env.Get(addresses.URI()), want{"allocatedIdCount": "2"})
}

func TestOrderWhoseReplyIsLostIsNotRepeated(t *testing.T) {
	env, _, addresses, config := usedPool(t)
	config += "allocator_count = 2"
	mend := env.Sim.Inject(simulator.Fault{Method: http.MethodPut, Path: addresses.URI() + "/allocator", CutBody: true})
	env.ExpectError(addresses.Apply(config), "may have been carried out")
	mend()
	addresses.ExpectNoChanges(config)
	env.Expect(env.Get(addresses.URI()), want{"allocatedIdCount": "2"})
}

func TestOrderInACreateWarns(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	env.ExpectWarning(env.Resource("oneview_id_pools_ipv4_subnets").Converge(subnetConfig+"allocator_count = 2"), "no effect in a create")
}

func TestDeclaredUsersAreNotSent(t *testing.T) {
	env, subnet, addresses, config := usedPool(t)
	writes := env.Writes()
	env.ExpectWarning(addresses.Converge(config+acctest.Block("associated_resources", `resource_name = "lan"`)), "no effect")
	if got := writes(); len(got) > 0 {
		t.Errorf("the provider sent %q", got)
	}
	found, _ := env.Lookup("oneview_id_pools_ipv4_subnets", `network_id = "10.1.0.0"`)
	env.Expect(found, want{"associated_resources.0.resource_name": "lan", "range_uris.0": addresses.URI(), "subnet_id": path.Base(subnet.URI())})
}

func TestLegacyIDsImportAndLookUp(t *testing.T) {
	env, subnet, addresses, _ := usedPool(t)
	for typeName, original := range map[string]*acctest.Resource{"oneview_id_pools_ipv4_subnets": subnet, "oneview_ipv4_range": addresses} {
		imported := env.Resource(typeName)
		env.ExpectSuccess(imported.Import(path.Base(original.URI())))
		env.Expect(imported.State(), want{"uri": original.URI()})
		_, diagnostics := env.Lookup(typeName, "")
		env.ExpectError(diagnostics, "Set", "id")
	}
	found, _ := env.Lookup("oneview_ipv4_range", fmt.Sprintf("id = %q", path.Base(addresses.URI())))
	env.Expect(found, want{"total_count": "10", "start_stop_fragments.0.end_address": "10.1.0.19"})
}

func TestSubnetInUseStays(t *testing.T) {
	env, subnet, _, _ := usedPool(t)
	env.ExpectError(subnet.Destroy(), "lan", "It stays in state")
	if !slices.Contains(env.Names(simulator.SubnetsPath), "10.1.0.0") {
		t.Error("the subnet has gone")
	}
}
