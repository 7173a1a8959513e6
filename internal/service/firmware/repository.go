package firmware

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/service/inuse"
)

const externalRepository = "FirmwareExternalRepo"

var repositories = client.Kind{Noun: "repository", Collection: "/rest/repositories", Unfiltered: true}

// repositoryModel has the keys of a reply. A request spells the name and the URL otherwise.
type repositoryModel struct {
	lifecycle.Base
	URL            types.String `tfsdk:"url"                 ov:"repositoryUrl,fixed"`
	UserName       types.String `tfsdk:"user_name"           ov:"-"`
	Password       types.String `tfsdk:"password"            ov:"password"`
	RepositoryType types.String `tfsdk:"repository_type"     ov:"repositoryType"`
	TotalSpace     types.Int64  `tfsdk:"total_space_kib"     ov:"-,volatile"`
	AvailableSpace types.Int64  `tfsdk:"available_space_kib" ov:"-,volatile"`
}

type repositoryChange = lifecycle.Change[repositoryModel]

func repository() *lifecycle.Definition[repositoryModel] {
	return &lifecycle.Definition[repositoryModel]{
		Name: "repository", Kind: repositories, Validate: checkURL, Derive: readSpace,
		Harm:     inuse.Harm[repositoryModel](installsFrom),
		Listable: func(doc jsondoc.Object) bool { return doc.String("repositoryType") == externalRepository },
		Complete: completeLogin, Post: postRepository, Send: sendRepository,
		// With a Review, the plan of a create runs Complete too.
		Review: func(context.Context, *repositoryChange, *diag.Diagnostics) error { return nil },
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

func repositoryDataSource() func() datasource.DataSource {
	return lifecycle.NewDataSource(repository(), lifecycle.Differences{
		Description: "Looks up a firmware repository, which may be the appliance's own, `Internal`.", Drop: []string{"user_name", "password"},
	})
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
func checkURL(config *repositoryModel, diags *diag.Diagnostics) {
	switch address, err := url.Parse(spellURL(config.URL.ValueString())); {
	case !mapper.Known(config.URL):
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		diags.AddAttributeError(path.Root("url"), "Invalid url", "It must start with http:// or https:// and a host, as in https://files.example.com/spp.")
	case address.User != nil:
		diags.AddAttributeError(path.Root("url"), "Invalid url", "It must not hold a login, which would show in plans. Use user_name and password.")
	}
}

// readSpace takes a number or its text, since no recorded reply shows which it is.
func readSpace(_ context.Context, reading *lifecycle.Reading[repositoryModel]) error {
	for key, space := range map[string]*types.Int64{"totalSpace": &reading.Live.TotalSpace, "availableSpace": &reading.Live.AvailableSpace} {
		if kib, err := strconv.ParseInt(fmt.Sprint(reading.Doc[key]), 10, 64); err == nil {
			*space = types.Int64Value(kib)
		}
	}
	return nil
}

// completeLogin has the user and the password sent together, when either changes.
func completeLogin(_ context.Context, change *repositoryChange) error {
	user, password := change.Plan.UserName, change.Plan.Password.ValueString()
	newUser := !user.IsNull() && (change.Prior == nil || !user.Equal(change.Prior.UserName))
	delete(change.Doc, "password")
	switch name := strings.TrimSpace(user.ValueString()); {
	case change.Undecided("user_name", "password"), !newUser && !change.Outcome.SecretChanged:
	case name != "" && password == "":
		return &lifecycle.ArgumentError{Argument: "password", Err: client.NeedsSecret(errors.New("user_name needs a password"))}
	case name == "" && password != "":
		return &lifecycle.ArgumentError{Argument: "user_name", Err: errors.New("a password needs user_name")}
	case name != "" || !change.Creating():
		change.Doc["userName"], change.Doc["password"] = name, password
	}
	return nil
}

func requestFor(change *repositoryChange) jsondoc.Object {
	request := jsondoc.Object{"repositoryName": change.Doc["name"]}
	if _, hasLogin := change.Doc["password"]; hasLogin {
		request["userName"], request["password"] = change.Doc["userName"], change.Doc["password"]
	}
	return request
}

func postRepository(ctx context.Context, change *repositoryChange) (client.Result, error) {
	request := requestFor(change)
	request["repositoryURI"], request["repositoryType"] = change.Doc["repositoryUrl"], externalRepository
	return change.Submit(ctx, client.Request{Method: http.MethodPost, URI: repositories.Collection, Body: request})
}

func sendRepository(ctx context.Context, change *repositoryChange) error {
	switch request := requestFor(change); {
	case request["userName"] != nil:
		return change.Put(ctx, request)
	case change.Doc.String("name") != change.Before.String("name"):
		return change.Patch(ctx, client.Replace("/repositoryName", change.Doc["name"]))
	}
	return nil
}
