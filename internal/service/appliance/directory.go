package appliance

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/access"
)

const (
	serviceBinding = "SERVICE_ACCOUNT"
	userBinding    = "USER_ACCOUNT"
)

type directoryModel struct {
	lifecycle.Base
	Protocol        types.String `tfsdk:"protocol"              ov:"authProtocol"`
	BaseDN          types.String `tfsdk:"base_dn"               ov:"baseDN"`
	Units           types.Set    `tfsdk:"organizational_units"  ov:"orgUnits"`
	NamingAttribute types.String `tfsdk:"user_naming_attribute" ov:"userNamingAttribute"`
	Binding         types.String `tfsdk:"binding_type"          ov:"directoryBindingType"`
	Username        types.String `tfsdk:"username"              ov:"credential.userName,follows=binding_type"`
	Password        types.String `tfsdk:"password"              ov:"credential.password"`

	Servers mapper.Blocks[directoryServer] `tfsdk:"server" ov:"directoryServers"`
}

type directoryServer struct {
	Host types.String `tfsdk:"host" ov:"directoryServerIpAddress,key"`
	Port types.String `tfsdk:"port" ov:"directoryServerSSLPortNumber"`
}

type directoryInput = lifecycle.Input[*directoryModel]

func directory() lifecycle.Resource[*directoryModel] {
	servers := attrs.List("A server of the directory. It is known by `host`. At least one is required.", attrs.Map{
		"host": attrs.Required(attrs.Caseless("Host name or IP address of the server.")),
		"port": portAttribute("Port of LDAP over TLS. Default: " + oneview.DirectoryPort + "."),
	}, nil)
	servers.Validators = append(servers.Validators, listvalidator.IsRequired(), listvalidator.SizeAtLeast(1))
	return lifecycle.Resource[*directoryModel]{
		Name: "directory", Kind: oneview.Directories,
		Build: lifecycle.Build[*directoryModel]{Complete: completeDirectory, Review: reviewDirectory},
		Store: lifecycle.Store[*directoryModel]{NeedsSecrets: true, CheckDelete: keepOwnDirectory},
		Read: func(_ context.Context, in lifecycle.Reading[*directoryModel], live *directoryModel) (*directoryModel, error) {
			if live.Binding.ValueString() == userBinding && mapper.Known(in.Known.Username) {
				live.Username = in.Known.Username // OneView does not keep it.
			}
			return live, nil
		},
		Schema: schema.Schema{
			MarkdownDescription: "An Active Directory or OpenLDAP directory, whose users log in with the roles of their `oneview_directory_group`. " +
				"The appliance must trust its servers first: see `oneview_certificate_authority`.\n\n" +
				"A plan is refused if it would delete or rename the directory through which the provider logs in, or change where its users are found.",
			Attributes: attrs.Join(lifecycle.Metadata("created", "modified", "etag"), attrs.Map{
				"name":                  attrs.Name("Name that users choose when they log in, and that `ov_domain` takes."),
				"protocol":              attrs.Required(attrs.Enum("Kind of directory.", "AD", "LDAP")),
				"base_dn":               attrs.Required(attrs.Caseless("Where searches start, such as `DC=example,DC=com`.")),
				"organizational_units":  attrs.SetOf(attrs.Caseless("Units that hold users and groups, such as `OU=Users`. `LDAP` needs at least one.")),
				"user_naming_attribute": attrs.Enum("Attribute that holds the name of an `LDAP` user. Default: `CN`.", "CN", "UID"),
				"binding_type": attrs.Enum("Whether OneView keeps `username` and `password` to search the directory, or uses them only to prove the connection. "+
					"Default: `"+serviceBinding+"`.", serviceBinding, userBinding),
				"username": attrs.Trimmed("Account with which OneView connects to the directory. Every change needs it."),
				"password": attrs.Secret("Password of that account. Every change needs it, and sends it."),
			}),
			Blocks: attrs.Blocks{"server": servers},
		},
	}
}

func completeDirectory(ctx context.Context, in directoryInput, req lifecycle.Request) (lifecycle.Request, error) {
	if !in.Writes(req) {
		return req, nil
	}
	if in.Creating() {
		naming := "UID" // It means nothing to Active Directory, and HPE's library sends this.
		if req.Doc.String("authProtocol") == "LDAP" {
			naming = "CN"
		}
		req.Doc.Fill(jsondoc.Object{
			"directoryBindingType": serviceBinding, "authnType": "CREDENTIAL", "userNamingAttribute": naming,
			"orgUnits": jsondoc.Array{},
		})
	} else if err := keepOwnUsers(ctx, in, req.Doc); err != nil {
		return req, err
	}
	for _, server := range req.Doc.Objects("directoryServers") {
		server.Fill(jsondoc.Object{
			"type": "LoginDomainDirectoryServerInfoDto", "directoryServerSSLPortNumber": oneview.DirectoryPort,
		})
	}
	return req, nil
}

func reviewDirectory(_ context.Context, in directoryInput, req lifecycle.Request, _ *diag.Diagnostics) error {
	if in.Writes(req) && req.Doc.Object("credential").String("userName") == "" && !in.Undecided("username") {
		return blame("username", errors.New("OneView connects to the directory with every change, and needs username for that"))
	}
	return needsPassword(in.Change, req, in.Secrets.Password)
}

// keepOwnUsers lets servers and the account change, since OneView tries those out first.
func keepOwnUsers(ctx context.Context, in directoryInput, doc jsondoc.Object) error {
	was, err := jsondoc.View[oneview.Directory](in.Before)
	if err != nil {
		return err
	}
	now, err := jsondoc.View[oneview.Directory](doc)
	dropped := func(unit string) bool {
		return !slices.ContainsFunc(now.Units, func(kept string) bool { return strings.EqualFold(kept, unit) })
	}
	argument := ""
	switch {
	case err != nil:
		return err
	case !strings.EqualFold(was.Name, now.Name):
		argument = "name"
	case was.Protocol != now.Protocol:
		argument = "protocol"
	case !strings.EqualFold(was.BaseDN, now.BaseDN):
		argument = "base_dn"
	case was.NamingAttribute != now.NamingAttribute:
		argument = "user_naming_attribute"
	case slices.ContainsFunc(was.Units, dropped):
		argument = "organizational_units"
	default:
		return nil
	}
	return blame(argument, access.Keep(ctx, in.Call, directoryName(in), "changing its "+argument))
}

func keepOwnDirectory(ctx context.Context, in directoryInput) error {
	return access.Keep(ctx, in.Call, directoryName(in), "deleting that directory")
}

// directoryName falls back on state, so that a reply without the name does not pass the check.
func directoryName(in directoryInput) string {
	return cmp.Or(in.Before.String("name"), in.Prior.Name.ValueString())
}
