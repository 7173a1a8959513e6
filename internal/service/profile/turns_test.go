//go:build unix

package profile_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/power"
	"terraform-provider-oneview/internal/simulator"
)

// hookScript logs its call, leaves a file whose time says when, and fails while a file tells it to.
const hookScript = `cd "$0" && echo "$1 $ONEVIEW_PROFILE_NAME $ONEVIEW_STOP_REASON" >> log && : > "$1 $ONEVIEW_PROFILE_NAME"
[ ! -e "fail $1" ] || { seq 100; echo "the budget says no" >&2; exit 3; }`

// cluster is some running hosts, with both hooks.
type cluster struct {
	*acctest.Env
	t      *testing.T
	folder string
	hosts  []*acctest.Resource
}

func newCluster(t *testing.T, hosts int, bootTime time.Duration) *cluster {
	t.Parallel()
	return startCluster(t, hosts, bootTime)
}

func startCluster(t *testing.T, hosts int, bootTime time.Duration) *cluster {
	c := &cluster{Env: acctest.New(t, simulator.Options{Frames: 1, BootTime: bootTime}), t: t, folder: t.TempDir()}
	for hook, word := range map[string]string{"ov_before_stop": "drain", "ov_after_start": "verify"} {
		c.Arguments += fmt.Sprintf("%s = [\"sh\", \"-c\", %q, %q, %q]\n", hook, hookScript, c.folder, word)
	}
	for i := range hosts {
		c.hosts = append(c.hosts, c.Resource(profileType))
		c.ExpectSuccess(c.hosts[i].Apply(host(i)))
	}
	return c
}

func host(i int) string {
	const text = "name = \"h%d\"\nhardware_name = %q\npower_state = \"on\"\npower_off = \"graceful\"\n"
	return fmt.Sprintf(text, i, simulator.BladeName(1, i+1))
}

func (c *cluster) server(i int) string {
	return c.Sim.URI(simulator.HardwarePath, simulator.BladeName(1, i+1))
}

// roll plans an edit of every host in one run, and applies it to all at once in another.
func (c *cluster) roll(edit string) acctest.Diagnostics {
	var plans []*acctest.Plan
	for i, it := range c.hosts {
		plans = append(plans, it.Plan(host(i)+edit))
	}
	return c.Together(len(plans), func(i int) acctest.Diagnostics { return plans[i].Apply() })
}

// calls returns what the hooks have logged since the last look.
func (c *cluster) calls() []string {
	log := filepath.Join(c.folder, "log")
	text, _ := os.ReadFile(log) // There is none until a hook has run.
	_ = os.Remove(log)
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
}

func (c *cluster) expectCalls(want ...string) {
	c.t.Helper()
	if got := c.calls(); !slices.Equal(got, want) {
		c.t.Errorf("the hooks got %q, want %q", got, want)
	}
}

func (c *cluster) failHook(word string) (mend func()) {
	file := filepath.Join(c.folder, "fail "+word)
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		c.t.Fatal(err)
	}
	return func() { _ = os.Remove(file) }
}

// expectStops also checks that every host is on, and how many have the label.
func (c *cluster) expectStops(want, wantMarked int) {
	c.t.Helper()
	stops, marked := c.Sim.Activity().Stops, 0
	for i := range c.hosts {
		marked += len(c.Get(simulator.LabelAssignmentsPath + c.server(i)).Objects("labels"))
	}
	leftOff := slices.ContainsFunc(stops, func(stop simulator.Stop) bool { return stop.LeftOff })
	if len(stops) != want || leftOff || marked != wantMarked {
		c.t.Fatalf("the stops were %v with %d labels left, want %d with %d", stops, marked, want, wantMarked)
	}
}

// finishes checks that the next apply does the rest, still one at a time.
func (c *cluster) finishes(stops int) {
	c.t.Helper()
	c.ExpectSuccess(c.roll(uefi))
	c.expectStops(stops, 0)
	expectOneAtATime(c.t, c.Sim.Outages())
	for i, it := range c.hosts {
		it.ExpectNoChanges(host(i) + uefi)
	}
}

func overlap(a, b simulator.Outage) bool { return a.From.Before(b.Until) && b.From.Before(a.Until) }

func expectOneAtATime(t *testing.T, outages []simulator.Outage) {
	t.Helper()
	for i, outage := range outages {
		if outage.Until.IsZero() || (i > 0 && overlap(outages[i-1], outage)) {
			t.Fatalf("two were down at once, or one is still down: %v", outages)
		}
	}
}

// ranAt gives a range, since a file's time may be a tick of the kernel's clock behind.
func (c *cluster) ranAt(word, profile string) (earliest, latest time.Time) {
	info, err := os.Stat(filepath.Join(c.folder, word+" "+profile))
	if err != nil {
		c.t.Fatal(err)
	}
	return info.ModTime(), info.ModTime().Add(20 * time.Millisecond)
}

func TestBaselineRollsThroughThreeGroups(t *testing.T) {
	c := newCluster(t, 0, 250*time.Millisecond)
	config := func(more string) string {
		return resourceBlock(profileType, "it", `
			count         = 12
			name          = "${["a", "b", "c"][count.index % 3]}${count.index}"
			stop_group    = ["a", "b", "c"][count.index % 3]
			hardware_name = "Frame1, bay ${count.index + 1}"
			power_state   = "on"
			power_off     = "graceful"
		`+more)
	}
	cli := c.CLI(t, config(""))
	c.ExpectSuccess(cli.Apply())
	cli.Configure(config(`description = "online"`))
	c.ExpectSuccess(cli.Apply())
	c.expectCalls()

	cli.Configure(config(block("firmware",
		fmt.Sprintf("firmware_baseline_uri = %q", simulator.FirmwareURI), `firmware_install_type = "FirmwareOnlyOfflineMode"`)))
	c.ExpectSuccess(cli.Apply("-parallelism=13"))
	outages, groups, sideBySide := c.Sim.Outages(), map[byte][]simulator.Outage{}, false
	for _, outage := range outages {
		group := groups[outage.Profile[0]]
		drainedFrom, drainedBy := c.ranAt("drain", outage.Profile)
		_, verifiedBy := c.ranAt("verify", outage.Profile)
		if drainedFrom.After(outage.From) || verifiedBy.Before(outage.Until) {
			t.Errorf("%v was drained at %s, and verified at %s", outage, drainedFrom, verifiedBy)
		}
		if len(group) > 0 {
			if last, _ := c.ranAt("verify", group[len(group)-1].Profile); drainedBy.Before(last) {
				t.Errorf("%s was drained before its turn", outage.Profile)
			}
		}
		groups[outage.Profile[0]] = append(group, outage)
		sideBySide = sideBySide || slices.ContainsFunc(outages, func(other simulator.Outage) bool {
			return other.Profile[0] != outage.Profile[0] && overlap(outage, other)
		})
		c.Expect(c.Doc(profiles, outage.Profile), want{"firmware.firmwareBaselineUri": simulator.FirmwareURI})
	}
	for _, group := range groups {
		expectOneAtATime(t, group)
	}
	if calls := c.calls(); len(outages) != 12 || len(calls) != 24 || !sideBySide || c.Sim.OpenILOSessions() > 0 {
		t.Errorf("the outages were %v, the calls %q, and %d sessions are open", outages, calls, c.Sim.OpenILOSessions())
	}
}

func TestFailingDrainTouchesNothing(t *testing.T) {
	c := newCluster(t, 3, 0)
	mend := c.failHook("drain")
	failed := c.roll(uefi)
	c.ExpectError(failed, "was left running", "ov_before_stop failed: exit status 3", "100", "the budget says no")
	if calls := c.calls(); len(calls) != 1 || strings.Contains(failed.Errors(), "  50\n") {
		t.Errorf("the hooks got %q, and the errors are:\n%s", calls, failed.Errors())
	}
	c.expectStops(0, 0)
	mend()
	c.finishes(3)
}

func TestMissingVerifierIsFoundBeforeTheStop(t *testing.T) {
	env := newEnv(t)
	env.Arguments += `ov_after_start = ["./no-such-program"]`
	it := env.Resource(profileType)
	it.Converge(host(0))
	env.ExpectError(it.Apply(host(0)+uefi), "was left running", "ov_after_start", "no-such-program")
	expectPower(t, env, pressOn)
}

func TestFailingVerificationHaltsUntilItPasses(t *testing.T) {
	c := newCluster(t, 3, 0)
	mend := c.failHook("verify")
	c.ExpectError(c.roll(uefi), "is back, and ov_after_start failed", "the budget says no", power.MarkLabel)
	c.expectStops(1, 1)
	verification := c.calls()[1]

	c.ExpectError(c.roll(uefi), "left running and unchanged", "ov_after_start failed")
	c.expectCalls(verification)
	mend()
	c.finishes(3)
}

func TestFailingChangeHaltsOnlyItsGroup(t *testing.T) {
	c := newCluster(t, 4, 0)
	mend := c.Sim.InjectTask(simulator.TaskFault{Name: simulator.TaskUpdate, State: "Error", Message: "It broke."})
	failed := c.Together(4, func(i int) acctest.Diagnostics {
		return c.hosts[i].Apply(host(i) + uefi + fmt.Sprintf("stop_group = %q", []string{"a", " A", "b", "B"}[i]))
	})
	c.ExpectError(failed, "left running and unchanged, because a change failed on")
	c.expectStops(2, 0)
	if calls := strings.Join(c.calls(), "\n"); strings.Count(calls, "verify") != 2 {
		t.Errorf("the hooks got:\n%s", calls)
	}
	mend()
	c.ExpectSuccess(c.roll(uefi))
	for i, it := range c.hosts {
		it.ExpectNoChanges(host(i) + uefi)
	}
}

// whenWatched calls a function each time that an iLO reports a self-test.
func (c *cluster) whenWatched(call func()) {
	for i := range c.hosts {
		c.Sim.HangBoot(c.server(i), true)
		c.Sim.SetILOFault(c.server(i), simulator.ILOFault{Rewrite: func(_ string, doc simulator.Document) {
			if strings.Contains(fmt.Sprint(doc), "InPost") {
				call()
			}
		}})
	}
}

func (c *cluster) letBoot() {
	for i := range c.hosts {
		c.Sim.HangBoot(c.server(i), false)
	}
}

func TestHostThatNeverComesBackHalts(t *testing.T) {
	t.Parallel()
	var c *cluster
	var failed acctest.Diagnostics
	acctest.WithShortLimit(t, time.Second, func(limit time.Duration) bool {
		c = startCluster(t, 2, 0)
		var looks atomic.Int64
		c.whenWatched(func() { looks.Add(1) })
		failed = c.roll(uefi + block("timeouts", fmt.Sprintf("update = %q", limit)))
		return looks.Load() > 1
	})
	c.ExpectError(failed, "was started, and is not back", "its iLO reports InPost", "The time limit ran out")
	c.ExpectError(failed, "left running and unchanged")
	c.expectStops(1, 1)
	if calls := c.calls(); strings.HasPrefix(calls[len(calls)-1], "verify") {
		t.Errorf("the hooks got %q", calls)
	}
	c.letBoot()
	c.finishes(2)
}

func TestCtrlCLeavesTheBootToTheNextApply(t *testing.T) {
	c := newCluster(t, 3, 0)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	c.whenWatched(interrupt)
	for _, it := range c.hosts {
		it.Context = ctx
	}
	c.ExpectError(c.roll(uefi), "is not back", "the next apply")
	c.expectStops(1, 1)
	calls := c.calls()
	if len(calls) != 1 || c.Sim.OpenILOSessions() > 0 {
		t.Fatalf("the hooks got %q, and %d sessions are open", calls, c.Sim.OpenILOSessions())
	}
	for _, it := range c.hosts {
		it.Context = nil
	}
	c.letBoot()
	c.finishes(3)
	if first := c.calls()[0]; first != strings.Replace(calls[0], "drain", "verify", 1) {
		t.Errorf("after %q, the next apply began with %q", calls[0], first)
	}
}

func TestUnreachableILOIsWaitedOut(t *testing.T) {
	const bootTime = 150 * time.Millisecond
	for name, hooks := range map[string]bool{"with hooks": true, "without": false} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, 2, bootTime)
			if !hooks {
				c.Arguments = acctest.ArgumentsFor(c.Sim)
			}
			c.Arguments += fmt.Sprintf("ov_boot_time = %q", bootTime)
			for i := range c.hosts {
				c.Sim.SetILOFault(c.server(i), simulator.ILOFault{Unreachable: true})
			}
			c.ExpectWarning(c.roll(uefi), "boot cannot be watched", "ov_boot_time", "cannot reach the iLO")
			c.finishes(2)
			for _, outage := range c.Sim.Outages() {
				if !hooks {
					continue
				}
				if _, verifiedBy := c.ranAt("verify", outage.Profile); verifiedBy.Before(outage.Until) {
					t.Errorf("%s was verified while it booted", outage.Profile)
				}
			}
		})
	}
}

// If it were waited for, this would take the default ten minutes.
func TestLastServerIsNotWaitedOut(t *testing.T) {
	env := newEnv(t)
	env.Sim.SetILOFault(env.Sim.URI(simulator.HardwarePath, bay1), simulator.ILOFault{Unreachable: true})
	it := env.Resource(profileType)
	it.Converge(host(0))
	env.ExpectWarning(it.Converge(host(0)+uefi), "ov_boot_time, 10m")
}

func TestServerWithNothingToBootComesAsFarAgain(t *testing.T) {
	c := newCluster(t, 1, 0)
	c.Sim.SetILOFault(c.server(0), simulator.ILOFault{Rewrite: func(path string, doc simulator.Document) {
		if strings.Contains(path, "Systems") {
			doc["Oem"] = simulator.Document{"Hpe": simulator.Document{"PostState": "InPostDiscoveryComplete"}}
		}
	}})
	c.finishes(1)
}

func TestReadyAddressEndsTheTurn(t *testing.T) {
	c := newCluster(t, 1, time.Hour)
	it := c.hosts[0]
	for _, bad := range []string{"esx-01", "https://esx-01:443", "esx-01:0", ":22", "2001:db8::1"} {
		c.ExpectError(it.Plan(host(0)+fmt.Sprintf("ready_address = %q", bad)).Diagnostics, "is not a host and a port")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ready := fmt.Sprintf("ready_address = \" %s \"\n", listener.Addr())
	it.Converge(host(0) + ready + uefi)
	c.expectCalls("drain h0 update", "verify h0 update")

	_ = listener.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	it.Context = ctx
	c.Sim.Inject(simulator.Fault{Method: http.MethodPut, Path: c.server(0), Skip: 1, Before: func(simulator.Request) { interrupt() }})
	c.ExpectError(it.Apply(host(0)+ready+edited(uefi, "UEFI", "UEFIOptimized")), "ready_address accepts no connection")
	c.expectCalls("drain h0 update")
	if requests := c.Sim.ILORequests(); len(requests) > 0 {
		t.Errorf("the iLO got %v", requests)
	}
}

func TestEveryKindOfStopRunsTheHooks(t *testing.T) {
	c := newCluster(t, 1, 0)
	it, config := c.hosts[0], host(0)
	it.Converge(config + block("firmware", fmt.Sprintf("firmware_baseline_uri = %q", simulator.FirmwareURI),
		`firmware_install_type = "FirmwareOnly"`, `firmware_activation_type = "Immediate"`))
	c.expectCalls("drain h0 update", "verify h0 update")
	c.ExpectSuccess(it.PlanReplace(config).Apply())
	c.expectCalls("drain h0 replace", "verify h0 replace")

	config = edited(config, "bay 1", "bay 2")
	it.Converge(config)
	c.expectCalls("drain h0 update", "verify h0 update")
	it.Converge(edited(config, `"on"`, `"off"`))
	c.expectCalls("drain h0 update")
	it.Converge(config + uefi)
	c.expectCalls()
	c.ExpectSuccess(it.Destroy())
	c.expectCalls("drain h0 destroy")
}

func TestMarkKeepsOtherLabelsAndHoldsItsGroupsPlace(t *testing.T) {
	c := newCluster(t, 2, 0)
	labels := simulator.LabelAssignmentsPath + c.server(0)
	c.Send(http.MethodPut, labels, c.JSON(`{"resourceUri": %q, "labels": [{"name": "gold"}]}`, c.server(0)))
	mend := c.Sim.InjectTask(simulator.TaskFault{Name: simulator.TaskPowerOn, State: "Error"})
	const grouped = uefi + `stop_group = "a"`
	c.ExpectError(c.hosts[0].Apply(host(0)+grouped), "may still be off")
	mend()

	c.ExpectError(c.hosts[1].Apply(host(1)+grouped), `another run has stopped "Frame1, bay 1"`, power.MarkLabel)
	c.hosts[1].Converge(host(1) + uefi + `stop_group = "b"`)
	c.ExpectWarning(c.hosts[0].Converge(host(0)+grouped), "last stop was not finished")
	c.expectStops(2, 1)
	c.Expect(c.Get(labels), want{"labels.0.name": "gold"})
}

func TestTurnGoesOnWhereLabelsAreRefused(t *testing.T) {
	c := newCluster(t, 1, 0)
	mend := c.Sim.Inject(simulator.Fault{Path: "/rest/index/", Status: http.StatusInternalServerError})
	c.ExpectError(c.roll(uefi), "did not say whether an earlier run")
	c.expectStops(0, 0)
	mend()
	c.Sim.Inject(simulator.Fault{Method: http.MethodPost, Path: simulator.LabelAssignmentsPath, Status: http.StatusForbidden})
	c.ExpectWarning(c.roll(uefi), "stop is not recorded")
	c.expectStops(1, 0)
}
