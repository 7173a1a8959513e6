package appliance

import (
	"context"
	"fmt"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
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
		Read: func(_ context.Context, in lifecycle.Reading[*userModel], live *userModel) (_ *userModel, err error) {
			live.Permissions, err = readPermissions(in.Doc, in.Known.Permissions)
			return live, err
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
				"permissions":   permissionsAttribute("user"),
			}),
		},
	}
}

func completeUser(_ context.Context, in userInput, req lifecycle.Request) (lifecycle.Request, error) {
	if writePermissions(req.Doc, in.Declared.Permissions) && !in.Creating() {
		req.Doc["replaceRoles"] = true
	}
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
