package appliance

import (
	"context"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

const (
	sshAccessURI     = "/rest/appliance/ssh-access"
	timeAndLocaleURI = "/rest/appliance/configuration/time-locale"

	soleNote = " The appliance has one such setting, so declare it once. A create adopts it, and a destroy lets it go and leaves it as it is."
)

// settingsKind answers to the id that the legacy provider gave, which is at idKey.
func settingsKind(noun, uri, idKey string) client.Kind {
	return client.Kind{Noun: noun, Collection: uri, Sole: true, Aliases: func(doc jsondoc.Object) []string { return []string{doc.String(idKey)} }}
}

type sshAccessModel struct {
	lifecycle.Base
	Allow types.Bool `tfsdk:"allow_ssh_access" ov:"allowSshAccess"`
}

func sshAccess() *lifecycle.Definition[sshAccessModel] {
	return &lifecycle.Definition[sshAccessModel]{
		Name: "appliance_ssh_access", Kind: settingsKind("SSH setting", sshAccessURI, "type"),
		ID:     func(doc jsondoc.Object) string { return doc.String("type") },
		Adopts: func(*sshAccessModel) string { return sshAccessURI },
		Schema: schema.Schema{
			MarkdownDescription: "Whether the appliance accepts SSH connections." + soleNote,
			Attributes: attrs.Join(stamps(), attrs.Map{
				"allow_ssh_access": attrs.Bool("Whether SSH connections to the appliance are accepted. Unset, the setting stays as it is."),
			}),
		},
	}
}

type timeAndLocaleModel struct {
	lifecycle.Base
	Locale            types.String `tfsdk:"locale"             ov:"locale"`
	LocaleDisplayName types.String `tfsdk:"locale_displayname" ov:"localeDisplayName,readonly,follows=locale"`
	Timezone          types.String `tfsdk:"timezone"           ov:"timezone"`
	NTPServers        types.Set    `tfsdk:"ntp_servers"        ov:"ntpServers"`
	DateTime          types.String `tfsdk:"date_time"          ov:"dateTime,readonly,volatile"`
	PollingInterval   types.String `tfsdk:"polling_interval"   ov:"pollingInterval,readonly,volatile"`
}

func timeAndLocale() *lifecycle.Definition[timeAndLocaleModel] {
	servers := attrs.SetOf(attrs.Caseless("Host names or addresses of the NTP servers. `[]` means none."))
	servers.Required, servers.Optional, servers.Computed = true, false, false
	return &lifecycle.Definition[timeAndLocaleModel]{
		Name: "appliance_time_and_locale", Kind: settingsKind("time and locale setting", timeAndLocaleURI, "locale"),
		NameIn: func(m *timeAndLocaleModel) types.String { return m.Locale },
		Adopts: func(*timeAndLocaleModel) string { return timeAndLocaleURI },
		Derive: identifyByLocale, Send: postTimeAndLocale,
		Schema: schema.Schema{
			MarkdownDescription: "The appliance's locale, time zone and NTP servers." + soleNote + " It never sets the clock itself.",
			Attributes: attrs.Join(stamps(), attrs.Map{
				"id":                 attrs.ReadOnlyString("The locale."),
				"locale":             attrs.Required(attrs.Enum("Default language of the appliance.", "en_US.UTF-8", "ja_JP.UTF-8", "zh_CN.UTF-8")),
				"timezone":           attrs.Required(attrs.Caseless("Time zone of the appliance, such as `UTC`.")),
				"ntp_servers":        servers,
				"locale_displayname": attrs.ReadOnlyString("Name of the locale, as OneView shows it."),
				"date_time":          attrs.ReadOnlyString("Time on the appliance when it was last read."),
				"polling_interval":   attrs.ReadOnlyString("How often the NTP servers are asked."),
			}),
		},
	}
}

func identifyByLocale(_ context.Context, reading *lifecycle.Reading[timeAndLocaleModel]) error {
	if reading.Live.ID = reading.Live.Locale; reading.Live.ID.IsNull() && !reading.Known.ID.IsUnknown() {
		reading.Live.ID = reading.Known.ID
	}
	return nil
}

func postTimeAndLocale(ctx context.Context, change *lifecycle.Change[timeAndLocaleModel]) error {
	doc := change.Doc.Clone()
	delete(doc, "dateTime") // Sent back, it would set the clock to when it was read.
	return change.Write(ctx, client.Request{Method: http.MethodPost, URI: change.URI, Body: doc, ETag: change.Before.String("eTag")})
}
