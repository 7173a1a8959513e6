package profile_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const (
	updateAction  = "oneview_server_profile_update_from_template"
	reapplyAction = "oneview_server_profile_reapply"
)

// invoke runs an action on the profile "web". With no arguments it runs the example.
func invoke(t *testing.T, env *acctest.Env, typeName string, arguments ...string) acctest.Result {
	t.Helper()
	acctest.NeedsTerraform(t, "1.14")
	config := block(fmt.Sprintf(`action %q "web"`, typeName), block("config", append(arguments, `server_profile = " WEB "`)...))
	if len(arguments) == 0 {
		example, err := os.ReadFile("../../../examples/actions/" + typeName + "/action.tf")
		if err != nil {
			t.Fatal(err)
		}
		config = string(example)
	}
	return env.CLI(t, config).Run("apply", "-auto-approve", "-invoke=action."+typeName+".web")
}

// outOfLine makes a running profile whose template has changed since.
func outOfLine(env *acctest.Env, own string) string {
	template, it := addTemplate(env, storage(acctest.BootMirror)), env.Resource(profileType)
	it.Converge(web + "template = \"base\"\npower_state = \"on\"\n" + own)
	template.Converge(baseName + acctest.Blade + storage(acctest.BootMirror) + biosOf("TimeFormat", "Local"))
	return it.URI()
}

func TestAccUpdateFromTemplateObeysPowerOff(t *testing.T) {
	env := newEnv(t)
	uri := outOfLine(env, "")
	expectDataKept := watchData(t, env)
	env.ExpectError(invoke(t, env, updateAction, "staged = false").Diagnostics, `Cannot update server profile "WEB"`, "power_off")
	expectPower(t, env, "on MomentaryPress")

	done := invoke(t, env, updateAction)
	env.ExpectSuccess(done.Diagnostics)
	env.Expect(env.Get(uri), want{"templateCompliance": "Compliant", biosAt + "TimeFormat.value": "Local"})
	expectPower(t, env, "on MomentaryPress", "off MomentaryPress", "on MomentaryPress")
	expectDataKept()
	if !strings.Contains(done.Output, `"action_progress"`) {
		t.Errorf("no progress was shown:\n%s", done.Output)
	}

	writes := env.Writes()
	if again := invoke(t, env, updateAction); !strings.Contains(again.Output, "in line with its template already") {
		t.Errorf("a second run said:\n%s", again.Output)
	}
	acctest.ExpectWrites(t, writes())
}

func TestAccUpdateFromTemplateObeysTheDataGuard(t *testing.T) {
	env := newEnv(t)
	uri := outOfLine(env, storage(acctest.JBOD(1, "own", 2, "")))
	writes := env.Writes()
	for _, arguments := range []string{`power_off = "graceful"`, "staged = true"} {
		env.ExpectError(invoke(t, env, updateAction, arguments).Diagnostics, "would destroy data", `JBOD "own"`, "allow_data_loss")
	}
	acctest.ExpectWrites(t, writes())

	consented := invoke(t, env, updateAction, `power_off = "graceful"`, "allow_data_loss = true")
	env.ExpectSuccess(consented.Diagnostics)
	env.Expect(env.Get(uri), want{"templateCompliance": "Compliant", "localStorage.sasLogicalJBODs.#": "0"})
}

func TestAccUpdateFromTemplateIsStaged(t *testing.T) {
	env := newEnv(t)
	uri := outOfLine(env, "")
	env.ExpectSuccess(invoke(t, env, updateAction, "staged = true").Diagnostics)
	expectPower(t, env, "on MomentaryPress")
	env.Expect(env.Get(uri), want{"bios.manageBios": "false"})

	env.Send("PUT", env.URI(simulator.HardwarePath, bay1)+"/powerState", env.JSON(`{"powerState": "Off", "powerControl": "MomentaryPress"}`))
	env.Expect(env.Get(uri), want{biosAt + "TimeFormat.value": "Local"})
}

func TestAccReapply(t *testing.T) {
	env := newEnv(t)
	env.ExpectError(invoke(t, env, reapplyAction).Diagnostics, `Cannot reapply server profile "web"`, `is named "web"`)
	it := env.Resource(profileType)
	it.Converge(web + `power_state = "on"` + storage(acctest.BootMirror))
	expectDataKept, writes := watchData(t, env), env.Writes()

	env.ExpectError(invoke(t, env, updateAction).Diagnostics, "has no template")
	env.ExpectSuccess(invoke(t, env, reapplyAction).Diagnostics)
	acctest.ExpectWrites(t, writes(), "PATCH "+it.URI(), "PATCH "+it.URI())

	const disks = `sections = ["Local_Storage"]`
	env.ExpectError(invoke(t, env, reapplyAction, disks).Diagnostics, "power_off")
	env.ExpectSuccess(invoke(t, env, reapplyAction, disks, `power_off = "graceful"`).Diagnostics)
	expectPower(t, env, "on MomentaryPress", "off MomentaryPress", "on MomentaryPress")
	expectDataKept()

	writes()
	env.ExpectError(invoke(t, env, reapplyAction, `sections = ["bios_option", "disks"]`).Diagnostics, `"disks"`, "local_storage")
	acctest.ExpectWrites(t, writes())
}
