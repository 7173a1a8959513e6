package interconnect

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
)

// The appliance wants the members of the network sets that an uplink set tracks among its
// networks too. A write adds them and a read hides them, so that network_uris need not list them.

func membersOf(ctx context.Context, read oneview.Reader, sets []string) (members []string, _ error) {
	for _, uri := range sets {
		set, err := oneview.Read[oneview.NetworkSet](ctx, read, uri)
		if err != nil {
			return nil, err
		}
		members = append(members, set.Networks...)
	}
	return members, nil
}

func urisIn(typed types.Set) []string {
	uris := mapper.Strings(typed)
	for i := range uris {
		uris[i], _ = attrs.CleanURI(uris[i])
	}
	return uris
}

// hideMembers leaves out of what was read the networks that only a tracked set stands for.
func (t *uplinkTraffic) hideMembers(ctx context.Context, read oneview.Reader, known uplinkTraffic) error {
	members, err := membersOf(ctx, read, mapper.Strings(t.SetURIs))
	if len(members) > 0 && !t.NetworkURIs.IsNull() {
		hidden := impact.Without(members, urisIn(known.NetworkURIs))
		t.NetworkURIs = mapper.StringSet(impact.Without(mapper.Strings(t.NetworkURIs), hidden))
	}
	return err
}

// addMembers gives the document of a declared uplink set the networks of the sets that
// it tracks, and takes away those that it had only through a set that it tracks no more.
func (t uplinkTraffic) addMembers(
	ctx context.Context, read oneview.Reader, prior uplinkTraffic, base, set jsondoc.Object,
) error {
	tracked := inuse.Remaining(t.SetURIs, set.Strings("networkSetUris"))
	dropped := impact.Without(base.Strings("networkSetUris"), tracked)
	if len(tracked)+len(dropped) == 0 {
		return nil
	}
	networks := set.Strings("networkUris")
	if t.NetworkURIs.IsNull() {
		leaving, err := membersOf(ctx, read, dropped)
		if err != nil {
			return err
		}
		networks = impact.Without(networks, impact.Without(leaving, urisIn(prior.NetworkURIs)))
	}
	members, err := membersOf(ctx, read, tracked)
	networks = slices.Compact(slices.Sorted(slices.Values(append(networks, members...))))
	// Another order would be taken for a change.
	if had := base.Strings("networkUris"); slices.Equal(networks, slices.Sorted(slices.Values(had))) {
		networks = had
	}
	set["networkUris"] = jsondoc.Strings(networks)
	return err
}

// TrackingImpact is whom the edit of a network set cuts off through the uplink sets that track it.
// The edit says that a network leaves the set, and not that it leaves them.
func TrackingImpact(
	ctx context.Context, in lifecycle.Change, edited oneview.NetworkSet, gone []string,
) (impact.Impact, error) {
	survey := inuse.For(in)
	fabric, err := readFabric(ctx, survey)
	if err != nil {
		return nil, err
	}
	users, sets, err := readUsers(ctx, survey)
	if err != nil {
		return nil, err
	}
	sets = slices.DeleteFunc(slices.Clone(sets), func(set oneview.NetworkSet) bool { return set.URI == edited.URI })
	sets = append(sets, edited)
	losses := impact.FabricLosses(users, sets, fabric, fabric.Tracking(edited.URI, gone, sets))
	// A value that is not known yet may keep the network. The apply looks again.
	undecided := in.Undecided("network_uris")
	harm := survey.Describe(ctx, losses, func(impact.Loss) bool { return undecided })
	harm = harm.Because("since an uplink set carries it through this network set")
	return in.Run.ConsentByName(harm, in.Before,
		"To keep it on the uplinks, first put it in another network set that the uplink set tracks."), nil
}
