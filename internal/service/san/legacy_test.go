package san_test

import (
	"encoding/json"
	"maps"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

// testdata/legacy holds what release 11 of the legacy provider left when it
// applied main.tf to the simulator: its state, and the simulator's documents.
const legacyFixture = "testdata/legacy"

func TestAccLegacyStateIsTakenOverWithNoWrite(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, simulator.Options{Empty: true})
	var docs map[string]simulator.Document
	if err := json.Unmarshal([]byte(readFile(t, legacyFixture, "appliance.json")), &docs); err != nil {
		t.Fatal(err)
	}
	if _, err := env.Sim.Load(docs); err != nil {
		t.Fatal(err)
	}
	config, state := readFile(t, legacyFixture, "main.tf"), readFile(t, legacyFixture, "state.json")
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
