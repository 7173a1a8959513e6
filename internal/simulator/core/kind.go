package core

import (
	"cmp"
	"maps"
	"net/http"
)

// typeOptionalSince is the first API version in which a request may omit its type.
const typeOptionalSince = 1600

// Kind describes one collection.
type Kind struct {
	Path string
	// Types maps the first API version of each type string to that string.
	Types map[int]string
	Shape Shape
	// PageSize and MaxPageSize are zero for the default size and for no limit.
	PageSize, MaxPageSize int
	// Filterable lists the only attributes that a filter may use; nil allows all.
	Filterable []string
	// ByLabel says that its handler has applied a query of the form "labels:name".
	ByLabel bool
	// ReplyOnly lists the fields that a read has beyond the shape.
	ReplyOnly       []string
	NotFoundCode    string
	DeleteNeedsETag bool
	// PostedToURI makes a create go to the URI that the new member is to have.
	PostedToURI bool
	// Cancellable lets a client cancel the tasks of its members.
	Cancellable bool
	// Misreport, if set, changes the top level of a member on its way out. It needs Types.
	Misreport func(reply Object)

	NewestField int
}

// ServeReads registers a kind, with its collection and its members.
func (s *Engine) ServeReads(k *Kind) {
	k.NewestField = k.Shape.newest()
	s.Kinds[k.Path] = k
	s.Handle(http.MethodGet, k.Path, func(c *Call) (Reply, error) { return s.Page(c, k, s.Members(k.Path)) })
	s.Handle(http.MethodGet, k.Path+"/{id}", func(c *Call) (Reply, error) {
		header := http.Header{"Etag": {c.Doc.Text("eTag")}}
		return Reply{Status: http.StatusOK, header: header, Body: k.Render(c.Doc, c.Version)}, nil
	})
}

func (s *Engine) ServeReadOnly(paths ...string) {
	for _, path := range paths {
		s.ServeReads(&Kind{Path: path})
	}
}

func (k *Kind) typeAt(version int) string {
	best := -1
	for first := range k.Types {
		if first <= version {
			best = max(best, first)
		}
	}
	return k.Types[best]
}

// Render gives a document as an API version shows it.
func (k *Kind) Render(doc Object, version int) Object {
	if k == nil || k.Types == nil {
		return doc
	}
	if version < k.NewestField {
		doc = doc.Clone()
		k.Shape.hideNewer(doc, version)
	} else {
		doc = maps.Clone(doc)
	}
	if k.Misreport != nil {
		k.Misreport(doc)
	}
	if !doc.Has("type") {
		doc["type"] = k.typeAt(version)
	}
	return doc
}

// DecodeResource reads the body of a POST or PUT, and gives it its URI. The
// type is dropped, because it depends on the version of whoever reads it.
func (s *Engine) DecodeResource(c *Call, k *Kind, known ...any) (Object, error) {
	doc, err := s.DecodeObject(c, k.Shape, append(known, c.Doc)...)
	if err != nil {
		return nil, err
	}
	if err := k.CheckType(c, doc.Text("type")); err != nil {
		return nil, err
	}
	if c.Method == http.MethodPut {
		if err := s.CheckReplace(c, doc); err != nil {
			return nil, err
		}
	}
	delete(doc, "type")
	if s.Loaded[c.URI] && c.Doc.Has("type") {
		doc["type"] = c.Doc["type"]
	}
	doc["uri"] = cmp.Or(c.URI, NewURI(k.Path))
	return doc, nil
}

func (k *Kind) CheckType(c *Call, sent string) error {
	want := cmp.Or(c.Doc.Text("type"), k.typeAt(c.Version))
	mayOmit := sent == "" && c.Version >= typeOptionalSince
	if sent == want || mayOmit {
		return nil
	}
	return Invalid("INVALID_RESOURCE_TYPE", "The type %q is not valid for API version %d.", sent, c.Version).
		Detail("The type must be %q.", want)
}

func (s *Engine) CheckReplace(c *Call, doc Object) error {
	if doc.Has("uri") && doc.URI() != c.URI {
		return Invalid("URI_MISMATCH", "The uri in the body, %s, is not that of the request.", doc.URI())
	}
	eTag := cmp.Or(c.Header.Get("If-Match"), doc.Text("eTag"))
	if eTag == "" {
		return Refusal(http.StatusForbidden, "ETAG_MISSING", "An update needs the eTag, in If-Match or in the body.")
	}
	return s.CheckWritable(c, eTag)
}

// CheckWritable refuses a resource that is busy, or whose eTag is not the one given, if any.
func (s *Engine) CheckWritable(c *Call, eTag string) error {
	if err := s.CheckIdle(c.URI); err != nil {
		return err
	}
	if eTag != "" && eTag != "*" && eTag != c.Doc.Text("eTag") {
		return Refusal(http.StatusPreconditionFailed, "PRECONDITION_FAILED",
			"%s has changed since it was read: the eTag does not match.", Mention(c.Doc)).
			Advise("Read the resource again and retry.")
	}
	return nil
}

func (s *Engine) CheckDelete(c *Call, k *Kind) error {
	eTag := c.Header.Get("If-Match")
	if eTag == "" && k.DeleteNeedsETag {
		return Invalid("ETAG_MISSING", "The If-Match header is required.")
	}
	return s.CheckWritable(c, eTag)
}

// BeginPatch reads the operations of a PATCH on a resource that may be written.
func (s *Engine) BeginPatch(c *Call) ([]Object, error) {
	if err := s.CheckWritable(c, c.Header.Get("If-Match")); err != nil {
		return nil, err
	}
	return s.decodePatch(c)
}

// Forget removes a resource with its scope assignments.
func (s *Engine) Forget(uri string) {
	s.Drop(uri)
	delete(s.ScopesOf, uri)
}

// CheckGivenETag is for the routes to which HPE's clients send no eTag.
func (s *Engine) CheckGivenETag(c *Call, doc Object) error {
	return s.CheckWritable(c, cmp.Or(c.Header.Get("If-Match"), doc.Text("eTag")))
}

// OnlyOperation reads a PATCH of hardware, which takes one operation at a time.
func (s *Engine) OnlyOperation(c *Call) (Object, error) {
	operations, err := s.BeginPatch(c)
	if err != nil {
		return nil, err
	}
	if len(operations) > 1 {
		return nil, Invalid("INVALID_PATCH", "The request must have one operation.")
	}
	return operations[0], nil
}

// Replacement spells a replace operation as "path=value". Any other operation gives "".
func Replacement(operation Object) string {
	if operation.Text("op") != "replace" {
		return ""
	}
	return operation.Text("path") + "=" + Scalar(operation["value"])
}
