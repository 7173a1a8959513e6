package client

import (
	"context"
	"reflect"

	"terraform-provider-oneview/internal/jsondoc"
)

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
			return nil, c.misshapen("GET "+k.Collection, r.err)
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
	shelf := c.shared.shelf(target.family())
	key := k.Collection + " as " + reflect.TypeFor[V]().String()
	return share(ctx, &c.flights, shelf.key(key), func(ctx context.Context) ([]V, error) {
		kept, _ := shelf.views.Load(key)
		if views, ok := kept.([]V); ok {
			return views, nil
		}
		views, err := ListViews[V](ctx, c, k, nil)
		if err == nil {
			shelf.views.Store(key, views)
		}
		return views, err
	})
}
