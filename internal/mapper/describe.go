package mapper

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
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
	// Boolean is true for a value that is one in JSON, whatever its type in the schema.
	Boolean bool
	// Key is true for a value that identifies its element.
	Key bool
	// Local is true for what no document holds, and Unreported for what is sent
	// and not read back: a secret, a one-off order or something that is used up.
	Local, Unreported bool
	// Writable is false for what is read-only or used up, or lies in such a block.
	Writable bool
}

// Mappings lists everything that the schema maps.
func (m *Mapper[M]) Mappings() (all []Mapping) {
	for _, f := range m.root.placedFields(rootPlace, true, false) {
		mapping := Mapping{
			Attribute: f.attribute, Owner: f.owner, Field: f.owner.FieldByIndex(f.index).Name,
			Block: f.element != nil, Single: f.single, Key: f.key || f.qualifier, Boolean: f.jsonBool,
			Local: f.inLocal, Unreported: f.secret || f.trigger || f.consumed, Writable: f.writable,
		}
		if !f.lacksJSON() {
			mapping.JSON = f.absolute
		}
		all = append(all, mapping)
	}
	return all
}

// HasElements reports whether a block of the schema can be deleted, and so
// needs an [Ownership].
func (m *Mapper[M]) HasElements() bool { return m.root.hasElements() }

func (o *object) hasElements() bool {
	return slices.ContainsFunc(o.blocks, func(f *field) bool { return f.sent() && (!f.single || f.element.hasElements()) })
}

// Sends reports whether the model can write to, into or around a JSON path.
func (m *Mapper[M]) Sends(path string) bool {
	shape := jsondoc.Shape(path)
	return slices.ContainsFunc(m.fields, func(f placed) bool {
		overlaps := within(f.shape, shape) || within(shape, f.shape)
		return f.writable && overlaps
	})
}

// Ignores reports whether a JSON path lies in what the model knows to be
// read-only or used up, whose absence from a reply therefore means nothing.
func (m *Mapper[M]) Ignores(path string) bool {
	shape := jsondoc.Shape(path)
	around := func(f placed) bool { return !f.writable && within(shape, f.shape) }
	inside := func(f placed) bool { return f.writable && within(f.shape, shape) }
	return slices.ContainsFunc(m.fields, around) && !slices.ContainsFunc(m.fields, inside)
}

// HasElementsAt reports whether a JSON path is that of a repeated block, which
// an appliance must report once it has been sent.
func (m *Mapper[M]) HasElementsAt(path string) bool {
	shape := jsondoc.Shape(path)
	return slices.ContainsFunc(m.fields, func(f placed) bool {
		return f.writable && f.element != nil && !f.single && f.shape == shape
	})
}

// NamesAt returns the outermost blocks and arguments that lie at or below a JSON path.
func (m *Mapper[M]) NamesAt(path string) (names []string) {
	for _, f := range m.fields {
		covered := slices.ContainsFunc(names, func(outer string) bool { return within(f.attribute, outer) })
		if f.writable && f.liesIn(path) && !covered {
			names = append(names, f.attribute)
		}
	}
	return names
}

// HoldingsOf returns the lists that have elements in a state.
func (m *Mapper[M]) HoldingsOf(state M) jsondoc.Holdings {
	doc := jsondoc.Object{}
	o := overlayer{creating: true}
	o.object(m.root, doc, layers{declared: itemOf(state), where: rootPlace, isNew: true})
	return jsondoc.HoldingsOf(doc).Only(func(path string) bool {
		shape := jsondoc.Shape(path)
		isList := func(f placed) bool { return f.writable && !f.single && f.shape == shape }
		return slices.ContainsFunc(m.fields, isList)
	})
}

// placed is a field, seen from the root.
type placed struct {
	*field
	owner     reflect.Type
	attribute string
	writable  bool // it is sent, and reported afterwards
	inLocal   bool // it, or a block around it, is not in the document
}

func (p placed) lacksJSON() bool { return p.inLocal || p.wrapper() }

// placedFields lists outer fields before inner ones.
func (o *object) placedFields(where place, writable, inLocal bool) (all []placed) {
	for _, f := range o.fields {
		p := placed{
			field: f, owner: o.goType, attribute: where.child(f.name).String(),
			writable: writable && f.sent() && !f.consumed, inLocal: inLocal || f.local,
		}
		all = append(all, p)
		if f.element != nil {
			all = append(all, f.element.placedFields(where.child(f.name), p.writable, p.inLocal)...)
		}
	}
	return all
}

// tagged matches a list and the tag that selects one entry of it, up to the tag's value.
var tagged = regexp.MustCompile(`(\w+\[\w+=)\w+\]`)

// liesIn reports whether the field is at or below a JSON path, in any element of a repeated block.
func (f *field) liesIn(path string) bool {
	if f.local || !within(f.shape, jsondoc.Shape(path)) {
		return false
	}
	path = strings.ToLower(path)
	for _, entry := range tagged.FindAllStringSubmatch(strings.ToLower(f.absolute), -1) {
		if strings.Contains(path, entry[1]) && !strings.Contains(path, entry[0]) {
			return false // another entry of the same list
		}
	}
	return true
}
