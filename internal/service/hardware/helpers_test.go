package hardware_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const (
	enclosureType   = "oneview_enclosure"
	rackManagerType = "oneview_rack_manager"
	profileType     = "oneview_server_profile"

	// No device of the inventory is at these.
	newHost, otherHost = "192.0.2.50", "192.0.2.60"
	admin              = "username = \"admin\"\npassword = \"first-secret\"\n"
)

func serverAt(host string) string { return fmt.Sprintf("hostname = %q\n", host) + admin }

func rangeOf(elements ...string) string {
	return `mp_hosts_and_ranges = ["` + strings.Join(elements, `", "`) + "\"]\n" + admin
}

func power(state, control string) string {
	return acctest.Block("server_power_state", fmt.Sprintf("power_state = %q\npower_control = %q", state, control))
}

func assignProfile(env *acctest.Env, server string) *acctest.Resource {
	profile := env.Resource(profileType)
	env.ExpectSuccess(profile.Apply(fmt.Sprintf("name = \"web\"\nhardware_name = %q", server)))
	return profile
}

func expectList(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("the %s were %q, want %q", what, got, want)
	}
}

// presses returns a function that lists the power events since its last call, each as "Off by PressAndHold".
func presses(env *acctest.Env) func() []string {
	seen := len(env.Sim.PowerEvents())
	return func() (events []string) {
		for _, event := range env.Sim.PowerEvents()[seen:] {
			events = append(events, map[bool]string{true: "On", false: "Off"}[event.On]+" by "+event.Control)
			seen++
		}
		return events
	}
}

func remove(env *acctest.Env, uri string) { env.Send(http.MethodDelete, uri, nil) }

func newAppliance(t *testing.T) *acctest.Env { return acctest.New(t, simulator.Options{Empty: true}) }

func example(t *testing.T, path string) string { return acctest.ReadFile(t, "../../../examples/"+path) }
