package oneview

import (
	"cmp"

	"github.com/HewlettPackard/oneview-golang/ov"
)

// Server is a blade or a rack server. The zero value stands for none.
type Server struct {
	URI        string `ov:"uri"`
	Name       string `ov:"name"`
	PowerState string `ov:"powerState"`
	ProfileURI string `ov:"serverProfileUri"`
	// EnclosureURI is set for a blade.
	EnclosureURI string `ov:"locationUri"`
}

// Label is what to call the server in a message.
func (s Server) Label() string { return cmp.Or(s.Name, s.URI, "its server") }

// Off reports whether the server is known to be off.
func (s Server) Off() bool { return ov.P_OFF.Equal(s.PowerState) }

// On reports whether the server is known to be on.
func (s Server) On() bool { return ov.P_ON.Equal(s.PowerState) }

// Unreachable reports whether OneView says that it cannot tell, and so cannot switch it.
func (s Server) Unreachable() bool { return ov.P_UKNOWN.Equal(s.PowerState) }

// Switching reports whether the server is on its way to another power state.
func (s Server) Switching() bool {
	return s.PowerState == "PoweringOn" || s.PowerState == "PoweringOff" || s.PowerState == "Resetting"
}

// Running also holds for a server whose reply does not say.
func (s Server) Running() bool { return s.URI != "" && !s.Off() && !s.Unreachable() }
