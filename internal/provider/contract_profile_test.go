package provider_test

import (
	"fmt"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

// everySection declares every block that profiles and templates share. It has
// the boot mirror of the first configurations, so that it only adds storage.
func everySection(env *acctest.Env) string {
	return fmt.Sprintf(`
description = "Everything"
affinity    = "BayAndServer"
hide_unused_flex_nics = false
initial_scope_uris    = [%[1]q]

connection_settings {
  connections {
    id          = 1
    name        = "front"
    network_uri = %[2]q
    port_id     = "Mezz 3:1-a"
    boot {
      priority           = "Primary"
      ethernet_boot_type = "PXE"
    }
  }
  connections {
    id             = 2
    name           = "san"
    function_type  = "FibreChannel"
    network_uri    = %[3]q
    port_id        = "Mezz 3:1-b"
    requested_mbps = "4000"
  }
}
boot {
  manage_boot = true
  boot_order  = ["PXE"]
}
boot_mode {
  manage_mode     = true
  mode            = "UEFIOptimized"
  pxe_boot_policy = "IPv4"
  secure_boot     = "Enabled"
}
bios_option {
  manage_bios = true
  overridden_settings {
    id    = "TimeFormat"
    value = "Utc"
  }
}
firmware {
  manage_firmware       = true
  firmware_baseline_uri = %[4]q
  firmware_install_type = "FirmwareOnlyOfflineMode"
}
san_storage {
  manage_san_storage = true
  host_os_type       = "VMware (ESXi)"
}
volume_attachments {
  id         = 1
  volume_uri = %[5]q
  lun_type   = "Manual"
  lun        = "7"
  storage_paths {
    connection_id   = 2
    is_enabled      = true
    target_selector = "Auto"
  }
}
management_processor {
  manage_mp = true
  mp_settings {
    administrator_account {
      delete_administrator_account = false
      password                     = "admin-Secret-1"
    }
    local_accounts {
      user_name           = "operator"
      display_name        = "Operator"
      password            = "operator-Secret-2"
      login_priv          = true
      remote_console_priv = true
      user_config_priv    = false
    }
    directory {
      directory_authentication = "defaultSchema"
      directory_server_address = "ldap.example.test"
      directory_server_port    = 636
      directory_user_context   = ["OU=Staff,DC=example,DC=test"]
    }
    directory_groups {
      group_dn           = "CN=Operators,DC=example,DC=test"
      virtual_media_priv = true
    }
    ilo_host_name {
      hostname = "ilo-{serverProfileName}"
    }
    key_manager {
      primary_server_address = "keys.example.test"
      primary_server_port    = 9000
      redundancy_required    = false
      group_name             = "servers"
      login_name             = "ilo"
      password               = "keys-Secret-3"
    }
  }
}`, env.Scope("team"), env.Ethernet("front", 10), env.FibreChannel("san"), simulator.FirmwareURI, env.URI(simulator.VolumesPath, simulator.SharedVolumeName)) +
		acctest.Block("local_storage", acctest.BootMirror, acctest.JBOD(1, "data", 2, ""))
}

var everySectionSent = acctest.Want{
	"description": "Everything", "affinity": "BayAndServer", "hideUnusedFlexNics": "false",
	"connectionSettings.connections.id=1.functionType":  "Ethernet",
	"connectionSettings.connections.id=1.boot.priority": "Primary",
	"connectionSettings.connections.id=2.requestedMbps": "4000",
	"boot.order": "[PXE]", "bootMode.secureBoot": "Enabled", "bios.overriddenSettings.id=TimeFormat.value": "Utc",
	"firmware.firmwareBaselineUri":                                                                              simulator.FirmwareURI,
	"localStorage.sasLogicalJBODs.0.numPhysicalDrives":                                                          "2",
	"localStorage.controllers.0.logicalDrives.0.raidLevel":                                                      "RAID1",
	"sanStorage.volumeAttachments.0.lun":                                                                        "7",
	"sanStorage.volumeAttachments.0.storagePaths.0.connectionId":                                                "2",
	"managementProcessor.mpSettings.#":                                                                          "6",
	"managementProcessor.mpSettings.settingType=AdministratorAccount.args.deleteAdministratorAccount":           "false",
	"managementProcessor.mpSettings.settingType=LocalAccounts.args.localAccounts.0.remoteConsolePriv":           "true",
	"managementProcessor.mpSettings.settingType=Directory.args.directoryServerPort":                             "636",
	"managementProcessor.mpSettings.settingType=DirectoryGroups.args.directoryGroupAccounts.0.virtualMediaPriv": "true",
	"managementProcessor.mpSettings.settingType=Hostname.args.hostName":                                         "ilo-{serverProfileName}",
	"managementProcessor.mpSettings.settingType=KeyManager.args.primaryServerPort":                              "9000",
}

func init() {
	const ilo = "management_processor.0.mp_settings.0."
	for typeName, own := range map[string]struct{ collection, identity string }{
		"oneview_server_profile":          {simulator.ProfilesPath, `hardware_name = "Frame1, bay 1"`},
		"oneview_server_profile_template": {simulator.TemplatesPath, acctest.Blade},
	} {
		contracts[typeName] = contract{
			collection: own.collection,
			configs: func(env *acctest.Env) (string, string) {
				identity := "name = \"subject\"\n" + own.identity
				return identity + acctest.Block("local_storage", acctest.BootMirror), identity + everySection(env)
			},
			first:  acctest.Want{"localStorage.controllers.0.logicalDrives.0.name": "boot"},
			second: everySectionSent,
			drift: func(doc simulator.Document) {
				doc["bios"] = simulator.Document{"manageBios": false, "overriddenSettings": []any{}}
			},
			unimported: []string{
				"revision",
				"local_storage.0.controller.0.initialize", ilo + "local_accounts.0.password", ilo + "key_manager.0.password",
				// Without its password it holds only a default, and is not filled.
				ilo + "administrator_account", "managed_blocks",
			},
		}
	}
}
