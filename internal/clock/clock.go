// Package clock has a time limit that stands still while an operation waits for its turn.
package clock

import (
	"context"
	"sync"
	"time"
)

// clock is a context with a time limit that can be paused, which the standard
// library's cannot.
type clock struct {
	context.Context // the parent
	done            chan struct{}
	timer           *time.Timer

	mu       sync.Mutex
	deadline time.Time
	err      error
}

type clockKey struct{}

// WithLimit is [context.WithTimeout] for a limit that [Untimed] can pause.
func WithLimit(parent context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	c := &clock{Context: parent, done: make(chan struct{}), deadline: time.Now().Add(limit)}
	c.timer = time.AfterFunc(limit, func() { c.end(context.DeadlineExceeded) })
	detach := context.AfterFunc(parent, func() { c.end(parent.Err()) })
	if err := parent.Err(); err != nil {
		c.end(err)
	}
	return c, func() {
		detach()
		c.timer.Stop()
		c.end(context.Canceled)
	}
}

func (c *clock) end(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err == nil {
		c.err = err
		close(c.done)
	}
}

func (c *clock) Done() <-chan struct{} { return c.done }

func (c *clock) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.err
}

func (c *clock) Deadline() (time.Time, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.deadline, true
}

func (c *clock) Value(key any) any {
	if key == (clockKey{}) {
		return c
	}
	return c.Context.Value(key)
}

// Untimed runs a wait that does not count against the operation's time limit.
func Untimed(ctx context.Context, wait func(context.Context) error) error {
	if c, ok := ctx.Value(clockKey{}).(*clock); ok && c.timer.Stop() {
		deadline, _ := c.Deadline()
		remaining := time.Until(deadline)
		defer func() {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.deadline = time.Now().Add(remaining)
			c.timer.Reset(remaining)
		}()
	}
	return wait(ctx)
}
