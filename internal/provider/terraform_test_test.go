package provider_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
)

func TestModuleTestExample(t *testing.T) {
	t.Parallel()
	acctest.NeedsTerraform(t, "1.6")
	ovsim := filepath.Join(t.TempDir(), "ovsim")
	if output, err := exec.Command("go", "build", "-ldflags=-s", "-o", ovsim, "../cmd/ovsim").CombinedOutput(); err != nil {
		t.Fatalf("building ovsim: %v\n%s", err, output)
	}
	env := acctest.New(t)
	cli := copyOfExample(t, env, "module-test")
	// The script must not use the caller's appliance.
	cli.UseVariables()
	cli.Environment = append(cli.Environment, "OVSIM="+ovsim, "TERRAFORM="+acctest.TerraformPath())
	script := filepath.Join("module-test", "test.sh")

	output, err := cli.Program("bash", script, "-no-color").CombinedOutput()
	if err != nil || !strings.Contains(string(output), "4 passed, 0 failed") {
		t.Errorf("%v\n%s", err, output)
	}
	if requests := env.Sim.Requests(); len(requests) > 0 {
		t.Errorf("the caller's appliance got %d requests", len(requests))
	}

	cli.Write(filepath.Join("module-test", "tests", "fails.tftest.hcl"), acctest.Block(`run "lacks_its_variables"`))
	if output, err := cli.Program("bash", script, "-no-color", "-filter=tests/fails.tftest.hcl").CombinedOutput(); err == nil || !strings.Contains(string(output), "1 failed") {
		t.Errorf("the script hid a failure: %v\n%s", err, output)
	}
}
