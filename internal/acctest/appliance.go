package acctest

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// Doc reads the object with exactly that name over REST. It is nil if there is none.
func (e *Env) Doc(collection, name string) jsondoc.Object {
	e.t.Helper()
	for _, doc := range e.List(collection) {
		if KindAt(collection).Name(doc) == name {
			return doc
		}
	}
	e.skipIfNotLent(strconv.Quote(name))
	return nil
}

// List reads a whole collection over REST.
func (e *Env) List(collection string) []jsondoc.Object {
	e.t.Helper()
	if KindAt(collection).Addressed {
		return e.listInside(collection)
	}
	docs, err := e.rest.Members(context.Background(), KindAt(collection))
	if err != nil {
		e.t.Fatalf("listing %s: %v", collection, err)
	}
	return docs
}

// Names returns the sorted names in a collection.
func (e *Env) Names(collection string) (names []string) {
	e.t.Helper()
	for _, doc := range e.List(collection) {
		names = append(names, KindAt(collection).Name(doc))
	}
	slices.Sort(names)
	return names
}

// URI returns the URI of an object that must exist.
func (e *Env) URI(collection, name string) string {
	e.t.Helper()
	doc := e.Doc(collection, name)
	if doc == nil {
		e.t.Fatalf("%s has no %q", collection, name)
	}
	return doc.String("uri")
}

// Get reads any URI over REST.
func (e *Env) Get(uri string) jsondoc.Object {
	e.t.Helper()
	doc, err := e.rest.Get(context.Background(), uri)
	if err != nil {
		e.t.Fatalf("reading %s: %v", uri, err)
	}
	return doc
}

// Send writes as somebody outside Terraform, and returns the object's URI.
func (e *Env) Send(method, uri string, body jsondoc.Value) string {
	e.t.Helper()
	result, err := e.rest.Write(context.Background(),
		client.Request{Method: method, URI: uri, Body: body, ETag: "*", ToCollection: uri == simulator.UsersPath})
	if err != nil {
		e.t.Fatalf("%s %s: %v", method, uri, err)
	}
	return result.ResourceURI
}

// Attempt is [Env.Send] for a write that the appliance may refuse.
func (e *Env) Attempt(method, uri string, body jsondoc.Value) error {
	_, err := e.rest.Write(context.Background(), client.Request{Method: method, URI: uri, Body: body, ETag: "*"})
	return err
}

// Create posts a JSON document, and returns the new object's URI.
func (e *Env) Create(collection, format string, args ...any) string {
	e.t.Helper()
	return e.Send(http.MethodPost, collection, e.JSON(format, args...))
}

// JSON parses an object that is written as for fmt.Sprintf.
func (e *Env) JSON(format string, args ...any) jsondoc.Object {
	e.t.Helper()
	doc, err := jsondoc.ParseObject(fmt.Appendf(nil, format, args...))
	if err != nil {
		e.t.Fatalf("the test's JSON: %v", err)
	}
	return doc
}

// Change reads, edits and writes an object, as somebody outside Terraform.
func (e *Env) Change(uri string, edit func(jsondoc.Object)) {
	e.t.Helper()
	doc := e.Get(uri)
	edit(doc)
	e.Send(http.MethodPut, uri, doc)
}

// PowerOn starts a server, as somebody outside Terraform.
func (e *Env) PowerOn(server string) {
	e.t.Helper()
	e.Send(http.MethodPut, e.URI("/rest/server-hardware", server)+"/powerState",
		jsondoc.Object{"powerState": "On", "powerControl": "MomentaryPress"})
}

// Writes returns a function that lists the writes received since this call or
// its own last one, each as "PUT /rest/...". Logins and logouts do not count.
func (e *Env) Writes() func() []string {
	seen := len(e.Sim.Requests())
	return func() (writes []string) {
		requests := e.Sim.Requests()
		for _, request := range requests[seen:] {
			if request.Method != http.MethodGet && request.Path != "/rest/login-sessions" {
				writes = append(writes, request.Method+" "+request.Path)
			}
		}
		seen = len(requests)
		return writes
	}
}

// ExpectWrites fails the test unless these are what [Env.Writes] has listed.
func ExpectWrites(t T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("the writes were %q, want %q", got, want)
	}
}

// LastBody returns the body of the last such request below the path, or nil.
func (e *Env) LastBody(method, path string) jsondoc.Object {
	for _, request := range slices.Backward(e.Sim.Requests()) {
		if request.Method == method && strings.HasPrefix(request.Path, path) {
			body, _ := jsondoc.ParseObject(request.Body)
			return body
		}
	}
	return nil
}

// At returns what is at a dotted path, as text: "null" for null, "absent" for
// nothing. A number selects an element, "key=value" the one with that value, and
// "#" counts.
func At(value jsondoc.Value, path string) string {
	for step := range strings.SplitSeq(path, ".") {
		var found bool
		if value, found = descend(value, step); !found {
			return "absent"
		}
	}
	if value == nil {
		return "null"
	}
	return fmt.Sprint(value)
}

func descend(value jsondoc.Value, step string) (_ jsondoc.Value, found bool) {
	array, isArray := value.(jsondoc.Array)
	if !isArray {
		object, _ := value.(jsondoc.Object)
		value, found = object[step]
		return value, found
	}
	if step == "#" {
		return len(array), true
	}
	i, err := strconv.Atoi(step)
	if key, want, selects := strings.Cut(step, "="); selects {
		i, err = slices.IndexFunc(array, func(element jsondoc.Value) bool { return At(element, key) == want }), nil
	}
	if err != nil || i < 0 || i >= len(array) {
		return nil, false
	}
	return array[i], true
}

// Want maps the paths of [At] to the text that should be there.
type Want map[string]string

// Expect fails the test unless a document or state holds what is wanted.
func (e *Env) Expect(doc jsondoc.Object, want Want) {
	e.t.Helper()
	for path, text := range want {
		if got := At(doc, path); got != text {
			e.t.Errorf("%s is %s, want %s", path, got, text)
		}
	}
}

// listInside asks the simulator which members there are, since REST cannot tell.
func (e *Env) listInside(collection string) (docs []jsondoc.Object) {
	e.t.Helper()
	for _, doc := range e.Sim.List(collection) {
		docs = append(docs, e.Get(jsondoc.Object(doc).String("uri")))
	}
	return docs
}
