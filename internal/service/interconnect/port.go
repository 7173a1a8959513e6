package interconnect

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
)

type portModel struct {
	lifecycle.Base
	Module   types.String `tfsdk:"interconnect" ov:"-,fixed"`
	PortName types.String `tfsdk:"port_name"    ov:"-,fixed"`
	Enabled  types.Bool   `tfsdk:"enabled"      ov:"enabled"`
	PortType types.String `tfsdk:"port_type"    ov:"portType,readonly"`
	Link     types.String `tfsdk:"port_status"  ov:"portStatus,readonly,volatile"`
}

type portInput = lifecycle.Input[*portModel]

func port() lifecycle.Resource[*portModel] {
	return lifecycle.Resource[*portModel]{
		Name: "interconnect_port", Kind: oneview.Ports,
		Identity: lifecycle.Identity[*portModel]{
			ID: client.LastPart, Name: nameOfPort,
			// Every module has dozens, and they are enabled unless somebody has said otherwise.
			Listed: func(doc jsondoc.Object) bool { return doc["enabled"] == false },
		},
		Harm:     lifecycle.Harm[*portModel]{OfWrite: portImpact},
		Store:    lifecycle.Store[*portModel]{Adopt: adoptPort, Update: sendPort},
		Remedies: WhileBusy[*portModel](),
		Read: func(_ context.Context, in lifecycle.Reading[*portModel], live *portModel) (*portModel, error) {
			if live.Module, live.PortName = in.Known.Module, in.Known.PortName; live.Module.IsNull() {
				live.Module = mapper.StringOrNull(in.Doc.String("interconnectName"))
				live.PortName = mapper.StringOrNull(in.Doc.String("portName"))
			}
			return live, nil
		},
		Schema: schema.Schema{
			MarkdownDescription: "Whether a port of an interconnect module is enabled. A create adopts the port, and a destroy leaves it as it is.",
			Attributes: attrs.Map{
				"interconnect": attrs.Required(attrs.Caseless("Name or URI of the module, such as `Frame1, interconnect 3`.")),
				"port_name":    attrs.Required(attrs.Caseless("Name of the port, such as `Q1` or `d5`.")),
				"enabled":      attrs.Bool("Whether it carries traffic. A plan that disables it shows whom that cuts off."),
				"port_type":    attrs.ReadOnlyString("`Uplink`, `Downlink` or `Stacking`."),
				"port_status":  attrs.ReadOnlyString("Whether it has a link."),
			},
		},
	}
}

func nameOfPort(m *portModel) types.String {
	if !mapper.Known(m.Module) || !mapper.Known(m.PortName) {
		return types.StringNull()
	}
	return types.StringValue(m.Module.ValueString() + ", " + m.PortName.ValueString())
}

func adoptPort(ctx context.Context, in portInput) (string, error) {
	if in.Undecided("interconnect", "port_name") {
		return "", lifecycle.ErrNotKnownYet
	}
	module, err := find(ctx, in.Client, "interconnect", in.Plan.Module.ValueString(), oneview.Interconnects)
	if err != nil {
		return "", err
	}
	ports, err := in.Client.ListAll(ctx, module.String("uri")+"/ports", nil)
	if err != nil {
		return "", fmt.Errorf("listing its module's ports: %w", client.Aside(err))
	}
	var names []string
	for _, port := range ports {
		if strings.EqualFold(port.String("portName"), strings.TrimSpace(in.Plan.PortName.ValueString())) &&
			port.String("uri") != "" {
			return port.String("uri"), nil
		}
		names = append(names, port.String("portName"))
	}
	err = fmt.Errorf("%q has no such port. It has %s", module.String("name"), strings.Join(names, ", "))
	return "", &lifecycle.ArgumentError{Argument: "port_name", Err: err}
}

// sendPort writes to the module's list of ports, and the body names the one that is meant.
func sendPort(ctx context.Context, in portInput, req lifecycle.Request) error {
	return in.Write(ctx, client.Request{Method: http.MethodPut, URI: path.Dir(in.URI), Body: req.Doc})
}

func portImpact(ctx context.Context, in portInput, req lifecycle.Request) (impact.Impact, error) {
	staysUp := req.Doc.Bool("enabled") && !in.Undecided("enabled")
	if in.Before["enabled"] == false || in.Declared.Enabled.IsNull() || staysUp {
		return nil, nil
	}
	survey, name := inuse.For(in.Change), in.Before.String("portName")
	if set := in.Before.String("associatedUplinkSetUri"); set != "" {
		losses, err := uplinkLosses(ctx, survey, set, oneview.UplinkSet{})
		harm := survey.Describe(ctx, losses, func(impact.Loss) bool { return true })
		return harm.Because("unless its uplink set has another port with a link"), err
	}
	if in.Before.String("portType") == "Uplink" {
		return nil, nil
	}
	// A port that is no downlink joins the modules, so all that are plugged in count.
	downlink, _ := strconv.ParseInt(strings.TrimPrefix(name, "d"), 10, 64)
	usesIt := func(plug oneview.Plug) bool {
		samePort := downlink == 0 || plug.Port == 0 || plug.Port == downlink
		return plug.InterconnectURI == path.Dir(path.Dir(in.URI)) && samePort
	}
	users, err := survey.Users(ctx)
	harm := impact.Dependents(users, func(user oneview.User) bool { return slices.ContainsFunc(user.Connections, usesIt) },
		"it loses its connections through "+name)
	return harm.With(func(item *impact.Item) { item.Asked = true }), err
}
