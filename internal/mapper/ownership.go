package mapper

import (
	"slices"
	"strconv"
	"strings"
)

// Ownership says which blocks of an object are ours to change. Blocks are
// named by paths such as local_storage.controller[Embedded].logical_drives[boot].
type Ownership struct {
	// Managed lists what was declared at the last apply, or filled by an import.
	Managed []string
	// Kept lists elements that were there before their list was declared, or
	// that came from a template. They stay hidden, and are never deleted.
	Kept []string
	// Inherits is true while a template may add elements.
	Inherits bool
	// Imported is true until the first update after an import. State then
	// cannot tell whether a trigger has been carried out.
	Imported bool
}

// place names a block. An element can be known by any of its keys, so there
// may be several names; the first is the one to show and to record.
type place []string

var rootPlace = place{""}

func (p place) String() string { return p[0] }

func (p place) child(name string) place {
	if p[0] == "" {
		return place{name}
	}
	children := make(place, len(p))
	for i, parent := range p {
		children[i] = parent + "." + name
	}
	return children
}

func (p place) in(paths []string) bool {
	return slices.ContainsFunc(p, func(name string) bool { return slices.Contains(paths, name) })
}

func (p place) hasElementIn(paths []string) bool {
	return slices.ContainsFunc(p, func(name string) bool {
		prefix := name + "["
		return slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, prefix) })
	})
}

// place names the item at index of a block, whose own place is block.
func (f *field) place(block place, it item, index int) place {
	if f.single {
		return block
	}
	var names place
	for _, label := range f.element.labels(it, index) {
		for _, parent := range block {
			names = append(names, parent+"["+label+"]")
		}
	}
	return names
}

// labels spells an element's keys, with those that the appliance assigns last,
// and then its position, which is all that an element with no key has.
func (o *object) labels(it item, index int) []string {
	if o.isPlaceholder(it) {
		return []string{""}
	}
	var chosen, assigned []string
	prefix := o.qualifierLabel(it)
	for _, key := range o.keys {
		switch value := it.get(key); {
		case !key.isSet(value):
		case key.assigned:
			assigned = append(assigned, prefix+key.label(text(value)))
		default:
			chosen = append(chosen, prefix+key.label(text(value)))
		}
	}
	labels := slices.Concat(chosen, assigned)
	if index != unpaired || len(labels) == 0 {
		labels = append(labels, "#"+strconv.Itoa(index+1))
	}
	return labels
}

// label quotes a name that could be taken for an id or for part of a path.
func (f *field) label(value string) string {
	value = f.spell(value)
	_, err := strconv.Atoi(value)
	if (err == nil && !f.nonzero) || strings.ContainsAny(value, `[]"#`) {
		return strconv.Quote(value)
	}
	return value
}

// Paths lists every block and element of a model, for [Ownership.Managed].
// It is not known while a block, or what identifies an element, is unknown.
func (m *Mapper[M]) Paths(model M) (paths []string, known bool) {
	known = true
	m.root.walk(itemOf(model), rootPlace, func(f *field, it item, where place) {
		paths = append(paths, where.String())
		known = known && it.exists() && (f.single || !f.element.identityUnknown(it))
	})
	return paths, known
}

// walk visits each item of each block that is sent. For an unknown block it
// visits one item that does not exist.
func (o *object) walk(parent item, parentPlace place, visit func(*field, item, place)) {
	for _, f := range o.blocks {
		if !f.sent() {
			continue
		}
		block := parentPlace.child(f.name)
		if parent.itemsUnknown(f) {
			visit(f, item{}, block)
		}
		for i, it := range parent.items(f) {
			where := f.place(block, it, i)
			visit(f, it, where)
			f.element.walk(it, where, visit)
		}
	}
}

// Duplicates lists the elements that a configuration declares more than once.
func (m *Mapper[M]) Duplicates(config M) (paths []string) {
	seen := map[string]bool{}
	var skip string
	m.root.walk(itemOf(config), rootPlace, func(f *field, it item, where place) {
		name := where.String()
		inDuplicate := skip != "" && strings.HasPrefix(name, skip)
		if f.single || inDuplicate || f.element.keyOf(it, true) == nil || f.element.identityUnknown(it) {
			return
		}
		if seen[name] {
			paths, skip = append(paths, name), name+"."
		}
		seen[name] = true
	})
	return paths
}

// Overruled describes each argument that is set although a sibling rules it out.
func (m *Mapper[M]) Overruled(config M) (reasons map[string]string) {
	reasons = map[string]string{}
	note := func(o *object, it item, where place) {
		for _, f := range o.leaves {
			i := slices.IndexFunc(f.unless, func(c condition) bool { return c.holds(it) })
			if value := it.get(f); i >= 0 && f.isSet(value) && !slices.Contains(f.defaults, text(value)) {
				sibling := f.unless[i].sibling
				reasons[where.child(f.name).String()] = sibling.name + " is " + text(it.get(sibling))
			}
		}
	}
	note(m.root, itemOf(config), rootPlace)
	m.root.walk(itemOf(config), rootPlace, func(f *field, it item, where place) { note(f.element, it, where) })
	return reasons
}
