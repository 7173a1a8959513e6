package acctest

import (
	"slices"
	"strconv"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// ExpectNames fails the test unless a collection has just these objects.
func (e *Env) ExpectNames(collection string, want ...string) {
	e.t.Helper()
	if got := e.Names(collection); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		e.t.Errorf("%s has %q, want %q", collection, got, want)
	}
}

// Inside returns the object at a dotted path of a simulator's document, for a test to change.
// A number selects an element.
func Inside(doc simulator.Document, path string) simulator.Document {
	var node jsondoc.Value = doc
	for step := range strings.SplitSeq(path, ".") {
		switch parent := node.(type) {
		case simulator.Document:
			node = parent[step]
		case jsondoc.Array:
			node = parent[must(strconv.Atoi(step))]
		}
	}
	found, _ := node.(simulator.Document)
	return found
}
