package profile_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/acctest/steps"
	"terraform-provider-oneview/internal/simulator"
)

// Each test here is a configuration that crashed or misled the legacy provider.
// A step that applies also checks that the next plan is empty.

var dozenBIOSOverrides = map[string]string{
	"WorkloadProfile": "Virtualization-MaxPerformance", "PowerRegulator": "StaticHighPerf", "MinProcIdlePower": "NoCStates",
	"MinProcIdlePkgState": "NoState", "EnergyPerfBias": "MaxPerf", "UncoreFreqScaling": "Maximum", "NumaGroupSizeOpt": "Clustered",
	"ThermalConfig": "IncreasedCooling", "TimeFormat": "Local", "UsbBoot": "Disabled", "CollabPowerControl": "Disabled", "EnergyEfficientTurbo": "Disabled",
}

func richTemplate(label, localStorage string) string {
	var overrides []string
	for id, value := range dozenBIOSOverrides {
		overrides = append(overrides, block("overridden_settings", fmt.Sprintf("id = %q\nvalue = %q", id, value)))
	}
	pxe := func(id int, priority string) string {
		return block("connections", fmt.Sprintf(`
			id             = %d
			name           = "uplink-%[1]d"
			function_type  = "Ethernet"
			network_uri    = oneview_ethernet_network.pxe.uri
			port_id        = "Mezz 3:%[1]d-a"
			requested_mbps = "2500"
			lag_name       = "LAG1"`, id), block("boot", fmt.Sprintf("priority = %q\nethernet_boot_type = \"PXE\"", priority)))
	}
	return resourceBlock(templateType, label, fmt.Sprintf("name = %q\ntype = \"ServerProfileTemplateV8\"", label)+acctest.Blade+
		connections("manage_connections = true", `compliance_control = "CheckedMinimum"`, pxe(1, "Primary"), pxe(2, "Secondary"))+
		block("boot", "manage_boot = true", `boot_order = ["PXE"]`)+
		block("boot_mode", "manage_mode = true", `mode = "UEFIOptimized"`, `pxe_boot_policy = "Auto"`)+
		block("bios_option", append(overrides, "manage_bios = true")...)+
		block("firmware", "manage_firmware = true", fmt.Sprintf("firmware_baseline_uri = %q", simulator.FirmwareURI), `firmware_install_type = "FirmwareOnlyOfflineMode"`)+
		storage(`compliance_control = "CheckedMinimum"`, localStorage))
}

func TestAccTemplateWithJBODAtAPI2800(t *testing.T) {
	env := steps.On(newEnv(t))
	env.Arguments = strings.Replace(env.Arguments, "= 0", "= 2800", 1)
	network := resourceBlock("oneview_ethernet_network", "pxe", "name = \"pxe\"\nvlan_id = 10")
	withJBOD := acctest.JBOD(1, "data", 9, "persistent = true") + acctest.BootMirror +
		block("controller", `device_slot = "Mezz 1"`, block("logical_drives", `name = "data"`, "sas_logical_jbod_id = 1"))
	sent := want{
		"connectionSettings.connections.id=2.lagName": "LAG1", "connectionSettings.connections.id=2.boot.ethernetBootType": "PXE",
		"bios.overriddenSettings.#": "12", "firmware.firmwareBaselineUri": simulator.FirmwareURI, "localStorage.complianceControl": "CheckedMinimum",
		"localStorage.sasLogicalJBODs.0.numPhysicalDrives": "9", "localStorage.sasLogicalJBODs.0.driveMinSizeGB": "3840",
		"localStorage.sasLogicalJBODs.0.driveTechnology": "SasSsd", "localStorage.sasLogicalJBODs.0.persistent": "true",
		"localStorage.controllers.deviceSlot=Embedded.logicalDrives.0.bootable":       "true",
		"localStorage.controllers.deviceSlot=Mezz 1.logicalDrives.0.sasLogicalJBODId": "1",
	}
	first, second := richTemplate("first", withJBOD), richTemplate("second", withJBOD)
	env.Run(t,
		resource.TestStep{
			Config: network + first + richTemplate("second", acctest.BootMirror),
			Check:  resource.ComposeTestCheckFunc(env.Holds(templates, "first", sent), env.Holds(templates, "second", want{"localStorage.sasLogicalJBODs.#": "0"})),
		},
		resource.TestStep{
			Config: network + first + second, ConfigPlanChecks: steps.Plans(templateType+".second", plancheck.ResourceActionUpdate),
			Check: env.Holds(templates, "second", sent),
		},
	)
	for _, request := range env.Sim.Requests() {
		if request.Method == http.MethodPost && request.Path == templates && request.Header.Get("X-API-Version") != "2800" {
			t.Errorf("a template was created at API %s", request.Header.Get("X-API-Version"))
		}
	}
}

func TestAccProfileAddsJBODToItsTemplate(t *testing.T) {
	env := steps.On(newEnv(t))
	profile := func(name, server string) string {
		return resourceBlock(profileType, name, fmt.Sprintf("name = %q\ntemplate = %s.base.name\n%s", name, templateType, server)+storage(acctest.JBOD(1, name, 2, "")))
	}
	both := func(name string) resource.TestCheckFunc {
		return env.Holds(profiles, name, want{"localStorage.sasLogicalJBODs.0.name": name, "localStorage.controllers.0.logicalDrives.0.name": "boot"})
	}
	env.Run(t, resource.TestStep{
		Config: resourceBlock(templateType, "base", `name = "base"`+acctest.Blade+storage(acctest.BootMirror)) +
			profile("assigned", `hardware_name = "Frame1, bay 1"`) + profile("unassigned", ""),
		Check: resource.ComposeTestCheckFunc(both("assigned"), both("unassigned"),
			env.Holds(profiles, "assigned", want{"enclosureBay": "1"}), env.Holds(profiles, "unassigned", want{"serverHardwareUri": "null"}),
			resource.TestMatchResourceAttr(profileType+".assigned", "local_storage.0.sas_logical_jbod.0.sas_logical_jbod_uri", regexp.MustCompile("^"+simulator.JBODsPath)),
		),
	})
}

func TestAccRackTemplateWithNullILOArguments(t *testing.T) {
	env := steps.On(newEnv(t))
	config := resourceBlock(templateType, "it", `name = "rack"`+acctest.Rack+block("management_processor", "manage_mp = true", block("mp_settings",
		block("directory", `directory_authentication = "defaultSchema"`, `directory_server_address = "ldap.example.test"`, "directory_server_port = 636"),
		block("directory_groups", `group_dn = "CN=Ops,DC=example,DC=test"`, "remote_console_priv = true"),
	)))
	rewriteSettings := func(edit func([]any) []any) func() {
		return env.Sim.Inject(simulator.Fault{Path: templates, Rewrite: func(doc simulator.Document) {
			ilo, _ := doc["managementProcessor"].(simulator.Document)
			settings, _ := ilo["mpSettings"].([]any)
			ilo["mpSettings"] = edit(settings)
		}})
	}
	eachSetting := func(edit func(simulator.Document)) func([]any) []any {
		return func(settings []any) []any {
			for _, setting := range settings {
				entry, _ := setting.(simulator.Document)
				edit(entry)
			}
			return append(settings, simulator.Document{"settingType": "KeyManager", "args": nil})
		}
	}
	rewriteSettings(eachSetting(func(setting simulator.Document) {
		args, _ := setting["args"].(simulator.Document)
		for _, unset := range []string{"directoryUserContext", "kerberosRealm", "kerberosKDCServerPort", "directoryGenericLDAP"} {
			args[unset] = nil
		}
		if groups, ok := args["directoryGroupAccounts"].([]any); ok {
			group, _ := groups[0].(simulator.Document)
			group["groupSID"], group["userConfigPriv"] = nil, nil
		}
	}))
	const ilo = "management_processor.0.mp_settings.0."
	var mend func()
	var writes func() []string
	env.Run(t,
		resource.TestStep{Config: config, Check: resource.ComposeTestCheckFunc(
			env.Holds(templates, "rack", want{"managementProcessor.mpSettings.settingType=Directory.args.directoryServerPort": "636"}),
			resource.TestCheckNoResourceAttr(templateType+".it", ilo+"directory.0.kerberos_realm"),
		)},
		resource.TestStep{
			PreConfig: func() {
				writes, mend = env.Writes(), rewriteSettings(eachSetting(func(setting simulator.Document) { setting["args"] = nil }))
			},
			RefreshState: true,
			Check: resource.ComposeTestCheckFunc(
				env.Warned("the reply lacks management_processor.mp_settings.directory"),
				resource.TestCheckResourceAttr(templateType+".it", ilo+"directory.0.directory_server_port", "636"),
				resource.TestCheckResourceAttr(templateType+".it", ilo+"directory_groups.#", "1"),
			),
		},
		resource.TestStep{
			PreConfig: func() { mend() }, Config: config, ConfigPlanChecks: steps.Plans(templateType+".it", plancheck.ResourceActionNoop),
			Check: steps.Then(func() { acctest.ExpectWrites(t, writes()) }),
		},
	)
}

// thirty has a profile on each of the first thirty blades.
var thirty = resourceBlock(templateType, "base", `name = "base"`+acctest.Blade+storage(acctest.BootMirror)) + resourceBlock(profileType, "node", `
	for_each      = { for n in range(30) : "node-${n + 1}" => "Frame${floor(n / 12) + 1}, bay ${n % 12 + 1}" }
	name          = each.key
	type          = "ServerProfileV12"
	template      = oneview_server_profile_template.base.name
	hardware_name = each.value
	affinity      = "Bay"`) + `
output "without_ilo" {
  value = join(",", [for profile in oneview_server_profile.node : profile.hardware_name if profile.ilo_ip == null])
}`

func expectEachOnItsBlade(env *acctest.Env, count int) {
	for n := range count {
		env.Expect(env.Doc(profiles, fmt.Sprint("node-", n+1)), want{
			"serverHardwareUri": env.Sim.URI(simulator.HardwarePath, simulator.BladeName(n/12+1, n%12+1)),
			"localStorage.controllers.0.logicalDrives.0.name": "boot",
		})
	}
}

func TestAccThirtyProfilesWithOneBladeWithoutILO(t *testing.T) {
	env := newEnv(t)
	cli := env.CLI(t, thirty)
	env.ExpectWarning(cli.Apply(), `"node-30"`, `"Frame3, bay 6" has no iLO address`, "Refresh the server", "e-fuse its bay")
	expectEachOnItsBlade(env, 30)
	if got := cli.Output("without_ilo"); got != simulator.BladeWithoutILOName {
		t.Errorf("ilo_ip is null for %q", got)
	}
	cli.ExpectNoChanges()
	cli.Configure(acctest.Block(`provider "oneview"`, env.Arguments, `ov_allow_destroy = ["*"]`))
	cli.Destroy()
	env.ExpectNames(profiles)
}

func TestAccThirtyProfilesWithOneRefused(t *testing.T) {
	env := newEnv(t, simulator.Switches{RefuseNoILOAddress: true})
	cli := env.CLI(t, thirty)
	env.ExpectError(cli.Apply(), `Cannot create server profile "node-30"`, "The iLO of Frame3, bay 6 has no IP address", "ServerManagementProcessorUnreachable")
	expectEachOnItsBlade(env, 29)
	if got := len(env.Names(profiles)); got != 29 {
		t.Errorf("there are %d profiles", got)
	}
	env.Sim.Edit(env.URI(simulator.HardwarePath, simulator.BladeWithoutILOName), func(doc simulator.Document) {
		doc["mpHostInfo"] = simulator.Document{"mpIpAddresses": []any{simulator.Document{"address": "198.18.9.9", "type": "DHCP"}}}
	})
	writes := env.Writes()
	env.ExpectSuccess(cli.Apply())
	acctest.ExpectWrites(t, writes(), "POST "+profiles)
	cli.ExpectNoChanges()
}

func TestAccRackProfileWithItsOwnWWPN(t *testing.T) {
	env := steps.On(newEnv(t))
	san := env.FibreChannel("san")
	env.Resource(templateType).Converge(`name = "rack"` + acctest.Rack)
	config := func(template, server, network string) string {
		return resourceBlock(profileType, "it", fmt.Sprintf("name = \"db\"\ntemplate = %q\nhardware_name = %q", template, server)+
			connections(block("connections", `name = "san"`, `port_id = "1"`, fmt.Sprintf("network_uri = %q", network), `wwpn = "10:00:AA:BB:CC:DD:EE:01"`)))
	}
	server, writes := simulator.RackServerName(1), env.Writes()
	env.Run(t,
		resource.TestStep{Config: config("rakc", server, san), ExpectError: acctest.Words(`template = "rakc": no server profile template is named "rakc"`, `"rack"`)},
		resource.TestStep{Config: config("rack", "192.0.2.111", san), ExpectError: acctest.Words(`hardware_name = "192.0.2.111": no server is named`)},
		resource.TestStep{Config: config("rack", server, "rest/fc-networks/1"), ExpectError: acctest.Words(`Invalid network_uri "rest/fc-networks/1"`, "/rest/fc-networks/<id>")},
		resource.TestStep{
			PreConfig: func() { acctest.ExpectWrites(t, writes()) },
			Config:    config("rack", server, san),
			Check: env.Holds(profiles, "db", want{
				"connectionSettings.connections.0.wwpn": "10:00:aa:bb:cc:dd:ee:01", "connectionSettings.connections.0.wwpnType": "UserDefined",
				"connectionSettings.connections.0.functionType": "FibreChannel", "connectionSettings.connections.0.portId": "1",
			}),
		},
	)
}

func TestAccReadAfterCreateFails(t *testing.T) {
	env := steps.On(newEnv(t))
	mend := env.Sim.Inject(simulator.Fault{Method: http.MethodGet, Path: profiles + "/", Status: http.StatusInternalServerError})
	config := resourceBlock(profileType, "it", web+storage(acctest.BootMirror, acctest.JBOD(1, "data", 2, "")))
	var uri string
	env.Run(t,
		resource.TestStep{Config: config, Check: resource.ComposeTestCheckFunc(
			env.Warned(`"web": could not be read back`, "HTTP 500", "It is in state"),
			steps.Then(func() { mend(); uri = env.URI(profiles, "web") }),
			resource.TestCheckResourceAttrPtr(profileType+".it", "uri", &uri),
		)},
		resource.TestStep{
			Config: config, ConfigPlanChecks: steps.Plans(profileType+".it", plancheck.ResourceActionNoop),
			Check: resource.TestCheckResourceAttr(profileType+".it", "ilo_ip", simulator.BladeILOAddress(1, 1)),
		},
	)
	env.ExpectNames(profiles)
}

func TestAccEveryBlockOmittedEmptyAndPartlyFilled(t *testing.T) {
	env := steps.On(newEnv(t))
	network, iscsi := env.Ethernet("front", 10), env.Ethernet("iscsi", 20)
	var empty, innerEmpty string
	for section, inner := range map[string]string{
		"boot": "", "boot_mode": "", "firmware": "", "volume_attachments": "",
		"bios_option":         block("overridden_settings"),
		"connection_settings": block("connections"),
		"local_storage":       block("controller") + block("sas_logical_jbod"),
		"san_storage":         block("san_system_credentials"),
		"management_processor": block("mp_settings", block("administrator_account"), block("local_accounts"), block("directory"),
			block("directory_groups"), block("ilo_host_name"), block("key_manager")),
	} {
		empty, innerEmpty = empty+block(section), innerEmpty+block(section, inner)
	}
	partly := block("boot", `boot_order = ["HardDisk"]`) + block("boot_mode", `mode = "UEFI"`) +
		block("bios_option", block("overridden_settings", `id = "TimeFormat"`, `value = "Utc"`)) +
		block("firmware", fmt.Sprintf("firmware_baseline_uri = %q", simulator.FirmwareURI)) +
		connections(
			block("connections", fmt.Sprintf("network_uri = %q", network), block("boot", block("boot_target"), block("iscsi")), block("ipv4")),
			block("connections", fmt.Sprintf("id = 5\nfunction_type = \"iSCSI\"\nnetwork_uri = %q", iscsi), block("ipv4", `ip_address_source = "DHCP"`)),
		) +
		storage(block("controller", `device_slot = "Embedded"`, block("logical_drives"))) +
		block("san_storage", `host_os_type = "VMware (ESXi)"`) +
		block("volume_attachments", fmt.Sprintf("volume_uri = %q", env.URI(simulator.VolumesPath, simulator.SharedVolumeName)), block("storage_paths"), block("volume")) +
		block("management_processor", block("mp_settings", block("ilo_host_name", `hostname = "ilo-a"`)))
	all := func(forms ...string) (config string) {
		for i, sections := range forms {
			name := fmt.Sprintf("name = \"n%d\"\n", i)
			config += resourceBlock(templateType, fmt.Sprint("n", i), name+acctest.Blade+sections) +
				resourceBlock(profileType, fmt.Sprint("n", i), name+fmt.Sprintf("hardware_name = %q", simulator.BladeName(1, i+1))+sections)
		}
		return config
	}
	holds := func(name string, wanted want) resource.TestCheckFunc {
		return resource.ComposeTestCheckFunc(env.Holds(profiles, name, wanted), env.Holds(templates, name, wanted))
	}
	untouched := want{"boot.manageBoot": "false", "bios.manageBios": "false", "connectionSettings.connections.#": "0", "localStorage.controllers.#": "0"}
	filled := want{
		"boot.manageBoot": "true", "bootMode.mode": "UEFI", "bios.manageBios": "true", "firmware.manageFirmware": "true",
		"connectionSettings.connections.#": "2", "connectionSettings.connections.id=5.ipv4.ipAddressSource": "DHCP",
		"localStorage.controllers.#": "1", "sanStorage.manageSanStorage": "true", "sanStorage.volumeAttachments.#": "1", "managementProcessor.manageMp": "true",
	}
	env.Run(t,
		resource.TestStep{
			Config: all("", empty, innerEmpty, partly),
			Check:  resource.ComposeTestCheckFunc(holds("n0", untouched), holds("n1", untouched), holds("n2", untouched), holds("n3", filled)),
		},
		resource.TestStep{
			Config: all(partly, innerEmpty, empty, ""),
			Check: resource.ComposeTestCheckFunc(holds("n0", filled), holds("n1", untouched), holds("n2", untouched),
				// Sections stay when they are left out. Attachments are elements, and go.
				holds("n3", want{"bootMode.mode": "UEFI", "connectionSettings.connections.#": "2", "sanStorage.volumeAttachments.#": "0"})),
		},
	)
}
