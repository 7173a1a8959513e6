package interconnect

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

type moduleTypeModel struct {
	lifecycle.Base
	Description types.String `tfsdk:"description"          ov:"description"`
	PartNumber  types.String `tfsdk:"part_number"          ov:"partNumber"`
	BaySet      types.Int64  `tfsdk:"interconnect_bay_set" ov:"-"`

	Downlinks    mapper.Block[downlinkCapability] `tfsdk:"downlink_port_capability"  ov:"downlinkPortCapability"`
	Capabilities mapper.Block[moduleCapabilities] `tfsdk:"interconnect_capabilities" ov:"interconnectCapabilities"`
	Ports        mapper.Blocks[portInfo]          `tfsdk:"port_info"                 ov:"portInfos"`
}

type downlinkCapability struct {
	Bandwidth types.Int64  `tfsdk:"max_bandwidth_in_gbps" ov:"maxBandwidthInGbps"`
	SubPorts  types.Int64  `tfsdk:"total_sub_port"        ov:"totalSubPort"`
	Created   types.String `tfsdk:"created"               ov:"created"`
	State     types.String `tfsdk:"state"                 ov:"state"`
	URI       types.String `tfsdk:"uri"                   ov:"uri"`
}

type moduleCapabilities struct {
	Bandwidth    types.Int64 `tfsdk:"max_bandwidth_in_gbps" ov:"maxBandwidthInGbps"`
	Capabilities types.Set   `tfsdk:"capabilities"          ov:"capabilities"`
}

type portInfo struct {
	Name         types.String `tfsdk:"port_name"         ov:"portName"`
	Number       types.Int64  `tfsdk:"port_number"       ov:"portNumber"`
	Uplink       types.Bool   `tfsdk:"uplink_capable"    ov:"uplinkCapable"`
	Downlink     types.Bool   `tfsdk:"downlink_capable"  ov:"downlinkCapable"`
	Paired       types.Set    `tfsdk:"paired_port_name"  ov:"-"`
	Capabilities types.String `tfsdk:"port_capabilities" ov:"-"`
	Mode         types.String `tfsdk:"mode"              ov:"-"`
}

func moduleTypeLookup() func() datasource.DataSource {
	const alwaysNull = "Always null, since OneView does not report it."
	return lifecycle.NewDataSource(&lifecycle.Definition[moduleTypeModel]{
		Name: "interconnect_type", Kind: moduleTypes, Derive: deriveModuleType,
		Schema: schema.Schema{
			Attributes: attrs.Join(lifecycle.Metadata("type", "category", "created", "etag", "state", "status"), attrs.Map{
				"name":                 attrs.Name("Name of the type."),
				"description":          attrs.ReadOnlyString("Description of the type."),
				"part_number":          attrs.ReadOnlyString("Its part number."),
				"interconnect_bay_set": attrs.ReadOnlyInt(alwaysNull),
			}),
			Blocks: attrs.Blocks{
				"downlink_port_capability": attrs.Single("What its links to the servers can do.", attrs.Map{
					"max_bandwidth_in_gbps": attrs.ReadOnlyInt("Speed of a link, in Gb/s."),
					"total_sub_port":        attrs.ReadOnlyInt("Number of functions that a link can be split into."),
					"created":               attrs.ReadOnlyString("When the entry was created."),
					"state":                 attrs.ReadOnlyString("State of the entry."),
					"uri":                   attrs.ReadOnlyString("URI of the entry."),
				}, nil),
				"interconnect_capabilities": attrs.Single("What the module can do.", attrs.Map{
					"max_bandwidth_in_gbps": attrs.ReadOnlyInt("Speed of its fastest port, in Gb/s."),
					"capabilities":          attrs.SetOf(attrs.ReadOnlyString("Its features.")),
				}, nil),
				"port_info": attrs.List("Its ports.", attrs.Map{
					"port_name":         attrs.ReadOnlyString("Name of the port."),
					"port_number":       attrs.ReadOnlyInt("Number by which a logical interconnect group knows it."),
					"uplink_capable":    attrs.ReadOnlyBool("Whether it can be in an uplink set."),
					"downlink_capable":  attrs.ReadOnlyBool("Whether it can lead to a server."),
					"paired_port_name":  attrs.SetOf(attrs.ReadOnlyString("Name of the port that it is paired with, if any.")),
					"port_capabilities": attrs.ReadOnlyString("What it can carry, joined by commas."),
					"mode":              attrs.ReadOnlyString(alwaysNull),
				}, nil),
			},
		},
	}, lifecycle.Differences{Description: "Looks up a type of Ethernet or Fibre Channel module, with its ports."})
}

func deriveModuleType(_ context.Context, r *lifecycle.Reading[moduleTypeModel]) error {
	for i, doc := range r.Doc.Objects("portInfos") {
		port := &r.Live.Ports.Items[i]
		port.Paired = mapper.StringSet(slices.DeleteFunc([]string{doc.String("pairedPortName")}, func(name string) bool { return name == "" }))
		// oneview-golang has the second spelling, which may be the appliance's.
		capabilities := slices.Concat(doc.Strings("portCapabilities"), doc.Strings("portCapabilites")) //nolint:misspell // See above.
		port.Capabilities = mapper.StringOrNull(strings.Join(capabilities, ","))
	}
	return nil
}
