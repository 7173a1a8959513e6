package simulator

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

func (s *Simulator) serveIndex() {
	index := &core.Kind{Path: "/rest/index/resources", ByLabel: true}
	s.core.Handle(http.MethodGet, index.Path, func(c *core.Call) (core.Reply, error) {
		entries := s.indexEntries(c.Query["category"])
		if label, byLabel := strings.CutPrefix(c.Query.Get("query"), "labels:"); byLabel {
			entries = slices.DeleteFunc(entries, func(entry core.Object) bool { return !s.hasLabel(entry.URI(), label) })
		}
		return s.core.Page(c, index, entries)
	})
}

func (s *Simulator) hasLabel(uri, name string) bool {
	labels := s.core.Docs[rest.LabelAssignmentsPath+uri].Objects("labels")
	return slices.ContainsFunc(labels, func(label core.Object) bool { return strings.EqualFold(label.Name(), name) })
}

// indexEntries lists the resources of the categories, or of all but tasks.
func (s *Simulator) indexEntries(categories []string) []core.Object {
	wanted := func(category string) bool { return len(categories) == 0 || slices.Contains(categories, category) }
	var entries []core.Object
	for _, path := range slices.Sorted(maps.Keys(s.core.Kinds)) {
		if path != TasksPath && wanted(strings.TrimPrefix(path, "/rest/")) {
			for _, doc := range s.core.Members(path) {
				entries = append(entries, s.indexEntry(doc, core.Object{}))
			}
		}
	}
	if slices.Contains(categories, "certificates") {
		entries = append(entries, s.ilo.IndexEntries()...)
	}
	if wanted("drives") {
		for _, d := range s.storage.Drives {
			entries = append(entries, s.indexEntry(d.Document(), d.IndexAttributes()).
				Set(core.Object{"uri": "/rest/drives/" + d.ID}))
		}
	}
	return entries
}

func (s *Simulator) indexEntry(doc, attributes core.Object) core.Object {
	return doc.Pick("uri", "category", "name", "description", "state", "status", "created", "modified", "eTag").
		Set(core.Object{
			"type": "IndexResourceV300", "attributes": attributes, "multiAttributes": core.Object{},
			"scopeUris": s.core.ScopesOf[doc.URI()],
		})
}
