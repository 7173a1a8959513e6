package provider_test

import (
	"fmt"
	"path"
	"reflect"

	"github.com/HewlettPackard/oneview-golang/ov"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const vCenter = "192.0.2.50"

func init() {
	sdkTypes["oneview_server_certificate"] = reflect.TypeFor[ov.ServerCertificate]()
	certificate := func(renewals int) string {
		return acctest.Block("certificate_details", fmt.Sprintf("alias_name = %q\nbase64_data = %q", vCenter, simulator.CertificateOf(vCenter, renewals)))
	}
	contracts["oneview_server_certificate"] = contract{
		collection: simulator.ServerCertificatesPath, name: vCenter, id: path.Base,
		lookup:  func(string) string { return fmt.Sprintf("alias_name = %q", vCenter) },
		configs: func(*acctest.Env) (string, string) { return certificate(0), certificate(1) },
		first:   acctest.Want{"certificateDetails.0.validFrom": "2025-01-01T00:00:00.000Z"},
		second:  acctest.Want{"certificateDetails.#": "1", "certificateDetails.0.validFrom": "2025-01-02T00:00:00.000Z"},
		drift: func(doc simulator.Document) {
			details, _ := doc["certificateDetails"].([]any)
			detail, _ := details[0].(simulator.Document)
			detail["base64Data"] = simulator.CertificateOf(vCenter, 2)
		},
	}

	sdkTypes["oneview_hypervisor_manager"] = reflect.TypeFor[ov.HypervisorManager]()
	contracts["oneview_hypervisor_manager"] = contract{
		collection: simulator.HypervisorManagersPath, name: vCenter,
		configs: func(env *acctest.Env) (string, string) {
			env.Trust(vCenter)
			identity := fmt.Sprintf("name = %q\nusername = \"oneview\"\npassword = \"open-sesame\"\n", vCenter)
			return identity, identity + fmt.Sprintf("display_name = \"Lab\"\ninitial_scope_uris = [%q]", env.Scope("team")) +
				acctest.Block("preferences", `virtual_switch_type = "Distributed"`, `distributed_switch_version = "8.0.0"`, "drs_enabled = false")
		},
		first:      acctest.Want{"username": "oneview", "preferences.drsEnabled": "true"},
		second:     acctest.Want{"displayName": "Lab", "preferences.drsEnabled": "false", "preferences.virtualSwitchType": "Distributed"},
		drift:      func(doc simulator.Document) { doc["displayName"] = "Other" },
		unimported: []string{"password"},
	}

	sdkTypes["oneview_hypervisor_cluster_profile"] = reflect.TypeFor[ov.HypervisorClusterProfile]()
	const hosts = "hypervisorHostProfileTemplate."
	contracts["oneview_hypervisor_cluster_profile"] = contract{
		collection: simulator.ClusterProfilesPath,
		configs: func(env *acctest.Env) (string, string) {
			first, networks := env.ClusterProfile(subject, vCenter), fmt.Sprintf("network_uris = [%q]", env.Ethernet("management", 10))
			return first, first + "description = \"Production\"\npath = \"DC2\"" +
				acctest.Block("hypervisor_cluster_settings", "ha_enabled = true") +
				acctest.Block("host_config_policy", "leave_host_in_maintenance = true") +
				acctest.Block("virtual_switch_config_policy", "custom_virtual_switches = true") +
				acctest.Block("shared_storage_volumes", fmt.Sprintf("storage_volume_uri = %q", env.URI(simulator.VolumesPath, "shared-1")),
					`volume_file_system_type = "VMFS"`, `permanent = "true"`, acctest.Block("hypervisor_cluster_volume", `name = "store-1"`)) +
				acctest.Block("virtual_switches", `name = "mgmt"`, networks, acctest.Block("virtual_switch_uplinks", `name = "Mezz 3:1-c"`, "active = true"),
					acctest.Block("virtual_switch_port_groups", `name = "mgmt"`, `vlan = "0"`, networks,
						acctest.Block("virtual_switch_ports", `virtual_port_purpose = ["Management"]`, "dhcp = true")))
		},
		first: acctest.Want{"path": "DC1", hosts + "hostprefix": "esx", "hypervisorClusterSettings.haEnabled": "false"},
		second: acctest.Want{
			"path": "DC2", "hypervisorClusterSettings.haEnabled": "true", "sharedStorageVolumes.0.name": "shared-1", "sharedStorageVolumes.0.permanent": "true",
			hosts + "hostConfigPolicy.leaveHostInMaintenance": "true", hosts + "virtualSwitches.0.virtualSwitchPortGroups.0.virtualSwitchPorts.0.dhcp": "true",
		},
		drift: func(doc simulator.Document) { doc["description"] = "Test" },
	}
}
