package simulator

import (
	"testing"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/view"
)

const gen11Rack = "<server-hardware:192.0.2.201>"

func megaRAID(logicalDrives string) string {
	return localStorage(`{"deviceSlot":"Slot 1","family":"MegaRAID","logicalDrives":[`+logicalDrives+`]}`, "")
}

func TestGen11StorageIsRefused(t *testing.T) {
	t.Parallel()
	pair := func(members string) string { return megaRAID(`{"name":"a","raidLevel":"RAID1",` + members + `}`) }
	r := newRig(t, Switches{})
	for code, storage := range map[string]string{
		"ControllerNotFound":         localStorage(`{"deviceSlot":"Embedded"}`, ""),
		"ControllerFamilyMismatch":   localStorage(`{"deviceSlot":"Slot 1"}`, ""),
		"RaidLevelNotSupported":      megaRAID(`{"name":"a","raidLevel":"RAID1Triple"}`),
		"InsufficientPhysicalDrives": megaRAID(`{"name":"a","numPhysicalDrives":7}`),
		"DriveCountMismatch":         megaRAID(`{"name":"a","raidLevel":"RAID10","physicalDrives":["1I:1:1","1I:1:2"]}`),
		"PhysicalDriveNotFound":      pair(`"physicalDrives":["1I:1:1","1I:1:3"]`),
		"PhysicalDriveInUse":         pair(`"physicalDrives":["1I:1:1","1I:1:1"]`),
		"PhysicalDrivesNotAlike":     pair(`"physicalDrives":["1I:1:1","3I:3:1"]`),
		"InvalidIoPerfMode":          pair(`"ioPerfModeEnabled":"Enabled","readCachePolicy":"Enabled"`),
	} {
		r.expect(r.send("POST", ProfilesPath, profileOn(gen11Rack, storage)), code)
	}
}

func TestMovedLogicalDriveNeedsItsDisks(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	uri := r.create(ProfilesPath, profileOn(gen11Rack, megaRAID(`{"name":"a"}`)))
	move := r.sets(`"serverHardwareUri":"<server-hardware:192.0.2.202>"`)
	r.expect(r.update(uri, move), "LogicalDriveNotFound")
	r.must(r.update(uri, func(doc core.Object) {
		move(doc)
		view.ControllersOf(doc)[0].Objects("logicalDrives")[0].Remove("driveNumber")
	}))
}
