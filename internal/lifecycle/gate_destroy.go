package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
)

// plannedDestroy goes from the plan of a destroy or replacement to its delete,
// so that a saved plan carries its consent. It never stays in state.
type plannedDestroy struct {
	impact.Consent
	// Replaces is true if a create follows. The consent is then the planned
	// configuration's, and Successor the planned name.
	Replaces  bool   `json:"replaces,omitempty"`
	Successor string `json:"successor,omitempty"`
	// Judged is true once the plan has judged the old object from its real state.
	Judged bool `json:"judged,omitempty"`
	// Obstacle is for a plan that could not tell what its create replaces.
	Obstacle obstacle `json:"obstacle,omitzero"`
}

// Successor reports whether a destroy is half of a replacement, and the name
// that the other half creates.
func (c *Change[M]) Successor() (name string, replaces bool) {
	return c.memory.Destroy.Successor, c.memory.Destroy.Replaces
}

// destroyConsent is in state for a destroy, and in the plan for a replacement.
func (r *managed[M]) destroyConsent(change *Change[M]) impact.Consent {
	planned := change.memory.Destroy
	consent := consentIn(baseOf(change.Prior))
	if planned.Replaces {
		consent = planned.Consent
	}
	names := []string{r.Kind.Name(change.Before), r.nameIn(change.Prior).ValueString(), change.URI}
	if planned.Replaces && change.planning && !planned.Judged {
		names[1] = "" // It is the successor's.
	}
	consent.Destroy = planned.Destroy || r.run.allowsDestroy(names...)
	return consent
}

// destroyImpact reads the object into change.Before, and works out what destroying it harms.
func (r *managed[M]) destroyImpact(ctx context.Context, change *Change[M]) (harm impact.Impact, err error) {
	if r.Adopts != nil {
		if !r.planLeaving(change) {
			return nil, nil
		}
		if err := r.prepare(ctx, change); err != nil {
			return nil, err
		}
		return r.writeImpact(ctx, change)
	}
	if r.Harm.OfDestroy == nil {
		return nil, nil
	}
	if change.Before, err = r.current(ctx, change); err != nil {
		return nil, err
	}
	return r.Harm.OfDestroy(ctx, change)
}

// gateDestroy lets a delete pass, or refuses it.
func (r *managed[M]) gateDestroy(ctx context.Context, change *Change[M]) error {
	harm, err := r.destroyImpact(ctx, change)
	if err != nil {
		return err
	}
	if err := r.checkSuccession(ctx, change); err != nil {
		return err
	}
	return r.passDestroy(ctx, change, harm)
}

func (r *managed[M]) passDestroy(ctx context.Context, change *Change[M], harm impact.Impact) error {
	verdict, err := r.judgeDestroy(ctx, change, harm)
	if err != nil {
		return err
	}
	if len(verdict.Refused) > 0 {
		return r.refuseDestroy(change, verdict.Refused)
	}
	if change.memory.Destroy.Replaces && !change.memory.Destroy.Judged {
		// Terraform drops the warnings of the plan for -replace.
		r.showDestroy(change, verdict)
	}
	return pass(ctx, nil)
}

func (r *managed[M]) judgeDestroy(ctx context.Context, change *Change[M], harm impact.Impact) (impact.Verdict, error) {
	consent := r.destroyConsent(change)
	change.Consent = consent
	exempt, err := r.neverInService(ctx, change, harm)
	if err != nil {
		return impact.Verdict{}, err
	}
	if baseOf(change.Prior).DeletionProtection.ValueBool() && !exempt {
		return impact.Verdict{}, errProtected
	}
	consent.DataLoss = consent.DataLoss || exempt
	return impact.JudgeDestroy(harm, consent), nil
}

// neverInService reports whether the object is what a failed create left, and
// nothing shows that it has been used since. Its data then needs no consent.
func (r *managed[M]) neverInService(ctx context.Context, change *Change[M], harm impact.Impact) (bool, error) {
	tainted := change.memory.Destroy.Replaces && change.memory.URI == ""
	failed := change.memory.CreateFailed && !change.memory.Destroy.Replaces
	onlyData := len(harm) == len(harm.Of(impact.DataLoss))
	if !onlyData || r.Adopts != nil || !(tainted || failed) {
		return false, nil
	}
	if r.Harm.InService != nil {
		if inService, err := r.Harm.InService(ctx, change); err != nil || inService {
			return false, err
		}
	}
	return r.createFailed(ctx, change.Before), nil
}

// createFailed reports whether an object's last task is a create that failed.
// One that cannot be read is not known to have.
func (r *managed[M]) createFailed(ctx context.Context, doc jsondoc.Object) bool {
	if doc.String("taskUri") == "" {
		return false
	}
	task, err := r.client.Get(ctx, doc.String("taskUri"))
	return err == nil && task.String("name") == "Create" && r.lastTaskError(ctx, doc) != nil
}

// planDestroy judges a resource that has left the configuration.
func (r *managed[M]) planDestroy(ctx context.Context, change *Change[M]) error {
	change.memory.Destroy = plannedDestroy{}
	if r.client == nil {
		if baseOf(change.Prior).DeletionProtection.ValueBool() {
			return errProtected
		}
		return nil
	}
	verdict, err := r.rehearseDestroy(ctx, change)
	if err != nil {
		return err
	}
	// The same apply may first take away what uses the object. The delete looks again.
	refused := verdict.Refused
	if len(refused) == len(refused.Of(impact.CutOff)) {
		verdict.Refused, verdict.Unsure = nil, refused
	}
	if len(verdict.Refused) > 0 {
		return r.refuseDestroy(change, verdict.Refused)
	}
	change.memory.Destroy.Destroy = change.Consent.Destroy
	r.showDestroy(change, verdict)
	return nil
}

// rehearseDestroy gives the verdict that the delete would get now.
func (r *managed[M]) rehearseDestroy(ctx context.Context, change *Change[M]) (impact.Verdict, error) {
	if r.Adopts == nil || r.clears(change.Prior) {
		if err := r.run.ledger.destroys(r.entry(change.URI), change.memory.Destroy.Replaces); err != nil {
			return impact.Verdict{}, err
		}
	}
	if err := r.checkDestroy(ctx, change); err != nil {
		return impact.Verdict{}, err
	}
	harm, err := r.destroyImpact(ctx, change)
	switch {
	case errors.Is(err, errGone):
		return impact.Verdict{}, nil
	case err != nil:
		return impact.Verdict{}, fmt.Errorf("what it would harm cannot be checked: %w", err)
	}
	return r.judgeDestroy(ctx, change, harm)
}

// showDestroy warns once, although a changed key plans both a destroy and a create of one name.
func (r *managed[M]) showDestroy(change *Change[M], verdict impact.Verdict) {
	if !r.run.ledger.firstWarning(r.entry(change.URI)) {
		return
	}
	change.showImpact(impact.Verdict{Allowed: verdict.Allowed}, nil)
	if len(verdict.Unsure) > 0 {
		advice := cmp.Or(verdict.Unsure[0].Instead, "To delete it all the same, name it in ov_allow_destroy")
		change.warnOfHarm(impact.CutOff, describe(verdict.Unsure, nil)+"\n\nUnless these have stopped using it by then, "+
			"the delete is refused, and nothing is cut off. "+advice+".")
	}
}
