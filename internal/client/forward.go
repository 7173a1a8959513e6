package client

import "net/http"

// Forward sends a request that was made elsewhere to the endpoint, once, in the
// Client's session. It serves the acceptance tests on a real appliance.
func (c *Client) Forward(request *http.Request) (*http.Response, error) {
	target, err := c.target(request.URL.RequestURI(), nil)
	if err != nil {
		return nil, err
	}
	transport := c.pooled
	if request.Method != http.MethodGet {
		if transport = c.singleUse; c.config.ReadOnly {
			return nil, c.errorf("%s %s was not sent, because ov_read_only is true", request.Method, target)
		}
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
