// Package acctest runs tests of the provider, each against a simulator of its own
// or, under "make testacc", its share of a real appliance.
//
// [Env.CLI] uses the real Terraform CLI. [Env.Resource] drives the provider's
// server in process, for tests that need thousands of runs. Either way, a test
// fails if the panic guard fires or a session is left open.
package acctest

import (
	"context"
	"fmt"
	"net/http/httptest"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-oneview/internal/acctest/tenant"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/provider"
	"terraform-provider-oneview/internal/simulator"
)

// patience keeps a request that fails on purpose from being retried for long.
const patience = 40 * time.Millisecond

// stallLimit keeps replacements that fill Terraform's slots from waiting for long.
const stallLimit = 3 * time.Second

// The Framework makes much short-lived garbage, so tests trade memory for time, up to a limit.
func init() {
	debug.SetGCPercent(800)
	debug.SetMemoryLimit(2 << 30)
}

// T is what the package needs of a test. A property test's T has it too.
type T interface {
	Helper()
	Cleanup(func())
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
	Skip(args ...any)
}

// Env is one appliance, and the providers that talk to it.
type Env struct {
	Sim *simulator.Simulator
	// Arguments is the body of the provider block. A test may change it.
	Arguments string
	// LosesLogins allows open sessions, in a test that loses the reply to a login.
	LosesLogins bool
	// Substitutes allows values that read back other than they were sent. Otherwise
	// the provider's tolerance of them would hide a fault behind an empty plan.
	Substitutes bool

	t    T
	rest *client.Client
	// shared is the one provider of [Env.Together].
	shared provider.Server
	// tenant is nil unless the appliance is real.
	tenant     *tenant.Tenant
	finished   bool
	closePlain func()
	consents   atomic.Bool

	mu          sync.Mutex
	providers   []*provider.Provider
	diagnostics Diagnostics
	// config is configText decoded. It is kept until Arguments differs.
	config     *tfprotov6.DynamicValue
	configText string
}

// New starts a simulator, with the options if any are given.
func New(t T, options ...simulator.Options) *Env {
	t.Helper()
	chosen := append(options, simulator.Options{})[0]
	if wantsOtherGuesses(t) {
		chosen.Switches = otherGuesses()
	}
	if realAppliance != nil {
		return newOnRealAppliance(t, chosen)
	}
	env := start(t, chosen)
	if wantsOtherGuesses(t) {
		// With a default directory, a local user must say that it is one.
		env.Arguments = strings.Replace(env.Arguments, `ov_domain         = ""`, `ov_domain         = "local"`, 1)
	}
	return env
}

func start(t T, options simulator.Options) *Env {
	t.Helper()
	sim := simulator.New(options)
	if err := sim.Listen("127.0.0.1:0"); err != nil {
		t.Fatalf("starting the simulator: %v", err)
	}
	env := &Env{Sim: sim, Arguments: ArgumentsFor(sim), t: t}
	env.connect(sim.URL())
	// A finished test holds on to its cleanups until all of its siblings have ended.
	unfinished := env
	t.Cleanup(func() {
		unfinished.finish()
		unfinished = nil
	})
	return env
}

// connect makes the test's own client.
func (e *Env) connect(endpoint string) {
	e.rest = must(client.New(client.Config{
		Endpoint: endpoint, Username: simulator.Username, Password: simulator.Password, Domain: "local",
		CACertificate: string(e.Sim.CertificatePEM()), Patience: patience,
	}))
}

// ArgumentsFor returns the body of a provider block for a simulator. It sets
// every argument, so that the environment cannot lead a test elsewhere.
func ArgumentsFor(sim *simulator.Simulator) string {
	return fmt.Sprintf(`
  ov_endpoint       = %q
  ov_username       = %q
  ov_password       = %q
  ov_ca_certificate = %q
  ov_domain         = ""
  ov_session_token  = ""
  ov_apiversion     = 0
  ov_sslverify      = true
`, sim.URL(), simulator.Username, simulator.Password, sim.CertificatePEM())
}

// ProviderConfig is [Env.Arguments] as Terraform sends them.
func (e *Env) ProviderConfig() *tfprotov6.DynamicValue {
	e.t.Helper()
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.config == nil || e.configText != e.Arguments {
		e.config, e.configText = e.decode(e.Arguments, Schemas().Provider), e.Arguments
	}
	return e.config
}

// WithoutTLS has the provider and the test reach the simulator over plain HTTP, where
// the handshakes of many runs would take much of the time.
func (e *Env) WithoutTLS() *Env {
	plain := httptest.NewServer(e.Sim)
	e.Arguments, e.closePlain = strings.Replace(e.Arguments, e.Sim.URL(), plain.URL, 1), plain.Close
	_ = e.rest.Close(context.Background()) // A failure shows as a session left open.
	e.connect(plain.URL)
	return e
}

func (e *Env) finish() {
	if e.closePlain != nil {
		defer e.closePlain()
	}
	defer e.Sim.Close()
	if e.logOut() && e.rest.Close(context.Background()) == nil && e.Sim.OpenSessions() > 0 && !e.LosesLogins {
		e.t.Errorf("%d sessions were left open", e.Sim.OpenSessions())
	}
}

// logOut does what the provider's process does when Terraform has finished.
func (e *Env) logOut() (ok bool) {
	e.mu.Lock()
	providers := e.providers
	e.providers = nil
	e.mu.Unlock()
	ok = true
	for _, p := range providers {
		ok = p.Close(context.Background()) == nil && ok
	}
	return ok
}

// newServer starts a provider, as Terraform does for each command.
func (e *Env) newServer() provider.Server {
	p := &provider.Provider{Version: "test", Patience: patience, StallLimit: stallLimit, Strict: true}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.providers = append(e.providers, p)
	return recorder{consenting{p.Server(), e}, e}
}

// ServerFor starts a provider that offers only the types which a configuration names.
func (e *Env) ServerFor(config string) tfprotov6.ProviderServer {
	return narrowed{e.newServer(), config}
}

// WithProvider adds the provider block, with [Env.Arguments], to a configuration without one.
func (e *Env) WithProvider(config string) string {
	if strings.Contains(config, `provider "oneview"`) {
		return config
	}
	return config + Block(`provider "oneview"`, e.Arguments)
}
