package simulator

import (
	"terraform-provider-oneview/internal/simulator/hardware"
)

// These are described in package hardware.
const (
	C7000BladeTypeName  = hardware.C7000BladeTypeName
	DefaultFrames       = hardware.DefaultFrames
	DefaultRackServers  = hardware.DefaultRackServers
	BladesPerFrame      = hardware.BladesPerFrame
	BladeTypeName       = hardware.BladeTypeName
	LargeBladeTypeName  = hardware.LargeBladeTypeName
	RackTypeName        = hardware.RackTypeName
	BladeWithoutILOName = hardware.BladeWithoutILOName
	Gen11RackTypeName   = hardware.Gen11RackTypeName
	Gen11BladeTypeName  = hardware.Gen11BladeTypeName
	Gen11Frame          = hardware.Gen11Frame
	Gen11Servers        = hardware.Gen11Servers
	RackManagerName     = hardware.RackManagerName
	RackManagerAddress  = hardware.RackManagerAddress
)

// FrameName is [hardware.FrameName].
func FrameName(frame int) string { return hardware.FrameName(frame) }

// BladeName is [hardware.BladeName].
func BladeName(frame, bay int) string { return hardware.BladeName(frame, bay) }

// RackServerName is [hardware.RackServerName].
func RackServerName(n int) string { return hardware.RackServerName(n) }

// Gen11RackServerName is [hardware.Gen11RackServerName].
func Gen11RackServerName(n int) string { return hardware.Gen11RackServerName(n) }

// BladeILOAddress is [hardware.BladeILOAddress].
func BladeILOAddress(frame, bay int) string { return hardware.BladeILOAddress(frame, bay) }

// IgnoreShutdown is [hardware.Family.IgnoreShutdown].
func (s *Simulator) IgnoreShutdown(serverURI string, ignore bool) {
	s.hardware.IgnoreShutdown(serverURI, ignore)
}
