package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"

	"terraform-provider-oneview/internal/jsondoc"
)

// Request is a change to make.
type Request struct {
	Method string
	URI    string
	Query  url.Values
	Body   jsondoc.Value
	ETag   string // sent as If-Match
	// ToCollection allows a PUT to a whole collection, whose body names the object.
	ToCollection bool
	// Upload is sent in place of Body.
	Upload *Upload
}

// Result is what is known of a write.
type Result struct {
	Body        jsondoc.Object // the reply, if there was no task
	ResourceURI string
	TaskURI     string
	Warnings    []string // of a task that ended in Warning
}

// Replace returns one operation for the body of a PATCH.
func Replace(path string, value jsondoc.Value) jsondoc.Object {
	return jsondoc.Object{"op": "replace", "path": path, "value": value}
}

// Write makes a change and waits for its task. Even with an error, the result
// holds what had become known.
func (c *Client) Write(ctx context.Context, request Request) (Result, error) {
	call, err := c.writeCall(request)
	if err != nil {
		return Result{}, err
	}
	if err := c.checkGate(ctx, call); err != nil {
		return Result{}, err
	}
	c.shared.drop(call.target)
	defer c.shared.drop(call.target)
	reply, err := c.do(ctx, call)
	if err != nil {
		return Result{}, err
	}
	if task, ok := taskIn(reply); ok {
		return c.finish(ctx, call, task)
	}
	return c.finishedAtOnce(call, reply)
}

func (c *Client) writeCall(request Request) (call, error) {
	body, err := c.encode(request.Body)
	if err != nil {
		return call{}, err
	}
	target, err := c.target(request.URI, request.Query)
	if err != nil {
		return call{}, err
	}
	write := call{method: strings.ToUpper(request.Method), target: target, body: body, upload: request.Upload, eTag: request.ETag, changes: true}
	if document, ok := request.Body.(jsondoc.Object); ok {
		write.name = document.String("name")
	}
	if c.config.ReadOnly {
		return call{}, c.errorf("%s was not sent, because ov_read_only is true. To allow changes, set it to false, or unset it and ONEVIEW_OV_READ_ONLY", write)
	}
	switch write.method {
	case http.MethodPost:
	case http.MethodPut, http.MethodPatch, http.MethodDelete:
		if target.isCollection() && (!request.ToCollection || write.method != http.MethodPut) {
			// With or without a filter, a DELETE there removes many objects.
			return call{}, c.errorf("%s was not sent, because it names a whole collection and not one object", write)
		}
	default:
		return call{}, c.errorf("%s was not sent, because it is not a write", write)
	}
	if !httpguts.ValidHeaderFieldValue(write.eTag) {
		return call{}, c.errorf("%s was not sent, because the object's eTag holds a control character", write)
	}
	return write, write.upload.check()
}

// encode also learns the body's secrets, before the appliance can echo them.
func (c *Client) encode(body jsondoc.Value) ([]byte, error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return nil, c.errorf("cannot encode the request: %v", err)
	}
	sent, err := jsondoc.Parse(encoded)
	if err != nil || sent == nil {
		return nil, err
	}
	c.secrets.learn(sent)
	return encoded, nil
}

// taskIn finds the task that a reply announces, in a header or as its body.
// A header is enough, so a task is followed even if the body was cut off.
func taskIn(r *reply) (*task, bool) {
	header, location := r.header.Get("X-Task-URI"), r.header.Get("Location")
	t := &task{uri: cmp.Or(linkedTask(header), linkedTask(location))}
	if !isTask(r.object()) {
		return t, header != "" || strings.Contains(location, tasksURI)
	}
	own := linkedTask(r.object().String("uri"))
	if t.uri = cmp.Or(t.uri, own); own == "" || own == t.uri {
		t.update(r.object())
	}
	return t, true
}

func (c *Client) finish(ctx context.Context, call call, t *task) (Result, error) {
	if t.uri == "" && !t.ended() {
		return Result{ResourceURI: t.resourceURI}, uncertain(c.errorf("the reply to %s announces a task but not its URI", call))
	}
	err := c.follow(ctx, t)
	result := Result{ResourceURI: t.resourceURI, TaskURI: t.uri}
	if err != nil {
		return result, err
	}
	result.Warnings, err = c.outcome(t)
	return result, err
}

func (c *Client) finishedAtOnce(call call, r *reply) (Result, error) {
	result := Result{
		Body:        r.object(),
		ResourceURI: cmp.Or(linkedObject(r.object().String("uri")), linkedObject(r.header.Get("Location"))),
	}
	switch {
	case errors.Is(r.flaw, errEmpty):
		return result, nil
	case r.value == nil:
		_, err := c.document(call, r)
		return result, uncertain(err)
	}
	err := c.errorIn(r.object())
	if shown := shownIn(r.object()); shown != (target{}) && call.method != http.MethodPost && call.target.isMember() {
		err = call.target.checkShown(shown)
	}
	if err != nil {
		return Result{}, uncertain(c.mistaken(call, err))
	}
	return result, nil
}
