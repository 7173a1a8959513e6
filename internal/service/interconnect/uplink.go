package interconnect

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

const (
	fibreChannel = "FibreChannel"

	byMembers, byBandwidth = "FailoverActiveMemberThreshold", "FailoverBandwidthThreshold"
)

// uplinkTraffic is what an uplink set has both in a group and on a logical interconnect.
type uplinkTraffic struct {
	EthernetType types.String `tfsdk:"ethernet_network_type" ov:"ethernetNetworkType,with=network_type"`
	NetworkURIs  types.Set    `tfsdk:"network_uris"          ov:"networkUris,follows=network_set_uris"`
	SetURIs      types.Set    `tfsdk:"network_set_uris"      ov:"networkSetUris,with=network_type:Ethernet"`
	NativeURI    types.String `tfsdk:"native_network_uri"    ov:"nativeNetworkUri,follows=network_uris|network_set_uris,with=network_type:Ethernet"`
	Balancing    types.String `tfsdk:"load_balancing_mode"   ov:"loadBalancingMode,with=network_type"`
	FCMode       types.String `tfsdk:"fc_mode"               ov:"fcMode,with=network_type"`
	Reachability types.String `tfsdk:"reachability"          ov:"reachability,volatile"`

	Failover          types.String `tfsdk:"failover_type"                    ov:"failoverType,with=network_type"`
	FailoverMembers   types.Int64  `tfsdk:"failover_active_member_threshold" ov:"failoverActiveMemberThreshold,with=network_type,unless=failover_type:AllActiveUplinksOffline|failover_type:FailoverBandwidthThreshold"`
	FailoverBandwidth types.Int64  `tfsdk:"failover_bandwidth_threshold"     ov:"failoverBandwidthThreshold,with=network_type,unless=failover_type:AllActiveUplinksOffline|failover_type:FailoverActiveMemberThreshold"`
	PortBalance       types.String `tfsdk:"lag_port_balance"                 ov:"lagPortBalance,with=network_type"`
}

// portLink is likewise what a port has in both.
type portLink struct {
	Speed types.String `tfsdk:"desired_speed"    ov:"desiredSpeed"`
	FEC   types.String `tfsdk:"desired_fec_mode" ov:"desiredFecMode"`
}

func uplinkAttributes(mode, lacpTimer string) attrs.Map {
	return attrs.Map{
		"network_type":          attrs.Enum("Kind of network that it carries. A new uplink set gets that of its networks, or else `Ethernet`.", "Ethernet", fibreChannel),
		"ethernet_network_type": attrs.Enum("Kind of Ethernet network that it carries.", "Tagged", "Untagged", "Tunnel", "NotApplicable"),
		"native_network_uri":    attrs.URI("URI of the one of its networks whose packets are not tagged.", oneview.EthernetNetworks.Collection),
		"fc_mode":               attrs.Caseless("Whether its Fibre Channel ports are trunked, as OneView spells it. It is `NA` for Ethernet."),
		"reachability":          attrs.IgnoredString("Whether the servers can reach it."),
		mode:                    attrs.Enum("Whether its ports are aggregated, or stand by for each other. A new uplink set gets `Auto`.", "Auto", "Failover"),
		lacpTimer:               attrs.Enum("How often LACP packets are sent. A Fibre Channel uplink set takes none.", "Short", "Long"),
		"load_balancing_mode":   suchAs("How traffic is spread over its ports", "SourceAndDestinationMac", "SourceMac"),

		"network_set_uris": attrs.SetOf(attrs.URI("URIs of the network sets that it tracks. It carries their networks too, which `network_uris` need not list. "+
			"A set that is taken out takes those along, unless `network_uris` or another set has them. It needs API 1200.", oneview.NetworkSets.Collection)),
		"failover_type": attrs.Enum("When traffic moves from the active to the standby ports, where the switches do not aggregate them.",
			"AllActiveUplinksOffline", byMembers, byBandwidth),
		"failover_active_member_threshold": attrs.Int("The number of active ports that `"+byMembers+"` goes by.",
			int64validator.Between(1, 16)),
		"failover_bandwidth_threshold": attrs.Int("The percentage of bandwidth that `"+byBandwidth+"` goes by.",
			int64validator.Between(1, 100)),
		"lag_port_balance": attrs.Enum("Whether active and standby ports are spread over the modules, once there are more than 16.", "Enabled", "Disabled"),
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
		diags.AddAttributeError(where, "A Fibre Channel uplink set takes no LACP timer",
			"Remove it, or change the network_type.")
	}
}

func (t uplinkTraffic) declaresNetworks() bool { return !t.NetworkURIs.IsNull() || !t.SetURIs.IsNull() }

func isFCNetwork(uri string) bool {
	_, isFC := oneview.FCNetworks.URI(uri)
	return isFC
}

// networkTypeFor is the type of a new uplink set that declares none.
func networkTypeFor(set oneview.UplinkSet) string {
	if slices.ContainsFunc(set.Networks(), isFCNetwork) {
		return fibreChannel
	}
	return "Ethernet"
}

// checkNetworks refuses networks that the uplink set's document cannot have together.
func (t uplinkTraffic) checkNetworks(doc jsondoc.Object) error {
	undecided := func(uris types.Set) bool { return !uris.IsNull() && !mapper.Known(uris) }
	set, err := jsondoc.View[oneview.UplinkSet](doc)
	if err != nil || undecided(t.NetworkURIs) || undecided(t.SetURIs) || t.NativeURI.IsUnknown() {
		return err
	}
	networkType, native := doc.String("networkType"), doc.String("nativeNetworkUri")
	for _, uri := range slices.Concat(set.Networks(), set.SetURIs) {
		if isFCNetwork(uri) != (networkType == fibreChannel) {
			return fmt.Errorf("its network_type is %s, so it cannot carry %s", networkType, uri)
		}
	}
	// The same apply may yet put it in a tracked set.
	if native != "" && len(set.SetURIs) == 0 && !slices.Contains(set.NetworkURIs, native) {
		return errors.New("native_network_uri is not among its networks. Add it to network_uris")
	}
	return nil
}

// leavesFailover reports whether an edit ends the mode Failover, which alone has a primary port.
func leavesFailover(base, set jsondoc.Object, modeKey string) bool {
	return base.String(modeKey) == "Failover" && set.String(modeKey) != "Failover"
}

// dropStrayNative takes the native network away with the network itself, unless it is declared.
func (t uplinkTraffic) dropStrayNative(set jsondoc.Object) {
	native := set.String("nativeNetworkUri")
	gone := native != "" && !slices.Contains(set.Strings("networkUris"), native)
	if gone && t.NativeURI.IsNull() && t.declaresNetworks() {
		set["nativeNetworkUri"] = nil
	}
}

// portsAdded returns those of an uplink set's ports that the base does not have as they are.
func portsAdded(base, set jsondoc.Object, key string) []jsondoc.Object {
	unchanged := func(port jsondoc.Object) bool { return slices.ContainsFunc(base.Objects(key), port.Equal) }
	return slices.DeleteFunc(set.Objects(key), unchanged)
}
