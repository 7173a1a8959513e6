// Package ilo simulates the Redfish API of every server's iLO. They share one listener
// on the loopback address, where a session's key tells which server is meant.
package ilo

import (
	"net/http"

	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

// Family holds the iLOs.
type Family struct {
	*core.Engine
	activity *activity.Family

	routes *http.ServeMux
	// listener is nil until something leads to it.
	listener *core.Listener
	sessions map[string]*session // by key
	signOns  int
	faults   map[string]Fault // by server URI
	media    map[string]Media // by server URI
	requests []core.Request
}

// New adds the family to an engine.
func New(engine *core.Engine, activity *activity.Family) *Family {
	s := &Family{
		Engine: engine, activity: activity,
		routes: http.NewServeMux(), sessions: map[string]*session{}, faults: map[string]Fault{},
		media: map[string]Media{},
	}
	s.register()
	return s
}

func (s *Family) register() {
	s.Handle(http.MethodGet, rest.HardwarePath+"/{id}/remoteConsoleUrl", s.consoleLink)
	s.serveCertificates()
	s.serveSessions()
	s.serveSystem()
	s.serveMedia()
}

func (s *Family) listen() (*core.Listener, error) {
	if s.listener != nil {
		return s.listener, nil
	}
	var err error
	s.listener, err = core.NewListener("127.0.0.1:0", "iLO simulator", s.routes)
	return s.listener, err
}

// Close stops listening. The next console link leads to a new listener.
func (s *Family) Close() {
	if s.Options.Backend != nil {
		return
	}
	s.LockFor("Close")
	listener := s.listener
	s.listener = nil
	s.Unlock()
	listener.Close()
}
