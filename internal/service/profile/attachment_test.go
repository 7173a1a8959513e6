package profile_test

import (
	"fmt"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const storageType = "oneview_server_profile_local_storage"

func addJBOD(env *acctest.Env, name string) string {
	return env.Create(simulator.JBODsPath, `{"name": %q, "numPhysicalDrives": 2, "minSizeGB": 1920, "maxSizeGB": 1920,
		"driveTechnology": {"deviceInterface": "SAS", "driveMedia": "SSD"}, "driveEnclosureUris": [%q]}`, name, env.List(simulator.DriveEnclosuresPath)[0].String("uri"))
}

func attach(id int, uri string) string {
	return block("sas_logical_jbod", fmt.Sprintf("id = %d\ndevice_slot = \"Mezz 1\"\nsas_logical_jbod_uri = %q", id, uri))
}

func TestAttachedJBODGoesToAnotherProfileWithItsData(t *testing.T) {
	env := newEnv(t)
	jbod := addJBOD(env, "shared")
	kept, attached := watchData(t, env), storage(block("controller", `device_slot = "Mezz 1"`, `mode = "HBA"`), attach(1, jbod))
	first, second := env.Resource(profileType), env.Resource(profileType)
	const other = "name = \"other\"\nhardware_name = \"Frame1, bay 2\""

	first.Converge(web + attached)
	env.Expect(env.LastBody("POST", profiles), want{"localStorage.sasLogicalJBODs.0.persistent": "true"})
	second.Converge(other)
	env.ExpectError(second.Apply(other+attached), "already attached")

	first.Converge(web + storage())
	second.Converge(other + attached)
	env.ExpectSuccess(second.PlanReplace(other + attached).Apply())
	env.ExpectSuccess(second.Destroy())
	env.ExpectNames(simulator.JBODsPath, "shared")
	kept()
}

func TestBuildingOnAnExistingJBODNeedsConsent(t *testing.T) {
	env := newEnv(t)
	jbod := addJBOD(env, "shared")
	it, config := env.Resource(profileType), web+storage(edited(onJBOD, "RAID10", "RAID1"), attach(1, jbod))
	env.ExpectError(it.Plan(config).Diagnostics, "whatever is on JBOD "+jbod, "a logical drive is built on it")
	it.Converge(config + consent)
}

func TestAttachingThatRisksAJBODNeedsConsent(t *testing.T) {
	env := newEnv(t)
	attached, it := attach(1, addJBOD(env, "shared")), env.Resource(profileType)
	controller := block("controller", `device_slot = "Mezz 1"`, `mode = "HBA"`)
	for why, disks := range map[string]string{
		"initialize wipes its controller": storage(edited(controller, "mode", "initialize = true\nmode"), attached),
		"will go with the profile":        storage(controller, edited(attached, "id = 1", "id = 1\npersistent = false")),
	} {
		env.ExpectError(it.Plan(web+disks).Diagnostics, "whatever is on JBOD", why)
	}
}

func storageOf(profile *acctest.Resource) string {
	return fmt.Sprintf("server_profile_uri = %q\n", profile.URI())
}

func TestStorageResourceAndProfileNeverUndoEachOther(t *testing.T) {
	env := newEnv(t)
	addTemplate(env, storage(acctest.BootMirror))
	profile, disks, linked := env.Resource(profileType), env.Resource(storageType), web+"template = \"base\"\n"
	profile.Converge(linked)
	disks.Converge(storageOf(profile) + raid + onJBOD)
	kept := watchData(t, env)

	profile.ExpectNoChanges(linked)
	profile.Converge(linked + `description = "edited"`)
	addJBODOutside(env, profile.URI(), 2)
	disks.ExpectNoChanges(storageOf(profile) + raid + onJBOD)
	env.ExpectError(disks.Plan(storageOf(profile)+edited(onJBOD, "RAID10", "RAID5")+raid).Diagnostics, raidJBOD, "allow_data_loss")

	writes := env.Writes()
	env.ExpectSuccess(disks.PlanReplace(storageOf(profile) + raid + onJBOD).Apply())
	env.ExpectSuccess(disks.Destroy())
	acctest.ExpectWrites(t, writes())
	kept()
}

func TestStorageMovesFromTheProfileToItsOwnResource(t *testing.T) {
	env := newEnv(t)
	profile, disks := env.Resource(profileType), env.Resource(storageType)
	profile.Converge(web + storage(acctest.BootMirror, raid))
	writes := env.Writes()
	profile.Converge(web)
	disks.Converge(storageOf(profile) + acctest.BootMirror + raid)
	acctest.ExpectWrites(t, writes())
}

func TestRemoveOnDestroy(t *testing.T) {
	env := newEnv(t)
	addTemplate(env, storage(acctest.BootMirror))
	profile, disks := env.Resource(profileType), env.Resource(storageType)
	profile.Converge(running + `template = "base"`)
	kept := watchData(t, env)
	config := storageOf(profile) + "remove_on_destroy = true\n" + raid + onJBOD +
		block("controller", `device_slot = "Embedded"`, block("logical_drives", `name = "scratch"`, `raid_level = "RAID0"`, "num_physical_drives = 1"))
	env.ExpectError(disks.Apply(config), "needs the server powered off")
	config += `power_off = "graceful"`
	env.ExpectWarning(disks.Converge(config), `logical drive "scratch" takes disks`)

	env.ExpectError(disks.PlanReplace(config).Diagnostics, raidJBOD)
	env.ExpectWarning(disks.DestroyWithConsent(), `logical drive "scratch"`, raidJBOD)
	env.Expect(env.Get(profile.URI()), want{"localStorage.sasLogicalJBODs.#": "0", "localStorage.controllers.#": "1", "localStorage.controllers.0.logicalDrives.#": "1"})
	expectPower(t, env, pressOn, pressOff, pressOn, pressOff, pressOn)
	kept()
}

func TestAccProfileAndStorageInOneApply(t *testing.T) {
	env := newEnv(t)
	config := func(description, more string) string {
		return resourceBlock(profileType, "it", web+fmt.Sprintf("description = %q", description)) +
			resourceBlock(storageType, "it", "server_profile_uri = oneview_server_profile.it.uri"+raid+more)
	}
	cli := env.CLI(t, config("a", ""))
	env.ExpectSuccess(cli.Apply())
	kept := watchData(t, env)
	cli.Configure(config("b", raw))
	if result := cli.Run("apply", "-auto-approve"); result.Actions[storageType+".it"] != "update" || result.Errors() != "" {
		t.Fatalf("the plan was %v: %s", result.Actions, result.Errors())
	}
	env.Expect(env.Doc(profiles, "web"), want{"description": "b", "localStorage.sasLogicalJBODs.#": "2"})
	cli.ExpectNoChanges()
	kept()
}
