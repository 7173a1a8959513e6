package profiles

import (
	"net/http"
	"regexp"
	"slices"

	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/storage"
	"terraform-provider-oneview/internal/simulator/view"
)

var renamePath = regexp.MustCompile(`^/localStorage/controllers/([^/]+)/logicalDrives/(.+)/name$`)

func (d *draft) oldController(controller core.Object) core.Object {
	return core.Find(view.ControllersOf(d.old), "deviceSlot", controller["deviceSlot"])
}

// wipes reports whether applying a controller destroys the logical drives that it has.
func (d *draft) wipes(controller core.Object) bool {
	old := d.oldController(controller)
	changesMode := old != nil && old.Text("mode") != controller.Text("mode")
	return controller.Flag("initialize") || changesMode
}

// survivingArrays are the arrays that a controller finds, and does not wipe as a whole.
func (d *draft) survivingArrays(controller core.Object) []storage.Array {
	if d.server == nil || d.wipes(controller) {
		return nil
	}
	return d.storage.Arrays[d.diskSource(controller)]
}

// survivor is the array that a logical drive stands for, if it exists.
func (d *draft) survivor(controller, logicalDrive core.Object) (storage.Array, bool) {
	for _, a := range d.survivingArrays(controller) {
		if a.Definition.Name() == logicalDrive.Name() {
			return a, true
		}
	}
	return storage.Array{}, false
}

// diskSource is where a controller's disks come from. A profile that imports as it moves
// to an empty controller is taken to be replacing a blade, whose disks were carried over.
func (d *draft) diskSource(controller core.Object) storage.ControllerAddress {
	at := storage.ControllerAddress{Server: d.server.URI(), Slot: controller.Text("deviceSlot")}
	if controller.Flag("importConfiguration") && len(d.storage.Arrays[at]) == 0 {
		at.Server = d.oldServer.URI()
	}
	return at
}

func (d *draft) applyControllers() {
	if d.server == nil {
		return
	}
	for _, slot := range d.storage.SlotsOf(d.server) {
		at := storage.ControllerAddress{Server: d.server.URI(), Slot: slot}
		controller := core.Find(view.ControllersOf(d.doc), "deviceSlot", slot)
		if controller != nil {
			d.storage.Arrays[at] = d.applyController(controller)
		} else {
			d.storage.Arrays[at] = slices.DeleteFunc(d.storage.Arrays[at], func(a storage.Array) bool { return !a.Abandoned })
		}
	}
}

func (d *draft) applyController(controller core.Object) []storage.Array {
	found := d.survivingArrays(controller)
	if len(found) > 0 && controller.Flag("importConfiguration") {
		delete(d.storage.Arrays, d.diskSource(controller))
		d.importArrays(controller, found)
	}
	var arrays []storage.Array
	for i, logicalDrive := range controller.Objects("logicalDrives") {
		if !d.keeps("localStorage") {
			logicalDrive.Set(core.Object{"driveNumber": i + 1})
		}
		if view.IsOnJBOD(logicalDrive) {
			continue
		}
		marker, placement := activity.NewMarker(), d.placements[controller.Text("deviceSlot")][logicalDrive.Name()]
		kept := slices.IndexFunc(found, func(a storage.Array) bool { return a.Definition.Name() == logicalDrive.Name() })
		if kept >= 0 {
			marker, placement = found[kept].Marker, found[kept].Placement
		}
		if d.Switches.ListChosenDrives && len(placement.Drives) > 0 {
			logicalDrive.Set(core.Object{"physicalDrives": placement.Drives, "spareDrives": placement.Spares})
		}
		arrays = append(arrays, storage.Array{Definition: logicalDrive.Clone(), Marker: marker, Placement: placement})
	}
	for _, a := range found {
		if a.Abandoned && core.Find(controller.Objects("logicalDrives"), "name", a.Definition.Name()) == nil {
			arrays = append(arrays, a)
		}
	}
	if controller.Flag("initialize") && !d.Switches.KeepInitialize {
		controller["initialize"] = false
	}
	return arrays
}

// importArrays adds to a controller the arrays that are new to it, and that it does not list.
func (d *draft) importArrays(controller core.Object, found []storage.Array) {
	logicalDrives := controller.Objects("logicalDrives")
	for _, a := range found {
		isNew := a.Abandoned || d.moves()
		if isNew && core.Find(logicalDrives, "name", a.Definition.Name()) == nil {
			logicalDrives = append(logicalDrives, a.Definition)
		}
	}
	controller.Set(core.Object{"logicalDrives": logicalDrives})
}

// renameStep renames a logical drive in place, which keeps its data.
func (s *Family) renameStep(uri, slot, from, to string) patchStep {
	logicalDrive := func(name string) core.Object {
		return core.Find(core.Find(view.ControllersOf(s.Docs[uri]), "deviceSlot", slot).Objects("logicalDrives"), "name",
			name)
	}
	check := func() error {
		if logicalDrive(from) == nil {
			return core.Refusal(http.StatusNotFound, "LogicalDriveNotFound", "The controller in %s has no logical drive %q.",
				slot, from)
		}
		if to != from && logicalDrive(to) != nil {
			return core.Invalid("DuplicateLogicalDrive", "Two logical drives have the name %q.", to)
		}
		return nil
	}
	return patchStep{check: check, apply: func() error {
		if err := check(); err != nil {
			return err
		}
		logicalDrive(from)["name"] = to
		for _, a := range s.storage.Arrays[storage.ControllerAddress{
			Server: s.Docs[uri].Text("serverHardwareUri"), Slot: slot,
		}] {
			if a.Definition.Name() == from {
				a.Definition["name"] = to
			}
		}
		return nil
	}}
}
