package simulator

import (
	"slices"
	"strings"
)

// The fields that an uplink set has both in a group and on a logical interconnect.
var (
	uplinkFields = join(enum("networkType", "Ethernet FibreChannel"), enum("ethernetNetworkType", "Tagged Untagged Tunnel NotApplicable"),
		enum("lacpTimer", "Short Long"), texts("fcMode loadBalancingMode reachability"), link("nativeNetworkUri", EthernetNetworksPath),
		fields{"privateVlanDomains": {}}, since(dcbxOverrideSince, section("dcbxOverride", flags("enabled rocev1 rocev2"))))
	portFields = texts("desiredSpeed desiredFecMode")
)

// uplink is an uplink set of either kind.
type uplink struct {
	doc             object
	networks, ports []string
}

func completeUplink(set object, ports []object) {
	if set.text("networkType") == "FibreChannel" {
		set.fill(object{"ethernetNetworkType": "NotApplicable", "lacpTimer": nil, "fcMode": "NONE", "loadBalancingMode": "None"})
	} else {
		set.fill(object{"ethernetNetworkType": "Tagged", "lacpTimer": "Short", "fcMode": "NA", "loadBalancingMode": "SourceAndDestinationMac"})
	}
	set.fill(object{"networkUris": []any{}, "nativeNetworkUri": nil, "reachability": nil})
	for _, port := range ports {
		port.fill(object{"desiredSpeed": "Auto", "desiredFecMode": "Auto"})
	}
}

func (u uplink) check() error {
	name, isFC, native := u.doc.name(), u.doc.text("networkType") == "FibreChannel", u.doc.text("nativeNetworkUri")
	switch {
	case strings.TrimSpace(name) == "":
		return invalid("MISSING_NAME", "An uplink set needs a name.")
	case slices.ContainsFunc(u.networks, func(uri string) bool { return isFC != (collectionOf(uri) == FCNetworksPath) }):
		return invalid("CRM_NETWORK_TYPE_MISMATCH", "The uplink set %q has a network that is not of its networkType.", name)
	case isFC && (u.doc.has("lacpTimer") || len(u.networks) > 1):
		return invalid("CRM_INVALID_UPLINK_SET", "The Fibre Channel uplink set %q takes one network, and no lacpTimer.", name)
	case native != "" && !slices.Contains(u.networks, native):
		return invalid("CRM_NATIVE_NETWORK_NOT_IN_SET", "The nativeNetworkUri of the uplink set %q must be one of its networks.", name)
	}
	return nil
}

// checkUplinks holds the uplink sets of one group or logical interconnect against each other.
func checkUplinks(uplinks []uplink, internalNetworks []string) error {
	holders, names := map[string]string{}, map[string]bool{}
	for _, network := range internalNetworks {
		holders[network] = "the internal networks"
	}
	for _, u := range uplinks {
		if err := u.check(); err != nil {
			return err
		}
		if names[u.doc.name()] {
			return invalid("DUPLICATE_NAME", "An uplink set with the name %q already exists.", u.doc.name()).advise("Specify a unique name.")
		}
		names[u.doc.name()] = true
		for _, member := range slices.Concat(u.networks, u.ports) {
			if holder, taken := holders[member]; taken {
				return invalid("CRM_ALREADY_IN_UPLINK_SET", "The uplink set %q cannot take %s, which is in %s.", u.doc.name(), member, holder)
			}
			holders[member] = "the uplink set " + string(encode(u.doc.name()))
		}
	}
	return nil
}

// unplugNetwork takes a deleted network out of every uplink set and every list of internal networks.
func (s *Simulator) unplugNetwork(uri string) {
	for _, collection := range []string{InterconnectGroupsPath, LogicalInterconnectsPath, UplinkSetsPath} {
		for _, doc := range s.members(collection) {
			if !mentions(doc, uri) {
				continue
			}
			for _, holder := range append(doc.objects("uplinkSets"), doc) {
				for _, key := range append([]string{"internalNetworkUris"}, networkLists...) {
					if holder.has(key) {
						holder.set(object{key: without(holder.texts(key), uri)})
					}
				}
				if holder.text("nativeNetworkUri") == uri {
					holder["nativeNetworkUri"] = nil
				}
			}
			s.change(doc.uri(), nil)
		}
	}
}

// checkCarried refuses a network, or a member of a network set, that does not reach a server's frame.
func (s *Simulator) checkCarried(server, network object) error {
	frame := s.linked(server, "locationUri")
	if network == nil || !s.builtFrames[frame.uri()] {
		return nil
	}
	var carried []string
	for _, uri := range s.linked(frame, "logicalEnclosureUri").texts("logicalInterconnectUris") {
		carried = append(carried, s.docs[uri].texts("internalNetworkUris")...)
		for _, set := range s.uplinkSetsOf(uri) {
			carried = append(carried, networksOf(set)...)
		}
	}
	needed := []string{network.uri()}
	if collectionOf(network.uri()) == NetworkSetsPath {
		needed = network.texts("networkUris")
	}
	for _, uri := range needed {
		if !slices.Contains(carried, uri) {
			return invalid("CRM_NETWORK_NOT_AVAILABLE", "%s is not available to %s.", mention(s.docs[uri]), mention(server)).
				advise("Add it to an uplink set or to the internal networks, and update the logical interconnect from its group.")
		}
	}
	return nil
}

// checkSetCarried holds a network set's new members against the servers that use the set.
func (s *Simulator) checkSetCarried(old, set object) error {
	added := object{"uri": set.uri(), "networkUris": slices.DeleteFunc(set.texts("networkUris"), func(uri string) bool {
		return slices.Contains(old.texts("networkUris"), uri)
	})}
	for _, profile := range s.members(ProfilesPath) {
		if find(connectionsOf(profile), "networkUri", set.uri()) != nil {
			if err := s.checkCarried(s.linked(profile, "serverHardwareUri"), added); err != nil {
				return err
			}
		}
	}
	return nil
}
