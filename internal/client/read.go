package client

import (
	"context"
	"net/http"

	"terraform-provider-oneview/internal/jsondoc"
)

// Get reads the object at uri afresh. The URI may carry an encoded query.
func (c *Client) Get(ctx context.Context, uri string) (jsondoc.Object, error) {
	call, reply, err := c.read(ctx, uri)
	if err != nil {
		return nil, err
	}
	return c.document(call, reply)
}

// GetValue is [Client.Get] for a reply that need not be an object.
func (c *Client) GetValue(ctx context.Context, uri string) (jsondoc.Value, error) {
	call, reply, err := c.read(ctx, uri)
	if err != nil {
		return nil, err
	}
	if reply.flaw != nil {
		return nil, c.flawed(call, reply)
	}
	return reply.value, nil
}

func (c *Client) read(ctx context.Context, uri string) (call, *reply, error) {
	target, err := c.target(uri, nil)
	if err != nil {
		return call{}, nil, err
	}
	call := call{method: http.MethodGet, target: target}
	reply, err := c.do(ctx, call)
	return call, reply, err
}
