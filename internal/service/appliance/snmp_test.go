package appliance_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

type want = acctest.Want

const (
	v1Type       = "oneview_appliance_snmp_v1_trap_destinations"
	v3Type       = "oneview_appliance_snmpv3_trap_destinations"
	snmpUserType = "oneview_appliance_snmpv3_user"
)

func writeOnly(name, value string, version int) string {
	return fmt.Sprintf("\n%[1]s_wo = %[2]q\n%[1]s_wo_version = %[3]d\n", name, value, version)
}

func TestV1DestinationsGetNumbersOfTheirOwn(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	to := func(host int) string {
		return fmt.Sprintf("destination = \"192.0.2.%d\"\ncommunity_string = \"community\"\n", host)
	}
	chosen := env.Resource(v1Type)
	chosen.Converge(to(9) + `destination_id = "2"`)
	env.ExpectSuccess(env.Together(3, func(i int) acctest.Diagnostics { return env.Resource(v1Type).Apply(to(i)) }))
	for id := 1; id <= 4; id++ {
		env.Expect(env.Get(fmt.Sprintf("%s/%d", simulator.SNMPv1DestinationsPath, id)), want{"port": "162"})
	}
	env.ExpectError(env.Resource(v1Type).Apply(to(10)+`destination_id = "02"`), `"192.0.2.9" has the number 2`)
	env.ExpectError(env.Resource(v1Type).Plan(`destination = "192.0.2.10"`).Diagnostics, "create needs community_string")
	chosen.Converge(to(9) + `destination_id = "7"`)
	env.Expect(chosen.State(), want{"id": "7"})
}

func TestCommunityStringIsFollowedUnlessWriteOnly(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	const host = "destination = \"traps.example.com\"\n"
	it := env.Resource(v1Type)
	it.Converge(host + writeOnly("community_string", "first-community", 1))
	it.Converge(host + "port = 1162" + writeOnly("community_string", "unsent-community", 1))
	env.Expect(env.Get(it.URI()), want{"communityString": "first-community", "port": "1162"})
	it.Converge(host + writeOnly("community_string", "second-community", 2))
	env.Expect(env.Get(it.URI()), want{"communityString": "second-community"})
	if env.ExpectSuccess(it.Refresh()); strings.Contains(fmt.Sprint(it.State()), "-community") {
		t.Errorf("state has the secret: %v", it.State())
	}

	plain := host + `community_string = "third-community"`
	it.Converge(plain)
	env.Sim.Edit(it.URI(), func(doc simulator.Document) { doc["communityString"] = "public" })
	it.Converge(plain)
	env.Expect(env.Get(it.URI()), want{"communityString": "third-community"})
}

func TestWriteOnlyPassphrases(t *testing.T) {
	t.Parallel()
	for _, wantsThemAll := range []bool{false, true} {
		env := acctest.New(t, simulator.Options{Switches: simulator.Switches{RefuseNullPasswords: wantsThemAll}})
		it := env.Resource(snmpUserType)
		apply := func(cipher, phrase string, version int, held string) {
			t.Helper()
			it.Converge(fmt.Sprintf("user_name = \"traps\"\nsecurity_level = \"authentication AND privacy\"\nauthentication_protocol = \"sha512\"\nprivacy_protocol = %q", cipher) +
				writeOnly("authentication_passphrase", phrase+"-signs", version) + writeOnly("privacy_passphrase", phrase+"-hides", version))
			if signs, hides := env.Sim.Passphrases(it.URI()); signs != held+"-signs" || hides != held+"-hides" {
				t.Errorf("the passphrases are %q and %q, want those of %q", signs, hides, held)
			}
		}
		apply("AES-128", "first", 1, "first")
		apply("AES-256", "other", 1, map[bool]string{false: "first", true: "other"}[wantsThemAll])
		apply("AES-256", "second", 2, "second")
	}
}

func TestSecurityLevelDecidesWhatIsSent(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	const signs = "user_name = \"traps\"\nauthentication_protocol = \"SHA1\"\nauthentication_passphrase = \"signing-phrase\"\n"
	it := env.Resource(snmpUserType)
	env.ExpectError(it.Plan(signs+`security_level = "Authentication and privacy"`).Diagnostics, "create needs privacy_protocol")
	it.Converge(signs + `security_level = "Authentication"`)
	env.ExpectWarning(it.Converge(signs+`security_level = "None"`), "authentication_protocol has no effect")
	env.Expect(env.Get(it.URI()), want{"securityLevel": "None", "authenticationProtocol": "null"})
}

func TestTrapUserIsExplained(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	user, destination := env.Resource(snmpUserType), env.Resource(v3Type)
	user.Converge("user_name = \"traps\"\nsecurity_level = \"None\"")
	as := func(attribute string) string {
		return fmt.Sprintf("destination_address = \"192.0.2.1\"\nuser_id = %q", user.State().String(attribute))
	}
	env.ExpectError(destination.Apply(as("id")), "Use its user_id", user.State().String("user_id"))
	destination.Converge(as("user_id"))
	env.ExpectError(user.Destroy(), "trap destinations use it", "192.0.2.1")

	_, diagnostics := env.Lookup(v3Type, `id_field = "absent"`)
	env.ExpectError(diagnostics, `"absent"`, "not found")
	_, diagnostics = env.Lookup(v3Type, "")
	env.ExpectError(diagnostics, "Set id_field or destination_address")
}
