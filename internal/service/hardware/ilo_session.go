package hardware

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

type iloSessionModel struct {
	Server     types.String `tfsdk:"server"`
	Type       types.String `tfsdk:"type"`
	URL        types.String `tfsdk:"url"`
	Address    types.String `tfsdk:"address"`
	SessionKey types.String `tfsdk:"session_key"`
}

// signOnRoutes gives the route of each type of session, which is also the key in its reply.
var signOnRoutes = map[string]string{"": "iloSsoUrl", "web": "iloSsoUrl", "console": "remoteConsoleUrl"}

// EphemeralResources lists the package's ephemeral resources.
func EphemeralResources() []func() ephemeral.EphemeralResource {
	kind := attrs.Choice("What the session is for: the iLO's web interface, which is the default, or its remote console.", "web", "console")
	return []func() ephemeral.EphemeralResource{lifecycle.NewEphemeral(lifecycle.Ephemeral[iloSessionModel]{
		Name: "ilo_session", Open: openILOSession,
		Schema: schema.Schema{
			MarkdownDescription: "A single sign-on session at a server's iLO, with no iLO password. " +
				"Each plan and apply opens a new one. OneView cannot close it, so it lasts until the iLO's idle time has passed.",
			Attributes: map[string]schema.Attribute{
				"server":  schema.StringAttribute{Required: true, MarkdownDescription: serverDescription},
				"type":    schema.StringAttribute{Optional: true, MarkdownDescription: kind.MarkdownDescription, Validators: kind.Validators},
				"url":     schema.StringAttribute{Computed: true, Sensitive: true, MarkdownDescription: "Link that signs on: `https://` for `web`, and `hplocons://` for `console`."},
				"address": schema.StringAttribute{Computed: true, MarkdownDescription: "Address of the iLO."},
				"session_key": schema.StringAttribute{
					Computed: true, Sensitive: true,
					MarkdownDescription: "Key of a `console` session, which the iLO's Redfish API takes as `X-Auth-Token`. Null for `web`.",
				},
			},
		},
	})}
}

func openILOSession(ctx context.Context, call lifecycle.Call, session *iloSessionModel) (string, error) {
	server, err := call.Find(ctx, "server", oneview.Servers, session.Server.ValueString())
	if err != nil {
		return "", err
	}
	if session.Address, err = ILOAddress(call.Reporter, "address", server); err != nil {
		return "", err
	}
	route := signOnRoutes[attrs.Canonical(session.Type.ValueString(), "web", "console")]
	reply, err := call.Client.Get(ctx, server.String("uri")+"/"+route)
	if err != nil {
		return "", fmt.Errorf("signing on to the iLO of %q: %w", nameOf(server), err)
	}
	link := reply.String(route)
	if link == "" {
		return "", fmt.Errorf("OneView's reply for %q has no %s", nameOf(server), route)
	}
	_, rest, _ := strings.Cut(link, "&sessionkey=")
	key, _, _ := strings.Cut(rest, "&")
	call.Client.KeepSecret(key)
	session.URL, session.SessionKey = types.StringValue(link), mapper.StringOrNull(key)
	return "", nil
}
