package appliance

import (
	"context"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

type emailModel struct {
	lifecycle.Base
	Sender         types.String `tfsdk:"sender_address"  ov:"senderEmailAddress"`
	Server         types.String `tfsdk:"smtp_server"     ov:"smtpServer"`
	Port           types.Int64  `tfsdk:"smtp_port"       ov:"smtpPort"`
	Protocol       types.String `tfsdk:"smtp_protocol"   ov:"smtpProtocol"`
	Password       types.String `tfsdk:"password"        ov:"password"`
	AlertsDisabled types.Bool   `tfsdk:"alerts_disabled" ov:"alertEmailDisabled"`

	Filters mapper.Blocks[alertFilter] `tfsdk:"alert_filter" ov:"alertEmailFilters"`
}

type alertFilter struct {
	Name       types.String `tfsdk:"name"        ov:"filterName,key"`
	Recipients types.Set    `tfsdk:"recipients"  ov:"emails"`
	Query      types.String `tfsdk:"query"       ov:"filter"`
	Scopes     types.String `tfsdk:"scope_query" ov:"scopeQuery"`
	Disabled   types.Bool   `tfsdk:"disabled"    ov:"disabled"`
}

func email() lifecycle.Resource[*emailModel] {
	return lifecycle.Resource[*emailModel]{
		Name: "email_settings", Kind: oneview.EmailSettings,
		Build: lifecycle.Build[*emailModel]{Complete: completeFilters},
		Store: lifecycle.Store[*emailModel]{UpdateMethod: http.MethodPost, NeedsSecrets: true},
		Schema: schema.Schema{
			MarkdownDescription: "How the appliance sends mail, and which alerts go to whom.",
			Attributes: attrs.Map{
				"sender_address":  attrs.Caseless("Address from which mail is sent."),
				"smtp_server":     attrs.Caseless("Host name or IP address of the mail server."),
				"smtp_port":       portAttribute("Port of the mail server, such as 25."),
				"smtp_protocol":   attrs.Enum("How the connection is protected.", "PLAINTEXT", "TLS", "STARTTLS"),
				"password":        attrs.Secret("Password of the sender. It is sent with every change, and OneView may forget one that is left out."),
				"alerts_disabled": attrs.Bool("Whether the mailing of alerts is turned off. Set it to `false` for the filters to count."),
			},
			Blocks: attrs.Blocks{"alert_filter": attrs.List("Alerts to mail. It is known by `name`. Filters that others have made stay.", attrs.Map{
				"name":        attrs.Name("Name of the filter."),
				"recipients":  attrs.SetOf(attrs.Caseless("Addresses to which the alerts go. A new filter needs at least one.")),
				"query":       attrs.String("Which alerts, as in OneView's search, such as `status:critical`. Without one, all are mailed."),
				"scope_query": attrs.String("Whose alerts, such as `scope:'Production' OR scope:'Test'`."),
				"disabled":    attrs.Bool("Whether the filter is turned off."),
			}, nil)},
		},
	}
}

// completeFilters repeats a new query in the two fields from which OneView shows it.
func completeFilters(
	_ context.Context, in lifecycle.Input[*emailModel], req lifecycle.Request,
) (lifecycle.Request, error) {
	before := map[string]jsondoc.Object{}
	for _, filter := range in.Before.Objects("alertEmailFilters") {
		before[filter.String("filterName")] = filter
	}
	for _, filter := range req.Doc.Objects("alertEmailFilters") {
		was := before[filter.String("filterName")]
		if filter.String("filter") != was.String("filter") {
			filter["displayFilter"], filter["userQueryFilter"] = filter["filter"], filter["filter"]
		}
		if !filter.Equal(was) {
			filter.Fill(jsondoc.Object{"scopeQuery": "", "disabled": false})
		}
	}
	return req, nil
}
