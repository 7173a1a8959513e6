package localstorage

import (
	"context"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

// Send writes a profile whose logical drives may have been renamed or must be
// rebuilt, neither of which one PUT can say.
func Send[M lifecycle.Model](ctx context.Context, change *lifecycle.Change[M]) error {
	if renamed := change.Outcome.Renamed; len(renamed) > 0 {
		if err := change.Patch(ctx, RenamePatch(slotOf(renamed[0].Parent), renamed[0].From, renamed[0].To)); err != nil {
			return err
		}
		return lifecycle.ErrMergeAgain
	}
	if cleared, rebuilds := withoutRebuiltDrives(change.Before, change.Doc); rebuilds {
		if err := change.Put(ctx, cleared); err != nil {
			return err
		}
		// Not merged again, which would forget the values that the drives inherited.
		current, err := change.Client.Get(ctx, change.URI)
		if err != nil {
			return err
		}
		change.Before["eTag"], change.Doc["eTag"] = current["eTag"], current["eTag"]
	}
	return change.Put(ctx, change.Doc)
}

// withoutRebuiltDrives returns before without the logical drives whose layout
// changes. In after, these become new drives.
func withoutRebuiltDrives(before, after jsondoc.Object) (cleared jsondoc.Object, found bool) {
	cleared = before.Clone()
	was, is := disks{profile: before}, disks{profile: after}
	if !was.assigned() || before.String("serverHardwareUri") != after.String("serverHardwareUri") {
		return nil, false
	}
	for _, controller := range controllersOf(cleared) {
		controller.SetObjects("logicalDrives", slices.DeleteFunc(drivesOf(controller), func(drive jsondoc.Object) bool {
			successor := driveNamed(controllerIn(after, slotOf(controller)), drive.String("name"))
			if onJBOD(drive) {
				successor = is.driveOn(is.jbodWithURI(uriOf(was.jbodUnder(drive))))
			}
			if successor == nil || len(differences(drive, successor, driveLayout)) == 0 {
				return false
			}
			delete(successor, "driveNumber")
			found = true
			return true
		}))
	}
	return cleared, found
}

// RenamePatch is the appliance's rename of a logical drive. A new name in a PUT
// would stand for another drive.
func RenamePatch(slot, from, to string) jsondoc.Object {
	pointer := strings.NewReplacer("~", "~0", "/", "~1")
	return client.Replace("/localStorage/controllers/"+pointer.Replace(attrs.Capitalised(slot))+"/logicalDrives/"+pointer.Replace(from)+"/name", to)
}

// HasDrive reports whether a profile has a logical drive of that name in the slot.
func HasDrive(profile jsondoc.Object, slot, name string) bool {
	return driveNamed(controllerIn(profile, attrs.Capitalised(slot)), name) != nil
}
