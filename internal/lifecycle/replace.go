package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/mapper"
)

// Terraform plans a replacement as an update and then as a create, whose private
// state the delete gets. It does not tell a provider of -replace, and drops the
// warnings of the second call. A tainted object is planned only as a create, with
// no private state, so it is found by its name.

// Obstacle is why a create would fail. The same apply may remove it, but a
// replacement goes ahead only if Holder is the URI of the object that it replaces.
type Obstacle struct {
	Why    string `json:"why,omitempty"`
	Holder string `json:"holder,omitempty"`
}

func (o Obstacle) refuses(replacedURI string) error {
	if o.Why == "" || o.Holder == replacedURI {
		return nil
	}
	return fmt.Errorf("this plan replaces it, and it could not be made again. Nothing was changed.\n\n%s", o.Why)
}

// replacements returns those of the arguments that do force a replacement. An
// unknown one may turn out unchanged, unless it refers to something that goes,
// or the object itself goes with its parent.
func (op *operation) replacements(arguments []string, config Model) []string {
	return slices.DeleteFunc(arguments, func(argument string) bool {
		argument = strings.TrimSuffix(argument, mapper.VersionSuffix)
		unknown := len(op.mapper.Unknowns(config, argument)) > 0
		return unknown && !op.Run.Destroys(append(op.mapper.Texts(op.Prior, argument), op.entry(op.URI).uri)...)
	})
}

// errUnplanned is for the plan that Terraform repeats during an apply, which is
// known by having no refresh. A replacement there would be reported as a bug.
func errUnplanned(arguments []string) error {
	const text = "only a replacement can change %s, and that was not planned. Nothing was changed.\n\n" +
		"The value was not known in the plan, or this plan has -refresh=false. Plan again, with a refresh"
	return &ArgumentError{arguments[0], fmt.Errorf(text, strings.Join(arguments, " and "))}
}

// planReplacement judges both halves in the first call, whose warnings Terraform keeps.
func (op *operation) planReplacement(ctx context.Context, config Model, arguments []string) error {
	op.memory.URI, op.memory.Protected = op.URI, baseOf(op.Prior).DeletionProtection.ValueBool()
	successor := op.newOperation(op.Call, nil, op.memory)
	successor.startPlan(config)
	if err := successor.planCreate(ctx, op.Prior); err != nil {
		// Terraform shows no difference for a resource whose plan fails.
		return fmt.Errorf("only a replacement can change %s.\n\n%w", strings.Join(arguments, " and "), err)
	}
	return nil
}

// planCreate judges a create and, if it replaces an object, that destroy. Prior
// is nil unless this is the first call of a replacement.
func (op *operation) planCreate(ctx context.Context, prior Model) error {
	m := op.memory
	if m.Destroy.Judged && prior == nil {
		return nil
	}
	m.Destroy = plannedDestroy{
		Consent: consentIn(baseOf(op.Plan)), Replaces: true, Successor: op.plannedName(), Judged: prior != nil,
	}
	if op.Run == nil {
		return op.checkBlindReplacement()
	}
	old, err := op.replaced(ctx, prior)
	if err != nil {
		return err
	}
	if old == nil {
		err := op.review(ctx)
		// It may yet replace a tainted object that has another name.
		m.Destroy.Obstacle = op.obstacle()
		return err
	}
	verdict, err := old.judgeReplaced(ctx)
	if err != nil {
		return err
	}
	creation, err := op.rehearseSuccessor(ctx, old, verdict.Allowed.Of(impact.Stop))
	if err != nil {
		return err
	}
	verdict.Add(creation)
	inState := m.URI != "" || op.Run.ledger.refreshed(op.entry(old.URI)) != nil
	if inState && op.Run.ledger.firstWarning(op.entry(old.URI)) {
		op.showImpact(verdict, nil)
	}
	return nil
}

func (op *operation) checkBlindReplacement() error {
	switch m := op.memory; {
	case m.Protected:
		return fmt.Errorf("this plan replaces it, and %w", errProtected)
	case m.URI != "" && op.Harm.HoldsData && !m.Destroy.DataLoss:
		return fmt.Errorf("this plan replaces it, and what data it holds cannot be checked: %w", ErrUnconfigured)
	}
	return nil
}

// replaced returns the destroy that goes with a create, or nil.
func (op *operation) replaced(ctx context.Context, prior Model) (_ *operation, err error) {
	m := op.memory
	uri, protected := m.URI, m.Protected
	if uri == "" {
		if uri, err = op.namesake(ctx); uri == "" {
			return nil, err
		}
		protected = baseOf(op.Plan).DeletionProtection.ValueBool()
		if seen := op.Run.ledger.refreshed(op.entry(uri)); seen != nil {
			protected, m.Notes, m.Held = seen.Protected, seen.Notes, seen.Held
		}
	}
	if prior == nil {
		prior = op.mapper.Copy(op.Plan)
		baseOf(prior).URI, baseOf(prior).DeletionProtection = types.StringValue(uri), types.BoolValue(protected)
	}
	return op.newOperation(op.Call, prior, m), nil
}

// namesake returns the URI of an object that has the planned name, if its destroy could do harm.
func (op *operation) namesake(ctx context.Context) (string, error) {
	// Hardware with no address is meant to have a namesake: it is found by its name.
	foundByName := op.Identity.Address != nil && op.addressIn(op.Plan) == ""
	if op.shared() || foundByName || op.Harm.OfDestroy == nil || op.plannedName() == "" {
		return "", nil
	}
	if op.Identity.Existing != nil {
		existing, err := op.existing(ctx)
		return op.duplicate(existing).String("uri"), err
	}
	doc, err := op.Client.FindShared(ctx, op.Kind, op.plannedName())
	if isUnmatched(err) || (err == nil && op.Kind.Name(doc) != op.plannedName()) {
		return "", nil
	}
	return doc.String("uri"), err
}

// judgeReplaced refuses a cut-off in the plan, unlike a destroy: whatever uses the
// object now will still use it when it is deleted.
func (op *operation) judgeReplaced(ctx context.Context) (impact.Verdict, error) {
	verdict, err := op.rehearseDestroy(ctx)
	op.memory.Destroy.Destroy = op.Consent.Destroy
	if err == nil && len(verdict.Refused) > 0 {
		err = op.refuseDestroy(verdict.Refused)
	}
	switch inState := op.memory.URI != ""; {
	case inState && errors.Is(err, errProtected):
		return verdict, fmt.Errorf("this plan replaces it, and %w", err)
	case inState || err == nil:
		return verdict, err
	}
	return verdict, fmt.Errorf("a %s of that name exists. %s\n\nIf it is tainted, keep it with \"terraform untaint\".\n\n%w",
		op.Kind.Noun, AdoptionAdvice(op.TypeName(), op.URI), err)
}

// rehearseSuccessor makes sure, before anything is deleted, that the create can
// follow. Stopped has the servers that the delete leaves off.
func (op *operation) rehearseSuccessor(
	ctx context.Context, old *operation, stopped impact.Impact,
) (impact.Verdict, error) {
	op.replacing = true
	if ready, err := op.rehearse(ctx); !ready {
		return impact.Verdict{}, err
	}
	if err := op.obstacle().refuses(old.URI); err != nil {
		return impact.Verdict{}, err
	}
	if err := old.checkSuccession(ctx); err != nil {
		return impact.Verdict{}, err
	}
	harm, err := op.writeImpact(ctx)
	if err != nil {
		return impact.Verdict{}, err
	}
	harm = slices.DeleteFunc(harm, func(item impact.Item) bool {
		return slices.ContainsFunc(stopped, func(stop impact.Item) bool { return stop.What == item.What })
	})
	// The next look comes after the delete, so an unknown switch is no consent, and a forecast counts.
	verdict := impact.JudgeWrite(harm, consentIn(baseOf(op.Plan)))
	return verdict, refuseWrite(slices.Concat(verdict.Refused, verdict.Unsure), nil)
}

// obstacle counts a name that matches nothing, unless the plan is known to create it.
func (op *operation) obstacle() Obstacle {
	if misses := op.unplannedNames(); len(misses) > 0 {
		return Obstacle{Why: op.Redact(misses[0].advice())}
	}
	return op.request.Obstacle
}

// checkSuccession refuses the delete of a replacement whose create cannot follow.
func (op *operation) checkSuccession(ctx context.Context) error {
	planned := op.memory.Destroy
	if !planned.Replaces || op.shared() {
		return nil
	}
	if err := planned.Obstacle.refuses(op.URI); err != nil {
		return err
	}
	// Where a resource finds what exists in its own way, a name need not be unique.
	if op.Identity.Existing != nil || planned.Successor == op.Kind.Name(op.Before) {
		return nil
	}
	namesakes, err := op.Client.Named(ctx, op.Kind, planned.Successor)
	if err != nil {
		return fmt.Errorf("checking that its successor's name is free: %w", client.Aside(err))
	}
	taken := op.withName(namesakes, planned.Successor).String("uri")
	if taken == "" {
		return nil
	}
	why := fmt.Sprintf("the name %q is taken by %s", planned.Successor, taken)
	return Obstacle{Why: why, Holder: taken}.refuses(op.URI)
}
