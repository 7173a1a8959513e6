package simulator

import "cmp"

// Stop is an interruption of a server that was running.
type Stop struct {
	// Server and Profile are names. Profile is empty if it had none.
	Server, ServerURI, Profile string
	Cause                      StopCause
	// LeftOff is true until the server is started again.
	LeftOff bool
}

// StopCause says what interrupted a server.
type StopCause string

// The causes of a [Stop].
const (
	StopShutdown          StopCause = "shut down"
	StopPowerCut          StopCause = "forced off"
	StopRestart           StopCause = "restarted by force"
	StopEFuse             StopCause = "e-fused"
	StopFirmware          StopCause = "restarted to activate its profile's firmware"
	StopEnclosureFirmware StopCause = "restarted by its logical enclosure's firmware update"
)

// noteStop follows the change of power, if there is one.
func (s *Simulator) noteStop(serverURI string, cause StopCause) {
	server := s.docs[serverURI]
	s.stops = append(s.stops, Stop{
		Server: server.name(), ServerURI: serverURI, Profile: s.linked(server, "serverProfileUri").name(),
		Cause: cause, LeftOff: !isRunning(server),
	})
}

func (s *Simulator) noteStart(serverURI string) {
	for i, stop := range s.stops {
		if stop.ServerURI == serverURI {
			s.stops[i].LeftOff = false
		}
	}
}

// activateFirmware has the agent in a running host restart it, if the profile asks for that at once.
func (s *Simulator) activateFirmware(profile object) {
	server, order := s.linked(profile, "serverHardwareUri"), firmwareOrder(profile)
	if isRunning(server) && order.flag("manageFirmware") && order.text("firmwareActivationType") == "Immediate" {
		s.noteStop(server.uri(), StopFirmware)
	}
}

// firmwareOrder is the part of a profile whose change starts an installation.
func firmwareOrder(profile object) object {
	order := profile.child("firmware").pick(
		"manageFirmware", "firmwareBaselineUri", "firmwareInstallType", "firmwareActivationType", "forceInstallFirmware")
	return order.fill(object{"firmwareActivationType": "Immediate", "forceInstallFirmware": false})
}

// disruptFrames does what a firmware update does to the running servers of a logical enclosure.
// What the order leaves out is taken at its worst.
func (s *Simulator) disruptFrames(enclosure, order object) {
	const everything = "SharedInfrastructureAndServerProfiles"
	target := cmp.Or(order.text("firmwareUpdateOn"), everything)
	allAtOnce := target != "EnclosureOnly" && order.text("logicalInterconnectUpdateMode") != "Orchestrated"
	for _, frame := range enclosure.texts("enclosureUris") {
		for _, blade := range s.bladesOf(frame) {
			if !isRunning(blade) {
				continue
			}
			if allAtOnce {
				profile := s.linked(blade, "serverProfileUri")
				s.noteCutOff(profile, CutInterconnectFirmware, s.networksUsedBy(profile)...)
			}
			if target == everything {
				s.noteStop(blade.uri(), StopEnclosureFirmware)
			}
		}
	}
}
