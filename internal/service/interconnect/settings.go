package interconnect

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
)

// section has what every group of settings carries, as if it were an object of its own.
type section struct {
	Type        types.String `tfsdk:"type"                   ov:"type,createonly,assigned"`
	Name        types.String `tfsdk:"name"                   ov:"name,assigned"`
	Description types.String `tfsdk:"description"            ov:"description"`
	Consistency types.String `tfsdk:"consistency_checking"   ov:"consistencyChecking,default=ExactMatch"`
	ID          types.String `tfsdk:"id"                     ov:"id"`
	URI         types.String `tfsdk:"uri"                    ov:"uri"`
	OwnerURI    types.String `tfsdk:"dependent_resource_uri" ov:"dependentResourceUri"`
	Category    types.String `tfsdk:"category"               ov:"category"`
	Created     types.String `tfsdk:"created"                ov:"created"`
	Modified    types.String `tfsdk:"modified"               ov:"modified,volatile"`
	ETag        types.String `tfsdk:"etag"                   ov:"eTag,volatile"`
	State       types.String `tfsdk:"state"                  ov:"state"`
	Status      types.String `tfsdk:"status"                 ov:"status"`
}

// sectionAttributes returns a section's own attributes, with those that all have and the named ones.
func sectionAttributes(named string, own attrs.Map) attrs.Map {
	all := attrs.Map{
		"type":                   attrs.String("Version of the settings' JSON form. It is sent with the create only. Leave it unset, unless the appliance asks for it."),
		"name":                   attrs.String("Name of the settings."),
		"description":            attrs.String("Description of the settings."),
		"consistency_checking":   consistencyChecking("these settings"),
		"id":                     attrs.IgnoredString("ID of the settings."),
		"uri":                    attrs.IgnoredString("URI of the settings."),
		"dependent_resource_uri": attrs.IgnoredString("URI of the object that has the settings."),
		"category":               attrs.IgnoredString("OneView's category of the settings."),
		"created":                attrs.IgnoredString("When the settings were created."),
		"modified":               attrs.IgnoredString("When the settings last changed."),
		"etag":                   attrs.IgnoredString("Opaque value that changes with the settings."),
		"state":                  attrs.IgnoredString("State of the settings."),
		"status":                 attrs.IgnoredString("Health of the settings."),
	}
	picked := attrs.Join(own)
	for name := range strings.FieldsSeq("type name description uri category state status " + named) {
		picked[name] = all[name]
	}
	return picked
}

// suchAs is an enum of which only some values are known, so that another gets no warning.
func suchAs(description string, values ...string) schema.StringAttribute {
	return attrs.Spelt(description+", such as `"+strings.Join(values, "` or `")+"`.",
		func(typed string) string { return attrs.Canonical(typed, values...) }, strings.EqualFold)
}

func consistencyChecking(what string) schema.StringAttribute {
	return suchAs("How closely a logical interconnect must keep to "+what+" to count as consistent", "ExactMatch")
}

// fill gives an object, if there is one, those of the values that it lacks.
func fill(object, values jsondoc.Object) {
	for key, value := range values {
		if object != nil && object[key] == nil {
			object[key] = value
		}
	}
}

type ethernetSettings struct {
	section
	InterconnectType types.String `tfsdk:"interconnect_type"                     ov:"interconnectType,default=Ethernet"`
	DomainName       types.String `tfsdk:"domain_name"                           ov:"domainName"`
	CutThrough       types.Bool   `tfsdk:"enable_cut_through"                    ov:"enableCutThrough"`
	DDNS             types.Bool   `tfsdk:"enable_ddns"                           ov:"enableDdns"`
	FastFailover     types.Bool   `tfsdk:"enable_fast_mac_cache_failover"        ov:"enableFastMacCacheFailover,default=true"`
	UtilizationAlert types.Bool   `tfsdk:"enable_interconnect_utilization_alert" ov:"enableInterconnectUtilizationAlert"`
	LoopProtection   types.Bool   `tfsdk:"enable_network_loop_protection"        ov:"enableNetworkLoopProtection,default=true"`
	FloodProtection  types.Bool   `tfsdk:"enable_pause_flood_protection"         ov:"enablePauseFloodProtection,default=true"`
	RichTLV          types.Bool   `tfsdk:"enable_rich_tlv"                       ov:"enableRichTLV"`
	StormControl     types.Bool   `tfsdk:"enable_storm_control"                  ov:"enableStormControl"`
	TaggedLLDP       types.Bool   `tfsdk:"enable_tagged_lldp"                    ov:"enableTaggedLldp"`
	LLDPAddressMode  types.String `tfsdk:"lldp_ip_address_mode"                  ov:"lldpIpAddressMode"`
	LLDPIPv4Address  types.String `tfsdk:"lldp_ipv4_address"                     ov:"lldpIpv4Address"`
	LLDPIPv6Address  types.String `tfsdk:"lldp_ipv6_address"                     ov:"lldpIpv6Address"`
	RefreshInterval  types.Int64  `tfsdk:"mac_refresh_interval"                  ov:"macRefreshInterval,default=5"`
	StormInterval    types.Int64  `tfsdk:"storm_control_polling_interval"        ov:"stormControlPollingInterval,default=10"`
	StormThreshold   types.Int64  `tfsdk:"storm_control_threshold"               ov:"stormControlThreshold"`

	// The group's data source also has these, under their older names.
	OldFastFailover     types.Bool `tfsdk:"fast_mac_cache_failover"        ov:"enableFastMacCacheFailover"`
	OldUtilizationAlert types.Bool `tfsdk:"interconnect_utilization_alert" ov:"enableInterconnectUtilizationAlert"`
	OldLoopProtection   types.Bool `tfsdk:"network_loop_protection"        ov:"enableNetworkLoopProtection"`
	OldFloodProtection  types.Bool `tfsdk:"pause_flood_protection"         ov:"enablePauseFloodProtection"`
	OldRichTLV          types.Bool `tfsdk:"rich_tlv"                       ov:"enableRichTLV"`
}

func ethernetSettingsBlock() schema.ListNestedBlock {
	return attrs.Single("How the modules switch Ethernet traffic.", sectionAttributes("id dependent_resource_uri consistency_checking", attrs.Map{
		"interconnect_type":                     suchAs("Kind of interconnect that the settings are for", "Ethernet"),
		"domain_name":                           attrs.Trimmed("Domain in which the modules register their names."),
		"enable_cut_through":                    attrs.Bool("Whether a frame is forwarded before all of it has arrived."),
		"enable_ddns":                           attrs.Bool("Whether the modules register with dynamic DNS."),
		"enable_fast_mac_cache_failover":        attrs.Bool("Whether the modules announce the servers' MAC addresses when an uplink takes over."),
		"enable_interconnect_utilization_alert": attrs.Bool("Whether a heavily used module raises an alert."),
		"enable_network_loop_protection":        attrs.Bool("Whether a downlink that forms a loop is disabled."),
		"enable_pause_flood_protection":         attrs.Bool("Whether a port that floods pause frames is disabled."),
		"enable_rich_tlv":                       attrs.Bool("Whether LLDP carries the enhanced set of values."),
		"enable_storm_control":                  attrs.Bool("Whether floods of broadcast, multicast and unknown unicast packets are limited."),
		"enable_tagged_lldp":                    attrs.Bool("Whether LLDP frames are tagged."),
		"lldp_ip_address_mode":                  attrs.Caseless("Which of a module's addresses LLDP announces."),
		"lldp_ipv4_address":                     attrs.Trimmed("IPv4 address that LLDP announces."),
		"lldp_ipv6_address":                     attrs.Caseless("IPv6 address that LLDP announces."),
		"mac_refresh_interval":                  attrs.Count("Seconds between the announcements of a fast MAC cache failover."),
		"storm_control_polling_interval":        attrs.Count("Seconds between the measurements of storm control."),
		"storm_control_threshold":               attrs.Count("Packets a second above which storm control acts."),
	}), nil)
}

type igmpSettings struct {
	section
	Snooping        types.Bool   `tfsdk:"igmp_snooping"              ov:"enableIgmpSnooping"`
	VLANs           types.String `tfsdk:"igmp_snooping_vlan_ids"     ov:"igmpSnoopingVlanIds"`
	IdleTimeout     types.Int64  `tfsdk:"igmp_idle_timeout_interval" ov:"igmpIdleTimeoutInterval,default=260"`
	PreventFlooding types.Bool   `tfsdk:"prevent_flooding"           ov:"enablePreventFlooding"`
	ProxyReporting  types.Bool   `tfsdk:"proxy_reporting"            ov:"enableProxyReporting,default=true"`
}

func igmpBlock() schema.Block {
	return attrs.Single("How the modules treat multicast.", sectionAttributes("id dependent_resource_uri consistency_checking created modified etag", attrs.Map{
		"igmp_snooping":              attrs.Bool("Whether multicast goes only to the ports that asked for it."),
		"igmp_snooping_vlan_ids":     attrs.String("The VLANs on which to snoop, as one string."),
		"igmp_idle_timeout_interval": attrs.Count("Seconds after which a silent member leaves its multicast group."),
		"prevent_flooding":           attrs.Bool("Whether multicast that nobody asked for is dropped."),
		"proxy_reporting":            attrs.Bool("Whether the modules report memberships on behalf of the servers."),
	}), nil)
}

type portFlapSettings struct {
	section
	Mode      types.String `tfsdk:"port_flap_protection_mode"        ov:"portFlapProtectionMode,default=Detect"`
	Interval  types.Int64  `tfsdk:"detection_interval"               ov:"detectionInterval,default=20"`
	Threshold types.Int64  `tfsdk:"port_flap_threshold_per_interval" ov:"portFlapThresholdPerInterval,default=10"`
	Samples   types.Int64  `tfsdk:"no_of_samples_declare_failures"   ov:"noOfSamplesDeclareFailures,default=3"`
}

func portFlapBlock() schema.Block {
	return attrs.Single("Protection from a port whose link keeps going up and down. It needs API 2400.",
		sectionAttributes("id consistency_checking created modified etag", attrs.Map{
			"port_flap_protection_mode":        suchAs("What is done about such a port", "Detect"),
			"detection_interval":               attrs.Count("Seconds that one sample lasts."),
			"port_flap_threshold_per_interval": attrs.Count("Number of flaps that make a sample bad."),
			"no_of_samples_declare_failures":   attrs.Count("Number of bad samples that make a port count as flapping."),
		}), nil)
}

type telemetrySettings struct {
	Type     types.String `tfsdk:"type"            ov:"type,createonly,assigned"`
	Enabled  types.Bool   `tfsdk:"enabled"         ov:"enableTelemetry,default=true"`
	Count    types.Int64  `tfsdk:"sample_count"    ov:"sampleCount,default=12"`
	Interval types.Int64  `tfsdk:"sample_interval" ov:"sampleInterval,default=300"`
}

func telemetryBlock() schema.Block {
	return attrs.Single("Sampling of the ports' utilization.", attrs.Map{
		"type":            sectionAttributes("", nil)["type"],
		"enabled":         attrs.Bool("Whether samples are taken."),
		"sample_count":    attrs.Count("Number of samples that are kept."),
		"sample_interval": attrs.Count("Seconds between samples."),
	}, nil)
}
