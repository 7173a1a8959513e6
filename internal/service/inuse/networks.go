package inuse

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

// Describe turns losses into harm. Asked says which of them the edit itself asks for.
func (s Survey) Describe(ctx context.Context, losses []impact.Loss, asked func(impact.Loss) bool) (harm impact.Impact) {
	names := map[string]string{}
	for _, loss := range losses {
		if _, named := names[loss.NetworkURI]; !named {
			network, _ := s.Run.Client.GetShared(ctx, loss.NetworkURI) // Its URI will do for a name.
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
func Foreign[M lifecycle.Model](change *lifecycle.Change[M], networks []string) []string {
	return slices.DeleteFunc(slices.Clone(networks), func(uri string) bool { return change.Had(impact.Network(uri)) })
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
func EditHarm[M lifecycle.Model](
	ctx context.Context, change *lifecycle.Change[M], losses []impact.Loss, gone []string, undecided bool,
) impact.Impact {
	foreign := Foreign(change, gone)
	harm := For(change).Describe(ctx, losses, func(loss impact.Loss) bool {
		return undecided || !slices.Contains(foreign, loss.NetworkURI)
	})
	if undecided {
		return harm.Because("unless a value that is not known yet keeps it")
	}
	return change.Run.ConsentByName(harm, change.Before,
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
