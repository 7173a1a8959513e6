package provider_test

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

// Each folder has an example of release 12.0.0, the state that this release wrote
// when it applied it, and its snapshot of the simulator afterwards. Never make them again.
const releasedStates = "testdata/release-12.0.0"

func gunzip(t *testing.T, path ...string) []byte {
	t.Helper()
	file, err := os.Open(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	reader, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	content, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestReleasedStatePlansNothingAndIsGuarded(t *testing.T) {
	t.Parallel()
	for example, profiles := range map[string][]string{
		"demo": {"db-01", "db-02", "db-standby"}, "frame": {"db-01", "db-02"}, "rack": {"db-01", "db-02"}, "boot-from-san": {"esx-01", "esx-02"},
	} {
		t.Run(example, func(t *testing.T) {
			t.Parallel()
			var snapshot struct{ Documents map[string]simulator.Document }
			if err := json.Unmarshal(gunzip(t, releasedStates, example, "snapshot.json.gz"), &snapshot); err != nil {
				t.Fatal(err)
			}
			env := acctest.New(t, simulator.Options{Empty: true})
			if _, err := env.Sim.Load(snapshot.Documents); err != nil {
				t.Fatal(err)
			}
			cli, writes := env.CLI(t, acctest.ReadFile(t, releasedStates, example, "main.tf")), env.Writes()
			cli.Write("versions.tf", "")
			cli.Write("terraform.tfvars", "ilo_password = \"any\"\narray_password = \"any\"\n")
			cli.Write("terraform.tfstate", string(gunzip(t, releasedStates, example, "state.json.gz")))
			cli.ExpectNoChanges()

			// With no refresh, the provider has only what the release wrote.
			refusal := cli.Apply("-destroy", "-refresh=false")
			for _, name := range profiles {
				env.ExpectError(refusal, "Cannot destroy server profile "+strconv.Quote(name)+" Destroying it would destroy data")
			}
			if !strings.Contains(refusal.Errors(), "ONEVIEW_OV_ALLOW_DESTROY=") {
				t.Errorf("the refusal has no line to paste:\n%s", refusal.Errors())
			}
			acctest.ExpectWrites(t, writes())
		})
	}
}
