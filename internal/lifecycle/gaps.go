package lifecycle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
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

// Vanished returns the gaps in change.Before.
func (c *Change[M]) Vanished() []Gap {
	if c.Creating() {
		return nil
	}
	return gapsIn(c.mapper, c.holdings(), c.Before)
}

// checkGaps refuses an update whose document has a gap, before anything is done
// for it. What only a Send hook may send back is left to [Change.checkBody].
func (r *managed[M]) checkGaps(change *Change[M]) error {
	if change.Creating() {
		return nil
	}
	gaps, held := r.surelySent(change.Vanished()), change.holdings()
	if len(gaps) > 0 && change.Writes() {
		return gapError(change.noun, gaps)
	}
	// Another attempt reads again, and must not lack what this one saw.
	change.memory.hold(holdingsAfter(r.mapper, held, change.Before).With(held.Only(isInLink)))
	return nil
}

// surelySent returns the gaps that an update would send back. A Send hook need
// not send the whole document, but one that inherits is only ever replaced whole.
func (r *managed[M]) surelySent(gaps []Gap) []Gap {
	if r.Send == nil || r.TemplateKey != "" {
		return gaps
	}
	return slices.DeleteFunc(slices.Clone(gaps), func(gap Gap) bool { return !r.mapper.Sends(gap.JSONPath) })
}

// checkBody refuses a request that carries the document, or a section of it, with a gap.
func (c *Change[M]) checkBody(request client.Request) error {
	body, isDocument := request.Body.(jsondoc.Object)
	if !isDocument || c.Creating() {
		return nil
	}
	if request.URI == c.URI || body.Equal(c.Doc) {
		return c.checkPart(c.Before, body, func(path string) bool { return !isInLink(path) })
	}
	for key := range c.Doc {
		if body.Equal(c.Doc.Object(key)) {
			return c.checkSection(key, c.Before.Object(key), body)
		}
	}
	return nil
}

// checkSection is checkPart for the section or linked document at a key.
func (c *Change[M]) checkSection(key string, read, sent jsondoc.Object) error {
	before := jsondoc.Object{}
	if read != nil {
		before[key] = read
	}
	return c.checkPart(before, jsondoc.Object{key: sent}, func(path string) bool { return topKey(path) == key })
}

// checkPart refuses to send a part of the document that was read with a gap.
// Otherwise it forgets what the write takes out, which may read back as null.
func (c *Change[M]) checkPart(read, sent jsondoc.Object, inPart func(path string) bool) error {
	held := c.holdings()
	if gaps := gapsIn(c.mapper, held.Only(inPart), read); len(gaps) > 0 {
		return gapError(c.noun, gaps)
	}
	kept := jsondoc.HoldingsOf(sent)
	c.memory.hold(held.Only(func(path string) bool { return !inPart(path) || kept.Has(path) }))
	return nil
}

func (c *Change[M]) holdings() jsondoc.Holdings { return recallHoldings(c.mapper, c.Prior, c.memory) }

// holdingsWritten adds the elements that were sent, in case the read-back already lacks them.
func (c *Change[M]) holdingsWritten() jsondoc.Holdings {
	if !c.sent {
		return c.holdings()
	}
	return c.holdings().With(jsondoc.HoldingsOf(c.Doc).InUse().Only(c.mapper.HasElementsAt))
}

// noteHoldings remembers what a reply holds, and returns its gaps.
func (r *managed[M]) noteHoldings(doc jsondoc.Object, held jsondoc.Holdings, m *memory) []Gap {
	if r.Disarm != nil {
		doc = doc.Clone()
		r.Disarm(doc)
	}
	m.hold(holdingsAfter(r.mapper, held, doc))
	return gapsIn(r.mapper, held, doc)
}

// recallHoldings falls back on state where an earlier release wrote it.
func recallHoldings[M Model](bound *mapper.Mapper[M], state *M, m *memory) jsondoc.Holdings {
	if m.Held != nil {
		return m.Held
	}
	if state == nil {
		return m.Holding
	}
	return bound.HoldingsOf(state).With(m.Holding)
}

func (m *memory) hold(held jsondoc.Holdings) {
	m.Held = append(jsondoc.Holdings{}, held...) // null would read back as "not recorded"
	m.Holding = nil
}

func holdingsAfter[M Model](bound *mapper.Mapper[M], held jsondoc.Holdings, doc jsondoc.Object) jsondoc.Holdings {
	return withoutUnread(held, doc).After(doc).Only(func(path string) bool { return !bound.Ignores(path) })
}

func gapsIn[M Model](bound *mapper.Mapper[M], held jsondoc.Holdings, doc jsondoc.Object) (gaps []Gap) {
	for _, path := range withoutUnread(held, doc).Gaps(doc) {
		if !bound.Ignores(path) {
			gaps = append(gaps, Gap{JSONPath: path, Block: cmp.Or(strings.Join(bound.NamesAt(path), ", "), path)})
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
