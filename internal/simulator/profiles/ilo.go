package profiles

import (
	"cmp"
	"maps"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/view"
)

var iloPrivileges = core.Flags("userConfigPriv remoteConsolePriv virtualMediaPriv virtualPowerAndResetPriv " +
	"iLOConfigPriv loginPriv hostBIOSConfigPriv hostNICConfigPriv hostStorageConfigPriv")

// ILOArguments are the args of each settingType. Those of another type are kept unchecked.
var ILOArguments = map[string]core.Shape{
	"AdministratorAccount": core.Record(core.Flags("deleteAdministratorAccount"), core.Texts("password")),
	"LocalAccounts":        core.Record(core.Sections("localAccounts", core.Texts("userName displayName password"), iloPrivileges)),
	"SecurityDashboard": core.Record(
		core.Sections("securityDashboardSettings", core.Texts("securityParam"), core.Flags("securityParamSetting"))),
	"Directory": core.Record(core.Enum("directoryAuthentication", "disabledSchema defaultSchema extendedSchema"),
		core.Flags("directoryGenericLDAP kerberosAuthentication"), core.Integers("directoryServerPort kerberosKDCServerPort"),
		core.Texts("directoryServerAddress directoryServerCertificate iloObjectDistinguishedName password"),
		core.Texts("kerberosRealm kerberosKDCServerAddress kerberosKeytab"), core.TextLists("directoryUserContext")),
	"DirectoryGroups": core.Record(core.Sections("directoryGroupAccounts", core.Texts("groupDN groupSID"), iloPrivileges)),
	"Hostname":        core.Record(core.Texts("hostName")),
	"KeyManager": core.Record(core.Texts(
		"primaryServerAddress secondaryServerAddress groupName certificateName loginName password"),
		core.Integers("primaryServerPort secondaryServerPort"), core.Flags("redundancyRequired")),
}

// ILOPassword is the password that a profile or template has set for an iLO
// account: "Administrator" or the userName of a local account. "Directory" and
// "KeyManager" give the passwords of those settings.
func (s *Family) ILOPassword(profileURI, account string) string {
	backend := s.Options.Backend
	if backend != nil {
		return backend.ILOPassword(profileURI, account)
	}
	s.LockFor("ILOPassword")
	defer s.Unlock()
	return s.iloPasswords[profileURI][account]
}

func (d *draft) prepareILO() error {
	d.doc.Ensure("managementProcessor").Fill(core.Object{"manageMp": false, "mpSettings": []any{}})
	settings := view.ILOSettingsOf(d.doc)
	d.passwords = map[string]string{}
	maps.Copy(d.passwords, d.iloPasswords[d.doc.URI()])
	if d.old != nil && string(core.Encode(settings)) == string(core.Encode(view.ILOSettingsOf(d.old))) {
		return nil
	}
	settingType := core.Duplicate(settings, "settingType")
	if settingType != "" {
		return core.Invalid("DuplicateMpSetting", "The iLO setting %s is given twice.", settingType)
	}
	for _, setting := range settings {
		if err := d.checkILOArguments(setting); err != nil {
			return err
		}
		if err := d.takePasswords(setting.Text("settingType"), setting.Child("args")); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) checkILOArguments(setting core.Object) error {
	settingType, args := setting.Text("settingType"), setting.Child("args")
	if settingType == "" {
		return invalidILO("An iLO setting needs a settingType.")
	}
	var known []any
	for _, source := range []core.Object{d.old, d.Linked(d.doc, "serverProfileTemplateUri")} {
		known = append(known, core.Find(view.ILOSettingsOf(source), "settingType", settingType)["args"])
	}
	check := core.BodyCheck{Store: &d.Store, Version: core.MaxAPIVersion}
	if err := check.Check("managementProcessor."+settingType, setting["args"], ILOArguments[settingType],
		known); err != nil {
		return err
	}
	if settingType == "Directory" && !core.Alike(args, nil) {
		return checkDirectory(args)
	}
	return nil
}

func checkDirectory(args core.Object) error {
	ldap := args.Pick("directoryServerAddress", "directoryServerPort", "directoryServerCertificate",
		"directoryUserContext", "iloObjectDistinguishedName", "password")
	switch schema := args.Text("directoryAuthentication"); {
	case schema == "":
		return invalidILO("The Directory setting needs a directoryAuthentication.")
	case schema == "disabled":
		return invalidILO("The directoryAuthentication must be disabledSchema, defaultSchema or extendedSchema.")
	case schema == "disabledSchema" && !core.Alike(ldap, nil):
		return invalidILO("With disabledSchema, the Directory setting takes no directory server.")
	}
	return nil
}

func invalidILO(format string, args ...any) error {
	return core.Invalid("InvalidMpSettingArguments", format, args...)
}

func (d *draft) takePasswords(settingType string, args core.Object) error {
	switch settingType {
	case "AdministratorAccount":
		return d.takePassword("Administrator", args)
	case "Directory", "KeyManager":
		return d.takePassword(settingType, args)
	case "LocalAccounts":
		return d.takeLocalAccounts(args.Objects("localAccounts"))
	}
	return nil
}

// takeLocalAccounts replaces all local accounts.
func (d *draft) takeLocalAccounts(accounts []core.Object) error {
	if user := core.Duplicate(accounts, "userName"); user != "" {
		return invalidILO("Two local accounts have the userName %q.", user)
	}
	for _, account := range accounts {
		user := account.Text("userName")
		if user == "" {
			return invalidILO("A local account needs a userName.")
		}
		password, sent := account["password"]
		noneToKeep := password == nil && d.knownPassword(user) == ""
		if !sent || password == "" || noneToKeep {
			return missingPassword(user)
		}
		if err := d.takePassword(user, account); err != nil {
			return err
		}
	}
	for _, old := range core.Find(view.ILOSettingsOf(d.old), "settingType", "LocalAccounts").Child("args").
		Objects("localAccounts") {
		if core.Find(accounts, "userName", old["userName"]) == nil {
			delete(d.passwords, old.Text("userName"))
		}
	}
	return nil
}

// knownPassword is what a null stands for: the password set before, else the template's.
func (d *draft) knownPassword(account string) string {
	return cmp.Or(d.passwords[account], d.iloPasswords[d.doc.Text("serverProfileTemplateUri")][account])
}

func (d *draft) takePassword(account string, holder core.Object) error {
	password, sent := holder["password"]
	if !sent {
		return nil
	}
	if password == nil && d.passwords[account] != "" && d.Switches.RefuseNullPasswords && !d.fromAppliance {
		return missingPassword(account)
	}
	d.passwords[account] = cmp.Or(holder.Text("password"), d.knownPassword(account))
	holder["password"] = nil
	if d.Switches.EchoPasswords {
		holder["password"] = core.OrNull(d.passwords[account])
	}
	return nil
}

func missingPassword(account string) error {
	return invalidILO("The iLO account %q needs a password.", account)
}
