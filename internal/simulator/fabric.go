package simulator

import (
	"terraform-provider-oneview/internal/simulator/fabric"
)

// These are described in package fabric.
const (
	EnclosureGroupName    = fabric.EnclosureGroupName
	TaskUpdateFromGroup   = fabric.TaskUpdateFromGroup
	InterconnectTypeName  = fabric.InterconnectTypeName
	LinkModuleTypeName    = fabric.LinkModuleTypeName
	FCModuleTypeName      = fabric.FCModuleTypeName
	InterconnectGroupName = fabric.InterconnectGroupName
	SpareFrameName        = fabric.SpareFrameName
)

// These are described in package fabric.
var (
	SwitchTypeNames = fabric.SwitchTypeNames
)

// LogicalInterconnectName is [fabric.LogicalInterconnectName].
func LogicalInterconnectName(frame int) string { return fabric.LogicalInterconnectName(frame) }
