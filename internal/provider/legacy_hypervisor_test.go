package provider_test

import (
	"net/http"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

// The fixture was made as testdata/legacy was. The legacy provider left "" for
// the manager's password, so the configured one looks like a change.
func TestAccLegacyHypervisorStateIsTakenOver(t *testing.T) {
	t.Parallel()
	env := acctest.Recording{Directory: "testdata/legacy-hypervisor"}.Replay(t)
	cli, writes := env.Open(t), env.Writes()

	first := cli.Run("apply", "-auto-approve")
	env.ExpectSuccess(first.Diagnostics)
	env.ExpectWarning(first.Diagnostics, "vcenter.example.com", "the password was recorded, and not sent")
	for address, action := range first.Actions {
		if action != "update" && action != "read" {
			t.Errorf("the plan for %s was %q", address, action)
		}
	}
	cli.ExpectNoChanges()
	if got := writes(); len(got) > 0 {
		t.Errorf("the switch wrote %q", got)
	}

	cli.Configure(strings.Replace(env.Config, "open-sesame", "another-one", 1))
	env.ExpectSuccess(cli.Apply())
	env.Expect(env.LastBody(http.MethodPut, env.URI(simulator.HypervisorManagersPath, "vcenter.example.com")), acctest.Want{"password": "another-one"})
}
