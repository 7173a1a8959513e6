package simulator

import (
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
	drives := s.internalDrives(c.doc, func(bay int) object {
		return object{"Location": fmt.Sprintf("1I:1:%d", bay), "CapacityMiB": internalDriveBytes >> 20, "InterfaceType": "SAS"}
	})
	logicalDrives := []object{}
	for i, a := range s.arrays[controllerAddress{c.uri, "Embedded"}] {
		logicalDrives = append(logicalDrives, object{
			"LogicalDriveName": a.definition.name(), "LogicalDriveNumber": i + 1, "Status": healthy(),
			"Raid": strings.TrimPrefix(a.definition.text("raidLevel"), "RAID"),
		})
	}
	return s.storageInventory(c, "LocalStorage", object{
		"Name": "HpeSmartStorageArrayController", "Model": embeddedControllerModel, "AdapterType": "SmartArray", "Location": "Slot 0",
		"FirmwareVersion": object{"Current": object{"VersionString": controllerFirmware}}, "Status": healthy(),
		"PhysicalDrives": drives, "LogicalDrives": logicalDrives,
	})
}

func (s *Simulator) redfishStorageInventory(c *call) (reply, error) {
	drives := s.internalDrives(c.doc, func(bay int) object {
		return object{
			"Id": strconv.Itoa(bay - 1), "Name": "960GB SAS SSD", "CapacityBytes": int64(internalDriveBytes), "Protocol": "SAS",
			"PhysicalLocation": object{"PartLocation": object{"ServiceLabel": fmt.Sprintf("Slot=0:Port=1I:Box=1:Bay=%d", bay)}},
		}
	})
	volumes := []object{}
	for i, a := range s.arrays[controllerAddress{c.uri, "Embedded"}] {
		volumes = append(volumes, object{
			"Id": strconv.Itoa(i + 1), "Name": a.definition.name(), "RAIDType": a.definition["raidLevel"], "Status": healthy(),
		})
	}
	return s.storageInventory(c, "LocalStorageV2", object{
		"Id": "DE000000", "Name": embeddedControllerModel, "Status": healthy(), "Drives": drives, "Volumes": volumes,
		"Controllers": []object{{"Name": embeddedControllerModel, "Model": embeddedControllerModel, "FirmwareVersion": controllerFirmware}},
	})
}

func (s *Simulator) internalDrives(server object, describe func(bay int) object) []object {
	drives := []object{}
	for i := range s.linked(server, "serverHardwareTypeUri").child("storageCapabilities").number("maximumDrives") {
		drives = append(drives, describe(i+1).set(object{
			"Model": "SIM960SSD", "MediaType": "SSD", "Status": healthy(), "SerialNumber": fmt.Sprintf("%sD%02d", server.text("serialNumber"), i+1),
		}))
	}
	return drives
}

func healthy() object { return object{"Health": "OK", "State": "Enabled"} }

// storageInventory invents nothing for a loaded server, which has a reply of its own or none.
func (s *Simulator) storageInventory(c *call, name string, controller object) (reply, error) {
	if s.loaded[c.uri] {
		return reply{}, s.notFound(c.Path)
	}
	return replyOK(c.doc.pick("modified", "eTag").set(object{
		"type": "SubResourceV10", "name": name, "uri": c.Path, "collectionState": "Collected", "count": 1, "data": []object{controller},
	}))
}
