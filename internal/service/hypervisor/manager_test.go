package hypervisor_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

type want = acctest.Want

const (
	vCenter = "vcenter.example.com"
	login   = "name = \"" + vCenter + "\"\nusername = \"oneview\"\n"
)

func trustingManager(t *testing.T) (*acctest.Env, *acctest.Resource) {
	t.Parallel()
	env := acctest.New(t)
	env.Trust(vCenter)
	return env, env.Resource("oneview_hypervisor_manager")
}

func expectNoWrite(t *testing.T, env *acctest.Env, work func()) {
	t.Helper()
	writes := env.Writes()
	if work(); len(writes()) > 0 {
		t.Errorf("the provider sent %q", writes())
	}
}

func TestUntrustedManagerNamesTheCure(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it := env.Resource("oneview_hypervisor_manager")
	if env.ExpectError(it.Apply(login+`password = "first-one"`), "does not trust", "oneview_server_certificate", "depends_on"); it.State() != nil {
		t.Errorf("state has %v", it.State())
	}
}

func TestWrongPasswordIsRefusedAndNotShown(t *testing.T) {
	env, it := trustingManager(t)
	env.Sim.NameDevice("192.0.2.50", vCenter)
	env.Sim.SetDevicePassword("192.0.2.50", "first-one")
	it.Converge(login + `password = "first-one"`)
	diagnostics := it.Apply(login + `password = "second-one"`)
	if env.ExpectError(diagnostics, "refused the user name or password"); strings.Contains(diagnostics.Errors(), "second-one") {
		t.Errorf("the error shows the password:\n%s", diagnostics.Errors())
	}
	env.Sim.SetDevicePassword("192.0.2.50", "second-one")
	it.Converge(login + `password = "second-one"`)
	env.Expect(env.LastBody(http.MethodPut, it.URI()), want{"password": "second-one"})
	env.Expect(it.State(), want{"resource_paths.1.user_path": "DC2", "available_dvs_versions.#": "2"})
}

func TestWriteOnlyPassword(t *testing.T) {
	env, it := trustingManager(t)
	writeOnly := func(password string, version int) string {
		return login + fmt.Sprintf("password_wo = %q\npassword_wo_version = %d\n", password, version)
	}
	it.Converge(writeOnly("first-one", 1))
	env.Expect(env.LastBody(http.MethodPost, simulator.HypervisorManagersPath), want{"password": "first-one"})
	it.Converge(writeOnly("second-one", 1) + `display_name = "Lab"`)
	env.Expect(env.LastBody(http.MethodPut, it.URI()), want{"password": "null", "displayName": "Lab"})
	it.Converge(writeOnly("second-one", 2))
	env.Expect(env.LastBody(http.MethodPut, it.URI()), want{"password": "second-one"})
}

func TestFirstPasswordAfterAnImport(t *testing.T) {
	env, original := trustingManager(t)
	original.Converge(login + `password = "first-one"`)
	imported := func() *acctest.Resource {
		it := env.Resource("oneview_hypervisor_manager")
		env.ExpectSuccess(it.Import(vCenter))
		return it
	}
	sends := func(it *acctest.Resource, password string) {
		t.Helper()
		it.Converge(login + fmt.Sprintf("password = %q", password))
		env.Expect(env.LastBody(http.MethodPut, it.URI()), want{"password": password})
	}
	it := imported()
	expectNoWrite(t, env, func() { env.ExpectWarning(it.Converge(login+`password = "first-one"`), "recorded, and not sent") })
	it.Converge(login)
	sends(it, "second-one")

	env.Sim.Edit(it.URI(), func(doc simulator.Document) { doc["state"] = "Disconnected" })
	sends(imported(), "third-one")
}

func TestForceGoesWithAnUpdate(t *testing.T) {
	env, it := trustingManager(t)
	const config = login + "password = \"first-one\"\n"
	it.Converge(config + `force = "true"`)
	it.Converge(config + "force = \" True\"\ndisplay_name = \"a\"")
	it.Converge(config + "force = \"\"\ndisplay_name = \"b\"")
	var queries []string
	for _, request := range env.Sim.Requests() {
		if request.Method != http.MethodGet && strings.HasPrefix(request.Path, simulator.HypervisorManagersPath) {
			queries = append(queries, request.Method+" "+request.Query.Encode())
		}
	}
	if got := strings.Join(queries, ","); got != "POST ,PUT force=true,PUT " {
		t.Errorf("the writes were %q", got)
	}
}
