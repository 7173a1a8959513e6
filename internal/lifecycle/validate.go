package lifecycle

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-oneview/internal/attrs"
)

// ValidateResourceConfig asks the Framework in any doubt, so that every message is still its own.
func (s Server) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	if s.SurelyValid(ctx, req) {
		return &tfprotov6.ValidateResourceConfigResponse{}, nil
	}
	return s.Protocol.ValidateResourceConfig(ctx, req)
}

// SurelyValid reports whether the Framework would have nothing to say of a configuration.
// It walks the value once, where the Framework starts from the root for each attribute.
func (s Server) SurelyValid(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) bool {
	in := s.instanceOf(req.TypeName)
	if in == nil {
		return false
	}
	config := in.unpack(req.Config)
	in.validate(in.Load(ctx, config, &in.diags), &in.diags)
	return len(in.diags) == 0 && validObject(ctx, in.bound.Attributes, in.bound.Blocks, config)
}

// validate checks what the schema cannot say.
func (t *Type) validate(config Model, diags *diag.Diagnostics) {
	if config == nil {
		return
	}
	for _, element := range t.mapper.Duplicates(config) {
		detail := element + " is declared more than once. Give each block a key of its own."
		diags.AddAttributeError(attributePath(element), "Duplicate block", detail)
	}
	for argument, reason := range t.mapper.Overruled(config) {
		detail := "It is not sent while " + reason + "."
		diags.AddAttributeWarning(attributePath(argument), argument+" has no effect", detail)
	}
	if t.Validate != nil {
		t.Validate(config, diags)
	}
}

// attributePath leads to the block in which an element's path starts.
func attributePath(element string) path.Path {
	block, _, _ := strings.Cut(element, "[")
	names := strings.Split(block, ".")
	where := path.Root(names[0])
	for _, name := range names[1:] {
		where = where.AtListIndex(0).AtName(name)
	}
	return where
}

func validObject(ctx context.Context, attributes attrs.Map, blocks attrs.Blocks, raw tftypes.Value) bool {
	var members map[string]tftypes.Value
	if raw.As(&members) != nil {
		return false
	}
	for name, member := range members {
		if attributes[name] != nil && !validAttribute(ctx, attributes[name], member) {
			return false
		}
		if blocks[name] != nil && !validBlock(ctx, blocks[name], member) {
			return false
		}
	}
	return true
}

func validBlock(ctx context.Context, block schema.Block, raw tftypes.Value) bool {
	var nested schema.NestedBlockObject
	var elements []tftypes.Value
	valid := block.GetDeprecationMessage() == ""
	switch block := block.(type) {
	case schema.SingleNestedBlock:
		valid = valid && len(block.Validators) == 0
		return valid && validObject(ctx, block.Attributes, block.Blocks, raw)
	case schema.SetNestedBlock:
		nested = block.NestedObject
		valid = valid && raw.As(&elements) == nil && len(block.Validators) == 0
	case schema.ListNestedBlock:
		nested = block.NestedObject
		valid = valid && raw.As(&elements) == nil
		// The Framework shows an absent block to validators as null.
		var list attr.Value = types.ListNull(types.StringType)
		if len(elements) > 0 && len(block.Validators) > 0 {
			list, _ = block.Type().ValueFromTerraform(ctx, raw) // After an error it is nil, and does not pass.
		}
		valid = valid && passes(ctx, schema.ListAttribute{Validators: block.Validators}, list)
	default:
		return false
	}
	invalid := func(element tftypes.Value) bool { return !validObject(ctx, nested.Attributes, nested.Blocks, element) }
	return valid && len(nested.Validators) == 0 && !slices.ContainsFunc(elements, invalid)
}

func validAttribute(ctx context.Context, a schema.Attribute, raw tftypes.Value) bool {
	switch {
	case !a.IsRequired() && !a.IsOptional():
		return raw.IsNull()
	case raw.IsNull() && a.IsRequired():
		return false
	case !raw.IsNull() && (a.IsWriteOnly() || a.GetDeprecationMessage() != ""):
		return false
	}
	value, err := a.GetType().ValueFromTerraform(ctx, raw)
	return err == nil && passes(ctx, a, value)
}

// passes runs validators with a configuration that has no attributes. One that
// looks beyond its own value fails on that, and is left to the Framework.
func passes(ctx context.Context, a schema.Attribute, value attr.Value) (ok bool) {
	var resp validator.StringResponse
	alone := tfsdk.Config{Schema: schema.Schema{}}
	switch a := a.(type) {
	case schema.StringAttribute:
		req := validator.StringRequest{Config: alone}
		req.ConfigValue, ok = value.(types.String)
		for _, v := range a.Validators {
			v.ValidateString(ctx, req, &resp)
		}
	case schema.Int64Attribute:
		req := validator.Int64Request{Config: alone}
		req.ConfigValue, ok = value.(types.Int64)
		for _, v := range a.Validators {
			v.ValidateInt64(ctx, req, (*validator.Int64Response)(&resp))
		}
	case schema.BoolAttribute:
		req := validator.BoolRequest{Config: alone}
		req.ConfigValue, ok = value.(types.Bool)
		for _, v := range a.Validators {
			v.ValidateBool(ctx, req, (*validator.BoolResponse)(&resp))
		}
	case schema.ListAttribute:
		req := validator.ListRequest{Config: alone}
		req.ConfigValue, ok = value.(types.List)
		for _, v := range a.Validators {
			v.ValidateList(ctx, req, (*validator.ListResponse)(&resp))
		}
	case schema.SetAttribute:
		req := validator.SetRequest{Config: alone}
		req.ConfigValue, ok = value.(types.Set)
		for _, v := range a.Validators {
			v.ValidateSet(ctx, req, (*validator.SetResponse)(&resp))
		}
	}
	return ok && len(resp.Diagnostics) == 0
}
