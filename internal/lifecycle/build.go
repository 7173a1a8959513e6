package lifecycle

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"reflect"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
)

// build works out op.request from op.Before and what is declared.
func (op *operation) build(ctx context.Context) (err error) {
	if _, err := op.mapper.Decode(op.Before); err != nil {
		return err
	}
	op.Declared = op.mapper.Copy(op.declared)
	references, err := op.resolveReferences(ctx)
	if err != nil {
		return err
	}
	if op.Build.Declare != nil {
		if op.Declared, err = op.Build.Declare(ctx, op.Input, op.mapper.Copy(op.Declared)); err != nil {
			return err
		}
	}
	if op.Declared, op.Before, err = op.mapper.Reconcile(op.Declared, op.Prior, op.Before, op.unedited()); err != nil {
		return err
	}
	defer op.watchInput()()
	doc := op.Before.Clone()

	maps.Copy(doc, references)
	if op.Build.Start != nil {
		if doc, err = op.Build.Start(ctx, op.Input, doc); err != nil {
			return err
		}
		maps.Copy(doc, references)
	}
	if op.Kind.ClearOrders != nil && !op.Creating() {
		op.Kind.ClearOrders(doc)
	}
	request, err := op.overlay(ctx, doc)
	if err != nil {
		return err
	}
	if op.Build.Complete != nil {
		if request, err = op.Build.Complete(ctx, op.Input, request); err != nil {
			return err
		}
	}
	if request.Orders, err = op.decideOrders(ctx, request); err != nil {
		return err
	}
	op.request = request
	return nil
}

// overlay lays what is declared over a document.
func (op *operation) overlay(ctx context.Context, doc jsondoc.Object) (req Request, err error) {
	req = Request{Base: doc.Clone(), Doc: doc, Query: url.Values{}, Notes: maps.Clone(op.Notes)}
	inherited, err := op.inherited(ctx, op.Client, doc)
	if err != nil {
		return req, err
	}
	if op.Planning && !op.Creating() {
		// With them, the plan can say what stays in a linked document.
		if req.Doc, err = join(ctx, op.Client, op.URI, doc, op.linksOf(op.Prior)); err != nil {
			return req, err
		}
	}
	// A first try on a copy tells whether the document is sent at all.
	merge, tried := op.merge(doc, inherited), req.Doc.Clone()
	outcome, err := op.mapper.Overlay(tried, merge)
	if err != nil {
		return req, err
	}
	dropLinks(tried)
	merge.Sending = outcome.SecretChanged || op.mapper.Differs(op.Before, tried)
	req.Outcome, err = op.mapper.Overlay(req.Doc, merge)
	if scopes := req.Doc.Object(scopesLink.Key).Strings("scopeUris"); op.Creating() && len(scopes) > 0 {
		// A user who is confined to scopes can create nothing outside them.
		req.Doc["initialScopeUris"] = jsondoc.Strings(scopes)
	}
	dropLinks(req.Doc)
	return req, err
}

func (op *operation) merge(doc jsondoc.Object, inherited Model) mapper.Merge[Model] {
	own := op.memory.ownership(baseOf(op.Prior), op.inherits(op.Before, doc))
	// After a write whose fate is unknown, as after an import, a trigger may have been carried out already.
	own.Imported = own.Imported || op.uncertain
	prior := op.Prior
	if op.stored {
		// Its triggers and its secrets have been sent.
		prior = op.Plan
	}
	return mapper.Merge[Model]{
		Declared: op.Declared, Prior: prior, Inherited: inherited, Creating: op.Creating(), Ownership: own,
	}
}

// watchInput holds a resource to its promise in every test, which fails if the panic guard fires.
func (op *operation) watchInput() (check func()) {
	if !op.Run.Strict {
		return func() {}
	}
	type inputs struct {
		prior, plan, declared Model
		before                jsondoc.Object
		notes                 string
	}
	copied := func() inputs {
		copyOf := op.mapper.Copy
		return inputs{copyOf(op.Prior), copyOf(op.Plan), copyOf(op.Declared), op.Before.Clone(), fmt.Sprint(op.Notes)}
	}
	before := copied()
	return func() {
		if !reflect.DeepEqual(before, copied()) {
			panic("a step of " + op.TypeName() + " has changed its input")
		}
	}
}
