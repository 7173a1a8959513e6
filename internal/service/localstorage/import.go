package localstorage

import (
	"context"
	"fmt"
	"slices"

	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

// HPE's clients never list logical drives in a controller that imports, and no source says
// whether an appliance would build them over what it finds. So the import goes alone. What
// is declared follows in an update, which the gate judges against what was found.

// ImportFirst splits a request that imports and also lists logical drives. It needs the profile's server.
func ImportFirst(change lifecycle.Change, req lifecycle.Request) (lifecycle.Request, error) {
	versions, err := ChangeOf(change, req)
	if err != nil || change.Planning || change.Stored() || len(importers(versions)) == 0 {
		return req, err
	}
	if change.Creating() {
		req.Partial = true
		leaveDrivesOut(versions)
	} else {
		req.PartialUpdate = true // Send leaves them out, once the gate has seen them.
	}
	return req, nil
}

// importers are the controllers that are new to the server, import, and list logical drives inside it.
func importers(versions impact.DiskChange) []oneview.Controller {
	moves := versions.Before.ServerURI != versions.After.ServerURI
	return slices.DeleteFunc(slices.Clone(versions.After.Controllers), func(c oneview.Controller) bool {
		isNew := moves || versions.Before.Controller(c.Slot) == nil
		return versions.After.ServerURI == "" || !isNew || !c.Import || len(c.InsideServer()) == 0
	})
}

func leaveDrivesOut(versions impact.DiskChange) {
	for _, controller := range importers(versions) {
		kept := slices.DeleteFunc(drivesOf(controller.Settings), func(drive jsondoc.Object) bool { return !onJBOD(drive) })
		controller.Settings.SetObjects("logicalDrives", kept)
	}
}

// checkImported keeps a move from going on to build empty logical drives, if the disks have not come along.
func checkImported(ctx context.Context, change lifecycle.Change, versions impact.DiskChange) error {
	if !versions.Before.Assigned() || len(importers(versions)) == 0 {
		return nil
	}
	now, err := oneview.Read[oneview.Profile](ctx, change.Client.Get, change.URI)
	if err != nil {
		return err
	}
	for _, controller := range importers(versions) {
		for _, drive := range versions.Before.Controller(controller.Slot).InsideServer() {
			if now.Controller(controller.Slot).Drive(drive.Name) == nil {
				return fmt.Errorf("the profile has moved, but the controller in %s did not find logical drive %q. "+
					"Its disks may still be in the old server. Another apply would build an empty one", controller.Slot, drive.Name)
			}
		}
	}
	return nil
}
