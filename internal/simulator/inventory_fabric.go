package simulator

import "fmt"

// Names in the inventory of the fabric.
const (
	InterconnectTypeName  = "Virtual Connect SE 40Gb F8 Module for Synergy"
	LinkModuleTypeName    = "Synergy 20Gb Interconnect Link Module"
	InterconnectGroupName = "LIG-Ethernet"
	// SpareFrameName is the frame of the default inventory that is in no logical enclosure.
	SpareFrameName = "Frame4"
)

// The uplinks of a Virtual Connect module. Q1 is port 61, Q1:1 to Q1:4 follow, and Q2 is 66.
const (
	firstUplinkPort = 61
	quadPorts       = 6
	lanesPerPort    = 4
)

// ethernetBays hold the modules behind a blade's Mezz 3:1 and Mezz 3:2.
var ethernetBays = []int{3, 6}

// LogicalInterconnectName names the Ethernet logical interconnect of a frame.
func LogicalInterconnectName(frame int) string { return FrameName(frame) + "-" + InterconnectGroupName }

// addFabricInventory gives each frame but the spare one a logical enclosure of its own name.
func (s *Simulator) addFabricInventory() {
	moduleType := s.addInterconnectType(InterconnectTypeName, "794502-B23", quadPorts)
	s.addInterconnectType(LinkModuleTypeName, "779218-B21", 0)
	ethernet := groupInBays(InterconnectGroupsPath, InterconnectGroupName, moduleType.uri(), ethernetBays).set(object{"redundancyType": "Redundant"})
	sas := groupInBays(SASLogicalInterconnectGroupsPath, SASLogicalInterconnectGroupName, sasInterconnectTypeURI, sasBays)
	var mappings []object
	for _, group := range []object{sas, ethernet} {
		for _, entry := range modulesOf(group) {
			mappings = append(mappings, object{
				"enclosureIndex": 1, "interconnectBay": placeOf(entry.child("logicalLocation")).bay, "logicalInterconnectGroupUri": group.uri(),
			})
		}
	}
	enclosureGroup := object{"uri": inventoryURI(EnclosureGroupsPath, EnclosureGroupName), "name": EnclosureGroupName}.set(object{"interconnectBayMappings": mappings})
	// These fill the defaults in, and have nothing to refuse.
	_, _, _ = checkBayMap(nil, sas), s.prepareInterconnectGroup(nil, ethernet), s.prepareEnclosureGroup(nil, enclosureGroup)
	for _, doc := range []object{sas, ethernet, enclosureGroup} {
		s.putScoped(doc)
	}
	for frame := 1; frame <= s.options.Frames; frame++ {
		s.addLogicalEnclosure(object{
			"uri": inventoryURI(LogicalEnclosuresPath, FrameName(frame)), "name": FrameName(frame),
			"enclosureUris": []string{frameURI(frame)}, "enclosureGroupUri": enclosureGroup.uri(),
		})
	}
}

func groupInBays(collection, name, moduleType string, bays []int) object {
	entries := make([]object, len(bays))
	for i, bay := range bays {
		entries[i] = object{
			"enclosureIndex": 1, "permittedInterconnectTypeUri": moduleType,
			"logicalLocation": object{"locationEntries": []object{{"type": "Enclosure", "relativeValue": 1}, {"type": "Bay", "relativeValue": bay}}},
		}
	}
	return object{}.set(object{
		"uri": inventoryURI(collection, name), "name": name, "enclosureType": synergyType, "interconnectBaySet": bays[0],
		"interconnectMapTemplate": object{"interconnectMapEntryTemplates": entries},
	})
}

func (s *Simulator) addInterconnectType(name, partNumber string, uplinks int) object {
	ports := []object{{"portName": "d1", "portNumber": 1, "uplinkCapable": false, "downlinkCapable": true, "pairedPortName": nil}}
	for i := range uplinks * (lanesPerPort + 1) {
		port := fmt.Sprint("Q", i/(lanesPerPort+1)+1)
		if lane := i % (lanesPerPort + 1); lane > 0 {
			port += fmt.Sprint(":", lane)
		}
		ports = append(ports, object{"portName": port, "portNumber": firstUplinkPort + i, "uplinkCapable": true, "downlinkCapable": false, "pairedPortName": nil})
	}
	return s.addNamed(InterconnectTypesPath, name, object{
		"type": "interconnect-typeV4", "partNumber": partNumber, "state": nil, "portInfos": ports,
		"downlinkPortCapability":   object{"maxBandwidthInGbps": 20, "totalSubPort": 8, "created": nil, "state": nil, "uri": nil},
		"interconnectCapabilities": object{"capabilities": []any{"Ethernet", "FibreChannel"}, "maxBandwidthInGbps": 40},
	})
}

// discoverSpareFrame fills the spare frame when it first joins a logical enclosure.
// Until then its blades and drives are in no listing.
func (s *Simulator) discoverSpareFrame(uri string) {
	if spare := s.options.Frames + 1; uri == frameURI(spare) && !s.loaded[uri] && s.docs[inventoryURI(HardwarePath, BladeName(spare, 1))] == nil {
		s.fillFrame(spare)
	}
}
