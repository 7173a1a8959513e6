package mapper

import (
	"slices"
	"strings"
)

// Settle turns a plan into state by filling its unknowns from live. With a nil
// live they become null. It also returns the new [Ownership.Kept]; own is the
// ownership from before the write.
func (m *Mapper[M]) Settle(plan, live *M, own Ownership) (state *M, kept []string) {
	s := settler{own}
	s.Kept = slices.Clone(own.Kept)
	state = modelOf[M](s.object(m.root, itemOf(plan), itemOf(live), rootPlace))
	return state, s.Kept
}

type settler struct{ Ownership }

func (s *settler) object(o *object, plan, live item, where place) item {
	state := o.copyItem(plan)
	for _, f := range o.leaves {
		if plan.get(f).IsUnknown() {
			state.set(f, live.get(f))
		}
	}
	for _, f := range o.blocks {
		if planned := plan.items(f); f.sent() && len(planned) > 0 {
			state.setItems(f, s.block(f, planned, live.items(f), where.child(f.name)))
		}
	}
	return state
}

func (s *settler) block(f *field, planned, live []item, where place) []item {
	pairs := f.pair(planned, live, fromWrite)
	items := make([]item, len(planned))
	for i, it := range planned {
		items[i] = s.object(f.element, it, pairs.of(i), f.place(where, it, i))
	}
	if f.single {
		return items
	}
	spareOthers := s.Inherits || !where.hasElementIn(s.Managed)
	for i, it := range live {
		switch name := f.place(where, it, unpaired); {
		case pairs.claimed[i]:
			s.Kept = slices.DeleteFunc(s.Kept, func(path string) bool { return slices.Contains(name, path) })
		case spareOthers && !name.in(s.Kept):
			s.Kept = append(s.Kept, name.String())
		}
	}
	return items
}

// Missing lists the declared blocks and elements that a read-back lacks.
func (m *Mapper[M]) Missing(declared, live *M) []string {
	return m.root.missing(itemOf(declared), itemOf(live), rootPlace)
}

func (o *object) missing(declared, live item, parent place) (paths []string) {
	for _, f := range o.blocks {
		items := declared.items(f)
		if !f.sent() || f.consumed || len(items) == 0 {
			continue
		}
		pairs := f.pair(items, live.items(f), fromWrite)
		for i, it := range items {
			switch where := f.place(parent.child(f.name), it, i); {
			case pairs.of(i).exists() || f.wrapper():
				paths = append(paths, f.element.missing(it, pairs.of(i), where)...)
			case !f.element.saysSomething(it):
			default:
				// Name the elements of a lost section, such as each JBOD.
				inner := f.element.missing(it, item{}, where)
				if !f.single || len(inner) == 0 {
					inner = []string{where.String()}
				}
				paths = append(paths, inner...)
			}
		}
	}
	return paths
}

// within reports whether path is parent, or lies below it.
func within(path, parent string) bool {
	return path == parent || strings.HasPrefix(path, parent+".")
}
