package localstorage

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

// attachedNote lists the JBODs that existed before the profile took them.
const attachedNote = "attached_jbods"

// ChangeOf returns the versions of a profile before and after a change.
func ChangeOf(c lifecycle.Change, req lifecycle.Request) (change impact.DiskChange, err error) {
	change.Before.Attached = c.Notes[attachedNote]
	for _, rename := range req.Outcome.Renamed {
		change.Renamed = append(change.Renamed, impact.Rename{Slot: slotOf(rename.Parent), From: rename.From, To: rename.To})
	}
	if c.Before != nil {
		if change.Before.Profile, err = jsondoc.View[oneview.Profile](c.Before); err != nil {
			return change, err
		}
	}
	change.After, err = jsondoc.View[oneview.Profile](req.Doc)
	return change, err
}

// Data identifies the disks and volumes in a profile's document.
func Data(doc jsondoc.Object) ([]impact.Datum, error) {
	profile, err := jsondoc.View[oneview.Profile](doc)
	return impact.Data(profile), err
}

// Losses is the local data that a change to an existing profile destroys.
func Losses(change impact.DiskChange) impact.Impact {
	harm := change.Losses()
	if change.After.Assigned() {
		harm = append(harm, impact.Initialization(change.FirstInitialized())...)
	}
	return harm
}

// OldDrives is the logical drives that initialising some of a server's controllers
// wipes. It also returns the slots of which the server's inventory does not tell.
func OldDrives(
	ctx context.Context, read oneview.Reader, serverURI string, slots []string,
) (harm impact.Impact, unlisted []string, _ error) {
	if len(slots) == 0 {
		return nil, nil, nil
	}
	inventory, err := readInventory(ctx, read, serverURI)
	if err != nil {
		return nil, nil, fmt.Errorf("checking which drives initialize would wipe: %w", err)
	}
	for _, slot := range slots {
		controllers := slices.DeleteFunc(slices.Clone(inventory.controllers), func(c installedController) bool {
			return !c.mayBeIn(slot)
		})
		if len(controllers) == 0 || !inventory.current() {
			unlisted = append(unlisted, slot)
		}
		for _, controller := range controllers {
			for _, drive := range controller.LogicalDrives {
				what := fmt.Sprintf("logical drive %q in %s (%s), which is on the server already", drive.Name.ValueString(), slot, drive.RAIDLevel.ValueString())
				harm = append(harm, impact.Item{Kind: impact.DataLoss, What: what, Why: "initialize wipes its controller"})
			}
		}
	}
	return harm, unlisted, nil
}

// mayBeIn is false only if the controller shows that it is elsewhere. The iLO
// numbers an embedded controller 0 on Gen10, and by its connector after that.
func (c installedController) mayBeIn(slot string) bool {
	number, inSlot := strings.CutPrefix(slot, "Slot ")
	switch {
	case c.Slot == "":
		return true
	case inSlot:
		return c.Slot == number
	}
	return slot == embedded || c.Slot != "0"
}
