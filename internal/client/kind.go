package client

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"path"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
)

// Kind is a collection of objects that have names.
type Kind struct {
	Noun string // "server profile"
	// Collection is such as "/rest/server-profiles". In one that lies below each member of
	// another, "*" stands for that member's id. It then needs Gather.
	Collection string

	// Others are further collections whose members are of this kind. It needs Gather.
	Others []string

	// Type gives the "type" that a create needs below API 1600.
	Type func(apiVersion int) string
	// TemplateKey is the JSON key of the object that a member inherits from.
	TemplateKey string
	// ClearOrders takes the one-off orders out of a document that will be sent back.
	ClearOrders func(jsondoc.Object)

	// NameKey is the JSON key that names a member, where that is not "name".
	NameKey string
	// Unfiltered is for a collection that is not known to take a filter by name.
	// So is any with a NameKey.
	Unfiltered bool
	// Sole makes Collection the URI of the only object, which is named by the last
	// part of that.
	Sole bool
	// Gather, if set, finds the members of a collection that has no list.
	Gather func(context.Context, *Client) ([]jsondoc.Object, error)
	// Addressed is for a collection whose members cannot be listed at all. Each is
	// named by the last part of its URI.
	Addressed bool
	// PerObject is for an Addressed kind that holds something about other objects. The
	// URI of such an object names the member, and follows Collection in its URI.
	PerObject bool
	// Aliases, if set, gives other names of a member, such as its serial
	// number. They count only when no name matches.
	Aliases func(jsondoc.Object) []string
}

// Key returns the JSON key that names a member.
func (k Kind) Key() string { return cmp.Or(k.NameKey, "name") }

// Name returns a member's name.
func (k Kind) Name(member jsondoc.Object) string {
	switch {
	case k.Sole:
		return path.Base(k.Collection)
	case k.PerObject:
		return strings.TrimPrefix(member.String("uri"), k.Collection)
	case k.Addressed:
		return LastPart(member)
	}
	return member.String(k.Key())
}

// URI returns the URI in text, if that is one of a member of the collection.
// Outer spaces, a trailing slash and the collection's letter case do not count.
func (k Kind) URI(text string) (uri string, ok bool) {
	text = strings.TrimRight(strings.TrimSpace(text), "/")
	if k.PerObject {
		return k.aboutURI(text)
	}
	if parents, below, nested := strings.Cut(k.Collection, "/*"); nested {
		parent, ok := Kind{Collection: parents}.URI(path.Dir(path.Dir(text)))
		if !ok {
			return "", false
		}
		return Kind{Collection: parent + below}.URI(text)
	}
	for _, other := range k.Others {
		if uri, ok := (Kind{Collection: other}).URI(text); ok {
			return uri, true
		}
	}
	if k.Sole && strings.EqualFold(text, k.Collection) {
		return k.Collection, true
	}
	prefix := k.Collection + "/"
	if k.Sole || len(text) <= len(prefix) || !strings.EqualFold(text[:len(prefix)], prefix) {
		return "", false
	}
	id := text[len(prefix):]
	if _, err := parseTarget(prefix + id); err != nil || strings.ContainsAny(id, `/\?`) || id != strings.TrimSpace(id) {
		return "", false
	}
	return prefix + id, true
}

// aboutURI takes the URI of a member, or of the object that the member is about.
func (k Kind) aboutURI(text string) (uri string, ok bool) {
	if len(text) > len(k.Collection) && strings.EqualFold(text[:len(k.Collection)], k.Collection) {
		text = text[len(k.Collection):]
	}
	collection := strings.ToLower(text[:max(strings.LastIndex(text, "/"), 0)])
	about, ok := Kind{Collection: collection}.URI(text)
	isObject := ok && strings.HasPrefix(collection, restRoot) && !strings.Contains(about, "?")
	if !isObject || strings.HasPrefix(about, k.Collection) {
		return "", false
	}
	return k.Collection + about, true
}

// Members returns every object of a kind.
func (c *Client) Members(ctx context.Context, k Kind) ([]jsondoc.Object, error) {
	switch {
	case k.Gather != nil:
		return k.Gather(ctx, c)
	case k.Addressed:
		return nil, nil
	case !k.Sole:
		return c.ListAll(ctx, k.Collection, nil)
	}
	only, err := c.Get(ctx, k.Collection)
	if err != nil {
		return nil, err
	}
	only["uri"] = k.Collection
	return []jsondoc.Object{only}, nil
}

// resembling returns the members that may have the name.
func (c *Client) resembling(ctx context.Context, k Kind, name string) ([]jsondoc.Object, error) {
	if k.Addressed {
		return c.addressed(ctx, k, name)
	}
	if k.Sole || k.Unfiltered || k.NameKey != "" || k.Gather != nil {
		return c.Members(ctx, k)
	}
	return c.listFiltered(ctx, k.Collection, resembles("name", name))
}

// LastPart returns the last part of an object's URI, or "" if it has none.
func LastPart(object jsondoc.Object) string {
	uri := object.String("uri")
	part := uri[strings.LastIndex(uri, "/")+1:]
	if plain, err := url.PathUnescape(part); err == nil {
		return plain
	}
	return part
}

// MemberURI returns the URI of the member whose [LastPart] is id. A member's
// URI is returned as it is.
func (k Kind) MemberURI(id string) string {
	if uri, ok := k.URI(id); ok {
		return uri
	}
	return k.Collection + "/" + url.PathEscape(strings.TrimSpace(id))
}

// addressed returns the member of an [Kind.Addressed] kind that has the name, if any.
func (c *Client) addressed(ctx context.Context, k Kind, name string) ([]jsondoc.Object, error) {
	if _, ok := k.URI(name); k.PerObject && !ok {
		return nil, nil
	}
	member, err := c.Get(ctx, k.MemberURI(name))
	switch {
	case errors.Is(err, ErrNotFound):
		return nil, nil
	case err != nil:
		return nil, err
	}
	if member.String("uri") == "" {
		member["uri"] = k.MemberURI(name)
	}
	return []jsondoc.Object{member}, nil
}
