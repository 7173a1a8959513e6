// Package view reads the parts of documents that several families look at.
package view

import (
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
)

var NetworkLists = []string{"networkUris", "fcNetworkUris", "fcoeNetworkUris"}

func ConnectsTo(profile core.Object, uri string) bool {
	return core.Find(ConnectionsOf(profile), "networkUri", uri) != nil
}

func VolumesOf(profile core.Object) (volumes []string) {
	for _, attachment := range AttachmentsOf(profile) {
		volumes = append(volumes, attachment.Text("volumeUri"))
	}
	return volumes
}

func IsBlade(server core.Object) bool { return server.Has("locationUri") }

// IsRackType goes by a form factor such as 2U in old releases, which name no platform.
func IsRackType(hardwareType core.Object) bool {
	if hardwareType.Has("platform") {
		return hardwareType.Text("platform") == "RackServer"
	}
	return strings.HasSuffix(hardwareType.Text("formFactor"), "U")
}

// IsRunning is false for a server in an unknown state, so a dead one blocks no move.
func IsRunning(server core.Object) bool {
	return slices.Contains([]string{"On", "PoweringOn", "PoweringOff", "Resetting"}, server.Text("powerState"))
}

func HasILOAddress(server core.Object) bool {
	return slices.ContainsFunc(server.Child("mpHostInfo").Objects("mpIpAddresses"), func(address core.Object) bool {
		return address.Has("address") && !strings.HasPrefix(address.Text("type"), "LinkLocal")
	})
}

func ILOSettingsOf(doc core.Object) []core.Object {
	return doc.Child("managementProcessor").Objects("mpSettings")
}

func ConnectionsOf(doc core.Object) []core.Object {
	return doc.Child("connectionSettings").Objects("connections")
}

func ControllersOf(doc core.Object) []core.Object {
	return doc.Child("localStorage").Objects("controllers")
}

func IsOnJBOD(logicalDrive core.Object) bool { return logicalDrive.Has("sasLogicalJBODId") }

func JBODsOf(doc core.Object) []core.Object {
	return doc.Child("localStorage").Objects("sasLogicalJBODs")
}

func AttachmentsOf(doc core.Object) []core.Object {
	return doc.Child("sanStorage").Objects("volumeAttachments")
}

func NetworksOf(set core.Object) (networks []string) {
	for _, key := range NetworkLists {
		networks = append(networks, set.Texts(key)...)
	}
	return networks
}
