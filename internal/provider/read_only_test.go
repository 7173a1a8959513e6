package provider_test

import (
	"maps"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/provider"
	"terraform-provider-oneview/internal/simulator"
)

const readOnlyArgument = "\nov_read_only = true\n"

func expectReadOnlyRefusal(env *acctest.Env, diagnostics acctest.Diagnostics) {
	env.ExpectError(diagnostics, "was not sent", "ov_read_only")
}

func TestReadOnlyWritesNothing(t *testing.T) {
	forEachContract(t, func(t *testing.T, typeName string, c contract) {
		env := acctest.New(t).WithoutTLS()
		first, second := c.configs(env)
		it, writable := env.Resource(typeName), env.Arguments
		readOnly := func(work func()) {
			writes, markers := env.Writes(), env.Sim.DataMarkers()
			env.Arguments = writable + readOnlyArgument
			work()
			env.Arguments = writable
			if got := writes(); len(got) > 0 || !maps.Equal(markers, env.Sim.DataMarkers()) {
				t.Errorf("the appliance received %q", got)
			}
		}

		readOnly(func() {
			if c.onlyAdopts {
				env.ExpectSuccess(it.Apply(first))
				return
			}
			expectReadOnlyRefusal(env, it.Apply(first))
			if it.State() != nil {
				t.Fatalf("a refused create left the state %v", it.State())
			}
		})
		it.Converge(first)
		readOnly(func() {
			env.ExpectSuccess(it.Refresh())
			env.ExpectSuccess(env.Resource(typeName).Import(c.subject()))
			it.Converge(first + acctest.Block("timeouts", `update = "7m"`))

			if !strings.HasSuffix(second, slowCreate) {
				expectReadOnlyRefusal(env, it.Apply(second))
			}
			if plan := it.Plan(second); plan.Action != acctest.Update {
				t.Errorf("after a refused update the plan is %q: %s", plan.Action, plan.Errors())
			}
			if c.adopts {
				return // Its destroy writes nothing.
			}
			expectReadOnlyRefusal(env, it.DestroyWithConsent())
			env.Expect(it.State(), acctest.Want{"uri": env.URI(c.collection, c.subject())})
		})
		it.Converge(second)
	})
}

func TestReadOnlyLeavesThePower(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	const profile = "name = \"db\"\nhardware_name = \"Frame1, bay 1\"\npower_off = \"force\"\n"
	it := env.Resource("oneview_server_profile")
	it.Converge(profile + `power_state = "on"`)
	env.Arguments += readOnlyArgument
	writes := env.Writes()

	env.ExpectError(it.Apply(profile+`power_state = "off"`), "/powerState was not sent", "ov_read_only")
	expectReadOnlyRefusal(env, it.DestroyWithConsent())
	if got := writes(); len(got) > 0 {
		t.Errorf("the appliance received %q", got)
	}
	env.Expect(env.Doc(simulator.HardwarePath, "Frame1, bay 1"), acctest.Want{"powerState": "On"})
}

func TestReadOnlyFromTheEnvironment(t *testing.T) {
	env := acctest.New(t)
	create := func() acctest.Diagnostics { return env.Resource("oneview_scope").Apply(`name = "team"`) }
	t.Setenv(provider.EnvReadOnly, "yes")
	env.ExpectError(create(), provider.EnvReadOnly, "must be true or false")
	t.Setenv(provider.EnvReadOnly, " True ")
	expectReadOnlyRefusal(env, create())
	env.Arguments += "\nov_read_only = false\n"
	env.ExpectSuccess(create())
}
