package localstorage

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

// Send writes a profile whose logical drives may have been renamed or must be
// rebuilt, neither of which one PUT can say.
func Send(ctx context.Context, change lifecycle.Change, req lifecycle.Request) error {
	if renamed := req.Outcome.Renamed; len(renamed) > 0 {
		if err := change.Patch(ctx, RenamePatch(slotOf(renamed[0].Parent), renamed[0].From, renamed[0].To)); err != nil {
			return err
		}
		return lifecycle.ErrBuildAgain
	}
	req.Doc = req.Doc.Clone()
	versions, err := ChangeOf(change, req)
	if err != nil {
		return err
	}
	leaveDrivesOut(versions)
	cleared := withoutRebuiltDrives(change.Before, versions)
	if cleared == nil {
		if err := change.Put(ctx, req); err != nil {
			return err
		}
		return checkImported(ctx, change, versions)
	}
	if err := change.Put(ctx, lifecycle.Request{Doc: cleared, Query: req.Query}); err != nil {
		return err
	}
	// Only our changes are carried over: a second merge would forget the values that
	// the drives inherited, and the old document would undo what others have changed since.
	current, err := change.Client.Get(ctx, change.URI)
	if err != nil {
		return err
	}
	oneview.ClearStorageOrders(current)
	if others, err := changedByOthers(cleared, current); err != nil || others {
		return cmp.Or(err, lifecycle.ErrBuildAgain)
	}
	change.Before, req.Doc = current, jsondoc.Rebase(cleared, req.Doc, current)
	return change.Put(ctx, req)
}

// withoutRebuiltDrives returns before without the logical drives whose layout
// changes, or nil if there are none. In the new document, these become new drives.
func withoutRebuiltDrives(before jsondoc.Object, versions impact.DiskChange) (cleared jsondoc.Object) {
	was, is := versions.Before, versions.After
	if !was.Assigned() || was.ServerURI != is.ServerURI {
		return nil
	}
	cleared, found := before.Clone(), false
	for i, controller := range controllersOf(cleared) {
		var kept []jsondoc.Object
		for d, doc := range drivesOf(controller) {
			drive := was.Controllers[i].Drives[d]
			successor := successorOf(drive, was.Controllers[i].Slot, versions)
			if successor == nil || len(drive.Differences(*successor)) == 0 {
				kept = append(kept, doc)
				continue
			}
			delete(successor.Settings, "driveNumber")
			found = true
		}
		controller.SetObjects("logicalDrives", kept)
	}
	if !found {
		return nil
	}
	return cleared
}

func successorOf(drive oneview.LogicalDrive, slot string, versions impact.DiskChange) *oneview.LogicalDrive {
	if !drive.OnJBOD() {
		return versions.After.Controller(slot).Drive(drive.Name)
	}
	if was := versions.Before.JBODWithID(drive.JBODID); was != nil {
		if is := versions.After.JBODWithURI(was.URI); is != nil {
			return versions.After.DriveOn(*is)
		}
	}
	return nil
}

// RenamePatch is the appliance's rename of a logical drive. A new name in a PUT
// would stand for another drive.
func RenamePatch(slot, from, to string) jsondoc.Object {
	pointer := strings.NewReplacer("~", "~0", "/", "~1")
	controller := "/localStorage/controllers/" + pointer.Replace(attrs.Capitalised(slot))
	return client.Replace(controller+"/logicalDrives/"+pointer.Replace(from)+"/name", to)
}

// HasDrive reports whether a profile has a logical drive of that name in the slot.
func HasDrive(profile jsondoc.Object, slot, name string) bool {
	return driveNamed(controllerIn(profile, attrs.Capitalised(slot)), name) != nil
}

// changedByOthers reports whether a profile has other disks, or another server,
// than it was just given. The gate must then see it again.
func changedByOthers(sent, current jsondoc.Object) (bool, error) {
	was, err := jsondoc.View[oneview.Profile](sent)
	if err != nil {
		return false, err
	}
	is, err := jsondoc.View[oneview.Profile](current)
	return was.ServerURI != is.ServerURI || !slices.Equal(impact.Data(was), impact.Data(is)), err
}
