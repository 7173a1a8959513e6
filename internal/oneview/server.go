package oneview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/HewlettPackard/oneview-golang/ov"

	"terraform-provider-oneview/internal/client"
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
	// FirmwareStateTime is when that last changed, and AgentMode what the agent on the host does by itself.
	FirmwareStateTime string `ov:"serverSettings.firmwareAndDriversInstallState.installedStateTimestamp"`
	AgentMode         string `ov:"serverSettings.hpSmartUpdateToolStatus.mode"`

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
	return withoutBlanks(append(addresses, server.String("serialNumber"),
		server.Object("mpHostInfo").String("mpHostName")))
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

// FindServer reads afresh the server that has a name, an alias or a URI, or else the server of such a profile.
func FindServer(ctx context.Context, c *client.Client, typed string) (jsondoc.Object, error) {
	server, err := c.Find(ctx, Servers, typed)
	miss, missed := errors.AsType[*client.LookupError](err)
	if !missed || miss.Ambiguous {
		return server, err
	}
	profile, profileErr := c.Find(ctx, Profiles, typed)
	if other, missed := errors.AsType[*client.LookupError](profileErr); missed && len(other.Candidates) == 0 {
		return nil, err
	}
	if profileErr != nil {
		return nil, fmt.Errorf("%w\n\n%w", err, profileErr)
	}
	uri, assigned := Servers.URI(profile.String("serverHardwareUri"))
	if !assigned {
		return nil, fmt.Errorf("the profile %q is %w", profile.String("name"), ErrUnassigned)
	}
	return c.Find(ctx, Servers, uri)
}

// ErrUnassigned says that a profile which stands for its server has none.
var ErrUnassigned = errors.New("on no server")

// PortMACs has the MAC address of each physical port that has one, by the name that profiles use for it.
func PortMACs(server jsondoc.Object) (map[string]string, error) {
	view, err := jsondoc.View[struct {
		Slots []struct {
			Location string `ov:"location"`
			Number   int64  `ov:"slotNumber"`
			Ports    []struct {
				Number int64  `ov:"portNumber"`
				MAC    string `ov:"mac"`
			} `ov:"physicalPorts"`
		} `ov:"portMap.deviceSlots"`
	}](server)
	macs := map[string]string{}
	for _, slot := range view.Slots {
		for _, port := range slot.Ports {
			if port.MAC != "" {
				macs[fmt.Sprintf("%s %d:%d", slot.Location, slot.Number, port.Number)] = port.MAC
			}
		}
	}
	return macs, err
}
