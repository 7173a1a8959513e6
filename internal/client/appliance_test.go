package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const (
	testPassword = "c0rrect h0rse"
	thingURI     = "/rest/things/1"
	taskURI      = "/rest/tasks/7"

	getThing    = "GET " + thingURI
	putThing    = "PUT " + thingURI
	getThings   = "GET /rest/things"
	postThing   = "POST /rest/things"
	getTask     = "GET " + taskURI
	getVersion  = "GET /rest/version"
	postLogin   = "POST /rest/login-sessions"
	deleteLogin = "DELETE /rest/login-sessions"
)

var (
	things      = Kind{Noun: "thing", Collection: "/rest/things"}
	createThing = Request{Method: http.MethodPost, URI: things.Collection}
	updateThing = Request{Method: http.MethodPut, URI: thingURI}
	aThing      = answer(200, `{"name":"one","uri":"/rest/things/1"}`)
	meanings    = []error{ErrNotFound, ErrStale, ErrUncertain, ErrBusy, context.Canceled, context.DeadlineExceeded}
)

// appliance is a server whose every answer a test scripts.
type appliance struct {
	*httptest.Server
	t *testing.T

	mu       sync.Mutex
	scripts  map[string][]http.HandlerFunc
	requests map[string][]received
}

type received struct {
	*http.Request
	body string
}

func newAppliance(t *testing.T) *appliance {
	t.Helper()
	a := unstartedAppliance(t)
	a.Start()
	return a
}

func unstartedAppliance(t *testing.T) *appliance {
	t.Helper()
	a := &appliance{t: t, scripts: map[string][]http.HandlerFunc{}, requests: map[string][]received{}}
	a.Server = httptest.NewUnstartedServer(a)
	a.Config.ErrorLog = log.New(io.Discard, "", 0)
	t.Cleanup(a.Close)
	a.on(getVersion, answer(200, `{"currentVersion":4600,"minimumVersion":120}`))
	a.on(postLogin, newSessions())
	a.on(deleteLogin, answer(204, ""))
	return a
}

// on gives the answers to a route in turn. The last one repeats.
func (a *appliance) on(route string, answers ...http.HandlerFunc) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.scripts[route] = answers
}

func (a *appliance) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	route := r.Method + " " + r.URL.EscapedPath()
	a.mu.Lock()
	a.requests[route] = append(a.requests[route], received{r, string(body)})
	script := a.scripts[route]
	if len(script) > 1 {
		a.scripts[route] = script[1:]
	}
	a.mu.Unlock()
	if len(script) == 0 {
		a.t.Errorf("unexpected request %s", route)
		w.WriteHeader(http.StatusTeapot)
		return
	}
	script[0](w, r)
}

func (a *appliance) got(route string) []received {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.requests[route])
}

func (a *appliance) expectCount(route string, want int) {
	a.t.Helper()
	if got := len(a.got(route)); got != want {
		a.t.Errorf("%s was requested %d times, want %d", route, got, want)
	}
}

func (a *appliance) client() *Client {
	a.t.Helper()
	return a.clientWith(Config{})
}

// clientWith fills in what config leaves out.
func (a *appliance) clientWith(config Config) *Client {
	a.t.Helper()
	config.Endpoint = cmp.Or(config.Endpoint, a.URL)
	config.Username = cmp.Or(config.Username, "operator")
	config.Password = cmp.Or(config.Password, testPassword)
	config.Patience = cmp.Or(config.Patience, 20*time.Millisecond)
	c, err := New(config)
	succeed(a.t, err)
	return c
}

// answer replies with a body, and headers given as name, value, name, value.
func answer(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for header := range slices.Chunk(headers, 2) {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func refuse(status int, code, message string) http.HandlerFunc {
	return answer(status, fmt.Sprintf(`{"errorCode":%q,"message":%q}`, code, message))
}

func webPage(status int) http.HandlerFunc { return answer(status, "<html>Sorry</html>") }

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func cutOff(status int, headers ...string) http.HandlerFunc {
	return answer(status, `{"name":`, append(headers, "Content-Length", "100")...)
}

// stall calls then, and does not answer.
func stall(then func()) http.HandlerFunc {
	return func(_ http.ResponseWriter, r *http.Request) {
		then()
		<-r.Context().Done()
	}
}

// newSessions hands out session-1, session-2 and so on.
func newSessions() http.HandlerFunc {
	var count atomic.Int32
	return func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"sessionID":"session-%d"}`, count.Add(1))
	}
}

func inParallel(callers int, call func()) {
	var group sync.WaitGroup
	for range callers {
		group.Go(call)
	}
	group.Wait()
}

func errorOf[T any](_ T, err error) error { return err }

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

// expectError checks that err has this meaning and no other, and says the texts.
func expectError(t *testing.T, err, meaning error, texts ...string) {
	t.Helper()
	if err == nil {
		t.Errorf("no error, want one that says %q", texts)
		return
	}
	for _, other := range meanings {
		if got, want := errors.Is(err, other), errors.Is(meaning, other); got != want {
			t.Errorf("errors.Is(%q, %q) = %t", err, other, got)
		}
	}
	for _, text := range texts {
		if !strings.Contains(err.Error(), text) {
			t.Errorf("error %q does not say %q", err, text)
		}
	}
}

func expectEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %#v, want %#v", what, got, want)
	}
}

// forEach runs a parallel subtest for each case, with an appliance of its own.
func forEach[Case any](t *testing.T, cases map[string]Case, test func(*testing.T, *appliance, Case)) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newAppliance(t), c)
		})
	}
}
