package networks

import (
	"encoding/binary"
	"net/http"
	"net/netip"
	"slices"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

var (
	rangeShape = core.Record(poolFields, core.Link("subnetUri", rest.SubnetsPath), core.Flags("enabled defaultRange"),
		core.Texts("startAddress endAddress prefix rangeCategory allocatedFragmentUri freeFragmentUri"),
		core.Integers("totalCount freeIdCount allocatedIdCount reservedIdCount"),
		core.Sections("startStopFragments", core.Texts("startAddress endAddress fragmentType")))
	rangeSwitchShape = core.Record(core.Texts("type eTag"), core.Flags("enabled"))
)

// fragment is a run of addresses, both ends included.
type fragment struct{ start, end netip.Addr }

func (f fragment) contains(address netip.Addr) bool {
	return !address.Less(f.start) && !f.end.Less(address)
}

func (f fragment) overlaps(other fragment) bool {
	return f.contains(other.start) || other.contains(f.start)
}

func (f fragment) size() int {
	return int(binary.BigEndian.Uint32(f.end.AsSlice())-binary.BigEndian.Uint32(f.start.AsSlice())) + 1
}

func (s *Family) serveRanges() {
	k := &core.Kind{Path: rest.RangesPath, Shape: rangeShape, Types: map[int]string{0: "Range"}}
	s.servePool(k, s.saveRange, s.dropRange)
	// There is no list: ranges are reached through their subnet.
	s.Handle(http.MethodGet, rest.RangesPath, func(c *core.Call) (core.Reply, error) {
		return core.Reply{}, s.NoRoute(c, rest.RangesPath)
	})

	edit := s.Routes[http.MethodPut+" "+rest.RangesPath+"/{id}"]
	s.Handle(http.MethodPut, rest.RangesPath+"/{id}", func(c *core.Call) (core.Reply, error) {
		order, err := s.DecodeObject(c, rangeSwitchShape)
		if err != nil || !order.Has("enabled") {
			return edit(c)
		}
		if err := s.CheckWritable(c, c.Header.Get("If-Match")); err != nil {
			return core.Reply{}, err
		}
		s.Change(c.URI, order.Pick("enabled"))
		return core.ReplyOK(k.Render(c.Doc, c.Version))
	})
}

func (s *Family) saveRange(old, doc core.Object) error {
	if err := core.KeepFixed(old, doc, "subnetUri"); err != nil {
		return err
	}
	if old != nil && doc.Has("enabled") && doc.Flag("enabled") != old.Flag("enabled") {
		return core.Invalid("INVALID_RANGE_OPERATION", "One request can enable or disable a range, or edit it, but not both.")
	}
	subnet := s.Linked(doc, "subnetUri")
	if subnet == nil {
		return core.Invalid("MISSING_SUBNET", "A subnetUri is required.")
	}
	fragments, err := fragmentsWithin(doc, subnet)
	if err == nil {
		err = s.checkFragments(doc, subnet, fragments)
	}
	if err != nil {
		return err
	}
	total := 0
	for i, entry := range doc.Objects("startStopFragments") {
		entry["fragmentType"], total = "FREE", total+fragments[i].size()
	}
	slices.SortFunc(fragments, func(a, b fragment) int { return a.start.Compare(b.start) })
	allocated := old.Number("allocatedIdCount")
	s.putPool(doc.Set(core.Object{
		"name": doc["name"], "enabled": old == nil || old.Flag("enabled"), "defaultRange": false, "rangeCategory": "CUSTOM",
		"prefix":       nil,
		"startAddress": fragments[0].start.String(), "endAddress": fragments[len(fragments)-1].end.String(),
		"totalCount": total, "freeIdCount": total - allocated, "allocatedIdCount": allocated, "reservedIdCount": 0,
		"allocatedFragmentUri": doc.URI() + "/allocated-fragments?start=0&count=-1",
		"freeFragmentUri":      doc.URI() + "/free-fragments?start=0&count=-1",
	}))
	if old == nil {
		s.Change(subnet.URI(), core.Object{"rangeUris": append(subnet.Texts("rangeUris"), doc.URI())})
	}
	return nil
}

// fragmentsWithin reads a range's fragments, which must lie in the subnet and leave its gateway out.
func fragmentsWithin(doc, subnet core.Object) (fragments []fragment, err error) {
	prefix, err := subnetPrefix(subnet)
	if err != nil {
		return nil, err
	}
	gateway, _ := netip.ParseAddr(subnet.Text("gateway")) // No fragment contains the zero address.
	for _, entry := range doc.Objects("startStopFragments") {
		start, _ := netip.ParseAddr(entry.Text("startAddress"))
		end, _ := netip.ParseAddr(entry.Text("endAddress"))
		f := fragment{start, end}
		switch {
		case !prefix.Contains(start) || !prefix.Contains(end) || end.Less(start):
			return nil, core.Invalid("INVALID_RANGE", "The addresses from %q to %q are not a range in the subnet %s.",
				entry.Text("startAddress"), entry.Text("endAddress"), prefix)
		case f.contains(gateway):
			return nil, core.Invalid("INVALID_RANGE", "The addresses from %s to %s include the gateway %s.", start, end, gateway)
		}
		fragments = append(fragments, f)
	}
	return fragments, nil
}

func (s *Family) checkFragments(doc, subnet core.Object, fragments []fragment) error {
	if len(fragments) == 0 {
		return core.Invalid("INVALID_RANGE", "A range needs at least one entry in startStopFragments.")
	}
	var taken []fragment
	for _, other := range s.rangesOf(subnet) {
		theirs, err := fragmentsWithin(other, subnet)
		if err == nil && other.URI() != doc.URI() {
			taken = append(taken, theirs...)
		}
	}
	for _, f := range fragments {
		i := slices.IndexFunc(taken, f.overlaps)
		if i >= 0 {
			return core.Invalid("RANGE_OVERLAP", "The addresses from %s to %s overlap those from %s to %s.", f.start, f.end,
				taken[i].start, taken[i].end)
		}
		taken = append(taken, f)
	}
	for _, address := range s.allocated[doc.URI()] {
		if !slices.ContainsFunc(fragments, func(f fragment) bool { return f.contains(address) }) {
			return core.Invalid("ADDRESS_IN_USE", "The address %s is allocated, and cannot leave the range.", address)
		}
	}
	return nil
}

func (s *Family) dropRange(doc core.Object) {
	subnet := s.Linked(doc, "subnetUri")
	s.Change(subnet.URI(), core.Object{"rangeUris": core.Without(subnet.Texts("rangeUris"), doc.URI())})
	s.Drop(doc.URI())
}

var (
	collectorShape = core.Record(core.Texts("eTag"), core.TextLists("idList"))
	allocatorShape = core.Record(collectorShape.Fields, core.Integers("count"), core.Flags("valid"))
)

// allocate hands out the lowest free addresses of a subnet or a range.
func (s *Family) allocate(c *core.Call) (core.Reply, error) {
	order, err := s.DecodeObject(c, allocatorShape)
	if err != nil {
		return core.Reply{}, err
	}
	subnet := s.Linked(c.Doc, "subnetUri")
	subnetUnused := subnet == nil || len(s.poolUsers(subnet)) == 0
	if len(s.poolUsers(c.Doc)) == 0 && subnetUnused {
		return core.Reply{}, core.Invalid("POOL_NOT_ASSOCIATED",
			"No network or enclosure group uses this pool, so it gives out no addresses.")
	}
	wanted, found := order.Number("count"), []string{}
	picked := map[string][]netip.Addr{}
	for _, member := range s.rangesOf(c.Doc) {
		picked[member.URI()] = s.freeAddresses(member, wanted-len(found))
		for _, address := range picked[member.URI()] {
			found = append(found, address.String())
		}
	}
	if wanted < 1 || len(found) < wanted {
		return core.Reply{}, core.Invalid("POOL_EXHAUSTED", "The enabled ranges cannot supply %d addresses.", wanted)
	}
	for uri, addresses := range picked {
		s.setAllocated(uri, append(s.allocated[uri], addresses...))
	}
	return core.ReplyOK(core.Object{"count": wanted, "valid": true, "idList": found})
}

func (s *Family) freeAddresses(doc core.Object, limit int) (free []netip.Addr) {
	fragments, err := fragmentsWithin(doc, s.Linked(doc, "subnetUri"))
	if err != nil || !doc.Flag("enabled") {
		return nil
	}
	for _, f := range fragments {
		for address := f.start; f.contains(address) && len(free) < limit; address = address.Next() {
			if !slices.Contains(s.allocated[doc.URI()], address) {
				free = append(free, address)
			}
		}
	}
	return free
}

// collect takes addresses back, and answers with those that had been allocated.
func (s *Family) collect(c *core.Call) (core.Reply, error) {
	order, err := s.DecodeObject(c, collectorShape)
	if err != nil {
		return core.Reply{}, err
	}
	collected := []string{}
	for _, member := range s.rangesOf(c.Doc) {
		var kept []netip.Addr
		for _, address := range s.allocated[member.URI()] {
			if slices.Contains(order.Texts("idList"), address.String()) {
				collected = append(collected, address.String())
			} else {
				kept = append(kept, address)
			}
		}
		s.setAllocated(member.URI(), kept)
	}
	return core.ReplyOK(core.Object{"idList": collected})
}

// setAllocated moves the counts by the difference, since a loaded range has
// allocations of which only the number is known.
func (s *Family) setAllocated(uri string, addresses []netip.Addr) {
	doc, more := s.Docs[uri], len(addresses)-len(s.allocated[uri])
	s.allocated[uri] = addresses
	if more != 0 {
		s.Change(uri, core.Object{
			"allocatedIdCount": doc.Number("allocatedIdCount") + more, "freeIdCount": doc.Number("freeIdCount") - more,
		})
	}
}
