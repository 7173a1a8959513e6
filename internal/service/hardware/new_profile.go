package hardware

import (
	"sync"

	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

// newProfiles has the URIs of the servers that were off when this apply made their profiles.
type newProfiles struct{ sync.Map }

// NoteNewProfile records that this apply makes a profile for a server. One that is not off may be in use.
func NoteNewProfile(run *lifecycle.Run, server oneview.Server) {
	// A second attempt finds a server off that the first has stopped.
	lifecycle.Shared[newProfiles](run).LoadOrStore(server.URI, server.Off())
}

// HasNewProfile reports whether nothing has run on a server but under a profile that this apply has made.
func HasNewProfile(run *lifecycle.Run, serverURI string) bool {
	wasOff, _ := lifecycle.Shared[newProfiles](run).Load(serverURI)
	return wasOff == true
}
