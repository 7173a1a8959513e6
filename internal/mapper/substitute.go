package mapper

import (
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"

	"terraform-provider-oneview/internal/jsondoc"
)

// Substitutes has what the appliance reports in place of a value that it was sent,
// by the argument's path in state: "" if it reports nothing. State has what was sent.
type Substitutes map[string]string

// Substitution is one argument that did not read back as it was sent.
type Substitution struct {
	Path, Sent, Reported string
	// Identifies is true if the value says which object an element stands for, such as a volume.
	Identifies bool

	field *field
}

// Covers reports whether a JSON path is the argument's, in any element.
func (s Substitution) Covers(path string) bool { return within(jsondoc.Shape(path), s.field.shape) }

// Substitutions lists the declared values of a new state that a refresh from live would change.
func (m *Mapper[M]) Substitutions(declared, state, live M) (found []Substitution) {
	all := versions{state: itemOf(state), wanted: itemOf(declared), live: itemOf(live)}
	m.root.eachArgument(all, rootPlace, func(f *field, v versions, path string) {
		switch reported := v.live.get(f); {
		case !Known(v.wanted.get(f)), !v.live.exists(), f.sensitive, f.keepsPrior(v.state, v.live):
		case f.neverUpdated() && !reported.IsNull(): // A plan ignores it.
		default:
			found = append(found, Substitution{
				Path: path, Sent: f.summary(v.state.get(f)), Reported: f.summary(reported),
				Identifies: f.key && f.assigned, field: f,
			})
		}
	})
	return found
}

// AsSent returns live with the state's value wherever the appliance still reports
// its substitute, and those substitutes.
func (m *Mapper[M]) AsSent(state, live M, known Substitutes) (M, Substitutes) {
	if len(known) == 0 {
		return live, nil
	}
	live, standing := m.Copy(live), Substitutes{}
	all := versions{state: itemOf(state), live: itemOf(live)}
	m.root.eachArgument(all, rootPlace, func(f *field, v versions, path string) {
		reported, substituted := known[path]
		if substituted && v.live.exists() && reported == f.summary(v.live.get(f)) {
			v.live.set(f, v.state.get(f))
			standing[path] = reported
		}
	})
	return live, standing
}

// Unedited returns the substitutes of the values that are declared as state has them.
func (m *Mapper[M]) Unedited(declared, state M, known Substitutes) Substitutes {
	if len(known) == 0 {
		return nil
	}
	unedited := Substitutes{}
	all := versions{state: itemOf(state), wanted: itemOf(declared)}
	m.root.eachArgument(all, rootPlace, func(f *field, v versions, path string) {
		if reported, substituted := known[path]; substituted && f.same(v.wanted.get(f), v.state.get(f)) {
			unedited[path] = reported
		}
	})
	return unedited
}

// Accept returns state with each substitute that the configuration now asks for,
// so that taking the appliance's value over is no change to what cannot change.
func (m *Mapper[M]) Accept(config, state M, known Substitutes) (_ M, accepted bool) {
	if len(known) == 0 {
		return state, false
	}
	state = m.Copy(state)
	all := versions{state: itemOf(state), wanted: itemOf(config)}
	m.root.eachArgument(all, rootPlace, func(f *field, v versions, path string) {
		wanted, reported := v.wanted.get(f), known[path]
		edited := Known(wanted) && !f.same(wanted, v.state.get(f))
		if edited && reported != "" && f.sameText(f.summary(wanted), reported) {
			v.state.set(f, wanted)
			accepted = true
		}
	})
	return state, accepted
}

// Reconcile returns declared and doc such that they agree wherever there is a
// substitute. Another value stays, since sending ours again could rebuild something.
// A missing one is filled in, since null could mean a default in the next write.
func (m *Mapper[M]) Reconcile(declared, state M, doc jsondoc.Object, known Substitutes) (M, jsondoc.Object, error) {
	if len(known) == 0 || doc == nil {
		return declared, doc, nil
	}
	live, err := m.root.decode(doc, "")
	if err != nil {
		return declared, doc, err
	}
	declared, doc = m.Copy(declared), doc.Clone()
	all := versions{state: itemOf(state), wanted: itemOf(declared), live: live, node: doc}
	m.root.eachArgument(all, rootPlace, func(f *field, v versions, path string) {
		substitute, substituted := known[path]
		switch wanted, reported := v.wanted.get(f), v.live.get(f); {
		case !substituted, v.node == nil, !f.sent(), !Known(wanted), f.suppressed(v.wanted):
		case f.link != "" && doc[f.link] == nil:
		case substitute == "" && f.summary(reported) == "":
			f.path.Set(v.node, f.toJSON(wanted))
		case substitute != "" && f.summary(reported) != "":
			v.wanted.set(f, reported)
		}
	})
	return declared, doc, nil
}

// summary spells a value for a comparison and a message.
func (f *field) summary(value attr.Value) string {
	if !Known(value) {
		return ""
	}
	collection, ok := value.(Collection)
	if !ok {
		return text(value)
	}
	texts := knownElements(collection, text)
	if f.unordered {
		slices.Sort(texts)
	}
	return strings.Join(texts, ", ")
}

// versions are one item in state, in a configuration and on the appliance. Only the first must exist.
type versions struct {
	state, wanted, live item
	// node is the JSON that live was decoded from, if it was given.
	node jsondoc.Object
}

// eachArgument visits the arguments in state. It alone has all of an element's keys, so it names them.
func (o *object) eachArgument(v versions, where place, visit func(f *field, v versions, path string)) {
	if !v.state.exists() {
		return
	}
	for _, f := range o.leaves {
		if f.settable {
			visit(f, v, where.child(f.name).String())
		}
	}
	for _, f := range o.blocks {
		items := v.state.items(f)
		if !f.sent() || len(items) == 0 {
			continue
		}
		wanted, nodes := v.wanted.items(f), f.decodedNodes(v.node)
		// An element with no key may have nothing left in common with its reply.
		fromWanted, toLive := f.pair(wanted, items, fromConfig), f.pair(items, v.live.items(f), fromWrite)
		for i, it := range items {
			element := versions{state: it, wanted: at(wanted, slices.Index(fromWanted.partner, i)), live: toLive.of(i)}
			if index := toLive.partner[i]; index != unpaired && index < len(nodes) {
				element.node = nodes[index]
			}
			f.element.eachArgument(element, f.place(where.child(f.name), it, i), visit)
		}
	}
}
