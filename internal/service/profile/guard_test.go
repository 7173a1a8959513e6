package profile_test

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const (
	consent = "\nallow_data_loss = true\n"

	bootDrive = `logical drive "boot" in Embedded (RAID1, 2 x any drive)`
	rawJBOD   = `JBOD "raw" in Mezz 1 (raw disks, 2 x 3840 GB SasSsd)`
	raidJBOD  = `JBOD "raid" in Mezz 1 (logical drive, RAID10, 4 x 3840 GB SasSsd)`
)

var (
	raid     = acctest.JBOD(1, "raid", 4, "")
	raw      = acctest.JBOD(2, "raw", 2, "persistent = true")
	onJBOD   = block("controller", `device_slot = "Mezz 1"`, block("logical_drives", "sas_logical_jbod_id = 1", `raid_level = "RAID10"`))
	mirror   = strings.Replace(acctest.BootMirror, "initialize  = true", "initialize = false", 1)
	allDisks = web + storage(mirror, onJBOD, raid, raw)
)

func edited(config string, oldNew ...string) string {
	for i := 0; i < len(oldNew); i += 2 {
		if !strings.Contains(config, oldNew[i]) {
			panic("the configuration has no " + oldNew[i])
		}
		config = strings.Replace(config, oldNew[i], oldNew[i+1], 1)
	}
	return config
}

func TestDestructiveEditsNeedConsent(t *testing.T) {
	for name, edit := range map[string]struct {
		config, what, why string
		keepsMarkers      bool
	}{
		"remove a drive":       {config: edited(allDisks, mirror, block("controller", `device_slot = "Embedded"`)), what: bootDrive, why: "it is removed"},
		"empty the drives":     {config: edited(allDisks, mirror, block("controller", `device_slot = "Embedded"`, block("logical_drives"))), what: bootDrive, why: "it is removed"},
		"remove a controller":  {config: edited(allDisks, mirror, ""), what: bootDrive, why: "its controller is removed"},
		"change a RAID level":  {config: edited(allDisks, `"RAID1"`, `"RAID0"`), what: bootDrive, why: "rebuilt to change raid_level"},
		"change the mode":      {config: edited(allDisks, `"Mixed"`, `"RAID"`), what: bootDrive, why: "mode changes"},
		"initialize":           {config: edited(allDisks, "initialize = false", "initialize = true"), what: bootDrive, why: "initialize wipes"},
		"move":                 {config: edited(allDisks, "bay 1", "bay 2"), what: bootDrive, why: "moves to another server"},
		"unassign":             {config: edited(allDisks, bay1, ""), what: raidJBOD, why: "leaves its server"},
		"rebuild on a JBOD":    {config: edited(allDisks, `"RAID10"`, `"RAID5"`), what: raidJBOD, why: "its logical drive is rebuilt"},
		"grow a JBOD":          {config: edited(allDisks, "drive = 4", "drive = 6"), what: raidJBOD, why: "a new JBOD takes its place, to change num_physical_drive"},
		"build on raw disks":   {config: edited(allDisks, `"Mezz 1"`, `"Mezz 1"`+block("logical_drives", "sas_logical_jbod_id = 2", `raid_level = "RAID1"`)), what: rawJBOD, why: "built on it"},
		"remove a JBOD":        {config: edited(allDisks, raw, ""), what: rawJBOD, why: "it is removed", keepsMarkers: true},
		"turn persistence off": {config: edited(allDisks, "persistent = true", "persistent = false"), what: rawJBOD, why: "stops being persistent", keepsMarkers: true},
		"force a replacement":  {config: edited(allDisks, raw, "") + `mac_type = "Physical"`, what: bootDrive, why: rawJBOD},
	} {
		t.Run(name, func(t *testing.T) {
			env := newEnv(t)
			it := env.Resource(profileType)
			it.Converge(allDisks)
			markers, writes := env.Sim.DataMarkers(), env.Writes()
			env.ExpectError(it.Plan(edit.config).Diagnostics, edit.what, edit.why, "allow_data_loss = true")
			acctest.ExpectWrites(t, writes())

			env.ExpectWarning(it.Plan(edit.config+consent).Diagnostics, edit.what)
			it.Converge(edit.config + consent)
			if maps.Equal(markers, env.Sim.DataMarkers()) != edit.keepsMarkers {
				t.Errorf("the data went from %v to %v", markers, env.Sim.DataMarkers())
			}
		})
	}
}

func TestHarmlessEditsNeedNoConsent(t *testing.T) {
	for name, config := range map[string]string{
		"a description":            allDisks + `description = "edited"`,
		"a new JBOD":               web + storage(mirror, onJBOD, raid, raw, acctest.JBOD(3, "more", 2, "")),
		"reordered blocks":         web + storage(raw, onJBOD, raid, mirror),
		"no section":               web,
		"a renamed JBOD":           edited(allDisks, `"raw"`, `"scratch"`),
		"a wider range":            edited(allDisks, "drive_max_size_gb  = 3840", "drive_max_size_gb = 7680"),
		"another boot drive":       edited(allDisks, "bootable            = true", "bootable = false"),
		"a move that imports":      edited(allDisks, "bay 1", "bay 2", "initialize = false", "import_configuration = true"),
		"JBODs swapping their ids": "",
	} {
		t.Run(name, func(t *testing.T) {
			env := newEnv(t)
			it := env.Resource(profileType)
			it.Converge(allDisks)
			kept := watchData(t, env)
			if config == "" {
				pin := func(index int) string {
					return fmt.Sprintf("sas_logical_jbod_uri = %q", acctest.At(it.State(), fmt.Sprintf("local_storage.0.sas_logical_jbod.%d.sas_logical_jbod_uri", index)))
				}
				swapped := func(first, second string) string {
					return web + storage(mirror, edited(onJBOD, "id = 1", "id = 2"), acctest.JBOD(2, "raid", 4, first), acctest.JBOD(1, "raw", 2, second))
				}
				env.ExpectError(it.Plan(swapped("", "")+consent).Diagnostics, "cannot be renumbered by its id alone", "sas_logical_jbod_uri =")
				config = swapped(pin(0), pin(1))
			}
			it.Converge(config)
			kept()
		})
	}
}

func TestRenameNeverRebuilds(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	it.Converge(allDisks)
	kept, writes := watchData(t, env), env.Writes()
	env.ExpectWarning(it.Converge(edited(allDisks, `"boot"`, `"OS disk"`)), `logical drive "boot" is renamed`, "keeps its data")
	acctest.ExpectWrites(t, writes(), "PATCH "+it.URI())
	it.Converge(edited(allDisks, `"boot"`, `"system"`, "bootable            = true", "bootable = false"))
	acctest.ExpectWrites(t, writes(), "PATCH "+it.URI(), "PUT "+it.URI())
	env.Expect(env.Get(it.URI()), want{"localStorage.controllers.0.logicalDrives.0.name": "system"})
	kept()
}

func TestUnassignedProfileHoldsNoData(t *testing.T) {
	env := newEnv(t)
	it, unassigned := env.Resource(profileType), `name = "web"`+acctest.Blade
	it.Converge(unassigned + storage(acctest.BootMirror, raid))
	it.Converge(unassigned + storage(edited(acctest.BootMirror, `"RAID1"`, `"RAID0"`)))
	env.ExpectSuccess(it.PlanReplace(unassigned).Apply())
}

func addJBODOutside(env *acctest.Env, profile string, id int) {
	env.Change(profile, func(doc jsondoc.Object) {
		section := doc.Object("localStorage")
		section.SetObjects("sasLogicalJBODs", append(section.Objects("sasLogicalJBODs"),
			env.JSON(`{"id": %d, "name": "theirs-%[1]d", "deviceSlot": "Mezz 1", "numPhysicalDrives": 1, "driveTechnology": "SasHdd"}`, id)))
	})
}

func TestLossCausedOutsideTerraformSaysSo(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	it.Converge(allDisks)
	addJBODOutside(env, it.URI(), 3)
	env.ExpectError(it.Plan(allDisks).Diagnostics, `JBOD "theirs-3"`, "it is removed (*)", "made or changed outside Terraform")
	if text := it.Plan(edited(allDisks, raw, block("sas_logical_jbod", "id = 3"))).Errors(); !strings.Contains(text, rawJBOD) || strings.Contains(text, "outside") {
		t.Errorf("the user's own edit is blamed on others:\n%s", text)
	}
}

func TestStalePlanIsCheckedAgain(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	it.Converge(web + storage(raid))
	plan := it.Plan(web + storage(raid, acctest.JBOD(2, "ours", 2, "")))
	env.ExpectSuccess(plan.Diagnostics)
	addJBODOutside(env, it.URI(), 2)
	kept := watchData(t, env)
	env.ExpectError(plan.Apply(), `JBOD "theirs-2"`, "a new JBOD takes its place")
	kept()
}

func TestStaleReplacementIsCheckedAgain(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	it.Converge(web)
	plan := it.PlanReplace(web)
	addJBODOutside(env, it.URI(), 1)
	kept := watchData(t, env)
	env.ExpectError(plan.Apply(), "Replacing it would destroy data", `JBOD "theirs-1"`)
	kept()
	env.ExpectSuccess(it.DestroyWithConsent())
}

// The change comes after Terraform's last plan, so only the write can see it.
func TestChangeJustBeforeTheWriteIsSeen(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	it.Converge(web + storage(raid))
	plan := it.Plan(web + storage(raid, acctest.JBOD(2, "ours", 2, "")))
	env.Sim.Inject(simulator.Fault{Method: http.MethodPut, Path: it.URI(), Times: 1, Before: func(simulator.Request) { addJBODOutside(env, it.URI(), 2) }})
	env.ExpectError(plan.Apply(), `JBOD "theirs-2"`)
	env.Expect(env.Get(it.URI()), want{"localStorage.sasLogicalJBODs.id=2.name": "theirs-2"})
}

func TestUnknownValuesWarnAndAreCheckedAtApply(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	it.Converge(allDisks)
	kept := watchData(t, env)
	for _, values := range [][3]string{{`"RAID1"`, "unknown", `"RAID0"`}, {`"` + bay1 + `"`, "unknown", `"Frame1, bay 2"`}, {`"Embedded"`, "unknown", `"Mezz 1"`}} {
		plan := it.Plan(edited(allDisks, values[0], values[1]))
		env.ExpectWarning(plan.Diagnostics, "data loss cannot be ruled out yet")
		env.ExpectError(plan.ApplyKnowing(edited(allDisks, values[0], values[2])), bootDrive)
	}
	plan := it.Plan(edited(allDisks, mirror, "") + "allow_data_loss = unknown")
	env.ExpectWarning(plan.Diagnostics, bootDrive)
	env.ExpectError(plan.ApplyKnowing(edited(allDisks, mirror, "")+"allow_data_loss = false"), bootDrive)

	// A replacement deletes before the value is known.
	env.ExpectError(it.PlanReplace(allDisks+"allow_data_loss = unknown").Diagnostics, bootDrive)
	kept()
}

func TestUpdateFromTemplateIsGuarded(t *testing.T) {
	env := newEnv(t)
	template := addTemplate(env, storage(acctest.BootMirror))
	linked := web + "template = \"base\"\n"
	it := env.Resource(profileType)
	it.Converge(linked + storage(raid))
	kept := watchData(t, env)
	for _, name := range []string{"update_from_template", "update_from_template_stage"} {
		env.ExpectError(it.Plan(linked+storage(raid)+operation(name)).Diagnostics, `JBOD "raid"`, "in the update from the template", "CheckedMinimum", "it is removed")
	}
	template.Converge(`name = "base"` + acctest.Blade + storage(acctest.BootMirror, `compliance_control = "CheckedMinimum"`))
	it.Converge(linked + storage(raid) + operation("update_from_template"))
	kept()
}

func TestReapplyWithAStoredInitializeIsGuarded(t *testing.T) {
	env := newEnv(t, simulator.Switches{KeepInitialize: true})
	it := env.Resource(profileType)
	for _, config := range []string{web + storage(acctest.BootMirror), web + storage(acctest.BootMirror) + administrator(`password = "secret-1"`)} {
		it.Converge(config)
		env.Sim.Edit(it.URI(), func(doc simulator.Document) { firstOf(doc, "controllers")["initialize"] = true })
		env.ExpectError(it.Plan(config+operation("reapply_local_storage")).Diagnostics, bootDrive, "initialize wipes")
	}
}

func TestOnlyImpermanentVolumesNeedConsent(t *testing.T) {
	env := newEnv(t)
	scratch, lasting := newVolume(env, 1, "scratch", "is_permanent = false"), newVolume(env, 2, "lasting", "is_permanent = true")
	it := env.Resource(profileType)
	it.Converge(web + scratch + lasting)
	kept := watchData(t, env)
	it.Converge(web + scratch)
	env.ExpectError(it.Plan(web).Diagnostics, `SAN volume "scratch"`, "deleted with its attachment")
	env.ExpectError(it.PlanDestroy().Diagnostics, `SAN volume "scratch"`)
	kept()
}

func TestStorageMissingFromAReplyIsNeverWrittenBack(t *testing.T) {
	for name, hollow := range map[string]func(simulator.Document){
		"no localStorage": func(doc simulator.Document) { delete(doc, "localStorage") },
		"no JBOD list": func(doc simulator.Document) {
			section, _ := doc["localStorage"].(simulator.Document)
			section["sasLogicalJBODs"] = nil
		},
	} {
		for _, declared := range []string{storage(raid), ""} {
			t.Run(fmt.Sprint(name, ", declared ", declared != ""), func(t *testing.T) {
				env := newEnv(t)
				addTemplate(env, storage(raid))
				it, config := env.Resource(profileType), web+"template = \"base\"\n"+declared
				it.Converge(config)
				writes := env.Writes()
				env.Sim.Inject(simulator.Fault{Path: it.URI(), Rewrite: hollow})
				env.ExpectWarning(it.Refresh(), "the reply lacks local_storage")
				it.ExpectNoChanges(config)

				plan := it.Plan(config + `description = "edited"`)
				env.ExpectSuccess(plan.Diagnostics)
				env.ExpectError(plan.Apply(), "reply lacks local_storage", "was not sent")
				env.ExpectError(it.Apply(config+operation("update_from_template")), "local_storage", "Refresh the")
				env.ExpectError(it.PlanReplace(config).Diagnostics, "which the appliance's reply lacks")
				acctest.ExpectWrites(t, writes())
			})
		}
	}
}

// firstOf returns the first element of a list in a profile's local storage.
func firstOf(profile simulator.Document, list string) simulator.Document {
	section, _ := profile["localStorage"].(simulator.Document)
	elements, _ := section[list].([]any)
	first, _ := elements[0].(simulator.Document)
	return first
}

func TestGapsThatWouldCostDataAreNotWrittenBack(t *testing.T) {
	for phrase, hollow := range map[string]func(simulator.Document){
		"lacks serverHardwareUri":                       func(doc simulator.Document) { doc["serverHardwareUri"] = nil },
		"lacks local_storage.controller.logical_drives": func(doc simulator.Document) { firstOf(doc, "controllers")["logicalDrives"] = nil },
		"lacks its URI":                                 func(doc simulator.Document) { delete(firstOf(doc, "sasLogicalJBODs"), "sasLogicalJBODUri") },
	} {
		t.Run(phrase, func(t *testing.T) {
			env := newEnv(t)
			it := env.Resource(profileType)
			it.Converge(allDisks)
			plan, writes := it.Plan(allDisks+`description = "edited"`), env.Writes()
			env.Sim.Inject(simulator.Fault{Path: it.URI(), Rewrite: hollow})
			env.ExpectError(plan.Apply(), phrase)
			acctest.ExpectWrites(t, writes())
		})
	}
}

func TestJBODLeftOutOfTheReadBack(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	it.Converge(web + storage(raid))
	env.Sim.Inject(simulator.Fault{Path: it.URI(), Rewrite: func(doc simulator.Document) {
		section, _ := doc["localStorage"].(simulator.Document)
		jbods, _ := section["sasLogicalJBODs"].([]any)
		section["sasLogicalJBODs"] = jbods[len(jbods)-1:]
	}})
	env.ExpectError(it.Apply(web+storage(raid, raw)), "does not report", "local_storage.sas_logical_jbod[2]")
	env.Expect(it.State(), want{"local_storage.0.sas_logical_jbod.#": "1", "local_storage.0.sas_logical_jbod.0.name": "raid"})
}

func TestProfileThatWasNeverCreatedIsReplacedFreely(t *testing.T) {
	env := newEnv(t)
	env.Sim.InjectTask(simulator.TaskFault{Name: simulator.TaskCreate, Times: 1, State: "Error", ApplyEffect: true})
	it, config := env.Resource(profileType), web+storage(acctest.BootMirror)+"deletion_protection = true"
	env.ExpectError(it.Apply(config), "tainted")

	// Once it is untainted, someone may have used it.
	kept := *it
	kept.Tainted = false
	env.ExpectError(kept.PlanReplace(config).Diagnostics, "deletion_protection is true")

	env.ExpectError(it.Plan(config).Diagnostics, "on the server already", "allow_data_loss")
	it.Converge(edited(config, "initialize  = true", "import_configuration = true"))
	expectHarm(t, env, harm{})
}

func TestAccReplacementAndProtection(t *testing.T) {
	env := newEnv(t)
	const address = profileType + ".it"
	disks := web + storage(acctest.BootMirror)
	cli := env.CLI(t, resourceBlock(profileType, "it", disks))
	configure := func(more string) { cli.Configure(resourceBlock(profileType, "it", disks+more)) }
	env.ExpectSuccess(cli.Apply())
	kept := watchData(t, env)

	env.ExpectError(cli.Apply("-replace="+address), `Cannot replace server profile "web"`, bootDrive)
	cli.Text("taint", address)
	env.ExpectError(cli.Apply(), bootDrive, "terraform untaint")
	// Under another name the plan cannot find it, so its delete is refused.
	cli.Configure(resourceBlock(profileType, "it", edited(disks, `"web"`, `"renamed"`, "initialize  = true", "")))
	env.ExpectError(cli.Apply(), "Replacing it would destroy data", bootDrive, "It stays in state")
	cli.Text("untaint", address)

	configure("deletion_protection = true" + consent)
	env.ExpectSuccess(cli.Apply())
	env.ExpectError(cli.Run("plan", "-replace="+address).Diagnostics, "deletion_protection is true")
	env.ExpectError(cli.Run("plan", "-destroy").Diagnostics, "deletion_protection is true")
	cli.Configure("")
	env.ExpectError(cli.Run("plan").Diagnostics, "deletion_protection is true")
	kept()

	configure(consent)
	env.ExpectSuccess(cli.Apply())
	old := env.URI(profiles, "web")
	env.ExpectWarning(cli.Apply("-replace="+address), "destroys data", bootDrive)
	if env.URI(profiles, "web") == old {
		t.Error("the profile was not replaced")
	}
	configure("")
	env.ExpectWarning(cli.Apply("-destroy"), "destroys data", bootDrive)
	env.ExpectNames(profiles)
}

func TestStorageChecksPointAtTheirAttribute(t *testing.T) {
	env := newEnv(t)
	drive := func(slot string, parts ...string) string {
		return block("controller", fmt.Sprintf("device_slot = %q", slot), block("logical_drives", parts...))
	}
	for _, c := range []struct{ disks, says, attribute string }{
		{edited(mirror, `"RAID1"`, `"raid5"`), "RAID5 needs 3 or more drives, and it has 2", "num_physical_drives"},
		{onJBOD + acctest.JBOD(1, "a", 5, ""), "RAID10 needs 4, 6, 8 or more drives in steps of 2, and JBOD 1 has 5", "raid_level"},
		{edited(mirror, `"Mixed"`, `"HBA"`), "HBA mode has no logical drives", "mode"},
		{onJBOD, "no sas_logical_jbod has that id", "sas_logical_jbod_id"},
		{raid + acctest.JBOD(1, "b", 2, ""), "sas_logical_jbod[1] is declared more than once", "sas_logical_jbod"},
		{raid + acctest.JBOD(3, "b", 2, ""), "must run 1, 2, 3 and so on, and would be [1 3]", "sas_logical_jbod"},
		{edited(raid, "min_size_gb  = 3840", "min_size_gb = 7680"), "drive_min_size_gb is 7680, and drive_max_size_gb is 3840", "sas_logical_jbod"},
		{mirror + raid + edited(onJBOD, "id = 1", "id = 1\nbootable = true"), "Only one logical drive", "bootable"},
		{drive("Embedded", `name = "a"`, `raid_level = "RAID60"`), "does not support RAID60", "raid_level"},
		{drive("Embedded", `name = "a"`, `drive_technology = "NvmeSsd"`), "does not support NvmeSsd", "drive_technology"},
		{drive("Embedded", `name = "a"`, "num_physical_drives = 9"), "need 9 drives", "num_physical_drives"},
	} {
		for typeName, identity := range map[string]string{profileType: web, templateType: `name = "t"` + acctest.Blade} {
			env.ExpectError(env.Resource(typeName).Plan(identity+storage(c.disks)).Diagnostics, c.says, "(at", `AttributeName("`+c.attribute+`")`)
		}
	}

	// What is not certainly wrong passes.
	addTemplate(env, storage(raid))
	for _, config := range []string{
		web + storage(edited(mirror, `"RAID1"`, `"RAID5"`, "drives = 2", "drives = unknown")),
		web + `template = "base"` + storage(onJBOD, raw),
		web + "template = unknown" + storage(onJBOD, raw),
	} {
		if plan := env.Resource(profileType).Plan(config); len(plan.Diagnostics) > 0 {
			t.Errorf("%s%s\n%s", plan.Errors(), plan.Warnings(), config)
		}
	}
	unmade := env.Resource(profileType).Plan(web + `template = "made in the same apply"` + storage(onJBOD, raw))
	if env.ExpectWarning(unmade.Diagnostics, "no server profile template"); len(unmade.Diagnostics) != 1 {
		t.Errorf("the plan said more:\n%s", unmade.Warnings())
	}
}
