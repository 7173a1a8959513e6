package storage

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/hardware"
	"terraform-provider-oneview/internal/simulator/rest"
)

// SinceGen11 is the first API version with controller families, cache policies and named drives.
const SinceGen11 = 4600

// The families of controllers.
const (
	SmartRAID = "SmartRAID"
	MegaRAID  = "MegaRAID"
)

// Controller is a storage controller in a server.
type Controller struct {
	Slot, Family, Model string
	Modes, Levels       []string
	// Drives is empty for one that takes any drives that fit into its server.
	Drives []InternalDrive
}

// InternalDrive is a disk inside a server.
type InternalDrive struct {
	Location, Technology string
	CapacityGB           int
}

var (
	smartRAIDModes = strings.Fields("Mixed RAID HBA")
	gen11SRLevels  = strings.Fields("RAID0 RAID1 RAID1Triple RAID10 RAID10Triple RAID5 RAID50 RAID6 RAID60")

	gen11Controllers = map[string][]Controller{
		core.InventoryURI(rest.HardwareTypesPath, hardware.Gen11RackTypeName): {{
			Slot: "Slot 1", Family: MegaRAID, Model: "HPE MR416i-p Gen11",
			Modes: strings.Fields("Mixed RAID"), Levels: strings.Fields("RAID0 RAID1 RAID10 RAID5 RAID50 RAID6 RAID60"),
			Drives: slices.Concat(
				cage("1I:1", 2, "SataSsd", 480), cage("2I:2", 6, "SasSsd", 1920), cage("3I:3", 4, "SasHdd", 2400)),
		}},
		core.InventoryURI(rest.HardwareTypesPath, hardware.Gen11BladeTypeName): {{
			Slot: "Embedded", Family: SmartRAID, Model: "HPE SR416i Gen11", Modes: smartRAIDModes, Levels: gen11SRLevels,
			Drives: cage("1I:1", 4, "SasSsd", 960),
		}, {
			Slot: MezzanineSlot, Family: SmartRAID, Model: "HPE SR416ie-m Gen11", Modes: smartRAIDModes, Levels: gen11SRLevels,
		}},
	}
)

func cage(portAndBox string, count int, technology string, capacityGB int) (drives []InternalDrive) {
	for bay := 1; bay <= count; bay++ {
		drives = append(drives, InternalDrive{fmt.Sprintf("%s:%d", portAndBox, bay), technology, capacityGB})
	}
	return drives
}

// Controllers returns those of a server. Of a loaded server nothing is known.
func (s *Family) Controllers(server core.Object) (controllers []Controller) {
	if server == nil || s.Loaded[server.URI()] {
		return nil
	}
	if s.isGen11(server) {
		return gen11Controllers[server.Text("serverHardwareTypeUri")]
	}
	capabilities := s.Linked(server, "serverHardwareTypeUri").Child("storageCapabilities")
	for _, slot := range s.SlotsOf(server) {
		controllers = append(controllers, Controller{
			Slot: slot, Family: SmartRAID, Model: hardware.EmbeddedControllerModel,
			Modes: capabilities.Texts("controllerModes"), Levels: capabilities.Texts("raidLevels"),
		})
	}
	return controllers
}

func (s *Family) isGen11(server core.Object) bool {
	return gen11Controllers[server.Text("serverHardwareTypeUri")] != nil
}

// ControllerAt returns the controller in a slot, if there is one.
func (s *Family) ControllerAt(at ControllerAddress) (Controller, bool) {
	for _, controller := range s.Controllers(s.Docs[at.Server]) {
		if controller.Slot == at.Slot {
			return controller, true
		}
	}
	return Controller{}, false
}

// Drive returns the drive at a location, if there is one.
func (c Controller) Drive(location string) (InternalDrive, bool) {
	for _, drive := range c.Drives {
		if drive.Location == location {
			return drive, true
		}
	}
	return InternalDrive{}, false
}

// Pick chooses the first like drives that are not taken, or none if there are too few.
func (c Controller) Pick(count int, technology string, taken []string) []string {
	groups := map[string][]string{}
	for _, drive := range c.Drives {
		if slices.Contains(taken, drive.Location) || !core.Selects(technology, drive.Technology) {
			continue
		}
		groups[drive.Technology] = append(groups[drive.Technology], drive.Location)
		if len(groups[drive.Technology]) == count {
			return groups[drive.Technology]
		}
	}
	return nil
}

// allocated has the locations that the logical drives on a controller take.
func (s *Family) allocated(at ControllerAddress) (locations []string) {
	for _, a := range s.Arrays[at] {
		locations = append(locations, a.Locations()...)
	}
	return locations
}

// availableControllers also lists each family with no slot, as an appliance does.
func (s *Family) availableControllers(c *core.Call) (core.Reply, error) {
	server := s.Docs[c.Query.Get("serverHardwareUri")]
	switch {
	case c.Version < SinceGen11:
		return core.Reply{}, s.NotFound(c.Path)
	case core.CollectionOf(server.URI()) != rest.HardwarePath:
		return core.Reply{}, core.Invalid("INVALID_PARAMETER", "The serverHardwareUri names no server hardware.")
	}
	var members []core.Object
	if !s.Switches.NoStorageInventory {
		for _, controller := range s.Controllers(server) {
			members = append(members, s.describeController(server, controller))
		}
	}
	for _, family := range []string{SmartRAID, MegaRAID} {
		members = append(members, s.describeController(server, Controller{Family: family}))
	}
	return core.ReplyOK(core.Object{"uri": c.Path, "count": len(members), "total": len(members), "members": members})
}

func (s *Family) describeController(server core.Object, controller Controller) core.Object {
	offer := func(values []string) core.Object { return core.Object{"superSet": values, "create": values} }
	policies := []string{"Unmanaged"}
	if s.isGen11(server) {
		policies = strings.Fields("Unmanaged Enabled Disabled")
	}
	allocated, drives := s.allocated(ControllerAddress{server.URI(), controller.Slot}), []core.Object{}
	for i, drive := range controller.Drives {
		drives = append(drives, core.Object{
			"location": drive.Location, "serialNumber": driveSerial(server, i), "model": drive.model(),
			"technology": drive.Technology, "capacity": drive.CapacityGB, "status": "OK", "failurePredicted": false,
			"lifeRemaining": 100, "isAllocated": slices.Contains(allocated, drive.Location),
		})
	}
	slot, deviceType := controller.Slot, "Standup"
	switch slot {
	case "":
		deviceType = "Default"
	case "Embedded":
		slot, deviceType = "Slot 0", "Embedded"
	case MezzanineSlot:
		deviceType = "SAS Adapter"
	}
	capabilities := s.Linked(server, "serverHardwareTypeUri").Child("storageCapabilities")
	return core.Object{
		"deviceSlot": core.OrNull(slot), "deviceType": deviceType, "family": controller.Family,
		"deviceModel": core.OrNull(controller.Model), "firmwareVersion": controllerFirmware,
		"controllerMode": offer(controller.Modes), "raidLevel": offer(controller.Levels),
		"driveTechnology": offer(capabilities.Texts("driveTechnologies")),
		"readCachePolicy": offer(policies), "writeCachePolicy": offer(policies),
		"capabilities": []string{"RedfishConfig"}, "maximumLogicalDrives": 64, "maximumDrives": 240, "drives": drives,
	}
}

func (d InternalDrive) model() string {
	_, media := SplitTechnology(d.Technology)
	return fmt.Sprintf("SIM%d%s", d.CapacityGB, media)
}

func driveSerial(server core.Object, index int) string {
	return fmt.Sprintf("%sD%02d", server.Text("serialNumber"), index+1)
}
