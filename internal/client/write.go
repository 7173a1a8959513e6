package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"github.com/hashicorp/terraform-plugin-log/tflog"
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

// progressStep is how many percent of an upload lie between two log lines.
const progressStep = 5

var errStalled = errors.New("the upload has stalled")

// Upload is a file that a request carries in place of JSON. It is read as it is
// sent, and may take any time as long as the appliance keeps taking it.
type Upload struct {
	Name    string
	Content io.ReaderAt
	Size    int64
	// Header is sent beside those that every request has.
	Header http.Header
}

// limit bounds a call's time. For an upload it bounds only each pause, and moved restarts it.
func (c *Client) limit(ctx context.Context, call call) (_ context.Context, moved func(finished bool), _ func()) {
	if call.upload == nil {
		limited, cancel := context.WithTimeout(ctx, c.timeout)
		return limited, nil, cancel
	}
	limited, cancel := context.WithCancelCause(ctx)
	watchdog := time.AfterFunc(c.timeout, func() { cancel(errStalled) })
	moved = func(finished bool) {
		// The appliance may need long to answer, once it has gigabytes to store.
		watchdog.Stop()
		if !finished {
			watchdog.Reset(c.timeout)
		}
	}
	return limited, moved, func() { watchdog.Stop(); cancel(nil) }
}

// attach makes the file the body, as a form whose length is known in advance.
func (u *Upload) attach(request *retryablehttp.Request, moved func(finished bool)) error {
	var frame bytes.Buffer
	form := multipart.NewWriter(&frame)
	_, err := form.CreateFormFile("file", u.Name)
	split := frame.Len()
	if err := errors.Join(err, form.Close()); err != nil {
		return err
	}
	head, tail := frame.Bytes()[:split], frame.Bytes()[split:]
	log := func(sent, percent int64) {
		fields := map[string]any{"file": u.Name, "bytes": sent, "size": u.Size, "percent": percent}
		tflog.Info(request.Context(), "OneView upload progress", fields)
	}
	err = request.SetBody(retryablehttp.ReaderFunc(func() (io.Reader, error) {
		content := io.TeeReader(io.NewSectionReader(u.Content, 0, u.Size), &meter{size: u.Size, moved: moved, log: log})
		return io.MultiReader(bytes.NewReader(head), content, bytes.NewReader(tail)), nil
	}))
	request.ContentLength = int64(frame.Len()) + u.Size
	for name := range u.Header {
		request.Header.Set(name, u.Header.Get(name))
	}
	request.Header.Set("Content-Type", form.FormDataContentType())
	request.Header.Set("Uploadfilename", u.Name)
	return err
}

// meter counts the bytes of one attempt.
type meter struct {
	size, sent, logged int64
	moved              func(finished bool)
	log                func(sent, percent int64)
}

func (m *meter) Write(chunk []byte) (int, error) {
	m.sent += int64(len(chunk))
	m.moved(m.sent == m.size)
	if percent := 100 * m.sent / m.size; percent/progressStep > m.logged/progressStep {
		m.logged = percent
		m.log(m.sent, percent)
	}
	return len(chunk), nil
}
