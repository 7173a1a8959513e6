package profiles

import (
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/hardware"
	"terraform-provider-oneview/internal/simulator/view"
)

func (d *draft) prepareBootMode() error {
	mode := d.doc.Ensure("bootMode").Fill(core.Object{"manageMode": false, "secureBoot": "Unmanaged"})
	if !mode.Flag("manageMode") {
		if mode.Has("mode") {
			return core.Invalid("BootModeNotManaged", "The boot mode cannot be set while manageMode is false.")
		}
		mode.Set(core.Object{"mode": nil, "pxeBootPolicy": nil})
		return nil
	}
	mode.Fill(core.Object{"mode": "UEFIOptimized", "pxeBootPolicy": "Auto"})
	if mode.Text("mode") == "BIOS" {
		mode["pxeBootPolicy"] = nil
	}
	if mode.Text("secureBoot") == "Enabled" && mode.Text("mode") != "UEFIOptimized" {
		return core.Invalid("SecureBootNeedsUefiOptimized", "Secure boot can be enabled only in the UEFIOptimized boot mode.")
	}
	return nil
}

func (d *draft) prepareBootOrder() error {
	boot := d.doc.Ensure("boot").Fill(core.Object{"manageBoot": false, "order": []any{}})
	order := boot.Texts("order")
	if len(order) == 0 {
		return nil
	}
	if !boot.Flag("manageBoot") {
		return core.Invalid("BootOrderNotManaged", "The boot order cannot be set while manageBoot is false.")
	}
	for _, device := range order {
		if err := d.checkSupported(hardware.FeatureBootDevice, device, d.hardwareType.Texts("bootCapabilities")); err != nil {
			return err
		}
	}
	isUEFI := strings.HasPrefix(d.doc.Child("bootMode").Text("mode"), "UEFI")
	suitsUEFI := len(order) == 1 && slices.Contains([]string{"HardDisk", "PXE"}, order[0])
	if isUEFI && !suitsUEFI {
		return core.Invalid("InvalidUefiBootOrder", "In a UEFI boot mode the boot order takes one entry, HardDisk or PXE.")
	}
	return nil
}

// checkSupported has nothing to go by if a loaded hardware type lists nothing.
func (d *draft) checkSupported(what, value string, supported []string) error {
	if len(supported) == 0 || slices.Contains(supported, value) || slices.Contains(d.learned(what), value) {
		return nil
	}
	return core.Invalid("NotSupportedByHardwareType", "The %s %q is not supported by %s.", what, value,
		core.Mention(d.hardwareType)).
		Detail("Supported values are %s.", strings.Join(supported, ", "))
}

func (d *draft) prepareBIOS() error {
	bios := d.doc.Ensure("bios").Fill(core.Object{"manageBios": false, "overriddenSettings": []any{}})
	overrides := bios.Objects("overriddenSettings")
	id := core.Duplicate(overrides, "id")
	if id != "" {
		return core.Invalid("DuplicateBiosSetting", "The BIOS setting %q is given twice.", id)
	}
	known := d.hardwareType.Objects("biosSettings")
	if d.Switches.AnyBIOSSetting || len(known) == 0 {
		return nil
	}
	for _, override := range overrides {
		if core.Find(known, "id", override["id"]) == nil &&
			!slices.Contains(d.learned(hardware.FeatureBIOS), override.Text("id")) {
			return core.Invalid("InvalidBiosSetting", "The BIOS setting %q is not one of %s.", override.Text("id"),
				core.Mention(d.hardwareType))
		}
	}
	return nil
}

func (d *draft) prepareFirmware() error {
	firmware := d.doc.Ensure("firmware").Fill(core.Object{"manageFirmware": false, "forceInstallFirmware": false})
	unset := core.Object{}.Pick("firmwareBaselineUri", "firmwareInstallType", "firmwareActivationType",
		"firmwareScheduleDateTime")
	if !firmware.Flag("manageFirmware") {
		firmware.Set(unset)
		return nil
	}
	firmware.Fill(unset).Fill(core.Object{
		"firmwareInstallType": "FirmwareOnlyOfflineMode", "firmwareActivationType": "Immediate",
	})
	if installsOffline(d.doc) && firmware.Has("firmwareScheduleDateTime") {
		return core.Invalid("InvalidFirmwareSchedule", "Firmware cannot be scheduled with FirmwareOnlyOfflineMode.")
	}
	return nil
}

// activateFirmware has the agent in a running host restart it, if the profile asks for that at once.
func (s *Family) activateFirmware(profile core.Object) {
	server, order := s.Linked(profile, "serverHardwareUri"), firmwareOrder(profile)
	if view.IsRunning(server) && order.Flag("manageFirmware") && order.Text("firmwareActivationType") == "Immediate" {
		s.activity.NoteStop(server.URI(), activity.StopFirmware)
	}
}

// firmwareOrder is the part of a profile whose change starts an installation.
func firmwareOrder(profile core.Object) core.Object {
	order := profile.Child("firmware").Pick(
		"manageFirmware", "firmwareBaselineUri", "firmwareInstallType", "firmwareActivationType", "forceInstallFirmware")
	return order.Fill(core.Object{"firmwareActivationType": "Immediate", "forceInstallFirmware": false})
}
