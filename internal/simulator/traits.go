package simulator

import (
	"fmt"
	"slices"
	"strings"
)

// A trait is something that a loaded hardware type is known to support, from
// its adapters or because the appliance accepted it in a profile or template.
type trait struct{ hardwareType, what string }

// The traits. Their names appear in refusals.
const (
	traitBIOS       = "BIOS setting"
	traitBootDevice = "boot device"
	traitSlot       = "controller slot"
	traitJBODSlot   = "JBOD slot"
	traitMode       = "controller mode"
	traitRAID       = "RAID level"
	traitTechnology = "drive technology"
	// A port has functions, and a whole port, such as that of an HBA, has none.
	traitPort      = "port"
	traitWholePort = "whole port"
)

func (s *Simulator) learn(hardwareType, what string, values ...string) {
	key := trait{hardwareType, what}
	s.traits[key] = without(union(s.traits[key], values), "")
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func (d *draft) learned(what string) []string { return d.traits[trait{d.hardwareType.uri(), what}] }

func (s *Simulator) learnAdapters(hardwareType object) {
	uri := hardwareType.uri()
	for _, adapter := range hardwareType.objects("adapters") {
		slot := fmt.Sprintf("%s %d", adapter.text("location"), adapter.number("slot"))
		if adapter.child("storageCapabilities") != nil {
			s.learn(uri, traitSlot, slot)
		}
		for _, port := range adapter.objects("ports") {
			switch name := fmt.Sprintf("%s:%d", slot, port.number("number")); {
			case port.text("type") == "SAS":
				s.learn(uri, traitJBODSlot, slot)
			case port.text("type") == "Ethernet" && port.number("physicalFunctionCount") > 0:
				s.learn(uri, traitPort, name)
			default:
				s.learn(uri, traitWholePort, name)
			}
		}
	}
}

func (s *Simulator) learnSettings(doc object) {
	learn := func(what string, values ...string) { s.learn(doc.text("serverHardwareTypeUri"), what, values...) }
	learn(traitBootDevice, doc.child("boot").texts("order")...)
	for _, override := range doc.child("bios").objects("overriddenSettings") {
		learn(traitBIOS, override.text("id"))
	}
	for _, connection := range connectionsOf(doc) {
		if port, _, hasFunction := strings.Cut(connection.text("portId"), "-"); hasFunction {
			learn(traitPort, port)
		} else if strings.Contains(port, ":") && doc.has("serverHardwareUri") {
			learn(traitWholePort, port)
		}
	}
	for _, entry := range jbodsOf(doc) {
		learn(traitJBODSlot, entry.text("deviceSlot"))
		learn(traitTechnology, entry.text("driveTechnology"))
	}
	for _, controller := range controllersOf(doc) {
		learn(traitSlot, controller.text("deviceSlot"))
		learn(traitMode, controller.text("mode"))
		for _, logicalDrive := range controller.objects("logicalDrives") {
			learn(traitRAID, logicalDrive.text("raidLevel"))
			learn(traitTechnology, logicalDrive.text("driveTechnology"))
		}
	}
}

// ports are those of the blade that have functions.
func (d *draft) ports() []string {
	if len(d.hardwareType.objects("adapters")) > 0 && len(d.learned(traitPort)) > 0 {
		return d.learned(traitPort)
	}
	return union(bladePorts, d.learned(traitPort))
}
