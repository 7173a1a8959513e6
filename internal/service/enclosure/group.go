package enclosure

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/service/interconnect"
	"terraform-provider-oneview/internal/service/scope"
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
	IPRangeURIs        types.Set    `tfsdk:"ip_range_uris"                          ov:"ipRangeUris"`
	IPv6AddressingMode types.String `tfsdk:"ipv6_addressing_mode"                   ov:"ipv6AddressingMode"`
	IPv6RangeURIs      types.Set    `tfsdk:"ipv6_range_uris"                        ov:"ipv6RangeUris"`
	PortMappingCount   types.Int64  `tfsdk:"port_mapping_count"                     ov:"portMappingCount,follows=port_mappings"`
	StackingMode       types.String `tfsdk:"stacking_mode"                          ov:"stackingMode"`

	BayMappings  mapper.Blocks[bayMapping]  `tfsdk:"interconnect_bay_mappings" ov:"interconnectBayMappings"`
	PortMappings mapper.Blocks[portMapping] `tfsdk:"port_mappings"             ov:"portMappings"`
}

type bayMapping struct {
	EnclosureIndex types.Int64  `tfsdk:"enclosure_index"                 ov:"enclosureIndex,qualifier,nonzero"`
	Bay            types.Int64  `tfsdk:"interconnect_bay"                ov:"interconnectBay,key,nonzero"`
	GroupName      types.String `tfsdk:"logical_interconnect_group_name" ov:"-"`
	GroupURI       types.String `tfsdk:"logical_interconnect_group_uri"  ov:"logicalInterconnectGroupUri,follows=logical_interconnect_group_name"`
}

type portMapping struct {
	MidplanePort types.Int64 `tfsdk:"mid_plane_port"   ov:"midplanePort,key,nonzero,assigned"`
	Bay          types.Int64 `tfsdk:"interconnect_bay" ov:"interconnectBay,assigned"`
}

type groupChange = lifecycle.Change[groupModel]

func group() *lifecycle.Definition[groupModel] {
	return &lifecycle.Definition[groupModel]{
		Name: "enclosure_group", Kind: Groups, Schema: groupSchema(), Derive: deriveGroup, Start: findScopes, Complete: completeGroup,
		Harm: lifecycle.Harm[groupModel]{OfDestroy: groupRemoval, OfWrite: groupEdit},
	}
}

func groupSchema() schema.Schema {
	const replaces = " Changing it replaces the group."
	number := int64validator.AtLeast(1)
	return schema.Schema{
		MarkdownDescription: "An enclosure group: the model for a set of frames, which says what interconnects they have and where their addresses come from. " +
			"A change does not reach the logical enclosures that were made from it until they are updated from the group: see `follow_group` on `oneview_logical_enclosure`.",
		Attributes: attrs.Join(lifecycle.Metadata("category", "etag", "status", "scopes_uri"), environmentAttributes(), attrs.Map{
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

// groupTypedAt returns a bay's interconnect group as it was typed. It is null if no mapping covers the bay.
func (m *groupModel) groupTypedAt(frame, bay int64) (typed types.String) {
	for _, mapping := range m.BayMappings.Items {
		own := mapping.EnclosureIndex.ValueInt64()
		if mapping.Bay.ValueInt64() == bay && (own == frame || typed.IsNull() && (own == 0 || frame == 0)) {
			typed = mapping.GroupName
		}
	}
	return typed
}

func deriveGroup(ctx context.Context, r *lifecycle.Reading[groupModel]) (err error) {
	typed := func(mapping bayMapping) types.String {
		return r.Known.groupTypedAt(mapping.EnclosureIndex.ValueInt64(), mapping.Bay.ValueInt64())
	}
	mappings := &r.Live.BayMappings
	if isResource := !r.Known.URI.IsNull(); isResource {
		// The appliance may list the bays that are empty, which nobody has to declare.
		mappings.Items = slices.DeleteFunc(mappings.Items, func(mapping bayMapping) bool { return mapping.GroupURI.ValueString() == "" && typed(mapping).IsNull() })
	}
	for i, mapping := range mappings.Items {
		if mappings.Items[i].GroupName, err = lifecycle.NameAsTyped(ctx, r.Client, mapping.GroupURI.ValueString(), typed(mapping).ValueString()); err != nil {
			return err
		}
	}
	return spellScopes(ctx, r)
}

// The legacy resource took the names of scopes where all others take URIs.
func isScopeName(typed string) bool {
	_, isURI := scope.Scopes.URI(typed)
	return !isURI
}

// findScopes turns the declared scopes into URIs. A plan leaves names alone, since the apply may create their scopes.
func findScopes(ctx context.Context, change *groupChange) error {
	uris := mapper.Strings(change.Declared.ScopeURIs)
	if change.Planning() || len(uris) == 0 {
		return nil
	}
	for i, typed := range uris {
		if uris[i], _ = scope.Scopes.URI(typed); isScopeName(typed) {
			found, err := lifecycle.FindAmong(ctx, change.Client, "initial_scope_uris", typed, scope.Scopes)
			if err != nil {
				return err
			}
			uris[i] = found.String("uri")
		}
	}
	change.Declared.ScopeURIs = mapper.StringSet(uris)
	return nil
}

// spellScopes gives each scope as it was typed.
func spellScopes(ctx context.Context, r *lifecycle.Reading[groupModel]) error {
	live := mapper.Strings(r.Live.ScopeURIs)
	for i, uri := range live {
		for _, typed := range mapper.Strings(r.Known.ScopeURIs) {
			if typedURI, isURI := scope.Scopes.URI(typed); isURI && typedURI != uri {
				continue
			}
			name, err := lifecycle.NameAsTyped(ctx, r.Client, uri, typed)
			if err != nil {
				return err
			}
			if name.ValueString() == typed {
				live[i] = typed
			}
		}
	}
	if len(live) > 0 {
		r.Live.ScopeURIs = mapper.StringSet(live)
	}
	return nil
}

func completeGroup(ctx context.Context, change *groupChange) error {
	doc := change.Doc
	if change.Creating() && doc["enclosureCount"] == nil {
		doc["enclosureCount"] = jsondoc.Int(1)
	}
	if change.Creating() && doc[mappingsKey] == nil {
		doc[mappingsKey] = jsondoc.Array{}
	}
	if count := len(doc.Objects(mappingsKey)); !change.Creating() && count != len(change.Base.Objects(mappingsKey)) {
		doc["interconnectBayMappingCount"] = jsondoc.Int(int64(count))
	}
	for _, mapping := range doc.Objects(mappingsKey) {
		switch typed := change.Declared.groupTypedAt(mapping.Int("enclosureIndex"), mapping.Int("interconnectBay")); {
		case !mapper.Known(typed) || change.Planning():
		case typed.ValueString() == "":
			if mapping.String("logicalInterconnectGroupUri") != "" {
				mapping["logicalInterconnectGroupUri"] = nil
			}
		default:
			found, err := lifecycle.FindAmong(ctx, change.Client, mappingBlock, typed.ValueString(), interconnect.Groups, interconnect.SASGroups)
			if err != nil {
				return err
			}
			mapping["logicalInterconnectGroupUri"] = found["uri"]
		}
	}
	return nil
}
