package network

import (
	"context"

	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
)

// removal is the harm of deleting a network or a network set.
func removal[M lifecycle.Model](ctx context.Context, change *lifecycle.Change[M]) (impact.Impact, error) {
	change.TakesAlong(change.Before.String("connectionTemplateUri"))
	return inuse.Removal(ctx, change, inuse.ConnectedTo)
}

func setData(doc jsondoc.Object) ([]impact.Datum, error) {
	set, err := jsondoc.View[oneview.NetworkSet](doc)
	return inuse.NetworkData(set.Networks), err
}

func setEdit(ctx context.Context, change *lifecycle.Change[networkSetModel]) (impact.Impact, error) {
	sets, err := jsondoc.Views[oneview.NetworkSet]([]jsondoc.Object{change.Before, change.Doc})
	if err != nil {
		return nil, err
	}
	before, after := sets[0], sets[1]
	before.URI, after.Networks = change.URI, inuse.Remaining(change.Declared.NetworkURIs, after.Networks)
	gone := impact.Without(before.Networks, after.Networks)
	if len(gone) == 0 {
		return nil, nil
	}
	users, err := inuse.For(change).Users(ctx)
	losses := impact.SetLosses(users, before, after)
	return inuse.EditHarm(ctx, change, losses, gone, change.Undecided("network_uris")), err
}
