package client

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

// Lock waits until no one else in this process holds key, usually a URI.
// Calling unlock more than once does no harm.
func (c *Client) Lock(ctx context.Context, key string) (unlock func(), err error) {
	turn := c.locks.of(key)
	if err := turn.Acquire(ctx, 1); err != nil {
		return nil, mark(c.errorf("gave up waiting for another change to %s: %v", key, err), err)
	}
	return sync.OnceFunc(func() { turn.Release(1) }), nil
}

type locks struct {
	mu    sync.Mutex
	turns map[string]*semaphore.Weighted
}

func (l *locks) of(key string) *semaphore.Weighted {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.turns == nil {
		l.turns = map[string]*semaphore.Weighted{}
	}
	if l.turns[key] == nil {
		l.turns[key] = semaphore.NewWeighted(1)
	}
	return l.turns[key]
}
