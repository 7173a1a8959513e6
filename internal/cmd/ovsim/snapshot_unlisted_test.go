package main

import (
	"fmt"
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
	expectText(t, acctest.ReadFile(t, file), `"name": "unlisted"`)
}

func TestSnapshotHasSettingsLabelsAndActiveAlerts(t *testing.T) {
	env := acctest.New(t, simulator.Options{})
	network := env.Ethernet("front", 10)
	env.Resource("oneview_appliance_ssh_access").Converge("allow_ssh_access = false")
	env.Resource("oneview_label").Converge(fmt.Sprintf("resource_uri = %q", network) + acctest.Block("labels", `name = "gold"`))
	pointAt(t, env)
	file := filepath.Join(t.TempDir(), "estate.json")
	snapshotTo(t, file, 0)

	documents := env.JSON("%s", acctest.ReadFile(t, file)).Object("documents")
	env.Expect(documents, acctest.Want{
		simulator.SSHAccessPath + ".allowSshAccess":                      "false",
		simulator.LabelsPath + "/resources" + network + ".labels.0.name": "gold",
	})
	for _, alert := range env.List(simulator.AlertsPath) {
		if kept := documents[alert.String("uri")] != nil; kept != (alert.String("alertState") == "Active") {
			t.Errorf("an alert that is %s was kept: %t", alert.String("alertState"), kept)
		}
	}
}

func TestSnapshotHasTheSetUpWithoutTheLicenseKey(t *testing.T) {
	env := acctest.New(t, smallEstate)
	license := env.Create(simulator.LicensesPath, `{"key": "AAAA BBBB CCCC DDDD"}`)
	env.Create(simulator.ProxyPath, `{"server": "proxy", "port": 3128, "communicationProtocol": "HTTP"}`)
	pointAt(t, env)
	file := filepath.Join(t.TempDir(), "estate.json")
	snapshotTo(t, file, 0)
	env.Expect(env.JSON("%s", acctest.ReadFile(t, file)).Object("documents"), acctest.Want{
		simulator.ProxyPath + ".server": "proxy", license + ".licenseType": "Permanent", license + ".key": "null",
	})
}
