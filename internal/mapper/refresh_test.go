package mapper

import (
	"strings"
	"testing"
)

func TestRefresh(t *testing.T) {
	const (
		one    = `{'ports':[{'id':1}]}`
		two    = `{'ports':[{'id':1},{'id':2}]}`
		wiping = `{'storage':{'disks':[{'slot':'a','wipe':true}]}}`
	)
	for name, c := range map[string]struct {
		prior, live, want, kept, wantKept, absent string
		inherits                                  bool
	}{
		"an added element is drift":        {prior: one, live: two, want: two},
		"unless a template may add it":     {prior: one, live: two, inherits: true, want: one, wantKept: "port[2]"},
		"or it was there first":            {prior: one, live: two, kept: "port[2]", want: one, wantKept: "port[2]"},
		"or its list is not declared":      {prior: `{}`, live: two, want: `{}`},
		"a placeholder shows them all":     {prior: `{'ports':[{}]}`, live: one, inherits: true, want: `{'ports':[{},{'id':1}]}`},
		"a lost element is drift":          {prior: two, live: `{'ports':[{'id':2}]}`, want: `{'ports':[{'id':2}]}`},
		"state keeps its own order":        {prior: two, live: `{'ports':[{'id':2},{'id':1}]}`, want: two},
		"a missing value is null":          {prior: `{'name':'x','tags':['t']}`, live: `{'tags':[]}`, want: `{}`},
		"but a zero stays":                 {prior: `{'name':'','storage':{'cached':false}}`, live: `{'storage':{}}`, want: `{'name':'','storage':{'cached':false}}`},
		"a missing section stays in state": {prior: `{'storage':{'cached':true}}`, live: `{}`, want: `{'storage':{}}`, absent: "storage"},
		"an order stays as typed":          {prior: wiping, live: `{'storage':{'disks':[{'slot':'a','wipe':false}]}}`, want: wiping},
	} {
		t.Run(name, func(t *testing.T) {
			prior := model(t, c.prior)
			got := boxes.Refresh(prior, model(t, c.live), Ownership{Managed: pathsOf(prior), Kept: strings.Fields(c.kept), Inherits: c.inherits}, nil)
			expectModel(t, got.Model, c.want)
			expectPaths(t, "Kept", got.Kept, c.wantKept)
			expectPaths(t, "Absent", got.Absent, c.absent)
		})
	}
}

func TestElementThatComesBackIsNotOrderedAgain(t *testing.T) {
	const live = `{'storage':{'disks':[{'slot':'a','wipe':false}]}}`
	config := model(t, `{'storage':{'disks':[{'slot':'a','wipe':true}]}}`)
	own := Ownership{Managed: pathsOf(config)}
	state := boxes.Refresh(config, model(t, `{'storage':{'disks':[]}}`), own, nil).Model
	state = boxes.Refresh(state, model(t, live), own, nil).Model

	doc := document(t, live)
	if _, err := boxes.Overlay(doc, Merge[*box]{Declared: config, Prior: state, Ownership: own}); err != nil {
		t.Fatal(err)
	}
	expectDocument(t, doc, live)
}

func TestStateKeepsWhatLiesInAGap(t *testing.T) {
	const full = `{'tags':['t'],'storage':{'disks':[{'slot':'a'}]}}`
	held := boxes.HoldingsOf(model(t, full))
	for live, want := range map[string]string{
		`{}`:                                     full,
		`{'tags':null,'storage':{'disks':null}}`: full,
		`{'tags':[],'storage':{'disks':[]}}`:     `{'storage':{}}`,
	} {
		gaps := held.Gaps(document(t, live))
		expectModel(t, boxes.Refresh(model(t, full), model(t, live), Ownership{}, gaps).Model, want)
	}
}

func TestSettleSparesElementsThatWereThereFirst(t *testing.T) {
	plan := boxes.Plan(model(t, `{'ports':[{'id':2,'speed':5}]}`), nil, false).Model
	live := model(t, `{'name':'x','ports':[{'id':1,'mac':'A'},{'id':2,'speed':6,'mac':'B'}]}`)
	state, kept := boxes.Settle(plan, live, Ownership{})
	expectModel(t, state, `{'name':'x','ports':[{'id':2,'speed':5,'mac':'B'}]}`)
	expectPaths(t, "Kept", kept, "port[1]")

	// Declaring one is the way to own it.
	_, kept = boxes.Settle(live, live, Ownership{Managed: pathsOf(plan), Kept: kept})
	expectPaths(t, "Kept", kept, "")
}

func TestMissingNamesEachElement(t *testing.T) {
	declared := model(t, `{'ports':[{'id':1},{'id':2}],'storage':{'disks':[{'slot':'a'}]}}`)
	expectPaths(t, "Missing", boxes.Missing(declared, model(t, `{'ports':[{'id':2}]}`)), "port[1] storage.disk[a]")
}

func TestImportFillsWhatWouldBeDeclared(t *testing.T) {
	live := model(t, `{'ports':[{'id':2,'speed':5,'mac':'B'},{'id':1,'speed':1,'mac':'A'}],'storage':{'cached':false}}`)
	expectModel(t, boxes.Import(live, nil), `{'ports':[{'id':1,'speed':1,'mac':'A'},{'id':2,'speed':5,'mac':'B'}]}`)
	template := model(t, `{'ports':[{'id':1,'speed':1},{'id':2,'speed':1}],'storage':{'cached':true}}`)
	expectModel(t, boxes.Import(live, template), `{'ports':[{'id':2,'speed':5,'mac':'B'}],'storage':{'cached':false}}`)
}
