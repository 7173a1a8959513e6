package profile_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const (
	rackTemplate  = "name = \"rack\"\nserver_hardware_type = \"DL380 Gen10 1\"\n"
	directoryArgs = "managementProcessor.mpSettings.settingType=Directory.args"
	ldapServer    = `
directory_server_address = "ldap.example.test"
directory_server_port    = 636
directory_user_context   = ["OU=Staff,DC=example,DC=test"]
`
)

func iloSettings(settings ...string) string {
	return block("management_processor", block("mp_settings", settings...))
}

func iloDirectory(schema, more string) string {
	return iloSettings(block("directory", fmt.Sprintf("directory_authentication = %q", schema), more))
}

// lastWrite returns the last request that sent a document.
func lastWrite(env *acctest.Env) (request simulator.Request, body jsondoc.Object) {
	for _, request = range slices.Backward(env.Sim.Requests()) {
		if request.Method != http.MethodGet && len(request.Body) > 0 && request.Path != "/rest/login-sessions" {
			break
		}
	}
	return request, env.JSON("%s", request.Body)
}

func expectDirectory(t *testing.T, env *acctest.Env, args string) {
	t.Helper()
	_, body := lastWrite(env)
	if got := body.Object("managementProcessor").Objects("mpSettings")[0].Object("args"); !got.Equal(env.JSON("%s", args)) {
		t.Errorf("the directory was sent as %v, want %s", got, args)
	}
}

func TestDirectoryThatIsSwitchedOffIsSentAlone(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(templateType)
	for _, off := range []string{"disabled", "disabledSchema"} {
		it.Converge(rackTemplate + iloDirectory("defaultSchema", ldapServer))
		if said := it.Converge(rackTemplate + iloDirectory(off, "")).Warnings(); said != "" {
			t.Errorf("%s warns:\n%s", off, said)
		}
		expectDirectory(t, env, `{"directoryAuthentication": "disabledSchema"}`)
	}
	env.ExpectWarning(it.Converge(rackTemplate+iloDirectory("disabled", ldapServer)), "directory_server_port has no effect")
}

func TestDirectoryLosesWhatBelongedToTheOldChoice(t *testing.T) {
	env := newEnv(t, simulator.Switches{WholeSections: true})
	it := env.Resource(templateType)
	it.Converge(rackTemplate + iloDirectory("extendedSchema", `
		ilo_distinguished_name  = "CN=ilo"
		password                = "object-Secret-1"
		kerberos_authentication = true
		kerberos_realm          = "EXAMPLE.TEST"
		kerberos_key_tab        = "BQIAAABH\r\n"`))
	_, body := lastWrite(env)
	env.Expect(body, want{directoryArgs + ".kerberosKeytab": "-----BEGIN KEYTAB-----\nBQIAAABH\n-----END KEYTAB-----"})
	it.Converge(rackTemplate + iloDirectory("defaultSchema", "kerberos_authentication = false"))
	expectDirectory(t, env, `{"directoryAuthentication": "defaultSchema", "directoryUserContext": [], "kerberosAuthentication": false}`)
}

func TestAdministratorIsSentAsHPEsClientsDo(t *testing.T) {
	env := newEnv(t, simulator.Switches{WholeSections: true, RefuseNullPasswords: true})
	it := env.Resource(templateType)
	it.Converge(rackTemplate + administrator(`password = "admin-Secret-1"`))
	it.Converge(rackTemplate + administrator("delete_administrator_account = true"))
	expectDirectory(t, env, `{"deleteAdministratorAccount": true}`)
}

func TestGroupPrivilegesAndSecurityDashboard(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(templateType)
	parameter := func(name string) string {
		return block("security_dashboard", fmt.Sprintf("security_param = %q\nsecurity_param_setting = false", name))
	}
	group := block("directory_groups", `
		group_dn                 = "CN=Operators,DC=example,DC=test"
		login_priv               = true
		host_bios_config_priv    = true
		host_nic_config_priv     = false
		host_storage_config_priv = true`)
	it.Converge(rackTemplate + iloSettings(group, parameter("Secure Boot"), parameter("SNMPv1")))
	it.Converge(rackTemplate + iloSettings(group, parameter("SNMPv1")))
	const (
		account   = "managementProcessor.mpSettings.settingType=DirectoryGroups.args.directoryGroupAccounts.0."
		dashboard = "managementProcessor.mpSettings.settingType=SecurityDashboard.args.securityDashboardSettings."
	)
	env.Expect(env.Get(it.URI()), want{
		account + "loginPriv": "true", account + "hostBIOSConfigPriv": "true",
		account + "hostNICConfigPriv": "false", account + "hostStorageConfigPriv": "true",
		dashboard + "#": "1", dashboard + "0.securityParam": "SNMPv1", dashboard + "0.securityParamSetting": "false",
	})
}

func TestFirmwareLosesWhatBelongedToTheOldChoice(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	full := web + onlineFirmware(`
		installation_policy         = "notequaltobaseline"
		patch_level                 = "2025.05.01.02"
		firmware_install_action     = "Stage"
		firmware_activation_type    = "Scheduled"
		firmware_schedule_date_time = "2040-01-01T00:00:00Z"`)
	otherBaseline := func() {
		env.Sim.Edit(it.URI(), func(doc simulator.Document) {
			acctest.Inside(doc, "firmware")["firmwareBaselineUri"] = "/rest/firmware-drivers/older"
		})
	}
	for _, c := range []struct {
		prepare func()
		config  string
		gone    []string
	}{
		{otherBaseline, onlineFirmware(), []string{"patchLevel", "firmwareInstallAction"}},
		{nil, onlineFirmware(`firmware_activation_type = "NotScheduled"`), []string{"firmwareScheduleDateTime"}},
		{nil, block("firmware", `firmware_install_type = "FirmwareOnlyOfflineMode"`),
			[]string{"firmwareScheduleDateTime", "firmwareInstallAction", "firmwareActivationType"}},
		{nil, block("firmware", "manage_firmware = false"), []string{"patchLevel", "firmwareInstallAction", "installationPolicy"}},
	} {
		it.Converge(full)
		env.Expect(env.Get(it.URI()), want{
			"firmware.installationPolicy": "NotEqualToBaseline", "firmware.patchLevel": "2025.05.01.02", "firmware.firmwareInstallAction": "Stage",
		})
		if c.prepare != nil {
			c.prepare()
		}
		it.Converge(web + c.config)
		_, body := lastWrite(env)
		for _, key := range c.gone {
			if value, sent := body.Object("firmware")[key]; sent {
				t.Errorf("%s = %v was sent with\n%s", key, value, c.config)
			}
		}
	}
}

func TestOnlyActivationOfFirmwareNeedsConsent(t *testing.T) {
	env := newEnv(t)
	it, running := env.Resource(profileType), web+"power_state = \"on\"\n"
	it.Converge(running)
	it.Converge(running + onlineFirmware(`firmware_install_action = "Stage"`))
	for _, edit := range []string{`firmware_install_action = "Activate"`, `firmware_install_action = "Update"`} {
		env.ExpectError(it.Plan(running+onlineFirmware(edit)).Diagnostics, "activated at once", "power_off")
	}
	env.Sim.Edit(it.State().String("hardware_uri"), func(doc simulator.Document) {
		doc["serverSettings"] = simulator.Document{"firmwareAndDriversInstallState": simulator.Document{"installState": "Pending"}}
	})
	env.ExpectWarning(it.Refresh(), "its firmware is not active yet", "Pending")
}

func TestSectionThatIsTurnedOnHasItsLists(t *testing.T) {
	env := newEnv(t, simulator.Switches{WholeSections: true})
	env.Resource(templateType).Converge(`name = "base"` + acctest.Blade + block("boot", "manage_boot = true") +
		block("bios_option", "manage_bios = true") + block("connection_settings", "manage_connections = true") +
		block("san_storage", `host_os_type = "VMware (ESXi)"`) + block("management_processor", "manage_mp = true"))
	_, body := lastWrite(env)
	env.Expect(body, want{
		"boot.order": "[]", "bios.overriddenSettings": "[]", "connectionSettings.connections": "[]",
		"sanStorage.volumeAttachments": "[]", "managementProcessor.mpSettings": "[]",
	})
}

func TestFibreChannelOfARackServerIsUnmanaged(t *testing.T) {
	env := newEnv(t, simulator.Switches{WholeSections: true})
	env.Resource(profileType).Converge(rackTemplate + connections(connection(1, "san", env.FibreChannel("san"), "")))
	_, body := lastWrite(env)
	env.Expect(body, want{"connectionSettings.connections.0.managed": "false"})
}

func TestTemplateTakesForceFlagsAndNVMeNames(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(templateType)
	for _, source := range []string{"UserDefined", "AutoGenerated"} {
		it.Converge(rackTemplate + fmt.Sprintf("force_flags = [\"ignoresanwarnings\"]\nhost_nvme_qualified_name_type = %q", source))
		request, body := lastWrite(env)
		if env.Expect(body, want{"hostNVMeQualifiedNameType": source}); request.Query.Get("force") != "ignoreSANWarnings" {
			t.Errorf("the %s had the query %v", request.Method, request.Query)
		}
	}
}

func TestWhatIsCertainToFailFailsInThePlan(t *testing.T) {
	env := newEnv(t)
	network := env.Ethernet("front", 10)
	addTemplate(env, block("boot_mode", `mode = "UEFI"`))
	offline := func(more string) string {
		return block("firmware", fmt.Sprintf("firmware_baseline_uri = %q", simulator.FirmwareURI), `firmware_install_type = "FirmwareOnlyOfflineMode"`, more)
	}
	for refusal, section := range map[string]string{
		`needs mode = "UEFIOptimized"`:      block("boot_mode", "mode = \"UEFI\"\nsecure_boot = \"Enabled\""),
		"boot_order takes one device":       block("boot_mode", `mode = "UEFI"`) + block("boot", `boot_order = ["PXE", "HardDisk"]`),
		"firmware_schedule_date_time needs": offline(`firmware_schedule_date_time = "2040-01-01T00:00:00Z"`),
		`"Stage" needs`:                     offline(`firmware_install_action = "Stage"`),
		"Two connections have the name":     connections(connection(1, "a", network, ""), connection(2, "A", network, "")),
		"cannot use the network":            connections(connection(1, "a", network, `function_type = "FibreChannel"`)),
		"needs directory_authentication":    iloSettings(block("directory", ldapServer)),
	} {
		env.ExpectError(env.Resource(profileType).Plan(web+section).Diagnostics, refusal)
		if !strings.Contains(section, "schedule") { // A template has none.
			env.ExpectError(env.Resource(templateType).Plan(`name = "new"`+acctest.Blade+section).Diagnostics, refusal)
		}
	}
	inherits := web + "template = \"base\"\n" + block("boot_mode", `secure_boot = "Enabled"`)
	env.ExpectError(env.Resource(profileType).Plan(inherits).Diagnostics, `the mode is "UEFI"`)
	env.ExpectError(env.Resource(profileType).Plan(web+`server_hardware_type = "DL380 Gen10 1"`).Diagnostics, "has the hardware type")

	undecided := web + block("boot_mode", "mode = unknown\nsecure_boot = \"Enabled\"")
	env.ExpectSuccess(env.Resource(profileType).Plan(undecided).Diagnostics)
	env.ExpectSuccess(env.Resource(profileType).Plan(web + connections(connection(1, "a", "/rest/roce-networks/1", ""))).Diagnostics)
}

func TestArgumentWithNoEffectWarns(t *testing.T) {
	env := newEnv(t)
	for argument, section := range map[string]string{
		"boot_order":          block("boot", "manage_boot = false\nboot_order = [\"PXE\"]"),
		"pxe_boot_policy":     block("boot_mode", "mode = \"BIOS\"\npxe_boot_policy = \"IPv4\""),
		"patch_level":         block("firmware", "manage_firmware = false\npatch_level = \"1.0\""),
		"overridden_settings": block("bios_option", "manage_bios = false", block("overridden_settings", "id = \"TimeFormat\"\nvalue = \"Utc\"")),
		"mp_settings":         block("management_processor", "manage_mp = false", block("mp_settings", block("ilo_host_name", `hostname = "ilo"`))),
	} {
		env.ExpectWarning(env.Resource(profileType).Plan(web+section).Diagnostics, argument+" has no effect")
		env.ExpectWarning(env.Resource(templateType).Plan(`name = "new"`+acctest.Blade+section).Diagnostics, argument+" has no effect")
	}
}

func TestPowerStateWithoutAServerWarns(t *testing.T) {
	env := newEnv(t)
	addTemplate(env, "")
	it, config := env.Resource(profileType), "name = \"app\"\ntemplate = \"base\"\npower_state = \"on\"\n"
	plan := it.Plan(config)
	env.ExpectWarning(plan.Diagnostics, "power_state has no effect", "hardware_name", "auto_assign")
	env.ExpectSuccess(plan.Apply())
	env.ExpectWarning(it.Plan(config).Diagnostics, "power_state has no effect")
	if said := it.Converge(config + "auto_assign = true"); len(env.Sim.PowerEvents()) != 1 {
		t.Errorf("the server that was picked was not started: %s", said.Warnings())
	}
}

func TestUpdateIsNotStagedForAServerThatIsOff(t *testing.T) {
	env := newEnv(t)
	template := addTemplate(env, "")
	it, linked := env.Resource(profileType), web+"template = \"base\"\n"
	it.Converge(linked)
	template.Converge(`name = "base"` + acctest.Blade + `affinity = "BayAndServer"`)
	env.ExpectWarning(it.Converge(linked+operation("update_from_template_stage")), "the update was made at once")
	env.Expect(env.Get(it.URI()), want{"affinity": "BayAndServer", "templateCompliance": "Compliant"})
}
