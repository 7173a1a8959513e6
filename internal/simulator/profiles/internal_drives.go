package profiles

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/storage"
	"terraform-provider-oneview/internal/simulator/view"
)

func (d *draft) installed(controller core.Object) (storage.Controller, bool) {
	return d.storage.ControllerAt(storage.ControllerAddress{Server: d.server.URI(), Slot: controller.Text("deviceSlot")})
}

// checkInstalled holds a controller against the one that is in the server.
func (d *draft) checkInstalled(controller core.Object) error {
	if len(d.storage.Controllers(d.server)) == 0 {
		return nil
	}
	slot := controller.Text("deviceSlot")
	installed, found := d.installed(controller)
	switch {
	case !found:
		return core.Invalid("ControllerNotFound", "%s has no controller in %s.", core.Mention(d.server), slot)
	case cmp.Or(controller.Text("family"), storage.SmartRAID) != installed.Family:
		return core.Invalid("ControllerFamilyMismatch", "The controller in %s is of the family %s.", slot, installed.Family)
	case !d.isGen11():
		return nil // The hardware type has said the rest.
	case !slices.Contains(installed.Modes, controller.Text("mode")):
		return core.Invalid("ControllerModeNotSupported", "The controller in %s has the modes %s.", slot,
			strings.Join(installed.Modes, ", "))
	}
	for _, logicalDrive := range controller.Objects("logicalDrives") {
		if !slices.Contains(installed.Levels, logicalDrive.Text("raidLevel")) {
			return core.Invalid("RaidLevelNotSupported", "The controller in %s has the RAID levels %s.", slot,
				strings.Join(installed.Levels, ", "))
		}
	}
	return nil
}

// placeArrays finds the disks of each logical drive inside the server. Those that
// exist keep theirs, and those that name disks come before those that leave the choice.
func (d *draft) placeArrays(controller core.Object) error {
	logicalDrives := slices.DeleteFunc(controller.Objects("logicalDrives"), view.IsOnJBOD)
	p := placer{}
	p.Controller, _ = d.installed(controller)
	for _, a := range d.survivingArrays(controller) {
		listed := core.Find(logicalDrives, "name", a.Definition.Name()) != nil
		if listed || a.Abandoned || d.moves() {
			p.taken = append(p.taken, a.Locations()...)
		}
	}
	placements := map[string]storage.Placement{}
	var unplaced []core.Object
	for _, logicalDrive := range logicalDrives {
		named := storage.Placement{Drives: logicalDrive.Texts("physicalDrives"), Spares: logicalDrive.Texts("spareDrives")}
		if err := checkNamedCounts(logicalDrive, named); err != nil {
			return err
		}
		a, exists := d.survivor(controller, logicalDrive)
		if exists && (contradicts(named.Drives, a.Drives) || contradicts(named.Spares, a.Spares)) {
			return immutableDrive(logicalDrive.Name())
		}
		if exists && len(a.Drives) > 0 {
			placements[logicalDrive.Name()] = a.Placement
			continue
		}
		if err := p.take(logicalDrive, named.Locations()); err != nil {
			return err
		}
		placements[logicalDrive.Name()], unplaced = named, append(unplaced, logicalDrive)
	}
	for _, logicalDrive := range unplaced {
		placement, err := p.complete(logicalDrive, placements[logicalDrive.Name()])
		if err != nil {
			return err
		}
		placements[logicalDrive.Name()] = placement
	}
	d.placements[controller.Text("deviceSlot")] = placements
	return nil
}

func contradicts(named, has []string) bool {
	return len(named) > 0 && len(has) > 0 && !slices.Equal(core.Union(named, nil), core.Union(has, nil))
}

func checkNamedCounts(logicalDrive core.Object, named storage.Placement) error {
	wrongDrives := len(named.Drives) > 0 && len(named.Drives) != logicalDrive.Number("numPhysicalDrives")
	wrongSpares := len(named.Spares) > 0 && len(named.Spares) != logicalDrive.Number("numSpareDrives")
	if wrongDrives || wrongSpares {
		return core.Invalid("DriveCountMismatch", "The logical drive %q names more or fewer drives than it asks for.",
			logicalDrive.Name())
	}
	return nil
}

// placer gives out the drives of one controller.
type placer struct {
	storage.Controller
	taken []string
}

func (p *placer) take(logicalDrive core.Object, locations []string) error {
	technology := logicalDrive.Text("driveTechnology")
	for _, location := range locations {
		drive, found := p.Drive(location)
		technology = cmp.Or(technology, drive.Technology)
		switch {
		case slices.Contains(p.taken, location):
			return core.Invalid("PhysicalDriveInUse", "The drive at %s is in another logical drive.", location)
		case len(p.Drives) == 0:
		case !found:
			return core.Invalid("PhysicalDriveNotFound", "The controller in %s has no drive at %s.", p.Slot, location)
		case drive.Technology != technology:
			return core.Invalid("PhysicalDrivesNotAlike", "The drive at %s is not %s.", location, technology)
		}
		p.taken = append(p.taken, location)
	}
	return nil
}

// complete chooses the drives and spares that a logical drive does not name.
func (p *placer) complete(logicalDrive core.Object, placement storage.Placement) (storage.Placement, error) {
	if len(p.Drives) == 0 {
		return placement, nil
	}
	technology := logicalDrive.Text("driveTechnology")
	if named := placement.Locations(); len(named) > 0 {
		technology = p.technologyAt(named[0])
	}
	drives := logicalDrive.Number("numPhysicalDrives") - len(placement.Drives)
	spares := logicalDrive.Number("numSpareDrives") - len(placement.Spares)
	picked := p.Pick(drives+spares, technology, p.taken)
	if drives < 1-len(placement.Drives) || spares < 0 || len(picked) < drives+spares {
		return placement, core.Invalid("InsufficientPhysicalDrives",
			"The controller in %s has too few free drives of one kind for the logical drive %q.", p.Slot, logicalDrive.Name())
	}
	p.taken = append(p.taken, picked...)
	placement.Drives = append(placement.Drives, picked[:drives]...)
	placement.Spares = append(placement.Spares, picked[drives:]...)
	return placement, checkMedia(logicalDrive, logicalDrive.Name(), p.technologyAt(placement.Drives[0]))
}

func (p *placer) technologyAt(location string) string {
	drive, _ := p.Drive(location)
	return drive.Technology
}
