package provider_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"terraform-provider-oneview/internal/simulator"
)

// expiring is a context whose time runs out when done is closed.
type expiring struct{ done chan struct{} }

func (e expiring) Deadline() (deadline time.Time, ok bool) { return deadline, false }
func (e expiring) Done() <-chan struct{}                   { return e.done }
func (e expiring) Value(any) any                           { return nil }

func (e expiring) Err() error {
	select {
	case <-e.done:
		return context.DeadlineExceeded
	default:
		return nil
	}
}

func TestTimeOutDuringLookupNamesTheLimit(t *testing.T) {
	t.Parallel()
	for name, s := range stories() {
		if s.operation != creating && s.operation != updating {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			trial := newTrial(t)
			steps := s.setUp(trial).rehearse()
			st := s.setUp(trial)
			// A shared read goes on after the logout, when a real provider would have exited.
			st.env.LosesLogins = true
			for _, read := range steps[:max(slices.IndexFunc(steps, step.writes), 0)] {
				if read.opensSession() {
					continue
				}
				limit, over := expiring{make(chan struct{})}, make(chan struct{})
				*st.it = st.start
				st.it.Context = limit
				mend := st.env.Sim.Inject(simulator.Fault{
					Match: func(r simulator.Request) bool { return routeOf(r) == read.route }, Skip: read.skip, Times: 1,
					Before: func(simulator.Request) { close(limit.done); <-over },
				})
				if said := st.run(); !said.TimedOut() {
					t.Errorf("when the time ran out in %s, the error was:\n%s", read.route, said.Errors())
				}
				close(over)
				mend()
			}
		})
	}
}
