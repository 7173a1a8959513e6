package provider_test

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func frameExample(t *testing.T, env *acctest.Env) *acctest.CLI {
	cli := env.CLI(t, "")
	files, err := os.ReadDir(filepath.Join(examplesDirectory, "frame"))
	if err != nil {
		t.Fatal(err)
	}
	cli.Write("versions.tf", "")
	for _, file := range files {
		if filepath.Ext(file.Name()) == ".tf" {
			cli.Write("frame-"+file.Name(), readExample(t, "frame", file.Name()))
		}
	}
	return cli
}

func TestExampleInstallsThreeHostsSideBySide(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	cli, servers := frameExample(t, env), []string{"Frame4, bay 1", "Frame4, bay 2", "Frame4, bay 3"}
	// No host answers until all have booted, so installs that took turns would never end.
	ready := "ready_address = " + strconv.Quote(env.AddressAfterInstall(servers...))
	hosts := regexp.MustCompile(`ready_address = ".*"`).ReplaceAllString(readExample(t, "frame", "install.tfvars"), ready)
	cli.Write("terraform.tfvars", hosts)
	expectConverges(env, cli)

	booted := map[string]string{}
	for _, boot := range env.Sim.Activity().ImageBoots {
		booted[boot.Server] += path.Base(boot.Image)
		if left := env.Sim.ILOMedia(boot.ServerURI); left.Image != "" || left.BootOnce != "" {
			t.Errorf("the iLO of %s has %+v", boot.Server, left)
		}
	}
	want := map[string]string{servers[0]: "db-01.iso", servers[1]: "db-02.iso", servers[2]: "db-03.iso"}
	if !maps.Equal(booted, want) || env.Sim.OpenILOSessions() > 0 {
		t.Errorf("the boots were %v, and %d sessions are open", booted, env.Sim.OpenILOSessions())
	}
}

func TestAccExampleBuildsAFrame(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	cli := frameExample(t, env)
	atStart := map[string][]string{}
	for _, collection := range []string{
		simulator.SubnetsPath, simulator.EthernetNetworksPath, simulator.InterconnectGroupsPath, simulator.SASLogicalInterconnectGroupsPath, simulator.EnclosureGroupsPath,
		simulator.LogicalEnclosuresPath, simulator.LogicalInterconnectsPath, simulator.UplinkSetsPath, simulator.ProfilesPath, simulator.JBODsPath,
	} {
		atStart[collection] = env.Names(collection)
	}

	expectConverges(env, cli)
	for _, bay := range []string{"Frame4, bay 1", "Frame4, bay 2"} {
		server := env.Doc(simulator.HardwarePath, bay)
		env.Expect(server, acctest.Want{"powerState": "On"})
		env.Expect(env.Get(server.String("serverProfileUri")), acctest.Want{"localStorage.sasLogicalJBODs.0.numPhysicalDrives": "4"})
	}
	env.Expect(env.Doc(simulator.UplinkSetsPath, "core"), acctest.Want{"networkUris.#": "2", "portConfigInfos.#": "2"})

	markers, powerEvents := env.Sim.DataMarkers(), len(env.Sim.PowerEvents())
	for _, step := range []struct {
		vlans   string
		count   int
		deletes bool
	}{{"{app=120, db=130, web=140}", 3, false}, {"{app=120, web=140}", 2, true}} {
		said := cli.Apply("-var=vlans=" + step.vlans)
		// Terraform deletes a network before it takes it out of its set.
		if step.deletes {
			env.ExpectError(said, "would cut servers off", "db-01", "ONEVIEW_OV_ALLOW_DESTROY='db'")
			env.WithConsent(func() { said = cli.Apply("-var=vlans=" + step.vlans) })
		}
		env.ExpectSuccess(said)
		cli.ExpectNoChanges("-var=vlans=" + step.vlans)
		for _, holder := range []struct{ collection, name string }{{simulator.UplinkSetsPath, "core"}, {simulator.NetworkSetsPath, "tenants"}} {
			carried := env.Doc(holder.collection, holder.name).Strings("networkUris")
			if len(carried) != step.count || !slices.Contains(carried, env.URI(simulator.EthernetNetworksPath, "web")) {
				t.Errorf("with %s, %s has %q", step.vlans, holder.name, carried)
			}
		}
	}
	if !maps.Equal(markers, env.Sim.DataMarkers()) || len(env.Sim.PowerEvents()) != powerEvents {
		t.Errorf("changing the VLANs touched the servers: %v", env.Sim.PowerEvents())
	}

	cli.DestroyWithConsent()
	for collection, names := range atStart {
		env.ExpectNames(collection, names...)
	}
}
