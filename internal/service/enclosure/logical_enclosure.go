package enclosure

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/service/interconnect"
)

const framesCollection = "/rest/enclosures"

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

type logicalChange = lifecycle.Change[logicalModel]

func logicalEnclosure() *lifecycle.Definition[logicalModel] {
	return &lifecycle.Definition[logicalModel]{
		Name: "logical_enclosure", Kind: interconnect.LogicalEnclosures, Schema: logicalSchema(), Timeout: interconnect.UpdateTimeout,
		OneOffs:  interconnect.UpdateOrder(func(m *logicalModel) *interconnect.Following { return &m.Following }),
		Validate: validateLogical, Compare: compareLogical, Derive: deriveLogical,
		Harm:     lifecycle.Harm[logicalModel]{OfDestroy: logicalRemoval, OfWrite: logicalImpact},
		Complete: completeLogical, Review: reviewLogical, Apply: applyLogical,
		Destroy: func(ctx context.Context, _ *logicalChange, remove lifecycle.Step) error {
			return interconnect.WhenIdle(ctx, remove)
		},
	}
}

func logicalSchema() schema.Schema {
	frames := attrs.ListOf(attrs.URI("URIs of its frames, as many as the group has and in its order. "+
		"Adding frames at the end, together with a group for that many, grows it in place. Any other change replaces it.", framesCollection))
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
				"enclosure_group_uri":       attrs.Required(attrs.URI("URI of its enclosure group. Changing it replaces the logical enclosure, unless that grows.", Groups.Collection)),
				"enclosure_uris":            frames,
				"ip_addressing_mode":        attrs.IgnoredString("Where the management IPv4 addresses come from, which its group decides."),
				"logical_interconnect_uris": attrs.SetOf(attrs.ReadOnlyString("URIs of its logical interconnects, the SAS ones included.")),
				"scaling_state":             attrs.ReadOnlyString("Whether it is growing, or else `NotScaling`."),
				"delete_failed":             attrs.ReadOnlyBool("Whether an attempt to delete it has failed."),
			}),
		Blocks: attrs.Blocks{"firmware": firmwareBlock(), "ipv4_range": addressRangeBlock(), "deployment_manager_settings": deploymentBlock()},
	}
}

func logicalDifferences() lifecycle.Differences {
	return lifecycle.Differences{
		Description: "Looks up a logical enclosure: one or more frames, configured as an enclosure group says.",
		Drop:        append([]string{"firmware.firmware_update_on"}, interconnect.FollowingArguments...),
		Ignored:     []string{"enclosure_group_uri", "enclosure_uris", "initial_scope_uris"},
	}
}

func (m *logicalModel) ownSettings() (names []string) {
	if !m.PowerMode.IsNull() {
		names = append(names, "power_mode")
	}
	if !m.Temperature.IsNull() {
		names = append(names, "ambient_temperature_mode")
	}
	return names
}

func validateLogical(config *logicalModel, diags *diag.Diagnostics) {
	config.Following.Validate(config.ownSettings(), diags)
}

func (m *logicalModel) frameURIs() []string {
	uris := mapper.Strings(m.Frames)
	for i := range uris {
		uris[i], _ = attrs.CleanURI(uris[i], framesCollection)
	}
	return uris
}

func sameMembers(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// compareLogical ignores a value that the last reply lacked: a gap must never replace it.
func compareLogical(config, prior *logicalModel) (replace []string) {
	config.Following.Compare(&prior.Following)
	had, wanted := prior.frameURIs(), config.frameURIs()
	switch {
	case len(had) == 0:
	case config.Frames.IsUnknown(), !mapper.Known(config.Frames) && len(config.Frames.Elements()) > len(had):
		// It may turn out to grow, and then it takes another group in place.
		return nil
	case len(config.Frames.Elements()) > len(had) && sameMembers(had, wanted[:min(len(had), len(wanted))]):
		return nil
	case mapper.Known(config.Frames) && sameMembers(had, wanted):
		// The cabling decides the order, so another one is no change.
		config.Frames = prior.Frames
	default:
		replace = append(replace, "enclosure_uris")
	}
	before, _ := Groups.URI(prior.GroupURI.ValueString())
	if after, _ := Groups.URI(config.GroupURI.ValueString()); before != "" && after != before {
		replace = append(replace, "enclosure_group_uri")
	}
	return replace
}

func deriveLogical(_ context.Context, r *lifecycle.Reading[logicalModel]) error {
	r.Live.Consistent = interconnect.Consistency(r.Doc)
	if mapper.Known(r.Known.Frames) && sameMembers(r.Known.frameURIs(), r.Live.frameURIs()) {
		r.Live.Frames = r.Known.Frames
	}
	for i, doc := range r.Doc.Objects("ipv4Ranges") {
		r.Live.Ranges.Items[i].DNSServers = mapper.StringOrNull(strings.Join(doc.Strings("dnsServers"), ","))
	}
	if isResource := !r.Known.URI.IsNull(); !isResource && len(r.Live.Firmware.Items) > 0 {
		r.Live.Firmware.Items[0].readOptions(r.Doc.Object("firmware"))
	}
	return nil
}

func completeLogical(ctx context.Context, change *logicalChange) error {
	doc := change.Doc
	// Firmware is never part of a PUT.
	if delete(doc, "firmware"); change.Base["firmware"] != nil {
		doc["firmware"] = change.Base["firmware"]
	}
	if sameMembers(doc.Strings("enclosureUris"), change.Base.Strings("enclosureUris")) && !change.Creating() {
		doc["enclosureUris"] = change.Base["enclosureUris"]
	}
	if change.Creating() {
		// A create takes neither. An update follows it.
		delete(doc, "powerMode")
		delete(doc, "ambientTemperatureMode")
		change.Declared.Firmware.Get().addToCreate(doc)
	} else if grows := len(doc.Strings("enclosureUris")) > len(change.Base.Strings("enclosureUris")); grows && !change.Planning() {
		return interconnect.CheckJBODsStay(ctx, change.Client, doc)
	}
	return nil
}

func reviewLogical(ctx context.Context, change *logicalChange, _ *diag.Diagnostics) error {
	if change.Prior == nil {
		return nil
	}
	warnOfFirmware(change)
	return change.Plan.WarnOfUpdate(ctx, change.Reporter, change.Client, change.Prior.Following, change.Before)
}

// applyLogical gives the orders first, so that state still asks for one that fails.
func applyLogical(ctx context.Context, change *logicalChange, write lifecycle.Step) error {
	if change.Prior == nil {
		if err := write(ctx); err != nil || len(change.Declared.ownSettings()) == 0 {
			return err
		}
		return write(ctx)
	}
	if err := change.PassGate(ctx); err != nil {
		return err
	}
	if change.Plan.Due(change.Prior.Following) {
		if _, err := interconnect.UpdateFromGroup(ctx, change.Reporter, change.Client, change.URI); err != nil {
			return err
		}
	}
	if err := installFirmware(ctx, change); err != nil {
		return err
	}
	return interconnect.WhenIdle(ctx, write)
}
