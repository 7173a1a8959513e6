//go:build unix

package provider_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/provider"
	"terraform-provider-oneview/internal/simulator"
)

func TestTurnSettingsAsTyped(t *testing.T) {
	env := acctest.New(t)
	arguments := env.Arguments
	for _, c := range []struct{ argument, variable, value, refusal string }{
		{"", provider.EnvBootTime, " 90S\r", ""},
		{"", provider.EnvBootTime, "10", `ONEVIEW_OV_BOOT_TIME is "10", and must be a duration`},
		{`ov_boot_time = "0s"`, provider.EnvBootTime, "10", ""},
		{`ov_boot_time = "-1m"`, provider.EnvBootTime, "", `ov_boot_time is "-1m"`},
		{"", provider.EnvBeforeStop, ` ["drain", ""]` + "\r\n", ""},
		{"", provider.EnvBeforeStop, "./drain.sh --wait", "ONEVIEW_OV_BEFORE_STOP must be a list of strings"},
		{"", provider.EnvAfterStart, `["check", 1]`, "ONEVIEW_OV_AFTER_START must be a list of strings"},
		{"ov_after_start = []", provider.EnvAfterStart, "check", ""},
		{`ov_after_start = [""]`, provider.EnvAfterStart, "", "ov_after_start must be a list of strings"},
		{`ov_before_stop = ["drain", null]`, provider.EnvBeforeStop, "", "ov_before_stop must be a list of strings"},
	} {
		t.Setenv(c.variable, c.value)
		env.Arguments = arguments + c.argument
		if said := reachAppliance(env).Errors(); (said == "") != (c.refusal == "") || !strings.Contains(said, c.refusal) {
			t.Errorf("%+v gave %q", c, said)
		}
		t.Setenv(c.variable, "")
	}
}

func TestHookGetsNamesAsTextAndNoCredentials(t *testing.T) {
	env, folder := acctest.New(t), t.TempDir()
	seen, injected := filepath.Join(folder, "seen"), filepath.Join(folder, "injected")
	t.Setenv(provider.EnvBeforeStop, fmt.Sprintf(`["sh", "-c", "env > \"$0\"", %q]`, seen))
	t.Setenv(provider.EnvSessionToken, "an-unused-token")
	t.Setenv("TF_CLI_ARGS_apply", "-var=login="+simulator.Password)
	t.Setenv("KUBECONFIG", "kept")
	t.Chdir(folder)
	const name = `it's "db" $(touch injected) ; *`
	config := fmt.Sprintf("name = %q\nhardware_name = %q\npower_state = \"on\"\npower_off = \"graceful\"", name, sweptServer)
	it := env.Resource("oneview_server_profile")
	it.Converge(config)
	env.ExpectSuccess(it.Destroy())

	got := "\n" + acctest.ReadFile(t, seen)
	for _, want := range []string{
		"ONEVIEW_PROFILE_NAME=" + name, "ONEVIEW_SERVER_NAME=" + sweptServer, "ONEVIEW_STOP_REASON=destroy", "KUBECONFIG=kept",
	} {
		if !strings.Contains(got, "\n"+want+"\n") {
			t.Errorf("the hook did not get %s", want)
		}
	}
	for _, secret := range []string{simulator.Password, "an-unused-token", "ONEVIEW_OV_"} {
		if strings.Contains(got, secret) {
			t.Errorf("the hook got %s", secret)
		}
	}
	if _, err := os.Stat(injected); err == nil {
		t.Error("the name was run as a command")
	}
}
