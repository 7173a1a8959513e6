package lifecycle

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

// reviewReplacement guards a create that replaces an object. Terraform does not
// tell a provider of -replace, but the create half still has the old object's
// private state. A tainted object has none, and is found by its name.
func (r *managed[M]) reviewReplacement(ctx context.Context, change *Change[M]) error {
	m, plan := change.memory, baseOf(change.Plan)
	if err := r.refuseOutage(ctx, m.URI); err != nil {
		return err
	}
	switch {
	case r.Guard == nil, r.Adopts != nil && !m.Clears:
		return nil
	case m.Protected:
		return fmt.Errorf("this plan replaces it, and %w", errProtected)
	case r.client == nil && m.URI != "" && !plan.AllowDataLoss.ValueBool():
		return errors.New("this plan replaces it, and what data it holds cannot be checked: " + errUnconfigured.Error())
	case r.client == nil:
		return nil
	}
	old, err := r.replaced(ctx, m.URI, r.plannedName(change))
	if err != nil || old == nil || r.neverCreated(ctx, old, m) {
		return err
	}
	contents, err := r.contentsAtStake(ctx, old, m)
	switch {
	case err != nil:
		return err
	case m.URI == "" && plan.DeletionProtection.ValueBool():
		return fmt.Errorf("a %s of that name exists, and deletion_protection is true. %s", r.Kind.Noun, r.namesakeAdvice(old))
	case len(contents) == 0:
		return nil
	case plan.AllowDataLoss.ValueBool():
		// Unknown is not enough here: the next look comes after the delete.
		change.Warn("replacing it gives up its data", Bullets(contents))
		return nil
	case m.URI == "":
		return fmt.Errorf("a %s of that name exists, and holds data:\n\n%s\n\n%s\n\nTo replace a tainted one and lose that data, set allow_data_loss = true", r.Kind.Noun, Bullets(contents), r.namesakeAdvice(old))
	}
	return fmt.Errorf("this plan replaces it, which would give up its data:\n\n%s\n\n%s", Bullets(contents), consentAdvice)
}

func (r *managed[M]) contentsAtStake(ctx context.Context, doc jsondoc.Object, m *memory) ([]string, error) {
	contents, err := r.Guard.Contents(ctx, r.client, doc, m.Notes)
	if _, vanished := r.mapper.Holdings(doc, m.Holding); len(vanished) > 0 {
		contents = append(contents, "whatever is in "+blockNames(vanished)+", which the appliance's reply lacks")
	}
	return contents, err
}

// checkReplacement is the last look before the delete half of a replacement,
// which gets the create half's private state. It catches what the plan could not
// see: a tainted object that is also renamed or in use, and data added since.
func (r *managed[M]) checkReplacement(ctx context.Context, change *Change[M]) error {
	if change.memory.Consent == nil {
		return nil
	}
	if err := r.refuseOutage(ctx, change.URI); err != nil {
		return fmt.Errorf("%w. If it is tainted, keep it with \"terraform untaint\"", err)
	}
	if r.Guard == nil || r.Adopts != nil && !r.clears(change.Prior) {
		return nil
	}
	doc, err := r.current(ctx, change)
	if err != nil || r.neverCreated(ctx, doc, change.memory) {
		return err
	}
	contents, err := r.contentsAtStake(ctx, doc, change.memory)
	if err != nil || len(contents) == 0 {
		return err
	}
	if *change.memory.Consent {
		// The plan of a -replace cannot say this.
		change.Warn("replacing it gives up its data", Bullets(contents))
		return nil
	}
	return fmt.Errorf("it is being replaced, which would give up its data:\n\n%s\n\n%s", Bullets(contents), consentAdvice)
}

func (r *managed[M]) namesakeAdvice(old jsondoc.Object) string {
	return "If this resource is tainted, keep it with \"terraform untaint\". If it is not in state, adopt it with:\n\n" + r.importBlock(old)
}

func (r *managed[M]) replaced(ctx context.Context, uri, name string) (jsondoc.Object, error) {
	if uri != "" {
		doc, err := r.client.Get(ctx, uri)
		if errors.Is(err, client.ErrNotFound) {
			return nil, nil
		}
		return doc, err
	}
	namesakes, err := r.client.Named(ctx, r.Kind, name)
	return r.withName(namesakes, name), err
}

// neverCreated reports whether a tainted object's last task is a create that failed,
// in which case it has never held data. One that was untainted or imported may.
func (r *managed[M]) neverCreated(ctx context.Context, doc jsondoc.Object, m *memory) bool {
	if m.URI != "" || doc.String("taskUri") == "" {
		return false
	}
	task, err := r.client.Get(ctx, doc.String("taskUri"))
	return err == nil && task.String("name") == "Create" && r.lastTaskError(ctx, doc) != nil
}
