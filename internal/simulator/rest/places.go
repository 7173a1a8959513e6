package rest

// Where hardware stands.
const (
	RacksPath       = "/rest/racks"
	DataCentersPath = "/rest/datacenters"
)

// The pools of virtual identifiers. The ranges of each are below it, at /ranges.
const (
	IDPoolsPath    = "/rest/id-pools"
	MACPoolPath    = IDPoolsPath + "/vmac"
	WWNPoolPath    = IDPoolsPath + "/vwwn"
	SerialPoolPath = IDPoolsPath + "/vsn"
)
