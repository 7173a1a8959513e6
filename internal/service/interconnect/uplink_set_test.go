package interconnect_test

import (
	"fmt"
	"net/http"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const uplinkSetType = "oneview_uplink_set"

func uplinkSetIn(env *acctest.Env, frame int) string {
	return fmt.Sprintf("name = \"up\"\nlogical_interconnect_uri = %q\n", env.URI(simulator.LogicalInterconnectsPath, simulator.LogicalInterconnectName(frame)))
}

func TestUplinkSetNameCountsWithinItsInterconnect(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	first, second := env.Resource(uplinkSetType), env.Resource(uplinkSetType)
	first.Converge(uplinkSetIn(env, 1))
	second.Converge(uplinkSetIn(env, 2))

	found, diagnostics := env.Lookup(uplinkSetType, uplinkSetIn(env, 2))
	env.ExpectSuccess(diagnostics)
	env.Expect(found, acctest.Want{"uri": second.URI()})
	_, diagnostics = env.Lookup(uplinkSetType, `name = "up"`)
	env.ExpectError(diagnostics, first.URI())
	_, diagnostics = env.Lookup(uplinkSetType, uplinkSetIn(env, 3))
	env.ExpectError(diagnostics, `has no uplink set named "up"`)
}

func TestUplinkSetWaitsForABusyInterconnect(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it := env.Resource(uplinkSetType)
	for method, write := range []func() acctest.Diagnostics{
		func() acctest.Diagnostics { return it.Apply(uplinkSetIn(env, 1)) },
		func() acctest.Diagnostics { return it.Apply(uplinkSetIn(env, 1) + `lacptimer = "Long"`) },
		it.Destroy,
	} {
		env.Sim.Inject(simulator.Fault{
			Method: []string{http.MethodPost, http.MethodPut, http.MethodDelete}[method], Path: simulator.UplinkSetsPath, Times: 2,
			Status: http.StatusBadRequest, Code: "CRM_ONGOING_OPERATION_ON_LOGICAL_INTERCONNECT",
		})
		env.ExpectSuccess(write())
	}
	env.ExpectNames(simulator.UplinkSetsPath)
}

func TestUplinkSetPortIsKnownByNameOrURI(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it, identity := env.Resource(uplinkSetType), uplinkSetIn(env, 1)
	it.Converge(identity + acctest.Block("port_config_infos", "bay_number = 3", `port_number = "q2.1"`))
	port := env.Get(it.URI()).Objects("portConfigInfos")[0]
	env.Expect(port, acctest.Want{"location.locationEntries.type=Port.value": "Q2:1", "location.locationEntries.type=Enclosure.value": env.URI(simulator.EnclosuresPath, "Frame1")})

	writes := env.Writes()
	it.Converge(identity + acctest.Block("port_config_infos", fmt.Sprintf("port_uri = %q", port.String("portUri"))))
	acctest.ExpectWrites(t, writes())
	env.ExpectError(it.Apply(identity+acctest.Block("port_config_infos", "bay_number = 3")), "names no port")
}
