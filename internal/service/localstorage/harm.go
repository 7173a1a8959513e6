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
func ChangeOf[M lifecycle.Model](c *lifecycle.Change[M]) (change impact.DiskChange, err error) {
	change.Before.Attached = c.Notes[attachedNote]
	for _, rename := range c.Outcome.Renamed {
		change.Renamed = append(change.Renamed, impact.Rename{Slot: slotOf(rename.Parent), From: rename.From, To: rename.To})
	}
	if c.Before != nil {
		if change.Before.Profile, err = jsondoc.View[oneview.Profile](c.Before); err != nil {
			return change, err
		}
	}
	change.After, err = jsondoc.View[oneview.Profile](c.Doc)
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
func OldDrives(ctx context.Context, read oneview.Reader, serverURI string, slots []string) (harm impact.Impact, unlisted []string, _ error) {
	if len(slots) == 0 {
		return nil, nil, nil
	}
	inventory, err := readInventory(ctx, read, serverURI)
	if err != nil {
		return nil, nil, fmt.Errorf("checking which drives initialize would wipe: %w", err)
	}
	for _, slot := range slots {
		controllers := slices.DeleteFunc(slices.Clone(inventory.controllers), func(c installedController) bool { return !c.mayBeIn(slot) })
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

func storageImpact(ctx context.Context, c *lifecycle.Change[profileStorageModel]) (impact.Impact, error) {
	change, err := ChangeOf(c)
	if err != nil {
		return nil, err
	}
	causes := impact.OfflineChanges(change.Before.Profile, change.After)
	if c.Undecided("controller", "sas_logical_jbod") {
		causes = []string{"local_storage"}
	}
	if len(causes) == 0 {
		return Losses(change), nil
	}
	server, err := oneview.Read[oneview.Server](ctx, c.Read, change.After.ServerURI)
	return append(Losses(change), impact.LikelyStop(server, causes)...), err
}

// checkNewJBODs keeps a resource from changing a JBOD that it declares for the
// first time, and that something else has made.
func checkNewJBODs(ctx context.Context, c *lifecycle.Change[profileStorageModel]) error {
	change, err := ChangeOf(c)
	if err != nil {
		return err
	}
	for _, declared := range c.Declared.JBODs.Items {
		id := declared.ID.ValueInt64()
		was, is := change.Before.JBODWithID(id), change.After.JBODWithID(id)
		if was == nil || is == nil || declared.uri() != "" || ownsJBOD(c.Prior, id) {
			continue
		}
		if was.Name == is.Name && was.Slot == is.Slot && len(was.Differences(*is)) == 0 {
			continue
		}
		template, err := oneview.Read[oneview.Profile](ctx, c.Client.GetShared, change.Before.TemplateURI)
		if err != nil {
			return err
		}
		if inherited := template.JBODWithID(id); inherited == nil || inherited.Name != was.Name {
			return &lifecycle.ArgumentError{Argument: "sas_logical_jbod", Err: fmt.Errorf("the profile has a JBOD with the id %d already, %q, "+
				"and this resource did not make it. Nothing was changed. Choose another id or, to take that JBOD over, declare it as it is", id, was.Name)}
		}
	}
	return nil
}

func ownsJBOD(prior *profileStorageModel, id int64) bool {
	return prior != nil && slices.ContainsFunc(prior.JBODs.Items, func(jbod JBOD) bool { return jbod.ID.ValueInt64() == id })
}
