package client

import (
	"context"
	"net/http"

	"terraform-provider-oneview/internal/jsondoc"
)

// Get reads the object at uri afresh. The URI may carry an encoded query. A reply
// that shows itself to be something else is an error.
func (c *Client) Get(ctx context.Context, uri string) (jsondoc.Object, error) {
	target, err := c.target(uri, nil)
	if err != nil {
		return nil, err
	}
	call := call{method: http.MethodGet, target: target}
	reply, err := c.do(ctx, call)
	if err != nil {
		return nil, err
	}
	document, err := c.document(call, reply)
	if err != nil {
		return nil, err
	}
	if err := target.checkDocument(document); err != nil {
		return nil, c.mistaken(call, err)
	}
	return document, nil
}

// GetValue reads a reply of any shape, which may be as large as a page.
func (c *Client) GetValue(ctx context.Context, uri string) (jsondoc.Value, error) {
	target, err := c.target(uri, nil)
	if err != nil {
		return nil, err
	}
	var memory allowance
	defer c.endTurn(&memory)
	call, reply, err := c.readWithin(ctx, target, &memory)
	if err != nil {
		return nil, err
	}
	if reply.flaw != nil {
		return nil, c.flawed(call, reply)
	}
	if err := c.errorIn(reply.object()); err != nil {
		return nil, c.mistaken(call, err)
	}
	return reply.value, nil
}
