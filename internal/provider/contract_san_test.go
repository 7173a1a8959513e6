package provider_test

import (
	"fmt"
	"reflect"

	"github.com/HewlettPackard/oneview-golang/ov"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func init() {
	contracts["oneview_storage_system"] = storageSystemContract
	contracts["oneview_storage_pool"] = storagePoolContract
	contracts["oneview_storage_volume_template"] = volumeTemplateContract
	contracts["oneview_volume"] = volumeContract
	contracts["oneview_san_manager"] = sanManagerContract
	inventory["oneview_managed_san"] = struct{ collection, name string }{simulator.ManagedSANsPath, simulator.ManagedSANName}

	sdkTypes["oneview_storage_system"] = reflect.TypeFor[ov.StorageSystem]()
	sdkTypes["oneview_storage_pool"] = reflect.TypeFor[ov.StoragePool]()
	sdkTypes["oneview_storage_volume_template"] = reflect.TypeFor[ov.StorageVolumeTemplate]()
	sdkTypes["oneview_volume"] = reflect.TypeFor[ov.StorageVolume]()
	sdkTypes["oneview_storage_attachment"] = reflect.TypeFor[ov.StorageAttachment]()
	sdkTypes["oneview_san_manager"], sdkTypes["oneview_managed_san"] = nil, nil
	notInSDK["Ports.name"] = "HPE's Ansible collection and PowerShell library know a port by it"
	notInSDK["Ports.expectedNetworkUri"] = "HPE's Ansible collection and PowerShell library set it"
	notInSDK["PortDeviceSpecificAttributes.partnerPort"] = "the SDK's tag is in lower case, which a recorded reply is not"
	notInSDK["StorageAttachment.lun"] = "a recorded reply has it"
	notInSDK["StorageVolume.volumeSetUris"] = "the legacy data source has the attribute, and never fills it"
}

var storageSystemContract = contract{
	collection: simulator.StorageSystemsPath, name: "array-2",
	configs: func(env *acctest.Env) (string, string) {
		const identity = "hostname = \"array-2\"\nfamily = \"StoreServ\"\n"
		pool := func(name string) string { return acctest.Block("managed_pool", fmt.Sprintf("name = %q", name)) }
		login := func(password string) string {
			return acctest.Block("credentials", `username = "3paradm"`, fmt.Sprintf("password = %q", password))
		}
		return identity + login("first-secret") + pool("CPG-SSD"),
			identity + `description = "Second floor"` + login("second-secret") + pool("CPG-SSD") + pool("CPG-FC") +
				acctest.Block("storage_system_device_specific_attributes", `managed_domain = "NO DOMAIN"`) +
				acctest.Block("ports", `name = "0:1:2"`, `mode = "Managed"`, fmt.Sprintf("expected_network_uri = %q", env.FibreChannel("fabric")))
	},
	first: acctest.Want{"state": "Managed", "deviceSpecificAttributes.managedDomain": "NO DOMAIN", "deviceSpecificAttributes.managedPools.#": "1"},
	second: acctest.Want{
		"state": "Managed", "description": "Second floor", "deviceSpecificAttributes.managedPools.#": "2",
		"ports.#": "4", "ports.1.mode": "Managed", "ports.1.expectedNetworkName": "fabric",
	},
	guessed:    "deviceSpecificAttributes.managedPools.#",
	drift:      func(doc simulator.Document) { doc["description"] = "Basement" },
	unimported: []string{"username", "credentials", "managed_pool", "managed_blocks", "ports.0.id"},
}

var storagePoolContract = contract{
	collection: simulator.StoragePoolsPath, adopts: true, name: "CPG-FC",
	lookup: func(string) string { return `name = "cpg-fc"` },
	configs: func(env *acctest.Env) (string, string) {
		system := env.Resource("oneview_storage_system")
		system.Converge("hostname = \"array-2\"\nfamily = \"StoreServ\"\nusername = \"3paradm\"\npassword = \"first-secret\"\n" + acctest.Block("managed_pool", `name = "CPG-SSD"`))
		return `name = "CPG-FC"
			description = "Spare"`, fmt.Sprintf(`name = "CPG-FC"
			storage_system_uri = %q
			description        = "Fast"
			is_managed         = true
			storage_pool_device_specific_attributes {}`, system.URI())
	},
	first:      acctest.Want{"isManaged": "false", "description": "Spare"},
	second:     acctest.Want{"isManaged": "true", "state": "Managed", "description": "Fast"},
	drift:      func(doc simulator.Document) { doc["isManaged"] = false },
	unimported: []string{"storage_pool_device_specific_attributes"},
}

var volumeTemplateContract = contract{
	collection: simulator.VolumeTemplatesPath,
	configs: func(env *acctest.Env) (string, string) {
		pool := env.URI(simulator.StoragePoolsPath, simulator.StoragePoolName)
		return fmt.Sprintf("name = \"subject\"\nstorage_pool_uri = %q", pool), fmt.Sprintf(`
			name               = "subject"
			description        = "Boot volumes"
			initial_scope_uris = [%q]`, env.Scope("team")) +
			acctest.Block("tp_storage_pool", fmt.Sprintf("default = %q", pool), "meta_locked = true") +
			acctest.Block("tp_size", "default = 2147483648", "maximum = 4294967296") +
			acctest.Block("tp_provisioning_type", `default = "Full"`, `enum = ["Full"]`) +
			acctest.Block("tp_is_deduplicated", "default = true")
	},
	first: acctest.Want{"family": "StoreServ", "isRoot": "false", "properties.size.default": "1073741824", "properties.name.required": "true"},
	second: acctest.Want{
		"description": "Boot volumes", "properties.size.default": "2147483648", "properties.storagePool.meta.locked": "true",
		"properties.provisioningType.enum.#": "1", "properties.isDeduplicated.default": "true",
	},
	drift: func(doc simulator.Document) { doc["description"] = "Scratch" },
	// An import has every property that came from the root template.
	unimported: []string{"tp_name", "tp_description", "tp_snapshot_pool", "tp_template_version", "tp_is_shareable", "tp_is_compressed"},
}

var volumeContract = contract{
	collection: simulator.VolumesPath,
	configs: func(env *acctest.Env) (string, string) {
		pool := fmt.Sprintf("storage_pool = %q", env.URI(simulator.StoragePoolsPath, simulator.StoragePoolName))
		return acctest.Block("properties", `name = "subject"`, pool, "size = 1073741824"),
			fmt.Sprintf("template_name = %q\ninitial_scope_uris = [%q]", simulator.VolumeTemplateName, env.Scope("team")) +
				acctest.Block("properties", `name = "subject"`, pool, "size = 2147483648", `description = "Database"`, "is_shared = true", "is_deduplicated = true")
	},
	first: acctest.Want{"provisionedCapacity": "1073741824", "isShareable": "false", "isPermanent": "true"},
	second: acctest.Want{
		"provisionedCapacity": "2147483648", "description": "Database", "isShareable": "true", "deviceSpecificAttributes.isDeduplicated": "true",
	},
	drift:      func(doc simulator.Document) { doc["description"] = "Scratch" },
	unimported: []string{"template_name", "properties"},
}

var sanManagerContract = contract{
	collection: simulator.SANManagersPath, name: "switch-a.example.com",
	configs: func(*acctest.Env) (string, string) {
		const identity = `
			provider_display_name = "Cisco"
			hostname              = "switch-a.example.com"
			snmp_username         = "oneview"
			snmp_auth_protocol    = "SHA"
			snmp_auth_password    = "auth-secret"
			`
		return identity + `snmp_auth_level = "authnopriv"`, identity + `
			snmp_port          = 1161
			snmp_auth_level    = "AUTHPRIV"
			snmp_priv_protocol = "AES128"
			snmp_priv_password = "priv-secret"`
	},
	first:  acctest.Want{"providerDisplayName": "Cisco", "connectionInfo.1.value": "161", "connectionInfo.3.value": "AUTHNOPRIV"},
	second: acctest.Want{"connectionInfo.1.value": "1161", "connectionInfo.3.value": "AUTHPRIV", "connectionInfo.6.value": "AES128"},
	drift: func(doc simulator.Document) {
		entries, _ := doc["connectionInfo"].([]any)
		for _, item := range entries {
			if entry, _ := item.(simulator.Document); entry["name"] == "SnmpPort" {
				entry["value"] = 161.0
			}
		}
	},
	unimported: []string{"snmp_auth_password", "snmp_priv_password"},
}
