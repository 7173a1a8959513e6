package provider_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const (
	editedDescription = "\ndescription = \"Edited\""
	logicalDrivesNode = "localStorage.controllers[0].logicalDrives"
)

func always() bool { return true }

// newInheritingProfile has a connection and a logical drive that only its template declares.
func newInheritingProfile(env *acctest.Env) (it *acctest.Resource, config string) {
	connection := acctest.Block("connections", "id = 1", fmt.Sprintf("network_uri = %q", env.Ethernet("web", 10)))
	env.ExpectSuccess(env.Resource("oneview_server_profile_template").Apply(`name = "base"` + acctest.Blade +
		acctest.Block("connection_settings", connection) + acctest.Block("local_storage", acctest.BootMirror)))
	it = env.Resource("oneview_server_profile")
	config = fmt.Sprintf("name = %q\ntemplate = \"base\"\nhardware_name = %q\n", subject, sweptServer)
	it.Converge(config)
	return it, config
}

func expectGapRefused(t *testing.T, env *acctest.Env, plan *acctest.Plan, key string) {
	t.Helper()
	env.ExpectSuccess(plan.Diagnostics)
	writes := env.Writes()
	diagnostics := plan.Apply()
	env.ExpectError(diagnostics, key, "Refresh the", "import")
	if strings.Contains(diagnostics.Errors(), "allow_data_loss") {
		t.Errorf("the advice is to give consent:\n%s", diagnostics.Errors())
	}
	acctest.ExpectWrites(t, writes())
}

func TestGapWarnsInThePlanAndStopsTheWrite(t *testing.T) {
	t.Parallel()
	for _, d := range []damage{
		{node: "connectionSettings", harm: madeAbsent},
		{node: "connectionSettings.connections", harm: madeNull},
		{node: "localStorage", harm: madeNull},
		{node: logicalDrivesNode, harm: madeNull},
	} {
		t.Run(d.node, func(t *testing.T) {
			env := acctest.New(t).WithoutTLS()
			it, config := newInheritingProfile(env)
			key, before := d.node[strings.LastIndex(d.node, ".")+1:], env.Get(it.URI())
			earlier := it.Plan(config + editedDescription)
			d.uri = it.URI()
			mend := d.inject(env.Sim, always)
			expectGapRefused(t, env, earlier, key)

			for range 2 { // a second refresh must not forget what the first knew
				env.ExpectWarning(it.Refresh(), subject, "the reply lacks", key)
			}
			it.ExpectNoChanges(config)
			expectGapRefused(t, env, it.Plan(config+editedDescription), key)
			expectGapRefused(t, env, it.Plan(config+editedDescription+"\nallow_data_loss = true"), key)

			mend()
			it.Converge(config + editedDescription)
			mac := before.Object("connectionSettings").Objects("connections")[0].String("mac")
			env.Expect(env.Get(it.URI()), acctest.Want{"description": "Edited", "connectionSettings.connections.0.mac": mac})
		})
	}
}

func TestImportAcceptsWhatIsReallyGone(t *testing.T) {
	t.Parallel()
	env := acctest.New(t).WithoutTLS()
	it, config := newInheritingProfile(env)
	env.Sim.Edit(it.URI(), func(doc simulator.Document) { membersOf(doc["connectionSettings"])["connections"] = nil })
	expectGapRefused(t, env, it.Plan(config+editedDescription), "connections")

	again := env.Resource("oneview_server_profile")
	env.ExpectSuccess(again.Import(it.URI()))
	env.ExpectSuccess(again.Apply(config + editedDescription))
	env.Expect(env.Get(it.URI()), acctest.Want{"description": "Edited"})
}

// nullEmptyLists answers as an appliance that has null for an empty list.
func nullEmptyLists(doc simulator.Document) {
	visitNodes(doc, "", func(_ string, value jsondoc.Value) {
		for key, member := range membersOf(value) {
			if list, ok := member.(jsondoc.Array); ok && len(list) == 0 {
				membersOf(value)[key] = nil
			}
		}
	})
}

func TestNullThatHasACauseIsNoGap(t *testing.T) {
	t.Parallel()
	bios := acctest.Block("bios_option", acctest.Block("overridden_settings", `id = "WorkloadProfile"`, `value = "Custom"`))
	for name, clear := range map[string]func(*acctest.Env, *acctest.Resource, string){
		"we emptied it": func(env *acctest.Env, it *acctest.Resource, config string) {
			env.ExpectSuccess(it.Apply(config + acctest.Block("bios_option", "manage_bios = true")))
		},
		"it was switched off in OneView": func(env *acctest.Env, it *acctest.Resource, _ string) {
			env.Change(it.URI(), func(doc jsondoc.Object) {
				doc["bios"] = jsondoc.Object{"manageBios": false, "overriddenSettings": jsondoc.Array{}}
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			env := acctest.New(t).WithoutTLS()
			it, config := env.Resource("oneview_server_profile_template"), `name = "subject"`+acctest.Blade
			it.Converge(config + bios)
			env.Sim.Inject(simulator.Fault{Path: it.URI(), RewriteReply: nullEmptyLists})
			clear(env, it, config)
			if warnings := it.Refresh().Warnings(); warnings != "" {
				t.Errorf("the refresh warns:\n%s", warnings)
			}
			it.Converge(config + bios + editedDescription)
		})
	}
}

func TestGapInALinkedDocumentIsNotSentBack(t *testing.T) {
	t.Parallel()
	env := acctest.New(t).WithoutTLS()
	config := func(typical int) string {
		return "name = \"subject\"\nvlan_id = 10" + acctest.Block("bandwidth", fmt.Sprint("typical_bandwidth = ", typical))
	}
	it := env.Resource("oneview_ethernet_network")
	it.Converge(config(1000))
	damage{uri: env.Get(it.URI()).String("connectionTemplateUri"), node: "bandwidth", harm: madeNull}.inject(env.Sim, always)
	env.ExpectWarning(it.Refresh(), "the reply lacks bandwidth")
	it.ExpectNoChanges(config(1000))
	expectGapRefused(t, env, it.Plan(config(2000)), "bandwidth")
}

func TestEarlierStateIsProtectedAtOnce(t *testing.T) {
	t.Parallel()
	forgetHeld := func(holding ...string) func(*acctest.Env, *acctest.Resource) {
		return func(_ *acctest.Env, it *acctest.Resource) {
			it.EditPrivate(func(memory jsondoc.Object) {
				delete(memory, "held")
				memory["holding"] = holding
			})
		}
	}
	asLegacy := func(env *acctest.Env, it *acctest.Resource) {
		state := it.State()
		delete(state, "managed_blocks")
		attributes, err := json.Marshal(state)
		if err != nil {
			t.Error(err)
		}
		env.ExpectSuccess(it.Load(attributes))
	}
	for name, c := range map[string]struct {
		age       func(*acctest.Env, *acctest.Resource)
		node      string
		inherited bool
	}{
		"12.0, from holding": {forgetHeld("localStorage.controllers"), "localStorage.controllers", true},
		"12.0, from state":   {forgetHeld("localStorage.controllers"), logicalDrivesNode, false},
		"legacy":             {asLegacy, logicalDrivesNode, false},
	} {
		t.Run(name, func(t *testing.T) {
			env := acctest.New(t).WithoutTLS()
			it, config := env.Resource("oneview_server_profile"), smallProfile
			if c.inherited {
				it, config = newInheritingProfile(env)
			}
			it.Converge(config)
			c.age(env, it)
			damage{uri: it.URI(), node: c.node, harm: madeNull}.inject(env.Sim, always)
			expectGapRefused(t, env, it.Plan(config+editedDescription), c.node[strings.LastIndex(c.node, ".")+1:])
		})
	}
}

func TestOnlyAGapInStorageCountsAsDataInADestroy(t *testing.T) {
	t.Parallel()
	env := acctest.New(t).WithoutTLS()
	it, _ := newInheritingProfile(env)
	for node, isData := range map[string]bool{"localStorage": true, "connectionSettings": false} {
		mend := damage{uri: it.URI(), node: node, harm: madeNull}.inject(env.Sim, always)
		planned := it.PlanDestroy().Diagnostics
		said := planned.Errors() + planned.Warnings()
		if acctest.Words("whatever is in").MatchString(said) != isData {
			t.Errorf("without %s, the plan says:\n%s", node, said)
		}
		mend()
	}
}
