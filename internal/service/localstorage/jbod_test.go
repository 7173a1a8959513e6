package localstorage_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const jbodType = "oneview_sas_logical_jbod"

// A site is an appliance, with ways to write a JBOD on its drive enclosures.
type site struct {
	*acctest.Env
	t *testing.T
}

func newSite(t *testing.T) site {
	t.Parallel()
	return site{acctest.New(t).WithoutTLS(), t}
}

func (s site) enclosure(frame int) string {
	return s.URI(simulator.DriveEnclosuresPath, simulator.DriveEnclosureName(frame))
}

func (s site) bay(number int) string {
	return s.Get(s.enclosure(1)).Objects("driveBays")[number-1].String("uri")
}

// byCount asks for two SSDs of 3840 GB. Each edit is "argument = value", or an
// argument alone to leave it out.
func (s site) byCount(edits ...string) string {
	arguments := map[string]string{
		"name": `"data"`, "num_physical_drives": "2", "drive_technology": `"SasSsd"`, "min_size_gb": "3000", "max_size_gb": "4000",
		"drive_enclosure_uris": fmt.Sprintf("[%q]", s.enclosure(1)),
	}
	for _, edit := range edits {
		name, value, _ := strings.Cut(edit, " = ")
		arguments[name] = value
	}
	var body strings.Builder
	for name, value := range arguments {
		if value != "" {
			fmt.Fprintf(&body, "%s = %s\n", name, value)
		}
	}
	return body.String()
}

func (s site) byBays(first, second int) string {
	return fmt.Sprintf("name = \"data\"\ndrive_bay_uris = [%q, %q]\n", s.bay(first), s.bay(second))
}

// holding creates a JBOD, and fails the test if its data is gone at the end.
func (s site) holding(config string) *acctest.Resource {
	jbod := s.Resource(jbodType)
	jbod.Converge(config)
	markers := s.Sim.DataMarkers()
	s.t.Cleanup(func() {
		if after := s.Sim.DataMarkers(); len(markers) == 0 || !maps.Equal(after, markers) {
			s.t.Errorf("the data went from %v to %v", markers, after)
		}
	})
	return jbod
}

func (s site) attach(jbod string) (profile string) {
	return s.Create(simulator.ProfilesPath, `{"name": "db-01", "serverHardwareUri": %q, "localStorage": {
		"controllers": [{"deviceSlot": "Mezz 1", "mode": "Mixed"}],
		"sasLogicalJBODs": [{"id": 1, "deviceSlot": "Mezz 1", "sasLogicalJBODUri": %q, "persistent": true}]}}`,
		s.URI(simulator.HardwarePath, "Frame1, bay 3"), jbod)
}

func TestLogicalJBODByCountShowsItsDrives(t *testing.T) {
	s := newSite(t)
	jbod := s.holding(s.byCount(`drive_technology = " sasssd "`, fmt.Sprintf("drive_enclosure_uris = [%q]", s.enclosure(1)+"/ ")))
	s.Expect(s.LastBody(http.MethodPost, simulator.JBODsPath), acctest.Want{
		"numPhysicalDrives": "2", "minSizeGB": "3000", "maxSizeGB": "4000", "driveEnclosureUris.0": s.enclosure(1),
		"driveTechnology.deviceInterface": "SAS", "driveTechnology.driveMedia": "SSD", "driveBayUris": "absent", "eraseData": "absent",
	})
	s.Expect(jbod.State(), acctest.Want{
		"drives.#": "2", "drives.0.size_gb": "3840", "drives.0.drive_technology": "SasSsd", "drives.1.drive_bay_uri": s.bay(2),
		"drive_bay_uris.#": "2", "server_profile_uri": "null", "erase_data": "false",
	})
}

func TestLogicalJBODByBays(t *testing.T) {
	s := newSite(t)
	untidy := strings.Replace(s.bay(29), "/drive-bays/", "/Drive-Bays/", 1) + "/ "
	jbod := s.holding(fmt.Sprintf("name = \"data\"\ndrive_bay_uris = [%q, %q]", untidy, s.bay(30)))
	s.Expect(s.LastBody(http.MethodPost, simulator.JBODsPath), acctest.Want{"driveBayUris.#": "2", "numPhysicalDrives": "absent", "driveTechnology": "absent"})
	s.Expect(jbod.State(), acctest.Want{"num_physical_drives": "2", "drive_technology": "SasHdd", "min_size_gb": "2400", "drive_enclosure_uris.0": s.enclosure(1)})
	jbod.ExpectNoChanges(s.byBays(29, 30))
	s.ExpectError(jbod.Apply(s.byBays(29, 31)), "Replacing it would destroy data", `JBOD "data" (2 x 2400 GB SasHdd)`, "allow_data_loss")
}

func TestLogicalJBODOnAnOldAppliance(t *testing.T) {
	t.Parallel()
	s := site{acctest.New(t, simulator.Options{APIVersion: 1200}), t}
	s.holding(s.byCount())
	s.Expect(s.LastBody(http.MethodPost, simulator.JBODsPath), acctest.Want{"type": "sas-logical-jbodV4"})
}

func TestLogicalJBODIsPatchedInPlace(t *testing.T) {
	s := newSite(t)
	jbod := s.holding(s.byCount("erase_data = true", `description = "old"`))
	writes := s.Writes()
	jbod.Converge(s.byCount("erase_data = false", `description = ""`, `name = "logs"`))
	if got := writes(); !slices.Equal(got, slices.Repeat([]string{"PATCH " + jbod.URI()}, 3)) {
		t.Errorf("the writes were %q", got)
	}
	s.Expect(s.Get(jbod.URI()), acctest.Want{"name": "logs", "description": "", "eraseData": "false"})

	jbod.Converge(s.byCount(`name = "logs"`, "deletion_protection = true"))
	if got := writes(); len(got) > 0 {
		t.Errorf("a switch of the provider's own caused %q", got)
	}
}

func TestLogicalJBODReplacementNeedsConsent(t *testing.T) {
	for name, edits := range map[string][]string{
		"count": {"num_physical_drives = 3"}, "technology": {`drive_technology = "SasHdd"`, "min_size_gb = 0"}, "erase": {"erase_data = true"},
		"size": {"min_size_gb = 1000", "max_size_gb = 2000"}, "enclosure": {`drive_enclosure_uris = ["/rest/drive-enclosures/SIMD39400002"]`},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			jbod := s.Resource(jbodType)
			jbod.Converge(s.byCount())
			old, writes := jbod.URI(), s.Writes()
			s.ExpectError(jbod.Apply(s.byCount(edits...)), "Replacing it would destroy data", `JBOD "data" (2 x 3000-4000 GB SasSsd)`, "allow_data_loss")
			if got := writes(); len(got) > 0 {
				t.Fatalf("a refused plan wrote %q", got)
			}
			s.ExpectWarning(jbod.Converge(s.byCount(append(edits, "allow_data_loss = true")...)), "destroys data")
			if jbod.URI() == old || s.Sim.Get(old) != nil {
				t.Errorf("%s was not replaced", old)
			}
		})
	}
}

func TestLogicalJBODStaysWhileItsDrivesMeetTheLimits(t *testing.T) {
	s := newSite(t)
	jbod := s.holding(s.byCount())
	for _, config := range []string{
		s.byCount("min_size_gb = 100", "max_size_gb = 9000"), s.byCount("min_size_gb = 3840", "max_size_gb = 3840"), s.byCount("min_size_gb", "max_size_gb"),
		s.byCount(fmt.Sprintf("drive_enclosure_uris = [%q, %q]", s.enclosure(1), s.enclosure(2))), s.byBays(1, 2),
	} {
		jbod.ExpectNoChanges(config)
	}
	s.ExpectError(jbod.Apply(s.byCount("min_size_gb = 3841")), "Replacing it would destroy data")
}

func TestLogicalJBODKeepsLimitsThatTheApplianceNarrows(t *testing.T) {
	s := newSite(t)
	s.Sim.Inject(simulator.Fault{Path: simulator.JBODsPath, Rewrite: func(doc simulator.Document) { doc["minSizeGB"], doc["maxSizeGB"] = 3840, 3840 }})
	jbod := s.holding(s.byCount())
	s.ExpectSuccess(jbod.Refresh())
	s.Expect(jbod.State(), acctest.Want{"min_size_gb": "3000", "max_size_gb": "4000"})
}

func TestLogicalJBODImportPlansClean(t *testing.T) {
	s := newSite(t)
	both := s.byCount(fmt.Sprintf("drive_enclosure_uris = [%q, %q]", s.enclosure(1), s.enclosure(2)))
	s.holding(both)
	for _, config := range []string{both, s.byBays(1, 2)} {
		imported := s.Resource(jbodType)
		s.ExpectSuccess(imported.Import("data"))
		imported.ExpectNoChanges(config)
		imported.Converge(config + "deletion_protection = true")
	}
}

func TestLogicalJBODGapNeverReplaces(t *testing.T) {
	for _, key := range []string{"numPhysicalDrives", "minSizeGB", "maxSizeGB", "driveTechnology", "eraseData"} {
		t.Run(key, func(t *testing.T) {
			s := newSite(t)
			config := s.byCount("erase_data = true", "allow_data_loss = true")
			jbod := s.holding(config)
			s.Substitutes = true
			s.Sim.Inject(simulator.Fault{Path: simulator.JBODsPath, Rewrite: func(doc simulator.Document) { delete(doc, key) }})
			s.Sim.Inject(simulator.Fault{Path: jbod.URI() + "/drives", RawBody: "[]", Header: http.Header{"Content-Type": {"application/json"}}})
			imported, writes := s.Resource(jbodType), s.Writes()
			s.ExpectSuccess(imported.Import("data"))
			for _, it := range []*acctest.Resource{jbod, imported, imported} {
				s.ExpectSuccess(it.Apply(config))
			}
			if got := writes(); len(got) > 0 {
				t.Errorf("filling the gap wrote %q", got)
			}
		})
	}
}

func TestLogicalJBODDoesNotRecordWhatItIsNot(t *testing.T) {
	s := newSite(t)
	s.holding(s.byCount())
	mend := s.Sim.Inject(simulator.Fault{Path: simulator.JBODsPath, Rewrite: func(doc simulator.Document) { delete(doc, "numPhysicalDrives") }})
	imported := s.Resource(jbodType)
	s.ExpectSuccess(imported.Import("data"))
	plan := imported.Plan(s.byCount("num_physical_drives = 4"))
	mend()
	s.ExpectError(plan.Apply(), "num_physical_drives differs", "Nothing was changed")
}

func TestLogicalJBODUnknownNeverReplaces(t *testing.T) {
	s := newSite(t)
	jbod := s.holding(s.byCount())
	plan := jbod.Plan(s.byCount("drive_enclosure_uris = unknown"))
	if plan.Action != acctest.Update {
		t.Fatalf("the plan is %q: %s", plan.Action, plan.Errors())
	}
	s.ExpectSuccess(plan.ApplyKnowing(s.byCount()))
	if plan = jbod.Plan(s.byCount("num_physical_drives = unknown", "allow_data_loss = true")); plan.Action != acctest.Update {
		t.Errorf("with consent the plan is %q: %s", plan.Action, plan.Errors())
	}
	s.ExpectError(plan.ApplyKnowing(s.byCount("num_physical_drives = 3", "allow_data_loss = true")), "Plan again")
}

func TestLogicalJBODChecksInThePlan(t *testing.T) {
	s := newSite(t)
	for want, config := range map[string]string{
		"min_size_gb cannot be set with drive_bay_uris": s.byBays(1, 2) + "min_size_gb = 1",
		"min_size_gb is above max_size_gb":              s.byCount("min_size_gb = 4001"),
		"Missing num_physical_drives":                   `name = "data"`,
		"Missing drive_enclosure_uris":                  s.byCount("drive_enclosure_uris"),
		"Empty drive_technology":                        s.byCount(`drive_technology = ""`),
		"at least 1, got: 0":                            s.byCount("num_physical_drives = 0"),
		"at least 1 elements":                           "name = \"data\"\ndrive_bay_uris = []",
		"Invalid drive_bay_uris":                        fmt.Sprintf("name = \"data\"\ndrive_bay_uris = [%q]", s.enclosure(1)),
		"Duplicate drive bay":                           fmt.Sprintf("name = \"data\"\ndrive_bay_uris = [%q, \"%[1]s/\"]", s.bay(1)),
	} {
		s.ExpectError(s.Resource(jbodType).Plan(config).Diagnostics, want)
	}
	s.ExpectSuccess(s.Resource(jbodType).Plan(s.byCount("drive_bay_uris = unknown", "max_size_gb = unknown")).Diagnostics)
}

func TestLogicalJBODTooFewDrivesLeavesNothing(t *testing.T) {
	s := newSite(t)
	jbod := s.Resource(jbodType)
	s.holding(s.byCount(`name = "first"`))
	s.ExpectError(jbod.Apply(s.byCount("num_physical_drives = 19")), "not enough drives")
	if jbod.State() != nil {
		t.Errorf("state has %v", jbod.State())
	}
}

func TestLogicalJBODInUseIsNotDestroyed(t *testing.T) {
	s := newSite(t)
	jbod := s.Resource(jbodType)
	jbod.Converge(s.byCount())
	profile := s.attach(jbod.URI())
	jbod.ExpectNoChanges(s.byCount())
	found, diagnostics := s.Lookup(jbodType, `name = "DATA "`)
	s.ExpectSuccess(diagnostics)
	s.Expect(found, acctest.Want{"server_profile_uri": profile, "drives.#": "2", "drive_technology": "SasSsd"})

	s.ExpectError(jbod.DestroyWithConsent(), `profile "db-01" still uses it`, "sas_logical_jbod block", "stays in state")
	s.Expect(jbod.State(), acctest.Want{"server_profile_uri": profile})
	s.Send(http.MethodDelete, profile, nil)
	s.ExpectWarning(jbod.DestroyWithConsent(), "destroys data", `JBOD "data"`)
	s.ExpectNames(simulator.JBODsPath)
}

func TestLogicalJBODWrongTypeNamesItsPath(t *testing.T) {
	s := newSite(t)
	jbod := s.holding(s.byCount())
	drives := func(body string) simulator.Fault {
		return simulator.Fault{Path: jbod.URI() + "/drives", RawBody: body, Header: http.Header{"Content-Type": {"application/json"}}}
	}
	for where, fault := range map[string]simulator.Fault{
		"driveTechnology.driveMedia": {Path: jbod.URI(), Rewrite: func(doc simulator.Document) { doc["driveTechnology"] = jsondoc.Object{"driveMedia": 1} }},
		"drives[1]":                  drives(`[{}, 7]`),
		"drives[0].capacity":         drives(`[{"capacity": "large"}]`),
		"drives is an object":        drives(`{}`),
	} {
		mend := s.Sim.Inject(fault)
		s.ExpectError(jbod.Refresh(), "Cannot read", where)
		mend()
	}
}
