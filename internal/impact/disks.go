package impact

import (
	"cmp"
	"fmt"
	"slices"

	"terraform-provider-oneview/internal/oneview"
)

// Disks is the local storage of one version of a profile.
type Disks struct {
	oneview.Profile
	// Attached has the URIs of the JBODs that existed before the profile took them.
	Attached []string
}

// Removal is the local data that goes with the profile. Drives inside the server
// count, although they may survive.
func (d Disks) Removal() (harm Impact) {
	for _, controller := range d.Controllers {
		if d.Assigned() {
			harm = append(harm, d.insideServer(controller, "")...)
		}
	}
	for _, jbod := range d.JBODs {
		if d.exists(jbod) && !d.borrowed(jbod) {
			harm = append(harm, d.lostJBOD(jbod, ""))
		}
	}
	return harm
}

// Data identifies the profile's disks and volumes.
func Data(profile oneview.Profile) []Datum {
	data := []Datum{}
	for _, item := range (Disks{Profile: profile}).Removal() {
		data = append(data, item.Data)
	}
	for _, attachment := range profile.Attachments {
		data = append(data, Datum{Type: VolumeDatum, URI: attachment.VolumeURI})
	}
	return data
}

// borrowed reports whether a JBOD was attached, and outlives the profile.
func (d Disks) borrowed(jbod oneview.JBOD) bool {
	return jbod.Persistent && slices.Contains(d.Attached, jbod.URI)
}

// exists reports whether an entry stands for real disks. Those of an unassigned
// profile are only a request, unless they have a URI.
func (d Disks) exists(jbod oneview.JBOD) bool {
	if jbod.URI != "" {
		return true
	}
	return d.Assigned() && !d.Failed()
}

// insideServer is the loss of all that a controller has inside the server.
func (d Disks) insideServer(controller oneview.Controller, why string) (harm Impact) {
	if d.Bare(controller) {
		item := lostController(controller.Slot, why)
		item.Data = Datum{Type: ControllerDatum, Slot: controller.Slot}
		return Impact{item}
	}
	for _, drive := range controller.Drives {
		if !drive.OnJBOD() {
			harm = append(harm, lostDrive(controller.Slot, drive, why))
		}
	}
	return harm
}

func lostController(slot, why string) Item {
	return Item{Kind: DataLoss, What: "the disks on the controller in " + slot, Why: why}
}

func lostDrive(slot string, drive oneview.LogicalDrive, why string) Item {
	disks := DescribeDrives(drive.Drives, 0, 0, drive.Technology)
	return Item{
		Kind: DataLoss, Why: why,
		What: fmt.Sprintf("logical drive %q in %s (%s, %s)", drive.Name, slot, levelOf(drive), disks),
		Data: Datum{Type: LogicalDriveDatum, Slot: slot, Name: drive.Name, RAIDLevel: drive.RAIDLevel, Drives: drive.Drives},
	}
}

func (d Disks) lostJBOD(jbod oneview.JBOD, why string) Item {
	use, datum := "raw disks", Datum{Type: JBODDatum, Slot: jbod.Slot, Name: jbod.Name, Drives: jbod.Drives}
	if drive := d.DriveOn(jbod); drive != nil {
		use, datum.RAIDLevel = "logical drive, "+levelOf(*drive), drive.RAIDLevel
	}
	if d.borrowed(jbod) {
		datum = Datum{}
	}
	disks := DescribeDrives(jbod.Drives, jbod.MinSizeGB, jbod.MaxSizeGB, jbod.Technology)
	what := fmt.Sprintf("JBOD %q in %s (%s, %s)", jbod.Name, jbod.Slot, use, disks)
	return Item{Kind: DataLoss, What: what, Why: why, Data: datum}
}

func levelOf(drive oneview.LogicalDrive) string { return cmp.Or(drive.RAIDLevel, "no RAID level") }

// DescribeDrives gives a count of drives with their size and kind, as far as those are known.
func DescribeDrives(count, minGB, maxGB int64, technology string) string {
	size := ""
	switch {
	case minGB > 0 && maxGB > minGB:
		size = fmt.Sprintf("%d-%d GB ", minGB, maxGB)
	case minGB > 0 || maxGB > 0:
		size = fmt.Sprintf("%d GB ", max(minGB, maxGB))
	}
	return fmt.Sprintf("%d x %s%s", count, size, cmp.Or(technology, "any drive"))
}
