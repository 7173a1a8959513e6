package client

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
)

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
	if _, ok := k.URI(name); k.Annex && !ok {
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
