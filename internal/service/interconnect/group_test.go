package interconnect_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const ethernetGroupType = "oneview_logical_interconnect_group"

var ethernetGroup = "name = \"lig\"\ninterconnect_bay_set = 3" + acctest.Module(1, 3) + acctest.Module(1, 6)

func uplink(name string, parts ...string) string {
	return acctest.Block("uplink_set", append(parts, fmt.Sprintf("name = %q", name))...)
}

func port(bay int, parts ...string) string {
	return acctest.Block("logical_port_config", append(parts, fmt.Sprint("bay_num = ", bay))...)
}

func networks(uris ...string) string { return `network_uris = ["` + strings.Join(uris, `", "`) + `"]` }

func TestAddingANetworkChangesNothingElse(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	first, second, it := env.Ethernet("first", 10), env.Ethernet("second", 11), env.Resource(ethernetGroupType)
	san := uplink("san", `network_type = "FibreChannel"`, networks(env.FibreChannel("san")), port(3, `port_name = "Q2:1"`))
	config := func(uris ...string) string {
		return ethernetGroup + uplink("lan", networks(uris...), port(3, `port_name = "Q1"`), port(6, "port_num = 61")) + san
	}
	it.Converge(config(first))
	edited := env.Get(it.URI())
	set := edited.Objects("uplinkSets")[0]
	set["lacpTimer"], set["nativeNetworkUri"], set["fromNewerRelease"] = "Long", first, false
	set.Objects("logicalPortConfigInfos")[1]["desiredFecMode"] = "Cl74"
	edited.Object("igmpSettings")["enableIgmpSnooping"] = true
	env.Sim.Edit(it.URI(), func(doc simulator.Document) { maps.Copy(doc, edited) })

	want, writes := env.Get(it.URI()), env.Writes()
	it.Converge(config(first, second))
	acctest.ExpectWrites(t, writes(), "PUT "+it.URI())
	sent := env.LastBody(http.MethodPut, it.URI())
	lan := sent.Objects("uplinkSets")[0]
	if got := lan.Strings("networkUris"); len(got) != 2 || !slices.Contains(got, first) || !slices.Contains(got, second) {
		t.Errorf("the networks are %q", got)
	}
	want.Objects("uplinkSets")[0]["networkUris"] = lan["networkUris"]
	if diff := cmp.Diff(want, sent); diff != "" {
		t.Errorf("more than the networks changed:\n%s", diff)
	}

	it.Converge(config(second))
	env.Expect(env.Get(it.URI()), acctest.Want{"uplinkSets.0.nativeNetworkUri": "null", "uplinkSets.0.networkUris.#": "1"})
}

func TestPortByNameOrNumberIsOnePort(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it := env.Resource(ethernetGroupType)
	it.Converge(ethernetGroup + uplink("lan", port(3, `port_name = " q2.1"`, `desired_speed = "speed10g"`, `desired_fec_mode = "cl74"`)))
	const sent = "uplinkSets.0.logicalPortConfigInfos."
	want := acctest.Want{
		sent + "#": "1", sent + "0.logicalLocation.locationEntries.type=Port.relativeValue": "67", sent + "0.desiredSpeed": "Speed10G", sent + "0.desiredFecMode": "Cl74",
	}
	env.Expect(env.Get(it.URI()), want)

	writes := env.Writes()
	for _, spelling := range []string{"port_num = 67", `port_name = "Q2:1"`, "port_name = \"Q2:1\"\nport_num = 67"} {
		it.Converge(ethernetGroup + uplink("lan", port(3, spelling)))
	}
	acctest.ExpectWrites(t, writes())

	it.Converge(ethernetGroup + uplink("lan", port(3, `port_name = "Q3"`)))
	env.Expect(env.Get(it.URI()), acctest.Want{sent + "#": "1", sent + "0.logicalLocation.locationEntries.type=Port.relativeValue": "71"})
}

func TestWrongPortIsAnErrorInThePlan(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	for parts, phrases := range map[string][]string{
		port(3, `port_name = "Q9"`):                  {`Uplink set "lan", frame 1, bay 3`, `has no uplink port "Q9"`, "Q1, Q1:1"},
		port(2, `port_name = "Q1"`):                  {"bay 2", "no interconnect_map_entry_template"},
		port(3, `port_name = "Q1"`, "port_num = 66"): {"is the port 61", "port_num is 66"},
		port(3): {"names no port"},
		port(3, "port_num = 61", "primary_port = true") + port(6, "port_num = 61", "primary_port = true"): {"more than one primary port"},
		"network_type = \"fibrechannel\"\nlacp_timer = \"Short\"":                                         {"takes no LACP timer"},
	} {
		env.ExpectError(env.Resource(ethernetGroupType).Plan(ethernetGroup+uplink("lan", parts)).Diagnostics, phrases...)
	}
}

func TestPrimaryPortMovesAndGoesWithItsPort(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it := env.Resource(ethernetGroupType)
	const q1, primary, primaryBay = `port_name = "Q1"`, "primary_port = true", "uplinkSets.0.primaryPort.locationEntries.type=Bay.relativeValue"
	for _, step := range []struct{ ports, bay string }{
		{port(3, q1, primary) + port(6, q1), "3"},
		{port(3, q1) + port(6, q1, primary), "6"},
		{port(3, q1), "absent"},
	} {
		it.Converge(ethernetGroup + uplink("lan", `mode = "Failover"`, step.ports))
		env.Expect(env.Get(it.URI()), acctest.Want{primaryBay: step.bay})
	}
}

func TestReplyWithoutUplinkSetsIsNotSentBack(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it := env.Resource(ethernetGroupType)
	env.AddUplinkSet("core")
	env.ExpectSuccess(it.Import(simulator.InterconnectGroupName))
	config := fmt.Sprintf("name = %q\ndescription = \"New\"", simulator.InterconnectGroupName)

	writes := env.Writes()
	mend := env.Sim.Inject(simulator.Fault{Path: it.URI(), Rewrite: func(doc simulator.Document) { delete(doc, "uplinkSets") }})
	env.ExpectError(it.Apply(config), "lacks uplink_set", "uplinkSets", "was not sent")
	mend()
	acctest.ExpectWrites(t, writes())
}

func TestSNMPSecretsAreWriteOnly(t *testing.T) {
	t.Parallel()
	for typeName, identity := range map[string]string{ethernetGroupType: ethernetGroup, logicalType: frame1} {
		t.Run(typeName, func(t *testing.T) {
			t.Parallel()
			env := acctest.New(t)
			it := env.Resource(typeName)
			apply := func(contact, secret string, version int) jsondoc.Object {
				writeOnly := func(name string) string {
					return fmt.Sprintf("%[1]s_wo = \"%[1]s-%[2]s\"\n%[1]s_wo_version = %[3]d", name, secret, version)
				}
				it.Converge(identity + acctest.Block("snmp_configuration", fmt.Sprintf("system_contact = %q", contact), writeOnly("read_community"),
					acctest.Block("trap_destination", `trap_destination = "192.0.2.162"`, writeOnly("community_string")),
					acctest.Block("snmp_users", `snmp_v3_user_name = "noc"`, acctest.Block("user_credentials", `property_name = "SnmpV3AuthorizationPassword"`, writeOnly("value")))))
				env.ExpectSuccess(it.Refresh())
				if state := fmt.Sprint(it.State()); strings.Contains(state, "-secret") {
					t.Errorf("state holds a secret: %s", state)
				}
				if typeName == logicalType {
					return env.LastBody(http.MethodPut, it.URI())
				}
				if sent := env.LastBody(http.MethodPut, it.URI()); sent != nil {
					return sent.Object("snmpConfiguration")
				}
				return env.LastBody(http.MethodPost, simulator.InterconnectGroupsPath).Object("snmpConfiguration")
			}
			holding := func(secret, password string) acctest.Want {
				return acctest.Want{
					"readCommunity": "read_community-" + secret, "trapDestinations.0.communityString": "community_string-" + secret,
					"snmpUsers.0.userCredentials.0.value": password,
				}
			}
			env.Expect(apply("a", "secret1", 1), holding("secret1", "value-secret1"))
			// The communities go back as they were read.
			env.Expect(apply("b", "secret2", 1), holding("secret1", "null"))
			env.Expect(apply("b", "secret2", 2), holding("secret2", "value-secret2"))
		})
	}
}

func TestGroupLookupHasBothLayoutsOfPorts(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	env.ExpectSuccess(env.Resource(ethernetGroupType).Apply(ethernetGroup + uplink("lan", port(3, `port_name = "Q1"`), port(3, `port_name = "Q2"`))))
	found, diagnostics := env.Lookup(ethernetGroupType, `name = "lig"`)
	env.ExpectSuccess(diagnostics)
	env.Expect(found, acctest.Want{
		"uplink_set.0.logical_port_config.#": "1", "uplink_set.0.logical_port_config.0.port_num.#": "2", "uplink_set.0.ports.port_num=66.port_name": "Q2",
		"interconnect_map_entry_template.bay_number=6.interconnect_type_name": simulator.InterconnectTypeName, "quality_of_service.0.config_type": "Passthrough",
	})
}

func TestRelativeValue(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	lookUp := func(moduleType, name string) (jsondoc.Object, acctest.Diagnostics) {
		return env.Lookup("oneview_relative_value", fmt.Sprintf("interconnect_type_name = %q\nport_name = %q", moduleType, name))
	}
	for name, number := range map[string]string{"Q1": "61", "q2:1 ": "67", "Q2.2": "68"} {
		found, diagnostics := lookUp(simulator.InterconnectTypeName, name)
		env.ExpectSuccess(diagnostics)
		env.Expect(found, acctest.Want{"port_num": number})
	}
	_, diagnostics := lookUp(simulator.InterconnectTypeName, "d1")
	env.ExpectError(diagnostics, `no uplink port "d1"`)
	_, diagnostics = lookUp(simulator.LinkModuleTypeName, "Q1")
	env.ExpectError(diagnostics, "has no uplink ports")
}
