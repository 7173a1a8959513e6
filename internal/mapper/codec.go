package mapper

import (
	"context"
	"fmt"
	"math/big"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// FromTerraform reads a configuration, plan or state. A null one gives nil.
// It stands in for the Framework's Get, which cannot hold an unknown block.
func (m *Mapper[M]) FromTerraform(ctx context.Context, raw tftypes.Value) (*M, error) {
	if raw.IsNull() {
		return nil, nil
	}
	it, err := m.root.fromTerraform(ctx, raw, false)
	return modelOf[M](it), err
}

// ToTerraform is the reverse of [Mapper.FromTerraform].
func (m *Mapper[M]) ToTerraform(ctx context.Context, model *M) (tftypes.Value, error) {
	return m.root.toTerraform(ctx, itemOf(model))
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
		if f.twinned && !members[f.name+VersionSuffix].IsNull() {
			if value = standInFor(members[f.name+VersionSuffix]); reveal {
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
	items, known := make([]item, len(elements)), raw.IsKnown()
	for i := 0; i < len(elements) && known; i++ {
		if known = elements[i].IsKnown(); known {
			if items[i], err = f.element.fromTerraform(ctx, elements[i], reveal); err != nil {
				return err
			}
		}
	}
	if parent.setItemsUnknown(f, !known); known {
		parent.setItems(f, items)
	}
	return nil
}

func (o *object) toTerraform(ctx context.Context, it item) (_ tftypes.Value, err error) {
	members := make(map[string]tftypes.Value, len(o.rawType.AttributeTypes))
	for _, f := range o.leaves {
		if members[f.name], err = f.leafToTerraform(ctx, it.get(f)); err != nil {
			return tftypes.Value{}, fmt.Errorf("%s: %w", f.name, err)
		}
		if f.twinned {
			f.twinsToTerraform(it.get(f), members)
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
