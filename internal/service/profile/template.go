package profile

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/localstorage"
)

type templateModel struct {
	settings
	ProfileDescription types.String `tfsdk:"server_profile_description" ov:"serverProfileDescription"`
	Revision           types.String `tfsdk:"revision"                   ov:"-,initial=0.0.0"`
}

type (
	templateInput   = lifecycle.Input[*templateModel]
	templateReading = lifecycle.Reading[*templateModel]
)

func template() lifecycle.Resource[*templateModel] {
	return lifecycle.Resource[*templateModel]{
		Name: "server_profile_template", Kind: oneview.Templates, References: hardwareReferences,
		Schema: schema.Schema{
			MarkdownDescription: "A server profile template: the settings that new server profiles start from. " +
				"Changing it changes no profile, but marks them as out of line.",
			Attributes: attrs.Join(forTemplate.attributes(), attrs.Map{
				"server_profile_description": attrs.String("Description that new profiles get."),
				"revision":                   revisionAttribute(),
			}),
			Blocks: forTemplate.blocks(),
		},
		Validate: func(config *templateModel, diags *diag.Diagnostics) {
			forTemplate.disks(&config.settings).Validate(diags)
		},
		Compare: reviseTemplate, Read: readRevision,
		Build: lifecycle.Build[*templateModel]{Start: startTemplate, Complete: completeTemplate, Review: reviewTemplate},
		Harm:  lifecycle.Harm[*templateModel]{OfWrite: templateImpact, HoldsData: true},
		Store: lifecycle.Store[*templateModel]{
			Update: updateTemplate, Record: recordTemplateEdit, CheckDelete: checkTemplateUnused,
		},
	}
}

func startTemplate(ctx context.Context, in templateInput, doc jsondoc.Object) (jsondoc.Object, error) {
	return transform(ctx, in.Change, &in.Declared.settings, doc)
}

func completeTemplate(_ context.Context, in templateInput, req lifecycle.Request) (lifecycle.Request, error) {
	forTemplate.complete(req.Doc, req.Base, &in.Declared.settings)
	localstorage.NumberJBODs(req.Doc, req.Base)
	return req, nil
}

func reviewTemplate(ctx context.Context, in templateInput, req lifecycle.Request, diags *diag.Diagnostics) error {
	if err := planTemplateEdit(ctx, in, req); err != nil {
		return err
	}
	return localstorage.Review(ctx, in.Change, req, forTemplate.disks(&in.Declared.settings), false, diags)
}

func updateTemplate(ctx context.Context, in templateInput, req lifecycle.Request) error {
	sameSecrets := in.Prior != nil && slices.Equal(iloSecrets(&in.Prior.settings), iloSecrets(&in.Plan.settings))
	err := in.Put(ctx, keepingPasswords(in.Before, req, sameSecrets))
	return askForPasswords(err, unknownPasswords(req.Doc))
}
