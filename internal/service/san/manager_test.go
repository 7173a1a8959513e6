package san_test

import (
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
		edited(brocade, `username = "admin"`, ""):       {"needs Username"},
		edited(brocade, `"switch"`, `"locked"`):         {"refused the user name or password"},
		edited(brocade, `"switch"`, `" 198.51.100.20"`): {"import {"},
	} {
		env.ExpectError(env.Resource(managerType).Apply(config), phrases...)
	}
	env.ExpectNames(simulator.SANManagersPath, simulator.SANManagerName)
}
