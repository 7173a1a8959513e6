package localstorage_test

import (
	"fmt"
	"net/http"
	"regexp"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const (
	driveEnclosureType  = "oneview_drive_enclosure"
	serverInventoryType = "oneview_server_hardware_local_storage"
	firstBlade          = `name = "Frame1, bay 1"`
)

// answer makes the appliance give this reply at paths with that ending.
func (s site) answer(ending, body string) (mend func()) {
	return s.Sim.Inject(simulator.Fault{Pattern: regexp.MustCompile(ending + "$"), RawBody: body, Header: http.Header{"Content-Type": {"application/json"}}})
}

func TestDriveEnclosureShowsWhichDrivesAreFree(t *testing.T) {
	s := newSite(t)
	s.holding(s.byBays(2, 3))
	for _, name := range []string{" frame1, STORAGE 1", s.enclosure(1) + "/", s.Get(s.enclosure(1)).String("serialNumber")} {
		found, diagnostics := s.Lookup(driveEnclosureType, fmt.Sprintf("name = %q", name))
		s.ExpectSuccess(diagnostics)
		s.Expect(found, acctest.Want{
			"uri": s.enclosure(1), "enclosure_name": "Frame1", "drive_bays.#": "40", "drive_bays.39.drive_uri": "null", "drives.#": "38",
			"drives.bay_number=1.available": "true", "drives.bay_number=2.available": "false", "drives.bay_number=38.available": "true",
			"drives.37.drive_technology": "SataSsd", "drives.37.size_gb": "960", "drives.37.drive_bay_uri": s.bay(38),
		})
	}
}

func TestDriveEnclosureWithOddReplies(t *testing.T) {
	s := newSite(t)
	uri := s.enclosure(1)
	read := func(bays string) (jsondoc.Object, acctest.Diagnostics) {
		defer s.answer(uri, fmt.Sprintf(`{"uri": %q, "name": "odd", "driveBays": %s}`, uri, bays))()
		return s.Lookup(driveEnclosureType, fmt.Sprintf("name = %q", uri))
	}
	found, diagnostics := read(`[{}, {"drive": {"capacity": "1863.02"}}]`)
	s.ExpectWarning(diagnostics, "index says nothing of 1")
	s.Expect(found, acctest.Want{"drive_bays.#": "2", "drives.0.size_gb": "1863", "drives.0.available": "false", "drives.0.bay_number": "null"})
	found, _ = read("null")
	s.Expect(found, acctest.Want{"drive_bays.#": "0", "drives.#": "0"})

	for where, bays := range map[string]string{
		"driveBays is": `7`, "driveBays[0].drive is": `[{"drive": []}]`, "driveBays[1].drive.capacity": `[{}, {"drive": {"capacity": true}}]`,
		"driveBays[0].driveBayLocation.locationEntries": `[{"driveBayLocation": {"locationEntries": {}}}]`,
	} {
		_, diagnostics = read(bays)
		s.ExpectError(diagnostics, where)
	}
}

func TestServerInventoryListsEachControllerOnce(t *testing.T) {
	s := newSite(t)
	s.Create(simulator.ProfilesPath, `{"name": "db-01", "serverHardwareUri": %q, "localStorage": {"controllers": [{"deviceSlot": "Embedded",
		"mode": "Mixed", "initialize": true, "logicalDrives": [{"name": "boot", "raidLevel": "RAID1", "numPhysicalDrives": 2}]}]}}`,
		s.URI(simulator.HardwarePath, "Frame1, bay 1"))
	for _, missing := range []string{"neither", "localStorage", "localStorageV2"} {
		mend := s.Sim.Inject(simulator.Fault{Pattern: regexp.MustCompile(missing + "$"), Status: http.StatusNotFound})
		found, diagnostics := s.Lookup(serverInventoryType, firstBlade)
		mend()
		if len(diagnostics) > 0 {
			t.Fatalf("with %s missing: %s%s", missing, diagnostics.Errors(), diagnostics.Warnings())
		}
		s.Expect(found, acctest.Want{
			"controllers.#": "1", "controllers.0.drives.#": "8", "controllers.0.drives.0.size_gb": "960", "controllers.0.drives.0.drive_technology": "SasSsd",
			"controllers.0.logical_drives.0.name": "boot", "controllers.0.logical_drives.0.raid_level": "RAID1", "controllers.0.status": "OK",
		})
		if missing == "localStorage" {
			s.Expect(s.JSON("%s", found.String("json")), acctest.Want{"localStorage": "null", "localStorageV2.data.0.Drives.#": "8"})
		}
	}
}

func TestServerInventoryWithOddReplies(t *testing.T) {
	s := newSite(t)
	s.answer("localStorageV2", `{"collectionState": "InsufficientFirmware", "data": null}`)
	read := func(data string) (jsondoc.Object, acctest.Diagnostics) {
		defer s.answer("localStorage", `{"collectionState": "CollectedStale", "data": `+data+`}`)()
		return s.Lookup(serverInventoryType, firstBlade)
	}
	found, diagnostics := read(`{"PhysicalDrives": [{}, {"Status": {"State": "Absent"}}], "LogicalDrives": [{"Raid": 5}]}`)
	s.ExpectWarning(diagnostics, "may be incomplete", "CollectedStale, InsufficientFirmware")
	s.Expect(found, acctest.Want{"controllers.0.drives.#": "1", "controllers.0.drives.0.size_gb": "null", "controllers.0.logical_drives.0.raid_level": "RAID5"})

	for where, data := range map[string]string{"localStorage.data is": `"none"`, "localStorage.data[0].PhysicalDrives[0].Status is": `[{"PhysicalDrives": [{"Status": "OK"}]}]`} {
		_, diagnostics = read(data)
		s.ExpectError(diagnostics, where)
	}
}
