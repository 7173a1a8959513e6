package profile

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/mapper"
)

type connectionBoot struct {
	Priority     types.String `tfsdk:"priority"           ov:"priority,default=NotBootable"`
	EthernetType types.String `tfsdk:"ethernet_boot_type" ov:"ethernetBootType,follows=priority"`
	VLANID       types.String `tfsdk:"boot_vlan_id"       ov:"bootVlanId,number,nonzero"`
	VolumeSource types.String `tfsdk:"boot_volume_source" ov:"bootVolumeSource,follows=priority"`

	Targets mapper.Blocks[bootTarget] `tfsdk:"boot_target" ov:"targets"`
	// The data sources' name for them. The legacy template took it and ignored it.
	ReportedTargets mapper.Blocks[bootTarget] `tfsdk:"targets" ov:"targets,readonly"`
	ISCSI           mapper.Block[iscsiBoot]   `tfsdk:"iscsi"   ov:"iscsi"`
}

type bootTarget struct {
	WWPN types.String `tfsdk:"array_wwpn" ov:"arrayWwpn,key"`
	LUN  types.String `tfsdk:"lun"        ov:"lun"`
}

type iscsiBoot struct {
	InitiatorNameSource types.String `tfsdk:"initiator_name_source"   ov:"initiatorNameSource"`
	InitiatorName       types.String `tfsdk:"initiator_name"          ov:"initiatorName,assigned,follows=initiator_name_source"`
	TargetName          types.String `tfsdk:"boot_target_name"        ov:"bootTargetName"`
	TargetLUN           types.String `tfsdk:"boot_target_lun"         ov:"bootTargetLun"`
	FirstTargetIP       types.String `tfsdk:"first_boot_target_ip"    ov:"firstBootTargetIp"`
	FirstTargetPort     types.String `tfsdk:"first_boot_target_port"  ov:"firstBootTargetPort"`
	SecondTargetIP      types.String `tfsdk:"second_boot_target_ip"   ov:"secondBootTargetIp"`
	SecondTargetPort    types.String `tfsdk:"second_boot_target_port" ov:"secondBootTargetPort"`
	CHAPLevel           types.String `tfsdk:"chap_level"              ov:"chapLevel,default=None"`
	CHAPName            types.String `tfsdk:"chap_name"               ov:"chapName"`
	CHAPSecret          types.String `tfsdk:"chap_secret"             ov:"chapSecret"`
	MutualCHAPName      types.String `tfsdk:"mutual_chap_name"        ov:"mutualChapName"`
	MutualCHAPSecret    types.String `tfsdk:"mutual_chap_secret"      ov:"mutualChapSecret"`
}

func (v variant) connectionBootBlock() schema.Block {
	attributes := attrs.Map{
		"priority":           attrs.Enum("Whether the server boots through the connection, and in which turn.", "NotBootable", "Primary", "Secondary", "LoadBalanced"),
		"ethernet_boot_type": attrs.Enum("How it boots over Ethernet.", "PXE", "iSCSI"),
		"boot_volume_source": attrs.Enum("Who says which volume to boot from.", "AdapterBIOS", "ManagedVolume", userDefined),
		"boot_vlan_id":       attrs.Count("VLAN to boot on. 0 means none."),
	}
	blocks := attrs.Blocks{"boot_target": bootTargetBlock(), "iscsi": v.iscsiBlock()}
	if v.template {
		attributes["boot_vlan_id"] = attrs.Digits("VLAN to boot on. 0 means none.")
		blocks["targets"] = attrs.Set("Fibre Channel boot targets. Deprecated: it has no effect. Use `boot_target`.", attrs.Map{
			"array_wwpn": attrs.UnusedString("WWPN of the array's port."),
			"lun":        attrs.UnusedString("LUN of the boot volume."),
		}, nil)
	}
	return attrs.Single("Booting through the connection.", attributes, blocks)
}

func bootTargetBlock() schema.Block {
	return attrs.Set("A Fibre Channel boot target. It is known by `array_wwpn`.", attrs.Map{
		"array_wwpn": attrs.Address("WWPN of the array's port.", wwnBytes),
		"lun":        attrs.Trimmed("LUN of the boot volume."),
	}, nil)
}

func (v variant) iscsiBlock() schema.Block {
	return attrs.Single("Booting over iSCSI.", attrs.Join(attrs.Map{
		"initiator_name_source":   attrs.Enum("Where the initiator name comes from.", "ProfileInitiatorName", "DHCP", userDefined),
		"initiator_name":          attrs.Trimmed("Initiator name."),
		"boot_target_name":        attrs.Trimmed("Name of the target."),
		"boot_target_lun":         attrs.Trimmed("LUN of the boot volume."),
		"first_boot_target_ip":    attrs.Trimmed("Address of the target."),
		"first_boot_target_port":  attrs.Digits("TCP port of the target."),
		"second_boot_target_ip":   attrs.Trimmed("Second address of the target."),
		"second_boot_target_port": attrs.Digits("TCP port at the second address."),
		"chap_level":              chapLevel(),
		"chap_name":               attrs.String("Name that the initiator logs in with."),
		"chap_secret":             attrs.Secret("Secret that the initiator logs in with."),
		"mutual_chap_name":        attrs.String("Name that the target answers with."),
	}, attrs.If(v.profile, attrs.Map{
		"mutual_chap_secret": attrs.Secret("Secret that the target answers with."),
	})), nil)
}

func chapLevel() schema.StringAttribute {
	return attrs.Enum("Who must authenticate with CHAP.", "None", "Chap", "MutualChap")
}
