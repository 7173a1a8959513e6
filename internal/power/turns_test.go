package power_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"terraform-provider-oneview/internal/power"
)

// taker is an operation that wants a turn. These tests run on synctest's clock.
type taker struct {
	turn *power.Turn
	err  error
	done bool
}

func take(ctx context.Context, o power.Operator, servers int) *taker {
	taker := &taker{turn: o.NewTurn(power.Purpose{})}
	go func() {
		defer o.Turns.Working()()
		taker.err = taker.turn.Take(ctx, servers)
		taker.done = true
	}()
	synctest.Wait()
	return taker
}

func expectDone(t *testing.T, want int, takers ...*taker) {
	t.Helper()
	synctest.Wait()
	got := 0
	for _, taker := range takers {
		if taker.done {
			got++
		}
	}
	if got != want {
		t.Fatalf("%d have stopped waiting, want %d", got, want)
	}
}

func withTurns(most int) power.Operator {
	return power.Operator{Turns: power.NewTurns(power.Config{Most: most, StallLimit: power.DefaultStallLimit}).WithoutMarks()}
}

func TestTurnsKeepToTheLimit(t *testing.T) {
	for name, c := range map[string]struct{ most, first, second, atOnce int }{
		"room for both":       {2, 1, 1, 2},
		"room for one":        {1, 1, 1, 1},
		"a move takes two":    {2, 1, 2, 1},
		"more than the limit": {1, 2, 2, 1},
		"no server":           {1, 1, 0, 2},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				o := withTurns(c.most)
				first := take(t.Context(), o, c.first)
				second := take(t.Context(), o, c.second)
				time.Sleep(time.Hour)
				expectDone(t, c.atOnce, first, second)
				expectError(t, first.turn.End(t.Context(), nil), "")
				expectDone(t, 2, first, second)
				expectError(t, second.err, "")
			})
		})
	}
}

func TestTurnHoldsItsPlaceOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := withTurns(1)
		holder := take(t.Context(), o, 1).turn
		expectError(t, holder.Take(t.Context(), 1), "")
		expectError(t, o.NewTurn(power.Purpose{}).End(t.Context(), nil), "")
		a, b := take(t.Context(), o, 1), take(t.Context(), o, 1)
		expectDone(t, 0, a, b)
		for range 2 {
			expectError(t, holder.End(t.Context(), nil), "")
		}
		expectDone(t, 1, a, b)
		if holder.Held() {
			t.Error("the turn is held after its end")
		}
	})
}

func TestSignalEndsTheWaitForATurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := withTurns(1)
		take(t.Context(), o, 1)
		ctx, signal := context.WithCancel(t.Context())
		waiter := take(ctx, o, 1)
		signal()
		expectDone(t, 1, waiter)
		expectError(t, waiter.err, "waiting for a turn")
	})
}

func TestStallFreesOneSlotForTheCreate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := withTurns(1)
		take(t.Context(), o, 1).turn.HandOver("web")
		otherWorkEnds := o.Turns.Working()
		a, b := take(t.Context(), o, 1), take(t.Context(), o, 1)
		time.Sleep(time.Hour)
		expectDone(t, 0, a, b)

		otherWorkEnds()
		time.Sleep(power.DefaultStallLimit + time.Second)
		expectDone(t, 1, a, b)
		if b.done {
			a, b = b, a
		}
		expectError(t, a.err, "-parallelism")
		expectError(t, take(t.Context(), o, 1).err, "-parallelism")

		resumed := o.NewTurn(power.Purpose{})
		if !resumed.Resume("web", nil) {
			t.Fatal("the turn was not resumed")
		}
		expectError(t, resumed.End(t.Context(), nil), "")
		expectDone(t, 1, b)
		expectError(t, b.err, "")
	})
}
