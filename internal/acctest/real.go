package acctest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	testinginterface "github.com/mitchellh/go-testing-interface"

	"terraform-provider-oneview/internal/acctest/tenant"
	"terraform-provider-oneview/internal/provider"
	"terraform-provider-oneview/internal/simulator"
)

// envOnAppliance is set by "make testacc". TF_ACC would not do: many people leave it set.
const envOnAppliance = "ONEVIEW_TEST_ON_APPLIANCE"

// realAppliance is nil unless the tests are to run on the one in ONEVIEW_OV_*.
var realAppliance = func() func() (*tenant.Appliance, error) {
	if os.Getenv(envOnAppliance) != "true" {
		return nil
	}
	config, configErr := provider.ConfigFromEnvironment()
	settings, settingsErr := tenant.SettingsFromEnvironment()
	// A provider that found these would reach the appliance past the tenant's guard.
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "ONEVIEW_") {
			_ = os.Unsetenv(name)
		}
	}
	return sync.OnceValues(func() (*tenant.Appliance, error) {
		if err := errors.Join(configErr, settingsErr); err != nil {
			return nil, err
		}
		appliance, err := tenant.Connect(context.Background(), config, settings)
		if err != nil {
			return nil, err
		}
		return appliance, appliance.CheckSpares(context.Background())
	})
}()

// oneAtATime keeps two tests from using one spare.
var oneAtATime sync.Mutex

func newOnRealAppliance(t T, options simulator.Options) *Env {
	t.Helper()
	appliance, err := realAppliance()
	if err == nil {
		appliance, err = appliance.WithFrames(context.Background(), options.Frames)
	}
	if err != nil {
		t.Fatalf("cannot test on the appliance: %v", err)
	}
	if reason := appliance.LackingBlades(options.Frames); reason != "" {
		t.Skip(reason)
	}
	// A test with these must pass whichever way an appliance goes. The rest stage a failure.
	options.Switches.KeepInitialize, options.Switches.IgnoreFilters = false, false
	if options.Switches != (simulator.Switches{}) || options.APIVersion != 0 {
		t.Skip("injects a fault: a switch of the simulator")
	}
	if !oneAtATime.TryLock() {
		t.Skip("needs a second appliance: another Env is open")
	}
	t.Cleanup(oneAtATime.Unlock)
	return NewOn(t, appliance)
}

// NewOn is [New] for a share of a real appliance. The test is skipped when it
// turns out to need what the appliance's owner has not lent. It fails
// if any other write is refused, even one whose error it expects.
func NewOn(t T, appliance *tenant.Appliance) *Env {
	t.Helper()
	share := appliance.Lease(func(reason string) { t.Skip(reason) })
	t.Cleanup(func() {
		if reason, lacked := share.Refusal(); reason != "" && !lacked {
			t.Errorf("a write was kept from the appliance: the test %s", reason)
		}
		if err := share.Release(context.Background()); err != nil {
			t.Errorf("cannot clean up; try make sweep: %v", err)
		}
	})
	env := start(t, simulator.Options{Empty: true, Backend: share})
	env.tenant, env.t = share, skipping{t, env}
	return env
}

// skipIfNotLent skips a test whose write or error comes of something that is not
// lent. It must be called in the test's own goroutine.
func (e *Env) skipIfNotLent(problem string) {
	if e.tenant == nil || e.finished {
		return
	}
	reason, lacked := e.tenant.Refusal()
	if reason != "" && !lacked {
		return
	}
	if reason == "" && problem != "" {
		reason = e.tenant.Lacking(problem)
	}
	if reason != "" {
		e.finished = true
		e.t.Skip(reason)
	}
}

// skipping skips a test in place of failing it, if what it needs is not lent.
type skipping struct {
	T
	env *Env
}

func (t skipping) Fatalf(format string, args ...any) {
	t.Helper()
	t.env.skipIfNotLent(fmt.Sprintf(format, args...))
	t.T.Fatalf(format, args...)
}

// Skipping does so for Terraform's test library, which wants a whole T.
func (e *Env) Skipping(t *testing.T) testinginterface.T { return skippingSteps{t, e} }

type skippingSteps struct {
	*testing.T
	env *Env
}

func (t skippingSteps) Fatalf(format string, args ...any) {
	t.Helper()
	t.env.skipIfNotLent(fmt.Sprintf(format, args...))
	if t.env.finished {
		t.SkipNow() // The library goes on to destroy what a skipped test made.
	}
	t.T.Fatalf(format, args...)
}
