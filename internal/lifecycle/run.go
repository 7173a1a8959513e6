package lifecycle

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/clock"
	"terraform-provider-oneview/internal/power"
)

// Run is what the resources of one configured provider share, for as long as
// one Terraform command lasts.
type Run struct {
	Client *client.Client
	Turns  *power.Turns
	// AllowDestroy is ov_allow_destroy.
	AllowDestroy []string
	// CopyOf is, in a rehearsal, the endpoint of the appliance that Client's simulator stands for.
	CopyOf string
	// Strict, which tests set, has the engine check that no step changes its input.
	Strict bool

	ledger ledger
	shared sync.Map
}

// allowsDestroy reports whether ov_allow_destroy has any of an object's names.
func (r *Run) allowsDestroy(names ...string) bool {
	return slices.ContainsFunc(r.AllowDestroy, func(allowed string) bool {
		return allowed == "*" || slices.ContainsFunc(names, func(name string) bool {
			return strings.EqualFold(strings.TrimRight(allowed, "/"), strings.TrimRight(strings.TrimSpace(name), "/"))
		})
	})
}

// Destroys reports whether the plan so far deletes any of the objects.
func (r *Run) Destroys(uris ...string) bool {
	return r != nil && slices.ContainsFunc(uris, r.ledger.isDestroyed)
}

// Shared returns the run's one T, which starts as the zero value.
func Shared[T any](run *Run) *T {
	value, _ := run.shared.LoadOrStore(reflect.TypeFor[T](), new(T))
	shared, _ := value.(*T)
	return shared
}

// Configured is the part of a Framework type that holds the provider's data.
type Configured struct{ Run *Run }

// Take leaves Run nil while the provider's configuration is unknown.
func (c *Configured) Take(providerData any) { c.Run, _ = providerData.(*Run) }

type timeoutGetter func(context.Context, time.Duration) (time.Duration, diag.Diagnostics)

// begin gives an operation its time limit and its gate.
func begin(
	ctx context.Context, run *Run, configured timeoutGetter, byDefault time.Duration, diags *diag.Diagnostics,
) (_ context.Context, done func()) {
	limit, problems := configured(ctx, byDefault)
	diags.Append(problems...)
	ctx, cancel := clock.WithLimit(client.WithGate(ctx), limit)
	finished := run.Turns.Working()
	return ctx, func() {
		finished()
		cancel()
	}
}

// afterwards is for finding out what an operation did, even once it has been
// interrupted or has run out of time.
func afterwards(ctx context.Context) (context.Context, context.CancelFunc) {
	limit := 2 * time.Minute
	if ctx.Err() != nil {
		limit = 10 * time.Second
	}
	return context.WithTimeout(context.WithoutCancel(ctx), limit)
}
