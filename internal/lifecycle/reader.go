package lifecycle

import (
	"context"

	"terraform-provider-oneview/internal/jsondoc"
)

// A reader is the client's Get or its GetShared.
type reader func(ctx context.Context, uri string) (jsondoc.Object, error)

// reader lets a plan see what the refresh saw. A write starts from a fresh read.
func (c *Change[M]) reader() reader {
	if c.planning {
		return c.Client.GetShared
	}
	return c.Client.Get
}
