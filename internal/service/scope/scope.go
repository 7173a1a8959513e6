// Package scope has scopes, which confine users to some of the appliance's objects.
package scope

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

// Scopes are the groups of resources to which a user's rights can be confined.
var Scopes = client.Kind{Noun: "scope", Collection: "/rest/scopes"}

type model struct {
	lifecycle.Base
	Description types.String `tfsdk:"description"  ov:"description"`
	ApplianceID types.String `tfsdk:"appliance_id" ov:"applianceId,readonly"`
	OldURI      types.String `tfsdk:"old_uri"      ov:"oldUri,readonly"`

	// A scope's document does not list its members.
	Added   types.Set `tfsdk:"added_resource_uris"   ov:"-"`
	Removed types.Set `tfsdk:"removed_resource_uris" ov:"-"`

	ExtAttributes mapper.Block[extAttributes] `tfsdk:"ext_attributes" ov:"extAttributes,readonly"`
}

type extAttributes struct {
	Type types.String `tfsdk:"type" ov:"type"`
}

// Resources lists the package's resources.
func Resources() []func() resource.Resource {
	return []func() resource.Resource{lifecycle.NewResource(definition())}
}

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{lifecycle.NewDataSource(definition(), lifecycle.Differences{
		Description: "Looks up a scope.",
		Attributes: attrs.Map{
			"added_resource_uris":   attrs.SetOf(attrs.URI("URIs to ask about. The result holds those that are in the scope.")),
			"removed_resource_uris": attrs.SetOf(attrs.URI("URIs to ask about. The result holds those that are not in the scope.")),
		},
		Arguments: []string{"added_resource_uris", "removed_resource_uris"},
		Ignored:   []string{"description", "initial_scope_uris"},
	})}
}

func definition() *lifecycle.Definition[model] {
	return &lifecycle.Definition[model]{
		Name: "scope", Kind: Scopes,
		WireType: func(int) string { return "ScopeV3" },
		Validate: validateMembers, Derive: readMembers, Apply: writeMembers,
		Schema: schema.Schema{
			MarkdownDescription: "A scope: a group of objects to which a user's role can be confined.",
			Attributes: attrs.Join(lifecycle.Metadata("type", "category", "etag", "state", "scopes_uri", "initial_scope_uris"), attrs.Map{
				"name":        attrs.Name("Name, unique on the appliance. Renaming keeps the URI."),
				"description": attrs.String("Description of the scope."),
				"added_resource_uris": attrs.SetOf(attrs.URI("URIs of objects to keep in the scope. One that is dropped from this set leaves the scope; other members are left alone. " +
					"Do not list an object that sets its own `initial_scope_uris`.")),
				"removed_resource_uris": attrs.SetOf(attrs.URI("URIs of objects to keep out of the scope.")),
				"appliance_id":          attrs.ReadOnlyString("ID of the appliance that holds the scope."),
				"old_uri":               attrs.ReadOnlyString("URI that the scope had in an earlier release."),
			}),
			Blocks: attrs.Blocks{"ext_attributes": attrs.Single("Further attributes that the appliance keeps. Deprecated: it has no effect.", attrs.Map{
				"type": attrs.UnusedString("Type of the attributes."),
			}, nil)},
		},
	}
}
