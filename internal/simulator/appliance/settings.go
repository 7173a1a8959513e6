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
		rest.LoginSettingsPath: factoryLoginSettings, rest.BackupSchedulePath: factoryBackupSchedule,
		rest.EmailPath: factoryEmail, rest.ProxyPath: factoryProxy, rest.RemoteSyslogPath: factorySyslog,
		rest.AuditForwardingPath: factoryAuditForwarding, rest.ApplianceNetworkPath: factoryNetwork,
	}
)

// LoadApplianceDocument takes those documents that are members of no collection.
func (s *Family) LoadApplianceDocument(uri string, doc core.Object) (taken bool) {
	if resource, ok := strings.CutPrefix(uri, rest.LabelAssignmentsPath+"/"); ok {
		s.loadLabels("/"+resource, doc)
		return true
	}
	taken = factorySettings[uri] != nil || uri == rest.OwnCertificatePath
	if taken {
		s.putSettings(uri, doc)
	}
	return taken
}

// settingsAt gives the factory's settings until others are written or loaded.
func (s *Family) settingsAt(uri string) core.Object {
	if s.Docs[uri] == nil {
		s.putSettings(uri, factorySettings[uri])
	}
	return s.Docs[uri]
}

// putSettings keeps the document out of a collection whose path it happens to be below.
func (s *Family) putSettings(uri string, doc core.Object) {
	s.Put(uri, doc)
	if above := core.CollectionOf(uri); s.Kinds[above] != nil {
		s.Order[above] = core.Without(s.Order[above], uri)
	}
}

// setting is a document of which the appliance has one.
type setting struct {
	method, uri string
	shape       core.Shape
	// prepare checks doc and fills in its defaults.
	prepare func(old, doc core.Object) error
	// atOnce answers with the document in place of a task.
	atOnce bool
}

func (s *Family) serveSettings(served setting) {
	s.Handle(http.MethodGet, served.uri, func(*core.Call) (core.Reply, error) {
		return core.ReplyOK(s.settingsAt(served.uri))
	})
	s.Handle(served.method, served.uri, func(c *core.Call) (core.Reply, error) { return s.writeSettings(c, served) })
}

func (s *Family) writeSettings(c *core.Call, served setting) (core.Reply, error) {
	c.URI, c.Doc = served.uri, s.settingsAt(served.uri)
	doc, err := s.DecodeObject(c, served.shape, c.Doc)
	if err != nil {
		return core.Reply{}, err
	}
	if err := core.FirstError(
		func() error { return new(core.Kind).CheckType(c, doc.Text("type")) },
		func() error { return s.CheckGivenETag(c, doc) },
		func() error { return served.prepare(c.Doc, doc) },
	); err != nil {
		return core.Reply{}, err
	}
	save := func() error {
		if _, hasPassword := served.shape.Fields["password"]; hasPassword {
			s.secrets[c.URI], doc["password"] = doc.Text("password"), nil
		}
		s.putSettings(c.URI, doc.Set(c.Doc.Pick("type")))
		return nil
	}
	if served.atOnce {
		_ = save()
		return core.ReplyOK(s.Docs[c.URI])
	}
	return s.Start(c, core.Job{Name: core.TaskUpdate, Resource: c.Doc, Apply: save})
}

// SecretAt returns the password that a setting or a directory was last given.
func (s *Family) SecretAt(uri string) string {
	s.LockFor("SecretAt")
	defer s.Unlock()
	return s.secrets[uri]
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
