package san

import (
	"cmp"
	"context"
	"fmt"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
	"terraform-provider-oneview/internal/service/network"
)

func volumeRemoval(ctx context.Context, change *volumeChange) (impact.Impact, error) {
	users, err := inuse.For(change).Users(ctx)
	harm := impact.Dependents(users, inuse.AnyOf(oneview.User.Attaches, change.URI), "")
	_, replaced := change.Successor()
	return append(volumeLoss(change.Before, change.Prior.KeepOnArray.ValueBool(), replaced), harm...), err
}

// volumeLoss lists the volume however little the reply says of it. One that is kept
// on the array loses nothing, unless an empty one takes its place.
func volumeLoss(doc jsondoc.Object, keptOnArray, replaced bool) impact.Impact {
	item := impact.Item{Kind: impact.DataLoss, What: fmt.Sprintf("SAN volume %q", cmp.Or(doc.String("name"), doc.String("uri")))}
	if size := bytesIn(doc.String("provisionedCapacity")); size > 0 {
		item.What += " (" + describeBytes(size) + ")"
	}
	switch {
	case keptOnArray && !replaced:
		return nil
	case keptOnArray:
		item.Why = "it is left on the array with nothing in Terraform to track it, and an empty one takes its place"
	}
	return impact.Impact{item}
}

// hasVolumesOn is the rule for a storage system.
func hasVolumesOn(ctx context.Context, s inuse.Survey, system string) (inuse.Test, error) {
	poolURIs, err := s.Referring(ctx, pools, "storageSystemUri", system)
	if err != nil {
		return nil, err
	}
	volumeURIs, err := s.Referring(ctx, volumes, "storagePoolUri", poolURIs...)
	return inuse.AnyOf(oneview.User.Attaches, volumeURIs...), err
}

// zonedBy is the rule for a SAN manager: the profiles with volumes, and a connection to one of its SANs.
func zonedBy(ctx context.Context, s inuse.Survey, manager string) (inuse.Test, error) {
	sans, err := s.Referring(ctx, managedSANs, "deviceManagerUri", manager)
	if err != nil {
		return nil, err
	}
	var networks []string
	for _, kind := range []client.Kind{network.FibreChannel, network.FCoE} {
		uris, err := s.Referring(ctx, kind, "managedSanUri", sans...)
		if err != nil {
			return nil, err
		}
		networks = append(networks, uris...)
	}
	return func(user oneview.User) bool { return len(user.Attachments) > 0 && user.Connects(networks...) }, nil
}
