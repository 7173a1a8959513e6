package clock

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestUntimedWaitDoesNotCount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := WithLimit(t.Context(), time.Minute)
		defer cancel()
		child, cancelChild := context.WithCancel(ctx)
		defer cancelChild()

		start := time.Now()
		time.Sleep(20 * time.Second)
		if err := Untimed(child, func(ctx context.Context) error { time.Sleep(time.Hour); return ctx.Err() }); err != nil {
			t.Fatalf("the limit ran out during the wait: %v", err)
		}
		<-child.Done()
		if elapsed := time.Since(start); elapsed != time.Hour+time.Minute || !errors.Is(child.Err(), context.DeadlineExceeded) {
			t.Errorf("it ended after %s with %v", elapsed, child.Err())
		}
	})
}

func TestUntimedWaitCanBeInterrupted(t *testing.T) {
	parent, interrupt := context.WithCancel(t.Context())
	ctx, cancel := WithLimit(parent, time.Hour)
	defer cancel()
	err := Untimed(ctx, func(ctx context.Context) error {
		interrupt()
		<-ctx.Done()
		return ctx.Err()
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("it ended with %v", err)
	}
}
