package profile

import (
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

// complete derives what the appliance needs and the user need not say. It only
// touches what differs from base, so that it never causes a write by itself.
func (v variant) complete(req lifecycle.Request, before jsondoc.Object, declared *settings) {
	doc, base := req.Doc, req.Base
	for _, s := range v.sections(declared) {
		s.complete(doc.Object(s.key), base.Object(s.key))
	}
	if mode := doc.Object("bootMode"); mode.String("mode") == "BIOS" && base.Object("bootMode").String("mode") != "BIOS" {
		delete(mode, "pxeBootPolicy")
	}
	completeFirmware(doc.Object("firmware"), base.Object("firmware"), before.Object("firmware"), declared.Firmware.Get())
	completeILO(doc, base, declared.ILO.Get().Settings.Get())
	for _, connection := range connectionsOf(doc) {
		completeConnection(connection, withID(connectionsOf(base), connection))
	}
	for _, attachment := range attachmentsOf(doc) {
		completeAttachment(attachment, withID(attachmentsOf(base), attachment))
	}
}

// section ties a manage flag to the values that need it.
type section struct {
	key, flag string
	declared  types.Bool
	// needs are the values that turn the flag on when they are set. Those in
	// clears are refused while it is off, and those in lists are sent while it is on.
	needs, clears, lists []string
}

func (v variant) sections(declared *settings) []section {
	words := strings.Fields
	sections := []section{{
		key: "boot", flag: "manageBoot", declared: declared.Boot.Get().Manage,
		needs: words("order"), clears: words("order"), lists: words("order"),
	}, {
		key: "bootMode", flag: "manageMode", declared: declared.BootMode.Get().Manage,
		needs: words("mode"), clears: words("mode pxeBootPolicy secureBoot"),
	}, {
		key: "bios", flag: "manageBios", declared: declared.BIOS.Get().Manage,
		needs: words("overriddenSettings"), lists: words("overriddenSettings"),
	}, {
		key: "firmware", flag: "manageFirmware", declared: declared.Firmware.Get().Manage,
		needs: words("firmwareBaselineUri"),
		clears: words("firmwareBaselineUri firmwareInstallType firmwareActivationType firmwareScheduleDateTime " +
			"installationPolicy patchLevel firmwareInstallAction sdFlexIoFwBaselineUri updateSppId"),
	}, {
		key: "sanStorage", flag: "manageSanStorage", declared: declared.SANStorage.Get().Manage,
		needs: words("hostOSType volumeAttachments"), clears: words("hostOSType"), lists: words("volumeAttachments"),
	}, {
		key: iloSection, flag: "manageMp", declared: declared.ILO.Get().Manage,
		needs: words("mpSettings"), lists: words("mpSettings"),
	}}
	if v.template {
		sections = append(sections, section{
			key: "connectionSettings", flag: "manageConnections", declared: declared.Connections.Get().Manage,
			needs: words("connections"), lists: words("connections"),
		})
	}
	return sections
}

func (s section) complete(doc, base jsondoc.Object) {
	switch {
	case doc == nil || doc.Bool(s.flag) || doc.Equal(base):
	case s.declared.IsNull() && slices.ContainsFunc(s.needs, func(key string) bool { return filled(doc[key]) }):
		doc[s.flag] = true
	case base.Bool(s.flag):
		drop(doc, s.clears...)
	}
	if doc.Bool(s.flag) && !base.Bool(s.flag) {
		addLists(doc, s.lists...)
	}
}

func addLists(doc jsondoc.Object, keys ...string) {
	for _, key := range keys {
		if doc[key] == nil {
			doc[key] = jsondoc.Array{}
		}
	}
}

func drop(doc jsondoc.Object, keys ...string) {
	for _, key := range keys {
		delete(doc, key)
	}
}

// leftovers are JSON keys that belonged to an earlier choice, each with what is declared for it.
type leftovers map[string]attr.Value

func dropUndeclared(doc jsondoc.Object, keys leftovers) {
	for key, declared := range keys {
		if declared.IsNull() {
			delete(doc, key)
		}
	}
}

func filled(value jsondoc.Value) bool {
	if array, ok := value.(jsondoc.Array); ok {
		return len(array) > 0
	}
	return value != nil && value != ""
}

func connectionsOf(doc jsondoc.Object) []jsondoc.Object {
	return doc.Object("connectionSettings").Objects("connections")
}

func attachmentsOf(doc jsondoc.Object) []jsondoc.Object {
	return doc.Object("sanStorage").Objects("volumeAttachments")
}

// withID returns the element that has the same id as like, or nil.
func withID(elements []jsondoc.Object, like jsondoc.Object) jsondoc.Object {
	i := slices.IndexFunc(elements, func(e jsondoc.Object) bool { return e.Int("id") == like.Int("id") })
	if i < 0 {
		return nil
	}
	return elements[i]
}

func completeConnection(connection, base jsondoc.Object) {
	if connection.Equal(base) {
		return
	}
	if uri := connection.String("networkUri"); base == nil && connection["functionType"] == nil && uri != "" {
		connection["functionType"] = functionTypeOf(uri)
	}
	implyUserDefined(connection, base, "macType", "mac")
	implyUserDefined(connection, base, "wwpnType", "wwpn", "wwnn")
	boot := connection.Object("boot")
	if boot.String("priority") == "NotBootable" && boot.String("priority") != base.Object("boot").String("priority") {
		for _, key := range []string{"ethernetBootType", "bootVolumeSource"} {
			if boot.String(key) == base.Object("boot").String(key) {
				delete(boot, key)
			}
		}
	}
}

// markUnmanaged says of a rack server's new Fibre Channel connections that OneView does not configure them.
func markUnmanaged(doc, before jsondoc.Object) {
	if doc.String("enclosureGroupUri") != "" {
		return
	}
	for _, connection := range connectionsOf(doc) {
		isNew := withID(connectionsOf(before), connection) == nil && connection["managed"] == nil
		if isNew && connection.String("functionType") == fibreChannel && connection.String("wwpn") == "" {
			connection["managed"] = false
		}
	}
}

func functionTypeOf(networkURI string) string {
	_, isFC := oneview.FCNetworks.URI(networkURI)
	if _, isFCoE := oneview.FCoENetworks.URI(networkURI); isFC || isFCoE {
		return fibreChannel
	}
	return "Ethernet"
}

// implyUserDefined sets an identifier's type when the identifier is given and
// its type is not: the appliance would otherwise pick one from its pool.
func implyUserDefined(doc, base jsondoc.Object, typeKey string, keys ...string) {
	given := slices.ContainsFunc(keys, func(key string) bool {
		return doc.String(key) != "" && doc.String(key) != base.String(key)
	})
	if given && doc.String(typeKey) == base.String(typeKey) {
		doc[typeKey] = userDefined
	}
}

func completeAttachment(attachment, base jsondoc.Object) {
	if attachment.Equal(base) {
		return
	}
	if attachment.String("volumeUri") != "" && attachment["volume"] != nil {
		// It describes a volume to make, and there is one.
		attachment["volume"] = nil
	}
	switch lun, lunType := attachment.String("lun"), attachment.String("lunType"); {
	case lun != "" && lun != base.String("lun") && lunType == base.String("lunType"):
		attachment["lunType"] = "Manual"
	case lunType == "":
		attachment["lunType"] = "Auto"
	case lunType == "Auto" && lunType != base.String("lunType"):
		delete(attachment, "lun")
	}
}
