package provider_test

import (
	"context"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

// TestSweep fails each request of each story in turn: in every way if the story is
// thorough or -exhaustive is given, and otherwise in a sample of the ways.
func TestSweep(t *testing.T) {
	t.Parallel()
	var runs atomic.Int64
	t.Cleanup(func() { t.Logf("%d runs", runs.Load()) })
	for name, s := range stories() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runs.Add(int64(s.sweep(newTrial(t))))
		})
	}
}

func (s story) sweep(t *trial) (runs int) {
	st := s.setUp(t)
	steps := st.rehearse()
	st = s.setUp(t)
	for _, request := range steps {
		var sentOnce failure
		for _, f := range s.choose(t.Name(), request) {
			if f.lasting && f.name == sentOnce.name {
				continue // the request is not repeated, so this run would be the same
			}
			t.current, runs = f.String(), runs+1
			sent, spoilt := st.try(f)
			if sent == 1 && !f.lasting {
				sentOnce = f
			}
			if spoilt {
				st = s.setUp(t)
			}
		}
	}
	return runs
}

func (s story) choose(name string, request step) []failure {
	failures := request.failures()
	switch name += failures[0].String(); {
	case s.thorough:
		return failures
	case request.writes():
		return sample(name, 2, failures)
	case request.opensSession():
		return sample(name, 0, failures) // every story starts with the same two
	}
	return sample(name, 1, failures)
}

// stage is an appliance on which a story's operation is about to start.
type stage struct {
	story
	t    *trial
	env  *acctest.Env
	it   *acctest.Resource
	body string
	// start is the resource, and others the rest of its collection, before the operation.
	start  acctest.Resource
	others []string
	run    func() acctest.Diagnostics
	// keepsMark is true if the run has warned that the next apply must end its turn.
	keepsMark bool

	mu sync.Mutex
	// markers has, for each place, every data marker that it has had. "" is none.
	markers map[string][]string
}

func (s story) setUp(t *trial) *stage {
	t.tearDown()
	var inventory simulator.Options
	if s.thorough {
		// These need one frame, and are set up thousands of times.
		inventory = simulator.Options{Frames: 1, RackServers: -1}
	}
	st := &stage{story: s, t: t, env: acctest.New(t, inventory).WithoutTLS(), markers: map[string][]string{}}
	st.env.Arguments += "ov_boot_time = \"20ms\"\n" // for when a fault keeps the iLO from being asked
	first, second := s.configs(st.env)
	st.it, st.body = st.env.Resource(s.typeName), second
	switch s.operation {
	case updating, destroying:
		st.it.Create(first)
	case refreshing:
		st.it.Create(second)
	}
	if s.running {
		st.env.PowerOn(sweptServer)
	}
	if st.run = st.it.Refresh; s.operation != refreshing {
		st.run = st.plan().Apply
	}
	st.start = *st.it
	_, st.others = st.objects()
	st.env.Sim.Inject(simulator.Fault{Match: func(simulator.Request) bool { st.noteMarkers(); return false }})
	return st
}

func (st *stage) plan() (plan *acctest.Plan) {
	if st.operation == destroying {
		st.env.WithConsent(func() { plan = st.it.PlanDestroy() })
		return plan
	}
	return st.it.Plan(st.body)
}

// objects returns the URIs of the subject, of which there should be one at most, and of the rest.
func (st *stage) objects() (subjects, others []string) {
	kind := acctest.KindAt(st.collection)
	if kind.Sole {
		return []string{st.collection}, nil
	}
	for _, doc := range st.env.Sim.List(st.collection) {
		if uri, _ := doc["uri"].(string); kind.Name(doc) == st.subject() {
			subjects = append(subjects, uri)
		} else {
			others = append(others, uri)
		}
	}
	return subjects, others
}

func (st *stage) noteMarkers() {
	st.mu.Lock()
	defer st.mu.Unlock()
	now := st.env.Sim.DataMarkers()
	for _, place := range slices.Concat(slices.Collect(maps.Keys(st.markers)), slices.Collect(maps.Keys(now))) {
		st.markers[place] = slices.Compact(append(st.markers[place], now[place]))
	}
}

// rehearse runs the operation with no fault, to learn its requests.
func (st *stage) rehearse() []step {
	seen := len(st.env.Sim.Requests())
	st.env.ExpectSuccess(st.run())
	steps := stepsOf(st.env.Sim.Requests()[seen:])
	st.checkEnd("")
	return steps
}

// try reports how often the failing request was sent, and whether the stage has
// been used up. One that is as it was needs no second apply: the rehearsal was that.
func (st *stage) try(f failure) (sent int, spoilt bool) {
	ctx, interrupt := context.WithCancel(context.Background())
	defer interrupt()
	*st.it = st.start
	st.it.Context = ctx
	st.env.LosesLogins = st.env.LosesLogins || f.route == http.MethodPost+" "+sessionsPath
	writes, mend := st.env.Writes(), f.inject(st.env.Sim, interrupt)
	diagnostics := st.run()
	said := diagnostics.Errors()
	st.keepsMark = strings.Contains(diagnostics.Warnings(), "its server keeps the label")
	if sent, st.it.Context = mend(), nil; sent < 1 {
		st.t.Errorf("the request was not made")
	}
	st.checkState(said)
	if len(writes()) == 0 && st.it.State().Equal(st.start.State()) && (said != "" || st.operation == refreshing) {
		return sent, false
	}
	st.recoverFrom(said)
	st.checkEnd(said)
	return sent, true
}

func (st *stage) checkState(said string) {
	subjects, _ := st.objects()
	uri := st.it.URI()
	switch {
	case len(subjects) > 1:
		st.t.Errorf("the object was duplicated: %q", subjects)
	case len(subjects) == 0:
		if uri != "" && said == "" {
			st.t.Errorf("the run succeeded, and state has %s, which does not exist", uri)
		}
	case uri == subjects[0]:
		if st.operation == destroying && said == "" {
			st.t.Errorf("the destroy succeeded, and left the state")
		}
	case uri == "" && st.adopts && (st.operation == destroying && said == "" || st.operation == creating && said != ""):
	case uri == "" && st.operation == creating && strings.Contains(said, "how to import it"):
	default:
		st.t.Errorf("%s exists, and state has %q after:\n%s", subjects[0], uri, said)
	}
}

var advisedImport = regexp.MustCompile(`(?s)import \{.*id = "([^"]+)"`)

// recoverFrom does what the errors advise, and applies until nothing is left to do.
func (st *stage) recoverFrom(said string) {
	if st.it.Tainted && !st.adopts {
		if st.it.Tainted = false; !strings.Contains(said, "terraform untaint") {
			st.t.Errorf("the object is tainted, and the error does not say so:\n%s", said)
		}
	}
	plan := st.plan()
	if said == "" && !st.keepsMark && plan.Action != acctest.NoOp {
		st.t.Errorf("the run succeeded, and the next plan is %q: %s\n%s", plan.Action, plan.Errors(), plan.Changes())
	}
	again := plan.Apply()
	if plan.Action == acctest.NoOp {
		return
	}
	if advice := advisedImport.FindStringSubmatch(again.Errors()); advice != nil {
		st.env.ExpectSuccess(st.it.Import(advice[1]))
		again = st.plan().Apply()
	}
	if plan = st.plan(); again.Errors() != "" || plan.Action != acctest.NoOp {
		st.t.Errorf("the next apply does not converge, and leaves %q: %s\n%s\nThe first said:\n%s", plan.Action, again.Errors(), plan.Changes(), said)
	}
}

func (st *stage) checkEnd(said string) {
	subjects, others := st.objects()
	if !slices.Equal(others, st.others) {
		st.t.Errorf("the other objects were %q, and are %q", st.others, others)
	}
	st.checkPower(said)
	if st.operation == destroying {
		if st.it.State() != nil || len(subjects) > 0 != st.adopts {
			st.t.Errorf("after the destroy, state has %q and the appliance %q", st.it.URI(), subjects)
		}
		return
	}
	if !slices.Equal(subjects, []string{st.it.URI()}) {
		st.t.Errorf("in the end, state has %q and the appliance %q", st.it.URI(), subjects)
		return
	}
	st.env.Expect(st.env.Get(st.it.URI()), st.second)
	st.noteMarkers()
	wipes := 0
	for _, markers := range st.markers {
		wipes += len(markers) - 1
	}
	if wipes > st.wipes || wipes < st.wipes && said == "" {
		st.t.Errorf("data was wiped %d times: %q, after:\n%s", wipes, st.markers, said)
	}
}

func (st *stage) checkPower(said string) {
	events := st.env.Sim.PowerEvents()
	for _, event := range events {
		if !st.running && !st.boots || event.Control != "MomentaryPress" {
			st.t.Errorf("nobody asked for %+v", event)
		}
	}
	if st.running && st.operation == updating && !events[len(events)-1].On && !strings.Contains(said, "Power it on") {
		st.t.Errorf("the server was left off, after:\n%s", said)
	}
}
