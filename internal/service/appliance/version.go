package appliance

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/lifecycle"
)

type versionModel struct {
	ID      types.String `tfsdk:"id"`
	Current types.Int64  `tfsdk:"current_version"`
	Minimum types.Int64  `tfsdk:"minimum_version"`
}

func versionDataSource() func() datasource.DataSource {
	return lifecycle.NewQuery(lifecycle.Query[versionModel]{
		Name: "version", Read: readVersion,
		Schema: schema.Schema{
			MarkdownDescription: "Reads the versions of the REST API that the appliance accepts.",
			Attributes: map[string]schema.Attribute{
				"id":              schema.StringAttribute{Computed: true, MarkdownDescription: "Address of the appliance."},
				"current_version": schema.Int64Attribute{Computed: true, MarkdownDescription: "Newest API version, whatever `ov_apiversion` is."},
				"minimum_version": schema.Int64Attribute{Computed: true, MarkdownDescription: "Oldest API version."},
			},
		},
	})
}

func readVersion(ctx context.Context, call *lifecycle.Call, m *versionModel) error {
	accepted, err := call.Client.AcceptedVersions(ctx)
	m.ID = types.StringValue(call.Client.Endpoint())
	m.Current, m.Minimum = types.Int64Value(int64(accepted.CurrentVersion)), types.Int64Value(int64(accepted.MinimumVersion))
	return err
}
