package provider_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/acctest/fleet"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const queryRelease = "1.14"

func listBlock(typeName, label string, more ...string) string {
	return acctest.Block(fmt.Sprintf("list %q %q", typeName, label), append(more, "provider = oneview")...)
}

// found runs a query, and returns the sorted names that each block found.
func found(cli *acctest.CLI, query string) (map[string][]string, acctest.Diagnostics) {
	cli.Write("main.tfquery.hcl", query)
	result, names := cli.Run("query"), map[string][]string{}
	for line := range strings.Lines(result.Output) {
		var message struct {
			Found struct {
				Address string
				Name    string `json:"display_name"`
			} `json:"list_resource_found"`
		}
		if json.Unmarshal([]byte(line), &message) == nil && message.Found.Address != "" {
			label := message.Found.Address[strings.LastIndex(message.Found.Address, ".")+1:]
			names[label] = slices.Sorted(slices.Values(append(names[label], message.Found.Name)))
		}
	}
	return names, result.Diagnostics
}

// adoptQueried imports what the folder's query finds, which must change and write
// nothing. It returns how many objects of each type there were.
func adoptQueried(t *testing.T, env *acctest.Env, cli *acctest.CLI) map[string]int {
	t.Helper()
	writes, counts := env.Writes(), map[string]int{}
	env.ExpectSuccess(cli.Run("query", "-generate-config-out=generated.tf").Diagnostics)
	applied := cli.Run("apply", "-auto-approve")
	if env.ExpectSuccess(applied.Diagnostics); strings.Contains(applied.Warnings(), "no effect") {
		t.Errorf("the configuration has arguments that do nothing:\n%s", applied.Warnings())
	}
	for address, action := range applied.Actions {
		typeName, _, _ := strings.Cut(address, ".")
		if counts[typeName]++; action != "import" {
			t.Errorf("%s planned %q", address, action)
		}
	}
	cli.ExpectNoChanges()
	if got := writes(); len(got) > 0 {
		t.Errorf("the import wrote %q", got)
	}
	return counts
}

func TestAccQueryTurnsAnEstateIntoConfiguration(t *testing.T) {
	t.Parallel()
	acctest.NeedsTerraform(t, queryRelease)
	const plain = 96
	env := acctest.New(t, simulator.Options{Frames: fleet.Frames(plain)})
	web, servers := env.Resource("oneview_server_profile_template"), map[string]string{}
	web.Converge(`name = "web"` + acctest.Blade + acctest.Block("boot_mode", `mode = "UEFIOptimized"`) + acctest.Block("connection_settings",
		acctest.Block("connections", "id = 1", `port_id = "Mezz 3:1-a"`, fmt.Sprintf("network_uri = %q", env.Ethernet("web", 10)))))
	for _, server := range env.List(simulator.HardwarePath) {
		servers[server.String("name")] = server.String("uri")
	}
	for i := range plain {
		profile := env.Get(web.URI() + "/new-profile")
		profile["name"], profile["serverHardwareUri"] = fleet.Name(i), servers[fleet.Server(i)]
		env.Send(http.MethodPost, simulator.ProfilesPath, profile)
	}
	network := env.Ethernet("front", 20)
	templates := []string{"", mirrorTemplate(env, network)}
	for n := range 4 {
		runningProfile(env, fmt.Sprint("db-", n), simulator.BladeName(1, n+1), network, templates[n%2])
		env.ExpectSuccess(env.Resource("oneview_sas_logical_jbod").Apply(fmt.Sprintf(
			"name = \"archive-%d\"\nnum_physical_drives = 2\ndrive_technology = \"SasHdd\"\ndrive_enclosure_uris = [%q]",
			n, env.URI(simulator.DriveEnclosuresPath, simulator.DriveEnclosureName(2)))))
	}

	cli := env.CLI(t, "")
	cli.Write("estate.tfquery.hcl", readExample(t, "guides", "discovery", "estate.tfquery.hcl"))
	want := map[string]int{"oneview_ethernet_network": 2, "oneview_server_profile_template": 2, "oneview_sas_logical_jbod": 4, "oneview_server_profile": 100}
	if got := adoptQueried(t, env, cli); !maps.Equal(got, want) {
		t.Errorf("the query imported %v, want %v", got, want)
	}
}

// Each type lists the inventory's own objects too, and all must be fit to import.
func TestAccContractIsListedAndImportedByIdentity(t *testing.T) {
	forEachContract(t, func(t *testing.T, typeName string, c contract) {
		acctest.NeedsTerraform(t, queryRelease)
		env, it, _ := converged(t, typeName, c)
		cli := env.CLI(t, "")
		if acctest.Schemas().ListResourceSchemas[typeName] == nil {
			cli.Configure(acctest.Block("import", "to = "+typeName+".it", fmt.Sprintf("identity = { uri = %q }", it.URI())))
			if planned := cli.Run("plan", "-generate-config-out=generated.tf"); planned.Actions[typeName+".it"] != "import" {
				t.Errorf("the import by identity planned %v: %s", planned.Actions, planned.Errors())
			}
			return
		}
		cli.Write("main.tfquery.hcl", listBlock(typeName, "all", "limit = 1000"))
		adoptQueried(t, env, cli)
		if generated := cli.Read("generated.tf"); !strings.Contains(generated, fmt.Sprintf("uri = %q", it.URI())) {
			t.Errorf("no import block has the identity %s:\n%s", it.URI(), generated)
		}
	})
}

func TestAccQueryFiltersAndStopsAtItsLimit(t *testing.T) {
	t.Parallel()
	acctest.NeedsTerraform(t, queryRelease)
	const network = "oneview_ethernet_network"
	env := acctest.New(t, simulator.Options{Switches: simulator.Switches{IgnoreFilters: true}})
	for vlan := 1; vlan <= 210; vlan++ {
		env.Ethernet(fmt.Sprint("vlan-", vlan), vlan)
	}
	scope, last := env.Scope("team"), env.URI(simulator.EthernetNetworksPath, "vlan-210")
	env.Send(http.MethodPut, "/rest/scopes/resources"+last, jsondoc.Object{"resourceUri": last, "scopeUris": jsondoc.Array{scope}})
	cli := env.CLI(t, "")

	names, diagnostics := found(cli, listBlock(network, "named", acctest.Block("config", `name_regex = "(?i)^VLAN-(7|205)$"`))+
		listBlock(network, "scoped", acctest.Block("config", `name_regex = "-2..$"`, fmt.Sprintf(`scope_uris = ["%s/ "]`, scope))))
	env.ExpectSuccess(diagnostics)
	if want := map[string][]string{"named": {"vlan-205", "vlan-7"}, "scoped": {"vlan-210"}}; !maps.EqualFunc(names, want, slices.Equal) {
		t.Errorf("the query found %q, want %q", names, want)
	}

	seen := len(env.Sim.Requests())
	names, diagnostics = found(cli, listBlock(network, "few", "limit = 3"))
	env.ExpectWarning(diagnostics, "has reached its limit", "takes 3 results")
	pages := slices.DeleteFunc(env.Sim.Requests()[seen:], func(r simulator.Request) bool { return r.Path != simulator.EthernetNetworksPath })
	if len(names["few"]) != 3 || len(pages) != 1 {
		t.Errorf("a limit of 3 found %q in %d pages", names, len(pages))
	}

	_, diagnostics = found(cli, listBlock(network, "bad", acctest.Block("config", `name_regex = "("`)))
	env.ExpectError(diagnostics, "name_regex is not valid")
	env.Sim.Inject(simulator.Fault{Path: simulator.EthernetNetworksPath, Skip: 1, Status: http.StatusInternalServerError})
	_, diagnostics = found(cli, listBlock(network, "cut", "limit = 500"))
	env.ExpectError(diagnostics, "Cannot list "+network, "HTTP 500")
}

func TestAccLegacyStateGainsItsIdentity(t *testing.T) {
	t.Parallel()
	acctest.NeedsTerraform(t, "1.12")
	env := legacyFixture.Replay(t)
	cli := env.Open(t)
	// The Framework wants an identity from the read of an object that is gone, too.
	env.Send(http.MethodDelete, env.URI(simulator.ProfilesPath, "db-1"), nil)
	env.ExpectSuccess(cli.Apply("-refresh-only"))

	checked := 0
	for _, resource := range env.JSON("%s", cli.Read("terraform.tfstate")).Objects("resources") {
		for _, instance := range resource.Objects("instances") {
			if resource.String("mode") == "managed" {
				env.Expect(instance, acctest.Want{"identity.uri": instance.Object("attributes").String("uri")})
				checked++
			}
		}
	}
	if checked == 0 {
		t.Error("the state is empty")
	}
}
