package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
)

// Query is a data source that is not one object of a [Definition]. M is an
// ordinary Framework model.
type Query[M any] struct {
	// Name is the type's name after "oneview_".
	Name   string
	Schema schema.Schema
	// Read fills the model's results in from its arguments.
	Read func(context.Context, *Call, *M) error
}

type query[M any] struct {
	caller
	spec Query[M]
}

// NewQuery returns the factory of a query's data source.
func NewQuery[M any](spec Query[M]) func() datasource.DataSource {
	return func() datasource.DataSource { return &query[M]{spec: spec} }
}

func (q *query[M]) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = "oneview_" + q.spec.Name
}

func (q *query[M]) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = q.spec.Schema
}

func (q *query[M]) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	q.configure(req.ProviderData)
}

func (q *query[M]) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var model M
	if resp.Diagnostics.Append(req.Config.Get(ctx, &model)...); resp.Diagnostics.HasError() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	q.call("read", "data source", "oneview_"+q.spec.Name, &resp.Diagnostics, func(call *Call) error { return q.spec.Read(ctx, call, &model) })
	if !resp.Diagnostics.HasError() {
		resp.Diagnostics.Append(resp.State.Set(ctx, &model)...)
	}
}
