package profiles

import (
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/view"
)

// managedLists has the list that goes with each section's manage flag.
var managedLists = map[string]string{
	"boot": "order", "bios": "overriddenSettings", "connectionSettings": "connections",
	"sanStorage": "volumeAttachments", "managementProcessor": "mpSettings",
}

// checkWholeSections is [core.Switches.WholeSections]. It comes before any default is filled in.
func (d *draft) checkWholeSections() error {
	if !d.Switches.WholeSections || d.fromAppliance {
		return nil
	}
	if lacking := d.firstLacking(); lacking != "" {
		return core.Invalid("MissingRequiredAttribute", "The request lacks %s.", lacking)
	}
	return nil
}

func (d *draft) firstLacking() string {
	for name, list := range managedLists {
		if section := d.doc.Child(name); section.Flag(manageFlags[name]) && section[list] == nil {
			return name + "." + list
		}
	}
	for _, connection := range view.ConnectionsOf(d.doc) {
		onRack := !d.isTemplate() && d.isRack()
		if onRack && isFibreChannel(connection) && !connection.Has("wwpn") && connection["managed"] == nil {
			return "managed, for a Fibre Channel connection without a wwpn"
		}
	}
	for _, setting := range view.ILOSettingsOf(d.doc) {
		args := setting.Child("args")
		if setting.Text("settingType") == "AdministratorAccount" && args["deleteAdministratorAccount"] == nil {
			return "deleteAdministratorAccount"
		}
		if args.Has("kerberosKeytab") && !strings.HasPrefix(args.Text("kerberosKeytab"), "-----BEGIN KEYTAB-----") {
			return "the BEGIN KEYTAB line"
		}
	}
	return ""
}
