// Package enclosure has enclosure groups.
package enclosure

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

// Groups are the enclosure groups.
var Groups = client.Kind{Noun: "enclosure group", Collection: "/rest/enclosure-groups"}

type groupModel struct {
	lifecycle.Base
	Description            types.String `tfsdk:"description"                            ov:"description"`
	AmbientTemperatureMode types.String `tfsdk:"ambient_temperature_mode"               ov:"ambientTemperatureMode"`
	InterconnectGroups     types.Set    `tfsdk:"associated_logical_interconnect_groups" ov:"associatedLogicalInterconnectGroups"`
	EnclosureCount         types.Int64  `tfsdk:"enclosure_count"                        ov:"enclosureCount"`
	EnclosureTypeURI       types.String `tfsdk:"enclosure_type_uri"                     ov:"enclosureTypeUri"`
	BayMappingCount        types.Int64  `tfsdk:"interconnect_bay_mapping_count"         ov:"interconnectBayMappingCount"`
	IPAddressingMode       types.String `tfsdk:"ip_addressing_mode"                     ov:"ipAddressingMode"`
	IPRangeURIs            types.Set    `tfsdk:"ip_range_uris"                          ov:"ipRangeUris"`
	PortMappingCount       types.Int64  `tfsdk:"port_mapping_count"                     ov:"portMappingCount"`
	PowerMode              types.String `tfsdk:"power_mode"                             ov:"powerMode"`
	StackingMode           types.String `tfsdk:"stacking_mode"                          ov:"stackingMode"`

	BayMappings  mapper.Blocks[bayMapping]  `tfsdk:"interconnect_bay_mappings" ov:"interconnectBayMappings"`
	PortMappings mapper.Blocks[portMapping] `tfsdk:"port_mappings"             ov:"portMappings"`
}

type bayMapping struct {
	EnclosureIndex types.Int64  `tfsdk:"enclosure_index"                ov:"enclosureIndex"`
	Bay            types.Int64  `tfsdk:"interconnect_bay"               ov:"interconnectBay"`
	GroupURI       types.String `tfsdk:"logical_interconnect_group_uri" ov:"logicalInterconnectGroupUri"`
}

type portMapping struct {
	Bay          types.Int64 `tfsdk:"interconnect_bay" ov:"interconnectBay"`
	MidplanePort types.Int64 `tfsdk:"mid_plane_port"   ov:"midplanePort"`
}

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{
		lifecycle.NewDataSource(group(), lifecycle.Differences{Description: "Looks up an enclosure group, the model for a set of frames and their interconnects."}),
	}
}

func group() *lifecycle.Definition[groupModel] {
	return &lifecycle.Definition[groupModel]{Name: "enclosure_group", Kind: Groups, Schema: schema.Schema{
		Attributes: attrs.Join(lifecycle.Metadata("type", "category", "etag", "status", "scopes_uri", "initial_scope_uris"), attrs.Map{
			"name":                                   attrs.Name("Name of the group."),
			"description":                            attrs.ReadOnlyString("Description of the group."),
			"ambient_temperature_mode":               attrs.ReadOnlyString("Temperature range that the frames run in, such as `Standard`."),
			"associated_logical_interconnect_groups": attrs.SetOf(attrs.ReadOnlyString("URIs of the logical interconnect groups that it uses.")),
			"enclosure_count":                        attrs.ReadOnlyInt("Number of frames."),
			"enclosure_type_uri":                     attrs.ReadOnlyString("URI of the frames' type."),
			"interconnect_bay_mapping_count":         attrs.ReadOnlyInt("Number of interconnect bay mappings."),
			"ip_addressing_mode":                     attrs.ReadOnlyString("Where the management IPv4 addresses come from, such as `DHCP`."),
			"ip_range_uris":                          attrs.SetOf(attrs.ReadOnlyString("URIs of the IPv4 ranges that supply those addresses.")),
			"port_mapping_count":                     attrs.ReadOnlyInt("Number of port mappings."),
			"power_mode":                             attrs.ReadOnlyString("Power redundancy of the frames."),
			"stacking_mode":                          attrs.ReadOnlyString("How the interconnects are stacked."),
		}),
		Blocks: attrs.Blocks{
			"interconnect_bay_mappings": attrs.Set("The logical interconnect group of each interconnect bay.", attrs.Map{
				"enclosure_index":                attrs.ReadOnlyInt("Number of the frame."),
				"interconnect_bay":               attrs.ReadOnlyInt("Number of the bay."),
				"logical_interconnect_group_uri": attrs.ReadOnlyString("URI of the bay's logical interconnect group."),
			}, nil),
			"port_mappings": attrs.Set("The interconnect bay of each midplane port.", attrs.Map{
				"interconnect_bay": attrs.ReadOnlyInt("Number of the bay."),
				"mid_plane_port":   attrs.ReadOnlyInt("Number of the midplane port."),
			}, nil),
		},
	}}
}
