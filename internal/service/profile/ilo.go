package profile

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/mapper"
)

type managementProcessor struct {
	ComplianceControl types.String `tfsdk:"compliance_control" ov:"complianceControl,assigned"`
	Manage            types.Bool   `tfsdk:"manage_mp"          ov:"manageMp,implied"`
	ReapplyState      types.String `tfsdk:"reapply_state"      ov:"reapplyState"`

	Settings mapper.Block[iloSettings] `tfsdk:"mp_settings" ov:"."`
}

// iloSettings are entries of one JSON array, which may hold others that we do not know.
type iloSettings struct {
	Administrator mapper.Block[administrator]      `tfsdk:"administrator_account" ov:"mpSettings[settingType=AdministratorAccount].args"`
	Accounts      mapper.Blocks[localAccount]      `tfsdk:"local_accounts"        ov:"mpSettings[settingType=LocalAccounts].args.localAccounts"`
	Directory     mapper.Block[directory]          `tfsdk:"directory"             ov:"mpSettings[settingType=Directory].args"`
	Groups        mapper.Blocks[directoryGroup]    `tfsdk:"directory_groups"      ov:"mpSettings[settingType=DirectoryGroups].args.directoryGroupAccounts"`
	HostName      mapper.Block[iloHostName]        `tfsdk:"ilo_host_name"         ov:"mpSettings[settingType=Hostname].args"`
	KeyManager    mapper.Block[keyManager]         `tfsdk:"key_manager"           ov:"mpSettings[settingType=KeyManager].args"`
	Dashboard     mapper.Blocks[securityParameter] `tfsdk:"security_dashboard"    ov:"mpSettings[settingType=SecurityDashboard].args.securityDashboardSettings"`
}

type administrator struct {
	Delete   types.Bool   `tfsdk:"delete_administrator_account" ov:"deleteAdministratorAccount"`
	Password types.String `tfsdk:"password"                     ov:"password,unless=delete_administrator_account"`
}

type privileges struct {
	UserConfig    types.Bool `tfsdk:"user_config_priv"             ov:"userConfigPriv"`
	RemoteConsole types.Bool `tfsdk:"remote_console_priv"          ov:"remoteConsolePriv"`
	VirtualMedia  types.Bool `tfsdk:"virtual_media_priv"           ov:"virtualMediaPriv"`
	PowerAndReset types.Bool `tfsdk:"virtual_power_and_reset_priv" ov:"virtualPowerAndResetPriv"`
	ILOConfig     types.Bool `tfsdk:"ilo_config_priv"              ov:"iLOConfigPriv"`
	Login         types.Bool `tfsdk:"login_priv"                   ov:"loginPriv"`
	HostBIOS      types.Bool `tfsdk:"host_bios_config_priv"        ov:"hostBIOSConfigPriv"`
	HostNIC       types.Bool `tfsdk:"host_nic_config_priv"         ov:"hostNICConfigPriv"`
	HostStorage   types.Bool `tfsdk:"host_storage_config_priv"     ov:"hostStorageConfigPriv"`
}

type localAccount struct {
	privileges
	UserName    types.String `tfsdk:"user_name"                ov:"userName,key"`
	DisplayName types.String `tfsdk:"display_name"             ov:"displayName"`
	Password    types.String `tfsdk:"password"                 ov:"password"`
}

type directoryGroup struct {
	privileges
	DN  types.String `tfsdk:"group_dn"  ov:"groupDN,key"`
	SID types.String `tfsdk:"group_sid" ov:"groupSID"`
}

type directory struct {
	Authentication types.String `tfsdk:"directory_authentication"     ov:"directoryAuthentication"`
	GenericLDAP    types.Bool   `tfsdk:"directory_generic_ldap"       ov:"directoryGenericLDAP,unless=directory_authentication:disabledSchema,follows=directory_authentication"`
	Address        types.String `tfsdk:"directory_server_address"     ov:"directoryServerAddress,unless=directory_authentication:disabledSchema,follows=directory_authentication"`
	Port           types.Int64  `tfsdk:"directory_server_port"        ov:"directoryServerPort,nonzero,unless=directory_authentication:disabledSchema,follows=directory_authentication"`
	Certificate    types.String `tfsdk:"directory_server_certificate" ov:"directoryServerCertificate,unless=directory_authentication:disabledSchema,follows=directory_authentication"`
	UserContexts   types.Set    `tfsdk:"directory_user_context"       ov:"directoryUserContext,unless=directory_authentication:disabledSchema,follows=directory_authentication"`
	ILOObjectDN    types.String `tfsdk:"ilo_distinguished_name"       ov:"iloObjectDistinguishedName,unless=directory_authentication:disabledSchema,follows=directory_authentication"`
	Password       types.String `tfsdk:"password"                     ov:"password,unless=directory_authentication:disabledSchema"`
	Kerberos       types.Bool   `tfsdk:"kerberos_authentication"      ov:"kerberosAuthentication,follows=directory_authentication"`
	KerberosRealm  types.String `tfsdk:"kerberos_realm"               ov:"kerberosRealm,unless=kerberos_authentication:false,follows=kerberos_authentication|directory_authentication"`
	KDCAddress     types.String `tfsdk:"kerberos_kdc_server_address"  ov:"kerberosKDCServerAddress,unless=kerberos_authentication:false,follows=kerberos_authentication|directory_authentication"`
	KDCPort        types.Int64  `tfsdk:"kerberos_kdc_server_port"     ov:"kerberosKDCServerPort,nonzero,unless=kerberos_authentication:false,follows=kerberos_authentication|directory_authentication"`
	Keytab         types.String `tfsdk:"kerberos_key_tab"             ov:"kerberosKeytab,unless=kerberos_authentication:false"`
}

type securityParameter struct {
	Name    types.String `tfsdk:"security_param"         ov:"securityParam,key"`
	Setting types.Bool   `tfsdk:"security_param_setting" ov:"securityParamSetting"`
}

type iloHostName struct {
	HostName types.String `tfsdk:"hostname" ov:"hostName"`
}

type keyManager struct {
	PrimaryAddress   types.String `tfsdk:"primary_server_address"   ov:"primaryServerAddress"`
	PrimaryPort      types.Int64  `tfsdk:"primary_server_port"      ov:"primaryServerPort,nonzero"`
	SecondaryAddress types.String `tfsdk:"secondary_server_address" ov:"secondaryServerAddress"`
	SecondaryPort    types.Int64  `tfsdk:"secondary_server_port"    ov:"secondaryServerPort,nonzero"`
	Redundant        types.Bool   `tfsdk:"redundancy_required"      ov:"redundancyRequired"`
	GroupName        types.String `tfsdk:"group_name"               ov:"groupName"`
	CertificateName  types.String `tfsdk:"certificate_name"         ov:"certificateName"`
	LoginName        types.String `tfsdk:"login_name"               ov:"loginName"`
	Password         types.String `tfsdk:"password"                 ov:"password"`
}

func (v variant) managementProcessorBlock() schema.Block {
	return attrs.Single("Settings of the server's iLO.", attrs.Join(attrs.Map{
		"manage_mp":          attrs.Bool("Whether OneView configures the iLO. Declaring a setting implies it."),
		"compliance_control": attrs.UnusedString("How profiles are compared with the section, which only a template can say."),
		"reapply_state":      attrs.UnusedString("Whether the section is being applied again, which only a profile reports."),
	}, v.compliance(), attrs.If(v.profile, attrs.Map{
		"reapply_state": attrs.IgnoredString("Whether the section is being applied again."),
	})), attrs.Blocks{
		"mp_settings": attrs.Single("The settings. One that is removed from here is no longer set by OneView.", nil, attrs.Blocks{
			"administrator_account": attrs.Single("The iLO's built-in Administrator account.", attrs.Map{
				"delete_administrator_account": attrs.Bool("Whether the account is deleted. Only a factory reset of the iLO fully undoes that."),
				"password":                     attrs.Secret("Password of the account."),
			}, nil),
			"ilo_host_name": attrs.Single("The iLO's host name. Applying it resets the iLO.", attrs.Map{
				"hostname": attrs.Trimmed("Host name, which may hold the token `{serverProfileName}`."),
			}, nil),
			"local_accounts":   localAccountsBlock(),
			"directory":        directoryBlock(),
			"directory_groups": directoryGroupsBlock(),
			"key_manager":      keyManagerBlock(),
			"security_dashboard": attrs.Set("A parameter of the iLO's security dashboard (Gen10 and later). It is known by `security_param`.", attrs.Map{
				"security_param":         attrs.Uncomputed(attrs.Trimmed("Name of the parameter, as OneView spells it. The parameters depend on the iLO's generation.")),
				"security_param_setting": attrs.Bool("The parameter's switch."),
			}, nil),
		}),
	})
}

func privilegeAttributes() attrs.Map {
	return attrs.Map{
		"user_config_priv":             attrs.Bool("May administer the iLO's accounts."),
		"remote_console_priv":          attrs.Bool("May use the remote console."),
		"virtual_media_priv":           attrs.Bool("May attach virtual media."),
		"virtual_power_and_reset_priv": attrs.Bool("May power and reset the server."),
		"ilo_config_priv":              attrs.Bool("May change the iLO's settings."),
		"login_priv":                   attrs.Bool("May log in (Gen10 and later)."),
		"host_bios_config_priv":        attrs.Bool("May change BIOS settings (Gen10 and later)."),
		"host_nic_config_priv":         attrs.Bool("May change network adapter settings (Gen10 and later)."),
		"host_storage_config_priv":     attrs.Bool("May change storage settings (Gen10 and later)."),
	}
}

func localAccountsBlock() schema.Block {
	return attrs.List("An iLO account. It is known by `user_name`. OneView deletes every account on the iLO that is not in its list, except Administrator and its own.",
		attrs.Join(privilegeAttributes(), attrs.Map{
			"user_name":    attrs.Trimmed("Name to log in with."),
			"display_name": attrs.String("Name to show."),
			"password":     attrs.Secret("Password of the account."),
		}), nil)
}

func directoryGroupsBlock() schema.Block {
	return attrs.Set("A directory group whose members may use the iLO. It is known by `group_dn`. OneView deletes every group on the iLO that is not in its list.",
		attrs.Join(privilegeAttributes(), attrs.Map{
			"group_dn":  attrs.Caseless("Distinguished name of the group."),
			"group_sid": attrs.Caseless("Security identifier of the group, for Kerberos."),
		}), nil)
}

func directoryBlock() schema.Block {
	return attrs.Single("Logging in to the iLO through LDAP or Kerberos.", attrs.Map{
		"directory_authentication": attrs.EnumWithAlias("Which LDAP schema is used. The appliance needs it, and it decides which other arguments are allowed.",
			"disabled", disabledSchema, defaultSchema, extendedSchema),
		"directory_generic_ldap":       attrs.Bool("Whether the server is OpenLDAP rather than Active Directory."),
		"directory_server_address":     attrs.Caseless("Host name or address of the directory server."),
		"directory_server_port":        attrs.Count("Its TLS port, usually 636."),
		"directory_server_certificate": attrs.PEM("Certificate of the authority that signed the server's."),
		"directory_user_context":       attrs.SetOf(attrs.Caseless("Contexts in which user names are looked up.")),
		"ilo_distinguished_name":       attrs.Caseless("Distinguished name of the iLO's own object, for the extended schema."),
		"password":                     attrs.Secret("Password of that object."),
		"kerberos_authentication":      attrs.Bool("Whether Kerberos is used."),
		"kerberos_realm":               attrs.Trimmed("Kerberos realm."),
		"kerberos_kdc_server_address":  attrs.Caseless("Host name or address of the key distribution centre."),
		"kerberos_kdc_server_port":     attrs.Count("Its port, usually 88."),
		"kerberos_key_tab":             attrs.Secret("Keytab, in Base64, with or without its `BEGIN KEYTAB` and `END KEYTAB` lines."),
	}, nil)
}

func keyManagerBlock() schema.Block {
	return attrs.Single("The key manager that holds the server's encryption keys.", attrs.Map{
		"primary_server_address":   attrs.Caseless("Host name or address of the first key server."),
		"primary_server_port":      attrs.Count("Its port, usually 9000."),
		"secondary_server_address": attrs.Caseless("Host name or address of the second key server."),
		"secondary_server_port":    attrs.Count("Port of the second key server."),
		"redundancy_required":      attrs.Bool("Whether a key must reach both servers."),
		"group_name":               attrs.Trimmed("Group that the iLO's account is put in."),
		"certificate_name":         attrs.Trimmed("Name of the key manager's local certificate authority."),
		"login_name":               attrs.Trimmed("Name of an administrator of the key manager."),
		"password":                 attrs.Secret("That administrator's password."),
	}, nil)
}
