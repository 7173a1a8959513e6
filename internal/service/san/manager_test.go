package san_test

import (
	"net/http"
	"testing"

	"terraform-provider-oneview/internal/simulator"
)

const brocade = "provider_display_name = \"Brocade FOS Switch\"\nhostname = \"switch\"\nusername = \"admin\"\npassword = \"switch-secret\"\n"

func TestManagerTakesItsProvidersDefaultsAndDiscoversSANs(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(managerType)
	it.Converge(edited(brocade, "Brocade FOS Switch", "brocade network advisor"))
	env.Expect(it.State(), want{"port": "5989", "use_ssl": "true", "use_https": "null"})

	const named = `name = "san of switch"`
	san, diagnostics := env.Lookup("oneview_managed_san", named)
	env.ExpectSuccess(diagnostics)
	network := env.Resource("oneview_fc_network")
	network.Converge("name = \"fabric\"\nfabric_type = \"FabricAttach\"\n" + argument("managed_san_uri", san.String("uri")))
	san, _ = env.Lookup("oneview_managed_san", named)
	env.Expect(san, want{"san_manager_uri": it.URI(), "associated_networks.0.uri": network.URI()})

	env.ExpectError(it.Destroy(), "fabric", "stays in state")
	env.ExpectSuccess(network.Destroy())
	env.ExpectSuccess(it.Destroy())
	env.ExpectNames(simulator.ManagedSANsPath, "SAN-A", "SAN-B")
}

func TestSlipsInAManagerNameTheCause(t *testing.T) {
	env := newEnv(t)
	env.Sim.NameDevice("198.51.100.21", "locked")
	env.Sim.SetDevicePassword("198.51.100.21", "another")
	for config, phrases := range map[string][]string{
		edited(brocade, "FOS", "FSO"):                   {"Brocade FSO Switch", "Brocade FOS Switch"},
		brocade + "snmp_port = 161":                     {`takes no "SnmpPort"`},
		edited(brocade, `username = "admin"`, ""):       {"needs username"},
		edited(brocade, `"switch"`, `"locked"`):         {"refused the user name or password"},
		edited(brocade, `"switch"`, `" 198.51.100.20"`): {"import {"},
	} {
		env.ExpectError(env.Resource(managerType).Apply(config), phrases...)
	}
	env.ExpectNames(simulator.SANManagersPath, simulator.SANManagerName)
}

func TestManagerUpdateNeverSendsAnEmptyPassword(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(managerType)
	config := edited(brocade, `password = "switch-secret"`, "password_wo = \"switch-secret\"\npassword_wo_version = 1")
	it.Converge(config)
	const password = "connectionInfo.name=Password.value"

	it.Converge(config + "use_https = false")
	env.Expect(env.LastBody(http.MethodPut, it.URI()), want{password: "absent", "connectionInfo.name=UseHttps.value": "false"})

	it.Converge(edited(edited(config, "admin", "operator"), "switch-secret", "operator-secret"))
	if got := env.Sim.DeviceSecret(it.URI(), "Password"); got != "operator-secret" {
		t.Errorf("the new user has the password %q", got)
	}
}

func TestManagerTakesAPartOfItsDocument(t *testing.T) {
	env := newEnv(t)
	uri := env.URI(simulator.SANManagersPath, simulator.SANManagerName)
	env.Send(http.MethodPut, uri, env.JSON(`{"connectionInfo": [{"name": "Username", "value": "operator"}]}`))
	env.Expect(env.Get(uri), want{"connectionInfo.name=Username.value": "operator", "name": simulator.SANManagerName})
	if env.Attempt(http.MethodPut, uri, env.Get(uri)) == nil {
		t.Error("the empty password of a read was taken back")
	}
}
