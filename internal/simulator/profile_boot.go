package simulator

import (
	"slices"
	"strings"
)

func (d *draft) prepareBootMode() error {
	mode := d.doc.ensure("bootMode").fill(object{"manageMode": false, "secureBoot": "Unmanaged"})
	if !mode.flag("manageMode") {
		if mode.has("mode") {
			return invalid("BootModeNotManaged", "The boot mode cannot be set while manageMode is false.")
		}
		mode.set(object{"mode": nil, "pxeBootPolicy": nil})
		return nil
	}
	mode.fill(object{"mode": "UEFIOptimized", "pxeBootPolicy": "Auto"})
	if mode.text("mode") == "BIOS" {
		mode["pxeBootPolicy"] = nil
	}
	if mode.text("secureBoot") == "Enabled" && mode.text("mode") != "UEFIOptimized" {
		return invalid("SecureBootNeedsUefiOptimized", "Secure boot can be enabled only in the UEFIOptimized boot mode.")
	}
	return nil
}

func (d *draft) prepareBootOrder() error {
	boot := d.doc.ensure("boot").fill(object{"manageBoot": false, "order": []any{}})
	order := boot.texts("order")
	if len(order) == 0 {
		return nil
	}
	if !boot.flag("manageBoot") {
		return invalid("BootOrderNotManaged", "The boot order cannot be set while manageBoot is false.")
	}
	for _, device := range order {
		if err := d.checkSupported(traitBootDevice, device, d.hardwareType.texts("bootCapabilities")); err != nil {
			return err
		}
	}
	isUEFI := strings.HasPrefix(d.doc.child("bootMode").text("mode"), "UEFI")
	if isUEFI && (len(order) > 1 || (order[0] != "HardDisk" && order[0] != "PXE")) {
		return invalid("InvalidUefiBootOrder", "In a UEFI boot mode the boot order takes one entry, HardDisk or PXE.")
	}
	return nil
}

// checkSupported has nothing to go by if a loaded hardware type lists nothing.
func (d *draft) checkSupported(what, value string, supported []string) error {
	if len(supported) == 0 || slices.Contains(supported, value) || slices.Contains(d.learned(what), value) {
		return nil
	}
	return invalid("NotSupportedByHardwareType", "The %s %q is not supported by %s.", what, value, mention(d.hardwareType)).
		detail("Supported values are %s.", strings.Join(supported, ", "))
}

func (d *draft) prepareBIOS() error {
	bios := d.doc.ensure("bios").fill(object{"manageBios": false, "overriddenSettings": []any{}})
	overrides := bios.objects("overriddenSettings")
	if id := duplicate(overrides, "id"); id != "" {
		return invalid("DuplicateBiosSetting", "The BIOS setting %q is given twice.", id)
	}
	known := d.hardwareType.objects("biosSettings")
	if d.switches.AnyBIOSSetting || len(known) == 0 {
		return nil
	}
	for _, override := range overrides {
		if find(known, "id", override["id"]) == nil && !slices.Contains(d.learned(traitBIOS), override.text("id")) {
			return invalid("InvalidBiosSetting", "The BIOS setting %q is not one of %s.", override.text("id"), mention(d.hardwareType))
		}
	}
	return nil
}

func (d *draft) prepareFirmware() error {
	firmware := d.doc.ensure("firmware").fill(object{"manageFirmware": false, "forceInstallFirmware": false})
	unset := object{}.pick("firmwareBaselineUri", "firmwareInstallType", "firmwareActivationType", "firmwareScheduleDateTime")
	if !firmware.flag("manageFirmware") {
		firmware.set(unset)
		return nil
	}
	firmware.fill(unset).fill(object{"firmwareInstallType": "FirmwareOnlyOfflineMode", "firmwareActivationType": "Immediate"})
	if installsOffline(d.doc) && firmware.has("firmwareScheduleDateTime") {
		return invalid("InvalidFirmwareSchedule", "Firmware cannot be scheduled with FirmwareOnlyOfflineMode.")
	}
	return nil
}
