package hypervisor

import (
	"context"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

var clusterProfiles = client.Kind{Noun: "hypervisor cluster profile", Collection: "/rest/hypervisor-cluster-profiles"}

type clusterModel struct {
	lifecycle.Base
	Description    types.String `tfsdk:"description"            ov:"description"`
	HypervisorType types.String `tfsdk:"hypervisor_type"        ov:"hypervisorType,fixed"`
	ManagerURI     types.String `tfsdk:"hypervisor_manager_uri" ov:"hypervisorManagerUri,fixed"`
	ClusterURI     types.String `tfsdk:"hypervisor_cluster_uri" ov:"hypervisorClusterUri,fixed"`
	Path           types.String `tfsdk:"path"                   ov:"path"`
	IPPools        types.Set    `tfsdk:"ip_pools"               ov:"ipPools"`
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

func clusterProfile() *lifecycle.Definition[clusterModel] {
	addHosts := attrs.SetOf(attrs.UnusedString("Hosts to add to the cluster, which you do in OneView."))
	addHosts.Validators = []validator.Set{attrs.Ignored{}}
	return &lifecycle.Definition[clusterModel]{
		Name: "hypervisor_cluster_profile", Kind: clusterProfiles, Timeout: time.Hour,
		Derive: describeCluster, CheckDestroy: checkSoftDelete, Destroy: destroyClusterProfile,
		Harm:     lifecycle.Harm[clusterModel]{OfDestroy: goesWithProfile, OfWrite: removedVolumes, HoldsData: true, Inputs: []string{"shared_storage_volumes"}},
		WireType: func(int) string { return "HypervisorClusterProfileV3" },
		Disarm:   func(doc jsondoc.Object) { delete(doc, "addHostRequests") },
		Complete: func(_ context.Context, change *lifecycle.Change[clusterModel]) error {
			typeSettings(change.Doc, "hypervisorClusterSettings")
			return nil
		},
		Schema: schema.Schema{
			MarkdownDescription: "A cluster in a hypervisor manager, with the settings that OneView gives its hosts. " +
				"A destroy leaves the cluster and its hosts in the manager, unless `delete_cluster` is true.",
			Attributes: attrs.Join(lifecycle.Metadata("type", "category", "created", "modified", "state", "status", "scopes_uri", "initial_scope_uris"), attrs.Map{
				"name":                   attrs.Trimmed("Name of the profile and of its cluster. A new profile needs it. Renaming keeps the URI."),
				"description":            attrs.String("Description of the profile."),
				"hypervisor_type":        attrs.Required(attrs.Enum("Kind of hypervisor. Changing it replaces the profile.", hypervisorTypes...)),
				"hypervisor_manager_uri": attrs.URI("URI of the hypervisor manager. A new profile needs it. Changing it replaces the profile.", managers.Collection),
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
				"add_host_requests":            addHosts,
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

func describeCluster(_ context.Context, reading *lifecycle.Reading[clusterModel]) error {
	reading.Live.HostProfiles = mapper.StringOrNull(strings.Join(reading.Doc.Strings("hypervisorHostProfileUris"), ","))
	reading.Live.IPOverride = asJSON(reading.Doc.Object("mgmtIpSettingsOverride"))
	return nil
}

func clusterDataSource() lifecycle.Differences {
	const template = "hypervisor_host_profile_template."
	policy := switchPolicyBlock().NestedObject.Attributes
	return lifecycle.Differences{
		Description: "Looks up a hypervisor cluster profile.",
		Drop:        []string{"delete_cluster", "host_config_policy", "virtual_switch_config_policy", "virtual_switches"},
		Ignored:     []string{"uri"},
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
