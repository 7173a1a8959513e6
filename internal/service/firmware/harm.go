package firmware

import (
	"context"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
)

// installedBy is the rule for a bundle.
func installedBy(_ context.Context, _ inuse.Survey, bundle string) (inuse.Test, error) {
	return inuse.AnyOf(oneview.User.Installs, bundle), nil
}

// installsFrom is the rule for a repository: the profiles with a bundle that no other repository has.
func installsFrom(ctx context.Context, s inuse.Survey, repository string) (inuse.Test, error) {
	type stocked struct {
		URI       string         `ov:"uri"`
		Locations jsondoc.Object `ov:"locations"`
	}
	bundles, err := inuse.List[stocked](ctx, s, baselines)
	var uris []string
	for _, bundle := range bundles {
		if _, here := bundle.Locations[repository]; here && len(bundle.Locations) == 1 {
			uris = append(uris, bundle.URI)
		}
	}
	return inuse.AnyOf(oneview.User.Installs, uris...), err
}
