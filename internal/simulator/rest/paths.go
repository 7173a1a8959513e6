// Package rest has the paths of the API, so that any family can name another's collection.
package rest

// AlertsPath is the collection of alerts.
const AlertsPath = "/rest/alerts"

// The appliance's own settings, of which there is one each.
const (
	SSHAccessPath     = "/rest/appliance/ssh-access"
	TimeAndLocalePath = "/rest/appliance/configuration/time-locale"
)

// Who may log in, beside the local users.
const (
	DirectoriesPath     = "/rest/logindomains"
	DirectoryGroupsPath = "/rest/logindomains/grouptorolemapping"
	LoginSettingsPath   = "/rest/logindomains/global-settings"
)

// The authorities that the appliance trusts, and the certificate of its own web server.
const (
	AuthoritiesPath        = "/rest/certificates/ca"
	OwnCertificatePath     = "/rest/certificates/https"
	CertificateRequestPath = "/rest/certificates/https/certificaterequest"
)

// What the appliance needs for its own operation.
const (
	BackupsPath          = "/rest/backups"
	BackupSchedulePath   = "/rest/backups/config"
	LicensesPath         = "/rest/licenses"
	EmailPath            = "/rest/appliance/notifications/email-config"
	ProxyPath            = "/rest/appliance/proxy-config"
	RemoteSyslogPath     = "/rest/remote-syslog"
	AuditForwardingPath  = "/rest/audit-logs/settings"
	ApplianceNetworkPath = "/rest/appliance/network-interfaces"
)

// ServerCertificatesPath is the trust store, whose members are at their aliases.
const ServerCertificatesPath = "/rest/certificates/servers"

// The collections of a frame's fabric.
const (
	InterconnectGroupsPath   = "/rest/logical-interconnect-groups"
	InterconnectTypesPath    = "/rest/interconnect-types"
	InterconnectsPath        = "/rest/interconnects"
	LogicalEnclosuresPath    = "/rest/logical-enclosures"
	LogicalInterconnectsPath = "/rest/logical-interconnects"
	LinkTopologiesPath       = "/rest/interconnect-link-topologies"
	UplinkSetsPath           = "/rest/uplink-sets"
)

// FirmwareUploadPath takes service packs and hotfixes, and SignatureUploadPath
// the signatures of hotfixes. What they make is under FirmwarePath.
const (
	FirmwareUploadPath  = "/rest/firmware-bundles"
	SignatureUploadPath = FirmwareUploadPath + "/addCompsig"
)

// The collections of clusters. A cluster and a host stand for what the
// hypervisor manager has, and can outlive their profiles.
const (
	ClusterProfilesPath = "/rest/hypervisor-cluster-profiles"
	ClustersPath        = "/rest/hypervisor-clusters"
	HypervisorHostsPath = "/rest/hypervisor-hosts"
)

// HypervisorManagersPath is the collection of hypervisor managers.
const HypervisorManagersPath = "/rest/hypervisor-managers"

// The collections of the IPv4 address pools.
const (
	SubnetsPath = "/rest/id-pools/ipv4/subnets"
	RangesPath  = "/rest/id-pools/ipv4/ranges"
)

// LabelsPath lists the labels that have been used.
const LabelsPath = "/rest/labels"

// RackManagersPath is the collection of rack managers.
const RackManagersPath = "/rest/rack-managers"

// RepositoriesPath is the collection of firmware repositories.
const RepositoriesPath = "/rest/repositories"

// The SAN collections, beside those of systems, pools, volumes and their templates.
const (
	ManagedSANsPath       = "/rest/fc-sans/managed-sans"
	SANManagersPath       = "/rest/fc-sans/device-managers"
	SANProvidersPath      = "/rest/fc-sans/providers"
	VolumeAttachmentsPath = "/rest/storage-volume-attachments"
)

// LabelAssignmentsPath, followed by the URI of a resource, lists its labels.
const LabelAssignmentsPath = "/rest/labels/resources"

// The collections of the appliance's own SNMP settings.
const (
	SNMPv1DestinationsPath = "/rest/appliance/trap-destinations"
	SNMPv3DestinationsPath = "/rest/appliance/snmpv3-trap-forwarding/destinations"
	SNMPv3UsersPath        = "/rest/appliance/snmpv3-trap-forwarding/users"
)

// The collections of profiles, and of what they use.
const (
	ConnectionTemplatesPath          = "/rest/connection-templates"
	DriveEnclosuresPath              = "/rest/drive-enclosures"
	EnclosureGroupsPath              = "/rest/enclosure-groups"
	EnclosuresPath                   = "/rest/enclosures"
	EthernetNetworksPath             = "/rest/ethernet-networks"
	FCNetworksPath                   = "/rest/fc-networks"
	FCoENetworksPath                 = "/rest/fcoe-networks"
	FirmwarePath                     = "/rest/firmware-drivers"
	HardwarePath                     = "/rest/server-hardware"
	HardwareTypesPath                = "/rest/server-hardware-types"
	JBODAttachmentsPath              = "/rest/sas-logical-jbod-attachments"
	JBODsPath                        = "/rest/sas-logical-jbods"
	NetworkSetsPath                  = "/rest/network-sets"
	ProfilesPath                     = "/rest/server-profiles"
	SASInterconnectTypesPath         = "/rest/sas-interconnect-types"
	SASInterconnectsPath             = "/rest/sas-interconnects"
	SASLogicalInterconnectGroupsPath = "/rest/sas-logical-interconnect-groups"
	SASLogicalInterconnectsPath      = "/rest/sas-logical-interconnects"
	ScopesPath                       = "/rest/scopes"
	StoragePoolsPath                 = "/rest/storage-pools"
	StorageSystemsPath               = "/rest/storage-systems"
	TasksPath                        = "/rest/tasks"
	TemplatesPath                    = "/rest/server-profile-templates"
	VolumeTemplatesPath              = "/rest/storage-volume-templates"
	VolumesPath                      = "/rest/storage-volumes"
)

// The collections of top-of-rack switches.
const (
	SwitchGroupsPath = "/rest/logical-switch-groups"
	SwitchTypesPath  = "/rest/switch-types"
)

// UsersPath is the collection of local users.
const UsersPath = "/rest/users"

// Paths that are no collection of their own. In a nested one, "*" stands for an id.
const (
	FirmwareCompliancePath = HardwarePath + "/firmware-compliance"
	PortsPath              = InterconnectsPath + "/*/ports"
	SnapshotsPath          = VolumesPath + "/*/snapshots"
)
