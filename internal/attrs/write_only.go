package attrs

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"

	"terraform-provider-oneview/internal/mapper"
)

// WithTwins gives each secret, at any depth, a write-only twin and its version.
// It leaves sets alone, since Terraform allows no write-only value in one.
func WithTwins(attributes Map, blocks Blocks) (Map, Blocks) {
	twinned, nestedBlocks := Join(attributes), Join(blocks)
	for name, attribute := range attributes {
		if secret, ok := attribute.(schema.StringAttribute); ok && secret.Sensitive && !secret.Computed {
			twinned = Join(twinned, twins(name, secret))
		}
	}
	for name, block := range blocks {
		if list, ok := block.(schema.ListNestedBlock); ok {
			list.NestedObject, list.CustomType = nested(WithTwins(list.NestedObject.Attributes, list.NestedObject.Blocks)), nil
			list.CustomType, _ = list.Type().(basetypes.ListTypable)
			nestedBlocks[name] = list
		}
	}
	return twinned, nestedBlocks
}

func twins(name string, secret schema.StringAttribute) Map {
	value, version := name+mapper.WriteOnlySuffix, name+mapper.VersionSuffix
	sibling := func(name string) path.Expression { return path.MatchRelative().AtParent().AtName(name) }
	exclusion := stringvalidator.ConflictsWith(sibling(name))
	if secret.Required {
		exclusion = stringvalidator.ExactlyOneOf(sibling(name))
		secret.Required, secret.Optional = false, true
		secret.MarkdownDescription += " It or `" + value + "` is required."
	}
	return Map{
		name: secret,
		value: schema.StringAttribute{
			Optional: true, Sensitive: true, WriteOnly: true,
			MarkdownDescription: "`" + name + "`, kept out of plan and state. It needs `" + version + "`.",
			Validators:          append(slices.Clone(secret.Validators), exclusion, stringvalidator.AlsoRequires(sibling(version))),
		},
		version: schema.Int64Attribute{
			Optional: true, MarkdownDescription: "Any number. Change it to send `" + value + "` again.",
			Validators: []validator.Int64{int64validator.AlsoRequires(sibling(value))},
		},
	}
}
