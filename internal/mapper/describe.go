package mapper

import (
	"reflect"
	"slices"
)

// Mapping describes one attribute or block, for tests that hold models against
// schemas and against other sources.
type Mapping struct {
	// Attribute is the Terraform path and JSON the document's, without indexes.
	// JSON is empty for a value that is not in the document.
	Attribute, JSON string
	// Owner and Field name the Go struct field.
	Owner reflect.Type
	Field string
	// Block is true for a block, and Single for one that may be written once only.
	Block, Single bool
	// Key is true for a value that identifies its element.
	Key bool
	// Local is true for what no document holds, and Unreported for what is sent
	// and not read back: a secret, a one-off order or something that is used up.
	Local, Unreported bool
	// Writable is false for what is read-only or used up, or lies in such a block.
	Writable bool
}

// Mappings lists everything that the schema maps.
func (m *Mapper[M]) Mappings() []Mapping { return m.root.mappings(rootPlace) }

func (o *object) mappings(where place) (all []Mapping) {
	for _, fields := range [][]*field{o.leaves, o.blocks} {
		for _, f := range fields {
			mapping := Mapping{
				Attribute: where.child(f.name).String(), Owner: o.goType, Field: o.goType.FieldByIndex(f.index).Name,
				Block: f.element != nil, Single: f.single, Key: f.key || f.qualifier, Local: f.local, Unreported: f.secret || f.trigger || f.consumed,
				Writable: f.sent() && !f.consumed,
			}
			if !f.local && !f.wrapper() {
				mapping.JSON = f.absolute
			}
			all = append(all, mapping)
			if f.element == nil {
				continue
			}
			for _, inner := range f.element.mappings(where.child(f.name)) {
				if f.local {
					inner.JSON, inner.Local = "", true
				}
				inner.Writable = inner.Writable && mapping.Writable
				all = append(all, inner)
			}
		}
	}
	return all
}

// HasElements reports whether a block of the schema can be deleted, and so
// needs an [Ownership].
func (m *Mapper[M]) HasElements() bool { return m.root.hasElements() }

func (o *object) hasElements() bool {
	return slices.ContainsFunc(o.blocks, func(f *field) bool { return f.sent() && (!f.single || f.element.hasElements()) })
}
