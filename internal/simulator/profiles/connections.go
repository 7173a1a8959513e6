package profiles

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/fabric"
	"terraform-provider-oneview/internal/simulator/hardware"
	"terraform-provider-oneview/internal/simulator/networks"
	"terraform-provider-oneview/internal/simulator/rest"
	"terraform-provider-oneview/internal/simulator/view"
)

const (
	maxConnectionName = 63
	virtualFunctions  = 64
)

var bladePorts = []string{"Mezz 3:1", "Mezz 3:2"}

func isFibreChannel(connection core.Object) bool {
	return connection.Text("functionType") == "FibreChannel"
}

func isBootable(connection core.Object) bool {
	return connection.Child("boot").Text("priority") != "NotBootable"
}

func (d *draft) prepareConnections() error {
	d.doc.Ensure("connectionSettings").Fill(core.Object{"connections": []any{}})
	connections := view.ConnectionsOf(d.doc)
	if err := assignIDs(connections, "connection"); err != nil {
		return err
	}
	name := core.Duplicate(connections, "name")
	if name != "" {
		return core.Invalid("DuplicateConnectionName", "Two connections have the name %q.", name)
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

func (d *draft) oldConnection(connection core.Object) core.Object {
	return core.Find(view.ConnectionsOf(d.old), "id", connection["id"])
}

// assignIDs gives the lowest free id to each item that has none.
func assignIDs(items []core.Object, what string) error {
	next := 1
	for _, item := range items {
		if item.Number("id") < 0 {
			return core.Invalid("InvalidId", "The id of a %s must be positive.", what)
		}
		if item.Number("id") == 0 {
			for core.Find(items, "id", next) != nil {
				next++
			}
			item.Set(core.Object{"id": next})
		}
	}
	id := core.Duplicate(items, "id")
	if id != "" {
		return core.Invalid("DuplicateId", "The %s id %s is given twice.", what, id)
	}
	return nil
}

func (d *draft) prepareConnection(old, connection core.Object) error {
	if !d.isTemplate() {
		if err := core.KeepFixed(old, connection, "functionType"); err != nil {
			return err
		}
	}
	connection.Fill(core.Object{
		"name": "", "functionType": "Ethernet", "networkUri": nil, "portId": "Auto", "requestedVFs": "Auto",
		"requestedMbps": strconv.Itoa(d.bandwidthOf(connection).Number("typicalBandwidth")),
		"lagName":       nil, "networkName": nil, "ipv4": nil, "isolatedTrunk": false, "managed": !d.isRack(),
	})
	boot := connection.Ensure("boot").Fill(core.Object{"priority": "NotBootable"})
	if isFibreChannel(connection) {
		connection["requestedVFs"] = nil
	}
	if connection.Text("functionType") == "Ethernet" && isBootable(connection) {
		boot.Fill(core.Object{"ethernetBootType": "PXE"})
	}
	err := d.checkConnection(connection)
	if err != nil || d.isTemplate() {
		return err
	}
	if d.moves() || old.Text("networkUri") != connection.Text("networkUri") {
		if err := d.fabric.CheckCarried(d.server, d.Linked(connection, "networkUri")); err != nil {
			return err
		}
	}
	d.deploy(connection)
	return d.assignAddresses(old, connection)
}

func (d *draft) bandwidthOf(connection core.Object) core.Object {
	bandwidth := d.Linked(d.Linked(connection, "networkUri"), "connectionTemplateUri").Child("bandwidth")
	if bandwidth != nil {
		return bandwidth
	}
	return networks.DefaultBandwidth()
}

func (d *draft) checkConnection(connection core.Object) error {
	id, network, mbps := connection.Number("id"), d.Linked(connection, "networkUri"), connection.Text("requestedMbps")
	carriesFC := slices.Contains([]string{rest.FCNetworksPath, rest.FCoENetworksPath}, core.CollectionOf(network.URI()))
	_, mbpsErr := strconv.ParseUint(mbps, 10, 32)
	switch {
	case utf8.RuneCountInString(connection.Name()) > maxConnectionName:
		return core.Invalid("InvalidConnectionName", "The name of connection %d is longer than %d characters.", id,
			maxConnectionName)
	case network != nil && carriesFC != isFibreChannel(connection):
		return core.Invalid("InvalidNetworkForFunctionType", "Connection %d has the functionType %s, which cannot use %s.",
			id, connection.Text("functionType"), core.Mention(network))
	case mbpsErr != nil && mbps != "Auto":
		return core.Invalid("InvalidRequestedMbps", "The requestedMbps of connection %d must be a number or Auto.", id)
	case d.Switches.BootNeedsManageBoot && isBootable(connection) && !d.doc.Child("boot").Flag("manageBoot"):
		return core.Invalid("BootableConnectionNeedsManageBoot",
			"Connection %d cannot be bootable while manageBoot is false.", id)
	}
	return nil
}

// deploy fills in the read-only fields.
func (d *draft) deploy(connection core.Object) {
	bandwidth := d.bandwidthOf(connection)
	allocated, err := strconv.Atoi(connection.Text("requestedMbps"))
	if err != nil {
		allocated = bandwidth.Number("typicalBandwidth")
	}
	connection.Set(core.Object{
		"allocatedMbps": allocated, "maximumMbps": bandwidth["maximumBandwidth"], "allocatedVFs": nil,
		"state": "Reserved", "status": "Disabled", "interconnectUri": nil, "interconnectPort": 0,
		"privateVlanPortType": "None",
	})
	if d.server != nil {
		connection.Set(core.Object{"state": "Deployed", "status": "OK"})
	}
	if functions, err := strconv.Atoi(connection.Text("requestedVFs")); err == nil {
		connection.Set(core.Object{"allocatedVFs": functions})
	} else if connection.Has("requestedVFs") {
		connection.Set(core.Object{"allocatedVFs": virtualFunctions})
	}
}

func (d *draft) assignAddresses(old, connection core.Object) error {
	connection.Set(core.Object{
		"mac":  core.OrNull(strings.ToUpper(connection.Text("mac"))),
		"wwnn": core.OrNull(strings.ToLower(connection.Text("wwnn"))),
		"wwpn": core.OrNull(strings.ToLower(connection.Text("wwpn"))),
	})
	if old != nil {
		return core.KeepFixed(old, connection, "macType", "wwpnType", "mac", "wwnn", "wwpn")
	}
	connection.Fill(core.Object{"macType": d.doc["macType"], "wwpnType": d.doc["wwnType"]})
	n := d.nextIdentifier()
	suffix := fmt.Sprintf("%02x:%02x:%02x", n>>16&0xff, n>>8&0xff, n&0xff)
	macType := connection.Text("macType")
	switch {
	case macType == "UserDefined":
	case macType != d.doc.Text("macType"):
		return core.Invalid("MacTypeDiffGlobalMacType",
			"The macType of a connection must be UserDefined or that of the profile, %s.", d.doc.Text("macType"))
	case macType == "Virtual":
		connection["mac"] = "9A:5E:A0:" + strings.ToUpper(suffix)
		if err := d.draw(macPool, connection, "mac"); err != nil {
			return err
		}
	default:
		connection["mac"] = nil
	}
	wwpnType := connection.Text("wwpnType")
	switch {
	case wwpnType == "UserDefined":
	case wwpnType == "Virtual" && isFibreChannel(connection):
		connection.Set(core.Object{"wwpn": "10:00:9a:5e:b0:" + suffix, "wwnn": "10:00:9a:5e:b1:" + suffix})
		return d.draw(wwnPool, connection, "wwpn", "wwnn")
	default:
		connection.Set(core.Object{"wwpn": nil, "wwnn": nil})
	}
	return nil
}

// assignPorts resolves every portId to a function of the blade's adapter.
// Named functions go first, so that Auto never takes one of them.
func (d *draft) assignPorts(connections []core.Object) error {
	taken := map[string]bool{}
	var unresolved []core.Object
	for _, connection := range connections {
		port := connection.Text("portId")
		switch {
		case port == "None":
		case !taken[port] && slices.Contains(d.learned(hardware.FeatureWholePort), port):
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
	unresolved = slices.DeleteFunc(unresolved, func(connection core.Object) bool {
		had := d.oldConnection(connection).Text("portId")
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
func (d *draft) functionsFor(connection core.Object) []string {
	letters := "abcdefgh"
	if connection.Text("functionType") != "Ethernet" {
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

func takePort(connection core.Object, functions []string, taken map[string]bool) bool {
	wanted := strings.TrimPrefix(connection.Text("portId"), "Auto")
	for _, function := range functions {
		if !taken[function] && strings.HasPrefix(function, wanted) {
			taken[function] = true
			connection["portId"] = function
			return true
		}
	}
	return false
}

func (d *draft) noPort(connection core.Object) error {
	return core.Invalid("InvalidConnectionPort", "The port %q of connection %d does not exist or is not free.",
		connection.Text("portId"), connection.Number("id")).
		Detail("The ports are %s, each with the functions a to h.", strings.Join(d.ports(), " and "))
}

func (d *draft) connectInterconnects(connections []core.Object) {
	for _, connection := range connections {
		old := d.oldConnection(connection)
		if d.keeps(PlacementKeys...) && old.Text("portId") == connection.Text("portId") {
			connection.Set(old.Pick("interconnectUri", "interconnectPort"))
		} else if port, _, onPort := strings.Cut(connection.Text("portId"), "-"); onPort && d.server != nil {
			connection.Set(core.Object{
				"interconnectUri": hardware.ModuleURI(rest.InterconnectsPath, d.server.Text("locationUri"),
					fabric.EthernetBays[max(slices.Index(bladePorts, port), 0)]),
				"interconnectPort": d.server["position"],
			})
		}
	}
}

// ports are those of the blade that have functions.
func (d *draft) ports() []string {
	if len(d.hardwareType.Objects("adapters")) > 0 && len(d.learned(hardware.FeaturePort)) > 0 {
		return d.learned(hardware.FeaturePort)
	}
	return core.Union(bladePorts, d.learned(hardware.FeaturePort))
}
