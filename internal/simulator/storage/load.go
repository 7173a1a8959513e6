package storage

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
	"terraform-provider-oneview/internal/simulator/view"
)

// maxJBODDrives is five full drive enclosures, the most that a frame holds.
const maxJBODDrives = 5 * DriveBays

var slotInLocation = regexp.MustCompile(`Slot[ =](\d+)`)

// LoadOldArrays takes the logical drives of a server's storage inventories for
// old ones, on each controller where its profile has none.
func (s *Family) LoadOldArrays(server core.Object, all map[string]core.Object) {
	for _, controller := range inventoryControllers(all[server.URI()+"/localStorage"]) {
		at := s.controllerAt(server, controller.Text("Location"))
		s.loadOldArraysAt(at, controller.Objects("LogicalDrives"), "LogicalDriveName", "Raid")
	}
	for _, controller := range inventoryControllers(all[server.URI()+"/localStorageV2"]) {
		var location string
		for _, part := range slices.Concat(controller.Objects("Controllers"), controller.Objects("StorageControllers")) {
			location += part.Child("Location").Child("PartLocation").Text("ServiceLabel")
		}
		s.loadOldArraysAt(s.controllerAt(server, location), controller.Objects("Volumes"), "Name", "RAIDType")
	}
}

func inventoryControllers(inventory core.Object) []core.Object {
	only := inventory.Child("data")
	if only != nil {
		return []core.Object{only}
	}
	return inventory.Objects("data")
}

// controllerAt takes a location that matches no slot for the embedded controller's.
func (s *Family) controllerAt(server core.Object, location string) ControllerAddress {
	number := slotInLocation.FindStringSubmatch(location)
	if number != nil {
		for _, slot := range s.SlotsOf(server) {
			at := (ControllerAddress{server.URI(), slot})
			if at.slotNumber() == number[1] {
				return at
			}
		}
	}
	return ControllerAddress{server.URI(), "Embedded"}
}

func (s *Family) loadOldArraysAt(at ControllerAddress, logicalDrives []core.Object, nameKey, levelKey string) {
	profile := s.Linked(s.Docs[at.Server], "serverProfileUri")
	if len(s.Arrays[at]) > 0 ||
		len(core.Find(view.ControllersOf(profile), "deviceSlot", at.Slot).Objects("logicalDrives")) > 0 {
		return
	}
	for i, logicalDrive := range logicalDrives {
		name := cmp.Or(logicalDrive.Text(nameKey), "unnamed")
		if slices.ContainsFunc(s.Arrays[at], func(a Array) bool { return a.Definition.Name() == name }) {
			name = fmt.Sprintf("%s (%d)", name, i+1)
		}
		level := "RAID" + strings.TrimPrefix(logicalDrive.Text(levelKey), "RAID")
		_, known := RAIDRules[level]
		if !known {
			level = "RAID0"
		}
		s.addOldArray(at, name, level, RAIDRules[level].Least)
	}
}

func (s *Family) LoadDrives(enclosure core.Object) {
	location := Drive{Enclosure: enclosure.URI(), Frame: enclosure.Text("enclosureUri")}
	location.Interconnect = core.InventoryURI(rest.SASLogicalInterconnectsPath, location.Frame)
	for _, interconnect := range s.Members(rest.SASLogicalInterconnectsPath) {
		if slices.Contains(interconnect.Texts("driveEnclosureUris"), enclosure.URI()) {
			location.Interconnect = interconnect.URI()
		}
	}
	for _, bay := range enclosure.Objects("driveBays") {
		doc := bay.Child("drive")
		if doc != nil {
			location.bayURI = bay.URI()
			s.Drives = append(s.Drives, recordedDrive(location, doc))
		}
	}
}

func recordedDrive(d Drive, doc core.Object) *Drive {
	capacity, _ := strconv.ParseFloat(core.Scalar(doc["capacity"]), 64) // A failed drive may have none.
	d.ID, d.recorded, d.capacityGB, d.Technology = core.IDOf(doc.URI()), doc, int(capacity), technologyOf(doc)
	return &d
}

func technologyOf(doc core.Object) string {
	return doc.Text("deviceInterface") + doc.Text("driveMedia")
}

func (s *Family) LoadJBOD(uri string, drives []*Drive) {
	for _, d := range drives {
		d.InUse = true
	}
	s.JBODs[uri] = &JBOD{Drives: drives, Marker: activity.NewMarker()}
}

func (s *Family) ListedDrives(doc core.Object, listed []core.Object) []*Drive {
	drives := make([]*Drive, len(listed))
	for i, want := range listed {
		isIt := func(d *Drive) bool {
			if d.recorded == nil {
				return false
			}
			sameSerial := want.Has("serialNumber") && d.recorded.Text("serialNumber") == want.Text("serialNumber")
			return d.recorded.URI() == want.URI() || sameSerial
		}
		at := slices.IndexFunc(s.Drives, isIt)
		if at >= 0 {
			drives[i] = s.Drives[at]
			drives[i].recorded = want
		} else {
			drives[i] = recordedDrive(Drive{Interconnect: doc.Text("sasLogicalInterconnectUri")}, want)
		}
	}
	return drives
}

// LikelyDrives picks drives that fit a JBOD, in the frame if one is given. If
// no enclosure holds them, it makes them up.
func (s *Family) LikelyDrives(doc core.Object, frame string) []*Drive {
	request := DriveRequest{
		Count: min(max(doc.Number("numPhysicalDrives"), 1), maxJBODDrives), MinGB: doc.Number("minSizeGB"),
		MaxGB:      doc.Number("maxSizeGB"),
		Technology: technologyOf(doc.Child("driveTechnology")),
	}
	interconnect := s.Linked(doc, "sasLogicalInterconnectUri").URI()
	usable := func(d *Drive) bool {
		return !d.InUse && core.Selects(frame, d.Frame) && core.Selects(interconnect, d.Interconnect)
	}
	if drives, err := s.PickDrives(request, usable); err == nil {
		return drives
	}
	drives := make([]*Drive, request.Count)
	for i := range drives {
		bayURI := doc.URI() + "/drive-bays/" + strconv.Itoa(i+1)
		drives[i] = &Drive{
			ID: core.InventoryID(bayURI), bay: i + 1, bayURI: bayURI, Frame: frame, Interconnect: interconnect,
			Technology: request.Technology, capacityGB: cmp.Or(request.MinGB, request.MaxGB),
		}
	}
	return drives
}
