package appliance

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

type userModel struct {
	lifecycle.Base
	UserName    types.String `tfsdk:"user_name"     ov:"userName,fixed"`
	Password    types.String `tfsdk:"password"      ov:"password"`
	Enabled     types.Bool   `tfsdk:"enabled"       ov:"enabled"`
	FullName    types.String `tfsdk:"full_name"     ov:"fullName"`
	Email       types.String `tfsdk:"email_address" ov:"emailAddress"`
	OfficePhone types.String `tfsdk:"office_phone"  ov:"officePhone"`
	MobilePhone types.String `tfsdk:"mobile_phone"  ov:"mobilePhone"`

	// Not a block: one that is not declared would be kept, and so would its access.
	Permissions types.Set `tfsdk:"permissions" ov:"-"`
}

type userInput = lifecycle.Input[*userModel]

func user() lifecycle.Resource[*userModel] {
	name := attrs.Required(attrs.Caseless("Name with which the user logs in. Changing more than its letter case replaces the user."))
	name.Validators = append(name.Validators, stringvalidator.LengthAtLeast(1))
	return lifecycle.Resource[*userModel]{
		Name: "user", Kind: oneview.LocalUsers,
		Identity: lifecycle.Identity[*userModel]{
			// Names that differ only in case are one login.
			Existing: func(ctx context.Context, in userInput) ([]jsondoc.Object, error) {
				return in.Client.Named(ctx, oneview.LocalUsers, in.Plan.UserName.ValueString())
			},
		},
		Build: lifecycle.Build[*userModel]{Complete: completeUser, Review: reviewUser},
		Store: lifecycle.Store[*userModel]{Update: putUser, CheckDelete: keepOwnLogin},
		Read:  readPermissions,
		Schema: schema.Schema{
			MarkdownDescription: "A local user of the appliance, with roles that may each be confined to a scope.\n\n" +
				"A plan is refused if it would delete or disable the user that the provider logs in as, or change that user's password or permissions. " +
				"Make such a change through a provider that logs in as another administrator. " +
				"With `ov_session_token` the provider cannot tell whose session it has, so it only warns.",
			Attributes: attrs.Join(lifecycle.Metadata("created", "modified", "etag"), attrs.Map{
				"user_name": name,
				"password": attrs.Secret("Password, of at least 8 characters. A create needs it. " +
					"Afterwards it is sent only when it changes, so other edits leave a password that the user has chosen."),
				"enabled":       attrs.Bool("Whether the user may log in. A new user may, by default."),
				"full_name":     attrs.String("Full name of the user."),
				"email_address": attrs.String("Email address of the user."),
				"office_phone":  attrs.String("Office phone number."),
				"mobile_phone":  attrs.String("Mobile phone number."),
				"permissions":   permissionsAttribute(),
			}),
		},
	}
}

func completeUser(_ context.Context, in userInput, req lifecycle.Request) (lifecycle.Request, error) {
	writePermissions(in, req.Doc)
	if in.Creating() {
		if req.Doc["enabled"] == nil {
			req.Doc["enabled"] = true
		}
		return req, nil
	}
	own, _ := in.Client.LogsInAs(loginName(in))
	if !req.Outcome.SecretChanged || (own && in.Client.LogsInWith(req.Doc.String("password"))) {
		delete(req.Doc, "password")
	}
	if cause := lockOutBy(in.Before, req.Doc); own && cause != nil {
		return req, cause.refusal()
	}
	return req, nil
}

func reviewUser(_ context.Context, in userInput, req lifecycle.Request, _ *diag.Diagnostics) error {
	if cause := lockOutBy(in.Before, req.Doc); cause != nil && !in.Creating() {
		cause.warnIfLoginUnknown(in)
	}
	return needs(in.Change, req, "password", "password")
}

// putUser writes to the collection, so only the body says which user is meant.
func putUser(ctx context.Context, in userInput, req lifecycle.Request) error {
	return in.Write(ctx, client.Request{
		Method: http.MethodPut, URI: oneview.LocalUsers.Collection, ToCollection: true,
		Body: req.Doc, ETag: in.Before.String("eTag"),
	})
}

// lockOut is a change that would cut a run off, were it made to the provider's own login.
type lockOut struct{ argument, doing string }

// loginName takes the name from the URI, which no gap in a reply can take from state.
func loginName(in userInput) string { return client.LastPart(jsondoc.Object{"uri": in.URI}) }

func lockOutBy(before, doc jsondoc.Object) *lockOut {
	switch {
	case doc["enabled"] == false && before["enabled"] != false:
		return &lockOut{"enabled", "disabling it"}
	case doc["replaceRoles"] == true:
		return &lockOut{"permissions", "changing its permissions"}
	case doc.String("password") != "":
		return &lockOut{"password", "changing its password"}
	}
	return nil
}

func (l lockOut) refusal() error {
	return &lifecycle.ArgumentError{Argument: l.argument, Err: fmt.Errorf(
		"the provider logs in as this user, so %s could lock this run and later ones out.\n\n"+
			"Make the change through a provider that logs in as another administrator. If the provider's login is a directory account of the same name, set ov_domain", l.doing)}
}

func (l lockOut) warnIfLoginUnknown(in userInput) {
	if _, known := in.Client.LogsInAs(loginName(in)); !known {
		in.Warn("this may be the provider's own login", "The provider cannot tell whose session ov_session_token is. "+
			"If it is this user's, "+l.doing+" is refused by OneView, or locks the rest of the run out.")
	}
}

func keepOwnLogin(_ context.Context, in userInput) error {
	cause := lockOut{"user_name", "deleting it"}
	if own, _ := in.Client.LogsInAs(loginName(in)); own {
		return fmt.Errorf("%w. To stop managing the user and keep it, run \"terraform state rm\"", cause.refusal())
	}
	if in.Planning {
		cause.warnIfLoginUnknown(in)
	}
	return nil
}

var (
	roles = []string{
		"Infrastructure administrator", "Read only", "Backup administrator", "Network administrator", "Scope administrator", "Scope operator",
		"Server administrator", "Server firmware operator", "Server profile administrator", "Server profile architect",
		"Server profile operator", "Software administrator", "Storage administrator",
	}
	permissionColumns = attrs.Table{{Name: "role_name", Path: "roleName"}, {Name: "scope_uri", Path: "scopeUri"}}
)

func permissionsAttribute() schema.SetNestedAttribute {
	scope := attrs.Uncomputed(attrs.URI("URI of the scope to which the role is confined. Unset, the role holds for the whole appliance.", oneview.Scopes.Collection))
	// An empty variable must not turn into access to everything.
	scope.Validators = append(scope.Validators, stringvalidator.LengthAtLeast(1))
	return schema.SetNestedAttribute{
		MarkdownDescription: "All roles of the user. One that is not listed is taken away. To give a role in several scopes, list it for each.",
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
func readPermissions(_ context.Context, in lifecycle.Reading[*userModel], live *userModel) (_ *userModel, err error) {
	live.Permissions, err = permissionsOf(in.Doc)
	typed := in.Known.Permissions
	if mapper.Known(typed) && slices.Equal(grantsIn(typed), grantsIn(live.Permissions)) {
		live.Permissions = typed
	}
	return live, err
}

func writePermissions(in userInput, doc jsondoc.Object) {
	held, _ := permissionsOf(in.Before) // Those that cannot be read are replaced.
	wanted := grantsIn(in.Declared.Permissions)
	if in.Declared.Permissions.IsUnknown() || slices.Equal(wanted, grantsIn(held)) {
		return
	}
	permissions := make([]jsondoc.Object, len(wanted))
	for i, g := range wanted {
		permissions[i] = jsondoc.Object{"roleName": g.role}
		if g.scope != "" {
			permissions[i]["scopeUri"] = g.scope
		}
	}
	doc.SetObjects("permissions", permissions)
	if !in.Creating() {
		doc["replaceRoles"] = true
	}
}
