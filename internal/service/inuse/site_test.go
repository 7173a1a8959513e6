package inuse_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const (
	cutsOff   = "cuts servers off"
	wouldCut  = "would cut servers off"
	groupType = "oneview_logical_interconnect_group"
)

var portQ1 = acctest.Block("port_config_infos", "bay_number = 3", `port_number = "Q1"`)

// site has the running server "web" of another state, which reaches the network
// "front" through the set "all" and the uplink set "up". Both also have "back".
type site struct {
	*acctest.Env
	t                    *testing.T
	network, set, uplink *acctest.Resource
	front, back          string
}

func newSite(t *testing.T) *site {
	t.Parallel()
	env := acctest.New(t, simulator.Options{Frames: 2})
	s := &site{
		Env: env, t: t, network: env.Resource("oneview_ethernet_network"),
		set: env.Resource("oneview_network_set"), uplink: env.Resource("oneview_uplink_set"),
	}
	env.ExpectSuccess(s.network.Apply("name = \"front\"\nvlan_id = 10"))
	s.front, s.back = s.network.URI(), env.Ethernet("back", 20)
	env.ExpectSuccess(s.set.Apply(setOf(s.front, s.back)))
	env.ExpectSuccess(s.uplink.Apply(s.uplinkIn(1, s.front, s.back) + portQ1))
	s.profile("web", 1, s.set.URI())
	env.PowerOn(simulator.BladeName(1, 1))
	return s
}

func networks(uris ...string) string {
	return "network_uris = [\"" + strings.Join(uris, `", "`) + "\"]\n"
}

func setOf(uris ...string) string { return "name = \"all\"\n" + networks(uris...) }

func (s *site) interconnect(frame int) string {
	return s.URI(simulator.LogicalInterconnectsPath, simulator.LogicalInterconnectName(frame))
}

func (s *site) uplinkIn(frame int, uris ...string) string {
	return fmt.Sprintf("name = \"up\"\nlogical_interconnect_uri = %q\n", s.interconnect(frame)) + networks(uris...)
}

func (s *site) profile(name string, bay int, network string) {
	s.Create(simulator.ProfilesPath, `{"name": %q, "serverHardwareUri": %q,
		"connectionSettings": {"connections": [{"id": 1, "functionType": "Ethernet", "networkUri": %q}]}}`,
		name, s.URI(simulator.HardwarePath, simulator.BladeName(1, bay)), network)
}

// frame1 imports the first logical enclosure, and returns its configuration.
func (s *site) frame1() (*acctest.Resource, string) {
	it := s.Resource("oneview_logical_enclosure")
	s.ExpectSuccess(it.Import("Frame1"))
	return it, s.enclosureOn("Frame1", "Frame1")
}

func (s *site) enclosureOn(name, frame string) string {
	return fmt.Sprintf("name = %q\nenclosure_group_uri = %q\nenclosure_uris = [%q]\n", name,
		s.URI(simulator.EnclosureGroupsPath, simulator.EnclosureGroupName), s.URI(simulator.EnclosuresPath, frame))
}

// expectLost checks the simulator's record of all that "web" and others have lost.
func (s *site) expectLost(want ...string) {
	s.t.Helper()
	var got []string
	for _, cut := range s.Sim.Activity().CutOff {
		if cut.Server != "" {
			got = append(got, cut.Lost)
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		s.t.Fatalf("servers lost %q, want %q", got, want)
	}
}

func (s *site) expectHarmless(diagnostics acctest.Diagnostics) {
	s.t.Helper()
	s.ExpectSuccess(diagnostics)
	if said := diagnostics.Warnings(); strings.Contains(said, cutsOff) || strings.Contains(said, "stops a running") {
		s.t.Errorf("a harmless change warns:\n%s", said)
	}
}

// inOneRun does the steps in order, with one provider.
func (s *site) inOneRun(steps func() acctest.Diagnostics) acctest.Diagnostics {
	return s.Together(1, func(int) acctest.Diagnostics { return steps() })
}
