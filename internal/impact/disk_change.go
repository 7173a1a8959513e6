package impact

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"

	"terraform-provider-oneview/internal/oneview"
)

// Rename is a logical drive that gets a new name, and keeps its data.
type Rename struct{ Slot, From, To string }

// DiskChange is a profile's local storage going from one version to another.
type DiskChange struct {
	// Before is the zero value for a new profile.
	Before  Disks
	After   oneview.Profile
	Renamed []Rename
}

// Losses is the data that the change destroys, of all that the profile has or
// attaches. Where no source says what an appliance keeps, it assumes the worst.
func (c DiskChange) Losses() (harm Impact) {
	for _, controller := range c.Before.Controllers {
		if c.Before.Assigned() {
			harm = append(harm, c.controllerLosses(controller)...)
		}
	}
	for _, jbod := range c.Before.JBODs {
		if why := c.jbodFate(jbod); why != "" && c.Before.exists(jbod) {
			item := c.Before.lostJBOD(jbod, why)
			item.Unsure = why == stillBeingMade
			harm = append(harm, item)
		}
	}
	for _, jbod := range c.After.JBODs {
		attaching := jbod.URI != "" && c.Before.JBODWithURI(jbod.URI) == nil
		if why := c.attachmentFate(jbod); why != "" && attaching {
			harm = append(harm, Item{Kind: DataLoss, What: "whatever is on JBOD " + jbod.URI, Why: why})
		}
	}
	return harm
}

// FirstInitialized returns the slots that the change initialises, and of which
// the profile does not say what they hold: only their server can.
func (c DiskChange) FirstInitialized() (slots []string) {
	for _, controller := range c.After.Controllers {
		first := c.Before.Controller(controller.Slot) == nil || c.moves()
		if controller.Initialize && first {
			slots = append(slots, controller.Slot)
		}
	}
	return slots
}

// Initialization is the loss of whatever an existing profile finds on controllers.
func Initialization(slots []string) (harm Impact) {
	for _, slot := range slots {
		harm = append(harm, lostController(slot, "initialize wipes them"))
	}
	return harm
}

func (c DiskChange) moves() bool { return c.Before.ServerURI != c.After.ServerURI }

func (c DiskChange) initializes(slot string) bool {
	controller := c.After.Controller(slot)
	return controller != nil && controller.Initialize
}

// attachmentFate says why attaching a JBOD puts its data at stake, if it does.
func (c DiskChange) attachmentFate(jbod oneview.JBOD) string {
	switch {
	case c.After.DriveOn(jbod) != nil:
		return "a logical drive is built on it"
	case c.initializes(jbod.Slot):
		return "initialize wipes its controller"
	case !jbod.Persistent:
		return "it is attached with persistent = false, and will go with the profile"
	}
	return ""
}

// controllerFate says why a controller loses all that is on it, if it does.
func (c DiskChange) controllerFate(slot string) string {
	was, is := c.Before.Controller(slot), c.After.Controller(slot)
	switch {
	case c.initializes(slot):
		return "initialize wipes its controller"
	case was == nil:
		return ""
	case is == nil:
		return "its controller is removed"
	case was.Mode != is.Mode:
		return fmt.Sprintf("the controller's mode changes from %q to %q", was.Mode, is.Mode)
	case was.FamilyOrDefault() != is.FamilyOrDefault():
		return fmt.Sprintf("the controller's family changes from %q to %q", was.FamilyOrDefault(), is.FamilyOrDefault())
	}
	return ""
}

func (c DiskChange) controllerLosses(was oneview.Controller) (harm Impact) {
	is, fate := c.After.Controller(was.Slot), c.controllerFate(was.Slot)
	switch {
	case is == nil || !c.moves():
	case !c.After.Assigned():
		fate = cmp.Or(fate, "the profile leaves its server")
	case !is.Import:
		fate = "the profile moves to another server, and the controller has no import_configuration"
	}
	if fate != "" {
		return c.Before.insideServer(was, fate)
	}
	for _, drive := range was.Drives {
		why := driveFate(drive, is.Drive(c.NewName(was.Slot, drive.Name)))
		if why != "" && !drive.OnJBOD() {
			harm = append(harm, lostDrive(was.Slot, drive, why))
		}
	}
	return harm
}

// NewName is what a logical drive is called after the change.
func (c DiskChange) NewName(slot, name string) string {
	for _, rename := range c.Renamed {
		if rename.Slot == slot && rename.From == name {
			return rename.To
		}
	}
	return name
}

func driveFate(was oneview.LogicalDrive, is *oneview.LogicalDrive) string {
	if is == nil {
		return "it is removed"
	}
	if changed := was.Differences(*is); len(changed) > 0 {
		return "it is rebuilt to change " + strings.Join(changed, " and ")
	}
	return ""
}

func (c DiskChange) jbodFate(was oneview.JBOD) string {
	is := c.After.JBODWithURI(was.URI)
	switch {
	case is == nil:
		return c.removedJBODFate(was)
	case was.Persistent && !is.Persistent:
		return "it stops being persistent, and will go with the profile"
	case c.Before.Assigned() && !c.After.Assigned() && !c.Before.borrowed(was):
		return "the profile leaves its server"
	case was.Slot != is.Slot:
		return "it moves to another controller"
	}
	if fate := c.controllerFate(was.Slot); fate != "" {
		return fate
	}
	built, building := c.Before.DriveOn(was), c.After.DriveOn(*is)
	switch {
	case built == nil && building != nil:
		return "a logical drive is built on it"
	case built != nil && building == nil:
		return "its logical drive is removed"
	case built != nil && driveFate(*built, building) != "":
		return "its logical drive is rebuilt"
	}
	return ""
}

const stillBeingMade = "OneView is still making it, so the apply waits for that task and then judges again"

func (c DiskChange) removedJBODFate(was oneview.JBOD) string {
	successor := c.After.JBODWithID(was.ID)
	replaced := successor != nil && successor.URI == ""
	switch {
	case c.Before.borrowed(was):
		return ""
	case replaced && was.URI == "" && reflect.DeepEqual(c.Before.Profile, c.After):
		return ""
	case replaced && c.Before.MakingJBOD(was) && len(was.Differences(*successor)) == 0:
		return stillBeingMade
	case replaced && was.URI == "":
		// Sent back like that, it would be a request for a new one.
		return "the appliance's reply lacks its URI, so a new JBOD would take its place. Refresh the profile in OneView"
	case replaced:
		return "a new JBOD takes its place, to change " + cmp.Or(strings.Join(was.Differences(*successor), " and "), "it")
	case was.Persistent:
		return "it is removed, and left on the appliance with nothing in Terraform to track it"
	}
	return "it is removed"
}
