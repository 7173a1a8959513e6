// Package property_test tries random histories of a configuration against the
// promises of the safety guide.
package property_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

// The defaults make runs repeatable. The command line overrides them.
func init() {
	defaults := map[string]string{"rapid.seed": "1", "rapid.checks": "10", "rapid.nofailfile": "true", "rapid.shrinktime": "5s"}
	for name, value := range defaults {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}

// story is one configuration, its state and its appliance.
type story struct {
	site
	t         *rapid.T
	env       *acctest.Env
	workspace *acctest.Workspace
	estate    estate
	dice      *rand.Rand

	numbers, bays int
	keepsDrives   bool
	// converged is true while the appliance and the state match the configuration.
	converged bool
	// neverUsed has the names of what failed creates have left, until a server is started.
	neverUsed map[string]bool
	// seen counts outcomes over all stories.
	seen map[string]int
}

func TestNothingIsHarmedUnasked(t *testing.T) {
	seen := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		s := newStory(t, seen)
		// Each step has a seed of its own, so that rapid can drop steps from a failure.
		for _, seed := range rapid.SliceOfN(rapid.Uint64(), 3, 8).Draw(t, "steps") {
			s.reseed(seed)
			s.step()
		}
	})
	t.Log(seen)
	for _, outcome := range []string{destroysData, stopsServer, cutsOff, "refused", "harmless", "failed task", "install"} {
		if seen[outcome] == 0 && !t.Failed() {
			t.Errorf("no step ended in: %s", outcome)
		}
	}
}

func (s *story) reseed(seed uint64) { s.dice = rand.New(rand.NewPCG(seed, uint64(s.numbers))) }

func newStory(t *rapid.T, seen map[string]int) *story {
	s := &story{t: t, seen: seen, neverUsed: map[string]bool{}, keepsDrives: rapid.Bool().Draw(t, "keep drives")}
	s.env = acctest.New(t, simulator.Options{Frames: 2, RackServers: -1, DiscardRequests: true, Switches: simulator.Switches{
		WipeDrivesOnLeave: !s.keepsDrives,
	}}).WithoutTLS()
	// The workspace deletes all before it creates any, so each replacement needs a turn of its own.
	s.env.Arguments += "\nov_max_servers_stopped = 12\nov_allow_destroy = []"
	uri := s.env.Sim.URI
	s.site = site{
		interconnect:      uri(simulator.LogicalInterconnectsPath, simulator.LogicalInterconnectName(1)),
		otherInterconnect: uri(simulator.LogicalInterconnectsPath, simulator.LogicalInterconnectName(2)),
		pool:              uri(simulator.StoragePoolsPath, "Pool1"),
		volumeTemplate:    uri(simulator.VolumeTemplatesPath, "Thin-10GiB"),
		driveEnclosure:    uri(simulator.DriveEnclosuresPath, "Frame1, storage 1"),
		san:               s.env.FibreChannel("san"),
		ready:             s.env.AnsweringAddress(),
	}
	s.workspace = s.env.Workspace()
	s.reseed(rapid.Uint64().Draw(t, "estate"))
	front, back := s.add(networkType), s.add(networkType)
	s.add(uplinkSetType, front, back)
	s.add(profileType, front, s.add(volumeType)).running = true
	s.add(installType, s.add(profileType, s.add(jbodType)))
	s.env.ExpectSuccess(s.apply(false, nil).said)
	s.converged = true
	return s
}

func (s *story) step() {
	previous := s.estate.clone()
	s.estate = s.estate.clone()
	s.workspace.OrphansFirst = s.oneIn(2)
	var result outcome
	switch choose(s, "STEP", "harmless", "harmless", "risky", "risky", "risky", "risky", "outside", "stale plan", "failed task") {
	case "harmless":
		s.do("edit", harmlessEdits)
		result = s.apply(false, nil)
		if result.failed() && s.converged {
			s.t.Fatalf("a harmless edit failed:\n%s", result.said.Errors())
		}
		s.seen["harmless"]++
	case "risky":
		s.do("edit", riskyEdits)
		result = s.insist()
	case "outside":
		s.do("outside", outsideChanges)
		result = s.insist()
	case "stale plan":
		s.do("edit", choose(s, "edits", harmlessEdits, riskyEdits))
		result = s.apply(false, func() { s.do("outside", outsideChanges) })
		result.drifted = true
	case "failed task":
		s.failTask()
		s.converged = false
		return
	}
	s.converged = !result.failed() && !result.drifted
	if result.failed() {
		s.revert(previous)
	}
}

// revert gives an edit up, but keeps the import of what it took out of state.
func (s *story) revert(previous estate) {
	for _, o := range s.estate {
		i := slices.IndexFunc(previous, func(was *object) bool { return was.address() == o.address() })
		if i >= 0 && o.importID != "" && s.uriOf(o) == "" {
			imported := s.env.Resource(o.typeName)
			if imported.Import(o.importID).Errors() == "" {
				s.workspace.Resources[o.address()] = imported
			}
		}
	}
	s.estate = previous
}

// failTask applies an edit whose first task fails, with its effect or without.
func (s *story) failTask() {
	if s.oneIn(2) {
		s.add(choose(s, "type", profileType, profileType, volumeType, jbodType))
	} else {
		s.pick(typeNames...).name = s.name("name")
	}
	tainted := s.tainted()
	mend := s.env.Sim.InjectTask(simulator.TaskFault{Times: 1, State: "Error", ApplyEffect: !s.oneIn(3)})
	defer mend()
	if s.apply(false, nil).failed() {
		s.seen["failed task"]++
	}
	for _, name := range s.tainted() {
		s.neverUsed[name] = s.neverUsed[name] || !slices.Contains(tainted, name)
	}
}

func (s *story) tainted() (names []string) {
	for _, r := range s.workspace.Resources {
		if r.Tainted {
			names = append(names, r.State().String("name"))
		}
	}
	return names
}

var wantsConsent = regexp.MustCompile(`would (destroy data|stop a running server|cut servers off)|needs the server powered off`)

// insist applies with no consent and, if that is refused, with every consent.
// What the second apply then harms tells whether the refusal was right.
func (s *story) insist() outcome {
	first := s.apply(false, nil)
	if !first.failed() {
		return first
	}
	var second outcome
	s.env.WithConsent(func() { second = s.apply(true, nil) })
	refusal := first.said.Errors()
	// Drives inside a server count as data, although they may survive.
	precaution := s.keepsDrives && strings.Contains(refusal, "logical drive")
	if wantsConsent.MatchString(refusal) && !second.failed() {
		s.seen["refused"]++
		if len(second.harm) == 0 && !precaution {
			s.t.Fatalf("a step that harms nothing was refused:\n%s", refusal)
		}
	}
	if second.failed() {
		return second
	}
	// Take the switches out again.
	s.estate = s.estate.clone()
	return s.apply(false, nil)
}

type outcome struct {
	said    acctest.Diagnostics
	harm    []harm
	drifted bool
}

func (o outcome) failed() bool { return o.said.Errors() != "" }

// apply plans and applies, and holds what the simulator recorded against the
// consent and the plan. Meanwhile, if it is set, runs between the two.
func (s *story) apply(consent bool, meanwhile func()) outcome {
	consented := consent || s.consentIsInState()
	before := s.env.Sim.Activity()
	plan := s.workspace.Plan(s.estate.declarations(s.site, consent))
	if len(s.env.Sim.Activity().Writes) > len(before.Writes) {
		s.t.Fatalf("the plan wrote to the appliance")
	}
	if meanwhile != nil {
		meanwhile()
		before = s.env.Sim.Activity()
	}
	profiles := s.profilesByServer()
	result := outcome{said: plan.Apply()}
	result.harm = s.harmSince(before, profiles)
	s.env.TakeDiagnostics()
	s.t.Logf("applied with consent %t: %s", consent, summary(result))

	shown := plan.Diagnostics
	if slices.ContainsFunc(s.estate, func(o *object) bool { return o.replace }) {
		shown = result.said // Terraform drops the warnings of the plan for -replace.
	}
	for _, h := range result.harm {
		if !consented && !h.asked {
			s.t.Fatalf("with no consent, the apply %s", h.what)
		}
		if meanwhile == nil && !h.shownIn(shown) {
			s.t.Fatalf("the apply %s, and the plan showed only:\n%s", h.what, shown.Warnings())
		}
		s.seen[h.ending]++
	}
	return result
}

// consentIsInState holds after an apply with consent that failed part way.
func (s *story) consentIsInState() bool {
	for _, r := range s.workspace.Resources {
		if acctest.At(r.State(), "allow_data_loss") == "true" {
			return true
		}
	}
	return false
}

func summary(result outcome) string {
	return fmt.Sprintf("%d harms. %s", len(result.harm), strings.Join(strings.Fields(result.said.Errors()), " "))
}
