package simulator

import (
	"fmt"
	"net/netip"
	"strings"

	"github.com/google/uuid"
)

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
	EnclosureGroupName  = "EG-Synergy"
	BladeWithoutILOName = "Frame3, bay 6"

	FirmwareName    = "Service Pack for Synergy"
	FirmwareVersion = "SY-2025.05.01"
	FirmwareURI     = FirmwarePath + "/Synergy_Service_Pack_SY-2025_05_01"

	SASInterconnectTypeName         = "Synergy 12Gb SAS Connection Module"
	SASLogicalInterconnectGroupName = "LIG-SAS"

	StorageSystemName      = "Array1"
	StoragePoolName        = "Pool1"
	RootVolumeTemplateName = "Root Template for Array1"
	SharedVolumeName       = "shared-1"
	SecondSharedVolumeName = "shared-2"
)

const gibibyte = 1 << 30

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
	return benchmarkAddress(19, n)
}

// BladeILOAddress is the IPv4 address of a blade's iLO, if it has one.
func BladeILOAddress(frame, bay int) string {
	return benchmarkAddress(18, (frame-1)*16+bay)
}

// benchmarkAddress is in 198.18.0.0/15, which is reserved and holds a large inventory.
func benchmarkAddress(second byte, n int) string {
	return netip.AddrFrom4([4]byte{198, second, byte(n >> 8 & 0xff), byte(n & 0xff)}).String()
}

// inventoryID is the same in every simulator, so the inventory survives a restart.
func inventoryID(name string) string { return uuid.NewSHA1(uuid.NameSpaceURL, []byte(name)).String() }

func inventoryURI(collection, name string) string {
	return collection + "/" + inventoryID(collection+name)
}

func frameURI(frame int) string { return fmt.Sprintf("%s/SIMFRAME%04d", EnclosuresPath, frame) }

// addNamed stores a healthy resource of the inventory.
func (s *Simulator) addNamed(collection, name string, doc object) object {
	return s.putScoped(doc.fill(object{"uri": inventoryURI(collection, name), "name": name, "description": nil, "status": "OK"}))
}

func (s *Simulator) addInventory() {
	s.addHardwareTypes()
	s.addSASType()
	for frame := 1; frame <= s.options.Frames; frame++ {
		s.addFrame(frame)
		s.fillFrame(frame)
	}
	if s.options.Frames > 0 {
		s.addFrame(s.options.Frames + 1)
	}
	for n := 1; n <= s.options.RackServers; n++ {
		s.addServer(RackServerName(n), RackTypeName, RackServerName(n), object{
			"position": 0, "locationUri": nil, "serverGroupUri": nil, "portMap": nil, "licensingIntent": "OneView",
		})
	}
	s.addNamed(FirmwarePath, FirmwareName, object{
		"type": "firmware-baselines", "uri": FirmwareURI, "resourceId": idOf(FirmwareURI), "uuid": idOf(FirmwareURI),
		"version": FirmwareVersion, "baselineShortName": "SPP " + FirmwareVersion, "bundleType": "ServicePack",
		"isoFileName": idOf(FirmwareURI) + ".iso", "releaseDate": "2025-05-01T00:00:00.000Z", "state": "Created", "fwComponents": []any{},
	})
}

// addFrame adds one that is empty, and in no logical enclosure.
func (s *Simulator) addFrame(frame int) {
	bays := make([]object, BladesPerFrame)
	for i := range bays {
		bays[i] = object{"bayNumber": i + 1, "devicePresence": "Absent", "deviceUri": nil}
	}
	s.addNamed(EnclosuresPath, FrameName(frame), object{
		"type": "EnclosureV8", "uri": frameURI(frame), "serialNumber": idOf(frameURI(frame)), "state": "Monitored", "enclosureType": synergyType,
		"enclosureGroupUri": nil, "logicalEnclosureUri": nil, "deviceBayCount": BladesPerFrame, "deviceBays": bays,
	})
}

func (s *Simulator) fillFrame(frame int) {
	for i, entry := range s.docs[frameURI(frame)].objects("deviceBays") {
		bay := i + 1
		name, typeName, address := BladeName(frame, bay), BladeTypeName, BladeILOAddress(frame, bay)
		if frame == DefaultFrames && bay > BladesPerFrame-2 {
			typeName = LargeBladeTypeName
		}
		if name == BladeWithoutILOName {
			address = ""
		}
		blade := s.addServer(name, typeName, address, object{
			"position": bay, "locationUri": frameURI(frame), "serverGroupUri": nil,
			"portMap": bladePortMap, "licensingIntent": "NotApplicable",
		})
		entry.set(object{"devicePresence": "Present", "deviceUri": blade.uri()})
	}
	s.addDriveEnclosure(frame)
}

var bladePortMap = object{"deviceSlots": []object{
	{"location": "Mezz", "slotNumber": 1, "deviceNumber": 1, "deviceName": mezzanineControllerModel, "physicalPorts": []object{
		{"portNumber": 1, "type": "SAS"}, {"portNumber": 2, "type": "SAS"},
	}},
	{"location": "Mezz", "slotNumber": 3, "deviceNumber": 3, "deviceName": networkAdapterModel, "physicalPorts": []object{
		{"portNumber": 1, "type": "Ethernet"}, {"portNumber": 2, "type": "Ethernet"},
	}},
}}

func (s *Simulator) addServer(name, typeName, iloAddress string, placement object) object {
	hardwareType := s.docs[inventoryURI(HardwareTypesPath, typeName)]
	id := idOf(inventoryURI(HardwarePath, name))
	serial := "SIM" + strings.ToUpper(id[:7])
	// The link-local address comes first, as on an appliance.
	addresses := []object{}
	if iloAddress != "" {
		addresses = []object{{"address": "fe80::" + id[:4] + ":" + id[4:8], "type": "LinkLocal"}, {"address": iloAddress, "type": "DHCP"}}
	}
	return s.addNamed(HardwarePath, name, placement.set(hardwareType.pick("model", "generation", "formFactor", "platform")).set(object{
		"type": "server-hardware-12", "uuid": id, "serialNumber": serial, "serverName": "", "assetTag": "", "partNumber": "000000-B21",
		"shortModel": strings.TrimSuffix(typeName, " 1"), "serverHardwareTypeUri": hardwareType.uri(),
		"serverProfileUri": nil, "virtualSerialNumber": nil, "virtualUuid": nil,
		"state": "NoProfileApplied", "stateReason": "NotApplicable", "refreshState": "NotRefreshing",
		"powerState": "Off", "powerLock": false, "uidState": "Off", "maintenanceMode": false, "oneTimeBoot": "Normal",
		"memoryMb": 262144, "processorCount": 2, "processorCoreCount": 16, "processorSpeedMhz": 2300,
		"processorType": "Intel(R) Xeon(R) Gold 5218", "romVersion": hardwareType.text("family") + " v3.30",
		"mpModel": "iLO5", "mpFirmwareVersion": "3.10", "mpState": "OK",
		"mpHostInfo": object{"mpHostName": "ILO" + serial, "mpIpAddresses": addresses},
	}))
}
