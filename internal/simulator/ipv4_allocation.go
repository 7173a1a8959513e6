package simulator

import (
	"net/netip"
	"slices"
)

var (
	collectorShape = record(texts("eTag"), textLists("idList"))
	allocatorShape = record(collectorShape.fields, integers("count"), flags("valid"))
)

// allocate hands out the lowest free addresses of a subnet or a range.
func (s *Simulator) allocate(c *call) (reply, error) {
	order, err := s.decodeObject(c, allocatorShape)
	if err != nil {
		return reply{}, err
	}
	if subnet := s.linked(c.doc, "subnetUri"); len(s.poolUsers(c.doc)) == 0 && (subnet == nil || len(s.poolUsers(subnet)) == 0) {
		return reply{}, invalid("POOL_NOT_ASSOCIATED", "No network or enclosure group uses this pool, so it gives out no addresses.")
	}
	wanted, found := order.number("count"), []string{}
	picked := map[string][]netip.Addr{}
	for _, member := range s.rangesOf(c.doc) {
		picked[member.uri()] = s.freeAddresses(member, wanted-len(found))
		for _, address := range picked[member.uri()] {
			found = append(found, address.String())
		}
	}
	if wanted < 1 || len(found) < wanted {
		return reply{}, invalid("POOL_EXHAUSTED", "The enabled ranges cannot supply %d addresses.", wanted)
	}
	for uri, addresses := range picked {
		s.setAllocated(uri, append(s.allocated[uri], addresses...))
	}
	return replyOK(object{"count": wanted, "valid": true, "idList": found})
}

func (s *Simulator) freeAddresses(doc object, limit int) (free []netip.Addr) {
	fragments, err := fragmentsWithin(doc, s.linked(doc, "subnetUri"))
	if err != nil || !doc.flag("enabled") {
		return nil
	}
	for _, f := range fragments {
		for address := f.start; f.contains(address) && len(free) < limit; address = address.Next() {
			if !slices.Contains(s.allocated[doc.uri()], address) {
				free = append(free, address)
			}
		}
	}
	return free
}

// collect takes addresses back, and answers with those that had been allocated.
func (s *Simulator) collect(c *call) (reply, error) {
	order, err := s.decodeObject(c, collectorShape)
	if err != nil {
		return reply{}, err
	}
	collected := []string{}
	for _, member := range s.rangesOf(c.doc) {
		var kept []netip.Addr
		for _, address := range s.allocated[member.uri()] {
			if slices.Contains(order.texts("idList"), address.String()) {
				collected = append(collected, address.String())
			} else {
				kept = append(kept, address)
			}
		}
		s.setAllocated(member.uri(), kept)
	}
	return replyOK(object{"idList": collected})
}

// setAllocated moves the counts by the difference, since a loaded range has
// allocations of which only the number is known.
func (s *Simulator) setAllocated(uri string, addresses []netip.Addr) {
	doc, more := s.docs[uri], len(addresses)-len(s.allocated[uri])
	if s.allocated[uri] = addresses; more != 0 {
		s.change(uri, object{"allocatedIdCount": doc.number("allocatedIdCount") + more, "freeIdCount": doc.number("freeIdCount") - more})
	}
}
