package localstorage_test

import (
	"fmt"
	"maps"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/acctest/steps"
	"terraform-provider-oneview/internal/simulator"
)

const jbodAddress = jbodType + ".data"

func jbodResource(parts ...string) string {
	return acctest.Block(fmt.Sprintf("resource %q \"data\"", jbodType), parts...)
}

// replace_triggered_by reaches a provider exactly as -replace does.
func TestAccLogicalJBODForcedReplacement(t *testing.T) {
	s := newSite(t)
	config := func(generation int, edits ...string) string {
		return fmt.Sprintf("resource \"terraform_data\" \"trigger\" { input = %d }", generation) +
			jbodResource(s.byCount(edits...), "lifecycle { replace_triggered_by = [terraform_data.trigger] }")
	}
	steps.On(s.Env).Run(t,
		resource.TestStep{Config: config(1)},
		resource.TestStep{Config: config(2), ExpectError: acctest.Words("Replacing it would destroy data", `JBOD "data"`, "allow_data_loss")},
		resource.TestStep{Config: config(2, "allow_data_loss = true"), ConfigPlanChecks: steps.Plans(jbodAddress, plancheck.ResourceActionReplace)},
	)
	s.ExpectNames(simulator.JBODsPath)
}

func TestAccLogicalJBODProtectionOutlivesTheConfiguration(t *testing.T) {
	s := newSite(t)
	steps.On(s.Env).Run(t,
		resource.TestStep{Config: jbodResource(s.byCount("deletion_protection = true"))},
		resource.TestStep{Config: "# no resources", ExpectError: acctest.Words("Cannot destroy", "deletion_protection")},
		resource.TestStep{
			Config:      jbodResource(s.byCount("num_physical_drives = 3", "allow_data_loss = true")),
			ExpectError: acctest.Words("replaces it", "deletion_protection"),
		},
		resource.TestStep{Config: jbodResource(s.byCount()), ConfigPlanChecks: steps.Plans(jbodAddress, plancheck.ResourceActionUpdate)},
	)
}

func TestAccLogicalJBODImportBlock(t *testing.T) {
	s := newSite(t)
	s.Resource(jbodType).Converge(s.byBays(1, 2))
	wide := s.byCount(fmt.Sprintf("drive_enclosure_uris = [%q, %q]", s.enclosure(1), s.enclosure(2)))
	steps.On(s.Env).Run(t, resource.TestStep{
		Config:           jbodResource(wide) + acctest.Block("import", "to = "+jbodAddress, `id = "data"`),
		ConfigPlanChecks: steps.Plans(jbodAddress, plancheck.ResourceActionNoop),
	})
}

func TestAccLogicalJBODValueKnownOnlyInTheApply(t *testing.T) {
	s := newSite(t)
	config := func(drives int, note string) string {
		return fmt.Sprintf("resource \"terraform_data\" \"late\" { input = [%d, %q] }", drives, note) +
			jbodResource(s.byCount("num_physical_drives = terraform_data.late.output[0]"))
	}
	var markers map[string]string
	steps.On(s.Env).Run(t,
		resource.TestStep{Config: config(2, "a"), Check: steps.Then(func() { markers = s.Sim.DataMarkers() })},
		resource.TestStep{Config: config(3, "a"), ExpectError: acctest.Words("Only a replacement can change num_physical_drives", "Plan again")},
		resource.TestStep{Config: config(2, "b"), Check: steps.Then(func() {
			if after := s.Sim.DataMarkers(); !maps.Equal(after, markers) {
				t.Errorf("the data went from %v to %v", markers, after)
			}
		})},
	)
}
