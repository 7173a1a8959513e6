package provider_test

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"

	"terraform-provider-oneview/internal/simulator"
)

const (
	sessionsPath = "/rest/login-sessions"
	// pollsBeforeCtrlC ends a wait on a task that cannot be read, which would
	// otherwise last until the time limit.
	pollsBeforeCtrlC = 12
)

// way is one way for a request to fail.
type way struct {
	name  string
	fault simulator.Fault
	// writesOnly marks a way that, for a read, is the same as another.
	writesOnly bool
}

var waysToFail = []way{
	{name: "500", fault: simulator.Fault{Status: http.StatusInternalServerError}},
	{name: "500 after effect", fault: simulator.Fault{Status: http.StatusInternalServerError, AfterEffect: true}, writesOnly: true},
	{name: "503", fault: simulator.Fault{Status: http.StatusServiceUnavailable}},
	{name: "401", fault: simulator.Fault{Status: http.StatusUnauthorized, Code: "AUTHORIZATION"}},
	{name: "a drop", fault: simulator.Fault{Drop: true}},
	{name: "a drop after effect", fault: simulator.Fault{Drop: true, AfterEffect: true}, writesOnly: true},
	{name: "an HTML page", fault: simulator.Fault{RawBody: "<html>Down for maintenance</html>"}},
	{name: "a cut-off body", fault: simulator.Fault{CutBody: true}},
	{name: "a proxy's 404", fault: simulator.Fault{Status: http.StatusNotFound, RawBody: "<html>Not Found</html>"}},
}

// step is one request of a run: the one of its route that follows skip others.
type step struct {
	route string
	skip  int
}

var anyID = regexp.MustCompile(`[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`)

// routeOf leaves out the IDs, which differ from one appliance to the next.
func routeOf(r simulator.Request) string { return r.Method + " " + anyID.ReplaceAllString(r.Path, "*") }

// stepsOf leaves out the logout, which comes after state has been saved.
func stepsOf(requests []simulator.Request) (steps []step) {
	seen := map[string]int{}
	for _, request := range requests {
		if route := routeOf(request); route != http.MethodDelete+" "+sessionsPath {
			steps = append(steps, step{route, seen[route]})
			seen[route]++
		}
	}
	return steps
}

func (s step) writes() bool {
	return !strings.HasPrefix(s.route, http.MethodGet) && !strings.HasSuffix(s.route, sessionsPath)
}

func (s step) opensSession() bool {
	return strings.HasSuffix(s.route, sessionsPath) || strings.HasSuffix(s.route, "/rest/version")
}

// failure is one run of the sweep.
type failure struct {
	step
	way
	lasting bool
}

func (s step) failures() (all []failure) {
	for _, w := range waysToFail {
		if s.writes() || !w.writesOnly {
			all = append(all, failure{s, w, false}, failure{s, w, true})
		}
	}
	return all
}

func (f failure) String() string {
	return fmt.Sprintf("%s (number %d) meets %s, lasting: %t", f.route, f.skip+1, f.name, f.lasting)
}

// inject returns a function that ends the failure, and tells how often the
// request was sent from its first failure on.
func (f failure) inject(sim *simulator.Simulator, interrupt context.CancelFunc) (mend func() (sent int)) {
	var matches atomic.Int64
	fault := f.fault
	if fault.Skip = f.skip; !f.lasting {
		fault.Times = 1
	}
	fault.Match = func(r simulator.Request) bool {
		if routeOf(r) != f.route {
			return false
		}
		if int(matches.Add(1))-f.skip > pollsBeforeCtrlC && strings.HasPrefix(r.Path, simulator.TasksPath+"/") {
			interrupt()
		}
		return true
	}
	remove := sim.Inject(fault)
	return func() int {
		remove()
		return int(matches.Load()) - f.skip
	}
}
