package core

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
	InjectedCode   = "INJECTED_FAULT"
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
func (s *Engine) Inject(fault Fault) (remove func()) {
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

func (s *Engine) activeFaults() []*activeFault {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.faults)
}

// faultFor returns the first fault that hits, or one with no effect.
func (s *Engine) faultFor(request Request) Fault {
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
	if !strings.HasPrefix(path, f.Path) {
		return false
	}
	return f.Pattern == nil || f.Pattern.MatchString(path)
}

func (f *activeFault) hits(request Request) bool {
	if !Selects(f.Method, request.Method) {
		return false
	}
	matches := f.Match == nil || f.Match(request)
	return matches && hits(int(f.matches.Add(1)), f.Skip, f.Times)
}

func hits(nth, skip, times int) bool {
	withinLimit := times == 0 || nth <= skip+times
	return nth > skip && withinLimit
}

func (f *Fault) letsRequestThrough() bool {
	keepsReply := f.Status == 0 && f.RawBody == "" && !f.Drop
	return f.AfterEffect || keepsReply
}

func (f *Fault) replace(answer response) response {
	switch {
	case f.RawBody != "":
		header := http.Header{"Content-Type": {"text/html"}}
		answer = response{status: cmp.Or(f.Status, http.StatusOK), header: header, body: []byte(f.RawBody)}
	case f.Status != 0:
		message := cmp.Or(f.Message, "The request met an injected fault.")
		answer = errorResponse(Refusal(f.Status, cmp.Or(f.Code, InjectedCode), "%s", message).Advise(injectedAdvice))
	}
	maps.Copy(answer.header, f.Header)
	if f.RetryAfter != "" {
		answer.header.Set("Retry-After", f.RetryAfter)
	}
	return answer
}

func (s *Engine) rewrite(request Request, answer response) response {
	faults := slices.DeleteFunc(s.activeFaults(), func(f *activeFault) bool { return !f.rewrites() })
	var body Object
	if len(faults) == 0 || answer.status >= http.StatusMultipleChoices || json.Unmarshal(answer.body, &body) != nil {
		return answer
	}
	for _, f := range faults {
		f.rewrite(request, body)
	}
	answer.body = Encode(body)
	return answer
}

func (f *activeFault) rewrite(request Request, body Object) {
	resources := f.resourcesIn(request, body)
	wholeReply := f.RewriteReply != nil && f.selectsPath(request.Path)
	nothingToEdit := len(resources) == 0 && !wholeReply
	if nothingToEdit || !f.hits(request) {
		return
	}
	for _, resource := range resources {
		f.Rewrite(resource)
	}
	if wholeReply {
		f.RewriteReply(body)
	}
}

func (f *Fault) resourcesIn(request Request, body Object) []Object {
	if f.Rewrite == nil || request.Method != http.MethodGet {
		return nil
	}
	_, isPage := body["members"]
	if isPage {
		return slices.DeleteFunc(body.Objects("members"), func(member Object) bool { return !f.selectsPath(member.URI()) })
	}
	if f.selectsPath(request.Path) {
		return []Object{body}
	}
	return nil
}

// TaskFault changes how matching tasks end. A task that the appliance refuses
// for a reason of its own is not matched.
type TaskFault struct {
	// Name (such as TaskCreate), ResourceName and Category (such as
	// "server-profiles") select tasks. One that is empty selects all.
	Name, ResourceName, Category string
	// Skip lets that many matches pass first. Times limits how many are then
	// hit; zero is no limit.
	Skip, Times int

	// State is the final taskState, known or not. Empty means Completed.
	State string
	// Code and Message fill the entry in taskErrors. Both have defaults.
	Code, Message string
	// NoErrors leaves taskErrors empty, and NoResourceURI leaves
	// associatedResource.resourceUri null.
	NoErrors, NoResourceURI bool
	// ApplyEffect lands the effect although the task fails, so that a create
	// leaves its resource. Completed and Warning always land it.
	ApplyEffect bool
	// Hold keeps the task running until the fault is removed. Until it ends,
	// its taskState is HeldState, by default Running.
	Hold      bool
	HeldState string
}

type activeTaskFault struct {
	TaskFault
	matches int
	removed bool
}

// InjectTask applies a fault to the tasks that start from now on. Calling
// remove also releases those that it holds.
func (s *Engine) InjectTask(fault TaskFault) (remove func()) {
	s.LockFor("InjectTask")
	defer s.Unlock()
	active := &activeTaskFault{TaskFault: fault}
	s.taskFaults = append(s.taskFaults, active)
	return func() {
		s.lock()
		defer s.Unlock()
		active.removed = true
		s.taskFaults = slices.DeleteFunc(s.taskFaults, func(f *activeTaskFault) bool { return f == active })
	}
}

// taskFaultFor returns the first fault that hits, or one with no effect.
func (s *Engine) taskFaultFor(work Job) *activeTaskFault {
	for _, f := range s.taskFaults {
		if Selects(f.Name, work.Name) && Selects(f.ResourceName, work.Resource.Name()) &&
			Selects(f.Category, CategoryOf(work.Resource.URI())) {
			f.matches++
			if hits(f.matches, f.Skip, f.Times) {
				return f
			}
		}
	}
	return &activeTaskFault{}
}

func Selects(want, got string) bool { return want == "" || want == got }

func (f *activeTaskFault) holds() bool { return f.Hold && !f.removed }

func (f *activeTaskFault) taskError(state string) *apiError {
	if state == "Completed" || f.NoErrors {
		return nil
	}
	return Invalid(cmp.Or(f.Code, InjectedCode), "%s", cmp.Or(f.Message, "The task met an injected fault.")).
		Advise(injectedAdvice)
}
