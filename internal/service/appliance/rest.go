package appliance

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
)

const restRoot = "/rest/"

type restModel struct {
	Path     types.String            `tfsdk:"path"`
	Query    map[string]types.String `tfsdk:"query"`
	AllPages types.Bool              `tfsdk:"all_pages"`
	JSON     types.String            `tfsdk:"json"`
}

func restDataSource() func() datasource.DataSource {
	return lookup.NewQuery(lookup.Query[restModel]{
		Name: "rest", Read: readREST,
		Schema: schema.Schema{
			MarkdownDescription: "Reads any path of the appliance's REST API, for a value that no other type has. " +
				"It sends only a GET, only to `ov_endpoint`, and follows no redirect. The reply has the form of the provider's API version.",
			Attributes: map[string]schema.Attribute{
				"path": schema.StringAttribute{Required: true, MarkdownDescription: "Path to read, which starts with `/rest/`, such as an object's `uri`. It may end in a query string."},
				"query": schema.MapAttribute{Optional: true, ElementType: types.StringType,
					MarkdownDescription: "Query parameters to add, such as `filter` or `sort`. The provider encodes them, and leaves out those that are null."},
				"all_pages": schema.BoolAttribute{Optional: true, MarkdownDescription: "Whether to read every page of a collection. " +
					"The result then has only `members` and `total`. Unset, a reply that is only the first of several pages gives a warning."},
				"json": schema.StringAttribute{Computed: true, MarkdownDescription: "The reply, for `jsondecode`. Passwords, community strings, private keys, " +
					"session tokens and sign-on links are null in it, since it is shown in plans and kept in state."},
			},
		},
	})
}

func readREST(ctx context.Context, call lifecycle.Call, m *restModel) error {
	uri, err := m.uri()
	var value jsondoc.Value
	switch {
	case err != nil:
	case m.AllPages.ValueBool():
		value, err = readAllPages(ctx, call.Client, uri)
	default:
		value, err = call.Client.GetValue(ctx, uri)
	}
	if err != nil {
		return &lifecycle.ArgumentError{Argument: "path", Err: err}
	}
	page, _ := value.(jsondoc.Object)
	count, total := int64(len(page.Objects("members"))), page.Int("total")
	if m.AllPages.IsNull() && page["members"] != nil && count < total {
		call.Warn("only a part of "+call.Client.Redact(m.Path.ValueString())+" was read",
			fmt.Sprintf("The reply has %d of %d members. Set all_pages to true to read all, or to false to accept this.",
				count, total))
	}
	encoded, err := json.Marshal(withoutCredentials(call.Client, jsondoc.RemoveSecrets(value)))
	m.JSON = types.StringValue(string(encoded))
	return err
}

// uri joins the path and the query. The client refuses what could lead out of /rest/.
func (m *restModel) uri() (string, error) {
	path, written, _ := strings.Cut(strings.TrimSpace(m.Path.ValueString()), "?")
	path = strings.TrimRight(path, "/")
	if len(path) < len(restRoot) || !strings.EqualFold(path[:len(restRoot)], restRoot) {
		// It is not quoted: a whole URL may hold a password.
		return "", errors.New("path must start with " + restRoot + " and name something below it, as in /rest/enclosures. " +
			"It takes no host: every request goes to ov_endpoint")
	}
	added := url.Values{}
	for name, value := range m.Query {
		if !value.IsNull() {
			added.Set(name, value.ValueString())
		}
	}
	query := strings.Trim(written+"&"+strings.ReplaceAll(added.Encode(), "+", "%20"), "&")
	return strings.TrimSuffix(restRoot+path[len(restRoot):]+"?"+query, "?"), nil
}

func readAllPages(ctx context.Context, c *client.Client, uri string) (jsondoc.Object, error) {
	members, err := c.List(ctx, uri, nil)
	if mistyped, ok := errors.AsType[*jsondoc.TypeError](err); ok && mistyped.Path == "members" {
		err = fmt.Errorf("%w\n\nall_pages is only for a collection", err)
	}
	all := jsondoc.Object{"total": jsondoc.Int(int64(len(members)))}
	all.SetObjects("members", members)
	return all, err
}

// withoutCredentials makes null the provider's own password and token, under whatever key.
func withoutCredentials(c *client.Client, value jsondoc.Value) jsondoc.Value {
	switch value := value.(type) {
	case string:
		if c.HoldsCredential(value) {
			return nil
		}
	case jsondoc.Array:
		for i, element := range value {
			value[i] = withoutCredentials(c, element)
		}
	case jsondoc.Object:
		for key, field := range value {
			value[key] = withoutCredentials(c, field)
		}
	}
	return value
}

type versionModel struct {
	ID      types.String `tfsdk:"id"`
	Current types.Int64  `tfsdk:"current_version"`
	Minimum types.Int64  `tfsdk:"minimum_version"`
}

func versionDataSource() func() datasource.DataSource {
	return lookup.NewQuery(lookup.Query[versionModel]{
		Name: "version", Read: readVersion,
		Schema: schema.Schema{
			MarkdownDescription: "Reads the versions of the REST API that the appliance accepts.",
			Attributes: map[string]schema.Attribute{
				"id":              schema.StringAttribute{Computed: true, MarkdownDescription: "Address of the appliance."},
				"current_version": schema.Int64Attribute{Computed: true, MarkdownDescription: "Newest API version, whatever `ov_apiversion` is."},
				"minimum_version": schema.Int64Attribute{Computed: true, MarkdownDescription: "Oldest API version."},
			},
		},
	})
}

func readVersion(ctx context.Context, call lifecycle.Call, m *versionModel) error {
	accepted, err := call.Client.AcceptedVersions(ctx)
	m.ID = types.StringValue(call.Client.Endpoint())
	m.Current = types.Int64Value(int64(accepted.CurrentVersion))
	m.Minimum = types.Int64Value(int64(accepted.MinimumVersion))
	return err
}
