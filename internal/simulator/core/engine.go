// Package core is the simulator without its families: documents, shapes, filters,
// HTTP, sessions, scopes, tasks and faults.
package core

import (
	"sync"
	"time"
)

// Document is a JSON object as encoding/json decodes it: its values are nil,
// bool, float64, string, []any and Document.
type Document = map[string]any

// The API versions that the simulator can speak.
const (
	MinAPIVersion     = 800
	MaxAPIVersion     = 8800
	DefaultAPIVersion = 8200
)

// Options configure a Simulator. The zero value gives the default inventory,
// no delays and the default of every switch.
type Options struct {
	// Frames and RackServers size the inventory. Zero means the default and a
	// negative number means none.
	Frames, RackServers int
	// Empty leaves the whole inventory out, to make room for Simulator.Load.
	Empty bool
	// Latency delays every reply. TaskTime is how long a task runs.
	Latency, TaskTime time.Duration
	// BootTime is how long a server stays in its self-test.
	BootTime time.Duration
	// APIVersion is the newest version spoken. Zero means DefaultAPIVersion.
	APIVersion int
	// DiscardRequests leaves Simulator.Requests empty, so that the log does
	// not grow in a long-lived process.
	DiscardRequests bool
	Switches        Switches
	// Backend, if set, makes the simulator the front of a real appliance.
	Backend Backend
}

// Engine is what all families share: documents, routes, sessions, tasks and faults.
type Engine struct {
	Options  Options
	Switches Switches
	Kinds    map[string]*Kind
	Routes   map[string]Handler

	// The families set these, before the first request.

	// MayLogIn and MayWrite judge a local user.
	MayLogIn func(name, password string) bool
	MayWrite func(*Call) bool
	// LoginRules gives the appliance's login settings.
	LoginRules func() LoginRules
	// DirectoryAdmits judges the user of a directory that has been added. The domain is in lower case.
	DirectoryAdmits func(domain, name, password string) (admitted, exists bool)
	// AfterTask is told the resource of each task that has run to its end.
	AfterTask []func(uri string)
	// AfterEdit is told of each call of Edit.
	AfterEdit []func(uri string, old, doc Object)
	// ResourcePrefixes are the paths that the URI of any resource may follow.
	ResourcePrefixes []string

	// mu guards everything below, and the state of every family.
	mu sync.Mutex
	Store
	ScopesOf map[string][]string // by resource URI
	Sessions map[string]*Session
	logins   int
	running  []*task
	requests []Request
	Writes   []Write

	faults     []*activeFault
	taskFaults []*activeTaskFault

	listener    *Listener
	url         string
	certificate []byte
}

// New returns an engine that serves sessions, tasks and scopes, and no family yet.
func New(options Options) *Engine {
	s := &Engine{
		Options:  options,
		Switches: options.Switches,
		Kinds:    map[string]*Kind{},
		Routes:   map[string]Handler{},
		Store:    newStore(),
		ScopesOf: map[string][]string{},
		Sessions: map[string]*Session{},
	}
	s.serveSessions()
	s.serveTasks()
	s.serveScopes()
	return s
}

// lock takes the lock and ends the tasks that are due. Nothing can observe the
// appliance without it, so tasks need no timers or goroutines.
func (s *Engine) lock() {
	s.mu.Lock()
	s.advanceTasks()
}

// LockFor locks the state for the named method of the simulator. The front of
// a real appliance has no such state, and tells its backend so.
func (s *Engine) LockFor(method string) {
	if s.Options.Backend != nil {
		s.Options.Backend.Lacks(method)
	}
	s.lock()
}

// Unlock follows LockFor.
func (s *Engine) Unlock() { s.mu.Unlock() }
