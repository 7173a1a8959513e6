package firmware

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

func baselineDataSource() func() datasource.DataSource {
	d := customPack()
	d.NameIn, d.ID = nil, nil
	d.Derive = func(_ context.Context, reading *lifecycle.Reading[packModel]) error {
		reading.Live.ID = types.StringValue(reading.Live.Name.ValueString() + reading.Known.Version.ValueString())
		return reading.Live.read(reading.Doc)
	}
	factory := lifecycle.NewDataSource(d, lifecycle.Differences{
		Description: "Looks up a service pack, a custom service pack or a hotfix.",
		Drop:        []string{"custom_baseline_name", "baseline_uri", "hotfix_uris", "force", "initial_scope_uris"},
		Arguments:   []string{"version"},
		Attributes: attrs.Map{
			"id":      attrs.ReadOnlyString("The name, followed by `version` as it was given."),
			"version": attrs.String("Version of the bundle. It is needed if the appliance has several of that name."),
		},
	})
	d.Lookup = findBaseline // Set any earlier, it would make the name optional.
	return factory
}

func findBaseline(ctx context.Context, c *client.Client, config *packModel) (jsondoc.Object, error) {
	name, version := config.Name.ValueString(), strings.TrimSpace(config.Version.ValueString())
	var releases []jsondoc.Object
	var err error
	if _, isURI := baselines.URI(name); !isURI {
		releases, err = c.Named(ctx, baselines, name)
	}
	if err == nil && len(releases) == 0 {
		releases = []jsondoc.Object{nil}
		releases[0], err = c.FindShared(ctx, baselines, name)
	}
	if err != nil {
		return nil, &lifecycle.ArgumentError{Argument: "name", Err: err}
	}
	fitting := releases
	if version != "" {
		fitting = withVersion(releases, version)
	}
	if len(fitting) == 1 {
		return fitting[0], nil
	}
	problem, choices := "more than one fits. Give the version or the URI of one of these", make([]string, len(releases))
	if len(fitting) == 0 {
		problem = fmt.Sprintf("the appliance does not have version %q of it. It has", version)
	}
	for i, release := range releases {
		choices[i] = fmt.Sprintf("%q (%s)", release.String("version"), release.String("uri"))
	}
	return nil, &lifecycle.ArgumentError{Argument: "version", Err: fmt.Errorf("%s:\n\n%s", problem, lifecycle.Bullets(choices))}
}
