package lifecycle

import (
	"context"
	"fmt"
	"slices"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
)

// obstacle is why a create would fail. It goes away with Holder, if that is the
// URI of the object that the create replaces.
type obstacle struct {
	Why    string `json:"why,omitempty"`
	Holder string `json:"holder,omitempty"`
}

// unmatchedName is a name that matches nothing yet.
type unmatchedName struct {
	kind client.Kind
	name string
	err  error
}

// Replacing reports whether a plan's create follows the delete of the object.
func (c *Change[M]) Replacing() bool { return c.replacing }

// Unmatched notes that a plan finds nothing for a name. The same apply may create
// it, but a replacement goes ahead only if that is known.
func (c *Change[M]) Unmatched(kind client.Kind, name string, err error) {
	c.unmatched = append(c.unmatched, unmatchedName{kind, name, err})
}

// HeldBy notes that an object has something which a planned create needs. The same
// apply may free it, but a replacement goes ahead only if that is what it replaces.
func (c *Change[M]) HeldBy(uri, why string) { c.held = obstacle{Why: why, Holder: uri} }

func (r *managed[M]) obstacleTo(change *Change[M]) obstacle {
	for _, miss := range change.unmatched {
		if !r.run.ledger.isPlanned(miss.kind, miss.name) {
			const advice = "%v\n\nIf the same apply creates that %s, refer to its resource"
			return obstacle{Why: change.redact(fmt.Sprintf(advice, miss.err, miss.kind.Noun))}
		}
	}
	return change.held
}

func (o obstacle) refuses(replacedURI string) error {
	if o.Why == "" || o.Holder == replacedURI {
		return nil
	}
	return fmt.Errorf("this plan replaces it, and it could not be made again. Nothing was changed.\n\n%s", o.Why)
}

// checkSuccession refuses the delete of a replacement whose create cannot follow.
func (r *managed[M]) checkSuccession(ctx context.Context, old *Change[M]) error {
	planned := old.memory.Destroy
	if !planned.Replaces || r.Adopts != nil {
		return nil
	}
	if err := planned.Obstacle.refuses(old.URI); err != nil {
		return err
	}
	// Where a resource finds its own twins, a name need not be unique.
	if r.Twins != nil || planned.Successor == r.Kind.Name(old.Before) {
		return nil
	}
	namesakes, err := r.client.Named(ctx, r.Kind, planned.Successor)
	if err != nil {
		return fmt.Errorf("checking that its successor's name is free: %w", client.Aside(err))
	}
	taken := r.withName(namesakes, planned.Successor).String("uri")
	if taken == "" {
		return nil
	}
	why := fmt.Sprintf("the name %q is taken by %s", planned.Successor, taken)
	return obstacle{Why: why, Holder: taken}.refuses(old.URI)
}

// rehearseSuccessor makes sure, before anything is deleted, that the create can
// follow. Stopped has the servers that the delete leaves off.
func (r *managed[M]) rehearseSuccessor(
	ctx context.Context, change, old *Change[M], stopped impact.Impact,
) (impact.Verdict, error) {
	change.replacing = true
	if ready, err := r.rehearse(ctx, change); !ready {
		return impact.Verdict{}, err
	}
	if err := r.obstacleTo(change).refuses(old.URI); err != nil {
		return impact.Verdict{}, err
	}
	if err := r.checkSuccession(ctx, old); err != nil {
		return impact.Verdict{}, err
	}
	harm, err := r.writeImpact(ctx, change)
	if err != nil {
		return impact.Verdict{}, err
	}
	harm = slices.DeleteFunc(harm, func(item impact.Item) bool {
		return slices.ContainsFunc(stopped, func(stop impact.Item) bool { return stop.What == item.What })
	})
	// The next look comes after the delete, so an unknown switch is no consent, and a forecast counts.
	verdict := impact.JudgeWrite(harm, consentIn(baseOf(change.Plan)))
	return verdict, refuseWrite(slices.Concat(verdict.Refused, verdict.Unsure), nil)
}
