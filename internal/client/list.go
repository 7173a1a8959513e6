package client

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strconv"

	"terraform-provider-oneview/internal/jsondoc"
)

const (
	maxRelistings     = 3
	maxFruitlessPages = 3
	// largePage is the most that the collection of profiles gives at once.
	largePage = 256
)

var errPagingLoop = errors.New("its pages go round in a loop")

// List returns the members on all pages of a collection, each once.
func (c *Client) List(ctx context.Context, collection string, query url.Values) ([]jsondoc.Object, error) {
	return collect(ctx, c, collection, query, whole)
}

// ListAll is [Client.List] with large pages, for when many members are expected.
func (c *Client) ListAll(ctx context.Context, collection string, query url.Values) ([]jsondoc.Object, error) {
	return collectAll(ctx, c, collection, query, whole)
}

func whole(member jsondoc.Object) jsondoc.Object { return member }

// collectAll goes back to the default page if the appliance refuses large ones.
func collectAll[T any](ctx context.Context, c *Client, collection string, query url.Values, keep func(jsondoc.Object) T) ([]T, error) {
	large := url.Values{"count": {strconv.Itoa(largePage)}}
	maps.Copy(large, query)
	members, err := collect(ctx, c, collection, large, keep)
	if refusal, ok := errors.AsType[*APIError](err); ok && refusal.Status == http.StatusBadRequest {
		return collect(ctx, c, collection, query, keep)
	}
	return members, err
}

// collect holds one page at a time, and what keep makes of each member.
func collect[T any](ctx context.Context, c *Client, collection string, query url.Values, keep func(jsondoc.Object) T) ([]T, error) {
	first, err := c.target(collection, query)
	if err != nil {
		return nil, err
	}
	// A deletion between two pages moves a member onto the page already read.
	for relistings := 0; ; relistings++ {
		var kept []T
		l := newListing(first, func(member jsondoc.Object) { kept = append(kept, keep(member)) })
		_, l.holdsMembers = any(kept).([]jsondoc.Object)
		if err := c.readPages(ctx, l, func() bool { return true }); err != nil {
			return nil, err
		}
		if !l.shrank || relistings == maxRelistings {
			return kept, nil
		}
	}
}

// readPages asks after each page whether to go on.
func (c *Client) readPages(ctx context.Context, l *listing, more func() bool) error {
	defer c.endTurn(&l.memory)
	for at := l.first; at != (target{}); {
		page, err := c.readPageWithin(ctx, at, &l.memory)
		if err != nil && at != l.first {
			return inconclusive(err)
		} else if err != nil {
			return err
		}
		if l.add(at, page); !more() {
			return nil
		}
		if at, err = l.after(at, page); err != nil {
			return c.errorf("cannot list %s: %v", l.first.path, err)
		}
	}
	return nil
}

type page struct {
	members      []jsondoc.Object
	total        int
	size, weight int
	self, next   target
}

func (c *Client) readPage(ctx context.Context, at target) (page, error) {
	var memory allowance
	defer c.endTurn(&memory)
	return c.readPageWithin(ctx, at, &memory)
}

func (c *Client) readPageWithin(ctx context.Context, at target, memory *allowance) (page, error) {
	call, reply, err := c.readWithin(ctx, at, memory)
	if err != nil {
		return page{}, err
	}
	body, err := c.document(call, reply)
	if err != nil {
		return page{}, err
	}
	p := page{total: int(body.Int("total")), size: reply.size, weight: reply.weight, self: shownIn(body)}
	if p.members, err = membersOf(body); err != nil {
		return page{}, c.misshapen(call.String(), err)
	}
	if p.next, err = nextPageOf(body); err != nil {
		return page{}, c.misshapen(call.String(), err)
	}
	if err := at.checkPage(p); err != nil {
		return page{}, c.mistaken(call, err)
	}
	return p, nil
}

// membersOf accepts null members only on a page that shows itself to be empty.
func membersOf(body jsondoc.Object) ([]jsondoc.Object, error) {
	members, present := body["members"]
	looksEmpty := (present || body["total"] == jsondoc.Int(0)) && body.Int("count") <= 0 && body.Int("total") <= body.Int("start")
	if members == nil && !looksEmpty {
		return nil, &jsondoc.TypeError{Path: "members", Want: "an array"}
	}
	return jsondoc.ObjectsIn(members, "members")
}

func nextPageOf(body jsondoc.Object) (target, error) {
	link := body["nextPageUri"]
	if link == nil || link == "" {
		return target{}, nil
	}
	next, err := parseTarget(withoutOrigin(body.String("nextPageUri")))
	if err != nil {
		return target{}, &jsondoc.TypeError{Path: "nextPageUri", Want: "a URI under " + restRoot, Got: link}
	}
	return next, nil
}

// A listing is one pass over the pages of a collection.
type listing struct {
	first   target
	keep    func(jsondoc.Object)
	seen    map[string]bool
	visited map[target]bool

	memory allowance
	// holdsMembers is set if keep holds on to them as they were parsed.
	holdsMembers bool

	kept      int
	total     int
	size      int
	fruitless int // pages in a row that brought no new member
	shrank    bool
}

func newListing(first target, keep func(jsondoc.Object)) *listing {
	return &listing{first: first, keep: keep, seen: map[string]bool{}, visited: map[target]bool{}}
}

func (l *listing) add(at target, p page) {
	l.visited[at] = true
	l.size += p.size
	if l.holdsMembers {
		l.memory.held += p.weight
	}
	l.shrank = l.shrank || p.total < l.total
	l.total = p.total
	l.fruitless++
	found := map[string]bool{}
	for _, member := range p.members {
		if id := identity(member); !l.seen[id] {
			l.keep(member)
			l.kept, l.fruitless = l.kept+1, 0
			found[id] = true
		}
	}
	maps.Copy(l.seen, found)
}

func identity(member jsondoc.Object) string {
	if uri := member.String("uri"); uri != "" {
		return uri
	}
	return fmt.Sprint(member)
}

// after returns the page to read next, or the zero target at the end.
func (l *listing) after(at target, p page) (target, error) {
	next, err := l.choose(at, p)
	switch {
	case err != nil || next == (target{}):
		return target{}, err
	case len(l.visited) >= MaxPages:
		return target{}, fmt.Errorf("it has more than the limit of %d pages", MaxPages)
	case l.kept >= MaxMembers:
		return target{}, fmt.Errorf("it has more than the limit of %d members", MaxMembers)
	case l.size > MaxListBytes:
		return target{}, fmt.Errorf("it is larger than the limit of %d MiB", MaxListBytes>>20)
	}
	return next, nil
}

// choose trusts neither nextPageUri nor total alone. The link can be set on a
// complete list, even to the page itself, and can be missing from a short one.
func (l *listing) choose(at target, p page) (target, error) {
	hasLink := p.next != target{}
	linksOnward := hasLink && p.next != at && p.next != p.self
	switch {
	case linksOnward && !l.visited[p.next] && l.fruitless < maxFruitlessPages:
		return p.next, nil
	case l.kept >= l.total && (l.total > 0 || l.kept == 0 || !linksOnward):
		return target{}, nil
	case linksOnward, hasLink && l.fruitless > 0:
		return target{}, errPagingLoop
	case l.fruitless > 0:
		// The total counts members that the appliance does not show.
		return target{}, nil
	}
	return l.first.startingAt(l.kept), nil
}

func (t target) startingAt(start int) target {
	query, _ := url.ParseQuery(t.query) // It keeps the parameters that it can read.
	query.Set("start", strconv.Itoa(start))
	return target{path: t.path, query: spacesEscaped(query.Encode())}
}
