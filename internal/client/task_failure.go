package client

import "context"

// TaskFailure returns the error of the task at uri if it ended in failure. A
// task that cannot be read is not known to have failed, and gives nil.
func (c *Client) TaskFailure(ctx context.Context, uri string) error {
	body, _ := c.Get(ctx, uri)
	_, failure := c.outcome(&task{uri: uri, latest: body})
	return failure
}
