package power_test

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/power"
	"terraform-provider-oneview/internal/simulator"
)

var oneAtATime = power.Config{Most: 1, StallLimit: power.DefaultStallLimit}

// bench is an operator with a simulator, and one of its blades.
type bench struct {
	power.Operator
	t     *testing.T
	sim   *simulator.Simulator
	blade string
}

func newBench(t *testing.T, state string) bench {
	t.Parallel()
	sim := simulator.New(simulator.Options{Frames: 1})
	if err := sim.Listen("127.0.0.1:0"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(sim.Close)
	c, err := client.New(client.Config{
		Endpoint: sim.URL(), Username: simulator.Username, Password: simulator.Password, CACertificate: string(sim.CertificatePEM()),
	})
	if err != nil {
		t.Fatal(err)
	}
	operator := power.Operator{Client: c, Turns: power.NewTurns(oneAtATime), Submit: c.Write}
	operator.Warn = func(summary, detail string) { t.Errorf("a warning: %s: %s", summary, detail) }
	operator.Progress = func(string) {}
	b := bench{operator, t, sim, sim.URI(simulator.HardwarePath, simulator.BladeName(1, 1))}
	b.setState(state)
	return b
}

func (b bench) setState(state string) {
	b.sim.Edit(b.blade, func(doc simulator.Document) { doc["powerState"] = state })
}

// expect checks the presses of the button, and the state that they leave.
func (b bench) expect(state string, presses ...string) {
	b.t.Helper()
	activity := b.sim.Activity()
	var got []string
	for _, event := range activity.Power {
		got = append(got, map[bool]string{true: "on", false: "off"}[event.On]+" "+event.Control)
	}
	isLabel := func(write simulator.Write) bool { return strings.HasPrefix(write.Path, simulator.LabelAssignmentsPath) }
	activity.Writes = slices.DeleteFunc(activity.Writes, isLabel)
	if !slices.Equal(got, presses) || len(activity.Writes) != len(presses) {
		b.t.Errorf("the presses were %q, in the requests %v, want %q", got, activity.Writes, presses)
	}
	if now := b.sim.Get(b.blade)["powerState"]; now != state {
		b.t.Errorf("the server is %s, want %s", now, state)
	}
}

func expectError(t *testing.T, err error, phrase string) {
	t.Helper()
	if (err == nil) != (phrase == "") || (err != nil && !strings.Contains(err.Error(), phrase)) {
		t.Fatalf("the error is %v, want %q", err, phrase)
	}
}

const (
	start    = "on MomentaryPress"
	shutDown = "off MomentaryPress"
	cut      = "off PressAndHold"
)

func ignoresShutdown(b bench) { b.sim.IgnoreShutdown(b.blade, true) }

func losesReply(b bench) {
	b.sim.Inject(simulator.Fault{Method: http.MethodPut, Drop: true, AfterEffect: true})
}

// settlesAs ends a change of power that has no task, at the second look.
func settlesAs(state string) func(bench) {
	return func(b bench) {
		b.sim.Inject(simulator.Fault{Method: http.MethodGet, Path: b.blade, Skip: 1, Times: 1, Before: func(simulator.Request) { b.setState(state) }})
	}
}

// pressedByAnother leaves a power task running until somebody looks for it.
func pressedByAnother(press func(bench, context.Context) error) func(bench) {
	return func(b bench) {
		release := b.sim.InjectTask(simulator.TaskFault{Hold: true, Times: 1})
		ctx, leave := context.WithCancel(b.t.Context())
		defer leave()
		b.sim.Inject(simulator.Fault{Path: "/rest/tasks/", Times: 1, Before: func(simulator.Request) { leave() }})
		expectError(b.t, press(b, ctx), "cancel")
		b.sim.Inject(simulator.Fault{Path: "/rest/tasks/", Skip: 1, Times: 1, Before: func(simulator.Request) { release() }})
	}
}

func (b bench) start(ctx context.Context) error { return b.Start(ctx, b.blade) }

func (b bench) stop(ctx context.Context) error {
	_, err := b.Stop(ctx, b.blade, false)
	return err
}

func TestStart(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		from    string
		arrange func(bench)
		presses []string
	}{
		"off":                    {"Off", nil, []string{start}},
		"on":                     {"On", nil, nil},
		"reply lost":             {"Off", losesReply, []string{start}},
		"powering on":            {"PoweringOn", settlesAs("On"), nil},
		"powering off":           {"PoweringOff", settlesAs("Off"), []string{start}},
		"another task starts it": {"Off", pressedByAnother(bench.start), []string{start}},
		"another task stops it":  {"On", pressedByAnother(bench.stop), []string{shutDown, start}},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, c.from)
			if c.arrange != nil {
				c.arrange(b)
			}
			expectError(t, b.start(t.Context()), "")
			b.expect("On", c.presses...)
		})
	}
}

func TestStop(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		from, to, problem string
		arrange           func(bench)
		force, wasRunning bool
		presses           []string
	}{
		"on":                    {from: "On", to: "Off", wasRunning: true, presses: []string{shutDown}},
		"force asks first":      {from: "On", to: "Off", force: true, wasRunning: true, presses: []string{shutDown}},
		"off":                   {from: "Off", to: "Off"},
		"unreachable":           {from: "Unknown", to: "Unknown", force: true},
		"reply lost":            {from: "On", to: "Off", arrange: losesReply, wasRunning: true, presses: []string{shutDown}},
		"powering off":          {from: "PoweringOff", to: "Off", arrange: settlesAs("Off")},
		"powering on":           {from: "PoweringOn", to: "Off", arrange: settlesAs("On"), wasRunning: true, presses: []string{shutDown}},
		"another task stops it": {from: "On", to: "Off", arrange: pressedByAnother(bench.stop), presses: []string{shutDown}},
		"ignored": {
			from: "On", to: "On", arrange: ignoresShutdown, wasRunning: true, presses: []string{shutDown}, problem: "ignored the request",
		},
		"ignored, with force": {
			from: "On", to: "Off", arrange: ignoresShutdown, force: true, wasRunning: true, presses: []string{shutDown, cut},
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, c.from)
			if c.arrange != nil {
				c.arrange(b)
			}
			wasRunning, err := b.Stop(t.Context(), b.blade, c.force)
			expectError(t, err, c.problem)
			if wasRunning != c.wasRunning {
				t.Errorf("wasRunning is %t", wasRunning)
			}
			b.expect(c.to, c.presses...)
		})
	}
}

// stopInTurn takes the only turn, and stops the blade in it.
func (b bench) stopInTurn(forProfile bool) *power.Turn {
	turn := b.NewTurn(power.Purpose{})
	expectError(b.t, turn.Take(b.t.Context(), 1), "")
	expectError(b.t, turn.Stop(b.t.Context(), b.blade, false, forProfile), "")
	return turn
}

func TestEndOfATurn(t *testing.T) {
	t.Parallel()
	failure, both := errors.New("the change failed"), []string{shutDown, start}
	for name, c := range map[string]struct {
		from, to                     string
		leaveOff, forProfile, signal bool
		changeErr                    error
		presses                      []string
		halt                         string
	}{
		"success":              {from: "On", to: "On", presses: both},
		"signal":               {from: "On", to: "On", signal: true, presses: both},
		"failure":              {from: "On", to: "On", changeErr: failure, presses: both, halt: `a change failed on "Frame1, bay 1"`},
		"failure with no stop": {from: "Off", to: "Off", changeErr: failure},
		"left off":             {from: "On", to: "Off", leaveOff: true, presses: []string{shutDown}},
		"profile gone":         {from: "On", to: "Off", forProfile: true, presses: []string{shutDown}},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, c.from)
			turn := b.stopInTurn(c.forProfile)
			ctx, signal := context.WithCancel(t.Context())
			defer signal()
			if c.signal {
				signal()
			}
			if c.leaveOff {
				turn.LeaveOff()
			}
			if err := turn.End(ctx, c.changeErr); !errors.Is(err, c.changeErr) {
				t.Errorf("the turn ended with %v, want %v", err, c.changeErr)
			}
			b.expect(c.to, c.presses...)
			expectError(t, b.NewTurn(power.Purpose{}).Take(t.Context(), 1), c.halt)
		})
	}
}

func TestServerThatDoesNotComeBackEndsTheTurns(t *testing.T) {
	b := newBench(t, "On")
	turn := b.stopInTurn(false)
	b.sim.InjectTask(simulator.TaskFault{Name: simulator.TaskPowerOn, State: "Error"})
	if err := turn.End(t.Context(), nil); !errors.Is(err, power.ErrLeftOff) {
		t.Errorf("the turn ended with %v", err)
	}
	expectError(t, b.NewTurn(power.Purpose{}).Take(t.Context(), 1), "did not come back")
}

func TestHandedOverTurnIsResumedOnce(t *testing.T) {
	t.Parallel()
	for _, by := range []string{"name", "server"} {
		t.Run(by, func(t *testing.T) {
			b := newBench(t, "On")
			b.stopInTurn(false).HandOver("web")
			name, servers := "web", []string(nil)
			if by == "server" {
				name, servers = "renamed", []string{b.blade}
			}
			turn := b.NewTurn(power.Purpose{})
			if turn.Resume("another", []string{b.blade + "0"}) || turn.Held() {
				t.Fatal("another profile got the turn")
			}
			if !turn.Resume(name, servers) || !turn.Held() || b.NewTurn(power.Purpose{}).Resume(name, servers) {
				t.Fatal("the turn was not resumed just once")
			}
			b.expect("Off", shutDown)
			expectError(t, turn.End(t.Context(), nil), "")
			b.expect("On", shutDown, start)
		})
	}
}
