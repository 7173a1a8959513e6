package impact

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-oneview/internal/oneview"
)

// NetworkDatum is the [Datum.Type] of a network in a set or a group.
const NetworkDatum = "network"

// Network identifies a network that an object carries.
func Network(uri string) Datum { return Datum{Type: NetworkDatum, URI: uri} }

// Dependents is the harm to the profiles that use something which goes. One that
// is on no server cuts nobody off.
func Dependents(users []oneview.User, uses func(oneview.User) bool, why string) (harm Impact) {
	for _, user := range users {
		if user.Assigned() && uses(user) {
			harm = append(harm, Item{Kind: CutOff, What: fmt.Sprintf("server profile %q", user.Name), Why: why})
		}
	}
	slices.SortFunc(harm, func(a, b Item) int { return cmp.Compare(a.What, b.What) })
	return harm
}

// Loss is a network that a profile no longer reaches, or only within its frame.
type Loss struct{ Profile, NetworkURI string }

// Item describes the loss.
func (l Loss) Item(networkName string, asked bool) Item {
	why := fmt.Sprintf("it loses the network %q", cmp.Or(networkName, l.NetworkURI))
	return Item{Kind: CutOff, What: fmt.Sprintf("server profile %q", l.Profile), Why: why, Asked: asked}
}

// SetLosses is what the users of a network set lose by an edit of it.
func SetLosses(users []oneview.User, before, after oneview.NetworkSet) (losses []Loss) {
	gone := Without(before.Networks, after.Networks)
	for _, user := range users {
		if !user.Assigned() || !user.Connects(before.URI) {
			continue
		}
		for _, network := range gone {
			losses = append(losses, Loss{user.Name, network})
		}
	}
	return losses
}

// Without returns the URIs that are not among the others.
func Without(uris, others []string) []string {
	return slices.DeleteFunc(slices.Clone(uris), func(uri string) bool { return slices.Contains(others, uri) })
}

// Fabric is logical interconnects, with their uplink sets. Its methods return copies.
type Fabric []oneview.LogicalInterconnect

// WithUplinkSet gives an uplink set other contents. The zero value deletes it.
func (f Fabric) WithUplinkSet(uri string, set oneview.UplinkSet) Fabric {
	f = slices.Clone(f)
	for i := range f {
		at := slices.IndexFunc(f[i].UplinkSets, func(other oneview.UplinkSet) bool { return other.URI == uri })
		if at >= 0 {
			f[i].UplinkSets = slices.Replace(slices.Clone(f[i].UplinkSets), at, at+1, set)
		}
	}
	return f
}

// Tracking takes the networks that have left a network set off the uplink sets that track it,
// unless another set of theirs has them. Sets are as they will be.
func (f Fabric) Tracking(setURI string, gone []string, sets []oneview.NetworkSet) Fabric {
	f = slices.Clone(f)
	for i := range f {
		f[i].UplinkSets = slices.Clone(f[i].UplinkSets)
		for j, uplink := range f[i].UplinkSets {
			if !slices.Contains(uplink.SetURIs, setURI) {
				continue
			}
			leaving := gone
			for _, set := range sets {
				if slices.Contains(uplink.SetURIs, set.URI) {
					leaving = Without(leaving, set.Networks)
				}
			}
			f[i].UplinkSets[j].NetworkURIs = Without(uplink.NetworkURIs, leaving)
		}
	}
	return f
}

// Remapped gives a logical enclosure the logical interconnects that its group
// calls for. The new ones take over the modules of those that go.
func (f Fabric) Remapped(enclosure oneview.LogicalEnclosure, group oneview.EnclosureGroup) Fabric {
	f = slices.Clone(f)
	wanted := group.FramesByGroup(enclosure.Frames)
	missing := maps.Clone(wanted)
	var freed []string
	for i, old := range f {
		stays := len(Without(old.Frames, wanted[old.GroupURI])) < len(old.Frames)
		switch {
		case !slices.Contains(enclosure.Interconnects, old.URI):
		case stays:
			missing[old.GroupURI] = Without(missing[old.GroupURI], old.Frames)
		default:
			freed = append(freed, old.Modules...)
			f[i] = oneview.LogicalInterconnect{Frames: old.Frames, Modules: old.Modules}
		}
	}
	for uri, frames := range missing {
		f = append(f, oneview.LogicalInterconnect{GroupURI: uri, Frames: frames, Modules: freed})
	}
	return f
}

// Following updates from its group each logical interconnect that is new, or among the URIs.
func (f Fabric) Following(uris []string, groups map[string]oneview.LogicalInterconnect) Fabric {
	f = slices.Clone(f)
	for i, interconnect := range f {
		if interconnect.URI == "" || slices.Contains(uris, interconnect.URI) {
			group := groups[interconnect.GroupURI]
			f[i].Internal, f[i].UplinkSets = group.Internal, group.UplinkSets
		}
	}
	return f
}

// reach is how far a network leads.
type reach int

const (
	nowhere reach = iota
	withinFrame
	outside
)

// reaches has, for each logical interconnect, how far each of its networks leads.
func (f Fabric) reaches() []map[string]reach {
	all := make([]map[string]reach, len(f))
	for i, interconnect := range f {
		all[i] = map[string]reach{}
		for _, network := range interconnect.Internal {
			all[i][network] = withinFrame
		}
		for _, set := range interconnect.UplinkSets {
			far := withinFrame
			if set.HasPorts() {
				far = outside
			}
			for _, network := range set.Networks() {
				all[i][network] = max(all[i][network], far)
			}
		}
	}
	return all
}

// serving returns the indexes of the logical interconnects that a connection is
// plugged into: all in its frame, if its module is not known.
func (f Fabric) serving(user oneview.User, plug oneview.Plug) []int {
	var inFrame, withModule []int
	for i, interconnect := range f {
		if !user.In(interconnect.Frames...) {
			continue
		}
		inFrame = append(inFrame, i)
		if slices.Contains(interconnect.Modules, plug.InterconnectURI) {
			withModule = append(withModule, i)
		}
	}
	if len(withModule) > 0 {
		return withModule
	}
	return inFrame
}

// reachOf is how far each of a profile's networks leads, by the best of its connections.
func (f Fabric) reachOf(user oneview.User, members map[string][]string, reaches []map[string]reach) map[string]reach {
	best := map[string]reach{}
	for _, plug := range user.Connections {
		networks, isSet := members[plug.NetworkURI]
		if !isSet {
			networks = []string{plug.NetworkURI}
		}
		for _, i := range f.serving(user, plug) {
			for _, network := range networks {
				best[network] = max(best[network], reaches[i][network])
			}
		}
	}
	return best
}

// FabricLosses is what profiles lose when the fabric changes. A network that
// another of a profile's connections still reaches is not lost.
func FabricLosses(users []oneview.User, sets []oneview.NetworkSet, before, after Fabric) (losses []Loss) {
	members := map[string][]string{}
	for _, set := range sets {
		members[set.URI] = set.Networks
	}
	reachesBefore, reachesAfter := before.reaches(), after.reaches()
	for _, user := range users {
		was, is := before.reachOf(user, members, reachesBefore), after.reachOf(user, members, reachesAfter)
		for _, network := range slices.Sorted(maps.Keys(was)) {
			if is[network] < was[network] {
				losses = append(losses, Loss{user.Name, network})
			}
		}
	}
	return losses
}

// EnclosureFirmware is an order to install a logical enclosure's firmware.
type EnclosureFirmware struct {
	Frames []string
	// RestartsServers is true if it includes the servers, and Parallel if the
	// interconnects restart together.
	RestartsServers, Parallel bool
}

// Impact is what the order does to running servers. Its arguments ask for that.
func (e EnclosureFirmware) Impact(servers []oneview.Server) (harm Impact) {
	for _, server := range servers {
		if !server.Running() || !slices.Contains(e.Frames, server.EnclosureURI) {
			continue
		}
		if e.RestartsServers {
			harm = append(harm, Stopping(server, "firmware_update_on includes the servers, which restart")...)
		}
		if e.Parallel && server.ProfileURI != "" {
			const why = "the interconnects restart together, since logical_interconnect_update_mode is not Orchestrated"
			harm = append(harm, Item{Kind: CutOff, What: fmt.Sprintf("%q", server.Label()), Why: why})
		}
	}
	return harm.With(func(item *Item) { item.Asked = true })
}
