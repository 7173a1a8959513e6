package simulator

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/view"
)

const (
	tagged   = "<ethernet-networks:tagged>"
	trunk    = "<network-sets:trunk>"
	uplinks  = "<uplink-sets:up>"
	profileP = "<server-profiles:p>"
	baseline = `"firmwareBaselineUri":"<firmware-drivers:Service Pack for Synergy>"`
)

type act func(*rig) outcome

// runningRig has p running on blade1 with a network, a set and a volume. An uplink set carries both networks.
func runningRig(t *testing.T, switches Switches) *rig {
	t.Helper()
	r := newRig(t, switches)
	r.addNetworks()
	r.create(EthernetNetworksPath, `{"name":"tagged","vlanId":11}`)
	r.create(NetworkSetsPath, `{"name":"trunk","networkUris":["`+tagged+`"]}`)
	r.create(UplinkSetsPath, `{"name":"up","logicalInterconnectUri":"<logical-interconnects:Frame1-LIG-Ethernet>",
		"networkType":"Ethernet","connectionMode":"Auto","manualLoginRedistributionState":"NotSupported",
		"networkUris":["`+lan+`","`+tagged+`"],"portConfigInfos":[{"location":{"locationEntries":[
		{"type":"Enclosure","value":"<enclosures:Frame1>"},{"type":"Bay","value":"3"},{"type":"Port","value":"Q1"}]}}]}`)
	r.create(ProfilesPath, profileOn(blade1,
		connections(`{"id":1,"networkUri":"`+lan+`"},{"id":2,"networkUri":"`+trunk+`"}`),
		`"sanStorage":{"manageSanStorage":true,"volumeAttachments":[{"id":1,"volumeUri":"<storage-volumes:shared-1>"}]}`))
	r.must(r.power(blade1, "On"))
	return r
}

func sending(method, path, body string) act {
	return func(r *rig) outcome { return r.send(method, path, body) }
}

func setting(uri, members string) act {
	return func(r *rig) outcome { return r.update(uri, r.sets(members)) }
}

func enclosureFirmware(members string) act {
	return sending("PATCH", "<logical-enclosures:Frame1>",
		`[{"op":"replace","path":"/firmware","value":{`+baseline+members+`}}]`)
}

func onlineFirmware(members string) act {
	return setting(profileP,
		`"firmware":{"manageFirmware":true,"firmwareInstallType":"FirmwareOnly",`+baseline+members+`}`)
}

func TestCutOffsAreRecorded(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		act   act
		cause CutCause
		lost  string
	}{
		"a description":     {act: setting(profileP, `"description":"new"`)},
		"an unused network": {act: sending("DELETE", "<fc-networks:san>", "")},
		"a wider set":       {act: setting(trunk, `"networkUris":["`+lan+`","`+tagged+`"]`)},
		"a network":         {sending("DELETE", lan, ""), CutDeleted, "lan"},
		"a member of a set": {sending("DELETE", tagged, ""), CutDeleted, "tagged"},
		"a set":             {sending("DELETE", trunk, ""), CutDeleted, "trunk"},
		"an emptied set":    {setting(trunk, `"networkUris":[]`), CutLeftNetworkSet, "tagged"},
		"an uplink set":     {sending("DELETE", uplinks, ""), CutUplinkSetDeleted, "lan tagged"},
		"a narrower uplink": {setting(uplinks, `"networkUris":["`+lan+`"]`), CutLeftUplinkSet, "tagged"},
		"no ports":          {setting(uplinks, `"portConfigInfos":[]`), CutNoUplinkPorts, "lan tagged"},
		"an update from group": {
			sending("PUT", "<logical-enclosures:Frame1>/updateFromGroup", ""), CutUplinkSetDeleted, "lan tagged",
		},
		"a volume":        {setting(profileP, `"sanStorage":null`), CutVolumeDetached, "shared-1"},
		"a forced delete": {sending("DELETE", profileP+"?force=true", ""), CutProfileLeft, "lan shared-1 tagged"},
		"no update mode": {
			enclosureFirmware(`,"firmwareUpdateOn":"SharedInfrastructureOnly"`), CutInterconnectFirmware, "lan tagged",
		},
		"orchestrated": {act: enclosureFirmware(`,"logicalInterconnectUpdateMode":"Orchestrated"`)},
		"frames only":  {act: enclosureFirmware(`,"firmwareUpdateOn":"EnclosureOnly"`)},
		"another network": {func(r *rig) outcome {
			return r.update(profileP, func(p core.Object) { view.ConnectionsOf(p)[0]["networkUri"] = tagged })
		}, CutConnectionChanged, "lan"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := runningRig(t, Switches{})
			r.must(tc.act(r))
			var lost []string
			for _, cut := range r.Activity().CutOff {
				equal(t, "the record", fmt.Sprint(cut.Profile, cut.Server, cut.Running, cut.Cause),
					fmt.Sprint("p", "Frame1, bay 1", true, tc.cause))
				lost = append(lost, cut.Lost)
			}
			equal(t, "lost", strings.Join(core.Union(lost, nil), " "), tc.lost)
		})
	}
}

func TestCutOffOfAServerThatIsOff(t *testing.T) {
	t.Parallel()
	r := runningRig(t, Switches{})
	r.must(r.power(blade1, "Off"))
	r.must(r.update(profileP, func(p core.Object) {
		p.Child("connectionSettings")["connections"] = view.ConnectionsOf(p)[1:]
	}))
	equal(t, "cut-offs", fmt.Sprint(r.Activity().CutOff), fmt.Sprint([]CutOff{{
		Profile: "p", ProfileURI: r.expand(profileP), Server: "Frame1, bay 1",
		Lost: "lan", LostURI: r.expand(lan), Cause: CutConnectionRemoved,
	}}))
}

func TestDeleteInUseCanBeRefused(t *testing.T) {
	t.Parallel()
	r := runningRig(t, Switches{RefuseDeleteInUse: true})
	for _, uri := range []string{lan, trunk, uplinks} {
		r.expect(r.send("DELETE", uri, ""), "RESOURCE_IN_USE")
	}
	equal(t, "cut-offs", len(r.Activity().CutOff), 0)
}

func TestStopsAreRecorded(t *testing.T) {
	t.Parallel()
	press := func(state, control string) act {
		return sending("PUT", blade1+"/powerState", `{"powerState":"`+state+`","powerControl":"`+control+`"}`)
	}
	eFuse := sending("PATCH", "<enclosures:Frame1>",
		`[{"op":"replace","path":"/deviceBays/1/bayPowerState","value":"E-Fuse"}]`)
	for name, tc := range map[string]struct {
		act     act
		cause   StopCause
		leftOff bool
	}{
		"a shutdown":         {press("Off", "MomentaryPress"), StopShutdown, true},
		"a power cut":        {press("Off", "PressAndHold"), StopPowerCut, true},
		"a cold boot":        {press("On", "ColdBoot"), StopRestart, false},
		"an e-fuse":          {eFuse, StopEFuse, true},
		"immediate firmware": {onlineFirmware(`,"firmwareActivationType":"Immediate"`), StopFirmware, false},
		"no activation type": {onlineFirmware(""), StopFirmware, false},
		"unscheduled":        {act: onlineFirmware(`,"firmwareActivationType":"NotScheduled"`)},
		"the whole enclosure": {
			enclosureFirmware(`,"firmwareUpdateOn":"SharedInfrastructureAndServerProfiles"`), StopEnclosureFirmware, false,
		},
		"its infrastructure": {act: enclosureFirmware(`,"firmwareUpdateOn":"SharedInfrastructureOnly"`)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := runningRig(t, Switches{})
			r.must(tc.act(r))
			r.must(r.update(profileP, r.sets(`"description":"stops nothing"`)))
			var want []Stop
			if tc.cause != "" {
				want = []Stop{
					{Server: "Frame1, bay 1", ServerURI: r.expand(blade1), Profile: "p", Cause: tc.cause, LeftOff: tc.leftOff},
				}
			}
			equal(t, "stops", fmt.Sprint(r.Activity().Stops), fmt.Sprint(want))
		})
	}
}

// reportedDrives are the logical drives in both storage inventories.
func (r *rig) reportedDrives(server string) string {
	var names []string
	for _, controller := range r.read(server + "/localStorage").Objects("data") {
		for _, logicalDrive := range controller.Objects("LogicalDrives") {
			names = append(names, logicalDrive.Text("LogicalDriveName"))
		}
	}
	for _, controller := range r.read(server + "/localStorageV2").Objects("data") {
		for _, volume := range controller.Objects("Volumes") {
			names = append(names, volume.Text("Name"))
		}
	}
	return strings.Join(names, " ")
}

func TestOldDrivesStayUntilInitialized(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	r.must(r.send("DELETE", r.create(ProfilesPath, profileOn(rack1, localStorage(mirror, ""))), ""))
	r.AddOldLogicalDrives(r.expand(rack1), "Slot 1", "old")
	equal(t, "drives", r.reportedDrives(rack1), "boot old boot old")

	uri := r.create(ProfilesPath, profileOn(rack1,
		localStorage(`{"importConfiguration":true},{"deviceSlot":"Slot 1"}`, "")))
	equal(t, "imported", view.ControllersOf(r.read(uri))[0].Objects("logicalDrives")[0].Name(), "boot")
	equal(t, "wiped", len(r.Activity().Wiped), 0)

	r.must(r.update(uri, func(p core.Object) { view.ControllersOf(p)[1]["initialize"] = true }))
	equal(t, "drives", r.reportedDrives(rack1), "boot boot")
	equal(t, "wiped", fmt.Sprint(r.Activity().Wiped), `[logical drive "old" (Slot 1, on "192.0.2.11")]`)

	r = newRig(t, Switches{NoStorageInventory: true})
	r.expect(r.send("GET", rack1+"/localStorage", ""), "RESOURCE_NOT_FOUND")
	r.expect(r.send("GET", rack1+"/localStorageV2", ""), "RESOURCE_NOT_FOUND")
}

func TestCreateFailsAfterItsDisksAreBuilt(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	r.InjectTask(TaskFault{Name: TaskCreate, State: "Error", ApplyEffect: true})
	r.expect(r.send("POST", ProfilesPath, profileOn(blade1, localStorage(mirror, ""))), core.InjectedCode)
	equal(t, "state", r.read(profileP).Text("state"), "CreateFailed")
	equal(t, "drives", r.reportedDrives(blade1), "boot boot")
}

func TestStagedUpdateTakesTheTemplateAtShutdown(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	template := r.create(TemplatesPath, templateWith(localStorage(mirror, dataJBOD)))
	r.must(r.fromTemplate(template, `"name":"p","serverHardwareUri":"`+blade1+`"`))
	r.must(r.power(blade1, "On"))
	r.must(r.patch(profileP, "/templateCompliance", "PendingCompliance"))
	r.must(r.update(template, func(doc core.Object) { doc.Child("localStorage")["sasLogicalJBODs"] = []any{} }))
	equal(t, "wiped while it runs", len(r.Activity().Wiped), 0)
	r.must(r.power(blade1, "Off"))
	equal(t, "wiped", fmt.Sprint(r.Activity().Wiped), `[JBOD "data" of profile "p"]`)
}

func TestLoadedServerKeepsItsOldDrives(t *testing.T) {
	t.Parallel()
	source := newRig(t, Switches{})
	server := source.expand(rack1)
	source.AddOldLogicalDrives(server, "Embedded", "os")
	source.AddOldLogicalDrives(server, "Slot 2", "data")
	for _, inventory := range []string{"/localStorage", "/localStorageV2"} {
		docs := map[string]Document{}
		for _, uri := range []string{server, server + inventory, source.read(server).Text("serverHardwareTypeUri")} {
			docs[uri] = source.read(uri)
		}
		r := rigWith(t, Options{Empty: true})
		if _, err := r.Load(docs); err != nil {
			t.Fatal(err)
		}
		r.create(ProfilesPath, profileOn(server, localStorage(`{"deviceSlot":"Slot 2","initialize":true}`, "")))
		equal(t, "wiped", fmt.Sprint(r.Activity().Wiped), `[logical drive "data" (Slot 2, on "192.0.2.11")]`)
	}
}
