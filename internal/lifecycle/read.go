package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

var errGone = errors.New("it is no longer on the appliance. Plan again to create it anew")

func (r *managed[M]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	prior, m := r.load(ctx, req.State.Raw, &resp.Diagnostics), recall(ctx, req.Private, &resp.Diagnostics)
	r.setIdentity(ctx, resp.Identity, baseOf(prior).URI.ValueString(), &resp.Diagnostics)
	if resp.Diagnostics.HasError() || r.client == nil {
		return
	}
	ctx, cancel := limit(ctx, baseOf(prior).Timeouts.Read, readTimeout, &resp.Diagnostics)
	defer cancel()
	report := r.reporter(&resp.Diagnostics, prior)

	uri, doc, err := r.fetchAnyMember(ctx, prior, m)
	if errors.Is(err, errGone) {
		resp.State.RemoveResource(ctx)
		// Left in place, it would make the next create look like a replacement.
		(&memory{}).store(ctx, resp.Private, &resp.Diagnostics)
		return
	}
	var state *M
	switch {
	case err != nil:
	case m.Importing:
		state, err = r.imported(ctx, report, uri, doc, prior, m)
	case r.isLegacy(prior, m):
		state, err = r.refreshed(ctx, report, uri, doc, r.takeOver(prior, doc, m), m)
	default:
		state, err = r.refreshed(ctx, report, uri, doc, prior, m)
	}
	if err != nil {
		report.fail("read", fmt.Errorf("%w\n\nIts state is unchanged", err))
		return
	}
	r.save(ctx, state, m, record{&resp.State, resp.Identity, resp.Private}, &resp.Diagnostics)
	r.run.ledger.refreshes(r.entry(uri), m)
}

// fetchAnyMember moves the state on to another of its members, if its own object is gone.
func (r *managed[M]) fetchAnyMember(ctx context.Context, state *M, m *memory) (uri string, doc jsondoc.Object, err error) {
	uri, doc, err = r.fetch(ctx, r.client.GetShared, baseOf(state), m)
	for _, member := range r.members(state) {
		if !errors.Is(err, errGone) {
			break
		}
		baseOf(state).URI = types.StringValue(member)
		uri, doc, err = r.fetch(ctx, r.client.GetShared, baseOf(state), m)
	}
	return uri, doc, err
}

func (d *Definition[M]) members(state *M) []string {
	if d.Members == nil {
		return nil
	}
	return d.Members(state)
}

// fetch reads the object in state. Only errGone says that it does not exist.
func (e *engine[M]) fetch(ctx context.Context, read oneview.Reader, state *Base, m *memory) (uri string, doc jsondoc.Object, err error) {
	uri, ok := e.Kind.URI(state.URI.ValueString())
	if e.Kind.Sole {
		uri, ok = e.Kind.Collection, true
	}
	if ok {
		doc, err = read(ctx, uri)
	} else {
		doc, err = e.fetchByName(ctx, state)
		uri = doc.String("uri")
	}
	switch {
	case !errors.Is(err, client.ErrNotFound):
		return uri, doc, err
	case m.Endpoint != "" && m.Endpoint != e.client.Endpoint():
		return "", nil, fmt.Errorf("it is not on the appliance at %s, and was last seen at %s. Check ov_endpoint. "+
			"If the appliance has a new address and the object is really gone, forget it with \"terraform state rm\"", e.client.Endpoint(), m.Endpoint)
	}
	return "", nil, errGone
}

// fetchByName serves legacy state that has no URI. Only the exact name counts.
func (e *engine[M]) fetchByName(ctx context.Context, state *Base) (jsondoc.Object, error) {
	name := state.ID.ValueString()
	if name == "" {
		return nil, errors.New("its state has neither a URI nor a name. Remove it from state and import it")
	}
	namesakes, err := e.client.Named(ctx, e.Kind, name)
	if err != nil {
		return nil, client.Aside(err)
	}
	if exact := e.withName(namesakes, name); exact != nil {
		return exact, nil
	}
	return nil, client.ErrNotFound
}

func (r *managed[M]) refreshed(ctx context.Context, report Reporter, uri string, doc jsondoc.Object, prior *M, m *memory) (*M, error) {
	doc, err := r.join(ctx, uri, doc, r.links(prior))
	if err != nil {
		return nil, err
	}
	live, err := r.observe(ctx, report, uri, doc, prior, nil, m)
	if err != nil {
		return nil, err
	}
	gaps := r.noteHoldings(doc, recallHoldings(r.mapper, prior, m), m)
	warnOfGaps(report, r.surelySent(gaps))
	settable := slices.DeleteFunc(pathsOf(gaps), func(path string) bool { return !r.mapper.Sends(path) })
	result := r.mapper.Refresh(prior, live, m.ownership(baseOf(prior), r.inherits(doc)), settable)
	m.Kept = result.Kept
	for _, block := range result.Absent {
		report.Warn("the reply lacks "+block, "The configuration declares "+block+", and the appliance's reply has nothing for it. Its values read as null, so a plan sets them again.")
	}
	r.matchIDToName(result.Model)
	return result.Model, nil
}

func (r *managed[M]) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	id := importID(ctx, req, &resp.Diagnostics)
	report := Reporter{noun: r.Kind.Noun, name: id, diags: &resp.Diagnostics, client: r.client}
	if r.client == nil {
		report.fail("import", errUnconfigured)
		return
	}
	doc, err := r.client.FindShared(ctx, r.Kind, id)
	if err == nil {
		err = r.run.ledger.imports(r.entry(doc.String("uri")))
	}
	if err != nil {
		report.fail("import", err)
		return
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("uri"), doc.String("uri"))...)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("id"), r.idOf(doc))...)
	r.setIdentity(ctx, resp.Identity, doc.String("uri"), &resp.Diagnostics)
	(&memory{Importing: true}).store(ctx, resp.Private, &resp.Diagnostics)
}

// imported fills what a configuration would have to declare, and owns that.
func (r *managed[M]) imported(ctx context.Context, report Reporter, uri string, doc jsondoc.Object, stub *M, m *memory) (*M, error) {
	doc, err := r.join(ctx, uri, doc, r.links())
	if err != nil {
		return nil, err
	}
	live, err := r.observe(ctx, report, uri, doc, stub, nil, m)
	if err != nil {
		return nil, err
	}
	inherited, err := r.inherited(ctx, doc)
	if err != nil {
		return nil, err
	}
	state := r.mapper.Import(live, inherited)
	base := baseOf(state)
	paths, _ := r.mapper.Paths(state)
	base.ManagedBlocks = mapper.StringSet(paths)
	if len(base.ScopeURIs.Elements()) == 0 {
		base.ScopeURIs = types.SetNull(types.StringType)
	}
	m.Importing, m.Imported = false, true
	m.Kept = r.mapper.Refresh(state, live, m.ownership(base, r.inherits(doc)), nil).Kept
	r.noteHoldings(doc, nil, m)
	r.recordData(doc, m)
	return state, nil
}
