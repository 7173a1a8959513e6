package profiles

import (
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
	"terraform-provider-oneview/internal/simulator/view"
)

func PlacementOf(server core.Object) core.Object {
	return core.Object{
		"serverHardwareUri": server["uri"], "enclosureUri": server["locationUri"], "enclosureBay": bayOf(server),
	}
}

// locate finds the server. A profile that still names its enclosure and bay
// stays on that blade, though it names no server.
func (d *draft) locate() {
	d.server = d.Linked(d.doc, "serverHardwareUri")
	if d.server != nil || !d.doc.Has("enclosureUri") {
		return
	}
	servers := d.Members(rest.HardwarePath)
	i := slices.IndexFunc(servers, d.isInBay)
	if i >= 0 {
		d.server = servers[i]
	}
}

func (d *draft) isInBay(server core.Object) bool {
	return server.Text("locationUri") == d.doc.Text("enclosureUri") &&
		server.Number("position") == d.doc.Number("enclosureBay")
}

// touches lists the servers and JBODs that are busy while the profile is written.
func (d *draft) touches() []string {
	uris := []string{d.server.URI(), d.oldServer.URI()}
	for _, entry := range view.JBODsOf(d.doc) {
		uris = append(uris, entry.Text("sasLogicalJBODUri"))
	}
	return core.Without(uris, "")
}

func (d *draft) preparePlacement() error {
	namesBay := d.doc.Has("enclosureUri") || d.doc.Number("enclosureBay") != 0
	if namesBay && d.server == nil {
		return d.prepareEmptyBay()
	}
	if namesBay && !d.isInBay(d.server) {
		return core.Invalid("EnclosureBayMismatch",
			"The enclosureUri and enclosureBay do not name the bay of the server hardware.").
			Advise("Leave out enclosureUri and enclosureBay when moving or unassigning a profile.")
	}
	d.doc.Set(PlacementOf(d.server))
	if d.server == nil {
		return nil
	}
	d.doc.Fill(core.Object{
		"serverHardwareTypeUri": d.server["serverHardwareTypeUri"], "enclosureGroupUri": d.server["serverGroupUri"],
	})
	if d.doc.Text("serverHardwareTypeUri") != d.server.Text("serverHardwareTypeUri") {
		return core.Invalid("ServerHardwareTypeMismatch", "The server hardware type of the profile is not that of %s.",
			core.Mention(d.server)).
			Advise("Choose other server hardware, or change the server hardware type.")
	}
	return nil
}

// prepareEmptyBay has the profile wait for a blade.
func (d *draft) prepareEmptyBay() error {
	enclosure, number := d.Linked(d.doc, "enclosureUri"), d.doc.Number("enclosureBay")
	bay := core.Find(enclosure.Objects("deviceBays"), "bayNumber", number)
	if bay == nil || bay.Has("deviceUri") || !enclosure.Has("enclosureGroupUri") {
		return core.Invalid("EnclosureBayMismatch",
			"The enclosureUri and enclosureBay do not name an empty bay of a managed enclosure.")
	}
	for _, other := range d.Members(rest.ProfilesPath) {
		sameBay := other.Text("enclosureUri") == enclosure.URI() && other.Number("enclosureBay") == number
		if sameBay && other.URI() != d.doc.URI() {
			return core.Invalid("EnclosureBayUnavailableForProfile", "The bay has the profile %s.", core.Mention(other))
		}
	}
	d.doc.Fill(core.Object{"serverHardwareUri": nil, "enclosureGroupUri": enclosure["enclosureGroupUri"]})
	return nil
}

func (d *draft) checkServer() error {
	holder := d.Linked(d.server, "serverProfileUri")
	switch {
	case d.server == nil:
		return nil
	case holder != nil && holder.URI() != d.doc.URI():
		return core.Invalid("ProfileAlreadyExistsInServer", "The profile %s is already assigned to %s.", core.Mention(holder),
			core.Mention(d.server)).
			Advise("Choose other server hardware.")
	case d.server.Text("state") == "Monitored":
		return core.Invalid("ServerNotManaged", "%s is only monitored, and takes no profile.", core.Mention(d.server)).
			Advise("Remove it, and add it again as managed.")
	case d.server.Text("status") != "OK" && !d.force.has("ignoreServerHealth"):
		return core.Invalid("ServerHealthNotOK", "The health of %s is %s.", core.Mention(d.server), d.server.Text("status")).
			Advise("Resolve its alerts, or send the force flag ignoreServerHealth.")
	case d.Switches.RefuseNoILOAddress && d.moves() && !view.HasILOAddress(d.server):
		return core.Invalid("ServerManagementProcessorUnreachable", "The iLO of %s has no IP address.",
			core.Mention(d.server)).
			Advise("Refresh the server hardware, or e-fuse its bay.")
	}
	return nil
}

func (d *draft) checkIdleHardware() error {
	if d.fromAppliance {
		return nil
	}
	for _, uri := range d.touches() {
		if err := d.CheckIdle(uri); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) checkPower() error {
	if d.moves() && view.IsBlade(d.oldServer) && view.IsRunning(d.oldServer) {
		return d.serverNotOff("ServerNotOffProfileMove", d.oldServer, "the profile cannot leave it")
	}
	if !view.IsRunning(d.server) {
		return nil
	}
	if d.moves() {
		if sections := d.offlineChanges(d.doc.Pick("hideUnusedFlexNics")); len(sections) > 0 {
			return d.serverNotOff("ServerNotOffProfileCreate", d.server, cannotChange(sections))
		}
	} else if sections := d.offlineChanges(d.old); len(sections) > 0 {
		return d.serverNotOff("ServerNotOffWithCauseForNoServerChange", d.server, cannotChange(sections))
	}
	return nil
}

func cannotChange(sections []string) string {
	return "these cannot be changed: " + strings.Join(sections, ", ")
}

func (s *Family) serverNotOff(code string, server core.Object, consequence string) error {
	const advice = "Power off the server hardware and try again."
	if s.Switches.OldPowerRefusal {
		return core.Invalid("InvalidServerState",
			"Some server profile attributes cannot be changed while the server hardware is powered on.").Advise(advice)
	}
	return core.Invalid(code, "While %s is powered on, %s.", core.Mention(server), consequence).Advise(advice)
}

// offlineChanges lists the sections whose change from before needs the server off.
func (d *draft) offlineChanges(before core.Object) []string {
	differs := func(section, manage string) bool {
		was, is := before.Child(section), d.doc.Child(section)
		managed := was.Flag(manage) || is.Flag(manage)
		return managed && !core.Alike(was, is)
	}
	initializes := slices.ContainsFunc(view.ControllersOf(d.doc), func(c core.Object) bool { return c.Flag("initialize") })
	needsOff := map[string]bool{
		"hideUnusedFlexNics": before.Flag("hideUnusedFlexNics") != d.doc.Flag("hideUnusedFlexNics"),
		"bootMode":           differs("bootMode", "manageMode"),
		"boot":               differs("boot", "manageBoot"),
		"bios":               differs("bios", "manageBios") && !d.Switches.OnlineBIOS,
		"firmware":           differs("firmware", "manageFirmware") && installsOffline(d.doc),
		"connectionSettings": !core.Alike(wiring(before), wiring(d.doc)),
		"localStorage": initializes || !core.Alike(view.ControllersOf(before), view.ControllersOf(d.doc)) ||
			!core.Alike(view.JBODsOf(before), view.JBODsOf(d.doc)),
	}
	return slices.DeleteFunc(append([]string{"hideUnusedFlexNics"}, sectionNames...),
		func(name string) bool { return !needsOff[name] })
}

func installsOffline(profile core.Object) bool {
	return profile.Child("firmware").Text("firmwareInstallType") == "FirmwareOnlyOfflineMode"
}

// wiring is the part of the connections that a running server cannot change.
func wiring(profile core.Object) []core.Object {
	var fixed []core.Object
	for _, connection := range view.ConnectionsOf(profile) {
		fixed = append(fixed, connection.Pick("id", "portId", "boot"))
	}
	return fixed
}

func (d *draft) applyPlacement() {
	if d.moves() {
		d.releaseServer(d.oldServer)
	}
	identity := core.Object{}
	if d.doc.Text("serialNumberType") != "Physical" {
		identity = d.doc
	}
	d.Change(d.server.URI(), core.Object{
		"serverProfileUri": d.doc.URI(), "state": "ProfileApplied",
		"virtualSerialNumber": identity["serialNumber"], "virtualUuid": identity["uuid"],
	})
	d.hardware.ShowProfileInBay(d.server)
	d.hardware.RenameAfterILO(d.server, d.doc)
}
