package hypervisor_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

// runningCluster is a profile whose cluster has a host.
func runningCluster(t *testing.T, options ...simulator.Options) (env *acctest.Env, it *acctest.Resource, config string) {
	t.Parallel()
	env = acctest.New(t, options...)
	it, config = env.Resource("oneview_hypervisor_cluster_profile"), env.ClusterProfile("prod", vCenter)
	it.Converge(config)
	env.Sim.AddClusterHost(it.URI(), "esx1")
	return env, it, config
}

func TestDestroyLeavesTheClusterToBeTakenOverAgain(t *testing.T) {
	env, it, config := runningCluster(t)
	cluster := it.State().String("hypervisor_cluster_uri")
	env.ExpectSuccess(it.Destroy())
	env.ExpectNames(simulator.ClusterProfilesPath)
	env.ExpectNames(simulator.HypervisorHostsPath, "esx1")

	env.ExpectError(it.Apply(config), "already has a cluster named prod", cluster)
	it.Converge(config + fmt.Sprintf("hypervisor_cluster_uri = %q", cluster))
	env.ExpectNames(simulator.ClustersPath, "prod")
}

func TestClusterIsDeletedOnlyWhenAsked(t *testing.T) {
	env, it, config := runningCluster(t)
	const asked = "delete_cluster = true\n"
	expectNoWrite(t, env, func() {
		it.Converge(config + asked)
		env.ExpectError(it.PlanReplace(config+asked).Diagnostics, `the cluster "prod"`, "allow_data_loss")
		it.Converge(config)
		if said := it.PlanDestroy().Warnings(); said != "" {
			t.Errorf("without delete_cluster the plan warns:\n%s", said)
		}
		it.Converge(config + asked)
	})
	tainted := *it
	tainted.Tainted = true
	expectNoWrite(t, env, func() { env.ExpectError(tainted.Apply(config+asked), `the cluster "prod"`, "allow_data_loss") })
	expectNoWrite(t, env, func() { env.ExpectError(it.Destroy(), "destroy data", `the cluster "prod"`, "ov_allow_destroy") })
	var plan *acctest.Plan
	env.WithConsent(func() { plan = it.PlanDestroy() })
	env.ExpectWarning(plan.Diagnostics, "destroys data", `the cluster "prod"`, "the host with the profile")
	env.ExpectSuccess(plan.Apply())
	env.ExpectNames(simulator.ClustersPath)
	env.ExpectNames(simulator.HypervisorHostsPath)
}

func TestOldAPICannotDestroyWithoutTheCluster(t *testing.T) {
	env, it, config := runningCluster(t, simulator.Options{APIVersion: 1200})
	expectNoWrite(t, env, func() { env.ExpectError(it.Destroy(), "API 1200", "delete_cluster = true") })
	it.Converge(config + "delete_cluster = true")
	env.ExpectSuccess(it.DestroyWithConsent())
	env.ExpectNames(simulator.ClustersPath)
}

func TestRemovingASharedVolumeNeedsConsent(t *testing.T) {
	env, it, config := runningCluster(t)
	volume := func(name string) string {
		return acctest.Block("shared_storage_volumes", fmt.Sprintf("storage_volume_uri = %q", env.URI(simulator.VolumesPath, name)), `volume_file_system_type = "VMFS"`)
	}
	it.Converge(config + volume("shared-1") + volume("shared-2"))
	config += volume("shared-2")
	expectNoWrite(t, env, func() {
		env.ExpectError(it.Apply(config), `the shared volume "shared-1"`, "allow_data_loss")
		env.ExpectError(it.Apply(strings.Replace(config, "VMFS", "Unmanaged", 1)+volume("shared-1")), "cannot change", "volume_file_system_type")
	})
	it.Converge(config + "allow_data_loss = true")
	env.Expect(env.Get(it.URI()), want{"sharedStorageVolumes.#": "1", "sharedStorageVolumes.0.name": "shared-2", "hypervisorHostProfileUris.#": "1"})
}

func TestValuesWhoseLegacyTypeIsWrong(t *testing.T) {
	env, it, config := runningCluster(t)
	env.Sim.AddClusterHost(it.URI(), "esx2")
	env.Sim.Edit(it.URI(), func(doc simulator.Document) {
		doc["mgmtIpSettingsOverride"] = simulator.Document{"gateway": "192.0.2.1"}
	})
	expectNoWrite(t, env, func() {
		env.ExpectWarning(it.Converge(config+"add_host_requests = [\"esx3\"]\nmgmt_ip_settings_override = \"x\""), "add_host_requests here has no effect")
	})
	found, _ := env.Lookup("oneview_hypervisor_cluster_profile", `name = "prod"`)
	env.Expect(found, want{
		"hypervisor_host_profile_uris": strings.Join(env.Get(it.URI()).Strings("hypervisorHostProfileUris"), ","),
		"mgmt_ip_settings_override":    `{"gateway":"192.0.2.1"}`,
		"hypervisor_host_profile_template.0.virtual_switch_config_policy.0.configure_port_group": "true",
	})
}

func TestManagerOfAClusterProfileStays(t *testing.T) {
	env, _, _ := runningCluster(t)
	manager := env.Resource("oneview_hypervisor_manager")
	env.ExpectSuccess(manager.Import(vCenter))
	env.ExpectError(manager.Destroy(), "prod", "It stays in state")
}

func TestHostsAreAddedOnceAndOnlyWithConsent(t *testing.T) {
	env, it, config := runningCluster(t)
	free, running := simulator.BladeName(1, 1), simulator.BladeName(1, 2)
	env.PowerOn(running)
	const consent = "allow_data_loss = true\n"
	hosts := func(server string) string { return config + fmt.Sprintf("\nhosts = [%q]\n", server) }
	expectNoWrite(t, env, func() {
		env.ExpectError(it.Apply(hosts(free)), "would destroy data", free, "allow_data_loss")
		env.ExpectError(it.Apply(hosts(running)+consent), "is not off")
		env.ExpectWarning(it.Plan(config+"\nhosts = [unknown]\n"+consent).Diagnostics, "destroys data")
	})
	env.ExpectWarning(it.Converge(hosts(free)+consent), "destroys data", free)
	expectNoWrite(t, env, func() {
		env.ExpectWarning(it.Converge(config), "stays in the cluster")
		it.Converge(hosts(free))
	})
	env.ExpectNames(simulator.HypervisorHostsPath, "esx1", "esx2")
}
