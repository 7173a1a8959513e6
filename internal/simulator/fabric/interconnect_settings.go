package fabric

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

const (
	exactMatch    = "ExactMatch"
	portFlapSince = 2400
)

var (
	settingsFields = core.Join(core.ResourceFields, core.Texts("id dependentResourceUri"),
		core.Enum("consistencyChecking", exactMatch))

	ethernetSettingsShape = core.Record(settingsFields,
		core.Texts("domainName interconnectType lldpIpAddressMode lldpIpv4Address lldpIpv6Address"),
		core.Flags(
			`enableCutThrough enableDdns enableFastMacCacheFailover enableInterconnectUtilizationAlert
			enableNetworkLoopProtection enablePauseFloodProtection enableRichTLV enableStormControl enableTaggedLldp`),
		core.Integers("macRefreshInterval stormControlPollingInterval stormControlThreshold"))
	igmpShape = core.Record(settingsFields, core.Flags("enableIgmpSnooping enablePreventFlooding enableProxyReporting"),
		core.Integers("igmpIdleTimeoutInterval"), core.Texts("igmpSnoopingVlanIds"))
	portFlapShape = core.Record(settingsFields,
		core.Integers("detectionInterval noOfSamplesDeclareFailures portFlapThresholdPerInterval"),
		core.Enum("portFlapProtectionMode", "Detect"))
	telemetryShape = core.Record(core.ResourceFields, core.Flags("enableTelemetry"),
		core.Integers("sampleCount sampleInterval"), core.Texts("vcfcsampleIntervals"))
	snmpShape = core.Record(settingsFields, core.Flags("enabled v3Enabled"),
		core.Texts("readCommunity systemContact"), core.TextLists("snmpAccess"),
		core.Sections("snmpUsers", core.Texts("snmpV3UserName v3AuthProtocol v3PrivacyProtocol"),
			core.Sections("userCredentials", core.Texts("propertyName value valueFormat valueType"))),
		core.Sections("trapDestinations", core.Texts("trapDestination communityString engineId userName"),
			core.Enum("trapFormat", "SNMPv1 SNMPv2 SNMPv3"),
			core.Flags("inform"), core.Integers("port"),
			core.TextLists("enetTrapCategories fcTrapCategories vcmTrapCategories trapSeverities")))
	sflowShape = core.Record(settingsFields, core.Flags("enabled"),
		core.Sections("sflowAgents", core.Integers("bayNumber enclosureIndex"),
			core.Texts("ipAddr ipMode status subnetMask")),
		core.Sections("sflowCollectors", core.Flags("collectorEnabled"),
			core.Integers("collectorId maxDatagramSize maxHeaderSize port"), core.Texts("ipAddress name")),
		core.Section("sflowNetwork", core.Texts("name"), core.Link("uri", rest.EthernetNetworksPath),
			core.Integers("vlanId")),
		core.Sections("sflowPorts", core.Integers("bayNumber collectorId enclosureIndex"), core.Texts("icmName portName"),
			core.Fields{"sflowConfigurationModes": {}}))
	qosShape = core.Record(settingsFields,
		core.Named("activeQosConfig inactiveFCoEQosConfig inactiveNonFCoEQosConfig inactiveRoceQosConfig",
			core.Record(core.ResourceFields, core.Texts("configType downlinkClassificationType uplinkClassificationType"),
				core.Sections("qosTrafficClassifiers",
					core.Section("qosClassificationMapping", core.Fields{
						"dot1pClassMapping": core.ListOf(core.Shape{Is: core.JSONInteger}),
					}, core.TextLists("dscpClassMapping")),
					core.Section("qosTrafficClass", core.Texts("bandwidthShare className"),
						core.Integers("egressDot1pValue maxBandwidth"), core.Flags("enabled realTime roce"),
						core.Section("dcbxConfiguration",
							core.Texts(
								"applicationProtocol defaultMaximumBandwidth defaultMinimumBandwidth priorityCodePoint priorityFlowControl"),
							core.Sections("dcbxEtsPorts", core.Texts("bayNumber icmName maxBandwidth minBandwidth portName"),
								core.Integers("enclosureIndex"))))))))

	// settingsSections are what a group hands down to its logical interconnects.
	settingsSections = core.Join(core.Fields{
		"ethernetSettings": ethernetSettingsShape, "igmpSettings": igmpShape, "telemetryConfiguration": telemetryShape,
		"snmpConfiguration": snmpShape, "sflowConfiguration": sflowShape, "qosConfiguration": qosShape,
	}, core.Since(portFlapSince, core.Fields{"portFlapProtection": portFlapShape}))
)

var defaultSettings = map[string]core.Object{
	"ethernetSettings": {
		"type": "EthernetInterconnectSettingsV7", "interconnectType": "Ethernet", "enableFastMacCacheFailover": true,
		"macRefreshInterval":          5,
		"enableNetworkLoopProtection": true, "enablePauseFloodProtection": true, "enableRichTLV": false,
		"enableTaggedLldp":   false,
		"enableStormControl": false, "stormControlThreshold": 0, "stormControlPollingInterval": 10, "enableCutThrough": false,
		"enableDdns": false, "enableInterconnectUtilizationAlert": false,
	},
	"igmpSettings": {
		"type": "IgmpSettings", "enableIgmpSnooping": false, "igmpIdleTimeoutInterval": 260, "igmpSnoopingVlanIds": "",
		"enablePreventFlooding": false, "enableProxyReporting": true,
	},
	"portFlapProtection": {
		"type": "portFlapProtection", "portFlapProtectionMode": "Detect", "detectionInterval": 20,
		"portFlapThresholdPerInterval": 10, "noOfSamplesDeclareFailures": 3,
	},
	"telemetryConfiguration": {
		"type": "telemetry-configuration", "enableTelemetry": true, "sampleCount": 12, "sampleInterval": 300,
	},
	"snmpConfiguration": {
		"type": "snmp-configuration", "category": "snmp-configuration", "enabled": false, "v3Enabled": true,
		"readCommunity": "", "systemContact": "",
		"snmpAccess": []any{}, "snmpUsers": []any{}, "trapDestinations": []any{},
	},
	"sflowConfiguration": {
		"type": "sflow-configuration", "enabled": false, "sflowAgents": []any{}, "sflowCollectors": []any{},
		"sflowPorts": []any{},
	},
	"qosConfiguration": {
		"type": "qos-aggregated-configuration",
		"activeQosConfig": core.Object{
			"type": "QosConfiguration", "configType": "Passthrough", "qosTrafficClassifiers": []any{},
		},
	},
}

// completeSection fills a section of a group or logical interconnect in.
func completeSection(owner core.Object, key string) {
	settings := owner.Ensure(key).Fill(defaultSettings[key]).Set(core.Object{"uri": nil, "eTag": nil})
	if key != "telemetryConfiguration" {
		settings.Fill(core.Object{"consistencyChecking": exactMatch})
	}
	switch key {
	case "ethernetSettings", "igmpSettings":
		settings.Set(core.Object{
			"dependentResourceUri": owner.URI(), "uri": owner.URI() + "/" + key, "id": core.InventoryID(owner.URI() + key),
		})
	case "telemetryConfiguration":
		if core.CollectionOf(owner.URI()) == rest.LogicalInterconnectsPath {
			settings["uri"] = owner.URI() + "/" + telemetryRoute
		}
	case "snmpConfiguration":
		for _, destination := range settings.Objects("trapDestinations") {
			destination.Fill(core.Object{"trapFormat": "SNMPv1", "port": 162, "inform": false})
		}
		for _, user := range settings.Objects("snmpUsers") {
			for _, credential := range user.Objects("userCredentials") {
				credential["value"] = nil
			}
		}
	case "qosConfiguration":
		for _, classifier := range settings.Child("activeQosConfig").Objects("qosTrafficClassifiers") {
			classifier.Ensure("qosTrafficClass").Fill(core.Object{
				"egressDot1pValue": 0, "enabled": false, "realTime": false, "roce": false,
			})
		}
	}
}

// checkKeyed refuses an entry of a list that has none of the keys by which it is known.
func checkKeyed(owner core.Object, list string, keys ...string) error {
	for _, entry := range owner.Objects(list) {
		if !slices.ContainsFunc(keys, entry.Has) {
			return core.Invalid("MISSING_JSON_FIELD", "Each of the %s needs a %s.", list, strings.Join(keys, " or "))
		}
	}
	return nil
}

func checkSettings(owner core.Object) error {
	snmp, sflow := owner.Child("snmpConfiguration"), owner.Child("sflowConfiguration")
	return cmp.Or(checkKeyed(snmp, "trapDestinations", "trapDestination"), checkKeyed(snmp, "snmpUsers", "snmpV3UserName"),
		checkKeyed(sflow, "sflowCollectors", "collectorId", "name"), checkKeyed(sflow, "sflowAgents", "bayNumber"),
		checkKeyed(sflow, "sflowPorts", "portName"))
}

// sameSettings compares two sections without their bookkeeping.
func sameSettings(a, b core.Object) bool {
	essence := func(settings core.Object) string {
		settings = maps.Clone(settings)
		maps.DeleteFunc(settings, func(key string, value any) bool {
			_, bookkeeping := settingsFields[key]
			return bookkeeping || value == nil
		})
		return string(core.Encode(settings))
	}
	return essence(a) == essence(b)
}
