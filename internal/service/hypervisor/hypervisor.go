// Package hypervisor has hypervisor managers, the profiles of their clusters,
// and the server certificates by which the appliance trusts them.
package hypervisor

import (
	"cmp"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

// Resources lists the package's resources.
func Resources() []func() resource.Resource {
	return []func() resource.Resource{lifecycle.NewResource(manager()), lifecycle.NewResource(clusterProfile()), lifecycle.NewResource(certificate())}
}

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{
		lifecycle.NewDataSource(manager(), lifecycle.Differences{Description: "Looks up a hypervisor manager.", Drop: []string{"force"}}),
		lifecycle.NewDataSource(clusterProfile(), clusterDataSource()),
		lifecycle.NewDataSource(certificate(), certificateDataSource()),
	}
}

var (
	hypervisorTypes = []string{"Vmware", "HyperV"}
	switchTypes     = []string{"Standard", "Distributed"}
)

// clusterSettings are those of one cluster, or a manager's defaults for them.
type clusterSettings struct {
	Type            types.String `tfsdk:"type"                       ov:"type,default=Vmware"`
	SwitchType      types.String `tfsdk:"virtual_switch_type"        ov:"virtualSwitchType,default=Standard"`
	SwitchVersion   types.String `tfsdk:"distributed_switch_version" ov:"distributedSwitchVersion"`
	SwitchUsage     types.String `tfsdk:"distributed_switch_usage"   ov:"distributedSwitchUsage"`
	MultiNICVMotion types.Bool   `tfsdk:"multi_nic_v_motion"         ov:"multiNicVMotion"`
	DRS             types.Bool   `tfsdk:"drs_enabled"                ov:"drsEnabled,default=true"`
	HA              types.Bool   `tfsdk:"ha_enabled"                 ov:"haEnabled"`
}

func settingsBlock(description string) schema.ListNestedBlock {
	return attrs.Single(description, attrs.Map{
		"type":                       attrs.Enum("Kind of hypervisor that the settings are for. Default: that of `hypervisor_type`, or else `Vmware`.", hypervisorTypes...),
		"virtual_switch_type":        attrs.Enum("Kind of virtual switch.", switchTypes...),
		"distributed_switch_version": attrs.Trimmed("Version of the distributed switches: one of the manager's `available_dvs_versions`."),
		"distributed_switch_usage":   attrs.Trimmed("Which networks go on distributed switches."),
		"multi_nic_v_motion":         attrs.Bool("Whether vMotion uses more than one NIC."),
		"drs_enabled":                attrs.Bool("Whether the Distributed Resource Scheduler is on."),
		"ha_enabled":                 attrs.Bool("Whether High Availability is on."),
	}, nil)
}

// typeSettings names the kind of hypervisor in settings that lack it, as all of HPE's clients do.
func typeSettings(doc jsondoc.Object, key string) {
	if settings := doc.Object(key); len(settings) > 0 && settings.String("type") == "" {
		settings["type"] = cmp.Or(doc.String("hypervisorType"), hypervisorTypes[0])
	}
}

// reportedList is a read-only list of objects, which a Derive hook fills with [listOf].
func reportedList(description string, attributes attrs.Map) schema.ListNestedAttribute {
	return schema.ListNestedAttribute{MarkdownDescription: description, Computed: true, NestedObject: schema.NestedAttributeObject{Attributes: attributes}}
}

func listOf(list schema.ListNestedAttribute, rows ...map[string]attr.Value) types.List {
	rowType := types.ObjectType{AttrTypes: map[string]attr.Type{}}
	for name, attribute := range list.NestedObject.Attributes {
		rowType.AttrTypes[name] = attribute.GetType()
	}
	elements := make([]attr.Value, len(rows))
	for i, row := range rows {
		elements[i] = types.ObjectValueMust(rowType.AttrTypes, row)
	}
	return types.ListValueMust(rowType, elements)
}
