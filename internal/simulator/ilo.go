package simulator

import "terraform-provider-oneview/internal/simulator/ilo"

// ILOFault is [ilo.Fault].
type ILOFault = ilo.Fault

// SetILOFault is [ilo.Family.SetFault].
func (s *Simulator) SetILOFault(serverURI string, fault ILOFault) { s.ilo.SetFault(serverURI, fault) }

// ILORequests is [ilo.Family.Requests].
func (s *Simulator) ILORequests() []Request { return s.ilo.Requests() }

// OpenILOSessions is [ilo.Family.OpenSessions].
func (s *Simulator) OpenILOSessions() int { return s.ilo.OpenSessions() }

// ExpireILOSessions is [ilo.Family.ExpireSessions].
func (s *Simulator) ExpireILOSessions() { s.ilo.ExpireSessions() }

// ILOFailure is [ilo.Failure].
type ILOFailure = ilo.Failure

// ILOMedia is [ilo.Family.MediaOf].
func (s *Simulator) ILOMedia(serverURI string) ilo.Media { return s.ilo.MediaOf(serverURI) }
