package provider_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/acctest/fleet"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const (
	serverList   = "oneview_server_hardware_list"
	profileList  = "oneview_server_profiles"
	templateList = "oneview_server_profile_templates"
	networkList  = "oneview_ethernet_networks"
	jbodList     = "oneview_sas_logical_jbods"
)

// listedEstate has web-0, which runs, web-1, which is out of line, and a spare profile.
func listedEstate(t *testing.T, switches simulator.Switches) *acctest.Env {
	t.Helper()
	env := acctest.New(t, simulator.Options{Frames: fleet.Frames(2), Switches: switches})
	seeder, err := fleet.NewSeeder(env.Sim)
	if err != nil {
		t.Fatal(err)
	}
	defer seeder.Close()
	uris, err := seeder.Profiles(2)
	if err != nil {
		t.Fatal(err)
	}
	env.PowerOn(fleet.Server(0))
	env.Sim.Edit(uris[1], func(profile simulator.Document) { profile["templateCompliance"] = "NonCompliant" })
	env.Sim.Edit(env.URI(simulator.HardwarePath, fleet.Server(5)), func(server simulator.Document) { server["status"] = "Critical" })
	env.Ethernet("backup", 20)
	env.ExpectSuccess(env.Resource("oneview_server_profile").Apply(`name = "spare"` + acctest.Rack))
	env.ExpectSuccess(env.Resource("oneview_sas_logical_jbod").Apply(fmt.Sprintf(
		"name = \"logs\"\nnum_physical_drives = 2\ndrive_technology = \"SasSsd\"\ndrive_enclosure_uris = [%q]",
		env.URI(simulator.DriveEnclosuresPath, simulator.DriveEnclosureName(1)))))
	return env
}

func expectListed(t *testing.T, env *acctest.Env, typeName, config string, want ...string) jsondoc.Object {
	t.Helper()
	state, diagnostics := env.Lookup(typeName, config)
	env.ExpectSuccess(diagnostics)
	if got := state.Strings("names"); !slices.Equal(got, want) {
		t.Errorf("%s with %s has %q, want %q", typeName, config, got, want)
	}
	env.Expect(state, acctest.Want{"names.#": fmt.Sprint(len(want)), "uris.#": fmt.Sprint(len(want)), "members.#": fmt.Sprint(len(want))})
	return state
}

func TestPluralFilters(t *testing.T) {
	t.Parallel()
	env := listedEstate(t, simulator.Switches{IgnoreFilters: true})
	for _, test := range []struct {
		typeName, config string
		want             []string
	}{
		{serverList, `server_hardware_type = "sy 660 gen10 1"`, []string{"Frame3, bay 11", "Frame3, bay 12"}},
		{serverList, `enclosure_group = ""`, []string{"192.0.2.11", "192.0.2.12", "192.0.2.13", "192.0.2.14", "192.0.2.201", "192.0.2.202"}},
		{serverList, "has_profile = true\nenclosure_group = \"EG-Synergy\"", []string{fleet.Server(0), fleet.Server(1)}},
		{serverList, "has_profile = true\npower_state = \"on\"", []string{fleet.Server(0)}},
		{serverList, "has_profile = false\nname_regex = \"^Frame4, bay [1-3]$\"", []string{fleet.Server(2)}},
		{serverList, "status = \"Critical\"\nname_regex = \"Frame4\"", []string{fleet.Server(5)}},
		{profileList, ``, []string{"spare", "web-0", "web-1"}},
		{profileList, `template = "web"`, []string{"web-0", "web-1"}},
		{profileList, `template_compliance = "NonCompliant"`, []string{"web-1"}},
		{profileList, `has_hardware = false`, []string{"spare"}},
		{templateList, acctest.Blade, []string{"web"}},
		{templateList, acctest.Rack, nil},
		{networkList, `vlan_id = 20`, []string{"backup"}},
		{networkList, "purpose = \"General\"\nethernet_network_type = \"Tagged\"", []string{"backup", "web"}},
		{networkList, `purpose = "ISCSI"`, nil},
		{jbodList, `num_physical_drives = 2`, []string{"logs"}},
		{jbodList, `num_physical_drives = 3`, nil},
	} {
		expectListed(t, env, test.typeName, test.config, test.want...)
	}
	_, diagnostics := env.Lookup(profileList, `template = "wep"`)
	env.ExpectError(diagnostics, "No server profile template is named", "web")
	_, diagnostics = env.Lookup(profileList, `name_regex = "("`)
	env.ExpectError(diagnostics, "name_regex is not valid")
}

func TestPluralSummaries(t *testing.T) {
	t.Parallel()
	env := listedEstate(t, simulator.Switches{})
	profile, server := env.URI(simulator.ProfilesPath, "web-0"), env.URI(simulator.HardwarePath, fleet.Server(0))
	env.Expect(expectListed(t, env, profileList, `name_regex = "spare|0"`, "spare", "web-0"), acctest.Want{
		"members.0.template_uri": "null", "uris.1": profile, "members.1.uri": profile, "members.1.name": "web-0",
		"members.1.hardware_uri": server, "members.1.template_uri": env.URI(simulator.TemplatesPath, "web"),
	})
	env.Expect(expectListed(t, env, serverList, `name_regex = "Frame3, bay 6|Frame4, bay 1$"`, simulator.BladeWithoutILOName, fleet.Server(0)), acctest.Want{
		"members.0.mp_ip_address": "null", "members.1.mp_ip_address": simulator.BladeILOAddress(4, 1), "members.1.server_profile_uri": profile,
	})
	env.Expect(expectListed(t, env, jbodList, "", "logs"), acctest.Want{"members.0.drive_technology": "SasSsd", "members.0.num_physical_drives": "2"})
	env.Expect(expectListed(t, env, networkList, "", "backup", "web"), acctest.Want{"members.0.vlan_id": "20", "members.0.smart_link": "true"})
}

func TestPluralReadsAllPages(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, simulator.Options{Frames: 25, Switches: simulator.Switches{RepeatNextPage: true}})
	expectListed(t, env, serverList, "", env.Names(simulator.HardwarePath)...)
}

func TestPluralChecksScopesItself(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	inside, outside, scope := env.Ethernet("inside", 1), env.Ethernet("outside", 2), env.Scope("production")
	env.Send(http.MethodPut, "/rest/scopes/resources"+inside, env.JSON(`{"resourceUri": %q, "scopeUris": [%q]}`, inside, scope))
	config := fmt.Sprintf("scope_uris = [%q, %q]", scope, env.Scope("empty"))
	expectListed(t, env, networkList, config, "inside")

	answerNetworks(env, fmt.Sprintf(`{"name": "inside", "uri": %q}, {"name": "outside", "uri": %q}`, inside, outside))
	expectListed(t, env, networkList, config, "inside")
}

func answerNetworks(env *acctest.Env, members string) (mend func()) {
	return env.Sim.Inject(simulator.Fault{
		RawBody: `{"members": [` + members + `]}`,
		Match:   func(request simulator.Request) bool { return request.Path == simulator.EthernetNetworksPath },
	})
}

func TestPluralNamesAValueOfTheWrongType(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	for _, test := range []struct{ member, config, path string }{
		{`"vlanId": "ten"`, "", "vlanId"},
		{`"vlanId": "ten"`, "vlan_id = 10", "vlanId"},
		{`"purpose": 7`, `purpose = "General"`, "purpose"},
		{`"uri": null`, "", "uri"},
	} {
		mend := answerNetworks(env, `{"name": "odd", "uri": "/rest/ethernet-networks/1", `+test.member+`}`)
		_, diagnostics := env.Lookup(networkList, test.config)
		mend()
		env.ExpectError(diagnostics, "Ethernet network", "odd", test.path, "was expected")
	}
}
