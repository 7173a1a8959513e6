package profile

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	baselines "terraform-provider-oneview/internal/service/firmware"
)

type firmware struct {
	ComplianceControl types.String `tfsdk:"compliance_control"          ov:"complianceControl,assigned"`
	Manage            types.Bool   `tfsdk:"manage_firmware"             ov:"manageFirmware,implied"`
	BaselineURI       types.String `tfsdk:"firmware_baseline_uri"       ov:"firmwareBaselineUri,unless=manage_firmware:false,follows=manage_firmware"`
	InstallType       types.String `tfsdk:"firmware_install_type"       ov:"firmwareInstallType,unless=manage_firmware:false,follows=manage_firmware"`
	ActivationType    types.String `tfsdk:"firmware_activation_type"    ov:"firmwareActivationType,unless=manage_firmware:false,follows=manage_firmware|firmware_install_type"`
	Schedule          types.String `tfsdk:"firmware_schedule_date_time" ov:"firmwareScheduleDateTime,unless=manage_firmware:false|firmware_activation_type:NotScheduled|firmware_activation_type:Immediate,follows=manage_firmware|firmware_install_type|firmware_activation_type"`
	Policy            types.String `tfsdk:"installation_policy"         ov:"installationPolicy,default=LowerThanBaseline,unless=manage_firmware:false,follows=manage_firmware|firmware_baseline_uri"`
	PatchLevel        types.String `tfsdk:"patch_level"                 ov:"patchLevel,unless=manage_firmware:false,follows=manage_firmware|firmware_baseline_uri"`
	Action            types.String `tfsdk:"firmware_install_action"     ov:"firmwareInstallAction,default=Update,unless=manage_firmware:false,follows=manage_firmware|firmware_baseline_uri|firmware_install_type"`
	ForceInstall      types.Bool   `tfsdk:"force_install_firmware"      ov:"forceInstallFirmware"`
	ConsistencyState  types.String `tfsdk:"consistency_state"           ov:"consistencyState,volatile"`
	ReapplyState      types.String `tfsdk:"reapply_state"               ov:"reapplyState"`
}

func (v variant) firmwareBlock() schema.Block {
	return attrs.Single("Firmware baseline.", attrs.Join(v.compliance(), v.reapplyState(), v.consistencyState(), attrs.Map{
		"manage_firmware":       attrs.Bool("Whether OneView installs firmware. Setting `firmware_baseline_uri` implies it."),
		"firmware_baseline_uri": attrs.URI("URI of the service pack to install.", oneview.FirmwareBundles.Collection),
		"firmware_install_type": attrs.Enum("What is installed, and how. The offline mode needs the server off.",
			"FirmwareOnly", "FirmwareAndOSDrivers", "FirmwareOnlyOfflineMode"),
		"firmware_activation_type": attrs.Enum("When the firmware becomes active.", "Immediate", "Scheduled", "NotScheduled"),
		"installation_policy": attrs.Enum("Which components are installed: those older than the baseline, or all that differ from it, "+
			"which may downgrade some (Gen10 and later).", "LowerThanBaseline", "NotEqualToBaseline"),
		"patch_level": attrs.Trimmed("Version of a supplement to the baseline. Unless it is declared, it goes when the baseline changes."),
		"firmware_install_action": attrs.Enum("Whether an online installation stages the components on the iLO, activates those that are staged, or does both. "+
			"Unless it is declared, a new baseline does both.", "Update", oneview.StageFirmware, oneview.ActivateFirmware),
		"force_install_firmware": attrs.Bool("Whether to install even over the same or a newer version."),
	}, attrs.If(v.profile, attrs.Map{
		"firmware_schedule_date_time": attrs.Spelt("Time of a `Scheduled` activation, in RFC 3339 form.", strings.TrimSpace, sameInstant),
	})), nil)
}

func sameInstant(a, b string) bool {
	first, errA := time.Parse(time.RFC3339, a)
	second, errB := time.Parse(time.RFC3339, b)
	return errA == nil && errB == nil && first.Equal(second)
}

// completeFirmware takes out what belonged to the old baseline, install type or activation.
// A value that a profile keeps against its template is no change.
func completeFirmware(doc, base, before jsondoc.Object, declared firmware) {
	changed := func(key string) bool {
		return doc.String(key) != base.String(key) && doc.String(key) != before.String(key)
	}
	if doc == nil {
		return
	}
	if changed("firmwareBaselineUri") {
		dropUndeclared(doc, leftovers{"patchLevel": declared.PatchLevel, "firmwareInstallAction": declared.Action})
		drop(doc, "updateSppId")
	}
	if changed("firmwareInstallType") && doc.String("firmwareInstallType") == "FirmwareOnlyOfflineMode" {
		dropUndeclared(doc, leftovers{
			"firmwareScheduleDateTime": declared.Schedule, "firmwareInstallAction": declared.Action,
		})
		if doc.String("firmwareActivationType") == "Scheduled" {
			dropUndeclared(doc, leftovers{"firmwareActivationType": declared.ActivationType})
		}
	}
	if activation := doc.String("firmwareActivationType"); changed("firmwareActivationType") && activation != "Scheduled" {
		drop(doc, "firmwareScheduleDateTime")
	}
}

// warnOfUninstalledFirmware is for an online installation, whose task ends before the agent on the host has done it.
func warnOfUninstalledFirmware(in reading, live firmware, server oneview.Server) {
	state := server.FirmwareState
	waiting := state == "Pending" || state == "Staged" || state == "InstalledPendingReboot"
	if live.Manage.ValueBool() && (waiting || strings.HasSuffix(state, "Failed")) {
		const text = "%q reports the installation as %s. An online installation needs Smart Update Tools on the host, and often a restart."
		in.Warn("its firmware is not active yet", fmt.Sprintf(text, server.Label(), state))
	}
}

// firmwareOrders has the wait for an online installation, which goes on after the profile's task.
func firmwareOrders(ctx context.Context, in input, req lifecycle.Request) ([]lifecycle.Order, error) {
	if in.Planning || !req.Doc.Object("firmware").Bool("manageFirmware") {
		return nil, nil
	}
	a, err := assess(ctx, in, req)
	if err != nil || !a.installsOnline() || !a.target.Running() {
		return nil, err
	}
	install := baselines.OnlineInstall{
		Server: a.target, BaselineURI: a.installed().BaselineURI, Consent: in.Consent,
		Activates: len(impact.Activation(a.target, a.installed())) > 0,
	}
	await := func(ctx context.Context, _ string) (lifecycle.Notes, error) {
		return nil, lifecycle.Final(install.Await(ctx, in.Call, in.Turn))
	}
	return []lifecycle.Order{{Name: "the wait for its firmware", Send: await}}, nil
}
