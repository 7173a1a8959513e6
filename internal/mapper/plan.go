package mapper

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Planned is the result of [Mapper.Plan].
type Planned[M any] struct {
	Model M
	// Config is what it was planned from.
	Config M
	// Changed is false when Model is the prior state.
	Changed bool
	// Replace names the top-level attributes that cannot change in place.
	Replace []string
	// Fixed has the paths of nested values that cannot change at all.
	Fixed []string
}

// Plan builds a plan from a configuration and the prior state, which is nil for
// a create. Elements are matched by key, so that each keeps its own computed
// values. With force, the plan is an update even if nothing else changes.
func (m *Mapper[M]) Plan(config, prior M, force bool) Planned[M] {
	var p planner
	it, changed := p.object(m.root, itemOf(config), itemOf(prior), rootPlace, true, force)
	return Planned[M]{Model: modelOf[M](it), Config: config, Changed: changed, Replace: p.replace, Fixed: p.fixed}
}

type planner struct {
	replace, fixed []string
}

// object plans one item. It is aligned if prior has the same index as config
// all the way up: only then does Terraform accept a prior value in place of a
// configured one.
func (p *planner) object(o *object, config, prior item, where place, aligned, force bool) (plan item, changed bool) {
	plan, changed = o.newItem(), force || !prior.exists()
	var moved []string
	for _, f := range o.leaves {
		value := f.planLeaf(config.get(f), prior, aligned)
		plan.set(f, value)
		if equal(value, prior.get(f)) {
			continue
		}
		changed = true
		if !f.satisfied(value, prior.get(f)) {
			moved = append(moved, f.name)
			p.checkFixed(f, value, prior.get(f), where)
		}
	}
	for _, f := range o.blocks {
		if p.block(f, config, prior, plan, where.child(f.name), aligned) {
			changed, moved = true, append(moved, f.name)
		}
	}
	for _, f := range o.leaves {
		siblingMoved := slices.ContainsFunc(f.follows, func(name string) bool { return slices.Contains(moved, name) })
		mayTurnOn := f.implied && !equal(plan.get(f), types.BoolValue(true))
		stale := siblingMoved || (changed && (f.volatile || mayTurnOn))
		if stale && f.computed && config.get(f).IsNull() && !o.staysNull(f, plan) {
			plan.set(f, f.unknown)
		}
	}
	return plan, changed
}

func (o *object) staysNull(f *field, plan item) bool {
	unset := func(name string) bool { return o.field(name) != nil && plan.get(o.field(name)).IsNull() }
	return plan.get(f).IsNull() && slices.ContainsFunc(f.needs, unset)
}

func (f *field) planLeaf(configured attr.Value, prior item, aligned bool) attr.Value {
	before := prior.get(f)
	switch {
	case !configured.IsNull():
		ignored := f.settable && f.neverUpdated() && Known(configured) && !before.IsNull()
		if aligned && (ignored || f.same(configured, before)) {
			return before
		}
		return configured
	case !f.computed:
		return f.null
	case f.trigger && (!prior.exists() || !before.IsNull()):
		return types.BoolValue(false)
	case prior.exists():
		return before
	case len(f.initial) > 0:
		return types.StringValue(f.initial[0])
	default:
		return f.unknown
	}
}

func (f *field) neverUpdated() bool { return f.createOnly || (f.readonly && !f.required) }

// checkFixed ignores a value that the last reply lacked: a gap in a reply must
// never replace an object.
func (p *planner) checkFixed(f *field, value, before attr.Value, where place) {
	switch {
	case !f.fixed || !f.isSet(before) || f.isZero(value):
	case where.String() == "":
		p.replace = append(p.replace, f.name)
		if f.hasWriteOnly {
			p.replace = append(p.replace, f.name+VersionSuffix)
		}
	case Known(value):
		p.fixed = append(p.fixed, where.child(f.name).String())
	}
}

func (p *planner) block(f *field, config, prior, plan item, where place, aligned bool) (changed bool) {
	if config.itemsUnknown(f) {
		plan.setItemsUnknown(f)
		return true
	}
	declared, before := config.items(f), prior.items(f)
	pairs := f.pair(declared, before, fromConfig)
	pairs.joinPlaceholders()
	changed = len(declared) != len(before)
	planned := make([]item, len(declared))
	for i, it := range declared {
		inPlace := pairs.partner[i] == i
		reordered := !inPlace && !f.unordered
		itemPlan, itemChanged := it, !pairs.of(i).exists()
		if f.single || !f.element.isPlaceholder(it) {
			itemAligned := aligned && inPlace && !f.unordered
			itemPlan, itemChanged = p.object(f.element, it, pairs.of(i), f.place(where, it, i), itemAligned, false)
		}
		planned[i] = itemPlan
		changed = changed || itemChanged || reordered
	}
	plan.setItems(f, planned)
	return changed
}

func (p *pairing) joinPlaceholders() {
	for i, it := range p.items {
		for c, candidate := range p.candidates {
			if p.partner[i] == unpaired && !p.claimed[c] && p.isPlaceholder(it) && p.isPlaceholder(candidate) {
				p.join(i, c)
			}
		}
	}
}

// Declared returns the plan without the values that the configuration leaves to
// the appliance. Blocks and values come from the plan, because at apply the
// configuration knows nothing of ignore_changes.
func (m *Mapper[M]) Declared(plan, config M) M {
	return modelOf[M](m.root.declared(itemOf(plan), itemOf(config), true))
}

func (o *object) declared(plan, config item, isRoot bool) item {
	declared := o.copyItem(plan)
	for _, f := range o.leaves {
		// An element that only ignore_changes keeps in the plan still needs its keys.
		needed := (f.key || f.qualifier) && !isRoot && !config.exists()
		if f.computed && config.get(f).IsNull() && !needed {
			declared.set(f, f.null)
		}
	}
	for _, f := range o.blocks {
		planned, configured := plan.items(f), config.items(f)
		pairs := f.pair(configured, planned, fromConfig)
		items := make([]item, len(planned))
		for i, it := range planned {
			items[i] = f.element.declared(it, at(configured, slices.Index(pairs.partner, i)), false)
			if !f.single && f.element.isPlaceholder(items[i]) {
				items[i] = it
			}
		}
		declared.setItems(f, items)
	}
	return declared
}
