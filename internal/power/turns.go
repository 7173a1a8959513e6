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

// DefaultStallLimit is how long the second half of a replacement gets to start
// while the provider does nothing but wait for it.
const DefaultStallLimit = 15 * time.Second

var errStalled = errors.New("its server was left running and unchanged. It waited for another profile's replacement to end, " +
	"and Terraform has not started the create that ends it, because each of its slots is taken by a change that waits.\n\n" +
	"Apply again for the rest. To replace them all in one apply, raise -parallelism above the number of replacements")

// Turns caps how many running servers a run has stopped at one time.
type Turns struct {
	most       int
	stallLimit time.Duration

	mu sync.Mutex
	// changed is closed and replaced whenever a waiter should look again.
	changed chan struct{}
	taken   int
	parked  []parkedTurn
	// working counts the operations in flight, and waiting those that wait for a turn.
	working, waiting int
	// stalled lasts from a stall until a parked turn is resumed.
	stalled bool
	// halt says why no more servers are stopped.
	halt string
}

// parkedTurn is between the delete and the create of a replacement.
type parkedTurn struct {
	turn      *Turn
	successor string
}

// NewTurns allows for most servers at one time.
func NewTurns(most int, stallLimit time.Duration) *Turns {
	return &Turns{most: most, stallLimit: stallLimit, changed: make(chan struct{})}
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

func (t *Turns) take(ctx context.Context, servers int) (places int, err error) {
	places = min(servers, t.most)
	if places == 0 {
		return 0, nil
	}
	t.update(func() { t.waiting++ })
	defer t.update(func() { t.waiting-- })
	return places, clock.Untimed(ctx, func(ctx context.Context) error { return t.wait(ctx, places) })
}

func (t *Turns) wait(ctx context.Context, places int) error {
	for first := true; ; first = false {
		changed, stall, err := t.try(places, first)
		if changed == nil {
			return err
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("waiting for a turn to stop its server: %w", ctx.Err())
		case <-changed:
		case <-stall:
			if t.giveWay(changed) {
				return errStalled
			}
		}
	}
}

// try takes places, or fails, or returns what to wait for.
func (t *Turns) try(places int, newcomer bool) (changed chan struct{}, stall <-chan time.Time, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.halt != "":
		return nil, nil, fmt.Errorf("its server was left running and unchanged, because %s. See to that one, then apply again", t.halt)
	case t.taken+places <= t.most:
		t.taken += places
		return nil, nil, nil
	case t.stalled && newcomer:
		// It has taken the slot that was freed for the create.
		return nil, nil, errStalled
	case len(t.parked) > 0 && t.working <= t.waiting:
		return t.changed, time.After(t.stallLimit), nil
	}
	return t.changed, nil, nil
}

// giveWay picks one waiter to fail, which frees one of Terraform's slots.
func (t *Turns) giveWay(seen chan struct{}) (picked bool) {
	t.update(func() {
		picked = t.changed == seen
		t.stalled = t.stalled || picked
	})
	return picked
}

func (t *Turns) release(places int, halt string) {
	t.update(func() {
		t.taken -= places
		if t.halt == "" {
			t.halt = halt
		}
	})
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
