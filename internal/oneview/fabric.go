package oneview

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

// Networks, and the switches outside the frames.
var (
	EthernetNetworks = client.Kind{
		Noun: "Ethernet network", Collection: "/rest/ethernet-networks", Type: always("ethernet-networkV4"),
	}
	FCNetworks = client.Kind{
		Noun: "Fibre Channel network", Collection: "/rest/fc-networks", Type: always("fc-networkV4"),
	}
	FCoENetworks = client.Kind{
		Noun: "FCoE network", Collection: "/rest/fcoe-networks", Type: always("fcoe-networkV4"),
	}
	NetworkSets         = client.Kind{Noun: "network set", Collection: "/rest/network-sets", Type: networkSetType}
	ConnectionTemplates = client.Kind{Noun: "connection template", Collection: "/rest/connection-templates"}
	SwitchTypes         = client.Kind{Noun: "switch type", Collection: "/rest/switch-types"}
	SwitchGroups        = client.Kind{
		Noun: "logical switch group", Collection: "/rest/logical-switch-groups", Type: always("logical-switch-groupV4"),
	}
)

// The fabric.
var (
	EnclosureGroups   = client.Kind{Noun: "enclosure group", Collection: "/rest/enclosure-groups"}
	LogicalEnclosures = client.Kind{Noun: "logical enclosure", Collection: "/rest/logical-enclosures"}
	Interconnects     = client.Kind{Noun: "interconnect", Collection: "/rest/interconnects"}
	// Ports are named alike on every module, so their ids stand for them.
	Ports = client.Kind{
		Noun: "interconnect port", Collection: "/rest/interconnects/*/ports", NameKey: "portId",
		Gather: gatherBelow(Interconnects, "/ports"),
		Aliases: func(doc jsondoc.Object) []string {
			return []string{doc.String("interconnectName") + ", " + doc.String("portName")}
		},
	}
	InterconnectTypes  = client.Kind{Noun: "interconnect type", Collection: "/rest/interconnect-types"}
	InterconnectGroups = client.Kind{
		Noun: "logical interconnect group", Collection: "/rest/logical-interconnect-groups",
		Type: typeFrom800("logical-interconnect-groupV", 5),
	}
	LogicalInterconnects = client.Kind{
		Noun: "logical interconnect", Collection: "/rest/logical-interconnects",
		// The legacy provider knew and imported one by the last part of its URI.
		Aliases: func(doc jsondoc.Object) []string { return []string{client.LastPart(doc)} },
	}
	LinkTopologies = client.Kind{Noun: "interconnect link topology", Collection: "/rest/interconnect-link-topologies"}
	UplinkSets     = client.Kind{Noun: "uplink set", Collection: "/rest/uplink-sets", Type: typeFrom800("uplink-setV", 4)}

	SASInterconnects      = client.Kind{Noun: "SAS interconnect", Collection: "/rest/sas-interconnects"}
	SASInterconnectTypes  = client.Kind{Noun: "SAS interconnect type", Collection: "/rest/sas-interconnect-types"}
	SASInterconnectGroups = client.Kind{
		Noun: "SAS logical interconnect group", Collection: "/rest/sas-logical-interconnect-groups",
		Type: always("sas-logical-interconnect-groupV2"),
	}
	SASLogicalInterconnects = client.Kind{
		Noun: "SAS logical interconnect", Collection: "/rest/sas-logical-interconnects",
	}
)

// EthernetSettingsType is the "type" of a group's ethernetSettings.
func EthernetSettingsType(apiVersion int) string {
	return typeFrom800("EthernetInterconnectSettingsV", 4)(apiVersion)
}

func networkSetType(apiVersion int) string {
	if apiVersion < 1200 {
		return "network-setV4"
	}
	return "network-setV5"
}

// typeFrom800 is typeFrom for a "type" that first moved after API 800.
func typeFrom800(prefix string, at800 int) func(apiVersion int) string {
	return func(apiVersion int) string { return typeFrom(prefix, at800-1)(max(apiVersion, 800)) }
}

// User is what a server profile depends on. It keeps none of the document, so
// that those of a whole fleet are small.
type User struct {
	Name              string `ov:"name"`
	ServerURI         string `ov:"serverHardwareUri"`
	EnclosureURI      string `ov:"enclosureUri"`
	EnclosureGroupURI string `ov:"enclosureGroupUri"`
	ManagesFirmware   bool   `ov:"firmware.manageFirmware"`
	BaselineURI       string `ov:"firmware.firmwareBaselineUri"`

	Connections []Plug     `ov:"connectionSettings.connections"`
	JBODs       []struct{} `ov:"localStorage.sasLogicalJBODs"`
	Attachments []struct {
		VolumeURI string `ov:"volumeUri"`
	} `ov:"sanStorage.volumeAttachments"`
}

// Plug is where a connection leads.
type Plug struct {
	// NetworkURI is that of a network or a network set.
	NetworkURI      string `ov:"networkUri"`
	InterconnectURI string `ov:"interconnectUri"`
	// Port is the number of the downlink.
	Port int64 `ov:"interconnectPort"`
}

// Assigned reports whether the profile is on a server, or on a bay that awaits one.
func (u User) Assigned() bool { return u.ServerURI != "" || u.EnclosureURI != "" }

// Connects reports whether a connection names any of the networks or network sets.
func (u User) Connects(uris ...string) bool {
	return slices.ContainsFunc(u.Connections, func(p Plug) bool { return isAmong(p.NetworkURI, uris) })
}

// Attaches reports whether the profile has any of the volumes.
func (u User) Attaches(uris ...string) bool {
	for _, attachment := range u.Attachments {
		if isAmong(attachment.VolumeURI, uris) {
			return true
		}
	}
	return false
}

// Installs reports whether the profile takes its firmware from any of the bundles.
func (u User) Installs(uris ...string) bool { return u.ManagesFirmware && isAmong(u.BaselineURI, uris) }

// In reports whether the profile is in any of the frames.
func (u User) In(uris ...string) bool { return isAmong(u.EnclosureURI, uris) }

func isAmong(uri string, uris []string) bool { return uri != "" && slices.Contains(uris, uri) }

// NetworkSet is the networks that one connection carries together.
type NetworkSet struct {
	URI      string   `ov:"uri"`
	Networks []string `ov:"networkUris"`
}

// UplinkSet is one of a logical interconnect, or of a group.
type UplinkSet struct {
	URI      string `ov:"uri"`
	Name     string `ov:"name"`
	OwnerURI string `ov:"logicalInterconnectUri"`

	// A group's has networks of all kinds in NetworkURIs.
	NetworkURIs []string `ov:"networkUris"`
	FCURIs      []string `ov:"fcNetworkUris"`
	FCoEURIs    []string `ov:"fcoeNetworkUris"`
	// SetURIs are the network sets that it tracks. Their members are in NetworkURIs too.
	SetURIs []string `ov:"networkSetUris"`

	Ports      []struct{} `ov:"portConfigInfos"`
	GroupPorts []struct{} `ov:"logicalPortConfigInfos"`
}

// Networks returns those of all kinds.
func (s UplinkSet) Networks() []string { return slices.Concat(s.NetworkURIs, s.FCURIs, s.FCoEURIs) }

// HasPorts reports whether it leads out of the frame.
func (s UplinkSet) HasPorts() bool { return len(s.Ports)+len(s.GroupPorts) > 0 }

// LogicalInterconnect is an Ethernet or Fibre Channel one. A group has only the last two fields.
type LogicalInterconnect struct {
	Name     string   `ov:"name"`
	URI      string   `ov:"uri"`
	GroupURI string   `ov:"logicalInterconnectGroupUri"`
	Frames   []string `ov:"enclosureUris"`
	Modules  []string `ov:"interconnects"`

	Internal []string `ov:"internalNetworkUris"`
	// UplinkSets are not in a logical interconnect's document. Its reader adds them.
	UplinkSets []UplinkSet `ov:"uplinkSets"`
}

// LogicalEnclosure is frames that are configured together.
type LogicalEnclosure struct {
	GroupURI      string   `ov:"enclosureGroupUri"`
	Frames        []string `ov:"enclosureUris"`
	Interconnects []string `ov:"logicalInterconnectUris"`
}

// LinkTopology is the frames that interconnect link cables join, in their order.
type LinkTopology struct {
	Frames []struct {
		URI string `ov:"enclosureUri"`
	} `ov:"enclosureMembers"`
}

// Order returns the frames in the topology's order, and whether it has them all.
func (t LinkTopology) Order(frames []string) (ordered []string, hasAll bool) {
	for _, frame := range t.Frames {
		if slices.Contains(frames, frame.URI) {
			ordered = append(ordered, frame.URI)
		}
	}
	return ordered, len(ordered) == len(frames)
}

// EnclosureGroup says which interconnect group each bay has.
type EnclosureGroup struct {
	Bays []struct {
		// Frame counts from 1. Any less stands for all.
		Frame    int64  `ov:"enclosureIndex"`
		GroupURI string `ov:"logicalInterconnectGroupUri"`
	} `ov:"interconnectBayMappings"`
}

// MapsSAS reports whether a frame, counted from 1, has a SAS logical interconnect group.
func (g EnclosureGroup) MapsSAS(frame int) bool {
	for _, bay := range g.Bays {
		_, isSAS := SASInterconnectGroups.URI(bay.GroupURI)
		if isSAS && (bay.Frame <= 0 || bay.Frame == int64(frame)) {
			return true
		}
	}
	return false
}

// FramesByGroup returns the frames that each Ethernet or Fibre Channel group is mapped in.
func (g EnclosureGroup) FramesByGroup(frames []string) map[string][]string {
	mapped := map[string][]string{}
	for _, bay := range g.Bays {
		for i, frame := range frames {
			here := bay.Frame <= 0 || bay.Frame == int64(i+1)
			if here && strings.HasPrefix(bay.GroupURI, InterconnectGroups.Collection+"/") {
				mapped[bay.GroupURI] = append(mapped[bay.GroupURI], frame)
			}
		}
	}
	return mapped
}

// SwitchType is a model of top-of-rack switch.
type SwitchType struct {
	Name string `ov:"name"`
}

// SwitchGroup has an entry for each switch of a stack.
type SwitchGroup struct {
	Switches []struct {
		TypeURI   string `ov:"permittedSwitchTypeUri"`
		Locations []struct {
			Type string `ov:"type"`
		} `ov:"logicalLocation.locationEntries"`
	} `ov:"switchMapTemplate.switchMapEntryTemplates"`
}

// Settings returns the switch type and the type of location, from the first entries that have them.
func (g SwitchGroup) Settings() (typeURI, locationType string) {
	for _, entry := range g.Switches {
		typeURI = cmp.Or(typeURI, entry.TypeURI)
		for _, location := range entry.Locations {
			locationType = cmp.Or(locationType, location.Type)
		}
	}
	return typeURI, locationType
}

// InterconnectType is a model of Ethernet or Fibre Channel module.
type InterconnectType struct {
	Name  string `ov:"name"`
	Ports []struct {
		Name   string `ov:"portName"`
		Number int64  `ov:"portNumber"`
		Uplink bool   `ov:"uplinkCapable"`
	} `ov:"portInfos"`
}

// ForSynergy reports whether it goes in a Synergy frame. Like HPE's PowerShell library, it goes by the name.
func (t InterconnectType) ForSynergy() bool { return strings.Contains(t.Name, "Synergy") }

// SynergyFC reports whether it is a Virtual Connect Fibre Channel module for a Synergy frame.
func (t InterconnectType) SynergyFC() bool {
	return t.ForSynergy() && strings.Contains(t.Name, "Virtual Connect") && strings.Contains(t.Name, " FC ")
}

// PortName returns the name of the port that a group knows by a number, or "".
func (t InterconnectType) PortName(number int64) string {
	for _, port := range t.Ports {
		if port.Number == number {
			return port.Name
		}
	}
	return ""
}
