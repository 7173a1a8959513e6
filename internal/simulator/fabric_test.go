package simulator

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/simulator/fabric"
	"terraform-provider-oneview/internal/simulator/view"
)

const (
	ethernetGroup = "<logical-interconnect-groups:LIG-Ethernet>"
	sasGroup      = "<sas-logical-interconnect-groups:LIG-SAS>"
	interconnect1 = "<logical-interconnects:Frame1-LIG-Ethernet>"
	enclosure1    = "<logical-enclosures:Frame1>"
	lan           = "<ethernet-networks:lan>"

	onSpareFrame = `{"name":"new","enclosureUris":["<enclosures:Frame4>"],"enclosureGroupUri":"<enclosure-groups:EG-Synergy>"}`
)

func groupUplink(name, network string, port int) string {
	return fmt.Sprintf(
		`{"name":%q,"networkType":"Ethernet","mode":"Auto","networkUris":[%q],"logicalPortConfigInfos":[{"logicalLocation":{"locationEntries":[
		{"type":"Enclosure","relativeValue":1},{"type":"Bay","relativeValue":3},{"type":"Port","relativeValue":%d}]}}]}`,
		name, network, port)
}

func uplinkSetOn(interconnect, name, members string) string {
	return fmt.Sprintf(
		`{"name":%q,"logicalInterconnectUri":%q,"networkType":"Ethernet","connectionMode":"Auto","manualLoginRedistributionState":"NotSupported"%s}`,
		name, interconnect, members)
}

func (r *rig) setUplinks(sets ...string) outcome {
	return r.update(ethernetGroup, r.sets(`"uplinkSets":[`+strings.Join(sets, ",")+`]`))
}

func TestGroupRefusesBadUplinks(t *testing.T) {
	r := newRig(t, Switches{})
	r.addNetworks()
	other := r.create(EthernetNetworksPath, `{"name":"other","vlanId":11}`)
	for code, sets := range map[string][]string{
		"CRM_INVALID_UPLINK_PORT":   {groupUplink("a", lan, 1)},
		"CRM_NETWORK_TYPE_MISMATCH": {groupUplink("a", "<fc-networks:san>", 61)},
		"CRM_ALREADY_IN_UPLINK_SET": {groupUplink("a", lan, 61), groupUplink("b", other, 61)},
		"DUPLICATE_NAME":            {groupUplink("a", lan, 61), groupUplink("a", other, 66)},
		"CRM_INVALID_UPLINK_SET":    {`{"name":"a"}`},
	} {
		r.expect(r.setUplinks(sets...), code)
	}
	r.expect(r.update(ethernetGroup, r.sets(`"ethernetSettings":{"macRefreshInterval":6}`)),
		"CRM_DEPENDENT_RESOURCE_URI_MISSING")
	r.expect(r.update(ethernetGroup, r.sets(`"snmpConfiguration":{"trapDestinations":[{"port":162}]}`)),
		"MISSING_JSON_FIELD")
	r.expect(r.update(ethernetGroup, r.sets(`"enclosureIndexes":[1,2]`)), "FIELD_NOT_MODIFIABLE")
	r.header.Set("X-API-Version", "2800")
	r.expect(r.setUplinks(`{"name":"a","dcbxOverride":null}`), "UNRECOGNIZED_JSON_FIELD")
}

func TestGroupEditWaitsForAnUpdateFromTheGroup(t *testing.T) {
	r := newRig(t, Switches{})
	r.addNetworks()
	r.must(r.update(ethernetGroup, r.sets(`"description":"Only words"`)))
	equal(t, "the state after a harmless edit", r.read(enclosure1).Text("state"), "Consistent")

	r.must(r.setUplinks(groupUplink("up", lan, 67)))
	equal(t, "the interconnect", r.read(interconnect1).Text("consistencyStatus"), "NOT_CONSISTENT")
	equal(t, "the enclosure", r.read(enclosure1).Text("state"), "Inconsistent")
	equal(t, "uplink sets", len(r.List(UplinkSetsPath)), 0)

	r.must(r.send("PUT", interconnect1+"/compliance", ""))
	equal(t, "the enclosure", r.read(enclosure1).Text("state"), "Consistent")
	equal(t, "another enclosure", r.read("<logical-enclosures:Frame2>").Text("state"), "Inconsistent")
	equal(t, "the port", fabric.LocationValue(r.read("<uplink-sets:up>").Objects("portConfigInfos")[0].Child("location"),
		"Port"), "Q2:1")

	r.create(UplinkSetsPath, uplinkSetOn(interconnect1, "own", ""))
	equal(t, "the enclosure with an uplink set of its own", r.read(enclosure1).Text("state"), "Inconsistent")
	r.must(r.send("PUT", enclosure1+"/updateFromGroup", ""))
	equal(t, "uplink sets", len(r.List(UplinkSetsPath)), 1)

	r.must(r.send("DELETE", lan, ""))
	equal(t, "networks in the uplink set", len(r.read("<uplink-sets:up>").Texts("networkUris")), 0)
	equal(t, "networks in the group", len(r.read(ethernetGroup).Objects("uplinkSets")[0].Texts("networkUris")), 0)
	equal(t, "the enclosure", r.read(enclosure1).Text("state"), "Consistent")

	r.must(r.update(sasGroup, r.sets(`"interconnectMapTemplate":null`)))
	equal(t, "the SAS interconnect", r.read("<sas-logical-interconnects:Frame1-LIG-SAS>").Text("consistencyStatus"),
		"NOT_CONSISTENT")
}

func TestLogicalEnclosureBringsAFrameToLife(t *testing.T) {
	r := newRig(t, Switches{})
	r.addNetworks()
	r.expect(r.send("POST", LogicalEnclosuresPath, strings.Replace(onSpareFrame, "Frame4", "Frame1", 1)),
		"ENCLOSURE_IN_USE")
	enclosure := r.create(LogicalEnclosuresPath, onSpareFrame)
	equal(t, "logical interconnects", len(r.read(enclosure).Texts("logicalInterconnectUris")), 2)
	equal(t, "drive enclosures", len(r.read("<sas-logical-interconnects:new-LIG-SAS>").Texts("driveEnclosureUris")), 1)

	const blade, interconnect = "<server-hardware:Frame4, bay 1>", "<logical-interconnects:new-LIG-Ethernet>"
	set := r.create(NetworkSetsPath, `{"name":"set"}`)
	profile := profileOn(blade, localStorage("", dataJBOD),
		connections(`{"networkUri":"`+lan+`"},{"networkUri":"`+set+`"}`))
	r.expect(r.send("POST", ProfilesPath, profile), "CRM_NETWORK_NOT_AVAILABLE")
	r.create(UplinkSetsPath, uplinkSetOn(interconnect, "up", `,"networkUris":["`+lan+`"]`))
	profile = r.create(ProfilesPath, profile)
	equal(t, "the connection's module", r.read(view.ConnectionsOf(r.read(profile))[0].Text("interconnectUri")).Name(),
		"Frame4, interconnect 3")
	r.expect(r.update(set, r.sets(`"networkUris":["`+r.create(EthernetNetworksPath, `{"name":"far","vlanId":11}`)+`"]`)),
		"CRM_NETWORK_NOT_AVAILABLE")

	for _, parent := range []string{enclosure, "<enclosure-groups:EG-Synergy>", ethernetGroup, sasGroup} {
		r.expect(r.send("DELETE", parent, ""), "RESOURCE_IN_USE")
	}
	r.must(r.update("<enclosure-groups:EG-Synergy>", r.sets(`"interconnectBayMappings":[]`)))
	r.expect(r.send("PUT", enclosure+"/updateFromGroup", ""), "RESOURCE_IN_USE")
	r.must(r.send("DELETE", profile, ""))
	r.must(r.send("DELETE", enclosure, ""))
	equal(t, "the blade", r.read(blade).Text("state"), "Monitored")
	equal(t, "what is left",
		len(r.List(UplinkSetsPath))+len(r.List(LogicalInterconnectsPath))+len(r.List(SASLogicalInterconnectsPath)),
		2*(DefaultFrames+1))
	r.expect(r.send("POST", JBODsPath,
		`{"name":"j","numPhysicalDrives":1,"driveTechnology":{"deviceInterface":"SAS","driveMedia":"SSD"},
		"driveEnclosureUris":["<drive-enclosures:Frame4, storage 1>"]}`), "DFRM_INSUFFICIENT_DRIVES")
}

func TestLogicalInterconnectTakesOneTaskAtATime(t *testing.T) {
	r := newRig(t, Switches{})
	r.InjectTask(TaskFault{Hold: true})
	r.must(r.send("POST", UplinkSetsPath, uplinkSetOn(interconnect1, "a", "")))
	r.expect(r.send("POST", UplinkSetsPath, uplinkSetOn(interconnect1, "b", "")),
		"CRM_ONGOING_OPERATION_ON_LOGICAL_INTERCONNECT")
	r.expect(r.send("PUT", enclosure1+"/updateFromGroup", ""), "CRM_ONGOING_OPERATION_ON_LOGICAL_INTERCONNECT")
}

func TestEnclosureGroupRefusesBadMappings(t *testing.T) {
	r := newRig(t, Switches{})
	mapping := func(bay int) string {
		return fmt.Sprintf(`{"interconnectBay":%d,"logicalInterconnectGroupUri":%q}`, bay, ethernetGroup)
	}
	for members, code := range map[string]string{
		`"interconnectBayMappings":[` + mapping(2) + `]`:                    "INVALID_INTERCONNECT_BAY_MAPPING",
		`"interconnectBayMappings":[` + mapping(3) + "," + mapping(3) + `]`: "INVALID_INTERCONNECT_BAY_MAPPING",
		`"ipAddressingMode":"IpPool"`:                                       "INVALID_IP_RANGES",
		`"portMappings":[{"interconnectBay":1}]`:                            "MISSING_JSON_FIELD",
		`"enclosureCount":6`:                                                "INVALID_ENCLOSURE_COUNT",
	} {
		r.expect(r.send("POST", EnclosureGroupsPath, `{"name":"g",`+members+`}`), code)
	}
}
