package profiles

import (
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/hardware"
	"terraform-provider-oneview/internal/simulator/storage"
	"terraform-provider-oneview/internal/simulator/view"
)

// arrayGeometry is what cannot change in a logical drive once it is applied.
var arrayGeometry = []string{"raidLevel", "numPhysicalDrives", "numSpareDrives", "driveTechnology"}

func (d *draft) prepareLocalStorage() error {
	d.doc.Ensure("localStorage").Fill(core.Object{"controllers": []any{}, "sasLogicalJBODs": []any{}})
	if err := d.prepareJBODs(); err != nil {
		return err
	}
	var logicalDrives []core.Object
	for _, controller := range view.ControllersOf(d.doc) {
		if err := d.prepareController(controller); err != nil {
			return err
		}
		logicalDrives = append(logicalDrives, controller.Objects("logicalDrives")...)
	}
	slot := core.Duplicate(view.ControllersOf(d.doc), "deviceSlot")
	if slot != "" {
		return core.Invalid("DuplicateController", "Two controllers have the deviceSlot %q.", slot)
	}
	id := core.Duplicate(logicalDrives, "sasLogicalJBODId")
	if id != "" {
		return core.Invalid("DuplicateLogicalDrive", "Two logical drives have the sasLogicalJBODId %s.", id)
	}
	return nil
}

func (d *draft) prepareController(controller core.Object) error {
	controller.Fill(core.Object{
		"deviceSlot": "Embedded", "mode": "Mixed", "initialize": false, "logicalDrives": []any{},
		"driveWriteCache": "Unmanaged", "predictiveSpareRebuild": "Unmanaged",
	})
	if !d.isTemplate() {
		controller.Fill(core.Object{"importConfiguration": false})
	}
	if d.isGen11() {
		controller.Fill(core.Object{"family": storage.SmartRAID})
	}
	if err := d.checkController(controller); err != nil {
		return err
	}
	used := 0
	for _, logicalDrive := range controller.Objects("logicalDrives") {
		if err := d.prepareLogicalDrive(controller, logicalDrive); err != nil {
			return err
		}
		used += logicalDrive.Number("numPhysicalDrives") + logicalDrive.Number("numSpareDrives")
	}
	most := d.hardwareType.Child("storageCapabilities").Number("maximumDrives")
	if most > 0 && used > most {
		return core.Invalid("TooManyPhysicalDrives", "The logical drives on %s need %d drives, and %s holds %d.",
			controller.Text("deviceSlot"), used, core.Mention(d.hardwareType), most)
	}
	if err := d.checkInstalled(controller); err != nil {
		return err
	}
	return d.placeArrays(controller)
}

func (d *draft) checkController(controller core.Object) error {
	slot, slots, logicalDrives := controller.Text("deviceSlot"), storage.BladeSlots, controller.Objects("logicalDrives")
	if d.isRack() {
		slots = storage.RackSlots
	}
	if err := d.checkSupported(hardware.FeatureSlot, slot, slots); err != nil {
		return err
	}
	name := core.Duplicate(logicalDrives, "name")
	switch {
	case name != "":
		return core.Invalid("DuplicateLogicalDrive", "Two logical drives have the name %q.", name)
	case controller.Text("mode") == "HBA" && len(logicalDrives) > 0:
		return core.Invalid("LogicalDrivesInHbaMode", "The controller in %s is in HBA mode, which allows no logical drives.",
			slot)
	case controller.Text("family") == storage.MegaRAID && controller.Text("predictiveSpareRebuild") != "Unmanaged":
		return core.Invalid("PredictiveSpareNotSupported", "The MegaRAID controller in %s has no predictive spare rebuild.",
			slot)
	case d.Switches.RefuseImportWithDrives && d.importsWithDrives(controller):
		return core.Invalid("ImportWithLogicalDrives", "The controller in %s cannot both import and list logical drives.",
			slot)
	case slot == storage.MezzanineSlot && controller.Flag("importConfiguration"):
		return core.Invalid("ImportNotSupported", "The mezzanine controller in %s cannot import its configuration.", slot)
	}
	return d.checkCapability(hardware.FeatureMode, controller.Text("mode"), "controllerModes")
}

func (d *draft) importsWithDrives(controller core.Object) bool {
	first := d.server != nil && (d.moves() || d.oldController(controller) == nil)
	return first && controller.Flag("importConfiguration") && len(controller.Objects("logicalDrives")) > 0
}

func (d *draft) checkCapability(what, value, capability string) error {
	if value == "" {
		return nil
	}
	return d.checkSupported(what, value, d.hardwareType.Child("storageCapabilities").Texts(capability))
}

func (d *draft) prepareLogicalDrive(controller, logicalDrive core.Object) error {
	logicalDrive.Fill(core.Object{
		"raidLevel": "RAID0", "bootable": false, "accelerator": "Unmanaged",
		"numSpareDrives": nil, "driveTechnology": nil, "sasLogicalJBODId": nil,
	})
	if err := d.checkIdentifier(controller, logicalDrive); err != nil {
		return err
	}
	if !d.isTemplate() {
		logicalDrive["driveNumber"] = nil
	}
	if err := d.prepareCachePolicies(controller, logicalDrive); err != nil {
		return err
	}
	if err := d.checkCapability(hardware.FeatureRAID, logicalDrive.Text("raidLevel"), "raidLevels"); err != nil {
		return err
	}
	if view.IsOnJBOD(logicalDrive) {
		return d.prepareJBODDrive(controller, logicalDrive)
	}
	if !logicalDrive.Has("name") {
		return core.Invalid("MissingLogicalDriveName", "A logical drive on %s needs a name or a sasLogicalJBODId.",
			controller.Text("deviceSlot"))
	}
	logicalDrive.Fill(core.Object{"numPhysicalDrives": storage.RAIDRules[logicalDrive.Text("raidLevel")].Least})
	if err := d.checkDrives(logicalDrive, logicalDrive, 0); err != nil {
		return err
	}
	if a, found := d.survivor(controller, logicalDrive); found && !sameGeometry(a.Definition, logicalDrive) {
		return immutableDrive(logicalDrive.Name())
	}
	return nil
}

func (d *draft) prepareJBODDrive(controller, logicalDrive core.Object) error {
	entry := core.Find(view.JBODsOf(d.doc), "id", logicalDrive["sasLogicalJBODId"])
	switch {
	case entry == nil:
		return core.Invalid("InvalidSasLogicalJbodId", "No logical JBOD has the id %d.",
			logicalDrive.Number("sasLogicalJBODId"))
	case logicalDrive.Has("name") && !d.Switches.NullJBODDriveName:
		return core.Invalid("LogicalDriveNameNotAllowed",
			"The logical drive %q cannot have both a name and a sasLogicalJBODId.", logicalDrive.Name())
	}
	logicalDrive.Set(core.Object{"name": nil, "numPhysicalDrives": nil, "driveTechnology": nil})
	j := d.storage.JBODs[entry.Text("sasLogicalJBODUri")]
	if j != nil && j.Profile == d.doc.URI() && j.RAIDLevel != "" && j.RAIDLevel != logicalDrive.Text("raidLevel") &&
		!d.wipes(controller) {
		return immutableDrive(entry.Name())
	}
	return d.checkDrives(logicalDrive, entry, logicalDrive.Number("numSpareDrives"))
}

// checkDrives holds a logical drive against its disks, which it or its JBOD describes.
// A JBOD's count includes the spares.
func (d *draft) checkDrives(logicalDrive, source core.Object, spares int) error {
	level, technology := logicalDrive.Text("raidLevel"), source.Text("driveTechnology")
	count := source.Number("numPhysicalDrives") - spares
	rule, known := storage.RAIDRules[level]
	if known && !rule.Allows(count) {
		return core.Invalid("InvalidRaidDriveCount", "The logical drive %q cannot be %s with %d drives.", source.Name(),
			level, count)
	}
	if err := checkMedia(logicalDrive, source.Name(), technology); err != nil {
		return err
	}
	return d.checkCapability(hardware.FeatureTechnology, technology, "driveTechnologies")
}

// checkMedia refuses the settings that are only for SSDs.
func checkMedia(logicalDrive core.Object, name, technology string) error {
	switch {
	case !strings.HasSuffix(technology, "Hdd"):
	case logicalDrive.Text("accelerator") == "IOBypass":
		return core.Invalid("InvalidAccelerator", "The logical drive %q cannot use IOBypass, which is for SSDs.", name)
	case logicalDrive.Text("ioPerfModeEnabled") == "Enabled":
		return core.Invalid("InvalidIoPerfMode", "The I/O performance mode of the logical drive %q needs SSDs.", name)
	}
	return nil
}

// checkIdentifier refuses a logical drive that was applied, and that is not on the disks of the next server.
func (d *draft) checkIdentifier(controller, logicalDrive core.Object) error {
	arrives := d.old != nil && d.server != nil && d.moves()
	if !arrives || !logicalDrive.Has("driveNumber") || view.IsOnJBOD(logicalDrive) {
		return nil
	}
	if _, found := d.survivor(controller, logicalDrive); found {
		return nil
	}
	return core.Invalid("LogicalDriveNotFound", "The logical drive %q is not on the drives of %s.", logicalDrive.Name(),
		core.Mention(d.server)).
		Advise("Move its drives to that server, or remove the logical drive and add it again.")
}

var cachePolicies = []string{"readCachePolicy", "writeCachePolicy", "ioPerfModeEnabled"}

func (d *draft) isGen11() bool { return d.hardwareType.Text("generation") == "Gen11" }

func (d *draft) prepareCachePolicies(controller, logicalDrive core.Object) error {
	a, applied := d.survivor(controller, logicalDrive)
	for _, key := range cachePolicies {
		if d.isGen11() {
			logicalDrive.Fill(core.Object{key: "Unmanaged"})
		}
		managed := logicalDrive.Has(key) && logicalDrive[key] != "Unmanaged"
		if managed && !d.isGen11() && !d.Loaded[d.hardwareType.URI()] {
			return core.Invalid("CachePolicyNotSupported", "%s has no %s.", core.Mention(d.hardwareType), key)
		}
		changes := applied && a.Definition.Has(key) && a.Definition[key] != logicalDrive[key]
		if changes && d.Switches.FixedCachePolicies {
			return core.Invalid("LogicalDriveNotModifiable", "The %s of the logical drive %q cannot be changed.", key,
				logicalDrive.Name())
		}
	}
	caches := logicalDrive["readCachePolicy"] == "Enabled" || logicalDrive["writeCachePolicy"] == "Enabled"
	if caches && logicalDrive["ioPerfModeEnabled"] == "Enabled" {
		return core.Invalid("InvalidIoPerfMode", "The I/O performance mode of the logical drive %q rules its caches out.",
			logicalDrive.Name())
	}
	return nil
}

func sameGeometry(a, b core.Object) bool {
	geometry := func(logicalDrive core.Object) core.Object {
		return logicalDrive.Pick(arrayGeometry...).Fill(core.Object{"numSpareDrives": 0})
	}
	return core.Alike(geometry(a), geometry(b))
}

func immutableDrive(name string) error {
	return core.Invalid("LogicalDriveNotModifiable",
		"The RAID level and the drives of the logical drive %q cannot be changed.", name).
		Advise("Remove the logical drive and add it again, which erases its data.")
}

func (d *draft) checkBootDrive() error {
	var logicalDrives []core.Object
	for _, controller := range view.ControllersOf(d.doc) {
		logicalDrives = append(logicalDrives, controller.Objects("logicalDrives")...)
	}
	bootable := slices.DeleteFunc(logicalDrives, func(logicalDrive core.Object) bool {
		return !logicalDrive.Flag("bootable")
	})
	bootsFromSAN := slices.ContainsFunc(view.ConnectionsOf(d.doc), func(c core.Object) bool {
		return isFibreChannel(c) && isBootable(c)
	})
	switch {
	case len(bootable) > 1:
		return core.Invalid("MultipleBootableDrives", "Only one logical drive can be bootable.")
	case len(bootable) == 1 && bootsFromSAN:
		return core.Invalid("BootableDriveWithSanBoot",
			"A logical drive cannot be bootable together with a Fibre Channel connection.")
	}
	return nil
}
