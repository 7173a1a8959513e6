package simulator

import (
	"terraform-provider-oneview/internal/simulator/storage"
)

// These are described in package storage.
type (
	DriveStock = storage.DriveStock
)

// These are described in package storage.
const (
	SASInterconnectTypeName         = storage.SASInterconnectTypeName
	SASLogicalInterconnectGroupName = storage.SASLogicalInterconnectGroupName
	DriveBays                       = storage.DriveBays
)

// LogicalDriveKey is [storage.LogicalDriveKey].
func LogicalDriveKey(serverURI, deviceSlot, name string) string {
	return storage.LogicalDriveKey(serverURI, deviceSlot, name)
}

// AddOldLogicalDrives is [storage.Family.AddOldLogicalDrives].
func (s *Simulator) AddOldLogicalDrives(serverURI, deviceSlot string, names ...string) {
	s.storage.AddOldLogicalDrives(serverURI, deviceSlot, names...)
}

// Drives is [storage.Drives].
func Drives() []DriveStock { return storage.Drives() }

// DriveEnclosureName is [storage.DriveEnclosureName].
func DriveEnclosureName(frame int) string { return storage.DriveEnclosureName(frame) }

// SASLogicalInterconnectName is [storage.SASLogicalInterconnectName].
func SASLogicalInterconnectName(frame int) string { return storage.SASLogicalInterconnectName(frame) }
