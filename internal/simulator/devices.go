package simulator

import (
	"terraform-provider-oneview/internal/simulator/devices"
)

// These are described in package devices.
const (
	ClaimedAddress = devices.ClaimedAddress
	SilentAddress  = devices.SilentAddress
)

// SetDevicePassword is [devices.Family.SetDevicePassword].
func (s *Simulator) SetDevicePassword(address, password string) {
	s.devices.SetDevicePassword(address, password)
}

// NameDevice is [devices.Family.NameDevice].
func (s *Simulator) NameDevice(address, name string) { s.devices.NameDevice(address, name) }

// MoveDevice is [devices.Family.MoveDevice].
func (s *Simulator) MoveDevice(from, to string) { s.devices.MoveDevice(from, to) }
