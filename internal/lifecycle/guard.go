package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

// Guard says what data an object holds. With it, a resource has allow_data_loss
// and, unless it adopts its object, deletion_protection.
type Guard[M Model] struct {
	// Contents lists the data that goes with the object.
	Contents func(ctx context.Context, c *client.Client, doc jsondoc.Object, notes Notes) ([]string, error)
	// Losses lists the data that sending change.Doc would destroy.
	Losses func(context.Context, *Change[M]) ([]Loss, error)
	// Inputs are the top-level arguments and blocks on which Losses depends.
	Inputs []string
}

// Loss is one of an object's contents, and the reason that it would be lost.
type Loss struct {
	What, Why string
	// Held is true if What is one of [Guard.Contents].
	Held bool
}

var errProtected = errors.New("deletion_protection is true in its state. Set it to false and apply that first")

const consentAdvice = "Nothing was changed. If that is what you want, set allow_data_loss = true for this apply, and remove it afterwards"

func (d *Definition[M]) guardSwitches() attrs.Map {
	return attrs.Join(attrs.If(d.Guard != nil, attrs.Map{
		"allow_data_loss": attrs.Switch("Consents to a change or replacement that destroys data on disks. Without it, such a plan fails and lists what would be lost. " +
			"A destroy needs no consent. Set it for one apply, then remove it."),
	}), attrs.If(d.Guard != nil && d.Adopts == nil, attrs.Map{
		"deletion_protection": attrs.Switch("Refuses, in the plan, to destroy or replace the " + d.Kind.Noun + ". " +
			"It is read from state, so it also holds once the resource has left the configuration. To lift it, apply `false` first."),
	}))
}

// recordContents notes what Terraform left on the object, so that the guard can
// tell what others have added since.
func (r *managed[M]) recordContents(ctx context.Context, doc jsondoc.Object, m *memory) {
	if m.Contents = nil; r.Guard == nil {
		return
	}
	if contents, err := r.Guard.Contents(ctx, r.client, doc, m.Notes); err == nil {
		contents = append([]string{}, contents...) // null would read back as "not recorded"
		m.Contents = &contents
	}
}

// checkLosses refuses an update that destroys data without consent. It runs in
// the plan, and again on each document that is about to be sent.
func (r *managed[M]) checkLosses(ctx context.Context, change *Change[M]) error {
	consent := baseOf(change.Plan).AllowDataLoss
	if _, vanished := r.mapper.Holdings(change.Before, change.memory.Holding); len(vanished) > 0 && !change.Creating() {
		if change.planning {
			return nil // the refresh has warned, and there is nothing to compare
		}
		if !consent.ValueBool() && r.mustWrite(change) {
			return fmt.Errorf("%s Sending this document back could delete them.\n\n"+
				"Nothing was changed. Refresh the object in OneView and apply again or, if they are really gone, set allow_data_loss = true", vanishedDetail(vanished))
		}
	}
	if r.Guard == nil || r.Guard.Losses == nil {
		return nil
	}
	losses, err := r.Guard.Losses(ctx, change)
	switch {
	case err != nil:
		return err
	case len(losses) == 0:
		r.warnOfUnknowns(ctx, change)
	case !consent.ValueBool() && !consent.IsUnknown():
		return fmt.Errorf("this change would destroy data:\n\n%s\n\n%s", describeLosses(losses, change.memory.Contents), consentAdvice)
	case change.planning:
		change.Warn("this change destroys data", describeLosses(losses, change.memory.Contents)+"\n\nIt goes ahead only while allow_data_loss is true.")
	}
	return nil
}

func describeLosses(losses []Loss, applied *[]string) string {
	lines, foreign := make([]string, len(losses)), false
	for i, loss := range losses {
		lines[i] = loss.What + ": " + loss.Why
		if applied != nil && loss.Held && !slices.Contains(*applied, loss.What) {
			lines[i], foreign = lines[i]+" (*)", true
		}
	}
	if !foreign {
		return Bullets(lines)
	}
	return Bullets(lines) + "\n\n(*) This was made or changed outside Terraform, or by another resource, since this one was last applied. To keep it, declare it as it is."
}

// warnOfUnknowns says that the last word comes during the apply, when Terraform
// plans again with the values known.
func (r *managed[M]) warnOfUnknowns(ctx context.Context, change *Change[M]) {
	unknown := r.mapper.Unknowns(change.Declared, r.Guard.Inputs...)
	if len(unknown) == 0 || change.Creating() {
		return
	}
	if contents, err := r.Guard.Contents(ctx, r.client, change.Before, change.Notes); err != nil || len(contents) > 0 {
		change.Warn("data loss cannot be ruled out yet", "Part of "+strings.Join(unknown, " and ")+" is not known until the apply. "+
			"The check is repeated then, and stops a change that destroys data before anything is written, unless allow_data_loss is true.")
	}
}

// reviewDestroy only warns of data: there is no configuration to hold consent.
func (r *managed[M]) reviewDestroy(ctx context.Context, change *Change[M]) error {
	switch {
	case baseOf(change.Prior).DeletionProtection.ValueBool():
		return errProtected
	case r.Guard == nil || r.client == nil:
		return nil
	case r.Adopts != nil && r.planLeaving(change):
		return r.review(ctx, change, nil)
	case r.Adopts != nil:
		return nil
	}
	doc, err := r.current(ctx, change)
	if errors.Is(err, errGone) {
		return nil
	}
	var contents []string
	if err == nil {
		contents, err = r.Guard.Contents(ctx, r.client, doc, change.Notes)
	}
	if len(contents) > 0 {
		change.Warn("destroying it gives up its data", Bullets(contents))
	}
	return err
}

// reviewReplacement guards a create that replaces an object. Terraform does not
// tell a provider of -replace, but the create half still has the old object's
// private state. A tainted object has none, and is found by its name.
func (r *managed[M]) reviewReplacement(ctx context.Context, change *Change[M]) error {
	m, plan := change.memory, baseOf(change.Plan)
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
	old, err := r.replaced(ctx, m.URI, plan.Name.ValueString())
	if err != nil || old == nil || r.neverCreated(ctx, old) {
		return err
	}
	contents, err := r.Guard.Contents(ctx, r.client, old, m.Notes)
	if _, vanished := r.mapper.Holdings(old, m.Holding); len(vanished) > 0 {
		contents = append(contents, "whatever is in "+blockNames(vanished)+", which the appliance's reply lacks")
	}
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
		return fmt.Errorf("a %s of that name exists, and holds data:\n\n%s\n\nTo replace it, set allow_data_loss = true. %s", r.Kind.Noun, Bullets(contents), r.namesakeAdvice(old))
	}
	return fmt.Errorf("this plan replaces it, which would give up its data:\n\n%s\n\n%s", Bullets(contents), consentAdvice)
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
	if name = strings.TrimSpace(name); name == "" {
		return nil, nil
	}
	namesakes, err := r.client.Named(ctx, r.Kind, name)
	return withName(namesakes, name), err
}

// neverCreated reports whether the object's last task is a create that failed,
// in which case it has never held data.
func (r *managed[M]) neverCreated(ctx context.Context, doc jsondoc.Object) bool {
	if doc.String("taskUri") == "" {
		return false
	}
	task, err := r.client.Get(ctx, doc.String("taskUri"))
	return err == nil && task.String("name") == "Create" && r.lastTaskError(ctx, doc) != nil
}
