package appliance

import (
	"context"
	"errors"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

type networkModel struct {
	lifecycle.Base
	NameServers   types.List `tfsdk:"ipv4_name_servers" ov:"applianceNetworks[interfaceName=Appliance].ipv4NameServers"`
	NameServers6  types.List `tfsdk:"ipv6_name_servers" ov:"applianceNetworks[interfaceName=Appliance].ipv6NameServers"`
	SearchDomains types.List `tfsdk:"search_domains"    ov:"applianceNetworks[interfaceName=Appliance].searchDomains"`

	Hostname       types.String `tfsdk:"hostname"             ov:"applianceNetworks[interfaceName=Appliance].hostname,readonly"`
	MAC            types.String `tfsdk:"mac_address"          ov:"applianceNetworks[interfaceName=Appliance].macAddress,readonly"`
	IPv4Type       types.String `tfsdk:"ipv4_type"            ov:"applianceNetworks[interfaceName=Appliance].ipv4Type,readonly"`
	Address        types.String `tfsdk:"ipv4_address_1"       ov:"applianceNetworks[interfaceName=Appliance].app1Ipv4Addr,readonly"`
	SecondAddress  types.String `tfsdk:"ipv4_address_2"       ov:"applianceNetworks[interfaceName=Appliance].app2Ipv4Addr,readonly"`
	VirtualAddress types.String `tfsdk:"ipv4_virtual_address" ov:"applianceNetworks[interfaceName=Appliance].virtIpv4Addr,readonly"`
	Mask           types.String `tfsdk:"ipv4_subnet_mask"     ov:"applianceNetworks[interfaceName=Appliance].ipv4Subnet,readonly"`
	Gateway        types.String `tfsdk:"ipv4_gateway"         ov:"applianceNetworks[interfaceName=Appliance].ipv4Gateway,readonly"`
}

type networkInput = lifecycle.Input[*networkModel]

func network() lifecycle.Resource[*networkModel] {
	return lifecycle.Resource[*networkModel]{
		Name: "appliance_network", Kind: oneview.ApplianceNetwork,
		Build: lifecycle.Build[*networkModel]{Complete: keepAddresses},
		Store: lifecycle.Store[*networkModel]{UpdateMethod: http.MethodPost},
		Schema: schema.Schema{
			MarkdownDescription: "The name servers of the appliance. Its addresses are only read, since a change to them would cut the provider off.",
			Attributes: attrs.Map{
				"ipv4_name_servers":    attrs.ListOf(attrs.Trimmed("IPv4 addresses of the name servers, in order.")),
				"ipv6_name_servers":    attrs.ListOf(attrs.Caseless("IPv6 addresses of the name servers, in order.")),
				"search_domains":       attrs.ListOf(attrs.Caseless("Domains in which a short host name is looked up, in order.")),
				"hostname":             attrs.ReadOnlyString("Host name of the appliance."),
				"mac_address":          attrs.ReadOnlyString("MAC address of its interface."),
				"ipv4_type":            attrs.ReadOnlyString("How it gets its IPv4 address, such as `STATIC`."),
				"ipv4_address_1":       attrs.ReadOnlyString("Address of the appliance, or of the first of a pair of Composers."),
				"ipv4_address_2":       attrs.ReadOnlyString("Address of the second Composer."),
				"ipv4_virtual_address": attrs.ReadOnlyString("Address of whichever Composer is active."),
				"ipv4_subnet_mask":     attrs.ReadOnlyString("Mask of its subnet."),
				"ipv4_gateway":         attrs.ReadOnlyString("Its gateway."),
			},
		},
	}
}

// keepAddresses refuses to send the interface back with less than it is known to have, since the POST
// replaces all of it.
func keepAddresses(_ context.Context, in networkInput, req lifecycle.Request) (lifecycle.Request, error) {
	read, err := jsondoc.View[oneview.ManagementInterface](in.Before)
	if err != nil || !in.Writes(req) {
		return req, err
	}
	whole := read.IsWhole()
	if was := in.Prior; was != nil {
		for _, value := range []struct {
			known types.String
			read  string
		}{
			{was.Address, read.Address}, {was.SecondAddress, read.SecondAddress}, {was.VirtualAddress, read.VirtualAddress},
			{was.Gateway, read.Gateway},
		} {
			whole = whole && (value.known.ValueString() == "" || value.read != "")
		}
	}
	if !whole {
		return req, errors.New("the appliance's reply lacks its own interface in applianceNetworks, or an address of that. " +
			"Sending it back could make the appliance unreachable, so it was not sent. Refresh the state, and plan again")
	}
	return req, nil
}
