package addresspool

import (
	"context"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

const rangeType = "Range"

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

func poolOfRange(m *rangeModel) *pool { return &m.pool }

func addressRange() *lifecycle.Definition[rangeModel] {
	return &lifecycle.Definition[rangeModel]{
		Name: "ipv4_range", Kind: ranges, ID: client.LastPart, Twins: rangesAtSameStart, Lookup: findRange,
		WireType: func(int) string { return rangeType },
		Complete: withholdEnabled, Send: sendRange, Apply: applyRange, OneOffs: oneOffs(poolOfRange),
		Schema: schema.Schema{
			MarkdownDescription: "A range of addresses in an IPv4 subnet, from which OneView numbers iLOs, interconnects and connections.",
			Attributes: attrs.Join(poolAttributes(attrs.ReadOnlyString), attrs.Map{
				"name":                   attrs.Trimmed("Name of the range."),
				"subnet_uri":             attrs.URI("URI of the subnet. A new range needs it. Changing it replaces the range.", subnets.Collection),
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
func withholdEnabled(_ context.Context, change *lifecycle.Change[rangeModel]) error {
	if change.Creating() {
		delete(change.Doc, "enabled")
	}
	return nil
}

// sendRange edits the range and then enables or disables it: one request can do only one of the two.
func sendRange(ctx context.Context, change *lifecycle.Change[rangeModel]) (err error) {
	current, edited, enabled := change.Before, change.Doc.Clone(), change.Doc["enabled"]
	if delete(edited, "enabled"); current["enabled"] != nil {
		edited["enabled"] = current["enabled"]
	}
	if enabled == nil || enabled == current["enabled"] {
		return change.Put(ctx, change.Doc)
	}
	if !edited.Equal(current) {
		if err := change.Put(ctx, edited); err != nil {
			return err
		}
		if current, err = change.Client.Get(ctx, change.URI); err != nil {
			return err
		}
	}
	return change.Write(ctx, client.Request{
		Method: http.MethodPut, URI: change.URI, ETag: current.String("eTag"), Body: jsondoc.Object{"type": rangeType, "enabled": enabled},
	})
}

func applyRange(ctx context.Context, change *lifecycle.Change[rangeModel], write lifecycle.Step) error {
	return giveOrders(ctx, change, poolOfRange, func(ctx context.Context) error {
		if err := write(ctx); err != nil || change.Prior != nil || !mapper.Known(change.Declared.Enabled) {
			return err
		}
		return write(ctx)
	})
}

func rangeDataSource() lifecycle.Differences {
	return lifecycle.Differences{
		Description: "Looks up an IPv4 range by `id` or `name`.",
		Drop:        orderArguments,
		Arguments:   []string{"id", "name"},
		Attributes:  attrs.Map{"id": attrs.String("Last part of the range's URI, or all of it. It wins over `name`.")},
	}
}
