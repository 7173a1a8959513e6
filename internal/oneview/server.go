package oneview

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/HewlettPackard/oneview-golang/ov"

	"terraform-provider-oneview/internal/jsondoc"
)

// Server is a blade or a rack server. The zero value stands for none.
type Server struct {
	URI        string `ov:"uri"`
	Name       string `ov:"name"`
	PowerState string `ov:"powerState"`
	ProfileURI string `ov:"serverProfileUri"`
	State      string `ov:"state"`
	Status     string `ov:"status"`
	TypeURI    string `ov:"serverHardwareTypeUri"`
	GroupURI   string `ov:"serverGroupUri"`
	// EnclosureURI is set for a blade.
	EnclosureURI string `ov:"locationUri"`

	FirmwareState string `ov:"serverSettings.firmwareAndDriversInstallState.installState"`

	// Settings has all of it.
	Settings jsondoc.Object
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

// FreeState is the state of a server that has no profile.
const FreeState = "NoProfileApplied"

// Free reports whether no profile has the server, or is on its way to it.
func (s Server) Free() bool { return s.ProfileURI == "" && s.State == FreeState }

// serverAliases leaves out the virtual serial number, which moves with a profile.
func serverAliases(server jsondoc.Object) []string {
	addresses, _ := ILOAddresses(server)
	names := append(addresses, server.String("serialNumber"), server.Object("mpHostInfo").String("mpHostName"))
	return withoutBlanks(names)
}

// ILOAddresses lists the usable addresses, with the configured ones first. The
// appliance's own first entry is link-local.
func ILOAddresses(server jsondoc.Object) ([]string, error) {
	const where = "mpHostInfo.mpIpAddresses"
	list, err := jsondoc.NewPath(where).Get(server, "")
	if err != nil {
		return nil, err
	}
	entries, err := jsondoc.ObjectsIn(list, where)
	if err != nil {
		return nil, err
	}
	var configured, others []string
	for i, entry := range entries {
		address, addressErr := jsondoc.NewPath("address").Text(entry, fmt.Sprintf("%s[%d]", where, i))
		origin, originErr := jsondoc.NewPath("type").Text(entry, fmt.Sprintf("%s[%d]", where, i))
		switch err := cmp.Or(addressErr, originErr); {
		case err != nil:
			return nil, err
		case origin == "DHCP" || origin == "Static":
			configured = append(configured, address)
		case !strings.HasPrefix(origin, "LinkLocal"):
			others = append(others, address)
		}
	}
	// The oldest API has one flat address.
	return slices.DeleteFunc(slices.Concat(configured, others, []string{server.String("mpIpAddress")}), unusable), nil
}

func unusable(address string) bool {
	ip, err := netip.ParseAddr(address)
	if err != nil {
		return address == ""
	}
	return ip.IsLinkLocalUnicast() || ip.IsUnspecified()
}

// Partition is a part of a rack manager that works as one server.
type Partition struct {
	ServerURI string `ov:"serverHardwareUri"`
}
