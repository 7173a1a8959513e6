package simulator

import (
	"terraform-provider-oneview/internal/simulator/firmware"
)

// These are described in package firmware.
const (
	FirmwareName           = firmware.FirmwareName
	FirmwareVersion        = firmware.FirmwareVersion
	FirmwareURI            = firmware.FirmwareURI
	InternalRepositoryName = firmware.InternalRepositoryName
	InternalRepositoryURI  = firmware.InternalRepositoryURI
	HotfixName             = firmware.HotfixName
	HotfixVersion          = firmware.HotfixVersion
	HotfixURI              = firmware.HotfixURI
)

// RepositoryLogin is [firmware.Family.RepositoryLogin].
func (s *Simulator) RepositoryLogin(uri string) (user, password string) {
	return s.firmware.RepositoryLogin(uri)
}

// FailFirmwareInstalls is [firmware.Family.FailInstalls].
func (s *Simulator) FailFirmwareInstalls(serverURI string, fail bool) {
	s.firmware.FailInstalls(serverURI, fail)
}
