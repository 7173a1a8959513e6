package hardware

import (
	"context"
	"errors"
	"maps"
	"slices"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/oneview"
)

func serverWriteImpact(ctx context.Context, change *serverChange) (harm impact.Impact, err error) {
	if change.Creating() {
		return newServerImpact(ctx, change)
	}
	staying, gone, added := []string{change.URI}, []string(nil), 0
	if change.Prior != nil && hasRange(change) && !change.Declared.access().undecided {
		hosts, there, err := joining(ctx, change)
		if err != nil {
			return nil, err
		}
		gone, added = leaving(change, there), len(hosts)-len(there)
		staying = slices.AppendSeq(staying, maps.Values(there))
	}
	staying = append(staying, membersOf(change.Prior)...)
	staying = slices.DeleteFunc(staying, func(uri string) bool { return slices.Contains(gone, uri) })

	if len(gone) > 0 {
		harm, err = removalImpact(ctx, change.Client, func(server oneview.Server) bool { return slices.Contains(gone, server.URI) })
		if err != nil {
			return nil, err
		}
	}
	if change.Planning() {
		// The same apply may first take the profiles away.
		harm = harm.With(func(item *impact.Item) { item.Asked, item.Instead = true, "" })
	}
	order := change.Plan.Power.Get()
	if added > 0 {
		harm = append(harm, order.impactOnUnknown("a server that is added")...)
	}
	if !powerChanges(change) || !order.interrupts() {
		return harm, nil
	}
	for _, uri := range slices.Compact(slices.Sorted(slices.Values(staying))) {
		server, err := oneview.Read[oneview.Server](ctx, change.Read, uri)
		if err != nil {
			return nil, err
		}
		harm = append(harm, order.impactOn(server)...)
	}
	return harm, nil
}

// newServerImpact is for a server that is yet to be added, or found by its name.
func newServerImpact(ctx context.Context, change *serverChange) (impact.Impact, error) {
	order, planned := change.Plan.Power.Get(), change.Declared.access()
	if !order.interrupts() || len(planned.hosts) > 0 || planned.name == "" {
		return order.impactOnUnknown("a server that is added"), nil
	}
	doc, err := change.Client.FindShared(ctx, Servers, planned.name)
	if _, unmatched := errors.AsType[*client.LookupError](err); unmatched {
		return order.impactOnUnknown(planned.name), nil
	}
	if err != nil {
		return nil, err
	}
	server, err := jsondoc.View[oneview.Server](doc)
	return order.impactOn(server), err
}

func isBlade(change *serverChange) bool { return change.Prior.LocationURI.ValueString() != "" }

func serverDestroyImpact(ctx context.Context, change *serverChange) (impact.Impact, error) {
	if isBlade(change) || len(change.Prior.access().hosts) == 0 {
		return nil, nil
	}
	members := append(membersOf(change.Prior), change.URI)
	return removalImpact(ctx, change.Client, func(server oneview.Server) bool { return slices.Contains(members, server.URI) })
}
