// Package network has Ethernet, Fibre Channel and FCoE networks, network sets,
// their connection templates, and logical switch groups.
package network

import (
	"context"
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
)

// Resources lists the package's resources.
func Resources() []*lifecycle.Type {
	return []*lifecycle.Type{
		lifecycle.New(ethernet()), lifecycle.New(fibreChannel()), lifecycle.New(fcoe()), lifecycle.New(networkSet()),
		lifecycle.New(connectionTemplate()), lifecycle.New(switchGroup()),
	}
}

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{
		lookup.One(ethernet(), lookup.Differences{Description: "Looks up an Ethernet network."}),
		lookup.Many(ethernet(), ethernetList()),
		lookup.One(fibreChannel(), lookup.Differences{Description: "Looks up a Fibre Channel network."}),
		lookup.One(fcoe(), fcoeDataSource()),
		lookup.One(networkSet(), lookup.Differences{
			Description: "Looks up a network set.", Ignored: []string{"initial_scope_uris"},
		}),
		lookup.OneBy(connectionTemplate(), findTemplate, templateDataSource()),
	}
}

// common is what all networks and network sets have.
type common struct {
	lifecycle.Base
	ConnectionTemplateURI types.String `tfsdk:"connection_template_uri" ov:"connectionTemplateUri,readonly"`
	LegacyScopesURI       types.String `tfsdk:"scopesuri"               ov:"scopesUri,readonly"`

	// OneView keeps bandwidth on the network's connection template.
	Bandwidth mapper.Block[bandwidth] `tfsdk:"bandwidth" ov:"@connectionTemplate.bandwidth"`
}

type bandwidth struct {
	Typical types.Int64 `tfsdk:"typical_bandwidth" ov:"typicalBandwidth,default=2500"`
	Maximum types.Int64 `tfsdk:"maximum_bandwidth" ov:"maximumBandwidth,default=10000"`
}

var bandwidthLinks = []lifecycle.Link{{
	Key: "@connectionTemplate", Noun: "bandwidth",
	URI: func(_ string, doc jsondoc.Object) string { return doc.String("connectionTemplateUri") },
}}

// inUse keeps a network or a network set from being deleted under the profiles that are connected to it.
func inUse[M lifecycle.Model]() lifecycle.Harm[M] {
	harm := inuse.Harm[M](inuse.ConnectedTo)
	harm.Parts = func(doc jsondoc.Object) []string { return []string{doc.String("connectionTemplateUri")} }
	return harm
}

func metadata() attrs.Map {
	return lifecycle.Metadata("type", "category", "created", "modified", "etag", "state", "status")
}

// commonAttributes names the URI of the scopes as the legacy type did.
func commonAttributes(scopesURIName string) attrs.Map {
	return attrs.Join(metadata(), lifecycle.Metadata("initial_scope_uris"), attrs.Map{
		"name":                    attrs.Name("Name, unique on the appliance. Renaming keeps the URI."),
		"connection_template_uri": attrs.ReadOnlyString("URI of the connection template that holds the bandwidth."),
		scopesURIName:             lifecycle.Metadata("scopes_uri")["scopes_uri"],
	})
}

func bandwidthBlock() attrs.Blocks {
	return attrs.Blocks{"bandwidth": attrs.Single("Bandwidth of the connections that use it.", attrs.Map{
		"typical_bandwidth": attrs.Count("Bandwidth that a connection requests by default, in Mb/s."),
		"maximum_bandwidth": attrs.Count("Most that a connection may use, in Mb/s."),
	}, nil)}
}

const defaultTemplateID = "defaultConnectionTemplate"

type templateModel struct {
	lifecycle.Base
	Description types.String            `tfsdk:"description" ov:"description,readonly"`
	Bandwidth   mapper.Block[bandwidth] `tfsdk:"bandwidth"   ov:"bandwidth"`
}

func connectionTemplate() lifecycle.Resource[*templateModel] {
	return lifecycle.Resource[*templateModel]{
		Name: "connection_templates", Kind: oneview.ConnectionTemplates, Compare: compareTemplate,
		Store: lifecycle.Store[*templateModel]{Adopt: adoptTemplate},
		Identity: lifecycle.Identity[*templateModel]{
			ID: func(doc jsondoc.Object) string { return doc.String("uri") },
			// One that still has the name which OneView made up is imported with its network, as that one's bandwidth.
			Listed: func(doc jsondoc.Object) bool { return !strings.HasPrefix(doc.String("name"), "name-") },
		},
		Schema: schema.Schema{
			MarkdownDescription: "The bandwidth of a network or network set, or the default for new ones. " +
				"OneView makes and deletes connection templates itself: a create adopts the one at `uri`, or else the one named `name`, and a destroy leaves it as it is. " +
				"Do not also declare `bandwidth` on the network.",
			Attributes: attrs.Join(metadata(), attrs.Map{
				"id":          attrs.ReadOnlyString("URI of the connection template."),
				"uri":         attrs.URI("URI of the template, which is a network's `connection_template_uri`. Changing it lets this template go, and adopts the other.", oneview.ConnectionTemplates.Collection),
				"name":        attrs.Trimmed("Name of the template. The default one is `" + defaultTemplateID + "`. With `uri`, or once the template is adopted, another name renames it."),
				"description": attrs.ReadOnlyString("Description of the template."),
			}),
			Blocks: bandwidthBlock(),
		},
	}
}

func templateURI(m *templateModel) string {
	uri, _ := oneview.ConnectionTemplates.URI(m.URI.ValueString())
	return uri
}

func adoptTemplate(ctx context.Context, in lifecycle.Input[*templateModel]) (string, error) {
	if uri := templateURI(in.Plan); uri != "" {
		return uri, nil
	}
	if in.Planning && !mapper.Known(in.Plan.Name) {
		return "", lifecycle.ErrNotKnownYet
	}
	doc, err := findTemplate(ctx, in.Client, in.Plan)
	return doc.String("uri"), err
}

func compareTemplate(config, prior *templateModel) (*templateModel, []string) {
	if config.URI.IsNull() || templateURI(config) == templateURI(prior) {
		return config, nil
	}
	return config, []string{"uri"}
}

func findTemplate(ctx context.Context, c *client.Client, m *templateModel) (jsondoc.Object, error) {
	for _, given := range []types.String{m.URI, m.Name} {
		if text := given.ValueString(); strings.TrimSpace(text) != "" {
			return c.FindShared(ctx, oneview.ConnectionTemplates, text)
		}
	}
	return nil, errors.New("set uri or name: a connection template comes with its network, and cannot be made by itself")
}

func templateDataSource() lookup.Differences {
	return lookup.Differences{
		Description: "Looks up a connection template by `uri` or `name`.",
		Arguments:   []string{"name", "uri"},
		Attributes: attrs.Map{
			"name": attrs.String("Name of the template. The default one is `" + defaultTemplateID + "`."),
			"uri":  attrs.String("URI of the template, which is a network's `connection_template_uri`. It wins over `name`."),
		},
	}
}
