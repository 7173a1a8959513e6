package core

import (
	"maps"
	"net/http"
	"slices"

	"terraform-provider-oneview/internal/simulator/rest"
)

// Write is a request that was meant to change something.
type Write struct {
	Method, Path string
	// Name is that of the resource, if it is known.
	Name string
	// Problem is why the request was refused or its task failed.
	Problem string

	Task string
}

// Requests returns the requests received, in order of arrival.
func (s *Engine) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Collections lists the collections that the simulator serves, such as ProfilesPath.
func (s *Engine) Collections() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.Kinds))
}

// Get returns a copy of the document at uri, or nil.
func (s *Engine) Get(uri string) Document {
	backend := s.Options.Backend
	if backend != nil {
		return backend.Get(uri)
	}
	s.LockFor("Get")
	defer s.Unlock()
	return s.snapshot(uri)
}

// List returns a copy of every document in a collection, such as ProfilesPath, oldest first.
func (s *Engine) List(collection string) []Document {
	backend := s.Options.Backend
	if backend != nil {
		return backend.List(collection)
	}
	s.LockFor("List")
	defer s.Unlock()
	uris := s.urisIn(collection)
	docs := make([]Document, len(uris))
	for i, uri := range uris {
		docs[i] = s.snapshot(uri)
	}
	return docs
}

// URI returns the URI of the member of a collection that has the name, or "".
func (s *Engine) URI(collection, name string) string {
	backend := s.Options.Backend
	if backend != nil {
		for _, doc := range backend.List(collection) {
			if doc["name"] == name {
				return Object(doc).URI()
			}
		}
		return ""
	}
	s.LockFor("URI")
	defer s.Unlock()
	return Find(s.Members(collection), "name", name).URI()
}

func (s *Engine) snapshot(uri string) Document {
	doc, ok := s.Docs[uri]
	if !ok {
		return nil
	}
	return s.Kinds[CollectionOf(uri)].Render(doc, s.Options.APIVersion).Clone()
}

// Edit changes the document at uri with no validation, as something outside
// would, and moves its eTag. It reports whether there is such a document. The
// function must not call the simulator.
//
// A field added this way stands for one of a newer release: a PUT of that
// resource may send it back, and loses it otherwise. Disks, passwords and the
// other side of an assignment do not follow an edit; template compliance does.
func (s *Engine) Edit(uri string, edit func(doc Document)) bool {
	backend := s.Options.Backend
	if backend != nil {
		return backend.Edit(uri, edit)
	}
	s.LockFor("Edit")
	defer s.Unlock()
	old, ok := s.Docs[uri]
	if !ok {
		return false
	}
	doc := old.Clone()
	edit(doc)
	s.Put(uri, doc)
	for _, notify := range s.AfterEdit {
		notify(uri, old, doc)
	}
	return true
}

func (s *Engine) noteWrite(c *Call, refused error) {
	onlyAsks := c.Method == http.MethodGet || c.Path == rest.FirmwareCompliancePath
	if onlyAsks || c.Path == LoginPath || c.Path == idleTimeoutPath {
		return
	}
	write := Write{Method: c.Method, Path: c.Path, Name: c.Doc.Name(), Task: c.Task}
	if write.Name == "" {
		write.Name = s.Docs[c.Task].Child("associatedResource").Text("resourceName")
	}
	if refused != nil {
		write.Problem = asAPIError(refused).body().Text("message")
	}
	s.Writes = append(s.Writes, write)
}
