package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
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

var scopesLink = Link{Key: "@scopes", Noun: "scopes", URI: func(uri string, _ jsondoc.Object) string {
	return ScopeAssignments(uri)
}}

// linksOf returns those that a model uses.
func (t *Type) linksOf(model Model) []Link {
	return slices.DeleteFunc(slices.Clone(t.links), func(link Link) bool { return !t.mapper.Uses(model, link.Key) })
}

// join returns a shallow copy of doc with the linked documents in it.
func join(ctx context.Context, c *client.Client, uri string, doc jsondoc.Object, links []Link) (jsondoc.Object, error) {
	joined := maps.Clone(doc)
	for _, link := range links {
		target := link.URI(uri, doc)
		if target == "" {
			continue
		}
		linked, err := c.GetShared(ctx, target)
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
func (op *operation) writeLinks(ctx context.Context) error {
	for _, link := range op.linksOf(op.Declared) {
		if err := op.writeLink(ctx, link); err != nil {
			return fmt.Errorf("its %s could not be set: %w", link.Noun, err)
		}
	}
	return nil
}

func (op *operation) writeLink(ctx context.Context, link Link) error {
	doc, err := op.Client.Get(ctx, op.URI)
	if err != nil {
		return err
	}
	target := link.URI(op.URI, doc)
	if target == "" {
		return errors.New("the appliance's reply does not say where that is kept")
	}
	before, err := op.Client.Get(ctx, target)
	if err != nil {
		return err
	}
	merge, linked := op.merge(op.request.Doc, nil), jsondoc.Object{link.Key: before}
	if merge.Declared, linked, err = op.mapper.Reconcile(merge.Declared, op.Prior, linked, op.unedited()); err != nil {
		return err
	}
	before = linked.Object(link.Key)
	after := before.Clone()
	if _, err := op.mapper.Overlay(jsondoc.Object{link.Key: after}, merge); err != nil || after.Equal(before) {
		return err
	}
	if err := op.checkSection(link.Key, before, after); err != nil {
		return err
	}
	return op.Write(ctx, client.Request{Method: http.MethodPut, URI: target, Body: after, ETag: before.String("eTag")})
}
