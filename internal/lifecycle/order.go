package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/jsondoc"
)

// Order returns a function by which an action updates an object as its resource
// would, with the same hooks and guards. The update declares only what give sets.
func Order[M Model](d *Definition[M]) func(ctx context.Context, call *Call, doc jsondoc.Object, give func(plan *M)) error {
	bound := newEngine(d, d.resourceSchema())
	return func(ctx context.Context, call *Call, doc jsondoc.Object, give func(plan *M)) error {
		r := &managed[M]{bound}
		r.configure(call.Run)
		prior := new(M)
		baseOf(prior).URI = types.StringValue(doc.String("uri"))
		change := r.newChange(call.Reporter, prior, newMemory())
		change.Plan = new(*prior)
		give(change.Plan)
		change.Declared = new(*change.Plan)
		write := func(ctx context.Context) error { return r.update(ctx, change) }
		if r.Apply == nil {
			return write(ctx)
		}
		return r.Apply(ctx, change, write)
	}
}
