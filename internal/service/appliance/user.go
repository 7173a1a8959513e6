package appliance

import (
	"context"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

var users = client.Kind{Noun: "user", Collection: "/rest/users", NameKey: "userName"}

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

type userChange = lifecycle.Change[userModel]

func user() *lifecycle.Definition[userModel] {
	name := attrs.Required(attrs.Caseless("Name with which the user logs in. Changing more than its letter case replaces the user."))
	name.Validators = append(name.Validators, stringvalidator.LengthAtLeast(1))
	return &lifecycle.Definition[userModel]{
		Name: "user", Kind: users, WireType: wireType("UserAndPermissions"),
		Derive: readPermissions, Complete: completeUser, Review: reviewUser, Send: putUser, CheckDestroy: keepOwnLogin,
		// Names that differ only in case are one login.
		Twins: func(ctx context.Context, change *userChange) ([]jsondoc.Object, error) {
			return change.Client.Named(ctx, users, change.Plan.UserName.ValueString())
		},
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

func completeUser(_ context.Context, change *userChange) error {
	writePermissions(change)
	if change.Creating() {
		if change.Doc["enabled"] == nil {
			change.Doc["enabled"] = true
		}
		return nil
	}
	own, _ := change.Client.LogsInAs(loginName(change))
	if !change.Outcome.SecretChanged || own && change.Client.LogsInWith(change.Doc.String("password")) {
		delete(change.Doc, "password")
	}
	if cause := lockOutBy(change); own && cause != nil {
		return cause.refusal()
	}
	return nil
}

func reviewUser(_ context.Context, change *userChange, _ *diag.Diagnostics) error {
	if cause := lockOutBy(change); cause != nil && !change.Creating() {
		cause.warnIfLoginUnknown(change)
	}
	return needs(change, "password", "password")
}

// putUser writes to the collection, so only the body says which user is meant.
func putUser(ctx context.Context, change *userChange) error {
	return change.Write(ctx, client.Request{
		Method: http.MethodPut, URI: users.Collection, ToCollection: true, Body: change.Doc, ETag: change.Before.String("eTag"),
	})
}
