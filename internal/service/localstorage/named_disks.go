package localstorage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

// countNamedDisks sets the counts that lists of disks imply.
func countNamedDisks(req lifecycle.Request, declared Declared) {
	declared.eachDrive(func(controller Controller, drive LogicalDrive, _, _ path.Path) {
		doc, base := drive.in(controllerIn(req.Doc, controller.slot())), drive.in(controllerIn(req.Base, controller.slot()))
		if doc == nil {
			return
		}
		if named := len(drive.Locations.Elements()); named > 0 && drive.Drives.ValueInt64() == 0 {
			doc["numPhysicalDrives"] = jsondoc.Int(int64(named))
		}
		named := len(drive.SpareLocations.Elements())
		emptied := mapper.Known(drive.SpareLocations) && len(base.Strings("spareDrives")) > 0
		if drive.Spares.IsNull() && (named > 0 || emptied) {
			doc["numSpareDrives"] = jsondoc.Int(int64(named))
		}
	})
}

// namedNote has the lists of disks with which the logical drives were last sent.
const namedNote = "named_disks"

func diskLists(drive oneview.LogicalDrive) map[string][]string {
	return map[string][]string{"physicalDrives": drive.Locations, "spareDrives": drive.SpareLocations}
}

func noteOf(slot, name, key string, locations []string) string {
	return fmt.Sprintf("%s/%s/%s=%s", slot, name, key, strings.Join(slices.Sorted(slices.Values(locations)), ","))
}

// recallNamedDisks is for an appliance that does not read a list of disks back. Sent again,
// the list would look like a request for other disks, and cost the logical drive its data.
func recallNamedDisks(change lifecycle.Change, req lifecycle.Request) error {
	versions, err := ChangeOf(change, req)
	if err != nil {
		return err
	}
	for _, was := range versions.Before.Controllers {
		for _, old := range was.InsideServer() {
			next := versions.After.Controller(was.Slot).Drive(versions.NewName(was.Slot, old.Name))
			if next != nil && versions.Before.ServerURI == versions.After.ServerURI {
				leaveOutKnownLists(change.Notes[namedNote], was.Slot, old, *next)
			}
		}
	}
	delete(req.Notes, namedNote)
	for _, controller := range versions.After.Controllers {
		for _, drive := range controller.InsideServer() {
			for key, locations := range diskLists(drive) {
				if len(locations) > 0 {
					req.Notes[namedNote] = append(req.Notes[namedNote], noteOf(controller.Slot, drive.Name, key, locations))
				}
			}
		}
	}
	slices.Sort(req.Notes[namedNote])
	return nil
}

// leaveOutKnownLists takes out of a logical drive that does not change the lists that the reply lacks.
func leaveOutKnownLists(notes []string, slot string, old, next oneview.LogicalDrive) {
	unreported := func(key string) bool {
		return len(diskLists(old)[key]) == 0 && slices.Contains(notes, noteOf(slot, old.Name, key, diskLists(next)[key]))
	}
	recalled := old
	if unreported("physicalDrives") {
		recalled.Locations = next.Locations
	}
	if unreported("spareDrives") {
		recalled.SpareLocations = next.SpareLocations
	}
	for key := range diskLists(next) {
		if !unreported(key) || len(recalled.Differences(next)) > 0 {
			continue
		}
		delete(next.Settings, key)
		if value, present := old.Settings[key]; present {
			next.Settings[key] = value
		}
	}
}

// forgetOldDisks takes from each logical drive that is built anew, here or on another
// server, what was only true of the old one and is not declared.
func forgetOldDisks(versions impact.DiskChange, declared Declared) {
	moves := versions.Before.ServerURI != versions.After.ServerURI
	for _, was := range versions.Before.Controllers {
		is := versions.After.Controller(was.Slot)
		for _, old := range was.InsideServer() {
			next := is.Drive(versions.NewName(was.Slot, old.Name))
			if next == nil || (!moves && len(old.Differences(*next)) == 0) {
				continue
			}
			own := declared.drive(was.Slot, next.Name)
			delete(next.Settings, "driveNumber")
			if len(own.Locations.Elements()) == 0 {
				delete(next.Settings, "physicalDrives")
			} else if own.Technology.IsNull() && slices.Contains(old.Differences(*next), "physical_drives") {
				delete(next.Settings, "driveTechnology")
			}
			if len(own.SpareLocations.Elements()) == 0 {
				delete(next.Settings, "spareDrives")
			}
		}
	}
}

// drive returns a declared logical drive, or one that declares nothing.
func (d Declared) drive(slot, name string) (found LogicalDrive) {
	d.eachDrive(func(controller Controller, drive LogicalDrive, _, _ path.Path) {
		if controller.slot() == slot && drive.jbodID() == 0 && strings.TrimSpace(drive.Name.ValueString()) == name {
			found = drive
		}
	})
	return found
}
