package power_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform-provider-oneview/internal/power"
	"terraform-provider-oneview/internal/simulator"
)

// eachNode visits every member of a reply, also in lists, with its path.
func eachNode(value any, path string, visit func(parent simulator.Document, key, path string)) {
	switch value := value.(type) {
	case simulator.Document:
		for key, member := range value {
			eachNode(member, path+"."+key, visit)
			visit(value, key, path+"."+key)
		}
	case []any:
		for _, element := range value {
			eachNode(element, path+"[]", visit)
		}
	}
}

// rewrite edits the replies that lead a turn to the iLO, and those of the iLO itself.
func (b bench) rewrite(edit func(reply string, doc simulator.Document)) (restore func()) {
	var removals []func()
	for _, path := range []string{"/rest/index/", simulator.ServerCertificatesPath, b.blade + "/remoteConsoleUrl"} {
		fault := simulator.Fault{Path: path, RewriteReply: func(doc simulator.Document) { edit(path, doc) }}
		removals = append(removals, b.sim.Inject(fault))
	}
	b.sim.SetILOFault(b.blade, simulator.ILOFault{Rewrite: func(path string, doc simulator.Document) {
		if strings.Contains(path, "Systems") {
			edit(path, doc)
		}
	}})
	return func() {
		for _, remove := range removals {
			remove()
		}
	}
}

// Whatever is null, absent or of the wrong type, a server in its self-test keeps its place.
func TestMissingJSONNeverEndsATurnEarly(t *testing.T) {
	b := newBench(t, "On")
	b.Warn = func(string, string) {}
	var nodes sync.Map
	restore := b.rewrite(func(reply string, doc simulator.Document) {
		eachNode(doc, reply, func(_ simulator.Document, _, path string) { nodes.Store(path, true) })
	})
	expectError(t, b.stopInTurn(false).End(t.Context(), nil), "")
	restore()
	if _, found := nodes.Load("/redfish/v1/Systems/1.Oem.Hpe.PostState"); !found {
		t.Fatal("the iLO was not asked")
	}

	b.sim.HangBoot(b.blade, true)
	harms := map[string]func(simulator.Document, string){
		"null":     func(parent simulator.Document, key string) { parent[key] = nil },
		"absent":   func(parent simulator.Document, key string) { delete(parent, key) },
		"mistyped": func(parent simulator.Document, key string) { parent[key] = []any{true} },
	}
	for node := range nodes.Range {
		for name, harm := range harms {
			b.Turns = power.NewTurns(power.Config{Most: 1, StallLimit: time.Hour, BootTime: time.Hour}).WithoutMarks()
			restore := b.rewrite(func(reply string, doc simulator.Document) {
				eachNode(doc, reply, func(parent simulator.Document, key, path string) {
					if path == node {
						harm(parent, key)
					}
				})
			})
			b.expectPlaceKept(fmt.Sprint(node, " ", name))
			restore()
		}
	}
}

// expectPlaceKept ends a turn after a signal, so that it looks at the iLO just once.
func (b bench) expectPlaceKept(damage string) {
	signalled, signal := context.WithCancel(b.t.Context())
	signal()
	turn := b.NewTurn(power.Purpose{})
	expectError(b.t, turn.Take(b.t.Context(), 1), "")
	expectError(b.t, turn.Stop(b.t.Context(), b.blade, false, false), "")
	_ = turn.End(signalled, nil) // It fails if the iLO could be asked, and otherwise leaves the wait to the next turn.
	if err := b.NewTurn(power.Purpose{}).Take(signalled, 1); err == nil || b.sim.Get(b.blade)["powerState"] != "On" {
		b.t.Errorf("with %s, the next server may go, or this one is off", damage)
	}
}
