// Package lifecycle creates, reads, updates, deletes and imports objects, so that
// a resource is only a [Resource]: a model, a schema and whatever is peculiar to it.
//
// Every write runs one sequence: read, build, gate, store, orders, read back. A
// plan runs the first three. A resource fills steps in. It changes nothing that it
// is given, and returns what it has decided.
//
// An object is its URI. It enters state as soon as the URI is known, and leaves
// it only when OneView itself says that it is gone.
package lifecycle

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
)

// Resource describes one type. M is a pointer to its model. Only the first three fields are needed.
type Resource[M Model] struct {
	// Name is the type's name after "oneview_".
	Name string
	Kind client.Kind
	// Schema needs no id, uri, timeouts, managed_blocks or consent switches.
	Schema schema.Schema
	// Timeout is the default for a create, update or delete.
	Timeout time.Duration

	Identity   Identity[M]
	References []Reference
	Links      []Link

	// Validate checks a configuration, any part of which may be unknown.
	Validate func(config M, diags *diag.Diagnostics)
	// Compare gets a copy of the configuration, and returns it as it should be
	// planned, with the arguments that force a replacement where "fixed" cannot say it.
	Compare func(config, prior M) (planned M, replace []string)

	Build Build[M]
	Harm  Harm[M]
	Store Store[M]
	// Orders lists the commands that go with a write. It only decides, and also runs in a plan.
	Orders   func(context.Context, Input[M], Request) ([]Order, error)
	Remedies []Remedy[M]
	// Read gets the decoded document, and returns it with the attributes that the document does not hold.
	Read func(ctx context.Context, in Reading[M], live M) (M, error)
}

// Identity is for an object that is not simply known by a name of the user's choice.
type Identity[M Model] struct {
	// ID gives the id, where the legacy provider's was not the name. It never changes.
	ID func(jsondoc.Object) string
	// Name returns what names a model's object, where no argument is mapped to the kind's name key.
	Name func(M) types.String
	// Address gives the host or file by which an object is added. Until it has a name, that stands for it.
	Address func(M) string
	// Existing returns the objects that are the one which a create would make. It
	// also finds what a POST made whose reply was lost.
	Existing func(context.Context, Input[M]) ([]jsondoc.Object, error)
	// Members returns the URIs of all the objects that a resource has, if it has
	// several. When its own is gone, the first that is left takes its place.
	Members func(state M) []string
	// Listed picks the members that a list resource offers, if not all are fit to
	// be imported. With Unlisted there is no list resource.
	Listed   func(jsondoc.Object) bool
	Unlisted bool
	// DeclaredElsewhere reports whether a member is part of another resource's configuration. It is not listed.
	DeclaredElsewhere func(context.Context, *client.Client, jsondoc.Object) (bool, error)
	// Copyable gets a configuration that is generated, and returns it without what belongs to this one object.
	Copyable func(M) M
}

// Build makes the document to send: what is declared, laid over what is there.
// Its steps run in this order, in the plan and the apply, and must not write.
type Build[M Model] struct {
	// Declare gets a copy of what is declared, and returns it in the document's terms.
	Declare func(ctx context.Context, in Input[M], declared M) (M, error)
	// Start gets a copy of the object, or an empty document, and returns the one to start from.
	Start func(ctx context.Context, in Input[M], doc jsondoc.Object) (jsondoc.Object, error)
	// Complete returns the request with what the appliance needs, and the user need not say.
	Complete func(context.Context, Input[M], Request) (Request, error)
	// Review runs only in the plan, and reports what the apply would meet.
	Review func(context.Context, Input[M], Request, *diag.Diagnostics) error
}

// Harm says what a write would harm. The gate asks in the plan, and again just
// before the write. Its functions may read, and an error refuses the write.
type Harm[M Model] struct {
	// OfWrite is the impact of sending a request. Each [Order] has its own.
	OfWrite func(context.Context, Input[M], Request) (impact.Impact, error)
	// OfDestroy is the impact of deleting in.Before. In the plan of a -replace, or
	// of a tainted object, in.Prior is only the configuration.
	OfDestroy func(context.Context, Input[M]) (impact.Impact, error)
	// InService reports whether an object may have been used although its create failed.
	InService func(context.Context, Input[M]) (bool, error)
	// Parts returns the URIs of the objects that go with a document's own.
	Parts func(jsondoc.Object) []string
	// Servers returns the URIs of the object's servers. If an earlier run has left
	// one stopped, any write brings it back.
	Servers func(Input[M], Request) []string

	// HoldsData gives the resource allow_data_loss and deletion_protection.
	HoldsData bool
	// Data identifies what a document holds, to tell later what others have added.
	Data func(jsondoc.Object) ([]impact.Datum, error)
	// Inputs are the top-level arguments and blocks on which a loss of data depends.
	Inputs []string
}

// Store writes an object: by default with a POST, a PUT and a DELETE.
// The object of a sole kind is adopted by a create, and let go by a destroy.
type Store[M Model] struct {
	// UpdateMethod takes the place of PUT.
	UpdateMethod string
	// NeedsSecrets sends the write-only secrets with every write, where the appliance
	// would refuse one without them, or forget them.
	NeedsSecrets bool

	// Create usually returns the result of [Reporter.Submit].
	Create func(context.Context, Input[M], Request) (client.Result, error)
	// Update runs only if there is something to send. It may return [ErrBuildAgain].
	Update func(context.Context, Input[M], Request) error
	// CheckDelete may refuse a destroy or a replacement that no consent would mend. It also runs in the plan.
	CheckDelete func(context.Context, Input[M]) error
	Delete      func(context.Context, Input[M]) error
	// Record gets the document as it is read back after a write that succeeded, and
	// returns the notes to keep in place of in.Notes.
	Record func(context.Context, Input[M], jsondoc.Object) (Notes, error)
	// Lock names what the write must have to itself, beside the object, in the order in which it is taken.
	Lock func(Input[M]) []string

	// Adopt returns the URI of the existing object that a create takes over, or ""
	// for an ordinary create. In a plan, a name that matches nothing is no error,
	// nor is [ErrNotKnownYet].
	// Without Delete, such an object is shared with others, and outlives the resource.
	Adopt func(context.Context, Input[M]) (uri string, err error)
	// Leave returns what the destroy of a shared object declares for a last update, or nil for none.
	Leave func(prior M) M
}

// Request is what a build has decided.
type Request struct {
	// Doc is Base with the declared values laid over it. It is sent with Query.
	Base, Doc jsondoc.Object
	Query     url.Values
	Outcome   mapper.Outcome
	// Notes is what the resource keeps in private state from now on.
	Notes Notes
	// Orders has those that are still to be given, once Build has finished.
	Orders []Order

	// Resend has Doc stored although it has not changed.
	Resend bool
	// Partial says that a create takes only a part of what is declared, so that an update must follow.
	// PartialUpdate says so of an update.
	Partial, PartialUpdate bool
	// Obstacle is why a planned create would fail as things are.
	Obstacle Obstacle
}

// Gives reports whether any of the named orders is still to be given.
func (r Request) Gives(names ...string) bool {
	return slices.ContainsFunc(r.Orders, func(order Order) bool { return slices.Contains(names, order.Name) })
}

// Order is a command that follows a write, such as a restart or an allocation.
type Order struct {
	// Name tells it from the write's other orders.
	Name string
	// Arguments are the top-level arguments or blocks that ask for it. Until it has been
	// given they keep their prior values in state, so that the next apply gives it.
	// The first stands for it in messages.
	Arguments []string
	// Position counts from 1, and narrows that to one element of a block.
	Position int
	// OneOff is true if giving it twice would differ from giving it once. It is then
	// only recorded after an import or a takeover, and not repeated after a lost reply.
	OneOff bool
	// KnownNew is true if it differs from an earlier order in state, so that it is sent even then.
	KnownNew bool
	// First gives it before the document is stored. After it, and after one with
	// Rebuild, the object is read and built again, so that what is declared wins.
	First, Rebuild bool
	Impact         impact.Impact
	// Send gets the object's URI. The notes that it returns are added, even with an error.
	Send func(ctx context.Context, uri string) (Notes, error)
}

// Remedy deals with one kind of error in the one retry loop.
type Remedy[M Model] struct {
	// For is tested with [errors.Is]. Nil stands for every error.
	For error
	// Try returns nil to have the write start again from a fresh read. Otherwise it
	// returns the error, with any advice, for the next remedy.
	Try func(context.Context, Input[M], Failure) error
}

// Failure is an attempt that failed.
type Failure struct {
	Err     error
	Request Request
	// Retries is how often this remedy has had the write start again.
	Retries int
}

// ErrNotKnownYet is for a plan that cannot tell which object a create adopts.
var ErrNotKnownYet = errors.New("which object it is for is not known")

// ErrBuildAgain is returned by a store that has made a preparatory write.
var ErrBuildAgain = errors.New("the appliance did not keep a preparatory change")

// Needs returns a Complete step that gives a new object those of the values that it lacks.
func Needs[M Model](values jsondoc.Object) func(context.Context, Input[M], Request) (Request, error) {
	return func(_ context.Context, in Input[M], req Request) (Request, error) {
		if in.Creating() {
			req.Doc.Fill(values)
		}
		return req, nil
	}
}
