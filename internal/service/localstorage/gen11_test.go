package localstorage_test

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const (
	profileType     = "oneview_server_profile"
	controllersType = "oneview_available_controllers"
	controllerAt    = "localStorage.controllers.0."
	drivesAt        = controllerAt + "logicalDrives."
	consent         = "allow_data_loss = true\n"
)

var (
	block       = acctest.Block
	namedMirror = logicalDrive("boot", "RAID1", `physical_drives = ["1i:1:2", " 1I:1:1"]`)
)

func logicalDrive(name, level string, more ...string) string {
	return block("logical_drives", append(more, fmt.Sprintf("name = %q\nraid_level = %q", name, level))...)
}

func ssds(count int) string {
	return fmt.Sprintf("drive_technology = \"SasSsd\"\nnum_physical_drives = %d", count)
}

func profileOn(server string, disks ...string) string {
	return fmt.Sprintf("name = \"db\"\nhardware_name = %q\n", server) + block("local_storage", disks...)
}

// onMR is a profile on a Gen11 rack server, with these parts in its controller.
func onMR(server int, parts ...string) string {
	controller := block("controller", append(parts, `device_slot = "Slot 1"`, `family = "megaraid"`)...)
	return profileOn(simulator.Gen11RackServerName(server), controller)
}

func siteWith(t *testing.T, switches simulator.Switches) site {
	t.Parallel()
	return site{acctest.New(t, simulator.Options{Switches: switches}).WithoutTLS(), t}
}

// bothWays runs a test with each guess about storage as it is, and turned round.
func bothWays(t *testing.T, test func(s site)) {
	t.Parallel()
	for name, on := range map[string]bool{"default": false, "switched": true} {
		t.Run(name, func(t *testing.T) {
			test(siteWith(t, simulator.Switches{
				ListChosenDrives: on, RefuseImportWithDrives: on, RefuseShortJBODs: on, KeepInitialize: on,
			}))
		})
	}
}

// keeping fails the test if the work loses any data.
func (s site) keeping(work func()) {
	s.t.Helper()
	before := s.Sim.DataMarkers()
	work()
	after := slices.Collect(maps.Values(s.Sim.DataMarkers()))
	for place, marker := range before {
		if !slices.Contains(after, marker) {
			s.t.Errorf("the data at %s was lost", place)
		}
	}
}

func (s site) gen11Rack(n int) string {
	return s.URI(simulator.HardwarePath, simulator.Gen11RackServerName(n))
}

func TestGen11Example(t *testing.T) {
	s := siteWith(t, simulator.Switches{ListChosenDrives: true})
	config := acctest.ReadFile(t, "../../../examples/gen11", "main.tf")
	_, config, _ = strings.Cut(config, "\n}\n") // The folder has its own terraform block.
	cli := s.CLI(t, config)
	s.ExpectSuccess(cli.Apply())
	cli.ExpectNoChanges()
	uri := s.URI(simulator.ProfilesPath, "db-11")
	built := acctest.Want{
		controllerAt + "family": "MegaRAID", drivesAt + "name=boot.physicalDrives": "[1I:1:1 1I:1:2]",
		drivesAt + "name=data.spareDrives.#": "1", drivesAt + "name=data.writeCachePolicy": "Enabled",
	}
	s.Expect(s.Get(uri), built)

	writes := s.Writes()
	imported := s.CLI(t, config+block("import", "to = oneview_server_profile.db", `id = "db-11"`))
	s.ExpectSuccess(imported.Apply())
	imported.ExpectNoChanges()
	move := "-var=server=" + simulator.Gen11RackServerName(2)
	s.ExpectError(imported.Apply(move), "would destroy data", `logical drive "boot"`, "moves to another server", "allow_data_loss")
	acctest.ExpectWrites(t, writes())

	s.Sim.AddOldLogicalDrives(s.gen11Rack(2), "Slot 1", "in the way")
	s.ExpectSuccess(imported.Apply(move, "-var=allow_data_loss=true"))
	imported.ExpectNoChanges(move, "-var=allow_data_loss=true")
	built["serverHardwareUri"] = s.gen11Rack(2)
	s.Expect(s.Get(uri), built)
}

func TestRebuiltDriveForgetsItsDisks(t *testing.T) {
	bothWays(t, func(s site) {
		it := s.Resource(profileType)
		it.Converge(onMR(1, logicalDrive("data", "RAID1", `physical_drives = ["2I:2:5", "2I:2:6"]`, `spare_drives = ["2I:2:1"]`)))
		s.Expect(s.Get(it.URI()), acctest.Want{drivesAt + "0.numPhysicalDrives": "2", drivesAt + "0.numSpareDrives": "1"})
		it.Converge(consent + onMR(1, logicalDrive("data", "RAID10", ssds(4))))
		s.Expect(s.Get(it.URI()), acctest.Want{drivesAt + "0.numPhysicalDrives": "4", drivesAt + "0.numSpareDrives": "1"})

		hdds := `physical_drives = ["3I:3:1", "3I:3:2", "3I:3:3"]`
		it.Converge(consent + onMR(1, logicalDrive("data", "RAID5", hdds, `spare_drives = ["3I:3:4"]`)))
		it.Converge(consent + onMR(1, logicalDrive("data", "RAID5", hdds, "spare_drives = []")))
		s.Expect(s.Get(it.URI()), acctest.Want{drivesAt + "0.numPhysicalDrives": "3", drivesAt + "0.numSpareDrives": "0"})
	})
}

func TestMovedDriveForgetsItsDisks(t *testing.T) {
	bothWays(t, func(s site) {
		it, data := s.Resource(profileType), logicalDrive("data", "RAID1", "num_physical_drives = 2")
		it.Converge(onMR(1, data))
		// These take the disks that it had on the first server.
		s.Sim.AddOldLogicalDrives(s.gen11Rack(2), "Slot 1", "old")
		s.keeping(func() { it.Converge(consent + onMR(2, data)) })
		s.Expect(s.Get(it.URI()), acctest.Want{"serverHardwareUri": s.gen11Rack(2), drivesAt + "#": "1"})
	})
}

func TestMoveDoesNotInitializeJBODs(t *testing.T) {
	s := newSite(t)
	mezzanine := block("controller", `device_slot = "Mezz 1"`, "initialize = true",
		block("logical_drives", "sas_logical_jbod_id = 1", `raid_level = "RAID1"`, "num_spare_drives = 1"))
	on := func(bay int) string {
		return profileOn(simulator.BladeName(simulator.Gen11Frame, bay), mezzanine, acctest.JBOD(1, "data", 3, ""))
	}
	it := s.Resource(profileType)
	it.Converge(on(1))
	s.keeping(func() { it.Converge(consent + on(2)) })
}

func TestImportGoesAloneAndKeepsTheData(t *testing.T) {
	bothWays(t, func(s site) {
		const imports = "import_configuration = true"
		s.Sim.AddOldLogicalDrives(s.gen11Rack(1), "Slot 1", "boot")
		it, drives := s.Resource(profileType), logicalDrive("boot", "RAID1")+logicalDrive("data", "RAID5", ssds(3))
		s.keeping(func() { it.Converge(onMR(1, imports, drives)) })
		s.keeping(func() { it.Converge(onMR(2, imports, drives)) })
		s.Expect(s.Get(it.URI()), acctest.Want{"serverHardwareUri": s.gen11Rack(2), drivesAt + "#": "2"})

		s.Sim.AddOldLogicalDrives(s.gen11Rack(1), "Slot 1", "another's")
		s.keeping(func() { s.ExpectError(it.Apply(onMR(1, imports, drives)), `did not find logical drive "boot"`) })
	})
}

func TestNewFieldsAreUnderTheGate(t *testing.T) {
	s := newSite(t)
	data := func(more ...string) string { return onMR(1, namedMirror, logicalDrive("data", "RAID1", more...)) }
	const disks = `physical_drives = ["2I:2:1", "2I:2:2"]`
	it := s.Resource(profileType)
	it.Converge(data(disks))
	s.keeping(func() {
		s.ExpectError(it.Apply(data(`physical_drives = ["2I:2:1", "2I:2:3"]`)), "would destroy data", "to change physical_drives")
		s.ExpectError(it.Apply(data(disks, `spare_drives = ["2I:2:3"]`)), "would destroy data", "spare_drives")
		it.Converge(data(disks, `read_cache_policy = "enabled"`, `write_cache_policy = "Enabled"`))
		s.ExpectError(it.Apply(data(disks, `io_perf_mode_enabled = "Enabled"`)), "conflicts with the cache")
		it.Converge(data(disks, `io_perf_mode_enabled = "Enabled"`, `read_cache_policy = "Disabled"`, `write_cache_policy = "Disabled"`))
		s.Expect(s.Get(it.URI()), acctest.Want{drivesAt + "name=data.ioPerfModeEnabled": "Enabled"})

		// With no list of controllers, only the gate stands in the way.
		s.Sim.Inject(simulator.Fault{Pattern: regexp.MustCompile("available-controllers"), Status: http.StatusNotFound})
		s.ExpectError(it.Apply(strings.Replace(data(disks), "megaraid", "SmartRAID", 1)), "would destroy data", "family changes")
	})
}

func TestFixedCachePolicyCostsNoData(t *testing.T) {
	s := siteWith(t, simulator.Switches{FixedCachePolicies: true})
	it := s.Resource(profileType)
	it.Converge(onMR(1, logicalDrive("data", "RAID1", ssds(2))))
	s.keeping(func() {
		changed := onMR(1, logicalDrive("data", "RAID1", ssds(2), `read_cache_policy = "Enabled"`))
		s.ExpectError(it.Apply(consent+changed), "readCachePolicy", "cannot be changed")
	})
}

func TestDisksThatAreNotReadBackCauseNoRebuild(t *testing.T) {
	s := newSite(t)
	it := s.Resource(profileType)
	it.Converge(consent + onMR(1, namedMirror))
	s.Sim.Edit(it.URI(), func(doc simulator.Document) {
		acctest.Inside(doc, "localStorage.controllers.0.logicalDrives.0")["physicalDrives"] = []any{}
	})
	s.keeping(func() {
		s.ExpectSuccess(it.Apply(consent + "description = \"edited\"\n" + onMR(1, namedMirror)))
	})
}

func TestPlanChecksTheServer(t *testing.T) {
	s := newSite(t)
	rack, blade := simulator.Gen11RackServerName(1), simulator.BladeName(1, 1)
	named := func(disks string, more ...string) string {
		return onMR(1, logicalDrive("a", "RAID1", append(more, "physical_drives = "+disks)...))
	}
	onJBOD := func(level string, drives, spares int) string {
		drive := block("logical_drives", fmt.Sprintf("sas_logical_jbod_id = 1\nraid_level = %q\nnum_spare_drives = %d", level, spares))
		return profileOn(blade, block("controller", `device_slot = "Mezz 1"`, drive), acctest.JBOD(1, "data", drives, ""))
	}
	for _, c := range [][2]string{
		{profileOn(rack, block("controller", `device_slot = "Slot 2"`)), "has HPE MR416i-p Gen11 in Slot 1"},
		{profileOn(rack, block("controller", `device_slot = "Slot 1"`)), `Set family = "MegaRAID"`},
		{onMR(1, `mode = "HBA"`), `does not support mode = "HBA"`},
		{onMR(1, `predictive_spare_rebuild = "Enabled"`), "no predictive spare rebuild"},
		{onMR(1, logicalDrive("a", "RAID1Triple", ssds(3))), `does not support raid_level = "RAID1Triple"`},
		{onMR(1, logicalDrive("a", "RAID5", ssds(6), "num_spare_drives = 1")), "needs 7 x SasSsd, and 6 of the 6"},
		{onMR(1, logicalDrive("a", "RAID5", ssds(4)), logicalDrive("b", "RAID5", ssds(3))), "others need 3 more"},
		{named(`["1I:1:1", "1I:1:9"]`), "No drive at 1I:1:9"},
		{named(`["1I:1:1", "2I:2:1"]`), "Drives of different kinds"},
		{named(`["1I:1:1"]`), "RAID1 needs exactly 2 drives"},
		{named(`["1I:1:1", "1I:1:2"]`, `spare_drives = ["1i:1:2"]`), "named twice"},
		{named(`["1I:1:1", "1I:1:2"]`, `spare_drives = ["2I:2:1"]`, "num_spare_drives = 2"), "conflicts with num_spare_drives"},
		{named(`["3I:3:1", "3I:3:2"]`, `io_perf_mode_enabled = "Enabled"`), "needs SSDs"},
		{profileOn(blade, block("controller", `device_slot = "Embedded"`, logicalDrive("a", "RAID1", `read_cache_policy = "Enabled"`))),
			"does not support read_cache_policy"},
		{profileOn(blade, acctest.JBOD(1, "a", 12, ""), acctest.JBOD(2, "b", 9, "")), "20 of the 20 that fit"},
		{onJBOD("RAID1", 2, 1), "without its spares, has 1"},
	} {
		s.ExpectError(s.Resource(profileType).Plan(c[0]).Diagnostics, c[1])
	}
	s.ExpectError(s.Resource(jbodType).Plan(s.byCount("num_physical_drives = 21")).Diagnostics, "Not enough drives")

	s.Resource(profileType).Converge(onJBOD("RAID10", 5, 1))
	s.ExpectWarning(s.Resource(jbodType).Plan(s.byCount(`name = "more"`, "num_physical_drives = 16")).Diagnostics, "15 of the 20 that fit are free")
}

func TestPlanCountsTheDrivesThatAreInUse(t *testing.T) {
	s := newSite(t)
	it, first := s.Resource(profileType), logicalDrive("a", "RAID5", ssds(4))
	it.Converge(onMR(1, first))
	s.ExpectError(it.Plan(onMR(1, first, logicalDrive("b", "RAID5", ssds(3)))).Diagnostics, "2 of the 6 that fit are free")
	s.ExpectError(it.Plan(onMR(1, first, logicalDrive("b", "RAID0", `physical_drives = ["2I:2:1"]`))).Diagnostics, "2I:2:1, which is in use")
	it.Converge(consent + onMR(1, logicalDrive("b", "RAID6", ssds(6))))

	s.ExpectSuccess(it.Destroy())
	s.Sim.AddOldLogicalDrives(s.gen11Rack(2), "Slot 1", "old")
	s.ExpectWarning(s.Resource(profileType).Plan(onMR(2, namedMirror)).Diagnostics, "has logical drives already", "import_configuration")
}

func TestAvailableControllers(t *testing.T) {
	s := newSite(t)
	s.Resource(profileType).Converge(onMR(1, namedMirror))
	found, diagnostics := s.Lookup(controllersType, fmt.Sprintf("name = %q", simulator.Gen11RackServerName(1)))
	s.ExpectSuccess(diagnostics)
	s.Expect(found, acctest.Want{
		"controllers.#": "1", "controllers.0.device_slot": "Slot 1", "controllers.0.family": "MegaRAID", "controllers.0.modes": "[Mixed RAID]",
		"controllers.0.drives.#": "12", "controllers.0.drives.1.available": "false", "controllers.0.drives.2.available": "true",
		"controllers.0.drives.2.location": "2I:2:1", "controllers.0.drives.2.size_gb": "1920",
	})
	found, _ = s.Lookup(controllersType, firstBlade)
	s.Expect(found, acctest.Want{"controllers.0.device_slot": "Embedded", "controllers.1.device_slot": "Mezz 1"})

	s.answer("available-controllers", `{"members": [{"deviceType": "Default", "family": "SmartRAID"}]}`)
	found, diagnostics = s.Lookup(controllersType, firstBlade)
	s.ExpectWarning(diagnostics, "knows of no controller")
	s.Expect(found, acctest.Want{"controllers.#": "0"})
}

func TestJBODBodiesAreComplete(t *testing.T) {
	bothWays(t, func(s site) {
		jbod := s.holding(s.byCount("min_size_gb", "max_size_gb"))
		attachment := block("sas_logical_jbod", "id = 1", `device_slot = "Mezz 1"`, fmt.Sprintf("sas_logical_jbod_uri = %q", jbod.URI()))
		s.Resource(profileType).Converge(profileOn(simulator.BladeName(1, 1), attachment))
	})
}

func TestEmptyInventoryIsNoController(t *testing.T) {
	s := newSite(t)
	s.answer("localStorageV2", `{"collectionState": "Collected", "data": {"Drives": []}}`)
	s.answer("localStorage", `{"collectionState": "CollectedStale", "data": [{"Model": "P408i"}]}`)
	found, diagnostics := s.Lookup(serverInventoryType, firstBlade)
	s.ExpectWarning(diagnostics, "may be incomplete")
	s.Expect(found, acctest.Want{"controllers.#": "1"})
}

func TestTemplateStorageThatIsUpdatedByHand(t *testing.T) {
	s := siteWith(t, simulator.Switches{ManualStorageUpdates: true})
	base := func(drives ...string) string {
		controller := block("controller", append(drives, `device_slot = "Slot 1"`, `family = "MegaRAID"`)...)
		return fmt.Sprintf("name = \"base\"\nserver_hardware_type = %q\n", simulator.Gen11RackTypeName) + block("local_storage", controller)
	}
	template, it := s.Resource(profileType+"_template"), s.Resource(profileType)
	data := logicalDrive("data", "RAID1", ssds(2), `write_cache_policy = "Enabled"`)
	template.Converge(base(data))
	config := fmt.Sprintf("name = \"db\"\ntemplate = \"base\"\nfollow_template = true\nhardware_name = %q", simulator.Gen11RackServerName(1))
	it.Converge(config)
	template.Converge(base(data, logicalDrive("logs", "RAID1", ssds(2))))
	s.keeping(func() { it.Converge(config) })
	s.Expect(s.Get(it.URI()), acctest.Want{"templateCompliance": "NonCompliant", drivesAt + "#": "1", drivesAt + "0.writeCachePolicy": "Enabled"})
}

func TestClearMetadata(t *testing.T) {
	acctest.NeedsTerraform(t, "1.14")
	s := newSite(t)
	const typeName = "oneview_sas_logical_jbod_clear_metadata"
	example := acctest.ReadFile(t, "../../../examples/actions", typeName+"/action.tf")
	invoke := func(config string) acctest.Diagnostics {
		return s.CLI(t, config).Run("apply", "-auto-approve", "-invoke=action."+typeName+".data").Diagnostics
	}
	jbod, profile := s.Resource(jbodType), s.Resource(profileType)
	jbod.Converge(s.byCount())
	attachment := block("sas_logical_jbod", "id = 1", fmt.Sprintf("sas_logical_jbod_uri = %q", jbod.URI()))
	profile.Converge(profileOn(simulator.BladeName(1, 1), attachment))
	s.keeping(func() {
		s.ExpectError(invoke(example), `profile "db" still uses it`)
		s.ExpectSuccess(profile.Destroy())
		s.ExpectError(invoke(strings.Replace(example, "true", "false", 1)), "would destroy data", `JBOD "data"`, "allow_data_loss")
	})
	marker := s.Sim.DataMarkers()[jbod.URI()]
	s.ExpectSuccess(invoke(example))
	if s.Sim.DataMarkers()[jbod.URI()] == marker {
		t.Error("the JBOD still has its data")
	}
}
