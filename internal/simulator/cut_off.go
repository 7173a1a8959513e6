package simulator

import "slices"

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
	CutInterconnectFirmware CutCause = "the interconnects restarted together"
)

func (s *Simulator) noteCutOff(profile object, cause CutCause, lost ...string) {
	server := s.linked(profile, "serverHardwareUri")
	for _, uri := range union(lost, nil) {
		// What was deleted earlier is not lost again.
		if doc := s.docs[uri]; doc != nil {
			s.cutOffs = append(s.cutOffs, CutOff{
				Profile: profile.name(), ProfileURI: profile.uri(), Server: server.name(), Running: isRunning(server),
				Lost: doc.name(), LostURI: uri, Cause: cause,
			})
		}
	}
}

// networksOn is the network of a connection, or the members of its network set.
func (s *Simulator) networksOn(connection object) []string {
	uri := connection.text("networkUri")
	if collectionOf(uri) == NetworkSetsPath {
		return s.docs[uri].texts("networkUris")
	}
	return []string{uri}
}

func (s *Simulator) networksUsedBy(profile object) (networks []string) {
	for _, connection := range connectionsOf(profile) {
		networks = append(networks, s.networksOn(connection)...)
	}
	return networks
}

func connectsTo(profile object, uri string) bool {
	return find(connectionsOf(profile), "networkUri", uri) != nil
}

func volumesOf(profile object) (volumes []string) {
	for _, attachment := range attachmentsOf(profile) {
		volumes = append(volumes, attachment.text("volumeUri"))
	}
	return volumes
}

func except(items, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return slices.Contains(unwanted, item) })
}

// noteNetworkDeleted comes before the network or network set goes.
func (s *Simulator) noteNetworkDeleted(doc object) {
	for _, profile := range s.members(ProfilesPath) {
		if connectsTo(profile, doc.uri()) || slices.Contains(s.networksUsedBy(profile), doc.uri()) {
			s.noteCutOff(profile, CutDeleted, doc.uri())
		}
	}
}

// noteSetEdited comes before the network set is stored.
func (s *Simulator) noteSetEdited(set object) {
	gone := except(s.docs[set.uri()].texts("networkUris"), set.texts("networkUris"))
	if len(gone) == 0 {
		return
	}
	for _, profile := range s.members(ProfilesPath) {
		if connectsTo(profile, set.uri()) {
			s.noteCutOff(profile, CutLeftNetworkSet, gone...)
		}
	}
}

// noteProfileEdited comes before the edit lands.
func (s *Simulator) noteProfileEdited(old, doc object) {
	for _, was := range connectionsOf(old) {
		now := find(connectionsOf(doc), "id", was["id"])
		if now == nil {
			s.noteCutOff(old, CutConnectionRemoved, s.networksOn(was)...)
		} else {
			s.noteCutOff(old, CutConnectionChanged, except(s.networksOn(was), s.networksOn(now))...)
		}
	}
	s.noteCutOff(old, CutVolumeDetached, except(volumesOf(old), volumesOf(doc))...)
}

// noteProfileLeaving comes before a profile is deleted, moved or unassigned.
func (s *Simulator) noteProfileLeaving(profile object) {
	if isRunning(s.linked(profile, "serverHardwareUri")) {
		s.noteCutOff(profile, CutProfileLeft, slices.Concat(s.networksUsedBy(profile), volumesOf(profile))...)
	}
}

// route is the way by which a network reaches a frame. An internal network has no uplink set.
type route struct {
	uplinkSet string
	hasPorts  bool
}

type frameNetwork struct{ frame, network string }

func (s *Simulator) networkRoutes() map[frameNetwork]route {
	routes := map[frameNetwork]route{}
	add := func(interconnect object, networks []string, by route) {
		for _, frame := range interconnect.texts("enclosureUris") {
			for _, network := range networks {
				routes[frameNetwork{frame, network}] = by
			}
		}
	}
	for _, interconnect := range s.members(LogicalInterconnectsPath) {
		add(interconnect, interconnect.texts("internalNetworkUris"), route{})
	}
	for _, set := range s.members(UplinkSetsPath) {
		by := route{uplinkSet: set.uri(), hasPorts: len(set.objects("portConfigInfos")) > 0}
		add(s.linked(set, "logicalInterconnectUri"), networksOf(set), by)
	}
	return routes
}

// changeFabric runs a change of logical interconnects, and notes whom it cuts off.
func (s *Simulator) changeFabric(change func()) {
	before := s.networkRoutes()
	change()
	after := s.networkRoutes()
	for _, profile := range s.members(ProfilesPath) {
		for _, network := range union(s.networksUsedBy(profile), nil) {
			at := frameNetwork{profile.text("enclosureUri"), network}
			was, wasCarried := before[at]
			now, isCarried := after[at]
			if cause := s.routeLoss(was, now, isCarried); wasCarried && cause != "" {
				s.noteCutOff(profile, cause, network)
			}
		}
	}
}

func (s *Simulator) routeLoss(was, now route, isCarried bool) CutCause {
	switch {
	case was.uplinkSet == "" && isCarried:
		return ""
	case was.uplinkSet == "":
		return CutLeftInternalNetworks
	case now.uplinkSet == "" && s.docs[was.uplinkSet] == nil:
		return CutUplinkSetDeleted
	case now.uplinkSet == "":
		return CutLeftUplinkSet
	case was.hasPorts && !now.hasPorts:
		return CutNoUplinkPorts
	}
	return ""
}
