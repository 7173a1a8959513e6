package mapper

import (
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
)

// matching says how far pair may go to find an element's counterpart.
type matching int

const (
	// strictly pairs a declared element with one that we do not own yet.
	strictly matching = iota
	// fromConfig pairs a declared element with what it was in state.
	fromConfig
	// fromState pairs an element in state with the appliance's.
	fromState
	// fromWrite pairs an element that was just sent with the appliance's.
	fromWrite
)

const unpaired = -1

// pairing finds, for each item, the index of its counterpart among candidates.
// Keys decide. An element with no key, which the legacy provider allowed, goes
// to the candidate that is most like it.
type pairing struct {
	*object
	items, candidates []item
	partner           []int
	claimed           []bool
}

func (o *object) newPairing(items, candidates []item) *pairing {
	return &pairing{o, items, candidates, slices.Repeat([]int{unpaired}, len(items)), make([]bool, len(candidates))}
}

func (f *field) pair(items, candidates []item, how matching) *pairing {
	p := f.element.newPairing(items, candidates)
	if !f.single {
		return p.complete(how)
	}
	if len(items) > 0 && len(candidates) > 0 {
		p.join(0, 0)
	}
	return p
}

func (p *pairing) join(i, candidate int) {
	p.partner[i], p.claimed[candidate] = candidate, true
}

// of returns the counterpart of item i, which may not exist.
func (p *pairing) of(i int) item { return at(p.candidates, p.partner[i]) }

func (p *pairing) complete(how matching) *pairing {
	p.pass(how, p.keyScore(true))
	if how >= fromState {
		// A key that the appliance assigns may be gone from the reply, or be new.
		p.pass(how, p.keyScore(false))
	}
	p.pass(how, func(it, candidate item) int {
		if agreed, conflicts := p.compare(it, candidate); p.keyOf(it, true) == nil && conflicts == 0 {
			return agreed
		}
		return 0
	})
	if how != strictly {
		p.pass(how, func(it, candidate item) int { return p.likeness(it, candidate, how) })
	}
	return p
}

// pass gives each open item the free candidate with the best positive score.
// It runs backwards because new elements are appended: among equals, the last
// item takes the last candidate.
func (p *pairing) pass(how matching, score func(it, candidate item) int) {
	for i, it := range slices.Backward(p.items) {
		if p.partner[i] != unpaired || p.isPlaceholder(it) || (how <= fromConfig && p.identityUnknown(it)) {
			continue
		}
		best, bestScore := unpaired, 1
		for c, candidate := range p.candidates {
			if p.claimed[c] {
				continue
			}
			if s := score(it, candidate); s >= bestScore && !p.isPlaceholder(candidate) {
				best, bestScore = c, s
			}
		}
		if best != unpaired {
			p.join(i, best)
		}
	}
}

// keyScore rates a candidate by the first key that an element sets.
func (o *object) keyScore(withAssigned bool) func(it, candidate item) int {
	return func(it, candidate item) int {
		if key := o.keyOf(it, withAssigned); key != nil && key.same(it.get(key), candidate.get(key)) {
			return o.qualifierScore(it, candidate)
		}
		return 0
	}
}

func (o *object) likeness(it, candidate item, how matching) int {
	key := o.keyOf(it, true)
	mayRename := key != nil && key.renamable && how == fromConfig
	renamed := mayRename && o.keyOf(candidate, true) == key && o.sameLayout(it, candidate)
	if key != nil && !renamed {
		return 0
	}
	agreed, _ := o.compare(it, candidate)
	if renamed || how == fromWrite {
		return agreed + 1
	}
	return agreed
}

func (o *object) sameLayout(it, candidate item) bool {
	return !slices.ContainsFunc(o.leaves, func(f *field) bool {
		return f.layout && !it.get(f).IsNull() && !f.satisfied(it.get(f), candidate.get(f))
	})
}

// compare counts the item's values that the candidate shares and contradicts.
func (o *object) compare(it, candidate item) (agreed, conflicts int) {
	for _, f := range o.leaves {
		switch value := it.get(f); {
		case !Known(value) || f.secret || f.trigger:
		case f.satisfied(value, candidate.get(f)):
			agreed++
		default:
			conflicts++
		}
	}
	for _, f := range o.blocks {
		if f.single && it.first(f).exists() {
			a, c := f.element.compare(it.first(f), candidate.first(f))
			agreed, conflicts = agreed+a, conflicts+c
		}
	}
	return agreed, conflicts
}

// keyOf returns the first key that the element sets, or nil.
func (o *object) keyOf(it item, withAssigned bool) *field {
	for _, key := range o.keys {
		if key.isSet(it.get(key)) && (withAssigned || !key.assigned) {
			return key
		}
	}
	return nil
}

// identityUnknown reports whether it is too early to say which element a
// declared one is.
func (o *object) identityUnknown(it item) bool {
	if o.qualifierUnknown(it) {
		return true
	}
	for _, key := range o.keys {
		if value := it.get(key); value.IsUnknown() || key.isSet(value) {
			return value.IsUnknown()
		}
	}
	return o.hasUnknown(it)
}

func (o *object) hasUnknown(it item) bool {
	return o.anyLeaf(it, func(f *field, value attr.Value) bool {
		versionUnknown := f.secret && text(value) == standInPrefix
		return isUnknown(value) || versionUnknown
	})
}

// Unknowns returns those of the named top-level attributes and blocks that are
// unknown, or hold an unknown.
func (m *Mapper[M]) Unknowns(model M, names ...string) (unknown []string) {
	it := itemOf(model)
	for _, f := range m.root.fields {
		switch {
		case !slices.Contains(names, f.name):
		case f.element == nil && isUnknown(it.get(f)),
			f.element != nil && (it.itemsUnknown(f) || slices.ContainsFunc(it.items(f), f.element.hasUnknown)):
			unknown = append(unknown, f.name)
		}
	}
	return unknown
}

// A qualifier is the part of an element's identity that its key leaves open: a
// port is known by its number, within its frame and bay.

// qualifierOf spells an element's value of a qualifier, or gives "" for any.
func (f *field) qualifierOf(it item) string {
	switch value := it.get(f); {
	case f.isSet(value):
		return f.spell(text(value))
	case len(f.defaults) > 0:
		return f.defaults[0]
	}
	return ""
}

// qualifierScore is 0 if two elements differ in a qualifier, and highest if
// neither leaves one open that the other sets.
func (o *object) qualifierScore(it, candidate item) int {
	score := 1
	for _, f := range o.leaves {
		if !f.qualifier {
			continue
		}
		switch own, other := f.qualifierOf(it), f.qualifierOf(candidate); {
		case own == other, slices.Contains(f.defaults, own) && slices.Contains(f.defaults, other):
			score++
		case own != "" && other != "":
			return 0
		}
	}
	return score
}

func (o *object) qualifierUnknown(it item) bool {
	return slices.ContainsFunc(o.leaves, func(f *field) bool { return f.qualifier && it.get(f).IsUnknown() })
}

// qualifierLabel goes before the key in an element's name, as in port[1/3/Q1].
func (o *object) qualifierLabel(it item) string {
	var label strings.Builder
	for _, f := range o.leaves {
		if f.qualifier && f.qualifierOf(it) != "" {
			label.WriteString(f.qualifierOf(it) + "/")
		}
	}
	return label.String()
}
