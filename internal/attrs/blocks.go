package attrs

import (
	"maps"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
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
