package profile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/oneview"
)

// inheritedSection is a section of a template that its profiles take.
type inheritedSection struct {
	key, block string
	// flag says whether OneView manages the section. Local storage has none.
	flag string
}

var inheritedSections = []inheritedSection{
	{"bootMode", "boot_mode", "manageMode"},
	{"boot", "boot", "manageBoot"},
	{"bios", "bios_option", "manageBios"},
	{"firmware", "firmware", "manageFirmware"},
	{"connectionSettings", "connection_settings", "manageConnections"},
	{"localStorage", "local_storage", ""},
	{"sanStorage", "san_storage", "manageSanStorage"},
	{iloSection, "management_processor", "manageMp"},
}

// These are the template's top-level values, with their arguments: those that
// a profile takes, and those that only a new profile does.
var (
	inheritedValues = map[string]string{"affinity": "affinity", "hideUnusedFlexNics": "hide_unused_flex_nics"}
	initialValues   = map[string]string{
		"serverHardwareTypeUri": "server_hardware_type", "enclosureGroupUri": "enclosure_group",
		"macType": "mac_type", "wwnType": "wwn_type", "serialNumberType": "serial_number_type",
	}
)

// inheritedList describes the elements of a list, which are taken one by one.
type inheritedList struct {
	// keys identify an element. The first that two elements both have decides.
	keys []string
	// fixed has the values that cannot change in place, with their arguments. Noun names such an element.
	fixed map[string]string
	noun  string
}

var inheritedLists = map[string]inheritedList{
	"connections": {[]string{"id", "name"}, map[string]string{"functionType": "function_type"}, "connection"},
	"controllers": {[]string{"deviceSlot"}, map[string]string{"mode": "mode", "family": "family"}, "controller"},
	"logicalDrives": {[]string{"sasLogicalJBODId", "name"}, map[string]string{
		"raidLevel": "raid_level", "numPhysicalDrives": "num_physical_drives",
		"numSpareDrives": "num_spare_drives", "driveTechnology": "drive_technology",
	}, "logical drive"},
	"sasLogicalJBODs": {[]string{"id", "sasLogicalJBODUri", "name"}, map[string]string{
		"numPhysicalDrives": "num_physical_drive", "driveTechnology": "drive_technology", "deviceSlot": "device_slot",
		"driveMinSizeGB": "drive_min_size_gb", "driveMaxSizeGB": "drive_max_size_gb", "eraseData": "erase_data",
	}, "JBOD"},
	"volumeAttachments":      {keys: []string{"id", "volumeUri"}},
	"storagePaths":           {keys: []string{"connectionId"}},
	"overriddenSettings":     {keys: []string{"id"}},
	"mpSettings":             {keys: []string{"settingType"}},
	"localAccounts":          {keys: []string{"userName"}},
	"directoryGroupAccounts": {keys: []string{"groupDN"}},
}

var (
	templateOnlyKeys = []string{"complianceControl", "manageConnections"}
	// uninheritedKeys are one-off orders, and what the appliance keeps for each profile.
	uninheritedKeys = append(strings.Fields(`initialize importConfiguration volume associatedTemplateAttachmentId
		reapplyState consistencyState state status sanSystemCredentials sasLogicalJBODUri driveNumber
		macType wwpnType mac wwnn wwpn managed networkName`), templateOnlyKeys...)
	// clearedKeys are unset in a profile if they are in its template. Any other value
	// that a template leaves open may be one that the appliance has assigned.
	clearedKeys = strings.Fields("lagName pxeBootPolicy bootVlanId ethernetBootType bootVolumeSource patchLevel")
	// decidedBy has the sibling from which a value follows, if the profile declares that.
	decidedBy = map[string]string{
		"pxeBootPolicy": "mode", "ethernetBootType": "priority", "bootVolumeSource": "priority", "lunType": "lun",
		"patchLevel": "firmwareBaselineUri",
	}
)

// ownValues is a part of a profile's resource, in three versions, as documents.
type ownValues struct {
	declared jsondoc.Object
	// held is from state, which knows an element's id and former name.
	held jsondoc.Object
	// secrets also has the write-only secrets that are not sent again.
	secrets jsondoc.Object
}

func (o ownValues) child(key string) ownValues {
	return ownValues{o.declared.Object(key), o.held.Object(key), o.secrets.Object(key)}
}

func (o ownValues) decides(key string) bool { return isSet(o.declared[decidedBy[key]]) }

func (o ownValues) element(key string, like jsondoc.Object) ownValues {
	find := func(parent jsondoc.Object) jsondoc.Object { return inheritedLists[key].find(parent.Objects(key), like) }
	return ownValues{find(o.declared), find(o.held), find(o.secrets)}
}

func (l inheritedList) find(elements []jsondoc.Object, like jsondoc.Object) jsondoc.Object {
	if i := slices.IndexFunc(elements, func(e jsondoc.Object) bool { return l.same(e, like) }); i >= 0 {
		return elements[i]
	}
	return nil
}

func (l inheritedList) same(a, b jsondoc.Object) bool {
	for _, key := range l.keys {
		if isSet(a[key]) && isSet(b[key]) {
			return canonical(a[key]) == canonical(b[key])
		}
	}
	return false
}

func isSet(value jsondoc.Value) bool {
	return filled(value) && value != false && value != jsondoc.Int(0)
}

// inheritance is a profile once it has taken its template's settings.
type inheritance struct {
	doc jsondoc.Object
	// skipped says which of them it cannot take.
	skipped []string
	// secretChanged is true if a secret that the appliance shows has another value.
	secretChanged bool
}

// inherit gives a profile its template's settings, for its own values to be laid over.
// It keeps the elements that are the profile's own, and all that the appliance has assigned.
// The plan and the apply both call it, and it reads nothing else.
func inherit(profile, template jsondoc.Object, own ownValues) inheritance {
	h := heir{inheritance: inheritance{doc: profile.Clone()}}
	h.assigned = profile.String("serverHardwareUri") != "" || profile.String("enclosureUri") != ""
	template = template.Clone()
	for key := range inheritedValues {
		if template[key] != nil {
			h.doc[key] = template[key]
		}
	}
	for key, argument := range initialValues {
		wanted, has := template.String(key), profile.String(key)
		if wanted != "" && wanted != has && has != userDefined && own.declared[key] == nil {
			h.skipped = append(h.skipped, argument+", which only a new profile takes")
		}
	}
	for _, s := range inheritedSections {
		if s.binds(template, own) {
			h.section, h.control = s.key, controlOf(template.Object(s.key))
			h.takeValue(h.doc, template, s.key, own)
		}
	}
	slices.Sort(h.skipped)
	return h.inheritance
}

func controlOf(section jsondoc.Object) oneview.Control {
	return oneview.Control(section.String("complianceControl"))
}

// binds reports whether the template decides a section of the profile.
func (s inheritedSection) binds(template jsondoc.Object, own ownValues) bool {
	section := template.Object(s.key)
	switch {
	case controlOf(section).Unchecked():
		return false
	case s.flag == "":
		return filled(section["controllers"]) || filled(section["sasLogicalJBODs"])
	}
	return section.Bool(s.flag) && own.declared.Object(s.key)[s.flag] != false
}

// heir is an inheritance under way.
type heir struct {
	inheritance
	assigned bool
	// section is the one that is being taken, and control how it binds.
	section string
	control oneview.Control
}

func (h *heir) takeObject(has, wanted jsondoc.Object, own ownValues) {
	for key := range has {
		if wanted[key] == nil && has[key] != nil && h.clears(key, wanted) && !own.decides(key) {
			has[key] = nil
		}
	}
	for key := range wanted {
		if wanted[key] != nil && !slices.Contains(uninheritedKeys, key) {
			h.takeValue(has, wanted, key, own)
		}
	}
}

// clears reports whether a value goes because the template has none.
func (h *heir) clears(key string, wanted jsondoc.Object) bool {
	switch {
	case key == "firmwareScheduleDateTime":
		return wanted.String("firmwareActivationType") != "Scheduled"
	case h.section == iloSection && wanted["directoryAuthentication"] != nil:
		// The kind of authentication decides which other arguments are allowed.
		return !jsondoc.IsSecretKey(key)
	}
	return slices.Contains(clearedKeys, key)
}

func (h *heir) takeValue(has, wanted jsondoc.Object, key string, own ownValues) {
	_, isList := inheritedLists[key]
	switch {
	case isList:
		h.takeList(has, wanted, key, own)
	case wanted.Object(key) != nil:
		child := jsondoc.Object{}
		maps.Copy(child, has.Object(key))
		h.takeObject(child, wanted.Object(key), own.child(key))
		if len(child) > 0 {
			has[key] = child
		}
	case jsondoc.IsSecretKey(key):
		if own.secrets[key] == nil && filled(wanted[key]) {
			replaced := has.String(key) != "" && has.String(key) != wanted.String(key)
			h.secretChanged = h.secretChanged || replaced
			has[key] = wanted[key]
		}
	case !keepsValue(has, wanted, key, own):
		has[key] = wanted[key]
	}
}

func keepsValue(has, wanted jsondoc.Object, key string, own ownValues) bool {
	switch {
	case key == "portId":
		return own.declared[key] != nil || isOnPort(wanted.String(key), has.String(key))
	case (key == "lunType" || key == "patchLevel") && own.decides(key):
		return true
	case key == "targets" && !filled(wanted[key]):
		return true // The appliance picks them.
	case has[key] == nil:
		return !filled(wanted[key])
	}
	return canonical(has[key]) == canonical(wanted[key])
}

func (h *heir) takeList(has, wanted jsondoc.Object, key string, own ownValues) {
	list, offered := inheritedLists[key], wanted.Objects(key)
	var elements []jsondoc.Object
	for _, element := range has.Objects(key) {
		i := slices.IndexFunc(offered, func(other jsondoc.Object) bool { return list.same(element, other) })
		ours := own.element(key, element)
		if i >= 0 {
			h.takeElement(list, element, offered[i], ours)
			offered = slices.Delete(offered, i, i+1)
		}
		if i >= 0 || h.keepsExtra(element, ours) {
			elements = append(elements, element)
		}
	}
	if len(offered) > 0 || len(elements) < len(has.Objects(key)) {
		has.SetObjects(key, append(elements, offered...))
	}
}

// keepsExtra reports whether an element stays although the template lacks it.
func (h *heir) keepsExtra(element jsondoc.Object, own ownValues) bool {
	isOwn := own.declared != nil || own.held != nil || own.secrets != nil
	// HPE's help says that an extra connection on no port is not out of line.
	return isOwn || h.control.KeepsExtras() || element.String("portId") == "None"
}

// takeElement leaves an element as it is if it would have to be made again.
func (h *heir) takeElement(list inheritedList, has, wanted jsondoc.Object, own ownValues) {
	if own.declared.Bool("importConfiguration") {
		return // Its drives are the server's, and never were the template's.
	}
	var fixed []string
	for key, argument := range list.fixed {
		differs := canonical(has[key]) != canonical(wanted[key])
		unsaid := wanted[key] == nil || own.declared[key] != nil
		bothZero := !isSet(has[key]) && !isSet(wanted[key])
		if differs && !unsaid && !bothZero {
			fixed = append(fixed, argument)
		}
	}
	exists := h.assigned || h.section != "localStorage" || has["sasLogicalJBODUri"] != nil
	if len(fixed) == 0 || !exists {
		h.takeObject(has, wanted, own)
		return
	}
	slices.Sort(fixed)
	name := cmp.Or(has.String("name"), has.String("deviceSlot"), canonical(has[list.keys[0]]))
	const text = "%s %q, whose %s cannot change in place"
	h.skipped = append(h.skipped, fmt.Sprintf(text, list.noun, name, strings.Join(fixed, " and ")))
}

// offeredBy is the new profile of a template that the appliance does not have yet.
func offeredBy(template jsondoc.Object) jsondoc.Object {
	profile, template := jsondoc.Object{}, template.Clone()
	for _, values := range []map[string]string{inheritedValues, initialValues} {
		for key := range values {
			profile[key] = template[key]
		}
	}
	if !template.Object("connectionSettings").Bool("manageConnections") {
		delete(template, "connectionSettings")
	}
	for _, s := range inheritedSections {
		for _, key := range templateOnlyKeys {
			delete(template.Object(s.key), key)
		}
		profile[s.key] = template[s.key]
	}
	return profile
}
