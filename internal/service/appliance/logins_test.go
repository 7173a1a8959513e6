package appliance_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const (
	corp = `
		name     = "corp"
		protocol = "AD"
		base_dn  = "DC=example,DC=com"
		username = "oneview"
		password = "bind-secret"
		server { host = "dc1.example.com" }
`
	lockedOut = "could lock this run and later ones out"
)

func group(name, role string) string {
	return fmt.Sprintf("directory = \"CORP \"\ndn = \"CN=%s,DC=example,DC=com\"\npermissions = [{ role_name = %q, scope_uri = null }]", name, role)
}

// site is an appliance with a directory, whose group "admins" has full access.
type site struct {
	*acctest.Env
	root, directory, admins, settings *acctest.Resource
}

func newSite(t *testing.T) site {
	env := acctest.New(t)
	s := site{
		env, env.Resource("oneview_certificate_authority"), env.Resource("oneview_directory"),
		env.Resource("oneview_directory_group"), env.Resource("oneview_login_settings"),
	}
	s.root.Converge(authority(env, "root"))
	s.directory.Converge(corp)
	s.admins.Converge(group("admins", "infrastructure administrator"))
	return s
}

func authority(env *acctest.Env, alias string) string {
	return fmt.Sprintf("alias_name = %q\ncertificate_pem = %q", alias, env.NewAuthority(alias).PEM)
}

func TestProviderKeepsItsOwnDirectory(t *testing.T) {
	t.Parallel()
	for name, domain := range map[string]string{"named": "Corp", "by default": ""} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			s.LogInAs(simulator.Username, "local")
			s.settings.Converge(`default_directory = "corp"`)
			s.LogInAs("admins", domain)
			writes := s.Writes()
			for _, plan := range []*acctest.Plan{
				s.directory.PlanDestroy(), s.directory.PlanReplace(corp),
				s.directory.Plan(strings.Replace(corp, `"corp"`, `"other"`, 1)),
				s.directory.Plan(strings.Replace(corp, "DC=com", "DC=org", 1)),
				s.admins.PlanDestroy(), s.admins.Plan(group("admins", "Read only")),
				s.admins.Plan(group("others", "Infrastructure administrator")),
				s.root.PlanDestroy(), s.root.Plan(authority(s.Env, "root")),
			} {
				s.ExpectError(plan.Diagnostics, lockedOut, `ov_domain = "LOCAL"`)
			}
			acctest.ExpectWrites(t, writes())

			// What cannot lock it out goes through.
			s.directory.Converge(corp + `server { host = "dc2.example.com" }`)
			readers, spare := s.Resource("oneview_directory_group"), s.Resource("oneview_certificate_authority")
			readers.Converge(group("readers", "Read only"))
			spare.Converge(authority(s.Env, "spare"))
			s.ExpectSuccess(append(readers.Destroy(), spare.Destroy()...))

			s.LogInAs(simulator.Username, "LOCAL")
			s.ExpectSuccess(s.root.Destroy())
			s.LogInAs("admins", domain)
			s.ExpectError(s.directory.Refresh(), "AUTHN_AUTH_DIR_FAIL")
		})
	}
}

func TestProviderKeepsTheCertificateOfItsOwnDirectory(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	directory, pinned := env.Resource("oneview_directory"), env.Resource("oneview_server_certificate")
	env.ExpectError(directory.Apply(corp), "dc1.example.com is not trusted")
	pinned.Converge(acctest.Block("certificate_details", `alias_name = "dc1"`, fmt.Sprintf("base64_data = %q", simulator.CertificateOf("dc1.example.com", 0))))
	directory.Converge(corp)
	env.Resource("oneview_directory_group").Converge(group("admins", "Infrastructure administrator"))
	env.LogInAs("admins", "corp")
	env.ExpectError(pinned.PlanDestroy().Diagnostics, lockedOut)
}

func TestLoginSettingsKeepTheProvidersWayIn(t *testing.T) {
	t.Parallel()
	const directoryOnly = "default_directory = \"corp\"\nallow_local_login = false\nemergency_login = true"
	s := newSite(t)
	s.ExpectError(s.settings.Plan(`default_directory = "corp"`).Diagnostics, "ov_domain is not set", `Set ov_domain = "LOCAL"`)
	s.LogInAs(simulator.Username, "local")
	s.ExpectError(s.settings.Plan(directoryOnly).Diagnostics, "disabling local logins", lockedOut)
	s.ExpectError(s.settings.Apply(`default_directory = "cort"`), `No directory is named "cort"`, `"corp"`)

	s.LogInAs("admins", "corp")
	s.ExpectError(s.settings.Plan("allow_local_login = false").Diagnostics, "must name a directory")
	s.settings.Converge(directoryOnly)
	s.Expect(s.settings.State(), want{"emergency_login_type": "APPLIANCE_CONSOLE_ONLY"})
	s.LogInAs(simulator.Username, "local")
	s.ExpectError(s.settings.Refresh(), "AUTHN_AUTH_FAIL")

	s.LogInAs("admins", "corp")
	s.settings.Converge("default_directory = \"local\"\nallow_local_login = true")
	s.Expect(s.Get(simulator.LoginSettingsPath), want{"defaultLoginDomain.loginDomain": "0", "emergencyLocalLoginEnabled": "false"})
}

func TestLockOutIsCheckedAgainInTheApply(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	plan := s.directory.PlanDestroy()
	s.ExpectSuccess(plan.Diagnostics)
	s.LogInAs("admins", "corp")
	s.ExpectError(plan.Apply(), lockedOut)
	s.ExpectNames(simulator.DirectoriesPath, "corp")
}

func TestDirectoryWithoutServiceAccount(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	unbound := corp + `binding_type = "user_account"`
	if warnings := s.directory.Converge(unbound).Warnings(); warnings != "" || s.Sim.SecretAt(s.directory.URI()) != "" {
		t.Errorf("the appliance has kept the password, or there are warnings:\n%s", warnings)
	}
	s.directory.Converge(unbound + "\nserver { host = \"dc2.example.com\" }")
	s.ExpectError(s.admins.Apply(group("admins", "Read only")), "has no service account", "username and password")
	s.admins.Converge(group("admins", "Read only") + "\nusername = \"ann\"\npassword = \"her-secret\"")
	s.Expect(s.LastBody(http.MethodPut, simulator.DirectoryGroupsPath), want{"credentials.userName": "ann", "group2PermissionPerGroup.password": "absent"})
}

func TestSameGroupInTwoDirectories(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Resource("oneview_directory").Converge(strings.Replace(corp, `"corp"`, `"lab"`, 1))
	second := s.Resource("oneview_directory_group")
	second.Converge(strings.Replace(group("admins", "Read only"), "CORP", "lab", 1))
	s.admins.ExpectNoChanges(group("admins", "infrastructure administrator"))
	s.ExpectError(s.Resource("oneview_directory_group").Import("CN=admins,DC=example,DC=com"), "fits more than one", second.URI())
}
