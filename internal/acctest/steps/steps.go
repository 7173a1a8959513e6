// Package steps runs a story in steps, with terraform-plugin-testing and the real CLI.
// It is apart from acctest because that library is slow to link, and few tests need it.
package steps

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"

	"terraform-provider-oneview/internal/acctest"
)

// Env is an appliance on which steps can run.
type Env struct{ *acctest.Env }

// On lets steps run on env.
func On(env *acctest.Env) Env { return Env{env} }

// Run runs the steps, and then destroys what they made, with consent.
// It adds the provider block to a configuration without one.
func (e Env) Run(t *testing.T, steps ...resource.TestStep) {
	t.Helper()
	configs := ""
	for i, step := range steps {
		configs += step.Config
		if step.Config != "" {
			steps[i].Config = e.WithProvider(step.Config)
		}
	}
	// A step that is always skipped gives the final destroy its consent.
	steps = append(steps, resource.TestStep{RefreshState: true, SkipFunc: func() (bool, error) {
		e.SetConsent(true)
		return true, nil
	}})
	defer e.SetConsent(false)
	resource.UnitTest(e.Skipping(t), resource.TestCase{
		ProtoV6ProviderFactories: map[string]func() (tfprotov6.ProviderServer, error){
			//nolint:unparam // The library's signature.
			"oneview": func() (tfprotov6.ProviderServer, error) { return e.ServerFor(configs), nil },
		},
		Steps: steps,
	})
}

// Then makes a step's check of a function that reports to the test itself.
func Then(check func()) resource.TestCheckFunc {
	return func(*terraform.State) error {
		check()
		return nil
	}
}

// Holds checks the object of that name on the appliance.
func (e Env) Holds(collection, name string, want acctest.Want) resource.TestCheckFunc {
	return Then(func() { e.Expect(e.Doc(collection, name), want) })
}

// Warned checks that the phrases are in the warnings since the last look.
func (e Env) Warned(phrases ...string) resource.TestCheckFunc {
	return func(*terraform.State) error {
		warnings := e.TakeDiagnostics().Warnings()
		if !acctest.Words(phrases...).MatchString(warnings) {
			return fmt.Errorf("no warning says %q:\n%s", phrases, warnings)
		}
		return nil
	}
}

// Plans checks what a step plans for one resource.
func Plans(address string, action plancheck.ResourceActionType) resource.ConfigPlanChecks {
	return resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction(address, action)}}
}
