package interconnect_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

func tracks(uri string) string { return fmt.Sprintf("network_set_uris = [%q]", uri) }

func networkSetOf(env *acctest.Env, member string) string {
	return env.Create(simulator.NetworkSetsPath, `{"name": "guests", "networkUris": [%q]}`, member)
}

func expectCarried(t *testing.T, set jsondoc.Object, want ...string) {
	t.Helper()
	if got := slices.Sorted(slices.Values(set.Strings("networkUris"))); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("the uplink set carries %q, want %q", got, want)
	}
}

func TestSetTrackedOutsideTerraformKeepsItsNetworks(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	first, second, guest := env.Ethernet("first", 10), env.Ethernet("second", 11), env.Ethernet("guest", 12)
	it, set := env.Resource(ethernetGroupType), networkSetOf(env, guest)
	it.Converge(ethernetGroup + uplink("core", networks(first)))

	group := env.Get(it.URI())
	core := group.Objects("uplinkSets")[0]
	core["networkSetUris"] = jsondoc.Array{set}
	if env.Attempt(http.MethodPut, it.URI(), group) == nil {
		t.Fatal("the simulator took a set without its network")
	}
	core["networkUris"] = jsondoc.Array{first, guest}
	env.Send(http.MethodPut, it.URI(), group)

	it.ExpectNoChanges(ethernetGroup + uplink("core", networks(first)))
	it.Converge(ethernetGroup + uplink("core", networks(first, second)))
	core = env.Get(it.URI()).Objects("uplinkSets")[0]
	expectCarried(t, core, first, second, guest)
	env.Expect(core, acctest.Want{"networkSetUris.0": set})
}

func TestUplinkSetTracksANetworkSet(t *testing.T) {
	t.Parallel()
	for _, keepDeparted := range []bool{false, true} {
		for _, typeName := range []string{ethernetGroupType, uplinkSetType} {
			env := acctest.New(t, simulator.Options{Frames: 1, Switches: simulator.Switches{KeepDepartedNetworks: keepDeparted}})
			own, old, added := env.Ethernet("own", 10), env.Ethernet("old", 11), env.Ethernet("added", 12)
			it, set := env.Resource(typeName), networkSetOf(env, old)
			config := func(sets string) string {
				if typeName == uplinkSetType {
					return uplinkSetIn(env, 1) + networks(own) + "\n" + sets
				}
				return ethernetGroup + uplink("up", networks(own), sets)
			}
			held := func() jsondoc.Object {
				doc := env.Get(it.URI())
				return append(doc.Objects("uplinkSets"), doc)[0]
			}
			it.Converge(config(tracks(set)))
			expectCarried(t, held(), own, old)

			env.Change(set, func(doc jsondoc.Object) { doc["networkUris"] = jsondoc.Array{old, added} })
			it.ExpectNoChanges(config(tracks(set)))
			env.Change(set, func(doc jsondoc.Object) { doc["networkUris"] = jsondoc.Array{added} })
			it.Converge(config(tracks(set)))
			expectCarried(t, held(), own, added)

			it.Converge(config("network_set_uris = []"))
			expectCarried(t, held(), own)
		}
	}
}

func TestUntrackedSetLeavesUndeclaredNetworks(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	own, guest := env.Ethernet("own", 10), env.Ethernet("guest", 11)
	it, identity, set := env.Resource(uplinkSetType), uplinkSetIn(env, 1), networkSetOf(env, guest)
	it.Converge(identity + networks(own) + "\n" + tracks(set) + fmt.Sprintf("\nnative_network_uri = %q", guest))
	found, _ := env.Lookup(uplinkSetType, identity)
	env.Expect(found, acctest.Want{"network_uris.#": "2"})

	it.Converge(identity + "network_set_uris = []")
	expectCarried(t, env.Get(it.URI()), own)
	env.Expect(env.Get(it.URI()), acctest.Want{"nativeNetworkUri": "null"})
}

func TestFailoverSettingsReachTheFrame(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it := env.Resource(uplinkSetType)
	config := uplinkSetIn(env, 1) + "failover_type = \"failoverbandwidththreshold\"\nfailover_bandwidth_threshold = 75\nlag_port_balance = \"Enabled\"\n"
	it.Converge(config)
	env.Expect(env.Get(it.URI()), acctest.Want{"failoverType": "FailoverBandwidthThreshold", "failoverBandwidthThreshold": "75", "lagPortBalance": "Enabled"})
	env.ExpectWarning(it.Plan(config+"failover_active_member_threshold = 2").Diagnostics, "failover_active_member_threshold has no effect")
}

func moduleIn(bay int, typeName string) string {
	return acctest.Block("interconnect_map_entry_template", fmt.Sprintf("bay_number = %d\ninterconnect_type_name = %q", bay, typeName))
}

func TestFibreChannelGroupIsForAnyFrame(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it, fabric := env.Resource(ethernetGroupType), networks(env.FibreChannel("a"))
	group := `name = "fc"` + moduleIn(2, simulator.FCModuleTypeName)
	it.Converge(group + uplink("a", fabric, port(2, `port_name = "1"`)))
	const ports = "uplinkSets.0.logicalPortConfigInfos."
	env.Expect(env.Get(it.URI()), acctest.Want{
		"enclosureIndexes": "[-1]", "interconnectBaySet": "2", "uplinkSets.0.networkType": "FibreChannel",
		"interconnectMapTemplate.interconnectMapEntryTemplates.0.enclosureIndex": "-1",
		ports + "0.logicalLocation.locationEntries.type=Enclosure.relativeValue": "-1",
	})

	group += moduleIn(5, simulator.FCModuleTypeName)
	it.Converge(group + uplink("a", fabric, port(2, `port_name = "1"`), port(2, `port_name = "2"`, "enclosure_num = -1")))
	env.Expect(env.Get(it.URI()), acctest.Want{ports + "#": "2", "interconnectMapTemplate.interconnectMapEntryTemplates.1.enclosureIndex": "-1"})
	env.ExpectError(it.Plan(group+uplink("a", fabric, port(5, `port_name = "1"`, "enclosure_num = 1"))).Diagnostics, "frame 1, bay 5", "in frame -1")
}

func TestSynergyGroupGetsItsBaySetFromItsBays(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it, config := env.Resource(ethernetGroupType), `name = "lig"`+moduleIn(6, simulator.InterconnectTypeName)
	env.ExpectError(it.Plan(config+moduleIn(2, simulator.InterconnectTypeName)).Diagnostics, "bay sets [2 3]")
	it.Converge(config)
	env.Expect(env.Get(it.URI()), acctest.Want{"interconnectBaySet": "3", "enclosureType": "SY12000"})

	sent := env.LastBody(http.MethodPost, simulator.InterconnectGroupsPath)
	sent["name"], sent["interconnectBaySet"] = "other", nil
	if env.Attempt(http.MethodPost, simulator.InterconnectGroupsPath, sent) == nil {
		t.Error("the simulator took a Synergy group with no bay set")
	}
}

func TestValuesOfAnOldChoiceGo(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it, lan := env.Resource(ethernetGroupType), env.Ethernet("lan", 10)
	trap := func(parts ...string) string {
		return acctest.Block("snmp_configuration", acctest.Block("trap_destination", append(parts, `trap_destination = "192.0.2.162"`)...))
	}
	qos := func(parts ...string) string {
		return acctest.Block("quality_of_service", acctest.Block("active_qos_config", parts...))
	}
	it.Converge(ethernetGroup + trap(`trap_format = "SNMPv3"`, `user_name = "monitor"`) +
		qos(`config_type = "CustomNoFCoE"`, `uplink_classification_type = "DOT1P"`) +
		uplink("up", networks(lan), `mode = "Failover"`, port(3, `port_name = "Q1"`, "primary_port = true")))
	env.Expect(env.LastBody(http.MethodPost, simulator.InterconnectGroupsPath), acctest.Want{
		"snmpConfiguration.snmpUsers": "[]", "snmpConfiguration.trapDestinations.0.trapSeverities": "[]", "internalNetworkUris": "[]",
	})

	rest := ethernetGroup + trap(`trap_format = "SNMPv1"`) + qos(`config_type = "Passthrough"`)
	it.Converge(rest + uplink("up", networks(env.FibreChannel("san")), `network_type = "FibreChannel"`, `mode = "Auto"`, port(3, `port_name = "Q1"`)))
	env.Expect(env.LastBody(http.MethodPut, it.URI()), acctest.Want{
		"uplinkSets.0.lacpTimer": "absent", "uplinkSets.0.failoverType": "absent", "uplinkSets.0.primaryPort": "null",
		"snmpConfiguration.trapDestinations.0.userName":             "absent",
		"qosConfiguration.activeQosConfig.uplinkClassificationType": "absent",
	})
	it.Converge(rest + uplink("up", networks(lan), `network_type = "Ethernet"`))
	env.Expect(env.Get(it.URI()), acctest.Want{"uplinkSets.0.ethernetNetworkType": "Tagged"})
}

func TestNetworksThatCannotGoTogetherFailInThePlan(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	lan, other := env.Ethernet("lan", 10), env.Ethernet("other", 11)
	for parts, phrase := range map[string]string{
		`network_type = "FibreChannel"`:               "cannot carry " + lan,
		fmt.Sprintf("native_network_uri = %q", other): "not among its networks",
	} {
		env.ExpectError(env.Resource(ethernetGroupType).Plan(ethernetGroup+uplink("up", networks(lan), parts)).Diagnostics, phrase)
		env.ExpectError(env.Resource(uplinkSetType).Plan(uplinkSetIn(env, 1)+networks(lan)+"\n"+parts).Diagnostics, phrase)
	}
}

func TestSettingsHaveTheirTypeBeforeAPI1600(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, simulator.Options{Frames: 1, APIVersion: 1200})
	env.Resource(ethernetGroupType).Converge(ethernetGroup + acctest.Block("interconnect_settings", "enable_rich_tlv = true"))
	env.Expect(env.LastBody(http.MethodPost, simulator.InterconnectGroupsPath), acctest.Want{"ethernetSettings.type": "EthernetInterconnectSettingsV6"})
}
