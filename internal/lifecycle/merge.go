package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
)

const (
	// maxConflicts bounds how often a write starts again after losing to another.
	maxConflicts = 5
	// maxSteps bounds the preparatory writes of one update.
	maxSteps = 100
)

// ErrMergeAgain is returned by a Send hook that made a preparatory write, after
// which the document must be read and merged afresh.
var ErrMergeAgain = errors.New("the appliance did not keep a preparatory change")

func (e *engine[M]) newChange(report Reporter, prior *M, m *memory) *Change[M] {
	return &Change[M]{
		Reporter: report, Client: e.client, Run: e.run, URI: baseOf(prior).URI.ValueString(), Prior: prior,
		Query: url.Values{}, Targets: map[string]jsondoc.Object{}, Notes: m.Notes, mapper: e.mapper, memory: m,
	}
}

func (c *Change[M]) verb() string {
	switch {
	case c.Prior != nil:
		return "update"
	case c.memory.URI != "":
		return "replace"
	}
	return "create"
}

// current reads the object of a change.
func (e *engine[M]) current(ctx context.Context, change *Change[M]) (jsondoc.Object, error) {
	state := *baseOf(change.Prior)
	state.URI = types.StringValue(change.URI)
	uri, doc, err := e.fetch(ctx, change.Read, &state, change.memory)
	if err == nil {
		change.URI = uri
	}
	return doc, err
}

// prepare builds change.Doc, from a fresh read unless the object is new or this is a plan.
func (e *engine[M]) prepare(ctx context.Context, change *Change[M]) (err error) {
	change.Doc = jsondoc.Object{}
	if change.Prior != nil || change.URI != "" {
		if change.Before, err = e.current(ctx, change); err != nil {
			return err
		}
		if _, err = e.mapper.Decode(change.Before); err != nil {
			return err
		}
		e.disarm(change.Before)
		change.Doc = change.Before.Clone()
	}
	if err := e.start(ctx, change); err != nil {
		return err
	}
	change.Base = change.Doc.Clone()
	inherited, err := e.inherited(ctx, change.Doc)
	if err != nil {
		return err
	}
	if change.planning && !change.Creating() {
		// With them, the plan can say what stays in a linked document.
		if change.Doc, err = e.join(ctx, change.URI, change.Doc, e.links(change.Prior)); err != nil {
			return err
		}
	}
	if change.Outcome, err = e.overlay(change, inherited); err != nil {
		return err
	}
	if scopes := change.Doc.Object(scopesLink.Key).Strings("scopeUris"); change.Creating() && len(scopes) > 0 {
		// A user who is confined to scopes can create nothing outside them.
		change.Doc["initialScopeUris"] = jsondoc.Strings(scopes)
	}
	dropLinks(change.Doc)
	if e.Complete == nil {
		return nil
	}
	return e.Complete(ctx, change)
}

// overlay tries the merge on a copy first, to learn whether it makes a write.
func (e *engine[M]) overlay(change *Change[M], inherited *M) (mapper.Outcome, error) {
	merge, tried := e.merge(change, inherited), change.Doc.Clone()
	outcome, err := e.mapper.Overlay(tried, merge)
	if err != nil {
		return outcome, err
	}
	dropLinks(tried)
	merge.Sending = outcome.SecretChanged || e.mapper.Differs(change.Before, tried)
	return e.mapper.Overlay(change.Doc, merge)
}

func (e *engine[M]) disarm(doc jsondoc.Object) {
	if e.Disarm != nil {
		e.Disarm(doc)
	}
}

// start sets the references and runs the Start hook, which may bring in another
// document: the references are then set in that.
func (e *engine[M]) start(ctx context.Context, change *Change[M]) error {
	resolved := jsondoc.Object{}
	for _, reference := range e.References {
		value, set, err := reference.resolve(ctx, change)
		if err != nil {
			return err
		}
		if set && (value != nil || change.Doc[reference.Key] != nil) {
			resolved[reference.Key] = value
		}
	}
	maps.Copy(change.Doc, resolved)
	if e.Start == nil {
		return nil
	}
	if err := e.Start(ctx, change); err != nil {
		return err
	}
	maps.Copy(change.Doc, resolved)
	if !change.Creating() {
		e.disarm(change.Doc)
	}
	return nil
}

func (e *engine[M]) merge(change *Change[M], inherited *M) mapper.Merge[M] {
	own := change.memory.ownership(baseOf(change.Prior), e.inherits(change.Before, change.Doc))
	// After a write whose fate is unknown, as after an import, a one-off order
	// may have been carried out already.
	own.Imported = own.Imported || change.uncertain
	prior := change.Prior
	if change.written {
		// Its orders have been given and its secrets sent.
		prior = change.Plan
	}
	return mapper.Merge[M]{Declared: change.Declared, Prior: prior, Inherited: inherited, Creating: change.URI == "", Ownership: own}
}

// retrying repeats an attempt, which must start from a fresh read, for as long
// as reading again can help.
func (e *engine[M]) retrying(ctx context.Context, change *Change[M], attempt Step) error {
	for conflicts, steps := 0, 0; ; {
		err := attempt(ctx)
		switch {
		case errors.Is(err, ErrMergeAgain) && steps < maxSteps:
			steps++
			continue
		case err == nil, ctx.Err() != nil:
			return err
		case errors.Is(err, client.ErrStale):
		case errors.Is(err, client.ErrBusy), errors.Is(err, client.ErrUncertain):
			waited, waitErr := e.client.AwaitIdle(ctx, change.URI)
			if waitErr != nil {
				return errors.Join(err, waitErr)
			}
			if errors.Is(err, client.ErrBusy) && !waited && conflicts > 0 {
				return err
			}
		default:
			return err
		}
		if conflicts++; conflicts == maxConflicts {
			return fmt.Errorf("%w\n\nThis was tried %d times, each from a fresh read. Apply again later", err, maxConflicts)
		}
	}
}
