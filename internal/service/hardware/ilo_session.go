package hardware

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/redfish"
)

type iloSessionModel struct {
	Server     types.String `tfsdk:"server"`
	Type       types.String `tfsdk:"type"`
	URL        types.String `tfsdk:"url"`
	Address    types.String `tfsdk:"address"`
	SessionKey types.String `tfsdk:"session_key"`
}

// consoleSession is what closing a session needs. Terraform keeps it only in memory.
type consoleSession struct {
	ServerURI string
	Link      redfish.Link
}

// signOnRoutes gives the route of each type of session, which is also the key in its reply.
var signOnRoutes = map[string]string{"": "iloSsoUrl", "web": "iloSsoUrl", "console": "remoteConsoleUrl"}

// EphemeralResources lists the package's ephemeral resources.
func EphemeralResources() []func() ephemeral.EphemeralResource {
	kind := attrs.Choice("What the session is for: the iLO's web interface, which is the default, or its remote console.", "web", "console")
	return []func() ephemeral.EphemeralResource{lifecycle.NewEphemeral(lifecycle.Ephemeral[iloSessionModel]{
		Name: "ilo_session", Open: openILOSession, Close: closeILOSession,
		Schema: schema.Schema{
			MarkdownDescription: "A single sign-on session at a server's iLO, with no iLO password. " +
				"Each plan and apply opens a new one. A `console` session is closed at the iLO when Terraform has finished with it. " +
				"A `web` session begins when its link is followed, and lasts until the iLO's idle time has passed.",
			Attributes: map[string]schema.Attribute{
				"server": schema.StringAttribute{
					Required: true, MarkdownDescription: lifecycle.ServerArgument().MarkdownDescription,
				},
				"type": schema.StringAttribute{
					Optional: true, MarkdownDescription: kind.MarkdownDescription, Validators: kind.Validators,
				},
				"url":     schema.StringAttribute{Computed: true, Sensitive: true, MarkdownDescription: "Link that signs on: `https://` for `web`, and `hplocons://` for `console`."},
				"address": schema.StringAttribute{Computed: true, MarkdownDescription: "Address of the iLO. For `console` it is the one in the link, as it goes into a URL."},
				"session_key": schema.StringAttribute{
					Computed: true, Sensitive: true,
					MarkdownDescription: "Key of a `console` session, which the iLO's Redfish API takes as `X-Auth-Token`. Null for `web`.",
				},
			},
		},
	})}
}

func openILOSession(ctx context.Context, call lifecycle.Call, session *iloSessionModel) (string, error) {
	found, err := call.FindServer(ctx, session.Server)
	server := found.Settings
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
	session.URL = types.StringValue(link)
	if route != signOnRoutes["console"] {
		return "", nil
	}
	console, err := redfish.ParseLink(link)
	if err != nil {
		return "", fmt.Errorf("signing on to the iLO of %q: %w", nameOf(server), err)
	}
	call.Client.KeepSecret(console.Key)
	session.Address, session.SessionKey = types.StringValue(console.Address), types.StringValue(console.Key)
	handle, err := json.Marshal(consoleSession{server.String("uri"), console})
	return string(handle), err
}

// closeILOSession only warns, since the machine that runs Terraform may have no route to the iLO.
func closeILOSession(ctx context.Context, call lifecycle.Call, handle string) error {
	if handle == "" {
		return nil
	}
	var opened consoleSession
	if err := json.Unmarshal([]byte(handle), &opened); err != nil {
		return err
	}
	session, err := redfish.Resume(ctx, call.Client, opened.ServerURI, opened.Link)
	if err == nil {
		err = session.Close(ctx)
	}
	if err != nil {
		call.Warn("the session at "+opened.Link.Address+" was left open",
			fmt.Sprintf("It lasts until the iLO's idle time has passed: %v.", err))
	}
	return nil
}
