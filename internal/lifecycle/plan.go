package lifecycle

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/mapper"
)

// unchanged reports whether a plan is the state, with nothing to judge.
func (in *instance) unchanged(config Model) bool {
	if config == nil || in.prior == nil || in.plan(config, in.prior, in.memory).Changed {
		return false
	}
	return in.run == nil || in.run.ledger.keeps(in.entry(baseOf(in.prior).URI.ValueString())) == nil
}

// planChange saves the plan, and returns the arguments that force a replacement.
func (in *instance) planChange(ctx context.Context, config Model) (replace []string) {
	op := in.newOperation(in.NewCall(in.run, &in.diags, config, in.prior), in.prior, in.memory)
	op.Planning = true
	if config == nil {
		err := op.planDestroy(ctx)
		op.Fail(op.destroyVerb(), err)
		in.saveState(ctx, nil)
	} else {
		replace = op.planWrite(ctx, config)
		in.saveState(ctx, op.Plan)
	}
	if in.memory.Destroy != (plannedDestroy{}) {
		in.saveMemory(in.memory)
	}
	return replace
}

// plan works out the planned state. It does not ask the appliance.
func (t *Type) plan(config, prior Model, m *memory) mapper.Planned[Model] {
	var replace []string
	prior, accepted := t.mapper.Accept(config, prior, m.Substitutes)
	if prior != nil {
		config = t.mapper.Copy(config)
		for _, r := range t.References {
			t.keepSpelling(r, config, prior, m.Referents[r.Argument])
		}
		if t.Compare != nil {
			config, replace = t.Compare(config, prior)
		}
	}
	paths, known := t.mapper.Paths(config)
	// Ownership must be recorded once, or a later removal would not be carried out.
	unrecorded := t.mapper.HasElements() && len(paths) > 0 && len(baseOf(prior).ManagedBlocks.Elements()) == 0
	planned := t.mapper.Plan(config, prior, unrecorded || accepted)
	for _, argument := range replace {
		// Even one that is never sent is planned as it is configured.
		value := t.mapper.Value(config, argument)
		if value != nil && !value.IsNull() && !value.Equal(t.mapper.Value(prior, argument)) {
			t.mapper.Set(planned.Model, argument, value)
			planned.Changed = true
		}
	}
	planned.Replace, planned.Config = append(planned.Replace, replace...), config

	t.matchIDToName(planned.Model)
	base := baseOf(planned.Model)
	base.ManagedBlocks = mapper.StringSet(paths)
	if !known {
		base.ManagedBlocks = types.SetUnknown(types.StringType)
	}
	if baseOf(config).ScopeURIs.IsNull() && prior == nil {
		base.ScopeURIs = types.SetNull(types.StringType)
	}
	return planned
}

// startPlan gives the operation its plan.
func (op *operation) startPlan(config Model) mapper.Planned[Model] {
	planned := op.plan(config, op.Prior, op.memory)
	op.Plan = planned.Model
	if !planned.Changed {
		op.Plan = op.Prior
	}
	op.declared = op.mapper.Declared(op.Plan, planned.Config)
	op.Declared, op.Secrets = op.declared, op.Plan
	op.Planning, op.Consent = true, plannedConsent(baseOf(config))
	return planned
}

// planWrite plans and judges a create, update or replacement. It returns the
// arguments that force a replacement.
func (op *operation) planWrite(ctx context.Context, config Model) (replace []string) {
	planned := op.startPlan(config)
	if op.Run != nil {
		op.Run.ledger.plans(op.Kind, op.plannedName())
		if err := op.Run.ledger.keeps(op.entry(op.URI)); err != nil {
			op.Fail("update", err)
			return nil
		}
	}
	replace = op.replacements(planned.Replace, config)
	switch {
	case !planned.Changed:
		return nil
	case op.Prior == nil && op.memory.URI == "":
		op.Fail("create", op.planCreate(ctx, nil))
	case op.Prior == nil:
		op.Fail("replace", op.planCreate(ctx, nil))
	case len(replace) == 0 && len(planned.Fixed) > 0:
		op.failPlannedUpdate(errFixed(planned.Fixed))
	case len(replace) == 0:
		op.failPlannedUpdate(op.review(ctx))
	case op.Run != nil && op.Run.ledger.refreshed(op.entry(op.URI)) == nil:
		op.Fail("update", errUnplanned(replace))
	default:
		op.Fail("replace", op.planReplacement(ctx, config, replace))
	}
	return replace
}

// review shows what a create or update would do, or refuses it.
func (op *operation) review(ctx context.Context) error {
	if ready, err := op.rehearse(ctx); !ready {
		return err
	}
	harm, err := op.writeImpact(ctx)
	if err != nil {
		return err
	}
	return op.passWrite(ctx, harm, op.Consent, op.memory.Data)
}

// rehearse reads and builds as an apply would. It reports whether there is a request to judge.
func (op *operation) rehearse(ctx context.Context) (ready bool, err error) {
	if op.Run == nil {
		return false, nil
	}
	if op.Prior == nil {
		err := op.adopt(ctx)
		if isUnmatched(err) || errors.Is(err, ErrNotKnownYet) {
			return false, nil // The same apply may yet make it.
		}
		nothingToJudge := op.Build.Review == nil && op.Harm.OfWrite == nil && op.Orders == nil
		nothingToSay := nothingToJudge && len(op.References) == 0 && !op.replacing
		if err != nil || (op.URI == "" && nothingToSay) {
			return false, err
		}
	}
	if err = op.read(ctx); err == nil {
		err = op.build(ctx)
	}
	switch {
	case errors.Is(err, ErrGone):
		return false, nil
	case err != nil:
		return false, err
	case len(op.surelySent(op.Gaps())) > 0:
		return false, nil // The refresh has warned, and there is nothing to compare with.
	}
	op.warnOfOutcome()
	if op.Build.Review != nil {
		err = op.Build.Review(ctx, op.Input, op.request, op.diags)
	}
	return err == nil && !op.diags.HasError(), err
}

func (op *operation) warnOfOutcome() {
	if op.Writes(op.request) {
		warnOfGaps(op.Reporter, op.Gaps())
	}
	for _, miss := range op.unplannedNames() {
		op.Warn(fmt.Sprintf("no %s %q was found", miss.kinds[0].Noun, miss.name),
			paragraphs(miss.advice()+". Otherwise the apply fails, unless it exists by then"))
	}
	warn := func(paths []string, summary, detail string) {
		if len(paths) > 0 {
			op.Warn(summary, Bullets(paths)+"\n\n"+detail)
		}
	}
	outcome := op.request.Outcome
	warn(outcome.Left, "removed blocks stay on the appliance",
		"Terraform stops managing these, and does not change them. To turn a section off, declare it with the values that you want.")
	warn(outcome.Unsent, "a change has no effect on what exists",
		"These only say how to create something, and it has been created. The new values are recorded, and not sent.")
	warn(outcome.Withheld, "a one-off order is not sent",
		"These blocks were configured before Terraform managed them, or by an apply that was cut short, so the order is only recorded. To carry it out, apply false and then true.")
	op.warnOfWithheldOrders()
}

// planDestroy judges a resource that has left the configuration.
func (op *operation) planDestroy(ctx context.Context) error {
	op.memory.Destroy = plannedDestroy{}
	if op.Run == nil {
		return op.checkProtection()
	}
	verdict, err := op.rehearseDestroy(ctx)
	if err != nil {
		return err
	}
	if refused := verdict.Refused; len(refused) > len(refused.Of(impact.CutOff)) {
		return op.refuseDestroy(refused)
	}
	// The same apply may first take away what uses the object. The delete looks again.
	verdict.Refused, verdict.Unsure = nil, verdict.Refused
	op.memory.Destroy.Destroy = op.Consent.Destroy
	op.showDestroy(verdict)
	return nil
}

// rehearseDestroy gives the verdict that the delete would get now.
func (op *operation) rehearseDestroy(ctx context.Context) (impact.Verdict, error) {
	if !op.leave() && op.shared() {
		return impact.Verdict{}, op.checkProtection()
	}
	if err := op.Run.ledger.destroys(op.entry(op.URI), op.memory.Destroy.Replaces); err != nil {
		return impact.Verdict{}, err
	}
	harm, err := op.rehearsedDestroyImpact(ctx)
	if errors.Is(err, ErrGone) {
		return impact.Verdict{}, nil
	}
	if err != nil {
		return impact.Verdict{}, err
	}
	return op.judgeDestroy(ctx, harm)
}

func (op *operation) rehearsedDestroyImpact(ctx context.Context) (impact.Impact, error) {
	if !op.leaving && op.Harm.OfDestroy == nil && op.Store.CheckDelete == nil {
		return nil, nil
	}
	if err := op.read(ctx); err != nil {
		return nil, fmt.Errorf("what it would harm cannot be checked: %w", err)
	}
	if op.Harm.Parts != nil {
		op.Run.ledger.takesAlong(op.Harm.Parts(op.Before))
	}
	if !op.leaving {
		return op.destroyImpact(ctx)
	}
	if err := op.build(ctx); err != nil {
		return nil, err
	}
	return op.writeImpact(ctx)
}
