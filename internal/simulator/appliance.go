package simulator

import (
	"cmp"
	"net/http"
	"net/netip"
	"strings"
)

// The appliance's own settings, of which there is one each.
const (
	SSHAccessPath     = "/rest/appliance/ssh-access"
	TimeAndLocalePath = "/rest/appliance/configuration/time-locale"
)

type applianceState struct {
	passwords map[string]string // by user name, in lower case
	// passphrases are those of the SNMPv3 users, by URI and then JSON key.
	passphrases      map[string]object
	repositoryLogins map[string]object // by URI
}

var (
	stampFields    = texts("type uri category eTag created modified")
	sshAccessShape = record(stampFields, flags("allowSshAccess"))
	timeShape      = record(stampFields, texts("locale localeDisplayName dateTime timezone pollingInterval"), textLists("ntpServers"))

	localeNames = map[string]string{
		"en_US.UTF-8": "English (United States)", "ja_JP.UTF-8": "Japanese (Japan)", "zh_CN.UTF-8": "Chinese (China)",
	}
	factorySettings = map[string]object{
		SSHAccessPath: {"type": "SshAccess", "allowSshAccess": true},
		TimeAndLocalePath: {
			"type": "TimeAndLocale", "locale": "en_US.UTF-8", "localeDisplayName": localeNames["en_US.UTF-8"],
			"timezone": "UTC", "dateTime": "2025-05-01T12:00:00.000Z", "ntpServers": []string{}, "pollingInterval": nil,
		},
	}
)

func (s *Simulator) serveAppliance() {
	s.applianceState = applianceState{
		passwords:   map[string]string{Username: Password, ReadOnlyUsername: Password},
		passphrases: map[string]object{}, repositoryLogins: map[string]object{},
	}
	s.serveSettings(http.MethodPut, SSHAccessPath, sshAccessShape, prepareSSHAccess)
	s.serveSettings(http.MethodPost, TimeAndLocalePath, timeShape, prepareTimeAndLocale)
	s.serveSNMP()
	s.serveUsers()
	s.serveLabels()
	s.serveFirmware()
	s.serveReadOnly(AlertsPath)
}

func (s *Simulator) addApplianceInventory() {
	for uri := range factorySettings {
		s.settingsAt(uri)
	}
	s.addBuiltInUsers()
	s.addAlerts()
	s.addFirmwareInventory()
}

// loadApplianceDocument takes those documents that are members of no collection.
func (s *Simulator) loadApplianceDocument(uri string, doc object) (taken bool) {
	if resource, ok := strings.CutPrefix(uri, LabelAssignmentsPath+"/"); ok {
		s.loadLabels("/"+resource, doc)
		return true
	}
	if factorySettings[uri] != nil {
		s.put(uri, doc)
	}
	return factorySettings[uri] != nil
}

// settingsAt gives the factory's settings until others are written or loaded.
func (s *Simulator) settingsAt(uri string) object {
	if s.docs[uri] == nil {
		s.put(uri, factorySettings[uri])
	}
	return s.docs[uri]
}

func (s *Simulator) serveSettings(writeMethod, uri string, want shape, prepare func(old, doc object) error) {
	s.handle(http.MethodGet, uri, func(*call) (reply, error) { return replyOK(s.settingsAt(uri)) })
	s.handle(writeMethod, uri, func(c *call) (reply, error) {
		c.uri, c.doc = uri, s.settingsAt(uri)
		doc, err := s.decodeObject(c, want, c.doc)
		if err != nil {
			return reply{}, err
		}
		if err := firstError(
			func() error { return new(kind).checkType(c, doc.text("type")) },
			func() error { return s.checkGivenETag(c, doc) },
			func() error { return prepare(c.doc, doc) },
		); err != nil {
			return reply{}, err
		}
		return s.start(c, job{name: TaskUpdate, resource: c.doc, apply: func() error {
			s.put(uri, doc.set(c.doc.pick("type")))
			return nil
		}})
	})
}

// checkGivenETag is for the routes to which HPE's clients send no eTag.
func (s *Simulator) checkGivenETag(c *call, doc object) error {
	return s.checkWritable(c, cmp.Or(c.Header.Get("If-Match"), doc.text("eTag")))
}

func prepareSSHAccess(_, doc object) error { return requireFields(doc, "allowSshAccess") }

// prepareTimeAndLocale sets the clock if it is sent a dateTime.
func prepareTimeAndLocale(old, doc object) error {
	if err := requireFields(doc, "locale", "timezone"); err != nil {
		return err
	}
	if localeNames[doc.text("locale")] == "" {
		return invalid("INVALID_LOCALE", "The locale %q is not supported.", doc.text("locale"))
	}
	for _, server := range doc.texts("ntpServers") {
		if err := checkHostSyntax(server); err != nil {
			return err
		}
	}
	doc.fill(old.pick("dateTime", "pollingInterval")).set(object{"localeDisplayName": localeNames[doc.text("locale")], "ntpServers": doc.texts("ntpServers")})
	return nil
}

func requireFields(doc object, keys ...string) error {
	for _, key := range keys {
		if !doc.has(key) {
			return invalid("MISSING_PARAMETER", "The %s is required.", key)
		}
	}
	return nil
}

func checkHostSyntax(host string) error {
	if _, err := netip.ParseAddr(host); err != nil && !dnsName.MatchString(host) {
		return invalid("INVALID_ADDRESS", "%q is neither an IP address nor a host name.", host)
	}
	return nil
}
