package inuse_test

import (
	"fmt"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

func TestEditShowsWhomItCutsOff(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		plan func(*site) *acctest.Plan
		lost []string
	}{
		"out of the set":        {func(s *site) *acctest.Plan { return s.set.Plan(setOf(s.back)) }, []string{"front"}},
		"out of the uplink set": {func(s *site) *acctest.Plan { return s.uplink.Plan(s.uplinkIn(1, s.back) + portQ1) }, []string{"front"}},
		"last port":             {func(s *site) *acctest.Plan { return s.uplink.Plan(s.uplinkIn(1, s.front, s.back)) }, []string{"back", "front"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			plan := test.plan(s)
			s.ExpectWarning(plan.Diagnostics, cutsOff, `"web"`, `"front"`)
			s.ExpectSuccess(plan.Apply())
			s.expectLost(test.lost...)
		})
	}
}

func TestEditWithAnUnknownNetworkShowsWhatMayGo(t *testing.T) {
	s := newSite(t)
	plan := s.set.Plan(fmt.Sprintf("name = \"all\"\nnetwork_uris = [%q, unknown]", s.back))
	s.ExpectWarning(plan.Diagnostics, cutsOff, `"web"`, "not known yet", `"front"`)
	s.expectHarmless(s.set.Plan(fmt.Sprintf("name = \"all\"\nnetwork_uris = [%q, %q, unknown]", s.back, s.front)).Diagnostics)
}

func TestNetworkAddedOutsideIsNotTakenAwayUnasked(t *testing.T) {
	s := newSite(t)
	extra := s.Ethernet("extra", 30)
	for _, it := range []*acctest.Resource{s.set, s.uplink} {
		s.Change(it.URI(), func(doc jsondoc.Object) { doc["networkUris"] = jsondoc.Strings([]string{s.front, s.back, extra}) })
		s.ExpectSuccess(it.Refresh())
	}
	uplink := s.uplinkIn(1, s.front, s.back) + portQ1
	s.ExpectError(s.set.Apply(setOf(s.front, s.back)), wouldCut, `"web"`, `"extra"`, "declare it", `"all"`, "ov_allow_destroy")
	s.ExpectError(s.uplink.Apply(uplink), wouldCut, `"web"`, `"extra"`)
	s.expectLost()

	s.WithConsent(func() { s.ExpectWarning(s.set.Apply(setOf(s.front, s.back)), cutsOff, `"extra"`) })
	s.expectHarmless(s.uplink.Apply(uplink))
	s.expectLost("extra")
}

func TestFollowingAGroupDeletesNoUplinkSetInUseUnasked(t *testing.T) {
	s := newSite(t)
	enclosure, config := s.frame1()
	// An order in the first apply after an import would only be recorded.
	s.ExpectSuccess(enclosure.Apply(config + "follow_group = false"))
	interconnect := s.Resource("oneview_logical_interconnect")
	named := fmt.Sprintf("name = %q\n", simulator.LogicalInterconnectName(1))
	for _, refusal := range []acctest.Diagnostics{
		enclosure.Apply(config + "follow_group = true"), enclosure.Apply(config + `update_type = "updateByGroup"`),
		interconnect.Apply(named + "follow_group = true"),
	} {
		s.ExpectError(refusal, wouldCut, `"web"`, `"front"`, "ov_allow_destroy")
	}
	// The apply looks again.
	var plan *acctest.Plan
	s.WithConsent(func() { plan = enclosure.Plan(config + "follow_group = true") })
	s.ExpectWarning(plan.Diagnostics, cutsOff, `"web"`)
	s.ExpectError(plan.Apply(), wouldCut)
	s.expectLost()

	s.WithConsent(func() { s.ExpectSuccess(interconnect.Apply(named + "follow_group = true")) })
	s.expectLost("back", "front")
}

func TestActionDeletesNoUplinkSetInUseUnasked(t *testing.T) {
	acctest.NeedsTerraform(t, "1.14")
	s := newSite(t)
	cli := s.CLI(t, acctest.Block(`action "oneview_update_from_group" "it"`, acctest.Block("config", `logical_enclosure = "Frame1"`)))
	invoke := func() acctest.Diagnostics {
		return cli.Run("apply", "-auto-approve", "-invoke=action.oneview_update_from_group.it").Diagnostics
	}
	s.ExpectError(invoke(), wouldCut, `"web"`)
	s.expectLost()
	s.WithConsent(func() { s.ExpectSuccess(invoke()) })
	s.expectLost("back", "front")
}

func TestEditOfAGroupIsRolledOutInTheSameApply(t *testing.T) {
	s := newSite(t)
	group := s.Resource(groupType)
	s.ExpectSuccess(group.Import(simulator.InterconnectGroupName))
	carrying := func(uris ...string) string {
		return fmt.Sprintf("name = %q", simulator.InterconnectGroupName) + acctest.Module(1, 3) + acctest.Module(1, 6) +
			acctest.Block("uplink_set", `name = "core"`, networks(uris...), acctest.Block("logical_port_config", "bay_num = 3", `port_name = "Q2"`))
	}
	enclosure, config := s.frame1()
	config += "follow_group = true\ngroup_revision = "
	rollOut := func(revision string, uris ...string) (planned, applied acctest.Diagnostics) {
		var edit, follow *acctest.Plan
		planned = s.inOneRun(func() acctest.Diagnostics {
			edit, follow = group.Plan(carrying(uris...)), enclosure.Plan(config+"unknown")
			return append(edit.Diagnostics, follow.Diagnostics...)
		})
		if planned.Errors() != "" {
			return planned, nil
		}
		return planned, s.inOneRun(func() acctest.Diagnostics { return append(edit.Apply(), follow.ApplyKnowing(config+revision)...) })
	}

	// The group never had "front", so its edit does not ask for that to go.
	planned, _ := rollOut(`"1"`, s.back)
	s.ExpectError(planned, wouldCut, `"front"`)

	// The uplink set "up" goes, and "core" takes its networks over.
	planned, applied := rollOut(`"1"`, s.front, s.back)
	s.expectHarmless(append(planned, applied...))
	s.ExpectNames(simulator.UplinkSetsPath, "core")
	s.expectLost()

	planned, applied = rollOut(`"2"`, s.back)
	s.ExpectWarning(planned, cutsOff, `"web"`, `"front"`)
	s.ExpectSuccess(applied)
	s.expectLost("front")
}

func TestEnclosureFirmwareInterruptsServersOnlyIfItSaysSo(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		option, warning string
		stops           int
		lost            []string
	}{
		"only a baseline": {},
		"servers":         {option: `firmware_update_on = "SharedInfrastructureAndServerProfiles"`, warning: "stops a running server", stops: 1},
		"parallel":        {option: `logical_interconnect_update_mode = "parallel"`, warning: cutsOff, lost: []string{"back", "front"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			it, config := s.frame1()
			plan := it.Plan(config + acctest.Block("firmware", fmt.Sprintf("firmware_baseline_uri = %q", simulator.FirmwareURI), test.option))
			if test.warning == "" {
				s.expectHarmless(plan.Diagnostics)
			} else {
				s.ExpectWarning(plan.Diagnostics, test.warning, simulator.BladeName(1, 1))
			}
			s.ExpectSuccess(plan.Apply())
			s.Expect(s.Get(it.URI()), acctest.Want{"firmware.firmwareBaselineUri": simulator.FirmwareURI})
			s.expectLost(test.lost...)
			if stops := s.Sim.Activity().Stops; len(stops) != test.stops {
				t.Errorf("the stops are %+v", stops)
			}
		})
	}
}

func TestNetworkLeavingATrackedSetNeedsConsentIfItIsUsedAlone(t *testing.T) {
	s := newSite(t)
	s.uplink.Converge(fmt.Sprintf("name = \"up\"\nlogical_interconnect_uri = %q\nnetwork_uris = []\nnetwork_set_uris = [%q]", s.interconnect(1), s.set.URI()) + portQ1)
	s.profile("db", 2, s.back)
	s.ExpectError(s.set.Apply(setOf(s.front)), wouldCut, `"db"`, "through this network set", `"back"`)
	s.expectLost()

	s.WithConsent(func() { s.ExpectWarning(s.set.Apply(setOf(s.front)), cutsOff) })
	s.expectLost("back", "back", "back") // "web" loses it from the set, and both from the uplink set.
}
