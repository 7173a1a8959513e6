package simulator

import (
	"terraform-provider-oneview/internal/simulator/san"
)

// These are described in package san.
const (
	StorageSystemName      = san.StorageSystemName
	StoragePoolName        = san.StoragePoolName
	RootVolumeTemplateName = san.RootVolumeTemplateName
	SharedVolumeName       = san.SharedVolumeName
	SecondSharedVolumeName = san.SecondSharedVolumeName
	StorageSystemAddress   = san.StorageSystemAddress
	DiscoveredPoolName     = san.DiscoveredPoolName
	VolumeTemplateName     = san.VolumeTemplateName
	SANManagerName         = san.SANManagerName
	ManagedSANName         = san.ManagedSANName
	AlletraName            = san.AlletraName
	AlletraAddress         = san.AlletraAddress
	AlletraPoolName        = san.AlletraPoolName
)

// DeviceSecret is [san.Family.DeviceSecret].
func (s *Simulator) DeviceSecret(uri, field string) string { return s.san.DeviceSecret(uri, field) }

// ArrayName is [san.ArrayName].
func ArrayName(host string) string { return san.ArrayName(host) }
