package profile

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

// templateEdit is what a run does to a template's inherited settings. Terraform
// plans and applies a template before the profiles that refer to its resource.
type templateEdit struct {
	// revises is false for an edit that profiles have no part in, and for none.
	revises bool
	// planned is the template as it will be. Only a plan has it. Undecided has
	// the arguments whose values it lacks, because they are not known yet.
	planned   jsondoc.Object
	undecided []string
	// former is the template as it is, in a plan of an update.
	former jsondoc.Object
	// secrets has the iLO secrets that the configuration gives, and newSecrets those that change.
	secrets    map[iloSecret]string
	newSecrets []iloSecret
}

// templateEdits has a run's edits, by the template's URI and by its planned name.
type templateEdits struct{ sync.Map }

func editKey(nameOrURI string) string { return strings.ToLower(strings.TrimSpace(nameOrURI)) }

// editOf also takes the name that a plan gives a new or renamed template.
func editOf(call lifecycle.Call, nameOrURI string) templateEdit {
	value, _ := lifecycle.Shared[templateEdits](call.Run).Load(editKey(nameOrURI))
	edit, _ := value.(templateEdit)
	if edit.planned != nil && !call.Planning {
		// Its write was not read back. What a plan has for a write-only secret must never be sent.
		return templateEdit{revises: edit.revises}
	}
	return edit
}

// onlyForNewProfiles lists the planned changes that a profile does not get, and that no comparison with it shows.
func (edit templateEdit) onlyForNewProfiles(profile jsondoc.Object) (changes []string) {
	if edit.former == nil {
		return nil
	}
	for _, s := range inheritedSections {
		was, is := edit.former.Object(s.key), edit.planned.Object(s.key)
		if controlOf(is).Unchecked() && controlOf(was).Unchecked() && !sameSettings(was, is) {
			changes = append(changes, s.block+`, whose compliance_control is "Unchecked"`)
		}
	}
	for _, is := range attachmentsOf(edit.planned) {
		was, exists := withID(attachmentsOf(edit.former), is), withID(attachmentsOf(profile), is)["volumeUri"] != nil
		if was != nil && exists && is["volume"] != nil && !sameSettings(was.Object("volume"), is.Object("volume")) {
			changes = append(changes, fmt.Sprintf("the volume of attachment %d, which has been made", is.Int("id")))
		}
	}
	return changes
}

func planTemplateEdit(ctx context.Context, in templateInput, req lifecycle.Request) error {
	edit := templateEdit{planned: req.Doc, former: in.Before}
	for _, argument := range inheritedArguments {
		if in.Undecided(argument) {
			edit.undecided = append(edit.undecided, argument)
		}
	}
	return edit.record(ctx, in)
}

// recordTemplateEdit follows a write, after which the appliance has the document.
func recordTemplateEdit(ctx context.Context, in templateInput, _ jsondoc.Object) (lifecycle.Notes, error) {
	return in.Notes, templateEdit{}.record(ctx, in)
}

func (edit templateEdit) record(ctx context.Context, in templateInput) error {
	edit.revises = in.Prior == nil || !in.Plan.Revision.Equal(in.Prior.Revision)
	configured, err := forTemplate.document(&in.Secrets.settings)
	if err != nil {
		return err
	}
	edit.secrets = iloSecretsIn(configured)
	prior := cmp.Or(in.Prior, &templateModel{})
	if edit.newSecrets, err = newILOSecrets(&prior.settings, &in.Plan.settings); err != nil {
		return err
	}
	if len(edit.newSecrets) > 0 && in.Prior != nil {
		warnOfNewPasswords(ctx, in)
	}
	for _, key := range []string{in.URI, in.Plan.Name.ValueString()} {
		if key != "" {
			lifecycle.Shared[templateEdits](in.Run).Store(editKey(key), edit)
		}
	}
	return nil
}
