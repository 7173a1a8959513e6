package simulator

import "terraform-provider-oneview/internal/simulator/rest"

// The paths of racks, rooms and virtual identifiers.
const (
	RacksPath        = rest.RacksPath
	DataCentersPath  = rest.DataCentersPath
	IDPoolsPath      = rest.IDPoolsPath
	MACPoolPath      = rest.MACPoolPath
	WWNPoolPath      = rest.WWNPoolPath
	SerialPoolPath   = rest.SerialPoolPath
	MACRangesPath    = MACPoolPath + "/ranges"
	WWNRangesPath    = WWNPoolPath + "/ranges"
	SerialRangesPath = SerialPoolPath + "/ranges"
)
