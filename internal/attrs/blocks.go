package attrs

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"

	"terraform-provider-oneview/internal/mapper"
)

// Blocks is the nested blocks of a schema or block.
type Blocks = map[string]schema.Block

// Single is a block that is written at most once. It is a list, as in the
// legacy provider, so that expressions such as boot[0].boot_order still work.
func Single(description string, attributes Map, blocks Blocks) schema.ListNestedBlock {
	block := List(description+" At most one.", attributes, blocks)
	block.Validators = []validator.List{listvalidator.SizeAtMost(1)}
	return block
}

// List is a repeated block.
func List(description string, attributes Map, blocks Blocks) schema.ListNestedBlock {
	block := schema.ListNestedBlock{MarkdownDescription: description, NestedObject: nested(attributes, blocks)}
	block.CustomType, _ = block.Type().(basetypes.ListTypable)
	return block
}

// Set is a repeated block without order. It must hold no secret, and the
// Framework is slow on one that holds blocks.
func Set(description string, attributes Map, blocks Blocks) schema.SetNestedBlock {
	block := schema.SetNestedBlock{MarkdownDescription: description, NestedObject: nested(attributes, blocks)}
	block.CustomType, _ = block.Type().(basetypes.SetTypable)
	return block
}

// nested caches the object's type, which the Framework would otherwise rebuild
// for every path that it walks.
func nested(attributes Map, blocks Blocks) schema.NestedBlockObject {
	object := schema.NestedBlockObject{Attributes: attributes, Blocks: blocks}
	object.CustomType = object.Type()
	return object
}

// Join returns the union of the maps. A later one wins.
func Join[T any](parts ...map[string]T) map[string]T {
	joined := map[string]T{}
	for _, part := range parts {
		maps.Copy(joined, part)
	}
	return joined
}

// If returns part when the condition holds, for use with [Join].
func If[T any](condition bool, part map[string]T) map[string]T {
	if condition {
		return part
	}
	return nil
}

// WithWriteOnly gives each secret, at any depth, a write-only form and its version.
// It leaves sets alone, since Terraform allows no write-only value in one.
func WithWriteOnly(attributes Map, blocks Blocks) (Map, Blocks) {
	all, nestedBlocks := Join(attributes), Join(blocks)
	for name, attribute := range attributes {
		if secret, ok := attribute.(schema.StringAttribute); ok && secret.Sensitive && !secret.Computed {
			all = Join(all, writeOnlyPair(name, secret))
		}
	}
	for name, block := range blocks {
		if list, ok := block.(schema.ListNestedBlock); ok {
			list.NestedObject = nested(WithWriteOnly(list.NestedObject.Attributes, list.NestedObject.Blocks))
			list.CustomType = nil
			list.CustomType, _ = list.Type().(basetypes.ListTypable)
			nestedBlocks[name] = list
		}
	}
	return all, nestedBlocks
}

func writeOnlyPair(name string, secret schema.StringAttribute) Map {
	value, version := name+mapper.WriteOnlySuffix, name+mapper.VersionSuffix
	sibling := func(name string) path.Expression { return path.MatchRelative().AtParent().AtName(name) }
	needsVersion := stringvalidator.AlsoRequires(sibling(version))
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
			Validators:          append(slices.Clone(secret.Validators), exclusion, needsVersion),
		},
		version: schema.Int64Attribute{
			Optional: true, MarkdownDescription: "Any number. Change it to send `" + value + "` again.",
			Validators: []validator.Int64{int64validator.AlsoRequires(sibling(value))},
		},
	}
}
