package mapper

import (
	"fmt"
	"slices"

	"terraform-provider-oneview/internal/jsondoc"
)

// Decode reads all of a document, with elements in the document's order. What
// is missing is null, or an empty list. A value of the wrong type is a
// [jsondoc.TypeError].
func (m *Mapper[M]) Decode(doc jsondoc.Object) (*M, error) {
	it, err := m.root.decode(doc, "")
	if err != nil {
		return nil, err
	}
	return modelOf[M](it), nil
}

func (o *object) decode(node jsondoc.Object, where string) (item, error) {
	it := o.newItem()
	for _, f := range o.leaves {
		if f.local || f.link != "" && node[f.link] == nil {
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
	if err != nil || f.wrapper() && f.element.isPlaceholder(at(items, 0)) {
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
func (m *Mapper[M]) Uses(model *M, link string) bool {
	it := itemOf(model)
	return slices.ContainsFunc(m.root.leaves, func(f *field) bool { return f.link == link && Known(it.get(f)) }) ||
		slices.ContainsFunc(m.root.blocks, func(f *field) bool { return f.link == link && it.first(f).exists() })
}
