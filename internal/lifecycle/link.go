package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

// Link is a second document that holds part of an object, such as a network's
// bandwidth. The mapper finds it under Key, which starts with "@". It is read
// only if the model holds something from it, and written only if that changed.
type Link struct {
	Key  string
	Noun string
	URI  func(uri string, doc jsondoc.Object) string
}

// ScopeAssignments returns the URI of the document that lists an object's scopes.
func ScopeAssignments(uri string) string { return "/rest/scopes/resources" + uri }

var scopesLink = Link{Key: "@scopes", Noun: "scopes", URI: func(uri string, _ jsondoc.Object) string { return ScopeAssignments(uri) }}

// links returns those that any of the models uses, or with no models, all.
func (e *engine[M]) links(models ...*M) (links []Link) {
	for _, link := range e.allLinks {
		used := len(models) == 0
		for _, model := range models {
			used = used || e.mapper.Uses(model, link.Key)
		}
		if used {
			links = append(links, link)
		}
	}
	return links
}

// join returns a shallow copy of doc with the linked documents in it.
func (e *engine[M]) join(ctx context.Context, uri string, doc jsondoc.Object, links []Link) (jsondoc.Object, error) {
	joined := maps.Clone(doc)
	for _, link := range links {
		target := link.URI(uri, doc)
		if target == "" {
			continue
		}
		linked, err := e.client.GetShared(ctx, target)
		switch {
		case errors.Is(err, client.ErrNotFound):
			// It reads as missing. The object itself is not gone.
		case err != nil:
			return nil, fmt.Errorf("reading its %s: %w", link.Noun, err)
		default:
			joined[link.Key] = linked
		}
	}
	return joined, nil
}

func dropLinks(doc jsondoc.Object) {
	maps.DeleteFunc(doc, func(key string, _ jsondoc.Value) bool { return strings.HasPrefix(key, "@") })
}

// writeLinks brings each linked document that is declared into line.
func (e *engine[M]) writeLinks(ctx context.Context, change *Change[M]) error {
	for _, link := range e.links(change.Declared) {
		if err := e.retrying(ctx, change, func(ctx context.Context) error { return e.writeLink(ctx, change, link) }); err != nil {
			return fmt.Errorf("its %s could not be set: %w", link.Noun, err)
		}
	}
	return nil
}

func (e *engine[M]) writeLink(ctx context.Context, change *Change[M], link Link) error {
	doc, err := e.client.Get(ctx, change.URI)
	if err != nil {
		return err
	}
	target := link.URI(change.URI, doc)
	if target == "" {
		return errors.New("the appliance's reply does not say where that is kept")
	}
	before, err := e.client.Get(ctx, target)
	if err != nil {
		return err
	}
	after := before.Clone()
	if _, err := e.mapper.Overlay(jsondoc.Object{link.Key: after}, e.merge(change, nil)); err != nil || after.Equal(before) {
		return err
	}
	if err := change.checkSection(link.Key, before, after); err != nil {
		return err
	}
	return change.Write(ctx, client.Request{Method: http.MethodPut, URI: target, Body: after, ETag: before.String("eTag")})
}
