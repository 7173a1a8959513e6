package interconnect

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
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
	return attrs.Single("Where the module is.", nil, attrs.Blocks{"location_entries": attrs.List("One part of the location.", attrs.Map{
		"type":  attrs.UnusedString("Which part it is: `Enclosure` or `Bay`."),
		"value": attrs.UnusedString("URI of the frame, or number of the bay."),
	}, nil)})
}

func moduleLookup() func() datasource.DataSource {
	return lifecycle.NewDataSource(&lifecycle.Definition[moduleModel]{
		Name: "interconnect", Kind: client.Kind{Noun: "interconnect", Collection: "/rest/interconnects"},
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
	}, lifecycle.Differences{
		Description: "Looks up an Ethernet or Fibre Channel module, such as `Frame1, interconnect 3`.",
		Drop:        []string{"snmp_configuration.trap_destination", "snmp_configuration.snmp_users"},
		Blocks:      attrs.Blocks{"snmp_configuration.trap_destinations": trapDestinationBlock()},
	})
}
