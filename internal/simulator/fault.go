package simulator

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
)

const (
	injectedCode   = "INJECTED_FAULT"
	injectedAdvice = "Remove the fault and try again."
)

// Fault changes what happens to matching requests. Its functions run outside
// the simulator's lock, so they may call its methods, and may run concurrently.
type Fault struct {
	// Method, Path (a prefix), Pattern (on the path) and Match select requests.
	// One that is unset selects all.
	Method  string
	Path    string
	Pattern *regexp.Regexp
	Match   func(Request) bool
	// Skip lets that many matches pass first. Times limits how many are then
	// hit; zero is no limit.
	Skip, Times int

	// Status answers with a OneView error body. Code and Message have defaults.
	Status        int
	Code, Message string
	// RawBody answers with this text, and with Status or else 200. It is an
	// HTML page unless Header has another Content-Type.
	RawBody string
	// RetryAfter is the value of that header. Header sets any others.
	RetryAfter string
	Header     http.Header
	// Drop closes the connection with no reply.
	Drop bool
	// AfterEffect lets the request take effect before Status, RawBody or Drop
	// replaces its reply.
	AfterEffect bool
	// CutBody closes the connection halfway through the body of the reply.
	CutBody bool
	// Before runs just before the request is handled, to stage a race or a delay.
	Before func(Request)

	// Rewrite edits each resource in a successful GET, whether it is the reply
	// or a member of a page. Path and Pattern then select by the member's URI.
	// RewriteReply edits the whole of any successful reply that is a JSON
	// object. A fault with either has no other effect, and changes nothing stored.
	Rewrite      func(Document)
	RewriteReply func(Document)
}

type activeFault struct {
	Fault
	matches atomic.Int64
}

// Inject applies a fault until remove is called. Every rewrite that matches a
// request is applied; of the other faults, the oldest that hits.
func (s *Simulator) Inject(fault Fault) (remove func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	active := &activeFault{Fault: fault}
	s.faults = append(s.faults, active)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.faults = slices.DeleteFunc(s.faults, func(f *activeFault) bool { return f == active })
	}
}

func (s *Simulator) activeFaults() []*activeFault {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.faults)
}

// faultFor returns the first fault that hits, or one with no effect.
func (s *Simulator) faultFor(request Request) Fault {
	for _, f := range s.activeFaults() {
		if !f.rewrites() && f.selectsPath(request.Path) && f.hits(request) {
			if f.Before != nil {
				f.Before(request)
			}
			return f.Fault
		}
	}
	return Fault{}
}

func (f *Fault) rewrites() bool { return f.Rewrite != nil || f.RewriteReply != nil }

func (f *Fault) selectsPath(path string) bool {
	return strings.HasPrefix(path, f.Path) && (f.Pattern == nil || f.Pattern.MatchString(path))
}

func (f *activeFault) hits(request Request) bool {
	return selects(f.Method, request.Method) && (f.Match == nil || f.Match(request)) &&
		hits(int(f.matches.Add(1)), f.Skip, f.Times)
}

func hits(nth, skip, times int) bool { return nth > skip && (times == 0 || nth <= skip+times) }

func (f *Fault) letsRequestThrough() bool {
	return f.AfterEffect || (f.Status == 0 && f.RawBody == "" && !f.Drop)
}

func (f *Fault) replace(answer response) response {
	switch {
	case f.RawBody != "":
		header := http.Header{"Content-Type": {"text/html"}}
		answer = response{status: cmp.Or(f.Status, http.StatusOK), header: header, body: []byte(f.RawBody)}
	case f.Status != 0:
		message := cmp.Or(f.Message, "The request met an injected fault.")
		answer = errorResponse(refusal(f.Status, cmp.Or(f.Code, injectedCode), "%s", message).advise(injectedAdvice))
	}
	maps.Copy(answer.header, f.Header)
	if f.RetryAfter != "" {
		answer.header.Set("Retry-After", f.RetryAfter)
	}
	return answer
}

func (s *Simulator) rewrite(request Request, answer response) response {
	faults := slices.DeleteFunc(s.activeFaults(), func(f *activeFault) bool { return !f.rewrites() })
	var body object
	if len(faults) == 0 || answer.status >= http.StatusMultipleChoices || json.Unmarshal(answer.body, &body) != nil {
		return answer
	}
	for _, f := range faults {
		f.rewrite(request, body)
	}
	answer.body = encode(body)
	return answer
}

func (f *activeFault) rewrite(request Request, body object) {
	resources := f.resourcesIn(request, body)
	wholeReply := f.RewriteReply != nil && f.selectsPath(request.Path)
	if (len(resources) == 0 && !wholeReply) || !f.hits(request) {
		return
	}
	for _, resource := range resources {
		f.Rewrite(resource)
	}
	if wholeReply {
		f.RewriteReply(body)
	}
}

func (f *Fault) resourcesIn(request Request, body object) []object {
	if f.Rewrite == nil || request.Method != http.MethodGet {
		return nil
	}
	if _, isPage := body["members"]; isPage {
		return slices.DeleteFunc(body.objects("members"), func(member object) bool { return !f.selectsPath(member.uri()) })
	}
	if f.selectsPath(request.Path) {
		return []object{body}
	}
	return nil
}
