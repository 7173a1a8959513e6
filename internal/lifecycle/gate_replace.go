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
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
)

// Terraform plans a replacement as an update and then as a create, whose private
// state the delete gets. It does not tell a provider of -replace, and drops the
// warnings of the second call. A tainted object is planned only as a create, with
// no private state, so it is found by its name.

// replacements returns those of the arguments that do force a replacement. An
// unknown one may turn out unchanged, unless it refers to something that goes,
// or the object itself goes with its parent.
func (r *managed[M]) replacements(arguments []string, uri string, config, prior *M) []string {
	return slices.DeleteFunc(arguments, func(argument string) bool {
		argument = strings.TrimSuffix(argument, mapper.VersionSuffix)
		unknown := len(r.mapper.Unknowns(config, argument)) > 0
		return unknown && !r.run.anyDestroyed(append(r.mapper.Texts(prior, argument), r.entry(uri).uri))
	})
}

// errUnplanned is for the plan that Terraform repeats during an apply, which is
// known by having no refresh. A replacement there would be reported as a bug.
func errUnplanned(arguments []string) error {
	return &ArgumentError{arguments[0], fmt.Errorf("only a replacement can change %s, and that was not planned. Nothing was changed.\n\n"+
		"The value was not known in the plan, or this plan has -refresh=false. Plan again, with a refresh", strings.Join(arguments, " and "))}
}

// planCreate judges a create and, if it replaces an object, that destroy. Prior
// is nil unless this is the first call of a replacement.
func (r *managed[M]) planCreate(ctx context.Context, change *Change[M], prior *M) error {
	m := change.memory
	if m.Destroy.Judged && prior == nil {
		return nil // The first call has judged both halves.
	}
	m.Destroy = plannedDestroy{
		Consent: consentIn(baseOf(change.Plan)), Replaces: true, Successor: r.plannedName(change),
		Judged: prior != nil,
	}
	if r.client == nil {
		return r.checkBlindReplacement(change)
	}
	old, err := r.replaced(ctx, change, prior)
	if err != nil {
		return err
	}
	if old == nil {
		err := r.review(ctx, change)
		// It may yet replace a tainted object that has another name.
		m.Destroy.Obstacle = r.obstacleTo(change)
		return err
	}
	verdict, err := r.judgeReplaced(ctx, old)
	if err != nil {
		return err
	}
	creation, err := r.rehearseSuccessor(ctx, change, old, verdict.Allowed.Of(impact.Stop))
	if err != nil {
		return err
	}
	verdict.Add(creation)
	if m.URI != "" || r.run.ledger.wasRefreshed(r.entry(old.URI)) {
		r.showReplacement(old, verdict)
	}
	return nil
}

func (r *managed[M]) showReplacement(old *Change[M], verdict impact.Verdict) {
	if r.run.ledger.firstWarning(r.entry(old.URI)) {
		old.showImpact(verdict, nil)
	}
}

func (r *managed[M]) checkBlindReplacement(change *Change[M]) error {
	switch m := change.memory; {
	case m.Protected:
		return fmt.Errorf("this plan replaces it, and %w", errProtected)
	case m.URI != "" && r.Harm.HoldsData && !m.Destroy.DataLoss:
		return fmt.Errorf("this plan replaces it, and what data it holds cannot be checked: %w", errUnconfigured)
	}
	return nil
}

// replaced returns the destroy that goes with a create, or nil.
func (r *managed[M]) replaced(ctx context.Context, change *Change[M], prior *M) (*Change[M], error) {
	m := change.memory
	uri, protected := m.URI, m.Protected
	if uri == "" {
		// Hardware with no address is meant to have a namesake: it is found by its name.
		foundByName := r.Address != nil && r.Address(change.Plan) == ""
		if r.Adopts != nil || r.Harm.OfDestroy == nil || foundByName {
			return nil, nil
		}
		namesake, err := r.namesake(ctx, change)
		if namesake == nil {
			return nil, err
		}
		uri, protected = namesake.String("uri"), baseOf(change.Plan).DeletionProtection.ValueBool()
		if seen := r.run.ledger.refreshed(r.entry(uri)); seen != nil {
			protected, m.Notes, m.Held = seen.Protected, seen.Notes, seen.Held
		}
	}
	if prior == nil {
		prior = new(*change.Plan)
		baseOf(prior).URI, baseOf(prior).DeletionProtection = types.StringValue(uri), types.BoolValue(protected)
	}
	old := r.newChange(change.Reporter, prior, m)
	old.planning = true
	return old, nil
}

// judgeReplaced refuses a cut-off in the plan, unlike a destroy: whatever uses the
// object now will still use it when it is deleted.
func (r *managed[M]) judgeReplaced(ctx context.Context, old *Change[M]) (impact.Verdict, error) {
	verdict, err := r.rehearseDestroy(ctx, old)
	old.memory.Destroy.Destroy = old.Consent.Destroy
	if err == nil && len(verdict.Refused) > 0 {
		err = r.refuseDestroy(old, verdict.Refused)
	}
	switch {
	case err == nil:
		return verdict, nil
	case old.memory.URI != "" && errors.Is(err, errProtected):
		return verdict, fmt.Errorf("this plan replaces it, and %w", err)
	case old.memory.URI != "":
		return verdict, err
	}
	return verdict, fmt.Errorf("a %s of that name exists. %s\n\nIf it is tainted, keep it with \"terraform untaint\".\n\n%w",
		r.Kind.Noun, AdoptionAdvice(r.TypeName(), old.URI), err)
}

// namesake returns the object that a create would make again, or nil.
func (r *managed[M]) namesake(ctx context.Context, change *Change[M]) (jsondoc.Object, error) {
	name := r.plannedName(change)
	if name == "" {
		return nil, nil
	}
	if r.Twins != nil {
		twins, err := r.Twins(ctx, change)
		if err != nil || len(twins) == 0 {
			return nil, err
		}
		return twins[0], nil
	}
	doc, err := r.client.FindShared(ctx, r.Kind, name)
	if _, unmatched := errors.AsType[*client.LookupError](err); unmatched {
		return nil, nil
	}
	if err != nil || r.Kind.Name(doc) != name {
		return nil, err
	}
	return doc, nil
}
