package network_test

import (
	"fmt"
	"slices"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

var slow = acctest.Block("bandwidth", "typical_bandwidth = 200", "maximum_bandwidth = 800")

func TestDefaultTemplateIsAdoptedByNameAndLetGo(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it := env.Resource("oneview_connection_templates")
	env.ExpectError(it.Apply(slow), "Set uri or name")
	env.ExpectError(it.Apply(`name = "defaultTemplate"`+slow), "Similar names", "defaultConnectionTemplate")
	it.Converge(`name = "defaultConnectionTemplate"` + slow)
	env.Expect(it.State(), acctest.Want{"id": "/rest/connection-templates/defaultConnectionTemplate"})

	writes := env.Writes()
	if env.ExpectSuccess(it.Destroy()); len(writes()) > 0 {
		t.Errorf("the destroy sent %q", writes())
	}
	found, _ := env.Lookup("oneview_connection_templates", fmt.Sprintf("uri = %q", env.Get(env.Ethernet("later", 10)).String("connectionTemplateUri")))
	env.Expect(found, acctest.Want{"bandwidth.0.maximum_bandwidth": "800"})
}

func TestAnotherURIAdoptsAnotherTemplate(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	a, b := env.Get(env.Ethernet("a", 10)).String("connectionTemplateUri"), env.Get(env.Ethernet("b", 20)).String("connectionTemplateUri")
	it := env.Resource("oneview_connection_templates")
	it.Converge(fmt.Sprintf("uri = %q", a+"/ ") + slow)
	it.ExpectNoChanges(fmt.Sprintf("uri = %q", a) + slow)

	writes := env.Writes()
	it.Converge(fmt.Sprintf("uri = %q", b) + acctest.Block("bandwidth", "typical_bandwidth = 100"))
	if got := writes(); !slices.Equal(got, []string{"PUT " + b}) || it.URI() != b {
		t.Errorf("the writes were %q, and state has %s", got, it.URI())
	}
}

func TestSwitchGroupFollowsCountAndType(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it := env.Resource("oneview_logical_switch_group")
	group := func(switchType string, count int) string {
		return fmt.Sprintf("name = \"tor\"\nswitch_type_name = %q\nswitch_count = %d\n", switchType, count)
	}
	const entries = "switchMapTemplate.switchMapEntryTemplates"
	env.ExpectError(it.Apply(group("Arista 7060", 2)), "No switch type is named", `"Arista 7060X"`)
	it.Converge(group(" arista 7060x", 2) + `location_entry_type = "stackingmemberid"`)
	uri, arista := it.URI(), env.URI(simulator.SwitchTypesPath, "Arista 7060X")
	it.ExpectNoChanges(group(arista, 2))

	env.Sim.Edit(uri, func(doc simulator.Document) {
		template, _ := doc["switchMapTemplate"].(simulator.Document)
		switches, _ := template["switchMapEntryTemplates"].([]any)
		slices.Reverse(switches)
	})
	writes := env.Writes()
	if it.Converge(group("Arista 7060X", 2) + acctest.Block("timeouts", `update = "7m"`)); len(writes()) > 0 {
		t.Errorf("another order of the switches brought %q", writes())
	}
	it.Converge(group("Arista 7060X", 1))
	env.Expect(env.Get(uri), acctest.Want{entries + ".#": "1", entries + ".0.logicalLocation.locationEntries.0.relativeValue": "1", entries + ".0.permittedSwitchTypeUri": arista})
	env.ExpectError(it.Apply(group("Arista 7060X", 3)), "from 1 to 2 switches")

	if it.Converge(group("Cisco Nexus 56xx", 1)); it.URI() == uri {
		t.Error("another switch type did not replace the group")
	}
	env.Expect(it.State(), acctest.Want{"switch_type_uri": env.URI(simulator.SwitchTypesPath, "Cisco Nexus 56xx")})
}
