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
	if s.isGen11(c.Doc) {
		return core.Reply{}, s.NotFound(c.Path) // An iLO 6 has no Smart Storage.
	}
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
	controller, _ := s.ControllerAt(at)
	if s.isGen11(s.Docs[at.Server]) {
		drives = s.redfishDrives(at, controller)
	}
	model := cmp.Or(controller.Model, hardware.EmbeddedControllerModel)
	volumes := []core.Object{}
	for i, a := range s.Arrays[at] {
		volumes = append(volumes, core.Object{
			"Id": strconv.Itoa(i + 1), "Name": a.Definition.Name(), "RAIDType": a.Definition["raidLevel"], "Status": healthy(),
		})
	}
	return core.Object{
		"Id": "DE00000" + at.slotNumber(), "Name": model, "Status": healthy(), "Drives": drives,
		"Volumes": volumes,
		"Controllers": []core.Object{{
			"Name": model, "Model": model,
			"FirmwareVersion": controllerFirmware,
			"Location":        core.Object{"PartLocation": core.Object{"ServiceLabel": "Slot=" + at.slotNumber()}},
		}},
	}
}

func (s *Family) redfishDrives(at ControllerAddress, controller Controller) []core.Object {
	drives := []core.Object{}
	for i, drive := range controller.Drives {
		protocol, media := SplitTechnology(drive.Technology)
		part := strings.Split(drive.Location, ":")
		label := fmt.Sprintf("Slot=%s:Port=%s:Box=%s:Bay=%s", at.slotNumber(), part[0], part[1], part[2])
		drives = append(drives, core.Object{
			"Id": strconv.Itoa(i), "Model": drive.model(), "SerialNumber": driveSerial(s.Docs[at.Server], i),
			"CapacityBytes": int64(drive.CapacityGB) * 1e9, "Protocol": protocol, "MediaType": media, "Status": healthy(),
			"PhysicalLocation": core.Object{"PartLocation": core.Object{"ServiceLabel": label}},
		})
	}
	return drives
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
			"SerialNumber": driveSerial(server, i),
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
		_, installed := s.ControllerAt(at)
		alwaysShows := slot == "Embedded" || s.isGen11(c.Doc)
		if (installed && alwaysShows) || len(s.Arrays[at]) > 0 {
			controllers = append(controllers, describe(at))
		}
	}
	return core.ReplyOK(c.Doc.Pick("modified", "eTag").Set(core.Object{
		"type": "SubResourceV10", "name": name, "uri": c.Path, "collectionState": "Collected",
		"count": len(controllers), "data": controllers,
	}))
}
