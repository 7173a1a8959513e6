package appliance

import (
	"cmp"
	"net/http"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

const loginDomainType = "LoginDomainConfigInfoDto"

var (
	loginDomainFields  = core.Join(core.StampFields, core.Texts("name loginDomain"))
	loginSettingsShape = core.Record(core.StampFields,
		core.Flags("allowLocalLogin emergencyLocalLoginEnabled enforceComplexPasswordEnabled"),
		core.Enum("emergencyLocalLoginType", "APPLIANCE_CONSOLE_ONLY NETWORK_AND_APPLIANCE_CONSOLE"),
		core.Section("loginMessage", core.Texts("message"), core.Flags("acknowledgment")),
		core.Section("defaultLoginDomain", loginDomainFields), core.Sections("configuredLoginDomains", loginDomainFields))

	localLoginDomain     = core.Object{"type": loginDomainType, "name": "LOCAL", "uri": "", "loginDomain": "0"}
	factoryLoginSettings = core.Object{
		"type": "LoginDomainGlobalSettings", "allowLocalLogin": true, "enforceComplexPasswordEnabled": false,
		"emergencyLocalLoginEnabled": false, "emergencyLocalLoginType": nil,
		"loginMessage":       core.Object{"message": "", "acknowledgment": false},
		"defaultLoginDomain": localLoginDomain, "configuredLoginDomains": []core.Object{},
	}
)

func (s *Family) serveLoginSettings() {
	s.LoginRules = s.loginRules
	served := setting{
		method: http.MethodPut, uri: rest.LoginSettingsPath, shape: loginSettingsShape, prepare: s.prepareLoginSettings,
		atOnce: true,
	}
	s.serveSettings(served)
	s.Handle(http.MethodPut, served.uri, func(c *core.Call) (core.Reply, error) {
		sent, _ := s.DecodeObject(c, core.Shape{})
		disables := sent["allowLocalLogin"] == false && s.settingsAt(served.uri).Flag("allowLocalLogin")
		if disables && c.Session.Domain == core.LocalDomain {
			return core.Reply{}, core.Invalid("AUTHN_LOCAL_LOGIN_IN_USE", "Only the user of a directory can disable local logins.")
		}
		return s.writeSettings(c, served)
	})
}

// loginRules ignores settings that were loaded: they are for accounts that the simulator does not have.
func (s *Family) loginRules() core.LoginRules {
	settings := s.Docs[rest.LoginSettingsPath]
	if len(s.Loaded) > 0 {
		settings = nil
	}
	return core.LoginRules{
		DefaultDomain:       cmp.Or(strings.ToLower(settings.Child("defaultLoginDomain").Name()), core.LocalDomain),
		RefuseLocal:         settings["allowLocalLogin"] == false,
		NeedsAcknowledgment: settings.Child("loginMessage").Flag("acknowledgment"),
	}
}

// prepareLoginSettings goes by the default directory's loginDomain, and not by its name.
func (s *Family) prepareLoginSettings(old, doc core.Object) error {
	if err := core.RequireFields(doc, "allowLocalLogin", "defaultLoginDomain"); err != nil {
		return err
	}
	id, local := doc.Child("defaultLoginDomain").Text("loginDomain"), doc.Flag("allowLocalLogin")
	chosen := core.Find(append(s.loginDomains(), localLoginDomain), "loginDomain", id)
	switch {
	case chosen == nil:
		return core.Invalid("AUTHN_LOGINDOMAIN_NOT_FOUND", "The directory with the loginDomain %q was not found.", id)
	case !local && chosen.URI() == "":
		return core.Invalid("AUTHN_DEFAULT_IS_LOCAL", "Local logins cannot be disabled while they are the default.")
	case local && doc.Flag("emergencyLocalLoginEnabled"):
		return core.Invalid("INVALID_PARAMETER", "The emergency login can be enabled only while local logins are disabled.")
	}
	doc.Set(core.Object{"defaultLoginDomain": chosen}).Set(old.Pick("configuredLoginDomains"))
	return nil
}

func (s *Family) loginDomains() []core.Object {
	domains := []core.Object{}
	for _, directory := range s.Members(rest.DirectoriesPath) {
		domains = append(domains, directory.Pick("name", "uri", "loginDomain").Set(core.Object{"type": loginDomainType}))
	}
	return domains
}

// listDirectories brings the login settings up to date with the directories.
func (s *Family) listDirectories() {
	settings, values := s.settingsAt(rest.LoginSettingsPath), core.Object{"configuredLoginDomains": s.loginDomains()}
	if chosen := core.Find(s.loginDomains(), "uri", settings.Child("defaultLoginDomain").URI()); chosen != nil {
		values["defaultLoginDomain"] = chosen
	}
	s.EnsureValues(settings.URI(), values)
}
