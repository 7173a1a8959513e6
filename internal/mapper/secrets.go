package mapper

import (
	"context"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-oneview/internal/jsondoc"
)

// Differs compares two documents without their secrets, which the appliance
// does not read back.
func (m *Mapper[M]) Differs(a, b jsondoc.Object) bool {
	a, b = a.Clone(), b.Clone()
	m.root.stripSecrets(a)
	m.root.stripSecrets(b)
	return !a.Equal(b)
}

func (o *object) stripSecrets(node jsondoc.Object) {
	for _, f := range o.leaves {
		if f.secret && f.sent() {
			f.path.Set(node, nil)
		}
	}
	for _, f := range o.blocks {
		if f.sent() {
			for _, child := range f.decodedNodes(node) {
				f.element.stripSecrets(child)
			}
		}
	}
}

// Secrets returns the secrets that a model holds.
func (m *Mapper[M]) Secrets(model M) []string { return m.root.secrets(itemOf(model)) }

func (o *object) secrets(it item) (secrets []string) {
	o.anyLeaf(it, func(f *field, value attr.Value) bool {
		if f.secret && f.isSet(value) && !isStandIn(value) {
			secrets = append(secrets, text(value))
		}
		return false
	})
	return secrets
}

// RemoveSecrets makes every sensitive attribute of a model null.
func (m *Mapper[M]) RemoveSecrets(model M) {
	m.root.clear(itemOf(model), func(f *field, _ attr.Value) bool { return f.sensitive })
}

// A secret, its write-only form and its version are one field of the model.
// When those are used, it holds a stand-in that says only the version, so a new version
// is planned as a new secret is. An apply swaps the real value in, and out again.
const (
	WriteOnlySuffix = "_wo"
	VersionSuffix   = "_wo_version"

	standInPrefix = "\x00version "
)

func isStandIn(value attr.Value) bool { return strings.HasPrefix(text(value), standInPrefix) }

// IsWriteOnly reports whether a planned secret is given through its write-only argument.
func IsWriteOnly(secret types.String) bool { return isStandIn(secret) }

// standInFor has no number while the version is unknown.
func standInFor(version tftypes.Value) attr.Value {
	var number big.Float
	if version.As(&number) != nil {
		return types.StringValue(standInPrefix)
	}
	return types.StringValue(standInPrefix + number.Text('f', -1))
}

// writeOnlyToTerraform moves a stand-in from the secret to its version.
func (f *field) writeOnlyToTerraform(value attr.Value, members map[string]tftypes.Value) {
	null, version := tftypes.NewValue(tftypes.String, nil), tftypes.NewValue(tftypes.Number, nil)
	if digits, standsIn := strings.CutPrefix(text(value), standInPrefix); standsIn {
		members[f.name], version = null, tftypes.NewValue(tftypes.Number, tftypes.UnknownValue)
		if n, err := strconv.ParseInt(digits, 10, 64); err == nil {
			version = tftypes.NewValue(tftypes.Number, n)
		}
	}
	members[f.name+WriteOnlySuffix], members[f.name+VersionSuffix] = null, version
}

// WriteOnly is the write-only secrets of one apply.
type WriteOnly[M any] struct {
	root *object
	// planned is the plan with its stand-ins, and given the configuration with
	// the real values in their place.
	planned, prior, given item
	// withheld is true if some secret has the version that it had.
	withheld bool
	revealed []string
}

// WriteOnly takes the secrets from a configuration. Prior is nil for a create.
func (m *Mapper[M]) WriteOnly(ctx context.Context, config tftypes.Value, plan, prior M) (*WriteOnly[M], error) {
	given, err := m.root.fromTerraform(ctx, config, true)
	return &WriteOnly[M]{root: m.root, planned: itemOf(plan), prior: itemOf(prior), given: given}, err
}

// Values returns every secret that the configuration gives.
func (w *WriteOnly[M]) Values() []string { return w.root.secrets(w.given) }

// Withheld reports whether the last [WriteOnly.Reveal] left a secret out.
func (w *WriteOnly[M]) Withheld() bool { return w.withheld }

// Reveal returns the plan with the real value of each secret whose version is
// new. The others are null in it and in the prior state or, with all, real in both.
func (w *WriteOnly[M]) Reveal(all bool) (plan, prior M) {
	w.withheld = false
	planned, before := w.root.deepCopy(w.planned), w.root.deepCopy(w.prior)
	w.reveal(w.root, planned, before, w.given, all)
	return modelOf[M](planned), modelOf[M](before)
}

func (w *WriteOnly[M]) reveal(o *object, plan, prior, given item, all bool) {
	for _, f := range o.leaves {
		if !f.hasWriteOnly || !isStandIn(plan.get(f)) {
			continue
		}
		value, unchanged := given.get(f), equal(plan.get(f), prior.get(f))
		if unchanged && !all {
			value, w.withheld = f.null, true
		}
		plan.set(f, value)
		if unchanged {
			prior.set(f, value)
		}
		w.revealed = append(w.revealed, text(value))
	}
	for _, f := range o.blocks {
		items := plan.items(f)
		toPrior, fromGiven := f.pair(items, prior.items(f), fromConfig), f.pair(given.items(f), items, fromConfig)
		for i, it := range items {
			w.reveal(f.element, it, toPrior.of(i), at(given.items(f), slices.Index(fromGiven.partner, i)), all)
		}
	}
}

// Conceal returns a state with the stand-ins back in place.
func (w *WriteOnly[M]) Conceal(state M) M {
	concealed := w.root.deepCopy(itemOf(state))
	w.conceal(w.root, concealed, w.planned)
	return modelOf[M](concealed)
}

func (w *WriteOnly[M]) conceal(o *object, state, plan item) {
	for _, f := range o.leaves {
		// Any other value is one that a hook put back, because it was not sent.
		if f.hasWriteOnly && slices.Contains(w.revealed, text(state.get(f))) {
			state.set(f, plan.get(f))
		}
	}
	for _, f := range o.blocks {
		items, planned := state.items(f), plan.items(f)
		pairs := f.pair(planned, items, fromWrite)
		for i, it := range items {
			// Only a failed apply leaves other elements than were planned.
			if len(items) != len(planned) {
				i = slices.Index(pairs.partner, i)
			}
			w.conceal(f.element, it, at(planned, i))
		}
	}
}

// WithoutStandIns returns a state in which the write-only secrets are null.
func (m *Mapper[M]) WithoutStandIns(state M) M {
	standsIn := func(f *field, value attr.Value) bool { return f.hasWriteOnly && isStandIn(value) }
	cleared := m.root.deepCopy(itemOf(state))
	m.root.clear(cleared, standsIn)
	return modelOf[M](cleared)
}
