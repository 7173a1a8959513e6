package simulator

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// drive is a disk in a bay of a drive enclosure.
type drive struct {
	id         string
	bay        int
	bayURI     string
	technology string // as a profile spells it: SasSsd
	capacityGB int
	// enclosure, frame and interconnect are URIs.
	enclosure, frame, interconnect string
	inUse                          bool
	// recorded is its document, if it was loaded.
	recorded object
}

func (s *Simulator) serveDriveEnclosures() {
	s.serveReadOnly(DriveEnclosuresPath, SASInterconnectsPath, SASLogicalInterconnectsPath, SASInterconnectTypesPath)
}

// splitTechnology turns SasSsd into SAS and SSD.
func splitTechnology(technology string) (deviceInterface, media string) {
	upper := strings.ToUpper(technology)
	cut := max(len(upper)-len("SSD"), 0)
	return upper[:cut], upper[cut:]
}

func (d *drive) document() object {
	if d.recorded != nil {
		return d.recorded
	}
	deviceInterface, media := splitTechnology(d.technology)
	return object{
		"type": "DriveV2", "category": "drives", "uri": d.bayURI + "/drives/" + d.id,
		"name": fmt.Sprintf("Drive %d", d.bay), "description": "", "state": "Enabled", "status": "OK",
		"capacity": strconv.Itoa(d.capacityGB), "deviceInterface": deviceInterface, "driveMedia": media,
		"model": fmt.Sprintf("SIM%d%s", d.capacityGB, media), "serialNumber": "SIM" + strings.ToUpper(d.id[:8]),
		"firmwareVersion": "HPD1", "blockSize": 512, "linkRateInGbs": 12, "eraseSupport": "Supported",
		"driveLocation": bayLocation(d.bay),
	}
}

func bayLocation(bay int) object {
	return object{"locationEntries": []object{{"type": "Bay", "value": strconv.Itoa(bay)}}}
}

func (d *drive) indexAttributes() object {
	deviceInterface, media := splitTechnology(d.technology)
	available := "yes"
	if d.inUse {
		available = "no"
	}
	return object{
		"available": available, "capacityInGB": strconv.Itoa(d.capacityGB), "interfaceType": deviceInterface,
		"mediaType": media, "driveEnclosureUri": d.enclosure, "isSanitizable": "Supported", "isPredictiveFailDrive": "no",
	}
}

// driveRequest says which drives a JBOD needs. A size of zero is no bound.
type driveRequest struct {
	name         string
	count        int
	minGB, maxGB int
	technology   string
}

func (r driveRequest) fits(d *drive) bool {
	return strings.EqualFold(d.technology, r.technology) && d.capacityGB >= r.minGB && (r.maxGB == 0 || d.capacityGB <= r.maxGB)
}

func (r driveRequest) check() error {
	switch {
	case r.count < 1:
		return invalid("InvalidJbodDriveCount", "The logical JBOD %q needs a numPhysicalDrives of 1 or more.", r.name)
	case r.technology == "":
		return invalid("MissingJbodDriveTechnology", "The logical JBOD %q needs a driveTechnology.", r.name)
	case r.minGB < 0 || r.maxGB < 0 || (r.maxGB > 0 && r.minGB > r.maxGB):
		return invalid("InvalidJbodDriveSize", "The minimum drive size of the logical JBOD %q must be from 0 to its maximum.", r.name)
	}
	return nil
}

// pickDrives chooses the smallest drives that fit, are alike and share an interconnect.
func (s *Simulator) pickDrives(request driveRequest, usable func(*drive) bool) ([]*drive, error) {
	candidates := slices.DeleteFunc(slices.Clone(s.drives), func(d *drive) bool { return !request.fits(d) || !usable(d) })
	slices.SortStableFunc(candidates, func(a, b *drive) int { return a.capacityGB - b.capacityGB })
	most := 0
	for _, first := range candidates {
		group := slices.DeleteFunc(slices.Clone(candidates), func(d *drive) bool { return !d.groupsWith(first) })
		if len(group) >= request.count {
			return group[:request.count], nil
		}
		most = max(most, len(group))
	}
	return nil, invalid("DFRM_INSUFFICIENT_DRIVES", "There are not enough drives for the logical JBOD %q: it needs %d of type %s, and %d that match are available.",
		request.name, request.count, request.technology, most).
		advise("Add drives to the drive enclosure, or change the number, size or technology of the drives.")
}

func (d *drive) groupsWith(other *drive) bool {
	return d.interconnect == other.interconnect && d.technology == other.technology && d.capacityGB == other.capacityGB
}
