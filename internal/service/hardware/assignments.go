package hardware

import (
	"strings"
	"sync"
	"sync/atomic"

	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

// Assignments is what a run does to servers' profiles, as far as an install must know it.
type Assignments struct {
	// planned and made tell, by URI, whether a server that gets a new profile was off.
	planned, made sync.Map
	// vacated has the URIs of the servers whose profile goes.
	vacated sync.Map
	// serverOf has the URI that is planned for a profile, by its name in lower case and by its own URI.
	serverOf sync.Map
	plansNew atomic.Bool
}

// AssignmentsOf returns the run's.
func AssignmentsOf(run *lifecycle.Run) *Assignments { return lifecycle.Shared[Assignments](run) }

// NoteProfile records a profile's create or update. The server may not be known yet.
func (a *Assignments) NoteProfile(change lifecycle.Change, name string, server oneview.Server) {
	if change.Planning {
		a.serverOf.Store(strings.ToLower(name), server.URI)
		a.serverOf.Store(change.URI, server.URI)
	}
	switch {
	case !change.Creating():
	case change.Planning:
		a.plansNew.Store(true)
		a.planned.LoadOrStore(server.URI, server.Off())
	default:
		// A second attempt finds a server off that the first has stopped.
		a.made.LoadOrStore(server.URI, server.Off())
	}
}

// NoteVacated records that a server's profile goes.
func (a *Assignments) NoteVacated(serverURI string) { a.vacated.Store(serverURI, true) }

// WasVacated reports whether the run takes a profile from the server, which may thus have been in use.
func (a *Assignments) WasVacated(serverURI string) bool {
	_, vacated := a.vacated.Load(serverURI)
	return vacated
}

// IsNew reports whether the run finds the server off and free, and gives it a new profile.
func (a *Assignments) IsNew(serverURI string, planning bool) bool {
	wasOff, made := a.made.Load(serverURI)
	if !made && planning {
		wasOff, _ = a.planned.Load(serverURI)
	}
	return wasOff == true && !a.WasVacated(serverURI)
}

// PlannedServer returns the URI, if it is known, of the server that the plan gives a profile.
func (a *Assignments) PlannedServer(profile string) (uri string, planned bool) {
	value, planned := a.serverOf.Load(strings.ToLower(strings.TrimSpace(profile)))
	uri, _ = value.(string)
	return uri, planned
}

// PlansNewProfile reports whether the plan so far creates any.
func (a *Assignments) PlansNewProfile() bool { return a.plansNew.Load() }
