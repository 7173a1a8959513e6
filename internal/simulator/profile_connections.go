package simulator

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	maxConnectionName = 63
	virtualFunctions  = 64
)

var bladePorts = []string{"Mezz 3:1", "Mezz 3:2"}

func connectionsOf(doc object) []object {
	return doc.child("connectionSettings").objects("connections")
}

func isFibreChannel(connection object) bool { return connection.text("functionType") == "FibreChannel" }

func isBootable(connection object) bool {
	return connection.child("boot").text("priority") != "NotBootable"
}

func (d *draft) prepareConnections() error {
	d.doc.ensure("connectionSettings").fill(object{"connections": []any{}})
	connections := connectionsOf(d.doc)
	if err := assignIDs(connections, "connection"); err != nil {
		return err
	}
	if name := duplicate(connections, "name"); name != "" {
		return invalid("DuplicateConnectionName", "Two connections have the name %q.", name)
	}
	for _, connection := range connections {
		if err := d.prepareConnection(d.oldConnection(connection), connection); err != nil {
			return err
		}
	}
	if d.isRack() {
		return nil
	}
	return d.assignPorts(connections)
}

func (d *draft) oldConnection(connection object) object {
	return find(connectionsOf(d.old), "id", connection["id"])
}

// assignIDs gives the lowest free id to each item that has none.
func assignIDs(items []object, what string) error {
	next := 1
	for _, item := range items {
		if item.number("id") < 0 {
			return invalid("InvalidId", "The id of a %s must be positive.", what)
		}
		if item.number("id") == 0 {
			for find(items, "id", next) != nil {
				next++
			}
			item.set(object{"id": next})
		}
	}
	if id := duplicate(items, "id"); id != "" {
		return invalid("DuplicateId", "The %s id %s is given twice.", what, id)
	}
	return nil
}

func (d *draft) prepareConnection(old, connection object) error {
	if !d.isTemplate() {
		if err := keepFixed(old, connection, "functionType"); err != nil {
			return err
		}
	}
	connection.fill(object{
		"name": "", "functionType": "Ethernet", "networkUri": nil, "portId": "Auto", "requestedVFs": "Auto",
		"requestedMbps": strconv.Itoa(d.bandwidthOf(connection).number("typicalBandwidth")),
		"lagName":       nil, "networkName": nil, "ipv4": nil, "isolatedTrunk": false, "managed": !d.isRack(),
	})
	boot := connection.ensure("boot").fill(object{"priority": "NotBootable"})
	if isFibreChannel(connection) {
		connection["requestedVFs"] = nil
	}
	if connection.text("functionType") == "Ethernet" && isBootable(connection) {
		boot.fill(object{"ethernetBootType": "PXE"})
	}
	if err := d.checkConnection(connection); err != nil || d.isTemplate() {
		return err
	}
	if d.moves() || old.text("networkUri") != connection.text("networkUri") {
		if err := d.checkCarried(d.server, d.linked(connection, "networkUri")); err != nil {
			return err
		}
	}
	d.deploy(connection)
	return d.assignAddresses(old, connection)
}

func (d *draft) bandwidthOf(connection object) object {
	if bandwidth := d.linked(d.linked(connection, "networkUri"), "connectionTemplateUri").child("bandwidth"); bandwidth != nil {
		return bandwidth
	}
	return defaultBandwidth()
}

func (d *draft) checkConnection(connection object) error {
	id, network, mbps := connection.number("id"), d.linked(connection, "networkUri"), connection.text("requestedMbps")
	carriesFC := slices.Contains([]string{FCNetworksPath, FCoENetworksPath}, collectionOf(network.uri()))
	_, mbpsErr := strconv.ParseUint(mbps, 10, 32)
	switch {
	case utf8.RuneCountInString(connection.name()) > maxConnectionName:
		return invalid("InvalidConnectionName", "The name of connection %d is longer than %d characters.", id, maxConnectionName)
	case network != nil && carriesFC != isFibreChannel(connection):
		return invalid("InvalidNetworkForFunctionType", "Connection %d has the functionType %s, which cannot use %s.",
			id, connection.text("functionType"), mention(network))
	case mbpsErr != nil && mbps != "Auto":
		return invalid("InvalidRequestedMbps", "The requestedMbps of connection %d must be a number or Auto.", id)
	case d.switches.BootNeedsManageBoot && isBootable(connection) && !d.doc.child("boot").flag("manageBoot"):
		return invalid("BootableConnectionNeedsManageBoot", "Connection %d cannot be bootable while manageBoot is false.", id)
	}
	return nil
}

// deploy fills in the read-only fields.
func (d *draft) deploy(connection object) {
	bandwidth := d.bandwidthOf(connection)
	allocated, err := strconv.Atoi(connection.text("requestedMbps"))
	if err != nil {
		allocated = bandwidth.number("typicalBandwidth")
	}
	connection.set(object{
		"allocatedMbps": allocated, "maximumMbps": bandwidth["maximumBandwidth"], "allocatedVFs": nil,
		"state": "Reserved", "status": "Disabled", "interconnectUri": nil, "interconnectPort": 0, "privateVlanPortType": "None",
	})
	if d.server != nil {
		connection.set(object{"state": "Deployed", "status": "OK"})
	}
	if functions, err := strconv.Atoi(connection.text("requestedVFs")); err == nil {
		connection.set(object{"allocatedVFs": functions})
	} else if connection.has("requestedVFs") {
		connection.set(object{"allocatedVFs": virtualFunctions})
	}
}

func (d *draft) assignAddresses(old, connection object) error {
	connection.set(object{
		"mac":  orNull(strings.ToUpper(connection.text("mac"))),
		"wwnn": orNull(strings.ToLower(connection.text("wwnn"))),
		"wwpn": orNull(strings.ToLower(connection.text("wwpn"))),
	})
	if old != nil {
		return keepFixed(old, connection, "macType", "wwpnType", "mac", "wwnn", "wwpn")
	}
	connection.fill(object{"macType": d.doc["macType"], "wwpnType": d.doc["wwnType"]})
	n := d.nextIdentifier()
	suffix := fmt.Sprintf("%02x:%02x:%02x", n>>16&0xff, n>>8&0xff, n&0xff)
	switch macType := connection.text("macType"); {
	case macType == "UserDefined":
	case macType != d.doc.text("macType"):
		return invalid("MacTypeDiffGlobalMacType", "The macType of a connection must be UserDefined or that of the profile, %s.", d.doc.text("macType"))
	case macType == "Virtual":
		connection["mac"] = "9A:5E:A0:" + strings.ToUpper(suffix)
	default:
		connection["mac"] = nil
	}
	switch wwpnType := connection.text("wwpnType"); {
	case wwpnType == "UserDefined":
	case wwpnType == "Virtual" && isFibreChannel(connection):
		connection.set(object{"wwpn": "10:00:9a:5e:b0:" + suffix, "wwnn": "10:00:9a:5e:b1:" + suffix})
	default:
		connection.set(object{"wwpn": nil, "wwnn": nil})
	}
	return nil
}

// assignPorts resolves every portId to a function of the blade's adapter.
// Named functions go first, so that Auto never takes one of them.
func (d *draft) assignPorts(connections []object) error {
	taken := map[string]bool{}
	var unresolved []object
	for _, connection := range connections {
		port := connection.text("portId")
		switch {
		case port == "None":
		case !taken[port] && slices.Contains(d.learned(traitWholePort), port):
			taken[port] = true
		case port == "Auto" || slices.Contains(d.ports(), port):
			unresolved = append(unresolved, connection)
		case taken[port] || !slices.Contains(d.functionsFor(connection), port):
			return d.noPort(connection)
		default:
			taken[port] = true
		}
	}
	// A connection keeps the function that it had, where it can.
	unresolved = slices.DeleteFunc(unresolved, func(connection object) bool {
		had := d.oldConnection(connection).text("portId")
		return slices.Contains(d.functionsFor(connection), had) && takePort(connection, []string{had}, taken)
	})
	for _, connection := range unresolved {
		if !takePort(connection, d.functionsFor(connection), taken) {
			return d.noPort(connection)
		}
	}
	d.connectInterconnects(connections)
	return nil
}

// functionsFor lists the adapter's functions, best first. Storage prefers the b function.
func (d *draft) functionsFor(connection object) []string {
	letters := "abcdefgh"
	if connection.text("functionType") != "Ethernet" {
		letters = "bacdefgh"
	}
	var functions []string
	for _, letter := range letters {
		for _, port := range d.ports() {
			functions = append(functions, port+"-"+string(letter))
		}
	}
	return functions
}

func takePort(connection object, functions []string, taken map[string]bool) bool {
	wanted := strings.TrimPrefix(connection.text("portId"), "Auto")
	for _, function := range functions {
		if !taken[function] && strings.HasPrefix(function, wanted) {
			taken[function] = true
			connection["portId"] = function
			return true
		}
	}
	return false
}

func (d *draft) noPort(connection object) error {
	return invalid("InvalidConnectionPort", "The port %q of connection %d does not exist or is not free.", connection.text("portId"), connection.number("id")).
		detail("The ports are %s, each with the functions a to h.", strings.Join(d.ports(), " and "))
}

func (d *draft) connectInterconnects(connections []object) {
	for _, connection := range connections {
		if old := d.oldConnection(connection); d.keeps(placementKeys...) && old.text("portId") == connection.text("portId") {
			connection.set(old.pick("interconnectUri", "interconnectPort"))
		} else if port, _, onPort := strings.Cut(connection.text("portId"), "-"); onPort && d.server != nil {
			connection.set(object{
				"interconnectUri":  moduleURI(InterconnectsPath, d.server.text("locationUri"), ethernetBays[max(slices.Index(bladePorts, port), 0)]),
				"interconnectPort": d.server["position"],
			})
		}
	}
}
