package appliance

import (
	"net/http"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/devices"
	"terraform-provider-oneview/internal/simulator/rest"
)

var (
	sshAccessShape = core.Record(core.StampFields, core.Flags("allowSshAccess"))
	timeShape      = core.Record(core.StampFields,
		core.Texts("locale localeDisplayName dateTime timezone pollingInterval"), core.TextLists("ntpServers"))
	localeNames = map[string]string{
		"en_US.UTF-8": "English (United States)", "ja_JP.UTF-8": "Japanese (Japan)", "zh_CN.UTF-8": "Chinese (China)",
	}
	factorySettings = map[string]core.Object{
		rest.SSHAccessPath: {"type": "SshAccess", "allowSshAccess": true},
		rest.TimeAndLocalePath: {
			"type": "TimeAndLocale", "locale": "en_US.UTF-8", "localeDisplayName": localeNames["en_US.UTF-8"],
			"timezone": "UTC", "dateTime": "2025-05-01T12:00:00.000Z", "ntpServers": []string{}, "pollingInterval": nil,
		},
	}
)

// LoadApplianceDocument takes those documents that are members of no collection.
func (s *Family) LoadApplianceDocument(uri string, doc core.Object) (taken bool) {
	if resource, ok := strings.CutPrefix(uri, rest.LabelAssignmentsPath+"/"); ok {
		s.loadLabels("/"+resource, doc)
		return true
	}
	if factorySettings[uri] != nil {
		s.Put(uri, doc)
	}
	return factorySettings[uri] != nil
}

// settingsAt gives the factory's settings until others are written or loaded.
func (s *Family) settingsAt(uri string) core.Object {
	if s.Docs[uri] == nil {
		s.Put(uri, factorySettings[uri])
	}
	return s.Docs[uri]
}

func (s *Family) serveSettings(writeMethod, uri string, want core.Shape, prepare func(old, doc core.Object) error) {
	s.Handle(http.MethodGet, uri, func(*core.Call) (core.Reply, error) { return core.ReplyOK(s.settingsAt(uri)) })
	s.Handle(writeMethod, uri, func(c *core.Call) (core.Reply, error) {
		c.URI, c.Doc = uri, s.settingsAt(uri)
		doc, err := s.DecodeObject(c, want, c.Doc)
		if err != nil {
			return core.Reply{}, err
		}
		if err := core.FirstError(
			func() error { return new(core.Kind).CheckType(c, doc.Text("type")) },
			func() error { return s.CheckGivenETag(c, doc) },
			func() error { return prepare(c.Doc, doc) },
		); err != nil {
			return core.Reply{}, err
		}
		return s.Start(c, core.Job{Name: core.TaskUpdate, Resource: c.Doc, Apply: func() error {
			s.Put(uri, doc.Set(c.Doc.Pick("type")))
			return nil
		}})
	})
}

func prepareSSHAccess(_, doc core.Object) error { return core.RequireFields(doc, "allowSshAccess") }

// prepareTimeAndLocale sets the clock if it is sent a dateTime.
func prepareTimeAndLocale(old, doc core.Object) error {
	if err := core.RequireFields(doc, "locale", "timezone"); err != nil {
		return err
	}
	if localeNames[doc.Text("locale")] == "" {
		return core.Invalid("INVALID_LOCALE", "The locale %q is not supported.", doc.Text("locale"))
	}
	for _, server := range doc.Texts("ntpServers") {
		if err := devices.CheckHostSyntax(server); err != nil {
			return err
		}
	}
	doc.Fill(old.Pick("dateTime", "pollingInterval")).Set(core.Object{
		"localeDisplayName": localeNames[doc.Text("locale")], "ntpServers": doc.Texts("ntpServers"),
	})
	return nil
}
