package localstorage

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/hardware"
)

// ProfileTimeout allows for firmware, which takes over 30 minutes.
const ProfileTimeout = 90 * time.Minute

type profileStorageModel struct {
	lifecycle.Base
	ProfileURI      types.String `tfsdk:"server_profile_uri" ov:"-,fixed"`
	RemoveOnDestroy types.Bool   `tfsdk:"remove_on_destroy"  ov:"-"`
	ForceFlags      types.List   `tfsdk:"force_flags"        ov:"-"`

	Controllers mapper.Blocks[Controller] `tfsdk:"controller"       ov:"localStorage.controllers"`
	JBODs       mapper.Blocks[JBOD]       `tfsdk:"sas_logical_jbod" ov:"localStorage.sasLogicalJBODs"`
}

func (m *profileStorageModel) declared() Declared {
	return Declared{Controllers: m.Controllers, JBODs: m.JBODs, Parent: path.Empty()}
}

func profileStorage() *lifecycle.Definition[profileStorageModel] {
	type change = lifecycle.Change[profileStorageModel]
	return &lifecycle.Definition[profileStorageModel]{
		Name: "server_profile_local_storage", Unlisted: true, Kind: oneview.Profiles, Schema: profileStorageSchema(),
		Timeout: ProfileTimeout, TemplateKey: "serverProfileTemplateUri",
		Adopts: func(plan *profileStorageModel) string {
			uri, _ := oneview.Profiles.URI(plan.ProfileURI.ValueString())
			return uri
		},
		Leaves: func(prior *profileStorageModel) *profileStorageModel {
			if !prior.RemoveOnDestroy.ValueBool() {
				return nil
			}
			return &profileStorageModel{ForceFlags: prior.ForceFlags}
		},
		Harm: lifecycle.Harm[profileStorageModel]{
			OfWrite: storageImpact, HoldsData: true, Data: Data, Inputs: []string{"controller", "sas_logical_jbod"},
		},
		Validate: func(config *profileStorageModel, diags *diag.Diagnostics) { config.declared().Validate(diags) },
		Derive: func(_ context.Context, reading *lifecycle.Reading[profileStorageModel]) error {
			reading.Live.ProfileURI = reading.Live.URI
			return nil
		},
		Disarm: Disarm, Send: Send[profileStorageModel],
		Complete: func(ctx context.Context, c *change) error {
			hardware.SetForceFlags(c.Query, c.Declared.ForceFlags)
			if err := Complete(c, c.Declared.declared()); err != nil {
				return err
			}
			return checkNewJBODs(ctx, c)
		},
		Review: func(ctx context.Context, c *change, diags *diag.Diagnostics) error {
			return Review(ctx, c, c.Declared.declared(), false, diags)
		},
		Apply: func(ctx context.Context, c *change, write lifecycle.Step) error {
			return hardware.WithPower(ctx, c, hardware.Permission{PowerOff: c.Consent.Power()}, hardware.NoTurn, write)
		},
		Destroy: func(ctx context.Context, c *change, remove lifecycle.Step) error {
			return hardware.WithPower(ctx, c, hardware.Permission{PowerOff: c.Consent.Power()}, hardware.NoTurn, remove)
		},
	}
}

func profileStorageSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Disks of a server profile that is managed elsewhere, such as in another module. " +
			"It adds to what the profile has, and changes or deletes only what it declares. The profile itself must not declare `local_storage`.",
		Attributes: attrs.Map{
			"server_profile_uri": attrs.Required(attrs.URI("URI of the profile. Changing it replaces this resource, which by default leaves the old profile as it is.", oneview.Profiles.Collection)),
			"remove_on_destroy": attrs.Switch("Whether a destroy removes the declared controllers, logical drives and JBODs, with their data, which needs consent. " +
				"What the profile's template has stays. Default: `false`, which leaves everything."),
			"power_off":   hardware.PowerOffAttribute(),
			"force_flags": hardware.ForceFlagsAttribute(),
		},
		Blocks: Blocks(true),
	}
}
