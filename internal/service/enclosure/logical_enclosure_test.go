package enclosure_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const logicalType = "oneview_logical_enclosure"

func logicalEnclosure(env *acctest.Env, group string, frames ...string) string {
	var uris []string
	for _, frame := range frames {
		uris = append(uris, env.URI(simulator.EnclosuresPath, frame))
	}
	return fmt.Sprintf("name = \"Frame1\"\nenclosure_group_uri = %q\nenclosure_uris = [\"%s\"]\n", env.URI(simulator.EnclosureGroupsPath, group), strings.Join(uris, `", "`))
}

func importFrame1(env *acctest.Env) (it *acctest.Resource, config string) {
	it, config = env.Resource(logicalType), logicalEnclosure(env, simulator.EnclosureGroupName, "Frame1")
	env.ExpectSuccess(it.Import("Frame1"))
	it.ExpectNoChanges(config)
	return it, config
}

func profileOn(env *acctest.Env, name, server string) string {
	return env.Create(simulator.ProfilesPath, `{"name": %q, "serverHardwareUri": %q}`, name, env.URI(simulator.HardwarePath, server))
}

func TestLogicalEnclosureInUseIsNotReplaced(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it, config := importFrame1(env)
	inside := profileOn(env, "inside", "Frame1, bay 1")
	profileOn(env, "elsewhere", "Frame2, bay 1")
	env.Create(simulator.EnclosureGroupsPath, `{"name": "other"}`)
	regrouped := logicalEnclosure(env, "other", "Frame1")
	tainted := *it
	tainted.Tainted = true

	writes := env.Writes()
	for _, plan := range []*acctest.Plan{
		it.Plan(regrouped), it.Plan(logicalEnclosure(env, simulator.EnclosureGroupName, simulator.SpareFrameName)), it.PlanReplace(config),
	} {
		env.ExpectError(plan.Diagnostics, "Frame1", "cut servers off", `"inside"`)
		if strings.Contains(plan.Errors(), "elsewhere") {
			t.Errorf("the error lists a profile of another frame:\n%s", plan.Errors())
		}
	}
	env.ExpectError(tainted.Apply(config), "cut servers off", `"inside"`, "terraform untaint")
	acctest.ExpectWrites(t, writes())
	env.ExpectError(it.Destroy(), "inside", "stays in state")

	env.Send(http.MethodDelete, inside, nil)
	it.Converge(regrouped)
	env.Expect(env.Doc(simulator.EnclosuresPath, "Frame1"), acctest.Want{"enclosureGroupUri": env.URI(simulator.EnclosureGroupsPath, "other")})
}

func TestLogicalEnclosureGrowsInPlace(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it, _ := importFrame1(env)
	profileOn(env, "inside", "Frame1, bay 1")
	env.Create(simulator.EnclosureGroupsPath, `{"name": "pair", "enclosureCount": 2}`)
	writes := env.Writes()
	it.Converge(logicalEnclosure(env, "pair", "Frame1", simulator.SpareFrameName))
	it.ExpectNoChanges(logicalEnclosure(env, "pair", simulator.SpareFrameName, "Frame1"))
	acctest.ExpectWrites(t, writes(), "PUT "+it.URI())
	env.Expect(env.Get(it.URI()), acctest.Want{"enclosureUris.#": "2"})
}

func TestLogicalEnclosureFollowsItsGroupOnlyIfAsked(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it, config := importFrame1(env)
	// An order in the first apply after an import would only be recorded.
	it.Converge(config + "follow_group = false")
	for _, order := range []string{`update_type = "updateByGroup"`, "follow_group = true"} {
		env.AddUplinkSet(order)
		writes := env.Writes()
		it.Converge(config)
		acctest.ExpectWrites(t, writes())
		env.ExpectWarning(it.Converge(config+order), "will be updated from its group")
		acctest.ExpectWrites(t, writes(), "PUT "+it.URI()+"/updateFromGroup")
	}
	env.AddUplinkSet("later")
	it.Converge(config + "follow_group = true")
	env.Expect(env.Doc(simulator.UplinkSetsPath, "later"), acctest.Want{"logicalInterconnectUri": env.URI(simulator.LogicalInterconnectsPath, simulator.LogicalInterconnectName(1))})

	env.ExpectError(it.Apply(config+"follow_group = true\npower_mode = \"BasicPowerMode\""), "power_mode cannot be combined with follow_group")
}

func TestGroupThatLacksSASIsNotAppliedToJBODs(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it, config := importFrame1(env)
	jbod := env.Resource("oneview_sas_logical_jbod")
	env.ExpectSuccess(jbod.Apply(fmt.Sprintf("name = \"archive\"\nnum_physical_drives = 1\ndrive_technology = \"SasHdd\"\ndrive_enclosure_uris = [%q]",
		env.URI(simulator.DriveEnclosuresPath, simulator.DriveEnclosureName(1)))))
	env.AddUplinkSet("harmless")
	it.Converge(config + "follow_group = true")

	env.Create(simulator.EnclosureGroupsPath, `{"name": "pair", "enclosureCount": 2}`)
	env.Change(env.URI(simulator.EnclosureGroupsPath, simulator.EnclosureGroupName), func(doc jsondoc.Object) { doc["interconnectBayMappings"] = jsondoc.Array{} })
	writes := env.Writes()
	for _, risky := range []string{config + "follow_group = true", logicalEnclosure(env, "pair", "Frame1", simulator.SpareFrameName)} {
		env.ExpectError(it.Apply(risky), "no SAS logical interconnect group", `"archive"`, "Nothing was changed")
	}
	acctest.ExpectWrites(t, writes())

	env.ExpectSuccess(jbod.DestroyWithConsent())
	it.Converge(config + "follow_group = true")
	env.Expect(env.Get(it.URI()), acctest.Want{"logicalInterconnectUris.#": "0"})
}

func TestFirmwareIsInstalledOnlyWhenItChanges(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it, config := importFrame1(env)
	firmware := func(mode string) string {
		return config + acctest.Block("firmware", fmt.Sprintf("firmware_baseline_uri = %q\nlogical_interconnect_update_mode = %q", simulator.FirmwareURI, mode),
			`firmware_update_on = "enclosureonly"`)
	}
	mend := env.Sim.InjectTask(simulator.TaskFault{State: "Error", Message: "A module is off."})
	env.ExpectError(it.Apply(firmware("Orchestrated")), "Installing its firmware", "A module is off.")
	mend()

	writes := env.Writes()
	env.ExpectWarning(it.Converge(firmware("Orchestrated")), "firmware will be installed")
	env.Expect(env.Get(it.URI()), acctest.Want{"firmware.firmwareBaselineUri": simulator.FirmwareURI, "firmware.logicalInterconnectUpdateMode": "Orchestrated"})
	it.Converge(firmware("Parallel"))
	it = env.Resource(logicalType)
	env.ExpectSuccess(it.Import("Frame1"))
	it.Converge(firmware("Parallel"))
	acctest.ExpectWrites(t, writes(), "PATCH "+it.URI())
}

func TestFramesAreSentInTheOrderOfTheirCabling(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	env.Send(http.MethodDelete, env.URI(simulator.LogicalEnclosuresPath, "Frame1"), nil)
	env.Create(simulator.EnclosureGroupsPath, `{"name": "pair", "enclosureCount": 2}`)
	it := env.Resource(logicalType)
	it.Converge(logicalEnclosure(env, "pair", simulator.SpareFrameName, "Frame1"))
	env.Expect(env.Get(it.URI()), acctest.Want{"enclosureUris.0": env.URI(simulator.EnclosuresPath, "Frame1")})
}
