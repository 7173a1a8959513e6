package redfish

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
)

const maxReplyBytes = 4 << 20

// ErrUnreachable says that a request got no reply.
var ErrUnreachable = errors.New("cannot reach the iLO")

// Error is an iLO's refusal.
type Error struct {
	Request string
	Status  int
	// Code is the last part of the MessageId, such as "LicenseKeyRequired". It may be empty.
	Code string
}

func (e *Error) Error() string {
	return strings.TrimSpace(fmt.Sprintf("the iLO answered %s with HTTP %d %s", e.Request, e.Status, e.Code))
}

func hasExpired(err error) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && refusal.Status == http.StatusUnauthorized
}

// Read returns a [jsondoc.View] of the document at a path, such as [SystemPath].
func Read[V any](ctx context.Context, s *Session, path string) (view V, err error) {
	doc, err := s.do(ctx, http.MethodGet, path, nil)
	if err != nil {
		return view, err
	}
	view, err = jsondoc.View[V](doc)
	if err != nil {
		return view, fmt.Errorf("the iLO's reply to GET %s: %w", path, err)
	}
	return view, nil
}

// Write sends a change, once. Like one to OneView, it must have passed the gate.
func (s *Session) Write(ctx context.Context, method, path string, body jsondoc.Object) error {
	if err := s.oneview.MayWrite(ctx); err != nil {
		return fmt.Errorf("%s %s was not sent to the iLO, because %w", method, path, err)
	}
	_, err := s.do(ctx, method, path, body)
	return err
}

// do signs on again if the session has ended, as it does when the iLO restarts.
func (s *Session) do(ctx context.Context, method, path string, body jsondoc.Object) (jsondoc.Object, error) {
	doc, err := s.once(ctx, method, path, body)
	if !hasExpired(err) {
		return doc, err
	}
	if err := s.signOn(ctx); err != nil {
		return nil, err
	}
	return s.once(ctx, method, path, body)
}

func (s *Session) once(ctx context.Context, method, path string, body jsondoc.Object) (jsondoc.Object, error) {
	request, err := s.newRequest(ctx, method, path, body)
	if err != nil {
		return nil, err
	}
	if s.trusted.problem != nil && len(s.trusted.certificates) == 0 && s.failed {
		s.trusted = storedCertificates(ctx, s.oneview, s.server) // OneView may answer this time.
	}
	response, err := s.http.Do(request)
	s.failed = err != nil
	if err != nil {
		return nil, fmt.Errorf("%w at %s: %w", ErrUnreachable, s.link.Address, errors.Unwrap(err))
	}
	defer response.Body.Close()
	text, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	doc, parseErr := jsondoc.ParseObject(text)
	switch {
	case response.StatusCode/100 != 2:
		return nil, &Error{Request: method + " " + path, Status: response.StatusCode, Code: codeIn(doc)}
	case method != http.MethodGet:
		return nil, nil
	case err != nil, parseErr != nil:
		return nil, fmt.Errorf("the iLO's reply to GET %s is cut off, or is not a JSON object", path)
	}
	return doc, nil
}

func (s *Session) newRequest(ctx context.Context, method, path string, body jsondoc.Object) (*http.Request, error) {
	// A path may come from a reply, and must not take the key to another host.
	if !strings.HasPrefix(path, "/redfish/") {
		return nil, fmt.Errorf("%.200q is not a path of the iLO's Redfish API", path)
	}
	var content bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&content).Encode(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, "https://"+s.link.Address+path, &content)
	if err != nil {
		return nil, err
	}
	request.Header.Set("X-Auth-Token", s.link.Key)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("OData-Version", "4.0")
	return request, nil
}

func codeIn(refusal jsondoc.Object) string {
	messages := refusal.Object("error").Objects("@Message.ExtendedInfo")
	if len(messages) == 0 {
		return ""
	}
	id := messages[0].String("MessageId")
	return id[strings.LastIndex(id, ".")+1:]
}
