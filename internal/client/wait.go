package client

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/HewlettPackard/oneview-golang/ov"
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
	// interruptedAt is zero unless the task is interrupted.
	interruptedAt time.Time

	lastErr  error
	failures int // polls in a row
	refusals int // failures in a row that were OneView's own answer
	// logged is the progress that the log got last, and told the state and step that the listener did.
	logged, told string
	toldAt       time.Time
}

// follow polls until the task ends. No outage ends the wait; only the context
// does, or the appliance's repeated refusal to show the task. An interrupted task
// gets as long to be taken up again as a request does to be answered.
func (c *Client) follow(ctx context.Context, t *task) error {
	w := &wait{client: c, task: t, start: time.Now()}
	c.polls.waits.Add(1)
	defer c.polls.waits.Add(-1)
	for !t.ended() && !w.staysInterrupted() {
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

func (w *wait) staysInterrupted() bool {
	switch {
	case !w.task.interrupted() || w.lastErr != nil:
		w.interruptedAt = time.Time{}
	case w.interruptedAt.IsZero():
		w.interruptedAt = time.Now()
	default:
		return time.Since(w.interruptedAt) > w.client.config.Patience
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
	fields := map[string]any{"task": w.client.Redact(w.task.uri), "error": err.Error()}
	tflog.Warn(ctx, "Cannot read OneView task; still waiting", fields)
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
	uri, state := w.client.Redact(w.task.uri), w.client.readable(w.task.state())
	return &WaitError{TaskURI: uri, State: state, Percent: w.task.percent(), Err: cause, LastPoll: lastPoll}
}

const (
	// leastWaitsToShare allows for the two requests that it takes to see a task end.
	leastWaitsToShare = 3
	// maxTimeOnList is how long a wait relies on the list without reading its own task.
	maxTimeOnList = 30 * time.Second
)

// runningTasks is the one selection of many tasks that appliances are known to make.
var runningTasks = target{path: tasksURI, query: spacesEscaped(url.Values{
	"filter": {equals("taskState", "Running")}, "count": {strconv.Itoa(largePage)},
}.Encode())}

// sharedPolls lets one request answer all waits that poll at the same moment.
type sharedPolls struct {
	waits atomic.Int64
	// useless is set once the list has failed, or has ignored its filter.
	useless atomic.Bool
}

// listedAsRunning returns the task as the list of running tasks shows it. Nil
// means that the task must be read, so only its own reply ever ends a wait.
func (w *wait) listedAsRunning(ctx context.Context) jsondoc.Object {
	c := w.client
	if c.polls.useless.Load() || c.polls.waits.Load() < leastWaitsToShare ||
		!ov.T_RUNNING.Equal(w.task.state()) || time.Since(w.lastRead) > maxTimeOnList {
		return nil
	}
	running, _ := share(ctx, c, "running tasks", c.listRunning)
	return running[w.task.uri]
}

// listRunning reads only one page, since an ignored filter gives the whole history.
func (c *Client) listRunning(ctx context.Context) (map[string]jsondoc.Object, error) {
	page, err := c.readPage(ctx, runningTasks)
	running := map[string]jsondoc.Object{}
	for _, body := range page.members {
		if ov.T_RUNNING.Equal(body.String("taskState")) {
			running[linkedTask(body.String("uri"))] = body
		}
	}
	if err != nil || len(running) < len(page.members) {
		c.polls.useless.Store(true)
	}
	return running, err
}

// tellInterval is how often a new percentage alone is worth a line on the user's screen.
const tellInterval = 10 * time.Second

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
	listener, ok := ctx.Value(listenerKey{}).(func(string))
	isNews := state+step != w.told || time.Since(w.toldAt) >= tellInterval
	if ok && state != "" && isNews {
		w.told, w.toldAt = state+step, time.Now()
		listener(joinFilled([]string{name, fmt.Sprintf("%s, %d%%", state, t.percent()), step}, ": "))
	}
}

const notCompleted = `"taskState ne 'Completed'"`

// AwaitIdle waits until no task is at work on the object at uri, and reports
// whether there was any. How they end is not an error.
func (c *Client) AwaitIdle(ctx context.Context, uri string) (waited bool, err error) {
	return c.await(ctx, uri, equals("associatedResource.resourceUri", uri), func(resource jsondoc.Object) bool {
		return resource.String("resourceUri") == uri
	})
}

// AwaitNamed is [Client.AwaitIdle] for an object whose URI is not known, as
// after the reply to its POST was lost.
func (c *Client) AwaitNamed(ctx context.Context, k Kind, name string) (waited bool, err error) {
	if strings.TrimSpace(name) == "" {
		return false, nil
	}
	filter := resembles("associatedResource.resourceName", name)
	return c.await(ctx, k.Collection, filter, func(resource jsondoc.Object) bool {
		return sameName(resource.String("resourceName"), name) && k.mayInclude(resource)
	})
}

// mayInclude is false only if a task's resource shows itself to be of another kind.
func (k Kind) mayInclude(resource jsondoc.Object) bool {
	uri, category := resource.String("resourceUri"), resource.String("resourceCategory")
	_, isMember := k.URI(uri)
	return isMember || strings.EqualFold(category, path.Base(k.Collection)) || (uri == "" && category == "")
}

// await looks again after each wait, since one task may have started another.
func (c *Client) await(ctx context.Context, uri, filter string, concerns func(jsondoc.Object) bool) (bool, error) {
	subject, err := c.target(uri, nil)
	if err != nil {
		return false, err
	}
	waited, followed := false, map[string]bool{}
	for {
		listed, err := c.listFiltered(ctx, tasksURI, filter, notCompleted)
		if err != nil {
			return waited, err
		}
		before := len(followed)
		for _, body := range listed {
			t := &task{uri: linkedTask(body.String("uri")), latest: body}
			if !concerns(body.Object("associatedResource")) || !t.running() || followed[t.uri] {
				continue
			}
			if t.uri == "" {
				err := &jsondoc.TypeError{Path: "a member's uri", Want: "a task's URI", Got: body["uri"]}
				return waited, c.malformed("GET "+tasksURI, err)
			}
			waited, followed[t.uri] = true, true
			err := c.follow(ctx, t)
			c.shared.drop(subject)
			if err != nil && !errors.Is(err, errTaskVanished) {
				return waited, err
			}
		}
		if len(followed) == before {
			return waited, nil
		}
	}
}

// running leaves out tasks that a restart of the appliance interrupted: they stay
// in the history, and would block their object for good.
func (t *task) running() bool { return !t.ended() && !t.interrupted() }
