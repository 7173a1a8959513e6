package profile

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

const templateKey = "serverProfileTemplateUri"

func validateRollout(config *profileModel, diags *diag.Diagnostics) {
	if !config.TemplateRevision.IsNull() && !config.FollowTemplate.ValueBool() && !config.FollowTemplate.IsUnknown() {
		diags.AddAttributeWarning(path.Root("template_revision"), "template_revision has no effect",
			"It needs follow_template = true.")
	}
}

// asksForRollout reports whether the plan shows a reason to update from the template.
func asksForRollout(in input) bool {
	plan, prior := in.Plan, in.Prior
	if prior == nil || !plan.FollowTemplate.ValueBool() {
		return false
	}
	outOfLine := len(prior.PendingUpdates.Elements()) > 0 || !prior.FollowTemplate.ValueBool()
	return outOfLine || !plan.TemplateRevision.Equal(prior.TemplateRevision) || relinks(in) || givesUpBlocks(in)
}

func relinks(in input) bool {
	return !in.Plan.Template.Equal(in.Prior.Template) && in.Plan.Template.ValueString() != ""
}

// givesUpBlocks reports whether something stops being declared, and so goes back
// to what the template says.
func givesUpBlocks(in input) bool {
	declared := mapper.Strings(in.Plan.ManagedBlocks)
	goes := func(block string) bool { return !slices.Contains(declared, block) }
	return mapper.Known(in.Plan.ManagedBlocks) && slices.ContainsFunc(mapper.Strings(in.Prior.ManagedBlocks), goes)
}

// rollout is what one write of a profile takes from its template.
type rollout struct {
	// template is nil if there is nothing to take.
	template jsondoc.Object
	own      ownValues
	edit     templateEdit
	// unseen is true in a plan that cannot tell what the template will be.
	unseen bool
}

func (r rollout) due() bool { return r.template != nil }

// undecided reports whether any of the template's arguments may yet change.
func (r rollout) undecided(arguments ...string) bool {
	asked := func(argument string) bool { return slices.Contains(arguments, argument) }
	return r.unseen || slices.ContainsFunc(r.edit.undecided, asked)
}

// rolloutOf is for a profile's document, which names the template. A new profile
// starts from that, and so has nothing to take.
func rolloutOf(ctx context.Context, in input, doc jsondoc.Object) (r rollout, err error) {
	if !in.Creating() && !asksForRollout(in) {
		return r, nil
	}
	named := doc.String(templateKey)
	uri, exists := oneview.Templates.URI(named)
	r.edit = editOf(in.Call, named)
	missing := named != "" && !exists
	revised := !in.Creating() && in.Plan.TemplateRevision.IsUnknown()
	if r.edit.planned == nil {
		r.unseen = missing || revised
	}
	r.unseen = r.unseen || in.Declared.Template.IsUnknown()
	inLine := in.Before.String("templateCompliance") == "Compliant" && !r.edit.revises
	switch {
	case in.Creating(), r.unseen, named == "":
		return r, nil
	case inLine && named == in.Before.String(templateKey):
		return r, nil
	}
	if r.own, err = ownValuesOf(in); err != nil {
		return r, err
	}
	template := r.edit.planned
	if template == nil {
		if template, err = in.Client.GetShared(ctx, uri); err != nil {
			return r, fmt.Errorf("reading its template: %w", client.Aside(err))
		}
	}
	if _, err := jsondoc.View[oneview.Profile](template); err != nil {
		return r, fmt.Errorf("reading its template: %w", err)
	}
	r.template = withILOSecrets(template, r.edit.secrets)
	return r, nil
}

func ownValuesOf(in input) (ownValues, error) {
	declared, declaredErr := forProfile.document(&in.Declared.settings)
	held, heldErr := forProfile.document(&in.Prior.settings)
	secrets, secretsErr := forProfile.document(&in.Secrets.settings)
	// A section that is no longer declared goes back to the template.
	maps.DeleteFunc(held, func(key string, _ jsondoc.Value) bool { return declared[key] == nil })
	return ownValues{declared, held, secrets}, errors.Join(declaredErr, heldErr, secretsErr)
}

// startRollout takes the template's settings. The engine then lays the profile's own
// over them, so that one write does both.
func startRollout(ctx context.Context, in input, doc jsondoc.Object) (jsondoc.Object, error) {
	r, err := rolloutOf(ctx, in, doc)
	if err != nil || !r.due() {
		return doc, err
	}
	taken := inherit(doc, r.template, r.own)
	if skipped := slices.Concat(taken.skipped, r.edit.onlyForNewProfiles(doc)); len(skipped) > 0 {
		in.Warn("part of its template does not roll out", lifecycle.Bullets(skipped)+
			"\n\nThese stay as they are, and only new profiles get the template's. To change one here, declare it in the profile. "+
			"A disk is then made again, which needs allow_data_loss.")
	}
	return taken.doc, nil
}

func completeRollout(ctx context.Context, in input, req lifecycle.Request) (lifecycle.Request, error) {
	if in.Creating() {
		return req, nil
	}
	r, err := rolloutOf(ctx, in, req.Doc)
	if err != nil {
		return req, err
	}
	if r.due() {
		keepUnchanged(req.Doc, in.Before)
		r.initializeNewControllers(req.Doc, in.Before)
		req.Resend = req.Resend || r.givesSecrets(in)
	}
	return req, warnOfMissedPasswords(in, r, req)
}

// keepUnchanged puts back, as they were read, the parts that differ only in how they say
// nothing. Otherwise they would be written, and seem to need the server off.
func keepUnchanged(doc, before jsondoc.Object) {
	restore := func(is, was jsondoc.Object, key string) {
		if was.Object(key) != nil && sameSettings(is.Object(key), was.Object(key)) {
			is[key] = was.Object(key).Clone()
		}
	}
	for _, connection := range connectionsOf(doc) {
		restore(connection, withID(connectionsOf(before), connection), "boot")
	}
	for _, s := range inheritedSections {
		restore(doc, before, s.key)
	}
}

// sameSettings takes null for absent.
func sameSettings(a, b jsondoc.Object) bool {
	a, b = a.Clone(), b.Clone()
	dropNulls(a)
	dropNulls(b)
	return a.Equal(b)
}

func dropNulls(object jsondoc.Object) {
	for key, value := range object {
		if value == nil {
			delete(object, key)
		}
		for _, child := range append(object.Objects(key), object.Object(key)) {
			dropNulls(child)
		}
	}
}

// initializeNewControllers restores the template's order, which the engine has taken for a spent one.
func (r rollout) initializeNewControllers(doc, before jsondoc.Object) {
	for _, controller := range doc.Object("localStorage").Objects("controllers") {
		within := func(other jsondoc.Object) jsondoc.Object {
			return inheritedLists["controllers"].find(other.Object("localStorage").Objects("controllers"), controller)
		}
		if within(before) == nil && within(r.own.declared) == nil && within(r.template).Bool("initialize") {
			controller["initialize"] = true
		}
	}
}

// givesSecrets reports whether the profile takes a secret that is new to it, which no comparison of documents shows.
func (r rollout) givesSecrets(in input) bool {
	taken := inherit(in.Before, r.template, r.own)
	due := r.edit.newSecrets
	if r.missedPasswords(in) {
		due = slices.Collect(maps.Keys(r.edit.secrets))
	}
	has := iloSecretsIn(taken.doc)
	given := func(secret iloSecret) bool { return has[secret] != "" && has[secret] == r.edit.secrets[secret] }
	// A planned template has only stand-ins for its write-only secrets.
	shown := taken.secretChanged && r.edit.planned == nil
	return shown || slices.ContainsFunc(due, given)
}

// missedPasswords reports whether an earlier apply changed the template's iLO passwords, and did not update
// the profile.
func (r rollout) missedPasswords(in input) bool {
	is, isRevision := revisionIn(in.Plan.TemplateRevision)
	was, wasRevision := revisionIn(in.Prior.TemplateRevision)
	now := min(len(r.edit.newSecrets), 1)
	return isRevision && wasRevision && is.passwords-was.passwords > now
}

func warnOfMissedPasswords(in input, r rollout, req lifecycle.Request) error {
	if !asksForRollout(in) || !r.missedPasswords(in) {
		return nil
	}
	own, err := forProfile.document(&in.Secrets.settings)
	declared := iloSecretsIn(own)
	var missed []string
	for block := range passwordHolders(req.Doc.Object(iloSection)) {
		password := iloSecret{block, "password"}
		if declared[password] == "" && r.edit.secrets[password] == "" {
			missed = append(missed, block)
		}
	}
	if len(missed) > 0 {
		slices.Sort(missed)
		in.Warn("it does not get its template's new iLO password", lifecycle.Bullets(missed)+
			"\n\nAn earlier apply set a password in the template and did not update this profile. OneView shows none, "+
			"so these stay as they are.\n\n"+passwordAdvice)
	}
	return err
}

// reviewRollout shows what the template changes in one profile.
func reviewRollout(ctx context.Context, in input, req lifecycle.Request, diags *diag.Diagnostics) error {
	r, err := rolloutOf(ctx, in, req.Doc)
	if err != nil || in.Creating() {
		return err
	}
	if r.unseen {
		// One summary for all, so that Terraform folds a fleet's warnings into one.
		diags.AddWarning("Profiles follow a template that is about to change", "The apply updates each from the changed template. "+
			"It stops a running server only as power_off allows, and destroys data only with allow_data_loss.")
	}
	if !r.due() {
		return nil
	}
	changed := changedBlocks(in.Before, req)
	if req.Resend {
		changed = append(changed, "a new password or secret")
	}
	for _, argument := range r.edit.undecided {
		changed = append(changed, argument+", of which part is not known until the apply")
	}
	if len(changed) > 0 {
		in.Warn("will be updated from its template", lifecycle.Bullets(changed)+"\n\nThe values that the profile declares stay.")
	}
	return nil
}

// changedBlocks names what the template changes, and the profile's own values do not change back.
func changedBlocks(before jsondoc.Object, req lifecycle.Request) (blocks []string) {
	names := maps.Clone(inheritedValues)
	for _, s := range inheritedSections {
		names[s.key] = s.block
	}
	for key, name := range names {
		part := func(doc jsondoc.Object) jsondoc.Object {
			copied := jsondoc.Object{key: doc[key]}.Clone()
			jsondoc.RemoveSecrets(copied)
			return copied
		}
		if !sameSettings(part(before), part(req.Base)) && !sameSettings(part(before), part(req.Doc)) {
			blocks = append(blocks, name)
		}
	}
	slices.Sort(blocks)
	return blocks
}

// isPlainRollout reports whether a request is just what OneView's own update from the template would do.
func isPlainRollout(ctx context.Context, in input, req lifecycle.Request) bool {
	r, err := rolloutOf(ctx, in, req.Doc)
	if err != nil || !r.due() || req.Resend || req.Outcome.SecretChanged {
		return false
	}
	plain := inherit(in.Before, r.template, ownValues{})
	return len(plain.skipped) == 0 && sameSettings(plain.doc, req.Doc)
}
