package impact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/oneview"
)

// Stopping is the interruption of a server, if it is running.
func Stopping(server oneview.Server, why string) Impact {
	if !server.Running() {
		return nil
	}
	return Impact{{Kind: Stop, What: fmt.Sprintf("%q is on", server.Label()), Why: why}}
}

// LikelyStop is the forecast that changes to some arguments need a server off.
func LikelyStop(server oneview.Server, causes []string) Impact {
	if len(causes) == 0 {
		return nil
	}
	why := "this is likely to need it off (" + strings.Join(causes, ", ") + ")"
	return Stopping(server, why).With(func(item *Item) { item.Unsure = true })
}

// OfflineChanges names the arguments whose change is likely to need the server
// off. It is only a forecast: the rules vary by release, and the appliance decides.
func OfflineChanges(before, after oneview.Profile) (arguments []string) {
	existed := before.Settings != nil
	for argument, needsOff := range map[string]bool{
		"hardware_name":         existed && before.ServerURI != after.ServerURI,
		"hide_unused_flex_nics": existed && before.HideUnusedNICs != after.HideUnusedNICs,
		"connection_settings":   !slices.EqualFunc(before.Connections, after.Connections, sameWiring),
		"boot":                  sectionChanges(before.Boot, after.Boot, "manageBoot"),
		"boot_mode":             sectionChanges(before.BootMode, after.BootMode, "manageMode"),
		"bios_option":           sectionChanges(before.BIOS, after.BIOS, "manageBios"),
		"firmware":              before.Firmware != after.Firmware && after.Firmware.Offline(),
		"local_storage":         !sameDisks(before, after),
	} {
		if needsOff {
			arguments = append(arguments, argument)
		}
	}
	slices.Sort(arguments)
	return arguments
}

func sectionChanges(before, after jsondoc.Object, manageKey string) bool {
	managed := before.Bool(manageKey) || after.Bool(manageKey)
	return managed && !after.Equal(before)
}

func sameDisks(before, after oneview.Profile) bool {
	sameController := func(a, b oneview.Controller) bool { return a.Settings.Equal(b.Settings) }
	sameJBOD := func(a, b oneview.JBOD) bool { return a.Settings.Equal(b.Settings) }
	return slices.EqualFunc(before.Controllers, after.Controllers, sameController) &&
		slices.EqualFunc(before.JBODs, after.JBODs, sameJBOD)
}

// sameWiring leaves out a connection's name, network and bandwidth, which can
// change on a running server.
func sameWiring(a, b oneview.Connection) bool {
	return a.ID == b.ID && a.PortID == b.PortID && withoutCHAPSecrets(a.Boot).Equal(withoutCHAPSecrets(b.Boot))
}

// withoutCHAPSecrets drops what a reply hides, and would always seem to differ.
func withoutCHAPSecrets(boot jsondoc.Object) jsondoc.Object {
	boot = boot.Clone()
	delete(boot.Object("iscsi"), "chapSecret")
	delete(boot.Object("iscsi"), "mutualChapSecret")
	return boot
}

// InstallsOnline reports whether a change has firmware installed from inside the
// operating system.
func InstallsOnline(before, after oneview.Firmware) bool {
	before.Control, after.Control = "", ""
	return after.Managed && !after.Offline() && before != after
}

// Activation is the restart that may follow an online installation at once.
func Activation(server oneview.Server, firmware oneview.Firmware) Impact {
	atOnce := cmp.Or(firmware.Activation, "Immediate") == "Immediate" || firmware.Action == oneview.ActivateFirmware
	if !atOnce || firmware.Action == oneview.StageFirmware {
		return nil
	}
	harm := Stopping(server, "its firmware is activated at once, so the agent on the host may restart it")
	return harm.With(func(item *Item) { item.Server = server.URI })
}

// Disconnections is the networks that an update takes from a running server.
func Disconnections(before, after oneview.Profile, server oneview.Server) (harm Impact) {
	if !server.Running() {
		return nil
	}
	for _, was := range before.Connections {
		is := after.Connection(was.ID)
		what := fmt.Sprintf("%q, on connection %d (%q)", server.Label(), was.ID, was.Name)
		switch {
		case was.NetworkURI == "":
		case is == nil:
			harm = append(harm, Item{Kind: CutOff, What: what, Why: "the connection is removed", Asked: true})
		case is.NetworkURI != was.NetworkURI:
			harm = append(harm, Item{Kind: CutOff, What: what, Why: "it loses " + was.NetworkURI, Asked: true})
		}
	}
	return harm
}
