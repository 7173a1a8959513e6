package mapper

import (
	"cmp"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Import returns the state of an imported object: what a configuration would
// have to declare. That leaves out blocks with only the appliance's defaults,
// and whatever comes from inherited, which may be nil.
func (m *Mapper[M]) Import(live, inherited M) M {
	state, _ := m.root.imported(itemOf(live), itemOf(inherited))
	return modelOf[M](state)
}

func (o *object) imported(live, inherited item) (state item, needed bool) {
	state = o.adoptLeaves(live)
	needed = slices.ContainsFunc(o.leaves, func(f *field) bool { return f.overrides(live, inherited) })
	for _, f := range o.blocks {
		if !f.sent() {
			continue
		}
		items := live.items(f)
		pairs := f.pair(items, inherited.items(f), fromState)
		var filled []item
		for i, it := range items {
			if child, childNeeded := f.element.imported(it, pairs.of(i)); childNeeded {
				filled = append(filled, child)
			}
		}
		f.element.sortByID(filled)
		state.setItems(f, filled)
		needed = needed || len(filled) > 0
	}
	return state, needed
}

// overrides reports whether somebody must have configured the live value.
func (f *field) overrides(live, inherited item) bool {
	value, base := live.get(f), inherited.get(f)
	switch {
	case !f.sent() || f.assigned || f.secret || f.trigger || value.IsNull():
		return false
	case base.IsNull():
		return f.isSet(value) && !slices.Contains(f.defaults, text(value))
	}
	return !f.same(base, value)
}

// adoptLeaves takes a live item's values into state, without its blocks.
func (o *object) adoptLeaves(live item) item {
	state := o.newItem()
	for _, f := range o.leaves {
		switch {
		case f.secret:
		case f.trigger:
			state.set(f, types.BoolValue(false))
		default:
			state.set(f, live.get(f))
		}
	}
	return state
}

// sortByID orders the elements of a list that is keyed by a number.
func (o *object) sortByID(items []item) {
	for _, key := range o.keys {
		if key.attrType.Equal(types.Int64Type) {
			slices.SortStableFunc(items, func(a, b item) int {
				first, _ := a.get(key).(types.Int64)
				second, _ := b.get(key).(types.Int64)
				return cmp.Compare(first.ValueInt64(), second.ValueInt64())
			})
		}
	}
}

// WithoutInert returns a configuration without the arguments that have no effect.
func (m *Mapper[M]) WithoutInert(config M) M {
	inert := func(f *field, _ attr.Value) bool { return f.readonly && f.settable }
	root := m.root.deepCopy(itemOf(config))
	m.root.clear(root, inert)
	m.root.clearSuppressed(root)
	m.root.walk(root, rootPlace, func(f *field, it item, _ place) { f.element.clearSuppressed(it) })
	return modelOf[M](root)
}

func (o *object) clearSuppressed(it item) {
	for _, f := range o.leaves {
		if f.suppressed(it) {
			it.set(f, f.null)
		}
	}
}

// FromLegacy prunes state that the legacy provider wrote, which holds every
// section whether or not it is declared, down to what probably is. A wrong guess
// changes only what a plan displays, since nothing in the result is owned.
//
// An object that inherits from a template keeps only the sections with a secret.
func (m *Mapper[M]) FromLegacy(state M, inherits bool) M {
	pruned, _ := m.root.fromLegacy(itemOf(state))
	for _, f := range m.root.blocks {
		if inherits && f.sent() && !slices.ContainsFunc(pruned.items(f), f.element.holdsSecret) {
			pruned.setItems(f, nil)
		}
	}
	return modelOf[M](pruned)
}

func (o *object) fromLegacy(legacy item) (state item, declared bool) {
	state = o.copyItem(legacy)
	for _, f := range o.leaves {
		// The legacy provider wrote a zero for every value that was not set.
		if f.isZero(legacy.get(f)) && (!f.computed || f.assigned || f.link != "") {
			state.set(f, f.null)
		}
		onlyFromUser := f.secret || (f.local && !f.computed && !f.assigned)
		declared = declared || f.overrides(state, item{}) || (onlyFromUser && f.isSet(state.get(f)))
	}
	for _, f := range o.blocks {
		if f.local {
			continue
		}
		var kept []item
		for _, it := range legacy.items(f) {
			if child, childDeclared := f.element.fromLegacy(it); childDeclared && f.sent() {
				kept = append(kept, child)
			}
		}
		f.element.sortByID(kept)
		state.setItems(f, kept)
		declared = declared || len(kept) > 0
	}
	return state, declared
}

func (o *object) holdsSecret(it item) bool {
	return o.anyLeaf(it, func(f *field, value attr.Value) bool { return f.secret && f.isSet(value) })
}
