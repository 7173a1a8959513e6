package addresspool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

// The appliance has no list of ranges: each is reached through its subnet.
var ranges = client.Kind{
	Noun: "IPv4 range", Collection: "/rest/id-pools/ipv4/ranges", Gather: allRanges,
	Aliases: func(doc jsondoc.Object) []string { return []string{client.LastPart(doc)} },
}

func allRanges(ctx context.Context, c *client.Client) ([]jsondoc.Object, error) {
	all, err := c.Members(ctx, subnets)
	if err != nil {
		return nil, err
	}
	return rangesOf(ctx, c, all...)
}

func rangesOf(ctx context.Context, c *client.Client, parents ...jsondoc.Object) (found []jsondoc.Object, err error) {
	for _, parent := range parents {
		for _, uri := range parent.Strings("rangeUris") {
			switch doc, err := c.Get(ctx, uri); {
			case err == nil:
				found = append(found, doc)
			case !errors.Is(err, client.ErrNotFound):
				return nil, err
			}
		}
	}
	return found, nil
}

// rangesAtSameStart goes by address, since a range's name is optional.
func rangesAtSameStart(ctx context.Context, change *lifecycle.Change[rangeModel]) ([]jsondoc.Object, error) {
	uri, ok := subnets.URI(change.Plan.SubnetURI.ValueString())
	if !ok {
		return nil, &lifecycle.ArgumentError{Argument: "subnet_uri", Err: errors.New("a new range needs subnet_uri")}
	}
	parent, err := change.Client.Get(ctx, uri)
	if err != nil {
		return nil, fmt.Errorf("reading its subnet: %w", err)
	}
	planned := func(run jsondoc.Object) bool {
		return slices.ContainsFunc(change.Plan.Fragments.Items, func(f fragment) bool {
			return strings.TrimSpace(f.Start.ValueString()) == run.String("startAddress")
		})
	}
	siblings, err := rangesOf(ctx, change.Client, parent)
	return slices.DeleteFunc(siblings, func(doc jsondoc.Object) bool { return !slices.ContainsFunc(doc.Objects("startStopFragments"), planned) }), err
}

func findRange(ctx context.Context, c *client.Client, config *rangeModel) (jsondoc.Object, error) {
	switch id, name := config.ID.ValueString(), config.Name.ValueString(); {
	case id != "":
		return c.FindShared(ctx, ranges, ranges.MemberURI(id))
	case name != "":
		return c.FindShared(ctx, ranges, name)
	}
	return nil, errors.New("set id or name")
}
