package profile_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const (
	graceful = "\npower_off = \"graceful\"\n"
	physical = "\nmac_type = \"Physical\"\n"

	destroysData = "destroys data"
	stopsServer  = "stops a running server"
	cutsOff      = "cuts servers off"
)

// harm counts what the simulator has recorded.
type harm struct{ wiped, stops, leftOff, cutOff int }

func expectHarm(t *testing.T, env *acctest.Env, want harm) {
	t.Helper()
	activity := env.Sim.Activity()
	got := harm{wiped: len(activity.Wiped), stops: len(activity.Stops), cutOff: len(activity.CutOff)}
	for _, stop := range activity.Stops {
		if stop.LeftOff {
			got.leftOff++
		}
	}
	if got != want {
		t.Errorf("the harm is %+v, want %+v:\n%q\n%+v\n%+v", got, want, activity.Wiped, activity.Stops, activity.CutOff)
	}
}

// expectEndings fails the test unless there is one warning for each of the kinds of harm, and no other.
func expectEndings(t *testing.T, diagnostics acctest.Diagnostics, want ...string) {
	t.Helper()
	var got []string
	for _, diagnostic := range diagnostics {
		for _, ending := range []string{destroysData, stopsServer, cutsOff} {
			if strings.HasSuffix(diagnostic.Summary, ending) {
				got = append(got, ending)
			}
		}
	}
	slices.Sort(got)
	if !slices.Equal(got, slices.Sorted(slices.Values(want))) || diagnostics.Errors() != "" {
		t.Errorf("the summaries end in %q, want %q:\n%s\n%s", got, want, diagnostics.Warnings(), diagnostics.Errors())
	}
}

// applyShowing checks the plan's own warnings, since the apply plans again.
func applyShowing(t *testing.T, it *acctest.Resource, config string, endings ...string) {
	t.Helper()
	expectEndings(t, it.Plan(config).Diagnostics, endings...)
	it.Converge(config)
}

func shutDown(env *acctest.Env, server string) {
	env.Send(http.MethodPut, env.URI(simulator.HardwarePath, server)+"/powerState",
		jsondoc.Object{"powerState": "Off", "powerControl": "MomentaryPress"})
}

// leaveDrives gives a server the logical drive of a profile that is then deleted in OneView.
func leaveDrives(env *acctest.Env, server string) {
	old := env.Resource(profileType)
	old.Converge(edited(web, bay1, server) + storage(acctest.BootMirror))
	env.Send(http.MethodDelete, old.URI(), nil)
}

func TestConsentToADestroy(t *testing.T) {
	done := harm{wiped: 1, stops: 1, leftOff: 1}
	for name, c := range map[string]struct {
		inState, allowed, refusal string
	}{
		"none":            {refusal: "ONEVIEW_OV_ALLOW_DESTROY='web'"},
		"only for data":   {inState: consent, refusal: "Destroying it would stop a running server"},
		"only for power":  {inState: graceful, refusal: "Destroying it would destroy data"},
		"both in state":   {inState: consent + graceful},
		"by name":         {allowed: " WEB "},
		"for all":         {allowed: "*"},
		"another name":    {allowed: "db", refusal: "ONEVIEW_OV_ALLOW_DESTROY='db;web'"},
		"protection wins": {inState: "deletion_protection = true" + consent + graceful, allowed: "*", refusal: "deletion_protection"},
		"never wins":      {inState: `power_off = "never"`, allowed: "*", refusal: `"never" wins`},
	} {
		t.Run(name, func(t *testing.T) {
			env := newEnv(t)
			it := env.Resource(profileType)
			it.Converge(running + storage(raid) + c.inState)
			if c.allowed != "" {
				env.Arguments += fmt.Sprintf("ov_allow_destroy = [%q]", c.allowed)
			}
			plan := it.PlanDestroy()
			if c.refusal != "" {
				env.ExpectError(plan.Diagnostics, c.refusal)
				expectHarm(t, env, harm{})
				return
			}
			expectEndings(t, plan.Apply(), destroysData, stopsServer)
			expectHarm(t, env, done)
		})
	}
}

func TestHarmlessDestroyNeedsNothing(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	it.Converge(web + uefi)
	expectEndings(t, it.Destroy())

	it.Converge(edited(running, bay1, simulator.RackServerName(1)) + uefi)
	expectEndings(t, it.Destroy())
	env.ExpectNames(profiles)
	expectHarm(t, env, harm{})
}

func TestServerStartedAfterThePlanIsNotStopped(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	it.Converge(web + uefi)
	plan := it.PlanDestroy()
	env.PowerOn(bay1)
	env.ExpectError(plan.Apply(), "would stop a running server", "It stays in state")
	expectHarm(t, env, harm{})
}

func TestFailedCreateThatWentIntoServiceIsKept(t *testing.T) {
	for refusal, switches := range map[string]string{
		"deletion_protection is true":     "deletion_protection = true" + consent + graceful,
		"Replacing it would destroy data": graceful,
	} {
		t.Run(refusal, func(t *testing.T) {
			env := newEnv(t)
			env.Sim.InjectTask(simulator.TaskFault{Name: simulator.TaskCreate, Times: 1, State: "Error", ApplyEffect: true})
			it, config := env.Resource(profileType), web+storage(raid)+switches
			env.ExpectError(it.Apply(config), "tainted")
			env.Expect(it.State(), want{"power_off": "graceful"})
			env.PowerOn(bay1)

			env.ExpectError(it.Apply(config), "terraform untaint", refusal)
			env.ExpectError(it.Destroy(), "Cannot destroy")
			expectHarm(t, env, harm{})
		})
	}
}

func TestReplacementTakesItsConsentFromThePlan(t *testing.T) {
	env := newEnv(t)
	it, config := env.Resource(profileType), running+newVolume(env, 1, "boot", "is_permanent = true")
	it.Converge(config + consent + graceful)
	env.ExpectError(it.Apply(config+physical), "Only a replacement can change mac_type",
		`SAN volume "boot"`, "left on the array", "stop a running server", `allow_data_loss = true and power_off = "graceful"`)
	env.ExpectError(it.Apply(config+physical+consent+`power_off = "never"`), `"never" wins`)
	expectHarm(t, env, harm{})

	applyShowing(t, it, config+physical+consent+graceful, destroysData, stopsServer)
	expectHarm(t, env, harm{stops: 1})
}

func TestRunningRackServerKeepsItsDrivesAndItsPower(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	it.Converge(edited(running, bay1, simulator.RackServerName(1)) + storage(acctest.BootMirror))
	env.ExpectError(it.Destroy(), bootDrive)
	expectEndings(t, it.DestroyWithConsent(), destroysData)
	expectHarm(t, env, harm{})
}

func TestAllowDestroyNamesWhatIsReplacedNotItsSuccessor(t *testing.T) {
	env := newEnv(t)
	it, successor := env.Resource(profileType), edited(web, `"web"`, `"www"`)+storage(raid)+physical
	it.Converge(running + storage(raid))
	arguments := env.Arguments
	env.Arguments = arguments + `ov_allow_destroy = ["www"]`
	env.ExpectError(it.Apply(successor), "Replacing it would destroy data")
	expectHarm(t, env, harm{})

	env.Arguments = arguments + `ov_allow_destroy = ["web"]`
	plan := it.Plan(successor)
	env.Arguments = arguments
	expectEndings(t, plan.Apply(), destroysData, stopsServer)
	expectHarm(t, env, harm{wiped: 1, stops: 1})
}

func TestReplacementThatCannotEndIsNotBegun(t *testing.T) {
	config := running + storage(raid) + consent + graceful
	for name, c := range map[string]struct{ successor, says string }{
		"name taken":     {edited(config, `"web"`, `"db"`), `The name "db" is taken`},
		"server taken":   {edited(config, "bay 1", "bay 2"), `"Frame1, bay 2" has another profile`},
		"no such server": {edited(config, "bay 1", "bay 99"), `hardware_name = "Frame1, bay 99"`},
		"no template":    {config + `template = "typo"`, `template = "typo"`},
	} {
		for _, way := range []string{"by an argument", "forced", "tainted and renamed"} {
			t.Run(name+", "+way, func(t *testing.T) {
				env := newEnv(t)
				env.Resource(profileType).Converge("name = \"db\"\nhardware_name = \"Frame1, bay 2\"")
				it := env.Resource(profileType)
				it.Converge(config)
				successor, writes := c.successor, env.Writes()
				switch way {
				case "by an argument":
					successor += physical
				case "tainted and renamed":
					successor, it.Tainted = strings.Replace(successor, `"web"`, `"www"`, 1), true
				}
				refusal := it.PlanReplace(successor).Apply()
				if name == "name taken" && it.Tainted {
					// The plan takes the other profile for the tainted one, and finds this one in its way.
					env.ExpectError(refusal, "could not be made again")
				} else {
					env.ExpectError(refusal, "could not be made again", c.says)
				}
				acctest.ExpectWrites(t, writes())
			})
		}
	}
}

func TestReplacementOntoARunningServerNeedsPowerOff(t *testing.T) {
	env := newEnv(t)
	it, successor := env.Resource(profileType), edited(web, "bay 1", "bay 2")+uefi+physical
	it.Converge(web + uefi)
	env.PowerOn("Frame1, bay 2")
	writes := env.Writes()
	env.ExpectError(it.Apply(successor), "would stop a running server", "Frame1, bay 2", "power_off")
	acctest.ExpectWrites(t, writes())

	applyShowing(t, it, successor+graceful, stopsServer)
	expectHarm(t, env, harm{stops: 1})
}

func TestCreateDoesNotWipeOldDrivesUnasked(t *testing.T) {
	for name, config := range map[string]string{
		"declared":  web + storage(acctest.BootMirror),
		"inherited": web + `template = "base"`,
	} {
		t.Run(name, func(t *testing.T) {
			env := newEnv(t)
			addTemplate(env, storage(acctest.BootMirror))
			it := env.Resource(profileType)
			applyShowing(t, it, config)
			env.Send(http.MethodDelete, it.URI(), nil)

			env.ExpectError(it.Plan(config).Diagnostics, `logical drive "boot"`, "on the server already", "allow_data_loss")
			expectHarm(t, env, harm{})
			applyShowing(t, it, config+consent, destroysData)
			expectHarm(t, env, harm{wiped: 1})
		})
	}
}

func TestDrivesMadeAfterThePlanAreNotWiped(t *testing.T) {
	env := newEnv(t)
	plan := env.Resource(profileType).Plan(web + storage(acctest.BootMirror))
	leaveDrives(env, bay1)
	env.ExpectError(plan.Apply(), "on the server already")
	expectHarm(t, env, harm{})
}

func TestMissingInventoryWarnsAndNamesTheController(t *testing.T) {
	env := newEnv(t, simulator.Switches{NoStorageInventory: true})
	plan := env.Resource(profileType).Plan(web + storage(acctest.BootMirror))
	env.ExpectWarning(plan.Diagnostics, "the controller in Embedded", "no current storage inventory")
}

func TestAutoAssignPassesOverOldDrives(t *testing.T) {
	env := newEnv(t)
	addTemplate(env, storage(acctest.BootMirror))
	leaveDrives(env, bay1)
	first, second := env.Resource(profileType), env.Resource(profileType)
	first.Converge("name = \"first\"\n" + pooled)
	env.Expect(first.State(), want{"hardware_name": "Frame1, bay 2"})

	only := "name = \"second\"\n" + pooled + `hw_filter = ["name='Frame1, bay 1'"]`
	env.ExpectError(second.Apply(only), "has logical drives", "allow_data_loss")
	expectHarm(t, env, harm{})
	applyShowing(t, second, only+consent, destroysData)
	expectHarm(t, env, harm{wiped: 1})
}

func TestImportConfigurationCancelsAnInheritedInitialize(t *testing.T) {
	env := newEnv(t)
	addTemplate(env, storage(edited(acctest.BootMirror, `"boot"`, `"fresh"`)))
	leaveDrives(env, bay1)
	it := env.Resource(profileType)
	config := web + `template = "base"` + storage(block("controller", `device_slot = "Embedded"`, "import_configuration = true"))
	env.ExpectError(it.Plan(edited(config, "import_", "initialize = true\nimport_")).Diagnostics, "initialize conflicts")

	applyShowing(t, it, config)
	const controller = "localStorage.controllers.0."
	env.Expect(env.LastBody(http.MethodPost, profiles), want{controller + "initialize": "false", controller + "logicalDrives.#": "0"})
	env.Expect(env.Get(it.URI()), want{controller + "logicalDrives.0.name": "boot"})
	expectHarm(t, env, harm{})
}

func TestVolumeAttachedOutsideIsNotDetachedUnasked(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	ours := block("volume_attachments", "id = 1", fmt.Sprintf("volume_uri = %q", env.URI(simulator.VolumesPath, simulator.SharedVolumeName)))
	it.Converge(running + ours)
	env.Change(it.URI(), func(doc jsondoc.Object) {
		san := doc.Object("sanStorage")
		theirs := env.JSON(`{"id": 2, "lunType": "Auto", "volumeUri": %q}`, env.URI(simulator.VolumesPath, simulator.SecondSharedVolumeName))
		san.SetObjects("volumeAttachments", append(san.Objects("volumeAttachments"), theirs))
	})
	env.ExpectError(it.Apply(running+ours), `SAN volume "shared-2"`, "attached outside Terraform", "allow_data_loss")
	expectHarm(t, env, harm{})

	applyShowing(t, it, running+ours+consent, cutsOff)
	expectHarm(t, env, harm{cutOff: 1})
	// Taking a block out says what goes.
	applyShowing(t, it, running, cutsOff)
	expectHarm(t, env, harm{cutOff: 2})
}

func TestFirmwareThatActivatesAtOnceIsAStop(t *testing.T) {
	firmware := func(more ...string) string {
		return running + block("firmware", fmt.Sprintf("firmware_baseline_uri = %q", simulator.FirmwareURI),
			`firmware_install_type = "FirmwareOnly"`, strings.Join(more, "\n"))
	}
	env := newEnv(t)
	it, immediate := env.Resource(profileType), firmware(`firmware_activation_type = "Immediate"`)
	it.Converge(running)
	env.ExpectError(it.Plan(immediate).Diagnostics, "would stop a running server", "activated at once", "power_off")
	env.ExpectError(it.Plan(firmware()).Diagnostics, "activated at once")
	scheduled := it.Plan(firmware(`firmware_activation_type = "Scheduled"`, `firmware_schedule_date_time = "2040-01-01T00:00:00.000Z"`))
	env.ExpectWarning(scheduled.Diagnostics, "activated later", "2040")
	expectHarm(t, env, harm{})

	applyShowing(t, it, immediate+graceful, stopsServer)
	expectHarm(t, env, harm{stops: 1})
}

func TestTemplateEditDoesNotCostAStagedProfileItsData(t *testing.T) {
	env := newEnv(t)
	template, it := addTemplate(env, storage(raid, raw)), env.Resource(profileType)
	base, linked := `name = "base"`+acctest.Blade, running+"template = \"base\"\n"
	it.Converge(linked)
	template.Converge(base + storage(raid, raw) + uefi)
	it.Converge(linked + operation("update_from_template_stage"))

	dropped := base + storage(raid) + uefi
	env.ExpectError(template.Apply(dropped), `JBOD "raw"`, `of server profile "web"`, "cancel_update_from_template", "allow_data_loss")
	expectEndings(t, template.Plan(dropped+consent).Diagnostics, destroysData)
	shutDown(env, bay1)
	env.Expect(env.Get(it.URI()), want{"bootMode.mode": "UEFI"})
	template.Converge(dropped)
	expectHarm(t, env, harm{stops: 1, leftOff: 1})
}

func TestProfileInLineWithItsTemplateStagesNothing(t *testing.T) {
	env := newEnv(t)
	template, it, linked := addTemplate(env, storage(raid, raw)), env.Resource(profileType), running+`template = "base"`
	it.Converge(linked)
	env.ExpectWarning(it.Converge(linked+operation("update_from_template_stage")), "no update was staged")
	expectEndings(t, template.Converge(`name = "base"`+acctest.Blade+storage(raid)))
	shutDown(env, bay1)
	env.Expect(env.Get(it.URI()), want{"localStorage.sasLogicalJBODs.#": "2"})
}

func TestTemplateInUseNamesItsProfiles(t *testing.T) {
	env := newEnv(t)
	template, it := addTemplate(env, ""), env.Resource(profileType)
	it.Converge(web + `template = "base"`)
	plan, writes := template.PlanDestroy(), env.Writes()
	env.ExpectWarning(plan.Diagnostics, "profiles still use it", `server profile "web"`)
	expectEndings(t, plan.Diagnostics)
	env.ExpectError(template.DestroyWithConsent(), `server profile "web"`, `template = ""`)
	acctest.ExpectWrites(t, writes())

	it.Converge(web + `template = ""`)
	env.ExpectSuccess(plan.Apply())
	env.ExpectNames(templates)
}

func TestDestroyOfLocalStorageNeedsConsent(t *testing.T) {
	env := newEnv(t)
	profile, disks := env.Resource(profileType), env.Resource(storageType)
	profile.Converge(web + consent + graceful)
	config := storageOf(profile) + "remove_on_destroy = true\n" + raid
	disks.Converge(config)
	env.PowerOn(bay1)

	env.ExpectError(disks.Destroy(), "Cannot destroy the "+storageType, `JBOD "raid"`, "stop a running server", "='web'")
	disks.Converge(config + `power_off = "never"`)
	env.ExpectError(disks.DestroyWithConsent(), `"never" wins`)
	disks.Converge(config + "deletion_protection = true")
	env.ExpectError(disks.DestroyWithConsent(), "deletion_protection")
	expectHarm(t, env, harm{})

	disks.Converge(config)
	env.Arguments += `ov_allow_destroy = ["web"]`
	expectEndings(t, disks.Destroy(), destroysData, stopsServer)
	expectHarm(t, env, harm{wiped: 1, stops: 1})
}

func TestTwoStorageResourcesDoNotShareAJBODID(t *testing.T) {
	env := newEnv(t)
	profile, first, second := env.Resource(profileType), env.Resource(storageType), env.Resource(storageType)
	profile.Converge(web)
	theirs := storageOf(profile) + acctest.JBOD(1, "logs", 4, "") + consent
	early := second.Plan(theirs)
	first.Converge(storageOf(profile) + raid)

	env.ExpectError(early.Apply(), `id 1 already, "raid"`)
	env.ExpectError(second.Plan(theirs).Diagnostics, `id 1 already, "raid"`)
	first.ExpectNoChanges(storageOf(profile) + raid)
	expectHarm(t, env, harm{})
}

func TestEditBetweenTheWritesOfARebuildSurvives(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	it.Converge(web + storage(mirror))
	plan, edits := it.Plan(web+storage(edited(mirror, `"RAID1"`, `"RAID0"`))+consent), 0
	env.Sim.Inject(simulator.Fault{Method: http.MethodGet, Path: it.URI(), Before: func(simulator.Request) {
		cleared := len(env.Sim.Activity().Wiped) > 0
		if cleared && edits == 0 {
			edits++
			env.Sim.Edit(it.URI(), func(doc simulator.Document) { doc["description"] = "theirs" })
		}
	}})
	plan.Apply()
	env.Expect(env.Get(it.URI()), want{"description": "theirs", "localStorage.controllers.0.logicalDrives.0.raidLevel": "RAID0"})
	env.Expect(env.LastBody(http.MethodPut, profiles), want{"description": "theirs"})
}

// The read fails only after the plan, so that the gate before the write has to refuse.
func TestFailedReadRefusesTheWrite(t *testing.T) {
	type stage func(*acctest.Env, *acctest.Resource) *acctest.Plan
	destroy := func(env *acctest.Env, it *acctest.Resource) *acctest.Plan {
		it.Converge(web + newVolume(env, 1, "scratch", "is_permanent = false") + consent)
		return it.PlanDestroy()
	}
	create := func(config string) stage {
		return func(env *acctest.Env, it *acctest.Resource) *acctest.Plan {
			addTemplate(env, storage(acctest.BootMirror))
			return it.Plan(config)
		}
	}
	for name, c := range map[string]struct {
		unreadable string
		plan       stage
	}{
		"destroy, its server":      {simulator.HardwarePath, destroy},
		"destroy, its volume":      {simulator.VolumesPath, destroy},
		"create, the inventory":    {"/localStorage$", create(web + `template = "base"`)},
		"auto_assign, inventories": {"/localStorageV2$", create("name = \"web\"\n" + pooled)},
		"detach, the volume": {simulator.VolumesPath, func(env *acctest.Env, it *acctest.Resource) *acctest.Plan {
			it.Converge(web + newVolume(env, 1, "lasting", "is_permanent = true"))
			return it.Plan(web)
		}},
		"update, the template": {templates, func(env *acctest.Env, it *acctest.Resource) *acctest.Plan {
			addTemplate(env, "")
			it.Converge(web + `template = "base"`)
			return it.Plan(web + `template = "base"` + operation("update_from_template"))
		}},
		"template, its profiles": {profiles + "$", func(env *acctest.Env, _ *acctest.Resource) *acctest.Plan {
			return addTemplate(env, storage(raid, raw)).Plan(`name = "base"` + acctest.Blade + storage(raid))
		}},
		"local storage, the server": {simulator.HardwarePath, func(env *acctest.Env, it *acctest.Resource) *acctest.Plan {
			it.Converge(web)
			return env.Resource(storageType).Plan(storageOf(it) + raid)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			env := newEnv(t)
			plan := c.plan(env, env.Resource(profileType))
			env.ExpectSuccess(plan.Diagnostics)
			writes := env.Writes()
			env.Sim.Inject(simulator.Fault{
				Method: http.MethodGet, Pattern: regexp.MustCompile(c.unreadable), Status: http.StatusInternalServerError, Message: "It broke.",
			})
			env.ExpectError(plan.Apply(), "It broke.")
			acctest.ExpectWrites(t, writes())
		})
	}
}
