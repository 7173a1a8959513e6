// Package appliance has the appliance's own settings, users, labels, tasks and alerts.
package appliance

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/oneview"
)

// Resources lists the package's resources.
func Resources() []*lifecycle.Type {
	return []*lifecycle.Type{
		lifecycle.New(sshAccess()), lifecycle.New(timeAndLocale()),
		lifecycle.New(v1Destination()), lifecycle.New(v3Destination()), lifecycle.New(snmpUser()),
		lifecycle.New(user()), lifecycle.New(labels()), lifecycle.New(task()),
		lifecycle.New(directory()), lifecycle.New(directoryGroup()), lifecycle.New(loginSettings()),
		lifecycle.New(authority()), lifecycle.New(certificateRequest()), lifecycle.New(ownCertificate()),
		lifecycle.New(backupSchedule()), lifecycle.New(license()), lifecycle.New(email()), lifecycle.New(proxy()),
		lifecycle.New(remoteSyslog()), lifecycle.New(auditForwarding()), lifecycle.New(network()),
	}
}

// Actions lists the package's actions.
func Actions() []func() action.Action { return []func() action.Action{backupAction()} }

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{
		lookup.One(sshAccess(), lookup.Differences{Description: "Reads whether the appliance accepts SSH connections."}),
		lookup.One(timeAndLocale(), lookup.Differences{Description: "Reads the appliance's time and locale settings."}),
		v1DestinationDataSource(), v3DestinationDataSource(), snmpUserDataSource(),
		lookup.One(user(), lookup.Differences{Description: "Looks up a local user.", Drop: []string{"password"}}),
		lookup.One(labels(), lookup.Differences{Description: "Reads the labels on one object."}),
		taskDataSource(), alertsDataSource(), restDataSource(), versionDataSource(),
	}
}

// stamps are the attributes that the legacy provider gave most of these types.
func stamps() attrs.Map {
	return attrs.Join(lifecycle.Metadata("category", "created", "modified", "etag"), attrs.Map{
		"type": attrs.ReadOnlyString("Version of the object's JSON form."),
	})
}

// adoptAt takes over the object whose URI is in an argument.
func adoptAt(kind client.Kind, argument types.String) (string, error) {
	if argument.IsUnknown() {
		return "", lifecycle.ErrNotKnownYet
	}
	uri, ok := kind.URI(argument.ValueString())
	if !ok {
		return "", fmt.Errorf("%s is not the URI of an object that it can be for", argument)
	}
	return uri, nil
}

// argument is a data source's argument, with its configured value.
type argument struct {
	name  string
	value types.String
}

// idArgument stands for the URI that ends in its value, which spares a listing.
func idArgument(kind client.Kind, name string, id types.String) argument {
	if id.ValueString() != "" {
		id = types.StringValue(kind.MemberURI(id.ValueString()))
	}
	return argument{name, id}
}

// findBy finds the object that the arguments name. One at least must be set.
func findBy(ctx context.Context, c *client.Client, kind client.Kind, arguments ...argument) (jsondoc.Object, error) {
	var found jsondoc.Object
	var names []string
	for _, a := range arguments {
		names = append(names, a.name)
		if a.value.IsNull() {
			continue
		}
		doc, err := c.FindShared(ctx, kind, a.value.ValueString())
		if err == nil && found != nil && found.String("uri") != doc.String("uri") {
			err = fmt.Errorf("%s do not name the same %s. Set only one", strings.Join(names, " and "), kind.Noun)
		}
		if err != nil {
			return nil, &lifecycle.ArgumentError{Argument: a.name, Err: err}
		}
		found = doc
	}
	if found == nil {
		return nil, fmt.Errorf("set %s", strings.Join(names, " or "))
	}
	return found, nil
}

// needs refuses a create that lacks an argument which an imported object may leave out.
func needs(in lifecycle.Change, req lifecycle.Request, name, key string) error {
	if in.Creating() && req.Doc.String(key) == "" && !in.Undecided(name) {
		return &lifecycle.ArgumentError{Argument: name, Err: fmt.Errorf("a create needs %s, which is not set", name)}
	}
	return nil
}

// blame points an error, if there is one, at an argument.
func blame(argument string, err error) error {
	if err == nil {
		return nil
	}
	return &lifecycle.ArgumentError{Argument: argument, Err: err}
}

// needsPassword refuses a write that lacks the password, which OneView neither shows nor keeps.
func needsPassword(in lifecycle.Change, req lifecycle.Request, password types.String) error {
	if !in.Writes(req) || password.IsUnknown() || password.ValueString() != "" {
		return nil
	}
	return &lifecycle.ArgumentError{Argument: "password", Err: errors.New(
		"OneView needs the password with every change, and does not show it. Set password or password_wo")}
}

// enabledAttribute is required, so that no setting is declared and stays off unnoticed.
func enabledAttribute(description string) schema.BoolAttribute {
	return schema.BoolAttribute{MarkdownDescription: description, Required: true}
}

func portAttribute(description string) schema.Int64Attribute {
	return attrs.Int(description, int64validator.Between(1, 65535))
}

type sshAccessModel struct {
	lifecycle.Base
	Allow types.Bool `tfsdk:"allow_ssh_access" ov:"allowSshAccess"`
}

func sshAccess() lifecycle.Resource[*sshAccessModel] {
	return lifecycle.Resource[*sshAccessModel]{
		Name: "appliance_ssh_access", Kind: oneview.SSHAccess,
		Identity: lifecycle.Identity[*sshAccessModel]{ID: func(doc jsondoc.Object) string { return doc.String("type") }},
		Schema: schema.Schema{
			MarkdownDescription: "Whether the appliance accepts SSH connections.",
			Attributes: attrs.Join(stamps(), attrs.Map{
				"allow_ssh_access": attrs.Bool("Whether SSH connections to the appliance are accepted. Unset, the setting stays as it is."),
			}),
		},
	}
}

type timeModel struct {
	lifecycle.Base
	Locale            types.String `tfsdk:"locale"             ov:"locale"`
	LocaleDisplayName types.String `tfsdk:"locale_displayname" ov:"localeDisplayName,readonly,follows=locale"`
	Timezone          types.String `tfsdk:"timezone"           ov:"timezone"`
	NTPServers        types.Set    `tfsdk:"ntp_servers"        ov:"ntpServers"`
	DateTime          types.String `tfsdk:"date_time"          ov:"dateTime,readonly,volatile"`
	PollingInterval   types.String `tfsdk:"polling_interval"   ov:"pollingInterval,readonly,volatile"`
}

func timeAndLocale() lifecycle.Resource[*timeModel] {
	servers := attrs.SetOf(attrs.Caseless("Host names or addresses of the NTP servers. `[]` means none."))
	servers.Required, servers.Optional, servers.Computed = true, false, false
	return lifecycle.Resource[*timeModel]{
		Name: "appliance_time_and_locale", Kind: oneview.TimeAndLocale, Read: identifyByLocale,
		Identity: lifecycle.Identity[*timeModel]{Name: func(m *timeModel) types.String { return m.Locale }},
		Build:    lifecycle.Build[*timeModel]{Review: warnOfNewLocale},
		Store:    lifecycle.Store[*timeModel]{Update: postTimeAndLocale},
		Schema: schema.Schema{
			MarkdownDescription: "The appliance's locale, time zone and NTP servers. It never sets the clock itself.",
			Attributes: attrs.Join(stamps(), attrs.Map{
				"id":                 attrs.ReadOnlyString("The locale."),
				"locale":             attrs.Required(attrs.Enum("Default language of the appliance. A change needs a restart of the appliance.", "en_US.UTF-8", "ja_JP.UTF-8", "zh_CN.UTF-8")),
				"timezone":           attrs.Required(attrs.Caseless("Time zone of the appliance, such as `UTC`.")),
				"ntp_servers":        servers,
				"locale_displayname": attrs.ReadOnlyString("Name of the locale, as OneView shows it."),
				"date_time":          attrs.ReadOnlyString("Time on the appliance when it was last read."),
				"polling_interval":   attrs.ReadOnlyString("How often the NTP servers are asked."),
			}),
		},
	}
}

func warnOfNewLocale(
	_ context.Context, in lifecycle.Input[*timeModel], req lifecycle.Request, _ *diag.Diagnostics,
) error {
	if was := in.Before.String("locale"); was != "" && was != req.Doc.String("locale") {
		in.Warn("a new locale needs a restart of the appliance",
			"The provider orders none. If OneView restarts by itself, other changes in this apply may fail, so apply it alone.")
	}
	return nil
}

func identifyByLocale(_ context.Context, in lifecycle.Reading[*timeModel], live *timeModel) (*timeModel, error) {
	live.ID = live.Locale
	if live.ID.IsNull() && !in.Known.ID.IsUnknown() {
		live.ID = in.Known.ID
	}
	return live, nil
}

func postTimeAndLocale(ctx context.Context, in lifecycle.Input[*timeModel], req lifecycle.Request) error {
	doc := req.Doc.Clone()
	delete(doc, "dateTime") // Sent back, it would set the clock to when it was read.
	return in.Write(ctx, client.Request{Method: http.MethodPost, URI: in.URI, Body: doc, ETag: in.Before.String("eTag")})
}
