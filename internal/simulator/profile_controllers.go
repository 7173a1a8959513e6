package simulator

import (
	"slices"
	"strings"
)

const mezzanineSlot = "Mezz 1"

var (
	bladeSlots = []string{"Embedded", mezzanineSlot}
	rackSlots  = []string{"Embedded", "Slot 1", "Slot 2", "Slot 3"}
)

// raidRule is the drive counts of a RAID level: least, then in steps. A step of zero allows no more.
type raidRule struct{ least, step int }

var raidRules = map[string]raidRule{
	"RAID0": {1, 1}, "RAID1": {2, 0}, "RAID1ADM": {3, 0}, "RAID1Triple": {3, 0}, "RAID5": {3, 1}, "RAID6": {4, 1},
	"RAID10": {4, 2}, "RAID10ADM": {6, 3}, "RAID10Triple": {6, 3}, "RAID50": {6, 1}, "RAID60": {8, 1},
}

func (r raidRule) allows(count int) bool {
	return count == r.least || (count > r.least && r.step > 0 && (count-r.least)%r.step == 0)
}

// arrayGeometry is what cannot change in a logical drive once it is applied.
var arrayGeometry = []string{"raidLevel", "numPhysicalDrives", "numSpareDrives", "driveTechnology"}

func controllersOf(doc object) []object { return doc.child("localStorage").objects("controllers") }

func isOnJBOD(logicalDrive object) bool { return logicalDrive.has("sasLogicalJBODId") }

func (d *draft) prepareLocalStorage() error {
	d.doc.ensure("localStorage").fill(object{"controllers": []any{}, "sasLogicalJBODs": []any{}})
	if err := d.prepareJBODs(); err != nil {
		return err
	}
	var logicalDrives []object
	for _, controller := range controllersOf(d.doc) {
		if err := d.prepareController(controller); err != nil {
			return err
		}
		logicalDrives = append(logicalDrives, controller.objects("logicalDrives")...)
	}
	if slot := duplicate(controllersOf(d.doc), "deviceSlot"); slot != "" {
		return invalid("DuplicateController", "Two controllers have the deviceSlot %q.", slot)
	}
	if id := duplicate(logicalDrives, "sasLogicalJBODId"); id != "" {
		return invalid("DuplicateLogicalDrive", "Two logical drives have the sasLogicalJBODId %s.", id)
	}
	return nil
}

func (d *draft) prepareController(controller object) error {
	controller.fill(object{
		"deviceSlot": "Embedded", "mode": "Mixed", "initialize": false, "logicalDrives": []any{},
		"driveWriteCache": "Unmanaged", "predictiveSpareRebuild": "Unmanaged",
	})
	if !d.isTemplate() {
		controller.fill(object{"importConfiguration": false})
	}
	if err := d.checkController(controller); err != nil {
		return err
	}
	used := 0
	for _, logicalDrive := range controller.objects("logicalDrives") {
		if err := d.prepareLogicalDrive(controller, logicalDrive); err != nil {
			return err
		}
		used += logicalDrive.number("numPhysicalDrives") + logicalDrive.number("numSpareDrives")
	}
	if most := d.hardwareType.child("storageCapabilities").number("maximumDrives"); most > 0 && used > most {
		return invalid("TooManyPhysicalDrives", "The logical drives on %s need %d drives, and %s holds %d.",
			controller.text("deviceSlot"), used, mention(d.hardwareType), most)
	}
	return nil
}

func (d *draft) checkController(controller object) error {
	slot, slots, logicalDrives := controller.text("deviceSlot"), bladeSlots, controller.objects("logicalDrives")
	if d.isRack() {
		slots = rackSlots
	}
	if err := d.checkSupported(traitSlot, slot, slots); err != nil {
		return err
	}
	switch name := duplicate(logicalDrives, "name"); {
	case name != "":
		return invalid("DuplicateLogicalDrive", "Two logical drives have the name %q.", name)
	case controller.text("mode") == "HBA" && len(logicalDrives) > 0:
		return invalid("LogicalDrivesInHbaMode", "The controller in %s is in HBA mode, which allows no logical drives.", slot)
	case slot == mezzanineSlot && controller.flag("importConfiguration"):
		return invalid("ImportNotSupported", "The mezzanine controller in %s cannot import its configuration.", slot)
	}
	return d.checkCapability(traitMode, controller.text("mode"), "controllerModes")
}

func (d *draft) checkCapability(what, value, capability string) error {
	if value == "" {
		return nil
	}
	return d.checkSupported(what, value, d.hardwareType.child("storageCapabilities").texts(capability))
}

func (d *draft) prepareLogicalDrive(controller, logicalDrive object) error {
	logicalDrive.fill(object{
		"raidLevel": "RAID0", "bootable": false, "accelerator": "Unmanaged",
		"numSpareDrives": nil, "driveTechnology": nil, "sasLogicalJBODId": nil,
	})
	if !d.isTemplate() {
		logicalDrive["driveNumber"] = nil
	}
	if err := d.checkCapability(traitRAID, logicalDrive.text("raidLevel"), "raidLevels"); err != nil {
		return err
	}
	if isOnJBOD(logicalDrive) {
		return d.prepareJBODDrive(controller, logicalDrive)
	}
	if !logicalDrive.has("name") {
		return invalid("MissingLogicalDriveName", "A logical drive on %s needs a name or a sasLogicalJBODId.", controller.text("deviceSlot"))
	}
	logicalDrive.fill(object{"numPhysicalDrives": raidRules[logicalDrive.text("raidLevel")].least})
	if err := d.checkDrives(logicalDrive, logicalDrive); err != nil {
		return err
	}
	for _, a := range d.survivingArrays(controller) {
		if a.definition.name() == logicalDrive.name() && !sameGeometry(a.definition, logicalDrive) {
			return immutableDrive(logicalDrive.name())
		}
	}
	return nil
}

func (d *draft) prepareJBODDrive(controller, logicalDrive object) error {
	entry := find(jbodsOf(d.doc), "id", logicalDrive["sasLogicalJBODId"])
	switch {
	case entry == nil:
		return invalid("InvalidSasLogicalJbodId", "No logical JBOD has the id %d.", logicalDrive.number("sasLogicalJBODId"))
	case logicalDrive.has("name") && !d.switches.NullJBODDriveName:
		return invalid("LogicalDriveNameNotAllowed", "The logical drive %q cannot have both a name and a sasLogicalJBODId.", logicalDrive.name())
	}
	logicalDrive.set(object{"name": nil, "numPhysicalDrives": nil, "driveTechnology": nil})
	j := d.jbods[entry.text("sasLogicalJBODUri")]
	if j != nil && j.profile == d.doc.uri() && j.raidLevel != "" && j.raidLevel != logicalDrive.text("raidLevel") && !d.wipes(controller) {
		return immutableDrive(entry.name())
	}
	return d.checkDrives(logicalDrive, entry)
}

// checkDrives holds a logical drive against its disks, which it or its JBOD describes.
func (d *draft) checkDrives(logicalDrive, source object) error {
	level, count, technology := logicalDrive.text("raidLevel"), source.number("numPhysicalDrives"), source.text("driveTechnology")
	if rule, known := raidRules[level]; known && !rule.allows(count) {
		return invalid("InvalidRaidDriveCount", "The logical drive %q cannot be %s with %d drives.", source.name(), level, count)
	}
	if logicalDrive.text("accelerator") == "IOBypass" && strings.HasSuffix(technology, "Hdd") {
		return invalid("InvalidAccelerator", "The logical drive %q cannot use IOBypass, which is for SSDs.", source.name())
	}
	return d.checkCapability(traitTechnology, technology, "driveTechnologies")
}

func sameGeometry(a, b object) bool {
	geometry := func(logicalDrive object) object {
		return logicalDrive.pick(arrayGeometry...).fill(object{"numSpareDrives": 0})
	}
	return alike(geometry(a), geometry(b))
}

func immutableDrive(name string) error {
	return invalid("LogicalDriveNotModifiable", "The RAID level and the drives of the logical drive %q cannot be changed.", name).
		advise("Remove the logical drive and add it again, which erases its data.")
}

func (d *draft) checkBootDrive() error {
	var logicalDrives []object
	for _, controller := range controllersOf(d.doc) {
		logicalDrives = append(logicalDrives, controller.objects("logicalDrives")...)
	}
	bootable := slices.DeleteFunc(logicalDrives, func(logicalDrive object) bool { return !logicalDrive.flag("bootable") })
	bootsFromSAN := slices.ContainsFunc(connectionsOf(d.doc), func(c object) bool { return isFibreChannel(c) && isBootable(c) })
	switch {
	case len(bootable) > 1:
		return invalid("MultipleBootableDrives", "Only one logical drive can be bootable.")
	case len(bootable) == 1 && bootsFromSAN:
		return invalid("BootableDriveWithSanBoot", "A logical drive cannot be bootable together with a Fibre Channel connection.")
	}
	return nil
}
