package storage

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/hardware"
	"terraform-provider-oneview/internal/simulator/rest"
)

// Names in the inventory.
const (
	SASInterconnectTypeName         = "Synergy 12Gb SAS Connection Module"
	SASLogicalInterconnectGroupName = "LIG-SAS"
)

// Drive is a disk in a bay of a drive enclosure.
type Drive struct {
	ID         string
	bay        int
	bayURI     string
	Technology string // as a profile spells it: SasSsd
	capacityGB int
	// Enclosure, frame and interconnect are URIs.
	Enclosure, Frame, Interconnect string
	InUse                          bool
	// recorded is its document, if it was loaded.
	recorded core.Object
}

func (s *Family) serveDriveEnclosures() {
	s.ServeReadOnly(rest.DriveEnclosuresPath, rest.SASInterconnectsPath, rest.SASLogicalInterconnectsPath,
		rest.SASInterconnectTypesPath)
}

// SplitTechnology turns SasSsd into SAS and SSD.
func SplitTechnology(technology string) (deviceInterface, media string) {
	upper := strings.ToUpper(technology)
	cut := max(len(upper)-len("SSD"), 0)
	return upper[:cut], upper[cut:]
}

func (d *Drive) Document() core.Object {
	if d.recorded != nil {
		return d.recorded
	}
	deviceInterface, media := SplitTechnology(d.Technology)
	return core.Object{
		"type": "DriveV2", "category": "drives", "uri": d.bayURI + "/drives/" + d.ID,
		"name": fmt.Sprintf("Drive %d", d.bay), "description": "", "state": "Enabled", "status": "OK",
		"capacity": strconv.Itoa(d.capacityGB), "deviceInterface": deviceInterface, "driveMedia": media,
		"model": fmt.Sprintf("SIM%d%s", d.capacityGB, media), "serialNumber": "SIM" + strings.ToUpper(d.ID[:8]),
		"firmwareVersion": "HPD1", "blockSize": 512, "linkRateInGbs": 12, "eraseSupport": "Supported",
		"driveLocation": bayLocation(d.bay),
	}
}

func bayLocation(bay int) core.Object {
	return core.Object{"locationEntries": []core.Object{{"type": "Bay", "value": strconv.Itoa(bay)}}}
}

func (d *Drive) IndexAttributes() core.Object {
	deviceInterface, media := SplitTechnology(d.Technology)
	available := "yes"
	if d.InUse {
		available = "no"
	}
	return core.Object{
		"available": available, "capacityInGB": strconv.Itoa(d.capacityGB), "interfaceType": deviceInterface,
		"mediaType": media, "driveEnclosureUri": d.Enclosure, "isSanitizable": "Supported", "isPredictiveFailDrive": "no",
	}
}

// DriveRequest says which drives a JBOD needs. A size of zero is no bound.
type DriveRequest struct {
	Name         string
	Count        int
	MinGB, MaxGB int
	Technology   string
}

func (r DriveRequest) Fits(d *Drive) bool {
	smallEnough := r.MaxGB == 0 || d.capacityGB <= r.MaxGB
	return strings.EqualFold(d.Technology, r.Technology) && d.capacityGB >= r.MinGB && smallEnough
}

func (r DriveRequest) Check() error {
	minAboveMax := r.MaxGB > 0 && r.MinGB > r.MaxGB
	switch {
	case r.Count < 1:
		return core.Invalid("InvalidJbodDriveCount", "The logical JBOD %q needs a numPhysicalDrives of 1 or more.", r.Name)
	case r.Technology == "":
		return core.Invalid("MissingJbodDriveTechnology", "The logical JBOD %q needs a driveTechnology.", r.Name)
	case r.MinGB < 0 || r.MaxGB < 0 || minAboveMax:
		return core.Invalid("InvalidJbodDriveSize",
			"The minimum drive size of the logical JBOD %q must be from 0 to its maximum.", r.Name)
	}
	return nil
}

// PickDrives chooses the smallest drives that fit, are alike and share an interconnect.
func (s *Family) PickDrives(request DriveRequest, usable func(*Drive) bool) ([]*Drive, error) {
	candidates := slices.DeleteFunc(slices.Clone(s.Drives), func(d *Drive) bool { return !request.Fits(d) || !usable(d) })
	slices.SortStableFunc(candidates, func(a, b *Drive) int { return a.capacityGB - b.capacityGB })
	most := 0
	for _, first := range candidates {
		group := slices.DeleteFunc(slices.Clone(candidates), func(d *Drive) bool { return !d.groupsWith(first) })
		if len(group) >= request.Count {
			return group[:request.Count], nil
		}
		most = max(most, len(group))
	}
	return nil, core.Invalid("DFRM_INSUFFICIENT_DRIVES",
		"There are not enough drives for the logical JBOD %q: it needs %d of type %s, and %d that match are available.",
		request.Name, request.Count, request.Technology, most).
		Advise("Add drives to the drive enclosure, or change the number, size or technology of the drives.")
}

func (d *Drive) groupsWith(other *Drive) bool {
	return d.Interconnect == other.Interconnect && d.Technology == other.Technology && d.capacityGB == other.capacityGB
}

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
func DriveEnclosureName(frame int) string { return hardware.FrameName(frame) + ", storage 1" }

// SASLogicalInterconnectName names the SAS logical interconnect of a frame.
func SASLogicalInterconnectName(frame int) string {
	return hardware.FrameName(frame) + "-" + SASLogicalInterconnectGroupName
}

const SASInterconnectTypeURI = rest.SASInterconnectTypesPath + "/Synergy12GbSASConnectionModule"

var SASBays = []int{1, 4}

func (s *Family) addSASType() {
	s.AddNamed(rest.SASInterconnectTypesPath, SASInterconnectTypeName, core.Object{
		"type": "sas-interconnect-type", "uri": SASInterconnectTypeURI, "partNumber": "755985-B21",
	})
}

func (s *Family) AddDriveEnclosure(frame int) {
	serial := fmt.Sprintf("SIMD3940%04d", frame)
	uri := rest.DriveEnclosuresPath + "/" + serial
	modules := make([]string, len(SASBays))
	for i, bay := range SASBays {
		modules[i] = s.AddNamed(rest.SASInterconnectsPath, fmt.Sprintf("%s, interconnect %d", hardware.FrameName(frame), bay),
			core.Object{
				"type": "sas-interconnect", "uri": hardware.ModuleURI(rest.SASInterconnectsPath, hardware.FrameURI(frame), bay),
				"model": SASInterconnectTypeName, "interconnectTypeUri": SASInterconnectTypeURI,
				"enclosureUri": hardware.FrameURI(frame), "powerState": "On", "state": "Configured",
			}).URI()
	}
	s.AddNamed(rest.DriveEnclosuresPath, DriveEnclosureName(frame), core.Object{
		"type": "DriveEnclosureV2", "uri": uri, "serialNumber": serial, "model": "Synergy D3940 Storage Module",
		"manufacturer": "HPE", "partNumber": "755984-B21", "firmwareVersion": "5.04", "state": "Configured",
		"powerState": "On", "uidState": "Off", "refreshState": "NotRefreshing", "bay": 1, "interconnectBaySet": 1,
		"enclosureUri": hardware.FrameURI(frame), "enclosureName": hardware.FrameName(frame), "interconnectUri": modules,
		"driveBayCount": DriveBays,
		"driveBays":     s.fillBays(Drive{Enclosure: uri, Frame: hardware.FrameURI(frame)}),
	})
}

// fillBays puts the stock into the enclosure that location names, and returns its bays.
func (s *Family) fillBays(location Drive) []core.Object {
	bays := make([]core.Object, DriveBays)
	for i := range bays {
		bays[i] = core.Object{
			"type": "DriveBayV2", "category": "drive-bays", "name": nil, "drive": nil, "driveBayLocation": bayLocation(i + 1),
			"uri": core.InventoryURI(location.Enclosure+"/drive-bays", strconv.Itoa(i+1)),
		}
	}
	filled := 0
	for _, stock := range Drives() {
		for range stock.Count {
			d, bay := location, bays[filled]
			filled++
			d.bay, d.bayURI, d.ID = filled, bay.URI(), core.InventoryID(bay.URI())
			d.Technology, d.capacityGB = stock.Technology, stock.CapacityGB
			bay["drive"] = d.Document()
			s.Unreachable[d.Frame] = append(s.Unreachable[d.Frame], &d)
		}
	}
	return bays
}
