package mapper

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
)

// FromLegacy prunes state that the legacy provider wrote, which holds every
// section whether or not it is declared, down to what probably is. A wrong guess
// changes only what a plan displays, since nothing in the result is owned.
//
// An object that inherits from a template keeps only the sections with a secret.
func (m *Mapper[M]) FromLegacy(state *M, inherits bool) *M {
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
		declared = declared || f.overrides(state, item{}) || (f.secret || f.local && !f.computed && !f.assigned) && f.isSet(state.get(f))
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
