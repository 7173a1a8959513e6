package simulator

import (
	"net/http"
	"slices"
	"strings"
)

// TaskRefresh is the name of the task that refreshes hardware.
const TaskRefresh = "Refresh"

// bootDevices are spelt as a server reads. A request may use any letter case.
var bootDevices = []string{"Normal", "Cdrom", "Usb", "Hdd", "Network"}

func (s *Simulator) serveHardwareControls() {
	s.handle(http.MethodPatch, HardwarePath+"/{id}", s.patchServer)
	s.handle(http.MethodPut, HardwarePath+"/{id}/refreshState", s.refreshServer)
	s.handle(http.MethodGet, HardwarePath+"/{id}/iloSsoUrl", signOn("iloSsoUrl", "https://", "/sso?token="))
	s.handle(http.MethodGet, HardwarePath+"/{id}/remoteConsoleUrl", signOn("remoteConsoleUrl", "hplocons://addr=", "&sessionkey="))
}

// onlyOperation reads a PATCH of hardware, which takes one operation at a time.
func (s *Simulator) onlyOperation(c *call) (object, error) {
	operations, err := s.beginPatch(c)
	if err != nil {
		return nil, err
	}
	if len(operations) > 1 {
		return nil, invalid("INVALID_PATCH", "The request must have one operation.")
	}
	return operations[0], nil
}

func (s *Simulator) patchServer(c *call) (reply, error) {
	operation, err := s.onlyOperation(c)
	if err != nil {
		return reply{}, err
	}
	action, value := operation.text("op")+" "+operation.text("path"), operation.text("value")
	device := slices.IndexFunc(bootDevices, func(device string) bool { return strings.EqualFold(device, value) })
	work, needsILO := job{name: TaskUpdate, resource: c.doc}, true
	var values object
	switch {
	case action == "replace /powerState":
		return s.startPower(c, operation.child("value"))
	case action == "replace /uidState" && (value == "On" || value == "Off"):
		values = object{"uidState": value}
	case action == "replace /maintenanceMode" && (value == "true" || value == "false"):
		values, needsILO = object{"maintenanceMode": value == "true"}, false
	case action == "replace /oneTimeBoot" && device >= 0:
		values = object{"oneTimeBoot": bootDevices[device]}
	case action == "replace /mpState" && value == "Reset":
		values, work.name = object{"mpState": "OK"}, TaskReset
	default:
		return reply{}, unsupportedPatch(operation)
	}
	work.apply = func() error {
		if needsILO && (c.doc.text("powerState") == "Unknown" || !hasILOAddress(c.doc)) {
			return unreachable(c.doc)
		}
		s.change(c.uri, values)
		return nil
	}
	return s.start(c, work)
}

func (s *Simulator) refreshServer(c *call) (reply, error) {
	request, err := s.decodeRefresh(c, credentialFields)
	if err != nil {
		return reply{}, err
	}
	isIt := func(host string) bool { return s.serverAt(host).uri() == c.uri }
	return s.startRefresh(c, request, isIt, func(host string) { s.setILOAddress(c.doc, s.resolve(host)) })
}

func (s *Simulator) setILOAddress(server object, address string) {
	id := inventoryID(server.uri())
	addresses := slices.DeleteFunc(server.child("mpHostInfo").objects("mpIpAddresses"), func(entry object) bool { return entry.text("type") != "LinkLocal" })
	if len(addresses) == 0 {
		addresses = []object{{"address": "fe80::" + id[:4] + ":" + id[4:8], "type": "LinkLocal"}}
	}
	server.ensure("mpHostInfo").set(object{"mpIpAddresses": append(addresses, object{"address": address, "type": "DHCP"})})
	s.change(server.uri(), nil)
}

// signOn answers with a link that holds a new token, between its two fixed parts and the address.
func signOn(key, beforeAddress, beforeToken string) handler {
	return func(c *call) (reply, error) {
		if !hasILOAddress(c.doc) {
			return reply{}, unreachable(c.doc)
		}
		addresses := c.doc.child("mpHostInfo").objects("mpIpAddresses")
		return replyOK(object{key: beforeAddress + addresses[len(addresses)-1].text("address") + beforeToken + strings.ReplaceAll(newMarker(), "-", "")})
	}
}
