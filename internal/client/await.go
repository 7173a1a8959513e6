package client

import (
	"context"
	"errors"
	"path"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
)

const notCompleted = `"taskState ne 'Completed'"`

// AwaitIdle waits until no task is at work on the object at uri, and reports
// whether there was any. How they end is not an error.
func (c *Client) AwaitIdle(ctx context.Context, uri string) (waited bool, err error) {
	target, err := c.target(uri, nil)
	if err != nil {
		return false, err
	}
	return c.await(ctx, target, equals("associatedResource.resourceUri", uri), func(resource jsondoc.Object) bool {
		return resource.String("resourceUri") == uri
	})
}

// AwaitNamed is [Client.AwaitIdle] for an object whose URI is not known, as
// after the reply to its POST was lost.
func (c *Client) AwaitNamed(ctx context.Context, k Kind, name string) (waited bool, err error) {
	target, err := c.target(k.Collection, nil)
	if err != nil || strings.TrimSpace(name) == "" {
		return false, err
	}
	return c.await(ctx, target, resembles("associatedResource.resourceName", name), func(resource jsondoc.Object) bool {
		return sameName(resource.String("resourceName"), name) && k.mayInclude(resource)
	})
}

// mayInclude is false only if a task's resource shows itself to be of another kind.
func (k Kind) mayInclude(resource jsondoc.Object) bool {
	uri, category := resource.String("resourceUri"), resource.String("resourceCategory")
	_, isMember := k.URI(uri)
	return isMember || strings.EqualFold(category, path.Base(k.Collection)) || uri == "" && category == ""
}

// await looks again after each wait, since one task may have started another.
func (c *Client) await(ctx context.Context, subject target, filter string, concerns func(jsondoc.Object) bool) (waited bool, err error) {
	followed := map[string]bool{}
	for {
		listed, err := c.narrowed(ctx, tasksURI, filter, notCompleted)
		if err != nil {
			return waited, err
		}
		before := len(followed)
		for _, body := range listed {
			t := &task{uri: linkedTask(body.String("uri")), latest: body}
			if !concerns(body.Object("associatedResource")) || !t.atWork() || followed[t.uri] {
				continue
			}
			if t.uri == "" {
				return waited, c.misshapen("GET "+tasksURI, &jsondoc.TypeError{Path: "a member's uri", Want: "a task's URI", Got: body["uri"]})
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

// atWork leaves out tasks that a restart of the appliance stranded: they stay
// in the history, and would block their object for good.
func (t *task) atWork() bool {
	return !t.ended() && !t.stranded()
}
