package profiles

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
	"terraform-provider-oneview/internal/simulator/view"
)

// The sizes and forms of a custom range are in the help of HPE's New-OVAddressPoolRange.
const (
	smallestIDRange = 128
	largestIDRange  = 1 << 20
)

// idPool is how one kind of virtual identifier is written.
type idPool struct {
	uri    string
	custom *regexp.Regexp
	base   int
	digits int
	// first and last bound the range that the appliance generated.
	first, last string
}

var (
	macPool = idPool{
		uri: rest.MACPoolPath, custom: regexp.MustCompile(`(?i)^[0-9a-f][02468ace](:[0-9a-f]{2}){5}$`),
		base: 16, digits: 12, first: "9A:5E:A0:00:00:00", last: "9A:5E:A0:0F:FF:FF",
	}
	wwnPool = idPool{
		uri: rest.WWNPoolPath, custom: regexp.MustCompile(`(?i)^10:00:[0-9a-f][02468ace](:[0-9a-f]{2}){5}$`),
		base: 16, digits: 16, first: "10:00:9a:5e:b0:00:00:00", last: "10:00:9a:5e:b1:ff:ff:ff",
	}
	serialPool = idPool{
		uri: rest.SerialPoolPath, custom: regexp.MustCompile(`^VCU[0-9A-Z]{7}$`),
		base: 36, digits: 10, first: "VCG0000000", last: "VCG000ZZZZ",
	}
	idPools = []idPool{macPool, wwnPool, serialPool}

	idPoolShape = core.Record(core.ResourceFields, core.Texts("poolType prefix"), core.Flags("enabled"),
		core.TextLists("rangeUris"), core.Integers("totalCount freeCount allocatedCount"))
	idRangeShape = core.Record(core.ResourceFields, core.Flags("enabled defaultRange"),
		core.Texts("startAddress endAddress prefix rangeCategory"),
		core.Texts("allocatorUri collectorUri allocatedFragmentUri freeFragmentUri"),
		core.Integers("totalCount freeIdCount allocatedIdCount reservedIdCount"))
)

func (p idPool) ranges() string { return p.uri + "/ranges" }

// number is 0 for what is no identifier.
func (p idPool) number(identifier string) uint64 {
	n, _ := strconv.ParseUint(strings.ReplaceAll(identifier, ":", ""), p.base, 64)
	return n
}

var digitPairs = regexp.MustCompile(`..`)

func (p idPool) spell(n uint64) string {
	digits := fmt.Sprintf("%0*s", p.digits, strconv.FormatUint(n, p.base))
	if p.uri != rest.WWNPoolPath {
		digits = strings.ToUpper(digits)
	}
	if p.uri == rest.SerialPoolPath {
		return digits
	}
	return strings.Join(digitPairs.FindAllString(digits, -1), ":")
}

func (p idPool) bounds(idRange core.Object) (first, last uint64) {
	return p.number(idRange.Text("startAddress")), p.number(idRange.Text("endAddress"))
}

func (s *Family) serveIDPools() {
	s.nextInRange = map[string]uint64{}
	pools := &core.Kind{Path: rest.IDPoolsPath, Shape: idPoolShape, Types: map[int]string{0: "Pool"}}
	s.serveCounted(pools)
	for _, pool := range idPools {
		ranges := &core.Kind{
			Path: pool.ranges(), Shape: idRangeShape, Types: map[int]string{0: "Range"}, DeleteNeedsETag: true,
		}
		s.serveCounted(ranges)
		s.Handle(http.MethodPost, ranges.Path, func(c *core.Call) (core.Reply, error) {
			return s.createIDRange(c, pool, ranges)
		})
		s.Handle(http.MethodDelete, ranges.Path+"/{id}", func(c *core.Call) (core.Reply, error) {
			return s.deleteIDRange(c, ranges)
		})
	}
}

// serveCounted serves pools or ranges. They have no list, and a PUT only enables or disables one.
func (s *Family) serveCounted(k *core.Kind) {
	s.ServeReads(k)
	s.Handle(http.MethodGet, k.Path, func(c *core.Call) (core.Reply, error) { return core.Reply{}, s.NoRoute(c, k.Path) })
	read := s.Routes[http.MethodGet+" "+k.Path+"/{id}"]
	s.Handle(http.MethodGet, k.Path+"/{id}", func(c *core.Call) (core.Reply, error) {
		s.countIdentifiers()
		return read(c)
	})
	s.Handle(http.MethodPut, k.Path+"/{id}", func(c *core.Call) (core.Reply, error) {
		sent, err := s.DecodeObject(c, k.Shape, c.Doc)
		if err != nil {
			return core.Reply{}, err
		}
		if err := s.CheckGivenETag(c, sent); err != nil {
			return core.Reply{}, err
		}
		if err := core.KeepFixed(c.Doc, sent, "startAddress", "endAddress"); err != nil {
			return core.Reply{}, err
		}
		s.Change(c.URI, sent.Pick("enabled"))
		return read(c)
	})
}

// AddInventory adds each pool, with the range that a new appliance generates.
func (s *Family) AddInventory() {
	for _, pool := range idPools {
		name := strings.ToUpper(core.IDOf(pool.uri))
		s.Put(pool.uri, core.Object{"name": name, "poolType": name, "enabled": true})
		s.Put(core.InventoryURI(pool.ranges(), name), core.Object{
			"name": name, "rangeCategory": "GENERATED", "enabled": true, "startAddress": pool.first, "endAddress": pool.last,
		})
	}
	s.countIdentifiers()
}

func (s *Family) createIDRange(c *core.Call, pool idPool, k *core.Kind) (core.Reply, error) {
	doc, err := s.DecodeResource(c, k)
	if err != nil {
		return core.Reply{}, err
	}
	if !pool.custom.MatchString(doc.Text("startAddress")) || !pool.custom.MatchString(doc.Text("endAddress")) {
		return core.Reply{}, core.Invalid("INVALID_RANGE", "The addresses of a custom range must match %s.", pool.custom)
	}
	first, last := pool.bounds(doc)
	if last < first+smallestIDRange-1 || last >= first+largestIDRange {
		return core.Reply{}, core.Invalid("INVALID_RANGE_SIZE", "A range has from %d to %d identifiers.",
			smallestIDRange, largestIDRange)
	}
	for _, other := range s.Members(k.Path) {
		if otherFirst, otherLast := pool.bounds(other); first <= otherLast && otherFirst <= last {
			return core.Reply{}, core.Invalid("RANGE_OVERLAP", "The range overlaps %s.", other.URI())
		}
	}
	doc.Fill(core.Object{"enabled": true, "name": s.Docs[pool.uri]["name"]})
	doc.Set(core.Object{"rangeCategory": "CUSTOM", "startAddress": pool.spell(first), "endAddress": pool.spell(last)})
	stored := s.Put(doc.URI(), doc)
	s.countIdentifiers()
	return core.ReplyOK(k.Render(stored, c.Version))
}

func (s *Family) deleteIDRange(c *core.Call, k *core.Kind) (core.Reply, error) {
	if err := s.CheckDelete(c, k); err != nil {
		return core.Reply{}, err
	}
	s.countIdentifiers()
	if allocated := c.Doc.Number("allocatedIdCount"); allocated > 0 {
		return core.Reply{}, core.Invalid("RESOURCE_IN_USE",
			"%s cannot be deleted because %d of its identifiers are allocated.", core.Mention(c.Doc), allocated)
	}
	s.Drop(c.URI)
	return core.Reply{Status: http.StatusNoContent}, nil
}

// heldIdentifiers returns the numbers of a pool's identifiers that profiles have.
func (s *Family) heldIdentifiers(pool idPool) map[uint64]bool {
	held := map[uint64]bool{}
	for _, profile := range s.Members(rest.ProfilesPath) {
		held[pool.number(profile.Text("serialNumber"))] = true
		for _, connection := range view.ConnectionsOf(profile) {
			for _, key := range []string{"mac", "wwpn", "wwnn"} {
				held[pool.number(connection.Text(key))] = true
			}
		}
	}
	return held
}

// countIdentifiers works out what the writes of profiles change in pools and ranges.
func (s *Family) countIdentifiers() {
	for _, pool := range idPools {
		held, uris := s.heldIdentifiers(pool), []string{}
		var total, allocated int
		for _, idRange := range s.Members(pool.ranges()) {
			first, last := pool.bounds(idRange)
			size, used := int(last-first+1), 0
			for n := range held {
				if first <= n && n <= last {
					used++
				}
			}
			idRange.Set(core.Object{"totalCount": size, "allocatedIdCount": used, "freeIdCount": size - used})
			total, allocated = total+size, allocated+used
			uris = append(uris, idRange.URI())
		}
		if doc := s.Docs[pool.uri]; doc != nil {
			doc.Set(core.Object{
				"rangeUris": uris, "totalCount": total, "allocatedCount": allocated, "freeCount": total - allocated,
			})
		}
	}
}

// draw fills keys of doc from the first enabled range. Their values so far are
// those of the generated range, which a snapshot without pools keeps too.
func (s *Family) draw(pool idPool, doc core.Object, keys ...string) error {
	if s.Docs[pool.uri] == nil {
		return nil
	}
	for _, idRange := range s.Members(pool.ranges()) {
		if !s.Docs[pool.uri].Flag("enabled") || !idRange.Flag("enabled") {
			continue
		}
		if idRange.Text("startAddress") == pool.first || s.drawFrom(pool, idRange, doc, keys) {
			return nil
		}
	}
	return core.Invalid("IdPoolExhausted", "The %s pool has no enabled range with a free identifier.", core.IDOf(pool.uri))
}

func (s *Family) drawFrom(pool idPool, idRange, doc core.Object, keys []string) (enough bool) {
	first, last := pool.bounds(idRange)
	held := s.heldIdentifiers(pool)
	next := max(first, s.nextInRange[idRange.URI()])
	for _, key := range keys {
		for held[next] {
			next++
		}
		if next > last {
			return false
		}
		doc[key] = pool.spell(next)
		next++
	}
	s.nextInRange[idRange.URI()] = next
	return true
}
