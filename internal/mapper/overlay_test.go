package mapper

import (
	"cmp"
	"testing"
)

func TestOverlay(t *testing.T) {
	const (
		one      = `{'ports':[{'id':1}]}`
		two      = `{'ports':[{'id':1},{'id':2}]}`
		three    = `{'ports':[{'id':1},{'id':2},{'id':3}]}`
		uncached = `{'storage':{'cached':false}}`
		wiping   = `{'storage':{'disks':[{'slot':'a','wipe':true}]}}`
		wiped    = `{'storage':{'disks':[{'slot':'a','wipe':false}]}}`
		loggedIn = `{'settings':[{'type':'Other'},{'type':'Login','args':{'user':'u'}}]}`
	)
	// Prior is owned unless the case says otherwise, and want is live unless it is given.
	for name, c := range map[string]struct {
		prior, declared, template, live, want, left, withheld string
		unowned, imported, sending                            bool
	}{
		"unknown fields survive": {
			prior: one, declared: `{'ports':[{'id':1,'speed':5}]}`,
			live: `{'new':1.50,'ports':[{'id':1,'mac':'A','new':[]}]}`, want: `{'new':1.50,'ports':[{'id':1,'mac':'A','new':[],'speed':5}]}`,
		},
		"zeros are sent": {
			declared: `{'name':'','tags':[],'storage':{'cached':false},'ports':[{'id':1,'speed':0}]}`,
			live:     `{'name':'x','tags':['t'],'storage':{'cached':true},'ports':[{'id':1,'speed':5}]}`,
			want:     `{'name':'','tags':[],'storage':{'cached':false},'ports':[{'id':1,'speed':0}]}`,
		},
		"a zero that reads as null is no change": {prior: uncached, declared: uncached, live: `{'storage':{}}`},
		"but goes with another change":           {prior: uncached, declared: uncached, sending: true, live: `{'storage':{}}`, want: uncached},
		"an empty block adds no section":         {declared: `{'storage':{}}`, live: `{}`},
		"an owned element is deleted":            {prior: two, declared: one, live: two, want: one},
		"so is the last one":                     {prior: one, declared: `{}`, live: one, want: `{'ports':[]}`},
		"unless the template has it":             {prior: two, declared: one, template: two, live: two, left: "port[2]"},
		"what only old state held is kept":       {prior: two, unowned: true, declared: one, live: two, left: "port[2]"},
		"what the plan does not show is kept":    {prior: two, declared: one, live: three, want: `{'ports':[{'id':1},{'id':3}]}`},
		"a list that is not declared is kept":    {prior: `{}`, declared: `{}`, live: two},
		"a removed section is kept":              {prior: wiped, declared: `{}`, live: wiped, left: "storage"},
		"a placeholder deletes everything":       {declared: `{'ports':[{}]}`, live: two, want: `{'ports':[]}`},
		"an element with no key is not one":      {declared: `{'ports':[{'speed':5}]}`, live: one, want: `{'ports':[{'id':1},{'speed':5}]}`},
		"a removed entry leaves the others":      {prior: loggedIn, declared: `{}`, live: loggedIn, want: `{'settings':[{'type':'Other'}]}`},
		"an order goes to a new element":         {declared: wiping, live: `{}`, want: wiping},
		"and to an owned one that turns it on":   {prior: wiped, declared: wiping, live: wiped, want: wiping},
		"but not twice":                          {prior: wiping, declared: wiping, live: wiped},
		"nor after an import":                    {prior: wiped, imported: true, declared: wiping, live: wiped, withheld: "storage.disk[a].wipe"},
		"nor to an element that was there first": {declared: wiping, live: wiped, withheld: "storage.disk[a].wipe"},
	} {
		t.Run(name, func(t *testing.T) {
			merge := Merge[*box]{Declared: model(t, c.declared), Prior: model(t, c.prior), Inherited: model(t, c.template), Sending: c.sending}
			if merge.Imported = c.imported; !c.unowned {
				merge.Managed = pathsOf(merge.Prior)
			}
			doc := document(t, c.live)
			outcome, err := boxes.Overlay(doc, merge)
			if err != nil {
				t.Fatal(err)
			}
			expectDocument(t, doc, cmp.Or(c.want, c.live))
			expectPaths(t, "Left", outcome.Left, c.left)
			expectPaths(t, "Withheld", outcome.Withheld, c.withheld)
		})
	}
}

func TestSecretCountsOnlyWhenItChanges(t *testing.T) {
	with := func(password string) string {
		return `{'settings':[{'type':'Login','args':{'user':'u','password':` + password + `}}]}`
	}
	for declared, changed := range map[string]bool{"'old'": false, "'new'": true} {
		doc := document(t, with("null"))
		outcome, err := boxes.Overlay(doc, Merge[*box]{Declared: model(t, with(declared)), Prior: model(t, with("'old'"))})
		expectDocument(t, doc, with(declared))
		if differs := boxes.Differs(doc, document(t, with("null"))); err != nil || differs || outcome.SecretChanged != changed {
			t.Errorf("%s: the error is %v, Differs %t and SecretChanged %t", declared, err, differs, outcome.SecretChanged)
		}
	}
}
