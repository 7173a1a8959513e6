package simulator

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

const (
	exactMatch    = "ExactMatch"
	portFlapSince = 2400
)

var (
	settingsFields = join(resourceFields, texts("id dependentResourceUri"), enum("consistencyChecking", exactMatch))

	ethernetSettingsShape = record(settingsFields, texts("domainName interconnectType lldpIpAddressMode lldpIpv4Address lldpIpv6Address"),
		flags(`enableCutThrough enableDdns enableFastMacCacheFailover enableInterconnectUtilizationAlert enableNetworkLoopProtection
			enablePauseFloodProtection enableRichTLV enableStormControl enableTaggedLldp`),
		integers("macRefreshInterval stormControlPollingInterval stormControlThreshold"))
	igmpShape = record(settingsFields, flags("enableIgmpSnooping enablePreventFlooding enableProxyReporting"),
		integers("igmpIdleTimeoutInterval"), texts("igmpSnoopingVlanIds"))
	portFlapShape = record(settingsFields, integers("detectionInterval noOfSamplesDeclareFailures portFlapThresholdPerInterval"),
		enum("portFlapProtectionMode", "Detect"))
	telemetryShape = record(resourceFields, flags("enableTelemetry"), integers("sampleCount sampleInterval"), texts("vcfcsampleIntervals"))
	snmpShape      = record(settingsFields, flags("enabled v3Enabled"), texts("readCommunity systemContact"), textLists("snmpAccess"),
		sections("snmpUsers", texts("snmpV3UserName v3AuthProtocol v3PrivacyProtocol"),
			sections("userCredentials", texts("propertyName value valueFormat valueType"))),
		sections("trapDestinations", texts("trapDestination communityString engineId userName"), enum("trapFormat", "SNMPv1 SNMPv2 SNMPv3"),
			flags("inform"), integers("port"), textLists("enetTrapCategories fcTrapCategories vcmTrapCategories trapSeverities")))
	sflowShape = record(settingsFields, flags("enabled"),
		sections("sflowAgents", integers("bayNumber enclosureIndex"), texts("ipAddr ipMode status subnetMask")),
		sections("sflowCollectors", flags("collectorEnabled"), integers("collectorId maxDatagramSize maxHeaderSize port"), texts("ipAddress name")),
		section("sflowNetwork", texts("name"), link("uri", EthernetNetworksPath), integers("vlanId")),
		sections("sflowPorts", integers("bayNumber collectorId enclosureIndex"), texts("icmName portName"), fields{"sflowConfigurationModes": {}}))
	qosShape = record(settingsFields, named("activeQosConfig inactiveFCoEQosConfig inactiveNonFCoEQosConfig inactiveRoceQosConfig",
		record(resourceFields, texts("configType downlinkClassificationType uplinkClassificationType"), sections("qosTrafficClassifiers",
			section("qosClassificationMapping", fields{"dot1pClassMapping": listOf(shape{is: jsonInteger})}, textLists("dscpClassMapping")),
			section("qosTrafficClass", texts("bandwidthShare className"), integers("egressDot1pValue maxBandwidth"), flags("enabled realTime roce"),
				section("dcbxConfiguration", texts("applicationProtocol defaultMaximumBandwidth defaultMinimumBandwidth priorityCodePoint priorityFlowControl"),
					sections("dcbxEtsPorts", texts("bayNumber icmName maxBandwidth minBandwidth portName"), integers("enclosureIndex"))))))))

	// settingsSections are what a group hands down to its logical interconnects.
	settingsSections = join(fields{
		"ethernetSettings": ethernetSettingsShape, "igmpSettings": igmpShape, "telemetryConfiguration": telemetryShape,
		"snmpConfiguration": snmpShape, "sflowConfiguration": sflowShape, "qosConfiguration": qosShape,
	}, since(portFlapSince, fields{"portFlapProtection": portFlapShape}))
)

var defaultSettings = map[string]object{
	"ethernetSettings": {
		"type": "EthernetInterconnectSettingsV7", "interconnectType": "Ethernet", "enableFastMacCacheFailover": true, "macRefreshInterval": 5,
		"enableNetworkLoopProtection": true, "enablePauseFloodProtection": true, "enableRichTLV": false, "enableTaggedLldp": false,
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
	"telemetryConfiguration": {"type": "telemetry-configuration", "enableTelemetry": true, "sampleCount": 12, "sampleInterval": 300},
	"snmpConfiguration": {
		"type": "snmp-configuration", "category": "snmp-configuration", "enabled": false, "v3Enabled": true, "readCommunity": "", "systemContact": "",
		"snmpAccess": []any{}, "snmpUsers": []any{}, "trapDestinations": []any{},
	},
	"sflowConfiguration": {"type": "sflow-configuration", "enabled": false, "sflowAgents": []any{}, "sflowCollectors": []any{}, "sflowPorts": []any{}},
	"qosConfiguration": {
		"type":            "qos-aggregated-configuration",
		"activeQosConfig": object{"type": "QosConfiguration", "configType": "Passthrough", "qosTrafficClassifiers": []any{}},
	},
}

// completeSection fills a section of a group or logical interconnect in.
func completeSection(owner object, key string) {
	settings := owner.ensure(key).fill(defaultSettings[key]).set(object{"uri": nil, "eTag": nil})
	if key != "telemetryConfiguration" {
		settings.fill(object{"consistencyChecking": exactMatch})
	}
	switch key {
	case "ethernetSettings", "igmpSettings":
		settings.set(object{"dependentResourceUri": owner.uri(), "uri": owner.uri() + "/" + key, "id": inventoryID(owner.uri() + key)})
	case "snmpConfiguration":
		for _, destination := range settings.objects("trapDestinations") {
			destination.fill(object{"trapFormat": "SNMPv1", "port": 162, "inform": false})
		}
		for _, user := range settings.objects("snmpUsers") {
			for _, credential := range user.objects("userCredentials") {
				credential["value"] = nil
			}
		}
	case "qosConfiguration":
		for _, classifier := range settings.child("activeQosConfig").objects("qosTrafficClassifiers") {
			classifier.ensure("qosTrafficClass").fill(object{"egressDot1pValue": 0, "enabled": false, "realTime": false, "roce": false})
		}
	}
}

// checkKeyed refuses an entry of a list that has none of the keys by which it is known.
func checkKeyed(owner object, list string, keys ...string) error {
	for _, entry := range owner.objects(list) {
		if !slices.ContainsFunc(keys, entry.has) {
			return invalid("MISSING_JSON_FIELD", "Each of the %s needs a %s.", list, strings.Join(keys, " or "))
		}
	}
	return nil
}

func checkSettings(owner object) error {
	snmp, sflow := owner.child("snmpConfiguration"), owner.child("sflowConfiguration")
	return cmp.Or(checkKeyed(snmp, "trapDestinations", "trapDestination"), checkKeyed(snmp, "snmpUsers", "snmpV3UserName"),
		checkKeyed(sflow, "sflowCollectors", "collectorId", "name"), checkKeyed(sflow, "sflowAgents", "bayNumber"), checkKeyed(sflow, "sflowPorts", "portName"))
}

// sameSettings compares two sections without their bookkeeping.
func sameSettings(a, b object) bool {
	essence := func(settings object) string {
		settings = maps.Clone(settings)
		maps.DeleteFunc(settings, func(key string, value any) bool {
			_, bookkeeping := settingsFields[key]
			return bookkeeping || value == nil
		})
		return string(encode(settings))
	}
	return essence(a) == essence(b)
}
