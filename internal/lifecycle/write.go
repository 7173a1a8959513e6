package lifecycle

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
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

// write carries out a create or an update, up to the read-back.
func (op *operation) write(ctx context.Context) error {
	return op.repeat(ctx, func() error {
		if err := op.read(ctx); err != nil {
			return err
		}
		if err := op.build(ctx); err != nil {
			return err
		}
		if err := op.gateWrite(ctx); err != nil {
			return err
		}
		if err := op.giveOrders(ctx, func(order Order) bool { return order.First }); err != nil {
			return err
		}
		if err := op.store(ctx); err != nil {
			return err
		}
		return op.giveOrders(ctx, func(Order) bool { return true })
	})
}

// apply is write and the read-back. It returns the state to record, if there is one, even with an error.
func (op *operation) apply(ctx context.Context) (_ Model, err error) {
	defer op.releaseTurn(&err)
	if err := op.checkFixed(); err != nil {
		return nil, err
	}
	err = op.write(ctx)
	made := op.Prior == nil && !op.adopted && op.URI != ""
	if !op.stored && !made {
		return nil, err
	}
	return op.readBack(ctx, err)
}

// destroy carries out a delete.
func (op *operation) destroy(ctx context.Context) (err error) {
	defer op.releaseTurn(&err)
	if op.leave() {
		return op.write(ctx)
	}
	if op.shared() {
		return op.checkProtection()
	}
	return op.repeat(ctx, func() error {
		if err := op.read(ctx); err != nil {
			return err
		}
		if err := op.gateDestroy(ctx); err != nil {
			return err
		}
		return op.delete(ctx)
	})
}

// read finds the object, and reads it afresh unless it is new or this is a plan.
func (op *operation) read(ctx context.Context) (err error) {
	if op.Prior == nil && op.URI == "" {
		return nil
	}
	if op.Before, err = op.current(ctx); err != nil {
		return err
	}
	if op.Kind.ClearOrders != nil {
		op.Kind.ClearOrders(op.Before)
	}
	return op.recoverLostWrite(ctx)
}

func (op *operation) current(ctx context.Context) (jsondoc.Object, error) {
	state := op.Prior
	if state == nil {
		state = op.newModel()
		baseOf(state).URI = types.StringValue(op.URI)
	}
	uri, doc, err := op.fetch(ctx, op.Call.Read, op.Run, state, op.memory)
	if err == nil {
		op.URI = uri
	}
	return doc, err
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

// store writes the document and those that are linked to it, if they have changed.
func (op *operation) store(ctx context.Context) (err error) {
	op.memory.Notes, op.Notes = op.request.Notes, op.request.Notes
	creating := op.Creating()
	switch {
	case creating:
		err = op.create(ctx)
	case op.Writes(op.request):
		err = op.update(ctx)
	}
	if err != nil {
		return err
	}
	op.stored, op.partial = true, creating && op.request.Partial
	if op.partial || op.request.PartialUpdate {
		return ErrBuildAgain
	}
	return op.writeLinks(ctx)
}

func (op *operation) update(ctx context.Context) (err error) {
	op.sent = true
	if op.Store.Update != nil {
		err = op.Store.Update(ctx, op.Input, op.request)
	} else {
		err = op.Put(ctx, op.request)
	}
	if errors.Is(err, client.ErrUncertain) {
		op.lost = op.Before
	}
	op.inDoubt = op.inDoubt || (op.request.Outcome.Ordered && client.InDoubt(err))
	return err
}

// recoverLostWrite looks at what a write did whose reply never came.
func (op *operation) recoverLostWrite(ctx context.Context) error {
	before, now := op.lost, op.Before
	if before == nil {
		return nil
	}
	op.lost = nil
	if eTag := now.String("eTag"); eTag != "" && eTag == before.String("eTag") {
		op.inDoubt = op.inDoubt && op.uncertain
		return nil
	}
	op.uncertain = true
	if now.String("taskUri") == before.String("taskUri") {
		return nil
	}
	return op.lastTaskError(ctx, now)
}

// lastTaskError tells how a write ended, where the object records its last task.
func (op *operation) lastTaskError(ctx context.Context, doc jsondoc.Object) error {
	if doc.String("taskUri") == "" {
		return nil
	}
	return op.Client.TaskFailure(ctx, doc.String("taskUri"))
}

func (op *operation) delete(ctx context.Context) (err error) {
	if op.Store.Delete != nil {
		err = op.Store.Delete(ctx, op.Input)
	} else {
		err = op.Delete(ctx, nil)
	}
	if errors.Is(err, client.ErrNotFound) {
		// Somebody else was quicker, if a read agrees.
		if _, readErr := op.current(ctx); errors.Is(readErr, ErrGone) {
			return nil
		}
	}
	return err
}
