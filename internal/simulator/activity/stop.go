package activity

import (
	"slices"
	"time"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/view"
)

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

// NoteStop follows the change of power, if there is one. A server that still runs has restarted.
func (s *Family) NoteStop(serverURI string, cause StopCause) {
	server := s.Docs[serverURI]
	profile := s.Linked(server, "serverProfileUri").Name()
	s.Stops = append(s.Stops, Stop{
		Server: server.Name(), ServerURI: serverURI, Profile: profile, Cause: cause, LeftOff: !view.IsRunning(server),
	})
	s.outages = append(s.outages, Outage{Server: server.Name(), ServerURI: serverURI, Profile: profile, From: time.Now()})
	if view.IsRunning(server) {
		s.NoteBoot(serverURI)
	} else {
		s.setBootEnd(serverURI, time.Time{})
	}
}

func (s *Family) NoteStart(serverURI string) {
	for i, stop := range s.Stops {
		if stop.ServerURI == serverURI {
			s.Stops[i].LeftOff = false
		}
	}
}

// PowerEvents returns what was done to the power of servers, in order.
func (s *Family) PowerEvents() []core.PowerEvent {
	backend := s.Options.Backend
	if backend != nil {
		return backend.PowerEvents()
	}
	s.LockFor("PowerEvents")
	defer s.Unlock()
	return slices.Clone(s.PowerLog)
}
