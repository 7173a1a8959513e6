package fabric

import (
	"slices"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

// checkTracked refuses an uplink set that lacks a member of a network set which it tracks.
func (s *Family) checkTracked(u uplink) error {
	for _, uri := range u.doc.Texts("networkSetUris") {
		if missing := core.Except(s.Docs[uri].Texts("networkUris"), u.networks); len(missing) > 0 {
			return core.Invalid("CRM_NETWORK_SET_NOT_CARRIED", "The uplink set %q has %s, and lacks its network %s.",
				u.doc.Name(), core.Mention(s.Docs[uri]), core.Mention(s.Docs[missing[0]])).
				Advise("Add the networks of each network set to the networkUris.")
		}
	}
	return nil
}

// TrackNetworkSet passes an edit of a network set on to the uplink sets that track it. It comes before the edit lands.
func (s *Family) TrackNetworkSet(set core.Object) {
	owners := slices.DeleteFunc(slices.Concat(s.Members(rest.InterconnectGroupsPath), s.Members(rest.UplinkSetsPath)),
		func(owner core.Object) bool { return !core.Mentions(owner, set.URI()) })
	if len(owners) == 0 {
		return
	}
	s.activity.ChangeFabric(func() {
		for _, owner := range owners {
			for _, holder := range append(owner.Objects("uplinkSets"), owner) {
				if slices.Contains(holder.Texts("networkSetUris"), set.URI()) {
					s.track(holder, set)
				}
			}
			s.Change(owner.URI(), nil)
		}
	})
}

func (s *Family) track(uplinkSet, edited core.Object) {
	networks := uplinkSet.Texts("networkUris")
	if !s.Switches.KeepDepartedNetworks {
		networks = core.Except(networks, s.Docs[edited.URI()].Texts("networkUris"))
	}
	for _, uri := range core.Without(uplinkSet.Texts("networkSetUris"), edited.URI()) {
		networks = core.Union(networks, s.Docs[uri].Texts("networkUris"))
	}
	networks = core.Union(networks, edited.Texts("networkUris"))
	uplinkSet.Set(core.Object{"networkUris": networks})
	if !slices.Contains(networks, uplinkSet.Text("nativeNetworkUri")) {
		uplinkSet["nativeNetworkUri"] = nil
	}
}
