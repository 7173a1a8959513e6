package client

import (
	"context"
	"net/http"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
)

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
		if err = c.askToCancel(ctx, uri); err == nil {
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
	call, err := c.writeCall(Request{Method: http.MethodPatch, URI: uri})
	if err != nil {
		return err
	}
	if err := c.checkGate(ctx, call); err != nil {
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
