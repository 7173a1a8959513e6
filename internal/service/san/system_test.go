package san_test

import (
	"net/http"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const (
	arrayAddress = "198.51.100.11"
	array        = "hostname = \"" + arrayAddress + "\"\nfamily = \"StoreServ\"\nusername = \"3paradm\"\npassword = \"array-secret\"\n"
)

func managedPool(name string) string { return block("managed_pool", argument("name", name)) }

func domain(name string) string {
	return block("storage_system_device_specific_attributes", argument("managed_domain", name))
}

func TestOneApplyLeavesPoolsUsable(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		config string
		pools  []string
	}{
		"all pools":       {array + domain("NO DOMAIN"), []string{"CPG-SSD", "CPG-FC"}},
		"one, as typed":   {edited(array, "StoreServ", "storeserv ") + managedPool(" cpg-fc"), []string{"CPG-FC"}},
		"another domain":  {array + domain("testdomain"), []string{"CPG-Test"}},
		"a pool's domain": {array + managedPool("CPG-Test"), []string{"CPG-Test"}},
		"Nimble":          {edited(array, "StoreServ", "Nimble"), []string{"default"}},
		"Primera":         {edited(array, "StoreServ", "Primera") + managedPool("CPG-SSD"), []string{"CPG-SSD"}},
		"Alletra 9000":    {edited(array, "StoreServ", "alletra9000") + domain("TestDomain"), []string{"CPG-Test"}},
		"Alletra 6000":    {edited(array, "StoreServ", "Alletra6000"), []string{"default"}},
		"StoreVirtual":    {edited(array, "StoreServ", "StoreVirtual"), []string{"default"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, stayDiscovered := range []bool{false, true} {
				env := acctest.New(t, simulator.Options{Frames: 1, Switches: simulator.Switches{PoolsStayDiscovered: stayDiscovered}})
				it := env.Resource(systemType)
				env.ExpectSuccess(it.Apply(c.config))
				env.Expect(it.State(), want{"state": "Managed"})
				uris := it.State().Object("pool_uris")
				if len(uris) != len(c.pools) {
					t.Errorf("the pools are %v, want %q", uris, c.pools)
				}
				for _, pool := range c.pools {
					env.Resource(volumeType).Converge(argument("name", pool) + argument("storage_pool_uri", uris.String(pool)))
				}
				it.ExpectNoChanges(c.config)
			}
		})
	}
}

func TestSlipsInASystemNameTheChoices(t *testing.T) {
	t.Parallel()
	for config, phrases := range map[string][]string{
		array + managedPool("CPG-SDD"):                              {`"CPG-SDD"`, `"CPG-SSD", "CPG-FC"`},
		array + managedPool("CPG-SSD") + managedPool("CPG-Test"):    {"pools of several domains"},
		edited(array, "StoreServ", "Nimble") + domain("NO DOMAIN"):  {"Nimble has no domains"},
		array + domain("Test"):                                      {`no domain "Test"`, "TestDomain"},
		array + block("ports", `name = "9:9:9"`, `mode = "Ignore"`): {`no port "9:9:9"`, `"0:1:1"`},
		array + block("ports", `mode = "Ignore"`):                   {"Port without a name"},
		edited(array, arrayAddress, simulator.SilentAddress):        {"cannot reach"},
		edited(array, `family = "StoreServ"`, ""):                   {"needs family"},
		edited(array, `password = "array-secret"`, ""):              {"needs password"},
		array + `uri = "/rest/storage-systems/TXQ1"`:                {"Remove uri"},
		edited(array, arrayAddress, simulator.StorageSystemAddress): {"import {"},
	} {
		env := acctest.New(t, simulator.Options{Frames: 1})
		it := env.Resource(systemType)
		env.ExpectError(it.Apply(config), phrases...)
		// The domain is chosen for good, so it must still be open.
		if doc := env.Doc(simulator.StorageSystemsPath, arrayAddress); doc != nil {
			env.Expect(doc, want{"state": "Connected", "uri": it.URI()})
			it.Converge(array + domain("NO DOMAIN"))
		}
	}
}

func TestDomainCannotChange(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(systemType)
	it.Converge(array + domain("NO DOMAIN"))
	env.ExpectError(it.Plan(array+domain("TestDomain")).Diagnostics, `"NO DOMAIN"`, "cannot change")
}

func TestDomainIsNotGuessedAndCanBeChosenLater(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(systemType)
	env.ExpectWarning(it.Converge(array), "not managed yet", `"NO DOMAIN" "TestDomain"`)
	env.Expect(env.Get(it.URI()), want{"state": "Connected", "deviceSpecificAttributes.managedDomain": "null"})

	it.Converge(array + domain("TestDomain"))
	env.Expect(it.State(), want{"state": "Managed", "pool_uris.CPG-Test": env.URI(simulator.StoragePoolsPath, "CPG-Test")})
	env.ExpectSuccess(it.Destroy())
}

func TestArrayThatReportsNoDomainsIsManaged(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, simulator.Options{Frames: 1, Switches: simulator.Switches{NoDomainsAfterStoreServ: true}})
	it := env.Resource(systemType)
	it.Converge(edited(array, "StoreServ", "AlletraMP"))
	env.Expect(it.State(), want{"state": "Managed", "pool_uris.default": env.URI(simulator.StoragePoolsPath, "default")})
}

func TestPortThatIsNoLongerManagedLosesItsNetwork(t *testing.T) {
	env := newEnv(t)
	it, config := env.Resource(systemType), array+managedPool("CPG-SSD")
	it.Converge(config + block("ports", `name = "0:1:1"`, `mode = "Managed"`, argument("expected_network_uri", env.FibreChannel("a"))))
	it.Converge(config + block("ports", `name = "0:1:1"`, `mode = "Ignore"`))
	env.Expect(env.LastBody(http.MethodPut, it.URI()), want{"ports.name=0:1:1.expectedNetworkUri": "absent"})
}

func TestDeclaredPoolIsManagedAgainAndRemovedBlocksChangeNothing(t *testing.T) {
	env := newEnv(t)
	port := func(name string) string { return block("ports", argument("name", name), `mode = "Ignore"`) }
	it, config := env.Resource(systemType), array+managedPool("CPG-SSD")+managedPool("CPG-FC")+port("0:1:1")+port("1:1:1")
	it.Converge(config)
	pool := env.URI(simulator.StoragePoolsPath, "CPG-FC")
	env.Change(pool, func(doc jsondoc.Object) { doc["isManaged"] = false })
	it.Converge(config)
	env.Expect(env.Get(pool), want{"isManaged": "true"})

	unwritten := watchWrites(t, env)
	it.Converge(array + managedPool("CPG-SSD") + port("0:1:1"))
	it.Converge(array)
	unwritten()
	env.Expect(env.Get(it.URI()), want{"ports.name=1:1:1.mode": "Ignore"})
}

func TestSystemWithVolumesIsNotRemoved(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(systemType)
	env.ExpectSuccess(it.Import(simulator.StorageSystemName))
	kept := watchData(t, env)
	env.ExpectError(it.Destroy(), simulator.SharedVolumeName, "stays in state")
	kept()
}

func TestSystemTakesANewAddress(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(systemType)
	it.Converge(array)
	uri := it.URI()
	it.Converge(edited(array, arrayAddress, "Array-2.example.com"))
	env.Expect(it.State(), want{"uri": uri, "id": "Array-2.example.com"})
	env.Expect(env.Get(uri), want{"hostname": "Array-2.example.com"})
}

func TestCredentialsBlockOverrulesTheTopLevelLogin(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(systemType)
	config := array + block("credentials", `username = "edit"`, `password_wo = "block-secret"`, "password_wo_version = 1")
	env.ExpectWarning(it.Converge(config), "credentials.username, which wins")
	it.Converge(config + `description = "Edited"`)
	env.Expect(env.Get(it.URI()), want{"credentials.username": "edit", "description": "Edited"})
	if got := env.Sim.DeviceSecret(it.URI(), "password"); got != "block-secret" {
		t.Errorf("the appliance has the password %q", got)
	}
}

func TestWriteOnlySecretsAreSentOnlyWithANewVersion(t *testing.T) {
	t.Parallel()
	const (
		system = "hostname = \"array-2\"\nfamily = \"StoreServ\"\n"
		cisco  = "provider_display_name = \"Cisco\"\nhostname = \"switch\"\nsnmp_username = \"ov\"\nsnmp_auth_level = \"AUTHPRIV\"\n"
	)
	writeOnly := func(name string) string { return name + "_wo = \"first-secret\"\n" + name + "_wo_version = 1\n" }
	for name, c := range map[string]struct{ typeName, config, edit, field string }{
		"system":      {systemType, system + "username = \"a\"\n" + writeOnly("password"), `description = "Edited"`, "password"},
		"credentials": {systemType, system + block("credentials", `username = "a"`, writeOnly("password")), `description = "Edited"`, "password"},
		"manager":     {managerType, edited(brocade, `password = "switch-secret"`, writeOnly("password")), "use_https = false", "Password"},
		"SNMP auth":   {managerType, cisco + writeOnly("snmp_auth_password"), "snmp_port = 1161", "SnmpAuthString"},
		"SNMP priv":   {managerType, cisco + writeOnly("snmp_priv_password"), "snmp_port = 1161", "SnmpPrivString"},
	} {
		t.Run(name, func(t *testing.T) {
			env := newEnv(t)
			it := env.Resource(c.typeName)
			expect := func(config, secret string) {
				t.Helper()
				it.Converge(config)
				if got := env.Sim.DeviceSecret(it.URI(), c.field); got != secret || strings.Contains(acctest.At(it.State(), ""), "-secret") {
					t.Errorf("the appliance has %q, want %q, and state is %v", got, secret, it.State())
				}
			}
			expect(c.config, "first-secret")
			second := edited(c.config, "first-secret", "second-secret") + c.edit
			expect(second, "first-secret")
			if env.LastBody(http.MethodPut, it.URI()) == nil {
				t.Error("the edit was not sent")
			}
			expect(edited(second, "version = 1", "version = 2"), "second-secret")
		})
	}
}

func TestPoolsOfOneNameAreToldApartByTheirSystem(t *testing.T) {
	env := newEnv(t)
	first, second := env.Resource(systemType), env.Resource(systemType)
	first.Converge(array + managedPool("CPG-SSD"))
	second.Converge(edited(array, arrayAddress, "array-3") + managedPool("CPG-SSD"))

	it, config := env.Resource(poolType), "name = \"cpg-fc \"\nis_managed = true\n"
	env.ExpectError(it.Apply(config), "more than one", "Set storage_system_uri")
	config += argument("storage_system_uri", second.URI()+"/")
	env.ExpectError(it.Apply(edited(config, "cpg-fc", "cpg")), `is named "cpg`, `"CPG-FC"`)
	it.Converge(config)
	env.Expect(env.Get(it.URI()), want{"name": "CPG-FC", "storageSystemUri": second.URI(), "isManaged": "true"})

	found, diagnostics := env.Lookup(poolType, argument("name", "CPG-FC")+argument("storage_system_uri", first.URI()))
	env.ExpectSuccess(diagnostics)
	env.Expect(found, want{"is_managed": "false"})

	unwritten := watchWrites(t, env)
	it.Converge(edited(config, "cpg-fc", "CPG-SSD"))
	env.Expect(it.State(), want{"uri": second.State().Object("pool_uris").String("CPG-SSD")})
	env.ExpectSuccess(it.Destroy())
	unwritten()
}
