package profile

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/mapper"
)

type bios struct {
	ComplianceControl types.String `tfsdk:"compliance_control" ov:"complianceControl,assigned"`
	Manage            types.Bool   `tfsdk:"manage_bios"        ov:"manageBios,implied"`
	ConsistencyState  types.String `tfsdk:"consistency_state"  ov:"consistencyState,volatile"`
	ReapplyState      types.String `tfsdk:"reapply_state"      ov:"reapplyState"`

	Settings mapper.Blocks[biosSetting] `tfsdk:"overridden_settings" ov:"overriddenSettings"`
}

type biosSetting struct {
	ID    types.String `tfsdk:"id"    ov:"id,key"`
	Value types.String `tfsdk:"value" ov:"value"`
}

func (v variant) biosBlock() schema.Block {
	return attrs.Single("BIOS settings.", attrs.Join(v.compliance(), v.reapplyState(), v.consistencyState(), attrs.Map{
		"manage_bios": attrs.Bool("Whether OneView sets the BIOS: the listed settings to their values, and all others to their defaults. Listing a setting implies it."),
	}), attrs.Blocks{
		"overridden_settings": attrs.Set("A setting that differs from its default. It is known by `id`. `overridden_settings {}` alone removes all of them.", attrs.Map{
			"id":    attrs.Uncomputed(attrs.Trimmed("ID of the setting, such as `WorkloadProfile`. The server hardware type lists them.")),
			"value": attrs.String("Value of the setting."),
		}, nil),
	})
}
