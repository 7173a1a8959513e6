package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-oneview/internal/jsondoc"
)

// maxRefusedPolls allows for a task that is slow to appear.
const maxRefusedPolls = 5

var errTaskVanished = errors.New("OneView no longer knows the task")

// WaitError says that the wait for a task ended before the task did.
type WaitError struct {
	TaskURI string
	State   string // when last seen; empty if never
	Percent int

	// Err is the context's error, or why the task cannot be read any more.
	// In the latter case the error is also [ErrUncertain].
	Err error

	// LastPoll is why the latest poll failed, if it did.
	LastPoll error
}

func (e *WaitError) Error() string {
	seen := "never read"
	if e.State != "" {
		seen = fmt.Sprintf("last seen %s at %d%%", e.State, e.Percent)
	}
	verb, cause := "stopped", fmt.Sprintf(": %v", e.Err)
	if errors.Is(e.Err, context.DeadlineExceeded) {
		verb, cause = "timed out", "."
	} else if errors.Is(e.Err, context.Canceled) {
		cause = ": the run was interrupted."
	}
	text := fmt.Sprintf("%s waiting for task %s (%s)%s", verb, e.TaskURI, seen, cause)
	if e.LastPoll != nil {
		text += fmt.Sprintf("\n\nThe last poll failed: %v", e.LastPoll)
	}
	return text + "\n\nThe task was not cancelled, and carries on at the appliance unless it has ended. See Activity in OneView."
}

func (e *WaitError) Unwrap() error { return e.Err }

// A wait is the polling of one task.
type wait struct {
	client *Client
	task   *task
	start  time.Time
	// lastRead is when the task's own URI last answered.
	lastRead time.Time
	// strandedAt is zero unless the task is stranded.
	strandedAt time.Time

	lastErr  error
	failures int // polls in a row
	refusals int // failures in a row that were OneView's own answer
	logged   string
}

// follow polls until the task ends. No outage ends the wait; only the context
// does, or the appliance's repeated refusal to show the task. A stranded task
// gets as long to be taken up again as a request does to be answered.
func (c *Client) follow(ctx context.Context, t *task) error {
	w := &wait{client: c, task: t, start: time.Now()}
	c.polls.waits.Add(1)
	defer c.polls.waits.Add(-1)
	for !t.ended() && !w.staysStranded() {
		select {
		case <-ctx.Done():
			return w.abandon(ctx.Err(), w.lastErr)
		case <-time.After(w.pause()):
		}
		w.poll(ctx)
		if w.refusals < maxRefusedPolls {
			continue
		}
		if errors.Is(w.lastErr, ErrNotFound) {
			return w.abandon(mark(errTaskVanished, ErrUncertain), nil)
		}
		// As text, so that the poll's refusal is not taken for the write's.
		return w.abandon(mark(errors.New(w.lastErr.Error()), ErrUncertain), nil)
	}
	return nil
}

func (w *wait) staysStranded() bool {
	switch {
	case !w.task.stranded() || w.lastErr != nil:
		w.strandedAt = time.Time{}
	case w.strandedAt.IsZero():
		w.strandedAt = time.Now()
	default:
		return time.Since(w.strandedAt) > w.client.config.Patience
	}
	return false
}

// pause lasts until the clock shows a multiple of the interval. Each interval
// divides the longer ones, so all waits wake together and can share a poll.
func (w *wait) pause() time.Duration {
	now := time.Now()
	interval := pollInterval(now.Sub(w.start))
	if w.failures > 0 {
		return max(interval, min(w.client.backOff(w.failures-1, nil), MaxPollInterval))
	}
	return interval - now.Sub(now.Truncate(interval))
}

// pollInterval stays short for the few seconds that most tasks take. One that
// outlasts them is likely to take minutes, so it then doubles quickly.
func pollInterval(elapsed time.Duration) time.Duration {
	const brief, briefInterval = 5 * time.Second, MaxPollInterval / 32
	longest := max(min(elapsed/5, briefInterval), (elapsed-brief)/4)
	interval := MaxPollInterval
	for interval > max(longest, MinPollInterval) {
		interval /= 2
	}
	return interval
}

func (w *wait) poll(ctx context.Context) {
	err := w.read(ctx)
	switch {
	case err == nil:
		w.lastErr, w.failures, w.refusals = nil, 0, 0
		w.logProgress(ctx)
		return
	case ctx.Err() != nil:
		return
	case isFinalAnswer(err):
		w.refusals++
	default:
		w.refusals = 0
	}
	w.lastErr = err
	w.failures++
	tflog.Warn(ctx, "Cannot read OneView task; still waiting", map[string]any{"task": w.client.Redact(w.task.uri), "error": err.Error()})
}

func (w *wait) read(ctx context.Context) error {
	if body := w.listedAsRunning(ctx); body != nil {
		w.task.update(body)
		return nil
	}
	body, err := w.client.Get(ctx, w.task.uri)
	if err != nil {
		return err
	}
	w.lastRead = time.Now()
	w.task.update(body)
	if body.String("taskState") == "" {
		return &jsondoc.TypeError{Path: "taskState", Want: "the name of a state", Got: body["taskState"]}
	}
	return nil
}

// isFinalAnswer tells OneView's own refusal from an outage.
func isFinalAnswer(err error) bool {
	refusal, ok := errors.AsType[*APIError](err)
	return ok && refusal.Code != "" && refusal.Status/100 == 4 && !isOutage(refusal.Status) && !refusal.isSessionLimit()
}

func (w *wait) abandon(cause, lastPoll error) *WaitError {
	c, t := w.client, w.task
	return &WaitError{TaskURI: c.Redact(t.uri), State: c.readable(t.state()), Percent: t.percent(), Err: cause, LastPoll: lastPoll}
}
