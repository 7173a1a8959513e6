package rehearsal

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// copyOf copies a root module that calls site, which calls rack.
func copyOf(t *testing.T, files map[string]string) (copied folder, original string) {
	t.Helper()
	original = filepath.Join(t.TempDir(), "live")
	files[".terraform/modules/modules.json"] = `{"Modules": [
		{"Key": "site", "Dir": "../site"}, {"Key": "site.rack", "Dir": ".terraform/modules/rack"}, {"Key": "old", "Dir": "gone"}]}`
	for name, content := range files {
		path := filepath.Join(original, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(content), 0o600))
	}
	copied, err := copyFolder(original, "", t.TempDir())
	must(t, err)
	return copied, original
}

func configurationOf(t *testing.T, files map[string]string) *configuration {
	t.Helper()
	copied, _ := copyOf(t, files)
	config, err := readConfiguration(copied)
	must(t, err)
	return config
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestReadsOfOtherProvidersAreRefused(t *testing.T) {
	config := configurationOf(t, map[string]string{
		"main.tf": `
			data "oneview_scope" "ours" {}
			data "terraform_remote_state" "plain" { backend = "http" }
			data "terraform_remote_state" "creates" { backend = "gcs" }
			data "terraform_remote_state" "unknown" { backend = var.kind }
			check "up" {
			  data "http" "ping" {}
			}`,
		"override.tf":                       `data "terraform_remote_state" "moved" { workspace = "new" }`,
		"../site/main.tofu":                 `ephemeral "vault_token" "this" {}`,
		".terraform/modules/rack/x.tf.json": `{"data": [{"external": {"script": {}}}]}`,
	})
	want := `
  data.http.ping
  data.terraform_remote_state.creates
  data.terraform_remote_state.moved
  data.terraform_remote_state.unknown
  module.site.ephemeral.vault_token.this
  module.site.module.rack.data.external.script

If they only read, allow them with -allow-read external,http,terraform_remote_state,vault_token`
	if got := fmt.Sprint(config.checkReads(nil)); !strings.HasSuffix(got, "\n"+want) {
		t.Errorf("got %s", got)
	}
	must(t, config.checkReads([]string{"external", "http", "terraform_remote_state", "vault_token"}))
}

func TestPlansThatLeaveTheSimulatorAreRefused(t *testing.T) {
	config := configurationOf(t, map[string]string{
		"main_override.tf": "resource \"oneview_scope\" \"made\" {\nprovisioner \"local-exec\" {}\n}",
		"../site/main.tf":  "resource \"oneview_scope\" \"ended\" {\nprovisioner \"local-exec\" { when = destroy }\n}",
		".terraform/modules/rack/main.tf": "removed {\nfrom = oneview_scope.left\n" +
			"provisioner \"local-exec\" { when = destroy }\n}",
	})
	const provisions, foreign = "would run a provisioner", "another provider's"
	for _, c := range []struct{ module, resource, actions, want string }{
		{"", "oneview_scope.made", "create", provisions},
		{"", "oneview_scope.made", "delete create", provisions},
		{"", "oneview_scope.made", "update", ""},
		{"", "oneview_scope.made", "delete", ""},
		{"module.site", "oneview_scope.made", "create", ""},
		{`module.site["a\"].module.b"]`, "oneview_scope.ended", "delete", provisions},
		{"module.site", "oneview_scope.ended", "create", ""},
		{"module.site[0].module.rack[1]", "oneview_scope.left", "delete", provisions},
		{"", "terraform_data.trigger", "create", ""},
		{"", "dns_record.db", "update", foreign},
		{"", "dns_record.db", "delete", foreign},
		{"", "dns_record.db", "no-op", ""},
	} {
		change := resourceChange{Module: c.module, Provider: "terraform.io/builtin/terraform"}
		change.Type, change.Name, _ = strings.Cut(c.resource, ".")
		change.Change.Actions = strings.Fields(c.actions)
		err := savedPlan{Changes: []resourceChange{change}}.check(config)
		if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
	var plan savedPlan
	must(t, json.Unmarshal([]byte(`{"action_invocations": [
		{"address": "action.oneview_server_power.on", "type": "oneview_server_power"},
		{"address": "action.local_command.run", "type": "local_command"}]}`), &plan))
	if got := fmt.Sprint(plan.check(config)); !strings.Contains(got, "action.local_command.run") || strings.Contains(got, "oneview_") {
		t.Errorf("got %s", got)
	}
}

func TestTheCopyHasNoTieToTheRealState(t *testing.T) {
	files := map[string]string{
		"main.tf":     "terraform {\r\n  cloud {\r\n    organization = \"real\"\r\n  }\r\n  required_version = \"kept\"\r\n}\r\n",
		"b.tofu":      "terraform {\n  encryption { real = 1 }\n  backend \"real\" {}\n}\nlocals { backend = \"kept\" }",
		"c.tf.json":   `{"terraform": [{"backend": {"s3": {}}, "required_version": "kept"}, {"cloud": {}}]}`,
		"kept.tfvars": "kept",

		"terraform.tfstate": "real", "terraform.tfstate.backup": "real", ".terraform/terraform.tfstate": "real",
		"terraform.tfstate.d/prod/terraform.tfstate": "real",
	}
	copied, original := copyOf(t, files)
	must(t, copied.detach("prod", []byte("pulled")))
	read := func(path ...string) string {
		content, _ := os.ReadFile(filepath.Join(path...))
		return string(content)
	}
	for name, content := range files {
		if read(original, name) != content {
			t.Errorf("the original %s has changed", name)
		}
		got := read(copied.path, name)
		if rest, ok := strings.CutPrefix(name, ".terraform/"); ok {
			got = read(copied.data, rest)
		}
		if strings.Contains(got, "real") || strings.Contains(got, "kept") != strings.Contains(content, "kept") {
			t.Errorf("the copy of %s is %q", name, got)
		}
	}
	if got := read(copied.path, "c.tf.json"); got != `{"terraform": [{"//"     : {"s3": {}}, "required_version": "kept"}, {"//"   : {}}]}` {
		t.Errorf("c.tf.json is %s", got)
	}
	if got := read(copied.path, "terraform.tfstate.d/prod/terraform.tfstate"); got != "pulled" {
		t.Errorf("the state is %q", got)
	}
}

func TestVariablesGoOnlyToACommandThatNeedsThem(t *testing.T) {
	// Each script stands for the CLI, and its third argument is the variable.
	for script, want := range map[string]string{
		`echo "without $3"`:                         "without \n<nil>",
		`[ -n "$3" ] && echo "with $3"`:             "with -var=key=hush\n<nil>",
		`[ -n "$3" ] && echo wrong key >&2; exit 1`: "cli state pull failed: exit status 1\n\nwrong key",
		`[ -n "$3" ] && echo ` + undefinedFlag + ` -var >&2 || echo no init >&2; exit 1`: "cli state pull failed: exit status 1\n\nno init",
	} {
		cli := terraform{program: filepath.Join(t.TempDir(), "cli"), variables: []string{"-var=key=hush"}}
		must(t, os.WriteFile(cli.program, []byte("#!/bin/sh\n"+script), 0o700))
		stdout, err := cli.ask(t.Context(), "state pull")
		if got := fmt.Sprint(string(stdout), err); got != want {
			t.Errorf("%s: got %q", script, got)
		}
	}
}

func TestArguments(t *testing.T) {
	variables := map[string]string{"TF_CLI_ARGS_plan": `-var 'a=b c' -var="d=\"e\"" -out x`, "TF_CLI_ARGS": "-no-color -refresh=false"}
	getenv := func(name string) string { return variables[name] }
	parsed, err := ParseArguments([]string{"--var-file", "f", "-destroy", "-target", "g.h", "-parallelism=2"}, getenv)
	must(t, err)
	want := []string{"-var=a=b c", `-var=d="e"`, "-var-file=f", "-parallelism=2", "-refresh=false", "-destroy=true", "-target=g.h"}
	if got := parsed.forPlan(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	for _, text := range []string{"-state=x", "-state-out=x", "-backup=x", "-generate-config-out=x", "-chdir=x", "folder", "-var 'a"} {
		variables["TF_CLI_ARGS"] = text
		if _, err := ParseArguments(nil, getenv); !strings.HasPrefix(fmt.Sprint(err), "TF_CLI_ARGS: ") {
			t.Errorf("%s: %v", text, err)
		}
	}
}
