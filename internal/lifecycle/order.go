package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
)

// Order lets an action update an object as its resource would, with the same
// hooks and through the same gate. The update declares only what give sets.
type Order[M Model] struct{ bound engine[M] }

// NewOrder returns the Order for a resource.
func NewOrder[M Model](d *Definition[M]) Order[M] { return Order[M]{newEngine(d, d.resourceSchema())} }

func (o Order[M]) start(call *Call, doc jsondoc.Object, give func(plan *M)) (*managed[M], *Change[M]) {
	r := &managed[M]{o.bound}
	r.configure(call.Run)
	prior := new(M)
	baseOf(prior).URI = types.StringValue(doc.String("uri"))
	change := r.newChange(call.Reporter, prior, newMemory())
	change.Plan = new(*prior)
	give(change.Plan)
	change.Declared = new(*change.Plan)
	change.Consent, change.planning = consentIn(baseOf(change.Plan)), call.planning
	return r, change
}

// Impact is what the update would harm.
func (o Order[M]) Impact(ctx context.Context, call *Call, doc jsondoc.Object, give func(plan *M)) (impact.Impact, error) {
	r, change := o.start(call, doc, give)
	if err := r.prepare(ctx, change); err != nil {
		return nil, err
	}
	return r.writeImpact(ctx, change)
}

// CarryOut makes the update.
func (o Order[M]) CarryOut(ctx context.Context, call *Call, doc jsondoc.Object, give func(plan *M)) error {
	r, change := o.start(call, doc, give)
	return r.Apply(ctx, change, func(ctx context.Context) error { return r.update(ctx, change) })
}
