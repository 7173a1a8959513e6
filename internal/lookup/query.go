package lookup

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"

	"terraform-provider-oneview/internal/lifecycle"
)

// Query is a data source that is not one object of a resource. M is an ordinary Framework model.
type Query[M any] struct {
	// Name is the type's name after "oneview_".
	Name   string
	Schema schema.Schema
	// Read fills the model's results in from its arguments.
	Read func(context.Context, lifecycle.Call, *M) error
}

type query[M any] struct {
	source
	fill func(context.Context, lifecycle.Call, *M) error
}

// NewQuery returns the factory of a query's data source.
func NewQuery[M any](spec Query[M]) func() datasource.DataSource {
	return func() datasource.DataSource {
		return &query[M]{source{name: spec.Name, schema: spec.Schema}, spec.Read}
	}
}

func (q *query[M]) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var model M
	resp.Diagnostics.Append(req.Config.Get(ctx, &model)...)
	if resp.Diagnostics.HasError() {
		return
	}
	q.read(ctx, &resp.Diagnostics, func(ctx context.Context, call lifecycle.Call) error {
		return q.fill(ctx, call, &model)
	})
	if !resp.Diagnostics.HasError() {
		resp.Diagnostics.Append(resp.State.Set(ctx, &model)...)
	}
}
