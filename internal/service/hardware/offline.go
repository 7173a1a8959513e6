package hardware

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

// offlineChanges names the arguments whose change is likely to need the server
// off. It is only a forecast: the rules vary by release, and the appliance decides.
func offlineChanges(before, after jsondoc.Object) (arguments []string) {
	differs := func(key string) bool { return !after.Object(key).Equal(before.Object(key)) }
	offlineFirmware := after.Object("firmware").String("firmwareInstallType") == "FirmwareOnlyOfflineMode"
	for argument, needsOff := range map[string]bool{
		"hardware_name":         before != nil && before.String("serverHardwareUri") != after.String("serverHardwareUri"),
		"hide_unused_flex_nics": before != nil && before.Bool("hideUnusedFlexNics") != after.Bool("hideUnusedFlexNics"),
		"connection_settings":   !slices.EqualFunc(wiring(before), wiring(after), jsondoc.Object.Equal),
		"boot":                  differs("boot") && managed(before, after, "boot", "manageBoot"),
		"boot_mode":             differs("bootMode") && managed(before, after, "bootMode", "manageMode"),
		"bios_option":           differs("bios") && managed(before, after, "bios", "manageBios"),
		"firmware":              differs("firmware") && offlineFirmware,
		"local_storage":         differs("localStorage") && (hasDisks(before) || hasDisks(after)),
	} {
		if needsOff {
			arguments = append(arguments, argument)
		}
	}
	slices.Sort(arguments)
	return arguments
}

func managed(before, after jsondoc.Object, section, flag string) bool {
	return before.Object(section).Bool(flag) || after.Object(section).Bool(flag)
}

func hasDisks(profile jsondoc.Object) bool {
	storage := profile.Object("localStorage")
	return len(storage.Objects("controllers"))+len(storage.Objects("sasLogicalJBODs")) > 0
}

// wiring leaves out a connection's name, network and bandwidth, which can change
// on a running server.
func wiring(profile jsondoc.Object) (connections []jsondoc.Object) {
	for _, c := range profile.Object("connectionSettings").Objects("connections") {
		boot := c.Object("boot").Clone()
		// A reply hides these, so they would always seem to differ.
		delete(boot.Object("iscsi"), "chapSecret")
		delete(boot.Object("iscsi"), "mutualChapSecret")
		connections = append(connections, jsondoc.Object{"id": c["id"], "portId": c["portId"], "boot": boot})
	}
	return connections
}

// WarnOfStop says in the plan that a change is likely to meet a running server.
// Causes adds to those that the document shows.
func WarnOfStop[M lifecycle.Model](ctx context.Context, change *lifecycle.Change[M], permit Permission, causes ...string) {
	if causes = append(offlineChanges(change.Before, change.Doc), causes...); len(causes) == 0 {
		return
	}
	for _, uri := range serversOf(change) {
		server, _ := change.Client.GetShared(ctx, uri)
		why := fmt.Sprintf("%q is on, and this is likely to need it off: %s. ", Name(server), strings.Join(causes, ", "))
		switch {
		case !IsOn(server):
		case permit.PowerOff == Never:
			change.Warn("the appliance may refuse this while the server is on", why+"If so, the apply fails and leaves the server running. "+
				"Shut it down first, or set power_off = \"graceful\".")
		default:
			change.Warn("its server is likely to be stopped", why+fmt.Sprintf("If the appliance refuses the change, power_off = %q shuts the server down.", permit.PowerOff))
		}
	}
}
