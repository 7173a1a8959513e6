package install_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

// inService has a running server, whose old system answers too if it comes back.
func inService(t *testing.T) *site {
	s := newBareSite(t)
	s.WithoutTLS()
	s.ExpectSuccess(s.profile.Apply(profileBody + `power_state = "on"`))
	s.ready = s.AnsweringAddress()
	return s
}

// trial installs on a running server whose iLO has a fault, and checks what any outcome must be.
func trial(t *testing.T, fault simulator.ILOFault) {
	t.Parallel()
	s := inService(t)
	s.LosesLogins = true
	s.Sim.SetILOFault(s.serverURI, fault)
	it := s.Resource(installType)
	said := it.Apply(s.config() + wipe + shutDown)
	s.expectNoSecret(said)

	boots, left, problem := len(s.Sim.Activity().ImageBoots), s.Sim.ILOMedia(s.serverURI), said.Errors()
	if boots > 1 || (boots == 0 && problem == "") {
		t.Errorf("the installer has booted %d times, and the apply said: %s", boots, problem)
	}
	if left.Image != "" && !strings.Contains(problem, "may still be mounted") {
		t.Errorf("the image is mounted, and the apply said: %s", problem)
	}
	if left.BootOnce != "" && !strings.Contains(problem, "may still be") {
		t.Errorf("a one-time boot is set, and the apply said: %s", problem)
	}
	if boots == 0 {
		s.Expect(s.Get(s.serverURI), acctest.Want{"powerState": "On"})
		return
	}
	s.Sim.SetILOFault(s.serverURI, simulator.ILOFault{})
	if it.Apply(s.config()); len(s.Sim.Activity().ImageBoots) > 1 {
		t.Error("the next apply has installed it again with no consent")
	}
}

// cleanRun returns the requests of an install that has no fault, and the keys of each reply.
func cleanRun(t *testing.T) (requests []simulator.Request, keys map[string][]string) {
	s := inService(t)
	keys = map[string][]string{}
	s.Sim.SetILOFault(s.serverURI, simulator.ILOFault{Rewrite: func(path string, doc simulator.Document) {
		keys[path] = slices.Sorted(maps.Keys(doc))
	}})
	s.ExpectSuccess(s.Resource(installType).Apply(s.config() + wipe + shutDown))
	s.expectBoots(1)
	return s.Sim.ILORequests(), keys
}

func TestSweepOfRedfishRequests(t *testing.T) {
	t.Parallel()
	const broken = "Base.1.18.InternalError"
	failures := map[string]simulator.ILOFailure{
		"refused":           {Status: http.StatusInternalServerError, Code: broken},
		"done, and refused": {Status: http.StatusInternalServerError, Code: broken, AfterEffect: true},
		"reply lost":        {Drop: true, AfterEffect: true},
	}
	requests, _ := cleanRun(t)
	for i, request := range requests {
		for name, failure := range failures {
			for _, lasts := range []bool{false, true} {
				if request.Method == http.MethodGet && name == "done, and refused" {
					continue // A read has no effect.
				}
				t.Run(fmt.Sprintf("%d %s %s, lasting %t", i, request.Method, name, lasts), func(t *testing.T) {
					seen := -1
					trial(t, simulator.ILOFault{Fail: func(string, string) simulator.ILOFailure {
						if seen++; seen == i || (lasts && seen > i) {
							return failure
						}
						return simulator.ILOFailure{}
					}})
				})
			}
		}
	}
}

func TestMissingJSONInRedfishReplies(t *testing.T) {
	t.Parallel()
	harms := map[string]func(simulator.Document, string){
		"null":     func(doc simulator.Document, key string) { doc[key] = nil },
		"absent":   func(doc simulator.Document, key string) { delete(doc, key) },
		"mistyped": func(doc simulator.Document, key string) { doc[key] = []any{true} },
	}
	_, keys := cleanRun(t)
	for path := range keys {
		for _, key := range keys[path] {
			for name, harm := range harms {
				t.Run(path+" "+key+" "+name, func(t *testing.T) {
					trial(t, simulator.ILOFault{Rewrite: func(at string, doc simulator.Document) {
						if at == path {
							harm(doc, key)
						}
					}})
				})
			}
		}
	}
}
