package client

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"golang.org/x/net/http/httpproxy"

	"terraform-provider-oneview/internal/jsondoc"
)

const (
	maxIdleConnections = 64
	maxHeaderBytes     = 1 << 20
	idleTimeout        = 30 * time.Second
)

func newTransport(trust *tls.Config) *http.Transport {
	proxyFor := httpproxy.FromEnvironment().ProxyFunc()
	return &http.Transport{
		Proxy:                  func(r *http.Request) (*url.URL, error) { return proxyFor(r.URL) },
		OnProxyConnectResponse: checkTunnel,
		DialContext:            (&net.Dialer{Timeout: ConnectTimeout}).DialContext,
		TLSClientConfig:        trust,
		TLSHandshakeTimeout:    ConnectTimeout,
		MaxIdleConnsPerHost:    maxIdleConnections,
		MaxResponseHeaderBytes: maxHeaderBytes,
		IdleConnTimeout:        idleTimeout,
	}
}

type tunnelError struct {
	proxy  string
	status int
}

func (e *tunnelError) Error() string {
	return fmt.Sprintf("the proxy %s answered HTTP %d; check HTTPS_PROXY, or list the appliance in NO_PROXY", e.proxy, e.status)
}

func checkTunnel(_ context.Context, proxy *url.URL, _ *http.Request, response *http.Response) error {
	if response.StatusCode != http.StatusOK {
		return &tunnelError{proxy: proxy.Host, status: response.StatusCode}
	}
	return nil
}

// A call is one HTTP request to the appliance.
type call struct {
	method  string
	target  target
	body    []byte
	upload  *Upload
	header  http.Header
	eTag    string
	token   string
	version int

	// name is the one in the body, which a refusal may repeat.
	name string
	// memoryLimit is the memory that the reply may take, if not [MaxObjectMemory].
	memoryLimit int

	// changes is set when sending the call twice could do harm.
	changes bool
}

func (call call) String() string { return call.method + " " + call.target.String() }

// send returns the appliance's reply, whatever its status. It fails only if
// there is none.
func (c *Client) send(ctx context.Context, call call) (*reply, error) {
	limited, moved, cancel := c.limit(ctx, call)
	defer cancel()
	attempts := &attempts{client: c, call: call}
	request, err := c.newRequest(attempts.watch(limited), call)
	if err == nil && call.upload != nil {
		err = call.upload.attach(request, moved)
	}
	if err != nil {
		return nil, c.errorf("cannot build the request %s: %v", call, err)
	}
	err = attempts.run(request)
	switch {
	case ctx.Err() != nil && (err != nil || attempts.reply == nil):
		err = mark(c.errorf("%s was interrupted: %v", call, ctx.Err()), ctx.Err())
	case attempts.reply != nil:
		return attempts.reply, nil
	case errors.Is(context.Cause(limited), errStalled):
		err = c.errorf("OneView at %s took no more of %s for %s", c.Endpoint(), call.upload.Name, c.timeout)
	case limited.Err() != nil:
		err = c.errorf("OneView at %s did not answer %s within %s", c.Endpoint(), call, c.timeout)
	default:
		err = c.unanswered(call, attempts)
	}
	if call.changes && attempts.mayHaveActed() {
		return nil, uncertain(err)
	}
	return nil, err
}

// limit bounds a call's time. For an upload it bounds only each pause, and moved restarts it.
func (c *Client) limit(ctx context.Context, call call) (_ context.Context, moved func(finished bool), _ func()) {
	if call.upload == nil {
		limited, cancel := context.WithTimeout(ctx, c.timeout)
		return limited, nil, cancel
	}
	limited, cancel := context.WithCancelCause(ctx)
	watchdog := time.AfterFunc(c.timeout, func() { cancel(errStalled) })
	moved = func(finished bool) {
		// The appliance may need long to answer, once it has gigabytes to store.
		watchdog.Stop()
		if !finished {
			watchdog.Reset(c.timeout)
		}
	}
	return limited, moved, func() { watchdog.Stop(); cancel(nil) }
}

func (c *Client) newRequest(ctx context.Context, call call) (*retryablehttp.Request, error) {
	request, err := retryablehttp.NewRequestWithContext(ctx, call.method, c.Endpoint()+call.target.String(), nil)
	if err == nil && call.body != nil { // An empty body would be sent chunked.
		err = request.SetBody(call.body)
	}
	if err != nil {
		return nil, err
	}
	for name, value := range map[string]string{
		"Accept":          "application/json",
		"Accept-Language": "en_US", // Some refusals are known only by their wording.
		"Content-Type":    "application/json",
		"User-Agent":      c.config.UserAgent,
		"Auth":            call.token,
		"If-Match":        call.eTag,
	} {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	maps.Copy(request.Header, call.header)
	if call.version != 0 {
		request.Header.Set("X-API-Version", strconv.Itoa(call.version))
	}
	return request, nil
}

// unanswered flattens the cause to text, so that a connection's time-out is
// not taken for the end of the caller's context.
func (c *Client) unanswered(call call, attempts *attempts) error {
	cause := attempts.err
	if wrapper, ok := errors.AsType[*url.Error](cause); ok {
		cause = wrapper.Err
	}
	if attempts.connected.Load() {
		return c.errorf("the connection to OneView at %s broke during %s: %v", c.Endpoint(), call, cause)
	}
	err := c.errorf("cannot connect to OneView at %s: %v", c.Endpoint(), cause)
	if is[*untrustedError](cause) {
		return err
	}
	return fmt.Errorf("%w\n\nCheck ov_endpoint, and that the appliance is running and can be reached from here", err)
}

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
	// size is the length of the body, and parsedSize the memory that value takes.
	size, parsedSize int

	// The body is in value, unless bodyErr says why not.
	value   jsondoc.Value
	bodyErr error
}

func readReply(call call, response *http.Response) *reply {
	r := &reply{status: response.StatusCode, header: response.Header}
	gauge := &memoryGauge{memoryLimit: MaxObjectMemory}
	if r.ok() && call.memoryLimit != 0 {
		gauge.memoryLimit = call.memoryLimit
	}
	body, err := io.ReadAll(io.TeeReader(io.LimitReader(response.Body, MaxReplyBytes+1), gauge))
	r.size, r.parsedSize = len(body), gauge.parsedSize
	switch {
	case errors.Is(err, errOverMemory):
		r.bodyErr = overMemory(call)
	case errors.Is(err, errTooDeep):
		r.bodyErr = err
	case err != nil:
		r.bodyErr = errCutOff
	case len(body) > MaxReplyBytes:
		r.bodyErr = errTooLarge
	default:
		r.value, r.bodyErr = parseBody(body)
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

func (r *reply) cutOff() bool { return errors.Is(r.bodyErr, errCutOff) }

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
	case r.bodyErr != nil:
		return nil, c.errorf("the reply to %s %v", call, r.bodyErr)
	case r.object() == nil:
		return nil, c.malformed(call.String(), &jsondoc.TypeError{Path: "the body", Want: "an object", Got: r.value})
	}
	if err := c.errorIn(r.object()); err != nil {
		return nil, c.wrongReply(call, err)
	}
	return r.object(), nil
}

// malformed names the request whose reply holds a [jsondoc.TypeError].
func (c *Client) malformed(request string, err error) error {
	return fmt.Errorf("%s: %w", c.Redact(request), err)
}

// Forward sends a request that was made elsewhere to the endpoint, once, in the
// Client's session. It serves the acceptance tests on a real appliance.
func (c *Client) Forward(request *http.Request) (*http.Response, error) {
	target, err := c.target(request.URL.RequestURI(), nil)
	if err != nil {
		return nil, err
	}
	transport := c.pooled
	if request.Method != http.MethodGet {
		if c.config.ReadOnly {
			return nil, c.errorf("%s %s was not sent, because ov_read_only is true", request.Method, target)
		}
		transport = c.singleUse
	}
	token, err := c.token(request.Context())
	if err != nil {
		return nil, err
	}
	forwarded := request.Clone(request.Context())
	forwarded.URL.Scheme, forwarded.URL.Host, forwarded.Host = c.endpoint.Scheme, c.endpoint.Host, ""
	forwarded.Header.Set("Auth", token)
	return transport.RoundTrip(forwarded)
}
