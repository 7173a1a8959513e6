package interconnect

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	resourceschema "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

// spellPort also takes "Q2.1", as the GUI and older releases have it, for "Q2:1".
func spellPort(typed string) string {
	return strings.ToUpper(strings.ReplaceAll(strings.TrimSpace(typed), ".", ":"))
}

func portName(description string) resourceschema.StringAttribute {
	return attrs.Spelt(description, spellPort, nil)
}

// portNumber returns the number by which a group knows an uplink port of a type of module.
func portNumber(moduleType jsondoc.Object, name string) (int64, error) {
	var names []string
	for _, port := range moduleType.Objects("portInfos") {
		if !port.Bool("uplinkCapable") {
			continue
		}
		if spellPort(port.String("portName")) == spellPort(name) && port.Int("portNumber") != 0 {
			return port.Int("portNumber"), nil
		}
		names = append(names, port.String("portName"))
	}
	if len(names) == 0 {
		return 0, fmt.Errorf("%q has no uplink ports", moduleType.String("name"))
	}
	return 0, fmt.Errorf("%q has no uplink port %q. It has %s", moduleType.String("name"), name, strings.Join(names, ", "))
}

// nameOfPort is the reverse of portNumber. It gives "" if the appliance does not say.
func nameOfPort(ctx context.Context, c *client.Client, typeURI string, number int64) (string, error) {
	if _, ok := moduleTypes.URI(typeURI); !ok {
		return "", nil
	}
	moduleType, err := c.GetShared(ctx, typeURI)
	if err != nil && !errors.Is(err, client.ErrNotFound) {
		return "", fmt.Errorf("reading its %s: %w", moduleTypes.Noun, err)
	}
	for _, port := range moduleType.Objects("portInfos") {
		if port.Int("portNumber") == number {
			return port.String("portName"), nil
		}
	}
	return "", nil
}

type relativeValueModel struct {
	ID       types.String `tfsdk:"id"`
	TypeName types.String `tfsdk:"interconnect_type_name"`
	PortName types.String `tfsdk:"port_name"`
	Number   types.Int64  `tfsdk:"port_num"`
}

func relativeValue() func() datasource.DataSource {
	return lifecycle.NewQuery(lifecycle.Query[relativeValueModel]{
		Name: "relative_value",
		Schema: schema.Schema{
			MarkdownDescription: "Looks up the number by which a logical interconnect group knows an uplink port. " +
				"A group's `logical_port_config` also takes the `port_name` itself.",
			Attributes: map[string]schema.Attribute{
				"interconnect_type_name": schema.StringAttribute{Required: true, MarkdownDescription: "Name or URI of the module's type."},
				"port_name":              schema.StringAttribute{Required: true, MarkdownDescription: "Name of the uplink port, such as `Q1` or `Q2:1`."},
				"port_num":               schema.Int64Attribute{Computed: true, MarkdownDescription: "Number of the port."},
				"id":                     schema.StringAttribute{Computed: true, MarkdownDescription: "The `port_name`."},
			},
		},
		Read: func(ctx context.Context, call *lifecycle.Call, m *relativeValueModel) error {
			moduleType, err := lifecycle.FindAmong(ctx, call.Client, "interconnect_type_name", m.TypeName.ValueString(), moduleTypes)
			if err != nil {
				return err
			}
			number, err := portNumber(moduleType, m.PortName.ValueString())
			if err != nil {
				return &lifecycle.ArgumentError{Argument: "port_name", Err: err}
			}
			m.ID, m.Number = m.PortName, types.Int64Value(number)
			return nil
		},
	})
}
