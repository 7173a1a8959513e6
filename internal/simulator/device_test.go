package simulator

import (
	"fmt"
	"testing"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/view"
)

const (
	managedLicence = `,"licensingIntent":"OneView"`
	monitoredC7000 = `,"licensingIntent":"OneViewStandard","state":"Monitored"`
)

func addRequest(host, more string) string {
	return fmt.Sprintf(`{"hostname":%q,"username":"admin","password":"secret"%s}`, host, more)
}

func replace(path, value string) string {
	return fmt.Sprintf(`[{"op":"replace","path":%q,"value":%q}]`, path, value)
}

func TestHardwareRefusals(t *testing.T) {
	t.Parallel()
	const rack, blade, frame = "<server-hardware:192.0.2.11>", "<server-hardware:" + BladeWithoutILOName +
		">", "<enclosures:Frame1>"
	r := newRig(t, Switches{})
	r.SetDevicePassword("192.0.2.60", "another")
	r.create(ProfilesPath, `{"name":"p","serverHardwareUri":"`+rack+`"}`)
	monitored := r.create(HardwarePath,
		addRequest("192.0.2.61", `,"licensingIntent":"OneViewStandard","configurationState":"Monitored"`))
	for _, c := range []struct{ method, path, body, code string }{
		{"POST", HardwarePath, `{"hostname":"192.0.2.50"}`, "MISSING_REQUIRED_FIELD"},
		{"POST", HardwarePath, addRequest("https://192.0.2.50", managedLicence), "INVALID_ADDR"},
		{"POST", HardwarePath, addRequest("192.0.2.50", ""), "INVALID_LICENSING_INTENT"},
		{
			"POST", HardwarePath, addRequest("192.0.2.50", managedLicence+`,"configurationState":"Monitored"`),
			"INVALID_LICENSING_INTENT",
		},
		{"POST", HardwarePath, addRequest("192.0.2.50", managedLicence+`,"uidState":"On"`), "UNRECOGNIZED_JSON_FIELD"},
		{"POST", HardwarePath, addRequest(SilentAddress, managedLicence), "DEVICE_UNREACHABLE"},
		{"POST", HardwarePath, addRequest("192.0.2.60", managedLicence), "INVALID_CREDENTIALS"},
		{"POST", HardwarePath, addRequest("192.0.2.11", managedLicence), "RESOURCE_ALREADY_MANAGED"},
		{"POST", HardwarePath, addRequest(ClaimedAddress, managedLicence), "MANAGED_BY_ANOTHER"},
		{"POST", ProfilesPath, `{"name":"q","serverHardwareUri":"` + monitored + `"}`, "ServerNotManaged"},
		{"DELETE", rack, "", "RESOURCE_IN_USE"},
		{"DELETE", blade, "", "OPERATION_NOT_SUPPORTED"},
		{"PATCH", rack, replace("/name", "x"), "INVALID_PATCH"},
		{"PATCH", blade, replace("/mpState", "Reset"), "ServerUnreachable"},
		{"GET", blade + "/iloSsoUrl", "", "ServerUnreachable"},
		{"PUT", rack + "/refreshState", addRequest("192.0.2.12", `,"refreshState":"RefreshPending"`), "DEVICE_MISMATCH"},
		{
			"POST", EnclosuresPath, addRequest("192.0.2.50",
				managedLicence+`,"enclosureGroupUri":"<enclosure-groups:EG-Synergy>"`), "INVALID_ENCLOSURE_GROUP",
		},
		{"DELETE", frame, "", "OPERATION_NOT_SUPPORTED"},
		{"PATCH", frame, replace("/name", "Frame2"), "DUPLICATE_NAME"},
		{"PATCH", frame, replace("/deviceBays/13/bayPowerState", "E-Fuse"), "INVALID_BAY"},
		{"POST", RackManagersPath, addRequest(RackManagerAddress, ""), "RESOURCE_ALREADY_MANAGED"},
		{"PATCH", "<rack-managers:" + RackManagerName + ">", replace("/name", "x"), "INVALID_PATCH"},
	} {
		equal(t, c.method+" "+c.path+" "+c.body, r.send(c.method, c.path, c.body).code, c.code)
	}
}

func TestRackServerIsNamedAfterItsILO(t *testing.T) {
	t.Parallel()
	r := rigWith(t, Options{Empty: true})
	uri := r.create(HardwarePath, addRequest("192.0.2.50", managedLicence))
	equal(t, "name", r.read(uri).Name(), "ILO"+r.read(uri).Text("serialNumber"))
	r.create(ProfilesPath,
		`{"name":"web","serverHardwareUri":"`+uri+`",`+
			iloSettings(`{"settingType":"Hostname","args":{"hostName":"{serverProfileName}-ilo"}}`)+`}`)
	equal(t, "name with a profile", r.read(uri).Name(), "web-ilo")
}

func TestBladesFollowTheirEnclosure(t *testing.T) {
	t.Parallel()
	r := rigWith(t, Options{Empty: true})
	uri := r.create(EnclosuresPath, addRequest("192.0.2.50", monitoredC7000))
	r.must(r.send("PATCH", uri, replace("/name", "Old")))
	equal(t, "state", r.read("<server-hardware:Old, bay 2>").Text("state"), "Monitored")
	r.must(r.send("DELETE", uri, ""))
	equal(t, "servers", len(r.List(HardwarePath)), 0)
}

func TestEFuseCutsPowerAndRestartsTheILO(t *testing.T) {
	t.Parallel()
	const blade = "<server-hardware:" + BladeWithoutILOName + ">"
	r := newRig(t, Switches{})
	r.must(r.power(blade, "On"))
	r.must(r.send("PUT", blade+"/refreshState", `{"refreshState":"RefreshPending"}`))
	equal(t, "address after a refresh", view.HasILOAddress(r.read(blade)), false)
	r.must(r.send("PATCH", "<enclosures:Frame3>", replace("/deviceBays/6/bayPowerState", "E-Fuse")))
	equal(t, "address", core.Mentions(r.read(blade), BladeILOAddress(3, 6)), true)
	equal(t, "power", r.read(blade).Text("powerState")+" by "+r.PowerEvents()[1].Control, "Off by E-Fuse")
}
