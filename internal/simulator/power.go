package simulator

import (
	"cmp"
	"slices"
)

// PowerEvent is a power request that reached a server, obeyed or not.
type PowerEvent struct {
	// Server is the name of the server.
	Server    string
	ServerURI string
	// Profile is the name of the profile that it had, if any.
	Profile string
	On      bool
	// Control is MomentaryPress, PressAndHold, Reset, ColdBoot or E-Fuse.
	Control string
	// Ignored is true for a graceful shutdown that left the server on.
	Ignored bool
}

var powerShape = record(texts("powerState powerControl"))

var powerControls = map[string][]string{
	"On":  {"MomentaryPress", "Reset", "ColdBoot"},
	"Off": {"MomentaryPress", "PressAndHold"},
}

// PowerEvents returns what was done to the power of servers, in order.
func (s *Simulator) PowerEvents() []PowerEvent {
	if backend := s.options.Backend; backend != nil {
		return backend.PowerEvents()
	}
	s.lock()
	defer s.mu.Unlock()
	return slices.Clone(s.powerEvents)
}

// IgnoreShutdown sets whether the operating system of one server ignores a graceful shutdown.
func (s *Simulator) IgnoreShutdown(serverURI string, ignore bool) {
	s.lock()
	defer s.mu.Unlock()
	s.ignoresShutdown[serverURI] = ignore
}

func (s *Simulator) setPower(c *call) (reply, error) {
	body, err := s.decodeObject(c, powerShape)
	if err != nil {
		return reply{}, err
	}
	return s.startPower(c, body)
}

func (s *Simulator) startPower(c *call, body object) (reply, error) {
	state, control := body.text("powerState"), cmp.Or(body.text("powerControl"), "MomentaryPress")
	if !slices.Contains(powerControls[state], control) {
		return reply{}, invalid("INVALID_POWER_CONTROL_REQUEST", "The powerState %q cannot be reached with the powerControl %q.", state, control)
	}
	if err := s.checkIdle(c.uri); err != nil {
		return reply{}, err
	}
	event := PowerEvent{Server: c.doc.name(), ServerURI: c.uri, Profile: s.linked(c.doc, "serverProfileUri").name(), On: state == "On", Control: control}
	switch {
	case control == "Reset" || control == "ColdBoot":
		if !isRunning(c.doc) {
			return reply{}, invalid("INVALID_POWER_CONTROL_REQUEST_POWER_COLDBOOT_OFF", "%s cannot be restarted because it is off.", mention(c.doc))
		}
		return s.start(c, s.powerJob(c.doc, event, TaskReset, "Resetting"))
	case event.On:
		return s.start(c, s.powerJob(c.doc, event, TaskPowerOn, "PoweringOn"))
	}
	return s.start(c, s.powerJob(c.doc, event, TaskPowerOff, "PoweringOff"))
}

func (s *Simulator) powerJob(server object, event PowerEvent, name, transition string) job {
	before := server.text("powerState")
	if before == "Unknown" {
		return job{name: name, resource: server, check: func() error { return unreachable(server) }}
	}
	if name != TaskReset && event.On == isRunning(server) {
		return job{name: name, resource: server, apply: func() error { return s.checkSamePowerState(server) }}
	}
	restore := func() { s.change(event.ServerURI, object{"powerState": before}) }
	return job{
		name: name, resource: server, undo: restore,
		begin: func(string) { s.change(event.ServerURI, object{"powerState": transition}) },
		apply: func() error { return s.applyPower(server, event) },
	}
}

func (s *Simulator) checkSamePowerState(server object) error {
	if s.switches.AllowSamePowerState {
		return nil
	}
	return invalid("INVALID_POWER_CONTROL_REQUEST", "The power of %s is already %s.", mention(server), server.text("powerState"))
}

func (s *Simulator) applyPower(server object, event PowerEvent) error {
	graceful := !event.On && event.Control == "MomentaryPress"
	event.Ignored = graceful && (s.switches.IgnoreShutdown || s.ignoresShutdown[event.ServerURI])
	s.powerEvents = append(s.powerEvents, event)
	if event.Ignored && !s.switches.CompleteIgnoredShutdown {
		return invalid("POWER_OFF_TIMED_OUT", "%s did not shut down in time.", mention(server)).
			advise("Shut the operating system down, or press and hold the power button.")
	}
	if event.On {
		s.change(event.ServerURI, object{"oneTimeBoot": "Normal"})
	}
	if event.On || event.Ignored {
		s.change(event.ServerURI, object{"powerState": "On"})
		s.noteStart(event.ServerURI)
		if event.Control != "MomentaryPress" {
			s.noteStop(event.ServerURI, StopRestart)
		}
		return nil
	}
	s.change(event.ServerURI, object{"powerState": "Off"})
	if graceful {
		s.noteStop(event.ServerURI, StopShutdown)
	} else {
		s.noteStop(event.ServerURI, StopPowerCut)
	}
	s.applyStagedUpdate(s.docs[event.ServerURI].text("serverProfileUri"))
	return nil
}

func unreachable(server object) error {
	return invalid("ServerUnreachable", "The appliance cannot reach %s.", mention(server)).
		advise("Restore the connection to its iLO and refresh it.")
}
