package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
)

func (r *managed[M]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	diags := &resp.Diagnostics
	prior, m := r.load(ctx, req.State.Raw, diags), recall(ctx, req.Private, diags)
	if diags.HasError() {
		return
	}
	change := r.newChange(r.reporter(diags, prior), r.mapper.WithoutStandIns(prior), m)
	ctx, cancel := limit(ctx, baseOf(prior).Timeouts.Delete, r.timeout(), diags)
	defer cancel()

	err := r.destroy(ctx, change)
	for _, member := range r.members(prior) {
		if !errors.Is(err, errGone) {
			break
		}
		change.URI, baseOf(change.Prior).URI = member, types.StringValue(member)
		err = r.destroy(ctx, change)
	}
	if err != nil && !errors.Is(err, errGone) {
		change.fail(r.destroyVerb(change), fmt.Errorf("%w\n\nIt stays in state", err))
		// Consent was for this run only.
		m.Destroy = plannedDestroy{}
		m.store(ctx, resp.Private, diags)
	}
}

// destroyVerb does not let the removal of a part read as that of the whole object.
func (r *managed[M]) destroyVerb(change *Change[M]) string {
	switch {
	case change.leaving:
		return "destroy the " + r.TypeName() + " of"
	case change.memory.Destroy.Replaces:
		return "replace"
	}
	return "destroy"
}

func (r *managed[M]) destroy(ctx context.Context, change *Change[M]) error {
	if r.client == nil {
		return errUnconfigured
	}
	defer r.run.Turns.Working()()
	if err := r.checkDestroy(ctx, change); err != nil {
		return err
	}
	if err := r.gateDestroy(ctx, change); err != nil {
		return err
	}
	remove := func(ctx context.Context) error { return r.remove(ctx, change) }
	if r.Destroy == nil {
		return remove(ctx)
	}
	return r.Destroy(ctx, change, remove)
}

func (r *managed[M]) checkDestroy(ctx context.Context, change *Change[M]) error {
	if r.CheckDestroy == nil || r.client == nil {
		return nil
	}
	return r.CheckDestroy(ctx, change)
}

func (r *managed[M]) remove(ctx context.Context, change *Change[M]) error {
	if r.Adopts != nil {
		return r.letGo(ctx, change)
	}
	unlock, err := r.client.Lock(ctx, change.URI)
	if err != nil {
		return err
	}
	defer unlock()
	// The gate has just read it, unless a hook has had time to do something since.
	judged := r.Destroy == nil && change.Before != nil
	err = r.retrying(ctx, change, func(ctx context.Context) error {
		if !judged {
			if err := r.lookAgain(ctx, change); err != nil {
				return err
			}
		}
		judged = false
		return change.Write(ctx, client.Request{Method: http.MethodDelete, URI: change.URI, Query: change.Query, ETag: change.Before.String("eTag")})
	})
	if errors.Is(err, client.ErrNotFound) {
		// Somebody else was quicker, if a read agrees.
		if _, readErr := r.current(ctx, change); errors.Is(readErr, errGone) {
			return nil
		}
	}
	if errors.Is(err, errGone) {
		return nil
	}
	return err
}

// letGo ends the management of an adopted object. It stays as it is, unless the
// Leaves hook asks for a last update.
func (r *managed[M]) letGo(ctx context.Context, change *Change[M]) error {
	if !r.planLeaving(change) {
		return nil
	}
	return r.update(ctx, change)
}

func (r *managed[M]) planLeaving(change *Change[M]) bool {
	if r.Leaves != nil {
		change.Declared = r.Leaves(change.Prior)
	}
	if change.Plan = change.Declared; change.Plan == nil {
		return false
	}
	change.leaving = true
	return true
}

// clears reports whether destroying an adopted object changes it.
func (r *managed[M]) clears(state *M) bool { return r.Leaves != nil && r.Leaves(state) != nil }

// lookAgain reads the object for its eTag, and takes it through the gate again.
func (r *managed[M]) lookAgain(ctx context.Context, change *Change[M]) error {
	judged := change.Before
	doc, err := r.current(ctx, change)
	if change.Before = doc; err != nil || judged == nil {
		return err
	}
	// Data shows in the object itself. Whom it serves can change while it does not.
	if r.Harm.HoldsData && doc.Equal(judged) {
		return nil
	}
	return r.gateDestroy(ctx, change)
}
