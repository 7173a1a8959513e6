package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

const (
	profilesCollection = "/rest/server-profiles"
	mostListed         = 20
)

// refuseOutage fails a plan that replaces an object which profiles use.
func (r *managed[M]) refuseOutage(ctx context.Context, uri string) error {
	if r.UsedBy == nil || uri == "" || r.client == nil {
		return nil
	}
	doc, err := r.client.GetShared(ctx, uri)
	if errors.Is(err, client.ErrNotFound) {
		return nil
	}
	var users []string
	if err == nil {
		users, err = r.usersOf(ctx, doc)
	}
	switch {
	case err != nil:
		return fmt.Errorf("this plan replaces it, and which profiles use it cannot be checked: %w", err)
	case len(users) == 0:
		return nil
	case len(users) > mostListed:
		users = append(users[:mostListed], fmt.Sprintf("and %d more", len(users)-mostListed))
	}
	return fmt.Errorf("this plan replaces it, which would cut off the server profiles that use it:\n\n%s\n\n"+
		"Nothing was changed. Undo the change, or add a new %s, move the profiles to it, and remove this one afterwards", Bullets(users), r.Kind.Noun)
}

func (r *managed[M]) usersOf(ctx context.Context, doc jsondoc.Object) (names []string, _ error) {
	uses, err := r.UsedBy(ctx, r.client, doc)
	if err != nil {
		return nil, err
	}
	profiles, err := r.client.ListAll(ctx, profilesCollection, nil)
	for _, profile := range profiles {
		if uses(profile) {
			names = append(names, fmt.Sprintf("%q", profile.String("name")))
		}
	}
	slices.Sort(names)
	return names, err
}
