package jsondoc_test

import (
	"strings"
	"testing"

	"terraform-provider-oneview/internal/jsondoc"
)

func quoted(t *testing.T, text string) jsondoc.Object {
	t.Helper()
	doc, err := jsondoc.ParseObject([]byte(strings.ReplaceAll(text, "'", `"`)))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestGaps(t *testing.T) {
	const (
		list   = `{'s':{'l':[1]}}`
		nested = `{'l':[{'id':1,'m':[1]},{'id':2,'m':[]}]}`
		iscsi  = `{'ipv4':{'address':'a'},'boot':{'ethernetBootType':'iSCSI','iscsi':{'lun':1}}}`
	)
	for name, c := range map[string]struct{ before, now, want string }{
		"a null list":                {list, `{'s':{'l':null}}`, "s.l"},
		"an absent list":             {list, `{'s':{}}`, "s.l"},
		"only the outermost":         {list, `{}`, "s"},
		"an empty list is drift":     {list, `{'s':{'l':[]}}`, ""},
		"a section of plain values":  {`{'s':{'on':false}}`, `{}`, "s"},
		"a section that was empty":   {`{'s':{'l':[],'a':'','manageS':false,'reapplyState':'x'}}`, `{}`, ""},
		"a plain value":              {`{'a':'x'}`, `{}`, ""},
		"inside an element":          {nested, `{'l':[{'id':2},{'id':1}]}`, "l[id=1].m"},
		"gone with its element":      {nested, `{'l':[{'id':2}]}`, ""},
		"a key with punctuation":     {`{'l':[{'name':'a].b','m':[1]}]}`, `{'l':[{'name':'A].b'}]}`, `l[name="a].b"].m`},
		"a key that starts another":  {`{'l':[{'name':'a.b','m':[1]},{'name':'a'}]}`, `{'l':[{'name':'a'}]}`, ""},
		"a repeated key":             {`{'l':[{'id':1},{'id':1,'m':[1]}]}`, `{'l':[{'id':1},{'id':1}]}`, "l[id=1][=2].m"},
		"a repeated key that goes":   {`{'l':[{'id':1},{'id':1,'m':[1]}]}`, `{'l':[{'id':1}]}`, ""},
		"no key, and another is cut": {`{'l':[{'n':1,'m':[1]},{'n':2}]}`, `{'l':[{'n':2}]}`, ""},
		"status":                     {`{'taskErrors':[1],'scmbState':{'a':1}}`, `{}`, ""},
		"switched off":               {`{'s':{'manageS':true,'l':[1]}}`, `{'s':{'manageS':false}}`, ""},
		"off all along":              {`{'s':{'manageS':false,'l':[1]}}`, `{'s':{'manageS':false}}`, "s.l"},
		"another way to boot":        {iscsi, `{'boot':{'ethernetBootType':'PXE'}}`, ""},
		"the same way to boot":       {iscsi, `{'boot':{'ethernetBootType':'iSCSI'}}`, "boot.iscsi ipv4"},
	} {
		t.Run(name, func(t *testing.T) {
			held, now := jsondoc.HoldingsOf(quoted(t, c.before)), quoted(t, c.now)
			for read := range 2 { // a second read must not forget what the first knew
				if got := strings.Join(held.Gaps(now), " "); got != c.want {
					t.Errorf("read %d has the gaps %q, want %q", read, got, c.want)
				}
				held = held.After(now)
			}
		})
	}
}

func TestEmptiedListIsForgotten(t *testing.T) {
	held := jsondoc.HoldingsOf(quoted(t, `{'l':[1]}`)).After(quoted(t, `{'l':[]}`))
	if gaps := held.Gaps(jsondoc.Object{}); len(gaps) > 0 {
		t.Errorf("the gaps are %q", gaps)
	}
}

func TestShape(t *testing.T) {
	if got := jsondoc.Shape(`a[name="x].\"y"][=2].b[id=1.2].c`); got != "a.b.c" {
		t.Errorf("the shape is %q", got)
	}
}
