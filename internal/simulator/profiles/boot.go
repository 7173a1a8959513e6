package profiles

import (
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/hardware"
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
