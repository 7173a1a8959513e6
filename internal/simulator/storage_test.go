package simulator

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/profiles"
	"terraform-provider-oneview/internal/simulator/view"
)

const sharedVolumes = 2

// lostSince counts the markers that are gone.
func (r *rig) lostSince(before map[string]string) int {
	now := slices.Collect(maps.Values(r.DataMarkers()))
	return len(slices.DeleteFunc(slices.Collect(maps.Values(before)), func(marker string) bool {
		return slices.Contains(now, marker)
	}))
}

func TestWhichEditsLoseData(t *testing.T) {
	t.Parallel()
	move := func(p core.Object) {
		p.Set(core.Object{"serverHardwareUri": blade2, "enclosureUri": nil, "enclosureBay": nil})
		view.ControllersOf(p)[0].Objects("logicalDrives")[0].Remove("driveNumber")
	}
	for name, tc := range map[string]struct {
		switches Switches
		edit     func(core.Object)
		lost     int
	}{
		"a description":          {edit: func(p core.Object) { p["description"] = "new" }},
		"a JBOD's name":          {edit: func(p core.Object) { view.JBODsOf(p)[0]["name"] = "new" }},
		"a kept initialize":      {switches: Switches{KeepInitialize: true}, edit: func(core.Object) {}, lost: 1},
		"initialize inside":      {edit: func(p core.Object) { view.ControllersOf(p)[0]["initialize"] = true }, lost: 1},
		"initialize a mezzanine": {edit: func(p core.Object) { view.ControllersOf(p)[1]["initialize"] = true }, lost: 1},
		"another mode":           {edit: func(p core.Object) { view.ControllersOf(p)[0]["mode"] = "RAID" }, lost: 1},
		"a drive's key": {edit: func(p core.Object) {
			view.ControllersOf(p)[0].Objects("logicalDrives")[0]["name"] = "new"
		}, lost: 1},
		"no drive on the JBOD": {edit: func(p core.Object) { view.ControllersOf(p)[1].Remove("logicalDrives") }, lost: 1},
		"no JBOD URI":          {edit: func(p core.Object) { view.JBODsOf(p)[0].Remove("sasLogicalJBODUri") }, lost: 1},
		"no local storage":     {edit: func(p core.Object) { p.Remove("localStorage") }, lost: 2},
		"no SAN storage":       {edit: func(p core.Object) { p.Remove("sanStorage") }, lost: 1},
		"unassigning":          {edit: func(p core.Object) { p.Set(profiles.PlacementOf(nil)) }, lost: 1},
		"a move":               {edit: move},
		"a move, drives wiped": {switches: Switches{WipeDrivesOnLeave: true}, edit: move, lost: 1},
		"a move that imports": {edit: func(p core.Object) {
			move(p)
			view.ControllersOf(p)[0]["importConfiguration"] = true
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, tc.switches)
			_, uri := r.addFullProfile()
			before := r.DataMarkers()
			r.must(r.update(uri, tc.edit))
			equal(t, "markers lost", r.lostSince(before), tc.lost)
		})
	}
}

func TestRenameKeepsTheData(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	uri := r.create(ProfilesPath, profileOn(blade1, localStorage(mirror, "")))
	before := r.DataMarkers()
	r.must(r.patch(uri, "/localStorage/controllers/Embedded/logicalDrives/boot/name", "os"))
	r.must(r.update(uri, func(core.Object) {}))

	server := r.expand(blade1)
	equal(t, "marker", r.DataMarkers()[LogicalDriveKey(server, "Embedded", "os")],
		before[LogicalDriveKey(server, "Embedded", "boot")])
	equal(t, "volume", r.read(blade1 + "/localStorageV2").Objects("data")[0].Objects("Volumes")[0].Text("Name"), "os")
	equal(t, "logical drives", len(r.read(blade1 + "/localStorage").Objects("data")[0].Objects("LogicalDrives")), 1)
}

func TestStandaloneJBODMovesBetweenProfiles(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	free := func() int {
		return r.read("/rest/index/resources?category=drives&filter=available='yes'").Number("total")
	}
	stock := free()
	uri := r.create(JBODsPath,
		`{"name":"j","numPhysicalDrives":3,"driveEnclosureUris":["<drive-enclosures:Frame1, storage 1>"],
		"driveTechnology":{"deviceInterface":"SAS","driveMedia":"SSD"}}`)
	equal(t, "free drives", free(), stock-3)
	equal(t, "smallest that fit", r.read(uri).Number("minSizeGB"), 1920)
	before := r.DataMarkers()

	attach := localStorage("", `{"id":1,"persistent":true,"sasLogicalJBODUri":"`+uri+`"}`)
	second := strings.Replace(profileOn(blade2, attach), `"p"`, `"q"`, 1)
	first := r.create(ProfilesPath, profileOn(blade1, attach))
	r.expect(r.send("POST", ProfilesPath, second), "SasLogicalJbodInUse")
	r.must(r.send("DELETE", first, ""))
	holder := r.create(ProfilesPath, second)
	r.must(r.patch(uri, "/name", "renamed"))
	equal(t, "name in the profile", view.JBODsOf(r.read(holder))[0].Name(), "renamed")
	equal(t, "attachment", r.read(JBODAttachmentsPath).Objects("members")[0].Text("serverProfileUri"), holder)
	r.must(r.update(holder, r.sets(localStorage("", ""))))
	equal(t, "markers lost", r.lostSince(before), 0)

	r.must(r.patch(uri, "/clearMetadata", "true"))
	equal(t, "markers lost by clearing", r.lostSince(before), 1)
	r.must(r.send("DELETE", uri, ""))
	equal(t, "free drives", free(), stock)
}

func TestJBODFromBays(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	bays := r.read("<drive-enclosures:Frame1, storage 1>").Objects("driveBays")
	request := func(name string, a, b int) outcome {
		return r.send("POST", JBODsPath, r.json(core.Object{
			"name": name, "driveBayUris": []string{bays[a].URI(), bays[b].URI()},
		}))
	}
	r.must(request("first", 0, 1))
	r.expect(request("first", 2, 3), "DUPLICATE_NAME")
	r.expect(request("taken", 1, 2), "DFRM_DRIVE_NOT_AVAILABLE")
	r.expect(request("mixed", 2, 30), "DFRM_DRIVES_NOT_ALIKE")
	r.expect(request("empty", 2, DriveBays-1), "DFRM_DRIVE_NOT_FOUND")
}
