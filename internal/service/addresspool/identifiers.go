package addresspool

import (
	"context"
	"net/http"
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

type idPoolModel struct {
	lifecycle.Base
	PoolType  types.String `tfsdk:"pool_type"       ov:"poolType,fixed"`
	Enabled   types.Bool   `tfsdk:"enabled"         ov:"enabled"`
	RangeURIs types.Set    `tfsdk:"range_uris"      ov:"rangeUris,readonly,volatile"`
	Total     types.Int64  `tfsdk:"total_count"     ov:"totalCount,readonly,volatile"`
	Free      types.Int64  `tfsdk:"free_count"      ov:"freeCount,readonly,volatile"`
	Allocated types.Int64  `tfsdk:"allocated_count" ov:"allocatedCount,readonly,volatile"`
}

func idPool() lifecycle.Resource[*idPoolModel] {
	return lifecycle.Resource[*idPoolModel]{
		Name: "id_pool", Kind: oneview.IDPools,
		Store: lifecycle.Store[*idPoolModel]{Adopt: adoptIDPool, Update: switchIDPool},
		Schema: schema.Schema{
			MarkdownDescription: "The pool from which profiles get virtual MAC addresses, WWNs or serial numbers. " +
				"The appliance has one of each. A create adopts it, and a destroy lets it go and leaves it as it is.",
			Attributes: attrs.Map{
				"pool_type":       attrs.Required(attrs.Choice("Which pool: that of MAC addresses, WWNs or serial numbers.", "VMAC", "VWWN", "VSN")),
				"enabled":         attrs.Bool("Whether identifiers are given out from it. Profiles keep those that they have."),
				"range_uris":      attrs.SetOf(attrs.ReadOnlyString("URIs of its ranges.")),
				"total_count":     attrs.ReadOnlyInt("Number of identifiers."),
				"free_count":      attrs.ReadOnlyInt("Number of identifiers that are free."),
				"allocated_count": attrs.ReadOnlyInt("Number of identifiers that have been given out."),
			},
		},
	}
}

func adoptIDPool(_ context.Context, in lifecycle.Input[*idPoolModel]) (string, error) {
	if in.Plan.PoolType.IsUnknown() {
		return "", lifecycle.ErrNotKnownYet
	}
	return oneview.IDPools.MemberURI(strings.ToLower(in.Plan.PoolType.ValueString())), nil
}

// switchIDPool sends what oneview-python's example does.
func switchIDPool(ctx context.Context, in lifecycle.Input[*idPoolModel], req lifecycle.Request) error {
	req.Doc = jsondoc.Object{"type": "Pool", "enabled": req.Doc["enabled"], "rangeUris": req.Doc["rangeUris"]}
	return in.Put(ctx, req)
}

type idRangeInput = lifecycle.Input[*idRangeModel]

type idRangeModel struct {
	lifecycle.Base
	Start     types.String `tfsdk:"start_address"      ov:"startAddress,fixed"`
	End       types.String `tfsdk:"end_address"        ov:"endAddress,fixed"`
	Enabled   types.Bool   `tfsdk:"enabled"            ov:"enabled"`
	Origin    types.String `tfsdk:"range_category"     ov:"rangeCategory,readonly"`
	Total     types.Int64  `tfsdk:"total_count"        ov:"totalCount,readonly"`
	Free      types.Int64  `tfsdk:"free_id_count"      ov:"freeIdCount,readonly,volatile"`
	Allocated types.Int64  `tfsdk:"allocated_id_count" ov:"allocatedIdCount,readonly,volatile"`
}

func idRange() lifecycle.Resource[*idRangeModel] {
	return lifecycle.Resource[*idRangeModel]{
		Name: "id_range", Kind: oneview.IDRanges, Validate: validateIDRange,
		Build: lifecycle.Build[*idRangeModel]{
			Complete: lifecycle.Needs[*idRangeModel](jsondoc.Object{"rangeCategory": "Custom"}),
		},
		Store: lifecycle.Store[*idRangeModel]{Create: postIDRange, Update: switchIDRange},
		Schema: schema.Schema{
			MarkdownDescription: "A range of 128 to 1,048,576 virtual MAC addresses, WWNs or serial numbers. " +
				"The form of its addresses chooses the pool. The appliance refuses to delete a range that is in use. " +
				"To have new profiles use only yours, import the range that the appliance generated and disable it.",
			Attributes: attrs.Map{
				"start_address":      identifier("First identifier, such as `12:22:33:44:00:00`, `10:00:12:22:33:44:00:00` or `VCU0000000`."),
				"end_address":        identifier("Last identifier."),
				"enabled":            attrs.Bool("Whether identifiers are given out from it. Default: `true`."),
				"range_category":     attrs.ReadOnlyString("Whether a user or the appliance made it."),
				"total_count":        attrs.ReadOnlyInt("Number of identifiers."),
				"free_id_count":      attrs.ReadOnlyInt("Number of identifiers that are free."),
				"allocated_id_count": attrs.ReadOnlyInt("Number of identifiers that have been given out."),
			},
		},
	}
}

func identifier(description string) schema.StringAttribute {
	return attrs.Required(attrs.Spelt(description+" Changing it replaces the range.", spellIdentifier, strings.EqualFold))
}

func spellIdentifier(typed string) string {
	return strings.ToUpper(strings.ReplaceAll(strings.TrimSpace(typed), "-", ":"))
}

var identifierForms = map[string]*regexp.Regexp{
	oneview.MACPool:    regexp.MustCompile(`^[0-9A-F]{2}(:[0-9A-F]{2}){5}$`),
	oneview.WWNPool:    regexp.MustCompile(`^[0-9A-F]{2}(:[0-9A-F]{2}){7}$`),
	oneview.SerialPool: regexp.MustCompile(`^[0-9A-Z]{10}$`),
}

// poolOf returns the URI of the pool that has identifiers of this form, or "".
func poolOf(identifier types.String) string {
	for pool, form := range identifierForms {
		if form.MatchString(spellIdentifier(identifier.ValueString())) {
			return pool
		}
	}
	return ""
}

func validateIDRange(config *idRangeModel, diags *diag.Diagnostics) {
	if !mapper.Known(config.Start) || !mapper.Known(config.End) {
		return
	}
	const summary = "Invalid range"
	switch pool := poolOf(config.Start); {
	case pool == "":
		diags.AddAttributeError(path.Root("start_address"), summary,
			"start_address is not a MAC address, a WWN or a serial number of ten letters and digits.")
	case pool != poolOf(config.End):
		diags.AddAttributeError(path.Root("end_address"), summary, "end_address must have the same form as start_address.")
	case spellIdentifier(config.End.ValueString()) < spellIdentifier(config.Start.ValueString()):
		diags.AddAttributeError(path.Root("end_address"), summary, "end_address comes before start_address.")
	}
}

func postIDRange(ctx context.Context, in idRangeInput, req lifecycle.Request) (client.Result, error) {
	ranges := poolOf(in.Plan.Start) + oneview.RangesPart
	return in.Submit(ctx, client.Request{Method: http.MethodPost, URI: ranges, Body: req.Doc})
}

func switchIDRange(ctx context.Context, in idRangeInput, req lifecycle.Request) error {
	req.Doc = jsondoc.Object{"type": "Range", "enabled": req.Doc["enabled"]}
	return in.Put(ctx, req)
}
