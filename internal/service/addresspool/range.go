package addresspool

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

type rangeInput = lifecycle.Input[*rangeModel]

type rangeModel struct {
	pool
	SubnetURI types.String `tfsdk:"subnet_uri" ov:"subnetUri,fixed"`
	Enabled   types.Bool   `tfsdk:"enabled"    ov:"enabled"`

	Start        types.String `tfsdk:"start_address"          ov:"startAddress,readonly,follows=start_stop_fragments"`
	End          types.String `tfsdk:"end_address"            ov:"endAddress,readonly,follows=start_stop_fragments"`
	Total        types.Int64  `tfsdk:"total_count"            ov:"totalCount,readonly,follows=start_stop_fragments"`
	Free         types.Int64  `tfsdk:"free_id_count"          ov:"freeIdCount,readonly,volatile"`
	Allocated    types.Int64  `tfsdk:"allocated_id_count"     ov:"allocatedIdCount,readonly,volatile"`
	Reserved     types.Int64  `tfsdk:"reserved_id_count"      ov:"reservedIdCount,readonly,volatile"`
	IsDefault    types.Bool   `tfsdk:"default_range"          ov:"defaultRange,readonly"`
	Prefix       types.String `tfsdk:"prefix"                 ov:"prefix,readonly"`
	Origin       types.String `tfsdk:"range_category"         ov:"rangeCategory,readonly"`
	AllocatedURI types.String `tfsdk:"allocated_fragment_uri" ov:"allocatedFragmentUri,readonly"`
	FreeURI      types.String `tfsdk:"free_fragment_uri"      ov:"freeFragmentUri,readonly"`

	Fragments mapper.Blocks[fragment] `tfsdk:"start_stop_fragments" ov:"startStopFragments"`
}

type fragment struct {
	Start types.String `tfsdk:"start_address" ov:"startAddress,key"`
	End   types.String `tfsdk:"end_address"   ov:"endAddress"`
	Type  types.String `tfsdk:"fragment_type" ov:"fragmentType,readonly"`
}

func addressRange() lifecycle.Resource[*rangeModel] {
	return lifecycle.Resource[*rangeModel]{
		Name: "ipv4_range", Kind: oneview.IPv4Ranges, Orders: poolOrders[*rangeModel],
		Identity: lifecycle.Identity[*rangeModel]{ID: client.LastPart, Existing: rangesAtSameStart},
		Build:    lifecycle.Build[*rangeModel]{Complete: withholdEnabled},
		Store:    lifecycle.Store[*rangeModel]{Update: updateRange},
		Schema: schema.Schema{
			MarkdownDescription: "A range of addresses in an IPv4 subnet, from which OneView numbers iLOs, interconnects and connections.",
			Attributes: attrs.Join(poolAttributes(attrs.ReadOnlyString), attrs.Map{
				"name":                   attrs.Trimmed("Name of the range."),
				"subnet_uri":             attrs.URI("URI of the subnet. A new range needs it. Changing it replaces the range.", oneview.IPv4Subnets.Collection),
				"enabled":                attrs.Bool("Whether addresses are given out from it. Default: `true`."),
				"start_address":          attrs.ReadOnlyString("First address."),
				"end_address":            attrs.ReadOnlyString("Last address."),
				"total_count":            attrs.ReadOnlyInt("Number of addresses."),
				"free_id_count":          attrs.ReadOnlyInt("Number of addresses that are free."),
				"allocated_id_count":     attrs.ReadOnlyInt("Number of addresses that have been given out."),
				"reserved_id_count":      attrs.ReadOnlyInt("Number of addresses that are reserved."),
				"default_range":          attrs.ReadOnlyBool("Whether it is the pool's default range."),
				"prefix":                 attrs.ReadOnlyString("Prefix of its identifiers, if it has one."),
				"range_category":         attrs.ReadOnlyString("Whether a user or the appliance made it."),
				"allocated_fragment_uri": attrs.ReadOnlyString("URI that lists the addresses that have been given out."),
				"free_fragment_uri":      attrs.ReadOnlyString("URI that lists the free addresses."),
			}),
			Blocks: attrs.Join(usersBlock(), attrs.Blocks{
				"start_stop_fragments": attrs.Set("A run of addresses. It is known by `start_address`. A new range needs at least one.", attrs.Map{
					"start_address": attrs.Trimmed("First address of the run."),
					"end_address":   attrs.Trimmed("Last address of the run."),
					"fragment_type": attrs.IgnoredString("Whether the run is free or allocated."),
				}, nil),
			}),
		},
	}
}

// withholdEnabled keeps enabled out of a create. A second write sets it.
func withholdEnabled(_ context.Context, in rangeInput, req lifecycle.Request) (lifecycle.Request, error) {
	if in.Creating() {
		delete(req.Doc, "enabled")
		req.Partial = mapper.Known(in.Declared.Enabled)
	}
	return req, nil
}

// updateRange edits the range and then enables or disables it: one request can do only one of the two.
func updateRange(ctx context.Context, in rangeInput, req lifecycle.Request) (err error) {
	current, enabled := in.Before, req.Doc["enabled"]
	if enabled == nil || enabled == current["enabled"] {
		return in.Put(ctx, req)
	}
	req.Doc = req.Doc.Clone()
	delete(req.Doc, "enabled")
	if current["enabled"] != nil {
		req.Doc["enabled"] = current["enabled"]
	}
	if !req.Doc.Equal(current) {
		if err := in.Put(ctx, req); err != nil {
			return err
		}
		if current, err = in.Client.Get(ctx, in.URI); err != nil {
			return err
		}
	}
	body := jsondoc.Object{"type": oneview.IPv4RangeType, "enabled": enabled}
	return in.Write(ctx, client.Request{Method: http.MethodPut, URI: in.URI, ETag: current.String("eTag"), Body: body})
}

func rangeDataSource() lookup.Differences {
	return lookup.Differences{
		Description: "Looks up an IPv4 range by `id` or `name`.",
		Drop:        orderArguments,
		Arguments:   []string{"id", "name"},
		Attributes:  attrs.Map{"id": attrs.String("Last part of the range's URI, or all of it. It wins over `name`.")},
	}
}

// rangesAtSameStart goes by address, since a range's name is optional.
func rangesAtSameStart(ctx context.Context, in rangeInput) ([]jsondoc.Object, error) {
	uri, ok := oneview.IPv4Subnets.URI(in.Plan.SubnetURI.ValueString())
	if !ok {
		return nil, &lifecycle.ArgumentError{Argument: "subnet_uri", Err: errors.New("a new range needs subnet_uri")}
	}
	parent, err := in.Client.Get(ctx, uri)
	if err != nil {
		return nil, fmt.Errorf("reading its subnet: %w", err)
	}
	planned := func(run jsondoc.Object) bool {
		return slices.ContainsFunc(in.Plan.Fragments.Items, func(f fragment) bool {
			return strings.TrimSpace(f.Start.ValueString()) == run.String("startAddress")
		})
	}
	siblings, err := oneview.RangesOf(ctx, in.Client, parent)
	return slices.DeleteFunc(siblings, func(doc jsondoc.Object) bool {
		return !slices.ContainsFunc(doc.Objects("startStopFragments"), planned)
	}), err
}

func findRange(ctx context.Context, c *client.Client, config *rangeModel) (jsondoc.Object, error) {
	return find(ctx, c, oneview.IPv4Ranges, config.ID, config.Name, "id or name")
}
