package appliance_test

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const vault = "enabled = true\nserver = \"vault\"\nhost_key = \"ssh-rsa AAAA\\n\"\nusername = \"backup\"\n"

func TestSettingsKeepTheirWriteOnlyPassword(t *testing.T) {
	t.Parallel()
	const secret = "password_wo = \"their-secret\"\npassword_wo_version = 1\n"
	for typeName, c := range map[string]struct{ uri, body string }{
		"oneview_email_settings":  {simulator.EmailPath, "sender_address = \"a@example.com\"\nsmtp_port = "},
		"oneview_appliance_proxy": {simulator.ProxyPath, "server = \"proxy\"\nusername = \"a\"\nport = "},
		"oneview_backup_schedule": {simulator.BackupSchedulePath, vault + "port = "},
	} {
		env := acctest.New(t)
		it := env.Resource(typeName)
		it.Converge(secret + c.body + "25")
		if warnings := it.Converge(secret + c.body + "26").Warnings(); warnings != "" || env.Sim.SecretAt(c.uri) != "their-secret" {
			t.Errorf("%s has left the password %q, with the warnings:\n%s", typeName, env.Sim.SecretAt(c.uri), warnings)
		}
		if typeName != "oneview_email_settings" {
			env.ExpectError(it.Plan(c.body+"27").Diagnostics, "needs the password with every change")
		}
	}
}

func TestSettingsAreTurnedOff(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	proxy, schedule := env.Resource("oneview_appliance_proxy"), env.Resource("oneview_backup_schedule")
	proxy.Converge("server = \"proxy\"\nport = 3128\nusername = \"a\"\npassword = \"proxy-secret\"")
	schedule.Converge(vault + "password = \"vault-secret\"\ninterval = \"daily\"\ntime = \"2:30\"")
	env.ExpectError(proxy.Plan("server = \"\"\nport = 3128").Diagnostics, "need a server")
	writes := env.Writes()
	proxy.Converge(`server = ""`)
	schedule.Converge("enabled = false")
	acctest.ExpectWrites(t, writes(), "DELETE "+simulator.ProxyPath, "PUT "+simulator.BackupSchedulePath)
	env.Expect(proxy.State(), want{"port": "null", "username": "null"})
	env.Expect(env.Get(simulator.BackupSchedulePath), want{"enabled": "false", "scheduleInterval": "DAILY", "scheduleTime": "02:30"})
}

func TestAlertFiltersOfOthersStay(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	env.Create(simulator.EmailPath, `{"senderEmailAddress": "a@example.com",
		"alertEmailFilters": [{"filterName": "Remote Support", "emails": ["b@example.com"], "scopeQuery": ""}]}`)
	it := env.Resource("oneview_email_settings")
	for _, query := range []string{"status:critical", "status:warning"} {
		it.Converge(acctest.Block("alert_filter", `name = "ours"`, `recipients = ["c@example.com"]`, fmt.Sprintf("query = %q", query)))
		env.Expect(env.Get(simulator.EmailPath), want{"alertEmailFilters.#": "2", "alertEmailFilters.filterName=ours.displayFilter": query})
	}
	it.Converge("")
	env.Expect(env.Get(simulator.EmailPath), want{"alertEmailFilters.#": "1", "alertEmailFilters.0.filterName": "Remote Support"})
}

func TestNameServersAreNotSentWithoutTheAddresses(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it := env.Resource("oneview_appliance_network")
	it.Converge(`ipv4_name_servers = ["198.51.100.53"]`)
	plan, writes := it.Plan(`ipv4_name_servers = ["198.51.100.54"]`), env.Writes()
	for _, key := range strings.Fields("interfaceName macAddress hostname ipv4Type virtIpv4Addr app1Ipv4Addr app2Ipv4Addr ipv4Subnet ipv4Gateway") {
		mend := env.Sim.Inject(simulator.Fault{Path: simulator.ApplianceNetworkPath, Rewrite: func(doc simulator.Document) {
			networks, _ := doc["applianceNetworks"].([]any)
			own, _ := networks[0].(simulator.Document)
			own[key] = nil
		}})
		env.ExpectError(plan.Apply(), "reply lacks", "it was not sent")
		mend()
	}
	acctest.ExpectWrites(t, writes())
}

func TestLicenseIsReplacedOnlyForAnotherKey(t *testing.T) {
	t.Parallel()
	const key, other = `license_key = "AAAA BBBB CCCC DDDD"`, `license_key = "EEEE FFFF GGGG HHHH"`
	env := acctest.New(t)
	it, imported := env.Resource("oneview_license"), env.Resource("oneview_license")
	it.Converge(`license_key = " AAAA BBBB\r\nCCCC  DDDD\n"`)
	uri, writes := it.URI(), env.Writes()
	it.Converge(key)
	it.Converge("license_key_wo = \"AAAA BBBB CCCC DDDD\"\nlicense_key_wo_version = 1")
	it.Converge(key)
	env.ExpectSuccess(imported.Import(path.Base(uri)))
	env.ExpectError(imported.Apply(other), "has another key")
	imported.Converge(key)
	acctest.ExpectWrites(t, writes())

	read, diagnostics := env.Lookup("oneview_rest", fmt.Sprintf("path = %q", uri))
	if env.ExpectSuccess(diagnostics); strings.Contains(fmt.Sprint(read), "BBBB") {
		t.Errorf("a data source shows the key: %v", read)
	}
	it.Converge(other)
	acctest.ExpectWrites(t, writes(), "DELETE "+uri, "POST "+simulator.LicensesPath)
	env.Sim.Edit(it.URI(), func(doc simulator.Document) { doc["nodes"] = []any{simulator.Document{"nodeName": "db-01"}} })
	env.ExpectError(it.Destroy(), "assigned to a resource", "stays in state")
}

func TestBackupReachesTheServerOrSaysSo(t *testing.T) {
	t.Parallel()
	acctest.NeedsTerraform(t, "1.14")
	env := acctest.New(t)
	cli, writes := env.CLI(t, acctest.ReadFile(t, "../../../examples/actions/oneview_backup/action.tf")), env.Writes()
	invoke := func(label string) acctest.Diagnostics { return cli.Apply("-invoke=action.oneview_backup." + label) }
	env.ExpectError(invoke("now"), "No server is enabled", "keep_local")
	env.ExpectSuccess(invoke("local"))
	acctest.ExpectWrites(t, writes(), "POST "+simulator.BackupsPath)

	env.Resource("oneview_backup_schedule").Converge(vault + `password = "vault-secret"`)
	writes()
	env.ExpectSuccess(invoke("now"))
	acctest.ExpectWrites(t, writes(), "POST "+simulator.BackupsPath, http.MethodPut+" "+env.List(simulator.BackupsPath)[0].String("saveUri"))
	env.Sim.SetDevicePassword("vault", "another")
	env.ExpectError(invoke("now"), "has not reached the server", "refused the user name or password")
}
