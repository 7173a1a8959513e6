package hardware

import (
	"fmt"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/view"
)

// A feature is something that a loaded hardware type is known to support, from
// its adapters or because the appliance accepted it in a profile or template.
type Feature struct{ HardwareType, What string }

// The features. Their names appear in refusals.
const (
	FeatureBIOS       = "BIOS setting"
	FeatureBootDevice = "boot device"
	FeatureSlot       = "controller slot"
	FeatureJBODSlot   = "JBOD slot"
	FeatureMode       = "controller mode"
	FeatureRAID       = "RAID level"
	FeatureTechnology = "drive technology"
	// A port has functions, and a whole port, such as that of an HBA, has none.
	FeaturePort      = "port"
	FeatureWholePort = "whole port"
)

func (s *Family) learn(hardwareType, what string, values ...string) {
	key := Feature{hardwareType, what}
	s.Features[key] = core.Without(core.Union(s.Features[key], values), "")
}

func (s *Family) LearnAdapters(hardwareType core.Object) {
	uri := hardwareType.URI()
	for _, adapter := range hardwareType.Objects("adapters") {
		slot := fmt.Sprintf("%s %d", adapter.Text("location"), adapter.Number("slot"))
		if adapter.Child("storageCapabilities") != nil {
			s.learn(uri, FeatureSlot, slot)
		}
		for _, port := range adapter.Objects("ports") {
			name := fmt.Sprintf("%s:%d", slot, port.Number("number"))
			switch {
			case port.Text("type") == "SAS":
				s.learn(uri, FeatureJBODSlot, slot)
			case port.Text("type") == "Ethernet" && port.Number("physicalFunctionCount") > 0:
				s.learn(uri, FeaturePort, name)
			default:
				s.learn(uri, FeatureWholePort, name)
			}
		}
	}
}

func (s *Family) LearnSettings(doc core.Object) {
	learn := func(what string, values ...string) { s.learn(doc.Text("serverHardwareTypeUri"), what, values...) }
	learn(FeatureBootDevice, doc.Child("boot").Texts("order")...)
	for _, override := range doc.Child("bios").Objects("overriddenSettings") {
		learn(FeatureBIOS, override.Text("id"))
	}
	for _, connection := range view.ConnectionsOf(doc) {
		port, _, hasFunction := strings.Cut(connection.Text("portId"), "-")
		if hasFunction {
			learn(FeaturePort, port)
		} else if strings.Contains(port, ":") && doc.Has("serverHardwareUri") {
			learn(FeatureWholePort, port)
		}
	}
	for _, entry := range view.JBODsOf(doc) {
		learn(FeatureJBODSlot, entry.Text("deviceSlot"))
		learn(FeatureTechnology, entry.Text("driveTechnology"))
	}
	for _, controller := range view.ControllersOf(doc) {
		learn(FeatureSlot, controller.Text("deviceSlot"))
		learn(FeatureMode, controller.Text("mode"))
		for _, logicalDrive := range controller.Objects("logicalDrives") {
			learn(FeatureRAID, logicalDrive.Text("raidLevel"))
			learn(FeatureTechnology, logicalDrive.Text("driveTechnology"))
		}
	}
}
