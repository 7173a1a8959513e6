// Package lifecycle creates, reads, updates, deletes, imports and looks up
// objects, so that a resource is only a [Definition]: a model, a schema and
// whatever is peculiar to it.
//
// An object is its URI. It enters state as soon as the URI is known, and leaves
// it only when OneView itself says that it is gone. Every write starts from a
// fresh read.
package lifecycle

import (
	"context"
	"net/url"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
)

// Definition describes one type. Only the first three fields are needed.
type Definition[M Model] struct {
	// Name is the type's name after "oneview_".
	Name string
	Kind client.Kind
	// Schema needs no id, uri, timeouts, managed_blocks or consent switches.
	Schema schema.Schema

	// Timeout is the default for a create, update or delete.
	Timeout time.Duration
	// WireType gives the "type" that a create needs below API 1600.
	WireType   func(apiVersion int) string
	Links      []Link
	References []Reference[M]
	Harm       Harm[M]
	OneOffs    []OneOff[M]
	// TemplateKey is the JSON key of the object that this one inherits from.
	TemplateKey string

	// ID gives the id, where the legacy provider's was not the object's name. It
	// must not change while the object exists.
	ID func(jsondoc.Object) string
	// NameIn returns what names a model's object, where that is not an argument
	// mapped to the kind's name key.
	NameIn func(*M) types.String
	// Address gives the host by which an object is added, if it is. Until the
	// object has a name, that stands for it.
	Address func(*M) string
	// Twins returns the existing objects that are the one which a create would
	// make, where the name does not tell. It also finds what a lost POST made.
	Twins func(context.Context, *Change[M]) ([]jsondoc.Object, error)
	// Lookup finds the data source's object, where no name or URI is given for it.
	Lookup func(ctx context.Context, c *client.Client, config *M) (jsondoc.Object, error)

	// Unlisted leaves the type without a list resource. Listable picks the members
	// that a list resource offers, if not all are fit to be imported.
	Unlisted bool
	Listable func(jsondoc.Object) bool

	// Adopts returns the URI of the existing object that a create takes over,
	// or "" while that is unknown. Such an object is shared with others.
	Adopts func(plan *M) string
	// Leaves returns what a destroy of an adopted object declares for a last
	// update, or nil to leave it as it is.
	Leaves func(prior *M) *M

	// Validate checks a configuration, any part of which may be unknown.
	Validate func(config *M, diags *diag.Diagnostics)
	// Compare names the arguments that force a replacement, where "fixed" cannot
	// say it. It may also set the value that an argument is planned with.
	Compare func(config, prior *M) (replace []string)
	// Members returns the URIs of all the objects that a resource has, if it has
	// several. When its own is gone, the first that is left takes its place.
	Members func(state *M) []string
	// Derive fills the attributes that the document does not hold.
	Derive func(context.Context, *Reading[M]) error

	// Disarm takes the one-off orders out of a document that will be sent back.
	Disarm func(jsondoc.Object)
	// Start may replace the document before what is declared is laid over it.
	Start func(context.Context, *Change[M]) error
	// Complete adds what the appliance needs, and the user need not say.
	Complete func(context.Context, *Change[M]) error
	// Review checks, in the plan, the document that an apply would send.
	Review func(context.Context, *Change[M], *diag.Diagnostics) error
	// Post replaces the POST of a create, usually through [Reporter.Submit].
	Post func(context.Context, *Change[M]) (client.Result, error)
	// Send replaces the PUT of an update. It may return [ErrMergeAgain].
	Send func(context.Context, *Change[M]) error
	// Apply surrounds a create or update. It may call write again, after a failure
	// or after changing the object in some other way.
	Apply func(ctx context.Context, change *Change[M], write Step) error
	// CheckDestroy may refuse a destroy or a replacement, in the plan and again in the apply.
	CheckDestroy func(context.Context, *Change[M]) error
	// Destroy surrounds a delete, likewise.
	Destroy func(ctx context.Context, change *Change[M], remove Step) error
}

// Step is the part of an operation that a hook surrounds.
type Step func(context.Context) error

// Change is one create, update or delete, as the hooks see it. Start, Complete
// and the gate also run in a plan, and must not write.
type Change[M Model] struct {
	Reporter
	Client *client.Client
	Run    *Run
	// URI is empty until a create has made the object.
	URI string

	// Prior is nil in a create. Plan and Declared are nil in a delete.
	Prior, Plan *M
	// Declared is the plan with null wherever the user left a value open.
	Declared *M

	// Before is the document as last read, or nil in a create. Base is what the
	// declared values were laid over. Doc is the result, which is sent with Query.
	Before, Base, Doc jsondoc.Object
	Query             url.Values
	// Targets has the object behind each reference that this change sets.
	Targets map[string]jsondoc.Object
	Outcome mapper.Outcome
	// Consent is what the user has allowed for this change.
	Consent impact.Consent
	// Notes is what the resource keeps in private state.
	Notes Notes

	mapper    *mapper.Mapper[M]
	memory    *memory
	gate      Step
	config    *M
	secrets   *mapper.WriteOnly[M]
	leaving   bool // the last update of an adopted object
	planning  bool
	replacing bool
	unmatched []unmatchedName
	held      obstacle
	written   bool // the object's own document is as planned
	sent      bool
	inDoubt   bool // a one-off order was sent, and its fate is not known
	uncertain bool // an earlier attempt may have been carried out
}

// Creating reports whether the document is for a new object.
func (c *Change[M]) Creating() bool { return c.Before == nil }

// Planning reports whether this is only the plan's rehearsal of the change.
func (c *Change[M]) Planning() bool { return c.planning }

// Undecided reports whether any of the top-level arguments or blocks is, or
// holds, a value that is not known yet.
func (c *Change[M]) Undecided(names ...string) bool {
	return len(c.mapper.Unknowns(c.Declared, names...)) > 0
}

// Write sends a request, waits for its task and passes its warnings on.
func (c *Change[M]) Write(ctx context.Context, request client.Request) error {
	if err := c.checkBody(request); err != nil {
		return err
	}
	_, err := c.Submit(ctx, request)
	return err
}

// Reading is one read of an object, as Derive sees it.
type Reading[M Model] struct {
	Reporter
	Client *client.Client
	Doc    jsondoc.Object
	// Live is the decoded document, to be completed.
	Live *M
	// Known is the state, plan or configuration that the read is for.
	Known *M
	// Targets has the object behind each reference that the document sets.
	Targets map[string]jsondoc.Object
	Notes   Notes
	// TakenOver is true from an import or a takeover until the first update.
	TakenOver bool
}
