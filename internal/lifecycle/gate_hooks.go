package lifecycle

import (
	"context"
	"fmt"
	"slices"

	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
)

// PassGate judges an update afresh, for an Apply hook that gives orders before it writes.
func (c *Change[M]) PassGate(ctx context.Context) error { return c.gate(ctx) }

// Had reports whether the object is known to have had something at the last apply or import.
func (c *Change[M]) Had(datum impact.Datum) bool { return slices.Contains(c.memory.Data, datum) }

// TakesAlong notes that the objects go with the one that is destroyed, so that an
// unknown value which referred to one of them does plan a replacement.
func (c *Change[M]) TakesAlong(uris ...string) {
	ledger := &c.Run.ledger
	ledger.mu.Lock()
	defer ledger.mu.Unlock()
	for _, uri := range uris {
		if uri != "" && c.planning {
			ledger.row(entry{uri: uri}).replaced = true
		}
	}
}

// ConsentByName is for cut-offs that no edit of an object asks for. Like a destroy,
// they need its name in ov_allow_destroy. Advice says how to avoid them.
func (r *Run) ConsentByName(harm impact.Impact, object jsondoc.Object, advice string) impact.Impact {
	name := object.String("name")
	named := r.allowsDestroy(name, object.String("uri"))
	return harm.With(func(item *impact.Item) {
		item.Asked = item.Asked || named
		if !item.Asked {
			item.Instead = fmt.Sprintf("%s To go ahead all the same, put %q in the provider's ov_allow_destroy, or in %s, "+
				"for both the plan and the apply", advice, name, EnvAllowDestroy)
		}
	})
}
