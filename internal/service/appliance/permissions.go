package appliance

import (
	"cmp"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

const fullAccess = "Infrastructure administrator"

var (
	roles = []string{
		fullAccess, "Read only", "Backup administrator", "Network administrator", "Scope administrator", "Scope operator",
		"Server administrator", "Server firmware operator", "Server profile administrator", "Server profile architect",
		"Server profile operator", "Software administrator", "Storage administrator",
	}
	permissionColumns = attrs.Table{{Name: "role_name", Path: "roleName"}, {Name: "scope_uri", Path: "scopeUri"}}
)

func permissionsAttribute(holder string) schema.SetNestedAttribute {
	scope := attrs.Uncomputed(attrs.URI("URI of the scope to which the role is confined. Unset, the role holds for the whole appliance.", oneview.Scopes.Collection))
	// An empty variable must not turn into access to everything.
	scope.Validators = append(scope.Validators, stringvalidator.LengthAtLeast(1))
	return schema.SetNestedAttribute{
		MarkdownDescription: "All roles of the " + holder + ". One that is not listed is taken away. To give a role in several scopes, list it for each.",
		Required:            true, Validators: []validator.Set{setvalidator.SizeAtLeast(1), setvalidator.NoNullValues()},
		NestedObject: schema.NestedAttributeObject{Attributes: attrs.Map{
			"role_name": attrs.Required(attrs.Enum("Name of the role.", roles...)),
			"scope_uri": scope,
		}},
	}
}

// grant is a permission, spelt as the appliance does.
type grant struct{ role, scope string }

// grantsIn returns the permissions in a set, sorted and each once.
func grantsIn(permissions types.Set) (grants []grant) {
	for _, element := range permissions.Elements() {
		permission, _ := element.(types.Object)
		role, _ := permission.Attributes()["role_name"].(types.String)
		scope, _ := permission.Attributes()["scope_uri"].(types.String)
		uri, _ := attrs.CleanURI(scope.ValueString(), oneview.Scopes.Collection)
		if scope.IsUnknown() {
			uri = attr.UnknownValueString // In a plan, it differs from any that is held.
		}
		grants = append(grants, grant{attrs.Canonical(role.ValueString(), roles...), uri})
	}
	slices.SortFunc(grants, func(a, b grant) int {
		return cmp.Or(cmp.Compare(a.role, b.role), cmp.Compare(a.scope, b.scope))
	})
	return slices.Compact(grants)
}

func permissionsOf(doc jsondoc.Object) (types.Set, error) {
	list, err := permissionColumns.ReadAt(doc, "permissions")
	return permissionColumns.Distinct(list), err
}

// readPermissions keeps what was typed, while it means the same.
func readPermissions(doc jsondoc.Object, typed types.Set) (types.Set, error) {
	live, err := permissionsOf(doc)
	if mapper.Known(typed) && slices.Equal(grantsIn(typed), grantsIn(live)) {
		return typed, err
	}
	return live, err
}

// writePermissions reports whether the declared ones differ from those that the document had.
func writePermissions(doc jsondoc.Object, declared types.Set) (changed bool) {
	held, _ := permissionsOf(doc) // Those that cannot be read are replaced.
	wanted := grantsIn(declared)
	if declared.IsUnknown() || slices.Equal(wanted, grantsIn(held)) {
		return false
	}
	permissions := make([]jsondoc.Object, len(wanted))
	for i, g := range wanted {
		permissions[i] = jsondoc.Object{"roleName": g.role}
		if g.scope != "" {
			permissions[i]["scopeUri"] = g.scope
		}
	}
	doc.SetObjects("permissions", permissions)
	return true
}
