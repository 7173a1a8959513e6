package client

import (
	"context"
	"iter"
	"strings"
	"sync"

	"terraform-provider-oneview/internal/jsondoc"
)

// FindShared is [Client.Find] by the rules of [Client.GetShared]. A name is
// resolved once, for as long as its object answers to it. Only a fresh look says
// that a name fits no object, or several.
func (c *Client) FindShared(ctx context.Context, k Kind, nameOrURI string) (jsondoc.Object, error) {
	if k.Sole {
		return c.Find(ctx, k, nameOrURI)
	}
	if uri, ok := k.URI(nameOrURI); ok {
		return c.findSharedURI(ctx, k, uri)
	}
	collection, err := c.target(k.Collection, nil)
	if err != nil {
		return nil, err
	}
	shelf := c.shared.shelf(collection.family())
	found, err := share(ctx, &c.flights, shelf.key(k.key(nameOrURI)), func(ctx context.Context) (jsondoc.Object, error) {
		if known := c.recall(ctx, shelf, k, nameOrURI); known != nil {
			return known, nil
		}
		found, err := c.Find(ctx, k, nameOrURI)
		if err == nil {
			shelf.directory.typed.Store(k.key(nameOrURI), found.String("uri"))
		}
		return found, err
	})
	if err != nil {
		return nil, err
	}
	return found.Clone(), nil
}

func (c *Client) findSharedURI(ctx context.Context, k Kind, uri string) (jsondoc.Object, error) {
	object, err := c.GetShared(ctx, uri)
	if err != nil {
		return nil, err
	}
	if err := checkURIs([]jsondoc.Object{object}); err != nil {
		return nil, c.misshapen("GET "+k.Collection, err)
	}
	return object, nil
}

// recall returns the object that the directory has under the name, or nil.
func (c *Client) recall(ctx context.Context, s *shelf, k Kind, name string) jsondoc.Object {
	if s.directory.uri(k, name) == "" {
		c.stock(ctx, s, target{path: k.Collection + "/member"}.parent())
		if listed := s.note(func(*demand) {}).listed; listed != nil {
			s.directory.learn(k, decoded(listed))
		}
	}
	uri := s.directory.uri(k, name)
	if uri == "" {
		return nil
	}
	object, _ := c.GetShared(ctx, uri) // After a failure, the name is looked up afresh.
	if object.String("uri") != uri || !k.hasName(name)(object) && !k.hasAlias(name)(object) {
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

// A directory leads from names to URIs. It outlives writes to other families,
// since each entry is checked against its object.
type directory struct {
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

func (d *directory) uri(k Kind, name string) string {
	typed, _ := d.typed.Load(k.key(name))
	if uri, ok := typed.(string); ok {
		return uri
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.listed[k.key("")][folded(name)]
}

// learn takes in all members of a kind, unless it has done so before.
func (d *directory) learn(k Kind, members iter.Seq[jsondoc.Object]) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.listed == nil {
		d.listed = map[string]map[string]string{}
	}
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
