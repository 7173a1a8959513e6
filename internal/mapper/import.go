package mapper

import (
	"cmp"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Import returns the state of an imported object: what a configuration would
// have to declare. That leaves out blocks with only the appliance's defaults,
// and whatever comes from inherited, which may be nil.
func (m *Mapper[M]) Import(live, inherited *M) *M {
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
func (m *Mapper[M]) WithoutInert(config *M) *M {
	return modelOf[M](m.root.withoutInert(itemOf(config)))
}

func (o *object) withoutInert(config item) item {
	trimmed := o.copyItem(config)
	for _, f := range o.leaves {
		if f.readonly && f.settable {
			trimmed.set(f, f.null)
		}
	}
	for _, f := range o.blocks {
		items := config.items(f)
		for i := range items {
			items[i] = f.element.withoutInert(items[i])
		}
		trimmed.setItems(f, items)
	}
	return trimmed
}
