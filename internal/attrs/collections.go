package attrs

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/mapper"
)

// SetOf is an optional set whose elements are like the given string.
func SetOf(element schema.StringAttribute) schema.SetAttribute {
	return schema.SetAttribute{
		MarkdownDescription: element.MarkdownDescription, ElementType: types.StringType,
		Optional: element.Optional, Computed: element.Computed,
		Validators: []validator.Set{eachOf(element)},
	}
}

// ListOf is an optional list whose elements are like the given string.
func ListOf(element schema.StringAttribute) schema.ListAttribute {
	return schema.ListAttribute{
		MarkdownDescription: element.MarkdownDescription, ElementType: types.StringType,
		Optional: element.Optional, Computed: element.Computed,
		Validators: []validator.List{eachOf(element)},
	}
}

// ReadOnlyMap is a map of strings that the provider reports.
func ReadOnlyMap(description string) schema.MapAttribute {
	return schema.MapAttribute{MarkdownDescription: description, ElementType: types.StringType, Computed: true}
}

// each applies a spelling to every element of a list or set.
type each struct{ spelling }

func eachOf(element schema.StringAttribute) each {
	for _, v := range element.Validators {
		if s, ok := v.(spelling); ok {
			return each{s}
		}
	}
	return each{spelling{spell: func(typed string) string { return typed }}}
}

func (e each) ValidateSet(_ context.Context, req validator.SetRequest, resp *validator.SetResponse) {
	e.validate(req.Path, req.ConfigValue, &resp.Diagnostics)
}

func (e each) ValidateList(_ context.Context, req validator.ListRequest, resp *validator.ListResponse) {
	e.validate(req.Path, req.ConfigValue, &resp.Diagnostics)
}

func (e each) validate(where path.Path, collection mapper.Collection, diags *diag.Diagnostics) {
	for _, element := range collection.Elements() {
		switch text, _ := element.(types.String); {
		case text.IsUnknown():
		case text.ValueString() == "":
			diags.AddAttributeError(where, "Empty element in "+lastName(where), "Remove the null or empty string from "+lastName(where)+".")
		default:
			e.report(where, text.ValueString(), diags)
		}
	}
}
