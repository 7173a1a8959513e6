package oneview

import (
	"cmp"
	"slices"

	"terraform-provider-oneview/internal/jsondoc"
)

// Controller is a storage controller, as a profile configures it.
type Controller struct {
	Slot       string         `ov:"deviceSlot"`
	Family     string         `ov:"family"`
	Mode       string         `ov:"mode"`
	Initialize bool           `ov:"initialize"`
	Import     bool           `ov:"importConfiguration"`
	Drives     []LogicalDrive `ov:"logicalDrives"`

	PredictiveSpareRebuild string `ov:"predictiveSpareRebuild"`

	// Settings has all of it, for a comparison.
	Settings jsondoc.Object
}

// LogicalDrive is a RAID set, inside the server or on a JBOD.
type LogicalDrive struct {
	Name       string `ov:"name"`
	JBODID     int64  `ov:"sasLogicalJBODId"`
	RAIDLevel  string `ov:"raidLevel"`
	Drives     int64  `ov:"numPhysicalDrives"`
	Spares     int64  `ov:"numSpareDrives"`
	Technology string `ov:"driveTechnology"`
	// Locations and SpareLocations name its disks, if the reply does.
	Locations      []string `ov:"physicalDrives"`
	SpareLocations []string `ov:"spareDrives"`

	ReadCache  string `ov:"readCachePolicy"`
	WriteCache string `ov:"writeCachePolicy"`
	IOPerfMode string `ov:"ioPerfModeEnabled"`

	// Settings has all of it, for a comparison.
	Settings jsondoc.Object
}

// JBOD is a profile's entry for a SAS logical JBOD. Until it has a URI it is a request.
type JBOD struct {
	URI        string `ov:"sasLogicalJBODUri"`
	ID         int64  `ov:"id"`
	Name       string `ov:"name"`
	Slot       string `ov:"deviceSlot"`
	Drives     int64  `ov:"numPhysicalDrives"`
	MinSizeGB  int64  `ov:"driveMinSizeGB"`
	MaxSizeGB  int64  `ov:"driveMaxSizeGB"`
	Technology string `ov:"driveTechnology"`
	Persistent bool   `ov:"persistent"`

	// Settings has all of it, for a comparison.
	Settings jsondoc.Object
}

// The families of controllers.
const (
	SmartRAID = "SmartRAID"
	MegaRAID  = "MegaRAID"
)

// FamilyOrDefault takes a controller with no family for SmartRAID, which was once the only one.
func (c Controller) FamilyOrDefault() string { return cmp.Or(c.Family, SmartRAID) }

// InsideServer returns the logical drives that are on no JBOD.
func (c *Controller) InsideServer() []LogicalDrive {
	if c == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.Drives), LogicalDrive.OnJBOD)
}

// HasJBODs reports whether any JBOD is connected to the controller in a slot.
func (p Profile) HasJBODs(slot string) bool {
	return slices.ContainsFunc(p.JBODs, func(j JBOD) bool { return j.Slot == slot })
}

// Controller returns the controller in a slot, or nil.
func (p Profile) Controller(slot string) *Controller {
	return find(p.Controllers, func(c Controller) bool { return c.Slot == slot })
}

// JBODWithID returns that JBOD, or nil.
func (p Profile) JBODWithID(id int64) *JBOD {
	return find(p.JBODs, func(j JBOD) bool { return id != 0 && j.ID == id })
}

// JBODWithURI returns that JBOD, or nil.
func (p Profile) JBODWithURI(uri string) *JBOD {
	return find(p.JBODs, func(j JBOD) bool { return uri != "" && j.URI == uri })
}

// MakingJBOD reports whether a task that still runs has yet to give a JBOD its URI.
func (p Profile) MakingJBOD(jbod JBOD) bool { return p.InProgress && p.Assigned() && jbod.URI == "" }

// DriveOn returns the logical drive that is built on a JBOD, or nil.
func (p Profile) DriveOn(jbod JBOD) *LogicalDrive {
	for _, controller := range p.Controllers {
		drive := find(controller.Drives, func(d LogicalDrive) bool { return d.OnJBOD() && d.JBODID == jbod.ID })
		if drive != nil {
			return drive
		}
	}
	return nil
}

// Bare reports whether a controller only passes the server's own disks through.
func (p Profile) Bare(c Controller) bool {
	return len(c.Drives) == 0 && !p.HasJBODs(c.Slot)
}

// Drive returns the logical drive of that name inside the server, or nil.
func (c *Controller) Drive(name string) *LogicalDrive {
	if c == nil {
		return nil
	}
	return find(c.Drives, func(d LogicalDrive) bool { return !d.OnJBOD() && d.Name == name })
}

// OnJBOD reports whether the logical drive is built on a JBOD.
func (d LogicalDrive) OnJBOD() bool { return d.JBODID != 0 }

// Differences names the arguments for which the logical drive must be rebuilt.
func (d LogicalDrive) Differences(next LogicalDrive) []string {
	return namesOf(
		difference{"raid_level", d.RAIDLevel != next.RAIDLevel},
		difference{"num_physical_drives", d.Drives != next.Drives},
		difference{"num_spare_drives", d.Spares != next.Spares},
		difference{"drive_technology", d.Technology != next.Technology},
		difference{"physical_drives", namesOtherDisks(d.Locations, next.Locations)},
		difference{"spare_drives", namesOtherDisks(d.SpareLocations, next.SpareLocations)},
	)
}

// namesOtherDisks also holds if it is not known which disks there were.
func namesOtherDisks(was, next []string) bool {
	return len(next) > 0 && !slices.Equal(slices.Sorted(slices.Values(was)), slices.Sorted(slices.Values(next)))
}

// Disks has the locations of the drives and spares that it names.
func (d LogicalDrive) Disks() []string { return slices.Concat(d.Locations, d.SpareLocations) }

// Differences names the arguments that call for another JBOD. A range of sizes
// that only widens is not one, since the same drives still fit.
func (j JBOD) Differences(next JBOD) []string {
	lowerMaximum := j.MaxSizeGB == 0 || next.MaxSizeGB < j.MaxSizeGB
	return namesOf(
		difference{"num_physical_drive", j.Drives != next.Drives},
		difference{"drive_technology", j.Technology != next.Technology},
		difference{"drive_min_size_gb", next.MinSizeGB > j.MinSizeGB},
		difference{"drive_max_size_gb", next.MaxSizeGB != 0 && lowerMaximum},
	)
}

type difference struct {
	argument string
	differs  bool
}

func namesOf(differences ...difference) (arguments []string) {
	for _, d := range differences {
		if d.differs {
			arguments = append(arguments, d.argument)
		}
	}
	return arguments
}

// ClearStorageOrders takes the one-off orders out of a profile that will be sent back.
// An appliance may leave initialize true after use, and would wipe the disks again.
func ClearStorageOrders(profile jsondoc.Object) {
	for _, controller := range profile.Object("localStorage").Objects("controllers") {
		for _, order := range []string{"initialize", "importConfiguration"} {
			if controller.Bool(order) {
				controller[order] = false
			}
		}
	}
}
