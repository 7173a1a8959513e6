package hardware_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

// device is a kind of hardware that is added by its address.
type device struct {
	typeName, collection, hostArgument, userArgument string
	// refreshMethod and refreshRoute pass credentials on.
	refreshMethod, refreshRoute string
}

func (d device) config(host, user, more string) string {
	return fmt.Sprintf("%s = %q\n%s = %q\n%s\n", d.hostArgument, host, d.userArgument, user, more)
}

func (d device) at(host string) string { return d.config(host, "admin", `password = "first-secret"`) }

func (d device) refresh(uri string) string { return d.refreshMethod + " " + uri + d.refreshRoute }

func forEachDevice(t *testing.T, test func(t *testing.T, env *acctest.Env, it *acctest.Resource, d device)) {
	t.Parallel()
	for _, d := range []device{
		{serverType, simulator.HardwarePath, "hostname", "username", http.MethodPut, "/refreshState"},
		{enclosureType, simulator.EnclosuresPath, "host_name", "user_name", http.MethodPut, "/refreshState"},
		{rackManagerType, simulator.RackManagersPath, "hostname", "username", http.MethodPatch, ""},
	} {
		t.Run(d.typeName, func(t *testing.T) {
			t.Parallel()
			env := newAppliance(t)
			env.Sim.SetDevicePassword(newHost, "first-secret")
			test(t, env, env.Resource(d.typeName), d)
		})
	}
}

func TestNewCredentialsOnlyRefresh(t *testing.T) {
	forEachDevice(t, func(t *testing.T, env *acctest.Env, it *acctest.Resource, d device) {
		it.Converge(d.at(newHost))
		writes, changed := env.Writes(), d.config(newHost, "admin", `password = "second-secret"`)
		refused := it.Apply(changed)
		env.ExpectError(refused, "refused the user name or password")
		if env.Expect(it.State(), acctest.Want{"password": "first-secret"}); strings.Contains(refused.Errors(), "second-secret") {
			t.Errorf("the error shows the password: %s", refused.Errors())
		}
		env.Sim.SetDevicePassword(newHost, "second-secret")
		it.Converge(changed)
		acctest.ExpectWrites(t, writes(), d.refresh(it.URI()), d.refresh(it.URI()))
		it.Converge("")
		expectList(t, "writes for removing the credentials", writes())
	})
}

func TestWriteOnlyPassword(t *testing.T) {
	forEachDevice(t, func(t *testing.T, env *acctest.Env, it *acctest.Resource, d device) {
		writeOnly := func(password string, version int) string {
			return fmt.Sprintf("password_wo = %q\npassword_wo_version = %d\n", password, version)
		}
		it.Converge(d.config(newHost, "admin", writeOnly("first-secret", 1)))
		env.Sim.SetDevicePassword(newHost, "second-secret")
		writes := env.Writes()
		it.Converge(d.config(newHost, "admin", writeOnly("second-secret", 1)+`timeouts { update = "5m" }`))
		expectList(t, "writes with the same version", writes())
		it.Converge(d.config(newHost, "admin", writeOnly("second-secret", 2)))
		expectList(t, "writes with a new version", writes(), d.refresh(it.URI()))
		it.Converge(d.config(newHost, "root", writeOnly("second-secret", 2)))
		expectList(t, "writes with a new user", writes(), d.refresh(it.URI()))
		if state := fmt.Sprint(it.State()); strings.Contains(state, "-secret") {
			t.Errorf("the state has a password: %s", state)
		}
	})
}

func TestNewAddressKeepsTheHardware(t *testing.T) {
	forEachDevice(t, func(t *testing.T, env *acctest.Env, it *acctest.Resource, d device) {
		it.Converge(d.at(newHost))
		env.ExpectError(it.Apply(d.at(otherHost)), "The device at "+otherHost+" is not")
		env.ExpectError(it.Plan(fmt.Sprintf("%s = %q", d.hostArgument, otherHost)).Diagnostics, "A new "+d.hostArgument+" needs "+d.userArgument)
		env.Sim.MoveDevice(newHost, otherHost)
		writes := env.Writes()
		env.ExpectWarning(it.Converge(d.at(otherHost)), "its address changes")
		it.Converge(d.at(" HTTPS://" + otherHost + "/"))
		acctest.ExpectWrites(t, writes(), d.refresh(it.URI()))
	})
}

func TestAddThatFailsLeavesNothing(t *testing.T) {
	forEachDevice(t, func(t *testing.T, env *acctest.Env, it *acctest.Resource, d device) {
		env.ExpectError(it.Plan("").Diagnostics, "Set "+d.hostArgument)
		env.ExpectError(it.Plan(d.config(newHost, "admin", "")).Diagnostics, "Adding it needs "+d.userArgument, "password_wo")
		env.ExpectError(it.Apply(d.config(newHost, "admin", `password = "wrong"`)), "refused the user name or password")
		env.ExpectError(it.Apply(d.at(simulator.SilentAddress)), "cannot reach "+simulator.SilentAddress)
		env.ExpectError(it.Apply(d.at(simulator.ClaimedAddress)), "managed by another system")
		if env.ExpectNames(d.collection); it.State() != nil {
			t.Errorf("there is a state: %v", it.State())
		}
		it.Converge(d.at(simulator.ClaimedAddress) + "force = true")
	})
}

// The appliance does not report a DNS name of which the device knows nothing.
func TestAddingTwicePrintsTheImportBlock(t *testing.T) {
	forEachDevice(t, func(t *testing.T, env *acctest.Env, it *acctest.Resource, d device) {
		it.Converge(d.at(newHost))
		env.Sim.NameDevice(newHost, "alias.example.com")
		for _, host := range []string{newHost, "alias.example.com"} {
			namesake := env.Resource(d.typeName)
			if env.ExpectError(namesake.Apply(d.at(host)), "import {", fmt.Sprintf("id = %q", it.URI())); namesake.State() != nil {
				t.Errorf("adding %s again left a state", host)
			}
		}
	})
}

func TestImportedHardwareIsRemovedOnlyIfItHasAnAddress(t *testing.T) {
	forEachDevice(t, func(t *testing.T, env *acctest.Env, it *acctest.Resource, d device) {
		it.Converge(d.at(newHost))
		imported, writes := env.Resource(d.typeName), env.Writes()
		env.ExpectSuccess(imported.Import(it.URI()))
		imported.ExpectNoChanges("")
		env.ExpectWarning(imported.Destroy(), "stays on the appliance")
		env.ExpectSuccess(imported.Import(it.URI()))
		imported.Converge(d.at(newHost))
		acctest.ExpectWrites(t, writes())
		env.ExpectSuccess(imported.Destroy())
		env.ExpectNames(d.collection)
	})
}

func TestRackManagerIsNotRemovedFromUnderAProfile(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, simulator.Options{Frames: 1})
	it := env.Resource(rackManagerType)
	it.Converge(serverAt(newHost))
	partition := env.List(it.URI() + "/partitions")[0]
	profile, writes := assignProfile(env, partition.String("serverHardwareUri")), env.Writes()
	env.ExpectError(it.DestroyWithConsent(), `server profile "web"`, partition.String("name"))
	acctest.ExpectWrites(t, writes())

	env.ExpectSuccess(profile.Destroy())
	env.ExpectSuccess(it.Destroy())
	if env.Doc(simulator.HardwarePath, partition.String("name")) != nil {
		t.Error("its partition is still there")
	}
}
