package mapper

import (
	"regexp"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
)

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
func (m *Mapper[M]) HoldingsOf(state *M) jsondoc.Holdings {
	doc := jsondoc.Object{}
	o := overlayer{creating: true}
	o.object(m.root, doc, layers{declared: itemOf(state), where: rootPlace, isNew: true})
	return jsondoc.HoldingsOf(doc).Only(func(path string) bool {
		shape := jsondoc.Shape(path)
		isList := func(f placed) bool { return f.writable && !f.single && f.shape == shape }
		return slices.ContainsFunc(m.fields, isList)
	})
}

// placed is a field that has JSON of its own, seen from the root.
type placed struct {
	*field
	attribute string
	// writable is true if it is sent, and reported afterwards.
	writable bool
}

// placedFields lists outer fields before inner ones.
func (o *object) placedFields(where place, writable bool) (all []placed) {
	for _, f := range slices.Concat(o.leaves, o.blocks) {
		if f.local {
			continue
		}
		p := placed{field: f, attribute: where.child(f.name).String(), writable: writable && f.sent() && !f.consumed}
		if !f.wrapper() {
			all = append(all, p)
		}
		if f.element != nil {
			all = append(all, f.element.placedFields(where.child(f.name), p.writable)...)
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
