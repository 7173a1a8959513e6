package firmware

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
)

const externalRepository = "FirmwareExternalRepo"

// repoModel has the keys of a reply. A request spells the name and the URL otherwise.
type repoModel struct {
	lifecycle.Base
	URL            types.String `tfsdk:"url"                 ov:"repositoryUrl,fixed"`
	UserName       types.String `tfsdk:"user_name"           ov:"-"`
	Password       types.String `tfsdk:"password"            ov:"password"`
	RepositoryType types.String `tfsdk:"repository_type"     ov:"repositoryType"`
	TotalSpace     types.Int64  `tfsdk:"total_space_kib"     ov:"-,volatile"`
	AvailableSpace types.Int64  `tfsdk:"available_space_kib" ov:"-,volatile"`
}

type repositoryInput = lifecycle.Input[*repoModel]

func repository() lifecycle.Resource[*repoModel] {
	return lifecycle.Resource[*repoModel]{
		Name: "repository", Kind: oneview.Repositories, Validate: checkURL, Read: readSpace,
		Harm: inuse.Harm[*repoModel](installsFrom),
		Identity: lifecycle.Identity[*repoModel]{
			Listed: func(doc jsondoc.Object) bool { return doc.String("repositoryType") == externalRepository },
		},
		Build: lifecycle.Build[*repoModel]{
			Complete: completeLogin,
			// With a Review, the plan of a create runs Complete too.
			Review: func(context.Context, repositoryInput, lifecycle.Request, *diag.Diagnostics) error { return nil },
		},
		Store: lifecycle.Store[*repoModel]{Create: postRepository, Update: sendRepository},
		Schema: schema.Schema{
			MarkdownDescription: "An external firmware repository: a web server from which the appliance takes bundles. " +
				"For HTTPS the appliance must trust the server first, which `oneview_server_certificate` sees to. A destroy leaves the files on the server.",
			Attributes: attrs.Join(lifecycle.Metadata("created", "modified", "etag", "state", "status"), attrs.Map{
				"name": attrs.Name("Name of the repository."),
				"url": attrs.Required(attrs.Spelt("Address of the folder that has the bundles, such as `https://files.example.com/spp`. "+
					"Changing it replaces the repository.", spellURL, nil)),
				"user_name":           attrs.Uncomputed(attrs.Trimmed("User as whom the appliance logs in to the web server, if that needs a login. The appliance does not report it.")),
				"password":            attrs.Secret("Password of that user."),
				"repository_type":     attrs.ReadOnlyString("`" + externalRepository + "`, or `FirmwareInternalRepo` for the appliance's own."),
				"total_space_kib":     attrs.ReadOnlyInt("Size of the repository, in KiB."),
				"available_space_kib": attrs.ReadOnlyInt("Space that is free, in KiB."),
			}),
		},
	}
}

func spellURL(typed string) string {
	typed = strings.TrimRight(strings.TrimSpace(typed), "/")
	scheme, rest, ok := strings.Cut(typed, "://")
	if !ok {
		return typed
	}
	host, _, _ := strings.Cut(rest, "/")
	return strings.ToLower(scheme+"://"+host) + rest[len(host):]
}

// checkURL does not quote the URL, which may hold a password.
func checkURL(config *repoModel, diags *diag.Diagnostics) {
	switch address, err := url.Parse(spellURL(config.URL.ValueString())); {
	case !mapper.Known(config.URL):
	case err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https"):
		diags.AddAttributeError(path.Root("url"), "Invalid url",
			"It must start with http:// or https:// and a host, as in https://files.example.com/spp.")
	case address.User != nil:
		diags.AddAttributeError(path.Root("url"), "Invalid url",
			"It must not hold a login, which would show in plans. Use user_name and password.")
	}
}

// readSpace takes a number or its text, since no recorded reply shows which it is.
func readSpace(_ context.Context, in lifecycle.Reading[*repoModel], live *repoModel) (*repoModel, error) {
	spaces := map[string]*types.Int64{"totalSpace": &live.TotalSpace, "availableSpace": &live.AvailableSpace}
	for key, space := range spaces {
		if kib, err := strconv.ParseInt(fmt.Sprint(in.Doc[key]), 10, 64); err == nil {
			*space = types.Int64Value(kib)
		}
	}
	return live, nil
}

// completeLogin has the user and the password sent together, when either changes.
func completeLogin(_ context.Context, in repositoryInput, req lifecycle.Request) (lifecycle.Request, error) {
	user, password := in.Plan.UserName, in.Plan.Password.ValueString()
	newUser := !user.IsNull() && (in.Prior == nil || !user.Equal(in.Prior.UserName))
	delete(req.Doc, "password")
	switch name := strings.TrimSpace(user.ValueString()); {
	case in.Undecided("user_name", "password"), !newUser && !req.Outcome.SecretChanged:
	case name != "" && password == "":
		err := client.NeedsSecret(errors.New("user_name needs a password"))
		return req, &lifecycle.ArgumentError{Argument: "password", Err: err}
	case name == "" && password != "":
		return req, &lifecycle.ArgumentError{Argument: "user_name", Err: errors.New("a password needs user_name")}
	case name != "" || !in.Creating():
		req.Doc["userName"], req.Doc["password"] = name, password
	}
	return req, nil
}

func bodyFor(doc jsondoc.Object) jsondoc.Object {
	body := jsondoc.Object{"repositoryName": doc["name"]}
	if _, hasLogin := doc["password"]; hasLogin {
		body["userName"], body["password"] = doc["userName"], doc["password"]
	}
	return body
}

func postRepository(ctx context.Context, in repositoryInput, req lifecycle.Request) (client.Result, error) {
	body := bodyFor(req.Doc)
	body["repositoryURI"], body["repositoryType"] = req.Doc["repositoryUrl"], externalRepository
	return in.Submit(ctx, client.Request{Method: http.MethodPost, URI: oneview.Repositories.Collection, Body: body})
}

func sendRepository(ctx context.Context, in repositoryInput, req lifecycle.Request) error {
	switch body := bodyFor(req.Doc); {
	case body["userName"] != nil:
		return in.Put(ctx, lifecycle.Request{Doc: body})
	case req.Doc.String("name") != in.Before.String("name"):
		return in.Patch(ctx, client.Replace("/repositoryName", req.Doc["name"]))
	}
	return nil
}

// installsFrom is the rule for a repository: the profiles with a bundle that no other repository has.
func installsFrom(ctx context.Context, s inuse.Survey, repository string) (inuse.Test, error) {
	type stocked struct {
		URI       string         `ov:"uri"`
		Locations jsondoc.Object `ov:"locations"`
	}
	bundles, err := inuse.List[stocked](ctx, s, oneview.FirmwareBundles)
	var uris []string
	for _, bundle := range bundles {
		if _, here := bundle.Locations[repository]; here && len(bundle.Locations) == 1 {
			uris = append(uris, bundle.URI)
		}
	}
	return inuse.AnyOf(oneview.User.Installs, uris...), err
}
