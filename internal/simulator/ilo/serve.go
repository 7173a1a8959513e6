package ilo

import (
	"io"
	"net/http"
	"slices"

	"terraform-provider-oneview/internal/simulator/core"
)

const maxBodyBytes = 1 << 20

// call is a request of a valid session.
type call struct {
	*http.Request
	body    []byte
	session *session
	// server is OneView's document of the iLO's server.
	server core.Object
}

// A handler runs with the simulator locked.
type handler func(*call) core.Reply

// Fault is what is wrong with one iLO. The zero value is nothing.
type Fault struct {
	// Unreachable drops every connection of a client. OneView still reaches the iLO.
	Unreachable bool
	// Fail chooses how a request fails. It must not call the simulator.
	Fail func(method, path string) Failure
	// Rewrite changes each successful reply. It must not call the simulator.
	Rewrite func(path string, doc core.Document)
}

// Failure is a way for one request to fail. The zero value is none.
type Failure struct {
	// Status, with Code, takes the place of the reply, and Drop closes the connection.
	Status int
	Code   string
	Drop   bool
	// AfterEffect lets the request take effect first.
	AfterEffect bool
}

// SetFault replaces the fault of a server's iLO.
func (s *Family) SetFault(serverURI string, fault Fault) {
	s.LockFor("SetILOFault")
	defer s.Unlock()
	s.faults[serverURI] = fault
}

// Requests returns what the iLOs have received, in order.
func (s *Family) Requests() []core.Request {
	s.LockFor("ILORequests")
	defer s.Unlock()
	return slices.Clone(s.requests)
}

// serve adds a route, with or without a closing slash. The path is a pattern of [http.ServeMux].
func (s *Family) serve(method, path string, h handler) {
	answer := func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(io.LimitReader(r.Body, maxBodyBytes)) // A handler refuses what is cut off.
		status, reply := s.answer(&call{Request: r, body: body}, h)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = w.Write(reply)
	}
	s.routes.HandleFunc(method+" "+path, answer)
	s.routes.HandleFunc(method+" "+path+"/{$}", answer)
}

func (s *Family) answer(c *call, h handler) (status int, body []byte) {
	s.LockFor("Redfish")
	defer s.Unlock()
	if !s.Options.DiscardRequests {
		s.requests = append(s.requests, core.Request{Method: c.Method, Path: c.URL.Path, Header: c.Header, Body: c.body})
	}
	c.session = s.sessions[c.Header.Get("X-Auth-Token")]
	if c.session != nil {
		c.server = s.Docs[c.session.serverURI]
	}
	fault := s.faults[c.server.URI()]
	failure := Failure{Drop: fault.Unreachable}
	if fault.Fail != nil {
		failure = fault.Fail(c.Method, c.URL.Path)
	}
	reply := refusal(http.StatusUnauthorized, "Base.1.18.NoValidSession")
	if c.server != nil && (failure == Failure{} || failure.AfterEffect) {
		reply = h(c)
	}
	if failure.Drop {
		panic(http.ErrAbortHandler) // net/http's way to close the connection
	}
	if failure.Status != 0 {
		reply = refusal(failure.Status, failure.Code)
	}
	doc := core.AsObject(reply.Body).Clone()
	if fault.Rewrite != nil && reply.Status == http.StatusOK {
		fault.Rewrite(c.URL.Path, doc)
	}
	return reply.Status, core.Encode(doc)
}

func ok(doc core.Object) core.Reply { return core.Reply{Status: http.StatusOK, Body: doc} }

// succeeded answers a write. An iLO gives it the form of an error.
func succeeded() core.Reply { return refusal(http.StatusOK, "Base.1.18.Success") }

func refusal(status int, messageID string) core.Reply {
	return core.Reply{Status: status, Body: core.Object{"error": core.Object{
		"code": "iLO.0.10.ExtendedInfo", "message": "See @Message.ExtendedInfo for more information.",
		"@Message.ExtendedInfo": []core.Object{{"MessageId": messageID}},
	}}}
}

func link(path string) core.Object { return core.Object{"@odata.id": path} }
