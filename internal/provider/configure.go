package provider

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/power"
)

// The environment variables that stand in for the arguments.
const (
	EnvEndpoint      = "ONEVIEW_OV_ENDPOINT"
	EnvUser          = "ONEVIEW_OV_USER"
	EnvPassword      = "ONEVIEW_OV_PASSWORD"
	EnvDomain        = "ONEVIEW_OV_DOMAIN"
	EnvSessionToken  = "ONEVIEW_OV_SESSION_TOKEN"
	EnvAPIVersion    = "ONEVIEW_OV_API_VERSION"
	EnvSSLVerify     = "ONEVIEW_OV_SSLVERIFY"
	EnvCACertificate = "ONEVIEW_OV_CA_CERTIFICATE"
	EnvReadOnly      = "ONEVIEW_OV_READ_ONLY"

	EnvMaxServersStopped = "ONEVIEW_OV_MAX_SERVERS_STOPPED"
	EnvBootTime          = "ONEVIEW_OV_BOOT_TIME"
	EnvBeforeStop        = "ONEVIEW_OV_BEFORE_STOP"
	EnvAfterStart        = "ONEVIEW_OV_AFTER_START"
)

const configureSummary = "Cannot configure the OneView provider"

type arguments struct {
	Endpoint      types.String `tfsdk:"ov_endpoint"`
	Username      types.String `tfsdk:"ov_username"`
	Password      types.String `tfsdk:"ov_password"`
	Domain        types.String `tfsdk:"ov_domain"`
	SessionToken  types.String `tfsdk:"ov_session_token"`
	APIVersion    types.Int64  `tfsdk:"ov_apiversion"`
	SSLVerify     types.Bool   `tfsdk:"ov_sslverify"`
	CACertificate types.String `tfsdk:"ov_ca_certificate"`
	ReadOnly      types.Bool   `tfsdk:"ov_read_only"`
	IfMatch       types.String `tfsdk:"ov_ifmatch"`

	MaxServersStopped types.Int64  `tfsdk:"ov_max_servers_stopped"`
	BootTime          types.String `tfsdk:"ov_boot_time"`
	BeforeStop        types.List   `tfsdk:"ov_before_stop"`
	AfterStart        types.List   `tfsdk:"ov_after_start"`
	AllowDestroy      types.List   `tfsdk:"ov_allow_destroy"`
}

func (p *Provider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	describe := func(text, variable string) string { return text + " Environment: `" + variable + "`." }
	text := func(description, variable string) schema.StringAttribute {
		return schema.StringAttribute{Optional: true, MarkdownDescription: describe(description, variable)}
	}
	secret := func(description, variable string) schema.StringAttribute {
		return schema.StringAttribute{Optional: true, Sensitive: true, MarkdownDescription: describe(description, variable)}
	}
	program := func(description, variable string) schema.ListAttribute {
		description += " It runs with no shell. In the variable, the list is JSON."
		return schema.ListAttribute{
			Optional: true, ElementType: types.StringType, MarkdownDescription: describe(description, variable),
		}
	}
	const noEffect = "It has no effect: every write carries the eTag of a fresh read."
	resp.Schema = schema.Schema{
		MarkdownDescription: description(),
		Attributes: map[string]schema.Attribute{
			"ov_endpoint": text("Address of the appliance, such as `https://oneview.example.com`.", EnvEndpoint),
			"ov_username": text("User to log in as.", EnvUser),
			"ov_password": secret("That user's password.", EnvPassword),
			"ov_domain":   text("Directory that the user is in, or `local`. Unset, the appliance's default applies.", EnvDomain),
			"ov_session_token": secret("ID of a session that was opened elsewhere, in place of a user and password. The provider neither renews nor closes it.",
				EnvSessionToken),
			"ov_ca_certificate": text("Certificates to trust, as PEM text or the path of a PEM file. It may be the appliance's own self-signed certificate.",
				EnvCACertificate),
			"ov_sslverify": schema.BoolAttribute{Optional: true, MarkdownDescription: describe(
				"Whether the appliance's certificate is verified. Default: `true`.", EnvSSLVerify)},
			"ov_read_only": schema.BoolAttribute{Optional: true, MarkdownDescription: describe(
				"Whether every write but login and logout is refused before it is sent. Plans and imports still work. Default: `false`.", EnvReadOnly)},
			"ov_apiversion": schema.Int64Attribute{Optional: true, MarkdownDescription: describe(
				"Version of the REST API to use, such as `8200`. Unset or `0`, it is the appliance's newest.", EnvAPIVersion)},
			"ov_max_servers_stopped": schema.Int64Attribute{Optional: true, MarkdownDescription: describe(
				"How many servers of one `stop_group` an apply may have out of service at one time: draining, off or booting. Default: `1`.", EnvMaxServersStopped)},
			"ov_boot_time": text("How long a boot is taken to last where there is no `ready_address` and the iLO cannot be asked. Default: `10m`.", EnvBootTime),
			"ov_before_stop": program("Program and arguments to run just before a running server is stopped, such as a drain. "+
				"If it fails, the server keeps running and its group's roll-out halts.", EnvBeforeStop),
			"ov_after_start": program("Program and arguments to run once a stopped server is back, such as a health check. "+
				"If it fails, its group's roll-out halts.", EnvAfterStart),
			"ov_allow_destroy": schema.ListAttribute{Optional: true, ElementType: types.StringType,
				MarkdownDescription: describe(
					"Names or URIs of the objects that this run may destroy although that loses data, stops a running server or cuts servers off, or `[\"*\"]` for all. "+
						"A saved plan carries the consent. In the variable, semicolons separate the names.", lifecycle.EnvAllowDestroy)},
			"ov_ifmatch": schema.StringAttribute{Optional: true, MarkdownDescription: noEffect, DeprecationMessage: noEffect},
		},
	}
}

// Configure sends nothing: the first request that needs a session logs in.
func (p *Provider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	if !req.Config.Raw.IsFullyKnown() {
		tflog.Info(ctx, "The provider's configuration is not known yet, so checks that need the appliance wait for the apply")
		return
	}
	var args arguments
	if resp.Diagnostics.Append(req.Config.Get(ctx, &args)...); resp.Diagnostics.HasError() {
		return
	}
	config, turnConfig := args.withEnvironment(&resp.Diagnostics), p.turnConfig(args, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	config, copyOf, err := redirect(config)
	if err != nil {
		resp.Diagnostics.AddError(configureSummary, err.Error())
		return
	}
	config.UserAgent = fmt.Sprintf("terraform-provider-oneview/%s Terraform/%s", p.Version, req.TerraformVersion)
	config.Patience = p.Patience
	config.Gated = true
	c, err := client.New(config)
	if err != nil {
		resp.Diagnostics.AddError(configureSummary, err.Error())
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clients = append(p.clients, c)
	turns := power.NewTurns(turnConfig)
	run := &lifecycle.Run{Client: c, Turns: turns, AllowDestroy: args.allowedDestroys(), Strict: p.Strict}
	run.CopyOf = copyOf
	p.run.Store(run)
	resp.ResourceData, resp.DataSourceData, resp.ListResourceData = run, run, run
	resp.ActionData, resp.EphemeralResourceData = run, run
}

func (a arguments) withEnvironment(diags *diag.Diagnostics) client.Config {
	text := func(argument types.String, variable string) string {
		if argument.IsNull() {
			return os.Getenv(variable)
		}
		return argument.ValueString()
	}
	config := client.Config{
		Endpoint: text(a.Endpoint, EnvEndpoint), Username: text(a.Username, EnvUser), Password: text(a.Password, EnvPassword),
		Domain: text(a.Domain, EnvDomain), SessionToken: text(a.SessionToken, EnvSessionToken),
		CACertificate: text(a.CACertificate, EnvCACertificate),
		APIVersion:    int(a.APIVersion.ValueInt64()), SkipVerify: !a.SSLVerify.ValueBool(),
	}
	if a.APIVersion.IsNull() {
		config.APIVersion = parseEnv(EnvAPIVersion, 0, strconv.Atoi, "a whole number, such as 8200", diags)
	}
	if a.SSLVerify.IsNull() {
		config.SkipVerify = !parseEnv(EnvSSLVerify, true, strconv.ParseBool, "true or false", diags)
	}
	if config.ReadOnly = a.ReadOnly.ValueBool(); a.ReadOnly.IsNull() {
		config.ReadOnly = parseEnv(EnvReadOnly, false, strconv.ParseBool, "true or false", diags)
	}
	return config
}

func parseEnv[T int | bool](
	variable string, byDefault T, parse func(string) (T, error), want string, diags *diag.Diagnostics,
) T {
	text := strings.TrimSpace(os.Getenv(variable))
	if text == "" {
		return byDefault
	}
	value, err := parse(strings.ToLower(text))
	if err != nil {
		diags.AddError(configureSummary, fmt.Sprintf("%s is %q, and must be %s.", variable, text, want))
	}
	return value
}

func (a arguments) allowedDestroys() (names []string) {
	typed := mapper.Strings(a.AllowDestroy)
	if a.AllowDestroy.IsNull() {
		typed = strings.Split(os.Getenv(lifecycle.EnvAllowDestroy), ";")
	}
	for _, name := range typed {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}
