package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"net/url"
	"reflect"
	"strconv"

	"terraform-provider-oneview/internal/jsondoc"
)

const (
	maxRelistings = 3
	maxEmptyPages = 3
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

// A keeper picks what a listing holds on to, of each member.
type keeper[T any] = func(jsondoc.Object) T

func whole(member jsondoc.Object) jsondoc.Object { return member }

// collectAll goes back to the default page if the appliance refuses large ones.
func collectAll[T any](ctx context.Context, c *Client, uri string, query url.Values, keep keeper[T]) ([]T, error) {
	large := url.Values{"count": {strconv.Itoa(largePage)}}
	maps.Copy(large, query)
	members, err := collect(ctx, c, uri, large, keep)
	if isBadRequest(err) {
		return collect(ctx, c, uri, query, keep)
	}
	return members, err
}

// collect holds one page at a time, and what keep makes of each member.
func collect[T any](ctx context.Context, c *Client, uri string, query url.Values, keep keeper[T]) ([]T, error) {
	first, err := c.target(uri, query)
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
		}
		if err != nil {
			return err
		}
		l.add(at, page)
		if !more() {
			return nil
		}
		if at, err = l.after(at, page); err != nil {
			return c.errorf("cannot list %s: %v", l.first.path, err)
		}
	}
	return nil
}

type page struct {
	members          []jsondoc.Object
	total            int
	size, parsedSize int
	self, next       target
}

func (c *Client) readPage(ctx context.Context, at target) (page, error) {
	var memory memoryBudget
	defer c.endTurn(&memory)
	return c.readPageWithin(ctx, at, &memory)
}

func (c *Client) readPageWithin(ctx context.Context, at target, memory *memoryBudget) (page, error) {
	call, reply, err := c.readWithin(ctx, at, memory)
	if err != nil {
		return page{}, err
	}
	body, err := c.document(call, reply)
	if err != nil {
		return page{}, err
	}
	p := page{total: int(body.Int("total")), size: reply.size, parsedSize: reply.parsedSize, self: shownIn(body)}
	var membersErr, linkErr error
	p.members, membersErr = membersOf(body)
	p.next, linkErr = nextPageOf(body)
	if err := cmp.Or(membersErr, linkErr); err != nil {
		return page{}, c.malformed(call.String(), err)
	}
	if err := at.checkPage(p); err != nil {
		return page{}, c.wrongReply(call, err)
	}
	return p, nil
}

// membersOf accepts null members only on a page that shows itself to be empty.
func membersOf(body jsondoc.Object) ([]jsondoc.Object, error) {
	members, present := body["members"]
	isPage := present || body["total"] == jsondoc.Int(0)
	looksEmpty := isPage && body.Int("count") <= 0 && body.Int("total") <= body.Int("start")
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

	memory memoryBudget
	// holdsMembers is set if keep holds on to them as they were parsed.
	holdsMembers bool

	kept       int
	total      int
	size       int
	emptyPages int // pages in a row that brought no new member
	shrank     bool
}

func newListing(first target, keep func(jsondoc.Object)) *listing {
	return &listing{first: first, keep: keep, seen: map[string]bool{}, visited: map[target]bool{}}
}

func (l *listing) add(at target, p page) {
	l.visited[at] = true
	l.size += p.size
	if l.holdsMembers {
		l.memory.held += p.parsedSize
	}
	l.shrank = l.shrank || p.total < l.total
	l.total = p.total
	l.emptyPages++
	found := map[string]bool{}
	for _, member := range p.members {
		if id := identity(member); !l.seen[id] {
			l.keep(member)
			l.kept, l.emptyPages = l.kept+1, 0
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
	case linksOnward && !l.visited[p.next] && l.emptyPages < maxEmptyPages:
		return p.next, nil
	case l.kept >= l.total && (l.total > 0 || l.kept == 0 || !linksOnward):
		return target{}, nil
	case linksOnward, hasLink && l.emptyPages > 0:
		return target{}, errPagingLoop
	case l.emptyPages > 0:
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

// Pages yields the members of a kind a page at a time, and reads no further than
// the caller does. The query only narrows the listing, and is dropped if refused.
func (c *Client) Pages(ctx context.Context, k Kind, query url.Values) iter.Seq2[[]jsondoc.Object, error] {
	return func(yield func([]jsondoc.Object, error) bool) {
		if k.Sole || k.Gather != nil || k.Addressed {
			yield(c.Members(ctx, k))
			return
		}
		started := false
		take := func(members []jsondoc.Object) bool {
			started = true
			return yield(members, nil)
		}
		err := c.eachPage(ctx, k, query, take)
		if isBadRequest(err) && len(query) > 0 && !started {
			err = c.eachPage(ctx, k, nil, take)
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// eachPage goes on for as long as take returns true.
func (c *Client) eachPage(ctx context.Context, k Kind, query url.Values, take func([]jsondoc.Object) bool) error {
	first, err := c.target(k.Collection, query)
	if err != nil {
		return err
	}
	var members []jsondoc.Object
	l := newListing(first, func(member jsondoc.Object) { members = append(members, member) })
	return c.readPages(ctx, l, func() bool {
		c.endTurn(&l.memory) // The caller may start a listing of its own.
		page := members
		members = nil
		return take(page)
	})
}

// ListViews returns the [jsondoc.View] of each member of a kind that is wanted,
// or of all if wanted is nil. It holds only one page of documents at a time.
func ListViews[V any](ctx context.Context, c *Client, k Kind, wanted func(V) bool) (views []V, _ error) {
	type result struct {
		view *V
		err  error
	}
	results, err := collectAll(ctx, c, k.Collection, nil, func(member jsondoc.Object) result {
		view, err := jsondoc.View[V](member)
		if err != nil || (wanted != nil && !wanted(view)) {
			return result{err: err}
		}
		return result{view: &view}
	})
	for _, r := range results {
		if r.err != nil {
			return nil, c.malformed("GET "+k.Collection, r.err)
		}
		if r.view != nil {
			views = append(views, *r.view)
		}
	}
	return views, err
}

// SharedViews is [ListViews] for a read that no write starts from. The appliance
// is asked once, until the next write. Callers must not change the result.
func SharedViews[V any](ctx context.Context, c *Client, k Kind) ([]V, error) {
	target, err := c.target(k.Collection, nil)
	if err != nil {
		return nil, err
	}
	cached := c.shared.of(target)
	key := k.Collection + " as " + reflect.TypeFor[V]().String()
	return share(ctx, c, cached.key(key), func(ctx context.Context) ([]V, error) {
		kept, _ := cached.views.Load(key)
		if views, ok := kept.([]V); ok {
			return views, nil
		}
		views, err := ListViews[V](ctx, c, k, nil)
		if err == nil {
			cached.views.Store(key, views)
		}
		return views, err
	})
}
