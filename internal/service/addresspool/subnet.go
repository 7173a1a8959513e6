package addresspool

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/oneview"
)

type subnetModel struct {
	pool
	SubnetID   types.String `tfsdk:"subnet_id"   ov:"-"`
	NetworkID  types.String `tfsdk:"network_id"  ov:"networkId"`
	Mask       types.String `tfsdk:"subnet_mask" ov:"subnetmask"`
	Gateway    types.String `tfsdk:"gateway"     ov:"gateway"`
	Domain     types.String `tfsdk:"domain"      ov:"domain"`
	DNSServers types.Set    `tfsdk:"dns_servers" ov:"dnsServers"`
	RangeURIs  types.Set    `tfsdk:"range_uris"  ov:"rangeUris,readonly"`
}

func subnet() lifecycle.Resource[*subnetModel] {
	rangeURIs := attrs.SetOf(attrs.String("URIs of the subnet's ranges." + attrs.IgnoredNote))
	rangeURIs.Validators = []validator.Set{attrs.Ignored{}}
	return lifecycle.Resource[*subnetModel]{
		Name: "id_pools_ipv4_subnets", Kind: oneview.IPv4Subnets, Orders: poolOrders[*subnetModel],
		Identity: lifecycle.Identity[*subnetModel]{ID: client.LastPart},
		Read: func(_ context.Context, _ lifecycle.Reading[*subnetModel], live *subnetModel) (*subnetModel, error) {
			live.SubnetID = live.ID
			return live, nil
		},
		Schema: schema.Schema{
			MarkdownDescription: "An IPv4 subnet, whose ranges supply addresses to frames and networks. Destroying it also deletes its ranges.",
			Attributes: attrs.Join(poolAttributes(attrs.IgnoredString), attrs.Map{
				"name":        attrs.Trimmed("Name of the subnet."),
				"network_id":  attrs.Trimmed("Network address, such as `192.0.2.0`. A new subnet needs it."),
				"subnet_mask": attrs.Trimmed("Subnet mask, such as `255.255.255.0`. A new subnet needs it."),
				"gateway":     attrs.Trimmed("Address of the gateway."),
				"domain":      attrs.Caseless("DNS domain of the hosts in the subnet."),
				"dns_servers": attrs.SetOf(attrs.Trimmed("Addresses of the DNS servers.")),
				"range_uris":  rangeURIs,
			}),
			Blocks: usersBlock(),
		},
	}
}

func subnetDataSource() lookup.Differences {
	return lookup.Differences{
		Description: "Looks up an IPv4 subnet by `network_id` or `subnet_id`.",
		Drop:        orderArguments,
		Arguments:   []string{"network_id", "subnet_id"},
		Attributes: attrs.Map{
			"network_id": attrs.String("Network address of the subnet, such as `192.0.2.0`."),
			"subnet_id":  attrs.String("Last part of the subnet's URI, or all of it. It wins over `network_id`."),
		},
	}
}

func findSubnet(ctx context.Context, c *client.Client, config *subnetModel) (jsondoc.Object, error) {
	return find(ctx, c, oneview.IPv4Subnets, config.SubnetID, config.NetworkID, "network_id or subnet_id")
}
