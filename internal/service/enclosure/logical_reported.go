package enclosure

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/mapper"
)

// A logical enclosure has these from its group. Its data source reports them,
// and its resource accepts them, as the legacy one did.

const fromGroup = " It comes from the enclosure group, so declaring it has no effect."

type addressRange struct {
	URI        types.String `tfsdk:"ip_range_uri" ov:"ipRangeUri"`
	Name       types.String `tfsdk:"name"         ov:"name"`
	SubnetMask types.String `tfsdk:"subnet_mask"  ov:"subnetMask"`
	Gateway    types.String `tfsdk:"gateway"      ov:"gateway"`
	Domain     types.String `tfsdk:"domain"       ov:"domain"`
	DNSServers types.String `tfsdk:"dns_servers"  ov:"-"`
}

func addressRangeBlock() schema.Block {
	return attrs.Set("A range that supplies its management addresses."+fromGroup, attrs.Map{
		"ip_range_uri": attrs.UnusedString("URI of the range."),
		"name":         attrs.UnusedString("Name of the range."),
		"subnet_mask":  attrs.UnusedString("Mask of its subnet."),
		"gateway":      attrs.UnusedString("Gateway of its subnet."),
		"domain":       attrs.UnusedString("DNS domain of its subnet."),
		"dns_servers":  attrs.UnusedString("DNS servers of its subnet, joined by commas."),
	}, nil)
}

type deploymentSettings struct {
	ClusterURI types.String               `tfsdk:"deployement_cluster_uri" ov:"deploymentClusterUri"` //nolint:misspell // The legacy name.
	OS         mapper.Block[osDeployment] `tfsdk:"os_deployment_settings"  ov:"osDeploymentSettings"`
}

type osDeployment struct {
	Managed types.Bool                   `tfsdk:"manage_os_deployment"     ov:"manageOSDeployment"`
	Mode    mapper.Block[deploymentMode] `tfsdk:"deployment_mode_settings" ov:"deploymentModeSettings"`
}

type deploymentMode struct {
	Mode       types.String `tfsdk:"deployment_mode"        ov:"deploymentMode"`
	NetworkURI types.String `tfsdk:"deployment_network_uri" ov:"deploymentNetworkUri"`
}

func deploymentBlock() schema.Block {
	mode := attrs.Single("Where Image Streamer is.", attrs.Map{
		"deployment_mode":        attrs.UnusedString("Whether it is in these frames, elsewhere or nowhere."),
		"deployment_network_uri": attrs.UnusedString("URI of the network that leads to it."),
	}, nil)
	return attrs.Single("Deployment of operating systems by Image Streamer."+fromGroup, attrs.Map{
		"deployement_cluster_uri": attrs.UnusedString("URI of the Image Streamer cluster."), //nolint:misspell // The legacy name.
	}, attrs.Blocks{"os_deployment_settings": attrs.Single("Whether and how it deploys.", attrs.Map{
		"manage_os_deployment": attrs.UnusedBool("Whether OneView manages the deployment."),
	}, attrs.Blocks{"deployment_mode_settings": mode})})
}
