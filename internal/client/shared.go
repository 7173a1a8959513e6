package client

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"terraform-provider-oneview/internal/jsondoc"
)

var (
	// A write to a server or a profile leaves what profiles are made from as it is.
	serverFamilies   = []string{"server-profiles", "server-hardware"}
	templateFamilies = []string{"server-profile-templates", "server-hardware-types", "enclosure-groups"}
)

// GetShared is [Client.Get] for a read that no write starts from. The appliance
// is asked once, until a write may have changed the object, and a collection of
// which many members are wanted is read as a listing. Only the object's own
// reply says that it is missing, and that is never kept. Each caller gets a copy.
func (c *Client) GetShared(ctx context.Context, uri string) (jsondoc.Object, error) {
	target, err := c.target(uri, nil)
	if err != nil {
		return nil, err
	}
	cached := c.shared.of(target)
	encoded, err := share(ctx, c, cached.key(target.String()), func(ctx context.Context) ([]byte, error) {
		return c.readThrough(ctx, cached, target)
	})
	if err != nil {
		return nil, err
	}
	return jsondoc.ParseObject(encoded)
}

func (c *Client) readThrough(ctx context.Context, cached *cache, at target) ([]byte, error) {
	if cached.document(at) == nil {
		c.prefetch(ctx, cached, at.parent())
	}
	if encoded := cached.document(at); encoded != nil {
		return encoded, nil
	}
	document, err := c.Get(ctx, at.String())
	if err != nil {
		return nil, err
	}
	encoded := compact(document)
	cached.put(at, encoded)
	return encoded, nil
}

// compact takes a fraction of a document's memory, and holds no pointer for the
// garbage collector to follow.
func compact(document jsondoc.Object) []byte {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false) // It would make six bytes of one.
	_ = encoder.Encode(document) // What was parsed always encodes.
	return encoded.Bytes()
}

// A cache has what is known of one family of URIs. A write replaces the cache,
// so a read in flight stores its result where nobody looks.
type cache struct {
	names *nameIndex
	views sync.Map // of [SharedViews]

	mu        sync.Mutex
	documents map[target][]byte
	size      int
	demand    demand
}

// key names this very cache, so that no read begun before a write answers a caller
// who came after it.
func (s *cache) key(work string) string { return fmt.Sprintf("%p %s", s, work) }

func (s *cache) document(at target) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.documents[at]
}

func (s *cache) put(at target, encoded []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// What does not fit is read again when it is wanted.
	s.size += len(encoded)
	if s.size <= MaxListBytes {
		s.documents[at] = encoded
	}
}

// sharedDocuments has a cache and an index of names for each family of URIs.
type sharedDocuments struct {
	mu      sync.Mutex
	caches  map[string]*cache
	indexes map[string]*nameIndex
	written bool
}

func (s *sharedDocuments) of(t target) *cache {
	s.mu.Lock()
	defer s.mu.Unlock()
	family := t.family()
	if s.indexes[family] == nil {
		s.indexes[family] = &nameIndex{listed: map[string]map[string]string{}}
	}
	if s.caches[family] == nil {
		s.caches[family] = &cache{names: s.indexes[family], documents: map[target][]byte{}}
		// In a run that writes, the next write would drop a listing before it had paid off.
		s.caches[family].demand.settled = s.written
	}
	return s.caches[family]
}

// drop takes a write to reach everything that it is not known to leave alone: a
// template changes its profiles' compliance, and a profile its server and JBODs.
func (s *sharedDocuments) drop(written target) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.written = true
	delete(s.indexes, written.family())
	for family := range s.caches {
		if !slices.Contains(serverFamilies, written.family()) || !slices.Contains(templateFamilies, family) {
			delete(s.caches, family)
		}
	}
}

const (
	// readsBeforeProbe is how many members are read singly before the size of
	// their collection is asked for.
	readsBeforeProbe = 8
	// membersPerRead is how many members of a listing cost about as much as one
	// request. A listing is loaded once single reads have cost as much as it will.
	membersPerRead = 50
)

// demand decides when a collection is worth listing.
type demand struct {
	reads  int
	total  int
	probed bool
	// settled is set once the collection has been listed, or will not be.
	settled bool
	listed  []listedMember
}

type listedMember struct {
	at      target
	encoded []byte
}

// parent returns the top-level collection of which t is a member, or else the zero target.
func (t target) parent() target {
	if collection := path.Dir(t.path); t.query == "" && path.Dir(collection)+"/" == restRoot {
		return target{path: collection}
	}
	return target{}
}

// prefetch counts a read that the cache cannot answer, and lists the whole collection
// into the cache when that is due. If that fails, members are read singly.
func (c *Client) prefetch(ctx context.Context, s *cache, collection target) {
	if collection == (target{}) {
		return
	}
	s.changeDemand(func(d *demand) { d.reads++ })
	if !s.currentDemand().due() {
		return
	}
	_, _ = share(ctx, c, s.key("listing"), func(ctx context.Context) (struct{}, error) {
		if d := s.currentDemand(); d.due() && !d.probed {
			page, err := c.readPage(ctx, target{path: collection.path, query: "count=1"})
			useless := err != nil || page.total <= 0
			s.changeDemand(func(d *demand) { d.probed, d.total, d.settled = true, page.total, useless })
		}
		if s.currentDemand().due() {
			c.load(ctx, s, collection)
		}
		return struct{}{}, nil
	})
}

func (d demand) due() bool {
	return !d.settled && d.reads >= max(readsBeforeProbe, d.total/membersPerRead)
}

// changeDemand changes the demand, and returns the result.
func (s *cache) changeDemand(change func(*demand)) demand {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.demand)
	return s.demand
}

func (s *cache) currentDemand() demand { return s.changeDemand(func(*demand) {}) }

func (c *Client) load(ctx context.Context, s *cache, collection target) {
	incomplete := false
	members, err := collectAll(ctx, c, collection.path, nil, func(member jsondoc.Object) listedMember {
		at, _ := parseTarget(member.String("uri")) // Nobody asks for the zero target.
		incomplete = incomplete || omitsFields(member, s.document(at))
		return listedMember{at, compact(member)}
	})
	if err != nil || incomplete {
		members = nil
	}
	for _, member := range members {
		s.put(member.at, member.encoded)
	}
	s.changeDemand(func(d *demand) { d.settled, d.listed = true, members })
}

// omitsFields reports whether a listing shows less of an object than its own reply
// did. Such a listing would read as drift.
func omitsFields(member jsondoc.Object, own []byte) bool {
	if own == nil {
		return false
	}
	whole, _ := jsondoc.ParseObject(own)
	changed := member["eTag"] != nil && member.String("eTag") != whole.String("eTag")
	return !changed && lacksPartOf(member, whole)
}

func lacksPartOf(part, whole jsondoc.Object) bool {
	for key, value := range whole {
		missing := value != nil && part[key] == nil
		shorter := len(part.Objects(key)) < len(whole.Objects(key))
		if missing || shorter || lacksPartOf(part.Object(key), whole.Object(key)) {
			return true
		}
	}
	return false
}

// FindShared is [Client.Find] by the rules of [Client.GetShared]. A name is
// resolved once, for as long as its object answers to it. Only a fresh look says
// that a name fits no object, or several.
func (c *Client) FindShared(ctx context.Context, k Kind, nameOrURI string) (jsondoc.Object, error) {
	if k.Sole {
		return c.Find(ctx, k, nameOrURI)
	}
	if uri, ok := k.URI(nameOrURI); ok {
		object, err := c.GetShared(ctx, uri)
		if err != nil {
			return nil, err
		}
		return c.onlyOne(k, nameOrURI, []jsondoc.Object{object})
	}
	collection, err := c.target(k.Collection, nil)
	if err != nil {
		return nil, err
	}
	cached := c.shared.of(collection)
	found, err := share(ctx, c, cached.key(k.key(nameOrURI)), func(ctx context.Context) (jsondoc.Object, error) {
		if known := c.cachedByName(ctx, cached, k, nameOrURI); known != nil {
			return known, nil
		}
		found, err := c.Find(ctx, k, nameOrURI)
		if err == nil {
			cached.names.typed.Store(k.key(nameOrURI), found.String("uri"))
		}
		return found, err
	})
	if err != nil {
		return nil, err
	}
	return found.Clone(), nil
}

// cachedByName returns the object that the index has under the name, or nil.
func (c *Client) cachedByName(ctx context.Context, s *cache, k Kind, name string) jsondoc.Object {
	if s.names.uri(k, name) == "" {
		c.prefetch(ctx, s, target{path: k.Collection + "/member"}.parent())
		if listed := s.currentDemand().listed; listed != nil {
			s.names.learn(k, decoded(listed))
		}
	}
	uri := s.names.uri(k, name)
	if uri == "" {
		return nil
	}
	object, _ := c.GetShared(ctx, uri) // After a failure, the name is looked up afresh.
	answersToName := k.hasName(name)(object) || k.hasAlias(name)(object)
	if object.String("uri") != uri || !answersToName {
		return nil
	}
	return object
}

func decoded(members []listedMember) iter.Seq[jsondoc.Object] {
	return func(yield func(jsondoc.Object) bool) {
		for _, member := range members {
			if object, _ := jsondoc.ParseObject(member.encoded); !yield(object) {
				return
			}
		}
	}
}

// A nameIndex leads from names to URIs. It outlives writes to other families,
// since each entry is checked against its object.
type nameIndex struct {
	// typed has the names that were resolved, as they were typed.
	typed sync.Map

	mu sync.Mutex
	// listed has the folded names and aliases of each kind that has been listed.
	// One that several members share leads to "".
	listed map[string]map[string]string
}

// key tells kinds apart that share a collection, and may differ in their aliases.
func (k Kind) key(name string) string { return k.Noun + " in " + k.Collection + " named " + name }

func folded(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

func (d *nameIndex) uri(k Kind, name string) string {
	typed, _ := d.typed.Load(k.key(name))
	if uri, ok := typed.(string); ok {
		return uri
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.listed[k.key("")][folded(name)]
}

// learn takes in all members of a kind, unless it has done so before.
func (d *nameIndex) learn(k Kind, members iter.Seq[jsondoc.Object]) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.listed[k.key("")] == nil {
		d.listed[k.key("")] = k.index(members)
	}
}

func (k Kind) index(members iter.Seq[jsondoc.Object]) map[string]string {
	uris := map[string]string{}
	for member := range members {
		names := []string{k.Name(member)}
		if k.Aliases != nil {
			names = append(names, k.Aliases(member)...)
		}
		for _, name := range names {
			uri := member.String("uri")
			if other, taken := uris[folded(name)]; taken && other != uri {
				uri = ""
			}
			uris[folded(name)] = uri
		}
	}
	delete(uris, "")
	return uris
}
