package interconnect

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
)

const (
	ethernetNetworks = "/rest/ethernet-networks"
	fcNetworks       = "/rest/fc-networks"
	fcoeNetworks     = "/rest/fcoe-networks"
	fibreChannel     = "FibreChannel"
)

// uplinkTraffic is what an uplink set has both in a group and on a logical interconnect.
type uplinkTraffic struct {
	EthernetType types.String `tfsdk:"ethernet_network_type" ov:"ethernetNetworkType"`
	NetworkURIs  types.Set    `tfsdk:"network_uris"          ov:"networkUris"`
	NativeURI    types.String `tfsdk:"native_network_uri"    ov:"nativeNetworkUri,follows=network_uris"`
	FCMode       types.String `tfsdk:"fc_mode"               ov:"fcMode"`
	Reachability types.String `tfsdk:"reachability"          ov:"reachability,volatile"`
}

// portLink is likewise what a port has in both.
type portLink struct {
	Speed types.String `tfsdk:"desired_speed"    ov:"desiredSpeed"`
	FEC   types.String `tfsdk:"desired_fec_mode" ov:"desiredFecMode"`
}

func uplinkAttributes(mode, lacpTimer string) attrs.Map {
	return attrs.Map{
		"network_type":          attrs.Enum("Kind of network that it carries. A new uplink set gets `Ethernet`.", "Ethernet", fibreChannel),
		"ethernet_network_type": attrs.Enum("Kind of Ethernet network that it carries.", "Tagged", "Untagged", "Tunnel", "NotApplicable"),
		"native_network_uri":    attrs.URI("URI of the one of its networks whose packets are not tagged.", ethernetNetworks),
		"fc_mode":               attrs.Caseless("Whether its Fibre Channel ports are trunked, as OneView spells it. It is `NA` for Ethernet."),
		"reachability":          attrs.IgnoredString("Whether the servers can reach it."),
		mode:                    attrs.Enum("Whether its ports are aggregated, or stand by for each other. A new uplink set gets `Auto`.", "Auto", "Failover"),
		lacpTimer:               attrs.Enum("How often LACP packets are sent. A Fibre Channel uplink set takes none.", "Short", "Long"),
	}
}

func portLinkAttributes() attrs.Map {
	return attrs.Map{
		"desired_speed":    suchAs("Speed of the port", "Auto", "Speed10G", "Speed25G"),
		"desired_fec_mode": suchAs("Forward error correction of the port", "Auto", "Cl74"),
	}
}

func validateLACP(where path.Path, networkType, timer types.String, diags *diag.Diagnostics) {
	if attrs.Canonical(networkType.ValueString(), fibreChannel) == fibreChannel && timer.ValueString() != "" {
		diags.AddAttributeError(where, "A Fibre Channel uplink set takes no LACP timer", "Remove it, or change the network_type.")
	}
}

// dropStrayNative takes the native network away with the network itself, unless it is declared.
func (t uplinkTraffic) dropStrayNative(set jsondoc.Object) {
	native := set.String("nativeNetworkUri")
	if native != "" && t.NativeURI.IsNull() && !t.NetworkURIs.IsNull() && !slices.Contains(set.Strings("networkUris"), native) {
		set["nativeNetworkUri"] = nil
	}
}

// portsAdded returns those of an uplink set's ports that the base does not have as they are.
func portsAdded(base, set jsondoc.Object, key string) []jsondoc.Object {
	return slices.DeleteFunc(set.Objects(key), func(port jsondoc.Object) bool { return slices.ContainsFunc(base.Objects(key), port.Equal) })
}
