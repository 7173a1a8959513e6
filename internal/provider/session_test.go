package provider_test

import (
	"slices"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func TestAccSessionIsLentAndThenClosed(t *testing.T) {
	t.Parallel()
	acctest.NeedsTerraform(t, "1.10")
	env := acctest.New(t)
	// A second provider stands for another tool.
	cli := env.CLI(t, acctest.Block(`provider "oneview"`, env.Arguments)+
		acctest.Block(`provider "oneview"`, `alias = "tool"`, strings.Replace(env.Arguments, `ov_session_token  = ""`, "ov_session_token = ephemeral.oneview_session.tools.token", 1))+
		acctest.Block(`resource "oneview_scope" "lent"`, "provider = oneview.tool", `name = "lent"`)+
		readExample(t, "ephemeral-resources", "oneview_session", "ephemeral-resource.tf"))
	cli.Write("report.sh", `echo "$ONEVIEW_URL $ONEVIEW_API_VERSION $ONEVIEW_TOKEN" > seen`)
	cli.Environment = []string{"TF_LOG_PROVIDER=TRACE"}
	applied := cli.Run("apply", "-auto-approve")
	env.ExpectSuccess(applied.Diagnostics)

	seen := strings.Fields(cli.Read("seen"))
	if len(seen) != 3 || seen[0] != env.Sim.URL() || seen[1] != "8200" {
		t.Fatalf("the script saw %q", seen)
	}
	if !slices.ContainsFunc(env.Sim.Requests(), func(r simulator.Request) bool {
		return r.Path == simulator.ScopesPath && len(r.Body) > 0 && r.Header.Get("Auth") == seen[2]
	}) {
		t.Error("the scope was not made in the lent session")
	}
	if strings.Contains(applied.Output+cli.Read("terraform.tfstate"), seen[2]) {
		t.Error("the token is in the log or the state")
	}
	if open := env.Sim.OpenSessions(); open > 0 {
		t.Errorf("%d sessions are open", open)
	}
}
