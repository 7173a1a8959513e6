package profile

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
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
	PublicMAC        types.String `tfsdk:"public_mac"        ov:"-,follows=public_connection|connection_settings|hardware_name"`
	PublicSlotID     types.Int64  `tfsdk:"public_slot_id"    ov:"-,follows=public_connection|connection_settings"`

	ProfileUUID    types.String `tfsdk:"profile_uuid"                  ov:"profileUUID"`
	ServiceManager types.String `tfsdk:"service_manager"               ov:"serviceManager"`
	Compliance     types.String `tfsdk:"template_compliance"           ov:"templateCompliance,volatile"`
	TaskURI        types.String `tfsdk:"task_uri"                      ov:"taskUri,volatile"`
	InProgress     types.String `tfsdk:"in_progress"                   ov:"inProgress,bool,volatile"`
	ReapplyState   types.String `tfsdk:"server_hardware_reapply_state" ov:"serverHardwareReapplyState,volatile"`

	ForceFlags     types.List               `tfsdk:"force_flags"    ov:"-"`
	HardwareFilter types.List               `tfsdk:"hw_filter"      ov:"-"`
	PowerState     types.String             `tfsdk:"power_state"    ov:"-"`
	PowerOff       types.String             `tfsdk:"power_off"      ov:"-"`
	Operations     mapper.Blocks[operation] `tfsdk:"operation_type" ov:"-"`
}

type change = lifecycle.Change[profileModel]

func profile() *lifecycle.Definition[profileModel] {
	return &lifecycle.Definition[profileModel]{
		Name: "server_profile", Kind: profiles, Schema: profileSchema(), Timeout: localstorage.ProfileTimeout,
		WireType: wireType("ServerProfileV", 8), TemplateKey: "serverProfileTemplateUri",
		References: append([]lifecycle.Reference[profileModel]{
			{Argument: "template", Key: "serverProfileTemplateUri", Kind: templates, Field: func(m *profileModel) *types.String { return &m.Template }},
			{Argument: "hardware_name", Key: "serverHardwareUri", Kind: hardware.Servers, Sticky: true, Field: func(m *profileModel) *types.String { return &m.HardwareName }},
		}, hardwareReferences(func(m *profileModel) *settings { return &m.settings })...),
		Validate: validateProfile, Derive: deriveProfile,
		Disarm: localstorage.Disarm, Start: startProfile, Complete: completeProfile, Review: reviewProfile, Guard: profileGuard(),
		Send: localstorage.Send[profileModel], Apply: applyProfile, Destroy: destroyProfile,
	}
}

func profileSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A server profile: the configuration of one server. It starts from its template, if it has one, with what is declared here laid over that. " +
			"A section that is not declared is left alone.",
		Attributes: attrs.Join(forProfile.attributes(), attrs.Map{
			"template": attrs.String("Name of the server profile template. It also takes a URI. " +
				"Changing it links the profile to another template without changing its settings, and `\"\"` unlinks it."),
			"hardware_name": attrs.String("Name of the server, such as `Frame1, bay 3`. It also takes a URI. " +
				"Changing it moves the profile, `\"\"` unassigns it, and leaving it out does neither."),
			"hardware_uri":                  attrs.ReadOnlyString("URI of the server."),
			"enclosure_uri":                 attrs.ReadOnlyString("URI of a blade's enclosure."),
			"enclosure_bay":                 attrs.ReadOnlyString("Number of a blade's bay."),
			"associated_server":             attrs.ReadOnlyString("Serial number of the server that `BayAndServer` ties the profile to."),
			"ilo_ip":                        attrs.ReadOnlyString("Address of the server's iLO, or null if it has none."),
			"serial_number":                 attrs.Caseless("Serial number that the server reports. Setting it implies `UserDefined`. Changing it replaces the profile."),
			"uuid":                          attrs.Caseless("UUID that the server reports. Setting it implies `UserDefined`. Changing it replaces the profile."),
			"iscsi_initiator_name":          attrs.Trimmed("iSCSI initiator name. Setting it implies `UserDefined`."),
			"host_nvme_qualified_name_type": attrs.Enum("Where the NVMe qualified name comes from.", "AutoGenerated", userDefined),
			"host_nvme_qualified_name":      attrs.Trimmed("NVMe qualified name of the host. Setting it implies `UserDefined`."),

			"public_connection": attrs.Uncomputed(attrs.String("Name of the connection, declared or inherited, that `public_mac` and `public_slot_id` describe.")),
			"public_mac":        attrs.ReadOnlyString("MAC address of `public_connection`."),
			"public_slot_id":    attrs.ReadOnlyInt("The `id` of `public_connection`."),

			"force_flags": hardware.ForceFlagsAttribute(),
			"hw_filter":   attrs.ListOf(attrs.Uncomputed(attrs.String("Filters on servers. It has no effect."))),
			"power_state": attrs.Choice("Power state to put the server in, at create and when this value changes. `off` is a graceful shutdown. "+
				"A server that is later found in the other state gives a warning, and no diff.", on, off),
			"power_off": hardware.PowerOffAttribute(),

			"profile_uuid":                  attrs.IgnoredString("ID of the profile."),
			"service_manager":               attrs.IgnoredString("Service that manages the profile, if any."),
			"template_compliance":           attrs.IgnoredString("Whether the profile matches its template: `Compliant`, `NonCompliant` or `Unknown`."),
			"task_uri":                      attrs.IgnoredString("URI of the profile's last task."),
			"in_progress":                   attrs.IgnoredString("Whether a task is at work on the profile."),
			"server_hardware_reapply_state": attrs.IgnoredString("Whether adapter and boot settings are being applied again."),
			"modified":                      attrs.IgnoredString("When the profile last changed."),
			"state":                         attrs.IgnoredString("Stage of the profile's life, such as `Normal`."),
			"status":                        attrs.IgnoredString("Health of the profile, such as `OK`, `Warning` or `Critical`."),
			"scopes_uri":                    attrs.IgnoredString("URI at which the appliance lists the profile's scopes."),
		}),
		Blocks: attrs.Join(forProfile.blocks(), attrs.Blocks{"operation_type": operationBlock()}),
	}
}

func validateProfile(config *profileModel, diags *diag.Diagnostics) {
	if len(config.HardwareFilter.Elements()) > 0 {
		diags.AddAttributeWarning(path.Root("hw_filter"), "hw_filter has no effect", "It does not choose a server, and never did. Name one in hardware_name.")
	}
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
	moves := c.Doc.String("serverHardwareUri") != c.Before.String("serverHardwareUri")
	if server := c.Targets["hardware_name"]; server != nil {
		for key, own := range map[string]string{"serverHardwareTypeUri": "serverHardwareTypeUri", "enclosureGroupUri": "serverGroupUri"} {
			// What a template or the configuration says stands, for the appliance to judge.
			if c.Doc.String(key) == c.Before.String(key) && (moves || c.Creating()) && server.String(own) != "" {
				c.Doc[key] = server.String(own)
			}
		}
	}
	if err := transform(ctx, c, &c.Declared.settings); err != nil {
		return err
	}
	if moves && !c.Creating() {
		// With these, the appliance would leave the profile in its old bay.
		c.Doc["enclosureUri"], c.Doc["enclosureBay"] = nil, nil
	}
	return nil
}

func completeProfile(_ context.Context, c *change) error {
	forProfile.complete(c.Doc, c.Base, &c.Declared.settings)
	implyUserDefined(c.Doc, c.Base, "serialNumberType", "serialNumber", "uuid")
	implyUserDefined(c.Doc, c.Base, "iscsiInitiatorNameType", "iscsiInitiatorName")
	implyUserDefined(c.Doc, c.Base, "hostNVMeQualifiedNameType", "hostNVMeQualifiedName")
	localstorage.Complete(c, forProfile.disks(&c.Declared.settings))
	hardware.SetForceFlags(c.Query, c.Declared.ForceFlags)
	return nil
}

func reviewProfile(ctx context.Context, c *change, diags *diag.Diagnostics) error {
	inherits := c.Creating() && (c.Declared.Template.IsUnknown() || c.Declared.Template.ValueString() != "")
	return localstorage.Review(ctx, c, forProfile.disks(&c.Declared.settings), inherits, diags)
}

// checkAssignment keeps a gap in a reply from unassigning the profile.
func checkAssignment(ctx context.Context, c *change) error {
	if c.Prior == nil || c.Before.String("serverHardwareUri") != "" {
		return nil
	}
	uri, ok := hardware.Servers.URI(c.Prior.HardwareURI.ValueString())
	if !ok {
		return nil
	}
	if server, _ := c.Client.Get(ctx, uri); server.String("serverProfileUri") == c.URI {
		return fmt.Errorf("the appliance's reply lacks serverHardwareUri, although %q still has this profile. Sending it back would unassign the profile. "+
			"Nothing was changed. Refresh the profile in OneView, and apply again", hardware.Name(server))
	}
	return nil
}
