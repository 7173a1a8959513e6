package simulator

import (
	"slices"
	"strings"
)

func placementOf(server object) object {
	return object{"serverHardwareUri": server["uri"], "enclosureUri": server["locationUri"], "enclosureBay": bayOf(server)}
}

// locate finds the server. A profile that still names its enclosure and bay
// stays on that blade, though it names no server.
func (d *draft) locate() {
	d.server = d.linked(d.doc, "serverHardwareUri")
	if d.server != nil || !d.doc.has("enclosureUri") {
		return
	}
	servers := d.members(HardwarePath)
	if i := slices.IndexFunc(servers, d.isInBay); i >= 0 {
		d.server = servers[i]
	}
}

func (d *draft) isInBay(server object) bool {
	return server.text("locationUri") == d.doc.text("enclosureUri") && server.number("position") == d.doc.number("enclosureBay")
}

// touches lists the servers and JBODs that are busy while the profile is written.
func (d *draft) touches() []string {
	uris := []string{d.server.uri(), d.oldServer.uri()}
	for _, entry := range jbodsOf(d.doc) {
		uris = append(uris, entry.text("sasLogicalJBODUri"))
	}
	return without(uris, "")
}

func (d *draft) preparePlacement() error {
	if namesBay := d.doc.has("enclosureUri") || d.doc.number("enclosureBay") != 0; namesBay && (d.server == nil || !d.isInBay(d.server)) {
		return invalid("EnclosureBayMismatch", "The enclosureUri and enclosureBay do not name the bay of the server hardware.").
			advise("Leave out enclosureUri and enclosureBay when moving or unassigning a profile.")
	}
	d.doc.set(placementOf(d.server))
	if d.server == nil {
		return nil
	}
	d.doc.fill(object{"serverHardwareTypeUri": d.server["serverHardwareTypeUri"], "enclosureGroupUri": d.server["serverGroupUri"]})
	if d.doc.text("serverHardwareTypeUri") != d.server.text("serverHardwareTypeUri") {
		return invalid("ServerHardwareTypeMismatch", "The server hardware type of the profile is not that of %s.", mention(d.server)).
			advise("Choose other server hardware, or change the server hardware type.")
	}
	return nil
}

func (d *draft) checkServer() error {
	holder := d.linked(d.server, "serverProfileUri")
	switch {
	case d.server == nil:
		return nil
	case holder != nil && holder.uri() != d.doc.uri():
		return invalid("ProfileAlreadyExistsInServer", "The profile %s is already assigned to %s.", mention(holder), mention(d.server)).
			advise("Choose other server hardware.")
	case d.server.text("state") == "Monitored":
		return invalid("ServerNotManaged", "%s is only monitored, and takes no profile.", mention(d.server)).
			advise("Remove it, and add it again as managed.")
	case d.server.text("status") != "OK" && !d.force.has("ignoreServerHealth"):
		return invalid("ServerHealthNotOK", "The health of %s is %s.", mention(d.server), d.server.text("status")).
			advise("Resolve its alerts, or send the force flag ignoreServerHealth.")
	case d.switches.RefuseNoILOAddress && d.moves() && !hasILOAddress(d.server):
		return invalid("ServerManagementProcessorUnreachable", "The iLO of %s has no IP address.", mention(d.server)).
			advise("Refresh the server hardware, or e-fuse its bay.")
	}
	return nil
}

func (d *draft) checkIdleHardware() error {
	if d.fromAppliance {
		return nil
	}
	for _, uri := range d.touches() {
		if err := d.checkIdle(uri); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) checkPower() error {
	if d.moves() && isBlade(d.oldServer) && isRunning(d.oldServer) {
		return d.serverNotOff("ServerNotOffProfileMove", d.oldServer, "the profile cannot leave it")
	}
	if !isRunning(d.server) {
		return nil
	}
	if d.moves() {
		if sections := d.offlineChanges(d.doc.pick("hideUnusedFlexNics")); len(sections) > 0 {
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

func (s *Simulator) serverNotOff(code string, server object, consequence string) error {
	const advice = "Power off the server hardware and try again."
	if s.switches.OldPowerRefusal {
		return invalid("InvalidServerState", "Some server profile attributes cannot be changed while the server hardware is powered on.").advise(advice)
	}
	return invalid(code, "While %s is powered on, %s.", mention(server), consequence).advise(advice)
}

// offlineChanges lists the sections whose change from before needs the server off.
func (d *draft) offlineChanges(before object) []string {
	differs := func(section, manage string) bool {
		was, is := before.child(section), d.doc.child(section)
		return (was.flag(manage) || is.flag(manage)) && !alike(was, is)
	}
	initializes := slices.ContainsFunc(controllersOf(d.doc), func(c object) bool { return c.flag("initialize") })
	needsOff := map[string]bool{
		"hideUnusedFlexNics": before.flag("hideUnusedFlexNics") != d.doc.flag("hideUnusedFlexNics"),
		"bootMode":           differs("bootMode", "manageMode"),
		"boot":               differs("boot", "manageBoot"),
		"bios":               differs("bios", "manageBios") && !d.switches.OnlineBIOS,
		"firmware":           differs("firmware", "manageFirmware") && installsOffline(d.doc),
		"connectionSettings": !alike(wiring(before), wiring(d.doc)),
		"localStorage":       initializes || !alike(controllersOf(before), controllersOf(d.doc)) || !alike(jbodsOf(before), jbodsOf(d.doc)),
	}
	return slices.DeleteFunc(append([]string{"hideUnusedFlexNics"}, sectionNames...), func(name string) bool { return !needsOff[name] })
}

func installsOffline(profile object) bool {
	return profile.child("firmware").text("firmwareInstallType") == "FirmwareOnlyOfflineMode"
}

// wiring is the part of the connections that a running server cannot change.
func wiring(profile object) []object {
	var fixed []object
	for _, connection := range connectionsOf(profile) {
		fixed = append(fixed, connection.pick("id", "portId", "boot"))
	}
	return fixed
}

func (d *draft) applyPlacement() {
	if d.moves() {
		d.releaseServer(d.oldServer)
	}
	identity := object{}
	if d.doc.text("serialNumberType") != "Physical" {
		identity = d.doc
	}
	d.change(d.server.uri(), object{
		"serverProfileUri": d.doc.uri(), "state": "ProfileApplied",
		"virtualSerialNumber": identity["serialNumber"], "virtualUuid": identity["uuid"],
	})
	d.showProfileInBay(d.server)
	d.renameAfterILO(d.server, d.doc)
}
