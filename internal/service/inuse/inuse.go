// Package inuse finds the server profiles that depend on an object, so that it is
// not taken from under them.
package inuse

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

// Survey reads for the gate. A plan shares its listings, and the check before a
// write makes its own.
type Survey struct{ lifecycle.Call }

// For returns the survey for a change.
func For(in lifecycle.Change) Survey { return Survey{in.Call} }

// List returns the views of a kind's members, which the caller must not change.
func List[V any](ctx context.Context, s Survey, kind client.Kind) (views []V, err error) {
	if s.Planning {
		views, err = client.SharedViews[V](ctx, s.Client, kind)
	} else {
		views, err = client.ListViews[V](ctx, s.Client, kind, nil)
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
func Removal(ctx context.Context, in lifecycle.Change, rule Rule) (impact.Impact, error) {
	uses, err := rule(ctx, For(in), in.URI)
	if err != nil || uses == nil {
		return nil, err
	}
	users, err := For(in).Users(ctx)
	return impact.Dependents(users, uses, ""), err
}

// Harm is that of a resource whose destroy cuts off the profiles that use it.
func Harm[M lifecycle.Model](rule Rule) lifecycle.Harm[M] {
	return lifecycle.Harm[M]{OfDestroy: func(ctx context.Context, in lifecycle.Input[M]) (impact.Impact, error) {
		return Removal(ctx, in.Change, rule)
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
func (s Survey) Referring(ctx context.Context, kind client.Kind, key string, targets ...string) ([]string, error) {
	if len(targets) == 0 {
		return nil, nil
	}
	var uris []string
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

// Describe turns losses into harm. Asked says which of them the edit itself asks for.
func (s Survey) Describe(ctx context.Context, losses []impact.Loss, asked func(impact.Loss) bool) (harm impact.Impact) {
	names := map[string]string{}
	for _, loss := range losses {
		if _, named := names[loss.NetworkURI]; !named {
			network, _ := s.Client.GetShared(ctx, loss.NetworkURI) // Its URI will do for a name.
			names[loss.NetworkURI] = network.String("name")
		}
		harm = append(harm, loss.Item(names[loss.NetworkURI], asked(loss)))
	}
	return harm
}

// NetworkData identifies an object's networks, to tell later which ones others have added.
func NetworkData(uris []string) []impact.Datum {
	data := []impact.Datum{}
	for _, uri := range uris {
		data = append(data, impact.Network(uri))
	}
	return data
}

// Foreign returns those of an object's networks that it is not known to have had at the last apply.
func Foreign(in lifecycle.Change, networks []string) []string {
	return slices.DeleteFunc(slices.Clone(networks), func(uri string) bool { return in.Had(impact.Network(uri)) })
}

// Remaining returns the networks that are sure to stay: while an argument is
// partly unknown, only the known part of it.
func Remaining(declared types.Set, planned []string) []string {
	if declared.IsNull() || mapper.Known(declared) {
		return planned
	}
	uris := mapper.Strings(declared)
	for i := range uris {
		uris[i], _ = attrs.CleanURI(uris[i])
	}
	return uris
}

// EditHarm is the harm of an edit that takes the networks gone from an object.
// One that somebody else added is drift, whose removal the edit does not ask for.
func EditHarm(
	ctx context.Context, in lifecycle.Change, losses []impact.Loss, gone []string, undecided bool,
) impact.Impact {
	foreign := Foreign(in, gone)
	harm := For(in).Describe(ctx, losses, func(loss impact.Loss) bool {
		return undecided || !slices.Contains(foreign, loss.NetworkURI)
	})
	if undecided {
		return harm.Because("unless a value that is not known yet keeps it")
	}
	return in.Run.ConsentByName(harm, in.Before,
		"Terraform has no record that it put the network there, so it may have been added outside. To keep it, declare it.")
}

// ConnectedTo is the rule for a network, which may be used through a set, and for a set.
func ConnectedTo(ctx context.Context, s Survey, uri string) (Test, error) {
	sets, err := List[oneview.NetworkSet](ctx, s, oneview.NetworkSets)
	uris := []string{uri}
	for _, set := range sets {
		if slices.Contains(set.Networks, uri) {
			uris = append(uris, set.URI)
		}
	}
	return AnyOf(oneview.User.Connects, uris...), err
}
