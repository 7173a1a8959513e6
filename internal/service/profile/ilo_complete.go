package profile

import (
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
)

// The values of directory_authentication.
const (
	defaultSchema  = "defaultSchema"
	extendedSchema = "extendedSchema"
	disabledSchema = "disabledSchema"
)

// iloArguments returns the args of one of a document's iLO settings, or nil.
func iloArguments(doc jsondoc.Object, settingType string) jsondoc.Object {
	for _, setting := range doc.Object(iloSection).Objects("mpSettings") {
		if setting.String("settingType") == settingType {
			return setting.Object("args")
		}
	}
	return nil
}

// completeILO gives the settings the form in which HPE's clients send them.
func completeILO(doc, base jsondoc.Object, declared iloSettings) {
	directory, oldDirectory := iloArguments(doc, "Directory"), iloArguments(base, "Directory")
	if keytab := directory.String("kerberosKeytab"); keytab != "" && keytab != oldDirectory.String("kerberosKeytab") {
		directory["kerberosKeytab"] = armoured(keytab)
	}
	// A password is in every document, so it does not count as a change.
	if withoutILOSecrets(doc.Object(iloSection)).Equal(withoutILOSecrets(base.Object(iloSection))) {
		return
	}
	if directory != nil {
		completeDirectory(directory, oldDirectory, declared.Directory.Get())
	}
	switch administrator := iloArguments(doc, "AdministratorAccount"); {
	case administrator.Bool("deleteAdministratorAccount"):
		delete(administrator, "password")
	case administrator != nil:
		administrator["deleteAdministratorAccount"] = false
	}
}

// completeDirectory takes out what the appliance refuses with the schema that is now chosen.
func completeDirectory(args, base jsondoc.Object, declared directory) {
	chosen := args.String("directoryAuthentication")
	changed := chosen != base.String("directoryAuthentication")
	if changed && chosen == defaultSchema {
		dropUndeclared(args, leftovers{"iloObjectDistinguishedName": declared.ILOObjectDN, "password": declared.Password})
	}
	switch {
	case chosen == disabledSchema:
		drop(args, "directoryGenericLDAP", "directoryServerAddress", "directoryServerPort", "directoryServerCertificate",
			"directoryUserContext", "iloObjectDistinguishedName", "password")
	case changed:
		addLists(args, "directoryUserContext")
	}
	if args.Bool("kerberosAuthentication") {
		return
	}
	if base.Bool("kerberosAuthentication") || chosen == disabledSchema {
		drop(args, "kerberosRealm", "kerberosKDCServerAddress", "kerberosKDCServerPort", "kerberosKeytab")
	}
	if chosen == disabledSchema {
		dropUndeclared(args, leftovers{"kerberosAuthentication": declared.Kerberos})
	}
}

// armoured puts the lines that an iLO expects around a keytab that is plain Base64.
func armoured(keytab string) string {
	if strings.Contains(keytab, "BEGIN KEYTAB") {
		return keytab
	}
	return "-----BEGIN KEYTAB-----\n" + strings.TrimSpace(keytab) + "\n-----END KEYTAB-----"
}
