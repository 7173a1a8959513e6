package firmware_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const driversType = "oneview_firmware_drivers"

func packOf(name, baseline, hotfix string) string {
	return fmt.Sprintf("custom_baseline_name = %q\nbaseline_uri = %q\nhotfix_uris = [%q]\n", name, baseline, hotfix)
}

// addRelease gives the inventory's service pack a namesake.
func addRelease(t *testing.T, env *acctest.Env, version string) (uri string) {
	t.Helper()
	release := env.Resource(bundleType)
	release.Converge(source(fileWith(t, version+".iso", "image")))
	env.Sim.Edit(release.URI(), func(doc simulator.Document) { doc["name"], doc["version"] = simulator.FirmwareName, version })
	return release.URI()
}

func TestBaselineIsFoundByNameAndVersion(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	newer := addRelease(t, env, "SY-2025.11.01")
	const named = "name = \" service pack for SYNERGY\"\n"
	for config, wanted := range map[string]want{
		named + `version = "sy-2025.11.01 "`:  {"uri": newer},
		named + `version = "SY-2025.05.01"`:   {"uri": simulator.FirmwareURI, "id": simulator.FirmwareName + "SY-2025.05.01"},
		fmt.Sprintf("name = %q", newer+"/"):   {"version": "SY-2025.11.01"},
		"name = \"cp065432\"\nversion = \"\"": {"fw_components.0.sw_key_name_list.0": "cp065432", "signature_file_required": "false", "parent_bundle.#": "0"},
	} {
		found, diagnostics := env.Lookup(driversType, config)
		env.ExpectSuccess(diagnostics)
		env.Expect(found, wanted)
	}
	for config, phrases := range map[string][]string{
		named:                           {"More than one fits", "SY-2025.05.01", "SY-2025.11.01", newer},
		named + `version = "0"`:         {`does not have version "0"`, "SY-2025.05.01"},
		`name = "Service Pack Synergy"`: {"Similar names", simulator.FirmwareName},
	} {
		_, diagnostics := env.Lookup(driversType, config)
		env.ExpectError(diagnostics, phrases...)
	}
}

func TestCustomPackIsImportedWithItsArguments(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	config := packOf("Ours 2025.11", addRelease(t, env, "SY-2025.11.01"), simulator.HotfixURI+"/")
	it := env.Resource(driversType)
	it.Converge(config + "force = true")
	if !slices.ContainsFunc(env.Sim.Requests(), func(r simulator.Request) bool { return r.Method == http.MethodPost && r.Query.Get("force") == "true" }) {
		t.Error("force was not sent")
	}
	env.Expect(it.State(), want{"hotfixes.0.resource_id": "cp065432", "parent_bundle.0.version": "SY-2025.11.01"})

	writes, imported := env.Writes(), env.Resource(driversType)
	it.Converge(config)
	env.ExpectSuccess(imported.Import("Ours_2025_11"))
	imported.ExpectNoChanges(config)
	acctest.ExpectWrites(t, writes())
	if plan := imported.Plan(packOf("Ours 2025.11", simulator.FirmwareURI, simulator.HotfixURI)); plan.Action != acctest.Replace {
		t.Errorf("another baseline plans %q: %s", plan.Action, plan.Errors())
	}
}

func TestComponentsThatRepeatOrLackValuesAreRead(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	components := func(list ...any) {
		env.Sim.Edit(simulator.HotfixURI, func(doc simulator.Document) { doc["fwComponents"] = list })
	}
	twice, lookup := simulator.Document{"name": "ROM", "swKeyNameList": []any{"A13", "A13", nil}}, fmt.Sprintf("name = %q", simulator.HotfixName)
	components(twice, twice, simulator.Document{})
	found, diagnostics := env.Lookup(driversType, lookup)
	env.ExpectSuccess(diagnostics)
	env.Expect(found, want{"fw_components.#": "3", "fw_components.name=ROM.sw_key_name_list": "[A13]"})

	components(simulator.Document{"swKeyNameList": []any{7}})
	_, diagnostics = env.Lookup(driversType, lookup)
	env.ExpectError(diagnostics, simulator.HotfixName, "fwComponents[0].swKeyNameList[0]", "a string was expected")
}

func TestServicePackOfRealSizeIsRead(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	components := make([]any, 1000)
	for i := range components {
		components[i] = simulator.Document{"name": fmt.Sprint("Component ", i), "fileName": fmt.Sprint(i, ".rpm"), "swKeyNameList": []any{"a", "b"}}
	}
	env.Sim.Edit(simulator.FirmwareURI, func(doc simulator.Document) { doc["fwComponents"] = components })
	found, diagnostics := env.Lookup(driversType, fmt.Sprintf("name = %q", simulator.FirmwareName))
	env.ExpectSuccess(diagnostics)
	env.Expect(found, want{"fw_components.#": "1000"})
	pack := env.Resource(driversType)
	pack.Converge(packOf("Ours", simulator.FirmwareURI, simulator.HotfixURI))
	env.Expect(pack.State(), want{"fw_components.#": "1001"})
}
