package simulator

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const maxBodyBytes = 16 << 20

// LabelAssignmentsPath, followed by the URI of a resource, lists its labels.
const LabelAssignmentsPath = "/rest/labels/resources"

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

// call is a request on its way through a handler.
type call struct {
	Request
	host    string
	version int
	session *session
	// uri and doc are the resource that the path names, for a route with {id}.
	uri string
	doc object
	// task is the URI of the task that the request started.
	task string
}

// reply is a handler's answer. Its body is encoded before the lock is released.
type reply struct {
	status int
	header http.Header
	body   any
}

func replyOK(body any) (reply, error) { return reply{status: http.StatusOK, body: body}, nil }

// response is a reply that is ready to send.
type response struct {
	status int
	header http.Header
	body   []byte
}

type handler func(*call) (reply, error)

// ServeHTTP answers one request of the OneView REST API.
func (s *Simulator) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := s.readBody(w, r)
	if err != nil {
		errorResponse(invalid("INVALID_REQUEST", "The request body cannot be read: %v.", err)).write(w)
		return
	}
	request := Request{Method: r.Method, Path: r.URL.Path, Query: r.URL.Query(), Header: r.Header.Clone(), Body: body}
	recordStatus := s.record(request)
	pause(r.Context(), s.options.Latency)

	fault := s.faultFor(request)
	var answer response
	if fault.letsRequestThrough() {
		answer = s.rewrite(request, s.answer(&call{Request: request, host: r.Host}))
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

func (s *Simulator) record(request Request) (recordStatus func(int)) {
	if s.options.DiscardRequests {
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

func (s *Simulator) answer(c *call) response {
	if s.options.Backend != nil {
		return s.relay(c)
	}
	s.lock()
	defer s.mu.Unlock()
	answer, err := s.dispatch(c)
	s.noteWrite(c, err)
	if err != nil {
		return errorResponse(asAPIError(err))
	}
	return answer.encode()
}

func (s *Simulator) dispatch(c *call) (reply, error) {
	if c.Method == http.MethodGet && c.Path == "/rest/version" {
		return replyOK(object{"currentVersion": s.options.APIVersion, "minimumVersion": MinAPIVersion})
	}
	if err := s.readVersion(c); err != nil {
		return reply{}, err
	}
	if err := s.authorize(c); err != nil {
		return reply{}, err
	}
	handle, err := s.route(c)
	if err != nil {
		return reply{}, err
	}
	return handle(c)
}

func (s *Simulator) readVersion(c *call) error {
	c.version = MinAPIVersion
	header := c.Header.Get("X-API-Version")
	if header == "" {
		return nil
	}
	version, err := strconv.Atoi(header)
	if err != nil || version < MinAPIVersion || version > s.options.APIVersion {
		return refusal(http.StatusPreconditionFailed, "INVALID_API_VERSION",
			"The API version %s is not supported. Supported versions are %d to %d.", header, MinAPIVersion, s.options.APIVersion).
			advise("Send a supported version in X-API-Version.")
	}
	c.version = version
	return nil
}

// handle serves a path, in which {id} stands for a member of the collection before it,
// and a closing {any} for any last part.
func (s *Simulator) handle(method, pattern string, h handler) { s.routes[method+" "+pattern] = h }

func (s *Simulator) route(c *call) (handler, error) {
	if collection, ok := strings.CutSuffix(c.Path, "/"); ok && s.kinds[collection] != nil {
		c.Path = collection // oneview-golang spells several collections with a trailing slash.
	}
	if h, ok := s.routes[c.Method+" "+c.Path]; ok && !strings.Contains(c.Path, "{") {
		return h, nil
	}
	if h, ok := s.routes[c.Method+" "+collectionOf(c.Path)+"/{any}"]; ok {
		return h, nil
	}
	pattern, uri := s.patternOf(c.Path)
	h, ok := s.routes[c.Method+" "+pattern]
	if !ok {
		return nil, s.noRoute(c, pattern)
	}
	c.uri, c.doc = uri, s.docs[uri]
	if k := s.kinds[collectionOf(c.Path)]; c.doc == nil && (c.Method != http.MethodPost || k == nil || !k.postedToURI) {
		return nil, s.notFound(uri)
	}
	return h, nil
}

// patternOf splits a path into its route and the URI of the resource in it.
func (s *Simulator) patternOf(path string) (pattern, uri string) {
	for _, assignments := range []string{scopeAssignments, LabelAssignmentsPath} {
		if resource, ok := strings.CutPrefix(path, assignments+"/"); ok {
			// oneview-golang doubles the slash in the PUT of labels.
			return assignments + "/{id}", "/" + strings.TrimPrefix(resource, "/")
		}
	}
	for uri := path; uri != ""; uri = collectionOf(uri) {
		if collection := collectionOf(uri); s.kinds[collection] != nil {
			return collection + "/{id}" + path[len(uri):], uri
		}
	}
	return path, ""
}

func (s *Simulator) noRoute(c *call, pattern string) error {
	if s.routes[http.MethodGet+" "+pattern] != nil {
		return refusal(http.StatusMethodNotAllowed, "GENERIC_HTTP_405", "%s is not allowed on %s.", c.Method, c.Path)
	}
	return refusal(http.StatusNotFound, "GENERIC_HTTP_404", "The path %s was not found.", c.Path)
}

func (s *Simulator) notFound(uri string) error {
	code := "RESOURCE_NOT_FOUND"
	if k := s.kinds[collectionOf(uri)]; k != nil && k.notFoundCode != "" {
		code = k.notFoundCode
	}
	return refusal(http.StatusNotFound, code, "The resource %s was not found.", uri).advise("Check the URI and try again.")
}

// decode reads the request body, which must fit want.
func (s *Simulator) decode(c *call, want shape, known ...any) (any, error) {
	if !strings.Contains(c.Header.Get("Content-Type"), "json") {
		return nil, refusal(http.StatusUnsupportedMediaType, "GENERIC_HTTP_415", "The Content-Type must be application/json.")
	}
	var body any
	if err := json.Unmarshal(c.Body, &body); err != nil || body == nil {
		return nil, invalid("INVALID_JSON", "The request body is not a JSON document.")
	}
	return body, bodyCheck{store: &s.store, version: c.version}.check("", body, want, known)
}

func (s *Simulator) decodeObject(c *call, want shape, known ...any) (object, error) {
	body, err := s.decode(c, want, known...)
	return asObject(body), err
}

var patchShape = listOf(record(texts("op path"), fields{"value": {}}))

func (s *Simulator) decodePatch(c *call) ([]object, error) {
	body, err := s.decode(c, patchShape)
	if err == nil && len(asObjects(body)) == 0 {
		err = invalid("INVALID_PATCH", "The request has no operations.")
	}
	return asObjects(body), err
}

func unsupportedPatch(operation object) error {
	return invalid("INVALID_PATCH", "The operation %q on %q with the value %s is not supported.",
		operation.text("op"), operation.text("path"), encode(operation["value"]))
}

func errorResponse(err *apiError) response {
	return reply{status: err.status, body: err.body()}.encode()
}

func (r reply) encode() response {
	encoded := response{status: r.status, header: http.Header{}}
	maps.Copy(encoded.header, r.header)
	if r.body != nil {
		encoded.body = encode(r.body)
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
