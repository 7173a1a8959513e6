package simulator

import (
	"cmp"
	"maps"
)

var iloPrivileges = flags("userConfigPriv remoteConsolePriv virtualMediaPriv virtualPowerAndResetPriv iLOConfigPriv")

// iloArguments are the args of each settingType. Those of another type are kept unchecked.
var iloArguments = map[string]shape{
	"AdministratorAccount": record(flags("deleteAdministratorAccount"), texts("password")),
	"LocalAccounts": record(sections("localAccounts", texts("userName displayName password"), iloPrivileges,
		flags("loginPriv hostBIOSConfigPriv hostNICConfigPriv hostStorageConfigPriv"))),
	"Directory": record(enum("directoryAuthentication", "disabled defaultSchema extendedSchema"),
		flags("directoryGenericLDAP kerberosAuthentication"), integers("directoryServerPort kerberosKDCServerPort"),
		texts("directoryServerAddress directoryServerCertificate iloObjectDistinguishedName password"),
		texts("kerberosRealm kerberosKDCServerAddress kerberosKeytab"), textLists("directoryUserContext")),
	"DirectoryGroups": record(sections("directoryGroupAccounts", texts("groupDN groupSID"), iloPrivileges)),
	"Hostname":        record(texts("hostName")),
	"KeyManager": record(texts("primaryServerAddress secondaryServerAddress groupName certificateName loginName password"),
		integers("primaryServerPort secondaryServerPort"), flags("redundancyRequired")),
}

// ILOPassword is the password that a profile or template has set for an iLO
// account: "Administrator" or the userName of a local account. "Directory" and
// "KeyManager" give the passwords of those settings.
func (s *Simulator) ILOPassword(profileURI, account string) string {
	if backend := s.options.Backend; backend != nil {
		return backend.ILOPassword(profileURI, account)
	}
	s.lock()
	defer s.mu.Unlock()
	return s.iloPasswords[profileURI][account]
}

func iloSettingsOf(doc object) []object {
	return doc.child("managementProcessor").objects("mpSettings")
}

func (d *draft) prepareILO() error {
	d.doc.ensure("managementProcessor").fill(object{"manageMp": false, "mpSettings": []any{}})
	settings := iloSettingsOf(d.doc)
	d.passwords = map[string]string{}
	maps.Copy(d.passwords, d.iloPasswords[d.doc.uri()])
	if d.old != nil && string(encode(settings)) == string(encode(iloSettingsOf(d.old))) {
		return nil
	}
	if settingType := duplicate(settings, "settingType"); settingType != "" {
		return invalid("DuplicateMpSetting", "The iLO setting %s is given twice.", settingType)
	}
	for _, setting := range settings {
		if err := d.checkILOArguments(setting); err != nil {
			return err
		}
		if err := d.takePasswords(setting.text("settingType"), setting.child("args")); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) checkILOArguments(setting object) error {
	settingType, args := setting.text("settingType"), setting.child("args")
	if settingType == "" {
		return invalidILO("An iLO setting needs a settingType.")
	}
	var known []any
	for _, source := range []object{d.old, d.linked(d.doc, "serverProfileTemplateUri")} {
		known = append(known, find(iloSettingsOf(source), "settingType", settingType)["args"])
	}
	check := bodyCheck{store: &d.store, version: MaxAPIVersion}
	if err := check.check("managementProcessor."+settingType, setting["args"], iloArguments[settingType], known); err != nil {
		return err
	}
	if settingType == "Directory" && !args.has("directoryAuthentication") && !alike(args, nil) {
		return invalidILO("The Directory setting needs a directoryAuthentication.")
	}
	return nil
}

func invalidILO(format string, args ...any) error {
	return invalid("InvalidMpSettingArguments", format, args...)
}

func (d *draft) takePasswords(settingType string, args object) error {
	switch settingType {
	case "AdministratorAccount":
		return d.takePassword("Administrator", args)
	case "Directory", "KeyManager":
		return d.takePassword(settingType, args)
	case "LocalAccounts":
		return d.takeLocalAccounts(args.objects("localAccounts"))
	}
	return nil
}

// takeLocalAccounts replaces all local accounts.
func (d *draft) takeLocalAccounts(accounts []object) error {
	if user := duplicate(accounts, "userName"); user != "" {
		return invalidILO("Two local accounts have the userName %q.", user)
	}
	for _, account := range accounts {
		user := account.text("userName")
		if user == "" {
			return invalidILO("A local account needs a userName.")
		}
		if password, sent := account["password"]; !sent || password == "" || (password == nil && d.knownPassword(user) == "") {
			return missingPassword(user)
		}
		if err := d.takePassword(user, account); err != nil {
			return err
		}
	}
	for _, old := range find(iloSettingsOf(d.old), "settingType", "LocalAccounts").child("args").objects("localAccounts") {
		if find(accounts, "userName", old["userName"]) == nil {
			delete(d.passwords, old.text("userName"))
		}
	}
	return nil
}

// knownPassword is what a null stands for: the password set before, else the template's.
func (d *draft) knownPassword(account string) string {
	return cmp.Or(d.passwords[account], d.iloPasswords[d.doc.text("serverProfileTemplateUri")][account])
}

func (d *draft) takePassword(account string, holder object) error {
	password, sent := holder["password"]
	if !sent {
		return nil
	}
	if password == nil && d.passwords[account] != "" && d.switches.RefuseNullPasswords && !d.fromAppliance {
		return missingPassword(account)
	}
	d.passwords[account] = cmp.Or(holder.text("password"), d.knownPassword(account))
	holder["password"] = nil
	if d.switches.EchoPasswords {
		holder["password"] = orNull(d.passwords[account])
	}
	return nil
}

func missingPassword(account string) error {
	return invalidILO("The iLO account %q needs a password.", account)
}
