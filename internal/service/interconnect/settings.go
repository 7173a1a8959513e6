package interconnect

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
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

// fillLists gives an object, if there is one, an empty list for each of the keys that it lacks.
func fillLists(object jsondoc.Object, keys ...string) {
	for _, key := range keys {
		object.Fill(jsondoc.Object{key: jsondoc.Array{}})
	}
}

// typeSections gives the settings of a new group their types. Before API 1600 every object needs one.
func typeSections(ctx context.Context, c *client.Client, group jsondoc.Object) error {
	const typeOptionalFrom = 1600
	group.Object("telemetryConfiguration").Fill(jsondoc.Object{"type": "telemetry-configuration"})
	version, err := c.APIVersion(ctx)
	if err == nil && version < typeOptionalFrom {
		group.Object("ethernetSettings").Fill(jsondoc.Object{"type": oneview.EthernetSettingsType(version)})
		group.Object("igmpSettings").Fill(jsondoc.Object{"type": "IgmpSettings"})
	}
	return err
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

type snmpSettings struct {
	section
	Enabled       types.Bool   `tfsdk:"enabled"        ov:"enabled"`
	V3Enabled     types.Bool   `tfsdk:"v3_enabled"     ov:"v3Enabled,default=true"`
	ReadCommunity types.String `tfsdk:"read_community" ov:"readCommunity,echoed"`
	SystemContact types.String `tfsdk:"system_contact" ov:"systemContact"`
	Access        types.Set    `tfsdk:"snmp_access"    ov:"snmpAccess"`

	Users        mapper.Blocks[snmpUser]        `tfsdk:"snmp_users"       ov:"snmpUsers"`
	Destinations mapper.Blocks[trapDestination] `tfsdk:"trap_destination" ov:"trapDestinations"`
	// An interconnect's data source has them under this name.
	ModuleDestinations mapper.Blocks[trapDestination] `tfsdk:"trap_destinations" ov:"trapDestinations"`
}

type snmpUser struct {
	Name            types.String `tfsdk:"snmp_v3_user_name"   ov:"snmpV3UserName,key"`
	AuthProtocol    types.String `tfsdk:"v3_auth_protocol"    ov:"v3AuthProtocol"`
	PrivacyProtocol types.String `tfsdk:"v3_privacy_protocol" ov:"v3PrivacyProtocol"`

	Credentials mapper.Blocks[snmpCredential] `tfsdk:"user_credentials" ov:"userCredentials"`
}

type snmpCredential struct {
	Property    types.String `tfsdk:"property_name" ov:"propertyName,key"`
	Value       types.String `tfsdk:"value"         ov:"value"`
	ValueFormat types.String `tfsdk:"value_format"  ov:"valueFormat"`
	ValueType   types.String `tfsdk:"value_type"    ov:"valueType"`
}

type trapDestination struct {
	Address            types.String `tfsdk:"trap_destination"     ov:"trapDestination,key"`
	Port               types.Int64  `tfsdk:"port"                 ov:"port,nonzero"`
	Format             types.String `tfsdk:"trap_format"          ov:"trapFormat"`
	Community          types.String `tfsdk:"community_string"     ov:"communityString,echoed,with=trap_format:SNMPv1|trap_format:SNMPv2"`
	UserName           types.String `tfsdk:"user_name"            ov:"userName,with=trap_format:SNMPv3"`
	Inform             types.Bool   `tfsdk:"inform"               ov:"inform,with=trap_format:SNMPv2|trap_format:SNMPv3"`
	EngineID           types.String `tfsdk:"engine_id"            ov:"engineId,with=trap_format:SNMPv3"`
	Severities         types.Set    `tfsdk:"trap_severities"      ov:"trapSeverities"`
	EthernetCategories types.Set    `tfsdk:"enet_trap_categories" ov:"enetTrapCategories"`
	FCCategories       types.Set    `tfsdk:"fc_trap_categories"   ov:"fcTrapCategories"`
	VCMCategories      types.Set    `tfsdk:"vcm_trap_categories"  ov:"vcmTrapCategories"`
}

// community is a secret that the appliance reports.
func community(description string) schema.StringAttribute {
	return schema.StringAttribute{MarkdownDescription: description, Optional: true, Sensitive: true}
}

func snmpBlock() schema.Block {
	return attrs.Single("SNMP on the modules.", sectionAttributes("consistency_checking created modified etag", attrs.Map{
		"enabled":        attrs.Bool("Whether SNMP v1 and v2 are on."),
		"v3_enabled":     attrs.Bool("Whether SNMP v3 is on."),
		"read_community": community("Community string for reading with v1 and v2."),
		"system_contact": attrs.String("Whom to contact about the modules."),
		"snmp_access":    attrs.SetOf(attrs.Trimmed("The addresses and subnets that may read.")),
	}), attrs.Blocks{"snmp_users": snmpUserBlock(), "trap_destination": trapDestinationBlock()})
}

func snmpUserBlock() schema.Block {
	return attrs.List("A user of SNMP v3. It is known by `snmp_v3_user_name`.", attrs.Map{
		"snmp_v3_user_name":   attrs.Trimmed("Name of the user."),
		"v3_auth_protocol":    suchAs("Protocol of authentication", "NA", "SHA", "SHA256", "SHA384"),
		"v3_privacy_protocol": suchAs("Protocol of encryption", "NA", "AES128", "AES256"),
	}, attrs.Blocks{"user_credentials": attrs.List("A password of the user. It is known by `property_name`.", attrs.Map{
		"property_name": suchAs("Which password it is", "SnmpV3AuthorizationPassword", "SnmpV3PrivacyPassword"),
		"value":         attrs.Secret("The password."),
		"value_format":  suchAs("How OneView treats the value", "SecuritySensitive"),
		"value_type":    suchAs("Type of the value", "String"),
	}, nil)})
}

func trapDestinationBlock() schema.Block {
	return attrs.List("A receiver of traps. It is known by `trap_destination`.", attrs.Map{
		"trap_destination":     attrs.Required(attrs.Caseless("Address or host name of the receiver.")),
		"port":                 attrs.Count("UDP port of the receiver."),
		"trap_format":          attrs.Enum("Version of SNMP. A new receiver gets `SNMPv1`.", "SNMPv1", "SNMPv2", "SNMPv3"),
		"community_string":     community("Community string of a v1 or v2 trap."),
		"user_name":            attrs.Trimmed("The SNMP user of a v3 trap."),
		"inform":               attrs.Bool("Whether the receiver must acknowledge each one."),
		"engine_id":            attrs.Caseless("Engine ID of a receiver that acknowledges with v3."),
		"trap_severities":      attrs.SetOf(attrs.Trimmed("The severities that are sent.")),
		"enet_trap_categories": attrs.SetOf(attrs.Trimmed("The kinds of Ethernet trap that are sent.")),
		"fc_trap_categories":   attrs.SetOf(attrs.Trimmed("The kinds of Fibre Channel trap that are sent.")),
		"vcm_trap_categories":  attrs.SetOf(attrs.Trimmed("The kinds of Virtual Connect Manager trap that are sent.")),
	}, nil)
}

// completeSNMP adds what HPE's clients always send, to what is new in a section that has changed.
func completeSNMP(base, doc jsondoc.Object) {
	snmp := doc.Object("snmpConfiguration")
	if snmp.Equal(base.Object("snmpConfiguration")) {
		return
	}
	snmp.Fill(jsondoc.Object{"type": "snmp-configuration"})
	if len(base) == 0 {
		fillLists(snmp, "snmpAccess", "snmpUsers", "trapDestinations")
	}
	had := base.Object("snmpConfiguration").Objects("trapDestinations")
	for _, destination := range snmp.Objects("trapDestinations") {
		destination.Fill(jsondoc.Object{"trapFormat": "SNMPv1"})
		address := destination.String("trapDestination")
		if !slices.ContainsFunc(had, func(old jsondoc.Object) bool { return old.String("trapDestination") == address }) {
			fillLists(destination, "trapSeverities", "enetTrapCategories", "fcTrapCategories", "vcmTrapCategories")
		}
	}
}

type sflowSettings struct {
	section
	// It is a string in the resource and a boolean in the data source.
	Enabled types.String `tfsdk:"enabled" ov:"enabled,bool,default=false"`

	Agents     mapper.Blocks[sflowAgent]     `tfsdk:"sflow_agents"     ov:"sflowAgents"`
	Collectors mapper.Blocks[sflowCollector] `tfsdk:"sflow_collectors" ov:"sflowCollectors"`
	Network    mapper.Block[sflowNetwork]    `tfsdk:"sflow_network"    ov:"sflowNetwork"`
	Ports      mapper.Blocks[sflowPort]      `tfsdk:"sflow_ports"      ov:"sflowPorts"`
}

type sflowAgent struct {
	EnclosureIndex types.Int64  `tfsdk:"enclosure_index" ov:"enclosureIndex,qualifier"`
	Bay            types.Int64  `tfsdk:"bay_number"      ov:"bayNumber,key,nonzero"`
	AddressMode    types.String `tfsdk:"ip_mode"         ov:"ipMode"`
	Address        types.String `tfsdk:"ip_addr"         ov:"ipAddr"`
	SubnetMask     types.String `tfsdk:"subnet_mask"     ov:"subnetMask"`
	Status         types.String `tfsdk:"status"          ov:"status"`
}

type sflowCollector struct {
	ID           types.Int64  `tfsdk:"collector_id"      ov:"collectorId,key,nonzero"`
	Name         types.String `tfsdk:"name"              ov:"name,key"`
	Enabled      types.Bool   `tfsdk:"collector_enabled" ov:"collectorEnabled"`
	Address      types.String `tfsdk:"ip_address"        ov:"ipAddress"`
	Port         types.Int64  `tfsdk:"port"              ov:"port"`
	DatagramSize types.Int64  `tfsdk:"max_datagram_size" ov:"maxDatagramSize"`
	HeaderSize   types.Int64  `tfsdk:"max_header_size"   ov:"maxHeaderSize"`
}

type sflowNetwork struct {
	URI    types.String `tfsdk:"uri"     ov:"uri"`
	Name   types.String `tfsdk:"name"    ov:"name"`
	VLANID types.Int64  `tfsdk:"vlan_id" ov:"vlanId"`
}

type sflowPort struct {
	EnclosureIndex types.Int64  `tfsdk:"enclosure_index" ov:"enclosureIndex,qualifier"`
	Bay            types.Int64  `tfsdk:"bay_number"      ov:"bayNumber,qualifier"`
	Name           types.String `tfsdk:"port_name"       ov:"portName,key"`
	Module         types.String `tfsdk:"icm_name"        ov:"icmName"`
	CollectorID    types.Int64  `tfsdk:"collector_id"    ov:"collectorId"`
}

func sflowBlock() schema.Block {
	enabled := attrs.Choice("Whether traffic is sampled.", "true", "false")
	enabled.Computed = true
	frame, bay := attrs.Int("Number of the frame within the group."), attrs.Count("Number of the interconnect bay.")
	return attrs.Single("Sampling of traffic with sFlow.", sectionAttributes("", attrs.Map{"enabled": enabled}),
		attrs.Blocks{
			"sflow_agents": attrs.List("The agent of one module. It is known by `enclosure_index` and `bay_number`.", attrs.Map{
				"enclosure_index": frame, "bay_number": bay,
				"ip_mode":     suchAs("Where its address comes from", "IpPool"),
				"ip_addr":     attrs.Trimmed("Its IP address."),
				"subnet_mask": attrs.Trimmed("Its subnet mask."),
				"status":      attrs.IgnoredString("Its health."),
			}, nil),
			"sflow_collectors": attrs.List("A receiver of samples. It is known by `collector_id`, or else by `name`.", attrs.Map{
				"collector_id":      attrs.Count("Number of the collector."),
				"name":              attrs.Trimmed("Name of the collector."),
				"collector_enabled": attrs.Bool("Whether it gets samples."),
				"ip_address":        attrs.Trimmed("Its IP address."),
				"port":              attrs.Count("Its UDP port."),
				"max_datagram_size": attrs.Count("Largest datagram that it is sent, in bytes."),
				"max_header_size":   attrs.Count("How much of a sampled packet it is sent, in bytes."),
			}, nil),
			"sflow_network": attrs.Single("The network on which samples are sent.", attrs.Map{
				"uri":     attrs.URI("URI of the network.", oneview.EthernetNetworks.Collection),
				"name":    attrs.Trimmed("Name of the network."),
				"vlan_id": attrs.Count("VLAN ID of the network."),
			}, nil),
			"sflow_ports": attrs.List("A port that is sampled. It is known by `enclosure_index`, `bay_number` and `port_name`.", attrs.Map{
				"enclosure_index": frame, "bay_number": bay,
				"port_name":    attrs.Caseless("Name of the port, such as `Q1`."),
				"icm_name":     attrs.String("Name of the module."),
				"collector_id": attrs.Count("Number of the collector that gets its samples."),
			}, nil),
		})
}
