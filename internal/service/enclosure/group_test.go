package enclosure_test

import (
	"fmt"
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
