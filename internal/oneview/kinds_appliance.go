package oneview

import (
	"context"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

// The appliance itself.
var (
	Scopes     = client.Kind{Noun: "scope", Collection: "/rest/scopes", Type: always("ScopeV3")}
	LocalUsers = client.Kind{
		Noun: "user", Collection: "/rest/users", Type: always("UserAndPermissions"), NameKey: "userName",
	}
	// Tasks are history, and far too many to search by name.
	Tasks     = client.Kind{Noun: "task", Collection: "/rest/tasks", Addressed: true}
	LabelSets = client.Kind{
		Noun: "set of labels", Collection: "/rest/labels/resources", NameKey: "resourceUri", Addressed: true, PerObject: true,
	}
	ServerCertificates = client.Kind{
		Noun: "server certificate", Collection: "/rest/certificates/servers", Type: always("CertificateInfoV2"),
		Addressed: true,
	}
)

// The appliance's settings answer to the ids that the legacy provider gave them.
var (
	SSHAccess     = client.Kind{Noun: "SSH setting", Collection: "/rest/appliance/ssh-access", Sole: true, Aliases: aliasesAt("type")}
	TimeAndLocale = client.Kind{
		Noun: "time and locale setting", Collection: "/rest/appliance/configuration/time-locale", Sole: true,
		Aliases: aliasesAt("locale"),
	}
)

// Logins through a directory.
var (
	// Directories lose, when they have no service account, the credential that only proved the connection.
	Directories = client.Kind{
		Noun: "directory", Collection: "/rest/logindomains", Type: always("LoginDomainConfigV600"), Unfiltered: true,
		ClearOrders: func(doc jsondoc.Object) {
			if doc.String("directoryBindingType") == "USER_ACCOUNT" {
				doc["credential"] = jsondoc.Object{}
			}
		},
	}
	DirectoryGroups = client.Kind{
		Noun: "directory group", Collection: "/rest/logindomains/grouptorolemapping", NameKey: "egroup",
	}
	LoginSettings = client.Kind{Noun: "login setting", Collection: "/rest/logindomains/global-settings", Sole: true}
)

const authoritiesURI = "/rest/certificates/ca"

// Whom the appliance trusts, and how it proves itself.
var (
	// Authorities are at their aliases.
	Authorities = client.Kind{
		Noun: "certificate authority", Collection: authoritiesURI, Addressed: true,
		Gather: func(ctx context.Context, c *client.Client) ([]jsondoc.Object, error) {
			return c.ListAll(ctx, authoritiesURI, nil)
		},
	}
	OwnCertificate = client.Kind{Noun: "appliance certificate", Collection: "/rest/certificates/https", Sole: true}
)

// What the appliance needs for its own operation.
var (
	Licenses = client.Kind{
		Noun: "license", Collection: "/rest/licenses", Type: always("LicenseV500"), NameKey: "product", Aliases: idAsAlias,
	}
	Backups        = client.Kind{Noun: "backup", Collection: "/rest/backups"}
	BackupSchedule = client.Kind{Noun: "backup schedule", Collection: "/rest/backups/config", Sole: true}
	EmailSettings  = client.Kind{
		Noun: "email setting", Collection: "/rest/appliance/notifications/email-config", Sole: true,
	}
	Proxy            = client.Kind{Noun: "proxy setting", Collection: "/rest/appliance/proxy-config", Sole: true}
	RemoteSyslog     = client.Kind{Noun: "syslog setting", Collection: "/rest/remote-syslog", Sole: true}
	AuditForwarding  = client.Kind{Noun: "audit log setting", Collection: "/rest/audit-logs/settings", Sole: true}
	ApplianceNetwork = client.Kind{Noun: "appliance network", Collection: "/rest/appliance/network-interfaces", Sole: true}
)

// SNMP traps.
var (
	SNMPv1Destinations = client.Kind{
		Noun: "SNMPv1 trap destination", Collection: "/rest/appliance/trap-destinations",
		NameKey: "destination", Aliases: idAsAlias,
	}
	SNMPv3Destinations = client.Kind{
		Noun: "SNMPv3 trap destination", Collection: "/rest/appliance/snmpv3-trap-forwarding/destinations",
		Type: always("Destination"), NameKey: "destinationAddress", Aliases: idAsAlias,
	}
	SNMPv3Users = client.Kind{
		Noun: "SNMPv3 user", Collection: "/rest/appliance/snmpv3-trap-forwarding/users",
		Type: always("Users"), NameKey: "userName", Aliases: idAsAlias,
	}
)

// Firmware.
var (
	// FirmwareBundles are service packs, custom ones and hotfixes alike. Releases of one share its name.
	FirmwareBundles = client.Kind{
		Noun: "firmware bundle", Collection: "/rest/firmware-drivers", Unfiltered: true,
		Aliases: func(doc jsondoc.Object) []string { return append(idAsAlias(doc), doc.String("isoFileName")) },
	}
	Repositories = client.Kind{Noun: "repository", Collection: "/rest/repositories", Unfiltered: true}
)

// Hypervisors.
var (
	HypervisorManagers = client.Kind{
		Noun: "hypervisor manager", Collection: "/rest/hypervisor-managers", Type: always("HypervisorManagerV2"),
		Aliases: aliasesAt("displayName"),
	}
	ClusterProfiles = client.Kind{
		Noun: "hypervisor cluster profile", Collection: "/rest/hypervisor-cluster-profiles",
		Type: always("HypervisorClusterProfileV3"), ClearOrders: func(doc jsondoc.Object) { delete(doc, "addHostRequests") },
	}
)

func idAsAlias(doc jsondoc.Object) []string { return []string{client.LastPart(doc)} }
