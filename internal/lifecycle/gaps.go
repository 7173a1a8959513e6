package lifecycle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

// Gap is a list or section that held something at an earlier read, and that a
// reply has as null, or not at all. Sent back like that, it would be erased.
type Gap struct {
	JSONPath string
	// Block names it as a configuration does, or by its JSON path if none can.
	Block string
}

// In reports whether the gap is, or lies in, one of the top-level keys.
func (g Gap) In(keys ...string) bool { return slices.Contains(keys, topKey(g.JSONPath)) }

// Gaps returns those of c.Before.
func (c Change) Gaps() []Gap {
	if c.Creating() {
		return nil
	}
	return c.op.gapsIn(c.op.holdings(), c.Before)
}

// checkGaps refuses an update whose document has a gap, before anything is done
// for it. What only a store of its own may send back is left to checkBody.
func (op *operation) checkGaps() error {
	if op.Creating() {
		return nil
	}
	gaps, held := op.surelySent(op.Gaps()), op.holdings()
	if len(gaps) > 0 && op.Writes(op.request) {
		return gapError(op.noun, gaps)
	}
	// Another attempt reads again, and must not lack what this one saw.
	op.memory.hold(op.holdingsAfter(held, op.Before).With(held.Only(isInLink)))
	return nil
}

// surelySent returns the gaps that an update would send back. A store of its own need
// not send the whole document, but one that inherits is only ever replaced whole.
func (t *Type) surelySent(gaps []Gap) []Gap {
	if t.Store.Update == nil || t.Kind.TemplateKey != "" {
		return gaps
	}
	return slices.DeleteFunc(slices.Clone(gaps), func(gap Gap) bool { return !t.mapper.Sends(gap.JSONPath) })
}

// checkBody refuses a request that carries the document, or a section of it, with a gap.
func (op *operation) checkBody(request client.Request) error {
	body, isDocument := request.Body.(jsondoc.Object)
	if !isDocument || op.Creating() {
		return nil
	}
	for key := range body {
		if wrapped := body.Object(key); wrapped.String("uri") == op.URI {
			body, request.URI = wrapped, op.URI
			break
		}
	}
	if request.URI == op.URI || body.Equal(op.request.Doc) {
		return op.checkPart(op.Before, body, func(path string) bool { return !isInLink(path) })
	}
	for key := range op.request.Doc {
		if body.Equal(op.request.Doc.Object(key)) {
			return op.checkSection(key, op.Before.Object(key), body)
		}
	}
	return nil
}

// checkSection is checkPart for the section or linked document at a key.
func (op *operation) checkSection(key string, read, sent jsondoc.Object) error {
	before := jsondoc.Object{}
	if read != nil {
		before[key] = read
	}
	return op.checkPart(before, jsondoc.Object{key: sent}, func(path string) bool { return topKey(path) == key })
}

// checkPart refuses to send a part of the document that was read with a gap.
// Otherwise it forgets what the write takes out, which may read back as null.
func (op *operation) checkPart(read, sent jsondoc.Object, inPart func(path string) bool) error {
	held := op.holdings()
	if gaps := op.gapsIn(held.Only(inPart), read); len(gaps) > 0 {
		return gapError(op.noun, gaps)
	}
	kept := jsondoc.HoldingsOf(sent)
	op.memory.hold(held.Only(func(path string) bool { return !inPart(path) || kept.Has(path) }))
	return nil
}

func (op *operation) holdings() jsondoc.Holdings { return op.recallHoldings(op.Prior, op.memory) }

// holdingsWritten adds the elements that were sent, in case the read-back already lacks them.
func (op *operation) holdingsWritten() jsondoc.Holdings {
	if !op.sent {
		return op.holdings()
	}
	return op.holdings().With(jsondoc.HoldingsOf(op.request.Doc).InUse().Only(op.mapper.HasElementsAt))
}

// noteHoldings remembers what a reply holds, and returns its gaps.
func (t *Type) noteHoldings(doc jsondoc.Object, held jsondoc.Holdings, m *memory) []Gap {
	if t.Kind.ClearOrders != nil {
		doc = doc.Clone()
		t.Kind.ClearOrders(doc)
	}
	m.hold(t.holdingsAfter(held, doc))
	return t.gapsIn(held, doc)
}

// recallHoldings falls back on state where an earlier release wrote it.
func (t *Type) recallHoldings(state Model, m *memory) jsondoc.Holdings {
	if m.Held != nil {
		return m.Held
	}
	if state == nil {
		return m.Holding
	}
	return t.mapper.HoldingsOf(state).With(m.Holding)
}

func (m *memory) hold(held jsondoc.Holdings) {
	m.Held = append(jsondoc.Holdings{}, held...) // null would read back as "not recorded"
	m.Holding = nil
}

func (t *Type) holdingsAfter(held jsondoc.Holdings, doc jsondoc.Object) jsondoc.Holdings {
	return withoutUnread(held, doc).After(doc).Only(func(path string) bool { return !t.mapper.Ignores(path) })
}

func (t *Type) gapsIn(held jsondoc.Holdings, doc jsondoc.Object) (gaps []Gap) {
	for _, path := range withoutUnread(held, doc).Gaps(doc) {
		if !t.mapper.Ignores(path) {
			gaps = append(gaps, Gap{JSONPath: path, Block: cmp.Or(strings.Join(t.mapper.NamesAt(path), ", "), path)})
		}
	}
	return gaps
}

// withoutUnread leaves out the linked documents that have not been joined to doc.
func withoutUnread(held jsondoc.Holdings, doc jsondoc.Object) jsondoc.Holdings {
	return held.Only(func(path string) bool { return !isInLink(path) || doc[topKey(path)] != nil })
}

func isInLink(path string) bool { return strings.HasPrefix(path, "@") }

func topKey(path string) string {
	key, _, _ := strings.Cut(jsondoc.Shape(path), ".")
	return key
}

func pathsOf(gaps []Gap) []string {
	paths := make([]string, len(gaps))
	for i, gap := range gaps {
		paths[i] = gap.JSONPath
	}
	return paths
}

func blockNames(gaps []Gap) string {
	var names []string
	for _, gap := range gaps {
		names = append(names, gap.Block)
	}
	return strings.Join(slices.Compact(names), " and ")
}

func gapAdvice(noun string) string {
	return "Refresh the " + noun + " in OneView, and plan again. If OneView shows that this is really gone, " +
		`take the resource out of state with "terraform state rm", and import it again`
}

func warnOfGaps(report Reporter, gaps []Gap) {
	if len(gaps) == 0 {
		return
	}
	report.Warn("the reply lacks "+blockNames(gaps),
		"This held something at an earlier read, and is now null or absent:\n\n"+Bullets(pathsOf(gaps))+
			"\n\nState keeps what it knew, and an apply that would send the gap back fails. "+
			gapAdvice(report.noun)+".")
}

func gapError(noun string, gaps []Gap) error {
	return fmt.Errorf("the appliance's reply lacks %s. This held something at an earlier read, and is now null or absent:"+
		"\n\n%s\n\nSending that back could erase it, so it was not sent. %s",
		blockNames(gaps), Bullets(pathsOf(gaps)), gapAdvice(noun))
}
