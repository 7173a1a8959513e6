package mapper

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-oneview/internal/jsondoc"
)

// Mapper is a model type bound to a schema. It is safe for concurrent use.
type Mapper[M any] struct {
	root   *object
	fields []placed // those that have JSON of their own
}

// object is the root of a model, or the content of one of its blocks.
type object struct {
	goType  reflect.Type
	rawType tftypes.Object
	fields  []*field // the leaves, and then the blocks
	leaves  []*field
	blocks  []*field
	keys    []*field
}

// Bind indexes M for a schema. It fails if an attribute has no field, if their
// types disagree or if a tag is malformed.
func Bind[M any](s schema.Schema) (*Mapper[M], error) {
	return BindType[M](reflect.TypeFor[M]().Elem(), s)
}

// BindType is [Bind] for an M that is an interface, which a pointer to the model implements.
func BindType[M any](model reflect.Type, s schema.Schema) (*Mapper[M], error) {
	root, err := bindObject(model, schema.NestedBlockObject{Attributes: s.Attributes, Blocks: s.Blocks}, "")
	if err != nil {
		return nil, err
	}
	fields := slices.DeleteFunc(root.placedFields(rootPlace, true, false), placed.lacksJSON)
	return &Mapper[M]{root: root, fields: fields}, nil
}

func bindObject(model reflect.Type, content schema.NestedBlockObject, jsonPath string) (*object, error) {
	attributes, blocks := content.Attributes, content.Blocks
	o := &object{goType: model, rawType: tftypes.Object{AttributeTypes: map[string]tftypes.Type{}}}
	var names []string
	for _, member := range reflect.VisibleFields(model) {
		name := member.Tag.Get("tfsdk")
		names = append(names, name)
		if attributes[name] == nil && blocks[name] == nil {
			continue
		}
		f, err := bindField(member, attributes[name], blocks[name], jsonPath)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		f.hasWriteOnly = f.secret && attributes[name+VersionSuffix] != nil
		o.add(f)
	}
	o.fields = slices.Concat(o.leaves, o.blocks)
	return o, errors.Join(unbound(o, attributes), unbound(o, blocks), o.linkSiblings(names))
}

func (o *object) add(f *field) {
	o.rawType.AttributeTypes[f.name] = f.rawType
	if f.element != nil {
		o.blocks = append(o.blocks, f)
		return
	}
	o.leaves = append(o.leaves, f)
	if f.hasWriteOnly {
		o.rawType.AttributeTypes[f.name+WriteOnlySuffix] = tftypes.String
		o.rawType.AttributeTypes[f.name+VersionSuffix] = tftypes.Number
	}
	if f.key {
		o.keys = append(o.keys, f)
	}
}

func unbound[T any](o *object, members map[string]T) error {
	for name := range members {
		if o.rawType.AttributeTypes[name] == nil {
			return fmt.Errorf("%s has no field in %s", name, o.goType)
		}
	}
	return nil
}

// linkSiblings resolves "unless", "with", "follows" and "needs". A sibling that this schema
// leaves out is skipped, but it must be in the model.
func (o *object) linkSiblings(inModel []string) error {
	for _, f := range o.leaves {
		for _, word := range slices.Concat(f.follows, f.needs, f.unlessWords, f.withWords) {
			name, _, _ := strings.Cut(word, ":")
			if !slices.Contains(inModel, name) {
				return fmt.Errorf("%s: the tag names %s, which is not in %s", f.name, name, o.goType)
			}
		}
		f.unless, f.with = o.conditions(f.unlessWords), o.conditions(f.withWords)
		for _, choice := range f.with {
			f.follows = append(f.follows, choice.sibling.name)
		}
	}
	return nil
}

func (o *object) conditions(words []string) (conditions []condition) {
	for _, word := range words {
		name, value, _ := strings.Cut(word, ":")
		if sibling := o.field(name); sibling != nil && sibling.element == nil {
			conditions = append(conditions, condition{sibling, value})
		}
	}
	return conditions
}

func bindField(member reflect.StructField, attribute schema.Attribute, block schema.Block, at string) (*field, error) {
	f := &field{name: member.Tag.Get("tfsdk"), index: member.Index, goType: member.Type}
	if err := f.parseTag(member.Tag.Get("ov")); err != nil {
		return nil, err
	}
	f.absolute = f.path.Under(at)
	f.shape = jsondoc.Shape(f.absolute)
	switch block := block.(type) {
	case nil:
		f.required, f.computed = attribute.IsRequired(), attribute.IsComputed()
		f.settable = f.required || attribute.IsOptional()
		f.sensitive = attribute.IsSensitive()
		f.secret = f.sensitive && !f.computed
		f.readonly = f.readValidators(attribute) || f.readonly || !f.settable
		return f, f.bindLeaf(attribute.GetType())
	case schema.ListNestedBlock:
		return f, f.bindBlock(block.NestedObject)
	case schema.SetNestedBlock:
		f.unordered = true
		return f, f.bindBlock(block.NestedObject)
	default:
		// Such as timeouts, which the model holds as one value.
		f.settable = true
		return f, f.bindLeaf(block.Type())
	}
}

func (f *field) bindLeaf(attrType attr.Type) (err error) {
	ctx := context.Background()
	f.attrType, f.rawType = attrType, attrType.TerraformType(ctx)
	isNumberOrBool := attrType.Equal(types.Int64Type) || attrType.Equal(types.BoolType)
	f.converted = isNumberOrBool && f.goType == reflect.TypeFor[types.String]()
	if f.converted {
		f.attrType = types.StringType
	}
	scalar := f.attrType
	if collection, ok := attrType.(attr.TypeWithElementType); ok {
		scalar = collection.ElementType()
	}
	f.jsonNumber = f.jsonNumber || scalar.Equal(types.Int64Type)
	f.jsonBool = f.jsonBool || f.attrType.Equal(types.BoolType)
	if want := reflect.TypeOf(f.attrType.ValueType(ctx)); want != f.goType {
		return fmt.Errorf("the schema has %s where the model has %s", want, f.goType)
	}
	unknown := tftypes.NewValue(f.attrType.TerraformType(ctx), tftypes.UnknownValue)
	f.unknown, err = f.attrType.ValueFromTerraform(ctx, unknown)
	f.null, _ = reflect.Zero(f.goType).Interface().(attr.Value)
	return err
}

func (f *field) bindBlock(nested schema.NestedBlockObject) (err error) {
	holder, ok := reflect.Zero(f.goType).Interface().(blockHolder)
	if !ok {
		return fmt.Errorf("the schema has a block where the model has %s", f.goType)
	}
	var element reflect.Type
	element, f.single = holder.shape()
	if f.element, err = bindObject(element, nested, f.absolute); err != nil {
		return err
	}
	f.rawType = tftypes.List{ElementType: f.element.rawType}
	if f.unordered {
		f.rawType = tftypes.Set{ElementType: f.element.rawType}
	}
	return nil
}

func (f *field) readValidators(attribute schema.Attribute) (inert bool) {
	switch attribute := attribute.(type) {
	case schema.StringAttribute:
		f.meaning, _ = findValidator[Meaning](attribute.Validators)
		_, inert = findValidator[Inert](attribute.Validators)
	case schema.Int64Attribute:
		_, inert = findValidator[Inert](attribute.Validators)
	case schema.ListAttribute:
		f.meaning, _ = findValidator[Meaning](attribute.Validators)
	case schema.SetAttribute:
		f.meaning, _ = findValidator[Meaning](attribute.Validators)
		f.unordered = true
	case schema.BoolAttribute:
		_, f.trigger = findValidator[Trigger](attribute.Validators)
		_, inert = findValidator[Inert](attribute.Validators)
	}
	return inert
}

func findValidator[T, V any](validators []V) (found T, ok bool) {
	for _, v := range validators {
		if match, ok := any(v).(T); ok {
			return match, true
		}
	}
	return found, false
}
