package profile_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const (
	profileType  = "oneview_server_profile"
	templateType = "oneview_server_profile_template"
	profiles     = simulator.ProfilesPath
	templates    = simulator.TemplatesPath
	bay1         = "Frame1, bay 1"

	// web is the start of a profile on the first blade.
	web = "name = \"web\"\nhardware_name = \"" + bay1 + "\"\n"
)

type want = acctest.Want

var block = acctest.Block

func newEnv(t *testing.T, switches ...simulator.Switches) *acctest.Env {
	t.Helper()
	t.Parallel()
	return acctest.New(t, simulator.Options{Switches: append(switches, simulator.Switches{})[0]}).WithoutTLS()
}

func resourceBlock(typeName, label, body string) string {
	return block(fmt.Sprintf("resource %q %q", typeName, label), body)
}

// addTemplate makes a blade template named "base", and returns its resource.
func addTemplate(env *acctest.Env, sections string) *acctest.Resource {
	template := env.Resource(templateType)
	template.Converge(`name = "base"` + acctest.Blade + sections)
	return template
}

func connection(id int, name, network, more string) string {
	return block("connections", fmt.Sprintf("id = %d\nname = %q\nnetwork_uri = %q", id, name, network), more)
}

func connections(each ...string) string { return block("connection_settings", each...) }

func storage(parts ...string) string { return block("local_storage", parts...) }

func administrator(arguments string) string {
	return block("management_processor", block("mp_settings", block("administrator_account", arguments)))
}

// watchData returns a check that no data that exists now has been lost.
func watchData(t *testing.T, env *acctest.Env) func() {
	t.Helper()
	before := env.Sim.DataMarkers()
	if len(before) == 0 {
		t.Fatal("there is no data to watch")
	}
	return func() {
		t.Helper()
		now := slices.Collect(maps.Values(env.Sim.DataMarkers()))
		for place, marker := range before {
			if !slices.Contains(now, marker) {
				t.Errorf("the data at %s was lost", place)
			}
		}
	}
}

func expectPower(t *testing.T, env *acctest.Env, want ...string) {
	t.Helper()
	var got []string
	for _, event := range env.Sim.PowerEvents() {
		got = append(got, map[bool]string{true: "on", false: "off"}[event.On]+" "+event.Control)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the power events were %q, want %q", got, want)
	}
}
