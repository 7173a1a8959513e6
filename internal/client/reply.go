package client

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"

	"terraform-provider-oneview/internal/jsondoc"
)

// What can be wrong with a body. Each continues "the reply to GET /rest/x".
var (
	errEmpty    = errors.New("is empty")
	errCutOff   = errors.New("was cut off")
	errNotJSON  = errors.New("is not JSON; a proxy or a maintenance page may have answered in place of OneView")
	errTooLarge = fmt.Errorf("is larger than the limit of %d MiB", MaxReplyBytes>>20)
	errTooDeep  = fmt.Errorf("is nested deeper than the limit of %d levels", MaxNesting)
)

type reply struct {
	status int
	header http.Header
	// size is the length of the body, and weight the memory that value takes.
	size, weight int

	// The body is in value, unless flaw says why not.
	value jsondoc.Value
	flaw  error
}

func readReply(call call, response *http.Response) *reply {
	r := &reply{status: response.StatusCode, header: response.Header}
	scale := &scale{room: MaxObjectMemory}
	if r.ok() && call.room != 0 {
		scale.room = call.room
	}
	body, err := io.ReadAll(io.TeeReader(io.LimitReader(response.Body, MaxReplyBytes+1), scale))
	r.size, r.weight = len(body), scale.weight
	switch {
	case errors.Is(err, errTooHeavy):
		r.flaw = tooHeavy(call)
	case errors.Is(err, errTooDeep):
		r.flaw = err
	case err != nil:
		r.flaw = errCutOff
	case len(body) > MaxReplyBytes:
		r.flaw = errTooLarge
	default:
		r.value, r.flaw = parseBody(body)
	}
	return r
}

// parseBody drops the parser's own errors, which quote the body.
func parseBody(body []byte) (jsondoc.Value, error) {
	if len(bytes.TrimSpace(body)) == 0 {
		return nil, errEmpty
	}
	value, err := jsondoc.Parse(body)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errCutOff
	case err != nil:
		return nil, errNotJSON
	}
	return value, nil
}

func (r *reply) ok() bool { return r.status/100 == 2 }

func (r *reply) cutOff() bool { return errors.Is(r.flaw, errCutOff) }

// object returns the body, or nil if it is not an object.
func (r *reply) object() jsondoc.Object {
	object, _ := r.value.(jsondoc.Object)
	return object
}

// isOwnError tells OneView's refusals from those of whatever stands before it.
func (r *reply) isOwnError() bool { return r.object().String("errorCode") != "" }

// declined reports a reply which proves that the request had no effect. A bare
// 503 does not: a proxy sends one when the appliance hangs up halfway.
func (r *reply) declined() bool {
	if r.status == http.StatusServiceUnavailable {
		return r.header.Get("Retry-After") != ""
	}
	return r.status/100 == 4 && r.status != http.StatusRequestTimeout
}

// document returns the body of a reply that should be a JSON object.
func (c *Client) document(call call, r *reply) (jsondoc.Object, error) {
	switch {
	case r.flaw != nil:
		return nil, c.flawed(call, r)
	case r.object() == nil:
		return nil, c.misshapen(call.String(), &jsondoc.TypeError{Path: "the body", Want: "an object", Got: r.value})
	}
	if err := c.errorIn(r.object()); err != nil {
		return nil, c.mistaken(call, err)
	}
	return r.object(), nil
}

func (c *Client) flawed(call call, r *reply) error {
	return c.errorf("the reply to %s %v", call, r.flaw)
}

// misshapen names the request whose reply holds a [jsondoc.TypeError].
func (c *Client) misshapen(request string, err error) error {
	return fmt.Errorf("%s: %w", c.Redact(request), err)
}
