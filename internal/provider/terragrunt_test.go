package provider_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

// copyOfExample returns a CLI whose folder has the example in a subfolder of the
// same name, and whose "terraform init" finds the provider.
func copyOfExample(t *testing.T, env *acctest.Env, name string) *acctest.CLI {
	t.Helper()
	cli := env.CLI(t, "")
	cli.UseMirror()
	copyConfiguration(t, filepath.Join(examplesDirectory, name), filepath.Join(cli.Directory, name))
	return cli
}

// holdUntilAllArrive keeps each unit's first profile waiting for those of the others.
func holdUntilAllArrive(t *testing.T, env *acctest.Env, units ...string) {
	var arrivals sync.WaitGroup
	arrivals.Add(len(units))
	all := make(chan struct{})
	go func() { arrivals.Wait(); close(all) }()
	for _, unit := range units {
		env.Sim.Inject(simulator.Fault{
			Method: http.MethodPost, Path: simulator.ProfilesPath, Times: 1,
			Match: func(r simulator.Request) bool { return strings.Contains(string(r.Body), `"`+unit+"-0") },
			Before: func(simulator.Request) {
				arrivals.Done()
				select {
				case <-all:
				case <-time.After(50 * time.Second):
					t.Errorf("the unit %s ran alone", unit)
				}
			},
		})
	}
}

func TestTerragruntExample(t *testing.T) {
	t.Parallel()
	program := os.Getenv("ONEVIEW_TEST_TERRAGRUNT")
	if program == "" {
		t.Skip("make test-compat runs this")
	}
	env := acctest.New(t)
	cli := copyOfExample(t, env, "terragrunt")
	cli.UseVariables()
	cli.Environment = append(cli.Environment, "TG_TF_PATH="+acctest.TerraformPath(), "XDG_CACHE_HOME="+t.TempDir(),
		"TG_NO_AUTO_PROVIDER_CACHE_DIR=true") // Units that start together race to link a mirror's folder into that cache.
	runAll := func(args ...string) {
		t.Helper()
		command := cli.Program(program, append([]string{"run", "--all", "--non-interactive", "--no-color", "--"}, args...)...)
		command.Dir = filepath.Join(cli.Directory, "terragrunt", "live")
		open := env.Sim.OpenSessions()
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("terragrunt %s: %v\n%s", args[0], err, output)
		}
		if left := env.Sim.OpenSessions() - open; left != 0 {
			t.Errorf("terragrunt %s left %d sessions open", args[0], left)
		}
	}

	writes := env.Writes()
	runAll("plan")
	if got := writes(); len(got) > 0 {
		t.Errorf("the first plan wrote %q", got)
	}

	holdUntilAllArrive(t, env, "web", "db")
	runAll("apply")
	env.ExpectNames(simulator.ProfilesPath, "db-01", "db-02", "web-01", "web-02", "web-03")
	env.Expect(env.Doc(simulator.ProfilesPath, "db-02"), acctest.Want{
		"serverHardwareUri": env.URI(simulator.HardwarePath, "Frame3, bay 1"), "serverProfileTemplateUri": env.URI(simulator.TemplatesPath, "db"),
		"connectionSettings.connections.name=db.networkUri": env.URI(simulator.EthernetNetworksPath, "db"),
	})
	for name, power := range map[string]string{"web-01": "On", "web-03": "Off"} {
		env.Expect(env.Get(env.Doc(simulator.ProfilesPath, name).String("serverHardwareUri")), acctest.Want{"powerState": power})
	}

	runAll("plan", "-detailed-exitcode")
	env.WithConsent(func() { runAll("destroy") })
	for _, collection := range []string{simulator.ProfilesPath, simulator.TemplatesPath, simulator.EthernetNetworksPath} {
		env.ExpectNames(collection)
	}
}
