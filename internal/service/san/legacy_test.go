package san_test

import (
	"maps"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

// legacyFixture was recorded with release 11 of the legacy provider, on the simulator.
var legacyFixture = acctest.Recording{Directory: "testdata/legacy", Build: func(env *acctest.Env, cli *acctest.CLI) {
	// This provider would go on to manage it.
	env.Create(simulator.StorageSystemsPath, `{"hostname": "198.51.100.11", "family": "StoreServ", "username": "3paradm", "password": "array-secret"}`)
	env.Resource(systemType).Converge("hostname = \"198.51.100.12\"\nfamily = \"StoreServ\"\nusername = \"3paradm\"\npassword = \"array-secret\"" +
		acctest.Block("storage_system_device_specific_attributes", `managed_domain = "TestDomain"`) + managedPool("CPG-Test"))
	env.ExpectSuccess(cli.Apply("-target=oneview_storage_volume_template.gold", "-target=oneview_volume.from_template", "-target=oneview_volume.from_pool"))
}}

func TestAccLegacyStateIsTakenOverWithNoWrite(t *testing.T) {
	t.Parallel()
	replay := legacyFixture.Replay(t)
	env, config, state := replay.Env, replay.Config, replay.State
	cli, kept, unwritten := env.CLI(t, config), watchData(t, env), watchWrites(t, env)

	// A refresh by the legacy provider blanks the password in the block.
	for _, state := range []string{state, edited(state, `[{"password":"array-secret"`, `[{"password":""`)} {
		cli.Write("terraform.tfstate", state)
		first := cli.Run("apply", "-auto-approve")
		env.ExpectWarning(first.Diagnostics, `"198.51.100.11"`, "not managed yet")
		if want := map[string]string{"oneview_storage_system.managed": "update"}; !maps.Equal(first.Actions, want) {
			t.Errorf("the first plan was %v, want %v", first.Actions, want)
		}
		unwritten()
	}
	cli.ExpectNoChanges()

	cli.Configure(edited(edited(edited(config, "1221225472", "2147483648"), "Log files", "Edited"), `"198.51.100.11"`, "\"198.51.100.11\"\n"+managedPool("CPG-FC")))
	env.ExpectSuccess(cli.Apply())
	env.Expect(env.Doc(simulator.VolumesPath, "data"), want{"provisionedCapacity": "2147483648"})
	env.Expect(env.Doc(simulator.VolumesPath, "logs"), want{"description": "Edited", "provisionedCapacity": "10737418240"})
	env.Expect(env.Doc(simulator.StoragePoolsPath, "CPG-FC"), want{"isManaged": "true"})
	kept()
}
