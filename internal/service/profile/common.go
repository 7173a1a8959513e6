// Package profile has server profiles and their templates, which share their
// sections. Each section's model has the fields of both, and a variant picks
// the attributes.
package profile

import (
	"time"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/localstorage"
)

// profileTimeout allows for firmware, which takes over 30 minutes.
const profileTimeout = 90 * time.Minute

// Resources lists the package's resources.
func Resources() []*lifecycle.Type {
	return []*lifecycle.Type{lifecycle.New(profile()), lifecycle.New(template()), lifecycle.New(profileStorage())}
}

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{
		lookup.One(profile(), profileDataSource()), lookup.One(template(), templateDataSource()),
		lookup.Many(profile(), profileList()), lookup.Many(template(), templateList()),
	}
}

// settings is what profiles and templates have in common.
type settings struct {
	lifecycle.Base
	Description       types.String `tfsdk:"description"               ov:"description"`
	HardwareType      types.String `tfsdk:"server_hardware_type"      ov:"-,follows=hardware_name|server_hardware_type_uri"`
	HardwareTypeURI   types.String `tfsdk:"server_hardware_type_uri"  ov:"serverHardwareTypeUri,assigned,follows=hardware_name|server_hardware_type"`
	EnclosureGroup    types.String `tfsdk:"enclosure_group"           ov:"-,follows=hardware_name"`
	EnclosureGroupURI types.String `tfsdk:"enclosure_group_uri"       ov:"enclosureGroupUri,follows=hardware_name|enclosure_group"`
	HardwareName      types.String `tfsdk:"hardware_name"             ov:"-"`
	Affinity          types.String `tfsdk:"affinity"                  ov:"affinity"`
	HideUnusedNICs    types.Bool   `tfsdk:"hide_unused_flex_nics"     ov:"hideUnusedFlexNics"`
	MACType           types.String `tfsdk:"mac_type"                  ov:"macType,fixed"`
	WWNType           types.String `tfsdk:"wwn_type"                  ov:"wwnType,fixed"`
	SerialNumberType  types.String `tfsdk:"serial_number_type"        ov:"serialNumberType,fixed"`
	InitiatorNameType types.String `tfsdk:"iscsi_initiator_name_type" ov:"iscsiInitiatorNameType,follows=iscsi_initiator_name"`
	InitiatorName     types.String `tfsdk:"iscsi_initiator_name"      ov:"iscsiInitiatorName,assigned,follows=iscsi_initiator_name_type"`
	RefreshState      types.String `tfsdk:"refresh_state"             ov:"refreshState,readonly"`

	Connections  mapper.Block[connectionSettings]   `tfsdk:"connection_settings"  ov:"connectionSettings"`
	Boot         mapper.Block[boot]                 `tfsdk:"boot"                 ov:"boot"`
	BootMode     mapper.Block[bootMode]             `tfsdk:"boot_mode"            ov:"bootMode"`
	BIOS         mapper.Block[bios]                 `tfsdk:"bios_option"          ov:"bios"`
	Firmware     mapper.Block[firmware]             `tfsdk:"firmware"             ov:"firmware"`
	LocalStorage mapper.Block[localstorage.Section] `tfsdk:"local_storage"        ov:"localStorage"`
	SANStorage   mapper.Block[sanStorage]           `tfsdk:"san_storage"          ov:"sanStorage"`
	Volumes      mapper.Blocks[volumeAttachment]    `tfsdk:"volume_attachments"   ov:"sanStorage.volumeAttachments"`
	ILO          mapper.Block[managementProcessor]  `tfsdk:"management_processor" ov:"managementProcessor"`
}

// variant chooses between the profile's and the template's form of a schema.
type variant struct{ profile, template bool }

var (
	forProfile  = variant{profile: true}
	forTemplate = variant{template: true}
)

func (v variant) attributes() attrs.Map {
	noun := oneview.Profiles.Noun
	if v.template {
		noun = oneview.Templates.Noun
	}
	fixed := " Changing it replaces the " + noun + "."
	return attrs.Join(lifecycle.Metadata("type", "category", "created", "modified", "etag", "state", "status",
		"scopes_uri", "initial_scope_uris"), attrs.Map{
		"name":                      attrs.Name("Name, unique on the appliance. Renaming keeps the URI."),
		"description":               attrs.String("Description of the " + noun + "."),
		"server_hardware_type":      attrs.String("Name of the server hardware type. It also takes a URI."),
		"server_hardware_type_uri":  attrs.URI("URI of the server hardware type. Set this or `server_hardware_type`.", oneview.HardwareTypes.Collection),
		"enclosure_group":           attrs.String("Name of the enclosure group, which only blades have. It also takes a URI."),
		"enclosure_group_uri":       attrs.ReadOnlyString("URI of the enclosure group."),
		"affinity":                  attrs.Enum("Whether a blade's profile goes to any server that is put in its bay.", "Bay", "BayAndServer"),
		"hide_unused_flex_nics":     attrs.Bool("Whether adapter functions with no connection are hidden from the operating system."),
		"mac_type":                  attrs.Enum("Where MAC addresses come from."+fixed, "Virtual", "Physical"),
		"wwn_type":                  attrs.Enum("Where WWNs come from."+fixed, "Virtual", "Physical"),
		"serial_number_type":        attrs.Enum("Where the serial number and UUID come from."+fixed, "Virtual", "Physical", userDefined),
		"iscsi_initiator_name_type": attrs.Enum("Where the iSCSI initiator name comes from.", "AutoGenerated", userDefined),
		"refresh_state":             attrs.IgnoredString("Whether a refresh is under way."),
	})
}

func (v variant) blocks() attrs.Blocks {
	return attrs.Blocks{
		"connection_settings":  v.connectionSettingsBlock(),
		"boot":                 v.bootBlock(),
		"boot_mode":            v.bootModeBlock(),
		"bios_option":          v.biosBlock(),
		"firmware":             v.firmwareBlock(),
		"local_storage":        attrs.Single("Drives inside the server and in drive enclosures.", attrs.Join(v.compliance(), v.reapplyState()), localstorage.Blocks(v.profile)),
		"san_storage":          v.sanStorageBlock(),
		"volume_attachments":   v.volumeAttachmentBlock(),
		"management_processor": v.managementProcessorBlock(),
	}
}

func (v variant) disks(declared *settings) localstorage.Declared {
	return declared.LocalStorage.Get().Declared(v.profile)
}

// compliance is what every section of a template has.
func (v variant) compliance() attrs.Map {
	return attrs.If(v.template, attrs.Map{"compliance_control": attrs.Enum(
		"How profiles are compared with this section. `CheckedMinimum` lets them have more.", "Checked", "CheckedMinimum", "Unchecked")})
}

func (v variant) reapplyState() attrs.Map {
	return attrs.If(v.profile, attrs.Map{"reapply_state": attrs.ReadOnlyString("Whether the section is being applied again.")})
}

func (v variant) consistencyState() attrs.Map {
	return attrs.If(v.profile, attrs.Map{"consistency_state": attrs.ReadOnlyString("Whether the server still matches the section.")})
}

// hardwareReferences are the arguments that name the kind of server.
var hardwareReferences = []lifecycle.Reference{
	{Argument: "server_hardware_type", Key: "serverHardwareTypeUri", Kinds: []client.Kind{oneview.HardwareTypes}},
	{Argument: "enclosure_group", Key: "enclosureGroupUri", Kinds: []client.Kind{oneview.EnclosureGroups}},
}
