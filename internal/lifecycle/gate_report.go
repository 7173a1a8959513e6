package lifecycle

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/impact"
)

// EnvAllowDestroy stands in for ov_allow_destroy, with semicolons between the names.
const EnvAllowDestroy = "ONEVIEW_OV_ALLOW_DESTROY"

// mostListed keeps a message about a fleet readable.
const mostListed = 20

var wouldDo = map[impact.Kind]string{
	impact.DataLoss: "destroy data", impact.Stop: "stop a running server", impact.CutOff: "cut servers off",
}

// showImpact gives one warning for each kind of harm.
func (r Reporter) showImpact(verdict impact.Verdict, held []impact.Datum) {
	for _, kind := range impact.Kinds {
		allowed, unsure := verdict.Allowed.Of(kind), verdict.Unsure.Of(kind)
		if len(allowed) > 0 {
			r.warnOfHarm(kind, describe(allowed, held))
		}
		switch {
		case len(unsure) == 0:
		case kind == impact.Stop:
			r.Warn("the appliance may refuse this while the server is on", describe(unsure, nil)+
				"\n\nIf so, the apply fails and leaves the server running. Shut it down first, or set power_off = \"graceful\".")
		default:
			r.Warn("data loss cannot be ruled out yet", describe(unsure, nil)+
				"\n\nThe check is repeated in the apply, and stops such a change before anything is written, unless allow_data_loss is true.")
		}
	}
}

// warnOfHarm ends its summary in the kind, which is what pipelines match.
func (r Reporter) warnOfHarm(kind impact.Kind, detail string) {
	r.Warn("this change "+string(kind), detail)
}

// Describe lists items, or the first of very many.
func Describe(harm impact.Impact) string { return describe(harm, nil) }

// describe lists harm. If held is known, it marks the data that is not in it.
func describe(harm impact.Impact, held []impact.Datum) string {
	var lines []string
	footnote := ""
	for _, item := range harm {
		line := item.String()
		if held != nil && item.Data != (impact.Datum{}) && !slices.Contains(held, item.Data) {
			line += " (*)"
			footnote = "\n\n(*) This was made or changed outside Terraform, or by another resource, since this one was last applied. " +
				"To keep it, declare it as it is."
		}
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
		if len(lines) == mostListed && len(harm) > mostListed {
			lines = append(lines, fmt.Sprintf("and %d more", len(harm)-mostListed))
			break
		}
	}
	return Bullets(lines) + footnote
}

// listRefused starts a refusal, such as: this change would destroy data.
func listRefused(subject string, refused impact.Impact, held []impact.Datum) string {
	var text strings.Builder
	for _, kind := range impact.Kinds {
		if harm := refused.Of(kind); len(harm) > 0 {
			fmt.Fprintf(&text, "%s would %s:\n\n%s\n\n", subject, wouldDo[kind], describe(harm, held))
			subject = "It"
		}
	}
	return text.String()
}

// switchesFor names what would consent to the harm.
func switchesFor(refused impact.Impact) (switches []string) {
	if len(refused.Of(impact.Stop)) < len(refused) {
		switches = append(switches, "allow_data_loss = true")
	}
	if stops := refused.Of(impact.Stop); len(stops) > 0 {
		needed := impact.Graceful
		if slices.ContainsFunc(stops, func(item impact.Item) bool { return item.NeedsForce }) {
			needed = impact.Force
		}
		switches = append(switches, fmt.Sprintf("power_off = %q", needed))
	}
	return switches
}

// refuseWrite returns nil if nothing is refused.
func refuseWrite(refused impact.Impact, held []impact.Datum) error {
	if len(refused) == 0 {
		return nil
	}
	advice := "If that is what you want, set " + strings.Join(switchesFor(refused), " and ") + " for this apply, and remove it afterwards"
	for _, item := range refused {
		advice = cmp.Or(item.Instead, advice)
	}
	return errors.New(listRefused("this change", refused, held) + "Nothing was changed. " + advice)
}

func (op *operation) refuseDestroy(refused impact.Impact) error {
	replaces := op.memory.Destroy.Replaces
	subject, keep := "destroying it", "If the resource has only a new address or key, add a moved block. "+
		"To stop managing the "+op.Kind.Noun+" and keep it, add a removed block with destroy = false, or run \"terraform state rm\"."
	if replaces {
		subject, keep = "replacing it", "To keep the "+op.Kind.Noun+", undo the change or, if it is tainted, run \"terraform untaint\"."
	}
	text := listRefused(subject, refused, nil) + "Nothing was changed. "
	if i := slices.IndexFunc(refused, func(item impact.Item) bool { return item.Instead != "" }); i >= 0 {
		return errors.New(text + refused[i].Instead)
	}
	text += keep + "\n\n"
	cutsOff := len(refused.Of(impact.CutOff)) > 0
	switch {
	case op.Consent.PowerOff == impact.Never && len(refused.Of(impact.Stop)) > 0:
		text += "power_off = \"never\" wins over any other consent. Shut the server down first, or apply power_off = \"graceful\".\n\n"
		if len(refused.Of(impact.Stop)) == len(refused) {
			return errors.New(strings.TrimSpace(text))
		}
	case cutsOff:
		text += "Otherwise move what uses it to another " + op.Kind.Noun + " first. "
	case replaces:
		return errors.New(text + "If that is what you want, set " + strings.Join(switchesFor(refused), " and ") + " for this apply, and remove it afterwards")
	}
	name := cmp.Or(op.Kind.Name(op.Before), op.URI)
	if strings.ContainsAny(name, ";\n") || name == "*" {
		name = op.URI
	}
	names := strings.Join(append(slices.Clone(op.Run.AllowDestroy), name), ";")
	return fmt.Errorf("%sTo destroy it, name it in the provider's ov_allow_destroy or, for one run, put this before the command. "+
		"Separate several names with semicolons:\n\n  %s='%s'", text, EnvAllowDestroy, strings.ReplaceAll(names, "'", `'\''`))
}

// AdoptionAdvice says how to come by an object that exists. An import alone would
// leave an old address in state, whose destroy deletes the object.
func AdoptionAdvice(typeName, uri string) string {
	return fmt.Sprintf("If it is in state under another address, add a moved block, and do not import it:\n\n"+
		"  moved {\n    from = %[1]s.<old name>\n    to   = %[1]s.<name of this resource>\n  }\n\n"+
		"If it is in no state, as after a run that was killed, adopt it with:\n\n"+
		"  import {\n    to = %[1]s.<name of this resource>\n    id = %[2]q\n  }", typeName, uri)
}

// showDestroy warns once, although a changed key plans both a destroy and a create of one name.
func (op *operation) showDestroy(verdict impact.Verdict) {
	if !op.Run.ledger.firstWarning(op.entry(op.URI)) {
		return
	}
	op.showImpact(impact.Verdict{Allowed: verdict.Allowed}, nil)
	if len(verdict.Unsure) > 0 {
		advice := cmp.Or(verdict.Unsure[0].Instead, "To delete it all the same, name it in ov_allow_destroy")
		op.warnOfHarm(impact.CutOff, describe(verdict.Unsure, nil)+"\n\nUnless these have stopped using it by then, "+
			"the delete is refused, and nothing is cut off. "+advice+".")
	}
}

// destroyVerb does not let the removal of a part read as that of the whole object.
func (op *operation) destroyVerb() string {
	switch {
	case op.leaving:
		return "destroy the " + op.TypeName() + " of"
	case op.memory.Destroy.Replaces:
		return "replace"
	}
	return "destroy"
}
