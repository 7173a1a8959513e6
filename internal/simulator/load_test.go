package simulator

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/networks"
	"terraform-provider-oneview/internal/simulator/profiles"
	"terraform-provider-oneview/internal/simulator/view"
)

// oddEstate has hardware unlike the inventory's, and fields of a newer release.
const oddEstate = `{
"/rest/server-hardware-types/t": {"name": "BL460c", "platform": "BladeServer", "biosSettings": [{"id": "91"}], "adapters": [
	{"location": "Flb", "slot": 1, "ports": [{"number": 1, "type": "Ethernet", "physicalFunctionCount": 4}, {"number": 2, "type": "Ethernet", "physicalFunctionCount": 4}]}]},
"/rest/enclosure-groups/g": {"name": "group"},
"/rest/enclosures/e": {"name": "frame"},
"/rest/server-hardware/s": {"name": "blade", "status": "OK", "powerState": "Off", "locationUri": "/rest/enclosures/e", "position": 1, "serverHardwareTypeUri": "/rest/server-hardware-types/t"},
"/rest/server-hardware/s/firmware": {"components": []},
"/rest/ethernet-networks?start=0": {"members": [{"uri": "/rest/ethernet-networks/n", "name": "lan", "vlanId": 5, "connectionTemplateUri": "/rest/connection-templates/c"}]},
"/rest/scopes/team": {"name": "team"},
"/rest/scopes/resources/rest/ethernet-networks/n": {"scopeUris": ["/rest/scopes/team"]},
"/rest/storage-volumes/v": {"name": "scratch", "isPermanent": false, "status": "OK"},
"/rest/power-devices/r": {"name": "rack"},
"/rest/server-profiles/p": {"name": "db", "novelty": 1, "macType": "Virtual", "hideUnusedFlexNics": true,
	"serverHardwareUri": "/rest/server-hardware/s", "enclosureUri": "/rest/enclosures/e", "enclosureBay": 1,
	"serverHardwareTypeUri": "/rest/server-hardware-types/t", "enclosureGroupUri": "/rest/enclosure-groups/g",
	"bios": {"manageBios": true, "overriddenSettings": [{"id": "204", "value": "2"}]},
	"connectionSettings": {"connections": [
		{"id": 1, "functionType": "Ethernet", "portId": "Flb 1:1-a", "mac": "9A:5E:A0:00:00:01", "macType": "Virtual", "networkUri": "/rest/ethernet-networks/n",
			"boot": {"iscsi": {"chapSecret": null}}},
		{"id": 2, "functionType": "FibreChannel", "portId": "Mezz 2:1", "mac": "9A:5E:A0:00:00:02", "networkUri": "/rest/fc-networks/unread"}]},
	"localStorage": {
		"controllers": [{"deviceSlot": "Mezz 4", "mode": "RAID", "readCache": "On", "logicalDrives": [{"name": "boot", "raidLevel": "RAID1", "numPhysicalDrives": 2}]}],
		"sasLogicalJBODs": [{"id": 1, "name": "data", "deviceSlot": "Mezz 4", "numPhysicalDrives": 3, "driveTechnology": "NvmeSsd", "sasLogicalJBODUri": "/rest/sas-logical-jbods/j"}]},
	"sanStorage": {"manageSanStorage": true, "volumeAttachments": [{"id": 1, "volumeUri": "/rest/storage-volumes/v"}]},
	"managementProcessor": {"manageMp": true, "mpSettings": [{"settingType": "LocalAccounts", "args": {"localAccounts": [{"userName": "ops", "password": null, "novelPriv": true}]}}]}}
}`

const oddProfile = ProfilesPath + "/p"

func loadedRig(t *testing.T, docs map[string]Document) (r *rig, unknownFields []string) {
	t.Helper()
	r = rigWith(t, Options{Empty: true})
	unknownFields, err := r.Load(docs)
	if err != nil {
		t.Fatal(err)
	}
	return r, unknownFields
}

// expectEditsChangeNothingElse edits the description of every profile and template.
func (r *rig) expectEditsChangeNothingElse() {
	r.t.Helper()
	markers := r.DataMarkers()
	for _, doc := range slices.Concat(r.List(TemplatesPath), r.List(ProfilesPath)) {
		uri := core.Object(doc).URI()
		before := r.read(uri)
		r.must(r.send("PUT", uri+"?force=all", string(core.Encode(before.Clone().Set(core.Object{"description": "edited"})))))
		after := r.read(uri)
		equal(r.t, "description", after.Text("description"), "edited")
		for _, key := range slices.Concat(profiles.PlacementKeys, profiles.IdentifierKeys, profiles.ComplianceKeys,
			[]string{"type", "connections"}) {
			if before[key] != nil {
				equal(r.t, uri+" "+key, string(core.Encode(after[key])), string(core.Encode(before[key])))
			}
		}
	}
	if !maps.Equal(r.DataMarkers(), markers) {
		r.t.Errorf("the edits wiped %q", r.Activity().Wiped)
	}
}

func oddRig(t *testing.T) (r *rig, unknownFields []string) {
	t.Helper()
	var docs map[string]Document
	if err := json.Unmarshal([]byte(oddEstate), &docs); err != nil {
		t.Fatal(err)
	}
	return loadedRig(t, docs)
}

func TestLoadConnectsTheDocuments(t *testing.T) {
	t.Parallel()
	r, unknown := oddRig(t)
	equal(t, "unknown fields", fmt.Sprint(unknown), "[server-profiles: localStorage.controllers[].readCache "+
		"server-profiles: managementProcessor.mpSettings[LocalAccounts].args.localAccounts[].novelPriv server-profiles: novelty]")
	equal(t, "servers", len(r.List(HardwarePath)), 1)
	equal(t, "the server's profile", r.read(HardwarePath+"/s").Text("serverProfileUri"), oddProfile)
	equal(t, "a reply below it", r.send("GET", HardwarePath+"/s/firmware", "").status, 200)
	equal(t, "an invented inventory", r.send("GET", HardwarePath+"/s/localStorage", "").status, 404)
	equal(t, "members of the scope", r.read(EthernetNetworksPath+"?scopeUris=/rest/scopes/team").Number("total"), 1)
	equal(t, "bandwidth", r.read(ConnectionTemplatesPath+"/c").Child("bandwidth").Number("typicalBandwidth"),
		networks.DefaultTypicalMbps)
	equal(t, "drives", len(r.storage.JBODs[JBODsPath+"/j"].Drives), 3)
	equal(t, "attachments", len(r.List(JBODAttachmentsPath)), 1)
	equal(t, "markers", len(r.DataMarkers()), 3)
	equal(t, "power devices", r.read("/rest/power-devices").Number("total"), 1)
	r.expect(r.send("DELETE", "/rest/power-devices/r", ""), "GENERIC_HTTP_405")
	r.expect(r.send("DELETE", JBODsPath+"/j", ""), "DFRM_SAS_LOGICAL_JBOD_IN_USE")
	r.expectEditsChangeNothingElse()

	r.must(r.send("DELETE", oddProfile, ""))
	equal(t, "wiped", fmt.Sprint(r.Activity().Wiped), `[JBOD "data" of profile "db" SAN volume "scratch" of profile "db"]`)
}

func TestLoadedSectionsCanChange(t *testing.T) {
	t.Parallel()
	r, _ := oddRig(t)
	r.must(r.update(oddProfile, func(doc core.Object) {
		doc.Child("connectionSettings").Set(core.Object{
			"connections": append(view.ConnectionsOf(doc), core.Object{"networkUri": "/rest/ethernet-networks/n"}),
		})
		doc.Child("bios").Objects("overriddenSettings")[0]["value"] = "3"
		view.ControllersOf(doc)[0]["driveWriteCache"] = "Enabled"
		view.ILOSettingsOf(doc)[0].Child("args").Objects("localAccounts")[0]["loginPriv"] = true
	}))
	connections := view.ConnectionsOf(r.read(oddProfile))
	equal(t, "the HBA's port", connections[1].Text("portId"), "Mezz 2:1")
	equal(t, "the new port", connections[2].Text("portId"), "Flb 1:2-a")
	equal(t, "the new MAC", connections[2].Text("mac"), "9A:5E:A0:00:00:03")
	equal(t, "wiped", len(r.Activity().Wiped), 0)
}

func TestLoadedApplianceIsStillStrict(t *testing.T) {
	t.Parallel()
	r, _ := oddRig(t)
	r.must(r.power(HardwarePath+"/s", "On"))
	for code, edit := range map[string]func(core.Object){
		"UNRECOGNIZED_JSON_FIELD": r.sets(`"invented": 1`),
		"InvalidBiosSetting": r.sets(
			`"bios": {"manageBios": true, "overriddenSettings": [{"id": "TimeFormat"}]}`),
		"INVALID_RESOURCE_URI": func(doc core.Object) {
			view.ConnectionsOf(doc)[1]["networkUri"] = FCNetworksPath + "/other"
		},
		"InvalidConnectionPort": func(doc core.Object) {
			view.ConnectionsOf(doc)[0]["portId"] = "Mezz 3:1-a"
		},
		"SasLogicalJbodNotModifiable":            func(doc core.Object) { view.JBODsOf(doc)[0]["numPhysicalDrives"] = 4 },
		"ServerNotOffWithCauseForNoServerChange": r.sets(`"localStorage": {}`),
	} {
		r.expect(r.update(oddProfile, edit), code)
	}
}

func TestSecretThatWasNotLoadedIsTakenToBeUnchanged(t *testing.T) {
	t.Parallel()
	r, _ := oddRig(t)
	r.must(r.power(HardwarePath+"/s", "On"))
	send := func(secret string) outcome {
		return r.update(oddProfile, func(doc core.Object) {
			view.ConnectionsOf(doc)[0].Child("boot").Child("iscsi")["chapSecret"] = secret
		})
	}
	r.must(send("first"))
	r.expect(send("second"), "ServerNotOffWithCauseForNoServerChange")
}

func TestLoadIsAllOrNothing(t *testing.T) {
	t.Parallel()
	for uri, doc := range map[string]Document{"racks/r": {}, "/rest/power-devices": {}, "/rest/power-devices/null": nil, FirmwareURI: {}} {
		sim := New(Options{Frames: -1})
		_, err := sim.Load(map[string]Document{"/rest/a/good": {}, uri: doc})
		if err == nil || sim.Get("/rest/a/good") != nil {
			t.Errorf("%s was loaded, or something beside it: %v", uri, err)
		}
	}
}
