package appliance

import (
	"context"
	"errors"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

type proxyModel struct {
	lifecycle.Base
	Server   types.String `tfsdk:"server"   ov:"server"`
	Port     types.Int64  `tfsdk:"port"     ov:"port,follows=server"`
	Protocol types.String `tfsdk:"protocol" ov:"communicationProtocol,follows=server"`
	Username types.String `tfsdk:"username" ov:"username,follows=server"`
	Password types.String `tfsdk:"password" ov:"password"`
}

type proxyInput = lifecycle.Input[*proxyModel]

func proxy() lifecycle.Resource[*proxyModel] {
	return lifecycle.Resource[*proxyModel]{
		Name: "appliance_proxy", Kind: oneview.Proxy,
		Build: lifecycle.Build[*proxyModel]{Review: reviewProxy},
		Store: lifecycle.Store[*proxyModel]{UpdateMethod: http.MethodPost, NeedsSecrets: true, Update: storeProxy},
		Schema: schema.Schema{
			MarkdownDescription: "The proxy through which the appliance reaches the Internet, such as for remote support.",
			Attributes: attrs.Map{
				"server":   attrs.Caseless("Host name or IP address of the proxy. `\"\"` removes the proxy, and takes no other argument."),
				"port":     portAttribute("Port of the proxy."),
				"protocol": attrs.Enum("How the appliance connects to the proxy. Default: `HTTP`.", "HTTP", "HTTPS"),
				"username": attrs.Trimmed("Account on the proxy. `\"\"` means none."),
				"password": attrs.Secret("Password of that account. While there is one, every change needs it, and sends it."),
			},
		},
	}
}

func reviewProxy(_ context.Context, in proxyInput, req lifecycle.Request, _ *diag.Diagnostics) error {
	hasServer := req.Doc.String("server") != "" || in.Undecided("server")
	switch d := in.Declared; {
	case !hasServer && (!d.Port.IsNull() || d.Protocol.ValueString()+d.Username.ValueString() != ""):
		return blame("server", errors.New("port, protocol and username need a server. To remove the proxy, set only server = \"\""))
	case hasServer && req.Doc.String("username") != "":
		return needsPassword(in.Change, req, in.Secrets.Password)
	}
	return nil
}

func storeProxy(ctx context.Context, in proxyInput, req lifecycle.Request) error {
	if req.Doc.String("server") != "" {
		req.Doc = req.Doc.Clone()
		req.Doc.Fill(jsondoc.Object{"communicationProtocol": "HTTP"})
		return in.Put(ctx, req)
	}
	if in.Declared.Server.IsNull() {
		return blame("server", errors.New("the appliance has no proxy, so server is needed"))
	}
	return in.Delete(ctx, nil)
}
