package profile

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/service/localstorage"
)

type templateModel struct {
	settings
	ProfileDescription types.String `tfsdk:"server_profile_description" ov:"serverProfileDescription"`
}

func template() *lifecycle.Definition[templateModel] {
	return &lifecycle.Definition[templateModel]{
		Name: "server_profile_template", Kind: templates, WireType: wireType("ServerProfileTemplateV", 4),
		References: hardwareReferences(func(m *templateModel) *settings { return &m.settings }),
		Schema: schema.Schema{
			MarkdownDescription: "A server profile template: the settings that new server profiles start from. " +
				"Changing it changes no profile, but marks them as out of line.",
			Attributes: attrs.Join(forTemplate.attributes(), attrs.Map{
				"server_profile_description": attrs.String("Description that new profiles get."),
			}),
			Blocks: forTemplate.blocks(),
		},
		Harm: lifecycle.Harm[templateModel]{OfWrite: templateImpact, HoldsData: true}, CheckDestroy: checkTemplateUnused,
		Start: func(ctx context.Context, change *lifecycle.Change[templateModel]) error {
			return transform(ctx, change, &change.Declared.settings)
		},
		Complete: func(_ context.Context, change *lifecycle.Change[templateModel]) error {
			forTemplate.complete(change.Doc, change.Base, &change.Declared.settings)
			localstorage.NumberJBODs(change.Doc, change.Base)
			return nil
		},
		Send: mindingPasswords(func(m *templateModel) *settings { return &m.settings }, func(ctx context.Context, change *lifecycle.Change[templateModel]) error {
			return change.Put(ctx, change.Doc)
		}),
		Validate: func(config *templateModel, diags *diag.Diagnostics) {
			forTemplate.disks(&config.settings).Validate(diags)
		},
		Review: func(ctx context.Context, change *lifecycle.Change[templateModel], diags *diag.Diagnostics) error {
			return localstorage.Review(ctx, change, forTemplate.disks(&change.Declared.settings), false, diags)
		},
	}
}
