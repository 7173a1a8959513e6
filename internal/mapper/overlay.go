package mapper

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"

	"terraform-provider-oneview/internal/jsondoc"
)

// Merge is what [Mapper.Overlay] lays over a document.
type Merge[M any] struct {
	// Declared comes from [Mapper.Declared].
	Declared M
	// Prior is the state that the plan was made from, or nil.
	Prior M
	// Inherited is the object's template, or nil. What it has is not deleted.
	Inherited M
	// Creating is true if the document is not on the appliance yet.
	Creating bool
	// Sending is true if the document is sent in any case. A declared false or 0
	// that it lacks is then put in, or the appliance would take its own default.
	Sending bool
	Ownership
}

// Outcome tells what an overlay did that the document does not show.
type Outcome struct {
	// SecretChanged is true if a secret differs from the prior state.
	SecretChanged bool
	// Left has the blocks that the plan removes and the appliance keeps.
	Left []string
	// Unsent has the changed blocks and values that count only for a new element.
	Unsent []string
	// Ordered is true if a trigger is sent to an element that exists.
	Ordered bool
	// Withheld has the triggers that were turned on and not sent.
	Withheld []string
	// Renamed has the elements whose key changed.
	Renamed []Rename
}

// Rename is a change of an element's renamable key.
type Rename struct {
	// Parent is the JSON object that holds the element's list.
	Parent   jsondoc.Object
	From, To string
}

// Overlay writes what is declared into doc, and deletes the owned elements that
// no longer are. Everything else, unknown values included, stays as it was read.
func (m *Mapper[M]) Overlay(doc jsondoc.Object, merge Merge[M]) (Outcome, error) {
	live, err := m.root.decode(doc, "")
	if err != nil {
		return Outcome{}, err
	}
	o := overlayer{Ownership: merge.Ownership, creating: merge.Creating, sending: merge.Sending}
	o.object(m.root, doc, layers{
		declared: itemOf(merge.Declared), prior: itemOf(merge.Prior), live: live, inherited: itemOf(merge.Inherited),
		where: rootPlace, isNew: merge.Creating,
	})
	return o.Outcome, nil
}

type overlayer struct {
	Ownership
	Outcome
	creating, sending bool
}

// layers are the versions of one item.
type layers struct {
	declared, prior, live, inherited item
	where                            place
	isNew                            bool // it, or the element that holds it, is being added
}

func (o *overlayer) object(shape *object, node jsondoc.Object, l layers) {
	for _, f := range shape.leaves {
		if value := l.declared.get(f); f.sent() && Known(value) && o.mustSend(f, value, l) {
			f.path.Set(node, f.toJSON(value))
		} else if f.sent() && f.leftOver(l.declared, l.live) {
			f.remove(node)
		}
	}
	for _, f := range shape.blocks {
		switch {
		case !f.sent() || l.declared.itemsUnknown(f):
		case f.single:
			o.single(f, node, l)
		default:
			o.list(f, node, l)
		}
	}
}

func (o *overlayer) mustSend(f *field, value attr.Value, l layers) bool {
	live, unchanged := l.live.get(f), equal(value, l.prior.get(f))
	switch {
	case f.suppressed(l.declared), f.createOnly && !l.isNew:
		return false
	case f.isZero(value) && f.assigned, f.isZero(value) && f.key && f.nonzero:
		// It leaves the choice to the appliance, and must not clear that choice.
		return false
	case f.secret:
		o.SecretChanged = o.SecretChanged || (!unchanged && !f.isZero(value))
		return !f.isZero(value)
	case f.trigger:
		turnedOn := f.isSet(value) && !unchanged
		return l.isNew || (turnedOn && o.mayTrigger(f, l))
	case f.consumed && live.IsNull() && !l.isNew:
		if !unchanged && !l.prior.get(f).IsNull() {
			o.Unsent = append(o.Unsent, l.where.child(f.name).String())
		}
		return false
	case live.IsNull() && f.isZero(value):
		// State keeps a zero that the appliance reports as null.
		sent := f.toJSON(value)
		goesAlong := o.sending && sent != ""
		return sent != nil && (!unchanged || l.isNew || goesAlong)
	}
	return !f.same(value, live)
}

func (o *overlayer) mayTrigger(f *field, l layers) bool {
	if !l.prior.get(f).IsNull() && l.where.in(o.Managed) && !o.Imported {
		o.Ordered = true
		return true
	}
	o.Withheld = append(o.Withheld, l.where.child(f.name).String())
	return false
}

func (o *overlayer) single(f *field, parent jsondoc.Object, up layers) {
	l := layers{
		declared: up.declared.first(f), prior: up.prior.first(f), live: up.live.first(f),
		inherited: up.inherited.first(f), where: up.where.child(f.name), isNew: up.isNew,
	}
	switch {
	case f.wrapper():
		o.object(f.element, parent, l)
	case !l.declared.exists():
		o.undeclared(f, parent, l)
	case l.live.exists():
		o.object(f.element, f.path.Make(parent), l)
	case f.consumed && !l.isNew:
		if _, conflicts := f.element.compare(l.declared, l.prior); conflicts > 0 && l.prior.exists() {
			o.Unsent = append(o.Unsent, l.where.String())
		}
	default:
		// A block that says nothing adds no empty section.
		fresh := jsondoc.Object{}
		o.object(f.element, fresh, l)
		if len(fresh) > 0 {
			maps.Copy(f.path.Make(parent), fresh)
		}
	}
}

// undeclared handles a single block that is not in the plan. Only one that is
// an entry of a JSON array, such as an iLO setting, can be taken away.
func (o *overlayer) undeclared(f *field, parent jsondoc.Object, l layers) {
	switch {
	case !l.prior.exists() || !l.live.exists():
	case f.path.Selects() && l.where.in(o.Managed) && !l.inherited.exists():
		f.path.RemoveEntry(parent)
	default:
		o.Left = append(o.Left, l.where.String())
	}
}

// listLayers are the versions of one repeated block, paired with each other.
type listLayers struct {
	*field
	where  place
	parent jsondoc.Object
	nodes  []jsondoc.Object // of the live elements
	// toPrior and toLive lead from the declared elements.
	toPrior, toLive, priorToLive, liveToInherited *pairing
}

func (o *overlayer) list(f *field, parent jsondoc.Object, up layers) {
	declared, prior, live := up.declared.items(f), up.prior.items(f), up.live.items(f)
	if len(declared)+len(prior) == 0 || slices.ContainsFunc(declared, f.element.identityUnknown) {
		return
	}
	list := listLayers{field: f, where: up.where.child(f.name), parent: parent, nodes: f.decodedNodes(parent)}
	list.toPrior, list.priorToLive = f.pair(declared, prior, fromConfig), f.pair(prior, live, fromState)
	list.toLive = f.pairThrough(list.toPrior, list.priorToLive)
	list.liveToInherited = f.pair(live, up.inherited.items(f), fromState)

	emptied := slices.ContainsFunc(declared, f.element.isPlaceholder)
	added := o.writeDeclared(list, declared)
	kept := o.keptElements(list, emptied)
	newlyEmptied := emptied && !slices.ContainsFunc(prior, f.element.isPlaceholder)
	if len(added) > 0 || len(kept) < len(list.nodes) || newlyEmptied {
		last := len(f.path) - 1
		f.path[:last].Make(parent).SetObjects(f.path.Keys()[last], append(kept, added...))
	}
}

// writeDeclared edits the live elements in place, and returns the new ones.
func (o *overlayer) writeDeclared(list listLayers, declared []item) (added []jsondoc.Object) {
	for i, it := range declared {
		if list.element.isPlaceholder(it) {
			continue
		}
		l := layers{declared: it, prior: list.toPrior.of(i), live: list.toLive.of(i), isNew: true}
		l.where = list.place(list.where, it, i)
		if l.prior.exists() {
			l.where = append(l.where, list.place(list.where, l.prior, list.toPrior.partner[i])...)
		}
		node := jsondoc.Object{}
		if index := list.toLive.partner[i]; index != unpaired {
			node, l.inherited, l.isNew = list.nodes[index], list.liveToInherited.of(index), o.creating
			o.noteRename(list.element, list.parent, l)
		} else {
			added = append(added, node)
		}
		o.object(list.element, node, l)
	}
	return added
}

// keptElements returns the live elements that are not deleted.
func (o *overlayer) keptElements(list listLayers, emptied bool) (kept []jsondoc.Object) {
	for i, node := range list.nodes {
		inherited := list.liveToInherited.of(i)
		switch {
		case list.toLive.claimed[i]: // It is declared.
		case emptied:
			continue
		case !list.priorToLive.claimed[i]: // It was never in state.
		case list.where.hasElementIn(o.Managed) && !inherited.exists():
			continue
		default:
			was := slices.Index(list.priorToLive.partner, i)
			prior, live := list.priorToLive.items[was], list.priorToLive.of(was)
			name := list.place(list.where, prior, was)
			o.Left = append(o.Left, name.String())
			if name.in(o.Managed) {
				// The template keeps the element, but not what we added to it.
				o.object(list.element, node, layers{prior: prior, live: live, inherited: inherited, where: name})
			}
		}
		kept = append(kept, node)
	}
	return kept
}

// pairThrough pairs declared elements with live ones: by key where that works,
// and else through state, which knows more about each than its declaration.
func (f *field) pairThrough(toPrior, priorToLive *pairing) *pairing {
	p := f.element.newPairing(toPrior.items, priorToLive.candidates)
	p.pass(strictly, p.keyScore(true))
	for i, prior := range toPrior.partner {
		if prior == unpaired || p.partner[i] != unpaired {
			continue
		}
		if live := priorToLive.partner[prior]; live != unpaired && !p.claimed[live] {
			p.join(i, live)
		}
	}
	return p.complete(strictly)
}

func (o *overlayer) noteRename(shape *object, parent jsondoc.Object, l layers) {
	key := shape.keyOf(l.declared, true)
	if key != nil && key.renamable && key.isSet(l.live.get(key)) && !key.same(l.declared.get(key), l.live.get(key)) {
		o.Renamed = append(o.Renamed, Rename{Parent: parent, From: text(l.live.get(key)), To: text(l.declared.get(key))})
	}
}
