package fabric

import (
	"net/http"
	"slices"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/hardware"
	"terraform-provider-oneview/internal/simulator/rest"
)

// cabledFrames are the inventory's, which are cabled in the order of their numbers.
// How those of a snapshot are cabled is not known.
func (s *Family) cabledFrames() (uris []string) {
	for _, frame := range s.MembersWith(rest.EnclosuresPath, "enclosureType", hardware.SynergyType) {
		if !s.Loaded[frame.URI()] {
			uris = append(uris, frame.URI())
		}
	}
	return core.Union(uris, nil)
}

func (s *Family) serveLinkTopologies() {
	s.Handle(http.MethodGet, rest.LinkTopologiesPath, func(c *core.Call) (core.Reply, error) {
		members := []core.Object{}
		for _, uri := range s.cabledFrames() {
			members = append(members, core.Object{"enclosureUri": uri, "errorFlag": false})
		}
		topology := core.Object{}.Set(core.Object{
			"uri": core.InventoryURI(rest.LinkTopologiesPath, "frames"), "name": "frames", "enclosureMembers": members,
		})
		return s.Page(c, &core.Kind{Path: rest.LinkTopologiesPath}, []core.Object{topology})
	})
}

// checkCabling refuses frames that are not in the order of their link topology.
func (s *Family) checkCabling(frames []string) error {
	cabled := core.Except(frames, core.Except(frames, s.cabledFrames()))
	if slices.IsSorted(cabled) {
		return nil
	}
	return core.Invalid("INVALID_ENCLOSURE_ORDER", "The enclosures are not in the order of their link topology.").
		Advise("Read " + rest.LinkTopologiesPath + ", and list them in its order.")
}
