package networks

import (
	"net"
	"net/http"
	"net/netip"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

var (
	poolFields = core.Join(core.Texts("type uri category eTag created modified name allocatorUri collectorUri"),
		core.Sections("associatedResources", core.Texts("associationType resourceCategory resourceName resourceUri")))
	subnetShape = core.Record(poolFields, core.Texts("networkId subnetmask gateway domain"),
		core.TextLists("dnsServers rangeUris"))
)

// serveAddressPools serves subnets and ranges, which answer at once and need no name.
func (s *Family) serveAddressPools() {
	s.allocated = map[string][]netip.Addr{}
	subnets := &core.Kind{Path: rest.SubnetsPath, Shape: subnetShape, Types: map[int]string{0: "Subnet"}}
	s.servePool(subnets, s.saveSubnet, s.dropSubnet)
	s.serveRanges()
}

func (s *Family) servePool(k *core.Kind, save func(old, doc core.Object) error, drop func(doc core.Object)) {
	s.ServeReads(k)
	for _, route := range []string{k.Path, k.Path + "/{id}"} {
		read := s.Routes[http.MethodGet+" "+route]
		s.Handle(http.MethodGet, route, func(c *core.Call) (core.Reply, error) {
			s.associatePools()
			return read(c)
		})
	}
	write := func(c *core.Call) (core.Reply, error) {
		doc, err := s.DecodeResource(c, k)
		if err == nil {
			err = save(c.Doc, doc)
		}
		if err != nil {
			return core.Reply{}, err
		}
		s.associatePools()
		return core.ReplyOK(k.Render(s.Docs[doc.URI()], c.Version))
	}
	s.Handle(http.MethodPost, k.Path, write)
	s.Handle(http.MethodPut, k.Path+"/{id}", write)
	s.Handle(http.MethodDelete, k.Path+"/{id}", func(c *core.Call) (core.Reply, error) {
		if err := core.FirstError(func() error { return s.CheckDelete(c, k) }, func() error {
			return s.checkPoolUnused(c.Doc)
		}); err != nil {
			return core.Reply{}, err
		}
		drop(c.Doc)
		return core.Reply{Status: http.StatusNoContent}, nil
	})
	s.Handle(http.MethodPut, k.Path+"/{id}/allocator", s.allocate)
	s.Handle(http.MethodPut, k.Path+"/{id}/collector", s.collect)
}

func (s *Family) saveSubnet(old, doc core.Object) error {
	prefix, err := subnetPrefix(doc)
	if err != nil {
		return err
	}
	gateway, err := netip.ParseAddr(doc.Text("gateway"))
	isInside := err == nil && prefix.Contains(gateway)
	if doc.Has("gateway") && !isInside {
		return core.Invalid("INVALID_GATEWAY", "The gateway %s is not an address in %s.", doc.Text("gateway"), prefix)
	}
	for _, server := range doc.Texts("dnsServers") {
		address, err := netip.ParseAddr(server)
		if err != nil || !address.Is4() {
			return core.Invalid("INVALID_DNS_SERVER", "The DNS server %s is not an IPv4 address.", server)
		}
	}
	for _, other := range s.Members(rest.SubnetsPath) {
		taken, err := subnetPrefix(other)
		if err == nil && other.URI() != doc.URI() && taken.Overlaps(prefix) {
			return core.Invalid("SUBNET_OVERLAP", "The subnet %s overlaps the subnet %s.", prefix, taken)
		}
	}
	for _, member := range s.rangesOf(doc) {
		if _, err := fragmentsWithin(member, doc); err != nil {
			return err
		}
	}
	doc.Fill(core.Object{"name": nil, "gateway": nil, "domain": nil, "dnsServers": []any{}})
	s.putPool(doc.Set(core.Object{"rangeUris": old.Texts("rangeUris")}))
	return nil
}

func (s *Family) putPool(doc core.Object) {
	s.Put(doc.URI(), doc.Set(core.Object{
		"allocatorUri": doc.URI() + "/allocator", "collectorUri": doc.URI() + "/collector",
	}))
}

func subnetPrefix(subnet core.Object) (netip.Prefix, error) {
	network, err := netip.ParseAddr(subnet.Text("networkId"))
	ones, bits := net.IPMask(net.ParseIP(subnet.Text("subnetmask")).To4()).Size()
	prefix := netip.PrefixFrom(network, ones)
	if err != nil || !network.Is4() || bits == 0 || prefix != prefix.Masked() {
		return prefix, core.Invalid("INVALID_SUBNET", "The networkId %q and the subnetmask %q do not make a subnet.",
			subnet.Text("networkId"), subnet.Text("subnetmask"))
	}
	return prefix, nil
}

// dropSubnet takes the subnet's ranges with it.
func (s *Family) dropSubnet(subnet core.Object) {
	for _, member := range s.rangesOf(subnet) {
		s.dropRange(member)
	}
	s.Drop(subnet.URI())
}

// rangesOf returns the ranges of a subnet, or a range itself.
func (s *Family) rangesOf(pool core.Object) (ranges []core.Object) {
	for _, member := range s.Members(rest.RangesPath) {
		if member.URI() == pool.URI() || member.Text("subnetUri") == pool.URI() {
			ranges = append(ranges, member)
		}
	}
	return ranges
}

// poolUsers returns the networks and enclosure groups that name a subnet or a range.
func (s *Family) poolUsers(pool core.Object) (users []core.Object) {
	for _, collection := range []string{rest.EthernetNetworksPath, rest.EnclosureGroupsPath} {
		for _, user := range s.Members(collection) {
			if core.Mentions(user, pool.URI()) {
				users = append(users, user)
			}
		}
	}
	return users
}

// associatePools works out associatedResources, which other collections' writes change.
func (s *Family) associatePools() {
	for _, pool := range append(s.Members(rest.SubnetsPath), s.Members(rest.RangesPath)...) {
		associated := []core.Object{}
		for _, user := range s.poolUsers(pool) {
			associated = append(associated, core.Object{
				"associationType": "IS_A", "resourceCategory": core.CategoryOf(user.URI()), "resourceName": user.Name(),
				"resourceUri": user.URI(),
			})
		}
		pool.Set(core.Object{"associatedResources": associated})
	}
}

func (s *Family) checkPoolUnused(pool core.Object) error {
	for _, part := range append(s.rangesOf(pool), pool) {
		if err := s.CheckUnused(part, rest.EthernetNetworksPath, rest.EnclosureGroupsPath); err != nil {
			return err
		}
		allocated := part.Number("allocatedIdCount")
		if allocated > 0 {
			return core.Invalid("RESOURCE_IN_USE", "%s cannot be deleted because %d of its addresses are allocated.",
				core.Mention(part), allocated).
				Advise("Return the addresses to the pool and try again.")
		}
	}
	return nil
}
