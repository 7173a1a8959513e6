package profile

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/power"
	"terraform-provider-oneview/internal/service/hardware"
	"terraform-provider-oneview/internal/service/localstorage"
)

type profileModel struct {
	settings
	Template         types.String `tfsdk:"template"                      ov:"-"`
	HardwareURI      types.String `tfsdk:"hardware_uri"                  ov:"serverHardwareUri,follows=hardware_name"`
	EnclosureURI     types.String `tfsdk:"enclosure_uri"                 ov:"enclosureUri,follows=hardware_name"`
	EnclosureBay     types.String `tfsdk:"enclosure_bay"                 ov:"enclosureBay,number,follows=hardware_name"`
	AssociatedServer types.String `tfsdk:"associated_server"             ov:"associatedServer,follows=hardware_name|affinity"`
	ILOAddress       types.String `tfsdk:"ilo_ip"                        ov:"-,follows=hardware_name"`
	SerialNumber     types.String `tfsdk:"serial_number"                 ov:"serialNumber,fixed,assigned,follows=hardware_name"`
	UUID             types.String `tfsdk:"uuid"                          ov:"uuid,fixed,assigned,follows=hardware_name"`
	NVMeNameType     types.String `tfsdk:"host_nvme_qualified_name_type" ov:"hostNVMeQualifiedNameType,follows=host_nvme_qualified_name"`
	NVMeName         types.String `tfsdk:"host_nvme_qualified_name"      ov:"hostNVMeQualifiedName,assigned,follows=host_nvme_qualified_name_type"`

	PublicConnection types.String `tfsdk:"public_connection" ov:"-"`
	PublicMAC        types.String `tfsdk:"public_mac"        ov:"-,follows=public_connection|connection_settings|hardware_name|operation_type|follow_template|template|template_revision|pending_template_updates"`
	PublicSlotID     types.Int64  `tfsdk:"public_slot_id"    ov:"-,follows=public_connection|connection_settings|hardware_name|operation_type|follow_template|template|template_revision|pending_template_updates"`
	MACs             types.Map    `tfsdk:"connection_macs" ov:"-,follows=connection_settings|hardware_name|operation_type|follow_template|template|template_revision|pending_template_updates"`
	WWPNs            types.Map    `tfsdk:"connection_wwpns" ov:"-,follows=connection_settings|hardware_name|operation_type|follow_template|template|template_revision|pending_template_updates"`

	FollowTemplate   types.Bool   `tfsdk:"follow_template" ov:"-"`
	TemplateRevision types.String `tfsdk:"template_revision" ov:"-"`
	PendingUpdates   types.List   `tfsdk:"pending_template_updates" ov:"-,follows=follow_template"`

	ProfileUUID    types.String `tfsdk:"profile_uuid"                  ov:"profileUUID"`
	ServiceManager types.String `tfsdk:"service_manager"               ov:"serviceManager"`
	Compliance     types.String `tfsdk:"template_compliance"           ov:"templateCompliance,volatile"`
	TaskURI        types.String `tfsdk:"task_uri"                      ov:"taskUri,volatile"`
	InProgress     types.String `tfsdk:"in_progress"                   ov:"inProgress,bool,volatile"`
	ReapplyState   types.String `tfsdk:"server_hardware_reapply_state" ov:"serverHardwareReapplyState,volatile"`

	ForceFlags     types.List               `tfsdk:"force_flags"    ov:"-"`
	HardwareFilter types.List               `tfsdk:"hw_filter"      ov:"-"`
	PowerState     types.String             `tfsdk:"power_state"    ov:"-"`
	Operations     mapper.Blocks[operation] `tfsdk:"operation_type" ov:"-"`
	AutoAssign     types.Bool               `tfsdk:"auto_assign" ov:"-"`
	ForceDelete    types.Bool               `tfsdk:"force_delete" ov:"-"`

	// What one change has decided: the server that auto_assign picked, and the
	// update from the template that is still to be made.
	picked  jsondoc.Object
	rollout *preview
	turn    **power.Turn
}

type change = lifecycle.Change[profileModel]

func profile() *lifecycle.Definition[profileModel] {
	return &lifecycle.Definition[profileModel]{
		Name: "server_profile", Kind: profiles, Schema: profileSchema(), Timeout: localstorage.ProfileTimeout,
		WireType: wireType("ServerProfileV", 8), TemplateKey: "serverProfileTemplateUri", OneOffs: oneOffs,
		References: append([]lifecycle.Reference[profileModel]{
			{Argument: "template", Key: "serverProfileTemplateUri", Kind: templates, Field: func(m *profileModel) *types.String { return &m.Template }},
			{Argument: "hardware_name", Key: "serverHardwareUri", Kind: hardware.Servers, Sticky: true, Field: func(m *profileModel) *types.String { return &m.HardwareName }},
		}, hardwareReferences(func(m *profileModel) *settings { return &m.settings })...),
		Compare: func(config, prior *profileModel) []string {
			planPlacement(config, prior)
			planRollout(config)
			return nil
		},
		Validate: validateProfile, Derive: deriveProfile,
		Disarm: localstorage.Disarm, Start: startProfile, Complete: completeProfile, Review: reviewProfile, Harm: profileHarm(),
		Send: mindingPasswords(func(m *profileModel) *settings { return &m.settings }, localstorage.Send), Apply: applyProfile, Destroy: destroyProfile,
	}
}

func validateProfile(config *profileModel, diags *diag.Diagnostics) {
	validatePlacement(config, diags)
	validateRollout(config, diags)
	validateOperations(config, diags)
	forProfile.disks(&config.settings).Validate(diags)
}

// startProfile starts a new profile from its template, and fits a profile to
// the server that it is given.
func startProfile(ctx context.Context, c *change) error {
	if err := checkAssignment(ctx, c); err != nil {
		return err
	}
	if template := c.Targets["template"]; template != nil && c.Creating() {
		// The appliance copies nothing from a template that is only linked.
		fresh, err := c.Client.GetShared(ctx, template.String("uri")+"/new-profile")
		if err != nil {
			return &lifecycle.ArgumentError{Argument: "template", Err: fmt.Errorf("asking template %q for a new profile: %w", template.String("name"), err)}
		}
		c.Doc = fresh
	}
	if c.Planning() {
		if err := decideRollout(ctx, c, c.Before); err != nil {
			return err
		}
	}
	return placeProfile(ctx, c, c.Targets["hardware_name"])
}

func completeProfile(ctx context.Context, c *change) error {
	forProfile.complete(c.Doc, c.Base, &c.Declared.settings)
	implyUserDefined(c.Doc, c.Base, "serialNumberType", "serialNumber", "uuid")
	implyUserDefined(c.Doc, c.Base, "iscsiInitiatorNameType", "iscsiInitiatorName")
	implyUserDefined(c.Doc, c.Base, "hostNVMeQualifiedNameType", "hostNVMeQualifiedName")
	hardware.SetForceFlags(c.Query, c.Declared.ForceFlags)
	if err := localstorage.Complete(c, forProfile.disks(&c.Declared.settings)); err != nil {
		return err
	}
	if err := autoAssign(ctx, c); err != nil {
		return err
	}
	noteMadeVolumes(c)
	if c.Plan.turn == nil {
		return nil
	}
	return takeTurnToActivate(ctx, c)
}

func reviewProfile(ctx context.Context, c *change, diags *diag.Diagnostics) error {
	if d := c.Declared; c.Creating() && d.Template.IsNull() && d.HardwareName.IsNull() && d.HardwareType.IsNull() && d.HardwareTypeURI.IsNull() {
		return errors.New("set hardware_name, template or server_hardware_type, so that OneView knows what kind of server it is for")
	}
	reviewRollout(c, diags)
	if err := checkSuccessor(ctx, c); err != nil {
		return err
	}
	inherits := c.Creating() && (c.Declared.Template.IsUnknown() || c.Declared.Template.ValueString() != "")
	return localstorage.Review(ctx, c, forProfile.disks(&c.Declared.settings), inherits, diags)
}

// checkSuccessor makes sure, before a replacement deletes anything, that the new
// profile's server is free, and that what it refers to by URI exists.
func checkSuccessor(ctx context.Context, c *change) error {
	server := c.Targets["hardware_name"]
	if holder := server.String("serverProfileUri"); holder != "" && c.Creating() {
		c.HeldBy(holder, fmt.Sprintf("%q has another profile, %s", server.String("name"), holder))
	}
	if !c.Replacing() {
		return nil
	}
	profile, err := jsondoc.View[oneview.Profile](c.Doc)
	if err != nil {
		return err
	}
	uris := []string{profile.Firmware.BaselineURI}
	for _, connection := range profile.Connections {
		uris = append(uris, connection.NetworkURI)
	}
	for _, attachment := range profile.Attachments {
		uris = append(uris, attachment.VolumeURI)
	}
	for _, jbod := range profile.JBODs {
		uris = append(uris, jbod.URI)
	}
	for _, uri := range slices.DeleteFunc(uris, func(uri string) bool { return uri == "" }) {
		if _, err := c.Client.GetShared(ctx, uri); err != nil {
			return fmt.Errorf("this plan replaces it, and it could not be made again, because of %s: %w\n\nNothing was changed", uri, client.Aside(err))
		}
	}
	return nil
}
