package appliance

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/access"
)

type groupModel struct {
	lifecycle.Base
	Directory   types.String `tfsdk:"directory"   ov:"loginDomain,fixed"`
	DN          types.String `tfsdk:"dn"          ov:"egroup,fixed"`
	Permissions types.Set    `tfsdk:"permissions" ov:"-"`

	// These are sent beside the group, and not in it.
	Username types.String `tfsdk:"username" ov:"-"`
	Password types.String `tfsdk:"password" ov:"password"`
}

type groupInput = lifecycle.Input[*groupModel]

func directoryGroup() lifecycle.Resource[*groupModel] {
	return lifecycle.Resource[*groupModel]{
		Name: "directory_group", Kind: oneview.DirectoryGroups,
		Identity: lifecycle.Identity[*groupModel]{Existing: existingGroups},
		Build:    lifecycle.Build[*groupModel]{Complete: completeGroup},
		Store: lifecycle.Store[*groupModel]{
			NeedsSecrets: true, Create: sendGroup,
			Update: func(ctx context.Context, in groupInput, req lifecycle.Request) error {
				_, err := sendGroup(ctx, in, req)
				return err
			},
			CheckDelete: func(ctx context.Context, in groupInput) error { return keepOwnGroup(ctx, in, "deleting") },
		},
		Read: func(_ context.Context, in lifecycle.Reading[*groupModel], live *groupModel) (_ *groupModel, err error) {
			live.Permissions, err = readPermissions(in.Doc, in.Known.Permissions)
			return live, err
		},
		Schema: schema.Schema{
			MarkdownDescription: "The roles that the members of a directory's group have on the appliance.\n\n" +
				"OneView does not tell which groups a user is in. So in the directory through which the provider logs in, " +
				"a plan is refused if it would delete any group that is `" + fullAccess + "` of the whole appliance, or take that role from it.",
			Attributes: attrs.Map{
				"directory":   attrs.Required(attrs.Caseless("Name of the directory. Changing it replaces the group.")),
				"dn":          attrs.Required(attrs.Caseless("Distinguished name of the group, such as `CN=admins,OU=Groups,DC=example,DC=com`. Changing it replaces the group.")),
				"permissions": permissionsAttribute("group"),
				"username":    attrs.Uncomputed(attrs.Trimmed("Account with which OneView finds the group. Only a directory whose `binding_type` is `" + userBinding + "` needs it.")),
				"password":    attrs.Secret("Password of that account. It is sent with every change."),
			},
		},
	}
}

// existingGroups allows for two directories that have the same group.
func existingGroups(ctx context.Context, in groupInput) ([]jsondoc.Object, error) {
	named, err := in.Client.Named(ctx, oneview.DirectoryGroups, in.Plan.DN.ValueString())
	return slices.DeleteFunc(named, func(group jsondoc.Object) bool {
		return !strings.EqualFold(group.String("loginDomain"), strings.TrimSpace(in.Plan.Directory.ValueString()))
	}), err
}

func completeGroup(ctx context.Context, in groupInput, req lifecycle.Request) (lifecycle.Request, error) {
	changed := writePermissions(req.Doc, in.Declared.Permissions)
	if !changed || in.Creating() || hasFullAccess(in.Declared.Permissions) {
		return req, nil
	}
	return req, blame("permissions", keepOwnGroup(ctx, in, "taking that role from"))
}

func hasFullAccess(permissions types.Set) bool {
	return slices.Contains(grantsIn(permissions), grant{role: fullAccess})
}

// keepOwnGroup guards the groups with full access, since no other lets the provider make such a change.
func keepOwnGroup(ctx context.Context, in groupInput, doing string) error {
	held, err := permissionsOf(in.Before)
	if err == nil && len(held.Elements()) > 0 && !hasFullAccess(held) {
		return nil
	}
	directory := cmp.Or(in.Before.String("loginDomain"), in.Prior.Directory.ValueString())
	return access.Keep(ctx, in.Call, directory, doing+" a group of its "+fullAccess+"s")
}

// sendGroup writes to the collection, so only the body says which group is meant.
func sendGroup(ctx context.Context, in groupInput, req lifecycle.Request) (client.Result, error) {
	name := req.Doc.String("loginDomain")
	directory, err := in.Find(ctx, "directory", oneview.Directories, name)
	if err != nil {
		return client.Result{}, blame("directory", client.Aside(err))
	}
	credentials := jsondoc.Object{
		"userName": strings.TrimSpace(in.Plan.Username.ValueString()), "password": req.Doc["password"],
	}
	if credentials["userName"] == "" {
		credentials["userName"] = directory.Object("credential")["userName"]
	}
	if directory.String("directoryBindingType") == userBinding && (credentials.String("userName") == "" || credentials["password"] == nil) {
		return client.Result{}, blame("username", fmt.Errorf(
			"the directory %q has no service account, so OneView needs username and password to find the group", name))
	}
	group := req.Doc.Clone()
	delete(group, "password")
	group["loginDomain"] = cmp.Or(directory.String("name"), name)
	group.Fill(jsondoc.Object{"type": "LoginDomainGroupPermission"})
	request := client.Request{
		Method: http.MethodPost, URI: oneview.DirectoryGroups.Collection,
		Body: jsondoc.Object{
			"type": "LoginDomainGroupCredentials", "group2PermissionPerGroup": group, "credentials": credentials,
		},
	}
	if !in.Creating() {
		request.Method, request.ToCollection = http.MethodPut, true
	}
	return in.Submit(ctx, request)
}
