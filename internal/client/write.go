package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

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
	// Header has those that only this request needs.
	Header http.Header
	// ToCollection allows a PUT to a whole collection, whose body names the object.
	ToCollection bool
	// Upload is sent in place of Body.
	Upload *Upload
	// QueueAt is for an order that depends on nothing that was read. While it is refused because
	// the object at this URI is busy, it waits for that object's tasks, and is sent again.
	QueueAt string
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

// mostWaits bounds how often a request queues behind another task.
const mostWaits = 5

// Write makes a change and waits for its task. Even with an error, the result
// holds what had become known.
func (c *Client) Write(ctx context.Context, request Request) (result Result, err error) {
	for range mostWaits {
		result, err = c.writeOnce(ctx, request)
		if request.QueueAt == "" || !errors.Is(err, ErrBusy) {
			break
		}
		if _, waitErr := c.AwaitIdle(ctx, request.QueueAt); waitErr != nil {
			// The task in the way is not the request's, so its fate is left out.
			return result, errors.Join(err, ctx.Err())
		}
	}
	return result, err
}

func (c *Client) writeOnce(ctx context.Context, request Request) (Result, error) {
	call, err := c.writeCall(ctx, request)
	if err != nil {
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

// writeCall builds the call for a write, or says why it must not be sent.
func (c *Client) writeCall(ctx context.Context, request Request) (call, error) {
	body, err := c.encode(request.Body)
	if err != nil {
		return call{}, err
	}
	target, err := c.target(request.URI, request.Query)
	if err != nil {
		return call{}, err
	}
	method := strings.ToUpper(request.Method)
	document, _ := request.Body.(jsondoc.Object)
	write := call{
		method: method, target: target, body: body, upload: request.Upload, header: request.Header,
		eTag: request.ETag, name: document.String("name"), changes: true,
	}
	mayNameCollection := method == http.MethodPost || (method == http.MethodPut && request.ToCollection)
	forbidden := c.MayWrite(ctx)
	var reason string
	switch {
	case forbidden != nil:
		reason = forbidden.Error()
	case !slices.Contains([]string{http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}, method):
		reason = "it is not a write"
	case target.isCollection() && !mayNameCollection:
		// With or without a filter, a DELETE there removes many objects.
		reason = "it names a whole collection and not one object"
	case !httpguts.ValidHeaderFieldValue(write.eTag):
		reason = "the object's eTag holds a control character"
	case write.upload != nil && !httpguts.ValidHeaderFieldValue(write.upload.Name):
		return call{}, errors.New("the file's name holds a control character")
	default:
		return write, nil
	}
	return call{}, c.errorf("%s was not sent, because %s", write, reason)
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
	c.KeepSecret(jsondoc.Secrets(sent)...)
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
	t.uri = cmp.Or(t.uri, own)
	if own == "" || own == t.uri {
		t.update(r.object())
	}
	return t, true
}

func (c *Client) finish(ctx context.Context, call call, t *task) (Result, error) {
	if t.uri == "" && !t.ended() {
		err := c.errorf("the reply to %s announces a task but not its URI", call)
		return Result{ResourceURI: t.resourceURI}, uncertain(err)
	}
	err := c.follow(ctx, t)
	result := Result{ResourceURI: t.resourceURI, TaskURI: t.uri}
	if err == nil {
		result.Warnings, err = c.outcome(t)
	}
	return result, err
}

func (c *Client) finishedAtOnce(call call, r *reply) (Result, error) {
	result := Result{
		Body:        r.object(),
		ResourceURI: cmp.Or(linkedObject(r.object().String("uri")), linkedObject(r.header.Get("Location"))),
	}
	switch {
	case errors.Is(r.bodyErr, errEmpty):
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
		return Result{}, uncertain(c.wrongReply(call, err))
	}
	return result, nil
}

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
