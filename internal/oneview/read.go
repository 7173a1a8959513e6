package oneview

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

// Reader is a client's Get, or its GetShared.
type Reader func(ctx context.Context, uri string) (jsondoc.Object, error)

// Read returns the view of an object that another one refers to. It is the zero
// value if the object is gone, or if uri is none, as is a plan's name for
// something that is yet to be made.
func Read[V any](ctx context.Context, read Reader, uri string) (view V, err error) {
	if !strings.HasPrefix(uri, "/rest/") {
		return view, nil
	}
	doc, err := read(ctx, uri)
	if errors.Is(err, client.ErrNotFound) {
		return view, nil
	}
	if err == nil {
		doc["uri"] = uri
		view, err = jsondoc.View[V](doc)
	}
	if err != nil {
		return view, fmt.Errorf("reading %s: %w", uri, client.Aside(err))
	}
	return view, nil
}

// gatherBelow finds the members of a collection that each member of a kind has.
func gatherBelow(parents client.Kind, below string) func(context.Context, *client.Client) ([]jsondoc.Object, error) {
	return func(ctx context.Context, c *client.Client) (all []jsondoc.Object, _ error) {
		owners, err := c.Members(ctx, parents)
		for _, owner := range owners {
			members, err := c.ListAll(ctx, owner.String("uri")+below, nil)
			if err != nil && !errors.Is(err, client.ErrNotFound) {
				return nil, err
			}
			all = append(all, members...)
		}
		return all, err
	}
}
