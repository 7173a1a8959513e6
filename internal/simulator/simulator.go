// Package simulator is a stateful HPE OneView appliance that speaks the REST API.
//
// It refuses what an appliance is known to refuse. Where no public source says
// what an appliance does, a field of [Switches] chooses. Writes start tasks,
// whose effect lands when they end. All state belongs to one [Simulator], which
// is safe for concurrent use.
//
// This package joins the core and the families below it. What tests may use of
// each is in the file of its name.
package simulator

import (
	"cmp"

	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/appliance"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/devices"
	"terraform-provider-oneview/internal/simulator/fabric"
	"terraform-provider-oneview/internal/simulator/firmware"
	"terraform-provider-oneview/internal/simulator/hardware"
	"terraform-provider-oneview/internal/simulator/hypervisor"
	"terraform-provider-oneview/internal/simulator/ilo"
	"terraform-provider-oneview/internal/simulator/networks"
	"terraform-provider-oneview/internal/simulator/profiles"
	"terraform-provider-oneview/internal/simulator/san"
	"terraform-provider-oneview/internal/simulator/storage"
)

// Simulator is one appliance. It is an [net/http.Handler].
type Simulator struct {
	core       *core.Engine
	activity   *activity.Family
	devices    *devices.Family
	hardware   *hardware.Family
	storage    *storage.Family
	san        *san.Family
	fabric     *fabric.Family
	networks   *networks.Family
	firmware   *firmware.Family
	profiles   *profiles.Family
	appliance  *appliance.Family
	hypervisor *hypervisor.Family
	ilo        *ilo.Family
}

// New returns an appliance that holds the inventory and nothing else.
func New(options Options) *Simulator {
	options.Frames = cmp.Or(options.Frames, DefaultFrames)
	options.RackServers = cmp.Or(options.RackServers, DefaultRackServers)
	options.APIVersion = cmp.Or(options.APIVersion, DefaultAPIVersion)

	// A family is given the earlier ones that it uses.
	s := &Simulator{core: core.New(options)}
	s.activity = activity.New(s.core)
	s.devices = devices.New(s.core)
	s.hardware = hardware.New(s.core, s.activity, s.devices)
	s.storage = storage.New(s.core, s.activity, s.hardware)
	s.san = san.New(s.core, s.devices)
	s.fabric = fabric.New(s.core, s.activity, s.hardware, s.storage)
	s.networks = networks.New(s.core, s.activity, s.fabric)
	s.firmware = firmware.New(s.core, s.activity)
	s.profiles = profiles.New(s.core, s.activity, s.hardware, s.storage, s.san, s.fabric, s.firmware)
	s.appliance = appliance.New(s.core, s.devices)
	s.hypervisor = hypervisor.New(s.core, s.devices, s.appliance)
	s.ilo = ilo.New(s.core, s.activity)
	s.serveIndex()

	if !options.Empty {
		s.hardware.AddInventory()
		s.storage.AddInventory()
		s.san.AddInventory()
		s.fabric.AddInventory()
		s.networks.AddInventory()
		s.firmware.AddInventory()
		s.profiles.AddInventory()
		s.appliance.AddInventory()
	}
	return s
}
