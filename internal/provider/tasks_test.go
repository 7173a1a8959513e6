package provider_test

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

var taskNames = map[operation]string{creating: simulator.TaskCreate, updating: simulator.TaskUpdate, destroying: simulator.TaskDelete}

// job is a create, update or destroy of a profile that is about to start.
type job struct {
	operation
	t    *testing.T
	env  *acctest.Env
	it   *acctest.Resource
	more string // further arguments
}

func newJob(t *testing.T, op operation, switches simulator.Switches) *job {
	env := acctest.New(t, simulator.Options{Switches: switches})
	j := &job{operation: op, t: t, env: env, it: env.Resource("oneview_server_profile")}
	if op != creating {
		env.ExpectSuccess(j.it.Apply(smallProfile))
	}
	return j
}

func forEachJob(t *testing.T, test func(*job), only ...operation) {
	t.Parallel()
	for op := range taskNames {
		if len(only) == 0 || slices.Contains(only, op) {
			t.Run(string(op), func(t *testing.T) {
				t.Parallel()
				test(newJob(t, op, simulator.Switches{}))
			})
		}
	}
}

func (j *job) plan() (plan *acctest.Plan) {
	if j.operation == destroying {
		j.env.WithConsent(func() { plan = j.it.PlanDestroy() })
		return plan
	}
	return j.it.Plan(smallProfile + "description = \"New\"\n" + j.more)
}

func (j *job) run() acctest.Diagnostics { return j.plan().Apply() }

func (j *job) disturb(fault simulator.TaskFault) (mend func()) {
	fault.Name = taskNames[j.operation]
	return j.env.Sim.InjectTask(fault)
}

// onPoll calls act when a task is read for the nth time.
func (j *job) onPoll(n int, act func()) {
	j.env.Sim.Inject(simulator.Fault{Path: simulator.TasksPath + "/", Skip: n - 1, Times: 1, Before: func(simulator.Request) { act() }})
}

func (j *job) interruptOnPoll(n int) {
	ctx, interrupt := context.WithCancel(j.t.Context())
	j.it.Context = ctx
	j.onPoll(n, interrupt)
}

// expectTrueState fails unless state has the profile exactly if the appliance has.
func (j *job) expectTrueState() {
	j.t.Helper()
	if got, want := j.it.URI(), j.env.Sim.URI(simulator.ProfilesPath, subject); got != want {
		j.t.Errorf("state has %q, and the appliance %q", got, want)
	}
}

func (j *job) expectDone() {
	j.t.Helper()
	j.expectTrueState()
	if plan := j.plan(); plan.Action != acctest.NoOp || j.it.Tainted {
		j.t.Errorf("the next plan is %q: %s\n%s", plan.Action, plan.Errors(), plan.Changes())
	}
}

// finish untaints, applies again, and expects no data to be lost by that.
func (j *job) finish() {
	j.t.Helper()
	j.it.Context, j.it.Tainted = nil, false
	before := j.env.Sim.DataMarkers()
	j.env.ExpectSuccess(j.run())
	j.expectDone()
	for place, marker := range before {
		if j.operation != destroying && j.env.Sim.DataMarkers()[place] != marker {
			j.t.Errorf("%s was wiped", place)
		}
	}
}

// nextStep is what the error must advise after a wait that was cut short.
func (j *job) nextStep() string {
	return map[operation]string{creating: "terraform untaint", updating: "apply again", destroying: "stays in state"}[j.operation]
}

func TestTaskWarningIsSuccess(t *testing.T) {
	forEachJob(t, func(j *job) {
		j.disturb(simulator.TaskFault{State: "Warning", Message: "The iLO is slow."})
		j.env.ExpectWarning(j.run(), subject, "finished with a warning", "The iLO is slow.", simulator.TasksPath)
		j.expectDone()
	})
}

func TestTaskFailureIsExplained(t *testing.T) {
	forEachJob(t, func(j *job) {
		plan, before := j.plan(), j.it.State()
		for _, state := range []string{"Error", "Terminated", "Killed"} {
			mend := j.disturb(simulator.TaskFault{State: state, Code: "NoLuck", Message: "It broke."})
			diagnostics := plan.Apply()
			mend()
			for _, phrase := range []string{"It broke.", "try again", "NoLuck", simulator.TasksPath} {
				j.env.ExpectError(diagnostics, "Cannot "+string(j.operation), subject, phrase)
			}
			mend = j.disturb(simulator.TaskFault{State: state, NoErrors: true, NoResourceURI: true})
			j.env.ExpectError(plan.Apply(), "ended in state "+state, simulator.TasksPath)
			mend()
			if j.expectTrueState(); acctest.At(j.it.State(), "description") != acctest.At(before, "description") {
				j.t.Errorf("after %s, state has a description that the appliance lacks", state)
			}
		}
		j.finish()
	})
}

func TestTaskWithoutResourceURI(t *testing.T) {
	forEachJob(t, func(j *job) {
		j.disturb(simulator.TaskFault{NoResourceURI: true})
		j.env.ExpectSuccess(j.run())
		j.expectDone()
	})
}

func TestTaskThatFailsAfterItsEffect(t *testing.T) {
	forEachJob(t, func(j *job) {
		mend := j.disturb(simulator.TaskFault{State: "Error", ApplyEffect: true, Message: "Half done."})
		j.env.ExpectError(j.run(), "Half done.", j.nextStep())
		mend()
		if j.operation != destroying {
			j.expectTrueState()
		}
		j.finish()
	})
}

func TestFailedCreateLeavesProfileToReplace(t *testing.T) {
	t.Parallel()
	for _, nameless := range []bool{false, true} {
		j := newJob(t, creating, simulator.Switches{})
		j.disturb(simulator.TaskFault{State: "Error", ApplyEffect: true, NoResourceURI: nameless, Times: 1})
		j.env.ExpectError(j.run(), "tainted", "the next plan is to replace it")
		j.expectTrueState()
		failed := j.it.URI()
		// The failed create has built a logical drive, which the next would initialise.
		j.env.ExpectError(j.run(), "is on the server already", "allow_data_loss")
		j.more = "allow_data_loss = true"
		j.env.ExpectSuccess(j.run())
		if j.expectDone(); j.it.URI() == failed {
			t.Errorf("%s was not replaced", failed)
		}
	}
}

func TestUnknownTaskStateIsWaitedOut(t *testing.T) {
	forEachJob(t, func(j *job) {
		j.onPoll(3, j.disturb(simulator.TaskFault{Hold: true, HeldState: "Pondering"}))
		j.env.ExpectSuccess(j.run())
		j.expectDone()
	})
}

func TestUnknownTaskStateIsNotSuccess(t *testing.T) {
	forEachJob(t, func(j *job) {
		mend := j.disturb(simulator.TaskFault{State: "Pondering"})
		j.interruptOnPoll(3)
		j.env.ExpectError(j.run(), "last seen Pondering", j.nextStep())
		mend()
		j.finish()
	})
}

func TestCtrlCDuringTask(t *testing.T) {
	forEachJob(t, func(j *job) {
		release := j.disturb(simulator.TaskFault{Hold: true})
		j.interruptOnPoll(2)
		j.env.ExpectError(j.run(), "interrupted", "carries on at the appliance", j.nextStep())
		j.expectTrueState()
		release()
		j.finish()
	})
}

func TestInterruptedInitializeIsNotRepeated(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	j := &job{operation: updating, t: t, env: env, it: env.Resource("oneview_server_profile")}
	before, wiping := initializesAgain.configs(env)
	env.ExpectSuccess(j.it.Apply(before))
	old, release := env.Sim.DataMarkers(), j.disturb(simulator.TaskFault{Hold: true})
	j.interruptOnPoll(1)
	env.ExpectError(j.it.Apply(wiping), "interrupted")
	release()

	wiped := env.Sim.DataMarkers()
	j.it.Context = nil
	env.ExpectWarning(j.it.Converge(wiping), "one-off order is not sent", "cut short")
	if maps.Equal(old, wiped) || !maps.Equal(wiped, env.Sim.DataMarkers()) {
		t.Error("the controller was not wiped exactly once")
	}
}

func TestTimeOutDuringTask(t *testing.T) {
	forEachJob(t, func(j *job) {
		key := map[operation]string{creating: "create", updating: "update", destroying: "delete"}[j.operation]
		acctest.WithShortLimit(j.t, 20*time.Millisecond, func(limit time.Duration) bool {
			if j.more = fmt.Sprintf("timeouts {\n%s = %q\n}", key, limit); j.operation == destroying {
				j.env.ExpectSuccess(j.it.Apply(smallProfile + j.more))
			}
			release := j.disturb(simulator.TaskFault{Hold: true})
			diagnostics := j.run()
			if diagnostics.TimedOut() && !acctest.Words("waiting for task").MatchString(diagnostics.Errors()) {
				j = newJob(j.t, j.operation, simulator.Switches{})
				return false
			}
			j.env.ExpectError(diagnostics, "Timed out", "carries on at the appliance", j.nextStep(), "timeouts block")
			j.expectTrueState()
			release()
			return true
		})
		j.more = ""
		j.finish()
	})
}

// A network is not listed until its task ends, so only the task knows its URI.
func TestCtrlCBeforeObjectAppears(t *testing.T) {
	t.Parallel()
	const config = "name = \"subject\"\nvlan_id = 10"
	env := acctest.New(t)
	j := &job{operation: creating, t: t, env: env, it: env.Resource("oneview_ethernet_network")}
	release := j.disturb(simulator.TaskFault{Hold: true})
	j.interruptOnPoll(2)
	env.ExpectError(j.it.Apply(config), "interrupted", "terraform untaint")
	release()
	env.Expect(j.it.State(), acctest.Want{"uri": env.URI(simulator.EthernetNetworksPath, subject)})
}

func TestBusyProfileIsWaitedFor(t *testing.T) {
	forEachJob(t, func(j *job) {
		earlier := &job{operation: updating, t: j.t, env: j.env, it: new(*j.it), more: `affinity = "BayAndServer"`}
		release := earlier.disturb(simulator.TaskFault{Hold: true, Times: 1})
		earlier.interruptOnPoll(1)
		j.env.ExpectError(earlier.run(), "interrupted")

		var waited atomic.Bool
		j.onPoll(2, func() { waited.Store(true); release() })
		j.more = `hide_unused_flex_nics = false`
		j.env.ExpectSuccess(j.run())
		if j.expectDone(); !waited.Load() {
			j.t.Error("the earlier task was not waited for")
		}
		if j.operation == updating {
			j.env.Expect(j.env.Get(j.it.URI()), acctest.Want{"affinity": "BayAndServer", "hideUnusedFlexNics": "false"})
		}
	}, updating, destroying)
}

func TestEveryFormOf202IsFollowed(t *testing.T) {
	t.Parallel()
	for _, form := range []simulator.TaskReply{simulator.TaskInLocation, simulator.TaskInAbsoluteLocation, simulator.TaskInHeader, simulator.TaskInBody} {
		j := newJob(t, creating, simulator.Switches{TaskReply: form})
		// Only a provider that follows the task can know of its warning.
		j.env.Sim.InjectTask(simulator.TaskFault{State: "Warning", Message: string(form)})
		j.env.ExpectWarning(j.it.Apply(smallProfile), string(form))
		for _, j.operation = range []operation{updating, destroying} {
			j.env.ExpectWarning(j.run(), string(form))
			j.expectTrueState()
		}
	}
}

// race edits the profile just before a write arrives, that many times or always.
func (j *job) race(times int) (stop func()) {
	uri := j.it.URI()
	return j.env.Sim.Inject(simulator.Fault{
		Path: uri, Times: times, Match: func(r simulator.Request) bool { return r.Method != http.MethodGet },
		Before: func(simulator.Request) {
			j.env.Sim.Edit(uri, func(doc simulator.Document) { doc["affinity"] = "BayAndServer" })
		},
	})
}

func TestStaleETagStartsAgain(t *testing.T) {
	forEachJob(t, func(j *job) {
		stop := j.race(0)
		j.env.ExpectError(j.run(), "each from a fresh read", "Apply again later")
		j.expectTrueState()
		stop()

		j.env.Sim.Edit(j.it.URI(), func(doc simulator.Document) { doc["affinity"] = "Bay" })
		j.race(2)
		j.env.ExpectSuccess(j.run())
		if j.expectDone(); j.operation == updating {
			j.env.Expect(j.env.Get(j.it.URI()), acctest.Want{"affinity": "BayAndServer", "description": "New"})
		}
	}, updating, destroying)
}

func TestFailedReadBackIsOnlyAWarning(t *testing.T) {
	forEachJob(t, func(j *job) {
		var written atomic.Bool
		j.onPoll(1, func() { written.Store(true) })
		mend := j.env.Sim.Inject(simulator.Fault{
			Path: simulator.ProfilesPath + "/", Status: http.StatusInternalServerError, Match: func(simulator.Request) bool { return written.Load() },
		})
		j.env.ExpectWarning(j.run(), subject, "could not be read back", "HTTP 500", "It is in state")
		mend()
		markers, writes := j.env.Sim.DataMarkers(), j.env.Writes()
		j.expectDone()
		j.env.ExpectSuccess(j.run())
		j.env.Expect(j.it.State(), acctest.Want{"state": "Normal", "hardware_uri": j.env.URI(simulator.HardwarePath, sweptServer)})
		if got := writes(); len(got) > 0 || !maps.Equal(markers, j.env.Sim.DataMarkers()) {
			j.t.Errorf("the next apply sent %q", got)
		}
	}, creating, updating)
}
