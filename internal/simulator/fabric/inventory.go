package fabric

import (
	"fmt"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/hardware"
	"terraform-provider-oneview/internal/simulator/rest"
	"terraform-provider-oneview/internal/simulator/storage"
)

// Names in the inventory.
const EnclosureGroupName = "EG-Synergy"

// Names in the inventory of the fabric.
const (
	InterconnectTypeName  = "Virtual Connect SE 40Gb F8 Module for Synergy"
	LinkModuleTypeName    = "Synergy 20Gb Interconnect Link Module"
	FCModuleTypeName      = "Virtual Connect SE 32Gb FC Module for Synergy"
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

// EthernetBays hold the modules behind a blade's Mezz 3:1 and Mezz 3:2.
var EthernetBays = []int{3, 6}

// LogicalInterconnectName names the Ethernet logical interconnect of a frame.
func LogicalInterconnectName(frame int) string {
	return hardware.FrameName(frame) + "-" + InterconnectGroupName
}

// addLogicalEnclosures gives each frame but the spare one a logical enclosure of its own name.
func (s *Family) addLogicalEnclosures() {
	moduleType := s.addInterconnectType(InterconnectTypeName, "794502-B23", quadPorts)
	s.addInterconnectType(LinkModuleTypeName, "779218-B21", 0)
	s.addFCModuleType()
	ethernet := groupInBays(rest.InterconnectGroupsPath, InterconnectGroupName, moduleType.URI(), EthernetBays).
		Set(core.Object{"redundancyType": "Redundant"})
	sas := groupInBays(rest.SASLogicalInterconnectGroupsPath, storage.SASLogicalInterconnectGroupName,
		storage.SASInterconnectTypeURI, storage.SASBays)
	var mappings []core.Object
	for _, group := range []core.Object{sas, ethernet} {
		for _, entry := range modulesOf(group) {
			mappings = append(mappings, core.Object{
				"enclosureIndex": 1, "interconnectBay": placeOf(entry.Child("logicalLocation")).bay,
				"logicalInterconnectGroupUri": group.URI(),
			})
		}
	}
	enclosureGroup := core.Object{
		"uri": core.InventoryURI(rest.EnclosureGroupsPath, EnclosureGroupName), "name": EnclosureGroupName,
	}.Set(core.Object{"interconnectBayMappings": mappings})
	// These fill the defaults in, and have nothing to refuse.
	_, _, _ = checkBayMap(nil, sas), s.prepareInterconnectGroup(nil, ethernet), s.prepareEnclosureGroup(nil,
		enclosureGroup)
	for _, doc := range []core.Object{sas, ethernet, enclosureGroup} {
		s.PutScoped(doc)
	}
	for _, frame := range s.hardware.ConfiguredFrames() {
		s.addLogicalEnclosure(core.Object{
			"uri": core.InventoryURI(rest.LogicalEnclosuresPath, hardware.FrameName(frame)), "name": hardware.FrameName(frame),
			"enclosureUris": []string{hardware.FrameURI(frame)}, "enclosureGroupUri": enclosureGroup.URI(),
		})
	}
}

func groupInBays(collection, name, moduleType string, bays []int) core.Object {
	entries := make([]core.Object, len(bays))
	for i, bay := range bays {
		entries[i] = core.Object{
			"enclosureIndex": 1, "permittedInterconnectTypeUri": moduleType,
			"logicalLocation": core.Object{
				"locationEntries": []core.Object{{"type": "Enclosure", "relativeValue": 1}, {"type": "Bay", "relativeValue": bay}},
			},
		}
	}
	return core.Object{}.Set(core.Object{
		"uri": core.InventoryURI(collection, name), "name": name, "enclosureType": hardware.SynergyType,
		"interconnectBaySet":      bays[0],
		"interconnectMapTemplate": core.Object{"interconnectMapEntryTemplates": entries},
	})
}

func (s *Family) addInterconnectType(name, partNumber string, uplinks int) core.Object {
	ports := []core.Object{
		{"portName": "d1", "portNumber": 1, "uplinkCapable": false, "downlinkCapable": true, "pairedPortName": nil},
	}
	for i := range uplinks * (lanesPerPort + 1) {
		port := fmt.Sprint("Q", i/(lanesPerPort+1)+1)
		lane := i % (lanesPerPort + 1)
		if lane > 0 {
			port += fmt.Sprint(":", lane)
		}
		ports = append(ports, core.Object{
			"portName": port, "portNumber": firstUplinkPort + i, "uplinkCapable": true, "downlinkCapable": false,
			"pairedPortName": nil,
		})
	}
	return s.AddNamed(rest.InterconnectTypesPath, name, core.Object{
		"type": "interconnect-typeV4", "partNumber": partNumber, "state": nil, "portInfos": ports,
		"downlinkPortCapability": core.Object{
			"maxBandwidthInGbps": 20, "totalSubPort": 8, "created": nil, "state": nil, "uri": nil,
		},
		"interconnectCapabilities": core.Object{"capabilities": []any{"Ethernet", "FibreChannel"}, "maxBandwidthInGbps": 40},
	})
}

// addFCModuleType adds a module whose uplinks are named 1 to 8, and numbered after its 12 downlinks.
func (s *Family) addFCModuleType() {
	const downlinks, uplinks = 12, 8
	var ports []core.Object
	for i := 1; i <= uplinks; i++ {
		ports = append(ports, core.Object{
			"portName": fmt.Sprint(i), "portNumber": downlinks + i, "uplinkCapable": true, "downlinkCapable": false,
			"pairedPortName": nil,
		})
	}
	s.AddNamed(rest.InterconnectTypesPath, FCModuleTypeName, core.Object{
		"type": "interconnect-typeV4", "partNumber": "876259-B21", "state": nil, "portInfos": ports,
		"interconnectCapabilities": core.Object{"capabilities": []any{"FibreChannel"}, "maxBandwidthInGbps": 32},
	})
}

// discoverSpareFrame fills the spare frame when it first joins a logical enclosure.
// Until then its blades and drives are in no listing.
func (s *Family) discoverSpareFrame(uri string) {
	spare := s.Options.Frames + 1
	if uri == hardware.FrameURI(spare) && !s.Loaded[uri] &&
		s.Docs[core.InventoryURI(rest.HardwarePath, hardware.BladeName(spare, 1))] == nil {
		s.hardware.FillFrame(spare)
		s.storage.AddDriveEnclosure(spare)
	}
}
