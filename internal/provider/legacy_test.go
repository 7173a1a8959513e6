package provider_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// legacyFixture was recorded with release 11 of the legacy provider, on the simulator.
var legacyFixture = acctest.Recording{Directory: "testdata/legacy"}

// switchOver applies a legacy configuration, unchanged, to its legacy state.
func switchOver(t *testing.T, recording acctest.Recording, updated ...string) (acctest.Replay, *acctest.CLI) {
	env := recording.Replay(t)
	cli, writes := env.Open(t), env.Writes()

	want := map[string]string{}
	for _, address := range updated {
		want[address] = "update"
	}
	if first := cli.Run("apply", "-auto-approve"); !maps.Equal(first.Actions, want) || len(first.Diagnostics) > 0 {
		t.Errorf("the first plan was %v, want %v\n%s\n%s", first.Actions, want, first.Errors(), first.Warnings())
	}
	cli.ExpectNoChanges()
	if got := writes(); len(got) > 0 {
		t.Errorf("the switch wrote %q", got)
	}
	return env, cli
}

func TestRecordedLegacyStates(t *testing.T) {
	t.Parallel()
	const recorded = "../../../shared/legacy-states"
	if _, err := os.Stat(recorded); err != nil {
		t.Skip("the recorded states are not here")
	}
	// Only a resource that declares elements needs an update, to record them.
	const profile, template = "oneview_server_profile.it", "oneview_server_profile_template.it"
	for name, updated := range map[string][]string{
		"networks": nil, "profile-from-template": nil, "fleet": {template},
		"rich-template": {template}, "profile-with-storage": {profile}, "ilo-settings": {profile, template},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			switchOver(t, acctest.Recording{Directory: filepath.Join(recorded, name), StateFile: "terraform.tfstate"}, updated...)
		})
	}
}

// Its state holds initialize, operation_type and power_state, none of which may
// be carried out again.
func TestAccLegacyStateIsTakenOver(t *testing.T) {
	t.Parallel()
	env, cli := switchOver(t, legacyFixture, "oneview_server_profile.db", "oneview_server_profile_template.web")
	markers, writes := env.Sim.DataMarkers(), env.Writes()
	const drivesAndJBODs = 3
	places := drivesAndJBODs + len(env.Sim.List(simulator.VolumesPath))

	cli.Configure(regexp.MustCompile(`(?s)# second.*# end`).ReplaceAllString(env.Config, ""))
	env.ExpectSuccess(cli.Apply())
	db := env.Doc(simulator.ProfilesPath, "db-1")
	env.Expect(db, acctest.Want{"connectionSettings.connections.#": "1", "connectionSettings.connections.0.name": "left"})
	if got := writes(); !slices.Equal(got, []string{"PUT " + db.String("uri")}) || len(markers) != places || !maps.Equal(markers, env.Sim.DataMarkers()) {
		t.Errorf("the writes were %q, and the data went from %v to %v", got, markers, env.Sim.DataMarkers())
	}
}

// legacyInstance loads one resource of the fixture's state, after an edit, and
// returns it with the body of its block.
func legacyInstance(t *testing.T, env acctest.Replay, typeName, label string, edit func(jsondoc.Object)) (*acctest.Resource, string) {
	t.Helper()
	resources := env.JSON("%s", env.State).Objects("resources")
	i := slices.IndexFunc(resources, func(r jsondoc.Object) bool { return r.String("type") == typeName && r.String("name") == label })
	attributes := resources[i].Objects("instances")[0].Object("attributes")
	edit(attributes)
	encoded, err := json.Marshal(attributes)
	if err != nil {
		t.Fatal(err)
	}
	it := env.Resource(typeName)
	env.ExpectSuccess(it.Load(encoded))

	body := regexp.MustCompile(`(?ms)^resource "` + typeName + `" "` + label + `" \{(.*?)^\}`).FindStringSubmatch(env.Config)[1]
	return it, strings.NewReplacer(
		"oneview_ethernet_network.front.uri", `"`+env.Sim.URI(simulator.EthernetNetworksPath, "front")+`"`, "oneview_server_profile_template.web.name", `"web"`,
	).Replace(body)
}

// The attributes and types are those of releases 6.0 to 8.3.
func TestStateOfOlderLegacyReleases(t *testing.T) {
	t.Parallel()
	env := legacyFixture.Replay(t)
	it, config := legacyInstance(t, env, "oneview_server_profile", "db", func(state jsondoc.Object) {
		maps.Copy(state, env.JSON(`{
			"boot_order": ["HardDisk"], "update_type": "put", "options": [{"op": "replace", "path": "/refreshState", "value": "RefreshPending"}],
			"os_deployment_settings": [{"os_deployment_plan_name": ""}],
			"volume_attachments": [{"id": 1, "volume": [{"initial_scope_uris": "", "is_permanent": false}], "storage_paths": [{"targets": [{"tcp_port": 3260}]}]}]}`))
		delete(state, "host_nvme_qualified_name")
		storage := state.Objects("local_storage")[0]
		storage["manage_local_storage"], storage["initialize"] = true, true
		drive := storage.Objects("controller")[0].Objects("logical_drives")[0]
		drive["num_spare_drives"], drive["sas_logical_jbod_id"] = jsondoc.Int(0), jsondoc.Int(0)
	})
	env.Expect(it.State(), acctest.Want{"volume_attachments.0.storage_paths.0.targets.0.tcp_port": "3260", "volume_attachments.0.volume.0.initial_scope_uris": "null"})
	writes := env.Writes()
	it.Converge(config)
	if got := writes(); len(got) > 0 {
		t.Errorf("the switch wrote %q", got)
	}
}

func TestLegacyStateWithOnlyAName(t *testing.T) {
	t.Parallel()
	env := legacyFixture.Replay(t)
	uri := env.URI(simulator.EthernetNetworksPath, "front")
	named := func(name string) (*acctest.Resource, string) {
		return legacyInstance(t, env, "oneview_ethernet_network", "front", func(state jsondoc.Object) { state["uri"], state["id"] = nil, name })
	}
	it, config := named("front")
	env.ExpectSuccess(it.Refresh())
	env.Expect(it.State(), acctest.Want{"uri": uri})
	for _, near := range []string{"FRONT", "fron_"} {
		other, _ := named(near)
		env.ExpectSuccess(other.Refresh())
		if other.State() != nil {
			t.Errorf("%q was taken for \"front\"", near)
		}
	}

	// From now on it is its URI.
	env.Sim.Edit(uri, func(doc simulator.Document) { doc["name"] = "renamed" })
	if plan := it.Plan(config); plan.Action != acctest.Update {
		t.Errorf("after a rename the plan is %q", plan.Action)
	}
}

func TestLegacyStateWhoseObjectHasGone(t *testing.T) {
	t.Parallel()
	env := legacyFixture.Replay(t)
	it, config := legacyInstance(t, env, "oneview_server_profile", "db", func(jsondoc.Object) {})
	env.Send(http.MethodDelete, it.URI(), nil)
	plan := it.Plan(config)
	env.ExpectWarning(plan.Diagnostics, "initialize wipes whatever is on the controller in Embedded")
	if plan.Action != acctest.Create || len(plan.Diagnostics) > 1 {
		t.Errorf("the plan is %q: %s%s", plan.Action, plan.Errors(), plan.Warnings())
	}
}

func TestLegacyStateOwnsNothingThatIsNotDeclared(t *testing.T) {
	t.Parallel()
	env := legacyFixture.Replay(t)
	it, config := legacyInstance(t, env, "oneview_server_profile", "db", func(jsondoc.Object) {})
	config = regexp.MustCompile(`(?s)# second.*# end`).ReplaceAllString(config, "")
	writes := env.Writes()
	env.ExpectWarning(it.Converge(config), "removed blocks stay on the appliance", "connections[2]")
	it.Converge(config + `allow_data_loss = true`)
	if got := writes(); len(got) > 0 {
		t.Errorf("the switch wrote %q", got)
	}
}
