package profile

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
)

// An appliance may hide the iLO's passwords and yet want them all back whenever
// the section changes. Those that the configuration does not declare, such as a
// template's, the provider cannot know.

const iloSection = "managementProcessor"

// passwordHolders returns the parts of an iLO section that can have a password,
// by the block that declares each.
func passwordHolders(section jsondoc.Object) map[string]jsondoc.Object {
	blocks := map[string]string{
		"AdministratorAccount": "administrator_account", "Directory": "directory", "KeyManager": "key_manager",
	}
	holders := map[string]jsondoc.Object{}
	for _, setting := range section.Objects("mpSettings") {
		args := setting.Object("args")
		if block := blocks[setting.String("settingType")]; block != "" && args != nil {
			holders[block] = args
		}
		for _, account := range args.Objects("localAccounts") {
			holders[fmt.Sprintf("local_accounts with user_name = %q", account.String("userName"))] = account
		}
	}
	return holders
}

// unknownPasswords lists the blocks whose password a document needs and lacks.
func unknownPasswords(doc jsondoc.Object) (blocks []string) {
	for block, holder := range passwordHolders(doc.Object(iloSection)) {
		needless := holder.Bool("deleteAdministratorAccount") ||
			block == "directory" && holder.String("directoryAuthentication") != extendedSchema
		if holder.String("password") == "" && !needless {
			blocks = append(blocks, block)
		}
	}
	slices.Sort(blocks)
	return blocks
}

func withoutILOSecrets(section jsondoc.Object) jsondoc.Object {
	section = section.Clone()
	for _, holder := range passwordHolders(section) {
		delete(holder, "password")
		delete(holder, "kerberosKeytab")
	}
	return section
}

func iloSecrets(s *settings) []string {
	ilo := s.ILO.Get().Settings.Get()
	secrets := []string{
		ilo.Administrator.Get().Password.ValueString(), ilo.KeyManager.Get().Password.ValueString(),
		ilo.Directory.Get().Password.ValueString(), ilo.Directory.Get().Keytab.ValueString(),
	}
	for _, account := range ilo.Accounts.Items {
		secrets = append(secrets, account.UserName.ValueString(), account.Password.ValueString())
	}
	return secrets
}

// keepingPasswords is for an update that cannot give every password. If the iLO's
// section has not changed, it goes back exactly as it was read.
func keepingPasswords(before jsondoc.Object, req lifecycle.Request, sameSecrets bool) lifecycle.Request {
	read := before.Object(iloSection)
	unchanged := sameSecrets && withoutILOSecrets(read).Equal(withoutILOSecrets(req.Doc.Object(iloSection)))
	if unchanged && len(unknownPasswords(req.Doc)) > 0 {
		req.Doc = maps.Clone(req.Doc)
		req.Doc[iloSection] = read.Clone()
	}
	return req
}

func askForPasswords(err error, blocks []string) error {
	if len(blocks) == 0 || !errors.Is(err, client.ErrNeedsSecret) {
		return err
	}
	return &lifecycle.ArgumentError{Argument: "management_processor", Err: fmt.Errorf(
		"%w\n\nOneView does not show the iLO passwords that it holds, and the configuration does not give these:\n\n%s\n\n"+
			"Declare each in mp_settings with its password, which for an inherited one is the template's, and apply again",
		err, lifecycle.Bullets(blocks))}
}

// iloSecret names a password or a keytab: its block, as in passwordHolders, and its JSON key.
type iloSecret struct{ block, key string }

func iloSecretsIn(doc jsondoc.Object) map[iloSecret]string {
	secrets := map[iloSecret]string{}
	for block, holder := range passwordHolders(doc.Object(iloSection)) {
		for _, key := range []string{"password", "kerberosKeytab"} {
			if holder.String(key) != "" {
				secrets[iloSecret{block, key}] = holder.String(key)
			}
		}
	}
	return secrets
}

// withILOSecrets returns a document that shows the secrets which the appliance hides.
func withILOSecrets(doc jsondoc.Object, secrets map[iloSecret]string) jsondoc.Object {
	doc = doc.Clone()
	holders := passwordHolders(doc.Object(iloSection))
	for secret, value := range secrets {
		if holders[secret.block] != nil {
			holders[secret.block][secret.key] = value
		}
	}
	return doc
}

// newILOSecrets lists the secrets that an update of a template sets or changes.
func newILOSecrets(prior, plan *settings) (changed []iloSecret, _ error) {
	was, err := forTemplate.document(prior)
	if err != nil {
		return nil, err
	}
	is, err := forTemplate.document(plan)
	old := iloSecretsIn(was)
	for secret, value := range iloSecretsIn(is) {
		if old[secret] != value {
			changed = append(changed, secret)
		}
	}
	return changed, err
}

const passwordAdvice = "To give it to such a profile, declare it in the profile's management_processor. Or make the profile " +
	"follow the template's revision, and then change the template's password again, or only its password_wo_version."

// warnOfNewPasswords says which profiles a template's new iLO password may miss.
func warnOfNewPasswords(ctx context.Context, in templateInput) {
	users, err := inuse.Profiles(ctx, in.Client, func(p oneview.Profile) bool { return p.TemplateURI == in.URI })
	if err == nil && len(users) == 0 {
		return
	}
	list := describeProfiles(users)
	if err != nil {
		list = "Its profiles are not known, because of an error in " + err.Error()
	}
	in.Warn("its new iLO password reaches only the profiles that this apply updates from it", list+
		"\n\nThose with follow_template and template_revision get it, and the plan says so for each. "+
		"The others keep the old password, and no later plan shows that, since OneView shows none.\n\n"+passwordAdvice)
}
