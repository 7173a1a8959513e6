package appliance

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

const syslogPort = 514

type syslogModel struct {
	lifecycle.Base
	Enabled     types.Bool   `tfsdk:"enabled"     ov:"enabled"`
	Destination types.String `tfsdk:"destination" ov:"remoteSyslogDestination"`
	Port        types.String `tfsdk:"port"        ov:"remoteSyslogPort"`
}

func remoteSyslog() lifecycle.Resource[*syslogModel] {
	return lifecycle.Resource[*syslogModel]{
		Name: "remote_syslog", Kind: oneview.RemoteSyslog,
		Schema: schema.Schema{
			MarkdownDescription: "The syslog server to which OneView points the devices that it manages. " +
				"For the appliance's own audit log, use `oneview_audit_log_forwarding`.",
			Attributes: attrs.Map{
				"enabled":     enabledAttribute("Whether logs are sent."),
				"destination": attrs.Caseless("IP address of the syslog server."),
				"port":        portAttribute("Port of the syslog server, usually 514."),
			},
		},
	}
}

type auditModel struct {
	lifecycle.Base
	Enabled      types.Bool                      `tfsdk:"enabled"     ov:"forwardingEnabled"`
	Destinations mapper.Blocks[auditDestination] `tfsdk:"destination" ov:"remoteDestinations"`
}

type auditDestination struct {
	Host     types.String `tfsdk:"host"     ov:"destination,key"`
	Port     types.Int64  `tfsdk:"port"     ov:"port"`
	Protocol types.String `tfsdk:"protocol" ov:"protocol"`
}

func auditForwarding() lifecycle.Resource[*auditModel] {
	return lifecycle.Resource[*auditModel]{
		Name: "audit_log_forwarding", Kind: oneview.AuditForwarding,
		Build: lifecycle.Build[*auditModel]{
			Complete: func(
				_ context.Context, in lifecycle.Input[*auditModel], req lifecycle.Request,
			) (lifecycle.Request, error) {
				if !in.Writes(req) {
					return req, nil
				}
				for _, destination := range req.Doc.Objects("remoteDestinations") {
					destination.Fill(jsondoc.Object{"port": jsondoc.Int(syslogPort)})
				}
				return req, nil
			},
		},
		Schema: schema.Schema{
			MarkdownDescription: "The syslog servers to which the appliance forwards its audit log.",
			Attributes:          attrs.Map{"enabled": enabledAttribute("Whether the log is forwarded.")},
			Blocks: attrs.Blocks{"destination": attrs.List("A syslog server. It is known by `host`. Those that others have added stay.", attrs.Map{
				"host":     attrs.Required(attrs.Caseless("Host name or IP address of the server.")),
				"port":     portAttribute("Port of the server. Default: 514."),
				"protocol": attrs.Enum("How entries are sent.", "UDP", "TLS"),
			}, nil)},
		},
	}
}
