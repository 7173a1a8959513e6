package provider_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func importBlock(address, id string) string {
	return acctest.Block("import", "to = "+address, fmt.Sprintf("id = %q", id))
}

// importGenerated imports with generated configuration, which it returns. That
// must plan nothing but the imports, and write nothing.
func importGenerated(t *testing.T, env *acctest.Env, imports map[string]string) string {
	t.Helper()
	var config string
	for address, id := range imports {
		config += importBlock(address, id)
	}
	cli, writes := env.CLI(t, config), env.Writes()
	generating := cli.Run("plan", "-generate-config-out=generated.tf")
	env.ExpectSuccess(generating.Diagnostics)
	applied := cli.Run("apply", "-auto-approve")
	env.ExpectSuccess(applied.Diagnostics)
	if said := generating.Warnings() + applied.Warnings(); acctest.HasTerraform(queryRelease) && strings.Contains(said, "no effect") {
		t.Errorf("the configuration has arguments that do nothing:\n%s", said)
	}
	for address := range imports {
		if applied.Actions[address] != "import" {
			t.Errorf("%s planned %q:\n%s", address, applied.Actions[address], cli.Read("generated.tf"))
		}
	}
	cli.ExpectNoChanges()
	if got := writes(); len(got) > 0 {
		t.Errorf("the import wrote %q", got)
	}
	return cli.Read("generated.tf")
}

func TestAccContractGeneratedConfiguration(t *testing.T) {
	forEachContract(t, func(t *testing.T, typeName string, c contract) {
		env, it, _ := converged(t, typeName, c)
		importGenerated(t, env, map[string]string{typeName + ".it": it.URI()})
	})
}

// runningProfile makes a running profile with a boot drive, a JBOD and two
// connections, over REST. With a template, only the JBOD is its own.
func runningProfile(env *acctest.Env, name, server, network, template string) string {
	doc := env.JSON(`{
		"connectionSettings": {"connections": [
			{"id": 2, "name": "b", "functionType": "Ethernet", "networkUri": %[1]q}, {"id": 1, "name": "a", "functionType": "Ethernet", "networkUri": %[1]q}]},
		"bootMode": {"manageMode": true, "mode": "BIOS"},
		"localStorage": {"controllers": [{"deviceSlot": "Embedded", "mode": "Mixed", "initialize": true,
			"logicalDrives": [{"name": "boot", "raidLevel": "RAID1", "numPhysicalDrives": 2, "bootable": true}]}]}}`, network)
	if template != "" {
		doc = env.Get(template + "/new-profile")
	}
	maps.Copy(doc.Object("localStorage"), env.JSON(`{"sasLogicalJBODs": [{"id": 1, "name": %q, "deviceSlot": "Mezz 1", "numPhysicalDrives": 1,
		"driveMinSizeGB": 3840, "driveMaxSizeGB": 3840, "driveTechnology": "SasSsd"}]}`, name))
	doc["name"], doc["serverHardwareUri"] = name, env.Sim.URI(simulator.HardwarePath, server)
	uri := env.Send("POST", simulator.ProfilesPath, doc)
	env.PowerOn(server)
	return uri
}

func mirrorTemplate(env *acctest.Env, network string) string {
	template := env.Resource("oneview_server_profile_template")
	template.Converge(`name = "base"` + acctest.Blade + acctest.Block("local_storage", acctest.BootMirror) + acctest.Block("boot_mode", `mode = "UEFI"`) +
		acctest.Block("connection_settings", acctest.Block("connections", "id = 1", `port_id = "Auto"`, fmt.Sprintf("network_uri = %q", network))))
	return template.URI()
}

func TestAccImportThirtyRunningProfiles(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, simulator.Options{Switches: simulator.Switches{KeepInitialize: true}})
	network := env.Ethernet("front", 10)
	templates, imports := []string{"", mirrorTemplate(env, network)}, map[string]string{}
	for n := range 30 {
		name := fmt.Sprint("node-", n)
		runningProfile(env, name, simulator.BladeName(n/12+1, n%12+1), network, templates[n%2])
		imports["oneview_server_profile."+name] = name
	}
	generated := importGenerated(t, env, imports)
	// What the template gives is not declared again.
	for text, want := range map[string]int{"sas_logical_jbod {": 30, "controller {": 15, "connection_settings {": 15, "boot_mode {": 15, "firmware {": 0} {
		if got := strings.Count(generated, text); got != want {
			t.Errorf("%q was generated %d times, want %d", text, got, want)
		}
	}
}

func TestImportWithAHandWrittenConfiguration(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	network := env.Ethernet("front", 10)
	uri, markers := runningProfile(env, "db", "Frame1, bay 1", network, ""), env.Sim.DataMarkers()
	imported := env.Resource("oneview_server_profile")
	env.ExpectSuccess(imported.Import("db"))

	one, two := acctest.Block("connections", "id = 1"), acctest.Block("connections", "id = 2")
	wired := acctest.Block("connection_settings", one, two)
	controller := acctest.Block("controller", `device_slot = "Embedded"`, acctest.Block("logical_drives", `name = "boot"`))
	jbod := acctest.Block("sas_logical_jbod", "id = 1")
	disks, bios := acctest.Block("local_storage", controller, jbod), acctest.Block("boot_mode", `mode = "BIOS"`)
	const identity = "name = \"db\"\nallow_data_loss = true\n"

	imported.ExpectNoChanges(`name = "db"` + wired + disks + bios)
	for config, warning := range map[string]string{
		acctest.Block("connection_settings", two, one) + disks + bios: "",
		wired + disks + bios + acctest.Block("firmware"):              "",
		wired + bios: "removed blocks stay on the appliance",
		wired + bios + acctest.Block("local_storage", acctest.BootMirror, jbod): "a one-off order is not sent",
	} {
		it, writes := *imported, env.Writes()
		if said := it.Converge(identity + config).Warnings(); !strings.Contains(said, warning) || warning == "" && said != "" {
			t.Errorf("the warnings are %q, want %q", said, warning)
		}
		if got := writes(); len(got) > 0 {
			t.Errorf("the import wrote %q for:\n%s", got, config)
		}
	}

	env.ExpectError(imported.Plan(`name = "db"`+wired+bios+acctest.Block("local_storage", controller)).Diagnostics, `JBOD "db"`, "it is removed")
	imported.Converge("name = \"db\"\npower_off = \"graceful\"" + acctest.Block("connection_settings", one) + disks + bios)
	env.Expect(env.Get(uri), acctest.Want{"connectionSettings.connections.#": "1"})
	if !maps.Equal(markers, env.Sim.DataMarkers()) {
		t.Error("the data changed")
	}
}

func TestImportOfAProfileThatOnlyInherits(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	template, server := mirrorTemplate(env, env.Ethernet("front", 10)), env.URI(simulator.HardwarePath, "Frame1, bay 1")
	const byName = "name = \"web\"\ntemplate = \"base\"\nhardware_name = \"Frame1, bay 1\""
	env.Resource("oneview_server_profile").Converge(byName)
	imported := env.Resource("oneview_server_profile")
	env.ExpectSuccess(imported.Import("web"))
	for _, config := range []string{byName, `name = "web"`, fmt.Sprintf("name = \"web\"\ntemplate = %q\nhardware_name = %q", template, server)} {
		imported.ExpectNoChanges(config)
	}
}

func TestAccCopyOfAGeneratedProfileHasItsOwnIdentity(t *testing.T) {
	t.Parallel()
	acctest.NeedsTerraform(t, queryRelease)
	env := acctest.New(t)
	network := env.Ethernet("front", 10)
	for n, template := range []string{"", mirrorTemplate(env, network)} {
		name, bay, nextBay := fmt.Sprint("first-", n), simulator.BladeName(1, 2*n+1), simulator.BladeName(1, 2*n+2)
		original := env.Get(runningProfile(env, name, bay, network, template))
		generated := importGenerated(t, env, map[string]string{"oneview_server_profile.it": name})
		if strings.Contains(generated, simulator.BladeTypeName) || strings.Contains(generated, simulator.HardwareTypesPath) {
			t.Errorf("the hardware type is pinned:\n%s", generated)
		}

		cli := env.CLI(t, strings.NewReplacer(name, name+"-copy", bay, nextBay).Replace(generated))
		expectConverges(env, cli)
		copied := env.Doc(simulator.ProfilesPath, name+"-copy")
		for _, path := range []string{
			"serialNumber", "uuid", "iscsiInitiatorName", "connectionSettings.connections.0.mac", "localStorage.sasLogicalJBODs.0.sasLogicalJBODUri",
		} {
			if value := acctest.At(copied, path); value == acctest.At(original, path) {
				t.Errorf("the copy also has the %s %s", path, value)
			}
		}
	}
}

func TestAccUplinkSetOfAGroupIsGeneratedOnce(t *testing.T) {
	t.Parallel()
	acctest.NeedsTerraform(t, queryRelease)
	env := acctest.New(t)
	env.AddUplinkSet("core")
	interconnect := env.URI(simulator.LogicalInterconnectsPath, simulator.LogicalInterconnectName(1))
	env.Send("PUT", interconnect+"/compliance", nil)
	env.AddOwnUplinkSet(simulator.LogicalInterconnectName(1), "own")
	names, diagnostics := found(env.CLI(t, ""), listBlock("oneview_uplink_set", "all"))
	if env.ExpectSuccess(diagnostics); len(env.Names(simulator.UplinkSetsPath)) != 2 || fmt.Sprint(names["all"]) != "[own]" {
		t.Errorf("the query found %q among %q", names, env.Names(simulator.UplinkSetsPath))
	}
}
