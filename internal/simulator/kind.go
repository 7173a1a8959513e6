package simulator

import (
	"cmp"
	"maps"
	"net/http"
)

// typeOptionalSince is the first API version in which a request may omit its type.
const typeOptionalSince = 1600

// kind describes one collection.
type kind struct {
	path string
	// types maps the first API version of each type string to that string.
	types map[int]string
	shape shape
	// pageSize and maxPageSize are zero for the default size and for no limit.
	pageSize, maxPageSize int
	// filterable lists the only attributes that a filter may use; nil allows all.
	filterable []string
	// replyOnly lists the fields that a read has beyond the shape.
	replyOnly       []string
	notFoundCode    string
	deleteNeedsETag bool
	// postedToURI makes a create go to the URI that the new member is to have.
	postedToURI bool

	newestField int
}

// serveReads registers a kind, with its collection and its members.
func (s *Simulator) serveReads(k *kind) {
	k.newestField = k.shape.newest()
	s.kinds[k.path] = k
	s.handle(http.MethodGet, k.path, func(c *call) (reply, error) { return s.page(c, k, s.members(k.path)) })
	s.handle(http.MethodGet, k.path+"/{id}", func(c *call) (reply, error) {
		header := http.Header{"Etag": {c.doc.text("eTag")}}
		return reply{status: http.StatusOK, header: header, body: k.render(c.doc, c.version)}, nil
	})
}

func (s *Simulator) serveReadOnly(paths ...string) {
	for _, path := range paths {
		s.serveReads(&kind{path: path})
	}
}

func (k *kind) typeAt(version int) string {
	best := -1
	for first := range k.types {
		if first <= version {
			best = max(best, first)
		}
	}
	return k.types[best]
}

// render gives a document as an API version shows it.
func (k *kind) render(doc object, version int) object {
	if k == nil || k.types == nil {
		return doc
	}
	if version < k.newestField {
		doc = doc.clone()
		k.shape.hideNewer(doc, version)
	} else {
		doc = maps.Clone(doc)
	}
	if !doc.has("type") {
		doc["type"] = k.typeAt(version)
	}
	return doc
}

// decodeResource reads the body of a POST or PUT, and gives it its URI. The
// type is dropped, because it depends on the version of whoever reads it.
func (s *Simulator) decodeResource(c *call, k *kind, known ...any) (object, error) {
	doc, err := s.decodeObject(c, k.shape, append(known, c.doc)...)
	if err != nil {
		return nil, err
	}
	if err := k.checkType(c, doc.text("type")); err != nil {
		return nil, err
	}
	if c.Method == http.MethodPut {
		if err := s.checkReplace(c, doc); err != nil {
			return nil, err
		}
	}
	delete(doc, "type")
	if s.loaded[c.uri] && c.doc.has("type") {
		doc["type"] = c.doc["type"]
	}
	doc["uri"] = cmp.Or(c.uri, newURI(k.path))
	return doc, nil
}

func (k *kind) checkType(c *call, sent string) error {
	want := cmp.Or(c.doc.text("type"), k.typeAt(c.version))
	if sent == want || (sent == "" && c.version >= typeOptionalSince) {
		return nil
	}
	return invalid("INVALID_RESOURCE_TYPE", "The type %q is not valid for API version %d.", sent, c.version).
		detail("The type must be %q.", want)
}

func (s *Simulator) checkReplace(c *call, doc object) error {
	if doc.has("uri") && doc.uri() != c.uri {
		return invalid("URI_MISMATCH", "The uri in the body, %s, is not that of the request.", doc.uri())
	}
	eTag := cmp.Or(c.Header.Get("If-Match"), doc.text("eTag"))
	if eTag == "" {
		return refusal(http.StatusForbidden, "ETAG_MISSING", "An update needs the eTag, in If-Match or in the body.")
	}
	return s.checkWritable(c, eTag)
}

// checkWritable refuses a resource that is busy, or whose eTag is not the one given, if any.
func (s *Simulator) checkWritable(c *call, eTag string) error {
	if err := s.checkIdle(c.uri); err != nil {
		return err
	}
	if eTag != "" && eTag != "*" && eTag != c.doc.text("eTag") {
		return refusal(http.StatusPreconditionFailed, "PRECONDITION_FAILED", "%s has changed since it was read: the eTag does not match.", mention(c.doc)).
			advise("Read the resource again and retry.")
	}
	return nil
}

func (s *Simulator) checkDelete(c *call, k *kind) error {
	eTag := c.Header.Get("If-Match")
	if eTag == "" && k.deleteNeedsETag {
		return invalid("ETAG_MISSING", "The If-Match header is required.")
	}
	return s.checkWritable(c, eTag)
}

// beginPatch reads the operations of a PATCH on a resource that may be written.
func (s *Simulator) beginPatch(c *call) ([]object, error) {
	if err := s.checkWritable(c, c.Header.Get("If-Match")); err != nil {
		return nil, err
	}
	return s.decodePatch(c)
}

// forget removes a resource with its scope assignments.
func (s *Simulator) forget(uri string) {
	s.drop(uri)
	delete(s.scopesOf, uri)
}
