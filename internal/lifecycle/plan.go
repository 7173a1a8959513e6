package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/mapper"
)

// ModifyPlan replaces the Framework's plan, which matches elements by index and
// would hand a removed connection's MAC address to its neighbour.
func (r *managed[M]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	diags := &resp.Diagnostics
	config, prior, m := r.load(ctx, req.Config.Raw, diags), r.load(ctx, req.State.Raw, diags), recall(ctx, req.Private, diags)
	if diags.HasError() {
		return
	}
	change := r.newChange(r.reporter(diags, config, prior), prior, m)
	change.planning = true
	verb, err := "", error(nil)
	if config == nil {
		err = r.planDestroy(ctx, change)
		verb = r.destroyVerb(change)
	} else {
		verb, err = r.planWrite(ctx, change, config, resp)
	}
	if err != nil {
		change.fail(verb, err)
	}
	if m.Destroy != (plannedDestroy{}) {
		m.store(ctx, resp.Private, diags)
	}
}

// planWrite plans a create, update or replacement, and returns which it is.
func (r *managed[M]) planWrite(ctx context.Context, change *Change[M], config *M, resp *resource.ModifyPlanResponse) (verb string, _ error) {
	prior, m := change.Prior, change.memory
	planned := r.plan(config, prior, m)
	if !planned.Changed { // Unchanged answers most of these before they get here.
		planned.Model = prior
	}
	r.encode(ctx, planned.Model, &resp.Plan.Raw, change.diags)
	change.Plan, change.Declared = planned.Model, r.mapper.Declared(planned.Model, config)
	change.Consent = writeConsent(baseOf(config))
	if r.run != nil {
		r.run.ledger.plans(r.Kind, r.plannedName(change))
		if err := r.run.ledger.keeps(r.entry(change.URI)); err != nil {
			return "update", err
		}
	}
	replace := r.replacements(planned.Replace, change.URI, config, prior)
	switch {
	case !planned.Changed:
		return "", nil
	case prior == nil:
		return change.verb(), r.planCreate(ctx, change, nil)
	case len(replace) == 0 && len(planned.Fixed) > 0:
		return "update", fmt.Errorf("OneView cannot change these values once they are set:\n\n%s\n\n"+
			"Remove the block that holds each, apply, and then add it again with the new value", Bullets(planned.Fixed))
	case len(replace) == 0:
		r.recordFoundOrders(change)
		return "update", r.review(ctx, change)
	case r.run != nil && !r.run.ledger.wasRefreshed(r.entry(change.URI)):
		return "update", errUnplanned(replace)
	}
	for _, name := range replace {
		resp.RequiresReplace.Append(path.Root(name))
	}
	// The create is judged here too, because Terraform drops the warnings of its own call.
	m.URI, m.Protected = change.URI, baseOf(prior).DeletionProtection.ValueBool()
	successor := r.newChange(change.Reporter, nil, m)
	successor.planning, successor.Consent = true, change.Consent
	successor.Plan = r.plan(config, nil, m).Model
	successor.Declared = r.mapper.Declared(successor.Plan, config)
	if err := r.planCreate(ctx, successor, prior); err != nil {
		// Terraform shows no difference for a resource whose plan fails.
		return "replace", fmt.Errorf("only a replacement can change %s.\n\n%w", strings.Join(replace, " and "), err)
	}
	return "replace", nil
}

func (r *managed[M]) plan(config, prior *M, m *memory) mapper.Planned[M] {
	for _, reference := range r.References {
		if prior != nil {
			reference.keepSpelling(config, prior, m)
		}
	}
	var replace []string
	if r.Compare != nil && prior != nil {
		replace = r.Compare(config, prior)
	}
	paths, known := r.mapper.Paths(config)
	// Ownership must be recorded once, or a later removal would not be carried out.
	unrecorded := r.mapper.HasElements() && len(paths) > 0 && len(baseOf(prior).ManagedBlocks.Elements()) == 0
	planned := r.mapper.Plan(config, prior, unrecorded)
	planned.Replace = append(planned.Replace, replace...)

	r.matchIDToName(planned.Model)
	base := baseOf(planned.Model)
	if base.ManagedBlocks = mapper.StringSet(paths); !known {
		base.ManagedBlocks = types.SetUnknown(types.StringType)
	}
	if baseOf(config).ScopeURIs.IsNull() && prior == nil {
		base.ScopeURIs = types.SetNull(types.StringType)
	}
	return planned
}

// review shows what a create or update would do, or refuses it.
func (r *managed[M]) review(ctx context.Context, change *Change[M]) error {
	if ready, err := r.rehearse(ctx, change); !ready {
		return err
	}
	return r.gateWrite(ctx, change)
}

// rehearse builds the document that an apply would send, from the live one. It
// reports whether there is one to judge.
func (r *managed[M]) rehearse(ctx context.Context, change *Change[M]) (ready bool, err error) {
	if change.Prior == nil && r.Adopts != nil {
		change.URI, err = r.adoptee(ctx, change)
		if change.URI == "" {
			return false, err
		}
	}
	needless := change.URI == "" && r.Review == nil && r.Harm.OfWrite == nil && !change.replacing
	if r.client == nil || needless {
		return false, nil
	}
	switch err := r.prepare(ctx, change); {
	case errors.Is(err, errGone):
		return false, nil
	case err != nil:
		return false, err
	}
	if len(r.surelySent(change.Vanished())) > 0 {
		return false, nil // the refresh has warned, and there is nothing to compare with
	}
	if change.Writes() {
		warnOfGaps(change.Reporter, change.Vanished())
	}
	change.warnOfOutcome()
	if r.Review == nil {
		return true, nil
	}
	err = r.Review(ctx, change, change.diags)
	return err == nil && !change.diags.HasError(), err
}

// adoptee returns the URI of what a create would adopt, or "" if that is not known.
func (r *managed[M]) adoptee(ctx context.Context, change *Change[M]) (string, error) {
	uri, name := r.Adopts(change.Plan), r.plannedName(change)
	if uri != "" || name == "" || r.client == nil {
		return uri, nil
	}
	doc, err := r.client.FindShared(ctx, r.Kind, name)
	if _, unmatched := errors.AsType[*client.LookupError](err); unmatched || errors.Is(err, client.ErrNotFound) {
		return "", nil // The same apply may yet make it.
	}
	return doc.String("uri"), err
}

func (c *Change[M]) warnOfOutcome() {
	warn := func(paths []string, summary, detail string) {
		if len(paths) > 0 {
			c.Warn(summary, Bullets(paths)+"\n\n"+detail)
		}
	}
	warn(c.Outcome.Left, "removed blocks stay on the appliance",
		"Terraform stops managing these, and does not change them. To turn a section off, declare it with the values that you want.")
	warn(c.Outcome.Unsent, "a change has no effect on what exists",
		"These only say how to create something, and it has been created. The new values are recorded, and not sent.")
	warn(c.Outcome.Withheld, "a one-off order is not sent",
		"These blocks were configured before Terraform managed them, or by an apply that was cut short, so the order is only recorded. To carry it out, apply false and then true.")
}

// attributePath leads to the block in which an element's path starts.
func attributePath(element string) path.Path {
	block, _, _ := strings.Cut(element, "[")
	names := strings.Split(block, ".")
	where := path.Root(names[0])
	for _, name := range names[1:] {
		where = where.AtListIndex(0).AtName(name)
	}
	return where
}
