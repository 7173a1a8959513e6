package tenant

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const tenantIDBytes = 3

// Tenant is one test's view of the appliance.
type Tenant struct {
	*Appliance
	prefix string
	skip   func(reason string)

	cast cast

	adding     sync.Mutex
	additions  []*addition
	receiptErr error

	mu         sync.Mutex
	own        map[string]bool   // by URI
	discovered map[string]bool   // the hardware types of the servers that it added
	aliases    map[string]string // the URIs that are shown as others, by those
	pinned     map[string]string // how those are shown that a test has chosen
	refusal    string
	wrote      bool
	powered    map[string]bool           // spare servers, by URI
	eFused     map[string]bool           // likewise
	before     map[string]jsondoc.Object // the appliance's settings, by URI
	spares     map[string]jsondoc.Object // as they were before the first write, by URI
	history
}

// Lease starts a test. Skip must end it, and is called only by the methods of
// [simulator.Backend] that a test calls itself.
func (a *Appliance) Lease(skip func(reason string)) *Tenant {
	id := make([]byte, tenantIDBytes)
	_, _ = rand.Read(id) // It cannot fail.
	return &Tenant{
		Appliance: a, prefix: fmt.Sprintf("%s-%x-", a.settings.Prefix, id), skip: skip, cast: cast{free: slices.Clone(a.settings.SpareDevices)},
		own: map[string]bool{}, discovered: map[string]bool{}, aliases: map[string]string{}, pinned: map[string]string{},
		powered: map[string]bool{}, eFused: map[string]bool{}, before: map[string]jsondoc.Object{}, spares: map[string]jsondoc.Object{},
		history: history{initialized: map[string]int{}, iloPasswords: map[iloAccount]string{}},
	}
}

// Refusal returns the reason for the first write that was kept from the appliance.
func (t *Tenant) Refusal() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.refusal
}

// Release removes what the test left, and puts the spares and settings back.
func (t *Tenant) Release(ctx context.Context) error {
	defer t.logOut(ctx)
	if !t.wrote {
		return nil
	}
	var tasks []string
	for _, added := range t.additions {
		tasks = append(tasks, added.task)
	}
	errs := []error{t.receiptErr, t.remove(ctx, t.isOwn, tasks, func(string) {})}
	for uri := range t.powered {
		if errs = append(errs, t.checkFree(ctx, uri)); errs[len(errs)-1] == nil {
			errs = append(errs, t.cutPower(ctx, uri))
		}
	}
	for _, spare := range t.spares {
		errs = append(errs, t.resetSwitches(ctx, spare))
	}
	for uri, settings := range t.before {
		delete(settings, "eTag")
		_, err := t.client.Write(ctx, client.Request{Method: settingsWrittenBy[uri], URI: uri, Body: settings, ETag: "*"})
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// resetSwitches matters to later tests: no profile is placed on a server in maintenance.
func (t *Tenant) resetSwitches(ctx context.Context, before jsondoc.Object) error {
	uri := before.String("uri")
	now, err := t.client.Get(ctx, uri)
	for _, key := range []string{"maintenanceMode", "uidState", "oneTimeBoot"} {
		if err == nil && before[key] != nil && before[key] != now[key] {
			_, err = t.client.Write(ctx, client.Request{
				Method: http.MethodPatch, URI: uri, Body: jsondoc.Array{client.Replace("/"+key, fmt.Sprint(before[key]))}, ETag: "*",
			})
		}
	}
	return err
}

// A request is on its way to the appliance, with the appliance's names.
type request struct {
	method, path string
	query        url.Values
	header       http.Header
	body         jsondoc.Value
	// role is the lent device that it concerns, if any.
	role *role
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
	answer, err := t.answer(context.Background(), asked)
	if reason, ok := errors.AsType[refusal](err); ok {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.refusal == "" {
			t.refusal = string(reason)
		}
		return failure(http.StatusForbidden, "KEPT_FROM_APPLIANCE", "The test "+string(reason))
	} else if err != nil {
		return failure(http.StatusBadGateway, "APPLIANCE_UNREACHABLE", err.Error())
	}
	return t.show(answer)
}

func failure(status int, code, message string) (int, http.Header, []byte) {
	return status, http.Header{"Content-Type": {"application/json"}}, encode(jsondoc.Object{"errorCode": code, "message": message})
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
	t.noteWriting()
	answer, err := t.send(ctx, r)
	if err == nil && answer.status < http.StatusMultipleChoices {
		t.noteWrite(ctx, r, answer)
	}
	return answer, err
}

func (t *Tenant) noteWriting() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.wrote = true
}

func (t *Tenant) send(ctx context.Context, r request) (reply, error) {
	var body io.Reader
	if r.body != nil {
		body = bytes.NewReader(encode(r.body))
	}
	address := url.URL{Path: r.path, RawQuery: strings.ReplaceAll(r.query.Encode(), "+", "%20")}
	outgoing, err := http.NewRequestWithContext(ctx, r.method, address.String(), body)
	if err != nil {
		return reply{}, err
	}
	outgoing.Header = only(r.header, "Accept", "Accept-Language", "Content-Type", "If-Match", "User-Agent", "X-Api-Version")
	response, err := t.client.Forward(outgoing)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	answer := reply{status: response.StatusCode, header: only(response.Header, "Content-Type", "Etag", "Location", "Retry-After", "X-Task-Uri")}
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
