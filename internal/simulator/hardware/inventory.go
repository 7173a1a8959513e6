package hardware

import (
	"fmt"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/devices"
	"terraform-provider-oneview/internal/simulator/rest"
)

const SynergyType = "SY12000"

// The size of the default inventory.
const (
	DefaultFrames      = 3
	DefaultRackServers = 4
	BladesPerFrame     = 12
)

// Names in the inventory.
const (
	BladeTypeName = "SY 480 Gen10 1"
	// LargeBladeTypeName is the type of the last two blades of Frame3.
	LargeBladeTypeName  = "SY 660 Gen10 1"
	RackTypeName        = "DL380 Gen10 1"
	BladeWithoutILOName = "Frame3, bay 6"
)

// FrameName names a frame, counting from 1.
func FrameName(frame int) string { return fmt.Sprintf("Frame%d", frame) }

// BladeName names a blade, such as "Frame1, bay 1".
func BladeName(frame, bay int) string { return fmt.Sprintf("%s, bay %d", FrameName(frame), bay) }

// RackServerName names a rack server, counting from 1. It is the address of its iLO.
func RackServerName(n int) string {
	const inTestNet = 240
	if n <= inTestNet {
		return fmt.Sprintf("192.0.2.%d", 10+n)
	}
	return devices.BenchmarkAddress(19, n)
}

// BladeILOAddress is the IPv4 address of a blade's iLO, if it has one.
func BladeILOAddress(frame, bay int) string {
	return devices.BenchmarkAddress(18, (frame-1)*16+bay)
}

func FrameURI(frame int) string { return fmt.Sprintf("%s/SIMFRAME%04d", rest.EnclosuresPath, frame) }

// addFrame adds one that is empty, and in no logical enclosure.
func (s *Family) addFrame(frame int) {
	bays := make([]core.Object, BladesPerFrame)
	for i := range bays {
		bays[i] = core.Object{"bayNumber": i + 1, "devicePresence": "Absent", "deviceUri": nil}
	}
	s.AddNamed(rest.EnclosuresPath, FrameName(frame), core.Object{
		"type": "EnclosureV8", "uri": FrameURI(frame), "serialNumber": core.IDOf(FrameURI(frame)), "state": "Monitored",
		"enclosureType":     SynergyType,
		"enclosureGroupUri": nil, "logicalEnclosureUri": nil, "deviceBayCount": BladesPerFrame, "deviceBays": bays,
	})
}

func (s *Family) FillFrame(frame int) {
	for bay := 1; bay <= BladesPerFrame; bay++ {
		typeName := BladeTypeName
		if frame == DefaultFrames && bay > BladesPerFrame-2 {
			typeName = LargeBladeTypeName
		}
		s.addBlade(frame, bay, typeName)
	}
}

func (s *Family) addBlade(frame, bay int, typeName string) core.Object {
	name, address := BladeName(frame, bay), BladeILOAddress(frame, bay)
	if name == BladeWithoutILOName {
		address = ""
	}
	blade := s.addServer(name, typeName, address, core.Object{
		"position": bay, "locationUri": FrameURI(frame), "serverGroupUri": nil,
		"portMap": bladePortMap, "licensingIntent": "NotApplicable",
	})
	entry := s.Docs[FrameURI(frame)].Objects("deviceBays")[bay-1]
	entry.Set(core.Object{"devicePresence": "Present", "deviceUri": blade.URI()})
	return blade
}

func rackPlacement() core.Object {
	return core.Object{
		"position": 0, "locationUri": nil, "serverGroupUri": nil, "portMap": nil, "licensingIntent": "OneView",
	}
}

var bladePortMap = core.Object{"deviceSlots": []core.Object{
	{
		"location": "Mezz", "slotNumber": 1, "deviceNumber": 1, "deviceName": mezzanineControllerModel,
		"physicalPorts": []core.Object{
			{"portNumber": 1, "type": "SAS"}, {"portNumber": 2, "type": "SAS"},
		},
	},
	{
		"location": "Mezz", "slotNumber": 3, "deviceNumber": 3, "deviceName": networkAdapterModel,
		"physicalPorts": []core.Object{
			{"portNumber": 1, "type": "Ethernet"}, {"portNumber": 2, "type": "Ethernet"},
		},
	},
}}

var rackPortMap = core.Object{"deviceSlots": []core.Object{{
	"location": "Flb", "slotNumber": 1, "deviceNumber": 1, "deviceName": "HPE Ethernet 10/25Gb 2-port 640FLR-SFP28 Adapter",
	"physicalPorts": []core.Object{{"portNumber": 1, "type": "Ethernet"}, {"portNumber": 2, "type": "Ethernet"}},
}}}

// withMACs gives a server's Ethernet ports their factory addresses. One with no port map is a rack server.
func withMACs(portMap core.Object, serverID string) core.Object {
	if portMap == nil {
		portMap = rackPortMap
	}
	portMap = portMap.Clone()
	for _, slot := range portMap.Objects("deviceSlots") {
		for _, port := range slot.Objects("physicalPorts") {
			if port.Text("type") == "Ethernet" {
				mac := fmt.Sprintf("02:%s:%s:%s:00:%02d", serverID[:2], serverID[2:4], serverID[4:6], port.Number("portNumber"))
				port["mac"] = strings.ToUpper(mac)
			}
		}
	}
	return portMap
}

func (s *Family) addServer(name, typeName, iloAddress string, placement core.Object) core.Object {
	hardwareType := s.Docs[core.InventoryURI(rest.HardwareTypesPath, typeName)]
	id := core.IDOf(core.InventoryURI(rest.HardwarePath, name))
	serial := "SIM" + strings.ToUpper(id[:7])
	// The link-local address comes first, as on an appliance.
	addresses := []core.Object{}
	if iloAddress != "" {
		addresses = []core.Object{
			{"address": "fe80::" + id[:4] + ":" + id[4:8], "type": "LinkLocal"}, {"address": iloAddress, "type": "DHCP"},
		}
	}
	portMap := withMACs(placement.Child("portMap"), id)
	placement.Remove("portMap")
	server := s.AddNamed(rest.HardwarePath, name,
		placement.Set(hardwareType.Pick("model", "generation", "formFactor", "platform")).Set(core.Object{
			"type": "server-hardware-12", "uuid": id, "serialNumber": serial, "serverName": "", "assetTag": "",
			"partNumber": "000000-B21",
			"shortModel": strings.TrimSuffix(typeName, " 1"), "serverHardwareTypeUri": hardwareType.URI(),
			"serverProfileUri": nil, "virtualSerialNumber": nil, "virtualUuid": nil,
			"state": "NoProfileApplied", "stateReason": "NotApplicable", "refreshState": "NotRefreshing",
			"powerState": "Off", "powerLock": false, "uidState": "Off", "maintenanceMode": false, "oneTimeBoot": "Normal",
			"memoryMb": 262144, "processorCount": 2, "processorCoreCount": 16, "processorSpeedMhz": 2300,
			"processorType": "Intel(R) Xeon(R) Gold 5218", "romVersion": hardwareType.Text("family") + " v3.30",
			"mpModel": "iLO5", "mpFirmwareVersion": "3.10", "mpState": "OK", "mpLicenseType": "iLO Advanced",
			"serverSettings": core.Object{
				"hpSmartUpdateToolStatus":        core.Object{"mode": "AutoDeployReboot"},
				"firmwareAndDriversInstallState": core.Object{"installState": nil, "installedStateTimestamp": nil},
			},
			"mpHostInfo": core.Object{"mpHostName": "ILO" + serial, "mpIpAddresses": addresses},
		}))
	server["portMap"] = core.Document(portMap) // It is a copy already, and large.
	return server
}

func ModuleURI(collection, frame string, bay int) string {
	return core.InventoryURI(collection, fmt.Sprint(frame, "/", bay))
}
