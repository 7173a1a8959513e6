package hardware

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"terraform-provider-oneview/internal/lifecycle"
)

// StopLimit caps how many running servers a run has stopped for changes at one
// time. There is one in each [lifecycle.Run].
type StopLimit struct {
	// Most is ov_max_servers_stopped. Zero means one.
	Most int64

	once  sync.Once
	turns *semaphore.Weighted
	// stranded is the first server that did not come back.
	stranded atomic.Pointer[string]
}

// take waits, for however long, for a turn to stop some servers.
func (l *StopLimit) take(ctx context.Context, servers int) (release func(), err error) {
	most := cmp.Or(l.Most, 1)
	l.once.Do(func() { l.turns = semaphore.NewWeighted(most) })
	weight := min(int64(servers), most)
	if err := lifecycle.Untimed(ctx, func(ctx context.Context) error { return l.turns.Acquire(ctx, weight) }); err != nil {
		return nil, fmt.Errorf("waiting for a turn to stop its server: %w", err)
	}
	if stranded := l.stranded.Load(); stranded != nil {
		l.turns.Release(weight)
		return nil, fmt.Errorf("its server was left running and unchanged, because %q did not come back after it was stopped. See to that one, then apply again", *stranded)
	}
	return func() { l.turns.Release(weight) }, nil
}

func (l *StopLimit) strand(server string) { l.stranded.CompareAndSwap(nil, &server) }
