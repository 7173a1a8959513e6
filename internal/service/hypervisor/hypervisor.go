// Package hypervisor has hypervisor managers, the profiles of their clusters,
// and the server certificates by which the appliance trusts them.
package hypervisor

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

// Resources lists the package's resources.
func Resources() []*lifecycle.Type {
	return []*lifecycle.Type{lifecycle.New(manager()), lifecycle.New(clusterProfile()), lifecycle.New(certificate())}
}

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{
		lookup.One(manager(), lookup.Differences{Description: "Looks up a hypervisor manager.", Drop: []string{"force"}}),
		lookup.One(clusterProfile(), clusterDataSource()),
		lookup.OneBy(certificate(), findCertificate, certificateDataSource()),
	}
}

var (
	hypervisorTypes = []string{"Vmware", "HyperV"}
	switchTypes     = []string{"Standard", "Distributed"}
)

// clusterSettings are those of one cluster, or a manager's defaults for them.
type clusterSettings struct {
	Type            types.String `tfsdk:"type"                       ov:"type,default=Vmware"`
	SwitchType      types.String `tfsdk:"virtual_switch_type"        ov:"virtualSwitchType,default=Standard"`
	SwitchVersion   types.String `tfsdk:"distributed_switch_version" ov:"distributedSwitchVersion,with=virtual_switch_type:Distributed"`
	SwitchUsage     types.String `tfsdk:"distributed_switch_usage"   ov:"distributedSwitchUsage,with=virtual_switch_type:Distributed"`
	MultiNICVMotion types.Bool   `tfsdk:"multi_nic_v_motion"         ov:"multiNicVMotion"`
	DRS             types.Bool   `tfsdk:"drs_enabled"                ov:"drsEnabled,default=true"`
	HA              types.Bool   `tfsdk:"ha_enabled"                 ov:"haEnabled"`
}

func settingsBlock(description string) schema.ListNestedBlock {
	return attrs.Single(description, attrs.Map{
		"type":                       attrs.Enum("Kind of hypervisor that the settings are for. Default: that of `hypervisor_type`, or else `Vmware`.", hypervisorTypes...),
		"virtual_switch_type":        attrs.Enum("Kind of virtual switch.", switchTypes...),
		"distributed_switch_version": attrs.Trimmed("Version of the distributed switches: one of the manager's `available_dvs_versions`."),
		"distributed_switch_usage":   attrs.Trimmed("Which networks go on distributed switches."),
		"multi_nic_v_motion":         attrs.Bool("Whether vMotion uses more than one NIC."),
		"drs_enabled":                attrs.Bool("Whether the Distributed Resource Scheduler is on."),
		"ha_enabled":                 attrs.Bool("Whether High Availability is on."),
	}, nil)
}

// typeSettings names the kind of hypervisor in settings that lack it, as all of HPE's clients do.
func typeSettings(doc jsondoc.Object, key string) {
	if settings := doc.Object(key); len(settings) > 0 && settings.String("type") == "" {
		settings["type"] = cmp.Or(doc.String("hypervisorType"), hypervisorTypes[0])
	}
}

// appliedNote is set by every apply, so that state without it comes from an
// import or from the legacy provider. Neither holds the password.
const appliedNote = "applied"

var resourcePathColumns = attrs.Table{
	{Name: "user_path", Path: "userPath", Description: "The place as a cluster profile's `path` gives it."},
	{Name: "actual_path", Path: "actualPath", Description: "The place as the manager spells it."},
}

type managerModel struct {
	lifecycle.Base
	DisplayName    types.String `tfsdk:"display_name"           ov:"displayName"`
	Description    types.String `tfsdk:"description"            ov:"description"`
	HypervisorType types.String `tfsdk:"hypervisor_type"        ov:"hypervisorType,fixed"`
	Port           types.Int64  `tfsdk:"port"                   ov:"port"`
	Username       types.String `tfsdk:"username"               ov:"username"`
	Password       types.String `tfsdk:"password"               ov:"password"`
	Force          types.String `tfsdk:"force"                  ov:"-"`
	UUID           types.String `tfsdk:"uuid"                   ov:"uuid,readonly,follows=name|port"`
	Version        types.String `tfsdk:"version"                ov:"version,readonly,follows=name|port"`
	SwitchVersions types.Set    `tfsdk:"available_dvs_versions" ov:"availableDvsVersions,readonly,follows=name|port"`
	ResourcePaths  types.List   `tfsdk:"resource_paths"         ov:"-,follows=name|port"`
	RefreshState   types.String `tfsdk:"refresh_state"          ov:"refreshState,readonly,volatile"`
	StateReason    types.String `tfsdk:"state_reason"           ov:"stateReason,readonly,volatile"`

	Preferences mapper.Block[clusterSettings] `tfsdk:"preferences" ov:"preferences"`
}

type managerInput = lifecycle.Input[*managerModel]

func manager() lifecycle.Resource[*managerModel] {
	return lifecycle.Resource[*managerModel]{
		Name: "hypervisor_manager", Kind: oneview.HypervisorManagers, Read: readManager,
		Build:    lifecycle.Build[*managerModel]{Complete: completeManager, Review: reviewManager},
		Remedies: []lifecycle.Remedy[*managerModel]{{Try: adviseOnTrust}},
		Schema: schema.Schema{
			MarkdownDescription: "A hypervisor manager, such as a vCenter server, that OneView logs in to. " +
				"The appliance must trust its certificate first: see `oneview_server_certificate`. A destroy only removes it from OneView.",
			Attributes: attrs.Join(lifecycle.Metadata("type", "category", "created", "modified", "etag", "state", "status",
				"scopes_uri", "initial_scope_uris"), attrs.Map{
				"name":            attrs.Name("Host name or IP address of the manager. Changing it keeps the URI."),
				"display_name":    attrs.Trimmed("Name that OneView shows for it."),
				"description":     attrs.String("Description of the manager."),
				"hypervisor_type": attrs.Enum("Kind of hypervisor that it manages. Changing it replaces the manager.", hypervisorTypes...),
				"port":            attrs.Int("TCP port of the manager, usually 443.", int64validator.Between(1, 65535)),
				"username":        attrs.Trimmed("User as whom OneView logs in. A new manager needs it."),
				"password": attrs.Secret("Password of that user. A new manager needs it. " +
					"If it is all that the first apply after an import would send, and OneView is connected to the manager, it is only recorded."),
				"force":                  attrs.Choice("Whether an update is sent with `force=true`, which API 2600 added.", "true", "false"),
				"uuid":                   attrs.ReadOnlyString("The manager's own identifier."),
				"version":                attrs.ReadOnlyString("Version of the manager's software."),
				"available_dvs_versions": attrs.SetOf(attrs.ReadOnlyString("Versions of distributed switch that it offers.")),
				"resource_paths":         resourcePathColumns.Attribute("The places in the manager's inventory where a cluster can go."),
				"refresh_state":          attrs.ReadOnlyString("Whether OneView is reading the manager afresh."),
				"state_reason":           attrs.ReadOnlyString("Why it is in its `state`."),
			}),
			Blocks: attrs.Blocks{"preferences": settingsBlock("Default settings of the manager's new clusters.")},
		},
	}
}

func readManager(_ context.Context, in lifecycle.Reading[*managerModel], live *managerModel) (*managerModel, error) {
	paths, err := resourcePathColumns.ReadAt(in.Doc, "resourcePaths")
	live.ResourcePaths = paths
	return live, err
}

func completeManager(_ context.Context, in managerInput, req lifecycle.Request) (lifecycle.Request, error) {
	typeSettings(req.Doc, "preferences")
	req.Notes[appliedNote] = []string{"true"}
	if in.Creating() {
		return req, nil
	}
	if attrs.Canonical(in.Plan.Force.ValueString(), "true") == "true" {
		req.Query.Set("force", "true")
	}
	firstPassword := req.Outcome.SecretChanged && in.Prior.Password.IsNull() && in.Notes[appliedNote] == nil
	otherChanges := in.Writes(lifecycle.Request{Doc: req.Doc})
	if firstPassword && !otherChanges && !in.Planning && in.Before.String("state") == "Connected" {
		req.Outcome.SecretChanged = false
		in.Warn("the password was recorded, and not sent",
			"State had no password to compare it with, and OneView is connected to the manager with the one that it has. Any later password is sent.")
	}
	return req, nil
}

func reviewManager(_ context.Context, in managerInput, _ lifecycle.Request, _ *diag.Diagnostics) error {
	const what = "a new manager"
	return cmp.Or(in.Requires(in.Declared.Username, "username", what), in.Requires(in.Declared.Password, "password", what))
}

func adviseOnTrust(_ context.Context, _ managerInput, failure lifecycle.Failure) error {
	refusal, ok := errors.AsType[*client.APIError](failure.Err)
	if !ok || !refusal.HasCode("HYPERVISOR_MANAGER_SECURE_CONNECTION_FAILED") {
		return failure.Err
	}
	return fmt.Errorf("%w\n\nTo make the appliance trust the manager, add a oneview_server_certificate for it, "+
		"and name that in this resource's depends_on", failure.Err)
}
