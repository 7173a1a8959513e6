package localstorage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

// attachedNote lists the JBODs that existed before the profile took them.
const attachedNote = "attached_jbods"

// disks is the local storage of one version of a profile.
type disks struct {
	profile  jsondoc.Object
	attached []string
}

func (d disks) assigned() bool {
	return d.profile.String("serverHardwareUri") != "" || d.profile.String("enclosureUri") != ""
}

func (d disks) jbodWithURI(uri string) jsondoc.Object {
	return find(jbodsOf(d.profile), func(jbod jsondoc.Object) bool { return uri != "" && uriOf(jbod) == uri })
}

// jbodUnder returns the JBOD that a logical drive is built on, or nil.
func (d disks) jbodUnder(drive jsondoc.Object) jsondoc.Object {
	return jbodWithID(d.profile, drive.Int("sasLogicalJBODId"))
}

// driveOn returns the logical drive that is built on a JBOD, or nil.
func (d disks) driveOn(jbod jsondoc.Object) jsondoc.Object {
	for _, controller := range controllersOf(d.profile) {
		if drive := find(drivesOf(controller), func(drive jsondoc.Object) bool {
			return onJBOD(drive) && drive.Int("sasLogicalJBODId") == jbod.Int("id")
		}); drive != nil {
			return drive
		}
	}
	return nil
}

// borrowed reports whether a JBOD was attached, and outlives the profile.
func (d disks) borrowed(jbod jsondoc.Object) bool {
	return jbod.Bool("persistent") && slices.Contains(d.attached, uriOf(jbod))
}

// exists reports whether an entry stands for real disks. Those of an unassigned
// profile are only a request, unless they have a URI.
func (d disks) exists(jbod jsondoc.Object) bool {
	return uriOf(jbod) != "" || d.assigned() && !strings.HasSuffix(d.profile.String("state"), "Failed")
}

// bare reports whether a controller only passes the server's own disks through.
func (d disks) bare(controller jsondoc.Object) bool {
	return len(drivesOf(controller)) == 0 && find(jbodsOf(d.profile), func(jbod jsondoc.Object) bool { return slotOf(jbod) == slotOf(controller) }) == nil
}

func describeController(controller jsondoc.Object) string {
	return fmt.Sprintf("the disks on the controller in %s", slotOf(controller))
}

func describeDrive(controller, drive jsondoc.Object) string {
	return fmt.Sprintf("logical drive %q in %s (%s, %s)", drive.String("name"), slotOf(controller), levelOf(drive),
		describeDisks(drive.Int("numPhysicalDrives"), 0, 0, drive.String("driveTechnology")))
}

func (d disks) describeJBOD(jbod jsondoc.Object) string {
	level := "raw disks"
	if drive := d.driveOn(jbod); drive != nil {
		level = "logical drive, " + levelOf(drive)
	}
	return fmt.Sprintf("JBOD %q in %s (%s, %s)", jbod.String("name"), slotOf(jbod), level,
		describeDisks(jbod.Int("numPhysicalDrives"), jbod.Int("driveMinSizeGB"), jbod.Int("driveMaxSizeGB"), jbod.String("driveTechnology")))
}

func levelOf(drive jsondoc.Object) string { return cmp.Or(drive.String("raidLevel"), "no RAID level") }

func describeDisks(count, minGB, maxGB int64, technology string) string {
	size := ""
	switch {
	case minGB > 0 && maxGB > minGB:
		size = fmt.Sprintf("%d-%d GB ", minGB, maxGB)
	case minGB > 0 || maxGB > 0:
		size = fmt.Sprintf("%d GB ", max(minGB, maxGB))
	}
	return fmt.Sprintf("%d x %s%s", count, size, cmp.Or(technology, "any drive"))
}

// Contents lists the local data that a profile gives up when it goes.
func Contents(profile jsondoc.Object, notes lifecycle.Notes) (contents []string) {
	d := disks{profile, notes[attachedNote]}
	for _, controller := range controllersOf(profile) {
		if d.assigned() && d.bare(controller) {
			contents = append(contents, describeController(controller))
		}
		for _, drive := range drivesOf(controller) {
			if d.assigned() && !onJBOD(drive) {
				contents = append(contents, describeDrive(controller, drive))
			}
		}
	}
	for _, jbod := range jbodsOf(profile) {
		if d.exists(jbod) && !d.borrowed(jbod) {
			contents = append(contents, d.describeJBOD(jbod))
		}
	}
	return contents
}

// LossesOf is [Losses] for a change, with the logical drives that its reply lacks.
func LossesOf[M lifecycle.Model](c *lifecycle.Change[M]) []lifecycle.Loss {
	losses := Losses(c.Before, c.Doc, c.Outcome.Renamed, c.Notes)
	for _, controller := range controllersOf(c.Before) {
		for _, what := range c.Held() {
			wasListed := strings.Contains(what, "logical drive") && strings.Contains(what, " in "+slotOf(controller)+" (")
			if wasListed && controller["logicalDrives"] == nil && c.Writes() {
				losses = append(losses, lifecycle.Loss{What: what, Why: "the appliance's reply lacks its controller's logical drives. Refresh the profile in OneView"})
			}
		}
	}
	return losses
}

// Losses lists the local data that is destroyed when a profile goes from before,
// which is nil for a new one, to after. Where no source says what an appliance
// keeps, it assumes the worst.
func Losses(before, after jsondoc.Object, renamed []mapper.Rename, notes lifecycle.Notes) []lifecycle.Loss {
	c := comparison{before: disks{before, notes[attachedNote]}, after: disks{profile: after}, renamed: renamed}
	for _, controller := range controllersOf(before) {
		if c.before.assigned() {
			c.compareController(controller)
		}
	}
	for _, controller := range controllersOf(after) {
		unlisted := controllerIn(before, slotOf(controller)) == nil || c.moves()
		if controller.Bool("initialize") && before != nil && c.after.assigned() && unlisted {
			c.losses = append(c.losses, lifecycle.Loss{What: describeController(controller), Why: "initialize wipes them"})
		}
	}
	for _, jbod := range jbodsOf(before) {
		if why := c.jbodFate(jbod); why != "" && c.before.exists(jbod) {
			c.losses = append(c.losses, lifecycle.Loss{What: c.before.describeJBOD(jbod), Why: why, Held: !c.before.borrowed(jbod)})
		}
	}
	for _, jbod := range jbodsOf(after) {
		if why := c.after.attachmentFate(jbod); why != "" && isAttaching(jbod, before) {
			c.losses = append(c.losses, lifecycle.Loss{What: "whatever is on JBOD " + uriOf(jbod), Why: why})
		}
	}
	return c.losses
}

// attachmentFate says why attaching a JBOD puts its data at stake, if it does.
func (d disks) attachmentFate(jbod jsondoc.Object) string {
	switch {
	case d.driveOn(jbod) != nil:
		return "a logical drive is built on it"
	case controllerIn(d.profile, slotOf(jbod)).Bool("initialize"):
		return "initialize wipes its controller"
	case !jbod.Bool("persistent"):
		return "it is attached with persistent = false, and will go with the profile"
	}
	return ""
}

type comparison struct {
	before, after disks
	renamed       []mapper.Rename
	losses        []lifecycle.Loss
}

func (c *comparison) moves() bool {
	return c.before.profile.String("serverHardwareUri") != c.after.profile.String("serverHardwareUri")
}

// controllerFate says why a controller loses all that is on it, if it does.
func (c *comparison) controllerFate(slot string) string {
	was, is := controllerIn(c.before.profile, slot), controllerIn(c.after.profile, slot)
	switch {
	case is.Bool("initialize"):
		return "initialize wipes its controller"
	case was == nil:
		return ""
	case is == nil:
		return "its controller is removed"
	case was.String("mode") != is.String("mode"):
		return fmt.Sprintf("the controller's mode changes from %q to %q", was.String("mode"), is.String("mode"))
	}
	return ""
}

func (c *comparison) compareController(was jsondoc.Object) {
	is, fate := controllerIn(c.after.profile, slotOf(was)), c.controllerFate(slotOf(was))
	switch {
	case !c.moves() || fate != "":
	case !c.after.assigned():
		fate = "the profile leaves its server"
	case !is.Bool("importConfiguration"):
		fate = "the profile moves to another server, and the controller has no import_configuration"
	}
	if fate != "" && c.before.bare(was) {
		c.losses = append(c.losses, lifecycle.Loss{What: describeController(was), Why: fate, Held: true})
	}
	for _, drive := range drivesOf(was) {
		if why := cmp.Or(fate, driveFate(drive, c.successor(is, drive))); why != "" && !onJBOD(drive) {
			c.losses = append(c.losses, lifecycle.Loss{What: describeDrive(was, drive), Why: why, Held: true})
		}
	}
}

// successor finds a logical drive inside the server again, under any new name.
func (c *comparison) successor(controller, drive jsondoc.Object) jsondoc.Object {
	name := drive.String("name")
	for _, rename := range c.renamed {
		if slotOf(rename.Parent) == slotOf(controller) && rename.From == drive.String("name") {
			name = rename.To
		}
	}
	return driveNamed(controller, name)
}

func driveFate(was, is jsondoc.Object) string {
	if is == nil {
		return "it is removed"
	}
	if changed := differences(was, is, driveLayout); len(changed) > 0 {
		return "it is rebuilt to change " + strings.Join(changed, " and ")
	}
	return ""
}

func (c *comparison) jbodFate(was jsondoc.Object) string {
	is := c.after.jbodWithURI(uriOf(was))
	sameID := jbodWithID(c.after.profile, was.Int("id"))
	switch {
	case is == nil && c.before.borrowed(was):
		return ""
	case is == nil && sameID != nil && uriOf(sameID) == "" && uriOf(was) == "":
		return c.unidentifiedFate()
	case is == nil && sameID != nil && uriOf(sameID) == "":
		return "a new JBOD takes its place, to change " + cmp.Or(strings.Join(jbodDifferences(was, sameID), " and "), "it")
	case is == nil && was.Bool("persistent"):
		return "it is removed, and left on the appliance with nothing in Terraform to track it"
	case is == nil:
		return "it is removed"
	case was.Bool("persistent") && !is.Bool("persistent"):
		return "it stops being persistent, and will go with the profile"
	case c.before.assigned() && !c.after.assigned() && !c.before.borrowed(was):
		return "the profile leaves its server"
	case slotOf(was) != slotOf(is):
		return "it moves to another controller"
	}
	if fate := c.controllerFate(slotOf(was)); fate != "" {
		return fate
	}
	switch built, building := c.before.driveOn(was), c.after.driveOn(is); {
	case built == nil && building != nil:
		return "a logical drive is built on it"
	case built != nil && building == nil:
		return "its logical drive is removed"
	case built != nil && driveFate(built, building) != "":
		return "its logical drive is rebuilt"
	}
	return ""
}

// unidentifiedFate is for a JBOD whose URI the reply lacks. Sent back like that,
// it would be a request for a new one.
func (c *comparison) unidentifiedFate() string {
	if c.before.profile.Equal(c.after.profile) {
		return ""
	}
	return "the appliance's reply lacks its URI, so a new JBOD would take its place. Refresh the profile in OneView"
}
