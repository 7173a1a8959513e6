package enclosure_test

import (
	"fmt"
	"net/http"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func TestGroupLookup(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	group := env.Doc(simulator.EnclosureGroupsPath, simulator.EnclosureGroupName)
	found, diagnostics := env.Lookup("oneview_enclosure_group", fmt.Sprintf("name = %q", simulator.EnclosureGroupName))
	env.ExpectSuccess(diagnostics)
	env.Expect(found, acctest.Want{
		"uri": group.String("uri"), "enclosure_count": "1", "ip_addressing_mode": "DHCP", "ip_range_uris.#": "0", "interconnect_bay_mappings.#": "4",
		"interconnect_bay_mappings.interconnect_bay=4.logical_interconnect_group_uri": env.URI(simulator.SASLogicalInterconnectGroupsPath, simulator.SASLogicalInterconnectGroupName),
	})

	_, diagnostics = env.Lookup("oneview_enclosure_group", `name = "EG"`)
	env.ExpectError(diagnostics, `named "EG"`)
}

func TestGroupTakesNamesAsTyped(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it, scope := env.Resource("oneview_enclosure_group"), env.Scope("team")
	ethernet := env.URI(simulator.InterconnectGroupsPath, simulator.InterconnectGroupName)
	config := func(group, scope string) string {
		return fmt.Sprintf("name = \"eg\"\ninitial_scope_uris = [%q]", scope) + acctest.BayMapping(3, group)
	}
	it.Converge(config("lig-ethernet ", "Team"))
	env.Expect(env.LastBody(http.MethodPost, simulator.EnclosureGroupsPath), acctest.Want{
		"interconnectBayMappings.0.logicalInterconnectGroupUri": ethernet, "initialScopeUris.0": scope,
	})

	writes := env.Writes()
	it.Converge(config(ethernet+"/", scope))
	it.Converge(config(simulator.InterconnectGroupName, "team"))
	env.ExpectError(it.Apply(config("LIG", "team")), `logical interconnect group is named "LIG"`)
	env.ExpectError(it.Apply(config(ethernet, "absent")), `scope is named "absent"`)
	acctest.ExpectWrites(t, writes())
}

func TestEachBayKeepsItsOwnSpellingOfOneGroup(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it, name := env.Resource("oneview_enclosure_group"), simulator.InterconnectGroupName
	uri := env.URI(simulator.InterconnectGroupsPath, name)
	it.Converge("name = \"eg\"\n" + acctest.BayMapping(3, name) + acctest.BayMapping(6, uri))
	env.Expect(it.State(), acctest.Want{
		"interconnect_bay_mappings.interconnect_bay=3.logical_interconnect_group_name": name,
		"interconnect_bay_mappings.interconnect_bay=6.logical_interconnect_group_name": uri,
	})
}

func TestGroupGetsItsDescriptionAfterItsCreate(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, simulator.Options{Frames: 1})
	it := env.Resource("oneview_enclosure_group")
	it.Converge("name = \"eg\"\ndescription = \"Row 2\"\nenclosure_type_uri = \"/rest/enclosure-types/SY12000\"")
	env.Expect(env.LastBody(http.MethodPost, simulator.EnclosureGroupsPath), acctest.Want{"description": "absent"})
	env.Expect(env.Get(it.URI()), acctest.Want{"description": "Row 2"})
}

func TestGroupHasRangesOnlyWithAPool(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, simulator.Options{Frames: 1})
	subnet := env.Create(simulator.SubnetsPath, `{"networkId": "10.1.0.0", "subnetmask": "255.255.255.0", "gateway": "10.1.0.1"}`)
	addresses := env.Create(simulator.RangesPath,
		`{"name": "frames", "subnetUri": %q, "startStopFragments": [{"startAddress": "10.1.0.10", "endAddress": "10.1.0.50"}]}`, subnet)
	it, ranges := env.Resource("oneview_enclosure_group"), fmt.Sprintf("ip_range_uris = [%q]", addresses)
	inMode := func(mode string) string { return fmt.Sprintf("name = \"eg\"\nip_addressing_mode = %q\n", mode) }
	env.ExpectError(it.Plan(inMode("IpPool")).Diagnostics, "needs at least one range")
	env.ExpectWarning(it.Plan(inMode("DHCP")+ranges).Diagnostics, "ip_range_uris has no effect")
	it.Converge(inMode("IpPool") + ranges)
	it.Converge(inMode("DHCP"))
	env.Expect(env.Get(it.URI()), acctest.Want{"ipRangeUris": "[]"})
}
