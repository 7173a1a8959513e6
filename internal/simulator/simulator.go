// Package simulator is a stateful HPE OneView appliance that speaks the REST API.
//
// It refuses what an appliance is known to refuse. Where no public source says
// what an appliance does, a field of [Switches] chooses. Writes start tasks,
// whose effect lands when they end. All state belongs to one [Simulator], which
// is safe for concurrent use.
package simulator

import (
	"cmp"
	"net/http"
	"sync"
	"time"
)

// Document is a JSON object as encoding/json decodes it: its values are nil,
// bool, float64, string, []any and Document.
type Document = map[string]any

// The API versions that the simulator can speak.
const (
	MinAPIVersion     = 800
	MaxAPIVersion     = 8600
	DefaultAPIVersion = 8200
)

// Options configure a Simulator. The zero value gives the default inventory,
// no delays and the default of every switch.
type Options struct {
	// Frames and RackServers size the inventory. Zero means the default and a
	// negative number means none.
	Frames, RackServers int
	// Empty leaves the whole inventory out, to make room for [Simulator.Load].
	Empty bool
	// Latency delays every reply. TaskTime is how long a task runs.
	Latency, TaskTime time.Duration
	// APIVersion is the newest version spoken. Zero means DefaultAPIVersion.
	APIVersion int
	// DiscardRequests leaves [Simulator.Requests] empty, so that the log does
	// not grow in a long-lived process.
	DiscardRequests bool
	Switches        Switches
	// Backend, if set, makes the simulator the front of a real appliance.
	Backend Backend
}

// Simulator is one appliance. It is an [http.Handler].
type Simulator struct {
	options  Options
	switches Switches
	kinds    map[string]*kind
	routes   map[string]handler

	// mu guards everything below.
	mu sync.Mutex
	store
	sessions map[string]*session
	logins   int
	running  []*task
	requests []Request
	writes   []Write

	faults     []*activeFault
	taskFaults []*activeTaskFault

	scopesOf        map[string][]string // by resource URI
	powerEvents     []PowerEvent
	stops           []Stop
	cutOffs         []CutOff
	ignoresShutdown map[string]bool              // by server URI
	stagedUpdates   map[string]bool              // by profile URI
	iloPasswords    map[string]map[string]string // by profile or template URI, then account
	identifiers     int                          // virtual MACs, WWNs and serial numbers given out
	reserved        map[int]bool                 // those that loaded profiles hold
	traits          map[trait][]string
	disks
	fabricState
	rackState
	arrayState
	applianceState
	siteState

	server      *http.Server
	url         string
	certificate []byte
}

// New returns an appliance that holds the inventory and nothing else.
func New(options Options) *Simulator {
	options.Frames = cmp.Or(options.Frames, DefaultFrames)
	options.RackServers = cmp.Or(options.RackServers, DefaultRackServers)
	options.APIVersion = cmp.Or(options.APIVersion, DefaultAPIVersion)
	s := &Simulator{
		options:         options,
		switches:        options.Switches,
		kinds:           map[string]*kind{},
		routes:          map[string]handler{},
		store:           newStore(),
		sessions:        map[string]*session{},
		scopesOf:        map[string][]string{},
		ignoresShutdown: map[string]bool{},
		stagedUpdates:   map[string]bool{},
		iloPasswords:    map[string]map[string]string{},
		reserved:        map[int]bool{},
		traits:          map[trait][]string{},
		disks:           newDisks(),
	}
	s.serveSessions()
	s.serveTasks()
	s.serveNetworks()
	s.serveScopes()
	s.serveHardware()
	s.serveSAN()
	s.serveDriveEnclosures()
	s.serveSASGroups()
	s.serveJBODs()
	s.serveTemplates()
	s.serveProfiles()
	s.serveFabric()
	s.serveRacks()
	s.serveAppliance()
	s.serveSite()
	s.serveIndex()
	if !options.Empty {
		s.addInventory()
		s.addFabricInventory()
		s.addRackInventory()
		s.addArrayInventory()
		s.addApplianceInventory()
		s.addSiteInventory()
	}
	return s
}

// lock takes the lock and ends the tasks that are due. Nothing can observe the
// appliance without it, so tasks need no timers or goroutines.
func (s *Simulator) lock() {
	s.requireOwnState()
	s.mu.Lock()
	s.advanceTasks()
}
