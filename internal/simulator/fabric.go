package simulator

// The collections of a frame's fabric.
const (
	InterconnectGroupsPath   = "/rest/logical-interconnect-groups"
	InterconnectTypesPath    = "/rest/interconnect-types"
	InterconnectsPath        = "/rest/interconnects"
	LogicalEnclosuresPath    = "/rest/logical-enclosures"
	LogicalInterconnectsPath = "/rest/logical-interconnects"
	UplinkSetsPath           = "/rest/uplink-sets"
)

const synergyType = "SY12000"

// fabricState is what lies behind the documents of frames and their interconnects.
type fabricState struct {
	// unreachable has, by frame URI, the drives that no SAS logical interconnect leads to.
	unreachable map[string][]*drive
	// builtFrames are those whose logical enclosure a client made. The others carry every network.
	builtFrames map[string]bool
}

func (s *Simulator) serveFabric() {
	s.fabricState = fabricState{unreachable: map[string][]*drive{}, builtFrames: map[string]bool{}}
	s.serveReadOnly(InterconnectTypesPath, InterconnectsPath)
	s.serveInterconnectGroups()
	s.serveEnclosureGroups()
	s.serveLogicalEnclosures()
	s.serveLogicalInterconnects()
	s.serveUplinkSets()
}

// having returns the members of a collection that point to uri at key.
func (st *store) having(collection, key, uri string) (members []object) {
	for _, member := range st.members(collection) {
		if member.text(key) == uri {
			members = append(members, member)
		}
	}
	return members
}

// ensureValues is change, except that values which are there already leave the eTag alone.
func (st *store) ensureValues(uri string, values object) {
	for key, value := range values {
		if string(encode(st.docs[uri][key])) != string(encode(value)) {
			st.change(uri, values)
			return
		}
	}
}
