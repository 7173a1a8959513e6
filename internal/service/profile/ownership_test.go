package profile_test

import (
	"fmt"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const (
	connectionsAt = "connectionSettings.connections."
	iloAt         = "managementProcessor.mpSettings."
)

func addConnectionOutside(env *acctest.Env, uri string, id int, network string) {
	env.Change(uri, func(doc jsondoc.Object) {
		settings := doc.Object("connectionSettings")
		settings.SetObjects("connections", append(settings.Objects("connections"),
			env.JSON(`{"id": %d, "name": "outside-%[1]d", "functionType": "Ethernet", "networkUri": %[2]q}`, id, network)))
	})
}

func TestUpdateKeepsAddressesAndDisks(t *testing.T) {
	for name, switches := range map[string]simulator.Switches{"initialize is cleared": {}, "initialize stays true": {KeepInitialize: true}} {
		t.Run(name, func(t *testing.T) {
			env := newEnv(t, switches)
			a, b := env.Ethernet("a", 10), env.Ethernet("b", 20)
			disks := storage(acctest.BootMirror, acctest.JBOD(1, "one", 2, ""), acctest.JBOD(2, "two", 2, ""))
			it := env.Resource(profileType)
			it.Converge(web + disks + connections(connection(1, "a", a, ""), connection(2, "b", b, "")))
			env.Expect(env.LastBody("POST", profiles), want{"localStorage.controllers.0.initialize": "true"})
			before, kept := env.Get(it.URI()), watchData(t, env)

			config := web + `description = "edited"` + disks + connections(connection(2, "renamed", a, `requested_mbps = "1000"`))
			mac := acctest.At(before, connectionsAt+"id=2.mac")
			env.Expect(it.Plan(config).Planned(), want{"connection_settings.0.connections.0.mac": mac, "uri": it.URI(), "etag": acctest.Unknown})
			it.Converge(config)

			env.Expect(env.LastBody("PUT", profiles), want{"localStorage.controllers.0.initialize": "false"})
			const jbod = "localStorage.sasLogicalJBODs.id=2.sasLogicalJBODUri"
			env.Expect(env.Get(it.URI()), want{connectionsAt + "#": "1", connectionsAt + "0.mac": mac, connectionsAt + "0.name": "renamed", jbod: acctest.At(before, jbod)})
			env.Expect(it.State(), want{"local_storage.0.controller.0.initialize": "true"})
			kept()
		})
	}
}

func TestInheritedInitializeIsNotSentAgain(t *testing.T) {
	env := newEnv(t, simulator.Switches{KeepInitialize: true})
	addTemplate(env, storage(acctest.BootMirror))
	it := env.Resource(profileType)
	it.Converge(web + `template = "base"`)
	kept := watchData(t, env)
	it.Converge(web + "template = \"base\"\ndescription = \"edited\"")

	// Declaring the inherited controller gives no order either.
	writes := env.Writes()
	env.ExpectWarning(it.Converge(web+"template = \"base\"\ndescription = \"edited\""+storage(acctest.BootMirror)), "a one-off order is not sent", "controller[Embedded].initialize")
	acctest.ExpectWrites(t, writes())
	kept()
}

func TestElementsWithoutATemplate(t *testing.T) {
	env := newEnv(t)
	network := env.Ethernet("a", 10)
	one, two := connection(1, "one", network, ""), connection(2, "two", network, "")
	it := env.Resource(profileType)
	count := func(n int) {
		t.Helper()
		env.Expect(env.Get(it.URI()), want{connectionsAt + "#": fmt.Sprint(n)})
	}

	it.Converge(web)
	addConnectionOutside(env, it.URI(), 7, network)
	it.ExpectNoChanges(web)

	// It was there before the list was declared, so it is kept for good.
	it.Converge(web + connections(one, two))
	it.Converge(web + connections(one))
	count(2)

	// One that is added to a list that we own is drift.
	addConnectionOutside(env, it.URI(), 8, network)
	it.Converge(web + connections(one))
	env.Expect(env.Get(it.URI()), want{connectionsAt + "id=8": "absent", connectionsAt + "id=7.name": "outside-7"})

	writes := env.Writes()
	env.ExpectWarning(it.Converge(web), "removed blocks stay on the appliance", "connection_settings")
	acctest.ExpectWrites(t, writes())

	it.Converge(web + connections(one))
	it.Converge(web + connections())
	count(1)
	it.Converge(web + connections(block("connections")))
	count(0)
	env.Expect(env.LastBody("PUT", profiles), want{"connectionSettings.connections": "[]"})
}

func TestElementsWithATemplate(t *testing.T) {
	env := newEnv(t)
	network := env.Ethernet("a", 10)
	addTemplate(env, connections(connection(1, "one", network, ""), connection(2, "two", network, ""))+block("boot_mode", `mode = "UEFI"`))
	linked := web + "template = \"base\"\n"
	it := env.Resource(profileType)
	it.Converge(linked + connections(block("connections", "id = 2", `requested_mbps = "1000"`), connection(3, "three", network, "")))
	env.Expect(env.Get(it.URI()), want{connectionsAt + "#": "3", connectionsAt + "id=2.name": "two", connectionsAt + "id=2.requestedMbps": "1000", "bootMode.mode": "UEFI"})

	addConnectionOutside(env, it.URI(), 7, network)
	env.ExpectWarning(it.Converge(linked+connections(connection(4, "four", network, ""))), "stay on the appliance", "connections[2]")
	env.Expect(env.Get(it.URI()), want{connectionsAt + "id=2.requestedMbps": "1000", connectionsAt + "id=3": "absent", connectionsAt + "id=7.id": "7"})

	// What the template gave does not become drift when the link goes.
	it.Converge(web + `template = ""` + connections(connection(4, "four", network, "")))
	env.Expect(env.Get(it.URI()), want{"serverProfileTemplateUri": "null", connectionsAt + "#": "4"})
}

func TestSavedPlanDeletesOnlyWhatItShows(t *testing.T) {
	env := newEnv(t)
	network := env.Ethernet("a", 10)
	it := env.Resource(profileType)
	it.Converge(web + connections(connection(1, "one", network, ""), connection(2, "two", network, "")))
	plan := it.Plan(web + connections(connection(1, "one", network, "")))
	addConnectionOutside(env, it.URI(), 7, network)
	env.ExpectSuccess(plan.Apply())
	env.Expect(env.Get(it.URI()), want{connectionsAt + "id=2": "absent", connectionsAt + "id=7.name": "outside-7"})
}

func TestConnectionsWithoutKeys(t *testing.T) {
	env := newEnv(t)
	a, b := env.Ethernet("a", 10), env.Ethernet("b", 20)
	on := func(network, more string) string {
		return block("connections", fmt.Sprintf("network_uri = %q", network), more)
	}
	it := env.Resource(profileType)
	it.Converge(web + connections(on(a, ""), on(b, "")))
	mac := acctest.At(env.Get(it.URI()), connectionsAt+"networkUri="+b+".mac")

	it.Converge(web + connections(on(b, `requested_mbps = "1000"`)))
	env.Expect(env.Get(it.URI()), want{connectionsAt + "#": "1", connectionsAt + "0.mac": mac, connectionsAt + "0.requestedMbps": "1000"})
}

func TestILOSettingsAreRemovedAndUnknownOnesKept(t *testing.T) {
	env := newEnv(t)
	account := func(name string) string {
		return block("local_accounts", fmt.Sprintf("user_name = %q\ndisplay_name = %[1]q\npassword = \"Secret-%[1]s\"", name))
	}
	ilo := func(settings ...string) string {
		return block("management_processor", block("mp_settings", settings...))
	}
	it := addTemplate(env, ilo(block("ilo_host_name", `hostname = "a"`), account("one"), account("two")))
	env.Sim.Edit(it.URI(), func(doc simulator.Document) {
		section, _ := doc["managementProcessor"].(simulator.Document)
		settings, _ := section["mpSettings"].([]any)
		section["mpSettings"] = append(settings, simulator.Document{"settingType": "SecurityDashboard", "args": simulator.Document{"strict": true}})
	})
	it.Converge(`name = "base"` + acctest.Blade + ilo(account("two")))
	env.Expect(env.Get(it.URI()), want{
		iloAt + "settingType=Hostname": "absent", iloAt + "settingType=SecurityDashboard.args.strict": "true",
		iloAt + "settingType=LocalAccounts.args.localAccounts.#": "1",
	})
}

func TestIgnoredRemovalIsNotCarriedOut(t *testing.T) {
	env := newEnv(t)
	config := func(description string, parts ...string) string {
		return resourceBlock(profileType, "it", web+fmt.Sprintf("description = %q", description)+storage(parts...)+block("lifecycle", "ignore_changes = [local_storage]"))
	}
	cli := env.CLI(t, config("a", acctest.BootMirror, acctest.JBOD(1, "data", 2, "")))
	env.ExpectSuccess(cli.Apply())
	kept := watchData(t, env)
	cli.Configure(config("b", block("controller", `device_slot = "Embedded"`)))
	env.ExpectSuccess(cli.Apply())
	env.Expect(env.Doc(profiles, "web"), want{"description": "b", "localStorage.sasLogicalJBODs.#": "1"})
	cli.ExpectNoChanges()
	kept()
}

// The same apply makes what the profile refers to, and decides its blocks.
func TestAccUnknownBlocksAndKeys(t *testing.T) {
	env := newEnv(t)
	config := func(count int) string {
		return resourceBlock("oneview_ethernet_network", "it", "name = \"a\"\nvlan_id = 10") +
			resourceBlock("terraform_data", "ids", fmt.Sprintf("input = range(1, %d)", count+1)) +
			resourceBlock(profileType, "it", web+connections(`
				dynamic "connections" {
				  for_each = terraform_data.ids.output
				  content {
				    id          = connections.value
				    network_uri = oneview_ethernet_network.it.uri
				  }
				}`)+block("bios_option", block("overridden_settings", `id = "AdminName"`, "value = terraform_data.ids.id")))
	}
	cli := env.CLI(t, config(3))
	env.ExpectSuccess(cli.Apply())
	mac := acctest.At(env.Doc(profiles, "web"), connectionsAt+"id=2.mac")
	cli.Configure(config(2))
	env.ExpectSuccess(cli.Apply())
	env.Expect(env.Doc(profiles, "web"), want{connectionsAt + "#": "2", connectionsAt + "id=2.mac": mac})
	cli.ExpectNoChanges()
}
