package core

import (
	"net/http"
)

// PowerEvent is a power request that reached a server, obeyed or not.
type PowerEvent struct {
	// Server is the name of the server.
	Server    string
	ServerURI string
	// Profile is the name of the profile that it had, if any.
	Profile string
	On      bool
	// Control is MomentaryPress, PressAndHold, Reset, ColdBoot or E-Fuse.
	Control string
	// Ignored is true for a graceful shutdown that left the server on.
	Ignored bool
}

// Backend is a real appliance, for which a simulator is only the front. The
// front keeps its own sessions, its log of requests and the faults of
// Simulator.Inject, so one test can run against either.
type Backend interface {
	// Answer answers a request that is not about a session.
	Answer(Request) (status int, header http.Header, body []byte)

	// These stand in for the simulator's methods of the same names.
	Get(uri string) Document
	List(collection string) []Document
	Edit(uri string, edit func(doc Document)) bool
	DataMarkers() map[string]string
	PowerEvents() []PowerEvent
	ILOPassword(profileURI, account string) string

	// Lacks is told of a call to any other method that needs a simulated
	// appliance's state. It must not return.
	Lacks(method string)
}

func (s *Engine) relay(c *Call) response {
	own, answered := s.answerAsFront(c)
	if answered {
		return own
	}
	status, header, body := s.Options.Backend.Answer(c.Request)
	return response{status: status, header: header, body: body}
}

func (s *Engine) answerAsFront(c *Call) (_ response, answered bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c.Method == http.MethodGet && c.Path == "/rest/version" {
		return response{}, false
	}
	if err := s.authorize(c); err != nil {
		return errorResponse(asAPIError(err)), true
	}
	if c.Path != LoginPath && c.Path != idleTimeoutPath {
		return response{}, false
	}
	c.Version = s.Options.APIVersion
	var answer Reply
	handle, err := s.route(c)
	if err == nil {
		answer, err = handle(c)
	}
	if err != nil {
		return errorResponse(asAPIError(err)), true
	}
	return answer.encode(), true
}
