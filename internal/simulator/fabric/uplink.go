package fabric

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
	"terraform-provider-oneview/internal/simulator/view"
)

const (
	networkSetsSince = 1200
	failoverSince    = 1600
)

// failoverDefaults are those of a reply in oneview-ansible #572.
var failoverDefaults = core.Object{
	"failoverType": "AllActiveUplinksOffline", "failoverActiveMemberThreshold": 4, "failoverBandwidthThreshold": 50,
	"lagPortBalance": "Disabled",
}

// The fields that an uplink set has both in a group and on a logical interconnect.
var (
	uplinkFields = core.Join(core.Enum("networkType", "Ethernet FibreChannel"),
		core.Enum("ethernetNetworkType", "Tagged Untagged Tunnel NotApplicable"),
		core.Enum("lacpTimer", "Short Long"), core.Texts("fcMode loadBalancingMode reachability"),
		core.Link("nativeNetworkUri", rest.EthernetNetworksPath),
		core.Fields{"privateVlanDomains": {}},
		core.Since(networkSetsSince, core.Links("networkSetUris", rest.NetworkSetsPath)),
		core.Since(failoverSince, core.Enum("lagPortBalance", "Enabled Disabled"),
			core.Enum("failoverType", "AllActiveUplinksOffline FailoverActiveMemberThreshold FailoverBandwidthThreshold"),
			core.Integers("failoverActiveMemberThreshold failoverBandwidthThreshold")),
		core.Since(dcbxOverrideSince, core.Section("dcbxOverride", core.Flags("enabled rocev1 rocev2"))))
	portFields = core.Texts("desiredSpeed desiredFecMode")
)

// uplink is an uplink set of either kind.
type uplink struct {
	doc             core.Object
	networks, ports []string
}

func completeUplink(set core.Object, ports []core.Object) {
	if set.Text("networkType") == "FibreChannel" {
		set.Fill(core.Object{
			"ethernetNetworkType": "NotApplicable", "lacpTimer": nil, "fcMode": "NONE", "loadBalancingMode": "None",
		})
	} else {
		set.Fill(core.Object{
			"ethernetNetworkType": "Tagged", "lacpTimer": "Short", "fcMode": "NA",
			"loadBalancingMode": "SourceAndDestinationMac",
		}).Fill(failoverDefaults)
	}
	set.Fill(core.Object{"networkUris": []any{}, "networkSetUris": []any{}, "nativeNetworkUri": nil, "reachability": nil})
	for _, port := range ports {
		port.Fill(core.Object{"desiredSpeed": "Auto", "desiredFecMode": "Auto"})
	}
}

func (u uplink) check() error {
	name, isFC, native := u.doc.Name(), u.doc.Text("networkType") == "FibreChannel", u.doc.Text("nativeNetworkUri")
	needsEthernet := u.doc.Has("lacpTimer") || len(u.networks) > 1 || len(u.doc.Texts("networkSetUris")) > 0
	switch {
	case strings.TrimSpace(name) == "":
		return core.Invalid("MISSING_NAME", "An uplink set needs a name.")
	case slices.ContainsFunc(u.networks, func(uri string) bool {
		return isFC != (core.CollectionOf(uri) == rest.FCNetworksPath)
	}):
		return core.Invalid("CRM_NETWORK_TYPE_MISMATCH", "The uplink set %q has a network that is not of its networkType.",
			name)
	case isFC && needsEthernet:
		return core.Invalid("CRM_INVALID_UPLINK_SET", "The Fibre Channel uplink set %q takes one network, and no lacpTimer.",
			name)
	case !isFC && u.doc.Text("ethernetNetworkType") == "NotApplicable":
		return core.Invalid("CRM_INVALID_UPLINK_SET", "The Ethernet uplink set %q needs an ethernetNetworkType.", name)
	case native != "" && !slices.Contains(u.networks, native):
		return core.Invalid("CRM_NATIVE_NETWORK_NOT_IN_SET",
			"The nativeNetworkUri of the uplink set %q must be one of its networks.", name)
	}
	return nil
}

// checkUplinks holds the uplink sets of one group or logical interconnect against each other.
func (s *Family) checkUplinks(uplinks []uplink, internalNetworks []string) error {
	holders, names := map[string]string{}, map[string]bool{}
	for _, network := range internalNetworks {
		holders[network] = "the internal networks"
	}
	for _, u := range uplinks {
		if err := cmp.Or(u.check(), s.checkTracked(u)); err != nil {
			return err
		}
		if names[u.doc.Name()] {
			return core.Invalid("DUPLICATE_NAME", "An uplink set with the name %q already exists.", u.doc.Name()).
				Advise("Specify a unique name.")
		}
		names[u.doc.Name()] = true
		for _, member := range slices.Concat(u.networks, u.ports) {
			holder, taken := holders[member]
			if taken {
				return core.Invalid("CRM_ALREADY_IN_UPLINK_SET", "The uplink set %q cannot take %s, which is in %s.", u.doc.Name(),
					member, holder)
			}
			holders[member] = "the uplink set " + string(core.Encode(u.doc.Name()))
		}
	}
	return nil
}

// UnplugNetwork takes a deleted network or network set out of every uplink set and every list of internal networks.
func (s *Family) UnplugNetwork(uri string) {
	for _, collection := range []string{rest.InterconnectGroupsPath, rest.LogicalInterconnectsPath, rest.UplinkSetsPath} {
		for _, doc := range s.Members(collection) {
			if !core.Mentions(doc, uri) {
				continue
			}
			for _, holder := range append(doc.Objects("uplinkSets"), doc) {
				for _, key := range append([]string{"internalNetworkUris", "networkSetUris"}, view.NetworkLists...) {
					if holder.Has(key) {
						holder.Set(core.Object{key: core.Without(holder.Texts(key), uri)})
					}
				}
				if holder.Text("nativeNetworkUri") == uri {
					holder["nativeNetworkUri"] = nil
				}
			}
			s.Change(doc.URI(), nil)
		}
	}
}

// CheckCarried refuses a network, or a member of a network set, that does not reach a server's frame.
func (s *Family) CheckCarried(server, network core.Object) error {
	frame := s.Linked(server, "locationUri")
	if network == nil || !s.builtFrames[frame.URI()] {
		return nil
	}
	var carried []string
	for _, uri := range s.Linked(frame, "logicalEnclosureUri").Texts("logicalInterconnectUris") {
		carried = append(carried, s.Docs[uri].Texts("internalNetworkUris")...)
		for _, set := range s.uplinkSetsOf(uri) {
			if slices.Contains(set.Texts("networkSetUris"), network.URI()) {
				return nil
			}
			carried = append(carried, view.NetworksOf(set)...)
		}
	}
	needed := []string{network.URI()}
	if core.CollectionOf(network.URI()) == rest.NetworkSetsPath {
		needed = network.Texts("networkUris")
	}
	for _, uri := range needed {
		if !slices.Contains(carried, uri) {
			return core.Invalid("CRM_NETWORK_NOT_AVAILABLE", "%s is not available to %s.", core.Mention(s.Docs[uri]),
				core.Mention(server)).
				Advise("Add it to an uplink set or to the internal networks, and update the logical interconnect from its group.")
		}
	}
	return nil
}

// CheckSetCarried holds a network set's new members against the servers that use the set.
func (s *Family) CheckSetCarried(old, set core.Object) error {
	added := core.Object{
		"uri": set.URI(), "networkUris": slices.DeleteFunc(set.Texts("networkUris"), func(uri string) bool {
			return slices.Contains(old.Texts("networkUris"), uri)
		}),
	}
	for _, profile := range s.Members(rest.ProfilesPath) {
		if core.Find(view.ConnectionsOf(profile), "networkUri", set.URI()) != nil {
			if err := s.CheckCarried(s.Linked(profile, "serverHardwareUri"), added); err != nil {
				return err
			}
		}
	}
	return nil
}
