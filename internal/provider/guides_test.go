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

func TestExampleInRollingGuide(t *testing.T) {
	t.Parallel()
	env, tools := acctest.New(t, simulator.Options{Frames: 2}), t.TempDir()
	cli, calls := env.CLI(t, ""), filepath.Join(tools, "calls")
	copyConfiguration(t, filepath.Join(examplesDirectory, "guides", "rolling"), cli.Directory)
	standIns := map[string]string{
		"kubectl": `echo "$*" >> "$CALLS"`,
		"govc":    `case "$*" in *connected) echo found ;; host.*) echo "$*" >> "$CALLS" ;; esac`,
	}
	for name, script := range standIns {
		if err := os.WriteFile(filepath.Join(tools, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	cli.UseVariables()
	cli.Environment = append(cli.Environment, "CALLS="+calls, "PATH="+tools+string(filepath.ListSeparator)+os.Getenv("PATH"))
	env.ExpectSuccess(cli.Apply())
	if behind := cli.Text("output", "-json", "to_update"); strings.Count(behind, "System ROM") != 5 {
		t.Errorf("before the first baseline, the check found %s", behind)
	}

	next := env.Create("/rest/firmware-drivers", `{"customBaselineName": "Next", "baselineUri": %q, "hotfixUris": [%q]}`,
		simulator.FirmwareURI, simulator.HotfixURI)
	const open = `-var=window=["Mon Tue Wed Thu Fri Sat Sun", "0", "24"]`
	env.ExpectError(cli.Apply("-var=baseline="+next, `-var=window=["Never", "0", "24"]`), "The maintenance window is closed")
	if stops := env.Sim.Activity().Stops; len(stops) > 0 {
		t.Errorf("outside the window there were %v", stops)
	}

	env.ExpectSuccess(cli.Apply("-var=baseline="+next, open))
	got := acctest.ReadFile(t, calls)
	const canary = "drain --ignore-daemonsets --timeout=30m -- east-01\n" +
		"wait --for=condition=Ready --timeout=15m node/east-01\nuncordon -- east-01\n"
	if !strings.HasPrefix(got, canary) || strings.Count(got, "uncordon") != 5 {
		t.Errorf("kubectl got:\n%s", got)
	}
	env.Expect(env.Doc(simulator.ProfilesPath, "west-02"), acctest.Want{"firmware.firmwareBaselineUri": next})

	env.ExpectSuccess(cli.Apply("-var=platform=esxi", open, "-target=oneview_server_profile.canary"))
	const maintenance = "host.maintenance.enter -timeout 1800 east-01\nhost.maintenance.exit east-01\n"
	if got := strings.TrimPrefix(acctest.ReadFile(t, calls), got); got != maintenance {
		t.Errorf("govc got:\n%s", got)
	}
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
	if want := acctest.Words(plan, plan, applied, "No changes."); err != nil || !want.Match(output) {
		t.Errorf("%v\n%s", err, output)
	}
	if got := writes(); len(got) > 0 {
		t.Errorf("the guide wrote %q", got)
	}
}

func TestExampleInInstallGuide(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	cli := env.CLI(t, readExample(t, "guides", "install", "network.tf"))
	expectConverges(env, cli)
	env.Expect(env.Doc(simulator.ProfilesPath, "web-01"), acctest.Want{"bios.overriddenSettings.0.id": "UrlBootFile"})
}

func TestExamplesOfActionsOnDevices(t *testing.T) {
	t.Parallel()
	acctest.NeedsTerraform(t, "1.14")
	env := acctest.New(t)
	cli := env.CLI(t, "")
	for _, address := range []string{
		"oneview_boot_from_image.rescue", "oneview_device_operation.refresh",
		"oneview_server_firmware_update.spare", "oneview_logical_interconnect_firmware_update.frame1",
	} {
		typeName, _, _ := strings.Cut(address, ".")
		cli.Configure(readExample(t, "actions", typeName, "action.tf"))
		writes := env.Writes()
		if env.ExpectSuccess(cli.Apply("-invoke=action." + address)); len(writes()) == 0 {
			t.Errorf("%s wrote nothing", address)
		}
	}
}
