package main

import (
	"path/filepath"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func TestSnapshotReachesRangesThroughTheirSubnet(t *testing.T) {
	env := acctest.New(t, smallEstate)
	subnet := env.Create(simulator.SubnetsPath, `{"networkId": "10.1.0.0", "subnetmask": "255.255.255.0"}`)
	env.Create(simulator.RangesPath, `{"name": "unlisted", "subnetUri": %q, "startStopFragments": [{"startAddress": "10.1.0.10", "endAddress": "10.1.0.19"}]}`, subnet)
	pointAt(t, env)
	file := filepath.Join(t.TempDir(), "estate.json")
	snapshotTo(t, file, 0)
	expectText(t, readFile(t, file), `"name": "unlisted"`)
}
