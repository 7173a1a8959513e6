package appliance_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const alertsType = "oneview_alerts"

func TestAlertsAreFiltered(t *testing.T) {
	t.Parallel()
	for _, ignored := range []bool{false, true} {
		env := acctest.New(t, simulator.Options{Empty: true, Switches: simulator.Switches{IgnoreFilters: ignored}})
		network, scope := env.Ethernet("front", 10), env.Scope("team")
		env.Sim.RaiseAlert(network, simulator.Document{"description": "hot", "severity": "Critical", "healthCategory": "Thermal"})
		env.Sim.RaiseAlert(scope, simulator.Document{"description": "locked", "alertState": "Locked"})
		env.Sim.RaiseAlert(network, simulator.Document{"description": "gone", "severity": "Critical", "alertState": "Cleared"})
		env.Sim.RaiseAlert(scope, simulator.Document{"description": "vague", "severity": nil})
		for filters, wanted := range map[string]string{
			``:                                       "hot locked vague",
			`severities = [" critical"]`:             "hot vague",
			`alert_states = ["cleared"]`:             "gone",
			`alert_states = ["Cleared", "a' or"]`:    "gone",
			`resource_uris = ["` + network + `/"]`:   "hot",
			`resource_uris = []`:                     "",
			`resource_categories = ["scopes"]`:       "locked vague",
			`health_categories = ["thermal"]`:        "hot",
			`description_regex = "^[hl]o"`:           "hot locked",
			`created_after = "2999-01-01t00:00:00z"`: "",
		} {
			found, diagnostics := env.Lookup(alertsType, filters)
			env.ExpectSuccess(diagnostics)
			env.Expect(found, want{"uris.#": fmt.Sprint(len(strings.Fields(wanted)))})
			for description := range strings.FieldsSeq(wanted) {
				if acctest.At(found, "members.description="+description) == "absent" {
					t.Errorf("%q leaves out %q", filters, description)
				}
			}
		}
	}
}

// A check that passes on a failed read would be worse than none.
func TestAlertsNeverPassForNone(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	expectError := func(filters string, phrases ...string) {
		t.Helper()
		_, diagnostics := env.Lookup(alertsType, filters)
		env.ExpectError(diagnostics, phrases...)
	}
	expectError(`severities = []`, "at least 1")
	expectError(`description_regex = "("`, "description_regex is not valid")
	expectError(`created_after = "yesterday"`, "is not a time")
	mend := env.Sim.Inject(simulator.Fault{Path: simulator.AlertsPath, Rewrite: func(doc simulator.Document) { doc["severity"] = 3 }})
	expectError(`severities = ["Critical"]`, "severity", "a string was expected")
	mend()
	env.Sim.Inject(simulator.Fault{Path: simulator.AlertsPath, Status: http.StatusInternalServerError})
	expectError("", "HTTP 500")
}
