package appliance

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

type licenseModel struct {
	lifecycle.Base
	Key         types.String `tfsdk:"license_key"        ov:"key"`
	Product     types.String `tfsdk:"product"            ov:"product,readonly"`
	LicenseType types.String `tfsdk:"license_type"       ov:"licenseType,readonly"`
	Total       types.Int64  `tfsdk:"total_capacity"     ov:"totalCapacity,readonly"`
	Available   types.Int64  `tfsdk:"available_capacity" ov:"availableCapacity,readonly,volatile"`
}

type licenseInput = lifecycle.Input[*licenseModel]

func license() lifecycle.Resource[*licenseModel] {
	key := attrs.Secret("")
	key.MarkdownDescription = "The key, as HPE issued it. A create needs it. Changing it, or its version, replaces the license."
	key.Validators = attrs.Spelt("", oneLine, nil).Validators
	return lifecycle.Resource[*licenseModel]{
		Name: "license", Kind: oneview.Licenses, Compare: compareKeys,
		Identity: lifecycle.Identity[*licenseModel]{
			ID: client.LastPart, Existing: existingLicenses,
			Address: func(*licenseModel) string { return "new key" },
			// The list also counts the servers that lack a license.
			Listed: func(doc jsondoc.Object) bool { return doc.String("licenseType") != "Unlicensed" },
		},
		Build: lifecycle.Build[*licenseModel]{
			Review: func(_ context.Context, in licenseInput, req lifecycle.Request, _ *diag.Diagnostics) error {
				return needs(in.Change, req, "license_key", "key")
			},
		},
		Store: lifecycle.Store[*licenseModel]{Update: checkSameKey},
		Schema: schema.Schema{
			MarkdownDescription: "A license key on the appliance. OneView refuses to remove one that is assigned to hardware.",
			Attributes: attrs.Map{
				"license_key":        key,
				"product":            attrs.ReadOnlyString("What the key licenses."),
				"license_type":       attrs.ReadOnlyString("Kind of license, such as `Permanent`."),
				"total_capacity":     attrs.ReadOnlyInt("How many devices it covers."),
				"available_capacity": attrs.ReadOnlyInt("How many of those are left."),
			},
		},
	}
}

// oneLine undoes what a mail or a file does to a key.
func oneLine(key string) string { return strings.Join(strings.Fields(key), " ") }

// compareKeys leaves to checkSameKey a key that state cannot be compared with, as after an import.
func compareKeys(config, prior *licenseModel) (*licenseModel, []string) {
	alike := mapper.Known(config.Key) && mapper.Known(prior.Key) &&
		mapper.IsWriteOnly(config.Key) == mapper.IsWriteOnly(prior.Key)
	switch {
	case !alike || oneLine(config.Key.ValueString()) == oneLine(prior.Key.ValueString()):
		return config, nil
	case mapper.IsWriteOnly(config.Key):
		return config, []string{"license_key" + mapper.VersionSuffix}
	}
	return config, []string{"license_key"}
}

func existingLicenses(ctx context.Context, in licenseInput) ([]jsondoc.Object, error) {
	all, err := in.Client.Members(ctx, oneview.Licenses)
	key := oneLine(in.Secrets.Key.ValueString())
	return slices.DeleteFunc(all, func(doc jsondoc.Object) bool {
		return key == "" || oneLine(doc.String("key")) != key
	}), err
}

// checkSameKey sends nothing, since a license cannot be changed.
func checkSameKey(_ context.Context, in licenseInput, req lifecycle.Request) error {
	if held := oneLine(in.Before.String("key")); held != "" && held != oneLine(req.Doc.String("key")) {
		return blame("license_key", errors.New("this license has another key. Import the one that has this key, or replace it with -replace"))
	}
	return nil
}
