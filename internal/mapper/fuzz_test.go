package mapper

import (
	"errors"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/jsondoc"
)

// FuzzReply takes one document as the state, and another as the appliance's reply.
func FuzzReply(f *testing.F) {
	seeds := []string{
		`{}`,
		`{'name':'x','tags':['t'],'ports':[{'id':1,'name':'a'},{'name':'b','speed':2},{'mac':'C'}],'new':1e400}`,
		`{'storage':{'cached':true,'disks':[{'slot':'a','wipe':true},{'slot':'a'}]},'ports':[{}]}`,
		`{'settings':[{'type':null},{'type':'Login','args':{'user':'u','password':'p'}}],'storage':null,'ports':null}`,
		`{'ports':[null],'tags':[1]}`,
		`{'ports':[{'id':1.5}],'settings':[{'type':'Login','args':[]}]}`,
	}
	for _, state := range seeds {
		for _, reply := range seeds {
			f.Add(strings.ReplaceAll(state, "'", `"`), strings.ReplaceAll(reply, "'", `"`))
		}
	}
	f.Fuzz(func(t *testing.T, stateText, replyText string) {
		_, state := decodeAny(t, stateText)
		doc, live := decodeAny(t, replyText)
		if state == nil || live == nil {
			return
		}
		own := Ownership{Managed: pathsOf(state)}
		for _, b := range []*box{boxes.Refresh(state, live, own, nil).Model, boxes.Import(live, state), boxes.Plan(live, state, false).Model} {
			if _, err := boxes.ToTerraform(t.Context(), b); err != nil {
				t.Errorf("the result is not a state: %v", err)
			}
		}
		before := doc.Clone()
		if _, err := boxes.Overlay(doc, Merge[*box]{Declared: &box{}, Prior: state}); err != nil || !doc.Equal(before) {
			t.Errorf("declaring and owning nothing changed the document to %v (%v)", doc, err)
		}
		if _, err := boxes.Overlay(doc, Merge[*box]{Declared: state, Prior: state, Ownership: own}); err != nil {
			t.Fatal(err)
		}
		if _, err := boxes.Decode(doc); err != nil || !(jsondoc.Object{"new": doc["new"]}).Equal(jsondoc.Object{"new": before["new"]}) {
			t.Errorf("the overlay spoilt the document: %v (%v)", doc, err)
		}
	})
}

// decodeAny returns a nil model for a text that is rightly refused.
func decodeAny(t *testing.T, text string) (jsondoc.Object, *box) {
	doc, err := jsondoc.ParseObject([]byte(text))
	if err != nil {
		return nil, nil
	}
	b, err := boxes.Decode(doc)
	if mistyped, ok := errors.AsType[*jsondoc.TypeError](err); err != nil && (!ok || mistyped.Path == "") {
		t.Errorf("the error has no path: %v", err)
	}
	return doc, b
}
