package profile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

// A sectionCheck says what the appliance is certain to refuse in one section of a document.
type sectionCheck struct {
	block string
	// keys are those that it looks at. While they are as the appliance has them, it has accepted them.
	keys []string
	// others are the further blocks that it depends on.
	others  []string
	problem func(p oneview.Profile) string
}

var sectionChecks = []sectionCheck{
	{block: "boot_mode", keys: []string{"bootMode"}, problem: bootModeProblem},
	{block: "boot", keys: []string{"boot", "bootMode"}, others: []string{"boot_mode"}, problem: bootOrderProblem},
	{block: "firmware", keys: []string{"firmware"}, problem: firmwareProblem},
	{block: "connection_settings", keys: []string{"connectionSettings"}, problem: connectionProblem},
	{block: "management_processor", keys: []string{iloSection}, problem: directoryProblem},
}

// checkSections fails a plan whose apply would fail. It goes by the whole document, since a
// template may supply one half of a pair. What is not known yet is left to the appliance.
func checkSections(c lifecycle.Change, doc jsondoc.Object, diags *diag.Diagnostics) error {
	awaitsTemplate := c.Undecided("template") ||
		(doc.String("serverProfileTemplateUri") != "" && c.Targets["template"] == nil)
	if c.Creating() && awaitsTemplate {
		return nil
	}
	profile, err := jsondoc.View[oneview.Profile](doc)
	if err != nil {
		return err
	}
	changed := func(key string) bool { return !doc.Object(key).Equal(c.Before.Object(key)) }
	for _, check := range sectionChecks {
		if c.Undecided(check.block) || c.Undecided(check.others...) || !slices.ContainsFunc(check.keys, changed) {
			continue
		}
		if problem := check.problem(profile); problem != "" {
			diags.AddAttributeError(path.Root(check.block), "OneView would refuse "+check.block, problem)
		}
	}
	return nil
}

func bootModeProblem(p oneview.Profile) string {
	mode := p.BootMode.String("mode")
	if p.BootMode.String("secureBoot") == "Enabled" && (mode == "UEFI" || mode == "BIOS") {
		return fmt.Sprintf(`secure_boot = "Enabled" needs mode = "UEFIOptimized", and the mode is %q.`, mode)
	}
	return ""
}

func bootOrderProblem(p oneview.Profile) string {
	mode, order := p.BootMode.String("mode"), p.Boot.Strings("order")
	if p.Boot.Bool("manageBoot") && strings.HasPrefix(mode, "UEFI") && len(order) > 1 {
		return fmt.Sprintf("In the mode %s, boot_order takes one device, HardDisk or PXE. It has %q.", mode, order)
	}
	return ""
}

func firmwareProblem(p oneview.Profile) string {
	f := p.Firmware
	const needsOnline = "needs an online firmware_install_type: FirmwareOnly or FirmwareAndOSDrivers."
	switch {
	case !f.Managed || !f.Offline():
		return ""
	case f.Schedule != "":
		return "firmware_schedule_date_time " + needsOnline
	case f.Action == oneview.StageFirmware || f.Action == oneview.ActivateFirmware:
		return fmt.Sprintf("firmware_install_action = %q %s", f.Action, needsOnline)
	}
	return ""
}

func connectionProblem(p oneview.Profile) string {
	for i, connection := range p.Connections {
		isNamesake := func(other oneview.Connection) bool { return strings.EqualFold(other.Name, connection.Name) }
		if connection.Name != "" && slices.ContainsFunc(p.Connections[:i], isNamesake) {
			return fmt.Sprintf("Two connections have the name %q.", connection.Name)
		}
		known := slices.Contains([]string{"Ethernet", "iSCSI", fibreChannel}, connection.FunctionType)
		carriesFC := functionTypeOf(connection.NetworkURI) == fibreChannel
		if known && connection.NetworkURI != "" && carriesFC != (connection.FunctionType == fibreChannel) {
			const text = "A connection whose function_type is %s cannot use the network %s."
			return fmt.Sprintf(text, connection.FunctionType, connection.NetworkURI)
		}
	}
	return ""
}

func directoryProblem(p oneview.Profile) string {
	args := iloArguments(p.Settings, "Directory")
	for _, value := range args {
		if filled(value) && value != false && args.String("directoryAuthentication") == "" {
			return "The directory block needs directory_authentication, which decides what else it may have."
		}
	}
	return ""
}

// checkHardware fails a plan whose server is not of the profile's type.
func checkHardware(in input, doc jsondoc.Object) error {
	server := in.Targets["hardware_name"]
	wanted, known := oneview.HardwareTypes.URI(doc.String("serverHardwareTypeUri"))
	has := server.String("serverHardwareTypeUri")
	if !known || has == "" || has == wanted || in.Undecided("template", "server_hardware_type", "server_hardware_type_uri") {
		return nil
	}
	// The same apply may first give the template the server's type.
	if in.Declared.HardwareType.IsNull() && in.Declared.HardwareTypeURI.IsNull() {
		return nil
	}
	const text = "%q has the hardware type %s, and the profile is for %s. Choose another server, or another type"
	return &lifecycle.ArgumentError{Argument: "hardware_name", Err: fmt.Errorf(text, server.String("name"), has, wanted)}
}

// warnOfUnmanagedLists warns of elements that the appliance stores and does not apply.
func warnOfUnmanagedLists(config *settings, diags *diag.Diagnostics) {
	ilo, bios := config.ILO.Get(), config.BIOS.Get()
	warn := func(block, flag string, manage types.Bool, list string, declared bool) {
		if declared && manage.Equal(types.BoolValue(false)) {
			diags.AddAttributeWarning(path.Root(block), list+" has no effect", "It is not applied while "+flag+" is false.")
		}
	}
	hasID := func(setting biosSetting) bool { return !setting.ID.IsNull() }
	warn("bios_option", "manage_bios", bios.Manage, "overridden_settings", slices.ContainsFunc(bios.Settings.Items, hasID))
	warn("management_processor", "manage_mp", ilo.Manage, "mp_settings", len(ilo.Settings.Items) > 0)
}
