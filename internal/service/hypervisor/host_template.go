package hypervisor

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/mapper"
)

type hostTemplate struct {
	TemplateURI types.String `tfsdk:"server_profile_template_uri" ov:"serverProfileTemplateUri"`
	HostPrefix  types.String `tfsdk:"host_prefix"                 ov:"hostprefix"`
	Deployment  types.String `tfsdk:"deployment_manager_type"     ov:"deploymentManagerType"`
	SyncNames   types.Bool   `tfsdk:"data_store_name_sync"        ov:"dataStoreNameSync"`

	HostPolicy   mapper.Block[hostPolicy]     `tfsdk:"host_config_policy"           ov:"hostConfigPolicy"`
	SwitchPolicy mapper.Block[switchPolicy]   `tfsdk:"virtual_switch_config_policy" ov:"virtualSwitchConfigPolicy"`
	Switches     mapper.Blocks[virtualSwitch] `tfsdk:"virtual_switches"             ov:"virtualSwitches"`
}

type hostPolicy struct {
	LeaveInMaintenance types.Bool `tfsdk:"leave_host_in_maintenance"   ov:"leaveHostInMaintenance"`
	PrefixAsHostname   types.Bool `tfsdk:"use_host_prefix_as_hostname" ov:"useHostPrefixAsHostname"`
	RegisterByHostname types.Bool `tfsdk:"use_hostname_to_register"    ov:"useHostnameToRegister"`
}

type switchPolicy struct {
	Manage     types.Bool `tfsdk:"manage_virtual_switches" ov:"manageVirtualSwitches,default=true"`
	Custom     types.Bool `tfsdk:"custom_virtual_switches" ov:"customVirtualSwitches"`
	PortGroups types.Bool `tfsdk:"configure_port_groups"   ov:"configurePortGroups,default=true"`
	// The legacy data source's spelling.
	PortGroup types.Bool `tfsdk:"configure_port_group" ov:"configurePortGroups"`
}

func hostTemplateBlock() schema.ListNestedBlock {
	return attrs.Single("What the cluster's hosts are made from. A new profile needs it.", attrs.Map{
		"server_profile_template_uri": attrs.URI("URI of the server profile template of the hosts.", "/rest/server-profile-templates"),
		"host_prefix":                 attrs.Trimmed("Start of the hosts' names."),
		"deployment_manager_type":     attrs.Enum("What installs the hypervisor.", "UserManaged"),
		"data_store_name_sync":        attrs.Bool("Whether datastores are named after their volumes."),
	}, nil)
}

func hostPolicyBlock() schema.ListNestedBlock {
	return attrs.Single("How hosts are registered with the manager.", attrs.Map{
		"leave_host_in_maintenance":   attrs.Bool("Whether a host that is added stays in maintenance mode."),
		"use_host_prefix_as_hostname": attrs.Bool("Whether host names are made from `host_prefix`."),
		"use_hostname_to_register":    attrs.Bool("Whether a host is registered by its name, in place of its address."),
	}, nil)
}

func switchPolicyBlock() schema.ListNestedBlock {
	return attrs.Single("How far OneView manages the hosts' virtual switches.", attrs.Map{
		"manage_virtual_switches": attrs.Bool("Whether OneView manages them."),
		"custom_virtual_switches": attrs.Bool("Whether their layout is your own, in place of the one that follows from the template's connections."),
		"configure_port_groups":   attrs.Bool("Whether OneView configures their port groups."),
	}, nil)
}
