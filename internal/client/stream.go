package client

import (
	"context"
	"errors"
	"iter"
	"net/http"
	"net/url"

	"terraform-provider-oneview/internal/jsondoc"
)

// Pages yields the members of a kind a page at a time, and reads no further than
// the caller does. The query only narrows the listing, and is dropped if refused.
func (c *Client) Pages(ctx context.Context, k Kind, query url.Values) iter.Seq2[[]jsondoc.Object, error] {
	return func(yield func([]jsondoc.Object, error) bool) {
		if k.Sole || k.Gather != nil || k.Addressed {
			yield(c.Members(ctx, k))
			return
		}
		started := false
		err := c.eachPage(ctx, k, query, func(members []jsondoc.Object) bool {
			started = true
			return yield(members, nil)
		})
		if refusal, ok := errors.AsType[*APIError](err); ok && refusal.Status == http.StatusBadRequest && len(query) > 0 && !started {
			err = c.eachPage(ctx, k, nil, func(members []jsondoc.Object) bool { return yield(members, nil) })
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

func (c *Client) eachPage(ctx context.Context, k Kind, query url.Values, take func([]jsondoc.Object) (more bool)) error {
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
