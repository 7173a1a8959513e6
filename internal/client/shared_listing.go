package client

import (
	"context"
	"path"

	"terraform-provider-oneview/internal/jsondoc"
)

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

// stock counts a read that the shelf cannot answer, and puts the whole collection
// on the shelf when that is due. If that fails, members are read singly.
func (c *Client) stock(ctx context.Context, s *shelf, collection target) {
	if collection == (target{}) {
		return
	}
	if d := s.note(func(d *demand) { d.reads++ }); !d.due() {
		return
	}
	_, _ = share(ctx, &c.flights, s.key("listing"), func(ctx context.Context) (struct{}, error) {
		if d := s.note(func(*demand) {}); d.due() && !d.probed {
			page, err := c.readPage(ctx, target{path: collection.path, query: "count=1"})
			s.note(func(d *demand) { d.probed, d.total, d.settled = true, page.total, err != nil || page.total <= 0 })
		}
		if s.note(func(*demand) {}).due() {
			c.load(ctx, s, collection)
		}
		return struct{}{}, nil
	})
}

func (d demand) due() bool {
	return !d.settled && d.reads >= max(readsBeforeProbe, d.total/membersPerRead)
}

// note changes the demand, and returns the result.
func (s *shelf) note(change func(*demand)) demand {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.demand)
	return s.demand
}

func (c *Client) load(ctx context.Context, s *shelf, collection target) {
	abridged := false
	members, err := collectAll(ctx, c, collection.path, nil, func(member jsondoc.Object) listedMember {
		at, _ := parseTarget(member.String("uri")) // Nobody asks for the zero target.
		abridged = abridged || abridges(member, s.document(at))
		return listedMember{at, compact(member)}
	})
	if err != nil || abridged {
		members = nil
	}
	for _, member := range members {
		s.put(member.at, member.encoded)
	}
	s.note(func(d *demand) { d.settled, d.listed = true, members })
}

// abridges reports whether a listing shows less of an object than its own reply
// did. Such a listing would read as drift.
func abridges(member jsondoc.Object, own []byte) bool {
	if own == nil {
		return false
	}
	whole, _ := jsondoc.ParseObject(own)
	changed := member["eTag"] != nil && member.String("eTag") != whole.String("eTag")
	return !changed && lacksPartOf(member, whole)
}

func lacksPartOf(part, whole jsondoc.Object) bool {
	for key, value := range whole {
		if value != nil && part[key] == nil || len(part.Objects(key)) < len(whole.Objects(key)) || lacksPartOf(part.Object(key), whole.Object(key)) {
			return true
		}
	}
	return false
}
