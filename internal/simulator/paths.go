package simulator

import (
	"terraform-provider-oneview/internal/simulator/rest"
)

// These are described in package rest.
const (
	AlertsPath                       = rest.AlertsPath
	SSHAccessPath                    = rest.SSHAccessPath
	TimeAndLocalePath                = rest.TimeAndLocalePath
	DirectoriesPath                  = rest.DirectoriesPath
	DirectoryGroupsPath              = rest.DirectoryGroupsPath
	LoginSettingsPath                = rest.LoginSettingsPath
	AuthoritiesPath                  = rest.AuthoritiesPath
	OwnCertificatePath               = rest.OwnCertificatePath
	CertificateRequestPath           = rest.CertificateRequestPath
	BackupsPath                      = rest.BackupsPath
	BackupSchedulePath               = rest.BackupSchedulePath
	LicensesPath                     = rest.LicensesPath
	EmailPath                        = rest.EmailPath
	ProxyPath                        = rest.ProxyPath
	RemoteSyslogPath                 = rest.RemoteSyslogPath
	AuditForwardingPath              = rest.AuditForwardingPath
	ApplianceNetworkPath             = rest.ApplianceNetworkPath
	ServerCertificatesPath           = rest.ServerCertificatesPath
	InterconnectGroupsPath           = rest.InterconnectGroupsPath
	InterconnectTypesPath            = rest.InterconnectTypesPath
	InterconnectsPath                = rest.InterconnectsPath
	LogicalEnclosuresPath            = rest.LogicalEnclosuresPath
	LogicalInterconnectsPath         = rest.LogicalInterconnectsPath
	UplinkSetsPath                   = rest.UplinkSetsPath
	FirmwareUploadPath               = rest.FirmwareUploadPath
	SignatureUploadPath              = rest.SignatureUploadPath
	ClusterProfilesPath              = rest.ClusterProfilesPath
	ClustersPath                     = rest.ClustersPath
	HypervisorHostsPath              = rest.HypervisorHostsPath
	HypervisorManagersPath           = rest.HypervisorManagersPath
	SubnetsPath                      = rest.SubnetsPath
	RangesPath                       = rest.RangesPath
	LabelsPath                       = rest.LabelsPath
	RackManagersPath                 = rest.RackManagersPath
	RepositoriesPath                 = rest.RepositoriesPath
	ManagedSANsPath                  = rest.ManagedSANsPath
	SANManagersPath                  = rest.SANManagersPath
	SANProvidersPath                 = rest.SANProvidersPath
	VolumeAttachmentsPath            = rest.VolumeAttachmentsPath
	LabelAssignmentsPath             = rest.LabelAssignmentsPath
	SNMPv1DestinationsPath           = rest.SNMPv1DestinationsPath
	SNMPv3DestinationsPath           = rest.SNMPv3DestinationsPath
	SNMPv3UsersPath                  = rest.SNMPv3UsersPath
	ConnectionTemplatesPath          = rest.ConnectionTemplatesPath
	DriveEnclosuresPath              = rest.DriveEnclosuresPath
	EnclosureGroupsPath              = rest.EnclosureGroupsPath
	EnclosuresPath                   = rest.EnclosuresPath
	EthernetNetworksPath             = rest.EthernetNetworksPath
	FCNetworksPath                   = rest.FCNetworksPath
	FCoENetworksPath                 = rest.FCoENetworksPath
	FirmwarePath                     = rest.FirmwarePath
	HardwarePath                     = rest.HardwarePath
	HardwareTypesPath                = rest.HardwareTypesPath
	JBODAttachmentsPath              = rest.JBODAttachmentsPath
	JBODsPath                        = rest.JBODsPath
	NetworkSetsPath                  = rest.NetworkSetsPath
	ProfilesPath                     = rest.ProfilesPath
	SASInterconnectTypesPath         = rest.SASInterconnectTypesPath
	SASInterconnectsPath             = rest.SASInterconnectsPath
	SASLogicalInterconnectGroupsPath = rest.SASLogicalInterconnectGroupsPath
	SASLogicalInterconnectsPath      = rest.SASLogicalInterconnectsPath
	ScopesPath                       = rest.ScopesPath
	StoragePoolsPath                 = rest.StoragePoolsPath
	StorageSystemsPath               = rest.StorageSystemsPath
	TasksPath                        = rest.TasksPath
	TemplatesPath                    = rest.TemplatesPath
	VolumeTemplatesPath              = rest.VolumeTemplatesPath
	VolumesPath                      = rest.VolumesPath
	SwitchGroupsPath                 = rest.SwitchGroupsPath
	SwitchTypesPath                  = rest.SwitchTypesPath
	UsersPath                        = rest.UsersPath
)

// These are described in package rest.
const (
	PortsPath     = rest.PortsPath
	SnapshotsPath = rest.SnapshotsPath
)
