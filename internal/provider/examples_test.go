package provider_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const examplesDirectory = "../../examples"

func readExample(t *testing.T, path ...string) string {
	t.Helper()
	return acctest.ReadFile(t, examplesDirectory, filepath.Join(path...))
}

// expectDeclares also refuses a provider block, which could lead the test to a real appliance.
func expectDeclares(t *testing.T, config, mode, typeName string) {
	t.Helper()
	if !strings.Contains(config, mode+` "`+typeName+`"`) || strings.Contains(config, `provider "`) {
		t.Fatalf("the example must declare %s %q, and no provider", mode, typeName)
	}
}

func expectConverges(env *acctest.Env, cli *acctest.CLI) {
	env.ExpectSuccess(cli.Apply())
	cli.ExpectNoChanges()
}

// copyStandIns gives an example the files that it uploads, if there are any.
func copyStandIns(t *testing.T, cli *acctest.CLI, folder, typeName string) {
	t.Helper()
	files := os.DirFS(filepath.Join(examplesDirectory, folder, typeName, "files"))
	switch err := os.CopyFS(filepath.Join(cli.Directory, "files"), files); {
	case err == nil:
		cli.UseBinary() // The paths are relative to the provider's folder.
	case !errors.Is(err, fs.ErrNotExist):
		t.Fatal(err)
	}
}

func TestAccExamples(t *testing.T) {
	t.Parallel()
	schemas := acctest.Schemas()
	run := func(folder, file, mode, typeName string) {
		t.Run(folder+"/"+typeName, func(t *testing.T) {
			t.Parallel()
			config := readExample(t, folder, typeName, file)
			expectDeclares(t, config, mode, typeName)
			env := acctest.New(t)
			cli := env.CLI(t, env.Repinned(config, "vcenter.example.com"))
			copyStandIns(t, cli, folder, typeName)
			expectConverges(env, cli)
			if strings.Contains(config, `resource "`) {
				cli.DestroyWithConsent()
			}
		})
	}
	for typeName := range schemas.ResourceSchemas {
		run("resources", "resource.tf", "resource", typeName)
	}
	for typeName := range schemas.DataSourceSchemas {
		run("data-sources", "data-source.tf", "data", typeName)
	}
}

func TestExamplesShowAnImportOfEachResource(t *testing.T) {
	for typeName := range acctest.Schemas().ResourceSchemas {
		if script := readExample(t, "resources", typeName, "import.sh"); !strings.Contains(script, "terraform import "+typeName+".") {
			t.Errorf("import.sh does not import a %s:\n%s", typeName, script)
		}
	}
}

// It names an appliance that does not exist, so it is only validated.
func TestAccExampleOfProviderBlock(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	cli := env.CLI(t, readExample(t, "provider", "provider.tf")+`resource "oneview_scope" "any" { name = "any" }`)
	cli.Write("versions.tf", "")
	if output, err := cli.Command("validate", "-no-color").CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestAccExampleInReadme(t *testing.T) {
	t.Parallel()
	config := readExample(t, "first-profile", "main.tf")
	expectDeclares(t, config, "resource", "oneview_server_profile")
	if !strings.Contains(readExample(t, "..", "README.md"), config) {
		t.Errorf("README.md does not show this configuration:\n%s", config)
	}
	env := acctest.New(t)
	cli := env.CLI(t, config)
	cli.Write("versions.tf", "")
	expectConverges(env, cli)
	cli.DestroyWithConsent()
}

// Each step's folder has the files that it adds or replaces.
func TestAccExamplesInStorageGuide(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, simulator.Options{Switches: simulator.Switches{WipeDrivesOnLeave: true}})
	cli := env.CLI(t, "")
	atStart := env.Sim.DataMarkers()
	markers := atStart
	steps := []struct {
		folder      string
		newMarkers  int
		archiveUser string
	}{
		{"1-boot-mirror", 1, ""},
		{"2-data-jbod", 1, ""},
		{"3-standalone-jbod", 1, "media-01"},
		{"4-move", 0, "media-02"},
		{"5-own-resource", 1, "media-02"},
	}
	guide := os.DirFS(filepath.Join(examplesDirectory, "guides", "storage"))
	unapplied, err := fs.Glob(guide, "*/*.tf")
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range steps {
		for len(unapplied) > 0 && filepath.Dir(unapplied[0]) == step.folder {
			cli.Write(filepath.Base(unapplied[0]), readExample(t, "guides", "storage", unapplied[0]))
			unapplied = unapplied[1:]
		}
		expectConverges(env, cli)

		before := markers
		markers = env.Sim.DataMarkers()
		for place, marker := range before {
			if markers[place] != marker {
				t.Errorf("%s lost the data in %s", step.folder, place)
			}
		}
		if got := len(markers) - len(before); got != step.newMarkers {
			t.Errorf("%s made %d places for data, want %d", step.folder, got, step.newMarkers)
		}
		if step.archiveUser != "" {
			env.Expect(env.Doc(simulator.ProfilesPath, step.archiveUser), acctest.Want{
				"localStorage.sasLogicalJBODs.0.sasLogicalJBODUri": env.URI(simulator.JBODsPath, "archive"),
			})
		}
	}
	if len(unapplied) > 0 {
		t.Errorf("no step applies %q", unapplied)
	}
	cli.DestroyWithConsent()
	if left := env.Sim.DataMarkers(); !maps.Equal(left, atStart) {
		t.Errorf("after the destroy there is data in %q", slices.Sorted(maps.Keys(left)))
	}
}
