package hardware

import (
	"net/http"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/devices"
	"terraform-provider-oneview/internal/simulator/rest"
	"terraform-provider-oneview/internal/simulator/view"
)

const hardwarePageSize = 32

// bootDevices are spelt as a server reads. A request may use any letter case.
var bootDevices = []string{"Normal", "Cdrom", "Usb", "Hdd", "Network"}

func (s *Family) serveHardwareControls() {
	s.Handle(http.MethodPatch, rest.HardwarePath+"/{id}", s.patchServer)
	s.Handle(http.MethodPut, rest.HardwarePath+"/{id}/refreshState", s.refreshServer)
	s.Handle(http.MethodGet, rest.HardwarePath+"/{id}/iloSsoUrl", webLink)
}

func (s *Family) patchServer(c *core.Call) (core.Reply, error) {
	operation, err := s.OnlyOperation(c)
	if err != nil {
		return core.Reply{}, err
	}
	action, value := operation.Text("op")+" "+operation.Text("path"), operation.Text("value")
	device := slices.IndexFunc(bootDevices, func(device string) bool { return strings.EqualFold(device, value) })
	work, needsILO := core.Job{Name: core.TaskUpdate, Resource: c.Doc}, true
	var values core.Object
	isOnOrOff := value == "On" || value == "Off"
	isBoolean := value == "true" || value == "false"
	switch {
	case action == "replace /powerState":
		return s.startPower(c, operation.Child("value"))
	case action == "replace /uidState" && isOnOrOff:
		values = core.Object{"uidState": value}
	case action == "replace /maintenanceMode" && isBoolean:
		values, needsILO = core.Object{"maintenanceMode": value == "true"}, false
	case action == "replace /oneTimeBoot" && device >= 0:
		values = core.Object{"oneTimeBoot": bootDevices[device]}
	case action == "replace /licensingIntent":
		values, needsILO = core.Object{"licensingIntent": value}, false
		work.Check = func() error { return checkUpgrade(c.Doc, value) }
	case action == "replace /mpState" && value == "Reset":
		values, work.Name = core.Object{"mpState": "OK"}, core.TaskReset
	default:
		return core.Reply{}, core.UnsupportedPatch(operation)
	}
	work.Apply = func() error {
		outOfReach := c.Doc.Text("powerState") == "Unknown" || !view.HasILOAddress(c.Doc)
		if needsILO && outOfReach {
			return Unreachable(c.Doc)
		}
		s.Change(c.URI, values)
		return nil
	}
	return s.Start(c, work)
}

// checkUpgrade takes every server to be licensed, which leaves one change.
func checkUpgrade(server core.Object, licence string) error {
	if server.Text("state") == "Monitored" || server.Text("licensingIntent") != "OneViewNoiLO" || licence != "OneView" {
		return core.Invalid("INVALID_LICENSING_INTENT", "The licence of %s cannot be changed to %q.",
			core.Mention(server), licence).Detail("A managed server can only be upgraded from OneViewNoiLO to OneView.")
	}
	return nil
}

func (s *Family) refreshServer(c *core.Call) (core.Reply, error) {
	request, err := s.devices.DecodeRefresh(c, devices.CredentialFields)
	if err != nil {
		return core.Reply{}, err
	}
	isIt := func(host string) bool { return s.serverAt(host).URI() == c.URI }
	return s.devices.StartRefresh(c, request, isIt, func(host string) { s.setILOAddress(c.Doc, s.devices.Resolve(host)) })
}

func (s *Family) setILOAddress(server core.Object, address string) {
	id := core.InventoryID(server.URI())
	addresses := slices.DeleteFunc(server.Child("mpHostInfo").Objects("mpIpAddresses"), func(entry core.Object) bool {
		return entry.Text("type") != "LinkLocal"
	})
	if len(addresses) == 0 {
		addresses = []core.Object{{"address": "fe80::" + id[:4] + ":" + id[4:8], "type": "LinkLocal"}}
	}
	server.Ensure("mpHostInfo").Set(core.Object{
		"mpIpAddresses": append(addresses, core.Object{"address": address, "type": "DHCP"}),
	})
	s.Change(server.URI(), nil)
}

// webLink holds a new token. Only a browser follows it.
func webLink(c *core.Call) (core.Reply, error) {
	if !view.HasILOAddress(c.Doc) {
		return core.Reply{}, Unreachable(c.Doc)
	}
	addresses := c.Doc.Child("mpHostInfo").Objects("mpIpAddresses")
	address := addresses[len(addresses)-1].Text("address")
	token := strings.ReplaceAll(activity.NewMarker(), "-", "")
	return core.ReplyOK(core.Object{"iloSsoUrl": "https://" + address + "/sso?token=" + token})
}
