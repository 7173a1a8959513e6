package profiles

import (
	"fmt"
	"slices"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
	"terraform-provider-oneview/internal/simulator/view"
)

// comparison holds a profile against its template.
type comparison struct {
	// conformed is the profile after the automatic updates.
	conformed         core.Object
	automatic, manual []string

	template, offered core.Object
	// manualStorage is the switch ManualStorageUpdates.
	manualStorage bool
}

var manageFlags = map[string]string{
	"bootMode": "manageMode", "boot": "manageBoot", "bios": "manageBios", "firmware": "manageFirmware",
	"connectionSettings": "manageConnections", "sanStorage": "manageSanStorage", "managementProcessor": "manageMp",
}

func (s *Family) compare(profile core.Object) *comparison {
	c := &comparison{conformed: profile.Clone(), template: s.Linked(profile, "serverProfileTemplateUri")}
	if c.template == nil {
		return c
	}
	c.offered, c.manualStorage = newProfile(c.template), s.Switches.ManualStorageUpdates
	if c.isApplied() {
		for _, controller := range view.ControllersOf(c.conformed) {
			controller["initialize"] = false
		}
	}
	for _, key := range []string{"serverHardwareTypeUri", "enclosureGroupUri", "macType", "wwnType", "serialNumberType"} {
		if !core.Alike(profile[key], c.offered[key]) {
			c.addManualUpdate("Change %s to %s.", key, core.Encode(c.offered[key]))
		}
	}
	c.conformed.Set(c.offered.Pick("affinity", "hideUnusedFlexNics"))
	for _, name := range sectionNames {
		if c.governs(name) {
			c.conformSection(name)
		}
	}
	for _, key := range append([]string{"affinity", "hideUnusedFlexNics"}, sectionNames...) {
		if !core.Alike(profile[key], c.conformed[key]) {
			c.automatic = append(c.automatic, fmt.Sprintf("Change %s to match the template.", key))
		}
	}
	return c
}

func (c *comparison) isApplied() bool { return c.conformed.Has("serverHardwareUri") }

func (c *comparison) addManualUpdate(format string, args ...any) {
	c.manual = append(c.manual, fmt.Sprintf(format, args...))
}

// governs reports whether the template manages a section and has it checked.
func (c *comparison) governs(name string) bool {
	section := c.template.Child(name)
	if section.Text("complianceControl") == "Unchecked" {
		return false
	}
	if name == "localStorage" {
		return len(view.ControllersOf(c.template))+len(view.JBODsOf(c.template)) > 0
	}
	return section.Flag(manageFlags[name])
}

func (c *comparison) conformSection(name string) {
	section, offered := c.conformed.Ensure(name), c.offered.Child(name)
	lists := listMerge{keepsExtras: c.template.Child(name).Text("complianceControl") == "CheckedMinimum"}
	switch name {
	case "connectionSettings":
		lists.merge(section, offered, "connections", keyOf("id"), c.conformConnection)
	case "localStorage":
		defer c.leaveStorageToUser(section.Clone())
		lists.merge(section, offered, "sasLogicalJBODs", keyOf("id"), c.conformJBOD)
		lists.merge(section, offered, "controllers", keyOf("deviceSlot"), func(controller, want core.Object) {
			c.conformController(controller, want)
			lists.merge(controller, want, "logicalDrives", keyOf("name", "sasLogicalJBODId"), c.conformLogicalDrive)
		})
	case "sanStorage":
		section.Set(offered.Pick("manageSanStorage", "hostOSType"))
		lists.merge(section, offered, "volumeAttachments", keyOf("id"), conformAttachment)
	default:
		if !core.Alike(section, offered) {
			c.conformed.Set(core.Object{name: offered})
		}
	}
}

// leaveStorageToUser takes the update of local storage back, if that is manual.
func (c *comparison) leaveStorageToUser(before core.Object) {
	if c.manualStorage && c.isApplied() && !core.Alike(before, c.conformed["localStorage"]) {
		c.conformed.Set(core.Object{"localStorage": before})
		c.addManualUpdate("Change the local storage to match the template.")
	}
}

type listMerge struct{ keepsExtras bool }

func keyOf(keys ...string) func(core.Object) string {
	return func(item core.Object) string { return string(core.Encode(item.Pick(keys...))) }
}

// merge makes the list of section follow that of offered, pairing items by key.
func (m listMerge) merge(
	section, offered core.Object, list string, key func(core.Object) string, conform func(item, want core.Object),
) {
	wanted := offered.Objects(list)
	merged := []core.Object{}
	for _, item := range section.Objects(list) {
		i := slices.IndexFunc(wanted, func(want core.Object) bool { return key(want) == key(item) })
		if i >= 0 {
			conform(item, wanted[i])
			wanted = slices.Delete(wanted, i, i+1)
		} else if !m.keepsExtras {
			continue
		}
		merged = append(merged, item)
	}
	section.Set(core.Object{list: append(merged, wanted...)})
}

func (c *comparison) conformConnection(connection, want core.Object) {
	if connection.Text("functionType") != want.Text("functionType") {
		c.addManualUpdate("Delete connection %d and add it again as %s.", want.Number("id"), want.Text("functionType"))
		return
	}
	connection.Set(want.Pick("name", "networkUri", "requestedMbps", "requestedVFs", "lagName", "isolatedTrunk", "boot"))
	if want.Text("portId") != "Auto" {
		connection["portId"] = want["portId"]
	}
}

// conformFixed sets keys that cannot change once applied, and asks for a manual update if they are.
func (c *comparison) conformFixed(item, want core.Object, what string, keys ...string) {
	if !c.isApplied() {
		item.Set(want.Pick(keys...))
	} else if !core.Alike(item.Pick(keys...), want.Pick(keys...)) {
		c.addManualUpdate("Delete %s and add it again as in the template, which erases its data.", what)
	}
}

func (c *comparison) conformJBOD(entry, want core.Object) {
	entry.Set(want.Pick("name", "persistent"))
	c.conformFixed(entry, want, fmt.Sprintf("the logical JBOD %q", want.Name()), "numPhysicalDrives", "driveTechnology")
}

func (c *comparison) conformController(controller, want core.Object) {
	controller.Set(want.Pick("driveWriteCache", "predictiveSpareRebuild"))
	c.conformFixed(controller, want, "the controller in "+want.Text("deviceSlot"), "mode")
	if want.Has("family") {
		c.conformFixed(controller, want, "the controller in "+want.Text("deviceSlot"), "family")
	}
}

func (c *comparison) conformLogicalDrive(logicalDrive, want core.Object) {
	logicalDrive.Set(want.Pick("bootable", "accelerator"))
	for _, key := range cachePolicies {
		if want.Has(key) {
			logicalDrive[key] = want[key]
		}
	}
	what := fmt.Sprintf("the logical drive %q", want.Name())
	if view.IsOnJBOD(want) {
		what = fmt.Sprintf("the logical drive on the logical JBOD %d", want.Number("sasLogicalJBODId"))
	}
	c.conformFixed(logicalDrive, want, what, arrayGeometry...)
}

func conformAttachment(attachment, want core.Object) {
	attachment.Set(want.Pick("lunType", "bootVolumePriority", "storagePaths"))
	for _, key := range []string{"lun", "volumeUri"} {
		if want.Has(key) {
			attachment[key] = want[key]
		}
	}
}

func (s *Family) complianceOf(profile core.Object) string {
	c := s.compare(profile)
	switch {
	case c.template == nil:
		return "Unknown"
	case len(c.automatic)+len(c.manual) > 0:
		return "NonCompliant"
	}
	return "Compliant"
}

func (s *Family) review(profile core.Object) {
	compliance := s.complianceOf(profile)
	if compliance != profile.Text("templateCompliance") {
		s.Change(profile.URI(), core.Object{"templateCompliance": compliance})
	}
}

func (s *Family) reviewProfilesOf(templateURI string) {
	for _, profile := range s.Members(rest.ProfilesPath) {
		if profile.Text("serverProfileTemplateUri") == templateURI {
			s.review(profile)
		}
	}
}

func (s *Family) previewCompliance(c *core.Call) (core.Reply, error) {
	if err := s.checkLinked(c.Doc); err != nil {
		return core.Reply{}, err
	}
	compared := s.compare(c.Doc)
	return core.ReplyOK(core.Object{
		"type":             "ServerProfileCompliancePreviewV1",
		"isOnlineUpdate":   len(s.newDraft(c.Doc, compared.conformed).offlineChanges(c.Doc)) == 0,
		"automaticUpdates": core.Plain(compared.automatic), "manualUpdates": core.Plain(compared.manual),
	})
}

// reviewEdit follows an edit from outside, unless that set the compliance itself.
func (s *Family) reviewEdit(uri string, old, doc core.Object) {
	switch core.CollectionOf(uri) {
	case rest.TemplatesPath:
		s.reviewProfilesOf(uri)
	case rest.ProfilesPath:
		if doc.Text("templateCompliance") == old.Text("templateCompliance") {
			s.review(s.Docs[uri])
		}
	}
}
