package hardware

import (
	"cmp"
	"slices"

	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/view"
)

var powerShape = core.Record(core.Texts("powerState powerControl"))

var powerControls = map[string][]string{
	"On":  {"MomentaryPress", "Reset", "ColdBoot"},
	"Off": {"MomentaryPress", "PressAndHold"},
}

// IgnoreShutdown sets whether the operating system of one server ignores a graceful shutdown.
func (s *Family) IgnoreShutdown(serverURI string, ignore bool) {
	s.LockFor("IgnoreShutdown")
	defer s.Unlock()
	s.ignoresShutdown[serverURI] = ignore
}

func (s *Family) setPower(c *core.Call) (core.Reply, error) {
	body, err := s.DecodeObject(c, powerShape)
	if err != nil {
		return core.Reply{}, err
	}
	return s.startPower(c, body)
}

func (s *Family) startPower(c *core.Call, body core.Object) (core.Reply, error) {
	state, control := body.Text("powerState"), cmp.Or(body.Text("powerControl"), "MomentaryPress")
	if !slices.Contains(powerControls[state], control) {
		return core.Reply{}, core.Invalid("INVALID_POWER_CONTROL_REQUEST",
			"The powerState %q cannot be reached with the powerControl %q.", state, control)
	}
	if err := s.CheckIdle(c.URI); err != nil {
		return core.Reply{}, err
	}
	event := core.PowerEvent{
		Server: c.Doc.Name(), ServerURI: c.URI, Profile: s.Linked(c.Doc, "serverProfileUri").Name(), On: state == "On",
		Control: control,
	}
	switch {
	case control == "Reset" || control == "ColdBoot":
		if !view.IsRunning(c.Doc) {
			return core.Reply{}, core.Invalid("INVALID_POWER_CONTROL_REQUEST_POWER_COLDBOOT_OFF",
				"%s cannot be restarted because it is off.", core.Mention(c.Doc))
		}
		return s.Start(c, s.powerJob(c.Doc, event, core.TaskReset, "Resetting"))
	case event.On:
		return s.Start(c, s.powerJob(c.Doc, event, core.TaskPowerOn, "PoweringOn"))
	}
	return s.Start(c, s.powerJob(c.Doc, event, core.TaskPowerOff, "PoweringOff"))
}

func (s *Family) powerJob(server core.Object, event core.PowerEvent, name, transition string) core.Job {
	before := server.Text("powerState")
	if before == "Unknown" {
		return core.Job{Name: name, Resource: server, Check: func() error { return Unreachable(server) }}
	}
	if name != core.TaskReset && event.On == view.IsRunning(server) {
		return core.Job{Name: name, Resource: server, Apply: func() error { return s.checkSamePowerState(server) }}
	}
	restore := func() { s.Change(event.ServerURI, core.Object{"powerState": before}) }
	return core.Job{
		Name: name, Resource: server, Undo: restore,
		Begin: func(string) { s.Change(event.ServerURI, core.Object{"powerState": transition}) },
		Apply: func() error { return s.applyPower(server, event) },
	}
}

func (s *Family) checkSamePowerState(server core.Object) error {
	if s.Switches.AllowSamePowerState {
		return nil
	}
	return core.Invalid("INVALID_POWER_CONTROL_REQUEST", "The power of %s is already %s.", core.Mention(server),
		server.Text("powerState"))
}

func (s *Family) applyPower(server core.Object, event core.PowerEvent) error {
	graceful := !event.On && event.Control == "MomentaryPress"
	ignores := s.Switches.IgnoreShutdown || s.ignoresShutdown[event.ServerURI]
	event.Ignored = graceful && ignores
	s.activity.PowerLog = append(s.activity.PowerLog, event)
	if event.Ignored && !s.Switches.CompleteIgnoredShutdown {
		return core.Invalid("POWER_OFF_TIMED_OUT", "%s did not shut down in time.", core.Mention(server)).
			Advise("Shut the operating system down, or press and hold the power button.")
	}
	if event.On {
		s.Change(event.ServerURI, core.Object{"oneTimeBoot": "Normal"})
		s.activity.NoteBoot(event.ServerURI)
	}
	if event.On || event.Ignored {
		s.Change(event.ServerURI, core.Object{"powerState": "On"})
		s.activity.NoteStart(event.ServerURI)
		if event.Control != "MomentaryPress" {
			s.activity.NoteStop(event.ServerURI, activity.StopRestart)
		}
		return nil
	}
	s.Change(event.ServerURI, core.Object{"powerState": "Off"})
	if graceful {
		s.activity.NoteStop(event.ServerURI, activity.StopShutdown)
	} else {
		s.activity.NoteStop(event.ServerURI, activity.StopPowerCut)
	}
	s.AfterPowerOff(s.Docs[event.ServerURI].Text("serverProfileUri"))
	return nil
}

func Unreachable(server core.Object) error {
	return core.Invalid("ServerUnreachable", "The appliance cannot reach %s.", core.Mention(server)).
		Advise("Restore the connection to its iLO and refresh it.")
}
