package provider_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
)

// walkExample leaves out what a run in the checkout has left, whose names start with a dot.
func walkExample(t *testing.T, root string, visit func(file, content string)) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(root), ".", func(file string, entry fs.DirEntry, err error) error {
		hidden := file != "." && strings.HasPrefix(path.Base(file), ".")
		switch {
		case err != nil:
			return err
		case entry.IsDir() && hidden:
			return fs.SkipDir
		case !entry.IsDir() && !hidden:
			visit(file, acctest.ReadFile(t, root, file))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func writeWithFolders(t *testing.T, file, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func copyConfiguration(t *testing.T, from, to string) {
	t.Helper()
	walkExample(t, from, func(file, content string) { writeWithFolders(t, filepath.Join(to, file), content) })
}

// A numbered folder is a step of a guide, which adds to those before it.
var guideStep = regexp.MustCompile(`/\d+-[^/]+$`)

// exampleFiles returns the files with the suffix, by folder and name.
func exampleFiles(t *testing.T, suffix string) map[string]map[string]string {
	folders, latestSteps := map[string]map[string]string{}, map[string]map[string]string{}
	walkExample(t, examplesDirectory, func(file, content string) {
		if !strings.HasSuffix(file, suffix) {
			return
		}
		folder := path.Dir(file)
		if folders[folder] == nil {
			folders[folder] = map[string]string{}
			if guideStep.MatchString(folder) {
				maps.Copy(folders[folder], latestSteps[path.Dir(folder)])
				latestSteps[path.Dir(folder)] = folders[folder]
			}
		}
		folders[folder][path.Base(file)] = content
	})
	return folders
}

var (
	variableBlocks = regexp.MustCompile(`(?m)^variable "(\w+)"`)
	importBlocks   = regexp.MustCompile(`(?ms)^import \{.*?^\}\n`)
	importTarget   = regexp.MustCompile(`(?m)^\s*to\s*= `)
)

// All are modules of one configuration, since each run of Terraform takes a second.
func TestEveryExampleValidates(t *testing.T) {
	t.Parallel()
	acctest.NeedsTerraform(t, "1.14")
	cli := acctest.New(t).CLI(t, "")
	cli.UseMirror()
	copyConfiguration(t, examplesDirectory, cli.Directory) // Some examples read files.
	root := acctest.Block(`variable "unknown"`)
	for folder, files := range exampleFiles(t, ".tf") {
		module, whole := strings.ReplaceAll(folder, "/", "--"), strings.Join(slices.Collect(maps.Values(files)), "\n")
		arguments := fmt.Sprintf("source = %q\n", "./"+folder)
		for _, variable := range variableBlocks.FindAllStringSubmatch(whole, -1) {
			arguments += variable[1] + " = var.unknown\n"
		}
		root += acctest.Block(fmt.Sprintf("module %q", module), arguments)
		// Only a root module may import.
		for _, block := range importBlocks.FindAllString(whole, -1) {
			root += importTarget.ReplaceAllString(block, "${0}module."+module+".")
		}
		for name, content := range files {
			writeWithFolders(t, filepath.Join(cli.Directory, folder, name), importBlocks.ReplaceAllString(content, ""))
		}
		if !strings.Contains(whole, "required_providers") {
			writeWithFolders(t, filepath.Join(cli.Directory, folder, "versions.tf"), cli.Read("versions.tf"))
		}
	}
	for folder, files := range exampleFiles(t, ".tfquery.hcl") {
		for name, content := range files {
			cli.Write(strings.ReplaceAll(folder+"/"+name, "/", "--"), content)
		}
	}
	cli.Configure(root)
	for _, args := range [][]string{{"init", "-no-color"}, {"validate", "-no-color", "-query"}} {
		if output, err := cli.Command(args...).CombinedOutput(); err != nil {
			t.Fatalf("terraform %s: %v\n%s", args[0], err, output)
		}
	}
}
