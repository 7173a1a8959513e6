package lifecycle

import (
	"context"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
)

// operation is one create, update or delete, or a plan's rehearsal of one.
type operation struct {
	*Type
	// Input and request are those of the latest attempt.
	Input[Model]
	request Request
	memory  *memory

	// declared is Input.Declared as the user typed it, and config what it was made from.
	declared, config Model
	secrets          *mapper.WriteOnly[Model]
	// unmatched has the names for which a plan found nothing.
	unmatched []unmatchedName

	adopted   bool // a create has found its object
	leaving   bool // this is the last update of a shared object
	forAction bool // an action has asked for this update
	replacing bool // this planned create follows a delete

	sent    bool // a request for the document has gone out
	stored  bool // the document has been as planned
	partial bool // only by a create, which an update must follow
	// lost is the document as it was before a write whose reply never came.
	lost jsondoc.Object
	// uncertain is true if such a write may have been carried out, and inDoubt if it had a trigger.
	uncertain, inDoubt bool
	// orders has all that the change calls for, and given the names of those that are not to be sent again.
	orders []Order
	given  []string
}

func (t *Type) newOperation(call Call, prior Model, m *memory) *operation {
	op := &operation{Type: t, memory: m}
	op.Change = Change{Call: call, URI: baseOf(prior).URI.ValueString(), Notes: m.Notes, op: op}
	op.Prior = prior
	return op
}

// adopt finds the existing object that a create takes over, if it does.
func (op *operation) adopt(ctx context.Context) (err error) {
	if op.Store.Adopt != nil {
		op.URI, err = op.Store.Adopt(ctx, op.Input)
		op.adopted = op.URI != ""
	}
	return err
}

// leave makes the operation the last update of a shared object, if there is to be one.
func (op *operation) leave() bool {
	if op.Store.Leave != nil {
		op.declared = op.Store.Leave(op.Prior)
	}
	if op.declared != nil {
		op.Plan, op.Secrets, op.leaving = op.declared, op.declared, true
		op.Consent = op.destroyConsent()
	}
	return op.leaving
}
