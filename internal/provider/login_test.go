package provider_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const loginSessionsPath = "/rest/login-sessions"

func numberedNetwork(i int) string { return fmt.Sprintf("name = \"net-%d\"\nvlan_id = %d", i, i+1) }

func createNetworksTogether(env *acctest.Env, n int) acctest.Diagnostics {
	return env.Together(n, func(i int) acctest.Diagnostics { return env.Resource(ethernetResource).Apply(numberedNetwork(i)) })
}

func expectLoginAttempts(t *testing.T, env *acctest.Env, want int) {
	t.Helper()
	got := 0
	for _, request := range env.Sim.Requests() {
		if request.Method == http.MethodPost && request.Path == loginSessionsPath {
			got++
		}
	}
	if got != want {
		t.Errorf("%d logins were tried, want %d", got, want)
	}
}

func expectOpenSessions(t *testing.T, env *acctest.Env, want int) {
	t.Helper()
	if got := env.Sim.OpenSessions(); got != want {
		t.Errorf("%d sessions are open, want %d", got, want)
	}
}

func TestLoginIsRenewedOnceMidApply(t *testing.T) {
	t.Parallel()
	const networks = 12
	for name, moment := range map[string]simulator.Fault{
		"at a write": {Method: http.MethodPost, Path: simulator.EthernetNetworksPath},
		"at a poll":  {Path: "/rest/tasks/"},
	} {
		t.Run(name, func(t *testing.T) {
			env := acctest.New(t)
			moment.Skip, moment.Times, moment.Before = networks/3, 1, func(simulator.Request) { env.Sim.ExpireSessions() }
			env.Sim.Inject(moment)
			env.ExpectSuccess(createNetworksTogether(env, networks))
			expectLoginAttempts(t, env, 2)
			expectOpenSessions(t, env, 0)
			if got := len(env.Sim.List(simulator.EthernetNetworksPath)); got != networks {
				t.Errorf("there are %d networks, want %d", got, networks)
			}
		})
	}
}

func TestLoginWithoutPrivilegeIsNotRenewed(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	useArguments(env, providerArguments{"ov_username": simulator.ReadOnlyUsername})
	env.ExpectError(createNetworksTogether(env, 3), "lacks the privileges", "Ask an administrator", "INSUFFICIENT_PRIVILEGES")
	expectLoginAttempts(t, env, 1)
	env.ExpectSuccess(reachAppliance(env))
}

func TestLoginWithWrongPasswordIsTriedOnce(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	useArguments(env, providerArguments{"ov_password": "mistyped"})
	env.ExpectError(createNetworksTogether(env, 20), "log in to OneView", "check ov_username, ov_password and ov_domain")
	expectLoginAttempts(t, env, 1)
}

// openSession logs in as another tool would, and returns the token.
func openSession(env *acctest.Env) string {
	request := httptest.NewRequest(http.MethodPost, loginSessionsPath,
		strings.NewReader(fmt.Sprintf(`{"userName": %q, "password": %q}`, simulator.Username, simulator.Password)))
	request.Header = http.Header{"Content-Type": {"application/json"}, "X-Api-Version": {"2800"}}
	reply := httptest.NewRecorder()
	env.Sim.ServeHTTP(reply, request)
	return env.JSON("%s", reply.Body).String("sessionID")
}

func TestLoginMadeElsewhereIsLeftOpenAndNotRenewed(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	useArguments(env, providerArguments{"ov_session_token": openSession(env) + "\n", "ov_username": "", "ov_password": ""})
	env.Resource(ethernetResource).Converge(numberedNetwork(0))
	expectOpenSessions(t, env, 1)

	useArguments(env, providerArguments{"ov_session_token": openSession(env)})
	env.Sim.ExpireSessions()
	env.ExpectError(reachAppliance(env), "ov_session_token has ended", "get a new token")
	expectLoginAttempts(t, env, 2) // the test's own
}

func TestLoginPastBannerAndDirectory(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, simulator.Options{Switches: simulator.Switches{LoginBanner: true, DefaultDirectory: true}})
	for _, c := range []struct{ user, domain, refusal string }{
		{simulator.Username, "LOCAL", ""},
		{simulator.DirectoryUsername, simulator.DirectoryDomain, ""},
		{simulator.DirectoryUsername, "", ""},
		{simulator.DirectoryUsername + " ", " " + simulator.DirectoryDomain + "\r", ""},
		{simulator.Username, "", "ov_domain"},
		{simulator.DirectoryUsername, "corp.example.org", `"corp.example.org" was not found`},
	} {
		useArguments(env, providerArguments{"ov_username": c.user, "ov_domain": c.domain})
		if said := reachAppliance(env).Errors(); (said == "") != (c.refusal == "") || !strings.Contains(said, c.refusal) {
			t.Errorf("%q in %q gave %q, want %q", c.user, c.domain, said, c.refusal)
		}
	}
}
