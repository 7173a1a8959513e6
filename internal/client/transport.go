package client

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"golang.org/x/net/http/httpproxy"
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
	eTag    string
	token   string
	version int

	// name is the one in the body, which a refusal may repeat.
	name string
	// room is the memory that the reply may take, if not [MaxObjectMemory].
	room int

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
	if is[*untrustedError](cause) {
		return c.errorf("cannot connect to OneView at %s: %v", c.Endpoint(), cause)
	}
	return fmt.Errorf("%w\n\nCheck ov_endpoint, and that the appliance is running and can be reached from here",
		c.errorf("cannot connect to OneView at %s: %v", c.Endpoint(), cause))
}
