package oneview

import (
	"slices"
	"strings"

	"terraform-provider-oneview/internal/client"
)

// NetworkSets is the kind of a [NetworkSet].
var NetworkSets = client.Kind{Noun: "network set", Collection: "/rest/network-sets"}

// User is what a server profile depends on. It keeps none of the document, so
// that those of a whole fleet are small.
type User struct {
	Name              string `ov:"name"`
	ServerURI         string `ov:"serverHardwareUri"`
	EnclosureURI      string `ov:"enclosureUri"`
	EnclosureGroupURI string `ov:"enclosureGroupUri"`
	ManagesFirmware   bool   `ov:"firmware.manageFirmware"`
	BaselineURI       string `ov:"firmware.firmwareBaselineUri"`

	Connections []Plug `ov:"connectionSettings.connections"`
	Attachments []struct {
		VolumeURI string `ov:"volumeUri"`
	} `ov:"sanStorage.volumeAttachments"`
}

// Plug is where a connection leads.
type Plug struct {
	// NetworkURI is that of a network or a network set.
	NetworkURI      string `ov:"networkUri"`
	InterconnectURI string `ov:"interconnectUri"`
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

	Ports      []struct{} `ov:"portConfigInfos"`
	GroupPorts []struct{} `ov:"logicalPortConfigInfos"`
}

// Networks returns those of all kinds.
func (s UplinkSet) Networks() []string { return slices.Concat(s.NetworkURIs, s.FCURIs, s.FCoEURIs) }

// HasPorts reports whether it leads out of the frame.
func (s UplinkSet) HasPorts() bool { return len(s.Ports)+len(s.GroupPorts) > 0 }

// LogicalInterconnect is an Ethernet or Fibre Channel one. A group has only the last two fields.
type LogicalInterconnect struct {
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

// EnclosureGroup says which interconnect group each bay has.
type EnclosureGroup struct {
	Bays []struct {
		// Frame counts from 1. Any less stands for all.
		Frame    int64  `ov:"enclosureIndex"`
		GroupURI string `ov:"logicalInterconnectGroupUri"`
	} `ov:"interconnectBayMappings"`
}

// FramesByGroup returns the frames that each Ethernet or Fibre Channel group is mapped in.
func (g EnclosureGroup) FramesByGroup(frames []string) map[string][]string {
	mapped := map[string][]string{}
	for _, bay := range g.Bays {
		for i, frame := range frames {
			here := bay.Frame <= 0 || bay.Frame == int64(i+1)
			if here && strings.HasPrefix(bay.GroupURI, "/rest/logical-interconnect-groups/") {
				mapped[bay.GroupURI] = append(mapped[bay.GroupURI], frame)
			}
		}
	}
	return mapped
}
