package enclosure

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/interconnect"
	"terraform-provider-oneview/internal/service/inuse"
)

type logicalModel struct {
	lifecycle.Base
	interconnect.Following
	environment
	GroupURI         types.String `tfsdk:"enclosure_group_uri"       ov:"enclosureGroupUri"`
	Frames           types.List   `tfsdk:"enclosure_uris"            ov:"enclosureUris"`
	IPAddressingMode types.String `tfsdk:"ip_addressing_mode"        ov:"ipAddressingMode"`
	Interconnects    types.Set    `tfsdk:"logical_interconnect_uris" ov:"logicalInterconnectUris,follows=enclosure_uris|group_revision|update_type|consistent"`
	ScalingState     types.String `tfsdk:"scaling_state"             ov:"scalingState,volatile"`
	DeleteFailed     types.Bool   `tfsdk:"delete_failed"             ov:"deleteFailed"`

	Firmware   mapper.Block[firmware]           `tfsdk:"firmware"                    ov:"firmware"`
	Ranges     mapper.Blocks[addressRange]      `tfsdk:"ipv4_range"                  ov:"ipv4Ranges,readonly"`
	Deployment mapper.Block[deploymentSettings] `tfsdk:"deployment_manager_settings" ov:"deploymentManagerSettings,readonly"`
}

type logicalInput = lifecycle.Input[*logicalModel]

func logicalEnclosure() lifecycle.Resource[*logicalModel] {
	return lifecycle.Resource[*logicalModel]{
		Name: "logical_enclosure", Kind: oneview.LogicalEnclosures, Schema: logicalSchema(),
		Timeout: interconnect.UpdateTimeout, Validate: validateLogical, Compare: compareLogical, Read: readLogical,
		Build: lifecycle.Build[*logicalModel]{Complete: completeLogical, Review: reviewLogical},
		Harm: lifecycle.Harm[*logicalModel]{
			OfDestroy: logicalRemoval, OfWrite: logicalImpact,
			Parts: func(doc jsondoc.Object) []string { return doc.Strings("logicalInterconnectUris") },
		},
		Orders: logicalOrders, Remedies: interconnect.WhileBusy[*logicalModel](),
	}
}

func logicalSchema() schema.Schema {
	frames := attrs.ListOf(attrs.URI("URIs of its frames, as many as the group has. They are sent in the order in which they are cabled. "+
		"Adding frames at the end, together with a group for that many, grows it in place. Any other change replaces it.", oneview.Enclosures.Collection))
	frames.Required, frames.Optional, frames.Computed = true, false, false
	frames.Validators = append(frames.Validators, listvalidator.SizeAtLeast(1), listvalidator.UniqueValues())
	updateType := attrs.Choice("A one-off order to update it from its group, carried out when this value is set.", interconnect.UpdateByGroup)
	return schema.Schema{
		MarkdownDescription: "A logical enclosure: one or more frames, configured as an enclosure group says. Creating it makes their logical interconnects, " +
			"and lets their servers take profiles. It is not destroyed or replaced while a profile is assigned to one of its servers.",
		Attributes: attrs.Join(lifecycle.Metadata("etag", "state", "status", "scopes_uri", "initial_scope_uris"),
			environmentAttributes(), interconnect.FollowingAttributes(updateType), attrs.Map{
				"name":                      attrs.Name("Name, unique on the appliance. Renaming keeps the URI."),
				"type":                      attrs.ReadOnlyString("Version of the object's JSON form."),
				"enclosure_group_uri":       attrs.Required(attrs.URI("URI of its enclosure group. Changing it replaces the logical enclosure, unless that grows.", oneview.EnclosureGroups.Collection)),
				"enclosure_uris":            frames,
				"ip_addressing_mode":        attrs.IgnoredString("Where the management IPv4 addresses come from, which its group decides."),
				"logical_interconnect_uris": attrs.SetOf(attrs.ReadOnlyString("URIs of its logical interconnects, the SAS ones included.")),
				"scaling_state":             attrs.ReadOnlyString("Whether it is growing, or else `NotScaling`."),
				"delete_failed":             attrs.ReadOnlyBool("Whether an attempt to delete it has failed."),
			}),
		Blocks: attrs.Blocks{
			"firmware": firmwareBlock(), "ipv4_range": addressRangeBlock(),
			"deployment_manager_settings": deploymentBlock(),
		},
	}
}

func logicalDifferences() lookup.Differences {
	return lookup.Differences{
		Description: "Looks up a logical enclosure: one or more frames, configured as an enclosure group says.",
		Drop:        append([]string{"firmware.firmware_update_on"}, interconnect.FollowingArguments...),
		Ignored:     []string{"enclosure_group_uri", "enclosure_uris", "initial_scope_uris"},
	}
}

func validateLogical(config *logicalModel, diags *diag.Diagnostics) {
	config.Validate(map[string]bool{
		"power_mode": !config.PowerMode.IsNull(), "ambient_temperature_mode": !config.Temperature.IsNull(),
	}, diags)
}

func (m *logicalModel) frameURIs() []string {
	uris := mapper.Strings(m.Frames)
	for i := range uris {
		uris[i], _ = attrs.CleanURI(uris[i], oneview.Enclosures.Collection)
	}
	return uris
}

func sameMembers(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// compareLogical ignores a value that the last reply lacked: a gap must never replace it.
func compareLogical(config, prior *logicalModel) (_ *logicalModel, replace []string) {
	config.Following = config.Planned(prior.Following)
	had, wanted := prior.frameURIs(), config.frameURIs()
	longer := len(config.Frames.Elements()) > len(had)
	switch {
	case len(had) == 0:
	case config.Frames.IsUnknown(), longer && !mapper.Known(config.Frames):
		// It may turn out to grow, and then it takes another group in place.
		return config, nil
	case longer && sameMembers(had, wanted[:min(len(had), len(wanted))]):
		return config, nil
	case mapper.Known(config.Frames) && sameMembers(had, wanted):
		// The cabling decides the order, so another one is no change.
		config.Frames = prior.Frames
	default:
		replace = append(replace, "enclosure_uris")
	}
	before, _ := oneview.EnclosureGroups.URI(prior.GroupURI.ValueString())
	if after, _ := oneview.EnclosureGroups.URI(config.GroupURI.ValueString()); before != "" && after != before {
		replace = append(replace, "enclosure_group_uri")
	}
	return config, replace
}

func readLogical(_ context.Context, in lifecycle.Reading[*logicalModel], live *logicalModel) (*logicalModel, error) {
	live.Consistent = interconnect.Consistency(in.Doc)
	if mapper.Known(in.Known.Frames) && sameMembers(in.Known.frameURIs(), live.frameURIs()) {
		live.Frames = in.Known.Frames
	}
	for i, doc := range in.Doc.Objects("ipv4Ranges") {
		live.Ranges.Items[i].DNSServers = mapper.StringOrNull(strings.Join(doc.Strings("dnsServers"), ","))
	}
	if isDataSource := in.Known.URI.IsNull(); isDataSource && len(live.Firmware.Items) > 0 {
		live.Firmware.Items[0].readOptions(in.Doc.Object("firmware"))
	}
	return live, nil
}

func completeLogical(ctx context.Context, in logicalInput, req lifecycle.Request) (lifecycle.Request, error) {
	doc := req.Doc
	// Firmware is never part of a PUT.
	delete(doc, "firmware")
	if req.Base["firmware"] != nil {
		doc["firmware"] = req.Base["firmware"]
	}
	switch had, wanted := req.Base.Strings("enclosureUris"), doc.Strings("enclosureUris"); {
	case in.Creating():
		// A create takes neither.
		req.Partial = doc["powerMode"] != nil || doc["ambientTemperatureMode"] != nil
		delete(doc, "powerMode")
		delete(doc, "ambientTemperatureMode")
		in.Declared.Firmware.Get().addToCreate(doc)
		return req, orderFrames(ctx, in.Call, doc, nil)
	case sameMembers(had, wanted):
		doc["enclosureUris"] = req.Base["enclosureUris"]
	case len(wanted) > len(had) && !in.Planning:
		if err := orderFrames(ctx, in.Call, doc, had); err != nil {
			return req, err
		}
		return req, interconnect.CheckJBODsStay(ctx, in.Client, doc)
	}
	return req, nil
}

// orderFrames keeps the frames that it had in their order, and puts the others in that of their link topology.
func orderFrames(ctx context.Context, call lifecycle.Call, doc jsondoc.Object, had []string) error {
	if call.Planning {
		return nil
	}
	added := impact.Without(doc.Strings("enclosureUris"), had)
	if len(added) > 1 {
		topologies, err := inuse.List[oneview.LinkTopology](ctx, inuse.Survey{Call: call}, oneview.LinkTopologies)
		if err != nil {
			return err
		}
		for _, topology := range topologies {
			if ordered, hasAll := topology.Order(added); hasAll {
				added = ordered
			}
		}
	}
	doc["enclosureUris"] = jsondoc.Strings(slices.Concat(had, added))
	return nil
}

func reviewLogical(ctx context.Context, in logicalInput, req lifecycle.Request, _ *diag.Diagnostics) error {
	if planned := in.Plan.Firmware.Get(); req.Gives(firmwareOrder) {
		in.Warn("firmware will be installed", fmt.Sprintf("The apply installs %s on %s, in the mode %s.",
			planned.baseline(), planned.target(), planned.mode()))
	}
	return in.Plan.WarnOfUpdate(ctx, in.Change, req)
}

// logicalOrders come first, so that state still asks for one that fails.
func logicalOrders(_ context.Context, in logicalInput, _ lifecycle.Request) ([]lifecycle.Order, error) {
	if in.Prior == nil {
		return nil, nil
	}
	return append(in.Plan.Orders(in.Change, in.Prior.Following), firmwareOrders(in)...), nil
}

func logicalRemoval(ctx context.Context, in logicalInput) (impact.Impact, error) {
	enclosure, err := jsondoc.View[oneview.LogicalEnclosure](in.Before)
	if err != nil {
		return nil, err
	}
	users, err := inuse.For(in.Change).Users(ctx)
	return impact.Dependents(users, func(user oneview.User) bool { return user.In(enclosure.Frames...) }, ""), err
}

// logicalImpact judges the write with its orders: another group takes the place of the update from the old one.
func logicalImpact(ctx context.Context, in logicalInput, req lifecycle.Request) (harm impact.Impact, err error) {
	switch {
	case in.Prior == nil:
		return nil, nil
	case req.Doc.String("enclosureGroupUri") != in.Before.String("enclosureGroupUri"):
		harm, err = interconnect.RegroupImpact(ctx, inuse.For(in.Change), in.Before, req.Doc)
	case req.Gives(interconnect.UpdateOrder):
		harm, err = interconnect.UpdateImpact(ctx, inuse.For(in.Change), in.Before)
	}
	if err != nil {
		return nil, err
	}
	installation, err := firmwareImpact(ctx, in, req)
	return append(harm, installation...), err
}
