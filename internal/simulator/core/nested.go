package core

import (
	"maps"
	"net/http"
	"slices"
	"strings"
)

// nestedPattern puts "*" for the parent's id in a collection such as /rest/interconnects/1/ports.
func nestedPattern(collection string) string {
	return CollectionOf(CollectionOf(collection)) + "/*/" + IDOf(collection)
}

// ServeNested serves the reads of a collection that each member of another has. Its Path has "*" for
// that member's id. Fill, if set, is told of a parent before its list is read.
func (s *Engine) ServeNested(k *Kind, fill func(parent Object)) {
	s.Handle(http.MethodGet, strings.Replace(k.Path, "*", "{id}", 1), func(c *Call) (Reply, error) {
		if fill != nil {
			fill(c.Doc)
		}
		return s.Page(c, k, s.Members(c.Path))
	})
	s.Handle(http.MethodGet, k.Path+"/{id}", func(c *Call) (Reply, error) { return ReplyOK(k.Render(c.Doc, c.Version)) })
}

// urisIn also takes the pattern of a nested collection.
func (s *Engine) urisIn(collection string) (uris []string) {
	if !strings.Contains(collection, "*") {
		return s.Order[collection]
	}
	for _, other := range slices.Sorted(maps.Keys(s.Order)) {
		if nestedPattern(other) == collection {
			uris = append(uris, s.Order[other]...)
		}
	}
	return uris
}
