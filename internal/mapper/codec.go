package mapper

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-oneview/internal/jsondoc"
)

// FromTerraform reads a configuration, plan or state. A null one gives nil.
// It stands in for the Framework's Get, which cannot hold an unknown block.
func (m *Mapper[M]) FromTerraform(ctx context.Context, raw tftypes.Value) (M, error) {
	if raw.IsNull() {
		return modelOf[M](item{}), nil
	}
	it, err := m.root.fromTerraform(ctx, raw, false)
	return modelOf[M](it), err
}

// ToTerraform is the reverse of [Mapper.FromTerraform].
func (m *Mapper[M]) ToTerraform(ctx context.Context, model M) (tftypes.Value, error) {
	it := itemOf(model)
	if !it.exists() {
		return tftypes.NewValue(m.TerraformType(), nil), nil
	}
	return m.root.toTerraform(ctx, it)
}

// fromTerraform gives a write-only secret its stand-in, unless it is to reveal it.
func (o *object) fromTerraform(ctx context.Context, raw tftypes.Value, reveal bool) (item, error) {
	it := o.newItem()
	var members map[string]tftypes.Value
	if err := raw.As(&members); err != nil {
		return it, err
	}
	for _, f := range o.leaves {
		value, err := f.leafFromTerraform(ctx, members[f.name])
		if f.hasWriteOnly && !members[f.name+VersionSuffix].IsNull() {
			value = standInFor(members[f.name+VersionSuffix])
			if reveal {
				value, err = f.leafFromTerraform(ctx, members[f.name+WriteOnlySuffix])
			}
		}
		if err != nil {
			return it, fmt.Errorf("%s: %w", f.name, err)
		}
		it.set(f, value)
	}
	for _, f := range o.blocks {
		if err := f.blockFromTerraform(ctx, members[f.name], it, reveal); err != nil {
			return it, fmt.Errorf("%s: %w", f.name, err)
		}
	}
	return it, nil
}

func (f *field) leafFromTerraform(ctx context.Context, raw tftypes.Value) (attr.Value, error) {
	switch {
	case !raw.IsKnown():
		return f.unknown, nil
	case raw.IsNull():
		return f.null, nil
	case !f.converted:
		return f.attrType.ValueFromTerraform(ctx, raw)
	case f.rawType.Is(tftypes.Bool):
		var flag bool
		err := raw.As(&flag)
		return types.StringValue(strconv.FormatBool(flag)), err
	default:
		var number big.Float
		err := raw.As(&number)
		return types.StringValue(number.Text('f', -1)), err
	}
}

func (f *field) blockFromTerraform(ctx context.Context, raw tftypes.Value, parent item, reveal bool) (err error) {
	var elements []tftypes.Value
	if raw.IsKnown() {
		if err := raw.As(&elements); err != nil {
			return err
		}
	}
	if !raw.IsKnown() || slices.ContainsFunc(elements, func(e tftypes.Value) bool { return !e.IsKnown() }) {
		parent.setItemsUnknown(f)
		return nil
	}
	items := make([]item, len(elements))
	for i, element := range elements {
		if items[i], err = f.element.fromTerraform(ctx, element, reveal); err != nil {
			return err
		}
	}
	parent.setItems(f, items)
	return nil
}

func (o *object) toTerraform(ctx context.Context, it item) (_ tftypes.Value, err error) {
	members := make(map[string]tftypes.Value, len(o.rawType.AttributeTypes))
	for _, f := range o.leaves {
		if members[f.name], err = f.leafToTerraform(ctx, it.get(f)); err != nil {
			return tftypes.Value{}, fmt.Errorf("%s: %w", f.name, err)
		}
		if f.hasWriteOnly {
			f.writeOnlyToTerraform(it.get(f), members)
		}
	}
	for _, f := range o.blocks {
		if members[f.name], err = f.blockToTerraform(ctx, it); err != nil {
			return tftypes.Value{}, fmt.Errorf("%s: %w", f.name, err)
		}
	}
	return tftypes.NewValue(o.rawType, members), nil
}

func (f *field) leafToTerraform(ctx context.Context, value attr.Value) (tftypes.Value, error) {
	switch {
	case value.IsUnknown():
		return tftypes.NewValue(f.rawType, tftypes.UnknownValue), nil
	case value.IsNull():
		return tftypes.NewValue(f.rawType, nil), nil
	case !f.converted:
		return value.ToTerraformValue(ctx)
	case f.rawType.Is(tftypes.Bool):
		return tftypes.NewValue(f.rawType, text(value) == "true"), nil
	}
	if n, err := strconv.ParseInt(text(value), 10, 64); err == nil {
		return tftypes.NewValue(f.rawType, n), nil
	}
	// Text such as "" has no number to stand for it.
	return tftypes.NewValue(f.rawType, nil), nil
}

func (f *field) blockToTerraform(ctx context.Context, parent item) (_ tftypes.Value, err error) {
	if parent.itemsUnknown(f) {
		return tftypes.NewValue(f.rawType, tftypes.UnknownValue), nil
	}
	items := parent.items(f)
	elements := make([]tftypes.Value, len(items))
	for i, it := range items {
		if elements[i], err = f.element.toTerraform(ctx, it); err != nil {
			return tftypes.Value{}, err
		}
	}
	return tftypes.NewValue(f.rawType, elements), nil
}

// TerraformType is the type of the schema's values.
func (m *Mapper[M]) TerraformType() tftypes.Type { return m.root.rawType }

// Decode reads all of a document, with elements in the document's order. What
// is missing is null, or an empty list. A value of the wrong type is a
// [jsondoc.TypeError].
func (m *Mapper[M]) Decode(doc jsondoc.Object) (M, error) {
	it, err := m.root.decode(doc, "")
	if err != nil {
		return modelOf[M](item{}), err
	}
	return modelOf[M](it), nil
}

func (o *object) decode(node jsondoc.Object, where string) (item, error) {
	it := o.newItem()
	for _, f := range o.leaves {
		if f.local || (f.link != "" && node[f.link] == nil) {
			continue
		}
		raw, err := f.path.Get(node, where)
		if err != nil {
			return it, err
		}
		value, err := f.fromJSON(raw, func() string { return f.path.Under(where) })
		if err != nil {
			return it, err
		}
		it.set(f, value)
	}
	for _, f := range o.blocks {
		if f.local {
			continue
		}
		items, err := f.decodeBlock(node, where)
		if err != nil {
			return it, err
		}
		it.setItems(f, items)
	}
	return it, nil
}

func (f *field) decodeBlock(parent jsondoc.Object, parentPath string) ([]item, error) {
	nodes, err := f.nodes(parent, parentPath)
	items := make([]item, len(nodes))
	for i := 0; i < len(nodes) && err == nil; i++ {
		where := f.path.Under(parentPath)
		if !f.single {
			where = fmt.Sprintf("%s[%d]", where, i)
		}
		items[i], err = f.element.decode(nodes[i], where)
	}
	if err != nil || (f.wrapper() && f.element.isPlaceholder(at(items, 0))) {
		return nil, err
	}
	return items, nil
}

// nodes returns the JSON objects behind a block's items.
func (f *field) nodes(parent jsondoc.Object, parentPath string) ([]jsondoc.Object, error) {
	value, err := f.path.Get(parent, parentPath)
	if err != nil || value == nil {
		return nil, err
	}
	if !f.single {
		return jsondoc.ObjectsIn(value, f.path.Under(parentPath))
	}
	node, ok := value.(jsondoc.Object)
	if !ok {
		return nil, &jsondoc.TypeError{Path: f.path.Under(parentPath), Want: "an object", Got: value}
	}
	return []jsondoc.Object{node}, nil
}

// decodedNodes is nodes for a document that has been decoded without error.
func (f *field) decodedNodes(parent jsondoc.Object) []jsondoc.Object {
	nodes, _ := f.nodes(parent, "")
	return nodes
}

// blank is what a block reads as when the reply lacks it.
func (o *object) blank() item {
	it, _ := o.decode(nil, "")
	return it
}

// Uses reports whether the model holds anything from the linked document.
func (m *Mapper[M]) Uses(model M, link string) bool {
	it := itemOf(model)
	return slices.ContainsFunc(m.root.leaves, func(f *field) bool { return f.link == link && Known(it.get(f)) }) ||
		slices.ContainsFunc(m.root.blocks, func(f *field) bool { return f.link == link && it.first(f).exists() })
}
