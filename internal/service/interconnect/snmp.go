package interconnect

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
)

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
	Community          types.String `tfsdk:"community_string"     ov:"communityString,echoed"`
	UserName           types.String `tfsdk:"user_name"            ov:"userName"`
	Inform             types.Bool   `tfsdk:"inform"               ov:"inform"`
	EngineID           types.String `tfsdk:"engine_id"            ov:"engineId"`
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

// completeSNMP adds what the legacy provider always sent, to what is new in a section that has changed.
func completeSNMP(base, doc jsondoc.Object) {
	snmp := doc.Object("snmpConfiguration")
	if snmp.Equal(base.Object("snmpConfiguration")) {
		return
	}
	fill(snmp, jsondoc.Object{"type": "snmp-configuration"})
	for _, destination := range snmp.Objects("trapDestinations") {
		fill(destination, jsondoc.Object{"trapFormat": "SNMPv1"})
	}
}
