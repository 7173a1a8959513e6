package simulator

import (
	"net"
	"net/http"
	"net/netip"
)

// The collections of the IPv4 address pools.
const (
	SubnetsPath = "/rest/id-pools/ipv4/subnets"
	RangesPath  = "/rest/id-pools/ipv4/ranges"
)

var (
	poolFields = join(texts("type uri category eTag created modified name allocatorUri collectorUri"),
		sections("associatedResources", texts("associationType resourceCategory resourceName resourceUri")))
	subnetShape = record(poolFields, texts("networkId subnetmask gateway domain"), textLists("dnsServers rangeUris"))
)

// serveAddressPools serves subnets and ranges, which answer at once and need no name.
func (s *Simulator) serveAddressPools() {
	s.allocated = map[string][]netip.Addr{}
	subnets := &kind{path: SubnetsPath, shape: subnetShape, types: map[int]string{0: "Subnet"}}
	s.servePool(subnets, s.saveSubnet, s.dropSubnet)
	s.serveRanges()
}

func (s *Simulator) servePool(k *kind, save func(old, doc object) error, drop func(doc object)) {
	s.serveReads(k)
	for _, route := range []string{k.path, k.path + "/{id}"} {
		read := s.routes[http.MethodGet+" "+route]
		s.handle(http.MethodGet, route, func(c *call) (reply, error) {
			s.associatePools()
			return read(c)
		})
	}
	write := func(c *call) (reply, error) {
		doc, err := s.decodeResource(c, k)
		if err == nil {
			err = save(c.doc, doc)
		}
		if err != nil {
			return reply{}, err
		}
		s.associatePools()
		return replyOK(k.render(s.docs[doc.uri()], c.version))
	}
	s.handle(http.MethodPost, k.path, write)
	s.handle(http.MethodPut, k.path+"/{id}", write)
	s.handle(http.MethodDelete, k.path+"/{id}", func(c *call) (reply, error) {
		if err := firstError(func() error { return s.checkDelete(c, k) }, func() error { return s.checkPoolUnused(c.doc) }); err != nil {
			return reply{}, err
		}
		drop(c.doc)
		return reply{status: http.StatusNoContent}, nil
	})
	s.handle(http.MethodPut, k.path+"/{id}/allocator", s.allocate)
	s.handle(http.MethodPut, k.path+"/{id}/collector", s.collect)
}

func (s *Simulator) saveSubnet(old, doc object) error {
	prefix, err := subnetPrefix(doc)
	if err != nil {
		return err
	}
	if gateway, err := netip.ParseAddr(doc.text("gateway")); doc.has("gateway") && (err != nil || !prefix.Contains(gateway)) {
		return invalid("INVALID_GATEWAY", "The gateway %s is not an address in %s.", doc.text("gateway"), prefix)
	}
	for _, server := range doc.texts("dnsServers") {
		if address, err := netip.ParseAddr(server); err != nil || !address.Is4() {
			return invalid("INVALID_DNS_SERVER", "The DNS server %s is not an IPv4 address.", server)
		}
	}
	for _, other := range s.members(SubnetsPath) {
		if taken, err := subnetPrefix(other); err == nil && other.uri() != doc.uri() && taken.Overlaps(prefix) {
			return invalid("SUBNET_OVERLAP", "The subnet %s overlaps the subnet %s.", prefix, taken)
		}
	}
	for _, member := range s.rangesOf(doc) {
		if _, err := fragmentsWithin(member, doc); err != nil {
			return err
		}
	}
	doc.fill(object{"name": nil, "gateway": nil, "domain": nil, "dnsServers": []any{}})
	s.putPool(doc.set(object{"rangeUris": old.texts("rangeUris")}))
	return nil
}

func (s *Simulator) putPool(doc object) {
	s.put(doc.uri(), doc.set(object{"allocatorUri": doc.uri() + "/allocator", "collectorUri": doc.uri() + "/collector"}))
}

func subnetPrefix(subnet object) (netip.Prefix, error) {
	network, err := netip.ParseAddr(subnet.text("networkId"))
	ones, bits := net.IPMask(net.ParseIP(subnet.text("subnetmask")).To4()).Size()
	prefix := netip.PrefixFrom(network, ones)
	if err != nil || !network.Is4() || bits == 0 || prefix != prefix.Masked() {
		return prefix, invalid("INVALID_SUBNET", "The networkId %q and the subnetmask %q do not make a subnet.", subnet.text("networkId"), subnet.text("subnetmask"))
	}
	return prefix, nil
}

// dropSubnet takes the subnet's ranges with it.
func (s *Simulator) dropSubnet(subnet object) {
	for _, member := range s.rangesOf(subnet) {
		s.dropRange(member)
	}
	s.drop(subnet.uri())
}

// rangesOf returns the ranges of a subnet, or a range itself.
func (s *Simulator) rangesOf(pool object) (ranges []object) {
	for _, member := range s.members(RangesPath) {
		if member.uri() == pool.uri() || member.text("subnetUri") == pool.uri() {
			ranges = append(ranges, member)
		}
	}
	return ranges
}

// poolUsers returns the networks and enclosure groups that name a subnet or a range.
func (s *Simulator) poolUsers(pool object) (users []object) {
	for _, collection := range []string{EthernetNetworksPath, EnclosureGroupsPath} {
		for _, user := range s.members(collection) {
			if mentions(user, pool.uri()) {
				users = append(users, user)
			}
		}
	}
	return users
}

// associatePools works out associatedResources, which other collections' writes change.
func (s *Simulator) associatePools() {
	for _, pool := range append(s.members(SubnetsPath), s.members(RangesPath)...) {
		associated := []object{}
		for _, user := range s.poolUsers(pool) {
			associated = append(associated, object{
				"associationType": "IS_A", "resourceCategory": categoryOf(user.uri()), "resourceName": user.name(), "resourceUri": user.uri(),
			})
		}
		pool.set(object{"associatedResources": associated})
	}
}

func (s *Simulator) checkPoolUnused(pool object) error {
	for _, part := range append(s.rangesOf(pool), pool) {
		if err := s.checkUnused(part, EthernetNetworksPath, EnclosureGroupsPath); err != nil {
			return err
		}
		if allocated := part.number("allocatedIdCount"); allocated > 0 {
			return invalid("RESOURCE_IN_USE", "%s cannot be deleted because %d of its addresses are allocated.", mention(part), allocated).
				advise("Return the addresses to the pool and try again.")
		}
	}
	return nil
}
