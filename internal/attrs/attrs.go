// Package attrs builds the kinds of attribute and block that OneView's objects
// share. Each takes its description, and returns an ordinary Framework value.
//
// An optional argument is also computed, because the appliance fills it in.
package attrs

import (
	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/mapper"
)

// Map is the attributes of a schema or block.
type Map = map[string]schema.Attribute

// String is an optional string.
func String(description string, validators ...validator.String) schema.StringAttribute {
	return schema.StringAttribute{MarkdownDescription: description, Optional: true, Computed: true, Validators: validators}
}

// Int is an optional whole number.
func Int(description string, validators ...validator.Int64) schema.Int64Attribute {
	return schema.Int64Attribute{MarkdownDescription: description, Optional: true, Computed: true, Validators: validators}
}

// Count is an optional whole number that is not negative.
func Count(description string) schema.Int64Attribute {
	return Int(description, int64validator.AtLeast(0))
}

// Decimal is an optional number that may have a fraction.
func Decimal(description string) schema.NumberAttribute {
	return schema.NumberAttribute{Optional: true, Computed: true, MarkdownDescription: description}
}

// Bool is an optional boolean.
func Bool(description string) schema.BoolAttribute {
	return schema.BoolAttribute{MarkdownDescription: description, Optional: true, Computed: true}
}

// Required makes a string argument mandatory.
func Required(a schema.StringAttribute) schema.StringAttribute {
	a.Required, a.Optional, a.Computed = true, false, false
	return a
}

// Uncomputed makes a string argument null when it is not configured. That suits
// one that only the provider reads, and a nested id, which generated
// configuration would otherwise lack.
func Uncomputed(a schema.StringAttribute) schema.StringAttribute {
	a.Computed = false
	return a
}

// ElementID is the numeric id of a nested block. See [Uncomputed].
func ElementID(description string) schema.Int64Attribute {
	a := Count(description)
	a.Computed = false
	return a
}

// Switch is a boolean that only the provider reads.
func Switch(description string) schema.BoolAttribute {
	return schema.BoolAttribute{MarkdownDescription: description, Optional: true}
}

// Trigger is a boolean that gives a one-off order. See [mapper.Trigger].
func Trigger(description string) schema.BoolAttribute {
	a := Bool(description)
	a.Validators = []validator.Bool{mapper.Trigger{}}
	return a
}

// Secret is a string that is sent and never read back.
func Secret(description string) schema.StringAttribute {
	return schema.StringAttribute{
		MarkdownDescription: description + " The appliance does not report it, so a change made outside Terraform is not seen.",
		Optional:            true,
		Sensitive:           true,
	}
}

// ReadOnlyString is a string that the appliance reports.
func ReadOnlyString(description string) schema.StringAttribute {
	return schema.StringAttribute{MarkdownDescription: description, Computed: true}
}

// ReadOnlySecret is a sensitive string that the appliance reports.
func ReadOnlySecret(description string) schema.StringAttribute {
	return schema.StringAttribute{MarkdownDescription: description, Computed: true, Sensitive: true}
}

// ReadOnlyInt is a whole number that the appliance reports.
func ReadOnlyInt(description string) schema.Int64Attribute {
	return schema.Int64Attribute{MarkdownDescription: description, Computed: true}
}

// ReadOnlyBool is a boolean that the appliance reports.
func ReadOnlyBool(description string) schema.BoolAttribute {
	return schema.BoolAttribute{MarkdownDescription: description, Computed: true}
}

// MandatoryInt makes a number mandatory.
func MandatoryInt(a schema.Int64Attribute) schema.Int64Attribute {
	a.Required, a.Optional, a.Computed = true, false, false
	return a
}

// IntSet is an optional set of whole numbers.
func IntSet(description string, validators ...validator.Set) schema.SetAttribute {
	return schema.SetAttribute{
		MarkdownDescription: description, ElementType: types.Int64Type, Optional: true, Computed: true,
		Validators: append(validators, setvalidator.NoNullValues()),
	}
}

// IntList is an optional list of whole numbers.
func IntList(description string) schema.ListAttribute {
	return schema.ListAttribute{
		MarkdownDescription: description, ElementType: types.Int64Type, Optional: true, Computed: true,
		Validators: []validator.List{listvalidator.NoNullValues()},
	}
}
