package interconnect

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	lookupschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

type moduleModel struct {
	lifecycle.Base
	Description     types.String `tfsdk:"description"              ov:"description"`
	Model           types.String `tfsdk:"model"                    ov:"model"`
	ProductName     types.String `tfsdk:"product_name"             ov:"productName"`
	TypeURI         types.String `tfsdk:"interconnect_type_uri"    ov:"interconnectTypeUri"`
	LogicalURI      types.String `tfsdk:"logical_interconnect_uri" ov:"logicalInterconnectUri"`
	EnclosureName   types.String `tfsdk:"enclosure_name"           ov:"enclosureName"`
	EnclosureType   types.String `tfsdk:"enclosure_type"           ov:"enclosureType"`
	EnclosureURI    types.String `tfsdk:"enclosure_uri"            ov:"enclosureUri"`
	HostName        types.String `tfsdk:"host_name"                ov:"hostName"`
	IP              types.String `tfsdk:"interconnect_ip"          ov:"interconnectIP"`
	MAC             types.String `tfsdk:"interconnect_mac"         ov:"interconnectMAC"`
	LLDPAddressMode types.String `tfsdk:"lldp_ip_address_mode"     ov:"lldpIpAddressMode"`
	LLDPIPv4Address types.String `tfsdk:"lldp_ipv4_address"        ov:"lldpIpv4Address"`
	LLDPIPv6Address types.String `tfsdk:"lldp_ipv6_address"        ov:"lldpIpv6Address"`
	Roles           types.Set    `tfsdk:"roles"                    ov:"roles"`

	Location  mapper.Block[location]       `tfsdk:"interconnect_location" ov:"interconnectLocation"`
	Addresses mapper.Blocks[moduleAddress] `tfsdk:"ip_address_list"       ov:"ipAddressList"`
	SNMP      mapper.Block[snmpSettings]   `tfsdk:"snmp_configuration"    ov:"snmpConfiguration"`
}

type moduleAddress struct {
	Address types.String `tfsdk:"ip_address"      ov:"ipAddress"`
	Type    types.String `tfsdk:"ip_address_type" ov:"ipAddressType"`
}

type location struct {
	Entries mapper.Blocks[locationEntry] `tfsdk:"location_entries" ov:"locationEntries"`
}

type locationEntry struct {
	Type  types.String `tfsdk:"type"  ov:"type"`
	Value types.String `tfsdk:"value" ov:"value"`
}

func locationBlock() schema.Block {
	return attrs.Single("Where the module is.", nil,
		attrs.Blocks{"location_entries": attrs.List("One part of the location.", attrs.Map{
			"type":  attrs.UnusedString("Which part it is: `Enclosure` or `Bay`."),
			"value": attrs.UnusedString("URI of the frame, or number of the bay."),
		}, nil)})
}

func moduleLookup() func() datasource.DataSource {
	return lookup.One(lifecycle.Resource[*moduleModel]{
		Name: "interconnect", Kind: oneview.Interconnects,
		Schema: schema.Schema{
			Attributes: attrs.Join(lifecycle.Metadata("type", "category", "state", "status", "scopes_uri"), attrs.Map{
				"name":                     attrs.Name("Name of the module."),
				"description":              attrs.ReadOnlyString("Description of the module."),
				"model":                    attrs.ReadOnlyString("Its model."),
				"product_name":             attrs.ReadOnlyString("Its product name."),
				"interconnect_type_uri":    attrs.ReadOnlyString("URI of its type."),
				"logical_interconnect_uri": attrs.ReadOnlyString("URI of the logical interconnect that it is part of."),
				"enclosure_name":           attrs.ReadOnlyString("Name of its frame."),
				"enclosure_type":           attrs.ReadOnlyString("Type of its frame."),
				"enclosure_uri":            attrs.ReadOnlyString("URI of its frame."),
				"host_name":                attrs.ReadOnlyString("Its host name."),
				"interconnect_ip":          attrs.ReadOnlyString("Its management address."),
				"interconnect_mac":         attrs.ReadOnlyString("Its management MAC address."),
				"lldp_ip_address_mode":     attrs.ReadOnlyString("Which of its addresses LLDP announces."),
				"lldp_ipv4_address":        attrs.ReadOnlyString("IPv4 address that LLDP announces."),
				"lldp_ipv6_address":        attrs.ReadOnlyString("IPv6 address that LLDP announces."),
				"roles":                    attrs.SetOf(attrs.ReadOnlyString("Its roles in the network.")),
			}),
			Blocks: attrs.Blocks{
				"interconnect_location": locationBlock(), "snmp_configuration": snmpBlock(),
				"ip_address_list": attrs.List("Its addresses.", attrs.Map{
					"ip_address": attrs.ReadOnlyString("The address."), "ip_address_type": attrs.ReadOnlyString("Kind of address."),
				}, nil),
			},
		},
	}, lookup.Differences{
		Description: "Looks up an Ethernet or Fibre Channel module, such as `Frame1, interconnect 3`.",
		Drop:        []string{"snmp_configuration.trap_destination", "snmp_configuration.snmp_users"},
		Blocks:      attrs.Blocks{"snmp_configuration.trap_destinations": trapDestinationBlock()},
	})
}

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
	return lookup.One(lifecycle.Resource[*moduleTypeModel]{
		Name: "interconnect_type", Kind: oneview.InterconnectTypes, Read: readModuleType,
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
	}, lookup.Differences{Description: "Looks up a type of Ethernet or Fibre Channel module, with its ports."})
}

func readModuleType(
	_ context.Context, in lifecycle.Reading[*moduleTypeModel], live *moduleTypeModel,
) (*moduleTypeModel, error) {
	for i, doc := range in.Doc.Objects("portInfos") {
		port := &live.Ports.Items[i]
		port.Paired = mapper.StringSet(impact.Without([]string{doc.String("pairedPortName")}, []string{""}))
		// oneview-golang has the second spelling, which may be the appliance's.
		//nolint:misspell // See above.
		capabilities := slices.Concat(doc.Strings("portCapabilities"), doc.Strings("portCapabilites"))
		port.Capabilities = mapper.StringOrNull(strings.Join(capabilities, ","))
	}
	return live, nil
}

// spellPort also takes "Q2.1", as the GUI and older releases have it, for "Q2:1".
func spellPort(typed string) string {
	return strings.ToUpper(strings.ReplaceAll(strings.TrimSpace(typed), ".", ":"))
}

func portName(description string) schema.StringAttribute {
	return attrs.Spelt(description, spellPort, nil)
}

// portNumber returns the number by which a group knows an uplink port of a type of module.
func portNumber(doc jsondoc.Object, name string) (int64, error) {
	moduleType, err := jsondoc.View[oneview.InterconnectType](doc)
	if err != nil {
		return 0, err
	}
	var names []string
	for _, port := range moduleType.Ports {
		if !port.Uplink {
			continue
		}
		if spellPort(port.Name) == spellPort(name) && port.Number != 0 {
			return port.Number, nil
		}
		names = append(names, port.Name)
	}
	if len(names) == 0 {
		return 0, fmt.Errorf("%q has no uplink ports", moduleType.Name)
	}
	return 0, fmt.Errorf("%q has no uplink port %q. It has %s", moduleType.Name, name, strings.Join(names, ", "))
}

type relativeValueModel struct {
	ID       types.String `tfsdk:"id"`
	TypeName types.String `tfsdk:"interconnect_type_name"`
	PortName types.String `tfsdk:"port_name"`
	Number   types.Int64  `tfsdk:"port_num"`
}

func relativeValue() func() datasource.DataSource {
	return lookup.NewQuery(lookup.Query[relativeValueModel]{
		Name: "relative_value",
		Schema: lookupschema.Schema{
			MarkdownDescription: "Looks up the number by which a logical interconnect group knows an uplink port. " +
				"A group's `logical_port_config` also takes the `port_name` itself.",
			Attributes: map[string]lookupschema.Attribute{
				"interconnect_type_name": lookupschema.StringAttribute{Required: true, MarkdownDescription: "Name or URI of the module's type."},
				"port_name":              lookupschema.StringAttribute{Required: true, MarkdownDescription: "Name of the uplink port, such as `Q1` or `Q2:1`."},
				"port_num":               lookupschema.Int64Attribute{Computed: true, MarkdownDescription: "Number of the port."},
				"id":                     lookupschema.StringAttribute{Computed: true, MarkdownDescription: "The `port_name`."},
			},
		},
		Read: func(ctx context.Context, call lifecycle.Call, m *relativeValueModel) error {
			typed := m.TypeName.ValueString()
			moduleType, err := find(ctx, call.Client, "interconnect_type_name", typed, oneview.InterconnectTypes)
			if err != nil {
				return err
			}
			number, err := portNumber(moduleType, m.PortName.ValueString())
			if err != nil {
				return &lifecycle.ArgumentError{Argument: "port_name", Err: err}
			}
			m.ID, m.Number = m.PortName, types.Int64Value(number)
			return nil
		},
	})
}
