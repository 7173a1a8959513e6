package lifecycle

import (
	"context"

	"terraform-provider-oneview/internal/jsondoc"
)

// Read lets a plan see what the refresh saw. A write starts from a fresh read.
func (c *Change[M]) Read(ctx context.Context, uri string) (jsondoc.Object, error) {
	if c.planning {
		return c.Client.GetShared(ctx, uri)
	}
	return c.Client.Get(ctx, uri)
}
