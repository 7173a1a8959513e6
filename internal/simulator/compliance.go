package simulator

import (
	"fmt"
	"slices"
	"strings"
)

// bookkeeping is the keys that say nothing about how a server is configured, or that cannot be compared.
var bookkeeping = strings.Fields("reapplyState consistencyState status state driveNumber initialize importConfiguration password")

// alike compares two settings. It ignores bookkeeping, whatever is unset, and the order of lists of objects.
func alike(a, b any) bool { return canonical(plain(a)) == canonical(plain(b)) }

func canonical(value any) string {
	var parts []string
	switch v := value.(type) {
	case Document:
		for key, item := range v {
			if part := canonical(item); part != "" && !slices.Contains(bookkeeping, key) {
				parts = append(parts, key+":"+part)
			}
		}
		slices.Sort(parts)
	case []any:
		for _, item := range v {
			parts = append(parts, canonical(item))
		}
		if len(asObjects(v)) > 0 {
			slices.Sort(parts)
		}
	default:
		if text := scalar(v); text != "" {
			return fmt.Sprintf("%q", text)
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return "(" + strings.Join(parts, ",") + ")"
}

// comparison holds a profile against its template.
type comparison struct {
	// conformed is the profile after the automatic updates.
	conformed         object
	automatic, manual []string

	template, offered object
}

var manageFlags = map[string]string{
	"bootMode": "manageMode", "boot": "manageBoot", "bios": "manageBios", "firmware": "manageFirmware",
	"connectionSettings": "manageConnections", "sanStorage": "manageSanStorage", "managementProcessor": "manageMp",
}

func (s *Simulator) compare(profile object) *comparison {
	c := &comparison{conformed: profile.clone(), template: s.linked(profile, "serverProfileTemplateUri")}
	if c.template == nil {
		return c
	}
	c.offered = newProfile(c.template)
	if c.isApplied() {
		for _, controller := range controllersOf(c.conformed) {
			controller["initialize"] = false
		}
	}
	for _, key := range []string{"serverHardwareTypeUri", "enclosureGroupUri", "macType", "wwnType", "serialNumberType"} {
		if !alike(profile[key], c.offered[key]) {
			c.needsHand("Change %s to %s.", key, encode(c.offered[key]))
		}
	}
	c.conformed.set(c.offered.pick("affinity", "hideUnusedFlexNics"))
	for _, name := range sectionNames {
		if c.governs(name) {
			c.conformSection(name)
		}
	}
	for _, key := range append([]string{"affinity", "hideUnusedFlexNics"}, sectionNames...) {
		if !alike(profile[key], c.conformed[key]) {
			c.automatic = append(c.automatic, fmt.Sprintf("Change %s to match the template.", key))
		}
	}
	return c
}

func (c *comparison) isApplied() bool { return c.conformed.has("serverHardwareUri") }

func (c *comparison) needsHand(format string, args ...any) {
	c.manual = append(c.manual, fmt.Sprintf(format, args...))
}

// governs reports whether the template manages a section and has it checked.
func (c *comparison) governs(name string) bool {
	section := c.template.child(name)
	if section.text("complianceControl") == "Unchecked" {
		return false
	}
	if name == "localStorage" {
		return len(controllersOf(c.template))+len(jbodsOf(c.template)) > 0
	}
	return section.flag(manageFlags[name])
}

func (c *comparison) conformSection(name string) {
	section, offered := c.conformed.ensure(name), c.offered.child(name)
	lists := listMerge{keepsExtras: c.template.child(name).text("complianceControl") == "CheckedMinimum"}
	switch name {
	case "connectionSettings":
		lists.merge(section, offered, "connections", keyOf("id"), c.conformConnection)
	case "localStorage":
		lists.merge(section, offered, "sasLogicalJBODs", keyOf("id"), c.conformJBOD)
		lists.merge(section, offered, "controllers", keyOf("deviceSlot"), func(controller, want object) {
			c.conformController(controller, want)
			lists.merge(controller, want, "logicalDrives", keyOf("name", "sasLogicalJBODId"), c.conformLogicalDrive)
		})
	case "sanStorage":
		section.set(offered.pick("manageSanStorage", "hostOSType"))
		lists.merge(section, offered, "volumeAttachments", keyOf("id"), conformAttachment)
	default:
		if !alike(section, offered) {
			c.conformed.set(object{name: offered})
		}
	}
}

type listMerge struct{ keepsExtras bool }

func keyOf(keys ...string) func(object) string {
	return func(item object) string { return string(encode(item.pick(keys...))) }
}

// merge makes the list of section follow that of offered, pairing items by key.
func (m listMerge) merge(section, offered object, list string, key func(object) string, conform func(item, want object)) {
	wanted := offered.objects(list)
	merged := []object{}
	for _, item := range section.objects(list) {
		if i := slices.IndexFunc(wanted, func(want object) bool { return key(want) == key(item) }); i >= 0 {
			conform(item, wanted[i])
			wanted = slices.Delete(wanted, i, i+1)
		} else if !m.keepsExtras {
			continue
		}
		merged = append(merged, item)
	}
	section.set(object{list: append(merged, wanted...)})
}

func (c *comparison) conformConnection(connection, want object) {
	if connection.text("functionType") != want.text("functionType") {
		c.needsHand("Delete connection %d and add it again as %s.", want.number("id"), want.text("functionType"))
		return
	}
	connection.set(want.pick("name", "networkUri", "requestedMbps", "requestedVFs", "lagName", "isolatedTrunk", "boot"))
	if want.text("portId") != "Auto" {
		connection["portId"] = want["portId"]
	}
}

// conformFixed sets keys that cannot change once applied, and asks for a hand if they are.
func (c *comparison) conformFixed(item, want object, what string, keys ...string) {
	if !c.isApplied() {
		item.set(want.pick(keys...))
	} else if !alike(item.pick(keys...), want.pick(keys...)) {
		c.needsHand("Delete %s and add it again as in the template, which erases its data.", what)
	}
}

func (c *comparison) conformJBOD(entry, want object) {
	entry.set(want.pick("name", "persistent"))
	c.conformFixed(entry, want, fmt.Sprintf("the logical JBOD %q", want.name()), "numPhysicalDrives", "driveTechnology")
}

func (c *comparison) conformController(controller, want object) {
	controller.set(want.pick("driveWriteCache", "predictiveSpareRebuild"))
	c.conformFixed(controller, want, "the controller in "+want.text("deviceSlot"), "mode")
}

func (c *comparison) conformLogicalDrive(logicalDrive, want object) {
	logicalDrive.set(want.pick("bootable", "accelerator"))
	what := fmt.Sprintf("the logical drive %q", want.name())
	if isOnJBOD(want) {
		what = fmt.Sprintf("the logical drive on the logical JBOD %d", want.number("sasLogicalJBODId"))
	}
	c.conformFixed(logicalDrive, want, what, arrayGeometry...)
}

func conformAttachment(attachment, want object) {
	attachment.set(want.pick("lunType", "bootVolumePriority", "storagePaths"))
	for _, key := range []string{"lun", "volumeUri"} {
		if want.has(key) {
			attachment[key] = want[key]
		}
	}
}

func (s *Simulator) complianceOf(profile object) string {
	switch c := s.compare(profile); {
	case c.template == nil:
		return "Unknown"
	case len(c.automatic)+len(c.manual) > 0:
		return "NonCompliant"
	}
	return "Compliant"
}

func (s *Simulator) review(profile object) {
	if compliance := s.complianceOf(profile); compliance != profile.text("templateCompliance") {
		s.change(profile.uri(), object{"templateCompliance": compliance})
	}
}

func (s *Simulator) reviewProfilesOf(templateURI string) {
	for _, profile := range s.members(ProfilesPath) {
		if profile.text("serverProfileTemplateUri") == templateURI {
			s.review(profile)
		}
	}
}

func (s *Simulator) previewCompliance(c *call) (reply, error) {
	if err := s.checkLinked(c.doc); err != nil {
		return reply{}, err
	}
	compared := s.compare(c.doc)
	return replyOK(object{
		"type":             "ServerProfileCompliancePreviewV1",
		"isOnlineUpdate":   len(s.newDraft(c.doc, compared.conformed).offlineChanges(c.doc)) == 0,
		"automaticUpdates": plain(compared.automatic), "manualUpdates": plain(compared.manual),
	})
}
