package profile_test

import (
	"fmt"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func inBay(number int) string {
	return fmt.Sprintf("name = \"web\"\nenclosure = \"frame1\"\nbay = %d\n", number)
}

const bladeType = "server_hardware_type = \"SY 480 Gen10 1\"\n"

// pullBlade empties a bay of the first frame.
func pullBlade(env *acctest.Env, number int) (frame string) {
	frame = env.URI(simulator.EnclosuresPath, "Frame1")
	env.Sim.Edit(env.URI(simulator.HardwarePath, simulator.BladeName(1, number)), func(doc simulator.Document) { doc["locationUri"] = nil })
	env.Sim.Edit(frame, func(doc simulator.Document) {
		bays, _ := doc["deviceBays"].([]any)
		bays[number-1] = simulator.Document{"bayNumber": float64(number), "devicePresence": "Absent"}
	})
	return frame
}

func TestProfileForAnEmptyBay(t *testing.T) {
	env := newEnv(t)
	frame, it := pullBlade(env, 5), env.Resource(profileType)
	waiting := want{"enclosureUri": frame, "enclosureBay": "5", "serverHardwareUri": "null"}
	env.ExpectError(it.Plan(inBay(5)).Diagnostics, "The bay is empty", "server_hardware_type")
	it.Converge(inBay(5) + bladeType)
	env.Expect(env.Get(it.URI()), waiting)

	imported := env.Resource(profileType)
	env.ExpectSuccess(imported.Import("web"))
	imported.ExpectNoChanges(fmt.Sprintf("name = \"web\"\nenclosure = %q\nbay = 5", frame))

	it.Converge(inBay(1) + bladeType)
	env.Expect(it.State(), want{"hardware_name": bay1})
	it.Converge(inBay(5) + bladeType)
	env.Expect(env.Get(it.URI()), waiting)
	it.Converge(web)
	env.Expect(env.Get(it.URI()), want{"enclosureBay": "1"})
	it.Converge(inBay(5))
	it.Converge("name = \"web\"\nhardware_name = \"\"")
	env.Expect(env.Get(it.URI()), want{"enclosureUri": "null", "enclosureBay": "null"})
}

func TestBayIsGuardedLikeAServer(t *testing.T) {
	env := newEnv(t)
	pullBlade(env, 5)
	it, wipes := env.Resource(profileType), storage(acctest.BootMirror)
	env.ExpectError(it.Plan(inBay(5)+bladeType+wipes).Diagnostics, "the blade that is put in the bay", "allow_data_loss")
	env.ExpectSuccess(it.Plan(inBay(5) + bladeType + "allow_data_loss = true\n" + wipes).Diagnostics)

	it.Converge(inBay(1) + wipes)
	defer watchData(t, env)()
	env.ExpectError(it.Apply(inBay(2)+wipes), "allow_data_loss")
	env.ExpectError(it.Apply(inBay(5)+wipes), "allow_data_loss")
}

func TestBayMustBeNamedWhole(t *testing.T) {
	env := newEnv(t)
	for refusal, config := range map[string]string{
		"enclosure and bay go together": "name = \"web\"\nbay = 1",
		"conflicts with hardware_name":  inBay(1) + `hardware_name = "Frame1, bay 1"`,
		"has no device bay 13":          inBay(13),
	} {
		env.ExpectError(env.Resource(profileType).Plan(config).Diagnostics, refusal)
	}
}
