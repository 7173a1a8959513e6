package provider_test

import (
	"fmt"
	"net/http"
	"path"
	"reflect"

	"github.com/HewlettPackard/oneview-golang/ov"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const everyGroupSetting = `
	interconnect_settings {
		mac_refresh_interval = 7
		enable_rich_tlv      = true
	}
	igmp_settings {
		igmp_snooping = true
	}
	port_flap_settings {
		detection_interval = 30
	}
	telemetry_configuration {
		sample_count = 24
	}
	snmp_configuration {
		system_contact = "noc"
		snmp_users {
			snmp_v3_user_name = "monitor"
			v3_auth_protocol  = "SHA256"
		}
		trap_destination {
			trap_destination = "192.0.2.162"
			trap_severities  = ["Critical"]
		}
	}
	sflow_configuration {
		enabled = true
		sflow_collectors {
			collector_id = 1
			ip_address   = "192.0.2.63"
		}
	}
	quality_of_service {
		active_qos_config {
			config_type = "CustomNoFCoE"
			qos_traffic_classifiers {
				qos_traffic_class {
					class_name      = "Real time"
					bandwidth_share = "10"
				}
				qos_classification_mapping {
					dot1p_class_mapping = [5, 6]
				}
			}
		}
	}
`

// An import cannot know whether a port was given by name or number, or with its frame.
var spellingOfPorts = []string{"managed_blocks"}

func init() {
	contracts["oneview_logical_interconnect_group"] = contract{
		collection: simulator.InterconnectGroupsPath, unimported: spellingOfPorts,
		configs: func(env *acctest.Env) (string, string) {
			identity := "name = \"subject\"\ninterconnect_bay_set = 3\nredundancy_type = \"Redundant\"" + acctest.Module(1, 3) + acctest.Module(1, 6)
			return identity, identity + everyGroupSetting + fmt.Sprintf("internal_network_uris = [%q]\ninitial_scope_uris = [%q]", env.Ethernet("inside", 11), env.Scope("team")) +
				acctest.Block("uplink_set", `name = "up"`, fmt.Sprintf("network_uris = [%q]", env.Ethernet("outside", 10)),
					acctest.Block("logical_port_config", "bay_num = 3", `port_name = "Q2:1"`, `desired_speed = "Speed10G"`),
					acctest.Block("logical_port_config", "bay_num = 6", "port_num = 61"), acctest.Block("dcbx_override", "enabled = true"))
		},
		first: acctest.Want{"enclosureIndexes.0": "1", "interconnectMapTemplate.interconnectMapEntryTemplates.#": "2", "uplinkSets.#": "0"},
		second: acctest.Want{
			"uplinkSets.0.logicalPortConfigInfos.desiredSpeed=Speed10G.logicalLocation.locationEntries.type=Port.relativeValue": "67",
			"ethernetSettings.macRefreshInterval": "7", "sflowConfiguration.enabled": "true", "telemetryConfiguration.sampleCount": "24",
			"qosConfiguration.activeQosConfig.qosTrafficClassifiers.0.qosClassificationMapping.dot1pClassMapping.1": "6",
		},
		drift: func(doc simulator.Document) { doc["internalNetworkUris"] = []any{} },
	}
	contracts["oneview_logical_interconnect"] = contract{
		collection: simulator.LogicalInterconnectsPath, adopts: true, name: "spare-" + simulator.InterconnectGroupName, id: path.Base, lookupIDIsName: true,
		configs: func(env *acctest.Env) (string, string) {
			env.Create(simulator.LogicalEnclosuresPath, `{"name": "spare", "enclosureUris": [%q], "enclosureGroupUri": %q}`,
				env.URI(simulator.EnclosuresPath, simulator.SpareFrameName), env.URI(simulator.EnclosureGroupsPath, simulator.EnclosureGroupName))
			identity := fmt.Sprintf("name = %q", "spare-"+simulator.InterconnectGroupName) + acctest.Block("ethernet_settings", "enable_rich_tlv = true")
			return identity, identity + acctest.Block("port_flap_settings", "detection_interval = 30") +
				acctest.Block("snmp_configuration", acctest.Block("trap_destination", `trap_destination = "192.0.2.162"`))
		},
		first:  acctest.Want{"ethernetSettings.enableRichTLV": "true", "consistencyStatus": "NOT_CONSISTENT"},
		second: acctest.Want{"portFlapProtection.detectionInterval": "30", "ethernetSettings.enableRichTLV": "true", "snmpConfiguration.trapDestinations.#": "1"},
		drift:  func(doc simulator.Document) { doc["portFlapProtection"] = simulator.Document{"detectionInterval": 40} },
		causeDrift: func(env *acctest.Env, uri string) {
			settings := env.Get(uri).Object("portFlapProtection")
			settings["detectionInterval"] = jsondoc.Int(40)
			env.Send(http.MethodPut, uri+"/portFlapSettings", settings)
		},
	}
	contracts["oneview_uplink_set"] = contract{
		collection: simulator.UplinkSetsPath, unimported: spellingOfPorts, lookup: func(uri string) string { return fmt.Sprintf("name = %q", uri) },
		configs: func(env *acctest.Env) (string, string) {
			identity := fmt.Sprintf("name = \"subject\"\nlogical_interconnect_uri = %q\n", env.URI(simulator.LogicalInterconnectsPath, simulator.LogicalInterconnectName(1)))
			return identity, identity + fmt.Sprintf("network_uris = [%[1]q]\nnative_network_uri = %[1]q\nlacptimer = \"Long\"", env.Ethernet("outside", 10)) +
				acctest.Block("port_config_infos", "bay_number = 3", `port_number = "Q1"`) +
				acctest.Block("port_config_infos", "bay_number = 6", `port_number = "Q1"`, `desired_fec_mode = "Cl74"`, `remote_port_id = "1/1/1"`)
		},
		first:  acctest.Want{"networkType": "Ethernet", "portConfigInfos.#": "0"},
		second: acctest.Want{"lacpTimer": "Long", "networkUris.#": "1", "portConfigInfos.desiredFecMode=Cl74.location.locationEntries.type=Bay.value": "6"},
		drift:  func(doc simulator.Document) { doc["lacpTimer"] = "Short" },
	}
	contracts["oneview_enclosure_group"] = contract{
		collection: simulator.EnclosureGroupsPath, unimported: []string{"port_mappings", "managed_blocks"},
		configs: func(env *acctest.Env) (string, string) {
			identity := `name = "subject"` + acctest.BayMapping(3, simulator.InterconnectGroupName)
			return identity, identity + acctest.BayMapping(1, simulator.SASLogicalInterconnectGroupName) + acctest.Block("port_mappings", "mid_plane_port = 1", "interconnect_bay = 1") +
				fmt.Sprintf("ip_addressing_mode = \"External\"\npower_mode = \"BasicPowerMode\"\ninitial_scope_uris = [%q]", env.Scope("team"))
		},
		first:  acctest.Want{"enclosureCount": "1", "associatedLogicalInterconnectGroups.#": "1"},
		second: acctest.Want{"powerMode": "BasicPowerMode", "ipAddressingMode": "External", "associatedLogicalInterconnectGroups.#": "2", "portMappings.#": "1"},
		drift:  func(doc simulator.Document) { doc["powerMode"] = "RedundantPowerFeed" },
	}
	contracts["oneview_logical_enclosure"] = contract{
		collection: simulator.LogicalEnclosuresPath, unimported: []string{"firmware"},
		configs: func(env *acctest.Env) (string, string) {
			identity := fmt.Sprintf("name = \"subject\"\nenclosure_uris = [%q]\nenclosure_group_uri = %q\n",
				env.URI(simulator.EnclosuresPath, simulator.SpareFrameName), env.URI(simulator.EnclosureGroupsPath, simulator.EnclosureGroupName))
			return identity, identity + fmt.Sprintf("power_mode = \"BasicPowerMode\"\ninitial_scope_uris = [%q]", env.Scope("team")) +
				acctest.Block("firmware", fmt.Sprintf("firmware_baseline_uri = %q", simulator.FirmwareURI), `firmware_update_on = "EnclosureOnly"`)
		},
		first:  acctest.Want{"state": "Consistent", "logicalInterconnectUris.#": "2"},
		second: acctest.Want{"powerMode": "BasicPowerMode", "firmware.firmwareBaselineUri": simulator.FirmwareURI},
		drift:  func(doc simulator.Document) { doc["powerMode"] = "RedundantPowerSupply" },
	}

	inventory["oneview_interconnect"] = struct{ collection, name string }{simulator.InterconnectsPath, "Frame1, interconnect 3"}
	inventory["oneview_interconnect_type"] = struct{ collection, name string }{simulator.InterconnectTypesPath, simulator.InterconnectTypeName}

	sdkTypes["oneview_logical_interconnect_group"] = reflect.TypeFor[ov.LogicalInterconnectGroup]()
	sdkTypes["oneview_logical_interconnect"] = reflect.TypeFor[ov.LogicalInterconnect]()
	sdkTypes["oneview_uplink_set"] = reflect.TypeFor[ov.UplinkSet]()
	sdkTypes["oneview_logical_enclosure"] = reflect.TypeFor[ov.LogicalEnclosure]()
	sdkTypes["oneview_interconnect"] = reflect.TypeFor[ov.Interconnect]()
	sdkTypes["oneview_interconnect_type"] = reflect.TypeFor[ov.InterconnectType]()
	for _, part := range []string{"Enclosure", "Bay", "Port"} {
		sdkParts["logicalLocation.locationEntries[type="+part+"]"] = reflect.TypeFor[ov.LocationEntry]()
		sdkParts["location.locationEntries[type="+part+"]"] = reflect.TypeFor[ov.LocationEntries]()
	}
	for _, key := range []string{"failoverType", "failoverActiveMemberThreshold", "failoverBandwidthThreshold", "lagPortBalance", "networkSetUris"} {
		for _, owner := range []string{"UplinkSet.", "UplinkSets."} {
			notInSDK[owner+key] = "oneview-ansible #572 has the failover settings in a reply, and terraform-provider-oneview #481 the network sets"
		}
	}
	notInSDK["PortConfigInfos.desiredFecMode"] = "the SDK has it only for a group's ports, and a reply in oneview-ansible #572 has it here too"
	notInSDK["LogicalInterconnectGroup.consistencyCheckingForInternalNetworks"] = "the SDK's tag misspells it, and the examples of oneview-python do not"
}
