package profile

import (
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
)

type firmware struct {
	ComplianceControl types.String `tfsdk:"compliance_control"          ov:"complianceControl,assigned"`
	Manage            types.Bool   `tfsdk:"manage_firmware"             ov:"manageFirmware,implied"`
	BaselineURI       types.String `tfsdk:"firmware_baseline_uri"       ov:"firmwareBaselineUri,unless=manage_firmware:false,follows=manage_firmware"`
	InstallType       types.String `tfsdk:"firmware_install_type"       ov:"firmwareInstallType,unless=manage_firmware:false,follows=manage_firmware"`
	ActivationType    types.String `tfsdk:"firmware_activation_type"    ov:"firmwareActivationType,unless=manage_firmware:false,follows=manage_firmware"`
	Schedule          types.String `tfsdk:"firmware_schedule_date_time" ov:"firmwareScheduleDateTime,unless=manage_firmware:false,follows=manage_firmware"`
	ForceInstall      types.Bool   `tfsdk:"force_install_firmware"      ov:"forceInstallFirmware"`
	ConsistencyState  types.String `tfsdk:"consistency_state"           ov:"consistencyState,volatile"`
	ReapplyState      types.String `tfsdk:"reapply_state"               ov:"reapplyState"`
}

func (v variant) firmwareBlock() schema.Block {
	return attrs.Single("Firmware baseline.", attrs.Join(v.compliance(), v.reapplyState(), v.consistencyState(), attrs.Map{
		"manage_firmware":       attrs.Bool("Whether OneView installs firmware. Setting `firmware_baseline_uri` implies it."),
		"firmware_baseline_uri": attrs.URI("URI of the service pack to install.", "/rest/firmware-drivers"),
		"firmware_install_type": attrs.Enum("What is installed, and how. The offline mode needs the server off.",
			"FirmwareOnly", "FirmwareAndOSDrivers", "FirmwareOnlyOfflineMode"),
		"firmware_activation_type": attrs.Enum("When the firmware becomes active.", "Immediate", "Scheduled", "NotScheduled"),
		"force_install_firmware":   attrs.Bool("Whether to install even over the same or a newer version."),
	}, attrs.If(v.profile, attrs.Map{
		"firmware_schedule_date_time": attrs.Spelt("Time of a `Scheduled` activation, in RFC 3339 form.", strings.TrimSpace, sameInstant),
	})), nil)
}

func sameInstant(a, b string) bool {
	first, errA := time.Parse(time.RFC3339, a)
	second, errB := time.Parse(time.RFC3339, b)
	return errA == nil && errB == nil && first.Equal(second)
}
