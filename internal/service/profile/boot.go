package profile

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
)

type boot struct {
	ComplianceControl types.String `tfsdk:"compliance_control" ov:"complianceControl,assigned"`
	Manage            types.Bool   `tfsdk:"manage_boot"        ov:"manageBoot,implied"`
	Order             types.List   `tfsdk:"boot_order"         ov:"order,unless=manage_boot:false,follows=manage_boot"`
}

type bootMode struct {
	ComplianceControl types.String `tfsdk:"compliance_control" ov:"complianceControl,assigned"`
	Manage            types.Bool   `tfsdk:"manage_mode"        ov:"manageMode,implied"`
	Mode              types.String `tfsdk:"mode"               ov:"mode,unless=manage_mode:false,follows=manage_mode"`
	PXEBootPolicy     types.String `tfsdk:"pxe_boot_policy"    ov:"pxeBootPolicy,unless=manage_mode:false|mode:BIOS,follows=manage_mode|mode"`
	SecureBoot        types.String `tfsdk:"secure_boot"        ov:"secureBoot,default=Unmanaged,unless=manage_mode:false,follows=manage_mode|mode"`
}

func (v variant) bootBlock() schema.Block {
	return attrs.Single("Boot order.", attrs.Join(v.compliance(), attrs.Map{
		"manage_boot": attrs.Bool("Whether OneView sets the boot order. Setting `boot_order` implies it."),
		"boot_order": attrs.ListOf(attrs.Enum("Devices to boot from, first to last. The UEFI modes take one: `HardDisk` or `PXE`.",
			"HardDisk", "PXE", "CD", "USB", "Floppy", "FibreChannelHba", "SD")),
	}), nil)
}

func (v variant) bootModeBlock() schema.Block {
	return attrs.Single("Boot mode, for Gen9 and later.", attrs.Join(v.compliance(), attrs.Map{
		"manage_mode":     attrs.Bool("Whether OneView sets the boot mode. Setting `mode` implies it."),
		"mode":            attrs.Enum("Firmware interface to boot with.", "UEFIOptimized", "UEFI", "BIOS"),
		"pxe_boot_policy": attrs.Enum("IP versions that a network boot tries. It is not used in `BIOS` mode.", "Auto", "IPv4", "IPv6", "IPv4ThenIPv6", "IPv6ThenIPv4"),
		"secure_boot":     attrs.Enum("Whether UEFI Secure Boot is on. `Enabled` needs `UEFIOptimized`.", "Unmanaged", "Enabled", "Disabled"),
	}), nil)
}
