package attrs

import (
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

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
