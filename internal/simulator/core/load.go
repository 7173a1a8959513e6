package core

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"

	"terraform-provider-oneview/internal/simulator/rest"
)

var LoadableURI = regexp.MustCompile(`^/rest(/[^/?#{}]+){2,}$`)

// Unpack copies the documents, with the members of a page in its place.
func (s *Engine) Unpack(docs map[string]Document) (map[string]Object, error) {
	all := map[string]Object{}
	for _, uri := range slices.Sorted(maps.Keys(docs)) {
		doc := Object(docs[uri])
		if doc == nil {
			return nil, fmt.Errorf("the document at %q is null", uri)
		}
		_, isPage := doc["members"]
		if !isPage || LoadableURI.MatchString(uri) {
			all[uri] = doc.Clone()
			continue
		}
		for _, member := range doc.Objects("members") {
			if member.Has("uri") {
				all[member.URI()] = member.Clone()
			}
		}
	}
	for _, uri := range slices.Sorted(maps.Keys(all)) {
		if !LoadableURI.MatchString(uri) && uri != rest.RemoteSyslogPath {
			return nil, fmt.Errorf("%q is not the URI of a resource", uri)
		}
		if s.Docs[uri] != nil {
			return nil, fmt.Errorf("the simulator already has a document at %s", uri)
		}
	}
	return all, nil
}

// ServeBelow repeats a reply for as long as the resource above it exists.
func (s *Engine) ServeBelow(parent, uri string, doc Object) {
	s.Handle(http.MethodGet, uri, func(*Call) (Reply, error) {
		if s.Docs[parent] == nil {
			return Reply{}, s.NotFound(parent)
		}
		return ReplyOK(doc)
	})
}

// Adopt stores a document as it is, with its own eTag and times.
func (s *Engine) Adopt(uri string, doc Object) {
	collection := CollectionOf(uri)
	if s.Kinds[collection] == nil {
		s.ServeReadOnly(collection)
	}
	doc["uri"] = uri
	if s.Kinds[collection].Types != nil {
		doc.Fill(Object{"eTag": "0"})
	}
	s.Docs[uri], s.Loaded[uri] = doc, true
	s.Order[collection] = append(s.Order[collection], uri)
}

// AddPlaceholder makes up a resource that a loaded one needs, if it is missing.
func (s *Engine) AddPlaceholder(collection, uri string, doc Object) Object {
	if s.Docs[uri] == nil && CollectionOf(uri) == collection {
		s.Put(uri, doc.Fill(Object{"name": IDOf(uri), "status": "OK"}))
	}
	return s.Docs[uri]
}
