package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
)

var errProtected = errors.New("deletion_protection is true in its state. Set it to false and apply that first")

// PowerOffValues are the choices of a power_off argument.
var PowerOffValues = []string{string(impact.Never), string(impact.Graceful), string(impact.Force)}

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
	Obstacle Obstacle `json:"obstacle,omitzero"`
}

// consentIn takes an unknown switch for unset.
func consentIn(base *Base) impact.Consent {
	powerOff := attrs.Canonical(base.PowerOff.ValueString(), PowerOffValues...)
	return impact.Consent{DataLoss: base.AllowDataLoss.ValueBool(), PowerOff: impact.PowerOff(powerOff)}
}

// plannedConsent takes an unknown switch for consent, since Terraform plans again once it is known.
func plannedConsent(base *Base) impact.Consent {
	consent := consentIn(base)
	consent.DataLoss = consent.DataLoss || base.AllowDataLoss.IsUnknown()
	if base.PowerOff.IsUnknown() {
		consent.PowerOff = impact.Force
	}
	return consent
}

// gateWrite lets a create or update pass, or refuses it. It is also the gate of
// the last update of a shared object, which is a destroy.
func (op *operation) gateWrite(ctx context.Context) error {
	if err := op.checkGaps(); err != nil {
		return err
	}
	harm, err := op.writeImpact(ctx)
	if err != nil {
		return err
	}
	if op.leaving {
		return op.passDestroy(ctx, harm)
	}
	if err := op.passWrite(ctx, harm, op.Consent, op.memory.Data); err != nil || op.Planning {
		return err
	}
	return op.enterTurn(ctx, harm)
}

// NotKnownYet is [ErrNotKnownYet] for a plan that can tell the harm without the object. It judges that.
func (c Change) NotKnownYet(ctx context.Context, harm impact.Impact) error {
	return cmp.Or(c.passWrite(ctx, harm, c.Consent, nil), ErrNotKnownYet)
}

// passWrite judges harm, shows it in a plan, and opens the gate unless any is refused.
func (c Call) passWrite(ctx context.Context, harm impact.Impact, consent impact.Consent, held []impact.Datum) error {
	verdict := impact.JudgeWrite(harm, consent)
	if len(verdict.Refused) > 0 {
		return refuseWrite(verdict.Refused, held)
	}
	if c.Planning {
		c.showImpact(verdict, held)
	} else {
		client.OpenGate(ctx)
	}
	return nil
}

func (op *operation) writeImpact(ctx context.Context) (harm impact.Impact, err error) {
	if op.Harm.OfWrite != nil {
		if harm, err = op.Harm.OfWrite(ctx, op.Input, op.request); err != nil {
			return nil, err
		}
	}
	for _, order := range op.request.Orders {
		harm = append(harm, order.Impact...)
	}
	unknown := op.mapper.Unknowns(op.declared, op.Harm.Inputs...)
	if op.Creating() || len(unknown) == 0 || len(harm.Of(impact.DataLoss)) > 0 {
		return harm, nil
	}
	if op.Harm.Data != nil {
		if data, err := op.Harm.Data(op.Before); err != nil || len(data) == 0 {
			return harm, err
		}
	}
	why := "part of " + strings.Join(unknown, " and ") + " is not known until the apply, and may destroy some"
	return append(harm, impact.Item{Kind: impact.DataLoss, What: "the data that it holds", Why: why, Unsure: true}), nil
}

// gateDestroy lets a delete pass, or refuses it.
func (op *operation) gateDestroy(ctx context.Context) error {
	harm, err := op.destroyImpact(ctx)
	if err != nil {
		return err
	}
	if err := op.passDestroy(ctx, harm); err != nil {
		return err
	}
	op.resumeTurn(ctx)
	return nil
}

func (op *operation) destroyImpact(ctx context.Context) (impact.Impact, error) {
	if op.Store.CheckDelete != nil {
		if err := op.Store.CheckDelete(ctx, op.Input); err != nil {
			return nil, err
		}
	}
	if op.Harm.OfDestroy == nil {
		return nil, nil
	}
	harm, err := op.Harm.OfDestroy(ctx, op.Input)
	if err != nil {
		return nil, fmt.Errorf("what it would harm cannot be checked: %w", err)
	}
	return harm, nil
}

func (op *operation) passDestroy(ctx context.Context, harm impact.Impact) error {
	verdict, err := op.judgeDestroy(ctx, harm)
	if err != nil {
		return err
	}
	if len(verdict.Refused) > 0 {
		return op.refuseDestroy(verdict.Refused)
	}
	if err := op.checkSuccession(ctx); err != nil {
		return err
	}
	if planned := op.memory.Destroy; planned.Replaces && !planned.Judged {
		// Terraform drops the warnings of the plan for -replace.
		op.showDestroy(verdict)
	}
	client.OpenGate(ctx)
	return nil
}

// judgeDestroy also sets op.Consent.
func (op *operation) judgeDestroy(ctx context.Context, harm impact.Impact) (impact.Verdict, error) {
	op.Consent = op.destroyConsent()
	exempt, err := op.neverInService(ctx, harm)
	if err == nil && !exempt {
		err = op.checkProtection()
	}
	consent := op.Consent
	consent.DataLoss = consent.DataLoss || exempt
	return impact.JudgeDestroy(harm, consent), err
}

func (op *operation) checkProtection() error {
	if baseOf(op.Prior).DeletionProtection.ValueBool() {
		return errProtected
	}
	return nil
}

// destroyConsent is in state for a destroy, and in the plan for a replacement.
func (op *operation) destroyConsent() impact.Consent {
	planned := op.memory.Destroy
	consent := consentIn(baseOf(op.Prior))
	if planned.Replaces {
		consent = planned.Consent
	}
	names := []string{op.Kind.Name(op.Before), op.URI}
	if priorIsSuccessor := planned.Replaces && op.Planning && !planned.Judged; !priorIsSuccessor {
		names = append(names, op.NameIn(op.Prior).ValueString())
	}
	consent.Destroy = planned.Destroy || op.Run.allowsDestroy(names...)
	return consent
}

// neverInService reports whether the object is what a failed create left, and
// nothing shows that it has been used since. Its data then needs no consent.
func (op *operation) neverInService(ctx context.Context, harm impact.Impact) (bool, error) {
	leftByFailure := op.memory.CreateFailed
	if op.memory.Destroy.Replaces {
		leftByFailure = op.memory.URI == "" // It is tainted.
	}
	onlyData := len(harm) == len(harm.Of(impact.DataLoss))
	if !leftByFailure || !onlyData || op.shared() || op.Before.String("taskUri") == "" {
		return false, nil
	}
	if op.Harm.InService != nil {
		if inService, err := op.Harm.InService(ctx, op.Input); err != nil || inService {
			return false, err
		}
	}
	// A task that cannot be read is not known to have failed.
	task, _ := op.Client.Get(ctx, op.Before.String("taskUri"))
	return task.String("name") == "Create" && op.lastTaskError(ctx, op.Before) != nil, nil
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
