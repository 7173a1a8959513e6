package simulator

import (
	"net/http"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/view"
)

// fullTemplate uses every section.
var fullTemplate = templateWith(
	connections(`{"networkUri":"<ethernet-networks:lan>","lagName":"LAG1","boot":{"priority":"Primary"}},
		{"networkUri":"<ethernet-networks:lan>","lagName":"LAG1","boot":{"priority":"Secondary"}},
		{"functionType":"FibreChannel","networkUri":"<fc-networks:san>"}`),
	`"bootMode":{"manageMode":true},"boot":{"manageBoot":true,"order":["PXE"]}`,
	`"bios":{"manageBios":true,"overriddenSettings":[{"id":"TimeFormat","value":"Utc"}]}`,
	`"firmware":{"manageFirmware":true,"firmwareBaselineUri":"`+FirmwareURI+`"}`,
	localStorage(mirror+`,{"deviceSlot":"Mezz 1","logicalDrives":[{"sasLogicalJBODId":1}]}`, dataJBOD),
	`"sanStorage":{"manageSanStorage":true,"volumeAttachments":[{"storagePaths":[{"connectionId":3}],"volume":{"isPermanent":false,
		"templateUri":"<storage-volume-templates:Root Template for Array1>","properties":{"name":"scratch","size":2147483648}}}]}`,
	iloSettings(`{"settingType":"LocalAccounts","args":{"localAccounts":[{"userName":"ops","password":"first"}]}}`))

func (r *rig) addFullProfile() (template, profile string) {
	r.t.Helper()
	r.addNetworks()
	template = r.create(TemplatesPath, fullTemplate)
	r.must(r.fromTemplate(template, `"name":"p","serverHardwareUri":"`+blade1+`"`))
	return template, r.URI(ProfilesPath, "p")
}

func TestProfileFromTemplate(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	template, uri := r.addFullProfile()
	profile := r.read(uri)

	equal(t, "compliance", profile.Text("templateCompliance"), "Compliant")
	equal(t, "the server's profile", r.read(blade1).Text("serverProfileUri"), uri)
	for i, port := range []string{"Mezz 3:1-a", "Mezz 3:2-a", "Mezz 3:1-b"} {
		equal(t, "port", view.ConnectionsOf(profile)[i].Text("portId"), port)
	}
	equal(t, "a MAC given twice", core.Duplicate(view.ConnectionsOf(profile), "mac"), "")
	equal(t, "initialize", view.ControllersOf(profile)[0].Flag("initialize"), false)
	equal(t, "drives", r.read(view.JBODsOf(profile)[0].Text("sasLogicalJBODUri")).Number("numPhysicalDrives"), 9)
	equal(t, "volume size", r.read(view.AttachmentsOf(profile)[0].Text("volumeUri")).Text("provisionedCapacity"),
		"2147483648")
	equal(t, "the profile keeps its volume request", view.AttachmentsOf(profile)[0].Has("volume"), false)
	equal(t, "the template keeps its volume request", view.AttachmentsOf(r.read(template))[0].Has("volume"), true)
	equal(t, "markers", len(r.DataMarkers()), sharedVolumes+3)

	r.must(r.send("DELETE", uri, ""))
	equal(t, "markers after the delete", len(r.DataMarkers()), sharedVolumes+1)
	equal(t, "the server's state", r.read(blade1).Text("state"), "NoProfileApplied")
	r.expect(r.send("GET", uri, ""), "ProfileNotFoundException")
}

func TestWhatIsReadCanBeSentBackAtEveryVersion(t *testing.T) {
	t.Parallel()
	for version, wantType := range map[string]string{
		"800": "ServerProfileV9", "1000": "ServerProfileV10", "1200": "ServerProfileV11", "2800": "ServerProfileV12",
	} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, Switches{})
			template, uri := r.addFullProfile()
			r.create(NetworkSetsPath, `{"name":"set"}`)
			r.must(r.power(blade1, "On"))
			r.header.Set("X-API-Version", version)
			bandwidth := r.read("<fc-networks:san>").Text("connectionTemplateUri")
			for _, resource := range []string{
				uri, template, "<ethernet-networks:lan>", "<fc-networks:san>", "<network-sets:set>", bandwidth, sasGroup,
			} {
				r.must(r.update(resource, func(core.Object) {}))
			}
			equal(t, "type", r.read(uri).Text("type"), wantType)
			equal(t, "has iLO settings", r.read(uri).Has("managementProcessor"), version != "800")
		})
	}
}

func TestOnlyUserDefinedAddressesTakeEffect(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	r.addNetworks()
	const wwpn = "10:00:00:00:00:00:00:AA"
	hba := `"functionType":"FibreChannel","networkUri":"<fc-networks:san>","portId":"1","wwpn":"` + wwpn + `"`
	got := view.ConnectionsOf(r.read(r.create(ProfilesPath,
		profileOn(rack1, connections(`{`+hba+`,"wwpnType":"UserDefined"},{`+hba+`}`)))))
	equal(t, "user-defined", got[0].Text("wwpn"), strings.ToLower(wwpn))
	equal(t, "physical", got[1].Text("wwpn"), "")
}

func TestFieldsOfANewerRelease(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	template := r.create(TemplatesPath, templateWith(localStorage(mirror, "")))
	r.Edit(template, func(doc Document) { view.ControllersOf(doc)[0]["future"] = 1 })
	r.must(r.fromTemplate(template, `"name":"p"`))
	uri := r.URI(ProfilesPath, "p")

	r.must(r.update(uri, r.sets(`"description":"new"`)))
	equal(t, "sent back", view.ControllersOf(r.read(uri))[0].Number("future"), 1)
	r.must(r.update(uri, func(p core.Object) { view.ControllersOf(p)[0].Remove("future") }))
	equal(t, "omitted", view.ControllersOf(r.read(uri))[0].Has("future"), false)
}

func TestPlacement(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	uri := r.create(ProfilesPath, profileOn(blade1, connections(`{}`)))
	mac := view.ConnectionsOf(r.read(uri))[0].Text("mac")
	equal(t, "free blades",
		len(r.read(ProfilesPath+"/available-targets?enclosureGroupUri=<enclosure-groups:EG-Synergy>").Objects("targets")), 37)

	r.must(r.update(uri, r.sets(`"serverHardwareUri":null`)))
	equal(t, "held by its bay", r.read(blade1).Text("serverProfileUri"), uri)

	const large = "<server-hardware:Frame3, bay 12>"
	r.must(r.send("PUT", uri, r.json(r.read(uri+"/transformation?serverHardwareUri="+large))))
	equal(t, "the old blade", r.read(blade1).Text("serverProfileUri"), "")
	equal(t, "the new blade", r.read(large).Text("serverProfileUri"), uri)

	r.must(r.update(uri, r.sets(toNowhere)))
	equal(t, "unassigned", r.read(large).Text("serverProfileUri"), "")
	equal(t, "MAC", view.ConnectionsOf(r.read(uri))[0].Text("mac"), mac)
}

func TestUnhealthyAndUnreachableServers(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	r.Edit(r.expand(blade1), func(doc Document) { doc["status"], doc["powerState"] = "Critical", "Unknown" })
	r.expect(r.send("POST", ProfilesPath+"?force=ignoreSANWarnings", profileOn(blade1)), "ServerHealthNotOK")
	uri := r.create(ProfilesPath+"?force=ignoreSANWarnings,ignoreServerHealth", profileOn(blade1))
	r.expect(r.send("DELETE", uri, ""), "ServerUnreachable")
	r.must(r.send("DELETE", uri+"?force=true", ""))
}

func TestRunningServer(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	r.must(r.power(blade1, "On"))
	r.expect(r.send("POST", ProfilesPath, profileOn(blade1, connections(`{}`))), "ServerNotOffProfileCreate")
	uri := r.create(ProfilesPath, profileOn(blade1, iloSettings(`{"settingType":"Hostname","args":{"hostName":"h"}}`)))
	r.must(r.update(uri, r.sets(`"name":"renamed"`)))
	r.expect(r.update(uri, r.sets(localStorage(mirror, ""))), "ServerNotOffWithCauseForNoServerChange")
	r.expect(r.patch(uri, "/localStorage/reapplyState", "ApplyPending"), "ServerNotOffWithCauseForNoServerChange")
	r.must(r.patch(uri, "/managementProcessor/reapplyState", "ApplyPending"))
	r.expect(r.update(uri, r.sets(toBlade2)), "ServerNotOffProfileMove")
	r.expect(r.send("DELETE", uri, ""), "ServerNotOffProfileDelete")

	r.must(r.power(blade1, "Off"))
	r.must(r.send("DELETE", uri, ""))
	equal(t, "last event", r.PowerEvents()[1], PowerEvent{
		Server: BladeName(1, 1), ServerURI: r.expand(blade1), Profile: "renamed", Control: "MomentaryPress",
	})
}

func TestCompliance(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	template, uri := r.addFullProfile()
	markers := r.json(core.Object{"markers": r.DataMarkers()})
	r.must(r.power(blade1, "On"))
	r.must(r.update(template, r.sets(`"bios":{"manageBios":true}`)))

	equal(t, "after the edit", r.read(uri).Text("templateCompliance"), "NonCompliant")
	preview := r.read(uri + "/compliance-preview")
	equal(t, "automatic updates", len(preview.Texts("automaticUpdates")), 1)
	equal(t, "online", preview.Flag("isOnlineUpdate"), false)
	r.expect(r.patch(uri, "/templateCompliance", "Compliant"), "ServerNotOffWithCauseForNoServerChange")

	r.must(r.patch(uri, "/templateCompliance", "PendingCompliance"))
	r.must(r.power(blade1, "Off"))
	equal(t, "after the power-off", r.read(uri).Text("templateCompliance"), "Compliant")

	r.must(r.update(template, func(doc core.Object) { view.JBODsOf(doc)[0]["numPhysicalDrives"] = 4 }))
	r.must(r.patch(uri, "/templateCompliance", "Compliant"))
	equal(t, "manual updates", len(r.read(uri+"/compliance-preview").Texts("manualUpdates")), 1)
	equal(t, "markers", r.json(core.Object{"markers": r.DataMarkers()}), markers)
}

func TestILOPasswords(t *testing.T) {
	t.Parallel()
	account := func(p core.Object) core.Object {
		return view.ILOSettingsOf(p)[0].Child("args").Objects("localAccounts")[0]
	}
	for name, tc := range map[string]struct {
		switches       Switches
		read, editCode string
	}{
		"masked":       {},
		"echoed":       {switches: Switches{EchoPasswords: true}, read: "first"},
		"null refused": {switches: Switches{RefuseNullPasswords: true}, editCode: "InvalidMpSettingArguments"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, tc.switches)
			_, uri := r.addFullProfile()
			equal(t, "read back", account(r.read(uri)).Text("password"), tc.read)
			r.must(r.update(uri, r.sets(`"description":"new"`)))
			r.expect(r.update(uri, func(p core.Object) { account(p)["loginPriv"] = true }), tc.editCode)
			equal(t, "inherited", r.ILOPassword(uri, "ops"), "first")
			r.must(r.update(uri, func(p core.Object) { account(p)["password"] = "second" }))
			equal(t, "rotated", r.ILOPassword(uri, "ops"), "second")
		})
	}
}

func TestProfileIsBusyUntilItsTaskEnds(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	release := r.InjectTask(TaskFault{Name: TaskCreate, Hold: true})
	uri := r.create(ProfilesPath, profileOn(blade1, localStorage("", dataJBOD)))
	equal(t, "state", r.read(uri).Text("state"), "Creating")
	equal(t, "JBODs", len(r.List(JBODsPath)), 0)
	equal(t, "delete", r.send("DELETE", uri, "").status, http.StatusConflict)
	equal(t, "power", r.power(blade1, "On").status, http.StatusConflict)
	release()
	equal(t, "state", r.read(uri).Text("state"), "Normal")
	equal(t, "JBODs", len(r.List(JBODsPath)), 1)
}
