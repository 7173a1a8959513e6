package network_test

import (
	"fmt"
	"net/http"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/simulator"
)

type want = acctest.Want

// forEachKind gives a test the least configuration of each kind of network.
func forEachKind(t *testing.T, test func(t *testing.T, env *acctest.Env, typeName, least string)) {
	t.Parallel()
	for typeName, least := range map[string]string{
		"oneview_ethernet_network": "vlan_id = 10", "oneview_fc_network": "", "oneview_fcoe_network": "vlanid = 10", "oneview_network_set": "",
	} {
		t.Run(typeName, func(t *testing.T) { test(t, acctest.New(t), typeName, "name = \"it\"\n"+least+"\n") })
	}
}

var bandwidth = acctest.Block("bandwidth", "typical_bandwidth = 2000", "maximum_bandwidth = 8000")

func bandwidthURI(network *acctest.Resource) string {
	return network.State().String("connection_template_uri")
}

func expectBandwidth(env *acctest.Env, network *acctest.Resource, typical string) {
	env.Expect(env.Get(bandwidthURI(network)), want{"bandwidth.typicalBandwidth": typical, "bandwidth.maximumBandwidth": "8000"})
}

func TestBandwidthIsSetAndRepaired(t *testing.T) {
	forEachKind(t, func(_ *testing.T, env *acctest.Env, typeName, least string) {
		network := env.Resource(typeName)
		network.Converge(least + bandwidth)
		expectBandwidth(env, network, "2000")

		env.Change(bandwidthURI(network), func(doc jsondoc.Object) { doc.Object("bandwidth")["maximumBandwidth"] = jsondoc.Int(3000) })
		found, _ := env.Lookup(typeName, `name = "it"`)
		env.Expect(found, want{"uri": network.URI(), "bandwidth.0.maximum_bandwidth": "3000"})
		network.Converge(least + bandwidth)
		expectBandwidth(env, network, "2000")

		network.Converge(least + acctest.Block("bandwidth", "typical_bandwidth = 0"))
		expectBandwidth(env, network, "0")
		network.Converge(least)
		expectBandwidth(env, network, "0")
	})
}

func TestFailedBandwidthWriteSavesWhatExists(t *testing.T) {
	forEachKind(t, func(t *testing.T, env *acctest.Env, typeName, least string) {
		network := env.Resource(typeName)
		mend := env.Sim.Inject(simulator.Fault{Method: http.MethodPut, Path: simulator.ConnectionTemplatesPath, Status: http.StatusBadRequest})
		env.ExpectError(network.Apply(least+bandwidth), "bandwidth could not be set", "injected fault", "terraform untaint")
		if !network.Tainted || env.Sim.Get(network.URI()) == nil {
			t.Fatalf("the network is not in state as tainted: %v", network.State())
		}
		env.Expect(network.State(), want{"bandwidth.0.typical_bandwidth": "2500"})

		network.Tainted = false
		renamed := `name = "renamed"` + least[len(`name = "it"`):] + bandwidth
		env.ExpectError(network.Apply(renamed), "bandwidth could not be set")
		env.Expect(network.State(), want{"name": "renamed", "bandwidth.0.typical_bandwidth": "2500"})

		mend()
		network.Converge(renamed)
		expectBandwidth(env, network, "2000")
	})
}

func TestScopesAreSetRepairedAndCleared(t *testing.T) {
	forEachKind(t, func(_ *testing.T, env *acctest.Env, typeName, least string) {
		network, red, blue := env.Resource(typeName), env.Scope("red"), env.Scope("blue")
		converge := func(argument, scopes string) {
			network.Converge(least + argument)
			env.Expect(env.Get(lifecycle.ScopeAssignments(network.URI())), want{"scopeUris": "[" + scopes + "]"})
		}
		in := func(scope string) string { return fmt.Sprintf("initial_scope_uris = [%q]", scope) }

		converge(in(red), red)
		env.Expect(env.LastBody(http.MethodPost, "/rest/"+env.Get(network.URI()).String("category")), want{"initialScopeUris.0": red})
		env.Send(http.MethodPut, lifecycle.ScopeAssignments(network.URI()), env.JSON(`{"scopeUris": [%q]}`, blue))
		converge(in(red), red)
		converge(in(blue), blue)
		converge("", blue)
		converge("initial_scope_uris = []", "")
	})
}

func TestWhatCannotChangeReplaces(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ typeName, before, after, key, value string }{
		{"oneview_ethernet_network", "vlan_id = 10", "vlan_id = 11", "vlanId", "11"},
		{"oneview_ethernet_network", "vlan_id = 10", `ethernet_network_type = "Tunnel"`, "ethernetNetworkType", "Tunnel"},
		{"oneview_fcoe_network", "vlanid = 10", "vlanid = 11", "vlanId", "11"},
		{"oneview_fc_network", "", `fabric_type = "DirectAttach"`, "fabricType", "DirectAttach"},
	} {
		env := acctest.New(t)
		network := env.Resource(c.typeName)
		network.Converge("name = \"it\"\n" + c.before)
		old, plan := network.URI(), network.Plan("name = \"it\"\n"+c.after)
		env.ExpectSuccess(plan.Apply())
		if plan.Action != acctest.Replace || env.Sim.Get(old) != nil {
			t.Errorf("%s with %s planned %s, and left %v", c.typeName, c.after, plan.Action, env.Sim.Get(old))
		}
		env.Expect(env.Get(network.URI()), want{c.key: c.value})
	}
}

func TestSetMembers(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	set, a, b := env.Resource("oneview_network_set"), env.Ethernet("a", 1), env.Ethernet("b", 2)
	for _, step := range []struct{ arguments, members, native string }{
		{fmt.Sprintf("network_uris = [%q, %q]\nnative_network_uri = %[1]q", a, b), "2", a},
		{"", "2", a},
		{`native_network_uri = ""`, "2", "null"},
		{fmt.Sprintf("native_network_uri = %q", b), "2", b},
		{"network_uris = []", "0", "null"},
	} {
		set.Converge("name = \"it\"\n" + step.arguments)
		env.Expect(env.Get(set.URI()), want{"networkUris.#": step.members, "nativeNetworkUri": step.native})
	}
}

func TestNoMatchIsAnError(t *testing.T) {
	forEachKind(t, func(_ *testing.T, env *acctest.Env, typeName, least string) {
		env.ExpectSuccess(env.Resource(typeName).Apply(least))
		_, diagnostics := env.Lookup(typeName, `name = "i"`)
		env.ExpectError(diagnostics, `named "i"`)
	})
}

func TestTaggedNetworkWithNoVLANFailsInThePlan(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, simulator.Options{Frames: 1})
	it := env.Resource("oneview_ethernet_network")
	env.ExpectError(it.Plan(`name = "lan"`).Diagnostics, "needs vlan_id")
	it.Converge("name = \"lan\"\nethernet_network_type = \"Untagged\"")
}
