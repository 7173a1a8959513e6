package client

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

type listenerKey struct{}

// WithProgress returns a context in which tasks also report to the listener.
func WithProgress(ctx context.Context, listener func(message string)) context.Context {
	return context.WithValue(ctx, listenerKey{}, listener)
}

func (w *wait) logProgress(ctx context.Context) {
	c, t := w.client, w.task
	progress := fmt.Sprint(t.state(), t.percent(), t.step())
	if progress == w.logged {
		return
	}
	w.logged = progress
	name, state, step := c.readable(t.latest.String("name")), c.readable(t.state()), c.readable(t.step())
	tflog.Info(ctx, "OneView task progress", map[string]any{
		"task":     c.Redact(t.uri),
		"name":     name,
		"resource": c.readable(t.latest.Object("associatedResource").String("resourceName")),
		"state":    state,
		"percent":  t.percent(),
		"step":     step,
	})
	if listener, ok := ctx.Value(listenerKey{}).(func(string)); ok && state != "" {
		listener(joinFilled([]string{name, fmt.Sprintf("%s, %d%%", state, t.percent()), step}, ": "))
	}
}
