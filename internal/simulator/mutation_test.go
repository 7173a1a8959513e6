package simulator

import (
	"maps"
	"net/http"
	"slices"
	"testing"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/view"
)

// eachNode calls visit with a setter for every value in a document.
func eachNode(value any, visit func(original any, set func(any))) {
	switch v := value.(type) {
	case Document:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			visit(v[key], func(replacement any) { v[key] = replacement })
			eachNode(v[key], visit)
		}
	case []any:
		for i := range v {
			visit(v[i], func(replacement any) { v[i] = replacement })
			eachNode(v[i], visit)
		}
	}
}

// oddValues are null, and values that pass the check of their JSON type.
func oddValues(original any) []any {
	return append([]any{nil}, map[core.JSONType][]any{
		core.JSONText: {"x"}, core.JSONInteger: {-1, 1 << 50}, core.JSONFlag: {original == false},
		core.JSONObject: {Document{}}, core.JSONList: {[]any{Document{}}},
	}[core.TypeOf(original)]...)
}

func TestNoBodyCausesAPanic(t *testing.T) {
	t.Parallel()
	for _, collection := range []string{
		ProfilesPath, TemplatesPath, EthernetNetworksPath, SASLogicalInterconnectGroupsPath,
	} {
		t.Run(collection, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, Switches{})
			r.addFullProfile()
			uri := core.Object(r.List(collection)[0]).URI()
			doc := r.read(uri)
			eachNode(Document(doc), func(original any, set func(any)) {
				defer set(original)
				for _, odd := range oddValues(original) {
					set(odd)
					o := r.send("PUT", uri, r.json(doc))
					if o.status >= http.StatusInternalServerError {
						t.Errorf("status %d for %s", o.status, r.json(doc))
					}
					// A JBOD or volume that the write deleted would get every later one refused early.
					if collection == ProfilesPath {
						r.restoreLinks(doc)
					}
				}
			})
		})
	}
}

func (r *rig) restoreLinks(profile core.Object) {
	for _, entry := range view.JBODsOf(profile) {
		if r.Get(entry.Text("sasLogicalJBODUri")) == nil {
			entry["sasLogicalJBODUri"] = nil
		}
	}
	for _, attachment := range view.AttachmentsOf(profile) {
		if r.Get(attachment.Text("volumeUri")) == nil {
			attachment["volumeUri"] = r.URI(VolumesPath, SharedVolumeName)
		}
	}
}

func TestNoEditCausesAPanic(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	template, profile := r.addFullProfile()
	for _, uri := range []string{template, profile} {
		doc := r.Get(uri)
		eachNode(doc, func(original any, set func(any)) {
			set(nil)
			r.Edit(uri, func(stored Document) { maps.Copy(stored, doc) })
			set(original)
			for _, o := range []outcome{
				r.send("GET", profile+"/compliance-preview", ""), r.patch(profile, "/templateCompliance", "Compliant"),
			} {
				if o.status >= http.StatusInternalServerError {
					t.Errorf("status %d: %s", o.status, o.message)
				}
			}
		})
	}
}
