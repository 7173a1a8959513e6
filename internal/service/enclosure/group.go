package enclosure

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/interconnect"
	"terraform-provider-oneview/internal/service/inuse"
)

const mappingBlock, mappingsKey = "interconnect_bay_mappings", "interconnectBayMappings"

type groupModel struct {
	lifecycle.Base
	environment
	Description        types.String `tfsdk:"description"                            ov:"description"`
	InterconnectGroups types.Set    `tfsdk:"associated_logical_interconnect_groups" ov:"associatedLogicalInterconnectGroups,follows=interconnect_bay_mappings"`
	EnclosureCount     types.Int64  `tfsdk:"enclosure_count"                        ov:"enclosureCount,fixed"`
	EnclosureTypeURI   types.String `tfsdk:"enclosure_type_uri"                     ov:"enclosureTypeUri,fixed"`
	BayMappingCount    types.Int64  `tfsdk:"interconnect_bay_mapping_count"         ov:"interconnectBayMappingCount,follows=interconnect_bay_mappings"`
	IPAddressingMode   types.String `tfsdk:"ip_addressing_mode"                     ov:"ipAddressingMode"`
	IPRangeURIs        types.Set    `tfsdk:"ip_range_uris"                          ov:"ipRangeUris,with=ip_addressing_mode:IpPool"`
	IPv6AddressingMode types.String `tfsdk:"ipv6_addressing_mode"                   ov:"ipv6AddressingMode"`
	IPv6RangeURIs      types.Set    `tfsdk:"ipv6_range_uris"                        ov:"ipv6RangeUris,with=ipv6_addressing_mode:IpPool"`
	PortMappingCount   types.Int64  `tfsdk:"port_mapping_count"                     ov:"portMappingCount,follows=port_mappings"`
	StackingMode       types.String `tfsdk:"stacking_mode"                          ov:"stackingMode"`

	BayMappings  mapper.Blocks[bayMapping]  `tfsdk:"interconnect_bay_mappings" ov:"interconnectBayMappings"`
	PortMappings mapper.Blocks[portMapping] `tfsdk:"port_mappings"             ov:"portMappings"`
}

type bayMapping struct {
	EnclosureIndex types.Int64  `tfsdk:"enclosure_index"                 ov:"enclosureIndex,qualifier,nonzero"`
	Bay            types.Int64  `tfsdk:"interconnect_bay"                ov:"interconnectBay,key,nonzero"`
	GroupName      types.String `tfsdk:"logical_interconnect_group_name" ov:"logicalInterconnectGroupUri"`
	GroupURI       types.String `tfsdk:"logical_interconnect_group_uri"  ov:"logicalInterconnectGroupUri,readonly,follows=logical_interconnect_group_name"`
}

type portMapping struct {
	MidplanePort types.Int64 `tfsdk:"mid_plane_port"   ov:"midplanePort,key,nonzero,assigned"`
	Bay          types.Int64 `tfsdk:"interconnect_bay" ov:"interconnectBay,assigned"`
}

type groupInput = lifecycle.Input[*groupModel]

func group() lifecycle.Resource[*groupModel] {
	return lifecycle.Resource[*groupModel]{
		Name: "enclosure_group", Kind: oneview.EnclosureGroups, Schema: groupSchema(), Read: dropEmptyBays,
		References: []lifecycle.Reference{
			{
				Argument: mappingBlock + ".logical_interconnect_group_name",
				Kinds:    []client.Kind{oneview.InterconnectGroups, oneview.SASInterconnectGroups},
			},
			// The legacy resource took the names of scopes where all others take URIs.
			{Argument: "initial_scope_uris", Kinds: []client.Kind{oneview.Scopes}, ShowURI: true},
		},
		Build: lifecycle.Build[*groupModel]{Complete: completeGroup, Review: reviewGroup},
		Harm:  lifecycle.Harm[*groupModel]{OfDestroy: groupRemoval, OfWrite: groupEdit},
	}
}

func groupSchema() schema.Schema {
	const replaces = " Changing it replaces the group."
	metadata := lifecycle.Metadata("category", "etag", "status", "scopes_uri")
	number := int64validator.AtLeast(1)
	return schema.Schema{
		MarkdownDescription: "An enclosure group: the model for a set of frames, which says what interconnects they have and where their addresses come from. " +
			"A change does not reach the logical enclosures that were made from it until they are updated from the group: see `follow_group` on `oneview_logical_enclosure`.",
		Attributes: attrs.Join(metadata, environmentAttributes(), attrs.Map{
			"name":                 attrs.Name("Name, unique on the appliance. Renaming keeps the URI."),
			"type":                 attrs.ReadOnlyString("Version of the object's JSON form."),
			"description":          attrs.String("Description of the group."),
			"enclosure_count":      attrs.Int("Number of frames. A new group gets `1`."+replaces, number),
			"enclosure_type_uri":   attrs.URI("URI of the frames' type, such as `/rest/enclosure-types/SY12000`."+replaces, "/rest/enclosure-types"),
			"ip_addressing_mode":   attrs.Enum("Where the management IPv4 addresses of iLOs and interconnects come from.", "DHCP", "External", "IpPool"),
			"ip_range_uris":        attrs.SetOf(attrs.URI("URIs of the IPv4 ranges that supply those addresses. `IpPool` needs at least one.", "/rest/id-pools/ipv4/ranges")),
			"ipv6_addressing_mode": attrs.Enum("Where the management IPv6 addresses come from.", "DHCP", "External", "IpPool"),
			"ipv6_range_uris":      attrs.SetOf(attrs.URI("URIs of the IPv6 ranges that supply those addresses.")),
			"stacking_mode":        attrs.Caseless("How the interconnects are stacked, such as `Enclosure`."),
			"initial_scope_uris": attrs.SetOf(attrs.Trimmed("URIs of the scopes that the group is in. Their names are taken too. " +
				"Despite the name it can change later; `[]` takes the group out of all scopes. A resource that never sets it does not read it.")),

			"associated_logical_interconnect_groups": attrs.SetOf(attrs.ReadOnlyString("URIs of the logical interconnect groups that it uses.")),
			"interconnect_bay_mapping_count":         attrs.ReadOnlyInt("Number of interconnect bay mappings."),
			"port_mapping_count":                     attrs.ReadOnlyInt("Number of port mappings."),
		}),
		Blocks: attrs.Blocks{
			mappingBlock: attrs.Set("The logical interconnect group of an interconnect bay. It is known by `enclosure_index` and `interconnect_bay`.", attrs.Map{
				"enclosure_index":                 attrs.Int("Number of the frame. Leave it out for a mapping that holds in every frame.", number),
				"interconnect_bay":                attrs.Int("Number of the bay.", number),
				"logical_interconnect_group_name": attrs.Trimmed("Name of the bay's logical interconnect group, SAS or not. Its URI is taken too."),
				"logical_interconnect_group_uri":  attrs.ReadOnlyString("URI of that group."),
			}, nil),
			"port_mappings": attrs.Set("The interconnect bay of a midplane port. OneView fills these in. It is known by `mid_plane_port`.", attrs.Map{
				"interconnect_bay": attrs.Count("Number of the bay."),
				"mid_plane_port":   attrs.Count("Number of the midplane port."),
			}, nil),
		},
	}
}

// isCoveredBy reports whether a declared mapping says what belongs in this one's bay.
func (m bayMapping) isCoveredBy(declared bayMapping) bool {
	own, frame := m.EnclosureIndex.ValueInt64(), declared.EnclosureIndex.ValueInt64()
	inFrame := own == frame || own == 0 || frame == 0
	return inFrame && m.Bay.Equal(declared.Bay) && !declared.GroupName.IsNull()
}

// dropEmptyBays leaves out of a resource the empty bays that the appliance may list, which nobody has to declare.
func dropEmptyBays(_ context.Context, in lifecycle.Reading[*groupModel], live *groupModel) (*groupModel, error) {
	isResource := !in.Known.URI.IsNull()
	live.BayMappings.Items = slices.DeleteFunc(live.BayMappings.Items, func(mapping bayMapping) bool {
		return isResource && mapping.GroupURI.ValueString() == "" &&
			!slices.ContainsFunc(in.Known.BayMappings.Items, mapping.isCoveredBy)
	})
	return live, nil
}

func completeGroup(_ context.Context, in groupInput, req lifecycle.Request) (lifecycle.Request, error) {
	doc := req.Doc
	if in.Creating() && doc["enclosureCount"] == nil {
		doc["enclosureCount"] = jsondoc.Int(1)
	}
	if in.Creating() && doc[mappingsKey] == nil {
		doc[mappingsKey] = jsondoc.Array{}
	}
	if count := len(doc.Objects(mappingsKey)); !in.Creating() && count != len(req.Base.Objects(mappingsKey)) {
		doc["interconnectBayMappingCount"] = jsondoc.Int(int64(count))
	}
	// A create takes none of these, so they follow it.
	for _, key := range []string{"description", "stackingMode", "enclosureTypeUri"} {
		if _, declared := doc[key]; declared && in.Creating() {
			req.Partial = true
			delete(doc, key)
		}
	}
	return req, nil
}

// reviewGroup refuses what the appliance is certain to, and warns of ranges that nothing uses.
func reviewGroup(_ context.Context, in groupInput, req lifecycle.Request, _ *diag.Diagnostics) error {
	mode := req.Doc.String("ipAddressingMode")
	switch hasRanges := len(req.Doc.Strings("ipRangeUris")) > 0; {
	case in.Undecided("ip_addressing_mode", "ip_range_uris"):
	case mode == "IpPool" && !hasRanges:
		return &lifecycle.ArgumentError{Argument: "ip_range_uris", Err: errors.New(
			"the ip_addressing_mode IpPool needs at least one range in ip_range_uris")}
	case mode != "IpPool" && hasRanges && !in.Declared.IPRangeURIs.IsNull():
		in.Warn("ip_range_uris has no effect", "The ranges are used only while ip_addressing_mode is IpPool.")
	}
	count := req.Doc.Int("enclosureCount")
	for _, mapping := range in.Declared.BayMappings.Items {
		if frame := mapping.EnclosureIndex.ValueInt64(); count > 0 && frame > count && !in.Undecided("enclosure_count") {
			return &lifecycle.ArgumentError{Argument: mappingBlock, Err: fmt.Errorf(
				"a mapping has the enclosure_index %d, and enclosure_count is %d", frame, count)}
		}
	}
	return nil
}

func groupRemoval(ctx context.Context, in groupInput) (impact.Impact, error) {
	users, err := inuse.For(in.Change).Users(ctx)
	return impact.Dependents(users, func(user oneview.User) bool { return user.EnclosureGroupURI == in.URI }, ""), err
}

// groupEdit harms nothing until it is rolled out.
func groupEdit(_ context.Context, in groupInput, req lifecycle.Request) (impact.Impact, error) {
	interconnect.NoteGroupEdit(in.Change, req, nil)
	return nil, nil
}
