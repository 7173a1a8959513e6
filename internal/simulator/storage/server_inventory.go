package storage

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/hardware"
)

// No reference documents these two replies. They follow the iLO's own Smart
// Storage and Redfish schemas, which public scripts read from them.

const (
	internalDriveBytes = 960_197_124_096
	controllerFirmware = "5.61"
)

func (s *Family) smartStorageInventory(c *core.Call) (core.Reply, error) {
	return s.storageInventory(c, "LocalStorage", s.smartStorageController)
}

func (s *Family) redfishStorageInventory(c *core.Call) (core.Reply, error) {
	return s.storageInventory(c, "LocalStorageV2", s.redfishController)
}

func (s *Family) smartStorageController(at ControllerAddress) core.Object {
	drives := s.internalDrives(at, func(bay int) core.Object {
		return core.Object{
			"Location": fmt.Sprintf("1I:1:%d", bay), "CapacityMiB": internalDriveBytes >> 20, "InterfaceType": "SAS",
		}
	})
	logicalDrives := []core.Object{}
	for i, a := range s.Arrays[at] {
		logicalDrives = append(logicalDrives, core.Object{
			"LogicalDriveName": a.Definition.Name(), "LogicalDriveNumber": i + 1, "Status": healthy(),
			"Raid": strings.TrimPrefix(a.Definition.Text("raidLevel"), "RAID"),
		})
	}
	return core.Object{
		"Name": "HpeSmartStorageArrayController", "Model": hardware.EmbeddedControllerModel, "AdapterType": "SmartArray",
		"Location": "Slot " + at.slotNumber(), "Status": healthy(), "PhysicalDrives": drives, "LogicalDrives": logicalDrives,
		"FirmwareVersion": core.Object{"Current": core.Object{"VersionString": controllerFirmware}},
	}
}

func (s *Family) redfishController(at ControllerAddress) core.Object {
	drives := s.internalDrives(at, func(bay int) core.Object {
		return core.Object{
			"Id": strconv.Itoa(bay - 1), "Name": "960GB SAS SSD", "CapacityBytes": int64(internalDriveBytes), "Protocol": "SAS",
			"PhysicalLocation": core.Object{
				"PartLocation": core.Object{"ServiceLabel": fmt.Sprintf("Slot=0:Port=1I:Box=1:Bay=%d", bay)},
			},
		}
	})
	volumes := []core.Object{}
	for i, a := range s.Arrays[at] {
		volumes = append(volumes, core.Object{
			"Id": strconv.Itoa(i + 1), "Name": a.Definition.Name(), "RAIDType": a.Definition["raidLevel"], "Status": healthy(),
		})
	}
	return core.Object{
		"Id": "DE00000" + at.slotNumber(), "Name": hardware.EmbeddedControllerModel, "Status": healthy(), "Drives": drives,
		"Volumes": volumes,
		"Controllers": []core.Object{{
			"Name": hardware.EmbeddedControllerModel, "Model": hardware.EmbeddedControllerModel,
			"FirmwareVersion": controllerFirmware,
			"Location":        core.Object{"PartLocation": core.Object{"ServiceLabel": "Slot=" + at.slotNumber()}},
		}},
	}
}

// slotNumber is how an iLO counts the slot: Embedded is 0, and both Mezz 1 and Slot 1 are 1.
func (at ControllerAddress) slotNumber() string {
	_, number, _ := strings.Cut(at.Slot, " ")
	return cmp.Or(number, "0")
}

// internalDrives are all on the embedded controller.
func (s *Family) internalDrives(at ControllerAddress, describe func(bay int) core.Object) []core.Object {
	server, drives := s.Docs[at.Server], []core.Object{}
	if at.Slot != "Embedded" {
		return drives
	}
	for i := range s.Linked(server, "serverHardwareTypeUri").Child("storageCapabilities").Number("maximumDrives") {
		drives = append(drives, describe(i+1).Set(core.Object{
			"Model": "SIM960SSD", "MediaType": "SSD", "Status": healthy(),
			"SerialNumber": fmt.Sprintf("%sD%02d", server.Text("serialNumber"), i+1),
		}))
	}
	return drives
}

func healthy() core.Object { return core.Object{"Health": "OK", "State": "Enabled"} }

// storageInventory invents nothing for a loaded server, which has a reply of its own or none.
func (s *Family) storageInventory(
	c *core.Call, name string, describe func(ControllerAddress) core.Object,
) (core.Reply, error) {
	if s.Loaded[c.URI] || s.Switches.NoStorageInventory {
		return core.Reply{}, s.NotFound(c.Path)
	}
	var controllers []core.Object
	for _, slot := range s.SlotsOf(c.Doc) {
		at := (ControllerAddress{c.URI, slot})
		if slot == "Embedded" || len(s.Arrays[at]) > 0 {
			controllers = append(controllers, describe(at))
		}
	}
	return core.ReplyOK(c.Doc.Pick("modified", "eTag").Set(core.Object{
		"type": "SubResourceV10", "name": name, "uri": c.Path, "collectionState": "Collected",
		"count": len(controllers), "data": controllers,
	}))
}
