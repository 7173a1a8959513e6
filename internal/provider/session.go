package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/lifecycle"
)

type sessionModel struct {
	Token      types.String `tfsdk:"token"`
	Endpoint   types.String `tfsdk:"endpoint"`
	APIVersion types.Int64  `tfsdk:"api_version"`
}

var newSession = lifecycle.NewEphemeral(lifecycle.Ephemeral[sessionModel]{
	Name: "session",
	Schema: schema.Schema{
		MarkdownDescription: "A login session for other tools, opened with the provider's credentials and closed when Terraform has no more use for it. " +
			"With `ov_session_token` it is that session, which stays open. `ov_read_only` does not bind the tools that get it.",
		Attributes: map[string]schema.Attribute{
			"token":       schema.StringAttribute{Computed: true, Sensitive: true, MarkdownDescription: "ID of the session, for the `Auth` header."},
			"endpoint":    schema.StringAttribute{Computed: true, MarkdownDescription: "Address of the appliance, such as `https://oneview.example.com`."},
			"api_version": schema.Int64Attribute{Computed: true, MarkdownDescription: "API version in use, for the `X-API-Version` header."},
		},
	},
	Open: func(ctx context.Context, call lifecycle.Call, session *sessionModel) (string, error) {
		version, err := call.Client.APIVersion(ctx)
		if err != nil {
			return "", err
		}
		token, err := call.Client.LendSession(ctx)
		*session = sessionModel{
			types.StringValue(token), types.StringValue(call.Client.Endpoint()), types.Int64Value(int64(version)),
		}
		return token, err
	},
	Close: func(ctx context.Context, call lifecycle.Call, token string) error {
		return call.Client.EndSession(ctx, token)
	},
})
