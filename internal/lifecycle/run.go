package lifecycle

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/power"
)

// Run is what the resources of one configured provider share, for as long as
// one Terraform command lasts.
type Run struct {
	Client *client.Client
	Turns  *power.Turns
	// AllowDestroy is ov_allow_destroy.
	AllowDestroy []string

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

// anyDestroyed reports whether the plan so far deletes any of the objects.
func (r *Run) anyDestroyed(uris []string) bool {
	return r != nil && slices.ContainsFunc(uris, r.ledger.isDestroyed)
}

// Power switches servers for a change.
func (c *Change[M]) Power() power.Operator {
	return power.Operator{Client: c.Client, Turns: c.Run.Turns, Submit: c.Submit}
}

// Shared returns the run's one T, which starts as the zero value.
func Shared[T any](run *Run) *T {
	value, _ := run.shared.LoadOrStore(reflect.TypeFor[T](), new(T))
	shared, _ := value.(*T)
	return shared
}

// configure takes the provider's data, which is nil while its configuration is unknown.
func (e *engine[M]) configure(providerData any) {
	if run, ok := providerData.(*Run); ok {
		e.run, e.client = run, run.Client
	}
}
