package oneview

import (
	"slices"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
)

// Profile is a server profile, or a template. The zero value stands for none.
type Profile struct {
	URI                string `ov:"uri"`
	Name               string `ov:"name"`
	State              string `ov:"state"`
	InProgress         bool   `ov:"inProgress"`
	TemplateURI        string `ov:"serverProfileTemplateUri"`
	TemplateCompliance string `ov:"templateCompliance"`
	ServerURI          string `ov:"serverHardwareUri"`
	HardwareTypeURI    string `ov:"serverHardwareTypeUri"`
	EnclosureURI       string `ov:"enclosureUri"`
	Bay                int64  `ov:"enclosureBay"`
	EnclosureGroupURI  string `ov:"enclosureGroupUri"`
	HideUnusedNICs     bool   `ov:"hideUnusedFlexNics"`

	Boot     jsondoc.Object `ov:"boot"`
	BootMode jsondoc.Object `ov:"bootMode"`
	BIOS     jsondoc.Object `ov:"bios"`
	Firmware Firmware       `ov:"firmware"`

	ManagesConnections bool         `ov:"connectionSettings.manageConnections"`
	ConnectionControl  Control      `ov:"connectionSettings.complianceControl"`
	Connections        []Connection `ov:"connectionSettings.connections"`

	StorageControl Control      `ov:"localStorage.complianceControl"`
	Controllers    []Controller `ov:"localStorage.controllers"`
	JBODs          []JBOD       `ov:"localStorage.sasLogicalJBODs"`

	SANControl  Control      `ov:"sanStorage.complianceControl"`
	Attachments []Attachment `ov:"sanStorage.volumeAttachments"`

	// Settings has all of it, for a comparison.
	Settings jsondoc.Object
}

// Assigned reports whether the profile is on a server, or on an empty bay.
func (p Profile) Assigned() bool { return p.ServerURI != "" || p.EnclosureURI != "" }

// Failed reports whether OneView shows that the profile's last task failed.
func (p Profile) Failed() bool { return strings.HasSuffix(p.State, "Failed") }

// MayBeStaged reports whether an update from the template may wait for the next
// shutdown. No source says that a profile shows this, so any that is out of line counts.
func (p Profile) MayBeStaged() bool { return p.TemplateCompliance != "Compliant" }

// Control is how a template's section binds its profiles.
type Control string

// Unchecked reports whether an update from the template leaves the section alone.
func (c Control) Unchecked() bool { return c == "Unchecked" }

// KeepsExtras reports whether such an update keeps what the template lacks.
func (c Control) KeepsExtras() bool { return c == "CheckedMinimum" || c.Unchecked() }

// Firmware is a profile's firmware section.
type Firmware struct {
	Control      Control `ov:"complianceControl"`
	Managed      bool    `ov:"manageFirmware"`
	BaselineURI  string  `ov:"firmwareBaselineUri"`
	InstallType  string  `ov:"firmwareInstallType"`
	Activation   string  `ov:"firmwareActivationType"`
	Schedule     string  `ov:"firmwareScheduleDateTime"`
	ForceInstall bool    `ov:"forceInstallFirmware"`
	Policy       string  `ov:"installationPolicy"`
	PatchLevel   string  `ov:"patchLevel"`
	Action       string  `ov:"firmwareInstallAction"`
}

// The install actions that are only one half of an update.
const (
	StageFirmware    = "Stage"
	ActivateFirmware = "Activate"
)

// Offline reports whether the firmware is installed with the server off.
func (f Firmware) Offline() bool { return f.InstallType == "FirmwareOnlyOfflineMode" }

// Connection joins a server to a network or a network set.
type Connection struct {
	ID           int64          `ov:"id"`
	Name         string         `ov:"name"`
	FunctionType string         `ov:"functionType"`
	NetworkURI   string         `ov:"networkUri"`
	PortID       string         `ov:"portId"`
	Boot         jsondoc.Object `ov:"boot"`

	InterconnectURI string `ov:"interconnectUri"`
}

// Attachment gives a server a SAN volume.
type Attachment struct {
	ID        int64  `ov:"id"`
	VolumeURI string `ov:"volumeUri"`
	// TemplateID is set if it came from the template.
	TemplateID string `ov:"associatedTemplateAttachmentId"`
	// NewVolume describes a volume that is yet to be made.
	NewVolume jsondoc.Object `ov:"volume"`
}

// Connection returns the connection with that id, or nil.
func (p Profile) Connection(id int64) *Connection {
	return find(p.Connections, func(c Connection) bool { return c.ID == id })
}

// Attachment returns the attachment with that id, or nil.
func (p Profile) Attachment(id int64) *Attachment {
	return find(p.Attachments, func(a Attachment) bool { return a.ID == id })
}

// Attaches reports whether the profile has the volume.
func (p Profile) Attaches(volumeURI string) bool {
	return slices.ContainsFunc(p.Attachments, func(a Attachment) bool { return a.VolumeURI == volumeURI })
}

// Volume is a SAN volume.
type Volume struct {
	URI       string `ov:"uri"`
	Name      string `ov:"name"`
	Permanent bool   `ov:"isPermanent"`
}

func find[T any](elements []T, test func(T) bool) *T {
	if i := slices.IndexFunc(elements, test); i >= 0 {
		return &elements[i]
	}
	return nil
}
