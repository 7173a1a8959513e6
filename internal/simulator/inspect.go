package simulator

import (
	"maps"
	"slices"
)

// Requests returns the requests received, in order of arrival.
func (s *Simulator) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Collections lists the collections that the simulator serves, such as ProfilesPath.
func (s *Simulator) Collections() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.kinds))
}

// Get returns a copy of the document at uri, or nil.
func (s *Simulator) Get(uri string) Document {
	if backend := s.options.Backend; backend != nil {
		return backend.Get(uri)
	}
	s.lock()
	defer s.mu.Unlock()
	return s.snapshot(uri)
}

// List returns a copy of every document in a collection, such as ProfilesPath, oldest first.
func (s *Simulator) List(collection string) []Document {
	if backend := s.options.Backend; backend != nil {
		return backend.List(collection)
	}
	s.lock()
	defer s.mu.Unlock()
	docs := make([]Document, len(s.order[collection]))
	for i, uri := range s.order[collection] {
		docs[i] = s.snapshot(uri)
	}
	return docs
}

// URI returns the URI of the member of a collection that has the name, or "".
func (s *Simulator) URI(collection, name string) string {
	if backend := s.options.Backend; backend != nil {
		for _, doc := range backend.List(collection) {
			if doc["name"] == name {
				return object(doc).uri()
			}
		}
		return ""
	}
	s.lock()
	defer s.mu.Unlock()
	return find(s.members(collection), "name", name).uri()
}

func (s *Simulator) snapshot(uri string) Document {
	doc, ok := s.docs[uri]
	if !ok {
		return nil
	}
	return s.kinds[collectionOf(uri)].render(doc, s.options.APIVersion).clone()
}

// Edit changes the document at uri with no validation, as something outside
// would, and moves its eTag. It reports whether there is such a document. The
// function must not call the simulator.
//
// A field added this way stands for one of a newer release: a PUT of that
// resource may send it back, and loses it otherwise. Disks, passwords and the
// other side of an assignment do not follow an edit; template compliance does.
func (s *Simulator) Edit(uri string, edit func(doc Document)) bool {
	if backend := s.options.Backend; backend != nil {
		return backend.Edit(uri, edit)
	}
	s.lock()
	defer s.mu.Unlock()
	old, ok := s.docs[uri]
	if !ok {
		return false
	}
	doc := old.clone()
	edit(doc)
	s.put(uri, doc)
	switch collection := collectionOf(uri); {
	case collection == TemplatesPath:
		s.reviewProfilesOf(uri)
	case collection == ProfilesPath && doc.text("templateCompliance") == old.text("templateCompliance"):
		s.review(s.docs[uri])
	}
	return true
}
