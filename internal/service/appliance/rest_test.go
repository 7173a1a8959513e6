package appliance_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const restType = "oneview_rest"

func readREST(env *acctest.Env, arguments string) (jsondoc.Object, acctest.Diagnostics) {
	found, diagnostics := env.Lookup(restType, arguments)
	env.ExpectSuccess(diagnostics)
	return env.JSON("%s", found.String("json")), diagnostics
}

func TestRESTReadsPagesAndQueries(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	env.Ethernet("R&D 50% #1", 10)
	env.Ethernet("other", 20)
	writes := env.Writes()

	found, _ := readREST(env, "path = \" /REST/ethernet-networks/\"\nquery = { filter = \"name='R&D 50% #1'\", sort = null }")
	env.Expect(found, want{"members.#": "1", "members.0.vlanId": "10"})
	const firstPage = "path = \"/rest/ethernet-networks?count=1\"\n"
	_, diagnostics := readREST(env, firstPage)
	env.ExpectWarning(diagnostics, "only a part", "1 of 2", "all_pages")
	found, _ = readREST(env, firstPage+"all_pages = true")
	env.Expect(found, want{"members.#": "2", "total": "2"})
	acctest.ExpectWrites(t, writes())
}

func TestRESTStaysBelowRestOnTheAppliance(t *testing.T) {
	t.Parallel()
	env, other := acctest.New(t), acctest.New(t)
	host := strings.TrimPrefix(other.Sim.URL(), "https://")
	for _, path := range []string{"", "/rest/", "/doc", "/rest/../doc", "/rest/%2e%2e/doc", "https://me:hunter2@" + host + "/rest/version", "//" + host + "/rest/version"} {
		_, diagnostics := env.Lookup(restType, fmt.Sprintf("path = %q", path))
		if env.ExpectError(diagnostics, "/rest"); strings.Contains(diagnostics.Errors(), "hunter2") {
			t.Errorf("the error shows a password:\n%s", diagnostics.Errors())
		}
	}
	for _, request := range append(env.Sim.Requests(), other.Sim.Requests()...) {
		t.Errorf("%s %s was sent", request.Method, request.Path)
	}
}

func TestRESTKeepsSecretsOutOfState(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	uri := env.Create(simulator.SNMPv1DestinationsPath+"/1", `{"destination": "192.0.2.1", "communityString": "hidden"}`)
	env.Sim.Edit(uri, func(doc simulator.Document) { doc["notes"] = []any{simulator.Password, "plain"} })
	found, _ := readREST(env, fmt.Sprintf("path = %q", uri))
	env.Expect(found, want{"destination": "192.0.2.1", "communityString": "null", "notes.0": "null", "notes.1": "plain"})
}
