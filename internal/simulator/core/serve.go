package core

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const maxBodyBytes = 16 << 20

// Request is one request that the simulator received.
type Request struct {
	Method string
	Path   string
	Query  url.Values
	Header http.Header
	Body   []byte
	// Status is zero if there has been no reply, or the connection was dropped.
	Status int
}

// Call is a request on its way through a handler.
type Call struct {
	Request
	host    string
	Version int
	Session *Session
	// URI and doc are the resource that the path names, for a route with {id}.
	URI string
	Doc Object
	// Task is the URI of the task that the request started.
	Task string
}

// Reply is a handler's answer. Its body is encoded before the lock is released.
type Reply struct {
	Status int
	header http.Header
	Body   any
}

func ReplyOK(body any) (Reply, error) { return Reply{Status: http.StatusOK, Body: body}, nil }

// response is a reply that is ready to send.
type response struct {
	status int
	header http.Header
	body   []byte
}

type Handler func(*Call) (Reply, error)

// ServeHTTP answers one request of the OneView REST API.
func (s *Engine) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := s.readBody(w, r)
	if err != nil {
		errorResponse(Invalid("INVALID_REQUEST", "The request body cannot be read: %v.", err)).write(w)
		return
	}
	request := Request{Method: r.Method, Path: r.URL.Path, Query: r.URL.Query(), Header: r.Header.Clone(), Body: body}
	recordStatus := s.record(request)
	pause(r.Context(), s.Options.Latency)

	fault := s.faultFor(request)
	var answer response
	if fault.letsRequestThrough() {
		answer = s.rewrite(request, s.answer(&Call{Request: request, host: r.Host}))
	}
	if fault.Drop {
		panic(http.ErrAbortHandler) // net/http's way to close the connection
	}
	answer = fault.replace(answer)
	recordStatus(answer.status)
	if fault.CutBody {
		answer.writeHalf(w)
		panic(http.ErrAbortHandler)
	}
	answer.write(w)
}

func pause(ctx context.Context, duration time.Duration) {
	if duration > 0 {
		select {
		case <-time.After(duration):
		case <-ctx.Done():
		}
	}
}

func (s *Engine) record(request Request) (recordStatus func(int)) {
	if s.Options.DiscardRequests {
		return func(int) {}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	index := len(s.requests)
	s.requests = append(s.requests, request)
	return func(status int) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.requests[index].Status = status
	}
}

func (s *Engine) answer(c *Call) response {
	if s.Options.Backend != nil {
		return s.relay(c)
	}
	s.lock()
	defer s.Unlock()
	answer, err := s.dispatch(c)
	s.noteWrite(c, err)
	if err != nil {
		return errorResponse(asAPIError(err))
	}
	return answer.encode()
}

func (s *Engine) dispatch(c *Call) (Reply, error) {
	if c.Method == http.MethodGet && c.Path == "/rest/version" {
		return ReplyOK(Object{"currentVersion": s.Options.APIVersion, "minimumVersion": MinAPIVersion})
	}
	if err := s.readVersion(c); err != nil {
		return Reply{}, err
	}
	if err := s.authorize(c); err != nil {
		return Reply{}, err
	}
	handle, err := s.route(c)
	if err != nil {
		return Reply{}, err
	}
	return handle(c)
}

func (s *Engine) readVersion(c *Call) error {
	c.Version = MinAPIVersion
	header := c.Header.Get("X-API-Version")
	if header == "" {
		return nil
	}
	version, err := strconv.Atoi(header)
	if err != nil || version < MinAPIVersion || version > s.Options.APIVersion {
		return Refusal(http.StatusPreconditionFailed, "INVALID_API_VERSION",
			"The API version %s is not supported. Supported versions are %d to %d.", header, MinAPIVersion,
			s.Options.APIVersion).
			Advise("Send a supported version in X-API-Version.")
	}
	c.Version = version
	return nil
}

// Handle serves a path, in which {id} stands for a member of the collection before it,
// and a closing {any} for any last part.
func (s *Engine) Handle(method, pattern string, h Handler) { s.Routes[method+" "+pattern] = h }

func (s *Engine) route(c *Call) (Handler, error) {
	if collection, ok := strings.CutSuffix(c.Path, "/"); ok && s.Kinds[collection] != nil {
		c.Path = collection // oneview-golang spells several collections with a trailing slash.
	}
	if h, ok := s.Routes[c.Method+" "+c.Path]; ok && !strings.Contains(c.Path, "{") {
		return h, nil
	}
	if h, ok := s.Routes[c.Method+" "+CollectionOf(c.Path)+"/{any}"]; ok {
		return h, nil
	}
	pattern, uri := s.PatternOf(c.Path)
	h, ok := s.Routes[c.Method+" "+pattern]
	if !ok {
		return nil, s.NoRoute(c, pattern)
	}
	c.URI, c.Doc = uri, s.Docs[uri]
	k := s.Kinds[CollectionOf(c.Path)]
	creates := c.Method == http.MethodPost && k != nil && k.PostedToURI
	if c.Doc == nil && !creates {
		return nil, s.NotFound(uri)
	}
	return h, nil
}

// PatternOf splits a path into its route and the URI of the resource in it.
func (s *Engine) PatternOf(path string) (pattern, uri string) {
	for _, assignments := range s.ResourcePrefixes {
		if resource, ok := strings.CutPrefix(path, assignments+"/"); ok {
			// oneview-golang doubles the slash in the PUT of labels.
			return assignments + "/{id}", "/" + strings.TrimPrefix(resource, "/")
		}
	}
	if pattern := nestedPattern(CollectionOf(path)); s.Routes[http.MethodGet+" "+pattern+"/{id}"] != nil {
		return pattern + "/{id}", path
	}
	for uri := path; uri != ""; uri = CollectionOf(uri) {
		collection := CollectionOf(uri)
		if s.Kinds[collection] != nil {
			return collection + "/{id}" + path[len(uri):], uri
		}
	}
	return path, ""
}

func (s *Engine) NoRoute(c *Call, pattern string) error {
	if s.Routes[http.MethodGet+" "+pattern] != nil {
		return Refusal(http.StatusMethodNotAllowed, "GENERIC_HTTP_405", "%s is not allowed on %s.", c.Method, c.Path)
	}
	return Refusal(http.StatusNotFound, "GENERIC_HTTP_404", "The path %s was not found.", c.Path)
}

func (s *Engine) NotFound(uri string) error {
	code := "RESOURCE_NOT_FOUND"
	k := s.Kinds[CollectionOf(uri)]
	if k != nil && k.NotFoundCode != "" {
		code = k.NotFoundCode
	}
	return Refusal(http.StatusNotFound, code, "The resource %s was not found.", uri).Advise("Check the URI and try again.")
}

// Decode reads the request body, which must fit want.
func (s *Engine) Decode(c *Call, want Shape, known ...any) (any, error) {
	if !strings.Contains(c.Header.Get("Content-Type"), "json") {
		return nil, Refusal(http.StatusUnsupportedMediaType, "GENERIC_HTTP_415", "The Content-Type must be application/json.")
	}
	var body any
	err := json.Unmarshal(c.Body, &body)
	if err != nil || body == nil {
		return nil, Invalid("INVALID_JSON", "The request body is not a JSON document.")
	}
	check := BodyCheck{Store: &s.Store, Version: c.Version}
	if check.Check("", body, want, known) == nil {
		return body, nil // with the types that a loaded appliance has, even where the shape differs
	}
	body = want.coerce(body)
	return body, check.Check("", body, want, known)
}

func (s *Engine) DecodeObject(c *Call, want Shape, known ...any) (Object, error) {
	body, err := s.Decode(c, want, known...)
	return AsObject(body), err
}

var patchShape = ListOf(Record(Texts("op path"), Fields{"value": {}}))

func (s *Engine) decodePatch(c *Call) ([]Object, error) {
	body, err := s.Decode(c, patchShape)
	if err == nil && len(AsObjects(body)) == 0 {
		err = Invalid("INVALID_PATCH", "The request has no operations.")
	}
	return AsObjects(body), err
}

func UnsupportedPatch(operation Object) error {
	return Invalid("INVALID_PATCH", "The operation %q on %q with the value %s is not supported.",
		operation.Text("op"), operation.Text("path"), Encode(operation["value"]))
}

func errorResponse(err *apiError) response {
	return Reply{Status: err.status, Body: err.body()}.encode()
}

func (r Reply) encode() response {
	encoded := response{status: r.Status, header: http.Header{}}
	maps.Copy(encoded.header, r.header)
	if r.Body != nil {
		encoded.body = Encode(r.Body)
		encoded.header.Set("Content-Type", "application/json")
	}
	return encoded
}

func (r response) write(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.header)
	w.WriteHeader(r.status)
	_, _ = w.Write(r.body)
}

// writeHalf promises more than it sends, even of an empty body.
func (r response) writeHalf(w http.ResponseWriter) {
	w.Header().Set("Content-Length", strconv.Itoa(max(len(r.body), 1)))
	r.body = r.body[:len(r.body)/2]
	r.write(w)
	_ = http.NewResponseController(w).Flush()
}

func isUpload(header http.Header) bool {
	return strings.HasPrefix(header.Get("Content-Type"), "multipart/form-data")
}

// readBody keeps of an upload only a JSON summary: field, fileName, size and sha256.
func (s *Engine) readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	if !isUpload(r.Header) || s.Options.Backend != nil {
		return io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	}
	form, err := r.MultipartReader()
	if err != nil {
		return nil, err
	}
	part, err := form.NextPart()
	if err != nil {
		return nil, err
	}
	digest := sha256.New()
	size, err := io.Copy(digest, part)
	return Encode(Object{
		"field": part.FormName(), "fileName": part.FileName(), "size": size, "sha256": hex.EncodeToString(digest.Sum(nil)),
	}), err
}

// UploadedFile returns the summary of the file that a request carries.
func UploadedFile(c *Call) (file Object, _ error) {
	switch {
	case !isUpload(c.Header) || json.Unmarshal(c.Body, &file) != nil:
		return nil, Refusal(http.StatusUnsupportedMediaType, "GENERIC_HTTP_415",
			"The Content-Type must be multipart/form-data.")
	case c.Header.Get("Content-Length") == "":
		return nil, Refusal(http.StatusLengthRequired, "GENERIC_HTTP_411", "The Content-Length is required.")
	case file.Text("field") != "file" || file.Text("fileName") != c.Header.Get("Uploadfilename"):
		return nil, Invalid("INVALID_FILE",
			"The form must have the field \"file\", and the header uploadfilename must name that file.")
	case file.Number("size") == 0:
		return nil, Invalid("INVALID_FILE", "The file %s is empty.", file.Text("fileName"))
	}
	return file, nil
}
