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

// arrives reports whether a controller is being applied to this server for the first time.
func (d *draft) arrives(controller object) bool {
	return d.moves() || d.oldController(controller) == nil
}

// survivingArrays are the arrays that a controller finds, and keeps if it lists them.
func (d *draft) survivingArrays(controller object) []array {
	slot := controller.text("deviceSlot")
	if d.server == nil || d.wipes(controller) || (d.arrives(controller) && !controller.flag("importConfiguration")) {
		return nil
	}
	return d.arrays[d.importSource(slot)]
}

// importSource is where a controller's disks come from. A profile that moves is
// taken to be replacing a blade, whose disks were carried to the new one.
func (d *draft) importSource(slot string) controllerAddress {
	if from := (controllerAddress{d.oldServer.uri(), slot}); len(d.arrays[from]) > 0 {
		return from
	}
	return controllerAddress{d.server.uri(), slot}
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
	if len(found) > 0 && d.arrives(controller) {
		delete(d.arrays, d.importSource(controller.text("deviceSlot")))
		importArrays(controller, found)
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
	if controller.flag("initialize") && !d.switches.KeepInitialize {
		controller["initialize"] = false
	}
	return arrays
}

// importArrays adds to a controller the arrays that it does not list.
func importArrays(controller object, found []array) {
	logicalDrives := controller.objects("logicalDrives")
	for _, a := range found {
		if find(logicalDrives, "name", a.definition.name()) == nil {
			logicalDrives = append(logicalDrives, a.definition)
		}
	}
	controller.set(object{"logicalDrives": logicalDrives})
}

func (s *Simulator) abandonArrays(server object) {
	for _, slot := range s.slotsOf(server) {
		arrays := s.arrays[controllerAddress{server.uri(), slot}]
		for i := range arrays {
			arrays[i].abandoned = true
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
