package profiles

import (
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/firmware"
)

var firmwareDefaults = core.Object{
	"firmwareActivationType": "Immediate", "installationPolicy": "LowerThanBaseline", "firmwareInstallAction": "Update",
}

func (d *draft) prepareFirmware() error {
	firmware := d.doc.Ensure("firmware").Fill(core.Object{"manageFirmware": false, "forceInstallFirmware": false})
	unset := core.Object{}.Pick("firmwareBaselineUri", "firmwareInstallType", "firmwareActivationType",
		"firmwareScheduleDateTime", "installationPolicy", "firmwareInstallAction", "patchLevel")
	if !firmware.Flag("manageFirmware") {
		if firmware.Has("patchLevel") {
			return core.Invalid("InvalidPatchLevel", "A patchLevel needs a managed firmware baseline.")
		}
		firmware.Set(unset)
		return nil
	}
	firmware.Fill(unset).Fill(firmwareDefaults).Fill(core.Object{"firmwareInstallType": "FirmwareOnlyOfflineMode"})
	action := firmware.Text("firmwareInstallAction")
	switch {
	case !installsOffline(d.doc):
	case firmware.Has("firmwareScheduleDateTime"):
		return core.Invalid("InvalidFirmwareSchedule", "Firmware cannot be scheduled with FirmwareOnlyOfflineMode.")
	case action == "Stage" || action == "Activate":
		return core.Invalid("InvalidFirmwareInstallAction", "%s is only for an online installation.", action)
	}
	return nil
}

// installFirmware gives a profile's server its baseline.
func (s *Family) installFirmware(profile core.Object) {
	server, order := s.Linked(profile, "serverHardwareUri"), firmwareOrder(profile)
	if server != nil && order.Flag("manageFirmware") {
		s.firmware.Install(server, firmware.Order{
			BaselineURI: order.Text("firmwareBaselineUri"), Online: !installsOffline(profile),
			StageOnly:   order.Text("firmwareInstallAction") == "Stage",
			ActivateNow: order.Text("firmwareActivationType") == "Immediate",
		})
	}
}

// firmwareOrder is the part of a profile whose change starts an installation.
func firmwareOrder(profile core.Object) core.Object {
	order := profile.Child("firmware").Pick("manageFirmware", "firmwareBaselineUri", "firmwareInstallType",
		"firmwareActivationType", "forceInstallFirmware", "installationPolicy", "firmwareInstallAction", "patchLevel")
	return order.Fill(firmwareDefaults).Fill(core.Object{"forceInstallFirmware": false})
}

// hideActivation edits a reply's own shallow copy of a profile or template.
func (s *Family) hideActivation(reply core.Object) {
	if firmware := reply.Child("firmware"); s.Switches.NullFirmwareActivation && firmware != nil {
		reply.Set(core.Object{"firmware": firmware.Clone().Set(core.Object{"firmwareActivationType": nil})})
	}
}
