package hardware_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func TestAccILOSessionReachesNeitherStateNorLog(t *testing.T) {
	t.Parallel()
	acctest.NeedsTerraform(t, "1.10")
	env := acctest.New(t)
	const session = "ephemeral \"oneview_ilo_session\" \"web\" { server = %q }\n"
	cli := env.CLI(t, example(t, "ephemeral-resources/oneview_ilo_session/ephemeral-resource.tf")+fmt.Sprintf(session, simulator.RackServerName(1))+`
		resource "terraform_data" "witness" {
			provisioner "local-exec" {
				command     = "echo \"$SEEN\" > seen"
				environment = { SEEN = "${ephemeral.oneview_ilo_session.web.url} ${ephemeral.oneview_ilo_session.blade.url} ${ephemeral.oneview_ilo_session.blade.session_key}" }
			}
		}`)
	cli.Environment = []string{"TF_LOG_PROVIDER=TRACE", "TF_LOG_PATH=" + filepath.Join(cli.Directory, "log")}
	result := cli.Run("apply", "-auto-approve")
	env.ExpectSuccess(result.Diagnostics)

	seen := regexp.MustCompile(`^https://192\.0\.2\.11/sso\?token=(\w+) hplocons://addr=\S+&sessionkey=(\w+) (\w+)\n$`).FindStringSubmatch(cli.Read("seen"))
	if seen == nil || seen[2] != seen[3] {
		t.Fatalf("the provisioner saw %q", cli.Read("seen"))
	}
	for place, text := range map[string]string{"state": cli.Read("terraform.tfstate"), "log": cli.Read("log"), "output": result.Output} {
		if text == "" || strings.Contains(text, seen[1]) || strings.Contains(text, seen[2]) {
			t.Errorf("the %s is empty, or has a token", place)
		}
	}
}

func TestILOSessionIsClosed(t *testing.T) {
	t.Parallel()
	acctest.NeedsTerraform(t, "1.10")
	env := acctest.New(t)
	cli := env.CLI(t, example(t, "ephemeral-resources/oneview_ilo_session/ephemeral-resource.tf"))
	env.ExpectSuccess(cli.Run("apply", "-auto-approve").Diagnostics)
	if len(env.Sim.ILORequests()) == 0 || env.Sim.OpenILOSessions() > 0 {
		t.Errorf("%d sessions are open after %v", env.Sim.OpenILOSessions(), env.Sim.ILORequests())
	}
}
