package mapper

import (
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
)

// Refreshed is the result of [Mapper.Refresh].
type Refreshed[M any] struct {
	Model M
	// Kept is the new [Ownership.Kept].
	Kept []string
	// Absent has the declared blocks that the reply lacks.
	Absent []string
}

// Refresh brings the blocks that are in state up to date with live. What the
// user typed stays where it means the same. State keeps what lies in the gaps,
// which are JSON paths.
func (m *Mapper[M]) Refresh(prior, live M, own Ownership, gaps []string) Refreshed[M] {
	r := refresher{Ownership: own, gaps: gaps}
	r.Kept = slices.Clone(own.Kept)
	it := r.object(m.root, itemOf(prior), itemOf(live), rootPlace)
	return Refreshed[M]{Model: modelOf[M](it), Kept: r.Kept, Absent: r.absent}
}

type refresher struct {
	Ownership
	gaps   []string
	absent []string
}

func (r *refresher) object(o *object, prior, live item, where place) item {
	state := o.copyItem(prior)
	for _, f := range o.leaves {
		lacking := r.inGap(f) && !f.isSet(live.get(f))
		if !lacking && !f.keepsPrior(prior, live) {
			state.set(f, live.get(f))
		}
	}
	for _, f := range o.blocks {
		switch {
		case !f.sent():
		case r.inGap(f) && !live.first(f).exists():
		case !r.inGap(f) && slices.ContainsFunc(f.element.keys, r.inGap):
			// There is no telling which element is which.
		case f.single:
			state.setItems(f, r.single(f, prior.first(f), live.first(f), where.child(f.name)))
		default:
			state.setItems(f, r.list(f, prior.items(f), live.items(f), where.child(f.name)))
		}
	}
	return state
}

func (r *refresher) inGap(f *field) bool { return slices.ContainsFunc(r.gaps, f.liesIn) }

func (f *field) keepsPrior(prior, reply item) bool {
	before, live := prior.get(f), reply.get(f)
	switch {
	case f.echoed && f.isSet(before) && !isStandIn(before) && f.isSet(live):
		return f.same(before, live)
	case f.secret, f.trigger, f.suppressed(prior) && f.suppressed(reply):
		return true
	case f.assigned && !f.readonly && f.isZero(before):
		return true // It leaves the choice to the appliance.
	case !f.computed && !f.required:
		// Unset, it is not tracked. An id of 0 leaves the choice to the appliance.
		return !f.sent() || before.IsNull() || f.isZero(before) || f.same(before, live)
	case live.IsNull():
		speltZero := (f.jsonBool && text(before) == "false") || (f.jsonNumber && text(before) == "0")
		return f.consumed || (f.settable && (f.isZero(before) || speltZero))
	}
	return f.same(before, live)
}

// single keeps a block that the reply lacks in state, with null values.
// Dropping it would plan "+ block" for ever.
func (r *refresher) single(f *field, prior, live item, where place) []item {
	switch {
	case !prior.exists():
		return nil
	case live.exists():
	case f.consumed:
		return []item{prior}
	default:
		live = f.element.blank()
		reported := slices.ContainsFunc(r.absent, func(parent string) bool { return within(where.String(), parent) })
		isSection := f.absolute == f.path.Under("") && !f.wrapper()
		if !reported && !f.wrapper() && (isSection || f.element.hasReportedValue(prior)) {
			r.absent = append(r.absent, where.String())
		}
	}
	return []item{r.object(f.element, prior, live, where)}
}

func (r *refresher) list(f *field, prior, live []item, where place) (state []item) {
	pairs := f.pair(prior, live, fromState)
	for i, it := range prior {
		switch {
		case f.element.isPlaceholder(it):
			state = append(state, it)
		case pairs.of(i).exists():
			state = append(state, r.object(f.element, it, pairs.of(i), f.place(where, it, i)))
		}
	}
	if !where.hasElementIn(r.Managed) {
		return state
	}
	return append(state, r.newElements(f, pairs, where)...)
}

// newElements returns the live elements of an owned list that state lacks and must show.
func (r *refresher) newElements(f *field, pairs *pairing, where place) (state []item) {
	emptied := slices.ContainsFunc(pairs.items, f.element.isPlaceholder)
	for i, it := range pairs.candidates {
		if pairs.claimed[i] || !f.element.hasReportedValue(it) {
			continue
		}
		switch name := f.place(where, it, unpaired); {
		case name.in(r.Managed):
			// It is back, after a reply that lacked it.
			state = append(state, r.restoreOwned(f.element, it, name))
		case name.in(r.Kept) && !emptied:
		case r.Inherits && !emptied:
			r.Kept = append(r.Kept, name.String())
		default:
			state = append(state, f.element.adoptLeaves(it))
		}
	}
	return state
}

// restoreOwned takes a live item into state with those of its blocks that we own.
func (r *refresher) restoreOwned(o *object, live item, where place) item {
	state := o.adoptLeaves(live)
	for _, f := range o.leaves {
		if f.trigger {
			// False would make a configuration that still says true a new order.
			state.set(f, f.null)
		}
	}
	for _, f := range o.blocks {
		var owned []item
		for _, it := range live.items(f) {
			if name := f.place(where.child(f.name), it, unpaired); f.sent() && name.in(r.Managed) {
				owned = append(owned, r.restoreOwned(f.element, it, name))
			}
		}
		state.setItems(f, owned)
	}
	return state
}

// hasReportedValue reports whether an item holds a value that a reply would show.
func (o *object) hasReportedValue(it item) bool {
	return o.anyLeaf(it, func(f *field, value attr.Value) bool {
		return f.sent() && !f.secret && !f.trigger && !f.consumed && f.isSet(value)
	})
}

// Settle turns a plan into state by filling its unknowns from live. With a nil
// live they become null. It also returns the new [Ownership.Kept]; own is the
// ownership from before the write.
func (m *Mapper[M]) Settle(plan, live M, own Ownership) (state M, kept []string) {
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
	keepOthers := s.Inherits || !where.hasElementIn(s.Managed)
	for i, it := range live {
		switch name := f.place(where, it, unpaired); {
		case pairs.claimed[i]:
			s.Kept = slices.DeleteFunc(s.Kept, func(path string) bool { return slices.Contains(name, path) })
		case keepOthers && !name.in(s.Kept):
			s.Kept = append(s.Kept, name.String())
		}
	}
	return items
}

// Missing lists the declared blocks and elements that a read-back lacks.
func (m *Mapper[M]) Missing(declared, live M) []string {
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
			case !f.element.hasReportedValue(it):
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
