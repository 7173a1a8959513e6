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
	"terraform-provider-oneview/internal/mapper"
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

// Held returns the contents that the guard found after the last apply or import.
func (c *Change[M]) Held() []string {
	if c.memory.Contents == nil {
		return nil
	}
	return *c.memory.Contents
}

// Vanished returns the precious lists that had elements at the last read, and
// that change.Before lacks.
func (c *Change[M]) Vanished() (vanished []mapper.Precious) {
	if !c.Creating() {
		_, vanished = c.mapper.Holdings(c.Before, c.memory.Holding)
	}
	return vanished
}

// checkLosses refuses an update that destroys data without consent. It runs in
// the plan, and again on each document that is about to be sent.
func (r *managed[M]) checkLosses(ctx context.Context, change *Change[M]) error {
	consent := baseOf(change.Plan).AllowDataLoss
	if vanished := change.Vanished(); len(vanished) > 0 && !consent.ValueBool() && change.Writes() {
		return fmt.Errorf("%s Sending this document back could delete them.\n\n"+
			"Nothing was changed. Refresh the object in OneView and apply again or, if they are really gone, set allow_data_loss = true", vanishedDetail(vanished))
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
	case change.planning && change.leaving:
		change.Warn("this destroy removes data", describeLosses(losses, nil))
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
