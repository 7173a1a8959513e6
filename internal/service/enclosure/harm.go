package enclosure

import (
	"context"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/interconnect"
	"terraform-provider-oneview/internal/service/inuse"
)

var servers = client.Kind{Noun: "server", Collection: "/rest/server-hardware"}

func groupRemoval(ctx context.Context, change *lifecycle.Change[groupModel]) (impact.Impact, error) {
	users, err := inuse.For(change).Users(ctx)
	return impact.Dependents(users, func(user oneview.User) bool { return user.EnclosureGroupURI == change.URI }, ""), err
}

// groupEdit harms nothing until it is rolled out.
func groupEdit(_ context.Context, change *lifecycle.Change[groupModel]) (impact.Impact, error) {
	interconnect.NoteGroupEdit(change, nil)
	return nil, nil
}

func logicalRemoval(ctx context.Context, change *logicalChange) (impact.Impact, error) {
	enclosure, err := jsondoc.View[oneview.LogicalEnclosure](change.Before)
	if err != nil {
		return nil, err
	}
	change.TakesAlong(enclosure.Interconnects...)
	inside := func(user oneview.User) bool { return user.In(enclosure.Frames...) }
	users, err := inuse.For(change).Users(ctx)
	return impact.Dependents(users, inside, ""), err
}

func logicalImpact(ctx context.Context, change *logicalChange) (harm impact.Impact, err error) {
	switch {
	case change.Prior == nil:
		return nil, nil
	case change.Doc.String("enclosureGroupUri") != change.Before.String("enclosureGroupUri"):
		harm, err = interconnect.RegroupImpact(ctx, inuse.For(change), change.Before, change.Doc)
	case change.Plan.Due(change.Prior.Following):
		harm, err = interconnect.UpdateImpact(ctx, inuse.For(change), change.Before)
	}
	if err != nil {
		return nil, err
	}
	installation, err := firmwareImpact(ctx, change)
	return append(harm, installation...), err
}

func firmwareImpact(ctx context.Context, change *logicalChange) (impact.Impact, error) {
	planned := change.Plan.Firmware.Get()
	order := planned.effectOn(change.Before.Strings("enclosureUris"))
	// An unknown value may turn out to call for an installation.
	undecided := change.Undecided("firmware")
	due := undecided || firmwareDue(change, change.Before)
	disruptive := order.RestartsServers || order.Parallel
	if !due || !disruptive {
		return nil, nil
	}
	all, err := inuse.List[oneview.Server](ctx, inuse.For(change), servers)
	if undecided {
		return order.Impact(all).Because("depending on a value that is not known yet"), err
	}
	return order.Impact(all), err
}
