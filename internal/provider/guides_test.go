package provider_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func TestAccExampleInFleetGuide(t *testing.T) {
	t.Parallel()
	env, config := acctest.New(t), readExample(t, "guides", "fleet", "main.tf")
	cli := env.CLI(t, config)
	cli.Write("outputs.tf", readExample(t, "guides", "fleet", "outputs.tf"))
	expectConverges(env, cli)
	cli.Configure(strings.Replace(config, `"Utc"`, `"Local"`, 1))
	expectConverges(env, cli)

	outputs := env.JSON("%s", cli.Read("terraform.tfstate")).Object("outputs")
	for _, name := range []string{"web-01", "web-02", "web-03"} {
		profile := env.Doc(simulator.ProfilesPath, name)
		env.Expect(profile, acctest.Want{"bios.overriddenSettings.id=TimeFormat.value": "Local"})
		env.Expect(outputs, acctest.Want{"dhcp_reservations.value." + name: acctest.At(profile, "connectionSettings.connections.0.mac")})
		if server := env.Get(profile.String("serverHardwareUri")); !strings.HasPrefix(server.String("name"), "Frame2,") || server.String("powerState") != "On" {
			t.Errorf("%s is on %q, which is %s", name, server.String("name"), server.String("powerState"))
		}
	}
	cli.DestroyWithConsent()
}

func TestAccExampleInSecretsGuide(t *testing.T) {
	t.Parallel()
	acctest.NeedsTerraform(t, writeOnlyRelease)
	env := acctest.New(t)
	cli := env.CLI(t, readExample(t, "guides", "secrets", "main.tf"))
	cli.Environment = []string{"TF_VAR_ilo_password=" + secretMark}
	expectConverges(env, cli)
	expectILOPasswords(t, env, env.URI(simulator.ProfilesPath, "web-01"), map[string]string{"ops": secretMark})
	cli.DestroyWithConsent()
}

var shellBlock = regexp.MustCompile("(?s)```shell\n(.*?)```")

func TestAccCommandsInMigrationGuide(t *testing.T) {
	t.Parallel()
	env := legacyFixture.Replay(t)
	cli, writes, tools := env.CLI(t, ""), env.Writes(), t.TempDir()
	cli.Write("main.tf", env.Config)
	cli.Write("terraform.tfstate", env.State)

	cli.UseMirror()
	cli.UseVariables()
	if output, err := exec.Command("go", "build", "-o", tools+string(filepath.Separator), "../cmd/ovsim").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	terraform, err := exec.LookPath(acctest.TerraformPath())
	if err == nil {
		err = os.Symlink(terraform, filepath.Join(tools, "terraform"))
	}
	if err != nil {
		t.Fatal(err)
	}

	script := ""
	for _, block := range shellBlock.FindAllStringSubmatch(acctest.ReadFile(t, "../../templates/guides/migration.md"), -1) {
		script += block[1]
	}
	cli.Environment = append(cli.Environment,
		"PATH="+tools+string(filepath.ListSeparator)+os.Getenv("PATH"), "TF_CLI_ARGS_apply=-auto-approve -no-color", "TF_CLI_ARGS_plan=-no-color")
	output, err := cli.Program("bash", "-ec", script).CombinedOutput()
	const plan, applied = "Plan: 0 to add, 2 to change, 0 to destroy.", "Apply complete!"
	if want := acctest.Words(plan, plan, applied, "No writes were received. No server was cut off. No server was stopped. No data was wiped.", plan, applied, "No changes."); err != nil || !want.Match(output) {
		t.Errorf("%v\n%s", err, output)
	}
	if got := writes(); len(got) > 0 {
		t.Errorf("the guide wrote %q", got)
	}
}
