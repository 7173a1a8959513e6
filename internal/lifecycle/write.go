package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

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

// repeat is the one retry loop. Each attempt starts from a fresh read, and has the
// object to itself. All of them share one turn, in which servers may be stopped.
func (op *operation) repeat(ctx context.Context, attempt func() error) (err error) {
	op.Turn = op.newTurn()
	defer func() { err = op.finishTurn(ctx, err) }()
	retries := map[int]int{}
	for {
		err = op.locked(ctx, attempt)
		if err == nil || ctx.Err() != nil {
			return err
		}
		if err = op.remedy(ctx, err, retries); err != nil {
			return err
		}
	}
}

func (op *operation) locked(ctx context.Context, attempt func() error) error {
	keys := []string{cmp.Or(op.URI, op.Kind.Collection+"?name="+strings.ToLower(op.plannedName()))}
	if op.Store.Lock != nil {
		keys = append(keys, op.Store.Lock(op.Input)...)
	}
	for _, key := range keys {
		unlock, err := op.Client.Lock(ctx, key)
		if err != nil {
			return err
		}
		defer unlock()
	}
	return attempt()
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

// Submit is [Call.Submit], unless the request would carry a gap back.
func (c Change) Submit(ctx context.Context, request client.Request) (client.Result, error) {
	if err := c.op.checkBody(request); err != nil {
		return client.Result{}, err
	}
	return c.Call.Submit(ctx, request)
}

// Write is Submit for a caller that does not need the result.
func (c Change) Write(ctx context.Context, request client.Request) error {
	_, err := c.Submit(ctx, request)
	return err
}

// Put replaces the object's document, provided that it is still c.Before.
func (c Change) Put(ctx context.Context, req Request) error {
	return c.Write(ctx, c.request(cmp.Or(c.op.Store.UpdateMethod, http.MethodPut), req.Query, req.Doc))
}

// Patch applies operations from [client.Replace], on the same condition.
func (c Change) Patch(ctx context.Context, operations ...jsondoc.Value) error {
	return c.Write(ctx, c.request(http.MethodPatch, nil, operations))
}

// Delete deletes the object, on the same condition.
func (c Change) Delete(ctx context.Context, query url.Values) error {
	return c.Write(ctx, c.request(http.MethodDelete, query, nil))
}

func (c Change) request(method string, query url.Values, body jsondoc.Value) client.Request {
	return client.Request{
		Method: method, URI: c.URI, Query: query, Body: body, ETag: c.Before.String("eTag"), ToCollection: c.op.Kind.Sole,
	}
}

// Submit sends a request, waits for its task and passes its warnings on.
func (c Call) Submit(ctx context.Context, request client.Request) (client.Result, error) {
	result, err := c.Client.Write(ctx, request)
	for _, warning := range result.Warnings {
		c.Warn("OneView finished with a warning", warning)
	}
	return result, err
}

// Write is Submit for a caller that does not need the result.
func (c Call) Write(ctx context.Context, request client.Request) error {
	_, err := c.Submit(ctx, request)
	return err
}

// PatchAfresh sends an order that does not depend on the rest of the document.
func (c Call) PatchAfresh(ctx context.Context, uri string, operations ...jsondoc.Value) error {
	doc, err := c.Client.Get(ctx, uri)
	if err != nil {
		return err
	}
	return c.Write(ctx, client.Request{Method: http.MethodPatch, URI: uri, Body: operations, ETag: doc.String("eTag")})
}
