package lifecycle

import (
	"errors"
	"fmt"
	"strconv"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
)

// An appliance may accept a value, and then report another or none. State keeps
// the value that was sent, and private state the substitute, until either changes.

// unedited returns the substitutes that this change leaves in force.
func (op *operation) unedited() mapper.Substitutes {
	return op.mapper.Unedited(op.declared, op.Prior, op.memory.Substitutes)
}

// noteSubstitutes remembers how a read-back differs from what is declared, and
// warns of what is new. It returns the storage that is not the one asked for.
func (op *operation) noteSubstitutes(state, live Model) (lost []string) {
	known, found := op.memory.Substitutes, mapper.Substitutes{}
	var news []string
	for _, s := range op.mapper.Substitutions(op.Declared, state, live) {
		if s.Identifies && op.Harm.HoldsData {
			lost = append(lost, fmt.Sprintf("%s = %q", s.Path, s.Sent))
			continue
		}
		found[s.Path] = s.Reported
		if s.Reported == "" {
			// Every write sends it whole, so its absence is no gap.
			op.memory.hold(op.memory.Held.Only(func(path string) bool { return !s.Covers(path) }))
		}
		if reported, seen := known[s.Path]; !seen || reported != s.Reported {
			news = append(news, describeSubstitution(s))
		}
	}
	op.memory.Substitutes = found
	if len(news) > 0 {
		op.Warn("OneView reports other values than it was sent", Bullets(news)+"\n\n"+
			"State keeps what is configured, and plans show no difference until that or OneView's answer changes. "+
			"Check in OneView that the result is what you need.")
	}
	return lost
}

func describeSubstitution(s mapper.Substitution) string {
	// Such as a BIOS setting that is a password.
	if jsondoc.IsSecretKey(s.Path) {
		return s.Path + " reads back differently"
	}
	reported := "nothing"
	if s.Reported != "" {
		reported = strconv.Quote(s.Reported)
	}
	return fmt.Sprintf("%s is %s, and reads back as %s", s.Path, strconv.Quote(s.Sent), reported)
}

// Unchangeable marks the refusal of an update that asks for what cannot change.
// It is an error only in the apply, before anything is written: "terraform destroy"
// starts with an ordinary plan, which a provider cannot tell from any other.
func Unchangeable(err error) error { return unchangeableError{err} }

type unchangeableError struct{ error }

func (e unchangeableError) Unwrap() error { return e.error }

func errFixed(paths []string) error {
	const text = "OneView cannot change these values once they are set:\n\n%s\n\n" +
		"Remove the block that holds each, apply, and then add it again with the new value"
	return Unchangeable(fmt.Errorf(text, Bullets(paths)))
}

// checkFixed refuses an update of a nested value that cannot change.
func (op *operation) checkFixed() error {
	if op.Prior == nil {
		return nil
	}
	prior, _ := op.mapper.Accept(op.declared, op.Prior, op.memory.Substitutes)
	if fixed := op.mapper.Plan(op.declared, prior, false).Fixed; len(fixed) > 0 {
		return errFixed(fixed)
	}
	return nil
}

// failPlannedUpdate reports why an update cannot be carried out.
func (op *operation) failPlannedUpdate(err error) {
	if _, unchangeable := errors.AsType[unchangeableError](err); !unchangeable {
		op.Fail("update", err)
		return
	}
	op.Warn("an apply will refuse this update", paragraphs(err.Error())+"\n\nA destroy is not affected.")
}
