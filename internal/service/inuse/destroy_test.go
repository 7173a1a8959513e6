package inuse_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

func TestWhatAServerUsesIsDeletedOnlyWithConsent(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		pick func(*site) *acctest.Resource
		lost []string
	}{
		"network":     {func(s *site) *acctest.Resource { return s.network }, []string{"front"}},
		"network set": {func(s *site) *acctest.Resource { return s.set }, []string{"all"}},
		"uplink set":  {func(s *site) *acctest.Resource { return s.uplink }, []string{"back", "front"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			it := test.pick(s)
			plan := it.PlanDestroy()
			s.ExpectWarning(plan.Diagnostics, cutsOff, `"web"`, "the delete is refused")
			s.ExpectError(plan.Apply(), wouldCut, `"web"`, "ov_allow_destroy", "stays in state")
			s.expectLost()

			s.ExpectWarning(it.DestroyWithConsent(), cutsOff, `"web"`)
			s.expectLost(test.lost...)
		})
	}
}

func TestDestroyInOrderNeedsNoConsent(t *testing.T) {
	s := newSite(t)
	plans := []*acctest.Plan{s.uplink.PlanDestroy(), s.set.PlanDestroy(), s.network.PlanDestroy()}
	s.Send(http.MethodPut, s.URI(simulator.HardwarePath, simulator.BladeName(1, 1))+"/powerState",
		jsondoc.Object{"powerState": "Off", "powerControl": "PressAndHold"})
	s.Send(http.MethodDelete, s.URI(simulator.ProfilesPath, "web"), nil)
	for _, plan := range plans {
		s.ExpectSuccess(plan.Apply())
	}
	s.expectLost()
}

func TestUserThatComesAfterThePlanStopsTheDelete(t *testing.T) {
	s := newSite(t)
	late := s.Resource("oneview_ethernet_network")
	s.ExpectSuccess(late.Apply("name = \"late\"\nvlan_id = 30"))
	plan := late.PlanDestroy()
	s.expectHarmless(plan.Diagnostics)
	s.profile("db", 2, late.URI())
	s.ExpectError(plan.Apply(), wouldCut, `"db"`)
	s.expectLost()
}

func TestWhatCutsNobodyOffIsDeleted(t *testing.T) {
	s := newSite(t)
	otherFrame, spare := s.Resource("oneview_uplink_set"), s.Resource("oneview_ethernet_network")
	s.ExpectSuccess(otherFrame.Apply(s.uplinkIn(2, s.front) + portQ1))
	s.expectHarmless(otherFrame.Destroy())

	s.ExpectSuccess(spare.Apply("name = \"spare\"\nvlan_id = 30"))
	s.ExpectSuccess(s.Resource("oneview_server_profile").Apply(`name = "unassigned"` + acctest.Blade +
		acctest.Block("connection_settings", acctest.Block("connections", "id = 1", fmt.Sprintf("network_uri = %q", spare.URI())))))
	s.expectHarmless(spare.Destroy())
	s.expectLost()
}

func TestGroupsOfARunningServerStay(t *testing.T) {
	s := newSite(t)
	for typeName, name := range map[string]string{
		groupType: simulator.InterconnectGroupName, "oneview_enclosure_group": simulator.EnclosureGroupName,
		"oneview_sas_logical_interconnect_group": simulator.SASLogicalInterconnectGroupName,
	} {
		it := s.Resource(typeName)
		s.ExpectSuccess(it.Import(name))
		s.ExpectError(it.Destroy(), wouldCut, `"web"`)
	}
}

func TestUnreadableUsersRefuseTheWrite(t *testing.T) {
	s := newSite(t)
	for _, path := range []string{
		simulator.ProfilesPath, simulator.NetworkSetsPath, simulator.UplinkSetsPath, simulator.LogicalInterconnectsPath,
	} {
		var destroy *acctest.Plan
		s.WithConsent(func() { destroy = s.uplink.PlanDestroy() })
		edit := s.uplink.Plan(s.uplinkIn(1, s.back) + portQ1)
		mend := s.Sim.Inject(simulator.Fault{Method: http.MethodGet, Path: path, RewriteReply: func(doc simulator.Document) {
			if doc["members"] != nil {
				doc["members"] = "damaged"
			}
		}})
		s.ExpectError(edit.Apply(), "isting the")
		s.ExpectError(destroy.Apply(), "isting the")
		mend()
	}
	s.expectLost()
}

func TestPlanListsTheProfilesOnce(t *testing.T) {
	s := newSite(t)
	all, seen := []*acctest.Resource{s.network, s.set, s.uplink}, len(s.Sim.Requests())
	s.ExpectWarning(s.Together(len(all), func(i int) acctest.Diagnostics { return all[i].PlanDestroy().Diagnostics }), cutsOff)
	listings := 0
	for _, request := range s.Sim.Requests()[seen:] {
		if request.Path == simulator.ProfilesPath {
			listings++
		}
	}
	if listings != 1 {
		t.Errorf("the profiles were listed %d times", listings)
	}
}

func TestUnknownOwnerDoesNotReplaceAnUplinkSet(t *testing.T) {
	s := newSite(t)
	open := "name = \"up\"\nlogical_interconnect_uri = unknown\n" + networks(s.front, s.back) + portQ1
	writes := s.Writes()
	s.expectHarmless(s.uplink.Plan(open).ApplyKnowing(s.uplinkIn(1, s.front, s.back) + portQ1))
	s.ExpectError(s.uplink.Plan(open).ApplyKnowing(s.uplinkIn(2, s.front, s.back)+portQ1), "Plan again")
	acctest.ExpectWrites(t, writes())
	s.expectLost()
}

func TestUnknownValueReplacesNothing(t *testing.T) {
	s := newSite(t)
	enclosure, enclosureConfig := s.frame1()
	group := s.URI(simulator.EnclosureGroupsPath, simulator.EnclosureGroupName)
	frame := s.URI(simulator.EnclosuresPath, "Frame1")
	writes := s.Writes()
	for _, value := range []string{`"` + group + `"`, `"` + frame + `"`, `["` + frame + `"]`} {
		s.expectHarmless(enclosure.Plan(strings.Replace(enclosureConfig, value, "unknown", 1)).ApplyKnowing(enclosureConfig))
	}
	s.expectHarmless(s.network.Plan("name = \"front\"\nvlan_id = unknown").ApplyKnowing("name = \"front\"\nvlan_id = 10"))
	acctest.ExpectWrites(t, writes())
}

func TestChildIsReplacedWithItsParent(t *testing.T) {
	s := newSite(t)
	enclosure, uplink := s.Resource("oneview_logical_enclosure"), s.Resource("oneview_uplink_set")
	s.ExpectSuccess(enclosure.Import("Frame2"))
	s.ExpectSuccess(uplink.Apply(s.uplinkIn(2, s.front)))
	network, template := s.Resource("oneview_ethernet_network"), s.Resource("oneview_connection_templates")
	s.ExpectSuccess(network.Apply("name = \"spare\"\nvlan_id = 30"))
	s.ExpectSuccess(template.Apply(fmt.Sprintf("uri = %q", network.State().String("connection_template_uri"))))

	var plans []*acctest.Plan
	s.inOneRun(func() acctest.Diagnostics {
		plans = []*acctest.Plan{
			enclosure.Plan(s.enclosureOn("Frame2", "Frame1")),
			uplink.Plan("name = \"up\"\nlogical_interconnect_uri = unknown\n"),
			network.Plan("name = \"spare\"\nvlan_id = 31"), template.Plan("uri = unknown"),
		}
		return nil
	})
	for i, plan := range plans {
		if plan.Action != acctest.Replace {
			t.Errorf("plan %d is %q: %s", i, plan.Action, plan.Errors())
		}
	}
}
