package client

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/HewlettPackard/oneview-golang/ov"

	"terraform-provider-oneview/internal/jsondoc"
)

// A task is what has been seen of one of the appliance's tasks.
type task struct {
	uri         string
	resourceURI string
	latest      jsondoc.Object
}

func isTask(body jsondoc.Object) bool {
	_, hasState := body["taskState"]
	return hasState || strings.HasPrefix(body.String("type"), "TaskResource") || linkedTask(body.String("uri")) != ""
}

// update keeps the resource's URI, which a failed task may stop showing.
func (t *task) update(body jsondoc.Object) {
	t.resourceURI = cmp.Or(linkedObject(body.Object("associatedResource").String("resourceUri")), t.resourceURI)
	if body.String("taskState") != "" {
		t.latest = body
	}
}

func (t *task) state() string { return t.latest.String("taskState") }

func (t *task) percent() int {
	return int(min(max(t.latest.Int("computedPercentComplete"), t.latest.Int("percentComplete"), 0), 100))
}

// step is the latest word on what the task is doing.
func (t *task) step() string {
	if updates := t.latest.Objects("progressUpdates"); len(updates) > 0 {
		return updates[len(updates)-1].String("statusUpdate")
	}
	return t.latest.String("taskStatus")
}

// ended is false for a state that is not known, so the wait goes on.
func (t *task) ended() bool {
	return ov.T_COMPLETED.Equal(t.state()) || ov.T_WARNING.Equal(t.state()) || t.failed()
}

// interrupted is true of a task that nothing is known to work on, as after a restart
// of the appliance. It may stay so for good.
func (t *task) interrupted() bool {
	return ov.T_INERRUPTED.Equal(t.state()) || ov.T_UNKNOWN.Equal(t.state())
}

func (t *task) failed() bool {
	state := t.state()
	return ov.T_ERROR.Equal(state) || ov.T_TERMINATED.Equal(state) || ov.T_KILLED.Equal(state) ||
		strings.EqualFold(state, "Cancelled") || strings.EqualFold(state, "Canceled")
}

// outcome judges a task that has ended. Only its state decides: a failed task
// also reads 100%, and a successful one may list errors.
func (c *Client) outcome(t *task) (warnings []string, err error) {
	switch {
	case t.failed(), t.interrupted():
		problems := c.problems(t)
		failure := &problems[0]
		failure.Nested = append(failure.Nested, problems[1:]...)
		if failure.Is(errAboutETag) {
			return nil, mark(failure, ErrStale)
		}
		return nil, failure
	case ov.T_WARNING.Equal(t.state()):
		for _, problem := range c.problems(t) {
			warnings = append(warnings, problem.Error())
		}
	}
	return warnings, nil
}

// problems returns the task's errors, and always at least one.
func (c *Client) problems(t *task) []APIError {
	bodies := t.latest.Objects("taskErrors")
	if len(bodies) == 0 {
		bodies = []jsondoc.Object{nil}
	}
	bodies = bodies[:min(len(bodies), maxErrorTexts)]
	problems := make([]APIError, len(bodies))
	for i, body := range bodies {
		problem := c.readError(body, t.latest.Object("associatedResource").String("resourceName"))
		problem.TaskURI, problem.TaskState = c.Redact(t.uri), t.state()
		if problem.Message == "" {
			ending := fmt.Sprintf("The task ended in state %s.", t.state())
			problem.Message = joinFilled([]string{ending, c.readable(t.latest.String("taskStatus"))}, " ")
		}
		problems[i] = problem
	}
	return problems
}

// TaskFailure returns the error of the task at uri if it ended in failure. A
// task that cannot be read is not known to have failed, and gives nil.
func (c *Client) TaskFailure(ctx context.Context, uri string) error {
	body, _ := c.Get(ctx, uri)
	_, failure := c.outcome(&task{uri: uri, latest: body})
	return failure
}

// TaskEnded reports whether a task's document shows it to be over.
func TaskEnded(doc jsondoc.Object) bool { return (&task{latest: doc}).ended() }

// TaskCancelled reports whether a task has been cancelled, or is being so.
func TaskCancelled(doc jsondoc.Object) bool {
	return strings.HasPrefix(strings.ToLower(doc.String("taskState")), "cancel")
}

// CancelTask cancels the task at uri, whose document is doc. It waits for the
// task to end, which may be in another way, and returns its last document.
func (c *Client) CancelTask(ctx context.Context, uri string, doc jsondoc.Object) (_ jsondoc.Object, err error) {
	if !TaskCancelled(doc) {
		err = c.askToCancel(ctx, uri)
		if err == nil {
			doc, err = c.Get(ctx, uri)
		}
	}
	t := &task{uri: uri, latest: doc}
	if err == nil && t.state() != "" { // Without a state, nothing could end the wait.
		err = c.follow(ctx, t)
	}
	return t.latest, err
}

func (c *Client) askToCancel(ctx context.Context, uri string) error {
	call, err := c.writeCall(ctx, Request{Method: http.MethodPatch, URI: uri})
	if err != nil {
		return err
	}
	defer c.shared.drop(call.target)
	reply, err := c.do(ctx, call)
	if err != nil {
		return err
	}
	// The reply may be the task itself, whose ending is no failure of the request.
	if announced, isTask := taskIn(reply); !isTask {
		_, err = c.finishedAtOnce(call, reply)
	} else if announced.uri != "" && announced.uri != uri {
		_, err = c.finish(ctx, call, announced)
	}
	return err
}
