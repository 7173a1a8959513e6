package simulator

import (
	"fmt"
	"strconv"
)

// DriveStock is a number of like drives.
type DriveStock struct {
	Technology string
	CapacityGB int
	Count      int
}

// DriveBays is the number of bays in a drive enclosure.
const DriveBays = 40

// Drives lists what each drive enclosure holds, in the order of its bays. The remaining bays are empty.
func Drives() []DriveStock {
	return []DriveStock{{"SasSsd", 3840, 20}, {"SasSsd", 1920, 8}, {"SasHdd", 2400, 8}, {"SataSsd", 960, 2}}
}

// DriveEnclosureName names the D3940 of a frame.
func DriveEnclosureName(frame int) string { return FrameName(frame) + ", storage 1" }

// SASLogicalInterconnectName names the SAS logical interconnect of a frame.
func SASLogicalInterconnectName(frame int) string {
	return FrameName(frame) + "-" + SASLogicalInterconnectGroupName
}

const sasInterconnectTypeURI = SASInterconnectTypesPath + "/Synergy12GbSASConnectionModule"

var sasBays = []int{1, 4}

func (s *Simulator) addSASType() {
	s.addNamed(SASInterconnectTypesPath, SASInterconnectTypeName, object{
		"type": "sas-interconnect-type", "uri": sasInterconnectTypeURI, "partNumber": "755985-B21",
	})
}

func (s *Simulator) addDriveEnclosure(frame int) {
	serial := fmt.Sprintf("SIMD3940%04d", frame)
	uri := DriveEnclosuresPath + "/" + serial
	modules := make([]string, len(sasBays))
	for i, bay := range sasBays {
		modules[i] = s.addNamed(SASInterconnectsPath, fmt.Sprintf("%s, interconnect %d", FrameName(frame), bay), object{
			"type": "sas-interconnect", "uri": moduleURI(SASInterconnectsPath, frameURI(frame), bay),
			"model": SASInterconnectTypeName, "interconnectTypeUri": sasInterconnectTypeURI,
			"enclosureUri": frameURI(frame), "powerState": "On", "state": "Configured",
		}).uri()
	}
	s.addNamed(DriveEnclosuresPath, DriveEnclosureName(frame), object{
		"type": "DriveEnclosureV2", "uri": uri, "serialNumber": serial, "model": "Synergy D3940 Storage Module",
		"manufacturer": "HPE", "partNumber": "755984-B21", "firmwareVersion": "5.04", "state": "Configured",
		"powerState": "On", "uidState": "Off", "refreshState": "NotRefreshing", "bay": 1, "interconnectBaySet": 1,
		"enclosureUri": frameURI(frame), "enclosureName": FrameName(frame), "interconnectUri": modules, "driveBayCount": DriveBays,
		"driveBays": s.fillBays(drive{enclosure: uri, frame: frameURI(frame)}),
	})
}

// fillBays puts the stock into the enclosure that location names, and returns its bays.
func (s *Simulator) fillBays(location drive) []object {
	bays := make([]object, DriveBays)
	for i := range bays {
		bays[i] = object{
			"type": "DriveBayV2", "category": "drive-bays", "name": nil, "drive": nil, "driveBayLocation": bayLocation(i + 1),
			"uri": inventoryURI(location.enclosure+"/drive-bays", strconv.Itoa(i+1)),
		}
	}
	filled := 0
	for _, stock := range Drives() {
		for range stock.Count {
			d, bay := location, bays[filled]
			filled++
			d.bay, d.bayURI, d.id = filled, bay.uri(), inventoryID(bay.uri())
			d.technology, d.capacityGB = stock.Technology, stock.CapacityGB
			bay["drive"] = d.document()
			s.unreachable[d.frame] = append(s.unreachable[d.frame], &d)
		}
	}
	return bays
}
