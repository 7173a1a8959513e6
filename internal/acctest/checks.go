package acctest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"
)

// Then makes a step's check of a function that reports to the test itself.
func Then(check func()) resource.TestCheckFunc {
	return func(*terraform.State) error {
		check()
		return nil
	}
}

// Holds checks the object of that name on the appliance.
func (e *Env) Holds(collection, name string, want Want) resource.TestCheckFunc {
	return Then(func() {
		e.t.Helper()
		e.Expect(e.Doc(collection, name), want)
	})
}

// ExpectNames fails the test unless a collection has just these objects.
func (e *Env) ExpectNames(collection string, want ...string) {
	e.t.Helper()
	if got := e.Names(collection); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		e.t.Errorf("%s has %q, want %q", collection, got, want)
	}
}

// Warned checks that the phrases are in the warnings since the last look.
func (e *Env) Warned(phrases ...string) resource.TestCheckFunc {
	return func(*terraform.State) error {
		if warnings := e.TakeDiagnostics().Warnings(); !Words(phrases...).MatchString(warnings) {
			return fmt.Errorf("no warning says %q:\n%s", phrases, warnings)
		}
		return nil
	}
}

// Plans checks what a step plans for one resource.
func Plans(address string, action plancheck.ResourceActionType) resource.ConfigPlanChecks {
	return resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction(address, action)}}
}

// Inside returns the object at a dotted path of a simulator's document, for a test to change.
// A number selects an element.
func Inside(doc simulator.Document, path string) simulator.Document {
	var node jsondoc.Value = doc
	for step := range strings.SplitSeq(path, ".") {
		switch parent := node.(type) {
		case simulator.Document:
			node = parent[step]
		case jsondoc.Array:
			node = parent[must(strconv.Atoi(step))]
		}
	}
	found, _ := node.(simulator.Document)
	return found
}
