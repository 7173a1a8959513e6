package lifecycle

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/power"
)

// Input is what the steps of a create, update or delete may read.
type Input[M Model] struct {
	Change
	// Prior is nil in a create. The others are nil in a delete.
	Prior, Plan M
	// Declared is the plan with null wherever the user left a value open.
	Declared M
	// Secrets is the plan with every write-only secret, even one whose version is unchanged.
	Secrets M
}

// Change is the part of an [Input] that does not depend on the model.
type Change struct {
	Call
	// URI is empty, and Before nil, until there is an object. Before is its document as just read.
	URI    string
	Before jsondoc.Object
	// Targets has the object behind each top-level reference that this change sets.
	Targets map[string]jsondoc.Object
	// Notes is what the resource has kept in private state.
	Notes   Notes
	Consent impact.Consent
	// Turn is the change's right to stop servers. The engine ends it.
	Turn *power.Turn

	op *operation
}

// Reading is what the Read step may read.
type Reading[M Model] struct {
	// Known is the state, plan or configuration that the read is for.
	Known M
	Found
}

// Found is the part of a [Reading] that does not depend on the model.
type Found struct {
	Call
	Doc jsondoc.Object
	// Targets has the object behind each reference with a Key that the document sets.
	Targets map[string]jsondoc.Object
	Notes   Notes
	// TakenOver is true from an import or a takeover until the first update.
	TakenOver bool
}

// Notes is private state of a resource's own.
type Notes map[string][]string

// Creating reports whether the document is for a new object.
func (c Change) Creating() bool { return c.Before == nil }

// Replacing reports whether a delete, or a plan's create, is half of a replacement.
func (c Change) Replacing() bool {
	return c.op.replacing || (c.op.Plan == nil && c.op.memory.Destroy.Replaces)
}

// Undecided reports whether any of the top-level arguments or blocks is, or
// holds, a value that is not known yet.
func (c Change) Undecided(names ...string) bool {
	return len(c.op.mapper.Unknowns(c.op.declared, names...)) > 0
}

// Requires refuses a create that lacks an argument, which an object that is there can do without.
// What names the new object, as in "a new tagged network".
func (c Change) Requires(value attr.Value, argument, what string) error {
	if !c.Creating() || !value.IsNull() {
		return nil
	}
	return &ArgumentError{Argument: argument, Err: fmt.Errorf("%s needs %s", what, argument)}
}

// Stored reports whether an earlier attempt has stored the document, which is now built again.
func (c Change) Stored() bool { return c.op.stored }

// TakenOver reports whether this is the first update since an import or a takeover.
func (c Change) TakenOver() bool { return c.op.memory.takenOver() }

// Writes reports whether a request calls for the document to be stored.
func (c Change) Writes(req Request) bool {
	resend := req.Resend && (!c.op.stored || c.op.partial)
	return resend || req.Outcome.SecretChanged || c.op.mapper.Differs(c.Before, req.Doc)
}

// Had reports whether the object is known to have had something at the last apply or import.
func (c Change) Had(datum impact.Datum) bool { return slices.Contains(c.op.memory.Data, datum) }

// IsForeign reports whether the object is known to have got something since then.
func (c Change) IsForeign(datum impact.Datum) bool {
	return c.op.memory.Data != nil && !c.op.memory.DataIsPartial && !c.Had(datum)
}

// Call is what any step has at hand, also in an action or a data source.
type Call struct {
	Reporter
	Client *client.Client
	Run    *Run
	// Planning is true if this is only the plan's rehearsal.
	Planning bool
}

// NewCall is about one object. Run is nil while the provider's configuration is unknown.
func NewCall(run *Run, diags *diag.Diagnostics, noun, name string) Call {
	call := Call{Reporter: Reporter{noun: noun, name: name, diags: diags}, Run: run}
	if run != nil {
		call.Client, call.client = run.Client, run.Client
	}
	return call
}

// Do reports the work's error as: Cannot <verb> <noun> "<name>".
func (c Call) Do(verb string, work func(Call) error) {
	if c.Run == nil {
		c.Fail(verb, ErrUnconfigured)
		return
	}
	c.Fail(verb, work(c))
}

// Read lets a plan see what the refresh saw. A write starts from a fresh read.
func (c Call) Read(ctx context.Context, uri string) (jsondoc.Object, error) {
	if c.Planning {
		return c.Client.GetShared(ctx, uri)
	}
	return c.Client.Get(ctx, uri)
}

// Find reads afresh the object that an argument names.
func (c Call) Find(ctx context.Context, argument string, kind client.Kind, nameOrURI string) (jsondoc.Object, error) {
	doc, err := c.Client.Find(ctx, kind, nameOrURI)
	if err != nil {
		return nil, &ArgumentError{argument, err}
	}
	return doc, nil
}

// ServerArgument is the argument "server", for [Call.FindServer].
func ServerArgument() schema.StringAttribute {
	return attrs.Name("Name, serial number, iLO address or URI of the server, or the name or URI of its profile.")
}

// FindServer is [oneview.FindServer] for the argument "server".
func (c Call) FindServer(ctx context.Context, typed types.String) (oneview.Server, error) {
	doc, err := oneview.FindServer(ctx, c.Client, typed.ValueString())
	if err != nil {
		return oneview.Server{}, &ArgumentError{"server", err}
	}
	return jsondoc.View[oneview.Server](doc)
}
