package simulator

import (
	"maps"
	"slices"
	"testing"
)

func loadedRig(t *testing.T, docs map[string]Document) (r *rig, unknownFields []string) {
	t.Helper()
	r = rigWith(t, Options{Empty: true})
	unknownFields, err := r.Load(docs)
	if err != nil {
		t.Fatal(err)
	}
	return r, unknownFields
}

// expectEditsChangeNothingElse edits the description of every profile and template.
func (r *rig) expectEditsChangeNothingElse() {
	r.t.Helper()
	markers := r.DataMarkers()
	for _, doc := range slices.Concat(r.List(TemplatesPath), r.List(ProfilesPath)) {
		uri := object(doc).uri()
		before := r.read(uri)
		r.must(r.send("PUT", uri+"?force=all", string(encode(before.clone().set(object{"description": "edited"})))))
		after := r.read(uri)
		equal(r.t, "description", after.text("description"), "edited")
		for _, key := range slices.Concat(placementKeys, identifierKeys, complianceKeys, []string{"type", "connections"}) {
			if before[key] != nil {
				equal(r.t, uri+" "+key, string(encode(after[key])), string(encode(before[key])))
			}
		}
	}
	if !maps.Equal(r.DataMarkers(), markers) {
		r.t.Errorf("the edits wiped %q", r.Activity().Wiped)
	}
}
