package provider_test

import (
	"bytes"
	"fmt"
	"maps"
	"net"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-log/tflogtest"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/provider"
	"terraform-provider-oneview/internal/simulator"
)

const (
	ethernetResource = "oneview_ethernet_network"
	oneNetwork       = `resource "oneview_ethernet_network" "it" {
  name    = "front"
  vlan_id = 10
}
`
)

// providerArguments are the arguments of a provider block. Nil leaves one out.
type providerArguments map[string]any

// workingArguments sets them all, so that the environment cannot lead a test elsewhere.
func workingArguments(sim *simulator.Simulator) providerArguments {
	return providerArguments{
		"ov_endpoint": sim.URL(), "ov_username": simulator.Username, "ov_password": simulator.Password, "ov_domain": "",
		"ov_session_token": "", "ov_apiversion": 0, "ov_sslverify": true, "ov_ca_certificate": string(sim.CertificatePEM()),
	}
}

// useArguments gives the provider working arguments, with the changes.
func useArguments(env *acctest.Env, changes ...providerArguments) {
	arguments := workingArguments(env.Sim)
	for _, change := range changes {
		maps.Copy(arguments, change)
	}
	env.Arguments = ""
	for name, value := range arguments {
		if value != nil {
			env.Arguments += fmt.Sprintf("%s = %#v\n", name, value)
		}
	}
}

// reachAppliance runs the smallest command that needs a session.
func reachAppliance(env *acctest.Env) acctest.Diagnostics {
	_, diagnostics := env.Lookup("oneview_enclosure_group", fmt.Sprintf("name = %q", simulator.EnclosureGroupName))
	return diagnostics
}

func expectNothingSent(t *testing.T, env *acctest.Env) {
	t.Helper()
	if requests := env.Sim.Requests(); len(requests) > 0 {
		t.Errorf("%d requests were sent, the first being %s %s", len(requests), requests[0].Method, requests[0].Path)
	}
}

func closedEndpoint(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return "https://" + listener.Addr().String()
}

func TestArgumentWinsOverItsVariable(t *testing.T) {
	env, other := acctest.New(t), acctest.New(t)
	for _, c := range []struct {
		argument, variable string
		good, bad          any
		refusal            string
		others             providerArguments
	}{
		{"ov_endpoint", provider.EnvEndpoint, env.Sim.URL(), closedEndpoint(t), "cannot connect", nil},
		{"ov_username", provider.EnvUser, simulator.Username, "nobody", `as "nobody"`, nil},
		{"ov_password", provider.EnvPassword, simulator.Password, "mistyped", "AUTHN_AUTH_FAIL", nil},
		{"ov_domain", provider.EnvDomain, simulator.DirectoryDomain, "local", "AUTHN_AUTH_FAIL", providerArguments{"ov_username": simulator.DirectoryUsername}},
		{"ov_session_token", provider.EnvSessionToken, "", "made-up", "ov_session_token has ended", nil},
		{"ov_apiversion", provider.EnvAPIVersion, 2800, 9999, "ov_apiversion is 9999", nil},
		{"ov_sslverify", provider.EnvSSLVerify, false, true, "not trusted", providerArguments{"ov_ca_certificate": ""}},
		{"ov_ca_certificate", provider.EnvCACertificate, string(env.Sim.CertificatePEM()), string(other.Sim.CertificatePEM()), "not trusted", nil},
	} {
		try := func(argument, variable any) string {
			t.Setenv(c.variable, fmt.Sprint(variable))
			useArguments(env, c.others, providerArguments{c.argument: argument})
			return strings.ToLower(reachAppliance(env).Errors())
		}
		for _, said := range []string{try(nil, c.good), try(c.good, c.bad)} {
			if said != "" {
				t.Errorf("a good %s was not used: %s", c.argument, said)
			}
		}
		for _, said := range []string{try(nil, c.bad), try(c.bad, c.good)} {
			if !strings.Contains(said, strings.ToLower(c.refusal)) {
				t.Errorf("a bad %s gave %q, want %q", c.argument, said, c.refusal)
			}
		}
	}
}

func TestVariablesAsTyped(t *testing.T) {
	env := acctest.New(t)
	useArguments(env, providerArguments{"ov_apiversion": nil, "ov_sslverify": nil, "ov_ca_certificate": ""})
	for _, c := range []struct{ version, verify, refusal string }{
		{" 2800\r", " False ", ""},
		{"", "0", ""},
		{"", "", "not trusted"},
		{"v2800", "false", `ONEVIEW_OV_API_VERSION is "v2800", and must be a whole number`},
		{"", "never", `ONEVIEW_OV_SSLVERIFY is "never", and must be true or false`},
	} {
		t.Setenv(provider.EnvAPIVersion, c.version)
		t.Setenv(provider.EnvSSLVerify, c.verify)
		if said := reachAppliance(env).Errors(); (said == "") != (c.refusal == "") || !strings.Contains(said, c.refusal) {
			t.Errorf("%q and %q gave %q, want %q", c.version, c.verify, said, c.refusal)
		}
	}
}

func TestAPIVersionIsNegotiated(t *testing.T) {
	t.Parallel()
	const newest = 4200
	for asked, want := range map[int]int{0: newest, 2800: 2800} {
		env := acctest.New(t, simulator.Options{APIVersion: newest})
		useArguments(env, providerArguments{"ov_apiversion": asked})
		env.ExpectSuccess(reachAppliance(env))
		for _, request := range env.Sim.Requests()[1:] {
			if got := request.Header.Get("X-API-Version"); got != strconv.Itoa(want) {
				t.Errorf("ov_apiversion = %d sent %s at version %q, want %d", asked, request.Path, got, want)
			}
		}
	}
	env := acctest.New(t, simulator.Options{APIVersion: newest})
	for _, asked := range []int{1, newest + 200} {
		useArguments(env, providerArguments{"ov_apiversion": asked})
		env.ExpectError(reachAppliance(env), fmt.Sprintf("ov_apiversion is %d", asked), "accepts", "to 4200", "leave it out")
	}
	expectLoginAttempts(t, env, 0)
}

func TestEndpointAsTypedIsTheSameAppliance(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	network, url := env.Resource(ethernetResource), env.Sim.URL()
	network.Converge(numberedNetwork(0))
	env.Send(http.MethodDelete, network.URI(), nil)
	for _, typed := range []string{strings.TrimPrefix(url, "https://"), url + "/", " " + url + " \n", strings.ToUpper(url), url + "/rest/", url + "/#/dashboard"} {
		useArguments(env, providerArguments{"ov_endpoint": typed})
		// A 404 counts only at the endpoint where the object was last seen.
		if plan := network.Plan(numberedNetwork(0)); plan.Action != acctest.Create {
			t.Errorf("ov_endpoint = %q planned %q: %s", typed, plan.Action, plan.Errors())
		}
	}
}

func TestTaskProgressIsLogged(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	release := env.Sim.InjectTask(simulator.TaskFault{Hold: true})
	env.Sim.Inject(simulator.Fault{Path: "/rest/tasks/", Skip: 1, Before: func(simulator.Request) { release() }})
	var log bytes.Buffer
	network := env.Resource(ethernetResource)
	network.Context = tflogtest.RootLogger(t.Context(), &log)
	env.ExpectSuccess(network.Apply(numberedNetwork(0)))

	entries, err := tflogtest.MultilineJSONDecode(&log)
	var progress []string
	for _, entry := range entries {
		if entry["@message"] == "OneView task progress" && entry["@level"] == "info" {
			progress = append(progress, fmt.Sprintf("%v %v", entry["resource"], entry["state"]))
		}
	}
	if want := []string{"net-0 Running", "net-0 Completed"}; err != nil || !slices.Equal(progress, want) {
		t.Errorf("the progress logged is %q, want %q (%v)", progress, want, err)
	}
}

func TestAccUnusableConfigurationNamesTheCause(t *testing.T) {
	t.Parallel()
	env, closed := acctest.New(t), closedEndpoint(t)
	cli := env.CLI(t, "")
	for _, c := range []struct {
		change providerArguments
		says   []string
	}{
		{providerArguments{"ov_endpoint": nil}, []string{"ov_endpoint is not set"}},
		{providerArguments{"ov_username": nil, "ov_password": nil}, []string{"ov_username is not set", "ov_session_token"}},
		{providerArguments{"ov_password": nil}, []string{"ov_password is not set"}},
		{providerArguments{"ov_endpoint": closed}, []string{"connect to OneView at " + closed, "refused", "Check ov_endpoint"}},
	} {
		useArguments(env, c.change)
		cli.Configure(oneNetwork)
		env.ExpectError(cli.Apply(), c.says...)
	}
	expectNothingSent(t, env)
}

func TestAccOneSessionAndOnlyWhenNeeded(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	useArguments(env, providerArguments{"ov_ifmatch": "*"})
	// A scope's destroy harms nothing, so its plan need not look for a tainted one of that name.
	cli := env.CLI(t, acctest.Block(`resource "oneview_scope" "team"`, "count = 3", `name = "team-${count.index}"`))
	if said := cli.Text("validate", "-no-color"); !acctest.Words("Deprecated", "ov_ifmatch", "no effect", "configuration is valid").MatchString(said) {
		t.Errorf("terraform validate said:\n%s", said)
	}
	if plan := cli.Run("plan"); len(plan.Actions) != 3 {
		t.Errorf("the plan is:\n%s", plan.Output)
	}
	expectNothingSent(t, env)

	env.ExpectSuccess(cli.Apply())
	expectLoginAttempts(t, env, 1)
	expectOpenSessions(t, env, 0)
}

func TestAccConfigurationFromVariablesAlone(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	env.Arguments = ""
	cli := env.CLI(t, oneNetwork)
	cli.Write("appliance.pem", string(env.Sim.CertificatePEM()))
	cli.Environment = []string{
		"ONEVIEW_OV_ENDPOINT=" + env.Sim.URL(), "ONEVIEW_OV_USER=" + simulator.DirectoryUsername, "ONEVIEW_OV_PASSWORD=" + simulator.Password,
		"ONEVIEW_OV_DOMAIN=" + simulator.DirectoryDomain, "ONEVIEW_OV_API_VERSION=2800", "ONEVIEW_OV_CA_CERTIFICATE=." + string(os.PathSeparator) + "appliance.pem",
	}
	env.ExpectSuccess(cli.Apply())
	if got := env.Sim.Requests()[1].Header.Get("X-API-Version"); got != "2800" {
		t.Errorf("the login was at API version %q", got)
	}
	env.ExpectNames(simulator.EthernetNetworksPath, "front")
}

func TestAccEndpointUnknownUntilApply(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	useArguments(env, providerArguments{"ov_endpoint": nil})
	env.Arguments += "ov_endpoint = terraform_data.appliance.output"
	config := func(description string) string {
		return oneNetwork + acctest.Block(`resource "terraform_data" "appliance"`, fmt.Sprintf("input = %q\ntriggers_replace = %q", env.Sim.URL(), description)) +
			acctest.Block(`resource "oneview_server_profile" "it"`, fmt.Sprintf("name = \"web\"\nhardware_name = %q\ndescription = %q", simulator.BladeName(1, 1), description),
				acctest.Block("local_storage", acctest.BootMirror))
	}
	cli := env.CLI(t, "")
	// The second time, the endpoint is unknown while there is state to refresh.
	for _, description := range []string{"first", "second"} {
		cli.Configure(config(description))
		env.ExpectSuccess(cli.Apply())
		env.Expect(env.Doc(simulator.ProfilesPath, "web"), acctest.Want{"description": description, "enclosureBay": "1"})
	}
	cli.ExpectNoChanges()
	env.ExpectNames(simulator.EthernetNetworksPath, "front")
}
