package simulator

import (
	"net/http"

	"terraform-provider-oneview/internal/simulator/core"
)

// These are described in package core.
type (
	Write      = core.Write
	PowerEvent = core.PowerEvent
	Fault      = core.Fault
	Backend    = core.Backend
	Request    = core.Request
	TaskReply  = core.TaskReply
	Switches   = core.Switches
	Document   = core.Document
	Options    = core.Options
	TaskFault  = core.TaskFault
)

// These are described in package core.
const (
	TaskRefresh            = core.TaskRefresh
	Username               = core.Username
	Password               = core.Password
	ReadOnlyUsername       = core.ReadOnlyUsername
	DirectoryUsername      = core.DirectoryUsername
	DirectoryDomain        = core.DirectoryDomain
	TaskInLocation         = core.TaskInLocation
	TaskInAbsoluteLocation = core.TaskInAbsoluteLocation
	TaskInHeader           = core.TaskInHeader
	TaskInBody             = core.TaskInBody
	TaskCreate             = core.TaskCreate
	TaskUpdate             = core.TaskUpdate
	TaskDelete             = core.TaskDelete
	TaskPowerOn            = core.TaskPowerOn
	TaskPowerOff           = core.TaskPowerOff
	TaskReset              = core.TaskReset
	MinAPIVersion          = core.MinAPIVersion
	MaxAPIVersion          = core.MaxAPIVersion
	DefaultAPIVersion      = core.DefaultAPIVersion
)

// Inject is [core.Engine.Inject].
func (s *Simulator) Inject(fault Fault) (remove func()) { return s.core.Inject(fault) }

// Requests is [core.Engine.Requests].
func (s *Simulator) Requests() []Request { return s.core.Requests() }

// Collections is [core.Engine.Collections].
func (s *Simulator) Collections() []string { return s.core.Collections() }

// Get is [core.Engine.Get].
func (s *Simulator) Get(uri string) Document { return s.core.Get(uri) }

// List is [core.Engine.List].
func (s *Simulator) List(collection string) []Document { return s.core.List(collection) }

// URI is [core.Engine.URI].
func (s *Simulator) URI(collection, name string) string { return s.core.URI(collection, name) }

// Edit is [core.Engine.Edit].
func (s *Simulator) Edit(uri string, edit func(doc Document)) bool { return s.core.Edit(uri, edit) }

// Listen is [core.Engine.Listen].
func (s *Simulator) Listen(addr string) error { return s.core.Listen(addr) }

// URL is [core.Engine.URL].
func (s *Simulator) URL() string { return s.core.URL() }

// CertificatePEM is [core.Engine.CertificatePEM].
func (s *Simulator) CertificatePEM() []byte { return s.core.CertificatePEM() }

// Close is [core.Engine.Close], and closes the iLOs' listener too.
func (s *Simulator) Close() {
	s.core.Close()
	s.ilo.Close()
}

// ServeHTTP is [core.Engine.ServeHTTP].
func (s *Simulator) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.core.ServeHTTP(w, r) }

// OpenSessions is [core.Engine.OpenSessions].
func (s *Simulator) OpenSessions() int { return s.core.OpenSessions() }

// Logins is [core.Engine.Logins].
func (s *Simulator) Logins() int { return s.core.Logins() }

// ExpireSessions is [core.Engine.ExpireSessions].
func (s *Simulator) ExpireSessions() { s.core.ExpireSessions() }

// InjectTask is [core.Engine.InjectTask].
func (s *Simulator) InjectTask(fault TaskFault) (remove func()) { return s.core.InjectTask(fault) }
