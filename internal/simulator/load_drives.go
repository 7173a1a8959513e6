package simulator

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var slotInLocation = regexp.MustCompile(`Slot[ =](\d+)`)

// loadOldArrays takes the logical drives of a server's storage inventories for
// old ones, on each controller where its profile has none.
func (s *Simulator) loadOldArrays(server object, all map[string]object) {
	for _, controller := range inventoryControllers(all[server.uri()+"/localStorage"]) {
		at := s.controllerAt(server, controller.text("Location"))
		s.loadOldArraysAt(at, controller.objects("LogicalDrives"), "LogicalDriveName", "Raid")
	}
	for _, controller := range inventoryControllers(all[server.uri()+"/localStorageV2"]) {
		var location string
		for _, part := range slices.Concat(controller.objects("Controllers"), controller.objects("StorageControllers")) {
			location += part.child("Location").child("PartLocation").text("ServiceLabel")
		}
		s.loadOldArraysAt(s.controllerAt(server, location), controller.objects("Volumes"), "Name", "RAIDType")
	}
}

func inventoryControllers(inventory object) []object {
	if only := inventory.child("data"); only != nil {
		return []object{only}
	}
	return inventory.objects("data")
}

// controllerAt takes a location that matches no slot for the embedded controller's.
func (s *Simulator) controllerAt(server object, location string) controllerAddress {
	if number := slotInLocation.FindStringSubmatch(location); number != nil {
		for _, slot := range s.slotsOf(server) {
			if at := (controllerAddress{server.uri(), slot}); at.slotNumber() == number[1] {
				return at
			}
		}
	}
	return controllerAddress{server.uri(), "Embedded"}
}

func (s *Simulator) loadOldArraysAt(at controllerAddress, logicalDrives []object, nameKey, levelKey string) {
	profile := s.linked(s.docs[at.server], "serverProfileUri")
	if len(s.arrays[at]) > 0 || len(find(controllersOf(profile), "deviceSlot", at.slot).objects("logicalDrives")) > 0 {
		return
	}
	for i, logicalDrive := range logicalDrives {
		name := cmp.Or(logicalDrive.text(nameKey), "unnamed")
		if slices.ContainsFunc(s.arrays[at], func(a array) bool { return a.definition.name() == name }) {
			name = fmt.Sprintf("%s (%d)", name, i+1)
		}
		level := "RAID" + strings.TrimPrefix(logicalDrive.text(levelKey), "RAID")
		if _, known := raidRules[level]; !known {
			level = "RAID0"
		}
		s.addOldArray(at, name, level, raidRules[level].least)
	}
}
