package activity

import (
	"slices"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
	"terraform-provider-oneview/internal/simulator/view"
)

// CutOff is a profile's loss of a network, network set or SAN volume.
type CutOff struct {
	// Profile, Server and Lost are names. Server is empty if the profile had none.
	Profile, Server, Lost string
	ProfileURI, LostURI   string
	// Running is true if the server was on.
	Running bool
	Cause   CutCause
}

// CutCause says how a profile lost a network or volume.
type CutCause string

// The causes of a [CutOff].
const (
	CutDeleted              CutCause = "it was deleted"
	CutLeftNetworkSet       CutCause = "it was taken out of its network set"
	CutUplinkSetDeleted     CutCause = "its uplink set was deleted"
	CutLeftUplinkSet        CutCause = "it was taken out of its uplink set"
	CutNoUplinkPorts        CutCause = "its uplink set lost its last port"
	CutLeftInternalNetworks CutCause = "it was taken out of the internal networks"
	CutConnectionRemoved    CutCause = "its connection was removed"
	CutConnectionChanged    CutCause = "its connection was changed"
	CutVolumeDetached       CutCause = "it was detached"
	CutProfileLeft          CutCause = "the profile left the running server"
	CutPortDisabled         CutCause = "its port was disabled"
	CutDeviceReset          CutCause = "a device on the way was reset or powered off"
	CutInterconnectFirmware CutCause = "the interconnects restarted together"
)

func (s *Family) NoteCutOff(profile core.Object, cause CutCause, lost ...string) {
	server := s.Linked(profile, "serverHardwareUri")
	for _, uri := range core.Union(lost, nil) {
		// What was deleted earlier is not lost again.
		doc := s.Docs[uri]
		if doc != nil {
			s.CutOffs = append(s.CutOffs, CutOff{
				Profile: profile.Name(), ProfileURI: profile.URI(), Server: server.Name(), Running: view.IsRunning(server),
				Lost: doc.Name(), LostURI: uri, Cause: cause,
			})
		}
	}
}

// networksOn is the network of a connection, or the members of its network set.
func (s *Family) networksOn(connection core.Object) []string {
	uri := connection.Text("networkUri")
	if core.CollectionOf(uri) == rest.NetworkSetsPath {
		return s.Docs[uri].Texts("networkUris")
	}
	return []string{uri}
}

func (s *Family) NetworksUsedBy(profile core.Object) (networks []string) {
	for _, connection := range view.ConnectionsOf(profile) {
		networks = append(networks, s.networksOn(connection)...)
	}
	return networks
}

// NoteNetworkDeleted comes before the network or network set goes.
func (s *Family) NoteNetworkDeleted(doc core.Object) {
	for _, profile := range s.Members(rest.ProfilesPath) {
		if view.ConnectsTo(profile, doc.URI()) || slices.Contains(s.NetworksUsedBy(profile), doc.URI()) {
			s.NoteCutOff(profile, CutDeleted, doc.URI())
		}
	}
}

// NoteSetEdited comes before the network set is stored.
func (s *Family) NoteSetEdited(set core.Object) {
	gone := core.Except(s.Docs[set.URI()].Texts("networkUris"), set.Texts("networkUris"))
	if len(gone) == 0 {
		return
	}
	for _, profile := range s.Members(rest.ProfilesPath) {
		if view.ConnectsTo(profile, set.URI()) {
			s.NoteCutOff(profile, CutLeftNetworkSet, gone...)
		}
	}
}

// NoteProfileEdited comes before the edit lands.
func (s *Family) NoteProfileEdited(old, doc core.Object) {
	for _, was := range view.ConnectionsOf(old) {
		now := core.Find(view.ConnectionsOf(doc), "id", was["id"])
		if now == nil {
			s.NoteCutOff(old, CutConnectionRemoved, s.networksOn(was)...)
		} else {
			s.NoteCutOff(old, CutConnectionChanged, core.Except(s.networksOn(was), s.networksOn(now))...)
		}
	}
	s.NoteCutOff(old, CutVolumeDetached, core.Except(view.VolumesOf(old), view.VolumesOf(doc))...)
}

// NoteProfileLeaving comes before a profile is deleted, moved or unassigned.
func (s *Family) NoteProfileLeaving(profile core.Object) {
	if view.IsRunning(s.Linked(profile, "serverHardwareUri")) {
		s.NoteCutOff(profile, CutProfileLeft, slices.Concat(s.NetworksUsedBy(profile), view.VolumesOf(profile))...)
	}
}

// route is the way by which a network reaches a frame. An internal network has no uplink set.
type route struct {
	uplinkSet string
	hasPorts  bool
}

type frameNetwork struct{ frame, network string }

func (s *Family) networkRoutes() map[frameNetwork]route {
	routes := map[frameNetwork]route{}
	add := func(interconnect core.Object, networks []string, by route) {
		for _, frame := range interconnect.Texts("enclosureUris") {
			for _, network := range networks {
				routes[frameNetwork{frame, network}] = by
			}
		}
	}
	for _, interconnect := range s.Members(rest.LogicalInterconnectsPath) {
		add(interconnect, interconnect.Texts("internalNetworkUris"), route{})
	}
	for _, set := range s.Members(rest.UplinkSetsPath) {
		by := route{uplinkSet: set.URI(), hasPorts: len(set.Objects("portConfigInfos")) > 0}
		add(s.Linked(set, "logicalInterconnectUri"), view.NetworksOf(set), by)
	}
	return routes
}

// ChangeFabric runs a change of logical interconnects, and notes whom it cuts off.
func (s *Family) ChangeFabric(change func()) {
	before := s.networkRoutes()
	change()
	after := s.networkRoutes()
	for _, profile := range s.Members(rest.ProfilesPath) {
		for _, network := range core.Union(s.NetworksUsedBy(profile), nil) {
			at := frameNetwork{profile.Text("enclosureUri"), network}
			was, wasCarried := before[at]
			now, isCarried := after[at]
			cause := s.routeLoss(was, now, isCarried)
			if wasCarried && cause != "" {
				s.NoteCutOff(profile, cause, network)
			}
		}
	}
}

func (s *Family) routeLoss(was, now route, isCarried bool) CutCause {
	switch {
	case was.uplinkSet == "" && isCarried:
		return ""
	case was.uplinkSet == "":
		return CutLeftInternalNetworks
	case now.uplinkSet == "" && s.Docs[was.uplinkSet] == nil:
		return CutUplinkSetDeleted
	case now.uplinkSet == "":
		return CutLeftUplinkSet
	case was.hasPorts && !now.hasPorts:
		return CutNoUplinkPorts
	}
	return ""
}
