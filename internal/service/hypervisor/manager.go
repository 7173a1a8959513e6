package hypervisor

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

// appliedNote is set by every apply, so that state without it comes from an
// import or from the legacy provider. Neither holds the password.
const appliedNote = "applied"

var managers = client.Kind{
	Noun: "hypervisor manager", Collection: "/rest/hypervisor-managers",
	Aliases: func(doc jsondoc.Object) []string { return []string{doc.String("displayName")} },
}

var resourcePaths = reportedList("The places in the manager's inventory where a cluster can go.", attrs.Map{
	"user_path":   attrs.ReadOnlyString("The place as a cluster profile's `path` gives it."),
	"actual_path": attrs.ReadOnlyString("The place as the manager spells it."),
})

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

func manager() *lifecycle.Definition[managerModel] {
	return &lifecycle.Definition[managerModel]{
		Name: "hypervisor_manager", Kind: managers, Derive: readResourcePaths, Complete: completeManager, Send: sendManager, Apply: applyManager,
		WireType: func(int) string { return "HypervisorManagerV2" },
		Schema: schema.Schema{
			MarkdownDescription: "A hypervisor manager, such as a vCenter server, that OneView logs in to. " +
				"The appliance must trust its certificate first: see `oneview_server_certificate`. A destroy only removes it from OneView.",
			Attributes: attrs.Join(lifecycle.Metadata("type", "category", "created", "modified", "etag", "state", "status", "scopes_uri", "initial_scope_uris"), attrs.Map{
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
				"resource_paths":         resourcePaths,
				"refresh_state":          attrs.ReadOnlyString("Whether OneView is reading the manager afresh."),
				"state_reason":           attrs.ReadOnlyString("Why it is in its `state`."),
			}),
			Blocks: attrs.Blocks{"preferences": settingsBlock("Default settings of the manager's new clusters.")},
		},
	}
}

func readResourcePaths(_ context.Context, reading *lifecycle.Reading[managerModel]) error {
	var rows []map[string]attr.Value
	for _, place := range reading.Doc.Objects("resourcePaths") {
		rows = append(rows, map[string]attr.Value{
			"user_path": mapper.StringOrNull(place.String("userPath")), "actual_path": mapper.StringOrNull(place.String("actualPath")),
		})
	}
	reading.Live.ResourcePaths = listOf(resourcePaths, rows...)
	return nil
}

func completeManager(_ context.Context, change *lifecycle.Change[managerModel]) error {
	typeSettings(change.Doc, "preferences")
	if !change.Creating() && attrs.Canonical(change.Plan.Force.ValueString(), "true") == "true" {
		change.Query.Set("force", "true")
	}
	return nil
}

func sendManager(ctx context.Context, change *lifecycle.Change[managerModel]) error {
	if !onlyRecordsPassword(change) {
		return change.Put(ctx, change.Doc)
	}
	change.Warn("the password was recorded, and not sent",
		"State had no password to compare it with, and OneView is connected to the manager with the one that it has. Any later password is sent.")
	return nil
}

func onlyRecordsPassword(change *lifecycle.Change[managerModel]) bool {
	if change.Prior == nil || !change.Prior.Password.IsNull() || change.Notes[appliedNote] != nil || change.Before.String("state") != "Connected" {
		return false
	}
	before, after := change.Before.Clone(), change.Doc.Clone()
	delete(before, "password")
	delete(after, "password")
	return before.Equal(after)
}

func applyManager(ctx context.Context, change *lifecycle.Change[managerModel], write lifecycle.Step) error {
	err := write(ctx)
	change.Notes[appliedNote] = []string{"true"}
	if refusal, ok := errors.AsType[*client.APIError](err); ok && refusal.HasCode("HYPERVISOR_MANAGER_SECURE_CONNECTION_FAILED") {
		return fmt.Errorf("%w\n\nTo make the appliance trust the manager, add a oneview_server_certificate for it, and name that in this resource's depends_on", err)
	}
	return err
}
