package simulator

import (
	"net/http"
	"regexp"
	"slices"
)

var renamePath = regexp.MustCompile(`^/localStorage/controllers/([^/]+)/logicalDrives/(.+)/name$`)

func (s *Simulator) slotsOf(server object) []string {
	learned := s.traits[trait{server.text("serverHardwareTypeUri"), traitSlot}]
	if isBlade(server) {
		return union(bladeSlots, learned)
	}
	return union(rackSlots, learned)
}

func (d *draft) oldController(controller object) object {
	return find(controllersOf(d.old), "deviceSlot", controller["deviceSlot"])
}

// wipes reports whether applying a controller destroys the logical drives that it has.
func (d *draft) wipes(controller object) bool {
	old := d.oldController(controller)
	return controller.flag("initialize") || (old != nil && old.text("mode") != controller.text("mode"))
}

// survivingArrays are the arrays that a controller finds, and does not wipe as a whole.
func (d *draft) survivingArrays(controller object) []array {
	if d.server == nil || d.wipes(controller) {
		return nil
	}
	return d.arrays[d.diskSource(controller)]
}

// diskSource is where a controller's disks come from. A profile that imports as it moves
// to an empty controller is taken to be replacing a blade, whose disks were carried over.
func (d *draft) diskSource(controller object) controllerAddress {
	at := controllerAddress{d.server.uri(), controller.text("deviceSlot")}
	if controller.flag("importConfiguration") && len(d.arrays[at]) == 0 {
		at.server = d.oldServer.uri()
	}
	return at
}

func (d *draft) applyControllers() {
	if d.server == nil {
		return
	}
	for _, slot := range d.slotsOf(d.server) {
		at := controllerAddress{d.server.uri(), slot}
		if controller := find(controllersOf(d.doc), "deviceSlot", slot); controller != nil {
			d.arrays[at] = d.applyController(controller)
		} else {
			d.arrays[at] = slices.DeleteFunc(d.arrays[at], func(a array) bool { return !a.abandoned })
		}
	}
}

func (d *draft) applyController(controller object) []array {
	found := d.survivingArrays(controller)
	if len(found) > 0 && controller.flag("importConfiguration") {
		delete(d.arrays, d.diskSource(controller))
		d.importArrays(controller, found)
	}
	var arrays []array
	for i, logicalDrive := range controller.objects("logicalDrives") {
		if !d.keeps("localStorage") {
			logicalDrive.set(object{"driveNumber": i + 1})
		}
		if isOnJBOD(logicalDrive) {
			continue
		}
		marker := newMarker()
		if kept := slices.IndexFunc(found, func(a array) bool { return a.definition.name() == logicalDrive.name() }); kept >= 0 {
			marker = found[kept].marker
		}
		arrays = append(arrays, array{definition: logicalDrive.clone(), marker: marker})
	}
	for _, a := range found {
		if a.abandoned && find(controller.objects("logicalDrives"), "name", a.definition.name()) == nil {
			arrays = append(arrays, a)
		}
	}
	if controller.flag("initialize") && !d.switches.KeepInitialize {
		controller["initialize"] = false
	}
	return arrays
}

// importArrays adds to a controller the arrays that are new to it, and that it does not list.
func (d *draft) importArrays(controller object, found []array) {
	logicalDrives := controller.objects("logicalDrives")
	for _, a := range found {
		isNew := a.abandoned || d.moves()
		if isNew && find(logicalDrives, "name", a.definition.name()) == nil {
			logicalDrives = append(logicalDrives, a.definition)
		}
	}
	controller.set(object{"logicalDrives": logicalDrives})
}

func (s *Simulator) abandonArrays(server object) {
	for _, slot := range s.slotsOf(server) {
		at := controllerAddress{server.uri(), slot}
		if s.switches.WipeDrivesOnLeave {
			s.arrays[at] = slices.DeleteFunc(s.arrays[at], func(a array) bool { return !a.abandoned })
		}
		for i := range s.arrays[at] {
			s.arrays[at][i].abandoned = true
		}
	}
}

// renameStep renames a logical drive in place, which keeps its data.
func (s *Simulator) renameStep(uri, slot, from, to string) patchStep {
	logicalDrive := func(name string) object {
		return find(find(controllersOf(s.docs[uri]), "deviceSlot", slot).objects("logicalDrives"), "name", name)
	}
	check := func() error {
		if logicalDrive(from) == nil {
			return refusal(http.StatusNotFound, "LogicalDriveNotFound", "The controller in %s has no logical drive %q.", slot, from)
		}
		if to != from && logicalDrive(to) != nil {
			return invalid("DuplicateLogicalDrive", "Two logical drives have the name %q.", to)
		}
		return nil
	}
	return patchStep{check: check, apply: func() error {
		if err := check(); err != nil {
			return err
		}
		logicalDrive(from)["name"] = to
		for _, a := range s.arrays[controllerAddress{s.docs[uri].text("serverHardwareUri"), slot}] {
			if a.definition.name() == from {
				a.definition["name"] = to
			}
		}
		return nil
	}}
}
