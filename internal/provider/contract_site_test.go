package provider_test

import (
	"fmt"
	"path"
	"time"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const (
	subjectGroup = "CN=subject,OU=Groups,DC=example,DC=com"
	// slowCreate is all that can change in a resource whose object cannot.
	slowCreate = "\ntimeouts {\ncreate = \"30m\"\n}"
)

func both(first, second string) func(*acctest.Env) (string, string) {
	return func(*acctest.Env) (string, string) { return first, second }
}

func firstElement(doc simulator.Document, key string) simulator.Document {
	elements, _ := doc[key].([]any)
	first, _ := elements[0].(simulator.Document)
	return first
}

// setting completes the contract of a document of which the appliance has one.
func setting(uri string, c contract) contract {
	c.collection, c.adopts, c.name = uri, true, path.Base(uri)
	return c
}

func init() {
	addLoginContracts()
	addTrustContracts()
	addOperationContracts()
}

func addWithoutSDK(typeName string, c contract) { contracts[typeName], sdkTypes[typeName] = c, nil }

func addLoginContracts() {
	addWithoutSDK("oneview_directory", contract{
		collection: simulator.DirectoriesPath, unimported: []string{"password"},
		configs: func(env *acctest.Env) (string, string) {
			env.NewAuthority("Example Root").AddToAppliance()
			first := "name = \"subject\"\nbase_dn = \"DC=example,DC=com\"\nusername = \"oneview\"\npassword = \"bind-secret\"\n" +
				acctest.Block("server", `host = "dc1.example.com"`)
			return first + `protocol = "AD"`, first + acctest.Block("server", `host = "dc2.example.com"`, "port = 3269") + `
				protocol              = "LDAP"
				binding_type          = "SERVICE_ACCOUNT"
				user_naming_attribute = "CN"
				organizational_units  = ["OU=Groups"]`
		},
		first: acctest.Want{"authProtocol": "AD", "credential.userName": "oneview", "directoryServers.0.directoryServerSSLPortNumber": "636"},
		second: acctest.Want{
			"authProtocol": "LDAP", "orgUnits": "[OU=Groups]", "userNamingAttribute": "CN",
			"directoryServers.#": "2",
		},
		drift: func(doc simulator.Document) { doc["baseDN"] = "DC=elsewhere" },
	})
	addWithoutSDK("oneview_directory_group", contract{
		collection: simulator.DirectoryGroupsPath, name: subjectGroup, unimported: []string{"username", "password"},
		configs: func(env *acctest.Env) (string, string) {
			env.NewAuthority("Example Root").AddToAppliance()
			env.Create(simulator.DirectoriesPath, `{"name": "corp", "authProtocol": "AD", "baseDN": "DC=example,DC=com", "authnType": "CREDENTIAL",
				"directoryBindingType": "USER_ACCOUNT", "userNamingAttribute": "UID", "credential": {"userName": "ann", "password": "bind-secret"},
				"directoryServers": [{"type": "LoginDomainDirectoryServerInfoDto", "directoryServerIpAddress": "dc1", "directoryServerSSLPortNumber": "636"}]}`)
			group := fmt.Sprintf("directory = \"corp\"\ndn = %q\nusername = \"ann\"\npassword = \"bind-secret\"\n", subjectGroup)
			return group + `permissions = [{ role_name = "Network administrator", scope_uri = null }]`, group + fmt.Sprintf(
				`permissions = [{ role_name = "Read only", scope_uri = null }, { role_name = "Server administrator", scope_uri = %q }]`, env.Scope("team"))
		},
		first:  acctest.Want{"loginDomain": "corp", "permissions.#": "1", "permissions.0.roleName": "Network administrator"},
		second: acctest.Want{"permissions.#": "2", "permissions.scopeUri=null.roleName": "Read only"},
		drift: func(doc simulator.Document) {
			doc["permissions"] = []any{simulator.Document{"roleName": "Infrastructure administrator", "scopeUri": nil}}
		},
	})
	addWithoutSDK("oneview_login_settings", setting(simulator.LoginSettingsPath, contract{
		configs: both(`message = "Welcome"`, `
			message                   = "Authorized use only"
			require_acknowledgment    = true
			enforce_complex_passwords = true
			allow_local_login         = true
			default_directory         = "LOCAL"`),
		first:  acctest.Want{"loginMessage.message": "Welcome", "loginMessage.acknowledgment": "false"},
		second: acctest.Want{"loginMessage.acknowledgment": "true", "enforceComplexPasswordEnabled": "true", "allowLocalLogin": "true"},
		drift:  func(doc simulator.Document) { doc["enforceComplexPasswordEnabled"] = false },
	}))
}

func addTrustContracts() {
	addWithoutSDK("oneview_certificate_authority", contract{
		collection: simulator.AuthoritiesPath, name: subject, unimported: []string{"timeouts"},
		configs: func(env *acctest.Env) (string, string) {
			first := fmt.Sprintf("alias_name = \"subject\"\ncertificate_pem = %q", env.NewAuthority("Example Root").PEM)
			return first, first + slowCreate
		},
		first:  acctest.Want{"certificateDetails.commonName": "Example Root"},
		second: acctest.Want{"certificateDetails.aliasName": subject},
	})
	const request = "common_name = \"oneview.example.com\"\norganization = \"Example\"\nlocality = \"Leeds\"\nprovince = \"Yorkshire\"\ncountry = \"GB\"\n"
	untouched := acctest.Want{"commonName": "OneView simulator"}
	addWithoutSDK("oneview_appliance_certificate_request", setting(simulator.OwnCertificatePath, contract{
		configs: both(request, request+"alternative_names = [\"127.0.0.1\"]\norganizational_unit = \"IT\"\ncnsa = true"),
		first:   untouched, second: untouched,
		unimported: []string{"common_name", "alternative_names", "organization", "locality", "province", "country", "cnsa", "request_pem"},
	}))
	addWithoutSDK("oneview_appliance_certificate", setting(simulator.OwnCertificatePath, contract{
		configs: func(env *acctest.Env) (string, string) {
			request := env.CertificateRequest()
			signedBy := func(name string) string {
				authority := env.NewAuthority(name)
				authority.AddToProvider()
				return fmt.Sprintf("certificate_pem = %q", authority.Sign(request, 36*time.Hour))
			}
			return signedBy("First Root"), signedBy("Second Root")
		},
		first:  acctest.Want{"commonName": "oneview.example.com", "issuer": "First Root"},
		second: acctest.Want{"issuer": "Second Root"},
		drift:  func(doc simulator.Document) { doc["base64Data"] = simulator.CertificateOf("localhost", 0) },
	}))
}

func addOperationContracts() {
	const key = `license_key = "AAAA BBBB CCCC DDDD \"ORDER 1\"_EEEEE"`
	addWithoutSDK("oneview_license", contract{
		collection: simulator.LicensesPath, name: "HPE OneView Advanced", id: path.Base, unimported: []string{"license_key", "timeouts"},
		configs: both(key, key+slowCreate),
		first:   acctest.Want{"key": `AAAA BBBB CCCC DDDD "ORDER 1"_EEEEE`}, second: acctest.Want{"licenseType": "Permanent"},
	})
	const vault = "enabled = true\nserver = \"vault.example.com\"\nhost_key = \"ssh-rsa AAAA\"\nusername = \"backup\"\npassword = \"vault-secret\"\n"
	addWithoutSDK("oneview_backup_schedule", setting(simulator.BackupSchedulePath, contract{
		unimported: []string{"password"},
		configs: both(vault, vault+`
			protocol  = "SFTP"
			port      = 2222
			directory = "oneview"
			interval  = "WEEKLY"
			days      = ["MO", "TH"]
			time      = "02:30"`),
		first:  acctest.Want{"enabled": "true", "remoteServerName": "vault.example.com", "scheduleInterval": "NONE"},
		second: acctest.Want{"protocol": "SFTP", "port": "2222", "scheduleDays": "[MO TH]", "scheduleTime": "02:30"},
		drift:  func(doc simulator.Document) { doc["scheduleTime"] = "12:00" },
	}))
	const sender = "sender_address = \"oneview@example.com\"\nsmtp_server = \"mail.example.com\"\n"
	addWithoutSDK("oneview_email_settings", setting(simulator.EmailPath, contract{
		unimported: []string{"password"},
		configs: both(sender, sender+"smtp_port = 587\nsmtp_protocol = \"STARTTLS\"\nalerts_disabled = false\npassword = \"mail-secret\""+
			acctest.Block("alert_filter", `name = "critical"`, `query = "status:critical"`, `recipients = ["ops@example.com"]`)),
		first:  acctest.Want{"smtpServer": "mail.example.com", "smtpPort": "25", "alertEmailFilters.#": "0"},
		second: acctest.Want{"smtpPort": "587", "alertEmailDisabled": "false", "alertEmailFilters.0.userQueryFilter": "status:critical"},
		drift:  func(doc simulator.Document) { doc["smtpPort"] = 25 },
	}))
	const proxy = "server = \"proxy.example.com\"\n"
	addWithoutSDK("oneview_appliance_proxy", setting(simulator.ProxyPath, contract{
		unimported: []string{"password"},
		configs:    both(proxy+"port = 8080", proxy+"port = 3128\nprotocol = \"HTTPS\"\nusername = \"oneview\"\npassword = \"proxy-secret\""),
		first:      acctest.Want{"server": "proxy.example.com", "port": "8080", "communicationProtocol": "HTTP"},
		second:     acctest.Want{"port": "3128", "communicationProtocol": "HTTPS", "username": "oneview"},
		drift:      func(doc simulator.Document) { doc["port"] = 80 },
	}))
	const syslog = "enabled = true\ndestination = \"198.51.100.14\"\n"
	addWithoutSDK("oneview_remote_syslog", setting(simulator.RemoteSyslogPath, contract{
		configs: both(syslog, syslog+"port = 1514"),
		first:   acctest.Want{"enabled": "true", "remoteSyslogPort": "514"},
		second:  acctest.Want{"remoteSyslogDestination": "198.51.100.14", "remoteSyslogPort": "1514"},
		drift:   func(doc simulator.Document) { doc["enabled"] = false },
	}))
	audit := "enabled = true" + acctest.Block("destination", `host = "logs"`)
	addWithoutSDK("oneview_audit_log_forwarding", setting(simulator.AuditForwardingPath, contract{
		configs: both(audit, audit+acctest.Block("destination", `host = "siem"`, "port = 6514", `protocol = "TLS"`)),
		first:   acctest.Want{"forwardingEnabled": "true", "remoteDestinations.destination=logs.port": "514"},
		second:  acctest.Want{"remoteDestinations.#": "2", "remoteDestinations.destination=siem.protocol": "TLS"},
		drift:   func(doc simulator.Document) { doc["forwardingEnabled"] = false },
	}))
	addWithoutSDK("oneview_appliance_network", setting(simulator.ApplianceNetworkPath, contract{
		configs: both(`ipv4_name_servers = ["198.51.100.53"]`, `
			ipv4_name_servers = ["198.51.100.54", "198.51.100.53"]
			ipv6_name_servers = ["2001:db8::53"]
			search_domains    = ["example.com"]`),
		first: acctest.Want{"applianceNetworks.0.ipv4NameServers": "[198.51.100.53]"},
		second: acctest.Want{
			"applianceNetworks.#": "1", "applianceNetworks.0.ipv4NameServers": "[198.51.100.54 198.51.100.53]",
			"applianceNetworks.0.virtIpv4Addr": "198.18.0.10", "applianceNetworks.0.ipv4Gateway": "198.18.0.1",
		},
		drift: func(doc simulator.Document) {
			firstElement(doc, "applianceNetworks")["searchDomains"] = []any{"example.org"}
		},
	}))
}
