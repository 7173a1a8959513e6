// Package inuse finds the server profiles that depend on an object, so that it is
// not deleted from under them.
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

// Test tells whether a profile depends on an object.
type Test func(oneview.Profile) bool

// Profiles returns those that pass the test.
func Profiles(ctx context.Context, c *client.Client, uses Test) ([]oneview.Profile, error) {
	docs, err := c.Members(ctx, oneview.Profiles)
	if err != nil {
		return nil, fmt.Errorf("listing the server profiles: %w", client.Aside(err))
	}
	profiles, err := jsondoc.Views[oneview.Profile](docs)
	return slices.DeleteFunc(profiles, func(profile oneview.Profile) bool { return !uses(profile) }), err
}

// Harm is that of a resource whose destroy cuts off the profiles that use it.
func Harm[M lifecycle.Model](testFor func(context.Context, *client.Client, jsondoc.Object) (Test, error)) lifecycle.Harm[M] {
	return lifecycle.Harm[M]{OfDestroy: func(ctx context.Context, change *lifecycle.Change[M]) (impact.Impact, error) {
		uses, err := testFor(ctx, change.Client, change.Before)
		if err != nil {
			return nil, err
		}
		users, err := Profiles(ctx, change.Client, uses)
		return impact.CutsOff(users, ""), err
	}}
}
