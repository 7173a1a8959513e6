package simulator

import (
	"net/http"
	"runtime"
	"strings"
)

// Backend is a real appliance, for which a simulator is only the front. The
// front keeps its own sessions, its log of requests and the faults of
// [Simulator.Inject], so one test can run against either.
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

// requireOwnState is called by lock, so no method can miss it.
func (s *Simulator) requireOwnState() {
	if s.options.Backend != nil {
		const callerOfLock = 2
		counter, _, _, _ := runtime.Caller(callerOfLock)
		name := runtime.FuncForPC(counter).Name()
		s.options.Backend.Lacks(name[strings.LastIndex(name, ".")+1:])
	}
}

func (s *Simulator) relay(c *call) response {
	if own, answered := s.answerAsFront(c); answered {
		return own
	}
	status, header, body := s.options.Backend.Answer(c.Request)
	return response{status: status, header: header, body: body}
}

func (s *Simulator) answerAsFront(c *call) (_ response, answered bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c.Method == http.MethodGet && c.Path == "/rest/version" {
		return response{}, false
	}
	if err := s.authorize(c); err != nil {
		return errorResponse(asAPIError(err)), true
	}
	if c.Path != loginPath && c.Path != idleTimeoutPath {
		return response{}, false
	}
	c.version = s.options.APIVersion
	var answer reply
	handle, err := s.route(c)
	if err == nil {
		answer, err = handle(c)
	}
	if err != nil {
		return errorResponse(asAPIError(err)), true
	}
	return answer.encode(), true
}
