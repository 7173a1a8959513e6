package acctest

import (
	"strings"
	"time"
)

// WithShortLimit calls attempt with a longer limit each time, until it reports that
// the limit let it get to the step under test. No fixed limit is both quick, and
// long enough on a busy machine. Each attempt must start from an Env of its own.
func WithShortLimit(t T, first time.Duration, attempt func(limit time.Duration) (reached bool)) {
	t.Helper()
	for limit := first; !attempt(limit); limit *= 2 {
		if limit > time.Minute {
			t.Fatalf("no limit up to %s reached the step under test", limit)
		}
	}
}

// TimedOut reports whether a limit of the timeouts block ran out.
func (d Diagnostics) TimedOut() bool { return strings.Contains(d.Errors(), "The time limit ran out") }
