package provider

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-oneview/internal/jsondoc"
)

// adopting adds what the Framework has no hook for, mostly to take existing objects over.
type adopting struct{ Server }

// UpgradeResourceState opens state from old legacy releases, which changed the
// type of attributes and kept schema version 0. A value that no longer fits
// becomes null, and the next refresh reads it again.
func (a adopting) UpgradeResourceState(
	ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	t := resourceNamed(req.TypeName)
	if t == nil || t.Mapper() == nil || req.RawState == nil || req.Version != 0 {
		return a.Server.UpgradeResourceState(ctx, req)
	}
	stored, err := jsondoc.ParseObject(req.RawState.JSON)
	if err != nil {
		return a.Server.UpgradeResourceState(ctx, req) // It says what is wrong.
	}
	state, err := tfprotov6.NewDynamicValue(t.Mapper().TerraformType(), t.Mapper().FromStateFile(stored))
	return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: &state}, err
}

// ValidateActionConfig lets an action have a write-only argument. The Framework takes each client
// of an action for one that is too old for that, although actions came later.
func (a adopting) ValidateActionConfig(
	ctx context.Context, req *tfprotov6.ValidateActionConfigRequest,
) (*tfprotov6.ValidateActionConfigResponse, error) {
	resp, err := a.Server.ValidateActionConfig(ctx, req)
	if err == nil {
		resp.Diagnostics = slices.DeleteFunc(resp.Diagnostics, func(d *tfprotov6.Diagnostic) bool {
			return d.Summary == "WriteOnly Attribute Not Allowed"
		})
	}
	return resp, err
}

// GetProviderSchema offers GenerateResourceConfig, which the Framework serves and does not announce.
func (a adopting) GetProviderSchema(
	ctx context.Context, req *tfprotov6.GetProviderSchemaRequest,
) (*tfprotov6.GetProviderSchemaResponse, error) {
	resp, err := a.Server.GetProviderSchema(ctx, req)
	if err == nil && resp.ServerCapabilities != nil {
		resp.ServerCapabilities.GenerateResourceConfig = true
	}
	return resp, err
}

// GenerateResourceConfig is called by Terraform 1.14 and later. Earlier releases
// generate every optional argument, which plans the same, with warnings.
func (a adopting) GenerateResourceConfig(
	ctx context.Context, req *tfprotov6.GenerateResourceConfigRequest,
) (*tfprotov6.GenerateResourceConfigResponse, error) {
	resp, err := a.Server.GenerateResourceConfig(ctx, req)
	if err != nil || resp.Config == nil {
		return resp, err
	}
	t := resourceNamed(req.TypeName)
	stateType := t.Mapper().TerraformType()
	config, err := resp.Config.Unmarshal(stateType)
	if err != nil {
		return nil, err
	}
	model, err := t.Mapper().FromTerraform(ctx, config)
	if err != nil || model == nil {
		return resp, err
	}
	if config, err = t.Mapper().ToTerraform(ctx, t.Tidied(model)); err == nil {
		*resp.Config, err = tfprotov6.NewDynamicValue(stateType, config)
	}
	return resp, err
}
