package tenant

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// A request is on its way to the appliance, with the appliance's names.
type request struct {
	method, path string
	query        url.Values
	header       http.Header
	body         jsondoc.Value
	// device is the lent one that it concerns, if any.
	device *borrowed
	// form is the body of an upload.
	form       io.Reader
	formLength int64
}

type reply struct {
	status int
	header http.Header
	raw    []byte
	body   jsondoc.Value // nil unless raw is JSON
}

func (r reply) object() jsondoc.Object {
	object, _ := r.body.(jsondoc.Object)
	return object
}

// task returns the URI of the task that a 202 names, in whichever way, or "".
func (r reply) task() string {
	for _, named := range []string{r.header.Get("X-Task-Uri"), r.header.Get("Location"), r.object().String("uri")} {
		if strings.HasSuffix(path.Dir(named), simulator.TasksPath) {
			return simulator.TasksPath + "/" + path.Base(named)
		}
	}
	return ""
}

// Answer serves one request of the test, or of its provider.
func (t *Tenant) Answer(asked simulator.Request) (int, http.Header, []byte) {
	t.lease.RLock()
	defer t.lease.RUnlock()
	if t.released {
		return failure(http.StatusForbidden, "KEPT_FROM_APPLIANCE", "The test has ended.")
	}
	return t.serve(asked)
}

func (t *Tenant) serve(asked simulator.Request) (int, http.Header, []byte) {
	answer, err := t.answer(context.Background(), asked)
	if reason, ok := errors.AsType[refusal](err); ok {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.refusal == "" {
			t.refusal = string(reason)
			_, t.lacked = errors.AsType[lack](err)
		}
		return failure(http.StatusForbidden, "KEPT_FROM_APPLIANCE", "The test "+string(reason))
	} else if err != nil {
		return failure(http.StatusBadGateway, "TEST_PROXY_FAILED", t.client.Redact(err.Error()))
	}
	return t.show(answer)
}

func failure(status int, code, message string) (int, http.Header, []byte) {
	return status, http.Header{"Content-Type": {"application/json"}}, encode(jsondoc.Object{
		"errorCode": code, "message": message,
	})
}

func (t *Tenant) answer(ctx context.Context, asked simulator.Request) (reply, error) {
	if err := t.settle(ctx); err != nil {
		return reply{}, err
	}
	if asked.Header.Get("Uploadfilename") != "" {
		return t.upload(ctx, asked)
	}
	r, err := t.translate(asked)
	if err != nil {
		return reply{}, err
	}
	if r.method == http.MethodGet {
		return t.read(ctx, asked, r)
	}
	if err := t.admit(ctx, r); err != nil {
		return reply{}, err
	}
	if err := t.wipeBeforeRemoval(ctx, r); err != nil {
		return reply{}, err
	}
	return t.write(ctx, r)
}

// write sends a request that has been admitted.
func (t *Tenant) write(ctx context.Context, r request) (reply, error) {
	t.mu.Lock()
	t.wrote = true
	t.mu.Unlock()
	answer, err := t.send(ctx, r)
	accepted := err == nil && answer.status < http.StatusMultipleChoices
	declined := err == nil && !accepted && answer.status < http.StatusInternalServerError
	if r.needsReceipt() && !declined {
		t.expect(ctx, answer.task(), r)
	}
	if accepted {
		t.noteWrite(ctx, r, answer)
	}
	return answer, err
}

func (t *Tenant) send(ctx context.Context, r request) (reply, error) {
	body := r.form
	if r.body != nil {
		body = bytes.NewReader(encode(r.body))
	}
	address := url.URL{Path: r.path, RawQuery: strings.ReplaceAll(r.query.Encode(), "+", "%20")}
	outgoing, err := http.NewRequestWithContext(ctx, r.method, address.String(), body)
	if err != nil {
		return reply{}, err
	}
	outgoing.Header = only(r.header, "Accept", "Accept-Language", "Content-Type", "If-Match", "User-Agent",
		"X-Api-Version")
	if r.form != nil {
		outgoing.ContentLength = r.formLength
		maps.Copy(outgoing.Header, only(r.header, "Initialscopeuris", "Uploadfilename"))
	}
	response, err := t.client.Forward(outgoing)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	answer := reply{
		status: response.StatusCode,
		header: only(response.Header, "Content-Type", "Etag", "Location", "Retry-After", "X-Task-Uri"),
	}
	answer.raw, err = io.ReadAll(response.Body)
	answer.body, _ = jsondoc.Parse(answer.raw)
	return answer, err
}

func only(header http.Header, names ...string) http.Header {
	kept := http.Header{}
	maps.Copy(kept, header)
	maps.DeleteFunc(kept, func(name string, _ []string) bool { return !slices.Contains(names, name) })
	return kept
}

func encode(value jsondoc.Value) []byte {
	encoded, _ := json.Marshal(value) // It holds only JSON values.
	return encoded
}
