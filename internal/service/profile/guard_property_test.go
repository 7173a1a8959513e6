package profile_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// layout is a profile's configuration, in a form that is easy to edit at random.
type layout struct {
	bay         int
	description string
	macType     string
	mode        string
	initialize  bool
	reversed    bool
	drives      []driveLayout
	jbods       []jbodLayout
	operation   string
}

type driveLayout struct{ name, level string }

type jbodLayout struct {
	name, level string
	drives      int
	persistent  bool
}

func (l layout) clone() layout {
	l.drives, l.jbods = slices.Clone(l.drives), slices.Clone(l.jbods)
	return l
}

func (l layout) disks() string {
	embedded := []string{`device_slot = "Embedded"`, fmt.Sprintf("mode = %q\ninitialize = %t", l.mode, l.initialize)}
	for _, drive := range l.drives {
		embedded = append(embedded, block("logical_drives", fmt.Sprintf("name = %q\nraid_level = %q\nnum_physical_drives = 2", drive.name, drive.level)))
	}
	mezzanine, jbods := []string{`device_slot = "Mezz 1"`}, []string{}
	for i, jbod := range l.jbods {
		jbods = append(jbods, acctest.JBOD(i+1, jbod.name, jbod.drives, fmt.Sprint("persistent = ", jbod.persistent)))
		if jbod.level != "" {
			mezzanine = append(mezzanine, block("logical_drives", fmt.Sprintf("sas_logical_jbod_id = %d\nraid_level = %q", i+1, jbod.level)))
		}
	}
	if l.reversed {
		slices.Reverse(embedded)
	}
	blocks := slices.Concat(jbods, []string{block("controller", embedded...), block("controller", mezzanine...)})
	if l.reversed {
		slices.Reverse(blocks)
	}
	return strings.Join(blocks, "")
}

// story is one profile and its disks, which the profile or a storage resource owns.
type story struct {
	env            *acctest.Env
	profile, disks *acctest.Resource
	linked         bool
	applied        layout
	names          int
	// diverged is true once others have changed the disks: then even a harmless
	// edit comes with one that is not.
	diverged bool
	markers  map[string]string
}

func (s *story) name() string {
	s.names++
	return fmt.Sprint("n", s.names)
}

func (s *story) profileConfig(l layout) string {
	config := fmt.Sprintf("name = \"web\"\nhardware_name = %q\ndescription = %q\nmac_type = %q\n", simulator.BladeName(1, l.bay), l.description, l.macType)
	if s.linked {
		config += "template = \"base\"\n"
	}
	if l.operation != "" {
		config += operation(l.operation)
	}
	if s.disks == nil {
		config += storage(l.disks())
	}
	return config
}

func (s *story) apply(l layout) (errors string) {
	errors = s.profile.Apply(s.profileConfig(l)).Errors()
	if errors == "" && s.disks != nil {
		if errors = s.disks.Apply(storageOf(s.profile) + l.disks()).Errors(); errors != "" {
			// The profile's part of the edit has been applied.
			s.applied.bay, s.applied.description, s.applied.macType, s.applied.operation = l.bay, l.description, l.macType, l.operation
		}
	}
	if errors == "" {
		s.applied = l
	}
	return errors
}

var harmlessEdits = map[string]func(*story, *layout, *rapid.T){
	"describe": func(s *story, l *layout, _ *rapid.T) { l.description = s.name() },
	"reorder":  func(_ *story, l *layout, _ *rapid.T) { l.reversed = !l.reversed },
	"add a JBOD": func(s *story, l *layout, t *rapid.T) {
		if len(l.jbods) < 4 {
			l.jbods = append(l.jbods, jbodLayout{s.name(), rapid.SampledFrom([]string{"", "RAID1"}).Draw(t, "level"), 2, rapid.Bool().Draw(t, "persistent")})
		}
	},
	"rename a JBOD":   func(s *story, l *layout, t *rapid.T) { pick(t, l.jbods).name = s.name() },
	"make persistent": func(_ *story, l *layout, t *rapid.T) { pick(t, l.jbods).persistent = true },
	"rename a drive":  func(s *story, l *layout, t *rapid.T) { pick(t, l.drives).name = s.name() },
	"stop initialize": func(_ *story, l *layout, _ *rapid.T) { l.initialize = false },
	"add a drive": func(s *story, l *layout, _ *rapid.T) {
		if len(l.drives) < 3 {
			l.drives = append(l.drives, driveLayout{s.name(), "RAID1"})
		}
	},
}

var riskyEdits = map[string]func(*story, *layout, *rapid.T){
	"remove a drive":  func(_ *story, l *layout, t *rapid.T) { l.drives = without(t, l.drives) },
	"remove a JBOD":   func(_ *story, l *layout, t *rapid.T) { l.jbods = without(t, l.jbods) },
	"reorder JBODs":   func(_ *story, l *layout, _ *rapid.T) { slices.Reverse(l.jbods) },
	"relevel a drive": func(_ *story, l *layout, t *rapid.T) { pick(t, l.drives).level = "RAID0" },
	"relevel a JBOD": func(_ *story, l *layout, t *rapid.T) {
		pick(t, l.jbods).level = rapid.SampledFrom([]string{"", "RAID0", "RAID1"}).Draw(t, "level")
	},
	"grow a JBOD":     func(_ *story, l *layout, t *rapid.T) { pick(t, l.jbods).drives++ },
	"stop persisting": func(_ *story, l *layout, t *rapid.T) { pick(t, l.jbods).persistent = false },
	"initialize":      func(_ *story, l *layout, _ *rapid.T) { l.initialize = true },
	"change the mode": func(_ *story, l *layout, _ *rapid.T) { l.mode = "RAID" },
	"move":            func(_ *story, l *layout, _ *rapid.T) { l.bay++ },
	"change mac_type": func(_ *story, l *layout, _ *rapid.T) { l.macType = "Physical" },
	"operate": func(_ *story, l *layout, t *rapid.T) {
		l.operation = rapid.SampledFrom([]string{"update_from_template", "reapply_local_storage"}).Draw(t, "operation")
	},
}

var outsideEdits = map[string]func(*story, jsondoc.Object){
	"add a JBOD": func(s *story, disks jsondoc.Object) {
		jbods := disks.Objects("sasLogicalJBODs")
		if len(jbods) < 5 {
			disks.SetObjects("sasLogicalJBODs", append(jbods,
				s.env.JSON(`{"id": %d, "name": %q, "deviceSlot": "Mezz 1", "numPhysicalDrives": 1, "driveTechnology": "SasHdd"}`, len(jbods)+1, s.name())))
		}
	},
	"replace the drives": func(s *story, disks jsondoc.Object) {
		for _, controller := range disks.Objects("controllers") {
			if controller.String("deviceSlot") == "Embedded" {
				controller.SetObjects("logicalDrives", []jsondoc.Object{s.env.JSON(`{"name": %q, "raidLevel": "RAID5", "numPhysicalDrives": 3}`, s.name())})
			}
		}
	},
}

// pick returns an element, or a spare one if there is none.
func pick[T any](t *rapid.T, elements []T) *T {
	if len(elements) == 0 {
		return new(T)
	}
	return &elements[rapid.IntRange(0, len(elements)-1).Draw(t, "index")]
}

func without[T any](t *rapid.T, elements []T) []T {
	if len(elements) == 0 {
		return nil
	}
	i := rapid.IntRange(0, len(elements)-1).Draw(t, "index")
	return slices.Delete(elements, i, i+1)
}

func drawFrom[T any](t *rapid.T, choices map[string]T, label string) T {
	return choices[rapid.SampledFrom(slices.Sorted(maps.Keys(choices))).Draw(t, label)]
}

func newStory(t *rapid.T) *story {
	env := acctest.New(t, simulator.Options{Frames: 1, Switches: simulator.Switches{
		KeepInitialize: rapid.Bool().Draw(t, "keep initialize"), AllowJBODIDGaps: rapid.Bool().Draw(t, "allow gaps"),
	}}).WithoutTLS()
	s := &story{env: env, profile: env.Resource(profileType), linked: rapid.Bool().Draw(t, "template")}
	if s.linked {
		env.ExpectSuccess(env.Resource(templateType).Apply(`name = "base"` + acctest.Blade + storage(acctest.BootMirror)))
	}
	if rapid.Bool().Draw(t, "storage resource") {
		s.disks = env.Resource(storageType)
	}
	start := layout{
		bay: 1, macType: "Virtual", mode: "Mixed", initialize: s.disks == nil,
		drives: []driveLayout{{"boot", "RAID1"}}, jbods: []jbodLayout{{"first", "RAID1", 2, false}, {"second", "", 2, true}},
	}
	if errors := s.apply(start); errors != "" {
		t.Fatalf("the first apply failed: %s", errors)
	}
	return s
}

func (s *story) step(t *rapid.T) {
	next := s.applied.clone()
	switch rapid.SampledFrom([]string{"harmless", "harmless", "risky", "risky", "replace", "outside", "stale"}).Draw(t, "step") {
	case "harmless":
		drawFrom(t, harmlessEdits, "edit")(s, &next, t)
		if errors := s.apply(next); errors != "" && !s.diverged {
			t.Fatalf("a harmless edit was refused: %s\n%s", errors, next.disks())
		}
	case "risky":
		drawFrom(t, riskyEdits, "edit")(s, &next, t)
		if rapid.Bool().Draw(t, "with another edit") {
			drawFrom(t, harmlessEdits, "edit")(s, &next, t)
		}
		s.apply(next)
	case "replace":
		replaced := *s.profile
		replaced.Tainted = rapid.Bool().Draw(t, "tainted")
		replaced.PlanReplace(s.profileConfig(next)).Apply()
	case "outside":
		s.changeOutside(t)
	case "stale":
		drawFrom(t, harmlessEdits, "edit")(s, &next, t)
		plan := s.profile.Plan(s.profileConfig(next))
		if s.disks != nil {
			plan = s.disks.Plan(storageOf(s.profile) + next.disks())
		}
		s.changeOutside(t)
		if plan.Apply().Errors() == "" {
			s.applied = next
		}
	}
}

func (s *story) changeOutside(t *rapid.T) {
	edit := drawFrom(t, outsideEdits, "outside edit")
	s.env.Change(s.profile.URI(), func(doc jsondoc.Object) { edit(s, doc.Object("localStorage")) })
	s.diverged, s.markers = true, s.env.Sim.DataMarkers()
}

// The defaults make runs repeatable. The command line overrides them.
func init() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "40", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}

func TestNoDataIsLostWithoutConsent(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s := newStory(t)
		for range rapid.IntRange(4, 8).Draw(t, "steps") {
			s.markers = s.env.Sim.DataMarkers()
			s.step(t)
			now := slices.Collect(maps.Values(s.env.Sim.DataMarkers()))
			for place, marker := range s.markers {
				if !slices.Contains(now, marker) {
					t.Fatalf("the data at %s was lost", place)
				}
			}
		}
	})
}
