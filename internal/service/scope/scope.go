// Package scope has scopes, which confine users to some of the appliance's objects.
package scope

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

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
func Resources() []*lifecycle.Type { return []*lifecycle.Type{lifecycle.New(scope())} }

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{lookup.One(scope(), lookup.Differences{
		Description: "Looks up a scope.",
		Attributes: attrs.Map{
			"added_resource_uris":   attrs.SetOf(attrs.URI("URIs to ask about. The result holds those that are in the scope.")),
			"removed_resource_uris": attrs.SetOf(attrs.URI("URIs to ask about. The result holds those that are not in the scope.")),
		},
		Arguments: []string{"added_resource_uris", "removed_resource_uris"},
		Ignored:   []string{"description", "initial_scope_uris"},
	})}
}

func scope() lifecycle.Resource[*model] {
	return lifecycle.Resource[*model]{
		Name: "scope", Kind: oneview.Scopes, Validate: validateMembers, Orders: memberOrders, Read: readMembers,
		Schema: schema.Schema{
			MarkdownDescription: "A scope: a group of objects to which a user's role can be confined.",
			Attributes: attrs.Join(lifecycle.Metadata("type", "category", "etag", "state", "scopes_uri", "initial_scope_uris"),
				attrs.Map{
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

func cleaned(set types.Set) []string {
	uris := mapper.Strings(set)
	for i := range uris {
		uris[i], _ = attrs.CleanURI(uris[i])
	}
	return uris
}

func validateMembers(config *model, diags *diag.Diagnostics) {
	for _, uri := range cleaned(config.Added) {
		if slices.Contains(cleaned(config.Removed), uri) {
			diags.AddAttributeError(path.Root("removed_resource_uris"), "Contradictory scope members",
				uri+" is also in added_resource_uris.")
		}
	}
}

// filter returns those of the objects that are in the scope, or that are not.
// One that does not exist is in no scope.
func filter(ctx context.Context, c *client.Client, scope string, uris []string, member bool) (kept []string, _ error) {
	for _, typed := range uris {
		uri, ok := attrs.CleanURI(typed)
		if !ok {
			return nil, fmt.Errorf("%q is not the URI of an object", typed)
		}
		assignments, err := c.Get(ctx, lifecycle.ScopeAssignments(uri))
		if err != nil && !errors.Is(err, client.ErrNotFound) {
			return nil, fmt.Errorf("reading the scopes of %s: %w", uri, err)
		}
		if slices.Contains(assignments.Strings("scopeUris"), scope) == member {
			kept = append(kept, typed)
		}
	}
	return kept, nil
}

// readMembers keeps the listed URIs that are as listed, so the others are drift.
func readMembers(ctx context.Context, in lifecycle.Reading[*model], live *model) (*model, error) {
	read := func(listed types.Set, found *types.Set, member bool) error {
		if !mapper.Known(listed) {
			return nil
		}
		uris, err := filter(ctx, in.Client, live.URI.ValueString(), mapper.Strings(listed), member)
		*found = mapper.StringSet(uris)
		return err
	}
	return live, errors.Join(read(in.Known.Added, &live.Added, true), read(in.Known.Removed, &live.Removed, false))
}

func memberOrders(_ context.Context, in lifecycle.Input[*model], _ lifecycle.Request) ([]lifecycle.Order, error) {
	wanted, unwanted := cleaned(in.Declared.Added), cleaned(in.Declared.Removed)
	if in.Prior != nil && !in.Declared.Added.IsNull() {
		dropped := slices.DeleteFunc(cleaned(in.Prior.Added), func(uri string) bool { return slices.Contains(wanted, uri) })
		unwanted = slices.Compact(slices.Sorted(slices.Values(append(unwanted, dropped...))))
	}
	return []lifecycle.Order{{Name: "members", Send: func(ctx context.Context, scope string) (lifecycle.Notes, error) {
		add, addErr := filter(ctx, in.Client, scope, wanted, false)
		remove, removeErr := filter(ctx, in.Client, scope, unwanted, true)
		if err := errors.Join(addErr, removeErr); err != nil {
			return nil, err
		}
		return nil, changeMembers(ctx, in.Call, scope, add, remove)
	}}}, nil
}

// changeMembers sends one operation a request, as HPE's clients do.
func changeMembers(ctx context.Context, call lifecycle.Call, scope string, add, remove []string) error {
	if len(add) > 0 {
		operation := jsondoc.Object{"op": "add", "path": "/addedResourceUris", "value": jsondoc.Strings(add)}
		if err := call.PatchAfresh(ctx, scope, operation); err != nil {
			return err
		}
	}
	if len(remove) == 0 {
		return nil
	}
	return call.PatchAfresh(ctx, scope, client.Replace("/removedResourceUris", jsondoc.Strings(remove)))
}
