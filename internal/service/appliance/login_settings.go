package appliance

import (
	"context"
	"errors"
	"fmt"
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

const consoleOnly = "APPLIANCE_CONSOLE_ONLY"

type loginModel struct {
	lifecycle.Base
	DefaultDirectory types.String `tfsdk:"default_directory"         ov:"defaultLoginDomain.name"`
	AllowLocal       types.Bool   `tfsdk:"allow_local_login"         ov:"allowLocalLogin"`
	Emergency        types.Bool   `tfsdk:"emergency_login"           ov:"emergencyLocalLoginEnabled,follows=allow_local_login"`
	EmergencyAccess  types.String `tfsdk:"emergency_login_type"      ov:"emergencyLocalLoginType,follows=allow_local_login|emergency_login"`
	ComplexPasswords types.Bool   `tfsdk:"enforce_complex_passwords" ov:"enforceComplexPasswordEnabled"`
	Message          types.String `tfsdk:"message"                   ov:"loginMessage.message"`
	Acknowledge      types.Bool   `tfsdk:"require_acknowledgment"    ov:"loginMessage.acknowledgment"`
}

type loginInput = lifecycle.Input[*loginModel]

func loginSettings() lifecycle.Resource[*loginModel] {
	return lifecycle.Resource[*loginModel]{
		Name: "login_settings", Kind: oneview.LoginSettings,
		Build: lifecycle.Build[*loginModel]{Complete: completeLoginSettings},
		Schema: schema.Schema{
			MarkdownDescription: "Who may log in to the appliance, and what the login page says.\n\n" +
				"A plan is refused if it would disable local logins while the provider uses one, " +
				"or change the default directory while `ov_domain` is not set.",
			Attributes: attrs.Map{
				"default_directory":         attrs.Caseless("Name of the directory for a login that names none, or `" + access.Local + "`."),
				"allow_local_login":         attrs.Bool("Whether local users may log in. `false` needs a `default_directory` other than `" + access.Local + "`."),
				"emergency_login":           attrs.Bool("Whether the built-in administrator may log in while local logins are disabled."),
				"emergency_login_type":      attrs.Enum("Where that login is accepted. Default: `"+consoleOnly+"`.", consoleOnly, "NETWORK_AND_APPLIANCE_CONSOLE"),
				"enforce_complex_passwords": attrs.Bool("Whether the new passwords of local users must be complex."),
				"message":                   attrs.String("Text on the login page."),
				"require_acknowledgment":    attrs.Bool("Whether a login must acknowledge that text. The provider always does."),
			},
		},
	}
}

func completeLoginSettings(ctx context.Context, in loginInput, req lifecycle.Request) (lifecycle.Request, error) {
	if !in.Writes(req) {
		return req, nil
	}
	was, err := jsondoc.View[oneview.LoginPolicy](in.Before)
	if err != nil {
		return req, err
	}
	now, err := jsondoc.View[oneview.LoginPolicy](req.Doc)
	if err != nil {
		return req, err
	}
	if req.Doc["allowLocalLogin"] == nil && !in.Undecided("allow_local_login") {
		return req, errors.New("the appliance's reply lacks allowLocalLogin. Sent back like that, it could disable local logins")
	}
	if err := keepOwnWayIn(ctx, in, was, now); err != nil {
		return req, err
	}
	switch {
	case now.AllowLocal && !was.AllowLocal && in.Declared.Emergency.IsNull():
		req.Doc["emergencyLocalLoginEnabled"] = false
		delete(req.Doc, "emergencyLocalLoginType")
	case req.Doc.Bool("emergencyLocalLoginEnabled"):
		req.Doc.Fill(jsondoc.Object{"emergencyLocalLoginType": consoleOnly})
	}
	if !in.Planning && !strings.EqualFold(was.DefaultDirectory, now.DefaultDirectory) {
		req.Doc["defaultLoginDomain"], err = loginDomain(ctx, in.Call, now.DefaultDirectory)
	}
	return req, err
}

func keepOwnWayIn(ctx context.Context, in loginInput, was, now oneview.LoginPolicy) error {
	if was.AllowLocal && !now.AllowLocal {
		if err := access.Keep(ctx, in.Call, access.Local, "disabling local logins"); err != nil {
			return blame("allow_local_login", err)
		}
	}
	switch domain, known := in.Client.LoginDomain(); {
	case !now.AllowLocal && strings.EqualFold(now.DefaultDirectory, access.Local) &&
		!in.Undecided("default_directory", "allow_local_login"):
		return blame("default_directory", errors.New("while local logins are disabled, default_directory must name a directory"))
	case strings.EqualFold(was.DefaultDirectory, now.DefaultDirectory):
	case !known:
		access.WarnOfToken(in.Call, "If it comes from a login that names no directory, the next one goes to the new default.")
	case domain == "":
		return blame("default_directory", fmt.Errorf("ov_domain is not set, so the provider logs in through the default directory, "+
			"and changing that would lock later runs out.\n\nSet ov_domain = %q in the provider, and plan again", was.DefaultDirectory))
	}
	return nil
}

// loginDomain is how the settings refer to a directory.
func loginDomain(ctx context.Context, call lifecycle.Call, name string) (jsondoc.Object, error) {
	domain := jsondoc.Object{"type": "LoginDomainConfigInfoDto", "name": access.Local, "uri": "", "loginDomain": "0"}
	if strings.EqualFold(name, access.Local) {
		return domain, nil
	}
	directory, err := call.Find(ctx, "default_directory", oneview.Directories, name)
	if err != nil {
		return nil, blame("default_directory", client.Aside(err))
	}
	for _, key := range []string{"name", "uri", "loginDomain", "category", "eTag", "created", "modified"} {
		domain[key] = directory[key]
	}
	return domain, nil
}
