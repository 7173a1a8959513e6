package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

// ErrGone says that the object itself does not exist.
var ErrGone = errors.New("it is no longer on the appliance. Plan again to create it anew")

// refresh returns the state that a read gives. Only ErrGone says that the object does not exist.
func (t *Type) refresh(ctx context.Context, call Call, prior Model, m *memory) (Model, error) {
	uri, doc, err := t.fetch(ctx, call.Client.GetShared, call.Run, prior, m)
	if err != nil {
		return nil, err
	}
	if m.Importing {
		return t.imported(ctx, call, uri, doc, m)
	}
	baseOf(prior).URI = types.StringValue(uri)
	if t.isLegacy(prior, m) {
		prior = t.takeOver(prior, doc, m)
	}
	live, doc, err := t.observe(ctx, call, uri, doc, prior, t.linksOf(prior), m)
	if err != nil {
		return nil, err
	}
	gaps := t.noteHoldings(doc, t.recallHoldings(prior, m), m)
	warnOfGaps(call.Reporter, t.surelySent(gaps))
	settable := slices.DeleteFunc(pathsOf(gaps), func(path string) bool { return !t.mapper.Sends(path) })
	live, m.Substitutes = t.mapper.AsSent(prior, live, m.Substitutes)
	result := t.mapper.Refresh(prior, live, m.ownership(baseOf(prior), t.inherits(doc)), settable)
	m.Kept = result.Kept
	for _, block := range result.Absent {
		call.Warn("the reply lacks "+block, "The configuration declares "+block+", and the appliance's reply has nothing for it. "+
			"Its values read as null, so a plan sets them again.")
	}
	t.matchIDToName(result.Model)
	return result.Model, nil
}

// fetch reads the object in a state or, if that is gone, the first of its members that is left.
func (t *Type) fetch(
	ctx context.Context, read oneview.Reader, run *Run, state Model, m *memory,
) (uri string, doc jsondoc.Object, err error) {
	c := run.Client
	uri, ok := t.Kind.URI(baseOf(state).URI.ValueString())
	if t.Kind.Sole {
		uri, ok = t.Kind.Collection, true
	}
	if ok {
		doc, err = read(ctx, uri)
	} else {
		doc, err = t.fetchByName(ctx, c, baseOf(state).ID.ValueString())
		uri = doc.String("uri")
	}
	if !errors.Is(err, client.ErrNotFound) {
		return uri, doc, err
	}
	if m.Endpoint != "" && m.Endpoint != c.Endpoint() && m.Endpoint != run.CopyOf {
		const text = "it is not on the appliance at %s, and was last seen at %s. Check ov_endpoint. " +
			"If the appliance has a new address and the object is really gone, forget it with \"terraform state rm\""
		return "", nil, fmt.Errorf(text, c.Endpoint(), m.Endpoint)
	}
	if t.Identity.Members == nil {
		return "", nil, ErrGone
	}
	for _, member := range t.Identity.Members(state) {
		if doc, err := read(ctx, member); !errors.Is(err, client.ErrNotFound) {
			return member, doc, err
		}
	}
	return "", nil, ErrGone
}

// fetchByName serves legacy state that has no URI. Only the exact name counts.
func (t *Type) fetchByName(ctx context.Context, c *client.Client, name string) (jsondoc.Object, error) {
	if name == "" {
		return nil, errors.New("its state has neither a URI nor a name. Remove it from state and import it")
	}
	namesakes, err := c.Named(ctx, t.Kind, name)
	if err != nil {
		return nil, client.Aside(err)
	}
	if exact := t.withName(namesakes, name); exact != nil {
		return exact, nil
	}
	return nil, client.ErrNotFound
}

// Observe turns a document into the whole model of a data source.
func (t *Type) Observe(ctx context.Context, call Call, doc jsondoc.Object, config Model) (Model, error) {
	live, _, err := t.observe(ctx, call, doc.String("uri"), doc, config, t.links, newMemory())
	return live, err
}

// observe turns a document into a complete model. Known is the state, plan or
// configuration that it is read for. It also returns the document with its links.
func (t *Type) observe(
	ctx context.Context, call Call, uri string, doc jsondoc.Object, known Model, links []Link, m *memory,
) (live Model, joined jsondoc.Object, err error) {
	if joined, err = join(ctx, call.Client, uri, doc, links); err != nil {
		return nil, nil, err
	}
	if live, err = t.mapper.Decode(joined); err != nil {
		return nil, nil, err
	}
	base := baseOf(live)
	base.URI, base.ID, base.ManagedBlocks = types.StringValue(uri), t.idOf(joined), baseOf(known).ManagedBlocks
	if base.ID.IsNull() && mapper.Known(baseOf(known).ID) {
		base.ID = baseOf(known).ID
	}
	in := Reading[Model]{known, Found{call, joined, map[string]jsondoc.Object{}, m.Notes, m.takenOver()}}
	for _, r := range t.References {
		if err := t.spellReference(ctx, r, in, live, m); err != nil {
			return nil, nil, err
		}
	}
	if t.Resource.Read != nil {
		live, err = t.Resource.Read(ctx, in, live)
	}
	return live, joined, err
}

// Importable returns the state that an import of a document would give.
func (t *Type) Importable(ctx context.Context, call Call, uri string, doc jsondoc.Object) (Model, error) {
	return t.imported(ctx, call, uri, doc, newMemory())
}

// imported fills what a configuration would have to declare, and owns that.
func (t *Type) imported(ctx context.Context, call Call, uri string, doc jsondoc.Object, m *memory) (Model, error) {
	stub := t.newModel()
	baseOf(stub).URI, baseOf(stub).ID = types.StringValue(uri), t.idOf(doc)
	m.Importing, m.Imported = false, true
	live, doc, err := t.observe(ctx, call, uri, doc, stub, t.links, m)
	if err != nil {
		return nil, err
	}
	inherited, err := t.inherited(ctx, call.Client, doc)
	if err != nil {
		return nil, err
	}
	state := t.mapper.Import(live, inherited)
	base := baseOf(state)
	paths, _ := t.mapper.Paths(state)
	base.ManagedBlocks = mapper.StringSet(paths)
	if len(base.ScopeURIs.Elements()) == 0 {
		base.ScopeURIs = types.SetNull(types.StringType)
	}
	m.Kept = t.mapper.Refresh(state, live, m.ownership(base, t.inherits(doc)), nil).Kept
	t.noteHoldings(doc, nil, m)
	t.recordData(doc, m)
	return state, nil
}

// Tidied returns a configuration to generate, without the arguments that would
// only earn a warning, and the type, which would tie it to one API version.
func (t *Type) Tidied(model Model) Model {
	uri := baseOf(model).URI
	model = t.mapper.WithoutInert(model)
	if t.bound.Attributes["uri"].IsRequired() {
		baseOf(model).URI = uri
	}
	baseOf(model).Type = types.StringNull()
	if t.Identity.Copyable != nil {
		return t.Identity.Copyable(model)
	}
	return model
}

// isLegacy reports whether the legacy provider was the last to write a state.
// It keeps our private state, but drops managed_blocks.
func (t *Type) isLegacy(state Model, m *memory) bool {
	if t.mapper.HasElements() {
		return baseOf(state).ManagedBlocks.IsNull()
	}
	return m.Endpoint == ""
}

// takeOver makes legacy state ours, owning nothing. The first update records
// what is declared, and keeps all else that it finds.
func (t *Type) takeOver(legacy Model, doc jsondoc.Object, m *memory) Model {
	*m = *newMemory()
	m.FromLegacy = true
	m.hold(t.mapper.HoldingsOf(t.mapper.FromLegacy(legacy, false)))
	// Labels and the like hold nothing but what somebody put there, so their blocks were declared.
	state := t.mapper.FromLegacy(legacy, t.inherits(doc) && !t.Kind.PerObject)
	baseOf(state).ManagedBlocks = mapper.StringSet(nil)
	return state
}

// recordData notes what Terraform left on the object.
func (t *Type) recordData(doc jsondoc.Object, m *memory) {
	m.Data, m.DataIsPartial = nil, false
	if t.Harm.Data == nil {
		return
	}
	if data, err := t.Harm.Data(doc); err == nil {
		m.Data = data
	}
}

// readBack returns the state after a write, and the write's error or its own.
func (op *operation) readBack(ctx context.Context, writeErr error) (Model, error) {
	ctx, cancel := afterwards(ctx)
	defer cancel()
	op.rememberTyped()
	plan, m := op.withoutPendingOrders(), op.memory
	m.Imported, m.FromLegacy, m.InDoubt, m.CreateFailed = false, false, false, false
	m.Substitutes = op.unedited()
	state, missing, err := op.settle(ctx, plan, writeErr != nil)
	switch {
	case err != nil:
		// Only a warning: an error would taint a good object.
		op.Warn("could not be read back", sentence(err.Error())+"\n\nIt is in state, and the next refresh fills in what is missing.")
		return op.unread(plan), writeErr
	case len(missing) > 0 && writeErr == nil:
		return state, fmt.Errorf("OneView accepted the request, but does not report:\n\n%s\n\n"+
			"State records what exists. Look at the object's last task in OneView", Bullets(missing))
	}
	return state, writeErr
}

// settle fills the plan's unknowns from the appliance. After a failure it goes
// further, and records what is there in place of what was planned.
func (op *operation) settle(ctx context.Context, plan Model, failed bool) (state Model, missing []string, _ error) {
	m := op.memory
	doc, err := op.Client.Get(ctx, op.URI)
	if err != nil {
		return nil, nil, err
	}
	if op.Store.Record != nil && !failed {
		notes, err := op.Store.Record(ctx, op.Input, doc)
		if err != nil {
			return nil, nil, err
		}
		m.Notes = notes
	}
	live, doc, err := op.observe(ctx, op.Call, op.URI, doc, plan, op.linksOf(plan), m)
	if err != nil {
		return nil, nil, err
	}
	inherits := op.inherits(op.Before, doc)
	state, m.Kept = op.mapper.Settle(plan, live, m.ownership(baseOf(op.Prior), inherits))
	op.noteHoldings(doc, op.holdingsWritten(), m)
	op.recordData(doc, m)
	if op.sent {
		missing = op.mapper.Missing(op.Declared, live)
	}
	if !failed {
		missing = append(missing, op.noteSubstitutes(state, live)...)
	}
	if failed || len(missing) > 0 {
		live, m.Substitutes = op.mapper.AsSent(state, live, m.Substitutes)
		state = op.mapper.Refresh(state, live, m.ownership(baseOf(state), inherits), nil).Model
	}
	return state, missing, nil
}

// unread is the state of an object that was written and could not be read.
func (op *operation) unread(plan Model) Model {
	m := op.memory
	// What was sent still tells which elements are not ours.
	sent, _ := op.mapper.Decode(op.request.Doc)
	own := m.ownership(baseOf(op.Prior), op.inherits(op.Before, op.request.Doc))
	_, m.Kept = op.mapper.Settle(plan, sent, own)
	m.hold(op.holdingsWritten())
	m.Data = nil

	state, _ := op.mapper.Settle(plan, nil, own)
	baseOf(state).URI = types.StringValue(op.URI)
	return state
}
