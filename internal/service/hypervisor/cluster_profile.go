package hypervisor

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

type clusterModel struct {
	lifecycle.Base
	Description    types.String `tfsdk:"description"            ov:"description"`
	HypervisorType types.String `tfsdk:"hypervisor_type"        ov:"hypervisorType,fixed"`
	ManagerURI     types.String `tfsdk:"hypervisor_manager_uri" ov:"hypervisorManagerUri,fixed"`
	ClusterURI     types.String `tfsdk:"hypervisor_cluster_uri" ov:"hypervisorClusterUri,fixed"`
	Path           types.String `tfsdk:"path"                   ov:"path"`
	IPPools        types.Set    `tfsdk:"ip_pools"               ov:"ipPools"`
	Hosts          types.Set    `tfsdk:"hosts" ov:"-"`
	DeleteCluster  types.Bool   `tfsdk:"delete_cluster"         ov:"-"`

	LegacyETag   types.String `tfsdk:"e_tag"                        ov:"eTag,readonly,volatile"`
	Compliance   types.String `tfsdk:"compliance_state"             ov:"complianceState,readonly,volatile"`
	RefreshState types.String `tfsdk:"refresh_state"                ov:"refreshState,readonly,volatile"`
	StateReason  types.String `tfsdk:"state_reason"                 ov:"stateReason,readonly,volatile"`
	HostProfiles types.String `tfsdk:"hypervisor_host_profile_uris" ov:"-"`
	IPOverride   types.String `tfsdk:"mgmt_ip_settings_override"    ov:"-"`
	AddHosts     types.Set    `tfsdk:"add_host_requests"            ov:"-"`

	Settings     mapper.Block[clusterSettings] `tfsdk:"hypervisor_cluster_settings"      ov:"hypervisorClusterSettings"`
	Volumes      mapper.Blocks[sharedVolume]   `tfsdk:"shared_storage_volumes"           ov:"sharedStorageVolumes"`
	HostTemplate mapper.Block[hostTemplate]    `tfsdk:"hypervisor_host_profile_template" ov:"hypervisorHostProfileTemplate"`

	// The resource has these beside the host template, and the data source inside it.
	HostPolicy   mapper.Block[hostPolicy]     `tfsdk:"host_config_policy"           ov:"hypervisorHostProfileTemplate.hostConfigPolicy"`
	SwitchPolicy mapper.Block[switchPolicy]   `tfsdk:"virtual_switch_config_policy" ov:"hypervisorHostProfileTemplate.virtualSwitchConfigPolicy"`
	Switches     mapper.Blocks[virtualSwitch] `tfsdk:"virtual_switches"             ov:"hypervisorHostProfileTemplate.virtualSwitches"`
}

type clusterInput = lifecycle.Input[*clusterModel]

func clusterProfile() lifecycle.Resource[*clusterModel] {
	legacyHosts := attrs.SetOf(attrs.UnusedString("Hosts to add to the cluster. Use `hosts`."))
	legacyHosts.Validators = []validator.Set{attrs.Ignored{}}
	return lifecycle.Resource[*clusterModel]{
		Name: "hypervisor_cluster_profile", Kind: oneview.ClusterProfiles, Timeout: time.Hour,
		Build: lifecycle.Build[*clusterModel]{Complete: completeCluster},
		Harm: lifecycle.Harm[*clusterModel]{
			OfWrite: removedVolumes, OfDestroy: goesWithProfile, HoldsData: true, Inputs: []string{"shared_storage_volumes"},
		},
		Store:  lifecycle.Store[*clusterModel]{CheckDelete: checkSoftDelete, Delete: deleteCluster},
		Orders: hostOrders, Read: readCluster,
		Schema: schema.Schema{
			MarkdownDescription: "A cluster in a hypervisor manager, with the settings that OneView gives its hosts. " +
				"A destroy leaves the cluster and its hosts in the manager, unless `delete_cluster` is true.",
			Attributes: attrs.Join(lifecycle.Metadata("type", "category", "created", "modified", "state", "status",
				"scopes_uri", "initial_scope_uris"), attrs.Map{
				"name":                   attrs.Trimmed("Name of the profile and of its cluster. A new profile needs it. Renaming keeps the URI."),
				"description":            attrs.String("Description of the profile."),
				"hypervisor_type":        attrs.Required(attrs.Enum("Kind of hypervisor. Changing it replaces the profile.", hypervisorTypes...)),
				"hypervisor_manager_uri": attrs.URI("URI of the hypervisor manager. A new profile needs it. Changing it replaces the profile.", oneview.HypervisorManagers.Collection),
				"hypervisor_cluster_uri": attrs.URI("URI of the cluster. Set it to take over one that the manager has already. Changing it replaces the profile.", "/rest/hypervisor-clusters"),
				"path":                   attrs.Trimmed("Where the cluster is in the manager's inventory: a `user_path` from its `resource_paths`."),
				"ip_pools":               attrs.SetOf(attrs.Trimmed("Address pools of the hosts.")),
				"delete_cluster": attrs.Switch("Whether a destroy or a replacement also removes the cluster and its hosts from the hypervisor manager. " +
					"It is read from state, so apply it before the destroy. Default: `false`."),
				"e_tag":                        lifecycle.Metadata("etag")["etag"],
				"compliance_state":             attrs.ReadOnlyString("Whether the cluster and its hosts agree with the profile."),
				"refresh_state":                attrs.IgnoredString("Whether OneView is reading the cluster afresh."),
				"state_reason":                 attrs.ReadOnlyString("Why it is in its `state`."),
				"hypervisor_host_profile_uris": attrs.IgnoredString("URIs of the profiles of its hosts, separated by commas."),
				"mgmt_ip_settings_override":    attrs.IgnoredString("Netmask, gateway and DNS settings of the hosts, as JSON."),
				"add_host_requests":            legacyHosts,
				"hosts":                        hostsAttribute(),
			}),
			Blocks: attrs.Blocks{
				"hypervisor_cluster_settings":      settingsBlock("Settings of the cluster."),
				"shared_storage_volumes":           sharedVolumesBlock(),
				"hypervisor_host_profile_template": hostTemplateBlock(),
				"host_config_policy":               hostPolicyBlock(),
				"virtual_switch_config_policy":     switchPolicyBlock(),
				"virtual_switches":                 virtualSwitchesBlock(),
			},
		},
	}
}

func completeCluster(_ context.Context, _ clusterInput, req lifecycle.Request) (lifecycle.Request, error) {
	typeSettings(req.Doc, "hypervisorClusterSettings")
	return req, nil
}

func readCluster(_ context.Context, in lifecycle.Reading[*clusterModel], live *clusterModel) (*clusterModel, error) {
	live.HostProfiles = mapper.StringOrNull(strings.Join(in.Doc.Strings("hypervisorHostProfileUris"), ","))
	live.IPOverride = asJSON(in.Doc.Object("mgmtIpSettingsOverride"))
	return live, nil
}

func clusterDataSource() lookup.Differences {
	const template = "hypervisor_host_profile_template."
	policy := switchPolicyBlock().NestedObject.Attributes
	return lookup.Differences{
		Description: "Looks up a hypervisor cluster profile.",
		Drop: []string{
			"hosts", "delete_cluster", "host_config_policy", "virtual_switch_config_policy", "virtual_switches",
		},
		Ignored: []string{"uri"},
		Attributes: attrs.Map{
			"add_host_requests": attrs.SetOf(attrs.ReadOnlyString("Always null.")),
			template + "virtual_switch_config_policy.configure_port_group": policy["configure_port_groups"],
		},
		Blocks: attrs.Blocks{
			template + "host_config_policy":           hostPolicyBlock(),
			template + "virtual_switch_config_policy": switchPolicyBlock(),
			template + "virtual_switches":             virtualSwitchesBlock(),
		},
	}
}

type sharedVolume struct {
	VolumeURI     types.String `tfsdk:"storage_volume_uri"      ov:"storageVolumeUri,key"`
	Name          types.String `tfsdk:"name"                    ov:"name,key"`
	PoolURI       types.String `tfsdk:"storage_pool_uri"        ov:"storagePoolUri"`
	Capacity      types.String `tfsdk:"requested_capacity"      ov:"requestedCapacity"`
	ProvisionType types.String `tfsdk:"provision_type"          ov:"provisionType"`
	Permanent     types.String `tfsdk:"permanent"               ov:"permanent,bool"`
	Protocol      types.String `tfsdk:"protocol_type"           ov:"protocolType"`
	LUNType       types.String `tfsdk:"lun_type"                ov:"lunType"`
	LUN           types.String `tfsdk:"lun_id"                  ov:"lunId,follows=lun_type"`
	FileSystem    types.String `tfsdk:"volume_file_system_type" ov:"volumeFileSystemType,fixed"`
	DataStoreName types.String `tfsdk:"data_store_name"         ov:"dataStoreName"`
	Action        types.String `tfsdk:"action"                  ov:"action"`
	Source        types.String `tfsdk:"volume_source"           ov:"volumeSource,readonly"`

	DataStore mapper.Block[dataStore] `tfsdk:"hypervisor_cluster_volume" ov:"hypervisorClusterVolume"`
}

type dataStore struct {
	Name   types.String `tfsdk:"name"      ov:"name"`
	ID     types.String `tfsdk:"volume_id" ov:"volumeId"`
	Action types.String `tfsdk:"action"    ov:"action,default=NONE"`
	InUse  types.String `tfsdk:"in_use"    ov:"inUse,readonly,bool"`
}

func sharedVolumesBlock() schema.ListNestedBlock {
	return attrs.List("A volume that all hosts share. It is known by `storage_volume_uri`, or else by `name`. Removing one needs `allow_data_loss`.", attrs.Map{
		"storage_volume_uri":      attrs.URI("URI of the volume.", "/rest/storage-volumes"),
		"name":                    attrs.Trimmed("Name of the volume."),
		"storage_pool_uri":        attrs.URI("URI of the volume's storage pool.", "/rest/storage-pools"),
		"requested_capacity":      attrs.Trimmed("Size of the volume."),
		"provision_type":          attrs.Caseless("How the volume is provisioned."),
		"permanent":               attrs.Enum("Whether the volume outlives the cluster.", "true", "false"),
		"protocol_type":           attrs.Caseless("Protocol by which the hosts reach it."),
		"lun_type":                attrs.Caseless("How its LUN is chosen."),
		"lun_id":                  attrs.Trimmed("Its LUN."),
		"volume_file_system_type": attrs.Caseless("File system on the volume. It cannot be changed."),
		"data_store_name":         attrs.Trimmed("Name of the datastore on the volume."),
		"action":                  action,
		"volume_source":           attrs.ReadOnlyString("Where the volume comes from."),
	}, attrs.Blocks{"hypervisor_cluster_volume": attrs.Single("The volume as the hypervisor manager has it.", attrs.Map{
		"name":      attrs.Trimmed("Its name there."),
		"volume_id": attrs.Trimmed("Its identifier there."),
		"action":    action,
		"in_use":    attrs.ReadOnlyString("Whether it is in use: `true` or `false`."),
	}, nil)})
}

// clusterView is what the rules on data loss read.
type clusterView struct {
	Name    string       `ov:"name"`
	Hosts   []string     `ov:"hypervisorHostProfileUris"`
	Volumes []volumeView `ov:"sharedStorageVolumes"`
}

type volumeView struct {
	Name string `ov:"name"`
	URI  string `ov:"storageVolumeUri"`
}

func (v volumeView) loss(why string) impact.Item {
	return impact.Item{Kind: impact.DataLoss, What: fmt.Sprintf("the shared volume %q", cmp.Or(v.Name, v.URI)), Why: why}
}

func (v volumeView) is(other volumeView) bool {
	if v.URI != "" {
		return v.URI == other.URI
	}
	return v.Name == other.Name
}

// removedVolumes counts permanent ones too: no source says that the datastore on one survives.
func removedVolumes(_ context.Context, in clusterInput, req lifecycle.Request) (losses impact.Impact, _ error) {
	views, err := jsondoc.Views[clusterView]([]jsondoc.Object{in.Before, req.Doc})
	if err != nil || in.Undecided("shared_storage_volumes") {
		return nil, err
	}
	before, after := views[0], views[1]
	for _, volume := range before.Volumes {
		if !slices.ContainsFunc(after.Volumes, volume.is) {
			losses = append(losses, volume.loss("it leaves the cluster, with its datastore"))
		}
	}
	return losses, nil
}

func goesWithProfile(_ context.Context, in clusterInput) (impact.Impact, error) {
	if !in.Prior.DeleteCluster.ValueBool() {
		return nil, nil
	}
	cluster, err := jsondoc.View[clusterView](in.Before)
	what := fmt.Sprintf("the cluster %q in the hypervisor manager, since delete_cluster is true", cluster.Name)
	losses := impact.Impact{{Kind: impact.DataLoss, What: what}}
	for _, uri := range cluster.Hosts {
		losses = append(losses, impact.Item{Kind: impact.DataLoss, What: "the host with the profile " + uri})
	}
	for _, volume := range cluster.Volumes {
		losses = append(losses, volume.loss(""))
	}
	return losses, err
}

func checkSoftDelete(ctx context.Context, in clusterInput) error {
	const softDeleteFrom = 1600 // the first API version known to take softDelete
	version, err := in.Client.APIVersion(ctx)
	if err != nil || version >= softDeleteFrom || in.Prior.DeleteCluster.ValueBool() {
		return err
	}
	return fmt.Errorf("API %d is not known to leave the cluster and its hosts in the hypervisor manager. "+
		"Raise ov_apiversion to %d or more, or forget the profile with \"terraform state rm\". To remove the cluster too, apply delete_cluster = true first", version, softDeleteFrom)
}

func deleteCluster(ctx context.Context, in clusterInput) error {
	return in.Delete(ctx, url.Values{"softDelete": {strconv.FormatBool(!in.Prior.DeleteCluster.ValueBool())}})
}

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

type virtualSwitch struct {
	Name        types.String `tfsdk:"name"                ov:"name,key"`
	Type        types.String `tfsdk:"virtual_switch_type" ov:"virtualSwitchType"`
	Version     types.String `tfsdk:"version"             ov:"version"`
	NetworkURIs types.List   `tfsdk:"network_uris"        ov:"networkUris"`
	Action      types.String `tfsdk:"action"              ov:"action"`

	PortGroups mapper.Blocks[portGroup]    `tfsdk:"virtual_switch_port_groups" ov:"virtualSwitchPortGroups"`
	Uplinks    mapper.Blocks[switchUplink] `tfsdk:"virtual_switch_uplinks"     ov:"virtualSwitchUplinks"`
}

type portGroup struct {
	Name        types.String `tfsdk:"name"         ov:"name,key"`
	VLAN        types.String `tfsdk:"vlan"         ov:"vlan"`
	NetworkURIs types.List   `tfsdk:"network_uris" ov:"networkUris"`
	Action      types.String `tfsdk:"action"       ov:"action"`

	Ports mapper.Blocks[kernelPort] `tfsdk:"virtual_switch_ports" ov:"virtualSwitchPorts"`
}

type kernelPort struct {
	Purposes types.List   `tfsdk:"virtual_port_purpose" ov:"virtualPortPurpose"`
	DHCP     types.Bool   `tfsdk:"dhcp"                 ov:"dhcp"`
	Address  types.String `tfsdk:"ip_address"           ov:"ipAddress"`
	Mask     types.String `tfsdk:"subnet_mask"          ov:"subnetMask"`
	Action   types.String `tfsdk:"action"               ov:"action"`
}

type switchUplink struct {
	Name   types.String `tfsdk:"name"   ov:"name,key"`
	Active types.Bool   `tfsdk:"active" ov:"active"`
	MAC    types.String `tfsdk:"mac"    ov:"mac"`
	NIC    types.String `tfsdk:"vmnic"  ov:"vmnic"`
	Action types.String `tfsdk:"action" ov:"action"`
}

var action = attrs.Caseless("What OneView is to do with it, which is `NONE` in all of HPE's samples.")

func virtualSwitchesBlock() schema.ListNestedBlock {
	networks := attrs.ListOf(attrs.URI("URIs of the networks and network sets that it carries."))
	ports := attrs.List("A port of the hosts themselves.", attrs.Map{
		"virtual_port_purpose": attrs.ListOf(attrs.Caseless("What the port is used for, such as `Management`.")),
		"dhcp":                 attrs.Bool("Whether it gets its address by DHCP."),
		"ip_address":           attrs.Trimmed("Its address."),
		"subnet_mask":          attrs.Trimmed("Its subnet mask."),
		"action":               action,
	}, nil)
	return attrs.List("A virtual switch on each host. It is known by `name`.", attrs.Map{
		"name":                attrs.Trimmed("Name of the switch."),
		"virtual_switch_type": attrs.Enum("Kind of switch.", switchTypes...),
		"version":             attrs.Trimmed("Version of a distributed switch."),
		"network_uris":        networks,
		"action":              action,
	}, attrs.Blocks{
		"virtual_switch_port_groups": attrs.List("A port group. It is known by `name`.", attrs.Map{
			"name":         attrs.Trimmed("Name of the port group."),
			"vlan":         attrs.Trimmed("Its VLAN ID, or `0` for none."),
			"network_uris": networks,
			"action":       action,
		}, attrs.Blocks{"virtual_switch_ports": ports}),
		"virtual_switch_uplinks": attrs.List("An uplink. It is known by `name`.", attrs.Map{
			"name":   attrs.Caseless("Port of the server, such as `Mezz 3:1-c`."),
			"active": attrs.Bool("Whether the uplink is active."),
			"mac":    attrs.Caseless("MAC address of the port."),
			"vmnic":  attrs.Trimmed("The hypervisor's name for the port."),
			"action": action,
		}, nil),
	})
}
