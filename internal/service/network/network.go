// Package network has Ethernet, Fibre Channel and FCoE networks, network sets,
// their connection templates, and logical switch groups.
package network

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

// What a connection can be plugged into.
var (
	Ethernet     = client.Kind{Noun: "Ethernet network", Collection: "/rest/ethernet-networks"}
	FibreChannel = client.Kind{Noun: "Fibre Channel network", Collection: "/rest/fc-networks"}
	FCoE         = client.Kind{Noun: "FCoE network", Collection: "/rest/fcoe-networks"}
	Set          = oneview.NetworkSets
)

// Resources lists the package's resources.
func Resources() []func() resource.Resource {
	return []func() resource.Resource{
		lifecycle.NewResource(ethernet()), lifecycle.NewResource(fibreChannel()), lifecycle.NewResource(fcoe()), lifecycle.NewResource(networkSet()),
		lifecycle.NewResource(connectionTemplate()), lifecycle.NewResource(switchGroup()),
	}
}

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{
		lifecycle.NewDataSource(ethernet(), lifecycle.Differences{Description: "Looks up an Ethernet network."}),
		lifecycle.NewPlural(ethernet(), ethernetList()),
		lifecycle.NewDataSource(fibreChannel(), lifecycle.Differences{Description: "Looks up a Fibre Channel network."}),
		lifecycle.NewDataSource(fcoe(), fcoeDataSource()),
		lifecycle.NewDataSource(networkSet(), lifecycle.Differences{Description: "Looks up a network set.", Ignored: []string{"initial_scope_uris"}}),
		lifecycle.NewDataSource(connectionTemplate(), templateDataSource()),
	}
}

// common is what all networks and network sets have.
type common struct {
	lifecycle.Base
	ConnectionTemplateURI types.String `tfsdk:"connection_template_uri" ov:"connectionTemplateUri,readonly"`
	LegacyScopesURI       types.String `tfsdk:"scopesuri"               ov:"scopesUri,readonly"`

	// OneView keeps bandwidth on the network's connection template.
	Bandwidth mapper.Block[bandwidth] `tfsdk:"bandwidth" ov:"@connectionTemplate.bandwidth"`
}

type bandwidth struct {
	Typical types.Int64 `tfsdk:"typical_bandwidth" ov:"typicalBandwidth,default=2500"`
	Maximum types.Int64 `tfsdk:"maximum_bandwidth" ov:"maximumBandwidth,default=10000"`
}

var bandwidthLinks = []lifecycle.Link{{
	Key: "@connectionTemplate", Noun: "bandwidth",
	URI: func(_ string, doc jsondoc.Object) string { return doc.String("connectionTemplateUri") },
}}

// commonAttributes names the URI of the scopes as the legacy type did.
func commonAttributes(scopesURIName string) attrs.Map {
	return attrs.Join(lifecycle.Metadata("type", "category", "created", "modified", "etag", "state", "status", "initial_scope_uris"), attrs.Map{
		"name":                    attrs.Name("Name, unique on the appliance. Renaming keeps the URI."),
		"connection_template_uri": attrs.ReadOnlyString("URI of the connection template that holds the bandwidth."),
		scopesURIName:             lifecycle.Metadata("scopes_uri")["scopes_uri"],
	})
}

func bandwidthBlock() attrs.Blocks {
	return attrs.Blocks{"bandwidth": attrs.Single("Bandwidth of the connections that use it.", attrs.Map{
		"typical_bandwidth": attrs.Count("Bandwidth that a connection requests by default, in Mb/s."),
		"maximum_bandwidth": attrs.Count("Most that a connection may use, in Mb/s."),
	}, nil)}
}
