package profile_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const (
	pressOn  = "on MomentaryPress"
	pressOff = "off MomentaryPress"
	holdOff  = "off PressAndHold"

	running = web + "power_state = \"on\"\n"
	uefi    = "\nboot_mode {\nmode = \"UEFI\"\n}\n"
)

func TestDestroyStopsARunningServerGracefully(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	it.Converge(running + uefi)
	env.ExpectSuccess(it.DestroyWithConsent())
	env.ExpectNames(profiles)
	expectPower(t, env, pressOn, pressOff)
}

func TestDestroyNeverCutsPowerUnasked(t *testing.T) {
	for name, switches := range map[string]simulator.Switches{
		"the task fails":     {IgnoreShutdown: true},
		"the task completes": {IgnoreShutdown: true, CompleteIgnoredShutdown: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// The wait for the shutdown takes half of the limit.
			acctest.WithShortLimit(t, 2*time.Second, func(limit time.Duration) bool {
				env := acctest.New(t, simulator.Options{Switches: switches})
				it, brief := env.Resource(profileType), block("timeouts", fmt.Sprintf("delete = %q", limit))
				it.Converge(running + "force_delete = true" + brief)
				ignored := it.DestroyWithConsent()
				if ignored.TimedOut() {
					return false
				}
				env.ExpectError(ignored, `"Frame1, bay 1" did not shut down`, "ignored the request", `power_off = "force"`, "It stays in state")

				it.Converge(running + `power_off = "never"`)
				env.ExpectError(it.DestroyWithConsent(), `power_off = "never" wins`)
				expectPower(t, env, pressOn, pressOff)

				it.Converge(running + `power_off = "force"` + brief)
				forced := it.Destroy()
				if forced.TimedOut() {
					return false
				}
				env.ExpectSuccess(forced)
				expectPower(t, env, pressOn, pressOff, pressOff, holdOff)
				return true
			})
		})
	}
}

func TestPowerStateIsCarriedOutWhenItChanges(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	it.Converge(running)
	it.Converge(web + `power_state = "OFF"`)
	env.PowerOn(bay1)
	env.ExpectWarning(it.Converge(web+"power_state = \"OFF\"\ndescription = \"edited\""), "its server is not off", `"Frame1, bay 1" is On`)
	expectPower(t, env, pressOn, pressOff, pressOn)
}

func TestUpdateOfARunningServer(t *testing.T) {
	for name, switches := range map[string]simulator.Switches{"refusal with a code": {}, "refusal in words": {OldPowerRefusal: true}} {
		t.Run(name, func(t *testing.T) {
			env := newEnv(t, switches)
			it := env.Resource(profileType)
			it.Converge(running)
			it.Converge(running + "power_off = \"graceful\"\ndescription = \"online\"" + block("management_processor", "manage_mp = true"))
			env.ExpectError(it.Apply(running+uefi), "needs the server powered off", `power_off = "graceful"`, "powered on")
			expectPower(t, env, pressOn)

			it.Converge(running + `power_off = "graceful"` + uefi)
			env.Expect(env.Get(it.URI()), want{"bootMode.mode": "UEFI"})
			expectPower(t, env, pressOn, pressOff, pressOn)
		})
	}
}

func TestStoppedServerIsStartedAfterAFailure(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	it.Converge(running)
	env.Sim.InjectTask(simulator.TaskFault{Name: simulator.TaskUpdate, Category: "server-profiles", State: "Error", Message: "It broke."})
	env.ExpectError(it.Apply(running+`power_off = "graceful"`+uefi), "It broke.")
	expectPower(t, env, pressOn, pressOff, pressOn)
}

func TestFailedPowerOnIsPlannedAgain(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	it.Converge(web)
	mend := env.Sim.InjectTask(simulator.TaskFault{Category: "server-hardware", State: "Error"})
	env.ExpectError(it.Apply(running+`description = "edited"`), `Powering "Frame1, bay 1" on`)
	env.Expect(it.State(), want{"description": "edited", "power_state": "null"})
	mend()
	it.Converge(running + `description = "edited"`)
	expectPower(t, env, pressOn)
}

func operation(name string, more ...string) string {
	return block("operation_type", append([]string{fmt.Sprintf("name = %q", name)}, more...)...)
}

func TestOperationsRunOnce(t *testing.T) {
	env := newEnv(t)
	addTemplate(env, storage(acctest.BootMirror))
	linked := web + "template = \"base\"" + physical // Out of line, it has something to stage.
	it := env.Resource(profileType)
	it.Converge(linked + operation("refresh"))
	if sent := env.LastBody(http.MethodPatch, profiles); sent != nil {
		t.Errorf("a create ran an operation: %v", sent)
	}
	kept, writes := watchData(t, env), env.Writes()
	for name, patch := range map[string]string{
		// Only a running server has an update staged.
		"update_from_template": "/templateCompliance Compliant", "update_from_template_stage": "/templateCompliance Compliant",
		"cancel_update_from_template": "/templateCompliance PendingComplianceCancelled", "reapply_firmware": "/firmware/reapplyState ApplyPending",
		"reapply_connection": "/connectionSettings/reapplyState ApplyPending", "reapply_adpater_boot_settings": "/serverHardwareReapplyState ApplyPending",
		"reapply_local_storage": "/localStorage/reapplyState ApplyPending", "reapply_SAN_storage": "/sanStorage/reapplyState ApplyPending",
		"reapply_bios_settings": "/bios/reapplyState ApplyPending", "reapply_ilo_settings": "/managementProcessor/reapplyState ApplyPending",
		"regenerate_CHAP_secrets": "/sanstorage/regenerateChapSecrets ",
	} {
		it.Converge(linked + operation("refresh") + operation(name))
		acctest.ExpectWrites(t, writes(), "PATCH "+it.URI())
		if got := lastPatch(env); got != patch {
			t.Errorf("%s sent %q, want %q", name, got, patch)
		}
	}
	it.Converge(linked + operation("rename_logical_drive",
		block("logical_drive_value", `device_slot_name = "Embedded"`, `current_logical_drive_name = "boot"`, `new_logical_drive_name = "os"`)))
	env.Expect(env.Get(it.URI()), want{"localStorage.controllers.0.logicalDrives.0.name": "os"})
	kept()
}

func lastPatch(env *acctest.Env) (patch string) {
	for _, request := range env.Sim.Requests() {
		if request.Method == http.MethodPatch {
			body := env.JSON(`{"operations": %s}`, request.Body)
			patch = acctest.At(body, "operations.0.path") + " " + acctest.At(body, "operations.0.value")
		}
	}
	return patch
}

func TestDeclaredValuesWinOverAnUpdateFromTheTemplate(t *testing.T) {
	env := newEnv(t)
	template := addTemplate(env, "")
	linked := web + "template = \"base\"\naffinity = \"BayAndServer\"\n"
	it := env.Resource(profileType)
	it.Converge(linked)
	template.Converge(`name = "base"` + acctest.Blade + uefi)
	it.ExpectNoChanges(linked)
	it.Converge(linked + operation("update_from_template"))
	env.Expect(env.Get(it.URI()), want{"bootMode.mode": "UEFI", "affinity": "BayAndServer"})
}
