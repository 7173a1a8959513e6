package simulator

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"terraform-provider-oneview/internal/simulator/core"
)

// outside has documents that others wrote. It lies beside the checkout.
var outside = filepath.Join("..", "..", "..", "shared")

func filesOutside(t *testing.T, pattern string) map[string]any {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(outside, pattern))
	if len(paths) == 0 {
		t.Skipf("there is no %s", pattern)
	}
	files := map[string]any{}
	for _, path := range paths {
		var value any
		content, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(content, &value)
		}
		if err != nil {
			t.Fatal(err)
		}
		files[filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path)] = value
	}
	return files
}

func TestLoadsTheAppliancesOfLegacyStates(t *testing.T) {
	t.Parallel()
	for name, content := range filesOutside(t, "legacy-states/*/appliance.json") {
		t.Run(name, func(t *testing.T) {
			docs := map[string]Document{}
			for uri, doc := range core.AsObject(content) {
				docs[uri] = core.AsObject(doc)
			}
			r, _ := loadedRig(t, docs)
			for uri, doc := range docs {
				if r.core.Docs[uri] != nil {
					equal(t, uri, string(core.Encode(r.read(uri))), string(core.Encode(doc)))
				}
			}
			r.expectEditsChangeNothingElse()
		})
	}
}

// Recordings come from many appliances, so each profile or template is loaded alone among the other kinds.
func TestLoadsRecordedReplies(t *testing.T) {
	t.Parallel()
	others, subjects := map[string]Document{}, []core.Object{}
	files := filesOutside(t, "recorded/*/*.json")
	for _, name := range slices.Sorted(maps.Keys(files)) {
		reply := core.AsObject(files[name])
		for _, doc := range slices.Concat(core.AsObjects(files[name]), reply.Objects("members"), []core.Object{reply}) {
			collection := core.CollectionOf(doc.URI())
			switch {
			case (collection == ProfilesPath || collection == TemplatesPath) && doc.Has("name"):
				subjects = append(subjects, doc)
			case core.LoadableURI.MatchString(doc.URI()):
				others[doc.URI()] = doc
			}
		}
	}
	r, _ := loadedRig(t, others)
	for uri := range others {
		equal(t, "uri", r.read(uri).URI(), uri)
	}
	for _, subject := range subjects {
		docs := map[string]Document{subject.URI(): subject}
		for uri, doc := range others {
			if core.Mentions(subject, uri) {
				docs[uri] = doc
			}
		}
		r, _ := loadedRig(t, docs)
		r.expectEditsChangeNothingElse()
	}
}
