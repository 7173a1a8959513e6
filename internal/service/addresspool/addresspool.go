// Package addresspool has the IPv4 subnets and ranges from which OneView gives
// out addresses.
package addresspool

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

// Resources lists the package's resources.
func Resources() []func() resource.Resource {
	return []func() resource.Resource{lifecycle.NewResource(subnet()), lifecycle.NewResource(addressRange())}
}

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{
		lifecycle.NewDataSource(subnet(), subnetDataSource()), lifecycle.NewDataSource(addressRange(), rangeDataSource()),
	}
}

// pool is what subnets and ranges share.
type pool struct {
	lifecycle.Base
	AllocatorURI types.String `tfsdk:"allocator_uri"     ov:"allocatorUri,readonly"`
	CollectorURI types.String `tfsdk:"collector_uri"     ov:"collectorUri,readonly"`
	Allocate     types.Int64  `tfsdk:"allocator_count"   ov:"-"`
	Collect      types.Set    `tfsdk:"collector_id_list" ov:"-"`

	Users mapper.Blocks[user] `tfsdk:"associated_resources" ov:"associatedResources,readonly"`
}

type user struct {
	Association types.String `tfsdk:"association_type"  ov:"associationType"`
	Category    types.String `tfsdk:"resource_category" ov:"resourceCategory"`
	Name        types.String `tfsdk:"resource_name"     ov:"resourceName"`
	URI         types.String `tfsdk:"resource_uri"      ov:"resourceUri"`
}

var orderArguments = []string{"allocator_count", "collector_id_list"}

// poolAttributes takes the constructor of the values that the appliance reports,
// since the legacy subnet let users set them.
func poolAttributes(reported func(description string) schema.StringAttribute) attrs.Map {
	const once = " It is a one-off order, given by the update that changes this value."
	allocate := attrs.Count("How many addresses to take out of the pool. A warning lists them." + once)
	allocate.Computed = false
	return attrs.Join(lifecycle.Metadata("type", "category", "created", "modified", "etag"), attrs.Map{
		"allocator_uri":     reported("URI at which addresses are taken out of the pool."),
		"collector_uri":     reported("URI at which addresses are returned to the pool."),
		"allocator_count":   allocate,
		"collector_id_list": attrs.SetOf(attrs.Uncomputed(attrs.Trimmed("Addresses to return to the pool." + once))),
	})
}

func usersBlock() attrs.Blocks {
	return attrs.Blocks{"associated_resources": attrs.List("A network or enclosure group that uses the pool. Declaring it has no effect: the data source reports them.", attrs.Map{
		"association_type":  attrs.UnusedString("How it uses the pool."),
		"resource_category": attrs.UnusedString("Its category."),
		"resource_name":     attrs.UnusedString("Its name."),
		"resource_uri":      attrs.UnusedString("Its URI."),
	}, nil)}
}
