package simulator

import (
	"encoding/binary"
	"net/http"
	"net/netip"
	"slices"
)

var (
	rangeShape = record(poolFields, link("subnetUri", SubnetsPath), flags("enabled defaultRange"),
		texts("startAddress endAddress prefix rangeCategory allocatedFragmentUri freeFragmentUri"),
		integers("totalCount freeIdCount allocatedIdCount reservedIdCount"),
		sections("startStopFragments", texts("startAddress endAddress fragmentType")))
	rangeSwitchShape = record(texts("type eTag"), flags("enabled"))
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

func (s *Simulator) serveRanges() {
	k := &kind{path: RangesPath, shape: rangeShape, types: map[int]string{0: "Range"}}
	s.servePool(k, s.saveRange, s.dropRange)
	// There is no list: ranges are reached through their subnet.
	s.handle(http.MethodGet, RangesPath, func(c *call) (reply, error) { return reply{}, s.noRoute(c, RangesPath) })

	edit := s.routes[http.MethodPut+" "+RangesPath+"/{id}"]
	s.handle(http.MethodPut, RangesPath+"/{id}", func(c *call) (reply, error) {
		order, err := s.decodeObject(c, rangeSwitchShape)
		if err != nil || !order.has("enabled") {
			return edit(c)
		}
		if err := s.checkWritable(c, c.Header.Get("If-Match")); err != nil {
			return reply{}, err
		}
		s.change(c.uri, order.pick("enabled"))
		return replyOK(k.render(c.doc, c.version))
	})
}

func (s *Simulator) saveRange(old, doc object) error {
	if err := keepFixed(old, doc, "subnetUri"); err != nil {
		return err
	}
	if old != nil && doc.has("enabled") && doc.flag("enabled") != old.flag("enabled") {
		return invalid("INVALID_RANGE_OPERATION", "One request can enable or disable a range, or edit it, but not both.")
	}
	subnet := s.linked(doc, "subnetUri")
	if subnet == nil {
		return invalid("MISSING_SUBNET", "A subnetUri is required.")
	}
	fragments, err := fragmentsWithin(doc, subnet)
	if err == nil {
		err = s.checkFragments(doc, subnet, fragments)
	}
	if err != nil {
		return err
	}
	total := 0
	for i, entry := range doc.objects("startStopFragments") {
		entry["fragmentType"], total = "FREE", total+fragments[i].size()
	}
	slices.SortFunc(fragments, func(a, b fragment) int { return a.start.Compare(b.start) })
	allocated := old.number("allocatedIdCount")
	s.putPool(doc.set(object{
		"name": doc["name"], "enabled": old == nil || old.flag("enabled"), "defaultRange": false, "rangeCategory": "CUSTOM", "prefix": nil,
		"startAddress": fragments[0].start.String(), "endAddress": fragments[len(fragments)-1].end.String(),
		"totalCount": total, "freeIdCount": total - allocated, "allocatedIdCount": allocated, "reservedIdCount": 0,
		"allocatedFragmentUri": doc.uri() + "/allocated-fragments?start=0&count=-1", "freeFragmentUri": doc.uri() + "/free-fragments?start=0&count=-1",
	}))
	if old == nil {
		s.change(subnet.uri(), object{"rangeUris": append(subnet.texts("rangeUris"), doc.uri())})
	}
	return nil
}

// fragmentsWithin reads a range's fragments, which must lie in the subnet and leave its gateway out.
func fragmentsWithin(doc, subnet object) (fragments []fragment, err error) {
	prefix, err := subnetPrefix(subnet)
	if err != nil {
		return nil, err
	}
	gateway, _ := netip.ParseAddr(subnet.text("gateway")) // No fragment contains the zero address.
	for _, entry := range doc.objects("startStopFragments") {
		start, _ := netip.ParseAddr(entry.text("startAddress"))
		end, _ := netip.ParseAddr(entry.text("endAddress"))
		f := fragment{start, end}
		switch {
		case !prefix.Contains(start) || !prefix.Contains(end) || end.Less(start):
			return nil, invalid("INVALID_RANGE", "The addresses from %q to %q are not a range in the subnet %s.", entry.text("startAddress"), entry.text("endAddress"), prefix)
		case f.contains(gateway):
			return nil, invalid("INVALID_RANGE", "The addresses from %s to %s include the gateway %s.", start, end, gateway)
		}
		fragments = append(fragments, f)
	}
	return fragments, nil
}

func (s *Simulator) checkFragments(doc, subnet object, fragments []fragment) error {
	if len(fragments) == 0 {
		return invalid("INVALID_RANGE", "A range needs at least one entry in startStopFragments.")
	}
	var taken []fragment
	for _, other := range s.rangesOf(subnet) {
		if theirs, err := fragmentsWithin(other, subnet); err == nil && other.uri() != doc.uri() {
			taken = append(taken, theirs...)
		}
	}
	for _, f := range fragments {
		if i := slices.IndexFunc(taken, f.overlaps); i >= 0 {
			return invalid("RANGE_OVERLAP", "The addresses from %s to %s overlap those from %s to %s.", f.start, f.end, taken[i].start, taken[i].end)
		}
		taken = append(taken, f)
	}
	for _, address := range s.allocated[doc.uri()] {
		if !slices.ContainsFunc(fragments, func(f fragment) bool { return f.contains(address) }) {
			return invalid("ADDRESS_IN_USE", "The address %s is allocated, and cannot leave the range.", address)
		}
	}
	return nil
}

func (s *Simulator) dropRange(doc object) {
	subnet := s.linked(doc, "subnetUri")
	s.change(subnet.uri(), object{"rangeUris": without(subnet.texts("rangeUris"), doc.uri())})
	s.drop(doc.uri())
}
