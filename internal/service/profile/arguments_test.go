package profile_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

func TestNamesResolveToTheRightObject(t *testing.T) {
	for name, switches := range map[string]simulator.Switches{"filters obeyed": {}, "filters ignored": {IgnoreFilters: true, RepeatNextPage: true}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			env := acctest.New(t, simulator.Options{Frames: 7, Switches: switches})
			hardwareType, group := env.URI(simulator.HardwareTypesPath, simulator.BladeTypeName), env.URI(simulator.EnclosureGroupsPath, simulator.EnclosureGroupName)
			add := func(name string) string {
				return env.Create(templates, `{"name": %q, "serverHardwareTypeUri": %q, "enclosureGroupUri": %q}`, name, hardwareType, group)
			}
			// A page holds 64 templates or 32 servers, so those below are on the third.
			for n := range 130 {
				add(fmt.Sprint("filler-", n))
			}
			uris := map[string]string{}
			for _, name := range []string{"web-01", "web_01", "50 percent", "50%", "O_Neill", "O'Neill", "R&D Zurich", "R&D Zürich"} {
				uris[name] = add(name)
			}
			for bay, name := range []string{"web_01", "50%", "O'Neill", "R&D Zürich", "web-01"} {
				server := simulator.BladeName(7, bay+1)
				it := env.Resource(profileType)
				it.Converge(fmt.Sprintf("name = %[1]q\ntemplate = %[1]q\nhardware_name = %q", name, server))
				env.Expect(env.Get(it.URI()), want{"name": name, "serverProfileTemplateUri": uris[name], "serverHardwareUri": env.Sim.URI(simulator.HardwarePath, server)})
			}
		})
	}
}

func TestInputAsTypedStaysAndIsSentClean(t *testing.T) {
	env := newEnv(t)
	network := env.Ethernet("a", 10)
	template := addTemplate(env, "")
	config := fmt.Sprintf("name = \"web \"\nhardware_name = \" frame1, BAY 1\"\ntemplate = %q\naffinity = \"bayandserver\"", template.URI()+"/") +
		connections(connection(1, "a", network+"/ ", "port_id = \"mezz 3:1\"\nmac = \"aa-bb-cc-dd-ee-02\""), connection(2, "b", network, `port_id = "auto"`)) +
		storage(block("controller", `device_slot = "embedded"`, block("logical_drives", `name = "boot"`, `raid_level = "raid1 "`, "num_physical_drives = 2")))
	it := env.Resource(profileType)
	if warnings := it.Converge(config).Warnings(); warnings != "" {
		t.Errorf("unexpected warnings:\n%s", warnings)
	}
	env.Expect(env.Get(it.URI()), want{
		"name": "web", "affinity": "BayAndServer", "enclosureBay": "1", "serverProfileTemplateUri": template.URI(),
		connectionsAt + "0.networkUri": network, connectionsAt + "0.portId": "Mezz 3:1-a", connectionsAt + "0.mac": "AA:BB:CC:DD:EE:02", connectionsAt + "0.macType": "UserDefined",
		"localStorage.controllers.0.logicalDrives.0.raidLevel": "RAID1",
	})
	env.ExpectSuccess(it.Refresh())
	env.Expect(it.State(), want{"hardware_name": " frame1, BAY 1", "affinity": "bayandserver", "connection_settings.0.connections.1.port_id": "auto"})

	// Naming the same objects in another way is no change.
	it.ExpectNoChanges(strings.NewReplacer(" frame1, BAY 1", it.State().String("hardware_uri"), template.URI()+"/", "base").Replace(config))
}

func TestFalseZeroAndEmptyReachTheAppliance(t *testing.T) {
	env := newEnv(t)
	network := env.Ethernet("a", 10)
	drive := func(spares string) string {
		return storage(block("controller", `device_slot = "Embedded"`, block("logical_drives", `name = "d"`, `raid_level = "RAID1"`, "num_physical_drives = 2", spares)))
	}
	it := addTemplate(env, "description = \"text\"\nhide_unused_flex_nics = true"+block("boot", `boot_order = ["PXE"]`)+drive("num_spare_drives = 1")+
		connections(connection(1, "a", network, "isolated_trunk = true"))+block("bios_option", block("overridden_settings", `id = "TimeFormat"`, `value = "Local"`)))
	it.Converge(`name = "base"` + acctest.Blade + "description = \"\"\nhide_unused_flex_nics = false" + block("boot", "boot_order = []") + drive("num_spare_drives = 0") +
		connections(connection(1, "a", network, "isolated_trunk = false")) + block("bios_option", "manage_bios = false", block("overridden_settings")))
	env.Expect(env.LastBody(http.MethodPut, templates), want{
		"description": "", "hideUnusedFlexNics": "false", "boot.order": "[]", connectionsAt + "0.isolatedTrunk": "false",
		"localStorage.controllers.0.logicalDrives.0.numSpareDrives": "0", "bios.manageBios": "false", "bios.overriddenSettings": "[]",
	})
}

func TestNothingIsInvented(t *testing.T) {
	env := newEnv(t)
	env.Resource(profileType).Converge("name = \"rack\"\nhardware_name = \"192.0.2.11\"" + block("firmware") + block("local_storage"))
	server := env.Doc(simulator.HardwarePath, "192.0.2.11")
	sent := env.LastBody(http.MethodPost, profiles)
	if !sent.Equal(jsondoc.Object{"name": "rack", "serverHardwareUri": server["uri"], "serverHardwareTypeUri": server["serverHardwareTypeUri"]}) {
		t.Errorf("the POST was %v", sent)
	}
}

func TestOldAPIVersionsGetTheirType(t *testing.T) {
	for version, types := range map[int][2]string{800: {"V9", "V5"}, 1000: {"V10", "V6"}, 1200: {"V11", "V7"}} {
		t.Run(fmt.Sprint(version), func(t *testing.T) {
			t.Parallel()
			env := acctest.New(t, simulator.Options{APIVersion: version})
			addTemplate(env, storage(acctest.BootMirror))
			env.Resource(profileType).Converge(web + storage(acctest.BootMirror))
			env.Expect(env.LastBody(http.MethodPost, profiles), want{"type": "ServerProfile" + types[0]})
			env.Expect(env.LastBody(http.MethodPost, templates), want{"type": "ServerProfileTemplate" + types[1]})
			for typeName, body := range map[string]string{
				"oneview_ethernet_network": "vlan_id = 5", "oneview_fc_network": "", "oneview_fcoe_network": "vlanid = 6", "oneview_network_set": "", "oneview_scope": "",
			} {
				env.Resource(typeName).Converge(fmt.Sprintf("name = %q\n%s", typeName, body))
			}
		})
	}
}

func TestUnmanagedSectionsKeepTheirTypedValues(t *testing.T) {
	env := newEnv(t)
	sections := func(manage bool, mode string) string {
		return block("boot", fmt.Sprint("manage_boot = ", manage), `boot_order = ["HardDisk"]`) +
			block("boot_mode", fmt.Sprint("manage_mode = ", manage), fmt.Sprintf("mode = %q", mode), `pxe_boot_policy = "Auto"`) +
			block("firmware", fmt.Sprint("manage_firmware = ", manage), fmt.Sprintf("firmware_baseline_uri = %q", simulator.FirmwareURI))
	}
	it := env.Resource(profileType)
	it.Converge(web + sections(false, "UEFI"))
	it.Converge(web + sections(true, "UEFI"))
	env.Expect(env.Get(it.URI()), want{"boot.order": "[HardDisk]", "bootMode.pxeBootPolicy": "Auto", "firmware.firmwareBaselineUri": simulator.FirmwareURI})
	it.Converge(web + sections(true, "BIOS"))
	env.Expect(env.Get(it.URI()), want{"bootMode.mode": "BIOS", "bootMode.pxeBootPolicy": "null"})
	it.Converge(web + sections(false, "BIOS"))
	env.Expect(env.Get(it.URI()), want{"boot.manageBoot": "false", "bootMode.mode": "null", "firmware.manageFirmware": "false"})
}

func TestBootOrderIsAnOrder(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	for _, order := range [][2]string{{"PXE", "CD"}, {"CD", "PXE"}} {
		it.Converge(web + block("boot_mode", `mode = "BIOS"`) + block("boot", fmt.Sprintf("boot_order = [%q, %q]", order[0], order[1])))
		env.Expect(env.Get(it.URI()), want{"boot.order.0": order[0], "boot.order.1": order[1]})
	}
}

func TestISCSIAndFibreChannelBoot(t *testing.T) {
	env := newEnv(t)
	iscsi, san := env.Ethernet("iscsi", 10), env.FibreChannel("san")
	it := env.Resource(profileType)
	config := (running + `iscsi_initiator_name = "iqn.2026-01.test:web"` + block("boot", `boot_order = ["HardDisk"]`) + connections(
		connection(1, "iscsi", iscsi, `function_type = "iSCSI"`+
			block("ipv4", `ip_address_source = "UserDefined"`, `ip_address = "192.0.2.50"`, `subnet_mask = "255.255.255.0"`, `gateway = "192.0.2.1"`)+
			block("boot", `priority = "Primary"`, `boot_volume_source = "UserDefined"`, "boot_vlan_id = 10", block("iscsi",
				`boot_target_name = "iqn.2026-01.test:array"`, `boot_target_lun = "0"`, `first_boot_target_ip = "192.0.2.60"`, "first_boot_target_port = 3260",
				`chap_level = "Chap"`, `chap_name = "web"`, `chap_secret = "chap-Secret-12"`))),
		connection(2, "san", san, block("boot", `priority = "Secondary"`, `boot_volume_source = "UserDefined"`,
			block("boot_target", `array_wwpn = "20:00:00:02:AC:00:08:E2"`, `lun = "1"`))),
	))
	it.Converge(config)
	if plan := it.Plan(config + `description = "edited"`); len(plan.Diagnostics) > 0 {
		t.Errorf("a CHAP secret that the reply hides passes for a change: %s", plan.Warnings())
	}
	env.Expect(env.LastBody(http.MethodPost, profiles), want{
		"iscsiInitiatorNameType": "UserDefined", connectionsAt + "0.ipv4.gateway": "192.0.2.1", connectionsAt + "0.boot.bootVlanId": "10",
		connectionsAt + "0.boot.iscsi.chapSecret": "chap-Secret-12", connectionsAt + "0.boot.iscsi.firstBootTargetPort": "3260",
		connectionsAt + "1.functionType": "FibreChannel", connectionsAt + "1.boot.targets.0.lun": "1",
	})
}

func newVolume(env *acctest.Env, id int, name, more string) string {
	return block("volume_attachments", fmt.Sprint("id = ", id), more, block("volume",
		fmt.Sprintf("template_uri = %q", env.URI(simulator.VolumeTemplatesPath, simulator.RootVolumeTemplateName)),
		block("properties", fmt.Sprintf("name = %q", name), "size = 1073741824")))
}

func TestNewVolumeIsMadeOnce(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	it.Converge(web + newVolume(env, 1, "scratch", "is_permanent = false"))
	env.Expect(env.Doc(simulator.VolumesPath, "scratch"), want{"isPermanent": "false", "uri": acctest.At(it.State(), "volume_attachments.0.volume_uri")})
	kept := watchData(t, env)

	it.Converge(web + `description = "edited"` + newVolume(env, 1, "scratch", "is_permanent = false"))
	writes := env.Writes()
	env.ExpectWarning(it.Converge(web+newVolume(env, 1, "other", "is_permanent = false")), "no effect on what exists", "volume_attachments[1].volume")
	acctest.ExpectWrites(t, writes())
	kept()
}

func TestAssignMoveAndUnassign(t *testing.T) {
	env := newEnv(t)
	base := "name = \"web\"\n" + connections(connection(1, "a", env.Ethernet("a", 10), `port_id = "Mezz 3:2-a"`))
	it := env.Resource(profileType)
	it.Converge(base + acctest.Blade)
	mac := acctest.At(env.Get(it.URI()), connectionsAt+"0.mac")
	for _, server := range []string{bay1, "Frame2, bay 4", "Frame3, bay 12"} {
		it.Converge(base + fmt.Sprintf("hardware_name = %q", server))
		hardware := env.Doc(simulator.HardwarePath, server)
		env.Expect(env.Get(it.URI()), want{
			"serverHardwareUri": hardware.String("uri"), "serverHardwareTypeUri": hardware.String("serverHardwareTypeUri"),
			connectionsAt + "0.mac": mac, connectionsAt + "0.portId": "Mezz 3:2-a",
		})
		env.Expect(it.State(), want{"enclosure_bay": acctest.At(hardware, "position"), "ilo_ip": acctest.At(hardware, "mpHostInfo.mpIpAddresses.1.address")})
	}
	it.ExpectNoChanges(base)
	it.Converge(base + `hardware_name = ""`)
	env.Expect(env.Get(it.URI()), want{"serverHardwareUri": "null", "enclosureBay": "null"})
	env.Expect(it.State(), want{"hardware_uri": "null", "ilo_ip": "null"})
}

func TestRenamedServerKeepsItsProfile(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	it.Converge(web)
	env.Sim.Edit(it.State().String("hardware_uri"), func(doc simulator.Document) { doc["name"] = "renamed" })
	it.ExpectNoChanges(web)
	it.Converge(web + `description = "edited"`)
	env.Expect(it.State(), want{"hardware_name": "renamed"})
}

func TestForceFlags(t *testing.T) {
	env := newEnv(t)
	env.Sim.Edit(env.URI(simulator.HardwarePath, bay1), func(doc simulator.Document) { doc["status"] = "Warning" })
	it := env.Resource(profileType)
	env.ExpectError(it.Apply(web+`force_flags = ["none"]`), "The health of Frame1, bay 1 is Warning", "ignoreServerHealth", "task /rest/tasks/")
	env.ExpectError(it.Apply(web+`force_flags = ["ignoreHealth"]`), `Invalid force_flags "ignoreHealth"`, "ignoreServerHealth")
	it.Converge(web + `force_flags = ["ignoreserverhealth", "ignoreLSWarnings"]`)
	it.Converge(web + "force_flags = [\"all\", \"none\"]\ndescription = \"edited\"")
	env.Expect(env.Get(it.URI()), want{"description": "edited"})
}

func TestPublicConnection(t *testing.T) {
	env := newEnv(t)
	network := env.Ethernet("a", 10)
	addTemplate(env, connections(connection(1, "back", network, ""), connection(2, "front", network, "")))
	it := env.Resource(profileType)
	it.Converge(web + "template = \"base\"\npublic_connection = \"Front\"")
	public := want{"public_slot_id": "2", "public_mac": acctest.At(env.Get(it.URI()), connectionsAt+"id=2.mac")}
	env.Expect(it.State(), public)
	found, _ := env.Lookup(profileType, "name = \"web\"\npublic_connection = \"front\"")
	env.Expect(found, public)

	env.ExpectWarning(it.Converge(web+`public_connection = "side"`), `No connection is named "side"`, `"front"`)
	env.Expect(it.State(), want{"public_mac": "null"})
}

func TestThePlanRefusesWhatCannotBe(t *testing.T) {
	env := newEnv(t)
	network := env.Ethernet("a", 10)
	it := env.Resource(profileType)
	it.Converge(web + connections(connection(1, "a", network, "")))
	// A destroy starts with the same plan, so that only warns.
	for argument, value := range map[string]string{"mac": "AA:BB:CC:DD:EE:02", "function_type": "iSCSI"} {
		writes, plan := env.Writes(), it.Plan(web+connections(connection(1, "a", network, fmt.Sprintf("%s = %q", argument, value))))
		env.ExpectWarning(plan.Diagnostics, "an apply will refuse", "cannot change", "connection_settings.connections[1]."+argument)
		env.ExpectError(plan.Apply(), "cannot change", "connection_settings.connections[1]."+argument)
		acctest.ExpectWrites(t, writes())
	}
	for config, phrases := range map[string][]string{
		connections(connection(1, "a", network, ""), connection(1, "b", network, "")): {"connection_settings.connections[1] is declared more than once"},
		connections(connection(2, "b", network, `wwpn = "10:00"`)):                    {`Invalid wwpn "10:00"`},
		connections(connection(2, "b", network, `requested_mbps = "fast"`)):           {`Invalid requested_mbps "fast"`, "a whole number or Auto"},
		block("boot") + block("boot"):                                                 {"at most 1"},
		`power_state = "standby"`:                                                     {"on, off"},
	} {
		env.ExpectError(it.Plan(web+config).Diagnostics, phrases...)
	}
	if plan := it.Plan(web + `mac_type = "Physical"`); plan.Action != acctest.Replace {
		t.Errorf("a new mac_type plans %q: %s", plan.Action, plan.Errors())
	}
	env.ExpectWarning(it.Plan(web+block("boot_mode", `mode = "Quantum"`)).Diagnostics, `Unknown mode "Quantum"`, "UEFIOptimized, UEFI, BIOS")
	env.ExpectWarning(it.Plan(web+`status = "OK"`).Diagnostics, "Setting status here has no effect")
}

func TestManagedOfAConnectionIsAcceptedAndNotSent(t *testing.T) {
	env := newEnv(t)
	config := web + connections(connection(1, "a", env.Ethernet("a", 10), "managed = true"))
	env.ExpectWarning(env.Resource(profileType).Converge(config), "Setting managed here has no effect")
	env.Expect(env.LastBody("POST", profiles), want{"connectionSettings.connections.0.managed": "absent"})
}
