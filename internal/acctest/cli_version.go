package acctest

import (
	"encoding/json"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/go-version"
)

var cliVersion = sync.OnceValues(func() (*version.Version, error) {
	output, err := exec.Command(TerraformPath(), "version", "-json").Output()
	if err != nil {
		return nil, err
	}
	var reported struct {
		Version string `json:"terraform_version"`
	}
	// A warning about the CLI's configuration may come first.
	_, object, _ := strings.Cut(string(output), "{")
	if err := json.Unmarshal([]byte("{"+object), &reported); err != nil {
		return nil, err
	}
	return version.NewVersion(reported.Version)
})

// HasTerraform reports whether the CLI is known to be of a release, or a later one.
func HasTerraform(release string) bool {
	current, err := cliVersion()
	return err == nil && !current.LessThan(version.Must(version.NewVersion(release)))
}

// NeedsTerraform skips a test of what came with a later release, such as "1.14".
func NeedsTerraform(t testing.TB, release string) {
	t.Helper()
	current, err := cliVersion()
	if err != nil {
		t.Fatalf("asking for Terraform's version: %v", err)
	}
	if !HasTerraform(release) {
		t.Skipf("this needs Terraform %s, and the CLI is %s", release, current)
	}
}
