package client

import (
	"context"
	"sync/atomic"
)

type gateKey struct{}

// WithGate starts an operation. A client with [Config.Gated] refuses its writes
// until [OpenGate] says that their impact has been judged.
func WithGate(ctx context.Context) context.Context {
	return context.WithValue(ctx, gateKey{}, new(atomic.Bool))
}

// OpenGate lets the operation write.
func OpenGate(ctx context.Context) {
	if open, ok := ctx.Value(gateKey{}).(*atomic.Bool); ok {
		open.Store(true)
	}
}

func (c *Client) checkGate(ctx context.Context, write call) error {
	open, _ := ctx.Value(gateKey{}).(*atomic.Bool)
	if !c.config.Gated || open != nil && open.Load() {
		return nil
	}
	return c.errorf("%s was not sent, because it has not passed the check for harm. This is a bug in the provider", write)
}
