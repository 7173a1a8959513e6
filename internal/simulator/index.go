package simulator

import (
	"maps"
	"net/http"
	"slices"
	"strings"
)

func (s *Simulator) serveIndex() {
	index := &kind{path: "/rest/index/resources"}
	s.handle(http.MethodGet, index.path, func(c *call) (reply, error) {
		return s.page(c, index, s.indexEntries(c.Query["category"]))
	})
}

// indexEntries lists the resources of the categories, or of all but tasks.
func (s *Simulator) indexEntries(categories []string) []object {
	wanted := func(category string) bool { return len(categories) == 0 || slices.Contains(categories, category) }
	var entries []object
	for _, path := range slices.Sorted(maps.Keys(s.kinds)) {
		if path != TasksPath && wanted(strings.TrimPrefix(path, "/rest/")) {
			for _, doc := range s.members(path) {
				entries = append(entries, s.indexEntry(doc, object{}))
			}
		}
	}
	if wanted("drives") {
		for _, d := range s.drives {
			entries = append(entries, s.indexEntry(d.document(), d.indexAttributes()).set(object{"uri": "/rest/drives/" + d.id}))
		}
	}
	return entries
}

func (s *Simulator) indexEntry(doc, attributes object) object {
	return doc.pick("uri", "category", "name", "description", "state", "status", "created", "modified", "eTag").set(object{
		"type": "IndexResourceV300", "attributes": attributes, "multiAttributes": object{}, "scopeUris": s.scopesOf[doc.uri()],
	})
}
