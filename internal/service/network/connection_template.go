package network

import (
	"context"
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

const defaultTemplateID = "defaultConnectionTemplate"

var connectionTemplates = client.Kind{Noun: "connection template", Collection: "/rest/connection-templates"}

type templateModel struct {
	lifecycle.Base
	Description types.String            `tfsdk:"description" ov:"description,readonly"`
	Bandwidth   mapper.Block[bandwidth] `tfsdk:"bandwidth"   ov:"bandwidth"`
}

func connectionTemplate() *lifecycle.Definition[templateModel] {
	return &lifecycle.Definition[templateModel]{
		Name: "connection_templates", Kind: connectionTemplates, Lookup: findTemplate,
		ID:     func(doc jsondoc.Object) string { return doc.String("uri") },
		Adopts: templateURI, Apply: adoptTemplate, Compare: compareTemplate,
		// One that still has the name which OneView made up is imported with its network, as that one's bandwidth.
		Listable: func(doc jsondoc.Object) bool { return !strings.HasPrefix(doc.String("name"), "name-") },
		Schema: schema.Schema{
			MarkdownDescription: "The bandwidth of a network or network set, or the default for new ones. " +
				"OneView makes and deletes connection templates itself: a create adopts the one at `uri`, or else the one named `name`, and a destroy leaves it as it is. " +
				"Do not also declare `bandwidth` on the network.",
			Attributes: attrs.Join(lifecycle.Metadata("type", "category", "created", "modified", "etag", "state", "status"), attrs.Map{
				"id":          attrs.ReadOnlyString("URI of the connection template."),
				"uri":         attrs.URI("URI of the template, which is a network's `connection_template_uri`. Changing it lets this template go, and adopts the other.", connectionTemplates.Collection),
				"name":        attrs.Trimmed("Name of the template. The default one is `" + defaultTemplateID + "`. With `uri`, or once the template is adopted, another name renames it."),
				"description": attrs.ReadOnlyString("Description of the template."),
			}),
			Blocks: bandwidthBlock(),
		},
	}
}

func templateURI(m *templateModel) string {
	uri, _ := connectionTemplates.URI(m.URI.ValueString())
	return uri
}

func adoptTemplate(ctx context.Context, change *lifecycle.Change[templateModel], write lifecycle.Step) error {
	if change.URI == "" {
		doc, err := findTemplate(ctx, change.Client, change.Plan)
		if err != nil {
			return err
		}
		change.URI = doc.String("uri")
	}
	return write(ctx)
}

func compareTemplate(config, prior *templateModel) (replace []string) {
	if config.URI.IsNull() || templateURI(config) == templateURI(prior) {
		return nil
	}
	// Else the plan would keep the old URI, as it does for all that is never sent.
	prior.URI = types.StringNull()
	return []string{"uri"}
}

func findTemplate(ctx context.Context, c *client.Client, m *templateModel) (jsondoc.Object, error) {
	for _, given := range []types.String{m.URI, m.Name} {
		if text := given.ValueString(); strings.TrimSpace(text) != "" {
			return c.FindShared(ctx, connectionTemplates, text)
		}
	}
	return nil, errors.New("set uri or name: a connection template comes with its network, and cannot be made by itself")
}

func templateDataSource() lifecycle.Differences {
	return lifecycle.Differences{
		Description: "Looks up a connection template by `uri` or `name`.",
		Arguments:   []string{"name", "uri"},
		Attributes: attrs.Map{
			"name": attrs.String("Name of the template. The default one is `" + defaultTemplateID + "`."),
			"uri":  attrs.String("URI of the template, which is a network's `connection_template_uri`. It wins over `name`."),
		},
	}
}
