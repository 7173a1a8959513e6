package provider

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-oneview/internal/jsondoc"
)

// adopting adds what the Framework has no hook for, to take existing objects over.
type adopting struct{ Server }

// UpgradeResourceState opens state from old legacy releases, which changed the
// type of attributes and kept schema version 0. A value that no longer fits
// becomes null, and the next refresh reads it again.
func (a adopting) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	resp, err := a.Server.UpgradeResourceState(ctx, req)
	t := resourcesByName()[req.TypeName]
	if err != nil || resp.UpgradedState != nil || req.RawState == nil || t == nil {
		return resp, err
	}
	state, parseErr := jsondoc.Parse(req.RawState.JSON)
	if parseErr != nil {
		return resp, nil //nolint:nilerr // The Framework's diagnostic says what is wrong.
	}
	fitting, err := json.Marshal(fitted(state, t.Mapper().TerraformType()))
	if err != nil {
		return nil, err
	}
	return a.Server.UpgradeResourceState(ctx, &tfprotov6.UpgradeResourceStateRequest{TypeName: req.TypeName, Version: req.Version, RawState: &tfprotov6.RawState{JSON: fitting}})
}

func fitted(value jsondoc.Value, to tftypes.Type) jsondoc.Value {
	object, isObject := value.(jsondoc.Object)
	array, isArray := value.(jsondoc.Array)
	switch to := to.(type) {
	case tftypes.Object:
		if !isObject {
			return nil
		}
		fitting := jsondoc.Object{}
		for name, memberType := range to.AttributeTypes {
			fitting[name] = fitted(object[name], memberType)
		}
		return fitting
	case tftypes.List:
		return fittedElements(array, isArray, to.ElementType)
	case tftypes.Set:
		return fittedElements(array, isArray, to.ElementType)
	}
	encoded, _ := json.Marshal(value) // It came from JSON.
	if _, err := (tfprotov6.RawState{JSON: encoded}).Unmarshal(to); err != nil {
		return nil
	}
	return value
}

func fittedElements(array jsondoc.Array, isArray bool, to tftypes.Type) jsondoc.Value {
	if !isArray {
		return nil
	}
	fitting := jsondoc.Array{}
	for _, element := range array {
		if element = fitted(element, to); element != nil {
			fitting = append(fitting, element)
		}
	}
	return fitting
}

// GenerateResourceConfig is called by Terraform 1.14 and later. Earlier releases
// generate every optional argument, which plans the same, with warnings.
func (a adopting) GenerateResourceConfig(ctx context.Context, req *tfprotov6.GenerateResourceConfigRequest) (*tfprotov6.GenerateResourceConfigResponse, error) {
	resp, err := a.Server.GenerateResourceConfig(ctx, req)
	if err != nil || resp.Config == nil {
		return resp, err
	}
	t := resourcesByName()[req.TypeName]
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
