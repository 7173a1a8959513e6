package profile_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const substituted = "reports other values than it was sent"

func onlineFirmware(more ...string) string {
	baseline := fmt.Sprintf("firmware_baseline_uri = %q", simulator.FirmwareURI)
	return block("firmware", append(more, baseline, `firmware_install_type = "FirmwareOnly"`)...)
}

// misreport edits each profile that the appliance shows.
func misreport(env *acctest.Env, edit func(simulator.Document)) (mend func()) {
	env.Substitutes = true
	return env.Sim.Inject(simulator.Fault{Path: profiles + "/", Rewrite: edit})
}

func firstElement(doc simulator.Document, section, list string) simulator.Document {
	return acctest.Inside(doc, section+"."+list+".0")
}

func TestActivationThatReadsBackAsNull(t *testing.T) {
	env := newEnv(t, simulator.Switches{NullFirmwareActivation: true})
	env.Substitutes = true
	it, config := env.Resource(profileType), web+onlineFirmware(`firmware_activation_type = "NotScheduled"`)
	env.ExpectWarning(it.Converge(config), substituted, `firmware.firmware_activation_type is "NotScheduled"`, "nothing")

	// Sent back as null, it would mean Immediate, and restart the server.
	it.Converge(config + `power_state = "on"`)
	if said := it.Converge(config + `description = "edited"`).Warnings(); said != "" {
		t.Errorf("a later update warns:\n%s", said)
	}
	env.Expect(env.LastBody("PUT", it.URI()), want{"description": "edited", "firmware.firmwareActivationType": "NotScheduled"})
	edited := it.Plan(web + onlineFirmware(`firmware_activation_type = "Immediate"`))
	env.ExpectError(edited.Diagnostics, "activated at once", "power_off")
}

func TestSubstituteEndsWithTheAnswer(t *testing.T) {
	env := newEnv(t)
	it, config := env.Resource(profileType), web+`description = "mine"`
	mend := misreport(env, func(doc simulator.Document) { doc["description"] = "theirs" })
	env.ExpectWarning(it.Converge(config), substituted, `description is "mine", and reads back as "theirs"`)
	mend()
	env.Sim.Edit(it.URI(), func(doc simulator.Document) { doc["description"] = "drifted" })
	if plan := it.Plan(config); plan.Action != acctest.Update {
		t.Errorf("a third value plans %q", plan.Action)
	}
	it.Converge(config)
	env.Expect(env.Get(it.URI()), want{"description": "mine"})
}

func TestSubstituteForWhatCannotChangeReplacesNothing(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	misreport(env, func(doc simulator.Document) { doc["macType"] = "Physical" })
	env.ExpectWarning(it.Converge(web+`mac_type = "Virtual"`), substituted, "mac_type")
	uri := it.URI()
	it.Converge(web + `mac_type = "Physical"`)
	env.Expect(it.State(), want{"uri": uri, "mac_type": "Physical"})
}

func TestAnotherVolumeIsAnError(t *testing.T) {
	env := newEnv(t)
	misreport(env, func(doc simulator.Document) {
		firstElement(doc, "sanStorage", "volumeAttachments")["volumeUri"] = simulator.VolumesPath + "/another"
	})
	volume := env.URI(simulator.VolumesPath, simulator.SharedVolumeName)
	said := env.Resource(profileType).Apply(web + connections(connection(1, "san", env.FibreChannel("san"), "")) +
		block("san_storage", `host_os_type = "VMware (ESXi)"`) +
		block("volume_attachments", fmt.Sprintf("id = 1\nvolume_uri = %q", volume), block("storage_paths", "connection_id = 1")))
	env.ExpectError(said, "does not report", "volume_attachments[1]")
}

// "terraform destroy" starts with an ordinary plan.
func TestUnchangeableValueDoesNotBlockADestroy(t *testing.T) {
	env := newEnv(t)
	config := resourceBlock(profileType, "it", web+connections(connection(1, "a", env.Ethernet("a", 10), `mac = "02:00:00:00:00:01"`)))
	cli := env.CLI(t, config)
	env.ExpectSuccess(cli.Apply())
	cli.Configure(strings.Replace(config, "00:01", "00:02", 1))
	before := len(env.Sim.Requests())
	env.ExpectError(cli.Apply(), "cannot change these values", "connections[1].mac")
	for _, request := range env.Sim.Requests()[before:] {
		if request.Method == http.MethodPut {
			t.Errorf("%s was written", request.Path)
		}
	}
	cli.DestroyWithConsent()
	env.ExpectNames(profiles)
}
