package acctest

import (
	"fmt"
	"strings"

	"terraform-provider-oneview/internal/simulator"
)

// Ethernet makes a tagged network, and returns its URI.
func (e *Env) Ethernet(name string, vlan int) string {
	e.t.Helper()
	return e.Create(simulator.EthernetNetworksPath,
		`{"name": %q, "vlanId": %d, "ethernetNetworkType": "Tagged", "purpose": "General", "smartLink": true, "privateNetwork": false}`, name, vlan)
}

// EthernetAt makes a network at a URI of the test's choice.
func (e *Env) EthernetAt(uri, name string) {
	e.t.Helper()
	if e.tenant == nil {
		e.Load(uri, simulator.Document{"name": name})
		return
	}
	e.tenant.ShowAt(e.Ethernet(name, 10), uri)
}

// Load puts into the simulator a document that no request could make.
func (e *Env) Load(uri string, doc simulator.Document) {
	e.t.Helper()
	if _, err := e.Sim.Load(map[string]simulator.Document{uri: doc}); err != nil {
		e.t.Fatalf("loading %s: %v", uri, err)
	}
}

// FibreChannel makes a Fibre Channel network, and returns its URI.
func (e *Env) FibreChannel(name string) string {
	e.t.Helper()
	return e.Create(simulator.FCNetworksPath, `{"name": %q, "fabricType": "FabricAttach", "linkStabilityTime": 30, "autoLoginRedistribution": true}`, name)
}

// Scope makes a scope, and returns its URI.
func (e *Env) Scope(name string) string {
	e.t.Helper()
	return e.Create(simulator.ScopesPath, `{"name": %q}`, name)
}

// Blade and Rack are the arguments of a template, or of an unassigned profile,
// for each kind of server.
var (
	Blade = fmt.Sprintf("\nserver_hardware_type = %q\nenclosure_group = %q\n", simulator.BladeTypeName, simulator.EnclosureGroupName)
	Rack  = fmt.Sprintf("\nserver_hardware_type = %q\n", simulator.RackTypeName)
)

// BootMirror is a controller block with a bootable RAID 1 named "boot".
const BootMirror = `
controller {
  device_slot = "Embedded"
  mode        = "Mixed"
  initialize  = true
  logical_drives {
    name                = "boot"
    raid_level          = "RAID1"
    num_physical_drives = 2
    bootable            = true
  }
}
`

// JBOD returns a sas_logical_jbod block of 3840 GB SSDs on Mezz 1. More holds
// further arguments.
func JBOD(id int, name string, drives int, more string) string {
	return fmt.Sprintf(`
sas_logical_jbod {
  id                 = %d
  name               = %q
  device_slot        = "Mezz 1"
  num_physical_drive = %d
  drive_min_size_gb  = 3840
  drive_max_size_gb  = 3840
  drive_technology   = "SasSsd"
  %s
}
`, id, name, drives, more)
}

// Block wraps the parts in a block.
func Block(name string, parts ...string) string {
	return "\n" + name + " {\n" + strings.Join(parts, "\n") + "\n}\n"
}
