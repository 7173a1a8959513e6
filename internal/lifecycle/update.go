package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

func (r *managed[M]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	diags := &resp.Diagnostics
	plan, prior, m := r.load(ctx, req.Plan.Raw, diags), r.load(ctx, req.State.Raw, diags), recall(ctx, req.Private, diags)
	change := r.startChange(ctx, req.Config.Raw, plan, prior, m, diags)
	if change == nil {
		return
	}
	if r.client == nil {
		change.fail("update", errUnconfigured)
		return
	}
	ctx, cancel := limit(ctx, baseOf(plan).Timeouts.Update, r.timeout(), diags)
	defer cancel()
	defer r.run.Turns.Working()()
	r.recordFoundOrders(change)

	state, err := r.apply(ctx, change, r.update)
	if _, advised := errors.AsType[*ArgumentError](err); err != nil && state == nil && change.sent && !advised {
		err = fmt.Errorf("%w\n\nState is as it was. Once OneView has finished, plan and apply again: the plan shows what is left to do", err)
	}
	if err != nil {
		change.fail("update", err)
	}
	switch {
	case state != nil:
		r.save(ctx, change.secrets.Conceal(state), m, record{&resp.State, resp.Identity, resp.Private}, diags)
	case change.inDoubt:
		// State still says that the order was not given, so the next apply would repeat it.
		m = recall(ctx, req.Private, diags)
		m.InDoubt = true
		m.store(ctx, resp.Private, diags)
	}
}

// update reads, merges and, if that changed anything, writes.
func (r *managed[M]) update(ctx context.Context, change *Change[M]) error {
	unlock, err := r.client.Lock(ctx, change.URI)
	if err != nil {
		return err
	}
	defer unlock()

	var lost jsondoc.Object // the document as it was before a write whose reply was lost
	return r.retrying(ctx, change, func(ctx context.Context) error {
		if lost != nil {
			if err := r.recoverLostWrite(ctx, change, lost); err != nil {
				return err
			}
			lost = nil
		}
		if err := r.prepare(ctx, change); err != nil {
			return err
		}
		if err := r.checkGaps(change); err != nil {
			return err
		}
		if err := r.gateWrite(ctx, change); err != nil || !change.Writes() {
			return err
		}
		change.sent = true
		err := r.send(ctx, change)
		if errors.Is(err, client.ErrUncertain) {
			lost = change.Before
		}
		if _, unfinished := errors.AsType[*client.WaitError](err); change.Outcome.Ordered && (unfinished || lost != nil) {
			change.inDoubt = true
		}
		return err
	})
}

// Writes reports whether the merge calls for the document to be sent.
func (c *Change[M]) Writes() bool {
	return c.Outcome.SecretChanged || c.mapper.Differs(c.Before, c.Doc)
}

// recoverLostWrite looks at what a write did whose reply never came.
func (r *managed[M]) recoverLostWrite(ctx context.Context, change *Change[M], before jsondoc.Object) error {
	now, err := r.current(ctx, change)
	if err != nil {
		return err
	}
	if eTag := now.String("eTag"); eTag != "" && eTag == before.String("eTag") {
		change.inDoubt = change.inDoubt && change.uncertain
		return nil
	}
	change.uncertain = true
	if now.String("taskUri") == before.String("taskUri") {
		return nil
	}
	return r.lastTaskError(ctx, now)
}

func (r *managed[M]) send(ctx context.Context, change *Change[M]) error {
	if r.Send != nil {
		return r.Send(ctx, change)
	}
	return change.Put(ctx, change.Doc)
}

// Put replaces the object's document, provided that it is still change.Before.
func (c *Change[M]) Put(ctx context.Context, doc jsondoc.Object) error {
	return c.Write(ctx, client.Request{Method: http.MethodPut, URI: c.URI, Query: c.Query, Body: doc, ETag: c.Before.String("eTag")})
}

// Patch applies operations from [client.Replace], on the same condition.
func (c *Change[M]) Patch(ctx context.Context, operations ...jsondoc.Value) error {
	return c.Write(ctx, client.Request{Method: http.MethodPatch, URI: c.URI, Body: operations, ETag: c.Before.String("eTag")})
}

// apply carries a create or update out and reads the object back. It returns
// the state to record, if there is one, even with an error.
func (r *managed[M]) apply(ctx context.Context, change *Change[M], writeDocument func(context.Context, *Change[M]) error) (*M, error) {
	write := func(ctx context.Context) error {
		if err := r.withSecretsIfNeeded(ctx, change, writeDocument); err != nil {
			return err
		}
		change.written = true
		return r.writeLinks(ctx, change)
	}
	change.gate = func(ctx context.Context) error {
		if err := r.prepare(ctx, change); err != nil {
			return err
		}
		return r.gateWrite(ctx, change)
	}
	var err error
	if r.Apply != nil {
		err = r.Apply(ctx, change, write)
	} else {
		err = write(ctx)
	}
	if change.URI == "" || !change.written && (change.Prior != nil || r.Adopts != nil) {
		// The next refresh shows whatever part of it was done.
		return nil, err
	}

	ctx, cancel := afterwards(ctx)
	defer cancel()
	for _, reference := range r.References {
		reference.rememberTyped(change)
	}
	state, missing, readErr := r.readBack(ctx, change, err != nil)
	m := change.memory
	m.Imported, m.FromLegacy, m.InDoubt, m.CreateFailed = false, false, false, false
	switch {
	case readErr != nil:
		// Only a warning: an error would taint a good object.
		change.Warn("could not be read back", fmt.Sprintf("%s\n\nIt is in state, and the next refresh fills in what is missing.", sentence(readErr.Error())))
		state = r.unread(change)
	case len(missing) > 0 && err == nil:
		err = fmt.Errorf("OneView accepted the request, but does not report:\n\n%s\n\nState records what exists. Look at the object's last task in OneView", Bullets(missing))
	}
	return state, err
}

// readBack fills the plan's unknowns from the appliance. After a failure it
// goes further, and records what is there in place of what was planned.
func (r *managed[M]) readBack(ctx context.Context, change *Change[M], failed bool) (state *M, missing []string, err error) {
	m := change.memory
	doc, err := r.client.Get(ctx, change.URI)
	if err != nil {
		return nil, nil, err
	}
	doc, err = r.join(ctx, change.URI, doc, r.links(change.Plan))
	if err != nil {
		return nil, nil, err
	}
	live, err := r.observe(ctx, change.Reporter, change.URI, doc, change.Plan, nil, m)
	if err != nil {
		return nil, nil, err
	}
	inherits := r.inherits(change.Before, doc)
	state, m.Kept = r.mapper.Settle(change.Plan, live, m.ownership(baseOf(change.Prior), inherits))
	r.noteHoldings(doc, change.holdingsWritten(), m)
	r.recordData(doc, m)

	if change.sent {
		missing = r.mapper.Missing(change.Declared, live)
	}
	if failed || len(missing) > 0 {
		state = r.mapper.Refresh(state, live, m.ownership(baseOf(state), inherits), nil).Model
	}
	return state, missing, nil
}

// unread is the state of an object that was written and could not be read.
func (r *managed[M]) unread(change *Change[M]) *M {
	m := change.memory
	// What was sent still tells which elements are not ours.
	sent, _ := r.mapper.Decode(change.Doc)
	own := m.ownership(baseOf(change.Prior), r.inherits(change.Before, change.Doc))
	_, m.Kept = r.mapper.Settle(change.Plan, sent, own)
	m.hold(change.holdingsWritten())
	m.Data = nil

	state, _ := r.mapper.Settle(change.Plan, nil, own)
	baseOf(state).URI = types.StringValue(change.URI)
	return state
}

// PatchAfresh is Patch with a fresh eTag, for an order that does not depend on
// the rest of the document. One whose reply is lost is not repeated.
func (c *Change[M]) PatchAfresh(ctx context.Context, operations ...jsondoc.Value) error {
	unlock, err := c.Client.Lock(ctx, c.URI)
	if err != nil {
		return err
	}
	defer unlock()
	for range maxConflicts {
		var doc jsondoc.Object
		if doc, err = c.Client.Get(ctx, c.URI); err != nil {
			break
		}
		err = c.Write(ctx, client.Request{Method: http.MethodPatch, URI: c.URI, Body: operations, ETag: doc.String("eTag")})
		if errors.Is(err, client.ErrBusy) {
			if waited, _ := c.Client.AwaitIdle(ctx, c.URI); waited {
				continue
			}
		}
		if !errors.Is(err, client.ErrStale) {
			break
		}
	}
	return err
}
