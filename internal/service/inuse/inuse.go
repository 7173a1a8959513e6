// Package inuse finds the server profiles that depend on an object, so that it is
// not taken from under them.
package inuse

import (
	"context"
	"fmt"
	"slices"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

// Survey reads for the gate. A plan shares its listings, and the check before a
// write makes its own.
type Survey struct {
	Run      *lifecycle.Run
	Planning bool
}

// For returns the survey for a change.
func For[M lifecycle.Model](change *lifecycle.Change[M]) Survey {
	return Survey{change.Run, change.Planning()}
}

// Get is a [oneview.Reader].
func (s Survey) Get(ctx context.Context, uri string) (jsondoc.Object, error) {
	if s.Planning {
		return s.Run.Client.GetShared(ctx, uri)
	}
	return s.Run.Client.Get(ctx, uri)
}

// List returns the views of a kind's members, which the caller must not change.
func List[V any](ctx context.Context, s Survey, kind client.Kind) (views []V, err error) {
	if s.Planning {
		views, err = client.SharedViews[V](ctx, s.Run.Client, kind)
	} else {
		views, err = client.ListViews[V](ctx, s.Run.Client, kind, nil)
	}
	return views, listingError(kind, err)
}

// Users lists what each profile depends on.
func (s Survey) Users(ctx context.Context) ([]oneview.User, error) {
	return List[oneview.User](ctx, s, oneview.Profiles)
}

// Profiles returns the whole of those that are wanted.
func Profiles(ctx context.Context, c *client.Client, wanted func(oneview.Profile) bool) ([]oneview.Profile, error) {
	profiles, err := client.ListViews(ctx, c, oneview.Profiles, wanted)
	return profiles, listingError(oneview.Profiles, err)
}

func listingError(kind client.Kind, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("listing the %ss: %w", kind.Noun, client.Aside(err))
}

// Test tells whether a profile depends on an object.
type Test func(oneview.User) bool

// Rule returns the test for the object at a URI, or nil if nothing can depend on it.
type Rule func(ctx context.Context, s Survey, uri string) (Test, error)

// Removal is the harm of deleting the object of a change.
func Removal[M lifecycle.Model](ctx context.Context, change *lifecycle.Change[M], rule Rule) (impact.Impact, error) {
	uses, err := rule(ctx, For(change), change.URI)
	if err != nil || uses == nil {
		return nil, err
	}
	users, err := For(change).Users(ctx)
	return impact.Dependents(users, uses, ""), err
}

// Harm is that of a resource whose destroy cuts off the profiles that use it.
func Harm[M lifecycle.Model](rule Rule) lifecycle.Harm[M] {
	return lifecycle.Harm[M]{OfDestroy: func(ctx context.Context, change *lifecycle.Change[M]) (impact.Impact, error) {
		return Removal(ctx, change, rule)
	}}
}

// AnyOf is the test that a method of [oneview.User] makes with the URIs, or nil if there are none.
func AnyOf(uses func(oneview.User, ...string) bool, uris ...string) Test {
	if len(uris) == 0 {
		return nil
	}
	return func(user oneview.User) bool { return uses(user, uris...) }
}

// Referring returns the URIs of a kind's members whose key holds one of the targets.
func (s Survey) Referring(ctx context.Context, kind client.Kind, key string, targets ...string) (uris []string, _ error) {
	if len(targets) == 0 {
		return nil, nil
	}
	members, err := List[struct{ Doc jsondoc.Object }](ctx, s, kind)
	for _, member := range members {
		target, err := jsondoc.NewPath(key).Text(member.Doc, "")
		if err != nil {
			return nil, listingError(kind, err)
		}
		if slices.Contains(targets, target) {
			uris = append(uris, member.Doc.String("uri"))
		}
	}
	return uris, err
}
