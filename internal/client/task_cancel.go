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
func (c *Client) CancelTask(ctx context.Context, uri string, doc jsondoc.Object) (jsondoc.Object, error) {
	t := &task{uri: uri, latest: doc}
	if !TaskCancelled(doc) {
		call, err := c.writeCall(Request{Method: http.MethodPatch, URI: uri})
		if err != nil {
			return nil, err
		}
		defer c.shared.drop(call.target)
		reply, err := c.do(ctx, call)
		// The reply may be the task itself, whose ending is no failure of the request.
		if err == nil {
			if other, ok := taskIn(reply); ok && other.uri != "" && other.uri != uri {
				_, err = c.finish(ctx, call, other)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	err := c.follow(ctx, t)
	return t.latest, err
}
