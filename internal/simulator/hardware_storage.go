package simulator

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// No reference documents these two replies. They follow the iLO's own Smart
// Storage and Redfish schemas, which public scripts read from them.

const (
	internalDriveBytes = 960_197_124_096
	controllerFirmware = "5.61"
)

func (s *Simulator) smartStorageInventory(c *call) (reply, error) {
	return s.storageInventory(c, "LocalStorage", s.smartStorageController)
}

func (s *Simulator) redfishStorageInventory(c *call) (reply, error) {
	return s.storageInventory(c, "LocalStorageV2", s.redfishController)
}

func (s *Simulator) smartStorageController(at controllerAddress) object {
	drives := s.internalDrives(at, func(bay int) object {
		return object{"Location": fmt.Sprintf("1I:1:%d", bay), "CapacityMiB": internalDriveBytes >> 20, "InterfaceType": "SAS"}
	})
	logicalDrives := []object{}
	for i, a := range s.arrays[at] {
		logicalDrives = append(logicalDrives, object{
			"LogicalDriveName": a.definition.name(), "LogicalDriveNumber": i + 1, "Status": healthy(),
			"Raid": strings.TrimPrefix(a.definition.text("raidLevel"), "RAID"),
		})
	}
	return object{
		"Name": "HpeSmartStorageArrayController", "Model": embeddedControllerModel, "AdapterType": "SmartArray",
		"Location": "Slot " + at.slotNumber(), "Status": healthy(), "PhysicalDrives": drives, "LogicalDrives": logicalDrives,
		"FirmwareVersion": object{"Current": object{"VersionString": controllerFirmware}},
	}
}

func (s *Simulator) redfishController(at controllerAddress) object {
	drives := s.internalDrives(at, func(bay int) object {
		return object{
			"Id": strconv.Itoa(bay - 1), "Name": "960GB SAS SSD", "CapacityBytes": int64(internalDriveBytes), "Protocol": "SAS",
			"PhysicalLocation": object{"PartLocation": object{"ServiceLabel": fmt.Sprintf("Slot=0:Port=1I:Box=1:Bay=%d", bay)}},
		}
	})
	volumes := []object{}
	for i, a := range s.arrays[at] {
		volumes = append(volumes, object{
			"Id": strconv.Itoa(i + 1), "Name": a.definition.name(), "RAIDType": a.definition["raidLevel"], "Status": healthy(),
		})
	}
	return object{
		"Id": "DE00000" + at.slotNumber(), "Name": embeddedControllerModel, "Status": healthy(), "Drives": drives, "Volumes": volumes,
		"Controllers": []object{{
			"Name": embeddedControllerModel, "Model": embeddedControllerModel, "FirmwareVersion": controllerFirmware,
			"Location": object{"PartLocation": object{"ServiceLabel": "Slot=" + at.slotNumber()}},
		}},
	}
}

// slotNumber is how an iLO counts the slot: Embedded is 0, and both Mezz 1 and Slot 1 are 1.
func (at controllerAddress) slotNumber() string {
	_, number, _ := strings.Cut(at.slot, " ")
	return cmp.Or(number, "0")
}

// internalDrives are all on the embedded controller.
func (s *Simulator) internalDrives(at controllerAddress, describe func(bay int) object) []object {
	server, drives := s.docs[at.server], []object{}
	if at.slot != "Embedded" {
		return drives
	}
	for i := range s.linked(server, "serverHardwareTypeUri").child("storageCapabilities").number("maximumDrives") {
		drives = append(drives, describe(i+1).set(object{
			"Model": "SIM960SSD", "MediaType": "SSD", "Status": healthy(), "SerialNumber": fmt.Sprintf("%sD%02d", server.text("serialNumber"), i+1),
		}))
	}
	return drives
}

func healthy() object { return object{"Health": "OK", "State": "Enabled"} }

// storageInventory invents nothing for a loaded server, which has a reply of its own or none.
func (s *Simulator) storageInventory(c *call, name string, describe func(controllerAddress) object) (reply, error) {
	if s.loaded[c.uri] || s.switches.NoStorageInventory {
		return reply{}, s.notFound(c.Path)
	}
	var controllers []object
	for _, slot := range s.slotsOf(c.doc) {
		if at := (controllerAddress{c.uri, slot}); slot == "Embedded" || len(s.arrays[at]) > 0 {
			controllers = append(controllers, describe(at))
		}
	}
	return replyOK(c.doc.pick("modified", "eTag").set(object{
		"type": "SubResourceV10", "name": name, "uri": c.Path, "collectionState": "Collected",
		"count": len(controllers), "data": controllers,
	}))
}
