package power

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"terraform-provider-oneview/internal/clock"
)

const (
	// DefaultStallLimit is how long the operation that would end a turn gets to start
	// while the provider does nothing but wait for it.
	DefaultStallLimit = 15 * time.Second
	// DefaultBootTime is how long a boot is taken to last where it cannot be watched.
	DefaultBootTime = 10 * time.Minute
)

var errStalled = errors.New("its server was left running and unchanged. It waited for another profile's replacement to end, " +
	"and Terraform has not started the create that ends it, because each of its slots is taken by a change that waits.\n\n" +
	"Apply again for the rest. To replace them all in one apply, raise -parallelism above the number of replacements")

// Config is what the provider's configuration says of turns.
type Config struct {
	// Most is how many servers of one group may be out of service at one time.
	Most                 int
	StallLimit, BootTime time.Duration
	Hooks                Hooks
	// SkipProbes has the iLO asked even where there is a ready address.
	SkipProbes bool
}

// Turns caps how many running servers of each group a run has out of service.
type Turns struct {
	config Config
	marks  markSearch

	mu sync.Mutex
	// changed is closed and replaced whenever a waiter should look again.
	changed chan struct{}
	// taken counts the places in use, and halts says why no more servers are stopped. Both are by group.
	taken  map[string]int
	halts  map[string]string
	parked []parkedTurn
	// unfinished has the marks that other runs have set. Each takes a place in its group.
	unfinished []mark
	// working counts the operations in flight, and waiting those that wait for a turn.
	working, waiting int
	// stalled lasts from a stall until a parked turn is resumed.
	stalled bool
}

// parkedTurn is between the delete and the create of a replacement.
type parkedTurn struct {
	turn      *Turn
	successor string
}

// NewTurns starts with every place free.
func NewTurns(config Config) *Turns {
	return &Turns{config: config, changed: make(chan struct{}), taken: map[string]int{}, halts: map[string]string{}}
}

// Working notes an operation in flight, on which a replacement's create may depend.
func (t *Turns) Working() (done func()) {
	t.update(func() { t.working++ })
	return func() { t.update(func() { t.working-- }) }
}

func (t *Turns) update(edit func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	edit()
	close(t.changed)
	t.changed = make(chan struct{})
}

// markCheck reports whether the run that set a mark may still be at work.
type markCheck func(context.Context, mark) bool

func (t *Turns) take(ctx context.Context, group string, places int, inUse markCheck) error {
	if places == 0 {
		return t.halted(group)
	}
	t.update(func() { t.waiting++ })
	defer t.update(func() { t.waiting-- })
	return clock.Untimed(ctx, func(ctx context.Context) error { return t.wait(ctx, group, places, inUse) })
}

// obstacle is why a waiter has no place yet.
type obstacle struct {
	changed chan struct{}
	// idle is true if the run does nothing but wait.
	idle, parked bool
	// marks is set if they alone are in the way.
	marks []mark
}

func (t *Turns) wait(ctx context.Context, group string, places int, inUse markCheck) error {
	for first := true; ; first = false {
		blocked, err := t.try(group, places, first)
		if blocked == nil {
			return err
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("waiting for a turn to stop its server: %w", ctx.Err())
		case <-blocked.changed:
			continue
		case <-time.After(t.config.StallLimit):
		}
		mayEnd := slices.ContainsFunc(blocked.marks, func(m mark) bool { return inUse(ctx, m) })
		switch {
		case !blocked.idle:
		case blocked.parked && t.giveWay(blocked):
			return errStalled
		case len(blocked.marks) > 0 && !mayEnd && t.giveWay(blocked):
			return blocked.marks[0].refusal()
		}
	}
}

// try takes places, or fails, or returns what is in the way.
func (t *Turns) try(group string, places int, newcomer bool) (*obstacle, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	marks := slices.DeleteFunc(slices.Clone(t.unfinished), func(m mark) bool { return m.group != group })
	spare := t.config.Most - t.taken[group] - places
	switch {
	case t.halts[group] != "":
		return nil, haltError(t.halts[group])
	case spare >= len(marks):
		t.taken[group] += places
		return nil, nil
	case t.stalled && newcomer:
		// It has taken the slot that was freed for the create.
		return nil, errStalled
	case spare < 0:
		marks = nil
	}
	return &obstacle{changed: t.changed, idle: t.working <= t.waiting, parked: len(t.parked) > 0, marks: marks}, nil
}

// giveWay picks one waiter to fail, which frees one of Terraform's slots.
func (t *Turns) giveWay(seen *obstacle) (picked bool) {
	t.update(func() {
		picked = t.changed == seen.changed
		t.stalled = t.stalled || (picked && seen.parked)
	})
	return picked
}

func (t *Turns) release(group string, places int) {
	t.update(func() { t.taken[group] -= places })
}

// halt ends a group's turns. The first reason stays.
func (t *Turns) halt(group, why string) {
	t.update(func() {
		if t.halts[group] == "" {
			t.halts[group] = why
		}
	})
}

func (t *Turns) halted(group string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.halts[group] == "" {
		return nil
	}
	return haltError(t.halts[group])
}

func haltError(why string) error {
	return fmt.Errorf("its server was left running and unchanged, because %s. See to that one, then apply again", why)
}

// findMark returns what another run has left on a server.
func (t *Turns) findMark(serverURI string) (mark, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	i := slices.IndexFunc(t.unfinished, func(m mark) bool { return m.serverURI == serverURI })
	if i < 0 {
		return mark{}, false
	}
	return t.unfinished[i], true
}

// renewMark notes a sign that the mark's run is at work.
func (t *Turns) renewMark(serverURI string) {
	t.update(func() {
		for i := range t.unfinished {
			if t.unfinished[i].serverURI == serverURI {
				t.unfinished[i].lastActive = time.Now()
			}
		}
	})
}

// dropMark forgets a mark, and gives a group some places in its stead. It reports whether there was one.
func (t *Turns) dropMark(serverURI, group string, places int) (dropped bool) {
	t.update(func() {
		before := len(t.unfinished)
		t.unfinished = slices.DeleteFunc(t.unfinished, func(m mark) bool { return m.serverURI == serverURI })
		dropped = len(t.unfinished) < before
		if dropped {
			t.taken[group] += places
		}
	})
	return dropped
}

func (t *Turns) park(turn *Turn, successor string) {
	t.update(func() { t.parked = append(t.parked, parkedTurn{turn, successor}) })
}

func (t *Turns) unpark(matches func(parkedTurn) bool) (turn *Turn) {
	t.update(func() {
		if i := slices.IndexFunc(t.parked, matches); i >= 0 {
			turn, t.stalled = t.parked[i].turn, false
			t.parked = slices.Delete(t.parked, i, i+1)
		}
	})
	return turn
}
