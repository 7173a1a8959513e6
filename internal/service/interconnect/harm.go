package interconnect

import (
	"context"
	"slices"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
)

// readFabric returns the logical interconnects with their uplink sets.
func readFabric(ctx context.Context, s inuse.Survey) (impact.Fabric, error) {
	fabric, err := inuse.List[oneview.LogicalInterconnect](ctx, s, logicalInterconnects)
	if err != nil {
		return nil, err
	}
	sets, err := inuse.List[oneview.UplinkSet](ctx, s, uplinkSets)
	byOwner := map[string][]oneview.UplinkSet{}
	for _, set := range sets {
		byOwner[set.OwnerURI] = append(byOwner[set.OwnerURI], set)
	}
	fabric = slices.Clone(fabric)
	for i := range fabric {
		fabric[i].UplinkSets = byOwner[fabric[i].URI]
	}
	return fabric, err
}

func readUsers(ctx context.Context, s inuse.Survey) ([]oneview.User, []oneview.NetworkSet, error) {
	users, err := s.Users(ctx)
	if err != nil {
		return nil, nil, err
	}
	sets, err := inuse.List[oneview.NetworkSet](ctx, s, oneview.NetworkSets)
	return users, sets, err
}

// uplinkLosses is what profiles lose if an uplink set gets other contents.
func uplinkLosses(ctx context.Context, s inuse.Survey, uri string, after oneview.UplinkSet) ([]impact.Loss, error) {
	fabric, err := readFabric(ctx, s)
	if err != nil {
		return nil, err
	}
	users, sets, err := readUsers(ctx, s)
	return impact.FabricLosses(users, sets, fabric, fabric.WithUplinkSet(uri, after)), err
}

func uplinkSetRemoval(ctx context.Context, change *uplinkSetChange) (impact.Impact, error) {
	survey := inuse.For(change)
	losses, err := uplinkLosses(ctx, survey, change.URI, oneview.UplinkSet{})
	return survey.Describe(ctx, losses, func(impact.Loss) bool { return false }), err
}

func uplinkSetData(doc jsondoc.Object) ([]impact.Datum, error) {
	set, err := jsondoc.View[oneview.UplinkSet](doc)
	return inuse.NetworkData(set.Networks()), err
}

func uplinkSetEdit(ctx context.Context, change *uplinkSetChange) (impact.Impact, error) {
	sets, err := jsondoc.Views[oneview.UplinkSet]([]jsondoc.Object{change.Before, change.Doc})
	if err != nil {
		return nil, err
	}
	before, after, declared := sets[0], sets[1], change.Declared
	after.NetworkURIs = inuse.Remaining(declared.NetworkURIs, after.NetworkURIs)
	after.FCURIs = inuse.Remaining(declared.FCNetworks, after.FCURIs)
	after.FCoEURIs = inuse.Remaining(declared.FCoENetworks, after.FCoEURIs)
	gone := impact.Without(before.Networks(), after.Networks())
	losesPorts := before.HasPorts() && !after.HasPorts()
	if len(gone) == 0 && !losesPorts {
		return nil, nil
	}
	losses, err := uplinkLosses(ctx, inuse.For(change), change.URI, after)
	undecided := change.Undecided("network_uris", "fc_network_uris", "fcoe_network_uris", "port_config_infos")
	return inuse.EditHarm(ctx, change, losses, gone, undecided), err
}

// madeFrom is the rule for a group: the profiles in the frames that have a logical interconnect from it.
func madeFrom(kind client.Kind, groupKey string) inuse.Rule {
	return func(ctx context.Context, s inuse.Survey, group string) (inuse.Test, error) {
		uris, err := s.Referring(ctx, kind, groupKey, group)
		var frames []string
		for _, uri := range uris {
			interconnect, err := oneview.Read[oneview.LogicalInterconnect](ctx, s.Get, uri)
			if err != nil {
				return nil, err
			}
			frames = append(frames, interconnect.Frames...)
		}
		return inuse.AnyOf(oneview.User.In, frames...), err
	}
}

func groupRemoval(ctx context.Context, change *groupChange) (impact.Impact, error) {
	return inuse.Removal(ctx, change, madeFrom(logicalInterconnects, "logicalInterconnectGroupUri"))
}

func groupNetworks(doc jsondoc.Object) ([]string, error) {
	group, err := jsondoc.View[oneview.LogicalInterconnect](doc)
	networks := group.Internal
	for _, set := range group.UplinkSets {
		networks = append(networks, set.Networks()...)
	}
	return networks, err
}

func groupData(doc jsondoc.Object) ([]impact.Datum, error) {
	networks, err := groupNetworks(doc)
	return inuse.NetworkData(networks), err
}

// groupEdit harms nothing until it is rolled out.
func groupEdit(_ context.Context, change *groupChange) (impact.Impact, error) {
	networks, err := groupNetworks(change.Before)
	NoteGroupEdit(change, inuse.Foreign(change, networks))
	return nil, err
}
